/* Moves sets of bytes between the host and their mirrors in few copies.
 *
 * A plain piece goes straight across. All else passes through a staging buffer laid out like the mirror: there many
 * pieces become one copy, pointers are patched, and bytes are compared before the host is written. */
#include "table.h"

#include "check.h"
#include "device.h"
#include "host_memory.h"
#include "profile.h"

#include <stdio.h>
#include <string.h>

enum { STAGING_BYTES = 4 << 20, POISON = 0xff };

static void check_copy(int error, const char *what, const char *direction, size_t size)
{
    gpucc_state->copies++;
    if (error) {
        char action[160];
        snprintf(action, sizeof action, "copy %.80s (%zu bytes) %s the device", what, size, direction);
        gpucc_check(error, action);
    }
}

/* `mirrored` is the host address that the device's bytes stand for, or 0. */
static void copy(enum direction direction, void *to, const void *from, size_t size, uintptr_t mirrored,
                 const char *what)
{
    struct state *state = gpucc_state;
    if (state->profile)
        gpucc_profile_copying(direction, mirrored, size, what);
    if (direction == TO_DEVICE) {
        check_copy(state->backend->copy_to_device(to, from, size), what, "to", size);
        state->bytes_to_device += size;
    } else {
        check_copy(state->backend->copy_to_host(to, from, size), what, "from", size);
        state->bytes_to_host += size;
    }
    if (state->profile)
        gpucc_profile_copied();
}

void gpucc_copy_in(void *device, const void *host, size_t size, const char *what)
{
    copy(TO_DEVICE, device, host, size, 0, what);
}

void gpucc_copy_out(void *host, const void *device, size_t size, const char *what)
{
    copy(TO_HOST, host, device, size, 0, what);
}

static unsigned char *staging(void)
{
    if (!gpucc_state->staging) {
        void *buffer = NULL;
        gpucc_check(gpucc_state->backend->allocate_pinned(&buffer, STAGING_BYTES), "allocate pinned memory");
        gpucc_state->staging = buffer;
    }
    return gpucc_state->staging;
}

/* The host addresses that one copy covers. */
struct batch {
    struct mirror *mirror;
    uintptr_t start, end;
    bool has_gaps;
};

static void *on_device(const struct batch *batch)
{
    return gpucc_pointer(batch->start + batch->mirror->shift);
}

/* Copies the whole batch, for the sake of the bytes of `set`, from or to host memory that is laid out like it. */
static void copy_batch(enum direction direction, const struct batch *batch, struct ranges *set, unsigned char *bytes)
{
    void *device = on_device(batch);
    copy(direction, direction == TO_DEVICE ? device : bytes, direction == TO_DEVICE ? bytes : device,
         batch->end - batch->start, batch->start, "an array");
    if (gpucc_state->profile)
        gpucc_profile_contents(set, batch->start, batch->end, bytes);
}

/* The same straight from or to the program's memory, which alone need not be waited for. */
static void copy_plain(enum direction direction, const struct batch *batch, struct ranges *set)
{
    struct state *state = gpucc_state;
    void *host = gpucc_pointer(batch->start), *device = on_device(batch);
    const size_t size = batch->end - batch->start;
    const bool goes_in = direction == TO_DEVICE;
    if (!state->batch || !batch->mirror->block.device) {
        copy_batch(direction, batch, set, host);
        return;
    }
    check_copy(state->backend->add_copy(state->batch, goes_in ? device : host, goes_in ? host : device, size, goes_in),
               "an array", goes_in ? "to" : "from", size);
    *(goes_in ? &state->bytes_to_device : &state->bytes_to_host) += size;
    if (state->profile)
        gpucc_profile_overlapped(direction, batch->start, size);
}

/* Steps to the next piece of the set, joined with those after it if they are many and near. */
static bool next_batch(struct ranges *set, struct batch *batch)
{
    struct range piece = {.end = batch->end};
    if (!gpucc_ranges_each(set, &piece))
        return false;
    struct mirror *mirror = gpucc_mirror_at(piece.start);
    *batch = (struct batch){mirror, piece.start, gpucc_min(piece.end, mirror->end), false};

    const uintptr_t limit = gpucc_min(mirror->end, batch->start + STAGING_BYTES);
    uintptr_t end = batch->end;
    size_t count = 1;
    for (; gpucc_ranges_each(set, &piece) && piece.end <= limit && piece.start - end <= NEARBY_BYTES; count++)
        end = piece.end;
    if (count >= MANY_PIECES) {
        batch->end = end;
        batch->has_gaps = true;
    }
    return true;
}

