// A contraction whose rows and columns are all parallel: each cell of the table is an iteration of its own.
#ifndef GPUCC_CELLS_H
#define GPUCC_CELLS_H

#include "gpucc_contraction.h"

constexpr int gpucc_cell_threads = 256;
constexpr int gpucc_large_tile = 128, gpucc_medium_tile = 64, gpucc_small_tile = 32;
#ifdef GPUCC_OPENCL // Its kernel is built at run time, and has one size of tile so that this is quick.
constexpr int gpucc_smallest_tile = gpucc_large_tile;
#else
constexpr int gpucc_smallest_tile = gpucc_small_tile;
#endif

struct gpucc_cells {
    int rows, columns, steps;
    int tile_rows, tile_columns;
    unsigned tiles_across, tiles; // in one table of a batch
    // Where tiles are too few to fill the GPU, several blocks take a part of each tile's steps.
    int steps_in_part;
    void *parts;
    unsigned *parts_done;
    const void *product; // the totals, row by row, if a library has computed them
    dim3 grid;
};

inline gpucc_factor gpucc_matrix(const void *first, long long count, long long stride, long long step_stride)
{
    return {first, count, stride, step_stride};
}

// The largest tiles that keep the GPU busy.
inline gpucc_cells gpucc_plan_cells(gpucc_region *region, long long rows, long long columns, long long steps,
                                    long long batch, size_t total_bytes, size_t cell_bytes,
                                    const void *product = nullptr)
{
    const long long multiprocessors = gpucc_multiprocessors(region);
    const long long scratch = static_cast<long long>(gpucc_scratch_room(region));
    gpucc_cells cells = {};
    cells.rows = int(rows);
    cells.columns = int(columns);
    cells.steps = int(steps);
    long long parts = 1;
    for (int side = gpucc_large_tile; side >= gpucc_smallest_tile; side /= 2) {
        cells.tile_rows = side;
        cells.tile_columns = side == gpucc_large_tile ? 16 * gpucc_patch_width(cell_bytes) : side;
        cells.tiles_across = unsigned(gpucc_ceil_div(columns, cells.tile_columns));
        cells.tiles = unsigned(gpucc_ceil_div(rows, side)) * cells.tiles_across;
        // One block joins a tile's parts, which must take less time than they do.
        const long long room = product ? 1 : 2 * multiprocessors / (cells.tiles * batch);
        const long long part_bytes =
            static_cast<long long>(total_bytes) * side * cells.tile_columns * cells.tiles * batch;
        parts = gpucc_max(gpucc_min(room, steps / (4 * side), scratch / part_bytes), 1);
        if (cells.tiles * batch * parts >= multiprocessors && rows > side / 2 && columns > cells.tile_columns / 2)
            break;
    }
    cells.steps_in_part = int(gpucc_ceil_div(gpucc_ceil_div(steps, parts), 32) * 32);
    cells.grid =
        dim3(unsigned(cells.tiles * batch), unsigned(product ? 1 : gpucc_ceil_div(steps, cells.steps_in_part)));
    cells.product = product;
    if (cells.grid.y > 1) {
        const size_t tile_bytes = total_bytes * size_t(cells.tile_rows) * size_t(cells.tile_columns);
        cells.parts = gpucc_scratch(region, "a split loop", tile_bytes * cells.grid.x * cells.grid.y);
        cells.parts_done = gpucc_tickets(region, cells.grid.x);
    }
    return cells;
}

inline bool gpucc_suits_cells(long long rows, long long columns, long long steps, long long batch)
{
    return gpucc_suits_tiles(rows, columns, steps) && batch > 0 &&
           gpucc_ceil_div(rows, gpucc_small_tile) * gpucc_ceil_div(columns, gpucc_small_tile) < INT_MAX / batch;
}

// Which table of the batch this block works on.
__device__ inline int gpucc_place_in_batch(const gpucc_cells &cells)
{
    return int(blockIdx.x / cells.tiles);
}

// True in the block that finishes its part of the tile last, which then sees all the parts.
__device__ inline bool gpucc_is_last_of_tile(const gpucc_cells &cells)
{
    __threadfence();
    __syncthreads();
    const bool is_last =
        __syncthreads_or(threadIdx.x == 0 && atomicInc(&cells.parts_done[blockIdx.x], gridDim.y - 1) == gridDim.y - 1);
    __threadfence();
    return is_last;
}

