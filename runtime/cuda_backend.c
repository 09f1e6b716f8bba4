/* The back end for NVIDIA GPUs. Kernels go to the default stream. */
#include "state.h"

#include "cublas.h"
#include "cuda_copies.h"
#include "cudart.h"

#include <stdio.h>

static struct {
    int ordinal, multiprocessors, threads_per_multiprocessor;
    _Alignas(16) char properties[CUDART_PROPERTIES_SIZE];
    const void *pinned; /* the runtime's staging buffer */
} gpu;

static _Thread_local bool thread_has_device;

static const char *error_text(int error)
{
    return cudaGetErrorString((unsigned)error);
}

static int enter_thread(void)
{
    if (thread_has_device)
        return 0;
    thread_has_device = true;
    return (int)cudaSetDevice(gpu.ordinal);
}

static const char *probe(int ordinal)
{
    static char reason[96];
    int count = 0;
    unsigned error = cudaGetDeviceCount(&count);
    if (error == CUDART_INSUFFICIENT_DRIVER)
        return "the NVIDIA driver is missing, or older than this program's CUDA";
    if (!error && ordinal >= count) {
        snprintf(reason, sizeof reason, "there is no device %d, as CUDA finds %d", ordinal, count);
        return reason;
    }
    gpu.ordinal = ordinal;
    if (!error)
        error = (unsigned)enter_thread();
    if (!error)
        error = cudaFree(NULL); /* makes the context, which fails if another process has the GPU to itself */
    if (!error)
        error = cudaGetDeviceProperties((struct cudaDeviceProp *)gpu.properties, ordinal);
    if (!error)
        error = cudaDeviceGetAttribute(&gpu.multiprocessors, CUDART_MULTIPROCESSOR_COUNT, ordinal);
    if (!error)
        error = cudaDeviceGetAttribute(&gpu.threads_per_multiprocessor, CUDART_THREADS_PER_MULTIPROCESSOR, ordinal);
    return error ? cudaGetErrorString(error) : NULL;
}

static int count_devices(void)
{
    int count = 0;
    return cudaGetDeviceCount(&count) ? 0 : count;
}

static const char *name(void)
{
    gpu.properties[CUDART_NAME_SIZE - 1] = '\0';
    return gpu.properties;
}

static unsigned multiprocessors(void)
{
    return (unsigned)gpu.multiprocessors;
}

static unsigned threads_per_multiprocessor(void)
{
    return (unsigned)gpu.threads_per_multiprocessor;
}

/* Another copy of the runtime may have started the device. */
static size_t shared_limit(void)
{
    static int bytes;
    int ordinal = 0;
    if (!bytes && !cudaGetDevice(&ordinal))
        cudaDeviceGetAttribute(&bytes, CUDART_SHARED_MEMORY_PER_BLOCK_OPTIN, ordinal);
    return (size_t)bytes;
}

/* 0 if the device does not say. */
static int attribute(unsigned which)
{
    int value = 0;
    if (cudaDeviceGetAttribute(&value, which, gpu.ordinal))
        cudaGetLastError(); /* or the next launch would get the blame */
    return value;
}

/* Clocks are in kHz. Memory moves data on both edges of its clock, and a multiply-add is two operations. */
static void peak_rates(double *bytes, double *operations)
{
    const int major = attribute(CUDART_CAPABILITY_MAJOR), minor = attribute(CUDART_CAPABILITY_MINOR);
    const int lanes = major == 7 || ((major == 6 || major == 8) && minor == 0) ? 64 : 128;
    *bytes = 2e3 * attribute(CUDART_MEMORY_CLOCK_RATE) * attribute(CUDART_MEMORY_BUS_WIDTH) / 8;
    *operations = 2e3 * attribute(CUDART_CLOCK_RATE) * gpu.multiprocessors * lanes;
}

static int allocate(void **device, size_t size)
{
    const unsigned error = cudaMalloc(device, size);
    if (error == GPUCC_OUT_OF_MEMORY)
        cudaGetLastError(); /* or the next launch would get the blame */
    return (int)error;
}

static int release(void *device)
{
    return (int)cudaFree(device);
}

static int free_memory(size_t *size)
{
    size_t total = 0;
    return (int)cudaMemGetInfo(size, &total);
}

static int allocate_pinned(void **host, size_t size)
{
    const unsigned error = cudaMallocHost(host, size);
    if (!error)
        gpu.pinned = *host;
    return (int)error;
}

/* With unified addressing, which every 64-bit CUDA has, kernels reach pinned memory at its own address. */
static int allocate_mapped(void **memory, size_t size)
{
    return (int)cudaMallocHost(memory, size);
}

static int release_mapped(void *memory)
{
    const unsigned error = cudaDeviceSynchronize();
    return (int)(error ? error : cudaFreeHost(memory));
}