static void fit_staging(struct batch *batch)
{
    batch->end = gpucc_min(batch->end, batch->start + STAGING_BYTES);
}

static bool gaps_hold_data(struct ranges *set, const struct batch *batch)
{
    for (struct range gap = {.end = batch->start}; gpucc_ranges_next_gap(set, &gap, batch->end);)
        if (gpucc_ranges_overlap(&gpucc_state->bank->held, gap.start, gap.end))
            return true;
    return false;
}

static void stage(struct mirror *mirror, struct range piece, struct ranges *foreign, unsigned char *bytes)
{
    struct bank *bank = mirror->bank;
    if (gpucc_ranges_overlap(foreign, piece.start, piece.end))
        gpucc_read_foreign(bytes, piece.start, piece.end - piece.start);
    else
        memcpy(bytes, gpucc_pointer(piece.start), piece.end - piece.start);

    for (struct range part = {.end = piece.start}; gpucc_ranges_next(&bank->shadowed, &part, piece.end);) {
        if (!mirror->shadow)
            mirror->shadow = gpucc_allocate(mirror->end - mirror->start);
        memcpy(mirror->shadow + (part.start - mirror->start), bytes + (part.start - piece.start),
               part.end - part.start);
    }
    for (struct range part = {.end = piece.start}; gpucc_ranges_next(&bank->patches, &part, piece.end);) {
        struct range slot = part;
        gpucc_ranges_find(&bank->patches, part.start, &slot);
        memcpy(bytes + (part.start - piece.start), (const char *)&slot.value + (part.start - slot.start),
               part.end - part.start);
    }
}

static bool is_plain(const struct batch *batch)
{
    struct bank *bank = batch->mirror->bank;
    return !batch->has_gaps && !gpucc_ranges_overlap(&bank->patches, batch->start, batch->end) &&
           !gpucc_ranges_overlap(&bank->shadowed, batch->start, batch->end);
}

void gpucc_send(struct ranges *set, struct ranges *foreign)
{
    for (struct batch batch = {0}; next_batch(set, &batch);) {
        if (is_plain(&batch) && !gpucc_ranges_overlap(foreign, batch.start, batch.end)) {
            copy_plain(TO_DEVICE, &batch, set);
            continue;
        }
        fit_staging(&batch);
        unsigned char *bytes = staging();
        if (batch.has_gaps && gaps_hold_data(set, &batch))
            copy_batch(TO_HOST, &batch, &(struct ranges){0}, bytes);
        else if (batch.has_gaps && gpucc_state->backend->emulated)
            memset(bytes, POISON, batch.end - batch.start);
        for (struct range piece = {.end = batch.start}; gpucc_ranges_next(set, &piece, batch.end);)
            stage(batch.mirror, piece, foreign, bytes + (piece.start - batch.start));
        copy_batch(TO_DEVICE, &batch, set, bytes);
    }
}

static void copy_from(struct bank *source, struct range bytes)
{
    struct state *state = gpucc_state;
    for (struct range piece = {.end = bytes.start}; gpucc_ranges_next(&source->mirrors, &piece, bytes.end);) {
        const struct mirror *from = gpucc_pointer(piece.value), *to = gpucc_mirror_at(piece.start);
        piece.end = gpucc_min(piece.end, to->end);
        check_copy(state->backend->copy_between(gpucc_pointer(piece.start + to->shift), to->bank->device->ordinal,
                                                gpucc_pointer(piece.start + from->shift), source->device->ordinal,
                                                piece.end - piece.start),
                   "an array", "from another device to", piece.end - piece.start);
        state->bytes_between_devices += piece.end - piece.start;
    }
    gpucc_ranges_add(&state->bank->held, bytes.start, bytes.end);
}

