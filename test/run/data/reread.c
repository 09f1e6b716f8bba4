// kernels: 3
// max-to-device: 130000
#include "../parts/support.h"

enum { N = 10000 };

// `squares` is read only where the same iteration has written it, so it does not go in.
// EXPLAIN: squares[{{.*}}] only comes back
static long square(int n, const int *a, long *squares)
{
    long sum = 0;
#pragma gpu parallel
    for (int i = 0; i < n; i++) {
        squares[i] = (long)a[i] * a[i];
        sum += squares[i] % 1000;
    }
    return sum;
}

// These stores do not always come before the reads.
static int overwrite_some(int n, int *sometimes, int *afterwards)
{
    int sum = 0;
#pragma gpu parallel
    for (int i = 0; i < n; i++) {
        if (i % 3)
            sometimes[i] = i;
        sum += sometimes[i] % 100;
    }
#pragma gpu parallel
    for (int i = 0; i < n; i++) {
        int old = afterwards[i];
        afterwards[i] = i;
        sum += (old + afterwards[i]) % 100;
    }
    return sum;
}

int main(void)
{
    long *squares = calloc(N, sizeof *squares);
    printf("%ld\n", square(N, new_ints(N), squares));
    printf("%ld\n", squares[N / 2]);
    printf("%d\n", overwrite_some(N, new_ints(N), new_ints(N)));
}
