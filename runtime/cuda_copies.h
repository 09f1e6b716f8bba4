/* The CUDA back end's copies between the program's memory and a GPU. backend.h describes batches. */
#ifndef GPUCC_CUDA_COPIES_H
#define GPUCC_CUDA_COPIES_H

#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

int gpucc_cuda_open_batch(void **batch, bool follows_work);
int gpucc_cuda_add_copy(void *batch, void *to, const void *from, size_t size, bool goes_in);
int gpucc_cuda_finish_batch(void *batch);

/* One copy, in its place among the device's work. */
int gpucc_cuda_copy(void *to, const void *from, size_t size, bool goes_in);

#pragma GCC visibility pop

#endif
