/* The first half of a region: generated code describes what the kernel needs. Nothing moves until gpucc_upload. */
#include "region.h"

#include "check.h"
#include "device.h"
#include "extents.h"
#include "split.h"
#include "table.h"

#include <stdlib.h>

static _Thread_local bool next_is_async;

void gpucc_async(void)
{
    next_is_async = true;
}

gpucc_region *gpucc_begin(const gpucc_site *site)
{
    const bool keep = gpucc_take_keep(), async = next_is_async;
    next_is_async = false;
    if (!gpucc_lock_device(site))
        return NULL;
    struct table *table = &gpucc_state->table;
    if (table->in_region)
        gpucc_error("a loop was launched while another launch of the same thread was being prepared");
    table->in_region = true;
    table->region++;
    gpucc_clauses_may_keep(keep);

    gpucc_region *region = gpucc_allocate(sizeof *region);
    region->site = site;
    region->keep = keep;
    region->async = async;
    region->last_array = &region->arrays;
    return region;
}

void gpucc_region_free(gpucc_region *region)
{
    if (region->rehearsal)
        gpucc_state->checker->region_ended(region);
    if (region->split)
        gpucc_split_free(region->split);
    struct ranges *const sets[] = {&region->used,      &region->written,     &region->overwritten, &region->small,
                                   &region->transient, &region->device_view, &region->watched};
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++)
        gpucc_ranges_clear(sets[i]);
    for (size_t i = 0; i < region->blocks.count; i++)
        gpucc_block_release(region->blocks.items[i]);
    for (size_t i = 0; i < region->results.count; i++)
        free(region->results.items[i].value);
    for (gpucc_array *array = region->arrays, *next; array; array = next) {
        next = array->next;
        free(array);
    }
    free(region->needs.items);
    free(region->spans.items);
    free(region->slots.items);
    free(region->attachments.items);
    free(region->results.items);
    free(region->blocks.items);
    free((void *)region->calls.items);
    free(region);
}

gpucc_array *gpucc_declare(gpucc_region *region, const char *name, const void *pointer, gpucc_size element_size)
{
    gpucc_array *array = gpucc_allocate(sizeof *array);
    *array = (gpucc_array){.region = region,
                           .name = name,
                           .pointer = (uintptr_t)pointer,
                           .element_size = gpucc_max(element_size, 1),
                           .running = array};
    *region->last_array = array;
    region->last_array = &array->next;
    return array;
}

uintptr_t gpucc_element(uintptr_t pointer, gpucc_index index, size_t element_size)
{
    intptr_t offset, address;
    if (__builtin_mul_overflow(index, element_size, &offset) || __builtin_add_overflow(pointer, offset, &address))
        return index < 0 ? 0 : INTPTR_MAX;
    return address < 0 ? 0 : (uintptr_t)address;
}

void gpucc_widen(gpucc_array *array, uintptr_t start, uintptr_t end)
{
    const bool first = array->start == array->end;
    array->start = first ? start : gpucc_min(array->start, start);
    array->end = first ? end : gpucc_max(array->end, end);
}

static void add_need(gpucc_array *array, unsigned how, uintptr_t start, uintptr_t end)
{
    if (start >= end)
        return;
    APPEND(array->region->needs, (struct need){start, end, how, array});
    gpucc_widen(array, start, end);
}

/* A bound, or an object, is never known to be written in full. */
static unsigned perhaps(unsigned how)
{
    return (how & GPUCC_READ) | (how & WRITES ? GPUCC_WRITE : 0);
}

/* An object may be resident as several sections, as a matrix is by its rows. */
static void add_sibling_sections(gpucc_array *array, unsigned how, uintptr_t start, uintptr_t end)
{
    struct ranges *sections = &gpucc_state->table.sections;
    if (!gpucc_ranges_overlap(sections, array->pointer, array->pointer + 1) ||
        !gpucc_ranges_empty(&gpucc_state->separate.exposed))
        return;
    const struct candidates objects = gpucc_find_known_objects(array->pointer, 0);
    if (objects.count == 0 || objects.items[0].coarse)
        return;
    end = gpucc_min(end, objects.items[0].end);
    for (struct range piece = {.end = gpucc_max(start, objects.items[0].start)};
         gpucc_ranges_next(sections, &piece, end);)
        add_need(array, how, piece.start, piece.end);
}

/* Needs what the pointer's extents have of [start, end). */
static bool add_extents(gpucc_array *array, unsigned how, uintptr_t start, uintptr_t end)
{
    const struct candidates found = gpucc_find_extents(array->pointer, array->element_size);
    for (const struct extent *extent = found.items; extent < found.items + found.count; extent++)
        add_need(array, how | (extent->coarse ? COARSE : 0), gpucc_max(start, extent->start),
                 gpucc_min(end, extent->end));
    add_sibling_sections(array, how, start, end);
    return found.count > 0;
}

