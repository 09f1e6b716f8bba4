/* Builds an OpenCL kernel for the device, fits its work-groups to that, and launches it. */
#include "opencl_device.h"

#include "region.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_GROUP_SIZE = 256, LEAST_LOCAL_BYTES = 16, ALIGNMENT_SLACK = 512 };

static void check_needs(const struct gpucc_opencl *opencl, const gpucc_opencl_program *program)
{
    static const struct {
        const char *use, *feature, *advice;
    } needs[GPUCC_OPENCL_NEEDS] = {
        [GPUCC_OPENCL_DOUBLES] = {"computes with doubles", "cl_khr_fp64", "use float, sqrtf and constants like 0.5f"},
        [GPUCC_OPENCL_EXACT_DIVISION] = {"divides floats or takes their square root", "correct rounding for those",
                                         "do it in double"},
        [GPUCC_OPENCL_WIDE_ATOMICS] = {"needs atomic updates of 8 bytes", "cl_khr_int64_base_atomics",
                                       "update 4-byte values, and print after the loop"},
        [GPUCC_OPENCL_SVM] = {"keeps pointers in memory", "shared virtual memory",
                              "keep the data in flat arrays, and store subscripts"}};
    for (size_t i = 0; i < GPUCC_OPENCL_NEEDS; i++)
        if (program->needed_at[i] && !opencl->has[i])
            gpucc_error("the loop %s at %s, but the OpenCL device '%s' lacks %s; %s, or choose another device with "
                        "GPUCC_DEVICES",
                        needs[i].use, program->needed_at[i], opencl->name, needs[i].feature, needs[i].advice);
    if (program->needed_at[GPUCC_OPENCL_SVM] && !opencl->uses_svm)
        gpucc_error("the loop needs shared virtual memory at %s, but code in another library has started the device "
                    "without it; run this loop first, or link the two together",
                    program->needed_at[GPUCC_OPENCL_SVM]);
}

