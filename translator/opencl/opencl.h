// Takes lowered kernels from CUDA's C++ down to OpenCL C 1.2.
#ifndef GPUCC_OPENCL_OPENCL_H
#define GPUCC_OPENCL_OPENCL_H

#include "ir/program.h"

// What a device may lack, in the order of gpucc_opencl_runtime.h.
typedef enum { NEED_DOUBLES, NEED_EXACT_DIVISION, NEED_WIDE_ATOMICS, NEED_SVM, NEED_COUNT } Need;

// A builtin that is named BINDING_PREFIX and a name is no argument of the call that holds it. It tells that call's
// snippet of the library what the name stands for: a function, a type, or else its text. A function is given as a call,
// with PLACEHOLDER symbols for the arguments that the snippet supplies; a type, as one such symbol.
#define BINDING_PREFIX "$"
#define PLACEHOLDER "$"

typedef struct {
    Function *launched; // as the launchers know it, now without statements
    Function *function;
    long long group[3];  // the one shape of its work-groups; or zeros
    bool sees_addresses; // It takes a pointer for a number.
    Location needs[NEED_COUNT];
} OpenclKernel;

typedef LIST(OpenclKernel *) OpenclKernels;

// Leaves the module with what the host runs. Reports pointers that have no one address space.
OpenclKernels lower_for_opencl(Module *module);

#endif
