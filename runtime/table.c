/* Mirrors: making, merging, evicting and forgetting them.
 *
 * What is known of a byte is keyed by its host address, not held in its mirror, so that a merge only moves memory. */
#include "table.h"

#include "check.h"
#include "device.h"
#include "host_memory.h"
#include "separate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A mirror that has grown this often will probably grow again, and gets room to spare. */
enum { GROWTHS_BEFORE_SLACK = 2 };

/* After this many small host accesses have each needed a copy, the copies double in size. */
enum { EXACT_MISSES = 4, FIRST_READ_AHEAD = 256, MAX_DOUBLINGS = 14 };

struct mirror *gpucc_mirror_at(uintptr_t address)
{
    struct range entry;
    return gpucc_ranges_find(&gpucc_state->bank->mirrors, address, &entry) ? gpucc_pointer(entry.value) : NULL;
}

static bool in_use(const struct mirror *mirror)
{
    return gpucc_state->table.in_region && mirror->region == gpucc_state->table.region;
}

static void unlink_mirror(struct mirror *mirror)
{
    if (mirror->older)
        mirror->older->newer = mirror->newer;
    if (mirror->newer)
        mirror->newer->older = mirror->older;
    else
        mirror->bank->newest = mirror->older;
}

static void link_as_newest(struct mirror *mirror)
{
    struct bank *bank = mirror->bank;
    mirror->region = gpucc_state->table.region;
    mirror->newer = NULL;
    mirror->older = bank->newest;
    if (bank->newest)
        bank->newest->newer = mirror;
    bank->newest = mirror;
}

/* The bytes of the block that come before the mirror, for alignment's sake. */
static size_t lead_of(const struct mirror *mirror)
{
    return mirror->start + mirror->shift - (uintptr_t)mirror->block.address;
}

static void destroy(struct mirror *mirror)
{
    gpucc_ranges_erase(&mirror->bank->mirrors, mirror->start, mirror->end);
    unlink_mirror(mirror);
    if (mirror->block.address && gpucc_state->backend->emulated)
        gpucc_forbid(mirror->block.address, lead_of(mirror), false);
    if (mirror->block.address)
        gpucc_block_release(mirror->block);
    free(mirror->shadow);
    free(mirror);
}

static void erase_knowledge(uintptr_t start, uintptr_t end)
{
    struct table *table = &gpucc_state->table;
    struct ranges *const maps[] = {&table->current, &table->stale, &table->kept, &table->writable, &table->files};
    for (size_t i = 0; i < sizeof maps / sizeof maps[0]; i++)
        gpucc_ranges_erase(maps[i], start, end);
}

static void erase_from(struct bank *bank, uintptr_t start, uintptr_t end)
{
    gpucc_ranges_erase(&bank->held, start, end);
    gpucc_ranges_erase(&bank->shadowed, start, end);
    gpucc_ranges_erase(&bank->patches, start, end);
}

/* Half a patched pointer is of no use, and the host has the true one. */
static struct range with_whole_slots(struct bank *bank, struct range bytes)
{
    struct range slot;
    if (gpucc_ranges_find(&bank->patches, bytes.start, &slot))
        bytes.start = slot.start;
    if (gpucc_ranges_find(&bank->patches, bytes.end - 1, &slot))
        bytes.end = slot.end;
    return bytes;
}

static void free_empty_mirrors(struct bank *bank, struct range bytes)
{
    for (struct range piece = {.end = bytes.start}; gpucc_ranges_next(&bank->mirrors, &piece, bytes.end);) {
        struct mirror *mirror = gpucc_pointer(piece.value);
        if (!in_use(mirror) && !mirror->pins && !gpucc_ranges_overlap(&bank->held, mirror->start, mirror->end))
            destroy(mirror);
    }
}

void gpucc_forget(uintptr_t start, uintptr_t end)
{
    struct range bytes = {start, end, 0};
    bool is_mirrored = false;
    EACH_BANK (bank) {
        is_mirrored |= gpucc_ranges_overlap(&bank->mirrors, start, end);
        bytes = with_whole_slots(bank, bytes);
    }
    if (!is_mirrored)
        return;
    for (struct range gap = {.end = bytes.start};
         gpucc_ranges_next_gap(&gpucc_state->separate.apart, &gap, bytes.end);) {
        erase_knowledge(gap.start, gap.end);
        EACH_BANK (bank)
            erase_from(bank, gap.start, gap.end);
    }
    EACH_BANK (bank)
        free_empty_mirrors(bank, bytes);
}

