/* What the host C for OpenACC and OpenMP calls, beside gpucc.h. It keeps to C89 with GNU extensions. */
#ifndef GPUCC_OFFLOAD_H
#define GPUCC_OFFLOAD_H
#pragma GCC system_header

#include "gpucc.h"

/* The routines of openacc.h and omp.h have no directive to tell them the back end. */
extern const gpucc_backend *const gpucc_programs_backend __attribute__((__weak__, __visibility__("hidden")));
#ifndef GPUCC_IN_RUNTIME
const gpucc_backend *const gpucc_programs_backend = GPUCC_BACKEND;
#endif

/* From here until a GPUCC_OFFLOAD scope closes, this thread's kernels and host code both see the device's copy of
 * whatever is mapped. Other kernels see the host's. */
void gpucc_start_offload(gpucc_scope *scope);
/* A scope that gives the variable its present value back when it closes. */
gpucc_scope *gpucc_preserve(const volatile void *variable, gpucc_size size);

/* A pointer that a clause names without a section. `variable` is where it lies. */
void gpucc_section_pointer(gpucc_scope *scope, gpucc_clause clause, const char *name, const volatile void *variable,
                           const volatile void *pointer);
/* If the pointer at `slot` lies in mapped memory, the device's copy of it becomes the host's. */
void gpucc_attach_pointer(gpucc_scope *scope, const volatile void *slot);
/* The pointer is the device's, perhaps from the program's own cudaMalloc. */
void gpucc_device_pointer(gpucc_scope *scope, const volatile void *pointer);
/* The device's address for mapped memory. With no scope, or for other memory that has no name, the pointer itself. */
void *gpucc_device_address(gpucc_scope *scope, const char *name, const volatile void *pointer);

/* Whether OpenMP's device with this number is the GPU, and not the host. */
int gpucc_is_gpu_number(const gpucc_site *site, int number);
/* Whether this thread is all of its OpenMP team. If not, says so once. */
int gpucc_is_alone(const gpucc_site *site);

/* OpenACC's `init`, `shutdown` and `set`. A type is as the clause spells it, or null; a number may be negative. */
void gpucc_start_device(const gpucc_site *site, const char *type, int number);
void gpucc_stop_device(const gpucc_site *site, const char *type, int number);
void gpucc_set_device(const gpucc_site *site, const char *type, int number);
void gpucc_set_default_queue(int queue);

#endif