static void add_bound(gpucc_array *array, unsigned how, uintptr_t start, uintptr_t end)
{
    const size_t needs_before = array->region->needs.count;
    if (add_extents(array, how, start, end) && array->region->needs.count > needs_before)
        return;
    /* The pointer lies far outside its object, or the kernel touches nothing. */
    const struct mapping *mapping = gpucc_mapping_after(start);
    if (mapping)
        add_need(array, how | COARSE, gpucc_max(start, mapping->start), gpucc_min(end, mapping->end));
}

void gpucc_access(gpucc_array *array, unsigned how, gpucc_index first, gpucc_index end)
{
    if (!array->pointer || first >= end || !(how & ACCESSES))
        return;
    const uintptr_t low = gpucc_element(array->pointer, first, array->element_size);
    const uintptr_t high = gpucc_element(array->pointer, end, array->element_size);
    if (how & GPUCC_AT_MOST)
        add_bound(array, perhaps(how), low, high);
    else if (low == 0 || high == INTPTR_MAX)
        gpucc_error("the loop accesses '%s' from element %lld to %lld, outside the address space", array->name, first,
                    end - 1);
    else
        add_need(array, how & ACCESSES, low, high);
}

void gpucc_access_object(gpucc_array *array, unsigned how)
{
    if (!array->pointer || !(how & ACCESSES))
        return;
    if (!add_extents(array, perhaps(how) | WHOLE_OBJECT, 0, UINTPTR_MAX))
        gpucc_error("cannot find the extent of what '%s' points to (%p); if it is valid, add the clause %s(%s[0:n]), "
                    "with its length for n",
                    array->name, gpucc_pointer(array->pointer), how & WRITES ? "copy" : "copyin", array->name);
    gpucc_widen(array, array->pointer, array->pointer);
}

gpucc_array *gpucc_speaker_of(gpucc_array *array)
{
    while (array->same_object)
        array = array->same_object;
    return array;
}

void gpucc_same_object(gpucc_array *a, gpucc_array *b)
{
    if (a->pointer && b->pointer && gpucc_speaker_of(a) != gpucc_speaker_of(b))
        gpucc_speaker_of(b)->same_object = gpucc_speaker_of(a);
}

void gpucc_attach(gpucc_array *array, const void *slot)
{
    APPEND(array->region->attachments, (struct attachment){array, (uintptr_t)slot});
}

void gpucc_follow(gpucc_array *array, int kind, const gpucc_link *links, int link_count)
{
    array->followed = true;
    array->kind = kind;
    array->region->links = links;
    array->region->link_count = link_count;
}

int gpucc_overlap(const gpucc_array *written, const gpucc_array *other)
{
    gpucc_region *region = written->region;
    struct ranges writes = {0};
    bool overlap = false;
    for (size_t i = 0; i < region->needs.count; i++) {
        const struct need *need = &region->needs.items[i];
        if (need->array == written && (need->how & WRITES))
            gpucc_ranges_add(&writes, need->start, need->end);
    }
    for (size_t i = 0; i < region->needs.count && !overlap; i++) {
        const struct need *need = &region->needs.items[i];
        overlap = (!need->array || need->array == other) && gpucc_ranges_overlap(&writes, need->start, need->end);
    }
    gpucc_ranges_clear(&writes);
    return overlap;
}

gpucc_bytes gpucc_written_bytes(const gpucc_array *array)
{
    uintptr_t start = UINTPTR_MAX, end = 0;
    array = array->running;
    for (size_t i = 0; i < array->region->needs.count; i++) {
        const struct need *need = &array->region->needs.items[i];
        if (need->array == array && (need->how & WRITES)) {
            start = gpucc_min(start, need->start);
            end = gpucc_max(end, need->end);
        }
    }
    /* An object may start in the middle of an element. */
    start += (uintptr_t)(-(intptr_t)(start - array->pointer) % (intptr_t)array->element_size +
                         (intptr_t)array->element_size) %
             array->element_size;
    return start < end && end ? (gpucc_bytes){gpucc_pointer(start + array->shift), end - start}
                              : (gpucc_bytes){NULL, 0};
}

int gpucc_reaches(const gpucc_region *region, const gpucc_array *array, const volatile void *address, gpucc_size size)
{
    for (size_t i = 0; i < region->needs.count; i++) {
        const struct need *need = &region->needs.items[i];
        if (need->array == array && need->start < (uintptr_t)address + size && (uintptr_t)address < need->end)
            return 1;
    }
    return 0;
}

void *gpucc_device(const gpucc_array *array)
{
    return gpucc_pointer(array->pointer + array->running->shift);
}

/* Rounds down, also below zero. */
static gpucc_index elements_in(intptr_t bytes, size_t element_size)
{
    const intptr_t size = (intptr_t)element_size;
    return bytes / size - (bytes % size < 0);
}

gpucc_index gpucc_first(const gpucc_array *array)
{
    const struct mirror *mirror = array->running->mirror;
    return mirror ? -elements_in((intptr_t)(array->pointer - mirror->start), array->element_size) : 0;
}

gpucc_index gpucc_limit(const gpucc_array *array)
{
    const struct mirror *mirror = array->running->mirror;
    return mirror ? elements_in((intptr_t)(mirror->end - array->pointer), array->element_size) : 0;
}
