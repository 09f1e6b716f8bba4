/* The few calls of the CUDA runtime that the back end makes, so that it builds without CUDA's headers. A test compares
 * them with cuda_runtime_api.h. Its enumerations are unsigned here, as they are to GCC. */
#ifndef GPUCC_CUDART_H
#define GPUCC_CUDART_H

#include <stddef.h>

struct CUevent_st;
struct CUstream_st;

enum {
    CUDART_INSUFFICIENT_DRIVER = 35,
    CUDART_BY_ADDRESS = 4, /* the direction of a copy, where a device address may be mapped host memory */
    CUDART_STREAM_NON_BLOCKING = 1,
    CUDART_LIMIT_STACK_SIZE = 0,
    CUDART_CLOCK_RATE = 13,
    CUDART_MULTIPROCESSOR_COUNT = 16,
    CUDART_MEMORY_CLOCK_RATE = 36,
    CUDART_MEMORY_BUS_WIDTH = 37,
    CUDART_THREADS_PER_MULTIPROCESSOR = 39,
    CUDART_CAPABILITY_MAJOR = 75,
    CUDART_CAPABILITY_MINOR = 76,
    CUDART_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
    CUDART_EVENT_DISABLE_TIMING = 2,
    /* struct cudaDeviceProp changes with each release, but it starts with the name and is smaller than this. */
    CUDART_NAME_SIZE = 256,
    CUDART_PROPERTIES_SIZE = 4096
};

struct cudaDeviceProp;

const char *cudaGetErrorString(unsigned error);
unsigned cudaGetLastError(void);
unsigned cudaGetDeviceCount(int *count);
unsigned cudaGetDevice(int *device);
unsigned cudaSetDevice(int device);
unsigned cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device);
unsigned cudaDeviceGetAttribute(int *value, unsigned attribute, int device);
unsigned cudaDeviceGetLimit(size_t *value, unsigned limit);
unsigned cudaDeviceSetLimit(unsigned limit, size_t value);
unsigned cudaDeviceSynchronize(void);
unsigned cudaMalloc(void **device, size_t size);
unsigned cudaFree(void *device);
unsigned cudaMemGetInfo(size_t *available, size_t *total);
unsigned cudaMallocHost(void **host, size_t size);
unsigned cudaFreeHost(void *host);
unsigned cudaDeviceCanAccessPeer(int *can, int device, int peer);
unsigned cudaDeviceEnablePeerAccess(int peer, unsigned flags);
unsigned cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size);
unsigned cudaStreamCreateWithFlags(struct CUstream_st **stream, unsigned flags);
unsigned cudaStreamWaitEvent(struct CUstream_st *stream, struct CUevent_st *event, unsigned flags);
unsigned cudaMemcpy(void *to, const void *from, size_t size, unsigned kind);
unsigned cudaMemcpyAsync(void *to, const void *from, size_t size, unsigned kind, struct CUstream_st *stream);
unsigned cudaMemset(void *device, int byte, size_t size);
unsigned cudaEventCreateWithFlags(struct CUevent_st **event, unsigned flags);
unsigned cudaEventRecord(struct CUevent_st *event, struct CUstream_st *stream);
unsigned cudaEventSynchronize(struct CUevent_st *event);
unsigned cudaEventElapsedTime(float *milliseconds, struct CUevent_st *start, struct CUevent_st *stop);
unsigned cudaEventDestroy(struct CUevent_st *event);

#endif
