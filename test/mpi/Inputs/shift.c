#include <mpi.h>

void shift(unsigned *from, unsigned *to, int count, int next, int previous)
{
    MPI_Request request;
    MPI_Isend(from, count, MPI_UNSIGNED, next, 0, MPI_COMM_WORLD, &request);
    MPI_Recv(to, count, MPI_UNSIGNED, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}
