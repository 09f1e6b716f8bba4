// gpu-flags: --auto
// kernels: 3
// says: overlaps
// Loops with no directive become kernels if they are proven parallel, and the others keep their order.
#include "../parts/support.h"

enum { N = 3000, SIDE = 50 };

static int image[SIDE][SIDE], edges[SIDE][SIDE];

// Only the launch can tell whether the two overlap.
static void shift(int n, int *to, const int *from)
{
// CUDA: __global__ void {{.*}}shift_
    for (int i = 0; i < n; i++)
        to[i] = from[i] + 1;
}

static void scatter(int n, int *to, const int *places)
{
// CUDA-NOT: scatter_
// EXPLAIN-DAG: automatic.c:[[@LINE+1]]:{{.*}}remark: {{.*}}host
    for (int i = 0; i < n; i++)
        to[places[i] & 15] = i;
}

int main(void)
{
    int *a = new_ints(N), *b = new_ints(N);
    shift(N, a, b);
    shift(N - 1, a + 1, a);
    scatter(N, b, a);
    fill_ints(image[0], SIDE);
    for (int y = 1; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            image[y][x] = image[y - 1][x] * 3 % 101;
    for (int y = 1; y < SIDE - 1; y++)
        for (int x = 1; x < SIDE - 1; x++)
            edges[y][x] = image[y + 1][x] - image[y][x - 1];
    long long sum = 0;
// CUDA: __global__ void {{.*}}main_
    for (int i = 0; i < N; i++)
        sum += a[i] ^ b[i];
    printf("%lld\n", sum);
    print_bytes("edges", edges, sizeof edges);
    return 0;
}
