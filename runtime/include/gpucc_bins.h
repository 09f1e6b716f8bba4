// Ways to spare device memory the atomic updates of a histogram or an array reduction. Each takes the address that the
// sequential loop would update.
#ifndef GPUCC_BINS_H
#define GPUCC_BINS_H

#include "gpucc_atomic.h"
#include "gpucc_reduce.h"

// ---- Each block gathers its updates in shared memory ----

template <class T> struct gpucc_bins {
    T *first;        // in device memory
    unsigned count;  // 0 if they do not fit, and are updated where they are
    unsigned copies; // of each bin, side by side, so that the lanes of a warp seldom meet
    unsigned offset; // in the block's shared memory
};

// Takes room after `shared_bytes`, and adds it to that. `can_wait` is false if the kernel may read the array by another
// name.
template <class T>
gpucc_bins<T> gpucc_bins_for(const gpucc_array *array, size_t &shared_bytes, size_t room, bool can_wait)
{
    const gpucc_bytes range = gpucc_written_bytes(array);
    if (!can_wait || range.size == 0 || range.size > room)
        return {};
    unsigned copies = 1;
    while (copies < gpucc_warp_size && 2 * copies * range.size <= room)
        copies *= 2;
    const size_t offset = (shared_bytes + 15) / 16 * 16;
    shared_bytes = offset + copies * range.size;
    return {static_cast<T *>(range.start), static_cast<unsigned>(range.size / sizeof(T)), copies,
            static_cast<unsigned>(offset)};
}

template <class T> __device__ T *gpucc_shared_bins(const gpucc_bins<T> &bins)
{
    return reinterpret_cast<T *>(static_cast<char *>(gpucc_dynamic_shared()) + bins.offset);
}

// All the threads of a block call this first.
template <class T> __device__ void gpucc_clear_bins(const gpucc_bins<T> &bins, decltype(+*bins.first) identity)
{
    for (unsigned i = gpucc_thread_in_block(); i < bins.count * bins.copies; i += blockDim.x * blockDim.y * blockDim.z)
        gpucc_shared_bins(bins)[i] = identity;
    __syncthreads();
}

template <class T, class U, class Op>
__device__ void gpucc_update_bin(const gpucc_bins<T> &bins, T *address, U operand, Op op)
{
    // The bins cover all that the kernel may write, and are few, so the low bits of the address tell them apart.
    const auto spread = [&](const T *bin) { return unsigned(reinterpret_cast<uintptr_t>(bin)) * bins.copies; };
    const unsigned own = bins.offset + (gpucc_thread_in_block() & (bins.copies - 1)) * unsigned(sizeof(T));
    const unsigned at = spread(address) + (own - spread(bins.first));
    if (bins.count)
        gpucc_update_shared_value(reinterpret_cast<T *>(static_cast<char *>(gpucc_dynamic_shared()) + at), operand, op);
    else
        gpucc_update_shared_value(address, operand, op);
}

// All the threads of a block call this last. A bin that was never updated may be no element at all, and is left alone.
template <class T, class Op>
__device__ void gpucc_merge_bins(const gpucc_bins<T> &bins, decltype(+*bins.first) identity, Op op)
{
    __syncthreads();
    for (unsigned bin = gpucc_thread_in_block(); bin < bins.count; bin += blockDim.x * blockDim.y * blockDim.z) {
        T value = identity;
        for (unsigned copy = 0; copy < bins.copies; copy++) // Neighbours start at different copies, in different banks.
            value = T(op(value, gpucc_shared_bins(bins)[bin * bins.copies + ((copy + bin) & (bins.copies - 1))]));
        if (value != identity && (value == value || identity == identity))
            gpucc_update_shared_value(bins.first + bin, value, op);
    }
}

// ---- Each thread gathers its updates for as long as they are to one element ----

template <class T> struct gpucc_running {
    T *address;
    T value;
};

template <class T, class Op> __device__ void gpucc_flush(const gpucc_running<T> &running, Op op)
{
    if (running.address)
        gpucc_update_shared_value(running.address, running.value, op);
}

template <class T, class U, class Op>
__device__ void gpucc_accumulate(gpucc_running<T> &running, T *address, U operand, decltype(running.value) identity,
                                 Op op)
{
    if (address != running.address) {
        gpucc_flush(running, op);
        running = {address, identity};
    }
    running.value = T(op(running.value, operand));
}

// ---- Each thread has a copy of the whole array, for a function that must meet its operands in order ----

template <class T> struct gpucc_copies {
    T *first;
    size_t count;
    gpucc_run<T> *runs; // `count` for each thread
    unsigned *blocks_done;
};

// Fewer blocks, if their threads' copies would take too much memory.
inline void gpucc_fit_copies(const gpucc_region *region, const gpucc_array *array, size_t element_size, dim3 &grid,
                             dim3 block)
{
    const size_t for_block = 2 * (gpucc_written_bytes(array).size + element_size) * block.x * block.y;
    const long long room = gpucc_min(64 << 20, static_cast<long long>(gpucc_scratch_room(region)));
    grid.x = gpucc_blocks_along(grid.x, 1, room / static_cast<long long>(for_block));
}

template <class T>
gpucc_copies<T> gpucc_copies_for(gpucc_region *region, const gpucc_array *array, dim3 grid, dim3 block)
{
    const gpucc_bytes range = gpucc_written_bytes(array);
    const size_t count = range.size / sizeof(T), bytes = count * sizeof(gpucc_run<T>) * grid.x * block.x * block.y;
    return {static_cast<T *>(range.start), count,
            static_cast<gpucc_run<T> *>(gpucc_zeroed_scratch(region, "the threads' copies of an array", bytes + 1)),
            gpucc_tickets(region, 1)};
}

template <class T> __device__ gpucc_run<T> &gpucc_own_copy(const gpucc_copies<T> &copies, const T *address)
{
    const size_t thread = size_t(blockIdx.x) * blockDim.x * blockDim.y + gpucc_thread_in_block();
    return copies.runs[thread * copies.count + size_t(address - copies.first)];
}

// All the threads of the grid call this last. Each block joins its threads' copies, and the last one the blocks'.
template <class T, class Op> __device__ void gpucc_merge_copies(const gpucc_copies<T> &copies, Op op)
{
    const unsigned thread = gpucc_thread_in_block(), threads = blockDim.x * blockDim.y;
    gpucc_run<T> *of_block = copies.runs + size_t(blockIdx.x) * threads * copies.count;
    __syncthreads();
    for (size_t element = thread; element < copies.count; element += threads)
        for (unsigned other = 1; other < threads; other++)
            of_block[element] = gpucc_on_runs(op)(of_block[element], of_block[other * copies.count + element]);
    __threadfence();
    __syncthreads();
    if (!__syncthreads_or(thread == 0 && atomicInc(copies.blocks_done, gridDim.x - 1) == gridDim.x - 1))
        return;
    __threadfence();
    for (size_t element = thread; element < copies.count; element += threads)
        for (size_t block = 0; block < gridDim.x; block++) {
            const gpucc_run<T> &run = copies.runs[block * threads * copies.count + element];
            if (run.is_begun)
                copies.first[element] = T(op(copies.first[element], run.value));
        }
}

#endif
