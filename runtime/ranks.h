/* This process's place in a job of several, as its launcher's variables tell it. MPI need not have started. */
#ifndef GPUCC_RANKS_H
#define GPUCC_RANKS_H

#include "state.h"

#pragma GCC visibility push(hidden)

/* Outside a job, a process is number 0 of 1. */
struct rank {
    int number, count;
};

struct rank gpucc_rank(void);

/* Deals out to this machine's ranks the devices that are `named`, as in GPUCC_DEVICES, or else all of the back end's.
 * Ranks share where there are too few. Returns this rank's in the same form; outside a job, `named` itself. Either
 * argument may be NULL. */
const char *gpucc_devices_of_rank(const char *named, const gpucc_backend *backend);

/* Takes a path from malloc. In a job, "run.json" becomes "run.rank2.json", unless it is a device or a pipe. */
char *gpucc_path_for_rank(char *path);

#pragma GCC visibility pop

#endif