void gpucc_outdate_others(struct ranges *set)
{
    EACH_BANK (bank)
        for (struct range piece = {0}; bank != gpucc_state->bank && gpucc_ranges_each(set, &piece);) {
            const struct range bytes = with_whole_slots(bank, piece);
            erase_from(bank, bytes.start, bytes.end);
            free_empty_mirrors(bank, bytes);
        }
}

void gpucc_set_current(uintptr_t start, uintptr_t end, bool is_current)
{
    struct ranges *const sets[] = {&gpucc_state->table.current, &gpucc_state->bank->held};
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++)
        (is_current ? gpucc_ranges_add : gpucc_ranges_erase)(sets[i], start, end);
}

void gpucc_leave_other_devices(uintptr_t start, uintptr_t end)
{
    for (struct bank *bank = gpucc_state->devices[0].bank.next; bank; bank = bank->next)
        for (struct range piece = {.end = start}; gpucc_ranges_next(&bank->held, &piece, end);) {
            gpucc_write_back(piece.start, piece.end);
            gpucc_forget(piece.start, piece.end);
        }
}

void gpucc_forget_all(struct ranges *set)
{
    for (struct range piece = {0}; gpucc_ranges_each(set, &piece);)
        gpucc_forget(piece.start, piece.end);
}

void gpucc_evict(struct mirror *mirror)
{
    struct ranges apart = {0}, gone = {0};
    for (struct range piece = {.end = mirror->start}; gpucc_ranges_next(&mirror->bank->held, &piece, mirror->end);)
        for (struct range part = {.end = piece.start};
             gpucc_ranges_next(&gpucc_state->separate.apart, &part, piece.end);)
            gpucc_ranges_add(&apart, part.start, part.end);
    gpucc_lend_all(&apart);
    gpucc_write_back(mirror->start, mirror->end);
    erase_from(mirror->bank, mirror->start, mirror->end);
    gpucc_ranges_add(&gone, mirror->start, mirror->end);
    EACH_BANK (bank)
        gpucc_ranges_subtract(&gone, &bank->held);
    for (struct range piece = {0}; gpucc_ranges_each(&gone, &piece);)
        erase_knowledge(piece.start, piece.end);
    gpucc_ranges_clear(&gone);
    gpucc_give_back_all(&apart);
    gpucc_ranges_clear(&apart);
    destroy(mirror);
}

/* Evicts idle mirrors, the least recently used first, until the block fits. Resident data go last; they return when
 * a kernel needs them. */
struct block gpucc_block_by_evicting(size_t size)
{
    struct table *table = &gpucc_state->table;
    struct block block = gpucc_block_try(size);
    for (int resident_too = 0; resident_too < 2 && !block.address; resident_too++) {
        struct mirror *mirror = gpucc_state->bank->newest;
        while (mirror && mirror->older)
            mirror = mirror->older;
        while (mirror && !block.address) {
            struct mirror *next = mirror->newer;
            if (!in_use(mirror) && !mirror->pins &&
                (resident_too || !gpucc_ranges_overlap(&table->resident, mirror->start, mirror->end))) {
                gpucc_evict(mirror);
                block = gpucc_block_try(size);
            }
            mirror = next;
        }
    }
    return block;
}

static _Noreturn void out_of_memory(const char *name, size_t size)
{
    char limit[64] = "";
    if (gpucc_state->memory_limit != SIZE_MAX)
        snprintf(limit, sizeof limit, ", and GPUCC_MEMORY_LIMIT is %zu", gpucc_state->memory_limit);
    gpucc_error("out of device memory: '%s' needs %zu bytes, %zu are in use%s", name, size,
                gpucc_state->bank->device->bytes_in_use, limit);
}

struct block gpucc_block_for(const char *name, size_t size)
{
    const struct block block = gpucc_block_by_evicting(size);
    if (!block.address)
        out_of_memory(name, size);
    return block;
}

/* Blocks on a GPU touch one another. A margin keeps a pointer just outside one mirror from lying in the next. */
static size_t margin(void)
{
    return gpucc_state->backend->emulated ? 0 : GPUCC_DEVICE_ALIGNMENT;
}

static size_t lead_for(uintptr_t start, uintptr_t aligned)
{
    return (start - aligned) % GPUCC_DEVICE_ALIGNMENT;
}

