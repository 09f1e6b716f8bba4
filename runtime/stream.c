/* Passes pieces through the devices. Each has a bank of its own, so that its halo need not join its neighbour's. */
#include "stream.h"

#include "device.h"
#include "extents.h"
#include "table.h"

#include <stdlib.h>

/* ---- Copies beside the kernels ---- */

static void open_batch(struct piece *piece, bool follows_work)
{
    const gpucc_backend *backend = gpucc_state->backend;
    if (backend->open_batch)
        gpucc_check(backend->open_batch(&piece->batch, follows_work), "start a piece's copies");
    gpucc_state->batch = piece->batch;
}

static void finish_batch(struct piece *piece)
{
    if (piece->batch)
        gpucc_check(gpucc_state->backend->finish_batch(piece->batch), "copy a piece");
    piece->batch = NULL;
}

/* ---- The common arrays ---- */

static bool lies_in_a_span(const gpucc_region *region, const struct mirror *mirror)
{
    struct span span;
    for (size_t index = 0; gpucc_next_span(region, &index, &span);)
        if (!span.is_on_host && span.start <= mirror->start && mirror->end <= span.end)
            return true;
    return false;
}

/* The pieces get the rest of the device, with no work left on it that could still use their memory. */
static void open_common(struct split *split, size_t device)
{
    struct stream *stream = split->stream;
    const gpucc_index start = stream->writes_common ? (gpucc_index)device * stream->share : 0;
    const gpucc_index size =
        stream->writes_common && stream->share < split->trips - start ? stream->share : split->trips - start;
    gpucc_region *common = stream->common[device] = gpucc_cut_region(split, start, size, false);
    gpucc_select(gpucc_bank_of(device));
    gpucc_survey(common);
    for (struct mirror *mirror = gpucc_state->bank->newest, *older; mirror; mirror = older) {
        older = mirror->older;
        if (!mirror->pins && !lies_in_a_span(common, mirror))
            gpucc_evict(mirror);
    }
    gpucc_upload(common);
    gpucc_note_uses(common);
    gpucc_synchronize();
}

static void close_common(struct stream *stream, size_t device)
{
    gpucc_select(gpucc_bank_of(device));
    gpucc_note_writes(stream->common[device]);
    for (struct mirror *mirror = gpucc_state->bank->newest, *older; mirror; mirror = older) {
        older = mirror->older;
        if (!mirror->pins && !mirror->block.device)
            gpucc_evict(mirror);
    }
    gpucc_region_free(stream->common[device]);
    stream->common[device] = NULL;
}

/* ---- A piece's life ---- */

static void retire_oldest(struct split *split)
{
    struct stream *stream = split->stream;
    struct piece *piece = stream->launched.items[0];
    for (size_t i = 1; i < stream->launched.count; i++)
        stream->launched.items[i - 1] = stream->launched.items[i];
    stream->launched.count--;

    gpucc_select(&piece->bank);
    finish_batch(piece);
    if (split->joins_results)
        gpucc_collect_results(split, piece);
    while (piece->bank.newest)
        gpucc_evict(piece->bank.newest);
    gpucc_select(gpucc_bank_of(piece->device));
    EACH_BANK (bank)
        bank->next = bank->next == &piece->bank ? piece->bank.next : bank->next;
    gpucc_region_free(piece->region);
    free(piece);
}

/* Bytes that both may write have to pass through one, and then through the other. */
static bool must_follow(const struct piece *piece, struct piece *earlier)
{
    const gpucc_region *region = piece->region;
    for (const struct need *need = region->needs.items; need < region->needs.items + region->needs.count; need++)
        if (need->how & WRITES && gpucc_ranges_overlap(&earlier->region->written, need->start, need->end))
            return true;
    return false;
}

/* Whether it can go in while the pieces that have been launched stay, and one more that is about to be. */
static bool can_join(const struct stream *stream, const struct piece *piece, size_t first, struct piece *waiting)
{
    size_t bytes = piece->bytes, count = 1;
    for (size_t i = first; i <= stream->launched.count; i++) {
        struct piece *other = i < stream->launched.count ? stream->launched.items[i] : waiting;
        if (other && (must_follow(piece, other) || (stream->writes_common && other->device != piece->device)))
            return false;
        bytes += other && other->device == piece->device ? other->bytes : 0;
        count += other && other->device == piece->device;
    }
    return bytes <= stream->room && count <= PIECES_IN_FLIGHT;
}

