// env: GPUCC_DEVICES=0,0
// devices: 2
// kernels: 3
// warns: one device
// says: on the host
// Results that cannot simply be combined: a minimum that meets a NaN in the second share, and a pointer.
#include "../parts/support.h"

#include <math.h>

int main(void)
{
    int n = 5001;
    double *x = new_doubles(n), least = 2, sum = 1, *best = x;
#pragma gpu parallel devices(all) // <- here
    for (int i = 0; i < n; i++)
        if (x[i] > *best)
            best = &x[i];
    printf("best at %d\n", (int)(best - x));

    for (int round = 0; round < 2; round++) {
#pragma gpu parallel devices(all)
        for (int i = 0; i < n; i++) {
            least = least < x[i] ? least : x[i];
            sum += i;
        }
        printf("least %.6f sum %.1f\n", least, sum);
        x[n - 20] = NAN;
    }

#pragma gpu parallel devices(n)
    for (int i = 0; i < 2; i++)
        sum += x[i];
    printf("sum %.6f\n", sum);
    return 0;
}