static size_t block_size_for(struct range span, uintptr_t aligned)
{
    return lead_for(span.start, aligned) + (span.end - span.start) + margin();
}

/* Without this, a window that slides along an array would copy the whole mirror at every step. */
static struct range with_slack(struct range span, bool downwards)
{
    struct ranges *mirrors = &gpucc_state->bank->mirrors;
    const size_t slack = (span.end - span.start) / 2;
    if (downwards && span.start > slack && !gpucc_ranges_overlap(mirrors, span.start - slack, span.start))
        span.start -= slack;
    if (!downwards && !gpucc_ranges_overlap(mirrors, span.end, span.end + slack))
        span.end += slack;
    return span;
}

static void move_into(struct mirror *mirror, struct mirror *old)
{
    gpucc_check(gpucc_state->backend->copy_on_device(gpucc_pointer(old->start + mirror->shift),
                                                     gpucc_pointer(old->start + old->shift), old->end - old->start),
                "move data on the device");
    for (struct range piece = {.end = old->start}; gpucc_ranges_next(&old->bank->shadowed, &piece, old->end);) {
        if (!mirror->shadow)
            mirror->shadow = gpucc_allocate(mirror->end - mirror->start);
        memcpy(mirror->shadow + (piece.start - mirror->start), old->shadow + (piece.start - old->start),
               piece.end - piece.start);
    }
    destroy(old);
}

void gpucc_place(uintptr_t start, uintptr_t end, uintptr_t aligned, bool is_on_host, const char *name)
{
    struct bank *bank = gpucc_state->bank;
    struct range span = {start, end, 0};
    unsigned growths = 0;
    bool downwards = true;
    for (struct range piece = {.end = start}; gpucc_ranges_next(&bank->mirrors, &piece, end);) {
        struct mirror *old = gpucc_pointer(piece.value);
        unlink_mirror(old);
        link_as_newest(old);
        if (old->start <= start && end <= old->end)
            return;
        if (old->pins)
            gpucc_error("'%s' is only partly present: the loop goes beyond a section whose device address the program "
                        "has; map the whole of it at once",
                        name);
        span = (struct range){gpucc_min(span.start, old->start), gpucc_max(span.end, old->end), 0};
        growths = (unsigned)gpucc_max(growths, old->growths + 1);
        downwards = old->end >= end;
    }

    struct block block = is_on_host ? gpucc_host_block(name, block_size_for(span, aligned)) : (struct block){0};
    if (!is_on_host && growths > GROWTHS_BEFORE_SLACK && gpucc_state->memory_limit == SIZE_MAX) {
        const struct range roomy = with_slack(span, downwards);
        block = gpucc_block_try(block_size_for(roomy, aligned));
        if (block.address)
            span = roomy;
    }
    if (!block.address)
        block = gpucc_block_by_evicting(block_size_for(span, aligned));
    if (!block.address) {
        /* There is no room for the old mirrors beside the new one, so their data go by way of the host. What the
         * region has already placed in them needs its room again. */
        for (struct range piece = {.end = start}; gpucc_ranges_next(&bank->mirrors, &piece, end);)
            gpucc_evict(gpucc_pointer(piece.value));
        block = gpucc_block_try(block_size_for(span, aligned));
    }
    if (!block.address)
        out_of_memory(name, span.end - span.start);

    struct mirror *mirror = gpucc_allocate(sizeof *mirror);
    *mirror = (struct mirror){.start = span.start,
                              .end = span.end,
                              .shift = (uintptr_t)block.address + lead_for(span.start, aligned) - span.start,
                              .bank = bank,
                              .block = block,
                              .growths = growths};
    if (gpucc_state->backend->emulated)
        gpucc_forbid(block.address, lead_of(mirror), true);
    for (struct range piece = {.end = start}; gpucc_ranges_next(&bank->mirrors, &piece, end);)
        move_into(mirror, gpucc_pointer(piece.value));
    gpucc_ranges_put(&bank->mirrors, span.start, span.end, (uintptr_t)mirror);
    link_as_newest(mirror);
}

void gpucc_adopt(uintptr_t start, uintptr_t end, uintptr_t device)
{
    struct bank *bank = gpucc_state->bank;
    for (struct range piece = {.end = start}; gpucc_ranges_next(&bank->mirrors, &piece, end);) {
        struct mirror *old = gpucc_pointer(piece.value);
        if (old->pins)
            gpucc_error("%p lies among mapped sections whose device addresses the program has", gpucc_pointer(start));
        gpucc_evict(old);
    }
    struct mirror *mirror = gpucc_allocate(sizeof *mirror);
    *mirror = (struct mirror){.start = start, .end = end, .shift = device - start, .bank = bank};
    gpucc_ranges_put(&bank->mirrors, start, end, (uintptr_t)mirror);
    link_as_newest(mirror);
}