static void load(struct split *split, struct piece *piece, struct piece *waiting)
{
    struct stream *stream = split->stream;
    while (stream->launched.count > 0 && !can_join(stream, piece, 0, waiting))
        retire_oldest(split);
    if (!stream->common[piece->device]) {
        if (stream->writes_common && piece->device > 0)
            close_common(stream, piece->device - 1);
        open_common(split, piece->device);
    }
    const gpucc_array *array = split->whole->arrays, *shared = stream->common[piece->device]->arrays;
    for (gpucc_array *own = piece->region->arrays; own; own = own->next, array = array->next, shared = shared->next)
        own->shift = array->is_streamed ? 0 : shared->shift;

    struct bank *home = gpucc_bank_of(piece->device);
    piece->bank = (struct bank){.device = home->device, .next = home->next};
    home->next = &piece->bank;
    gpucc_select(&piece->bank);
    open_batch(piece, false);
    gpucc_upload(piece->region);
    gpucc_state->batch = NULL;
    gpucc_note_uses(piece->region);
}

/* Where no page can be read-only or a file's, nothing has to be compared on the way back. */
static void note_writable(struct ranges *written)
{
    struct ranges *writable = &gpucc_state->table.writable;
    for (struct range part = {0}; gpucc_ranges_each(written, &part);) {
        const struct mapping *mapping =
            gpucc_ranges_cover(writable, part.start, part.end) ? NULL : gpucc_mapping_at(part.start);
        if (mapping && mapping->writable && !mapping->inode && part.end <= mapping->end)
            gpucc_ranges_add(writable, part.start, part.end);
    }
}

/* What a launch has taken beyond its part comes out of the next pieces' room. */
static size_t excess_scratch(const struct stream *stream, const gpucc_region *region)
{
    size_t bytes = 0;
    for (size_t i = 0; i < region->blocks.count; i++)
        bytes += region->blocks.items[i].device ? region->blocks.items[i].size : 0;
    return bytes - gpucc_min(bytes, gpucc_scratch_in_stream(stream));
}

static void unload(struct split *split, struct piece *piece)
{
    gpucc_select(&piece->bank);
    gpucc_note_writes(piece->region);
    note_writable(&piece->region->written);
    open_batch(piece, true);
    gpucc_write_back_all(&piece->region->written);
    gpucc_state->batch = NULL;
    if (!split->joins_results)
        gpucc_collect_results(split, piece);
    piece->bytes += excess_scratch(split->stream, piece->region);
    APPEND(split->stream->launched, piece);
}

/* ---- The whole stream ---- */

/* Pieces come from the host, and from nowhere else. */
static void begin(struct split *split)
{
    const gpucc_region *whole = split->whole;
    struct ranges streamed = {0};
    for (const struct need *need = whole->needs.items; need < whole->needs.items + whole->needs.count; need++)
        if (!need->array || need->array->is_streamed)
            gpucc_ranges_add(&streamed, need->start, need->end);
    gpucc_write_back_all(&streamed);
    gpucc_forget_all(&streamed);
    gpucc_ranges_clear(&streamed);
    split->stream->next = gpucc_cut_next_piece(split);
}

static void end(struct split *split)
{
    struct stream *stream = split->stream;
    while (stream->launched.count > 0)
        retire_oldest(split);
    for (size_t device = 0; device < split->device_count; device++)
        if (stream->common[device])
            close_common(stream, device);
    free((void *)stream->launched.items);
    free(stream);
    split->stream = NULL;
    split->running = NULL;
}

void gpucc_next_in_stream(struct split *split)
{
    struct stream *stream = split->stream;
    if (split->running)
        unload(split, split->running);
    else
        begin(split);
    struct piece *piece = stream->next;
    if (!piece) {
        end(split);
        return;
    }
    if (!piece->region->uploaded)
        load(split, piece, NULL);
    stream->next = gpucc_cut_next_piece(split);
    if (stream->next && can_join(stream, stream->next, stream->launched.count, piece))
        load(split, stream->next, piece);
    gpucc_select(&piece->bank);
    finish_batch(piece);
    gpucc_run_piece(split, piece, stream->common[piece->device]);
}
