/* GPUCC_PROFILE and NVTX. Each call does nothing unless a profile was asked for, or a tool listens. On a launch's
 * path, callers test gpucc_state->profile first, to save the call. */
#ifndef GPUCC_PROFILE_H
#define GPUCC_PROFILE_H

#include "state.h"

#pragma GCC visibility push(hidden)

/* `destination` is the variable's value, or NULL. The profile is written at exit. */
void gpucc_profile_start(const char *destination);
void gpucc_profile_device(const gpucc_backend *backend);
/* Learns the names of the bytes that the region is about to upload. */
void gpucc_profile_region(const gpucc_region *region);
void gpucc_profile_launching(const gpucc_region *region, const char *name, gpucc_index threads);
void gpucc_profile_launched(void);
/* Counts the last launch for another site too, but not its time. */
void gpucc_profile_fused(const gpucc_site *site);
/* Adds up the times of the launches so far, waiting for them if need be. */
void gpucc_profile_collect(void);
/* In a forked child: the profile is the parent's to write. */
void gpucc_profile_abandon(void);

enum direction { TO_DEVICE, TO_HOST };

/* These bracket a copy. It is charged to the array at the host address `mirrored`; if that is 0, to `what`. */
void gpucc_profile_copying(enum direction direction, uintptr_t mirrored, size_t size, const char *what);
void gpucc_profile_copied(void);
/* Counts a copy that runs beside the kernels, and so has no time of its own. */
void gpucc_profile_overlapped(enum direction direction, uintptr_t mirrored, size_t size);
/* The last copy was for these host addresses' part of the set, and `bytes` holds what it moved. */
void gpucc_profile_contents(struct ranges *set, uintptr_t start, uintptr_t end, const unsigned char *bytes);

#pragma GCC visibility pop

#endif
