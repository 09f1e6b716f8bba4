// Teams: several threads for one iteration, which share the trips of its inner loops.
//
// threadIdx.x numbers a team's members, and member 0 leads. Teams of up to a warp lie side by side along y, and a
// larger one is a whole block. Where a few iterations would leave the GPU idle, gridDim.y teams each take a part of one
// iteration's loop, and the last of them to finish goes on alone.
#ifndef GPUCC_TEAM_H
#define GPUCC_TEAM_H

#include "gpucc_reduce.h"

// ---- The shape of the launch ----

enum {
    GPUCC_TRIPS_ADJOIN = 1,      // Neighbouring trips of the inner loop touch neighbouring memory.
    GPUCC_ITERATIONS_ADJOIN = 2, // Neighbouring iterations do.
    GPUCC_CAN_SPLIT = 4,         // An iteration's loop can be cut into parts.
    GPUCC_DECLARED = 8,          // The user has asked for the inner loops to be shared.
    GPUCC_OWN_MEMORY = 16        // Each team needs memory, so there should be few in a block.
};

constexpr unsigned gpucc_team_block_size = 256;

inline long long gpucc_threads_to_fill(const gpucc_region *region)
{
    return static_cast<long long>(gpucc_blocks_to_fill(region, gpucc_team_block_size)) * gpucc_team_block_size;
}

// A block of teams of at least this size.
inline dim3 gpucc_teams_of(long long members)
{
    if (members > gpucc_warp_size)
        return dim3(static_cast<unsigned>(gpucc_ceil_div(members, gpucc_warp_size)) * gpucc_warp_size);
    const unsigned size = gpucc_threads_along(members, gpucc_warp_size);
    return dim3(size, gpucc_team_block_size / size);
}

// Teams large enough that their accesses coalesce and the GPU fills, and no larger: each member should have several
// trips.
inline dim3 gpucc_choose_teams(const gpucc_region *region, long long iterations, long long trips, unsigned traits)
{
    long long members = traits & GPUCC_OWN_MEMORY ? gpucc_warp_size : 1;
    if (traits & GPUCC_TRIPS_ADJOIN)
        members = gpucc_max(members, gpucc_max(gpucc_threads_along(trips / 4, gpucc_warp_size),
                                               gpucc_threads_along(trips / 32, gpucc_team_block_size)));
    if ((traits & GPUCC_ITERATIONS_ADJOIN) && (traits & GPUCC_CAN_SPLIT) && iterations >= gpucc_warp_size &&
        trips >= 256)
        return gpucc_teams_of(members);
    const long long wanted = gpucc_threads_to_fill(region) / (traits & GPUCC_ITERATIONS_ADJOIN ? 8 : 2);
    const long long most = traits & GPUCC_CAN_SPLIT ? gpucc_team_block_size : 1024;
    while (iterations * members < wanted && members < most && members * (traits & GPUCC_DECLARED ? 1 : 4) < trips)
        members *= 2;
    return gpucc_teams_of(members);
}

// How many teams should share each iteration's loop.
inline unsigned gpucc_choose_parts(const gpucc_region *region, dim3 block, long long iterations, long long trips)
{
    const long long room = gpucc_threads_to_fill(region) / gpucc_max(iterations * block.x, 1);
    const long long fitting = static_cast<long long>(gpucc_scratch_room(region)) / gpucc_max(iterations * 16, 1);
    return static_cast<unsigned>(gpucc_max(gpucc_min(room, trips / block.x / 16, fitting), 1));
}

inline dim3 gpucc_team_grid(dim3 block, long long iterations, unsigned parts = 1)
{
    return dim3(gpucc_blocks_along(iterations, block.y, INT_MAX), parts);
}

// The same, with no more blocks than fill the device.
inline dim3 gpucc_team_grid_to_fill(const gpucc_region *region, dim3 block, long long iterations, unsigned parts = 1)
{
    return dim3(gpucc_blocks_along(iterations, block.y, gpucc_blocks_to_fill(region, block.x * block.y)), parts);
}

// ---- Memory for each team ----

struct gpucc_team_memory {
    size_t bytes;        // for one team
    char *global;        // for all the teams of the grid; null if shared memory has room
    size_t shared_bytes; // for a block
};

// Makes the grid smaller if its teams would need too much.
inline gpucc_team_memory gpucc_reserve_for_teams(gpucc_region *region, dim3 &grid, dim3 block, long long bytes)
{
#ifdef GPUCC_OPENCL // There a pointer cannot choose its address space at run time.
    constexpr size_t most_shared = 0;
#else
    constexpr size_t most_shared = 40 << 10;
#endif
    const size_t each = static_cast<size_t>(bytes + 15) / 16 * 16, for_block = each * block.y;
    if (for_block <= most_shared)
        return {each, nullptr, for_block};
    grid.x = gpucc_blocks_along(grid.x, 1, static_cast<long long>(gpucc_scratch_room(region) / for_block));
    return {each, static_cast<char *>(gpucc_scratch(region, "the teams' arrays", for_block * grid.x)), 0};
}

__device__ inline void *gpucc_memory_of_team(gpucc_team_memory memory)
{
    char *of_block = memory.global ? memory.global + memory.bytes * blockDim.y * blockIdx.x
                                   : static_cast<char *>(gpucc_dynamic_shared());
    return of_block + memory.bytes * threadIdx.y;
}

// ---- Working together. All the members of a team call these. ----

// The team's lanes in this warp.
__device__ inline unsigned gpucc_team_lanes()
{
    if (blockDim.x >= gpucc_warp_size)
        return ~0U;
    return ((1U << blockDim.x) - 1) << threadIdx.y * blockDim.x % gpucc_warp_size;
}

