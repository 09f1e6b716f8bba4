#include <mpi.h>
#include <stdio.h>

enum { N = 10000, STEPS = 50 };

static double u[N + 2], v[N + 2];

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
    for (int i = 1; i <= N; i++)
        u[i] = (i + rank) % 7;
#pragma gpu data copy(u) create(v)
    for (int step = 0; step < STEPS; step++) {
        MPI_Sendrecv(&u[N], 1, MPI_DOUBLE, right, 0, &u[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(&u[1], 1, MPI_DOUBLE, left, 0, &u[N + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
#pragma gpu parallel
        for (int i = 1; i <= N; i++)
            v[i] = (u[i - 1] + u[i + 1]) / 2;
#pragma gpu parallel
        for (int i = 1; i <= N; i++)
            u[i] = v[i];
    }
    if (rank == 0)
        printf("%a %a\n", u[1], u[N]);
    MPI_Finalize();
}
