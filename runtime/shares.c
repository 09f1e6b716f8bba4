/* A loop on several devices, each of which holds all that its share of the trips needs.
 *
 * All the shares get their data before the first kernel starts, and then run side by side. Bytes that several of them
 * may write are "contested", and are merged on the host. Where that cannot be done, the devices take turns, and each
 * finds what the one before has left. */
#include "split.h"

#include "device.h"
#include "table.h"

#include <stdlib.h>
#include <string.h>

struct shares {
    struct piece pieces[MAX_DEVICES];
    size_t next;
    bool take_turns;
    struct ranges contested;
};

static void free_shares(struct split *split, struct shares *shares)
{
    for (size_t i = 0; i < split->device_count && shares->pieces[i].region; i++)
        gpucc_region_free(shares->pieces[i].region);
    gpucc_ranges_clear(&shares->contested);
    free(shares);
}

/* ---- Contested bytes ---- */

static void add_needs(struct ranges *set, const gpucc_region *region, unsigned how, const gpucc_array *only)
{
    for (size_t i = 0; i < region->needs.count; i++) {
        const struct need *need = &region->needs.items[i];
        if (need->how & how && (!only || need->array == only))
            gpucc_ranges_add(set, need->start, need->end);
    }
}

static void find_contested(const struct split *split, struct shares *shares)
{
    struct ranges earlier = {0}, written = {0};
    for (size_t i = 0; i < split->device_count; i++) {
        add_needs(&written, shares->pieces[i].region, WRITES, NULL);
        gpucc_ranges_add_inside(&shares->contested, &written, &earlier);
        gpucc_ranges_add_all(&earlier, &written);
        gpucc_ranges_clear(&written);
    }
    gpucc_ranges_clear(&earlier);
}

static const struct join *join_of(const struct split *split, const gpucc_array *array)
{
    for (size_t i = 0; i < split->joins.count; i++)
        if (split->joins.items[i].array == array)
            return &split->joins.items[i];
    return NULL;
}

static bool is_only_user(const gpucc_region *whole, const struct need *need)
{
    for (const struct need *other = whole->needs.items; other < whole->needs.items + whole->needs.count; other++)
        if (other->array != need->array && other->start < need->end && need->start < other->end)
            return false;
    return true;
}

/* A merge keeps the bytes that have changed, or joins elements by an operator. Neither suits pointers. */
static bool can_merge(const struct split *split, struct shares *shares)
{
    const gpucc_region *whole = split->whole;
    for (const struct need *need = whole->needs.items; need < whole->needs.items + whole->needs.count; need++) {
        const bool collides = need->array && need->array->traits & GPUCC_COLLIDES;
        if (collides && gpucc_ranges_overlap(&shares->contested, need->start, need->end) &&
            (!join_of(split, need->array) || !is_only_user(whole, need)))
            return false;
    }
    for (size_t i = 0; i < whole->slots.count; i++)
        if (gpucc_ranges_overlap(&shares->contested, whole->slots.items[i].address, whole->slots.items[i].address + 1))
            return false;
    for (size_t i = 0; i < whole->attachments.count; i++)
        if (gpucc_ranges_overlap(&shares->contested, whole->attachments.items[i].slot,
                                 whole->attachments.items[i].slot + 1))
            return false;
    for (size_t i = 0; i < split->device_count; i++) {
        const gpucc_region *region = shares->pieces[i].region;
        for (const struct need *need = region->needs.items; need < region->needs.items + region->needs.count; need++)
            if (need->how & GPUCC_OVERWRITE && gpucc_ranges_overlap(&shares->contested, need->start, need->end))
                return false;
    }
    return true;
}

