/* Runs the host's copy of a loop on the host's own memory, so that pointers need no translation. Bytes that are newer
 * on the device stand in for the host's meanwhile, and afterwards everything is put back. */
#include "check.h"

#include "device.h"
#include "host_memory.h"
#include "table.h"

#include <malloc.h>

/* Takes out of `wanted` what it reads into `bytes`, which start at this address. */
static void peek_into(struct bank *bank, struct ranges *among, struct ranges *wanted, uintptr_t start,
                      unsigned char *bytes)
{
    struct bank *selected = gpucc_select(bank);
    struct ranges there = {0};
    gpucc_ranges_add_inside(&there, wanted, among);
    for (struct range run = {0}; gpucc_ranges_each(&there, &run);)
        for (struct range piece = {.end = run.start}; gpucc_ranges_next(&bank->mirrors, &piece, run.end);) {
            const struct mirror *mirror = gpucc_pointer(piece.value);
            gpucc_check(gpucc_state->backend->copy_to_host(bytes + (piece.start - start),
                                                           gpucc_pointer(piece.start + mirror->shift),
                                                           piece.end - piece.start),
                        "read the device's memory for --check");
            gpucc_ranges_erase(wanted, piece.start, piece.end);
        }
    gpucc_ranges_clear(&there);
    gpucc_select(selected);
}

/* What a loop has done in pieces may be on any device, or back on the host. */
unsigned char *gpucc_peek(uintptr_t start, uintptr_t end)
{
    unsigned char *bytes = gpucc_allocate(end - start);
    struct ranges wanted = {0};
    gpucc_ranges_add(&wanted, start, end);
    EACH_BANK (bank)
        peek_into(bank, &bank->held, &wanted, start, bytes);
    peek_into(gpucc_state->bank, &gpucc_state->checker->blank, &wanted, start, bytes);
    for (struct range piece = {0}; gpucc_ranges_each(&wanted, &piece);)
        gpucc_read_foreign(bytes + (piece.start - start), piece.start, piece.end - piece.start);
    gpucc_ranges_clear(&wanted);
    return bytes;
}

/* ---- Before the loop ---- */

void gpucc_plan_rehearsal(gpucc_region *region, gpucc_probe *probes, size_t count, unsigned traits)
{
    struct rehearsal *rehearsal = region->rehearsal = gpucc_allocate(sizeof *rehearsal);
    rehearsal->region = region;
    rehearsal->probes = probes;
    rehearsal->probe_count = count;
    rehearsal->traits = traits;
    rehearsal->watches = gpucc_allocate(count * sizeof *rehearsal->watches);
    for (size_t i = 0; i < count; i++) {
        probes[i].watch = &rehearsal->watches[i];
        probes[i].watch->rehearsal = rehearsal;
    }
    probes->terms[0] = probes->terms[1] = probes->largest_sum = 0;
    gpucc_find_bounds(region);
}

/* The device's version of the bytes, but with the host's pointers. */
static unsigned char *devices_version(struct range piece, const unsigned char *hosts)
{
    unsigned char *devices = gpucc_peek(piece.start, piece.end);
    EACH_BANK (bank)
        for (struct range slot = {.end = piece.start}; gpucc_ranges_next(&bank->patches, &slot, piece.end);)
            memcpy(devices + (slot.start - piece.start), hosts + (slot.start - piece.start), slot.end - slot.start);
    return devices;
}

void *gpucc_copy_variable(gpucc_probe *probe, const volatile void *variable)
{
    const uintptr_t start = (uintptr_t)variable;
    const struct variable_copy copy = {probe, start, gpucc_allocate(probe->size), gpucc_allocate(probe->size)};
    if (start >= NULL_PAGE)
        gpucc_read_foreign(copy.before, start, probe->size);
    for (struct range piece = {.end = start};
         gpucc_ranges_next(&gpucc_state->table.stale, &piece, start + probe->size);) {
        unsigned char *hosts = copy.before + (piece.start - start), *devices = devices_version(piece, hosts);
        memcpy(hosts, devices, piece.end - piece.start);
        free(devices);
    }
    struct rehearsal *rehearsal = probe->watch->rehearsal;
    if (gpucc_ranges_overlap(&rehearsal->region->used, start, start + probe->size))
        gpucc_ranges_put(&rehearsal->aliased, start, start + probe->size, rehearsal->copies.count);
    APPEND(rehearsal->copies, copy);
    return copy.copy;
}

