// A minimum, a maximum or a sum over each iteration's box, as one along the rows and then one down the columns. In each
// pass a thread takes 8 neighbouring windows, and folds what they all hold just once. So a box of side k costs about
// (k + 20) / 4 steps for each iteration, in place of k * k. Operands keep their order.
#ifndef GPUCC_BOX_FOLD_H
#define GPUCC_BOX_FOLD_H

#include "gpucc_box.h"

// `amount(pixel)` is what is folded. `amount_at(x, y)` is the same for any place, even one beyond the border.
template <class Amount, class Total, class Op, class AmountAt> struct gpucc_fold {
    Amount amount;
    Total identity;
    Op op;
    AmountAt amount_at;

    // Narrow totals would be cut to size again after each step. Cutting them once, at the end, gives the same.
    using wide = decltype(+identity);

    // A NaN must not come first in a comparison.
    template <class Value> __device__ __forceinline__ wide widened(Value value) const
    {
        const wide total = Total(value);
        return total == total ? total : identity;
    }
};

template <class Amount, class Total, class Op, class AmountAt = int>
__device__ gpucc_fold<Amount, Total, Op, AmountAt> gpucc_fold_of(Amount amount, Total identity, Op op,
                                                                 AmountAt amount_at = 0)
{
    return {amount, identity, op, amount_at};
}

// ---- Shared memory: the pixels, and then a total for each row of each box ----

// An odd number of words, so that the same column of neighbouring rows lies in different banks.
__host__ __device__ constexpr int gpucc_pixel_pitch(int box_width, int pixel_bytes)
{
    const int in_word = pixel_bytes < 4 ? 4 / pixel_bytes : 1;
    return ((gpucc_box_tile + box_width - 1 + in_word - 1) / in_word | 1) * in_word;
}

constexpr int gpucc_total_pitch = gpucc_box_tile + 1;

inline size_t gpucc_fold_bytes(long long box_width, long long box_height, int pixel_bytes, int total_bytes)
{
    const int row = gpucc_pixel_pitch(int(box_width), pixel_bytes) * pixel_bytes +
                    gpucc_total_pitch * int(gpucc_max(total_bytes, 4));
    return size_t(gpucc_box_tile + box_height - 1) * size_t(row) + gpucc_widest_access;
}

inline bool gpucc_folds_fit(const gpucc_region *region, long long box_width, long long box_height, int pixel_bytes,
                            int total_bytes)
{
    constexpr long long largest_side = 1024;
#ifdef GPUCC_OPENCL // gpucc_fits asks the kernel what else it takes.
    constexpr size_t for_others = 0;
#else
    constexpr size_t for_others = 20 << 10; // bins and reductions
#endif
    return box_width <= largest_side && box_height <= largest_side &&
           gpucc_fold_bytes(box_width, box_height, pixel_bytes, total_bytes) + for_others <= gpucc_shared_limit(region);
}

// ---- Neighbouring windows along a line ----

// Window i holds values i to i + size - 1. The size must be at least count - 1.
template <int count, class Total, class Op, class Value>
__device__ __forceinline__ void gpucc_slide(Total *totals, int size, Total identity, Op op, Value value)
{
    Total running = identity;
#pragma unroll 8
    for (int i = count - 1; i < size; i++)
        running = Total(op(running, value(i)));
    totals[count - 1] = running;
#pragma unroll
    for (int i = count - 2; i >= 0; i--)
        totals[i] = running = Total(op(value(i), running));
    running = identity;
#pragma unroll
    for (int i = 1; i < count; i++) {
        running = Total(op(running, value(size + i - 1)));
        totals[i] = Total(op(totals[i], running));
    }
}

template <class Total, class Op, class Value>
__device__ __forceinline__ void gpucc_slide_run(Total *totals, int size, Total identity, Op op, Value value)
{
    if (size >= gpucc_box_run - 1)
        return gpucc_slide<gpucc_box_run>(totals, size, identity, op, value);
#pragma unroll
    for (int first = 0; first < gpucc_box_run; first += 2)
        gpucc_slide<2>(totals + first, size, identity, op, [&](int i) { return value(first + i); });
}

// ---- A tile ----

template <class T, class Fold>
__device__ __forceinline__ void gpucc_fold_rows(typename Fold::wide *of_rows, const T *pixels, int box_width,
                                                int box_height, const Fold &fold)
{
    using Wide = typename Fold::wide;
    const int first = int(threadIdx.x / 32) * gpucc_box_run;
    for (int row = int(threadIdx.x % 32); row < gpucc_box_tile + box_height - 1; row += 32) {
        const T *line = pixels + row * gpucc_pixel_pitch(box_width, sizeof(T)) + first;
        Wide totals[gpucc_box_run];
        gpucc_slide_run(totals, box_width, Wide(fold.identity), fold.op,
                        [&](int i) { return fold.widened(fold.amount(line[i])); });
#pragma unroll
        for (int i = 0; i < gpucc_box_run; i++)
            of_rows[row * gpucc_total_pitch + first + i] = totals[i];
    }
}

