/* Loads the ICD loader, chooses a device, and asks what it can do. */
#include "opencl_device.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A device that is the CPU keeps a whole work-group's private arrays on one thread's stack. */
enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64, MOST_DIMENSIONS = 16, WORKER_STACK_BYTES = 256 << 20 };

const char *gpucc_opencl_error_text(int error)
{
    static char text[32];
    switch (error) {
    case GPUCC_OUT_OF_MEMORY:
    case OPENCL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "the device is out of memory";
    case OPENCL_OUT_OF_HOST_MEMORY:
        return "the OpenCL driver is out of host memory";
    case OPENCL_OUT_OF_RESOURCES:
    case OPENCL_INVALID_COMMAND_QUEUE:
        return "the device is out of resources, or a kernel has accessed memory outside its arrays";
    case OPENCL_INVALID_WORK_GROUP_SIZE:
        return "the device cannot have a work-group of that size";
    default:
        snprintf(text, sizeof text, "OpenCL error %d", error);
        return text;
    }
}

/* Debuggers and tracers stand in for the loader through LD_PRELOAD. */
static bool find_call(void *library, const char *name, void *call)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    address = address ? address : dlsym(library, name);
    memcpy(call, (const void *)&address, sizeof address);
    return address;
}

static const char *load(struct opencl_calls *cl, bool *has_svm)
{
    void *library = gpucc_open_module("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    bool has_all = true;
    if (!library)
        return "libOpenCL.so.1, the ICD loader, is not installed";
#define X(result, name, ...) has_all &= find_call(library, "cl" #name, (void *)&cl->name);
    OPENCL_FUNCTIONS(X)
    if (!has_all)
        return "libOpenCL.so.1 is older than OpenCL 1.2";
    OPENCL_SVM_FUNCTIONS(X)
#undef X
    *has_svm = has_all;
    return NULL;
}

/* All the GPUs come first, as a platform for the CPU is often listed before theirs. */
static unsigned list_devices(const struct opencl_calls *cl, opencl_device *devices)
{
    static const uint64_t kinds[] = {OPENCL_DEVICE_TYPE_GPU, OPENCL_DEVICE_TYPE_ACCELERATOR, OPENCL_DEVICE_TYPE_CPU};
    opencl_platform platforms[MOST_PLATFORMS];
    unsigned platform_count = 0, count = 0;
    if (cl->GetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count))
        return 0;
    for (size_t kind = 0; kind < sizeof kinds / sizeof kinds[0]; kind++)
        for (size_t i = 0; i < gpucc_min(platform_count, MOST_PLATFORMS) && count < MOST_DEVICES; i++) {
            unsigned found = 0;
            if (!cl->GetDeviceIDs(platforms[i], kinds[kind], MOST_DEVICES - count, devices + count, &found))
                count = (unsigned)gpucc_min(count + found, MOST_DEVICES);
        }
    return count;
}

/* 0 if the device does not say. A narrow answer fills the low bytes. */
static uint64_t number(const struct gpucc_opencl *opencl, unsigned question)
{
    uint64_t answer = 0;
    return opencl->cl.GetDeviceInfo(opencl->device, question, sizeof answer, &answer, NULL) ? 0 : answer;
}

static char *text(const struct gpucc_opencl *opencl, unsigned question)
{
    size_t size = 0;
    opencl->cl.GetDeviceInfo(opencl->device, question, 0, NULL, &size);
    char *answer = gpucc_allocate(size + 1);
    opencl->cl.GetDeviceInfo(opencl->device, question, size, answer, NULL);
    return answer;
}

