/* Finds broken data promises. A byte's value goes wrong in one of three ways, and a finding waits until that matters:
 *
 * - Blank: `create` or `copyout` has given the device no value.
 * - Outdated: code that gpu-cc cannot see has changed the host's copy of a resident byte. Its mirror's shadow tells.
 * - Lost: a directive has ended without bringing back what a kernel wrote, or has brought back a blank. */
#include "check.h"

#include "host_memory.h"
#include "table.h"

static uintptr_t value_at(struct ranges *map, uintptr_t address)
{
    struct range entry;
    return gpucc_ranges_find(map, address, &entry) ? entry.value : 0;
}

static const gpucc_site *holder_of(uintptr_t address)
{
    const gpucc_site *holder = gpucc_pointer(value_at(&gpucc_state->checker->holders, address));
    return holder ? holder : gpucc_state->site;
}

static const char *name_at(uintptr_t address)
{
    return gpucc_pointer(value_at(&gpucc_state->checker->names, address));
}

static bool first_in(struct ranges *set, uintptr_t start, uintptr_t end, uintptr_t *address)
{
    struct range piece = {.end = start};
    const bool is_found = gpucc_ranges_next(set, &piece, end);
    *address = piece.start;
    return is_found;
}

/* Adds the bytes in which the host differs from `others`. */
static void add_differences(struct ranges *set, struct range piece, const unsigned char *others)
{
    const size_t size = piece.end - piece.start;
    unsigned char *hosts = gpucc_allocate(size);
    gpucc_read_foreign(hosts, piece.start, size);
    for (size_t at = memcmp(hosts, others, size) == 0 ? size : 0; at < size; at++) {
        const size_t run = at;
        while (at < size && hosts[at] != others[at])
            at++;
        if (at > run)
            gpucc_ranges_add(set, piece.start + run, piece.start + at);
    }
    free(hosts);
}

static void add_outdated(struct ranges *outdated, struct ranges *among)
{
    struct table *table = &gpucc_state->table;
    struct ranges held = {0}, known = {0};
    gpucc_ranges_add_inside(&held, among, &table->sections);
    gpucc_ranges_add_inside(&known, &held, &gpucc_state->bank->shadowed);
    gpucc_ranges_subtract(&known, &gpucc_state->bank->patches);
    gpucc_ranges_subtract(&known, &gpucc_state->mpi_buffers);
    for (struct range piece = {0}; gpucc_ranges_each(&known, &piece);) {
        const struct mirror *mirror = gpucc_mirror_at(piece.start);
        piece.end = gpucc_min(piece.end, mirror->end);
        add_differences(outdated, piece, mirror->shadow + (piece.start - mirror->start));
    }
    gpucc_ranges_clear(&held);
    gpucc_ranges_clear(&known);
}

/* ---- Around a kernel ---- */

void gpucc_find_doubts(struct rehearsal *rehearsal)
{
    struct ranges *used = &rehearsal->region->used, *blank = &gpucc_state->checker->blank;
    gpucc_ranges_add_inside(blank, used, &gpucc_state->table.created);
    gpucc_ranges_add_inside(blank, used, &gpucc_state->table.copied_out);
    add_outdated(&rehearsal->outdated, used);
}

bool gpucc_has_doubts(struct rehearsal *rehearsal, uintptr_t start, uintptr_t end)
{
    return gpucc_ranges_overlap(&rehearsal->outdated, start, end) ||
           gpucc_ranges_overlap(&gpucc_state->checker->blank, start, end) ||
           gpucc_ranges_overlap(&gpucc_state->table.lost, start, end);
}

static const char lost_advice[] = "when this directive ended, the host did not get that value; use 'copy'";
static const char outdated_advice[] = "this directive keeps it on the device; add 'update device' after that code";

static _Noreturn void bad_read(const gpucc_probe *probe, uintptr_t address, const char *fault, const char *advice)
{
    const struct rehearsal *rehearsal = probe->watch->rehearsal;
    gpucc_say(probe->file, probe->line, "error: stale data: iteration %s reads %s, in '%s', %s",
              gpucc_iteration_name(rehearsal).text, gpucc_element_name(probe, address).text, probe->text, fault);
    if (holder_of(address)->line != rehearsal->region->site->line)
        gpucc_say(rehearsal->region->site->file, rehearsal->region->site->line, "note: in the loop of this directive");
    gpucc_found(holder_of(address), advice);
}

/* A copy of a struct or of a run of bytes may take along parts that nobody has set. */
static bool reads_one_number(const gpucc_probe *probe)
{
    return probe->size && probe->layout[0] != '.' && strspn(probe->layout + 1, "-") + 1 == probe->size;
}

void gpucc_check_read(const gpucc_probe *probe, uintptr_t address, size_t size)
{
    const struct area *area = probe->watch->area;
    struct checker *checker = gpucc_state->checker;
    uintptr_t start = address, end = address + size, at;
    for (; area && area->kinds && start < end && area->kinds[start - area->base]; start++)
        ;
    for (; area && area->kinds && start < end && area->kinds[end - 1 - area->base]; end--)
        ;
    if (start == end || (area && area->is_exposed))
        return;
    if (first_in(&probe->watch->rehearsal->outdated, start, end, &at))
        bad_read(probe, at, "but code that gpu-cc cannot see has changed the host's copy", outdated_advice);
    if (reads_one_number(probe) && first_in(&checker->blank, start, end, &at))
        bad_read(probe, at, "but the device has no value for it",
                 "'create' and 'copyout' copy nothing in; use 'copyin' or 'copy'");
    if (reads_one_number(probe) && first_in(&gpucc_state->table.lost, start, end, &at))
        bad_read(probe, at, "but its value was lost", lost_advice);
}