/* Other threads may be using the bytes that no kernel has changed. */
static void leave_unchanged_alone(struct bank *bank, const struct swap *swap)
{
    for (struct range part = {.end = swap->start};
         gpucc_ranges_next(&bank->shadowed, &part, swap->start + swap->size);) {
        struct range entry;
        gpucc_ranges_find(&bank->mirrors, part.start, &entry);
        const struct mirror *mirror = gpucc_pointer(entry.value);
        part.end = gpucc_min(part.end, mirror->end);
        const unsigned char *shadow = mirror->shadow + (part.start - mirror->start);
        for (size_t i = 0, at = part.start - swap->start; i < part.end - part.start; i++, at++)
            swap->devices[at] = swap->devices[at] == shadow[i] ? swap->hosts[at] : swap->devices[at];
    }
}

static void swap_in(struct rehearsal *rehearsal)
{
    struct ranges newer = {0};
    gpucc_ranges_add_inside(&newer, &rehearsal->region->used, &gpucc_state->table.stale);
    gpucc_ranges_add_inside(&newer, &rehearsal->region->used, &gpucc_state->checker->blank);
    rehearsal->has_threads = !gpucc_ranges_empty(&newer) && gpucc_program_has_threads();
    for (struct range piece = {0}; gpucc_ranges_each(&newer, &piece);) {
        struct swap swap = {piece.start, piece.end - piece.start, gpucc_allocate(piece.end - piece.start), NULL};
        gpucc_read_foreign(swap.hosts, swap.start, swap.size);
        swap.devices = devices_version(piece, swap.hosts);
        APPEND(rehearsal->swaps, swap);
        if (!rehearsal->has_threads) {
            gpucc_write_differing_pages(swap.start, swap.devices, swap.size);
            continue;
        }
        unsigned char *before = memcpy(gpucc_allocate(swap.size), swap.hosts, swap.size);
        EACH_BANK (bank)
            leave_unchanged_alone(bank, &swap);
        gpucc_write_changes(swap.start, swap.devices, before, swap.size);
        free(before);
    }
    gpucc_ranges_clear(&newer);
}

static void swap_out(struct rehearsal *rehearsal)
{
    for (size_t i = 0; i < rehearsal->swaps.count; i++) {
        const struct swap *swap = &rehearsal->swaps.items[i];
        if (rehearsal->has_threads)
            gpucc_write_changes(swap->start, swap->hosts, swap->devices, swap->size);
        else
            gpucc_write_differing_pages(swap->start, swap->hosts, swap->size);
        free(swap->hosts);
        free(swap->devices);
    }
}

/* ---- In the loop ---- */

static struct rehearsal *settled(const gpucc_probe *probe)
{
    struct rehearsal *rehearsal = probe->watch->rehearsal;
    if (rehearsal->conflict.probe)
        gpucc_settle_conflict(rehearsal);
    return rehearsal;
}

void gpucc_enter_loop(const gpucc_probe *loop)
{
    struct rehearsal *rehearsal = settled(loop);
    APPEND(rehearsal->levels, (struct level){loop, .entered = rehearsal->now, .trip_started = rehearsal->now});
}

void gpucc_start_trip(const gpucc_probe *loop, long long counter)
{
    struct rehearsal *rehearsal = settled(loop);
    struct level *level = &rehearsal->levels.items[rehearsal->levels.count - 1];
    level->trip_started = ++rehearsal->now;
    level->counter = counter;
    level->trips++;
}

void gpucc_leave_loop(const gpucc_probe *loop)
{
    struct rehearsal *rehearsal = settled(loop);
    rehearsal->levels.count--;
}

