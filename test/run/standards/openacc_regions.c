// gpu-flags: -fopenacc
// kernels: 7
// OpenACC's three kinds of region, with the clauses of their loops, keep the meaning of the sequential program.
#include "../parts/support.h"

enum { ROWS = 37, COLUMNS = 130, CELLS = ROWS * COLUMNS };

#pragma acc routine seq
static int gap(int a, int b) { return a > b ? a - b : b - a; }

#pragma acc routine vector
static int row_gap(const int *row, int value)
{
    int sum = 0;
#pragma acc loop vector reduction(+: sum)
    for (int c = 0; c < COLUMNS; c++)
        sum += gap(row[c], value);
    return sum;
}

static void gangs_and_vectors(const int *grid, int *sums)
{
    int bias = 4, r, scratch[3];
// CUDA: __global__ void {{.*}}gangs_and_vectors_
#pragma acc parallel num_gangs(8) vector_length(64) pcopyin(grid[:CELLS]) copyout(sums[:ROWS]) firstprivate(bias)
    {
#pragma acc loop gang private(scratch)
        for (r = 0; r < ROWS; r++) {
#pragma acc cache(grid[r * COLUMNS:COLUMNS])
#pragma acc loop seq
            for (int k = 0; k < 3; k++)
                scratch[k] = row_gap(grid + r * COLUMNS, bias + k);
            sums[r] = scratch[0] - scratch[1] + 2 * scratch[2];
        }
    }
}

static void statements_between_loops(int *sums)
{
#pragma acc kernels copy(sums[0:ROWS])
    {
        for (int r = 0; r < ROWS; r++)
            sums[r] += r;
        sums[0] = sums[ROWS - 1];
        // Under 'kernels' nothing is promised, so this one runs in order, with no warning.
        for (int r = 1; r < ROWS; r++)
            sums[r] = sums[r - 1] % 1000 + sums[r] / 2;
    }
#pragma acc serial copy(sums[0:ROWS])
    for (int r = 1; r < ROWS; r++)
        sums[r] -= sums[r - 1] / 3;
}

static void smooth(int (*grid)[COLUMNS], int (*next)[COLUMNS])
{
#pragma acc data copy(grid[:ROWS][:COLUMNS]) create(next[:ROWS][:COLUMNS])
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop tile(8, 8) default(present) async(1)
        for (int r = 1; r < ROWS - 1; r++)
            for (int c = 1; c < COLUMNS - 1; c++)
                next[r][c] = (grid[r - 1][c] + grid[r + 1][c] + grid[r][c - 1] + grid[r][c + 1]) / 4;
#pragma acc kernels loop collapse(2) independent async(1) device_type(radeon) vector_length(7)
        for (int r = 1; r < ROWS - 1; r++)
            for (int c = 1; c < COLUMNS - 1; c++)
                grid[r][c] = next[r][c];
#pragma acc wait(1)
    }
}

static void reductions_and_atomics(const int *grid)
{
    int most = -1000, counts[4] = {0}, next = 0, tickets[ROWS];
    long long sum = 7;
    double shrunk[2] = {4096, 1024};
#pragma acc parallel loop copyin(grid[:CELLS]) reduction(max: most) reduction(+: sum, counts[:4])
    for (int i = 0; i < CELLS; i++) {
        most = grid[i] > most ? grid[i] : most;
        sum += grid[i];
        counts[grid[i] & 3]++;
    }
#pragma acc parallel loop copy(next, shrunk) copyout(tickets)
    for (int r = 0; r < ROWS; r++) {
#pragma acc atomic capture
        tickets[r] = next++;
#pragma acc atomic
        shrunk[r % 2] /= 2;
    }
    int ticket_sum = 0;
    for (int r = 0; r < ROWS; r++)
        ticket_sum += tickets[r];
    printf("%d %lld %d %d %a %a\n", most, sum, next, ticket_sum, shrunk[0], shrunk[1]);
    print_ints("counts", counts, 4);
}

#define DOUBLE_ALL(values, n)                                                                                          \
    _Pragma("acc parallel loop") for (int i = 0; i < (n); i++) (values)[i] *= 2

int main(void)
{
    int *grid = new_ints(CELLS), *next = new_ints(CELLS), sums[ROWS];
    gangs_and_vectors(grid, sums);
    print_ints("gaps", sums, ROWS);
    statements_between_loops(sums);
    print_ints("in order", sums, ROWS);
    smooth((int(*)[COLUMNS])grid, (int(*)[COLUMNS])next);
    DOUBLE_ALL(grid, CELLS);
    print_ints("smoothed", grid, CELLS);
    reductions_and_atomics(grid);
    return 0;
}
