/* Deep copy: finds every object that a region's links lead to.
 *
 * The runtime knows an object's extent but not its type, so it scans all of it as an array of the link's holder, in
 * step with the pointer that led there. That is right for an array and conservative for an arena, where a word that
 * points at no known object is left alone.
 *
 * A word in a coarse extent, such as the stack, is only a guess: it may be any pointer of the C library's or the
 * driver's. Scanning all that guesses lead to would take in the whole process. So a guess gets a full scan only of an
 * object that is an array of its type, or of memory that a sure pointer has reached; elsewhere, of one element. */
#include "region.h"

#include "extents.h"
#include "host_memory.h"
#include "separate.h"
#include "table.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* For a visit that scans nothing; and for `how`, a coarse visit whose words are no guesses. */
enum { NO_KIND = INT_MIN, SURE_WORDS = 1 << 16 };

/* An object, as one kind of memory, with one kind of access. */
struct visit {
    uintptr_t start, end;
    uintptr_t origin; /* where an element starts */
    int kind;
    unsigned how;
};

struct walk {
    gpucc_region *region;
    LIST(struct visit) visits; /* also the worklist */
    size_t *index;             /* open addressing: 0, or a position in `visits` plus 1 */
    size_t index_size;
    struct ranges sure; /* the coarse extents that sure pointers lead to */
};

