/* The emulator as one of the runtime's back ends. All its work is done by the time that a call returns,
 * but for the copies of a batch, which wait as long as they may.
 *
 * The program and each shared library have a copy of the emulator. Each copy runs its own module's kernels, and the
 * one that the runtime started first holds the device memory of all. */
#include "../state.h"
#include "fault.h"
#include "memory.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A small device: enough blocks to exercise the code that combines them, and few enough to be quick. */
enum { MULTIPROCESSORS = 4, THREADS_PER_MULTIPROCESSOR = 1024, SHARED_LIMIT = 99 << 10 };

/* CUDA's limit on a thread's local memory. A fiber's stack has room to spare for it. */
enum { MAX_STACK = 512 * 1024 };

static const char *probe(int ordinal)
{
    (void)ordinal;
    return NULL;
}

static const char *name(void)
{
    return "emulator";
}

static unsigned multiprocessors(void)
{
    return MULTIPROCESSORS;
}

static unsigned threads_per_multiprocessor(void)
{
    return THREADS_PER_MULTIPROCESSOR;
}

static const char *error_text(int error)
{
    if (error == GPUCC_OUT_OF_MEMORY)
        return "out of memory";
    const gpucc_site *kernel = gpucc_state->running.site;
    if (gpucc_emu_status() == 0 && kernel && kernel->backend != &gpucc_emu_backend)
        return kernel->backend->error_text(error);
    return gpucc_emu_fault_text();
}

static int allocate(void **device, size_t size)
{
    return gpucc_emu_allocate(device, size, "device memory");
}

static int allocate_pinned(void **host, size_t size)
{
    *host = malloc(size);
    return *host ? 0 : GPUCC_OUT_OF_MEMORY;
}

static int copy_to_device(void *device, const void *host, size_t size)
{
    const int error = gpucc_emu_check_range(device, size);
    if (!error)
        memcpy(device, host, size);
    return error;
}

static int copy_to_host(void *host, const void *device, size_t size)
{
    const int error = gpucc_emu_check_range(device, size);
    if (!error)
        memcpy(host, device, size);
    return error;
}

static int copy_on_device(void *to, const void *from, size_t size)
{
    const int error = gpucc_emu_check_range(from, size);
    return error ? error : copy_to_device(to, from, size);
}

static bool can_join(int ordinal)
{
    (void)ordinal;
    return true;
}

static int select_device(int ordinal)
{
    (void)ordinal;
    return 0;
}

static int copy_between(void *to, int to_ordinal, const void *from, int from_ordinal, size_t size)
{
    (void)to_ordinal;
    (void)from_ordinal;
    return copy_on_device(to, from, size);
}

struct waiting_copy {
    void *to;
    const void *from;
    size_t size;
    bool goes_in;
};

struct batch {
    LIST(struct waiting_copy) copies;
};

static int open_batch(void **batch, bool follows_work)
{
    (void)follows_work;
    *batch = gpucc_allocate(sizeof(struct batch));
    return 0;
}

static int add_copy(void *batch, void *to, const void *from, size_t size, bool goes_in)
{
    APPEND(((struct batch *)batch)->copies, (struct waiting_copy){to, from, size, goes_in});
    return 0;
}

static int finish_batch(void *batch)
{
    struct batch *finished = batch;
    int error = 0;
    for (size_t i = 0; i < finished->copies.count && !error; i++) {
        const struct waiting_copy copy = finished->copies.items[i];
        error = (copy.goes_in ? copy_to_device : copy_to_host)(copy.to, copy.from, copy.size);
    }
    free(finished->copies.items);
    free(finished);
    return error;
}

static int fill(void *device, int byte, size_t size)
{
    const int error = gpucc_emu_check_range(device, size);
    if (!error)
        memset(device, byte, size);
    return error;
}

static int set_stack_limit(size_t bytes)
{
    if (bytes > MAX_STACK)
        return gpucc_emu_fault("invalid request for %zu bytes of stack: a thread has at most %d", bytes, MAX_STACK);
    return 0;
}

static int mark_time(void **mark)
{
    struct timespec *now = malloc(sizeof *now);
    if (!now)
        return GPUCC_OUT_OF_MEMORY;
    clock_gettime(CLOCK_MONOTONIC, now);
    *mark = now;
    return 0;
}

static int seconds_between(void *start, void *stop, double *seconds)
{
    const struct timespec *from = start, *to = stop;
    *seconds = (double)(to->tv_sec - from->tv_sec) + 1e-9 * (double)(to->tv_nsec - from->tv_nsec);
    free(start);
    free(stop);
    return 0;
}

static size_t shared_limit(void)
{
    return SHARED_LIMIT;
}

static double element_of(gpucc_blas_matrix matrix, size_t size, size_t row, size_t column)
{
    const size_t at =
        matrix.is_transposed ? row * (size_t)matrix.leading + column : column * (size_t)matrix.leading + row;
    return size == sizeof(float) ? ((const float *)matrix.first)[at] : ((const double *)matrix.first)[at];
}

static const char *multiply(size_t element_size, int m, int n, int k, gpucc_blas_matrix a, gpucc_blas_matrix b,
                            void *product)
{
    for (size_t at = 0; at < (size_t)m * (size_t)n; at++) {
        double sum = 0;
        for (size_t step = 0; step < (size_t)k; step++)
            sum +=
                element_of(a, element_size, at % (size_t)m, step) * element_of(b, element_size, step, at / (size_t)m);
        if (element_size == sizeof(float))
            ((float *)product)[at] = (float)sum;
        else
            ((double *)product)[at] = sum;
    }
    return NULL;
}

const gpucc_backend gpucc_emu_backend = {
    .probe = probe,
    .name = name,
    .multiprocessors = multiprocessors,
    .threads_per_multiprocessor = threads_per_multiprocessor,
    .error_text = error_text,
    .emulated = true,
    .allocate = allocate,
    .release = gpucc_emu_release,
    .allocate_pinned = allocate_pinned,
    .copy_to_device = copy_to_device,
    .copy_to_host = copy_to_host,
    .copy_on_device = copy_on_device,
    .fill = fill,
    .launch_error = gpucc_emu_status,
    .synchronize = gpucc_emu_check_guards,
    .set_stack_limit = set_stack_limit,
    .mark_time = mark_time,
    .seconds_between = seconds_between,
    .shared_limit = shared_limit,
    .multiply = multiply,
    .is_device_memory = gpucc_emu_is_device_memory,
    .can_join = can_join,
    .select = select_device,
    .copy_between = copy_between,
    .allocate_mapped = allocate,
    .release_mapped = gpucc_emu_release,
    .open_batch = open_batch,
    .add_copy = add_copy,
    .finish_batch = finish_batch,
};
