// The CUDA back end on a mock of the CUDA runtime, whose asynchronous copies happen as late as they may.
// RUN: %build/test/unit/runtime_cuda 2>&1 | FileCheck %s
// CHECK: user.c:12: warning: no usable GPU (a forked process cannot use its parent's GPU)
// With nvcc, the back end's own declarations must agree with CUDA's header, and its calls must link.
// RUN: %if nvcc %{ nvcc -DREAL_CUDA -D_GNU_SOURCE -I%root %s -L%build/lib/gpu-cc -lgpucc -o %t && %t %}
#ifdef REAL_CUDA
#include <cuda_runtime_api.h>
#endif

#include "runtime_support.h"

#include "runtime/cudart.h"

#include <sys/wait.h>
#include <unistd.h>

enum { N = 2500001 }; // several chunks for each worker, and an odd piece

#ifdef REAL_CUDA

#define SAME(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #theirs)
SAME(GPUCC_OUT_OF_MEMORY, cudaErrorMemoryAllocation);
SAME(CUDART_INSUFFICIENT_DRIVER, cudaErrorInsufficientDriver);
SAME(CUDART_BY_ADDRESS, cudaMemcpyDefault);
SAME(CUDART_STREAM_NON_BLOCKING, cudaStreamNonBlocking);
SAME(CUDART_LIMIT_STACK_SIZE, cudaLimitStackSize);
SAME(CUDART_MULTIPROCESSOR_COUNT, cudaDevAttrMultiProcessorCount);
SAME(CUDART_THREADS_PER_MULTIPROCESSOR, cudaDevAttrMaxThreadsPerMultiProcessor);
SAME(CUDART_SHARED_MEMORY_PER_BLOCK_OPTIN, cudaDevAttrMaxSharedMemoryPerBlockOptin);
SAME(CUDART_CLOCK_RATE, cudaDevAttrClockRate);
SAME(CUDART_MEMORY_CLOCK_RATE, cudaDevAttrMemoryClockRate);
SAME(CUDART_MEMORY_BUS_WIDTH, cudaDevAttrGlobalMemoryBusWidth);
SAME(CUDART_CAPABILITY_MAJOR, cudaDevAttrComputeCapabilityMajor);
SAME(CUDART_CAPABILITY_MINOR, cudaDevAttrComputeCapabilityMinor);
SAME(CUDART_EVENT_DISABLE_TIMING, cudaEventDisableTiming);
SAME(CUDART_NAME_SIZE, sizeof((struct cudaDeviceProp *)0)->name);
SAME(0, offsetof(struct cudaDeviceProp, name));
_Static_assert(sizeof(struct cudaDeviceProp) <= CUDART_PROPERTIES_SIZE, "cudaDeviceProp");

/* Where there is a GPU, an array goes there and back. */
int main(void)
{
    int *from = new_ints(N), *to = calloc(N, sizeof(int));
    site.backend = &gpucc_cuda_backend;
    gpucc_region *region = gpucc_begin(&site);
    if (!region)
        return gpucc_state->mode != ON_HOST;
    const gpucc_array *in = use(region, from, GPUCC_READ, 0, N), *out = use(region, to, GPUCC_OVERWRITE, 0, N);
    gpucc_upload(region);
    CHECK(site.backend->copy_on_device(gpucc_device(out), gpucc_device(in), N * sizeof(int)) == 0);
    gpucc_end(region);
    CHECK(counts_from(to, N, 0));
    return 0;
}

#else

struct CUevent_st {
    size_t copies_before;
};

static struct copy {
    void *to;
    const void *from;
    size_t size;
} queue[512];
static size_t queued, finished, allocations, waits, peers_enabled, peer_bytes;
static _Thread_local int selected;

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;

static unsigned finish(size_t count)
{
    pthread_mutex_lock(&queue_lock);
    for (; finished < count; finished++)
        memcpy(queue[finished].to, queue[finished].from, queue[finished].size);
    pthread_mutex_unlock(&queue_lock);
    return 0;
}

