/* Charges each copy to one of the user's arrays, and finds the copies that a data directive would save. */
#include "profile_records.h"

#include "device.h"
#include "nvtx.h"
#include "region.h"

#include <string.h>

/* No directive keeps a scalar on the device, and none is worth writing for a few more bytes. */
enum { FEWEST_BYTES_TO_SAVE = 256 };

static size_t find_array(struct profile *profile, const gpucc_site *site, const char *name)
{
    size_t *bucket = &profile->array_buckets[(unsigned)site->line % PROFILE_BUCKETS];
    for (size_t at = *bucket; at; at = profile->arrays.items[at - 1].next_in_bucket) {
        const struct array_record *array = &profile->arrays.items[at - 1];
        if (array->site->line == site->line && strcmp(array->name, name) == 0 &&
            strcmp(array->site->file, site->file) == 0)
            return at - 1;
    }
    APPEND(profile->arrays, (struct array_record){.site = site, .name = name, .next_in_bucket = *bucket});
    *bucket = profile->arrays.count;
    return profile->arrays.count - 1;
}

/* The loops of a file that call the same bytes by the same name share a record. */
static size_t record_for(struct profile *profile, const gpucc_site *site, const char *name, uintptr_t start,
                         uintptr_t end)
{
    struct range named = {.end = start};
    if (gpucc_ranges_next(&profile->names, &named, end)) {
        const struct array_record *array = &profile->arrays.items[named.value];
        if (strcmp(array->name, name) == 0 && strcmp(array->site->file, site->file) == 0)
            return named.value;
    }
    return find_array(profile, site, name);
}

static void widen_section(struct array_record *record, const struct need *need)
{
    const gpucc_index size = (gpucc_index)need->array->element_size;
    const gpucc_index first = (intptr_t)(need->start - need->array->pointer) / size;
    const gpucc_index end = (intptr_t)(need->end - need->array->pointer) / size;
    const bool is_new = record->first == record->end;
    record->first = is_new || first < record->first ? first : record->first;
    record->end = is_new || end > record->end ? end : record->end;
}

void gpucc_profile_region(const gpucc_region *region)
{
    struct profile *profile = gpucc_active_profile();
    if (!profile)
        return;
    for (size_t i = 0; i < region->spans.count; i++) {
        const struct span *span = &region->spans.items[i];
        if (span->linked)
            gpucc_ranges_join(&profile->names, span->start, span->end, find_array(profile, region->site, span->name));
    }
    for (size_t i = 0; i < region->needs.count; i++) {
        const struct need *need = &region->needs.items[i];
        if (need->how & WRITES)
            gpucc_ranges_add(&profile->written, need->start, need->end);
        if (!need->array)
            continue;
        const size_t at = record_for(profile, region->site, need->array->name, need->start, need->end);
        gpucc_ranges_join(&profile->names, need->start, need->end, at);
        if (!(need->how & COARSE))
            widen_section(&profile->arrays.items[at], need);
    }
}

static size_t array_at(struct profile *profile, uintptr_t mirrored, const char *what)
{
    struct range named;
    return mirrored && gpucc_ranges_find(&profile->names, mirrored, &named)
               ? named.value
               : find_array(profile, gpucc_state->site, what);
}

void gpucc_profile_overlapped(enum direction direction, uintptr_t mirrored, size_t size)
{
    struct profile *profile = gpucc_active_profile();
    if (!profile)
        return;
    const size_t at = array_at(profile, mirrored, "an array");
    profile->arrays.items[at].bytes[direction] += size;
    profile->arrays.items[at].copies++;
}

void gpucc_profile_copying(enum direction direction, uintptr_t mirrored, size_t size, const char *what)
{
    struct profile *profile = gpucc_active_profile();
    if (!profile)
        return;
    profile->copy.direction = direction;
    profile->copy.array = array_at(profile, mirrored, what);
    const struct array_record *array = &profile->arrays.items[profile->copy.array];
    const gpucc_site *site = direction == TO_DEVICE ? gpucc_state->site : array->site;

    gpucc_profile_collect(); /* The copy would wait for the kernels too, and their time is not its own. */
    gpucc_nvtx_push(profile->nvtx, array->name, direction == TO_DEVICE ? " to the device" : " to the host", site);
    profile->copy.event =
        (struct event){direction == TO_DEVICE ? "to_device" : "to_host", array->name, site, gpucc_now(), 0, size};
}

