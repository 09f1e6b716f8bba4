/* Replays the calls that a kernel recorded for the host; gpucc_journal_layout.h has the format. */
#include "region.h"

#include "include/gpucc_journal_layout.h"
#include "table.h"

#include <limits.h>
#include <stdlib.h>

/* Of the journal, this share is for calls that do not return. */
enum { STOPS_SHARE = 16, SMALLEST_AREA = 1024 };

struct recorded_calls {
    const gpucc_site *site;
    void (*replay)(int call, const gpucc_argument *arguments);
    unsigned char *bytes;
    LIST(gpucc_journal_record *) records;
    unsigned long long first_lost;
};

static size_t area_size(size_t size)
{
    return gpucc_max(size, SMALLEST_AREA) / GPUCC_JOURNAL_ALIGNMENT * GPUCC_JOURNAL_ALIGNMENT;
}

size_t gpucc_journal_bytes(void)
{
    return sizeof(gpucc_journal) + area_size(gpucc_state->journal_size) +
           area_size(gpucc_state->journal_size / STOPS_SHARE);
}

gpucc_journal *gpucc_open_journal(gpucc_region *region, void (*replay)(int call, const gpucc_argument *arguments))
{
    struct state *state = gpucc_state;
    struct device *device = state->bank->device;
    const size_t calls = area_size(state->journal_size), stops = area_size(state->journal_size / STOPS_SHARE);
    if (!device->journal.address)
        device->journal = gpucc_block_for("the buffer for printf", gpucc_journal_bytes());
    if (!device->journal_is_blank) {
        unsigned char *bytes = (unsigned char *)device->journal.address + sizeof(gpucc_journal);
        const gpucc_journal blank = {{bytes, calls, 0}, {bytes + calls, stops, 0}, ULLONG_MAX, ULLONG_MAX};
        gpucc_copy_in(device->journal.address, &blank, sizeof blank, "the buffer for printf");
        device->journal_is_blank = true;
    }
    gpucc_running_piece(region)->replay = replay;
    return (gpucc_journal *)device->journal.address;
}

/* Turns the record's strings and device addresses into host pointers. A wild store may have hit it. */
static bool decode(gpucc_region *region, gpucc_journal_record *record, size_t room)
{
    char *bytes = (char *)record;
    gpucc_argument *arguments = (gpucc_argument *)(record + 1);
    if (record->size > room || record->size < sizeof *record || record->size % GPUCC_JOURNAL_ALIGNMENT != 0 ||
        record->argument_count > GPUCC_JOURNAL_MAX_ARGUMENTS ||
        record->argument_count * sizeof *arguments > record->size - sizeof *record)
        return false;
    for (unsigned k = 0; k < record->argument_count; k++) {
        if (record->strings >> k & 1) {
            if (arguments[k].integer < 0 || arguments[k].integer >= record->size)
                return false;
            arguments[k].pointer = bytes + arguments[k].integer;
        } else if (record->pointers >> k & 1) {
            arguments[k].pointer = gpucc_pointer(gpucc_host_pointer(region, (uintptr_t)arguments[k].pointer, 0));
        }
    }
    return true;
}

static size_t filled(const gpucc_journal_area *area)
{
    return gpucc_min(area->used, area->capacity);
}

static void fetch_area(gpucc_region *region, const gpucc_journal_area *area, unsigned char *bytes,
                       struct recorded_calls *calls)
{
    const size_t size = filled(area);
    if (size > 0)
        gpucc_copy_out(bytes, area->bytes, size, "the buffer for printf");
    for (size_t at = 0; at + sizeof(gpucc_journal_record) <= size;) {
        gpucc_journal_record *record = (gpucc_journal_record *)(bytes + at);
        if (record->size == 0)
            return;
        if (!decode(region, record, size - at))
            gpucc_error("the kernel has written outside its arrays, over the buffer for printf");
        APPEND(calls->records, record);
        at += record->size;
    }
}

static int in_program_order(const void *left, const void *right)
{
    const gpucc_journal_record *a = *(gpucc_journal_record *const *)left, *b = *(gpucc_journal_record *const *)right;
    if (a->iteration != b->iteration)
        return a->iteration < b->iteration ? -1 : 1;
    if (a->sequence != b->sequence)
        return a->sequence < b->sequence ? -1 : 1;
    return (a > b) - (a < b);
}

struct recorded_calls *gpucc_fetch_journal(gpucc_region *region)
{
    gpucc_journal journal;
    gpucc_copy_out(&journal, gpucc_state->bank->device->journal.address, sizeof journal, "the buffer for printf");
    if (journal.calls.used == 0 && journal.stops.used == 0)
        return NULL;
    gpucc_state->bank->device->journal_is_blank = false;

    struct recorded_calls *calls = gpucc_allocate(sizeof *calls);
    calls->site = region->site;
    calls->replay = region->replay;
    calls->first_lost = journal.first_lost;
    calls->bytes = gpucc_allocate(filled(&journal.calls) + filled(&journal.stops) + 1);
    fetch_area(region, &journal.calls, calls->bytes, calls);
    fetch_area(region, &journal.stops, calls->bytes + filled(&journal.calls), calls);
    if (calls->records.count > 1)
        qsort((void *)calls->records.items, calls->records.count, sizeof(gpucc_journal_record *), in_program_order);
    return calls;
}

static void make_call(const struct recorded_calls *calls, size_t index)
{
    const gpucc_journal_record *record = calls->records.items[index];
    calls->replay(record->call, (const gpucc_argument *)(record + 1));
}

/* Output is missing from records[next] on. If the loop also stopped the program, its message and status matter more. */
static _Noreturn void overflow(const struct recorded_calls *calls, size_t next)
{
    static const char message[] = "the loop's printed output does not fit in %zu bytes; print less in one loop, or "
                                  "raise GPUCC_JOURNAL_SIZE";
    gpucc_journal_record *const *records = calls->records.items;
    size_t stop = next;
    while (stop < calls->records.count && !records[stop]->does_not_return)
        stop++;
    gpucc_lock(calls->site);
    if (stop < calls->records.count) {
        gpucc_warning(message, gpucc_state->journal_size);
        gpucc_unlock();
        for (; next <= stop; next++)
            if (records[next]->iteration == records[stop]->iteration)
                make_call(calls, next);
        gpucc_lock(calls->site);
    }
    gpucc_error(message, gpucc_state->journal_size);
}

void gpucc_replay(struct recorded_calls *calls)
{
    size_t next = 0;
    bool stopped = false;
    for (; !stopped && next < calls->records.count && calls->records.items[next]->iteration < calls->first_lost;
         next++) {
        stopped = calls->records.items[next]->does_not_return;
        make_call(calls, next);
    }
    if (!stopped && calls->first_lost != ULLONG_MAX)
        overflow(calls, next);
    free((void *)calls->records.items);
    free(calls->bytes);
    free(calls);
}