// clang-format off
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)
#pragma GCC diagnostic ignored "-Wunused-parameter"
const char *cudaGetErrorString(unsigned error) { return "mock error"; }
unsigned cudaGetLastError(void) { return 0; }
unsigned cudaGetDeviceCount(int *count) { *count = 2; return 0; }
unsigned cudaGetDevice(int *device) { *device = selected; return 0; }
unsigned cudaSetDevice(int device) { selected = device; return 0; }
unsigned cudaDeviceCanAccessPeer(int *can, int device, int peer) { *can = 1; return 0; }
unsigned cudaDeviceEnablePeerAccess(int peer, unsigned flags) { peers_enabled += peer != selected; return 0; }
unsigned cudaStreamCreateWithFlags(struct CUstream_st **stream, unsigned flags) { *stream = (void *)queue; return 0; }
unsigned cudaStreamWaitEvent(struct CUstream_st *stream, struct CUevent_st *event, unsigned flags) { return 0; }
unsigned cudaFreeHost(void *host) { free(host); return 0; }
unsigned cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) { return 0; }
unsigned cudaDeviceGetAttribute(int *value, unsigned attribute, int device) { *value = 1024; return 0; }
unsigned cudaDeviceGetLimit(size_t *value, unsigned limit) { return 0; }
unsigned cudaDeviceSetLimit(unsigned limit, size_t value) { return 0; }
unsigned cudaDeviceSynchronize(void) { waits++; return finish(queued); }
unsigned cudaMalloc(void **device, size_t size) { allocations++; return posix_memalign(device, 256, size); }
unsigned cudaFree(void *device) { finish(queued); free(device); return 0; }
unsigned cudaMemGetInfo(size_t *available, size_t *total) { *available = *total = 1 << 30; return 0; }
unsigned cudaMallocHost(void **host, size_t size) { return posix_memalign(host, 256, size); }
unsigned cudaMemset(void *device, int byte, size_t size) { finish(queued); memset(device, byte, size); return 0; }
unsigned cudaEventSynchronize(struct CUevent_st *event) { return finish(event->copies_before); }
unsigned cudaEventElapsedTime(float *milliseconds, struct CUevent_st *start, struct CUevent_st *stop) { return 0; }
unsigned cudaEventDestroy(struct CUevent_st *event) { free(event); return 0; }
// clang-format on

unsigned cudaMemcpyAsync(void *to, const void *from, size_t size, unsigned kind, struct CUstream_st *stream)
{
    pthread_mutex_lock(&queue_lock);
    CHECK(queued < sizeof queue / sizeof queue[0]);
    queue[queued++] = (struct copy){to, from, size};
    pthread_mutex_unlock(&queue_lock);
    return 0;
}

unsigned cudaMemcpy(void *to, const void *from, size_t size, unsigned kind)
{
    cudaMemcpyAsync(to, from, size, kind, NULL);
    return finish(queued);
}

unsigned cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size)
{
    CHECK(to_device == selected && from_device != selected);
    peer_bytes += size;
    return cudaMemcpy(to, from, size, CUDART_BY_ADDRESS);
}

unsigned cudaEventCreateWithFlags(struct CUevent_st **event, unsigned flags)
{
    *event = calloc(1, sizeof **event);
    return 0;
}

unsigned cudaEventRecord(struct CUevent_st *event, struct CUstream_st *stream)
{
    pthread_mutex_lock(&queue_lock);
    event->copies_before = queued;
    pthread_mutex_unlock(&queue_lock);
    return 0;
}
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)

static void add_one(bool keep, int *a)
{
    gpucc_region *region = begin(keep);
    const gpucc_array *array = use(region, a, GPUCC_READ | GPUCC_OVERWRITE, 0, N);
    gpucc_upload(region);
    gpucc_launching(region, "add_one", N);
    finish(queued);
    for (int *device = gpucc_device(array), i = 0; i < N; i++)
        device[i]++;
    gpucc_end(region);
}

static void add_one_on_all_devices(int *a)
{
    gpucc_region *region = begin(true);
    gpucc_array *array = use(region, a, GPUCC_READ | GPUCC_OVERWRITE, 0, N);
    CHECK(gpucc_must_split(region, N, GPUCC_ALL_DEVICES, 0));
    gpucc_add_subscript(array, GPUCC_READ | GPUCC_WRITE, "t", NULL);
    gpucc_upload(region);
    int pieces = 0;
    for (gpucc_index start, size; gpucc_next_piece(region, &start, &size); pieces++) {
        CHECK(selected == pieces);
        finish(queued);
        for (int *device = gpucc_device(array); size > 0; size--)
            device[start++]++;
    }
    gpucc_end(region);
    CHECK(pieces == 2 && selected == 0);
}

int main(void)
{
    static int a[N];
    int status;
    site.backend = &gpucc_cuda_backend;
    add_one(false, count_up(a, N));
    CHECK(counts_from(a, N, 1) && waits == 1);
    gpucc_async();
    add_one(true, a);
    CHECK(allocations == 1 && waits == 1);

    const pid_t child = fork();
    if (child == 0)
        _exit(!counts_from(a, N, 2) || gpucc_begin(&site) || gpucc_begin(&site));
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    add_one(false, a);
    CHECK(counts_from(a, N, 3));

    // The host waits only when it could tell, and for `async` not even then.
    const size_t before = waits;
    add_one(true, a);
    add_one(true, a);
    CHECK(waits == before);
    gpucc_host_reads_clock();
    CHECK(waits == before + 1);
    gpucc_async();
    add_one(true, a);
    gpucc_host_reads_clock();
    CHECK(waits == before + 1);
    add_one(true, a);
    gpucc_host_unknown();
    CHECK(waits == before + 2 && counts_from(a, N, 7));

    // With no GPUCC_DEVICES, `all` finds the second GPU, which takes its half from the first, and gives it back.
    add_one(true, a);
    add_one_on_all_devices(a);
    add_one_on_all_devices(a);
    add_one(false, a);
    CHECK(counts_from(a, N, 11) && peers_enabled == 2 && peer_bytes == N / 2 * sizeof(int) * 2);
    return 0;
}

#endif