void gpucc_profile_copied(void)
{
    struct profile *profile = gpucc_active_profile();
    if (!profile)
        return;
    struct event *event = &profile->copy.event;
    event->seconds = gpucc_now() - event->start;
    gpucc_nvtx_pop(profile->nvtx);

    struct array_record *array = &profile->arrays.items[profile->copy.array];
    array->bytes[profile->copy.direction] += event->bytes;
    array->copies++;
    array->seconds += event->seconds;
    gpucc_add_event(profile, *event);
}

static void charge_needless(struct array_record *array, enum direction direction, struct range piece)
{
    array->needless_bytes[direction] += piece.end - piece.start;
    gpucc_ranges_add(&array->needless, piece.start, piece.end);
}

/* These bytes went in as the device last had them. If they had come back before that, both copies were needless. */
static void charge_repeated(struct profile *profile, struct ranges *repeated)
{
    for (struct range piece = {0}; gpucc_ranges_each(repeated, &piece);) {
        charge_needless(&profile->arrays.items[profile->copy.array], TO_DEVICE, piece);
        for (struct range back = {.end = piece.start}; gpucc_ranges_next(&profile->returned, &back, piece.end);)
            charge_needless(&profile->arrays.items[back.value], TO_HOST, back);
    }
}

void gpucc_profile_contents(struct ranges *set, uintptr_t start, uintptr_t end, const unsigned char *bytes)
{
    struct profile *profile = gpucc_active_profile();
    if (!profile || !profile->is_wanted || end - start < FEWEST_BYTES_TO_SAVE)
        return;
    if (gpucc_state->table.in_pieces) /* No directive would save these. */
        return;
    struct table *table = &gpucc_state->table;
    struct ranges moved = {0}, repeated = {0};
    for (struct range piece = {.end = start}; gpucc_ranges_next(set, &piece, end);)
        gpucc_ranges_add(&moved, piece.start, piece.end);
    gpucc_ranges_subtract(&moved, &gpucc_state->bank->patches); /* Pointers differ between the two sides. */
    gpucc_ranges_add_inside(&repeated, &moved, &profile->sent.known);
    gpucc_ranges_subtract(&repeated, &table->resident); /* These have their directive. */

    bool is_unchanged = true;
    for (struct range piece = {0}; gpucc_ranges_each(&moved, &piece);)
        is_unchanged &= gpucc_note_sent(&profile->sent, piece.start, piece.end, bytes + (piece.start - start));
    if (profile->copy.direction == TO_DEVICE && is_unchanged)
        charge_repeated(profile, &repeated);

    gpucc_ranges_erase_all(&profile->returned, &moved);
    for (struct range piece = {0}; profile->copy.direction == TO_HOST && gpucc_ranges_each(&moved, &piece);)
        gpucc_ranges_join(&profile->returned, piece.start, piece.end, profile->copy.array);
    gpucc_ranges_clear(&moved);
    gpucc_ranges_clear(&repeated);
}

char *gpucc_saving_clause(struct profile *profile, struct array_record *array)
{
    if (array->needless_bytes[TO_DEVICE] + array->needless_bytes[TO_HOST] < FEWEST_BYTES_TO_SAVE ||
        array->first == array->end)
        return NULL;
    bool is_written = false; /* perhaps under another name, and `copyin` would drop that */
    for (struct range piece = {0}; gpucc_ranges_each(&array->needless, &piece);)
        is_written |= gpucc_ranges_overlap(&profile->written, piece.start, piece.end);
    for (struct range piece = {0}; gpucc_ranges_each(&profile->names, &piece);)
        is_written |= &profile->arrays.items[piece.value] == array &&
                      gpucc_ranges_overlap(&profile->written, piece.start, piece.end);
    char *clause;
    if (asprintf(&clause, "%s(%s[%lld:%lld])", is_written ? "copy" : "copyin", array->name, array->first,
                 array->end - array->first) < 0)
        gpucc_error("out of host memory");
    return clause;
}