template <class Tile, class Contraction, class Finish>
__device__ __forceinline__ void gpucc_fill_tile(const gpucc_cells &cells, const Contraction &what,
                                                typename Tile::memory &shared, int first_row, int first_column,
                                                Finish finish)
{
    Tile tile;
    const int first_step = int(blockIdx.y) * cells.steps_in_part;
    tile.compute(what, shared, first_row, cells.rows - 1, first_column, cells.columns - 1, first_step,
                 min(first_step + cells.steps_in_part, cells.steps) - 1);

    if (gridDim.y > 1) {
        // Each thread's patch lies together, to move in wide accesses.
        using patch = gpucc_pack<typename Contraction::totals, Tile::columns_each>;
        constexpr size_t patches = Tile::rows_each * Tile::threads;
        patch *parts = static_cast<patch *>(cells.parts) + size_t(blockIdx.x) * gridDim.y * patches + threadIdx.x;
#pragma unroll
        for (int i = 0; i < Tile::rows_each; i++) {
            patch own;
#pragma unroll
            for (int j = 0; j < Tile::columns_each; j++)
                own[j] = tile.totals[i][j];
            parts[blockIdx.y * patches + i * Tile::threads] = own;
        }
        if (!gpucc_is_last_of_tile(cells))
            return;
#pragma unroll
        for (int i = 0; i < Tile::rows_each; i++) {
            patch all = parts[i * Tile::threads];
#pragma unroll 4
            for (unsigned part = 1; part < gridDim.y; part++) {
                const patch more = parts[part * patches + i * Tile::threads];
#pragma unroll
                for (int j = 0; j < Tile::columns_each; j++)
                    what.add(all[j], more[j]);
            }
#pragma unroll
            for (int j = 0; j < Tile::columns_each; j++)
                tile.totals[i][j] = all[j];
        }
    }

    // The totals pass through shared memory, a row of each patch at a time, so that neighbouring threads finish
    // neighbouring columns, and the code for that is there once.
    constexpr int band = Tile::rows / Tile::rows_each;
    auto &totals = reinterpret_cast<typename Contraction::totals(&)[band][Tile::columns]>(shared);
#pragma unroll 1
    for (int pass = 0; pass < Tile::rows_each; pass++) {
#pragma unroll
        for (int i = 0; i < Tile::rows_each; i++)
#pragma unroll
            for (int j = 0; j < Tile::columns_each; j++)
                if (i == pass)
                    totals[threadIdx.x / Tile::column_side::sharers][Tile::column_of(j)] = tile.totals[i][j];
        __syncthreads();
#pragma unroll
        for (int turn = 0; turn < Tile::columns_each; turn++) {
            const int sharer = threadIdx.x / Tile::columns + turn * (Tile::threads / Tile::columns);
            const int place = threadIdx.x % Tile::columns;
            const int row = first_row + Tile::row_side::place_of(sharer, pass), column = first_column + place;
            if (row < cells.rows && column < cells.columns)
                gpucc_apply([&](auto... total) { finish(row, column, total...); }, totals[sharer][place]);
        }
        __syncthreads();
    }
}

// Calls `finish(row, column, totals...)` for each cell of this block's tile.
template <class Contraction, class Finish>
__device__ __forceinline__ void gpucc_fill_cells(const gpucc_cells &cells, const Contraction &what, Finish finish)
{
    constexpr int patch_width = gpucc_patch_width(Contraction::cell_bytes);
    using large = gpucc_tile<Contraction, gpucc_large_tile, 16 * patch_width, 8, patch_width, 16>;
    using medium = gpucc_tile<Contraction, gpucc_medium_tile, gpucc_medium_tile, 4, 4, 16>;
    using small = gpucc_tile<Contraction, gpucc_small_tile, gpucc_small_tile, 2, 2, 32>;
    __shared__ union {
        typename large::memory for_large;
        typename medium::memory for_medium;
        typename small::memory for_small;
        typename Contraction::totals band[16][large::columns > medium::columns ? large::columns : medium::columns];
    } shared;

    const unsigned tile = blockIdx.x % cells.tiles;
    const int first_row = int(tile / cells.tiles_across) * cells.tile_rows;
    const int first_column = int(tile % cells.tiles_across) * cells.tile_columns;
    if (cells.product) {
        const auto *totals = static_cast<const typename Contraction::totals *>(cells.product);
        const int column = first_column + int(threadIdx.x) % cells.tile_columns;
        const int end = column < cells.columns ? min(first_row + cells.tile_rows, cells.rows) : 0;
#pragma unroll 4
        for (int row = first_row + int(threadIdx.x) / cells.tile_columns; row < end;
             row += gpucc_cell_threads / cells.tile_columns)
            gpucc_apply([&](auto... total) { finish(row, column, total...); },
                        totals[size_t(row) * size_t(cells.columns) + size_t(column)]);
    } else if (cells.tile_rows == gpucc_large_tile) {
        gpucc_fill_tile<large>(cells, what, shared.for_large, first_row, first_column, finish);
    } else if (cells.tile_rows == gpucc_medium_tile) {
        gpucc_fill_tile<medium>(cells, what, shared.for_medium, first_row, first_column, finish);
    } else {
        gpucc_fill_tile<small>(cells, what, shared.for_small, first_row, first_column, finish);
    }
}

#endif
