// gpu-flags: -fopenmp
// kernels: 5
// OpenMP's target constructs, combined and nested, beside a loop that stays with the host's threads.
#include "../parts/support.h"

enum { ROWS = 41, COLUMNS = 150, CELLS = ROWS * COLUMNS };

#pragma omp declare target
static int weights[3] = {1, 2, 3};
static int weigh(int value, int which) { return value * weights[which % 3]; }
#pragma omp end declare target

int main(void)
{
    int *grid = new_ints(CELLS), sums[ROWS], bins[8] = {0}, last = 0, r;
    long long total = 3;

// CUDA-NOT: main_[[@LINE+1]]
#pragma omp parallel for
    for (int i = 0; i < CELLS; i++)
        grid[i] += i % 5;

    weights[1] = 7;
#pragma omp target update to(weights)
#pragma omp target data map(tofrom: grid[0:CELLS]) map(from: sums)
    {
// CUDA: __global__ void {{.*}}main_
#pragma omp target teams num_teams(4) thread_limit(64)
#pragma omp distribute
        for (r = 0; r < ROWS; r++) {
            int sum = 0;
#pragma omp parallel for simd reduction(+: sum)
            for (int c = 0; c < COLUMNS; c++)
                sum += weigh(grid[r * COLUMNS + c], c);
            sums[r] = sum;
        }
#pragma omp target teams distribute parallel for collapse(2) nowait depend(out: grid[0])
        for (int row = 0; row < ROWS; row++)
            for (int c = 0; c < COLUMNS; c++)
                grid[row * COLUMNS + c] -= sums[row] % 9;
#pragma omp taskwait
#pragma omp target teams loop reduction(+: total) map(tofrom: total)
        for (int i = 0; i < CELLS; i++)
            total += grid[i];
#pragma omp target parallel for map(bins, last) lastprivate(last)
        for (int i = 0; i < CELLS; i++) {
            last = grid[i] & 7;
#pragma omp atomic update
            bins[last]++;
        }
    }
#pragma omp target enter data map(to: sums[0:ROWS])
#pragma omp target teams distribute parallel for if (target: total != 0)
    for (int row = 0; row < ROWS; row++)
        sums[row] /= 2;
#pragma omp target exit data map(from: sums[0:ROWS])

    printf("%lld %d\n", total, last);
    print_ints("bins", bins, 8);
    print_ints("sums", sums, ROWS);
    print_ints("grid", grid, CELLS);
    return 0;
}
