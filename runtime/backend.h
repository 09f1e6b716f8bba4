/* The thin table of calls through which the runtime drives a device.
 *
 * The runtime holds its lock during every call, but the calls may come from any thread. Copies, fills and kernels run
 * in the order in which they were issued. A call that returns int gives 0, or a code for error_text. */
#ifndef GPUCC_BACKEND_H
#define GPUCC_BACKEND_H

#include "include/gpucc.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What allocate returns when the device is full. It is also cudaErrorMemoryAllocation. */
enum { GPUCC_OUT_OF_MEMORY = 2 };

/* Device addresses from allocate are multiples of this. */
enum { GPUCC_DEVICE_ALIGNMENT = 256 };

/* A matrix as BLAS takes it: by columns that are `leading` elements apart. */
typedef struct {
    const void *first;
    int leading;
    bool is_transposed;
} gpucc_blas_matrix;

struct gpucc_backend {
    /* Starts the device with this ordinal. Returns NULL if it is usable, else the reason. Called once, and first. */
    const char *(*probe)(int ordinal);
    const char *(*name)(void);
    unsigned (*multiprocessors)(void);
    unsigned (*threads_per_multiprocessor)(void);
    const char *(*error_text)(int error);

    /* The device is the host's CPU. It survives a fork, and its blocks are neither rounded up nor cached, so that
     * each is poisoned afresh and an overrun leaves its allocation. */
    bool emulated;
    bool is_opencl;

    /* Optional: makes the device current for the calling thread. Called each time the runtime's lock is taken. */
    int (*enter_thread)(void);

    int (*allocate)(void **device, size_t size);
    int (*release)(void *device);
    /* Optional: how much more could be allocated. */
    int (*free_memory)(size_t *size);
    /* Host memory that copies at full speed. It lasts as long as the process. */
    int (*allocate_pinned)(void **host, size_t size);

    /* On return the host's buffer is free again, or filled. Device addresses may lie anywhere inside a block. */
    int (*copy_to_device)(void *device, const void *host, size_t size);
    int (*copy_to_host)(void *host, const void *device, size_t size);
    int (*copy_on_device)(void *to, const void *from, size_t size);
    int (*fill)(void *device, int byte, size_t size);

    /* The error of the launch that this thread has just made, without waiting for the kernel. */
    int (*launch_error)(void);
    /* Waits for all work. A kernel's fault is reported here, or by whichever call waits first. */
    int (*synchronize)(void);
    /* Later kernels get at least this many bytes of stack a thread. */
    int (*set_stack_limit)(size_t bytes);

    /* A mark is the moment at which the device finishes the work issued so far. seconds_between waits for `stop`,
     * and frees both marks. */
    int (*mark_time)(void **mark);
    int (*seconds_between)(void *start, void *stop, double *seconds);

    /* The state's table may be that of a library from an earlier release, which ends here. Use the site's for these. */
    size_t (*shared_limit)(void);
    /* BLAS's gemm: `product`, of m rows and n columns, becomes a times b. Returns NULL, or why it did nothing. */
    const char *(*multiply)(size_t element_size, int m, int n, int k, gpucc_blas_matrix a, gpucc_blas_matrix b,
                            void *product);
    /* Optional: the most that the memory can move, and the most single-precision arithmetic, in a second. */
    void (*peak_rates)(double *bytes, double *operations);
    /* Optional: how many devices there are, or 0 if that cannot be told. It may be called before probe. */
    int (*count)(void);
    /* Of an emulated device only. */
    bool (*is_device_memory)(const void *address);

    /* Optional, all three or none: several devices. One can join if it runs the same code as the one that was probed.
     * All other calls go to the one that was last selected. A copy between two follows the work of both. */
    bool (*can_join)(int ordinal);
    int (*select)(int ordinal);
    int (*copy_between)(void *to, int to_ordinal, const void *from, int from_ordinal, size_t size);

    /* Optional, both or none: host memory that kernels and copies take for device memory. */
    int (*allocate_mapped)(void **memory, size_t size);
    int (*release_mapped)(void *memory);

    /* Optional, all three or none: copies that run beside the kernels, in any order. A batch may follow the work that
     * was issued before it was opened. finish_batch waits for that work and the copies, and frees the batch. */
    int (*open_batch)(void **batch, bool follows_work);
    int (*add_copy)(void *batch, void *to, const void *from, size_t size, bool goes_in);
    int (*finish_batch)(void *batch);

    /* Of an OpenCL device only: its context, which every copy of the runtime launches in. */
    struct gpucc_opencl *opencl;
};

#ifdef __cplusplus
}
#endif

#endif
