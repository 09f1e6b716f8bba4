/* Decides which arrays are streamed, and how many trips each piece gets. */
#include "stream.h"

#include "device.h"

#include <stdio.h>
#include <stdlib.h>

/* A sample is this part of the trips that would fill the device, and a piece has at least this part of a sample. */
enum { SAMPLE_SHARE = 16 };

/* Of the room that the common arrays leave, this part is for scratch memory; of a small room, more. */
enum { SCRATCH_SHARE = 8, LEAST_SCRATCH = 16 << 10 };

/* The common arrays must leave the pieces this part of the room. */
enum { STREAMED_SHARE = 16 };

static size_t width_of(const gpucc_array *array)
{
    return array->end - array->start;
}

static size_t bytes_in(const struct split *split, gpucc_index start, gpucc_index size, bool is_streamed)
{
    gpucc_region *region = gpucc_cut_region(split, start, size, is_streamed);
    const size_t bytes = gpucc_bytes_for(region);
    gpucc_region_free(region);
    return bytes;
}

/* ---- What does not fit ---- */

static _Noreturn void fail(const char *name, size_t size, size_t room)
{
    char limit[96];
    if (gpucc_state->memory_limit == SIZE_MAX)
        snprintf(limit, sizeof limit, "the device's limit is %zu bytes", room);
    else
        snprintf(limit, sizeof limit, "the limit is %zu bytes (GPUCC_MEMORY_LIMIT)", gpucc_state->memory_limit);
    gpucc_error("out of device memory: '%s' needs %zu bytes at once, and cannot be split as the loop accesses it; %s",
                name, size, limit);
}

/* Leaves the region's largest array with regular subscripts in host memory, or fails with its largest of all. */
static void leave_largest_on_host(const struct split *split, gpucc_region *region, size_t room)
{
    gpucc_array *largest = NULL;
    struct span span, widest = {.name = "a result"};
    size_t linked = 0;
    for (gpucc_array *array = split->whole->arrays; gpucc_state->backend->allocate_mapped && array; array = array->next)
        if (!array->is_on_host && !(array->traits & GPUCC_IRREGULAR) &&
            width_of(array->copy) > (largest ? width_of(largest->copy) : 0))
            largest = array;
    for (size_t index = 0; gpucc_next_span(region, &index, &span);) {
        linked += span.linked ? span.end - span.start : 0;
        span.start = span.linked ? span.end - linked : span.start;
        widest = !span.is_on_host && span.end - span.start > widest.end - widest.start ? span : widest;
    }
    if (!largest || width_of(largest->copy) < (widest.end - widest.start) / SAMPLE_SHARE ||
        (widest.end - widest.start > room && width_of(largest->copy) <= room / 2))
        fail(widest.name, widest.end - widest.start, room);
    largest->is_on_host = true;
}

static void tell_what_is_on_host(const struct split *split)
{
    for (const gpucc_array *array = split->whole->arrays; array; array = array->next)
        if (array->is_on_host && gpucc_first_warning_at(split->whole->site))
            gpucc_warning(
                "'%s' does not fit on the device, and a piece of the loop uses parts of it that lie far apart, "
                "so the kernel reaches it in the host's memory, which is slower",
                array->name);
}

/* ---- Which arrays are streamed ---- */

static bool is_narrow(const struct split *split, const gpucc_array *array, gpucc_index sample, size_t room)
{
    for (gpucc_index quarter = 1; quarter < 4; quarter++) {
        const size_t width = gpucc_width_in(split, array, (split->trips - sample) / 4 * quarter, sample);
        if (width > width_of(array) / 4 * 3 || width > room)
            return false;
    }
    return width_of(array) > 0;
}

/* A pointer that has no ranges may lie in another array, or at its end. */
static bool share_a_mirror(gpucc_array *a, gpucc_array *b)
{
    const struct range first = width_of(a) ? (struct range){a->start, a->end, 0}
                                           : (struct range){a->pointer - 1, a->pointer + 1, 0},
                       second = width_of(b) ? (struct range){b->start, b->end, 0}
                                            : (struct range){b->pointer - 1, b->pointer + 1, 0};
    return gpucc_speaker_of(a) == gpucc_speaker_of(b) || (first.start < second.end && second.start < first.end);
}

static bool points_to(const gpucc_region *whole, const gpucc_array *holder, const gpucc_array *array)
{
    for (size_t i = 0; i < whole->attachments.count; i++)
        if (whole->attachments.items[i].array == array &&
            whole->attachments.items[i].slot - holder->start < width_of(holder))
            return true;
    return false;
}

static void stream_with_its_kin(gpucc_region *whole, gpucc_array *array)
{
    array->is_streamed = true;
    for (gpucc_array *other = whole->arrays; other; other = other->next)
        if (!other->is_streamed && (share_a_mirror(array, other) || points_to(whole, other, array)))
            stream_with_its_kin(whole, other);
}

