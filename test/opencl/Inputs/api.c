#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "opencl_api.h"

#define X(name, value) _Static_assert(CL_##name == OPENCL_##name, #name);
OPENCL_CONSTANTS(X)
#undef X

#define X(result, name, ...) .name = cl##name,
const struct opencl_calls calls = {OPENCL_FUNCTIONS(X) OPENCL_SVM_FUNCTIONS(X)};