static void describe(struct gpucc_opencl *opencl, bool has_svm_calls)
{
    char *name = text(opencl, OPENCL_DEVICE_NAME), *extensions = text(opencl, OPENCL_DEVICE_EXTENSIONS);
    const uint64_t floats = number(opencl, OPENCL_DEVICE_SINGLE_FP_CONFIG);
    size_t item_sizes[MOST_DIMENSIONS] = {1, 1, 1};
    snprintf(opencl->name, sizeof opencl->name, "%s", name);
    opencl->is_cpu = number(opencl, OPENCL_DEVICE_TYPE) & OPENCL_DEVICE_TYPE_CPU;
    opencl->has[GPUCC_OPENCL_DOUBLES] = strstr(extensions, "cl_khr_fp64");
    opencl->has[GPUCC_OPENCL_EXACT_DIVISION] = floats & OPENCL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    opencl->has[GPUCC_OPENCL_WIDE_ATOMICS] = strstr(extensions, "cl_khr_int64_base_atomics");
    opencl->has[GPUCC_OPENCL_SVM] =
        has_svm_calls && (number(opencl, OPENCL_DEVICE_SVM_CAPABILITIES) & OPENCL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    opencl->has_subnormals = floats & OPENCL_FP_DENORM;
    if (strstr(extensions, "cl_nv_device_attribute_query"))
        opencl->nvidia_generation = (unsigned)number(opencl, OPENCL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
    opencl->compute_units = (unsigned)number(opencl, OPENCL_DEVICE_MAX_COMPUTE_UNITS);
    opencl->group_size = number(opencl, OPENCL_DEVICE_MAX_WORK_GROUP_SIZE);
    opencl->cl.GetDeviceInfo(opencl->device, OPENCL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof item_sizes, item_sizes, NULL);
    memcpy(opencl->item_sizes, item_sizes, sizeof opencl->item_sizes);
    opencl->global_bytes = number(opencl, OPENCL_DEVICE_GLOBAL_MEM_SIZE);
    opencl->local_bytes = number(opencl, OPENCL_DEVICE_LOCAL_MEM_SIZE);
    free(name);
    free(extensions);
}

static const char *open_device(struct gpucc_opencl *opencl, int ordinal)
{
    static char reason[256];
    opencl_device devices[MOST_DEVICES];
    bool has_svm_calls = false;
    const char *obstacle = load(&opencl->cl, &has_svm_calls);
    const unsigned count = obstacle ? 0 : list_devices(&opencl->cl, devices);
    if (count == 0)
        return obstacle ? obstacle : "OpenCL finds no device";
    if ((unsigned)ordinal >= count) {
        snprintf(reason, sizeof reason, "there is no device %d, as OpenCL finds %u", ordinal, count);
        return reason;
    }
    opencl->device = devices[ordinal];
    describe(opencl, has_svm_calls);
    if (number(opencl, OPENCL_DEVICE_ADDRESS_BITS) != 64 || !number(opencl, OPENCL_DEVICE_ENDIAN_LITTLE)) {
        snprintf(reason, sizeof reason, "%s is not 64-bit and little-endian, as the host's data are", opencl->name);
        return reason;
    }
    int error = 0;
    opencl->context = opencl->cl.CreateContext(NULL, 1, &opencl->device, NULL, NULL, &error);
    if (!error)
        opencl->queue =
            opencl->cl.CreateCommandQueue(opencl->context, opencl->device, OPENCL_QUEUE_PROFILING_ENABLE, &error);
    if (!error)
        return NULL;
    snprintf(reason, sizeof reason, "cannot start %s: %s", opencl->name, gpucc_opencl_error_text(error));
    return reason;
}

static size_t swap_default_stack(size_t bytes)
{
    pthread_attr_t attributes;
    size_t before = bytes;
    if (pthread_getattr_default_np(&attributes) != 0)
        return before;
    pthread_attr_getstacksize(&attributes, &before);
    pthread_attr_setstacksize(&attributes, bytes);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    return before;
}

int gpucc_opencl_count(void)
{
    struct gpucc_opencl opencl = {0};
    opencl_device devices[MOST_DEVICES];
    const size_t usual_stack = swap_default_stack(WORKER_STACK_BYTES);
    const unsigned all = load(&opencl.cl, &(bool){false}) ? 0 : list_devices(&opencl.cl, devices);
    swap_default_stack(usual_stack);
    int gpus = 0;
    for (unsigned i = 0; i < all; i++) {
        opencl.device = devices[i];
        gpus += (number(&opencl, OPENCL_DEVICE_TYPE) & OPENCL_DEVICE_TYPE_GPU) != 0;
    }
    return gpus ? gpus : all > 0;
}

const char *gpucc_opencl_start(struct gpucc_opencl *opencl, int ordinal)
{
    const size_t usual_stack = swap_default_stack(WORKER_STACK_BYTES);
    const char *obstacle = open_device(opencl, ordinal);
    swap_default_stack(usual_stack);
    return obstacle;
}