static size_t *index_entry(const struct walk *walk, const struct visit *visit)
{
    const uint64_t key = visit->start + 31 * visit->origin + (unsigned)visit->kind;
    size_t at = (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    for (;; at++) {
        size_t *entry = &walk->index[at & (walk->index_size - 1)];
        if (!*entry || memcmp(&walk->visits.items[*entry - 1], visit, sizeof *visit) == 0)
            return entry;
    }
}

static bool is_new(struct walk *walk, struct visit visit)
{
    if (2 * walk->visits.count >= walk->index_size) {
        free(walk->index);
        walk->index_size = gpucc_max(64, 4 * walk->index_size);
        walk->index = gpucc_allocate(walk->index_size * sizeof *walk->index);
        for (size_t i = 0; i < walk->visits.count; i++)
            *index_entry(walk, &walk->visits.items[i]) = i + 1;
    }
    size_t *entry = index_entry(walk, &visit);
    if (*entry)
        return false;
    APPEND(walk->visits, visit);
    *entry = walk->visits.count;
    return true;
}

/* Pointers that are whole elements apart lead to the same scan, unless the element ends in a flexible array. */
static uintptr_t origin_for(const gpucc_region *region, int kind, uintptr_t pointer, uintptr_t start)
{
    uintptr_t origin = start;
    for (const gpucc_link *link = region->links; link < region->links + region->link_count; link++) {
        if (link->holder != kind)
            continue;
        if (link->count == 0 || link->holder_size == 0)
            return pointer;
        const intptr_t size = (intptr_t)link->holder_size, phase = (intptr_t)(pointer - start) % size;
        origin = start + (uintptr_t)(phase > 0 ? phase - size : phase);
    }
    return origin;
}

static bool holds_pointers(const gpucc_region *region, int kind)
{
    for (int k = 0; k < region->link_count; k++)
        if (region->links[k].holder == kind)
            return true;
    return false;
}

static void visit_element(struct walk *walk, struct extent extent, uintptr_t pointer, size_t size, int kind,
                          unsigned how)
{
    if (pointer >= extent.start && pointer < extent.end)
        is_new(walk, (struct visit){pointer, gpucc_min(extent.end, pointer + size), pointer, kind, how});
}

static void trust(struct walk *walk, struct extent extent, uintptr_t pointer, size_t size, int kind)
{
    gpucc_ranges_add(&walk->sure, extent.start, extent.end);
    visit_element(walk, extent, pointer, size, kind, COARSE | SURE_WORDS);
}

static bool is_array_of(struct extent extent, uintptr_t pointer, size_t size)
{
    return extent.one_object && size > 0 && (extent.end - extent.start) % size == 0 &&
           (extent.end - pointer) % size == 0;
}

/* Returns whether the extent is a new need. */
static bool reach(struct walk *walk, const gpucc_link *link, uintptr_t pointer, struct extent extent, bool guess)
{
    const unsigned how = (link->how & GPUCC_READ) | (link->how & WRITES ? GPUCC_WRITE : 0) | LINKED | WHOLE_OBJECT |
                         (extent.coarse || guess ? COARSE : 0);
    struct visit whole = {extent.start, extent.end, extent.start, NO_KIND, how};
    if (holds_pointers(walk->region, link->target)) {
        if (!guess && extent.coarse)
            trust(walk, extent, pointer, link->target_size, link->target);
        if (!guess || is_array_of(extent, pointer, link->target_size) ||
            gpucc_ranges_cover(&walk->sure, extent.start, extent.end)) {
            whole.origin = origin_for(walk->region, link->target, pointer, extent.start);
            whole.kind = link->target;
        } else {
            visit_element(walk, extent, pointer, link->target_size, link->target, COARSE);
        }
    }
    if (!is_new(walk, whole))
        return false;
    APPEND(walk->region->needs, (struct need){extent.start, extent.end, how, NULL});
    return true;
}

/* An unset word may lead to one of these, and from there to the whole process. */
static bool is_runtimes_own(const gpucc_region *region, uintptr_t pointer)
{
    const struct state *state = gpucc_state;
    return pointer - (uintptr_t)region < sizeof *region || pointer - (uintptr_t)state < sizeof *state ||
           pointer - (uintptr_t)state->mappings.items < state->mappings.capacity * sizeof *state->mappings.items;
}

/* Returns an address in the mirror that the pointer will lead to, or 0. */
static uintptr_t follow(struct walk *walk, const gpucc_link *link, uintptr_t pointer, bool guess)
{
    gpucc_region *region = walk->region;
    const struct candidates found = gpucc_find_extents(pointer, link->target_size);
    struct span span = {pointer, pointer, 0, link->name, true, false};
    bool any_new = false;
    /* A stack also holds return addresses. */
    if (is_runtimes_own(region, pointer) || gpucc_ranges_overlap(&gpucc_state->code, pointer, pointer + 1))
        return 0;
    for (const struct extent *extent = found.items; extent < found.items + found.count; extent++) {
        any_new |= reach(walk, link, pointer, *extent, guess);
        span.start = gpucc_min(span.start, extent->start);
        span.end = gpucc_max(span.end, extent->end);
    }
    if (walk->visits.count > gpucc_state->object_limit)
        gpucc_error("following '%s' reaches more than %zu objects; keep the data in arrays, or raise "
                    "GPUCC_OBJECT_LIMIT",
                    link->name, gpucc_state->object_limit);
    if (found.count == 0)
        return 0;
    if (any_new || found.count > 1 || pointer < found.items[0].start)
        APPEND(region->spans, span);
    return found.items[0].start;
}

/* A kernel may have moved a pointer that it did not follow. All the mirror comes back, as its neighbours will be next.
 */
static void refresh_slot(uintptr_t address)
{
    struct table *table = &gpucc_state->table;
    const uintptr_t end = address + sizeof(void *);
    struct range stale = {.end = address};
    if (gpucc_ranges_next(&table->stale, &stale, end) &&
        !gpucc_ranges_cover(&gpucc_state->bank->patches, address, end) &&
        !gpucc_ranges_cover(&gpucc_state->separate.apart, address, end)) {
        const struct mirror *mirror = gpucc_mirror_at(stale.start);
        gpucc_write_back(mirror ? gpucc_min(address, mirror->start) : address,
                         mirror ? gpucc_max(end, mirror->end) : end);
    }
}

/* Coarse memory is read through this, a stretch at a time. */
struct window {
    uintptr_t start, end;
    unsigned char bytes[4096];
};

static uintptr_t read_slot(const struct visit *holder, uintptr_t address, struct window *window)
{
    if (!(holder->how & COARSE)) {
        refresh_slot(address);
        return gpucc_read_word(gpucc_pointer(address));
    }
    if (address < window->start || address + sizeof(void *) > window->end) {
        window->start = address;
        window->end = gpucc_min(holder->end, address + sizeof window->bytes);
        if (gpucc_ranges_overlap(&gpucc_state->table.stale, window->start, window->end))
            gpucc_write_back(holder->start, holder->end);
        gpucc_read_foreign(window->bytes, address, window->end - address);
    }
    return gpucc_read_word(window->bytes + (address - window->start));
}

static void scan(struct walk *walk, const struct visit *holder, const gpucc_link *link)
{
    const bool coarse = holder->how & COARSE, stored = link->how & GPUCC_POINTER_STORED;
    const bool guess = coarse && !(holder->how & SURE_WORDS);
    const bool one_element = link->count == 0 || link->holder_size == 0;
    const size_t stride = link->stride ? link->stride : sizeof(void *);
    struct window window;
    window.start = window.end = 0;
    for (uintptr_t element = holder->origin; element < holder->end; element += link->holder_size) {
        uintptr_t address = element + link->offset;
        for (size_t k = 0; (k < link->count || link->count == 0) && address + sizeof(void *) <= holder->end;
             k++, address += stride) {
            if (address < holder->start)
                continue;
            const uintptr_t value = read_slot(holder, address, &window);
            const uintptr_t target = value && (link->how & ACCESSES) ? follow(walk, link, value, guess) : 0;
            if (value || stored)
                APPEND(walk->region->slots, (struct slot){address, value, target, link->target_size, stored, coarse});
        }
        if (one_element)
            break;
    }
}

void gpucc_walk_links(gpucc_region *region)
{
    struct walk walk = {.region = region};
    for (size_t i = 0; i < region->needs.count; i++) {
        const struct need *need = &region->needs.items[i];
        const gpucc_array *array = need->array;
        if (array->followed && (need->how & COARSE))
            trust(&walk, (struct extent){.start = need->start, .end = need->end}, array->pointer, array->element_size,
                  array->kind);
        if (array->followed)
            is_new(&walk,
                   (struct visit){need->start, need->end, origin_for(region, array->kind, array->pointer, need->start),
                                  array->kind, need->how & COARSE});
    }
    for (size_t i = 0; i < walk.visits.count; i++) {
        const struct visit holder = walk.visits.items[i];
        /* Pointers in memory that only the device has are the device's already. */
        for (int k = 0; k < region->link_count && !gpucc_is_device_address(holder.start); k++)
            if (region->links[k].holder == holder.kind)
                scan(&walk, &holder, &region->links[k]);
    }
    free(walk.visits.items);
    free(walk.index);
    gpucc_ranges_clear(&walk.sure);
}
