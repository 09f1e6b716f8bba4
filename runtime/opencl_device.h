/* What the files of the OpenCL back end share. */
#ifndef GPUCC_OPENCL_DEVICE_H
#define GPUCC_OPENCL_DEVICE_H

#include "state.h"

#include "include/gpucc_opencl_runtime.h"
#include "opencl_api.h"

struct opencl_block {
    uintptr_t address; /* 0 in a free entry */
    size_t size;
    bool is_on_host;
    opencl_buffer buffer; /* NULL in shared virtual memory */
};

struct gpucc_opencl {
    struct opencl_calls cl;
    opencl_device device;
    opencl_context context;
    opencl_queue queue;
    char name[128];
    bool is_cpu, has[GPUCC_OPENCL_NEEDS], has_subnormals;
    unsigned compute_units, nvidia_generation;
    size_t group_size, item_sizes[3];
    uint64_t global_bytes, local_bytes;

    bool uses_svm;
    LIST(struct opencl_block) blocks;
    size_t bytes_allocated;
    struct opencl_block stand_in; /* what a pointer that leads to no block is counted from */
    size_t stack_bytes;
    opencl_event last_kernel;
};

/* Another copy of the runtime may have started the device. */
static inline struct gpucc_opencl *gpucc_opencl(void)
{
    return gpucc_state->backend->opencl;
}

/* opencl_probe.c. Returns NULL if the device is usable, else the reason. */
const char *gpucc_opencl_start(struct gpucc_opencl *opencl, int ordinal);
/* The GPUs; or with none, the one other device that would be used. No MPI rank should get a CPU beside a GPU. */
int gpucc_opencl_count(void);
const char *gpucc_opencl_error_text(int error);

/* opencl_backend.c. The block that a device address belongs to, or NULL. */
const struct opencl_block *gpucc_opencl_block_of(uintptr_t address);

#endif
