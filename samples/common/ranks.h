// The processes of a job that mpirun started. Without MPI, or without mpirun, there is one, and all this does nothing.
// Every rank must make the same calls, in the same order.
#ifndef SAMPLES_RANKS_H
#define SAMPLES_RANKS_H

#include <stdbool.h>
#include <stddef.h>

// Call it first. From then on only the first rank has a standard output, and a rank that fails ends the whole job.
void ranks_start(void);

bool rank_is_first(void);
int rank_number(void);
int ranks_in_job(void);
int ranks_on_this_machine(void);

// Each rank gets the result.
void ranks_sum(double *values, size_t count);
double ranks_least(double value);
void ranks_copy_from_first(void *bytes, size_t size);

#endif