void gpucc_stop_rehearsal(const gpucc_probe *any)
{
    struct rehearsal *rehearsal = settled(any);
    rehearsal->has_stopped = true;
    longjmp(rehearsal->stop, STOPPED);
}

/* False if the address is in an iteration's own memory. */
static bool move_watch(gpucc_probe *probe, uintptr_t address)
{
    struct gpucc_watch *watch = probe->watch;
    struct rehearsal *rehearsal = watch->rehearsal;
    struct range bounds, area;
    if (!gpucc_bounds_around(probe, address, &bounds))
        return false;
    if (!gpucc_ranges_find(&rehearsal->areas, address, &area)) {
        area = (struct range){.end = bounds.start};
        while (gpucc_ranges_next_gap(&rehearsal->areas, &area, bounds.end) && area.end <= address)
            ;
        area.value = 0;
    }
    watch->start = gpucc_max(bounds.start, area.start);
    watch->end = gpucc_min(bounds.end, area.end);
    watch->last = address;
    watch->area = gpucc_pointer(area.value);
    watch->is_doubtful = (probe->how & GPUCC_READ && gpucc_has_doubts(rehearsal, watch->start, watch->end)) ||
                         gpucc_ranges_overlap(&rehearsal->aliased, watch->start, watch->end);
    watch->is_plain = watch->area && !watch->is_doubtful && !rehearsal->sought && !(probe->how & GPUCC_NO_RACE);
    const bool is_quiet = !watch->area && !watch->is_doubtful && watch->end - watch->start >= probe->size;
    probe->quiet_start = watch->start - probe->offset;
    probe->quiet_count = is_quiet ? watch->end - watch->start - probe->size + 1 : 0;
    return true;
}

void gpucc_probe_bytes(gpucc_probe *probe, const volatile void *address, size_t size)
{
    const struct gpucc_watch *watch = probe->watch;
    if (probe->how & GPUCC_WRITE)
        settled(probe);
    for (size_t done = 0, part; done < size; done += part) {
        const uintptr_t at = (uintptr_t)address + done;
        if (at - watch->start >= watch->end - watch->start && !move_watch(probe, at))
            return;
        part = gpucc_min(size - done, watch->end - at);
        if (watch->is_doubtful)
            gpucc_check_alias(probe, at, part);
        if (watch->is_doubtful && probe->how & GPUCC_READ)
            gpucc_check_read(probe, at, part);
        if (watch->area)
            gpucc_note_access(probe, watch->area, at, part, done);
    }
}

static void expose_area(struct area *area)
{
    if (!area->kinds)
        gpucc_open_area(area);
    unsigned char *values = gpucc_allocate(area->end - area->base);
    gpucc_read_foreign(values + (area->start - area->base), area->start, area->end - area->start);
    for (uintptr_t address = area->low; address < area->high; address++)
        if (area->kinds[address - area->base])
            values[address - area->base] = area->values[address - area->base];
    free(area->values);
    area->values = values;
    area->low = area->start;
    area->high = area->end;
    area->is_exposed = true;
}

void gpucc_expose(const gpucc_probe *probe)
{
    struct rehearsal *rehearsal = settled(probe);
    for (struct range piece = {0}; !probe->watch->last && gpucc_ranges_each(&rehearsal->areas, &piece);)
        if (!((struct area *)gpucc_pointer(piece.value))->is_exposed)
            expose_area(gpucc_pointer(piece.value));
    probe->watch->last = 1;
}

/* ---- The whole rehearsal ---- */

