// kernels: 2
#include "../parts/support.h"

// Either output may be null.
static int divisors(int n, int *list, int *largest)
{
    int count = 0;
    for (int d = 1; d < n; d++)
        if (n % d == 0) {
            if (list)
                list[count] = d;
            if (largest != NULL)
                *largest = d;
            count++;
        }
    return count;
}

int main(void)
{
    enum { N = 200, MOST = 20 };
    int *counts = new_ints(N), *lists = calloc(N * MOST, sizeof *lists), *largest = new_ints(N);
#pragma gpu parallel
    for (int i = 0; i < N; i++)
        counts[i] = divisors(i, NULL, NULL);
    // A pointer that is null only at times is still followed.
#pragma gpu parallel
    for (int i = 0; i < N; i++)
        divisors(i, i % 2 ? NULL : lists + i * MOST, i % 3 ? &largest[i] : NULL);
    print_ints("counts", counts, N);
    print_ints("lists", lists, N * MOST);
    print_ints("largest", largest, N);
}
