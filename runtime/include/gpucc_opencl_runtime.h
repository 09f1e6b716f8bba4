/* What launchers call to build and run an OpenCL kernel. gpucc_opencl.h wraps it. */
#ifndef GPUCC_OPENCL_RUNTIME_H
#define GPUCC_OPENCL_RUNTIME_H

#include "gpucc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a device may lack. */
enum {
    GPUCC_OPENCL_DOUBLES,
    GPUCC_OPENCL_EXACT_DIVISION, /* and square roots, of floats */
    GPUCC_OPENCL_WIDE_ATOMICS,
    GPUCC_OPENCL_SVM,
    GPUCC_OPENCL_NEEDS
};

/* One kernel, which is built when it is first wanted. */
typedef struct {
    const char *name, *source;
    const char *needed_at[GPUCC_OPENCL_NEEDS]; /* the C's file:line; or NULL */
    int sees_addresses;                        /* It takes a pointer for a number. */

    void *built;
    gpucc_size stack_bytes, most_threads, local_bytes;
    unsigned parameter_count;
} gpucc_opencl_program;

typedef struct {
    const void *address; /* a device pointer if `size` is 0, else that of a value */
    gpucc_size size;
} gpucc_opencl_argument;

/* Device memory is of one kind throughout, so code that needs shared virtual memory says so before main. */
void gpucc_opencl_wants_svm(void);

/* Halves a work-group's sides until the device, and the kernel, can have it. */
void gpucc_opencl_fit_group(gpucc_opencl_program *program, unsigned sides[3]);
/* Whether the kernel can run in groups of just this shape, with this much more local memory. If not, it says so. */
int gpucc_opencl_fits(gpucc_region *region, gpucc_opencl_program *program, const unsigned sides[3],
                      gpucc_size local_bytes);
/* What a work-group may still have, beyond the kernel's own and this much. */
gpucc_size gpucc_opencl_local_memory_left(gpucc_opencl_program *program, gpucc_size local_bytes);
/* The pointer that the device has at this device address; NULL if there is no such memory. */
void *gpucc_stored_pointer(const volatile void *slot);

/* Each device pointer becomes a buffer, and their offsets follow as one more argument. Then comes the local memory, if
 * the kernel takes any. */
void gpucc_opencl_launch(gpucc_region *region, gpucc_opencl_program *program, const unsigned grid[3],
                         const unsigned group[3], gpucc_size local_bytes, const gpucc_opencl_argument *arguments,
                         unsigned count);

#ifdef __cplusplus
}
#endif

#endif
