// The options for OpenACC and OpenMP: ours, GCC's, Clang's and NVIDIA's.
#ifndef GPUCC_DRIVER_OFFLOADING_H
#define GPUCC_DRIVER_OFFLOADING_H

#include "driver/options.h"

// False if it is none of them, or is for the host compiler too.
bool take_offloading_option(Options *options, const char *word);
// Once all are read: adds what the host compiler needs for them, and has those directives read.
void settle_offloading(Options *options);

#endif