// The same for a tile on the border. A warp takes a row at a time, whose amounts it keeps where the pixels would be.
template <class Fold>
__device__ __forceinline__ void gpucc_fold_edge_rows(typename Fold::wide *of_rows, void *room, gpucc_box_place tile,
                                                     int box_width, int box_height, const Fold &fold)
{
    using Wide = typename Fold::wide;
    const int warp = int(threadIdx.x / 32), lane = int(threadIdx.x % 32), length = gpucc_box_tile + box_width - 1;
    Wide *line = static_cast<Wide *>(room) + warp * length;
    for (int row = warp; row < gpucc_box_tile + box_height - 1; row += gpucc_box_warps) {
        const int y = tile.y + min(row, tile.height + box_height - 2);
#pragma unroll 1
        for (int column = lane; column < length; column += 32)
            line[column] = fold.widened(fold.amount_at(tile.x + min(column, tile.width + box_width - 2), y));
        __syncwarp();
        gpucc_slide<2>(of_rows + row * gpucc_total_pitch + 2 * lane, box_width, Wide(fold.identity), fold.op,
                       [&](int i) { return line[2 * lane + i]; });
        __syncwarp();
    }
}

// Totals for this thread's run of rows in its own column, and then in the column half a tile further on.
template <class Fold>
__device__ __forceinline__ auto gpucc_fold_columns(const typename Fold::wide *of_rows, int box_height, const Fold &fold)
{
    using Wide = typename Fold::wide;
    gpucc_pack<Wide, 2 * gpucc_box_run> totals;
#pragma unroll
    for (int half = 0; half < 2; half++) {
        const Wide *column =
            of_rows + threadIdx.x / 32 * gpucc_box_run * gpucc_total_pitch + half * 32 + threadIdx.x % 32;
        gpucc_slide_run(totals.at + half * gpucc_box_run, box_height, Wide(fold.identity), fold.op,
                        [&](int i) { return column[i * gpucc_total_pitch]; });
    }
    return totals;
}

// Calls `iteration(x, y, totals...)` for each iteration of this block's tile.
template <bool may_overhang, class T, class Iteration, class... Folds>
__device__ __forceinline__ void gpucc_fold_tile(const gpucc_boxes &boxes, gpucc_image<T> image, int box_width,
                                                int box_height, Iteration iteration, Folds... folds)
{
    const gpucc_box_place tile = gpucc_own_tile(boxes, may_overhang);
    const bool overhangs = may_overhang && (tile.x < boxes.clear_x.first || tile.x + tile.width > boxes.clear_x.end ||
                                            tile.y < boxes.clear_y.first || tile.y + tile.height > boxes.clear_y.end);
    T *pixels = static_cast<T *>(gpucc_dynamic_shared());
    const int pitch = gpucc_pixel_pitch(box_width, sizeof(T));
    if (!overhangs)
        gpucc_read_tile<1>(
            image, tile, box_width, box_height, gpucc_box_tile + box_width - 1,
            [&](int row, int column, gpucc_pack<T, 1> pixel) { pixels[row * pitch + column] = pixel[0]; });
    const auto totals_of = [&](auto fold) {
        auto *of_rows = static_cast<typename decltype(fold)::wide *>(
            gpucc_shared_after(pixels + (gpucc_box_tile + box_height - 1) * pitch));
        __syncthreads(); // the pixels are there, and the last fold's totals have been read
        if (!overhangs)
            gpucc_fold_rows(of_rows, pixels, box_width, box_height, fold);
        else if constexpr (may_overhang)
            gpucc_fold_edge_rows(of_rows, pixels, tile, box_width, box_height, fold);
        __syncthreads(); // every row's totals are there
        return gpucc_fold_columns(of_rows, box_height, fold);
    };
    // Each iteration is reached through those before it, so what they all load is loaded once.
    const auto finish = [&](const auto &...totals) {
#pragma unroll
        for (int i = 0; i < gpucc_box_run; i++) {
            const int column = int(threadIdx.x % 32), row = int(threadIdx.x / 32) * gpucc_box_run + i;
            if (column >= tile.width || row >= tile.height)
                break;
            iteration(tile.x + column, tile.y + row, totals[i]...);
            if (column + 32 < tile.width)
                iteration(tile.x + column + 32, tile.y + row, totals[gpucc_box_run + i]...);
        }
    };
    finish(totals_of(folds)...);
}

// For folds that have `amount_at`.
template <class T, class Iteration, class... Folds>
__device__ __forceinline__ void gpucc_fold_all_boxes(const gpucc_boxes &boxes, gpucc_image<T> image, int box_width,
                                                     int box_height, Iteration iteration, Folds... folds)
{
    gpucc_fold_tile<true>(boxes, image, box_width, box_height, iteration, folds...);
}

// Calls `inside(x, y, totals...)` or else `as_written(x, y)` for each of this block's iterations.
template <class T, class Inside, class AsWritten, class... Folds>
__device__ __forceinline__ void gpucc_fold_boxes(const gpucc_boxes &boxes, gpucc_image<T> image, int box_width,
                                                 int box_height, Inside inside, AsWritten as_written, Folds... folds)
{
    int x, y;
    if (!gpucc_is_frame_block(boxes))
        gpucc_fold_tile<false>(boxes, image, box_width, box_height, inside, folds...);
    else if (gpucc_place_in_frame(boxes, x, y))
        as_written(x, y);
}

#endif
