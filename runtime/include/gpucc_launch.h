// The host's side of a kernel: reading the values that it needs, sizing its grid, and launching it.
#ifndef GPUCC_LAUNCH_H
#define GPUCC_LAUNCH_H

#include "gpucc_integers.h"

// Whether what the kernel writes through the first array overlaps any of the others.
template <class... More>
bool gpucc_overlap(const gpucc_array *written, const gpucc_array *one, const gpucc_array *another, More... more)
{
    return gpucc_overlap(written, one) || gpucc_overlap(written, another, more...);
}

// The value of a host object, fetched first if the device has a newer one. Through a null pointer it is zero.
template <class T> T gpucc_host_value_at(const volatile T *object)
{
    constexpr size_t piece = 16; // the most that gpucc_current takes
    const uintptr_t address = reinterpret_cast<uintptr_t>(object);
    T value;
    for (size_t at = 0; at < sizeof value; at += piece) {
        const size_t size = sizeof value - at < piece ? sizeof value - at : piece;
        const void *current = gpucc_current(reinterpret_cast<const void *>(address + at), size);
        memcpy(reinterpret_cast<char *>(&value) + at, current, size);
    }
    return value;
}

template <class T> T *gpucc_host_value_at(T *const volatile *object)
{
    T *value;
    memcpy(&value, gpucc_current_pointer(reinterpret_cast<const void *>(reinterpret_cast<uintptr_t>(object))),
           sizeof value);
    return value;
}

template <class T> T gpucc_host_value(const T &lvalue)
{
    return gpucc_host_value_at(&lvalue);
}

template <class T> T gpucc_host_value(const volatile T &lvalue)
{
    return gpucc_host_value_at(&lvalue);
}

// How many threads a block has, or how many blocks a grid has.
__host__ __device__ inline long long gpucc_volume(dim3 size)
{
    return static_cast<long long>(size.x) * size.y * size.z;
}

// The least power of two that covers `count`, but no more than `most`.
inline unsigned gpucc_threads_along(long long count, unsigned most)
{
    unsigned threads = 1;
    while (threads < count && threads < most)
        threads *= 2;
    return threads;
}

// A block of 256 threads for x by y by z iterations. A short loop gets few threads, and leaves the rest to the others.
inline dim3 gpucc_block(long long x, long long y, long long z = 1)
{
    constexpr unsigned threads = 256, most_along_z = 64;
    const unsigned along_x = gpucc_threads_along(x, 64);
    const unsigned along_y = gpucc_threads_along(y, threads / along_x);
    const unsigned along_z = gpucc_threads_along(gpucc_min(z, most_along_z), threads / along_x / along_y);
    return dim3(threads / along_y / along_z, along_y, along_z);
}

inline unsigned gpucc_blocks_along(long long count, unsigned per_block, long long most)
{
    return static_cast<unsigned>(gpucc_max(1, gpucc_min(gpucc_ceil_div(count, per_block), most)));
}

// Blocks that cover x by y by z iterations. CUDA limits a grid's size, so a kernel that may get more iterations than
// that has to stride over them.
inline dim3 gpucc_grid(dim3 per_block, long long x, long long y = 1, long long z = 1)
{
    constexpr long long most_x = INT_MAX, most_y_or_z = 65535;
    return dim3(gpucc_blocks_along(x, per_block.x, most_x), gpucc_blocks_along(y, per_block.y, most_y_or_z),
                gpucc_blocks_along(z, per_block.z, most_y_or_z));
}

// The same, but no more blocks than fill the device. That suits a kernel with a cost for each block, as a reduction
// has.
inline dim3 gpucc_grid_to_fill(const gpucc_region *region, dim3 block, long long x, long long y = 1, long long z = 1)
{
    const dim3 cover = gpucc_grid(block, x, y, z);
    const long long most = gpucc_blocks_to_fill(region, static_cast<unsigned>(gpucc_volume(block)));
    dim3 grid;
    grid.x = gpucc_blocks_along(cover.x, 1, most);
    grid.y = gpucc_blocks_along(cover.y, 1, most / grid.x);
    grid.z = gpucc_blocks_along(cover.z, 1, most / grid.x / grid.y);
    return grid;
}

#ifndef GPUCC_EMULATE
// A block gets 48 KB of shared memory, static and dynamic together, unless its kernel asks for more. If the device
// refuses, so does the launch, which the runtime then reports.
template <class Kernel> void gpucc_allow_shared(Kernel kernel, size_t dynamic_bytes)
{
    cudaFuncAttributes attributes;
    if (dynamic_bytes > 0 && cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess &&
        dynamic_bytes > static_cast<size_t>(attributes.maxDynamicSharedSizeBytes))
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(dynamic_bytes));
}
#endif

// A function that launches the kernel. It has the kernel's own parameters, so the arguments are converted as in any
// call, and are all evaluated before the runtime starts its clock.
template <auto kernel, class = decltype(kernel)> struct gpucc_launcher;

template <auto kernel, class... Parameters> struct gpucc_launcher<kernel, void (*)(Parameters...)> {
    gpucc_region *region;
    const char *name;
    dim3 grid, block;
    size_t shared_bytes;

    void operator()(Parameters... arguments) const
    {
        gpucc_launching(region, name, gpucc_volume(grid) * gpucc_volume(block));
#ifdef GPUCC_EMULATE
        gpucc_emu_launch_kernel(grid, block, shared_bytes, [=] { kernel(arguments...); });
#else
        gpucc_allow_shared(kernel, shared_bytes);
        kernel<<<grid, block, shared_bytes>>>(arguments...);
#endif
        gpucc_launched(region);
    }
};

// kernel<<<grid, block, shared_bytes>>>(...), checked for errors and counted in the profile.
#define GPUCC_LAUNCH(region, kernel, grid, block, shared_bytes, ...) \
    gpucc_launcher<kernel>{region, #kernel, dim3(grid), dim3(block), size_t(shared_bytes)}(__VA_ARGS__)

#endif
