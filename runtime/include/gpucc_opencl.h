// The one header that the launchers of OpenCL kernels include. They are those of the CUDA back end, so they get the
// same headers, in the emulator's spelling, which a plain C++ compiler takes. Only the launch itself differs.
#ifndef GPUCC_OPENCL_H
#define GPUCC_OPENCL_H

#include "gpucc_opencl_runtime.h"

#define GPUCC_EMULATE
#include "gpucc_cuda.h"

// ---- Arguments. A struct of ours that holds pointers goes member by member, as opencl/parameters.c has it. ----

template <size_t most> struct gpucc_arguments {
    gpucc_opencl_argument all[most];
    long long numbers[most];
    unsigned count = 0;

    template <class T> void add(const T &value)
    {
        all[count++] = {&value, sizeof value};
    }
    template <class T> void add(T *const &pointer)
    {
        all[count++] = {const_cast<const void *>(static_cast<const volatile void *>(pointer)), 0};
    }
    // A kernel only compares the address of a function.
    template <class R, class... A> void add(R (*const &function)(A...))
    {
        all[count++] = {&function, sizeof function};
    }
    template <class R, class... A> void add(R (*const &function)(A..., ...))
    {
        all[count++] = {&function, sizeof function};
    }
    template <class... T> void add_each(const T &...values)
    {
        (add(values), ...);
    }
    template <class... T> void add_numbers(T... values)
    {
        (add(numbers[count] = static_cast<long long>(values)), ...);
    }

    template <class T> void add(const gpucc_partials<T> &partials)
    {
        add_each(partials.of_block, partials.blocks_done);
    }
    template <class T> void add(const gpucc_reduction<T> &reduction)
    {
        add_each(reduction.initial, reduction.result, reduction.partials);
    }
    template <class T> void add(const gpucc_run_reduction<T> &reduction)
    {
        add_each(reduction.initial, reduction.result, reduction.partials);
    }
    template <class T> void add(const gpucc_latest_reduction<T> &reduction)
    {
        add_each(reduction.initial, reduction.result, reduction.partials);
    }
    template <class T> void add(const gpucc_scan_state<T> &scan)
    {
        add_each(scan.initial, scan.result, scan.published, scan.is_ready);
    }
    template <class T> void add(const gpucc_bins<T> &bins)
    {
        add(bins.first);
        add_numbers(bins.count, bins.copies, bins.offset);
    }
    template <class T> void add(const gpucc_copies<T> &copies)
    {
        add_each(copies.first, copies.runs, copies.blocks_done);
        add_numbers(copies.count);
    }
    void add(const gpucc_team_memory &memory)
    {
        add(memory.global);
        add_numbers(memory.bytes);
    }
    void add(const gpucc_cells &cells)
    {
        add_each(cells.parts, cells.parts_done);
        add_numbers(cells.rows, cells.columns, cells.steps, cells.tiles_across, cells.tiles, cells.steps_in_part);
    }
};

// ---- Kernels ----

template <class... Parameters> struct gpucc_kernel {
    gpucc_opencl_program program;

    void launch(gpucc_region *region, dim3 grid, dim3 block, size_t local_bytes, Parameters... values)
    {
        constexpr size_t most_members = 8;
        gpucc_arguments<most_members * sizeof...(values) + 1> arguments;
        arguments.add_each(values...);
        const unsigned groups[] = {grid.x, grid.y, grid.z}, sides[] = {block.x, block.y, block.z};
        gpucc_opencl_launch(region, &program, groups, sides, local_bytes, arguments.all, arguments.count);
    }
};

#undef GPUCC_LAUNCH
#define GPUCC_LAUNCH(region, kernel, ...) (kernel).launch(region, __VA_ARGS__)

// For a kernel that is right for work-groups of any shape.
template <class Kernel> dim3 gpucc_fit_group(Kernel &kernel, dim3 block)
{
    unsigned sides[] = {block.x, block.y, block.z};
    gpucc_opencl_fit_group(&kernel.program, sides);
    return dim3(sides[0], sides[1], sides[2]);
}

// OpenCL 1.2 has no barrier for a part of a work-group, so a team is a whole one, and should fill a warp. A team of one
// says that another kernel is better.
template <class Kernel> dim3 gpucc_fit_team(Kernel &kernel, dim3 teams, bool has_other_kernel)
{
    return gpucc_fit_group(kernel,
                           teams.x == 1 && has_other_kernel ? 1 : unsigned(gpucc_max(teams.x, gpucc_warp_size)));
}

// For a kernel whose work-groups have one shape.
template <class Kernel> bool gpucc_fits(gpucc_region *region, Kernel &kernel, dim3 block, size_t local_bytes)
{
    const unsigned sides[] = {block.x, block.y, block.z};
    return gpucc_opencl_fits(region, &kernel.program, sides, local_bytes);
}

// A kernel's bins want 32 KB together, and share what it leaves of the local memory.
template <class Kernel> size_t gpucc_room_for_bins(Kernel &kernel, size_t local_bytes, size_t wanted)
{
    constexpr size_t usual = 32 << 10;
    const size_t left = gpucc_opencl_local_memory_left(&kernel.program, local_bytes);
    return left < usual ? wanted * left / usual : wanted;
}

#endif
