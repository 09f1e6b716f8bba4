// The shape of a window's tiles.
#ifndef GPUCC_PLAN_TILING_H
#define GPUCC_PLAN_TILING_H

#include "analysis/window.h"

enum { SHARED_MEMORY_BYTES = 40 << 10 }; // Every GPU gives a block 48 KB, and reductions take a little.

// A tile has threads * each iterations along each axis.
typedef struct {
    int threads[MAX_AXES], each[MAX_AXES];
    bool unrolls_each;     // so that a thread's outputs share what they load
    LIST(Stmt *) unrolled; // the window's loops
    const Term *shared_bytes;
} Tiling;

// False, with the reason, if no tile fits.
bool plan_tiling(const Construct *construct, const Window *window, Tiling *tiling, const char **reason);

int tile_side(const Tiling *tiling, size_t axis);
// The side, along one axis, of the box that a whole tile reads.
const Term *staged_side(const Tiling *tiling, const Patch *patch, size_t axis);

#endif
