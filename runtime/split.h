/* A loop that runs in pieces. Each piece is a run of its trips, and a region of its own, with the part of each need
 * that the subscripts reach in those trips. The table keeps the pieces' copies coherent, as it does any regions'.
 *
 * If each device can hold its share, that is one piece, whose data may stay for the next loop (shares.c). If not,
 * pieces pass through the devices (stream.c). */
#ifndef GPUCC_SPLIT_H
#define GPUCC_SPLIT_H

#include "region.h"

#pragma GCC visibility push(hidden)

/* No operator takes a wider operand. */
enum { WIDEST_JOIN = 16 };

struct subscript {
    const gpucc_array *array;
    unsigned how;
    struct formula *formula;
};

struct join {
    const gpucc_array *array; /* NULL for a variable */
    uintptr_t variable;
    size_t size;
    _Alignas(WIDEST_JOIN) unsigned char identity[WIDEST_JOIN];
    gpucc_join *combine;
};

struct piece {
    gpucc_index start, size; /* in trips */
    size_t device;
    gpucc_region *region;
    size_t bytes; /* of device memory */

    /* Of one that is streamed. */
    struct bank bank;
    void *batch; /* of its copies in; after its launch, of those out */
};

struct split {
    gpucc_region *whole;
    gpucc_index trips;
    size_t device_count;
    unsigned traits;
    LIST(struct subscript) subscripts;
    LIST(struct join) joins;

    bool has_begun;
    bool joins_results; /* Pieces after the first start from the identity, and not from the result so far. */
    struct piece *running;
    struct shares *shares; /* one of these two */
    struct stream *stream;
};

void gpucc_split_free(struct split *split);
/* What the piece that is being launched starts from, if the address lies in one of the loop's results; or NULL. */
const void *gpucc_carried_value(uintptr_t address);

/* A region for these trips, with the needs of the arrays that are streamed, or else of those that are not. */
gpucc_region *gpucc_cut_region(const struct split *split, gpucc_index start, gpucc_index size, bool is_streamed);
/* Around what these trips need of an array. */
size_t gpucc_width_in(const struct split *split, const gpucc_array *array, gpucc_index start, gpucc_index size);
/* The device memory that its mirrors take, at the least. */
size_t gpucc_bytes_for(gpucc_region *region);
/* What the selected device has for the mirrors of this loop. */
size_t gpucc_room_for(unsigned traits);
/* Whether a region that has been surveyed fits there, and leaves some room for scratch memory. Mirrors that it would
 * use, and that are too large for that, are evicted. */
bool gpucc_make_fit(gpucc_region *region, unsigned traits);

/* Makes the launcher's arrays stand for the piece's, or where `common` has them, for those. */
void gpucc_run_piece(struct split *split, struct piece *piece, const gpucc_region *common);
/* Adds what a piece has found, on the selected device, to the loop's results. */
void gpucc_collect_results(struct split *split, struct piece *piece);

/* NULL unless each device has room for its share; or, with `is_pressed`, is taken to have. */
struct shares *gpucc_plan_shares(struct split *split, bool is_pressed);
/* These complete the running piece, and make the next one run if there is any. */
void gpucc_next_share(struct split *split);
void gpucc_next_in_stream(struct split *split);
/* NULL if streaming would save little, and the whole loop just fits. Fails if there is no way to run it. */
struct stream *gpucc_plan_stream(struct split *split);
size_t gpucc_scratch_in_stream(const struct stream *stream);

#pragma GCC visibility pop

#endif
