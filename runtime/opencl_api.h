/* The part of the OpenCL API that the runtime uses, so that building it needs no headers, and running it no library
 * until the first directive. test/opencl/api.test compares these with Khronos's. */
#ifndef GPUCC_OPENCL_API_H
#define GPUCC_OPENCL_API_H

#include <stddef.h>
#include <stdint.h>

#define OPENCL_CONSTANTS(X)                       \
    X(DEVICE_TYPE_CPU, 1 << 1)                    \
    X(DEVICE_TYPE_GPU, 1 << 2)                    \
    X(DEVICE_TYPE_ACCELERATOR, 1 << 3)            \
    X(DEVICE_TYPE, 0x1000)                        \
    X(DEVICE_MAX_COMPUTE_UNITS, 0x1002)           \
    X(DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)         \
    X(DEVICE_MAX_WORK_ITEM_SIZES, 0x1005)         \
    X(DEVICE_ADDRESS_BITS, 0x100D)                \
    X(DEVICE_SINGLE_FP_CONFIG, 0x101B)            \
    X(DEVICE_GLOBAL_MEM_SIZE, 0x101F)             \
    X(DEVICE_LOCAL_MEM_SIZE, 0x1023)              \
    X(DEVICE_ENDIAN_LITTLE, 0x1026)               \
    X(DEVICE_NAME, 0x102B)                        \
    X(DEVICE_EXTENSIONS, 0x1030)                  \
    X(DEVICE_SVM_CAPABILITIES, 0x1053)            \
    X(DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, 0x4000) \
    X(DEVICE_SVM_COARSE_GRAIN_BUFFER, 1 << 0)     \
    X(FP_DENORM, 1 << 0)                          \
    X(FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 1 << 7)   \
    X(QUEUE_PROFILING_ENABLE, 1 << 1)             \
    X(MEM_READ_WRITE, 1 << 0)                     \
    X(MEM_ALLOC_HOST_PTR, 1 << 4)                 \
    X(MAP_READ, 1 << 0)                           \
    X(MAP_WRITE, 1 << 1)                          \
    X(PROGRAM_BUILD_LOG, 0x1183)                  \
    X(KERNEL_NUM_ARGS, 0x1191)                    \
    X(KERNEL_WORK_GROUP_SIZE, 0x11B0)             \
    X(KERNEL_LOCAL_MEM_SIZE, 0x11B2)              \
    X(KERNEL_EXEC_INFO_SVM_PTRS, 0x11B6)          \
    X(PROFILING_COMMAND_START, 0x1282)            \
    X(PROFILING_COMMAND_END, 0x1283)              \
    X(MEM_OBJECT_ALLOCATION_FAILURE, -4)          \
    X(OUT_OF_RESOURCES, -5)                       \
    X(OUT_OF_HOST_MEMORY, -6)                     \
    X(INVALID_COMMAND_QUEUE, -36)                 \
    X(INVALID_MEM_OBJECT, -38)                    \
    X(INVALID_WORK_GROUP_SIZE, -54)               \
    X(INVALID_BUFFER_SIZE, -61)

#define X(name, value) OPENCL_##name = (value),
enum { OPENCL_CONSTANTS(X) };
#undef X

typedef struct _cl_platform_id *opencl_platform;
typedef struct _cl_device_id *opencl_device;
typedef struct _cl_context *opencl_context;
typedef struct _cl_command_queue *opencl_queue;
typedef struct _cl_mem *opencl_buffer;
typedef struct _cl_program *opencl_program;
typedef struct _cl_kernel *opencl_kernel;
typedef struct _cl_event *opencl_event;

/* The events that a command waits for, and its own. */
#define OPENCL_EVENTS unsigned, const opencl_event *, opencl_event *
/* What to ask, the room for the answer, the answer, and its size. */
#define OPENCL_QUESTION unsigned, size_t, void *, size_t *

