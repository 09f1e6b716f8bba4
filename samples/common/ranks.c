#include "ranks.h"

#include <stdlib.h>

static int rank, rank_count = 1, local_count = 1;

bool rank_is_first(void)
{
    return rank == 0;
}

int rank_number(void)
{
    return rank;
}

int ranks_in_job(void)
{
    return rank_count;
}

int ranks_on_this_machine(void)
{
    return local_count;
}

#ifdef WITH_MPI

#include "fail.h"

#include <mpi.h>
#include <stdio.h>

// MPI counts in ints.
enum { LARGEST_MESSAGE = 1 << 27 };

static int message_size(size_t left)
{
    return left < LARGEST_MESSAGE ? (int)left : LARGEST_MESSAGE;
}

// Without the abort, the others would wait for this rank for ever under some launchers.
static void leave_job(int status, void *unused)
{
    (void)unused;
    if (status != EXIT_SUCCESS) {
        fflush(NULL);
        MPI_Abort(MPI_COMM_WORLD, status);
    }
    MPI_Finalize();
}

void ranks_start(void)
{
    // Starting MPI for a process on its own would cost time, and a daemon.
    if (!getenv("OMPI_COMM_WORLD_SIZE") && !getenv("PMIX_RANK") && !getenv("PMI_RANK"))
        return;
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ); // so that the ranks' lines do not mix
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &local_count);
    MPI_Comm_free(&machine);
    if (on_exit(leave_job, NULL) != 0 || (rank > 0 && !freopen("/dev/null", "w", stdout)))
        fail("cannot start rank %d", rank);
}

void ranks_sum(double *values, size_t count)
{
    for (size_t at = 0; rank_count > 1 && at < count; at += LARGEST_MESSAGE)
        MPI_Allreduce(MPI_IN_PLACE, values + at, message_size(count - at), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

double ranks_least(double value)
{
    if (rank_count > 1)
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
    return value;
}

void ranks_copy_from_first(void *bytes, size_t size)
{
    for (size_t at = 0; rank_count > 1 && at < size; at += LARGEST_MESSAGE)
        MPI_Bcast((char *)bytes + at, message_size(size - at), MPI_BYTE, 0, MPI_COMM_WORLD);
}

#else

#include <err.h>
#include <string.h>

void ranks_start(void)
{
    const char *count = getenv("OMPI_COMM_WORLD_SIZE") ? getenv("OMPI_COMM_WORLD_SIZE") : getenv("PMI_SIZE");
    if (count && strcmp(count, "1") != 0)
        warnx("warning: this build has no MPI, so each of the %s ranks does the whole job", count);
}

void ranks_sum(double *values, size_t count) // NOLINT(readability-non-const-parameter)
{
    (void)values, (void)count;
}

double ranks_least(double value)
{
    return value;
}

void ranks_copy_from_first(void *bytes, size_t size)
{
    (void)bytes, (void)size;
}

#endif
