// gpu-flags: --offload-omp
// kernels: 4
// max-to-device: 17000
// max-to-host: 17000
// Loops written for the host's threads become kernels, and their data stay on the device between steps.
#include "../parts/support.h"

enum { N = 2000 };

static float u[N], next[N];

static void copy_back(void)
{
#pragma omp for nowait
    for (int i = 1; i < N - 1; i++)
        u[i] = next[i];
}

int main(void)
{
    int i, at = 0, final = 0;
    float change = 0, difference;
    fill_floats(u, N);
    for (int step = 0; step < 20; step++) {
#pragma omp parallel private(difference)
        {
#pragma omp single
            change = 0;
#pragma omp for reduction(max: change) schedule(static)
            for (i = 1; i < N - 1; i++) {
                next[i] = (u[i - 1] + u[i + 1]) / 2;
                difference = next[i] > u[i] ? next[i] - u[i] : u[i] - next[i];
                change = difference > change ? difference : change;
            }
            copy_back();
        }
    }
#pragma omp parallel for linear(at: 2) lastprivate(final)
    for (i = 0; i < N / 2; i++) {
        u[at] += 1;
        final = at;
        at += 2;
    }
    int above = 0;
#pragma omp parallel for
    for (i = 0; i < N; i++)
        if (u[i] > 1) {
#pragma omp critical
            above++;
        }
    printf("%f %d %d %d\n", change, at, final, above);
    print_floats("u", u, N);
    return 0;
}
