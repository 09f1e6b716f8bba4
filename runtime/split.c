/* Decides whether a loop runs in pieces, hands them to its launcher, and carries its results from one to the next. */
#include "split.h"

#include "device.h"
#include "formula.h"
#include "table.h"

#include <stdlib.h>
#include <string.h>

/* Asking the driver for its free memory takes longer than a launch, so a loop that needs less than this does not. */
enum { SURE_TO_FIT = 16 << 20 };

enum { SCRATCH_SHARE = 16, MOST_SCRATCH = 256 << 20 };

static _Thread_local struct split *launching;

/* ---- Room ---- */

/* A mirror's block has a lead before it and a margin after it, and is rounded up. */
static size_t block_size(struct span span)
{
    return span.is_on_host ? 0 : span.end - span.start + (size_t)3 * GPUCC_DEVICE_ALIGNMENT;
}

size_t gpucc_bytes_for(gpucc_region *region)
{
    size_t bytes = 0;
    struct span span;
    gpucc_survey(region);
    for (size_t index = 0; gpucc_next_span(region, &index, &span);)
        bytes += block_size(span);
    return bytes;
}

/* Memory whose address the program knows can be neither evicted nor split. */
static size_t exposed_bytes(void)
{
    size_t bytes = 0;
    for (struct range part = {0}; gpucc_ranges_each(&gpucc_state->separate.exposed, &part);)
        bytes += part.end - part.start + GPUCC_DEVICE_ALIGNMENT;
    return bytes;
}

static bool uses_exposed_memory(const gpucc_region *region)
{
    struct span span;
    for (size_t index = 0; gpucc_next_span(region, &index, &span);)
        for (struct range part = {.end = span.start}; gpucc_ranges_next(&gpucc_state->bank->mirrors, &part, span.end);)
            if (((const struct mirror *)gpucc_pointer(part.value))->pins)
                return true;
    return false;
}

static size_t bytes_for_journal(unsigned traits)
{
    const bool is_missing = traits & GPUCC_PRINTS && !gpucc_state->bank->device->journal.address;
    return is_missing ? gpucc_journal_bytes() + GPUCC_DEVICE_ALIGNMENT : 0;
}

size_t gpucc_room_for(unsigned traits)
{
    size_t capacity = gpucc_capacity();
    capacity -= gpucc_state->bank->device == gpucc_state->devices ? gpucc_min(capacity, exposed_bytes()) : 0;
    return capacity - gpucc_min(capacity, bytes_for_journal(traits));
}

static size_t without_scratch(size_t room)
{
    return room - gpucc_min(room / SCRATCH_SHARE, MOST_SCRATCH);
}

static bool fits_well(gpucc_region *region, size_t room)
{
    return gpucc_bytes_for(region) <= without_scratch(room);
}

/* The mirror that the span would come to lie in. */
static struct span with_mirrors(struct span span)
{
    const struct mirror *first = gpucc_mirror_at(span.start), *last = gpucc_mirror_at(span.end - 1);
    span.start = first ? first->start : span.start;
    span.end = last ? last->end : span.end;
    return span;
}

static void trim_mirrors(gpucc_region *region, size_t room)
{
    size_t bytes = 0;
    struct span span;
    for (size_t index = 0; gpucc_next_span(region, &index, &span);)
        bytes += block_size(with_mirrors(span));
    for (size_t index = 0; bytes > without_scratch(room) && gpucc_next_span(region, &index, &span);) {
        struct mirror *first = gpucc_mirror_at(span.start);
        if (first && first->start < span.start)
            gpucc_evict(first);
        struct mirror *last = gpucc_mirror_at(span.end - 1);
        if (last && last->end > span.end)
            gpucc_evict(last);
    }
}

static size_t bytes_without_mirror(const gpucc_region *region)
{
    size_t bytes = 0;
    struct span span;
    for (size_t index = 0; gpucc_next_span(region, &index, &span);) {
        const struct mirror *mirror = gpucc_mirror_at(span.start);
        bytes += mirror && mirror->end >= span.end ? 0 : block_size(span);
    }
    return bytes;
}

bool gpucc_make_fit(gpucc_region *region, unsigned traits)
{
    const size_t more = bytes_without_mirror(region);
    if (more < SURE_TO_FIT && gpucc_state->bank->device->bytes_in_use + more + bytes_for_journal(traits) <=
                                  without_scratch(gpucc_state->memory_limit))
        return true;
    const size_t room = gpucc_room_for(traits);
    region->is_tight |= !fits_well(region, room);
    if (!fits_well(region, room))
        return false;
    trim_mirrors(region, room);
    return true;
}

gpucc_size gpucc_scratch_room(const gpucc_region *region)
{
    const struct stream *stream = region->split ? region->split->stream : NULL;
    const size_t left = gpucc_state->memory_limit - gpucc_state->bank->device->bytes_in_use;
    return gpucc_min(stream ? gpucc_scratch_in_stream(stream) : left / 2, MOST_SCRATCH);
}

/* ---- The launcher's description ---- */