#define OPENCL_FUNCTIONS(X)                                                                                            \
    X(int, GetPlatformIDs, unsigned, opencl_platform *, unsigned *)                                                    \
    X(int, GetDeviceIDs, opencl_platform, uint64_t, unsigned, opencl_device *, unsigned *)                             \
    X(int, GetDeviceInfo, opencl_device, OPENCL_QUESTION)                                                              \
    X(opencl_context, CreateContext, const intptr_t *, unsigned, const opencl_device *,                                \
      void (*)(const char *, const void *, size_t, void *), void *, int *)                                             \
    X(opencl_queue, CreateCommandQueue, opencl_context, opencl_device, uint64_t, int *)                                \
    X(opencl_buffer, CreateBuffer, opencl_context, uint64_t, size_t, void *, int *)                                    \
    X(int, ReleaseMemObject, opencl_buffer)                                                                            \
    X(void *, EnqueueMapBuffer, opencl_queue, opencl_buffer, unsigned, uint64_t, size_t, size_t, OPENCL_EVENTS, int *) \
    X(int, EnqueueWriteBuffer, opencl_queue, opencl_buffer, unsigned, size_t, size_t, const void *, OPENCL_EVENTS)     \
    X(int, EnqueueReadBuffer, opencl_queue, opencl_buffer, unsigned, size_t, size_t, void *, OPENCL_EVENTS)            \
    X(int, EnqueueCopyBuffer, opencl_queue, opencl_buffer, opencl_buffer, size_t, size_t, size_t, OPENCL_EVENTS)       \
    X(int, EnqueueFillBuffer, opencl_queue, opencl_buffer, const void *, size_t, size_t, size_t, OPENCL_EVENTS)        \
    X(opencl_program, CreateProgramWithSource, opencl_context, unsigned, const char **, const size_t *, int *)         \
    X(int, BuildProgram, opencl_program, unsigned, const opencl_device *, const char *,                                \
      void (*)(opencl_program, void *), void *)                                                                        \
    X(int, GetProgramBuildInfo, opencl_program, opencl_device, OPENCL_QUESTION)                                        \
    X(int, ReleaseProgram, opencl_program)                                                                             \
    X(opencl_kernel, CreateKernel, opencl_program, const char *, int *)                                                \
    X(int, ReleaseKernel, opencl_kernel)                                                                               \
    X(int, GetKernelInfo, opencl_kernel, OPENCL_QUESTION)                                                              \
    X(int, GetKernelWorkGroupInfo, opencl_kernel, opencl_device, OPENCL_QUESTION)                                      \
    X(int, SetKernelArg, opencl_kernel, unsigned, size_t, const void *)                                                \
    X(int, EnqueueNDRangeKernel, opencl_queue, opencl_kernel, unsigned, const size_t *, const size_t *,                \
      const size_t *, OPENCL_EVENTS)                                                                                   \
    X(int, Flush, opencl_queue)                                                                                        \
    X(int, Finish, opencl_queue)                                                                                       \
    X(int, RetainEvent, opencl_event)                                                                                  \
    X(int, ReleaseEvent, opencl_event)                                                                                 \
    X(int, WaitForEvents, unsigned, const opencl_event *)                                                              \
    X(int, GetEventProfilingInfo, opencl_event, OPENCL_QUESTION)

/* From OpenCL 2.0, for shared virtual memory. An older loader lacks them. */
#define OPENCL_SVM_FUNCTIONS(X)                                                                   \
    X(void *, SVMAlloc, opencl_context, uint64_t, size_t, unsigned)                               \
    X(void, SVMFree, opencl_context, void *)                                                      \
    X(int, EnqueueSVMMemcpy, opencl_queue, unsigned, void *, const void *, size_t, OPENCL_EVENTS) \
    X(int, EnqueueSVMMemFill, opencl_queue, void *, const void *, size_t, size_t, OPENCL_EVENTS)  \
    X(int, SetKernelArgSVMPointer, opencl_kernel, unsigned, const void *)                         \
    X(int, SetKernelExecInfo, opencl_kernel, unsigned, size_t, const void *)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define X(result, name, ...) result (*name)(__VA_ARGS__);
struct opencl_calls {
    OPENCL_FUNCTIONS(X)
    OPENCL_SVM_FUNCTIONS(X)
};
#undef X

#endif