/* A link may lead into any array, so with links nothing is common. */
static void choose_streamed(struct split *split, gpucc_index sample, size_t room)
{
    gpucc_region *whole = split->whole;
    for (gpucc_array *array = whole->arrays; array; array = array->next)
        if (!array->is_streamed && (whole->link_count > 0 || is_narrow(split, array, sample, room)))
            stream_with_its_kin(whole, array);
    for (size_t i = 0; i < whole->needs.count; i++)
        split->stream->writes_common |= whole->needs.items[i].how & WRITES && whole->needs.items[i].array &&
                                        !whole->needs.items[i].array->is_streamed;
}

/* Returns the bytes that they take. */
static size_t fit_common(struct split *split, size_t room)
{
    for (;;) {
        gpucc_region *common = gpucc_cut_region(split, 0, split->trips, false);
        const size_t bytes = gpucc_bytes_for(common);
        const bool fits = bytes <= room - room / STREAMED_SHARE;
        if (!fits)
            leave_largest_on_host(split, common, room);
        gpucc_region_free(common);
        if (fits)
            return bytes;
    }
}

struct stream *gpucc_plan_stream(struct split *split)
{
    struct stream *stream = split->stream = gpucc_allocate(sizeof *stream);
    size_t room = SIZE_MAX;
    for (size_t i = 0; i < split->device_count; i++) {
        gpucc_select(gpucc_bank_of(i));
        room = gpucc_min(room, gpucc_room_for(split->traits));
    }
    gpucc_select(gpucc_bank_of(0));
    const size_t all = gpucc_bytes_for(split->whole);
    const double fitting = (double)split->trips * (all > room ? (double)room / (double)all : 1);
    const gpucc_index sample = (gpucc_index)gpucc_max((size_t)(fitting / SAMPLE_SHARE), 1);
    choose_streamed(split, sample, room);
    if (all <= room && bytes_in(split, 0, split->trips, false) > room / 2) {
        free(stream);
        return NULL;
    }
    room -= fit_common(split, room);
    stream->scratch = gpucc_max(room / SCRATCH_SHARE, gpucc_min(room / 3, LEAST_SCRATCH));
    stream->room = room - stream->scratch;
    stream->fewest_trips = (gpucc_index)gpucc_max((size_t)sample / SAMPLE_SHARE, 1);
    stream->share = (split->trips - 1) / (gpucc_index)gpucc_max(split->device_count, 1) + 1;
    return stream;
}

size_t gpucc_scratch_in_stream(const struct stream *stream)
{
    return stream->scratch / (PIECES_IN_FLIGHT + 1);
}

/* ---- The size of a piece ---- */

/* `fitting` trips are known to fit. The last piece's size is tried first, as it is nearly always right. */
static gpucc_index most_that_fit(const struct split *split, gpucc_index start, gpucc_index fitting, gpucc_index most,
                                 size_t room)
{
    const gpucc_index last = split->stream->last_size;
    gpucc_index guess = last > fitting ? last : fitting + 1, too_many = most + 1;
    while (too_many - fitting > 1) {
        guess = guess < too_many ? guess : too_many - 1;
        const size_t bytes = bytes_in(split, start, guess, true);
        *(bytes <= room ? &fitting : &too_many) = guess;
        if (bytes <= room && bytes >= room - room / 16)
            break;
        guess = too_many > most ? 2 * fitting : fitting + (too_many - fitting) / 2;
    }
    return fitting;
}

/* The room that a piece which starts with these trips may take: more than its part, if it has to. */
static size_t room_for_piece(const struct split *split, gpucc_index start, gpucc_index size)
{
    const size_t room = split->stream->room;
    for (;;) {
        gpucc_region *region = gpucc_cut_region(split, start, size, true);
        const size_t bytes = gpucc_bytes_for(region);
        if (bytes > room)
            leave_largest_on_host(split, region, room);
        gpucc_region_free(region);
        if (bytes <= room)
            return bytes <= room / PIECES_IN_FLIGHT * 3 / 4 ? room / PIECES_IN_FLIGHT : room;
    }
}

struct piece *gpucc_cut_next_piece(struct split *split)
{
    struct stream *stream = split->stream;
    const gpucc_index start = stream->next_start, share = stream->share;
    if (start == split->trips)
        return NULL;
    const gpucc_index end = start - start % share + share, most = (end < split->trips ? end : split->trips) - start;
    const gpucc_index fewest = stream->fewest_trips < most ? stream->fewest_trips : most;
    const gpucc_index size = most_that_fit(split, start, fewest, most, room_for_piece(split, start, fewest));

    struct piece *piece = gpucc_allocate(sizeof *piece);
    *piece = (struct piece){start, size, .region = gpucc_cut_region(split, start, size, true)};
    piece->device = stream->writes_common ? (size_t)(start / share) : stream->pieces_cut++ % split->device_count;
    piece->bytes = gpucc_bytes_for(piece->region);
    tell_what_is_on_host(split);
    for (gpucc_array *array = split->whole->arrays; array; array = array->next)
        array->is_on_host &= !array->is_streamed;
    stream->next_start += size;
    stream->last_size = size;
    return piece;
}