// What any member has written before this, all see after it.
__device__ inline void gpucc_team_barrier()
{
    if (blockDim.x > gpucc_warp_size)
        __syncthreads();
    else
        __syncwarp(gpucc_team_lanes());
}

// Gives every member the leader's value. It is a barrier too.
template <class T> static __device__ void gpucc_team_share(T &value)
{
    __shared__ unsigned passed;
    const unsigned leader = threadIdx.y * blockDim.x % gpucc_warp_size;
    for (size_t at = 0; at < sizeof value; at += sizeof(unsigned)) {
        char *piece = (char *)&value + at;
        const size_t size = sizeof value - at < sizeof(unsigned) ? sizeof value - at : sizeof(unsigned);
        unsigned word = 0;
        memcpy(&word, piece, size);
        if (blockDim.x > gpucc_warp_size) {
            if (threadIdx.x == 0)
                passed = word;
            __syncthreads();
            word = passed;
        } else {
            word = __shfl_sync(gpucc_team_lanes(), word, int(leader));
        }
        gpucc_team_barrier();
        memcpy(piece, &word, size);
    }
}

// Combines the values of a team's members in this warp, in their order, and gives each of them the result.
template <class T, class Op> __device__ T gpucc_combine_lanes(T value, Op op)
{
#ifdef GPUCC_EMULATE
    if (blockDim.x >= gpucc_warp_size)
        return gpucc_emu_combine_warp(value, op);
#endif
    const unsigned lane = gpucc_thread_in_block() % gpucc_warp_size;
    for (unsigned distance = 1; distance < min(blockDim.x, gpucc_warp_size); distance *= 2) {
        const T other = gpucc_shuffle(gpucc_team_lanes(), value, lane ^ distance);
        value = T(op(lane & distance ? other : value, lane & distance ? value : other));
    }
    return value;
}

// Combines the members' values, in their order, and gives each of them the result. It is a barrier too.
template <class T, class Op> static __device__ T gpucc_team_reduce(T value, Op op)
{
    __shared__ T of_warp[gpucc_warp_size];
    value = gpucc_combine_lanes(value, op);
    if (blockDim.x > gpucc_warp_size) {
        if (threadIdx.x % gpucc_warp_size == 0)
            of_warp[threadIdx.x / gpucc_warp_size] = value;
        __syncthreads(); // every warp's value is there
        value = of_warp[0];
        for (unsigned warp = 1; warp < blockDim.x / gpucc_warp_size; warp++)
            value = T(op(value, of_warp[warp]));
    }
    gpucc_team_barrier();
    return value;
}

// Gives each member the total with the earlier members' amounts, and adds all the amounts to the total.
template <class T, class Op> static __device__ T gpucc_team_scan(T &total, T amount, Op op)
{
    __shared__ T of_warp[gpucc_warp_size];
    const unsigned lane = gpucc_thread_in_block() % gpucc_warp_size, width = min(blockDim.x, gpucc_warp_size),
                   rank = lane % width;
    const T through_mine = gpucc_warp_scan(amount, gpucc_team_lanes(), width, op);
    const T through_previous = gpucc_shuffle(gpucc_team_lanes(), through_mine, rank ? lane - 1 : lane);
    T before_warp = total;
    if (blockDim.x > gpucc_warp_size) {
        if (lane == gpucc_warp_size - 1)
            of_warp[threadIdx.x / gpucc_warp_size] = through_mine;
        __syncthreads(); // every warp's amount is there
        for (unsigned warp = 0; warp < blockDim.x / gpucc_warp_size; warp++) {
            before_warp = warp == threadIdx.x / gpucc_warp_size ? total : before_warp;
            total = T(op(total, of_warp[warp]));
        }
        __syncthreads(); // and has been read
    } else {
        total = T(op(total, gpucc_shuffle(gpucc_team_lanes(), through_mine, lane - rank + width - 1)));
    }
    return rank ? T(op(before_warp, through_previous)) : before_warp;
}

// ---- One iteration in parts ----

// Room for a value from each part of each iteration.
template <class T> T *gpucc_parts_for(gpucc_region *region, dim3 grid, long long iterations)
{
    return grid.y > 1 ? static_cast<T *>(
                            gpucc_scratch(region, "a split loop", sizeof(T) * grid.y * static_cast<size_t>(iterations)))
                      : nullptr;
}

// For each iteration, a count of its parts that have finished.
inline unsigned *gpucc_part_counts(gpucc_region *region, dim3 grid, long long iterations)
{
    return grid.y > 1 ? gpucc_tickets(region, static_cast<size_t>(iterations)) : nullptr;
}

// Parts of one iteration lie far apart, and iterations side by side, as the teams of a warp do.
template <class T> __device__ void gpucc_leave_part(T *parts, long long iteration, long long iterations, T value)
{
    if (threadIdx.x == 0)
        parts[blockIdx.y * iterations + iteration] = value;
}

// True in the one team that finishes its part last, which then sees all that the others wrote.
__device__ inline bool gpucc_is_last_part(unsigned *counts, long long iteration)
{
    __threadfence();
    gpucc_team_barrier();
    bool is_last = threadIdx.x == 0 && atomicInc(&counts[iteration], gridDim.y - 1) == gridDim.y - 1;
    gpucc_team_share(is_last);
    __threadfence();
    return is_last;
}

template <class T, class Op>
__device__ T gpucc_join_parts(const T *parts, long long iteration, long long iterations, Op op)
{
    gpucc_run<T> mine = {};
    for (unsigned part = threadIdx.x; part < gridDim.y; part += blockDim.x)
        gpucc_extend(mine, parts[part * iterations + iteration], op);
    return gpucc_team_reduce(mine, gpucc_on_runs(op)).value;
}

#endif