void gpucc_pass_on(struct ranges *set)
{
    EACH_BANK (source) {
        struct ranges there = {0};
        if (source == gpucc_state->bank)
            continue;
        gpucc_ranges_add_inside(&there, set, &source->held);
        for (struct range held = {0}; gpucc_ranges_each(&there, &held);)
            for (struct range piece = {.end = held.start};
                 gpucc_ranges_next(&gpucc_state->table.stale, &piece, held.end);) {
                /* Patches and shadows belong to one bank, so bytes that have them go by way of the host. */
                if (gpucc_ranges_overlap(&source->patches, piece.start, piece.end) ||
                    gpucc_ranges_overlap(&source->shadowed, piece.start, piece.end)) {
                    gpucc_write_back(piece.start, piece.end);
                    continue;
                }
                copy_from(source, piece);
                gpucc_ranges_erase(set, piece.start, piece.end);
            }
        gpucc_ranges_clear(&there);
    }
}

static void fetch_batch(struct ranges *set, struct batch *batch, gpucc_receiver *receive, void *context)
{
    unsigned char *bytes = staging();
    fit_staging(batch);
    copy_batch(TO_HOST, batch, set, bytes);
    for (struct range piece = {.end = batch->start}; gpucc_ranges_next(set, &piece, batch->end);)
        receive(batch->mirror, piece, bytes + (piece.start - batch->start), context);
}

void gpucc_fetch(struct ranges *set, gpucc_receiver *receive, void *context)
{
    for (struct batch batch = {0}; next_batch(set, &batch);)
        fetch_batch(set, &batch, receive, context);
}

/* The host keeps its own pointers in the slots that are patched. */
static void store_on_host(struct mirror *mirror, struct range piece, const unsigned char *bytes, void *unused)
{
    struct bank *bank = mirror->bank;
    (void)unused;
    for (struct range data = {.end = piece.start}; gpucc_ranges_next_gap(&bank->patches, &data, piece.end);) {
        for (struct range part = {.end = data.start}; gpucc_ranges_next(&bank->shadowed, &part, data.end);)
            gpucc_write_changes(part.start, bytes + (part.start - piece.start),
                                mirror->shadow + (part.start - mirror->start), part.end - part.start);
        for (struct range part = {.end = data.start}; gpucc_ranges_next_gap(&bank->shadowed, &part, data.end);)
            gpucc_write_differing_pages(part.start, bytes + (part.start - piece.start), part.end - part.start);
    }
}

void gpucc_bring_back(struct ranges *set)
{
    for (struct batch batch = {0}; next_batch(set, &batch);) {
        if (is_plain(&batch) && gpucc_ranges_cover(&gpucc_state->table.writable, batch.start, batch.end))
            copy_plain(TO_HOST, &batch, set);
        else
            fetch_batch(set, &batch, store_on_host, NULL);
    }
}

/* Each byte comes from the first bank that holds it. */
static void bring_back_from_holders(struct ranges *set)
{
    struct bank *selected = gpucc_state->bank;
    struct ranges left = {0}, held = {0};
    gpucc_ranges_add_all(&left, set);
    EACH_BANK (bank) {
        gpucc_ranges_add_inside(&held, &left, &bank->held);
        if (gpucc_ranges_empty(&held))
            continue;
        gpucc_select(bank);
        gpucc_bring_back(&held);
        gpucc_ranges_erase_all(&left, &held);
        gpucc_ranges_clear(&held);
    }
    gpucc_select(selected);
    gpucc_ranges_clear(&left);
}

void gpucc_write_back_all(struct ranges *set)
{
    struct table *table = &gpucc_state->table;
    struct ranges stale = {0};
    gpucc_ranges_add_inside(&stale, set, &table->stale);
    gpucc_ranges_subtract(&stale, &gpucc_state->separate.apart);
    if (gpucc_ranges_empty(&stale))
        return;
    if (gpucc_state->checker)
        gpucc_state->checker->writing_back(&stale);
    bring_back_from_holders(&stale);
    gpucc_ranges_erase_all(&table->stale, &stale);
    gpucc_ranges_erase_all(&table->owed, &stale);
    gpucc_ranges_clear(&stale);
}

void gpucc_write_back(uintptr_t start, uintptr_t end)
{
    struct ranges set = {0};
    gpucc_ranges_add(&set, start, end);
    gpucc_write_back_all(&set);
    gpucc_ranges_clear(&set);
}