static int copy_to_device(void *device, const void *host, size_t size)
{
    return host == gpu.pinned ? (int)cudaMemcpy(device, host, size, CUDART_BY_ADDRESS)
                              : gpucc_cuda_copy(device, host, size, true);
}

static int copy_to_host(void *host, const void *device, size_t size)
{
    return host == gpu.pinned ? (int)cudaMemcpy(host, device, size, CUDART_BY_ADDRESS)
                              : gpucc_cuda_copy(host, device, size, false);
}

static int copy_on_device(void *to, const void *from, size_t size)
{
    return (int)cudaMemcpy(to, from, size, CUDART_BY_ADDRESS);
}

static bool can_join(int ordinal)
{
    int count = 0, major = 0, minor = 0;
    return !cudaGetDeviceCount(&count) && ordinal < count &&
           !cudaDeviceGetAttribute(&major, CUDART_CAPABILITY_MAJOR, ordinal) &&
           !cudaDeviceGetAttribute(&minor, CUDART_CAPABILITY_MINOR, ordinal) &&
           major == attribute(CUDART_CAPABILITY_MAJOR) && minor == attribute(CUDART_CAPABILITY_MINOR);
}

static int select_device(int ordinal)
{
    return (int)cudaSetDevice(ordinal);
}

/* `to_ordinal` is selected. Without access to its peer, the driver copies by way of the host. */
static int copy_between(void *to, int to_ordinal, const void *from, int from_ordinal, size_t size)
{
    static bool is_tried[MAX_DEVICES][MAX_DEVICES];
    int can = 0;
    if (to_ordinal == from_ordinal)
        return copy_on_device(to, from, size);
    if (to_ordinal < MAX_DEVICES && from_ordinal < MAX_DEVICES && !is_tried[to_ordinal][from_ordinal]) {
        is_tried[to_ordinal][from_ordinal] = true;
        if (cudaDeviceCanAccessPeer(&can, to_ordinal, from_ordinal) ||
            (can && cudaDeviceEnablePeerAccess(from_ordinal, 0)))
            cudaGetLastError(); /* or the next launch would get the blame */
    }
    return (int)cudaMemcpyPeer(to, to_ordinal, from, from_ordinal, size);
}

static int fill(void *device, int byte, size_t size)
{
    return (int)cudaMemset(device, byte, size);
}

static int launch_error(void)
{
    return (int)cudaGetLastError();
}

static int synchronize(void)
{
    return (int)cudaDeviceSynchronize();
}

static int set_stack_limit(size_t bytes)
{
    size_t limit = 0;
    const unsigned error = cudaDeviceGetLimit(&limit, CUDART_LIMIT_STACK_SIZE);
    return (int)(error || bytes <= limit ? error : cudaDeviceSetLimit(CUDART_LIMIT_STACK_SIZE, bytes));
}

static int mark_time(void **mark)
{
    struct CUevent_st *event = NULL;
    const unsigned error = cudaEventCreateWithFlags(&event, 0);
    *mark = event;
    return (int)(error ? error : cudaEventRecord(event, NULL));
}

static int seconds_between(void *start, void *stop, double *seconds)
{
    float milliseconds = 0;
    unsigned error = cudaEventSynchronize(stop);
    if (!error)
        error = cudaEventElapsedTime(&milliseconds, start, stop);
    if (!error)
        error = cudaEventDestroy(start);
    if (!error)
        error = cudaEventDestroy(stop);
    *seconds = (double)milliseconds / 1000;
    return (int)error;
}

const gpucc_backend gpucc_cuda_backend = {
    .probe = probe,
    .count = count_devices,
    .name = name,
    .multiprocessors = multiprocessors,
    .threads_per_multiprocessor = threads_per_multiprocessor,
    .error_text = error_text,
    .enter_thread = enter_thread,
    .allocate = allocate,
    .release = release,
    .free_memory = free_memory,
    .allocate_pinned = allocate_pinned,
    .copy_to_device = copy_to_device,
    .copy_to_host = copy_to_host,
    .copy_on_device = copy_on_device,
    .fill = fill,
    .launch_error = launch_error,
    .synchronize = synchronize,
    .set_stack_limit = set_stack_limit,
    .mark_time = mark_time,
    .seconds_between = seconds_between,
    .shared_limit = shared_limit,
    .multiply = gpucc_cublas_multiply,
    .peak_rates = peak_rates,
    .can_join = can_join,
    .select = select_device,
    .copy_between = copy_between,
    .allocate_mapped = allocate_mapped,
    .release_mapped = release_mapped,
    .open_batch = gpucc_cuda_open_batch,
    .add_copy = gpucc_cuda_add_copy,
    .finish_batch = gpucc_cuda_finish_batch,
};
