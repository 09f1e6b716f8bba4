#include "runtime/device.h"

#include <assert.h>
#include <mpi.h>
#include <unistd.h>

static void *idle(void *unused)
{
    pause();
    return unused;
}

int main(void)
{
    int sent = 1, received;
    MPI_Request request;
    pthread_t thread;
    MPI_Init(NULL, NULL);
    assert(gpucc_state->mpi_threads.count > 0 && !gpucc_program_has_threads());
    MPI_Irecv(&received, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    assert(gpucc_program_has_threads());
    MPI_Send(&sent, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert(!gpucc_program_has_threads());
    pthread_create(&thread, NULL, idle, NULL);
    assert(gpucc_program_has_threads());
    return MPI_Finalize();
}
