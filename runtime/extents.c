/* Finds a pointer's object with no help from generated code. The sources, from the most exact to the least: resident
 * sections, the allocation tracker, ELF symbols, ELF segments, this thread's stack, and the process's mappings. */
#include "extents.h"

#include "host_memory.h"
#include "separate.h"

#include <string.h>

/* A mapping beyond this is a reservation, such as a sanitizer's shadow memory. */
static const uintptr_t max_mapping = (uintptr_t)1 << 39;

typedef bool finder(uintptr_t address, struct range *object);

static void add(struct candidates *found, struct range range, bool coarse)
{
    found->items[found->count++] = (struct extent){range.start, range.end, coarse, true};
}

static void add_area(struct candidates *found, struct range area)
{
    found->items[found->count++] = (struct extent){area.start, area.end, true, false};
}

/* The object that the pointer is in; the one that it ends; and the one that starts within an element, as it does for
 * a 1-based pointer. Where there are several, only one that starts at the pointer is trusted. */
static struct candidates find_around(finder *find, uintptr_t pointer, size_t element_size)
{
    struct candidates found = {0};
    struct range inside = {0}, other;
    const bool is_inside = find(pointer, &inside);
    if (is_inside)
        add(&found, inside, false);
    if ((!is_inside || inside.start == pointer) && find(pointer - 1, &other))
        add(&found, other, true);
    if (element_size > 0 && (!is_inside || element_size >= inside.end - pointer) &&
        find(pointer + element_size, &other) && (!is_inside || other.start == pointer + element_size))
        add(&found, other, true);
    found.items[0].coarse = found.count > 1 && inside.start != pointer;
    return found;
}

static bool find_section(uintptr_t address, struct range *section)
{
    return gpucc_ranges_find(&gpucc_state->table.sections, address, section);
}

static bool find_on_stack(uintptr_t address, struct range *frames)
{
    static _Thread_local struct range stack;
    pthread_attr_t attributes;
    if (!stack.end && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *bottom;
        size_t size;
        if (pthread_attr_getstack(&attributes, &bottom, &size) == 0)
            stack = (struct range){(uintptr_t)bottom, (uintptr_t)bottom + size, 0};
        pthread_attr_destroy(&attributes);
    }
    /* The frame is elsewhere if the program runs on a stack of its own making. */
    *frames = (struct range){gpucc_state->users_frames, stack.end, 0};
    return frames->start >= stack.start && address >= frames->start && address < frames->end;
}

/* The kernel splits a mapping when parts of it get different advice, and merges anonymous neighbours. */
static bool continues(const struct mapping *low, const struct mapping *high)
{
    return low && high && low->inode == high->inode && strcmp(low->path, high->path) == 0 &&
           (low->inode ? high->offset - low->offset == high->start - low->start : low->writable == high->writable);
}

static bool find_mapping(uintptr_t address, struct range *range)
{
    const struct mapping *low = gpucc_mapping_at(address), *high = low;
    if (!low)
        return false;
    /* What the tracker does not know of the heap has been freed. */
    if (gpucc_state->tracker && strcmp(low->path, "[heap]") == 0)
        return false;
    while (continues(gpucc_mapping_at(low->start - 1), low))
        low--;
    while (continues(high, gpucc_mapping_at(high->end)))
        high++;
    *range = (struct range){low->start, high->end, 0};
    return range->end - range->start <= max_mapping;
}

static bool find_under_valgrind(uintptr_t address, struct range *object)
{
    struct range mapping;
    if (!find_mapping(address, &mapping))
        return false;
    *object = gpucc_accessible_around(address, mapping);
    return object->start > mapping.start && object->end < mapping.end && address < object->end;
}

struct candidates gpucc_find_known_objects(uintptr_t pointer, size_t element_size)
{
    struct candidates found = {0};
    struct range range, object;
    if (pointer < NULL_PAGE)
        return found;
    if (gpucc_state->tracker && (found = find_around(gpucc_state->tracker, pointer, element_size)).count > 0)
        return found;
    if (find_on_stack(pointer, &range)) {
        add_area(&found, range);
    } else if (gpucc_find_segment(pointer, &range)) {
        if (gpucc_find_symbol(pointer, &object))
            return find_around(gpucc_find_symbol, pointer, element_size);
        add_area(&found, range);
    }
    return found;
}

static struct candidates find_objects(uintptr_t pointer, size_t element_size)
{
    struct candidates found = gpucc_find_known_objects(pointer, element_size);
    struct range mapping = {0}, other;
    if (found.count > 0 || pointer < NULL_PAGE)
        return found;
    if (gpucc_under_valgrind()) {
        found = find_around(find_under_valgrind, pointer, element_size);
        if (found.count > 0 || !gpucc_is_accessible(pointer, 1))
            return found;
    }
    /* Mappings usually touch, and are large, so a pointer to the start of one is not taken for the end of another. */
    if (find_mapping(pointer, &mapping) || find_mapping(pointer - 1, &mapping))
        add_area(&found, mapping);
    if (pointer + element_size >= mapping.end && find_mapping(pointer + element_size, &other))
        add_area(&found, other);
    return found;
}

struct candidates gpucc_find_extents(uintptr_t pointer, size_t element_size)
{
    struct range section;
    const struct mapped *mapped = gpucc_mapped_at(pointer);
    if (mapped) {
        struct candidates found = {0};
        add(&found, (struct range){mapped->start, mapped->end, 0}, false);
        return found;
    }
    if (find_section(pointer, &section))
        return find_around(find_section, pointer, element_size);

    /* A pointer just outside a section may be in an object of its own. */
    struct candidates sections = find_around(find_section, pointer, element_size);
    if (sections.count == 0)
        return find_objects(pointer, element_size);
    const bool one_based = find_section(pointer + element_size, &section);
    const struct candidates objects =
        one_based ? gpucc_find_known_objects(pointer, element_size) : find_objects(pointer, element_size);
    const struct extent *object = &objects.items[0];
    if (objects.count == 0 || pointer < object->start || pointer >= object->end ||
        (one_based && object->end > section.start))
        return sections;
    for (size_t i = 0; i < sections.count; i++)
        sections.items[i].coarse = true;
    sections.items[sections.count++] = *object;
    return sections;
}