static void record_hosts_bytes(struct ranges *set)
{
    for (struct range piece = {0}; gpucc_ranges_each(set, &piece);) {
        struct mirror *mirror = gpucc_mirror_at(piece.start);
        piece.end = gpucc_min(piece.end, mirror->end);
        if (!mirror->shadow)
            mirror->shadow = gpucc_allocate(mirror->end - mirror->start);
        gpucc_read_foreign(mirror->shadow + (piece.start - mirror->start), piece.start, piece.end - piece.start);
    }
    gpucc_ranges_add_all(&gpucc_state->bank->shadowed, set);
}

void gpucc_note_kernel_writes(struct rehearsal *rehearsal)
{
    struct ranges written = {0}, resident = {0}, unrecorded = {0};
    for (struct range piece = {0}; gpucc_ranges_each(&rehearsal->areas, &piece);) {
        const struct area *area = gpucc_pointer(piece.value);
        if (area->is_exposed || rehearsal->traits & GPUCC_UNORDERED)
            gpucc_ranges_add(&written, area->start, area->end);
        else if (gpucc_has_doubts(rehearsal, area->start, area->end))
            for (struct range run = {0}; gpucc_next_written(area, &run);)
                gpucc_ranges_add(&written, run.start, run.end);
    }
    gpucc_ranges_erase_all(&gpucc_state->checker->blank, &written);
    gpucc_ranges_erase_all(&gpucc_state->table.lost, &written);

    gpucc_ranges_add_inside(&resident, &rehearsal->region->used, &gpucc_state->table.resident);
    gpucc_ranges_add_outside(&unrecorded, &resident, &gpucc_state->bank->shadowed);
    gpucc_ranges_add_inside(&unrecorded, &written, &rehearsal->outdated);
    if (!rehearsal->region->split) /* A shadow belongs to one bank. */
        record_hosts_bytes(&unrecorded);
    gpucc_ranges_clear(&written);
    gpucc_ranges_clear(&resident);
    gpucc_ranges_clear(&unrecorded);
}

/* ---- Between kernels ---- */

static void section_held(const gpucc_site *site, const char *name, uintptr_t start, uintptr_t end)
{
    struct checker *checker = gpucc_state->checker;
    for (struct range gap = {.end = start}; gpucc_ranges_next_gap(&gpucc_state->table.resident, &gap, end);)
        for (struct range fresh = {.end = gap.start};
             gpucc_ranges_next_gap(&gpucc_state->table.lost, &fresh, gap.end);) {
            gpucc_ranges_join(&checker->holders, fresh.start, fresh.end, (uintptr_t)site);
            gpucc_ranges_join(&checker->names, fresh.start, fresh.end, (uintptr_t)name);
        }
}

static void writing_back(struct ranges *stale)
{
    struct ranges outdated = {0};
    uintptr_t at;
    if (!gpucc_state->failed)
        add_outdated(&outdated, stale);
    if (!first_in(&outdated, 0, UINTPTR_MAX, &at))
        return;
    gpucc_say(gpucc_state->site->file, gpucc_state->site->line,
              "error: stale data: the device's copy of '%s' comes back, and overwrites what code that gpu-cc cannot "
              "see has written to the host's",
              name_at(at));
    gpucc_found(holder_of(at), outdated_advice);
}

static void sections_ended(struct ranges *ended, struct ranges *returning, bool host_announces)
{
    struct checker *checker = gpucc_state->checker;
    struct table *table = &gpucc_state->table;
    struct ranges stale = {0}, back = {0}, wrong = {0};
    gpucc_ranges_add_inside(&stale, ended, &table->stale);
    gpucc_ranges_add_inside(&back, &stale, returning);
    writing_back(&back);

    gpucc_ranges_add_outside(&wrong, &stale, returning);
    gpucc_ranges_subtract(&wrong, &checker->blank);
    gpucc_ranges_add_inside(&wrong, &back, &checker->blank);
    EACH_BANK (bank)
        gpucc_ranges_subtract(&wrong, &bank->patches);
    for (struct range piece = {0}; host_announces && gpucc_ranges_each(&wrong, &piece);) {
        unsigned char *devices = gpucc_peek(piece.start, piece.end);
        add_differences(&gpucc_state->table.lost, piece, devices);
        free(devices);
    }
    gpucc_ranges_erase_all(&checker->blank, ended);
    gpucc_ranges_clear(&stale);
    gpucc_ranges_clear(&back);
    gpucc_ranges_clear(&wrong);
}

static void host_writes(uintptr_t start, uintptr_t end)
{
    gpucc_ranges_erase(&gpucc_state->checker->blank, start, end);
    gpucc_ranges_erase(&gpucc_state->table.lost, start, end);
}

static void host_reads(const gpucc_site *site, uintptr_t start, uintptr_t end)
{
    uintptr_t at;
    if (!first_in(&gpucc_state->table.lost, start, end, &at))
        return;
    gpucc_say(site->file, site->line, "error: stale data: the host reads a part of '%s' whose value was lost",
              name_at(at));
    gpucc_found(holder_of(at), lost_advice);
}

void gpucc_watch_promises(struct checker *checker)
{
    checker->section_held = section_held;
    checker->sections_ended = sections_ended;
    checker->writing_back = writing_back;
    checker->host_writes = host_writes;
    checker->host_reads = host_reads;
}