/* Whether it met a race. */
static bool run_once(struct rehearsal *rehearsal, void (*loop)(const void *context), const void *context)
{
    rehearsal->levels.count = 0;
    rehearsal->now = 0;
    for (size_t i = 0; i < rehearsal->probe_count; i++) {
        rehearsal->watches[i] = (struct gpucc_watch){.rehearsal = rehearsal, .number = i};
        rehearsal->probes[i].quiet_count = 0;
    }
    for (size_t i = 0; i < rehearsal->copies.count; i++) {
        const struct variable_copy *copy = &rehearsal->copies.items[i];
        memcpy(copy->copy, copy->before, copy->probe->size);
    }
    switch (setjmp(rehearsal->stop)) {
    case RACED:
        return true;
    case STOPPED:
        return false;
    default:
        loop(context);
        return false;
    }
}

static void for_each_area(struct rehearsal *rehearsal, void (*act)(struct area *area))
{
    for (struct range piece = {0}; gpucc_ranges_each(&rehearsal->areas, &piece);)
        act(gpucc_pointer(piece.value));
}

/* A cell has no room for counters, so the loop runs again as far as the race's earlier access. */
static _Noreturn void explain_race(struct rehearsal *rehearsal, void (*loop)(const void *context), const void *context)
{
    const struct conflict conflict = rehearsal->conflict;
    for_each_area(rehearsal, gpucc_close_area);
    rehearsal->conflict.probe = NULL;
    rehearsal->sought = conflict.other;
    rehearsal->found = (struct phrase){"?"};
    run_once(rehearsal, loop, context);
    rehearsal->conflict = conflict;
    gpucc_report_race(rehearsal);
}

void gpucc_run_rehearsal(gpucc_region *region, void (*loop)(const void *context), const void *context)
{
    struct rehearsal *rehearsal = region->rehearsal;
    for (struct range piece = {0}; gpucc_ranges_each(&region->written, &piece);) {
        struct area *area = gpucc_allocate(sizeof *area);
        *area = (struct area){.start = piece.start, .end = piece.end};
        gpucc_ranges_put(&rehearsal->areas, piece.start, piece.end, (uintptr_t)area);
    }
    gpucc_find_doubts(rehearsal);
    swap_in(rehearsal);
    const bool has_raced = run_once(rehearsal, loop, context);
    for_each_area(rehearsal, gpucc_take_back_writes);
    if (has_raced)
        explain_race(rehearsal, loop, context);
    swap_out(rehearsal);
}

static void kernel_ended(gpucc_region *region, bool has_results)
{
    struct rehearsal *rehearsal = region->rehearsal;
    if (has_results && !rehearsal->has_stopped && !(rehearsal->traits & GPUCC_UNORDERED))
        gpucc_compare_results(rehearsal);
    gpucc_note_kernel_writes(rehearsal);
}

static void region_ended(gpucc_region *region)
{
    struct rehearsal *rehearsal = region->rehearsal;
    for_each_area(rehearsal, gpucc_close_area);
    for (struct range piece = {0}; gpucc_ranges_each(&rehearsal->areas, &piece);)
        free(gpucc_pointer(piece.value));
    for (size_t i = 0; i < rehearsal->copies.count; i++) {
        free(rehearsal->copies.items[i].before);
        free(rehearsal->copies.items[i].copy);
    }
    for (size_t i = 0; i < rehearsal->probe_count; i++)
        gpucc_close_area(&rehearsal->watches[i].own);
    gpucc_ranges_clear(&rehearsal->aliased);
    gpucc_ranges_clear(&rehearsal->areas);
    gpucc_ranges_clear(&rehearsal->outdated);
    free(rehearsal->conflict.before);
    free(rehearsal->copies.items);
    free(rehearsal->swaps.items);
    free(rehearsal->levels.items);
    free(rehearsal->watches);
    free(rehearsal);
}

/* Data directives may run before the first loop does. */
__attribute__((constructor(101))) static void start_checking(void)
{
    /* Each launch would otherwise get its shadow memory anew from the system, a page fault at a time. */
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    gpucc_lock(NULL);
    if (!gpucc_state->checker) {
        struct checker *checker = gpucc_state->checker = gpucc_allocate(sizeof *checker);
        checker->kernel_ended = kernel_ended;
        checker->region_ended = region_ended;
        gpucc_watch_promises(checker);
    }
    gpucc_unlock();
}
