// OpenACC's loops run in pieces too, and its two memories stay apart meanwhile.
// RUN: %gpu-cc --backend=emu -fopenacc %s -o %t
// RUN: env GPUCC_MEMORY_LIMIT=64K %t | FileCheck %s
#include <openacc.h>
#include <stdio.h>

enum { N = 30000 };
static int a[N], b[N];

int main(void)
{
    long sum = 0;
    int *own = acc_malloc(20000);
    for (int i = 0; i < N; i++)
        a[i] = i;
#pragma acc data copy(a) create(b)
    {
        a[7] = -1;
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            b[i] = 2 * a[i];
#pragma acc parallel loop reduction(+ : sum)
        for (int i = 0; i < N; i++) {
            a[i] += b[i];
            sum += a[i];
        }
        // CHECK: -1 20000 0 1349955000
        printf("%d %d %d %ld\n", a[7], a[20000], b[20000], sum);
    }
    // CHECK-NEXT: 21 60000 0
    printf("%d %d %d\n", a[7], a[20000], b[20000]);
    acc_free(own);
    return 0;
}
