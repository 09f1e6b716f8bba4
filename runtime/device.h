/* The devices' life: choosing them, waiting for them, and their memory. */
#ifndef GPUCC_DEVICE_H
#define GPUCC_DEVICE_H

#include "state.h"

#pragma GCC visibility push(hidden)

/* Starts the device if need be. If it returns true the lock is held; if not, loops run on the host. */
bool gpucc_lock_device(const gpucc_site *site);
/* Waits for all the devices. */
void gpucc_synchronize(void);

/* How many devices a loop may use. */
size_t gpucc_count_devices(void);
/* The own bank of one of those. */
struct bank *gpucc_bank_of(size_t device);
/* Makes calls work on this bank and its device. Returns the one that they worked on. */
struct bank *gpucc_select(struct bank *bank);
/* The most that the selected device could give to mirrors and scratch memory, if all that is idle were evicted. */
size_t gpucc_capacity(void);

/* A block of at least this size, from the cache if possible. Its address is NULL if there is no room. */
struct block gpucc_block_try(size_t size);
/* The same of host memory that kernels reach over the bus, or an error that names it. */
struct block gpucc_host_block(const char *name, size_t size);
void gpucc_block_release(struct block block);

/* Whether the program has a second thread, apart from CUDA's and MPI's, or else a receive under way. */
bool gpucc_program_has_threads(void);
/* Declares that the threads which exist now are not the program's. */
void gpucc_discount_threads(void);
/* The same, after MPI has started. */
void gpucc_note_mpi_threads(void);

/* Seconds on a clock that never goes back. Needs no lock. */
double gpucc_now(void);

#pragma GCC visibility pop

#endif
