// Spells kernels as OpenCL C 1.2, and their launchers as the C++ that holds and runs them.
#ifndef GPUCC_EMIT_OPENCL_H
#define GPUCC_EMIT_OPENCL_H

#include "opencl/opencl.h"

// `library` is the text of the files in runtime/opencl. This gives all the kernels as one program, for people to read.
const char *print_opencl(const Module *module, OpenclKernels kernels, const char *library);
// Here each kernel is a program of its own, so that a device builds only those that run.
const char *print_opencl_launchers(const Module *module, OpenclKernels kernels, const char *library);

#endif