static void release_kept_by(bool this_thread, uintptr_t start, uintptr_t end)
{
    struct ranges leaving = {0};
    for (struct range piece = {.end = start}; gpucc_ranges_next(&gpucc_state->table.kept, &piece, end);)
        if ((piece.value == (uintptr_t)pthread_self()) == this_thread)
            gpucc_ranges_add(&leaving, piece.start, piece.end);
    gpucc_write_back_all(&leaving);
    gpucc_forget_all(&leaving);
    gpucc_ranges_clear(&leaving);
}

void gpucc_release_kept(void)
{
    gpucc_state->table.unknowns++;
    gpucc_ranges_clear(&gpucc_state->table.lost); /* Unseen code may give them new values. */
    release_kept_by(true, 0, UINTPTR_MAX);
}

void gpucc_take_over(uintptr_t start, uintptr_t end)
{
    release_kept_by(false, start, end);
}

static void note_host_write(uintptr_t start, uintptr_t end)
{
    if (gpucc_state->checker)
        gpucc_state->checker->host_writes(start, end);
    gpucc_forget(start, end);
    gpucc_ranges_erase(&gpucc_state->table.created, start, end);
    gpucc_ranges_erase(&gpucc_state->table.copied_out, start, end);
}

void gpucc_touch_everything(unsigned how)
{
    struct table *table = &gpucc_state->table;
    if (gpucc_is_offloading())
        gpucc_lend(0, UINTPTR_MAX);
    gpucc_write_back(0, UINTPTR_MAX);
    if (!(how & (GPUCC_WRITE | GPUCC_OVERWRITE)))
        return;
    /* A cached file cannot be written, and is checked before its next use. */
    table->unknowns++;
    for (struct range piece = {0}; gpucc_ranges_next_gap(&table->files, &piece, UINTPTR_MAX);)
        note_host_write(piece.start, piece.end);
}

void gpucc_touch(uintptr_t start, uintptr_t end, unsigned how)
{
    struct table *table = &gpucc_state->table;
    if (gpucc_is_offloading())
        gpucc_lend(start, end);
    if (gpucc_ranges_cover(&gpucc_state->separate.apart, start, end))
        return;
    if ((how & (GPUCC_READ | GPUCC_WRITE)) && gpucc_ranges_overlap(&table->stale, start, end)) {
        const unsigned misses = table->host_misses++;
        const uintptr_t ahead =
            misses < EXACT_MISSES ? 0 : (uintptr_t)FIRST_READ_AHEAD << gpucc_min(misses - EXACT_MISSES, MAX_DOUBLINGS);
        const struct mirror *first = gpucc_mirror_at(start), *last = gpucc_mirror_at(end - 1);
        gpucc_write_back(first ? start - gpucc_min(ahead, start - first->start) : start,
                         last ? end + gpucc_min(ahead, last->end - end) : end);
    }
    if (how & (GPUCC_WRITE | GPUCC_OVERWRITE))
        note_host_write(start, end);
}

void gpucc_discard(uintptr_t start, uintptr_t end)
{
    struct table *table = &gpucc_state->table;
    struct mapped *mapped;
    for (struct range piece = {.end = start}; (mapped = gpucc_next_mapped(&piece, end));)
        if (!mapped->is_device_only)
            gpucc_unmap(mapped);
    note_host_write(start, end);
    gpucc_ranges_erase(&table->resident, start, end);
    gpucc_ranges_erase(&table->sections, start, end);
    gpucc_ranges_erase(&table->owed, start, end);
}

void gpucc_table_abandon(void)
{
    EACH_BANK (bank) {
        for (struct mirror *mirror = bank->newest, *older; mirror; mirror = older) {
            older = mirror->older;
            free(mirror->shadow);
            free(mirror);
        }
        bank->newest = NULL;
        gpucc_ranges_clear(&bank->mirrors);
        erase_from(bank, 0, UINTPTR_MAX);
    }
    gpucc_state->separate = (struct separate_memory){0};
    erase_knowledge(0, UINTPTR_MAX);
    gpucc_discard(0, UINTPTR_MAX);
}
