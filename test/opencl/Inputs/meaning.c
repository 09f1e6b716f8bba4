// kernels: 3
// tolerance: 0
// C keeps its meaning where OpenCL C's differs, and one function serves pointers into every kind of memory.
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "../../run/parts/support.h"

static const int primes[] = {2, 3, 5};

struct options {
    bool is_on;
    char local;
    unsigned unused : 3;
    long long half;
};

static int dot(const int *a, const int *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static int clamp(int global)
{
    return global < 0 ? 0 : global;
}

int main(void)
{
    int n = 3000, *in = new_ints(n + 2), *out = new_ints(n);
    float *x = new_floats(n), *y = new_floats(n), *root = new_floats(n);
    long long *wide = malloc(n * sizeof *wide);
    struct options options = {true, 7, 1, LLONG_MAX};
    bool kernel = true;
    void *tag = (void *)(intptr_t)41;

#pragma gpu parallel
    for (int i = 0; i < n; i++) {
        int constant[3] = {i, -i, 1}, float4 = clamp(in[i] - 500);
        out[i] = dot(constant, &in[i]) + dot(primes, constant) + float4 + (abs(in[i] - 500) - 600 < 0) +
                 (x[i] - 1.0f ? options.local : 2) + (options.is_on && kernel) + (int)(intptr_t)tag;
        wide[i] = (options.half >> i % 64) + llround(x[i] * 1e6) + (in[i] - 500) / 7;
    }
#pragma gpu parallel
    for (int i = 0; i < n; i++) {
        y[i] = x[i] / y[i];
        root[i] = sqrtf(x[i]);
    }
    // A team's leader alone stores, at the end of a trip that `continue` may also end.
#pragma gpu parallel per(warp)
    for (int i = 0; i < 40; i++) {
        int sum = 0;
        if (in[i] % 3 == 0)
            continue;
#pragma gpu loop reduction(+: sum)
        for (int k = 0; k < 50; k++)
            sum += in[i * 50 + k];
        if (sum % 5)
            out[i] += sum;
    }
    print_ints("out", out, n);
    print_bytes("wide", wide, n * sizeof *wide);
    print_bytes("quotients", y, n * sizeof *y);
    print_bytes("roots", root, n * sizeof *root);
    return 0;
}