int gpucc_must_split(gpucc_region *region, gpucc_index trips, gpucc_index devices, unsigned traits)
{
    if (devices < 1)
        gpucc_error("'devices' is %lld; it must be 1 or more", devices);
    region->trips = trips;
    gpucc_survey(region);
    if (!gpucc_ranges_empty(&gpucc_state->separate.exposed) && uses_exposed_memory(region)) {
        if (devices > 1 && gpucc_count_devices() > 1)
            gpucc_notice(region,
                         "this loop runs on one device, as the program has the device address of one of its arrays");
        return 0;
    }
    const size_t count = gpucc_min(devices > 1 ? gpucc_count_devices() : 1, gpucc_min((size_t)devices, (size_t)trips));
    if (count == 1 && gpucc_make_fit(region, traits))
        return 0;
    region->is_tight = true;
    region->split = gpucc_allocate(sizeof *region->split);
    *region->split = (struct split){.whole = region, .trips = trips, .device_count = count, .traits = traits};
    return 1;
}

void gpucc_add_subscript(gpucc_array *array, unsigned how, const char *formula, const gpucc_index *values)
{
    array->traits |= how;
    APPEND(array->region->split->subscripts, (struct subscript){array, how, gpucc_read_formula(formula, values)});
}

static void add_join(struct split *split, struct join join, const void *identity)
{
    memcpy(join.identity, identity, join.size);
    APPEND(split->joins, join);
}

void gpucc_add_variable_join(gpucc_region *region, const void *variable, gpucc_size size, const void *identity,
                             gpucc_join *join)
{
    add_join(region->split, (struct join){.variable = (uintptr_t)variable, .size = size, .combine = join}, identity);
}

void gpucc_add_array_join(gpucc_array *array, gpucc_size size, const void *identity, gpucc_join *join)
{
    add_join(array->region->split, (struct join){.array = array, .size = size, .combine = join}, identity);
}

void gpucc_split_free(struct split *split)
{
    for (size_t i = 0; i < split->subscripts.count; i++)
        gpucc_formula_free(split->subscripts.items[i].formula);
    free(split->subscripts.items);
    free(split->joins.items);
    free(split);
}

/* ---- Results. The variables themselves are left alone until the end, as the host may yet have to run the loop. ----
 */

static const struct join *join_at(const struct split *split, uintptr_t address)
{
    for (size_t i = 0; split->joins_results && i < split->joins.count; i++)
        if (!split->joins.items[i].array && split->joins.items[i].variable == address)
            return &split->joins.items[i];
    return NULL;
}

static struct result *result_at(const gpucc_region *region, uintptr_t address)
{
    for (size_t i = 0; i < region->results.count; i++)
        if (address - (uintptr_t)region->results.items[i].variable < region->results.items[i].size)
            return &region->results.items[i];
    return NULL;
}

const void *gpucc_carried_value(uintptr_t address)
{
    if (!launching || launching->running->start == 0)
        return NULL;
    const struct join *join = join_at(launching, address);
    const struct result *result = result_at(launching->whole, address);
    if (join)
        return join->identity;
    return result ? (const char *)result->value + (address - (uintptr_t)result->variable) : NULL;
}

void gpucc_collect_results(struct split *split, struct piece *piece)
{
    gpucc_region *region = piece->region;
    gpucc_fetch_results(region);
    for (struct result *part = region->results.items; region->results.count > 0; part++, region->results.count--) {
        struct result *total = result_at(split->whole, (uintptr_t)part->variable);
        const struct join *join = join_at(split, (uintptr_t)part->variable);
        if (!total) {
            APPEND(split->whole->results, *part);
            continue;
        }
        if (join)
            join->combine(total->value, part->value);
        else
            memcpy(total->value, part->value, gpucc_min(total->size, part->size));
        free(part->value);
    }
}

/* ---- Handing out the pieces ---- */

void gpucc_run_piece(struct split *split, struct piece *piece, const gpucc_region *common)
{
    const gpucc_array *own = piece->region->arrays, *shared = common ? common->arrays : NULL;
    for (gpucc_array *array = split->whole->arrays; array; array = array->next, own = own->next) {
        array->running = shared && !array->is_streamed ? shared : own;
        shared = shared ? shared->next : NULL;
    }
    split->running = piece;
    split->whole->running = piece->region;
}

static void begin(struct split *split)
{
    split->has_begun = true;
    gpucc_state->table.in_pieces = true;
    gpucc_bank_of(split->device_count - 1);
    split->joins_results = split->device_count > 1 && !(split->traits & GPUCC_IN_TURNS);
    split->shares = split->device_count > 1 ? gpucc_plan_shares(split, false) : NULL;
    split->stream = split->shares ? NULL : gpucc_plan_stream(split);
    if (!split->shares && !split->stream)
        split->shares = gpucc_plan_shares(split, true);
}

static void end(struct split *split)
{
    for (gpucc_array *array = split->whole->arrays; array; array = array->next)
        array->running = array;
    split->whole->running = NULL;
    gpucc_select(gpucc_bank_of(0));
    gpucc_state->table.in_pieces = false;
}

int gpucc_next_piece(gpucc_region *region, gpucc_index *start, gpucc_index *size)
{
    struct split *split = region->split;
    if (!split) {
        *start = 0;
        *size = region->trips;
        region->trips = 0;
        return *size > 0;
    }
    launching = NULL;
    if (!split->has_begun)
        begin(split);
    (split->shares ? gpucc_next_share : gpucc_next_in_stream)(split);
    if (!split->running) {
        end(split);
        return 0;
    }
    launching = split;
    *start = split->running->start;
    *size = split->running->size;
    return 1;
}