/* What a share updates through an array that an earlier share does too. There it starts from the identity. */
static void find_joined(const struct split *split, const struct join *join, size_t share, struct ranges *joined)
{
    struct ranges earlier = {0}, written = {0}, array = {0}, both = {0};
    for (size_t i = 0; i < share; i++)
        gpucc_ranges_add_all(&earlier, &split->shares->pieces[i].region->written);
    add_needs(&array, split->whole, WRITES, join->array);
    gpucc_ranges_add_inside(&written, &array, &split->shares->pieces[share].region->written);
    gpucc_ranges_add_inside(&both, &written, &earlier);
    /* An object may start or end in the middle of an element. The size is a power of two. */
    for (struct range part = {0}; gpucc_ranges_each(&both, &part);) {
        const uintptr_t start = part.start + (join->array->pointer - part.start) % join->size;
        const uintptr_t end = part.end - (part.end - join->array->pointer) % join->size;
        if (start < end)
            gpucc_ranges_add(joined, start, end);
    }
    struct ranges *const sets[] = {&earlier, &written, &array, &both};
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++)
        gpucc_ranges_clear(sets[i]);
}

static void start_from_identity(const struct join *join, struct range part, void *device, unsigned char *bytes)
{
    for (size_t at = 0; at < part.end - part.start; at += join->size)
        memcpy(bytes + at, join->identity, join->size);
    gpucc_copy_in(device, bytes, part.end - part.start, "an array");
}

/* An element that the device has left alone may be none of the loop's at all. */
static void join_on_host(const struct join *join, struct range part, void *device, unsigned char *bytes)
{
    gpucc_copy_out(bytes, device, part.end - part.start, "an array");
    for (size_t at = 0; at < part.end - part.start; at += join->size)
        if (memcmp(bytes + at, join->identity, join->size) != 0)
            join->combine(gpucc_pointer(part.start + at), bytes + at);
}

typedef void joining(const struct join *join, struct range part, void *device, unsigned char *bytes);

/* Adds the bytes that it has worked on to `all`. */
static void for_each_joined(const struct split *split, size_t share, joining *work, struct ranges *all)
{
    for (size_t i = 0; i < split->joins.count; i++) {
        const struct join *join = &split->joins.items[i];
        struct ranges joined = {0};
        if (join->array)
            find_joined(split, join, share, &joined);
        for (struct range part = {0}; gpucc_ranges_each(&joined, &part);) {
            const struct mirror *mirror = gpucc_mirror_at(part.start);
            unsigned char *bytes = gpucc_allocate(part.end - part.start);
            work(join, part, gpucc_pointer(part.start + mirror->shift), bytes);
            free(bytes);
        }
        gpucc_ranges_add_all(all, &joined);
        gpucc_ranges_clear(&joined);
    }
}

/* ---- Before the kernels ---- */

static void load(struct piece *piece)
{
    gpucc_select(gpucc_bank_of(piece->device));
    gpucc_upload(piece->region);
    gpucc_note_uses(piece->region);
}

/* Every device starts from the host's values, so that a change can be told from them. */
static void load_all(struct split *split, struct shares *shares)
{
    struct table *table = &gpucc_state->table;
    struct ranges joined = {0};
    gpucc_write_back_all(&shares->contested);
    gpucc_forget_all(&shares->contested);
    gpucc_ranges_erase_all(&table->created, &shares->contested);
    gpucc_ranges_erase_all(&table->copied_out, &shares->contested);
    for (size_t i = 0; i < split->device_count; i++) {
        gpucc_region *region = shares->pieces[i].region;
        struct ranges written = {0};
        add_needs(&written, region, WRITES, NULL);
        gpucc_ranges_add_inside(&region->watched, &written, &shares->contested);
        gpucc_ranges_clear(&written);
        load(&shares->pieces[i]);
        for_each_joined(split, i, start_from_identity, &joined);
    }
    gpucc_ranges_clear(&joined);
}

/* The most that two neighbouring shares have in common of one array, where that is a small part of them. */
static size_t halo_between(const gpucc_region *first, const gpucc_region *second)
{
    size_t halo = 0;
    for (const gpucc_array *a = first->arrays, *b = second->arrays; a; a = a->next, b = b->next) {
        const uintptr_t start = gpucc_max(a->start, b->start), end = gpucc_min(a->end, b->end);
        if (start < end && end - start <= (a->end - a->start) / 4)
            halo = gpucc_max(halo, end - start);
    }
    return halo;
}

