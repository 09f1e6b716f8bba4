// Preloaded, it makes the device seem to lack what LACKS names. With TWO_PLATFORMS it is a loader whose first platform
// has a CPU and whose second has a GPU, neither of which starts.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#ifdef TWO_PLATFORMS
static char names[2][8] = {"the CPU", "the GPU"};

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    platforms[0] = (cl_platform_id)names[0];
    platforms[1] = (cl_platform_id)names[1];
    *count = 2;
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *count)
{
    if (!(type & ((char *)platform == names[0] ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU)))
        return CL_DEVICE_NOT_FOUND;
    *devices = (cl_device_id)platform;
    *count = 1;
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info question, size_t room, void *answer, size_t *size)
{
    if (question == CL_DEVICE_TYPE) {
        *(cl_device_type *)answer = (char *)device == names[0] ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
        return CL_SUCCESS;
    }
    if (question != CL_DEVICE_NAME)
        return CL_INVALID_VALUE;
    if (answer)
        strcpy(answer, (char *)device);
    if (size)
        *size = sizeof names[0];
    return CL_SUCCESS;
}
#else
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info question, size_t room, void *answer, size_t *size)
{
    __typeof__(clGetDeviceInfo) *real = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetDeviceInfo");
    const cl_int error = real(device, question, room, answer, size);
    const char *lacks = getenv("LACKS");
    if (!answer)
        return error;
    if (question == CL_DEVICE_EXTENSIONS && strstr(answer, lacks))
        *strstr(answer, lacks) = '_';
    if (question == CL_DEVICE_SVM_CAPABILITIES && strcmp(lacks, "sharing") == 0)
        return CL_INVALID_VALUE;
    if (question == CL_DEVICE_SINGLE_FP_CONFIG && strcmp(lacks, "rounding") == 0)
        *(cl_device_fp_config *)answer &= ~CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    if (question == CL_DEVICE_MAX_WORK_GROUP_SIZE && strcmp(lacks, "large groups") == 0)
        *(size_t *)answer = 48;
    if (question == CL_DEVICE_LOCAL_MEM_SIZE && strcmp(lacks, "local memory") == 0)
        *(cl_ulong *)answer = 1024;
    return error;
}
#endif
