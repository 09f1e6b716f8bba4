#include <mpi.h>
#include <stdio.h>

enum { N = 600, PART = 100, RANKS = 3 };

void shift(unsigned *from, unsigned *to, int count, int next, int previous);

static unsigned a[N], b[N];
static int counts[RANKS], places[RANKS];
static int rank, next, previous;

// Changes both arrays on the device, in a way that depends on all of each.
static void stir(const char *after)
{
    unsigned sum = 0, total = 0;
#pragma gpu parallel name(stir)
    for (int i = 0; i < N; i++) {
        sum += (a[i] + 3 * b[i]) * (2 * i + 1);
        a[i] = a[i] * 31 + b[i] + i + rank;
        b[i] = b[i] * 17 + 5;
    }
    sum *= 2 * rank + 1;
    MPI_Reduce(&sum, &total, 1, MPI_UNSIGNED, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%s %u\n", after, total);
}

// Leaves the middle of b alone, which the compiler cannot know.
static void work_around(int first, int end)
{
#pragma gpu parallel
    for (int i = 0; i < N; i++)
        if (i * i < first * first || i * i >= end * end)
            b[i] += 7;
}

static void point_to_point(void)
{
    MPI_Datatype column;
    MPI_Sendrecv(a + 1, PART, MPI_UNSIGNED, next, 0, b + 9, PART, MPI_UNSIGNED, previous, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    stir("sendrecv");
    shift(a, b + PART, PART, next, previous);
    stir("in a file without directives");
    MPI_Type_vector(20, 1, 25, MPI_UNSIGNED, &column);
    MPI_Type_commit(&column);
    MPI_Sendrecv_replace(a + 3, 1, column, next, 0, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&column);
    stir("column");
}

// The message arrives after a kernel has taken the buffer to the device, and before the wait.
static void overlapped(void)
{
    MPI_Request requests[2];
    MPI_Irecv(b + PART, PART, MPI_UNSIGNED, previous, 1, MPI_COMM_WORLD, &requests[1]);
    work_around(PART, 2 * PART);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Issend(a, PART, MPI_UNSIGNED, next, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    stir("irecv");

    MPI_Send_init(a, PART, MPI_UNSIGNED, next, 2, MPI_COMM_WORLD, &requests[0]);
    MPI_Recv_init(b + PART, PART, MPI_UNSIGNED, previous, 2, MPI_COMM_WORLD, &requests[1]);
    for (int step = 0; step < 3; step++) {
        MPI_Startall(2, requests);
        work_around(PART, 2 * PART);
        for (int done = 0; !done;)
            MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
        stir("persistent");
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void collectives(void)
{
    MPI_Bcast(a + 7, PART, MPI_UNSIGNED, 1, MPI_COMM_WORLD);
    stir("bcast");
    MPI_Allreduce(MPI_IN_PLACE, a, N, MPI_UNSIGNED, MPI_SUM, MPI_COMM_WORLD);
    stir("in place");
    MPI_Gather(a, PART, MPI_UNSIGNED, b, PART, rank == 2 ? MPI_UNSIGNED : MPI_DATATYPE_NULL, 2, MPI_COMM_WORLD);
    stir("gather");
    MPI_Scatter(a, PART, MPI_UNSIGNED, b, PART, MPI_UNSIGNED, 1, MPI_COMM_WORLD);
    stir("scatter");
    MPI_Alltoall(a, PART, MPI_UNSIGNED, b, PART, MPI_UNSIGNED, MPI_COMM_WORLD);
    stir("alltoall");
#pragma gpu parallel
    for (int r = 0; r < RANKS; r++) {
        counts[r] = 50 + 10 * r;
        places[r] = 500 - 200 * r;
    }
    MPI_Allgatherv(a, 50 + 10 * rank, MPI_UNSIGNED, b, counts, places, MPI_UNSIGNED, MPI_COMM_WORLD);
    stir("allgatherv");
    MPI_Reduce_scatter(a, b, counts, MPI_UNSIGNED, MPI_SUM, MPI_COMM_WORLD);
    stir("reduce_scatter");
}

static void unbounded(void)
{
    MPI_Comm ring;
    MPI_Win window;
    unsigned *exposed;
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){RANKS}, (int[]){1}, 0, &ring);
    MPI_Neighbor_allgather(a, PART, MPI_UNSIGNED, b, PART, MPI_UNSIGNED, ring);
    stir("neighbours");
    MPI_Win_allocate(PART * sizeof *a, sizeof *a, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window);
#pragma gpu data copy(exposed[0 : PART])
    {
        MPI_Win_fence(0, window);
        stir("fence");
        MPI_Put(a, PART, MPI_UNSIGNED, next, 0, PART, MPI_UNSIGNED, window);
        MPI_Win_fence(0, window);
#pragma gpu parallel
        for (int i = 0; i < PART; i++)
            exposed[i] += b[i];
        MPI_Win_fence(0, window);
        MPI_Get(b, PART, MPI_UNSIGNED, next, 0, PART, MPI_UNSIGNED, window);
        MPI_Win_fence(0, window);
    }
    MPI_Win_free(&window);
    stir("window");
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    next = (rank + 1) % RANKS;
    previous = (rank + RANKS - 1) % RANKS;
    stir("start");
    point_to_point();
    overlapped();
#pragma gpu data copy(a, b) create(counts, places)
    {
        stir("data");
        point_to_point();
        overlapped();
        collectives();
        unbounded();
    }
    stir("end");
    MPI_Finalize();
}
