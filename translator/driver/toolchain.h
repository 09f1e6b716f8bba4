// Finds the programs that gpu-cc runs, and its own files. A program that is needed but missing ends the run.
#ifndef GPUCC_DRIVER_TOOLCHAIN_H
#define GPUCC_DRIVER_TOOLCHAIN_H

#include "support/list.h"

const char *c_compiler(void);
const char *cxx_compiler(void);
const char *nvcc(void);
bool has_cxx_compiler(void);
bool has_nvcc(void);
// NULL if it is not on PATH.
const char *find_program(const char *name);

// A path under the prefix that holds bin/gpu-cc.
const char *own_path(const char *relative);
// These are NULL if there is none.
const char *cuda_runtime_library(void);
const char *clang_resource_folder(void);
const char *host_include_folder(void); // the C compiler's own, with omp.h
// The text of all the snippets that OpenCL kernels may use.
const char *opencl_library(void);

#endif