static char *build_log(const struct gpucc_opencl *opencl, opencl_program built)
{
    size_t size = 0;
    opencl->cl.GetProgramBuildInfo(built, opencl->device, OPENCL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = gpucc_allocate(size + 1);
    opencl->cl.GetProgramBuildInfo(built, opencl->device, OPENCL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

static void ask_limits(const struct gpucc_opencl *opencl, gpucc_opencl_program *program)
{
    const struct opencl_calls *cl = &opencl->cl;
    int error = cl->GetKernelInfo(program->built, OPENCL_KERNEL_NUM_ARGS, sizeof program->parameter_count,
                                  &program->parameter_count, NULL);
    if (!error)
        error = cl->GetKernelWorkGroupInfo(program->built, opencl->device, OPENCL_KERNEL_WORK_GROUP_SIZE,
                                           sizeof program->most_threads, &program->most_threads, NULL);
    if (!error)
        error = cl->GetKernelWorkGroupInfo(program->built, opencl->device, OPENCL_KERNEL_LOCAL_MEM_SIZE,
                                           sizeof program->local_bytes, &program->local_bytes, NULL);
    gpucc_check(error, "ask what a kernel needs");
}

/* Returns NULL, or the compiler's complaint. */
static char *try_to_build(gpucc_opencl_program *program)
{
    struct gpucc_opencl *opencl = gpucc_opencl();
    const struct opencl_calls *cl = &opencl->cl;
    if (program->built && program->stack_bytes >= opencl->stack_bytes)
        return NULL;
    check_needs(opencl, program);
    if (!opencl->has_subnormals && strstr(program->source, "float") && gpucc_first_warning_at(gpucc_state->site))
        gpucc_warning("the OpenCL device '%s' takes floats below FLT_MIN for zero", opencl->name);

    const bool has_stack = strstr(program->source, "GPUCC_STACK_BYTES");
    char options[256];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w -DGPUCC_STACK_BYTES=%zu -DGPUCC_NVIDIA=%u%s%s",
             has_stack ? gpucc_max(opencl->stack_bytes, GPUCC_DEVICE_ALIGNMENT) : 0, opencl->nvidia_generation,
             opencl->has[GPUCC_OPENCL_EXACT_DIVISION] ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             opencl->is_cpu ? " -DGPUCC_ON_CPU" : "");
    int error = 0;
    opencl_program built = cl->CreateProgramWithSource(opencl->context, 1, &program->source, NULL, &error);
    gpucc_check(error, "load a kernel");
    char *complaint =
        cl->BuildProgram(built, 1, &opencl->device, options, NULL, NULL) ? build_log(opencl, built) : NULL;
    if (!complaint) {
        if (program->built)
            cl->ReleaseKernel(program->built);
        program->built = cl->CreateKernel(built, program->name, &error);
        gpucc_check(error, "load a kernel");
        program->stack_bytes = has_stack ? opencl->stack_bytes : SIZE_MAX;
        ask_limits(opencl, program);
    }
    cl->ReleaseProgram(built);
    return complaint;
}

static void build(gpucc_opencl_program *program)
{
    const char *complaint = try_to_build(program);
    if (complaint)
        gpucc_error("the OpenCL device '%s' cannot build the kernel %s, which --emit-opencl prints:\n%s",
                    gpucc_opencl()->name, program->name, complaint);
}

static size_t volume(const unsigned sides[3])
{
    return (size_t)sides[0] * sides[1] * sides[2];
}

static void shrink(unsigned sides[3], size_t most)
{
    for (size_t axis = 0; axis < 3; axis++)
        while (sides[axis] > gpucc_opencl()->item_sizes[axis])
            sides[axis] /= 2;
    for (size_t axis = 3; axis-- > 0;)
        while (sides[axis] > 1 && volume(sides) > most)
            sides[axis] /= 2;
}

/* A kernel is asked only about a large group, as it may not be the one that runs, and building it takes long. */
void gpucc_opencl_fit_group(gpucc_opencl_program *program, unsigned sides[3])
{
    shrink(sides, gpucc_opencl()->group_size);
    if (volume(sides) > USUAL_GROUP_SIZE)
        build(program);
    if (program->built)
        shrink(sides, program->most_threads);
}

int gpucc_opencl_fits(gpucc_region *region, gpucc_opencl_program *program, const unsigned sides[3],
                      gpucc_size local_bytes)
{
    const struct gpucc_opencl *opencl = gpucc_opencl();
    unsigned fitted[3] = {sides[0], sides[1], sides[2]};
    shrink(fitted, opencl->group_size);
    char *complaint = volume(fitted) == volume(sides) ? try_to_build(program) : NULL;
    const char *obstacle = complaint ? "its compiler refuses it: "
                           : volume(fitted) < volume(sides) || volume(sides) > program->most_threads
                               ? "its work-groups are too small"
                           : program->local_bytes + local_bytes > opencl->local_bytes ? "its local memory is too small"
                                                                                      : NULL;
    if (obstacle && gpucc_first_warning_at(region->site))
        gpucc_warning("running a slower kernel than %s on '%s', as %s%s", program->name, opencl->name, obstacle,
                      complaint ? complaint : "");
    free(complaint);
    return !obstacle;
}

gpucc_size gpucc_opencl_local_memory_left(gpucc_opencl_program *program, gpucc_size local_bytes)
{
    build(program);
    const size_t all = gpucc_opencl()->local_bytes, used = program->local_bytes + local_bytes + ALIGNMENT_SLACK;
    return all - gpucc_min(used, all);
}

void *gpucc_stored_pointer(const volatile void *slot)
{
    const struct opencl_block *block = gpucc_opencl_block_of((uintptr_t)slot);
    void *pointer = NULL;
    if (block && (uintptr_t)slot - block->address <= block->size - sizeof pointer)
        gpucc_check(
            gpucc_state->backend->copy_to_host((void *)&pointer, gpucc_pointer((uintptr_t)slot), sizeof pointer),
            "read a pointer from the device");
    return pointer;
}

/* A pointer to no block is never followed. A compiler may take one that is counted from null for null, so only a kernel
 * that looks at its value gets it that way. */
static int set_pointer(const struct gpucc_opencl *opencl, const gpucc_opencl_program *program, unsigned index,
                       uintptr_t pointer, int64_t *offset)
{
    static const struct opencl_block null = {0};
    const struct opencl_block *block = gpucc_opencl_block_of(pointer);
    if (!block)
        block = pointer && !program->sees_addresses ? &opencl->stand_in : &null;
    *offset = (int64_t)(pointer - block->address);
    if (opencl->uses_svm && block != &null)
        return opencl->cl.SetKernelArgSVMPointer(program->built, index, gpucc_pointer(block->address));
    return opencl->cl.SetKernelArg(program->built, index, sizeof(opencl_buffer), (const void *)&block->buffer);
}

/* A kernel may reach any block of shared virtual memory, and the driver has to be told. */
static int offer_all_blocks(const struct gpucc_opencl *opencl, opencl_kernel kernel)
{
    LIST(uintptr_t) addresses = {0};
    APPEND(addresses, opencl->stand_in.address);
    for (size_t i = 0; i < opencl->blocks.count; i++)
        if (opencl->blocks.items[i].address)
            APPEND(addresses, opencl->blocks.items[i].address);
    const int error = opencl->cl.SetKernelExecInfo(kernel, OPENCL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                   addresses.count * sizeof(void *), addresses.items);
    free(addresses.items);
    return error;
}

static int set_arguments(const struct gpucc_opencl *opencl, const gpucc_opencl_program *program, size_t local_bytes,
                         const gpucc_opencl_argument *arguments, unsigned count)
{
    int64_t *offsets = gpucc_allocate((count + 1) * sizeof *offsets);
    size_t pointers = 0;
    int error = 0;
    for (unsigned i = 0; i < count && !error; i++)
        error = arguments[i].size
                    ? opencl->cl.SetKernelArg(program->built, i, arguments[i].size, arguments[i].address)
                    : set_pointer(opencl, program, i, (uintptr_t)arguments[i].address, &offsets[pointers++]);
    if (!error && pointers)
        error = opencl->cl.SetKernelArg(program->built, count++, pointers * sizeof *offsets, offsets);
    if (!error && count < program->parameter_count)
        error = opencl->cl.SetKernelArg(program->built, count, gpucc_max(local_bytes, LEAST_LOCAL_BYTES), NULL);
    if (!error && opencl->uses_svm)
        error = offer_all_blocks(opencl, program->built);
    free(offsets);
    return error;
}

void gpucc_opencl_launch(gpucc_region *region, gpucc_opencl_program *program, const unsigned grid[3],
                         const unsigned group[3], gpucc_size local_bytes, const gpucc_opencl_argument *arguments,
                         unsigned count)
{
    struct gpucc_opencl *opencl = gpucc_opencl();
    build(program);
    if (volume(group) > program->most_threads || program->local_bytes + local_bytes > opencl->local_bytes)
        gpucc_error("the kernel %s needs work-groups of %zu with %zu bytes of local memory, but the OpenCL device '%s' "
                    "gives it %zu with %zu",
                    program->name, volume(group), program->local_bytes + local_bytes, opencl->name,
                    program->most_threads, (size_t)opencl->local_bytes);
    gpucc_check(set_arguments(opencl, program, local_bytes, arguments, count), "pass a kernel its arguments");

    size_t in_group[3], in_all[3];
    for (size_t axis = 0; axis < 3; axis++) {
        in_group[axis] = group[axis];
        in_all[axis] = in_group[axis] * grid[axis];
    }
    gpucc_launching(region, program->name, (gpucc_index)volume(grid) * (gpucc_index)volume(group));
    if (opencl->last_kernel)
        opencl->cl.ReleaseEvent(opencl->last_kernel);
    opencl->last_kernel = NULL;
    gpucc_check(opencl->cl.EnqueueNDRangeKernel(opencl->queue, program->built, 3, NULL, in_all, in_group, 0, NULL,
                                                &opencl->last_kernel),
                "launch a kernel");
    gpucc_launched(region);
}