/* Under a limit, mirrors get that room only where it is not missed. */
static void leave_room_for_halos(const struct split *split, struct shares *shares)
{
    const size_t halo = split->device_count > 1 ? halo_between(shares->pieces[0].region, shares->pieces[1].region) : 0;
    for (size_t i = 0; i < split->device_count; i++) {
        gpucc_region *region = shares->pieces[i].region;
        if (region->link_count == 0 &&
            gpucc_bytes_for(region) + 2 * halo * region->spans.count <= gpucc_state->memory_limit / 4 * 3)
            region->halo = halo;
    }
}

struct shares *gpucc_plan_shares(struct split *split, bool is_pressed)
{
    struct shares *shares = gpucc_allocate(sizeof *shares);
    const gpucc_index count = (gpucc_index)split->device_count;
    for (gpucc_array *array = split->whole->arrays; array; array = array->next)
        array->is_streamed = array->is_on_host = false;
    for (gpucc_index i = 0, start = 0; i < count; start += shares->pieces[i++].size) {
        const gpucc_index size = split->trips / count + (i < split->trips % count);
        struct piece *piece = &shares->pieces[i];
        *piece = (struct piece){start, size, (size_t)i, .region = gpucc_cut_region(split, start, size, false)};
        gpucc_select(gpucc_bank_of(piece->device));
        gpucc_survey(piece->region);
        if (!gpucc_make_fit(piece->region, split->traits) && !is_pressed) {
            free_shares(split, shares);
            return NULL;
        }
    }
    leave_room_for_halos(split, shares);
    find_contested(split, shares);
    shares->take_turns = split->traits & GPUCC_IN_TURNS || !can_merge(split, shares);
    return shares;
}

/* ---- After them ---- */

static void complete(struct split *split, struct piece *piece)
{
    gpucc_select(gpucc_bank_of(piece->device));
    gpucc_note_writes(piece->region);
    gpucc_collect_results(split, piece);
}

static void merge(struct split *split, struct shares *shares)
{
    for (size_t i = 0; i < split->device_count; i++) {
        struct ranges joined = {0}, changed = {0};
        gpucc_select(gpucc_bank_of(i));
        for_each_joined(split, i, join_on_host, &joined);
        gpucc_ranges_add_outside(&changed, &shares->pieces[i].region->watched, &joined);
        gpucc_bring_back(&changed);
        gpucc_ranges_clear(&joined);
        gpucc_ranges_clear(&changed);
    }
    gpucc_forget_all(&shares->contested);
    for (size_t i = 0; i < split->device_count; i++) {
        gpucc_ranges_subtract(&shares->pieces[i].region->written, &shares->contested);
        complete(split, &shares->pieces[i]);
    }
}

/* A mirror that was in use when its last byte went has outlived that. */
static void free_empty_mirrors(const struct split *split)
{
    for (size_t i = 0; i < split->device_count; i++) {
        struct bank *bank = gpucc_bank_of(i);
        for (struct mirror *mirror = bank->newest, *older; mirror && mirror->region == gpucc_state->table.region;
             mirror = older) {
            older = mirror->older;
            if (!mirror->pins && !gpucc_ranges_overlap(&bank->held, mirror->start, mirror->end))
                gpucc_evict(mirror);
        }
    }
}

void gpucc_next_share(struct split *split)
{
    struct shares *shares = split->shares;
    if (shares->take_turns && split->running)
        complete(split, split->running);
    if (!shares->take_turns && !split->running)
        load_all(split, shares);
    if (shares->next < split->device_count) {
        struct piece *piece = &shares->pieces[shares->next++];
        if (shares->take_turns)
            load(piece);
        gpucc_select(gpucc_bank_of(piece->device));
        gpucc_run_piece(split, piece, NULL);
        return;
    }
    if (!shares->take_turns)
        merge(split, shares);
    free_empty_mirrors(split);
    free_shares(split, shares);
    split->shares = NULL;
    split->running = NULL;
}
