/* Cuts a loop's needs down to what some of its trips may reach. */
#include "split.h"

#include "formula.h"

/* A gap of at most this part of what is around it goes along, as that saves a copy. */
enum { BRIDGED_SHARE = 16 };

struct reach {
    const gpucc_array *array;
    struct ranges bytes;
};

static void add_elements(struct interval elements, void *context)
{
    struct reach *reach = context;
    const gpucc_array *array = reach->array;
    const uintptr_t start = gpucc_max(gpucc_element(array->pointer, elements.low, array->element_size), array->start);
    const uintptr_t end = gpucc_min(gpucc_element(array->pointer, elements.high + 1, array->element_size), array->end);
    if (start < end)
        gpucc_ranges_add(&reach->bytes, start, end);
}

static void add_bridged(struct ranges *set, struct ranges *parts)
{
    size_t size = 0;
    for (struct range part = {0}; gpucc_ranges_each(parts, &part);)
        size += part.end - part.start;
    uintptr_t end = 0;
    for (struct range part = {0}; gpucc_ranges_each(parts, &part); end = part.end)
        gpucc_ranges_add(set, end && part.start - end <= size / BRIDGED_SHARE ? end : part.start, part.end);
}

/* Adds the bytes that the trips from `start` up to `end` may access in these ways. */
static void add_reached(struct ranges *set, const struct split *split, const gpucc_array *array, unsigned how,
                        gpucc_index start, gpucc_index end)
{
    if (start >= end || array->start >= array->end)
        return;
    if (!array->traits)
        gpucc_ranges_add(set, array->start, array->end);
    for (size_t i = 0; i < split->subscripts.count; i++) {
        const struct subscript *subscript = &split->subscripts.items[i];
        struct reach reach = {.array = array};
        if (subscript->array != array || !(subscript->how & how))
            continue;
        gpucc_cover_formula(subscript->formula, (struct interval){start, end - 1}, add_elements, &reach);
        add_bridged(set, &reach.bytes);
        gpucc_ranges_clear(&reach.bytes);
    }
}

size_t gpucc_width_in(const struct split *split, const gpucc_array *array, gpucc_index start, gpucc_index size)
{
    struct ranges reached = {0};
    uintptr_t low = 0, high = 0;
    add_reached(&reached, split, array, ACCESSES, start, start + size);
    for (struct range part = {0}; gpucc_ranges_each(&reached, &part); high = part.end)
        low = high ? low : part.start;
    gpucc_ranges_clear(&reached);
    return high - low;
}

static void add_parts(gpucc_array *array, struct need need, unsigned how, struct ranges *reached)
{
    for (struct range part = {.end = need.start}; gpucc_ranges_next(reached, &part, need.end);) {
        APPEND(array->region->needs, (struct need){part.start, part.end, how | (need.how & ~ACCESSES), array});
        gpucc_widen(array, part.start, part.end);
    }
}

/* If the loop writes every byte of a need, these trips write all those that no other trip can reach. */
static void add_overwritten(const struct split *split, const gpucc_array *array, struct need need, gpucc_index start,
                            gpucc_index end, struct ranges *written)
{
    struct ranges others = {0}, own = {0}, shared = {0};
    add_reached(&others, split, array, GPUCC_WRITE, 0, start);
    add_reached(&others, split, array, GPUCC_WRITE, end, split->trips);
    gpucc_ranges_add_outside(&own, written, &others);
    gpucc_ranges_add_inside(&shared, written, &others);
    add_parts(array->copy, need, GPUCC_OVERWRITE, &own);
    add_parts(array->copy, need, GPUCC_WRITE, &shared);
    gpucc_ranges_clear(&others);
    gpucc_ranges_clear(&own);
    gpucc_ranges_clear(&shared);
}

static void cut_needs(const struct split *split, const gpucc_array *array, gpucc_index start, gpucc_index end)
{
    const gpucc_region *whole = split->whole;
    struct ranges read = {0}, written = {0};
    add_reached(&read, split, array, GPUCC_READ, start, end);
    add_reached(&written, split, array, GPUCC_WRITE, start, end);
    for (size_t i = 0; i < whole->needs.count; i++) {
        const struct need need = whole->needs.items[i];
        if (need.array != array)
            continue;
        if (need.how & GPUCC_READ)
            add_parts(array->copy, need, GPUCC_READ, &read);
        if (need.how & GPUCC_OVERWRITE)
            add_overwritten(split, array, need, start, end, &written);
        else if (need.how & GPUCC_WRITE)
            add_parts(array->copy, need, GPUCC_WRITE, &written);
    }
    gpucc_ranges_clear(&read);
    gpucc_ranges_clear(&written);
}

gpucc_region *gpucc_cut_region(const struct split *split, gpucc_index start, gpucc_index size, bool is_streamed)
{
    gpucc_region *whole = split->whole, *region = gpucc_allocate(sizeof *region);
    *region = (gpucc_region){.site = whole->site,
                             .is_tight = true,
                             .last_array = &region->arrays,
                             .links = whole->links,
                             .link_count = whole->link_count,
                             .whole = whole};
    for (gpucc_array *array = whole->arrays; array; array = array->next) {
        gpucc_array *copy = array->copy =
            gpucc_declare(region, array->name, gpucc_pointer(array->pointer), array->element_size);
        copy->followed = array->followed;
        copy->kind = array->kind;
        copy->is_on_host = array->is_on_host;
        if (array->is_streamed == is_streamed)
            cut_needs(split, array, start, start + size);
    }
    for (gpucc_array *array = whole->arrays; array; array = array->next)
        array->copy->same_object = array->same_object ? array->same_object->copy : NULL;
    for (size_t i = 0; i < whole->attachments.count; i++)
        gpucc_attach(whole->attachments.items[i].array->copy, gpucc_pointer(whole->attachments.items[i].slot));
    return region;
}
