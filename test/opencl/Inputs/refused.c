#include <complex.h>
#include <math.h>

static const struct flags {
    unsigned low : 3;
} flags[2] = {{1}, {2}};

int elsewhere(int value);

static int gcd(int a, int b)
{
    // CHECK: refused.c:[[@LINE+1]]:{{[0-9]+}}: error: OpenCL C has no recursion, and 'gcd' calls itself
    return b ? gcd(b, a % b) : a;
}

void run(int n, int *a, const float complex *z, double *x)
{
#if defined SPACES
#pragma gpu parallel
    for (int i = 0; i < n; i++) {
        int own = i;
        // SPACES: refused.c:[[@LINE+1]]:{{[0-9]+}}: error: in OpenCL C, one pointer cannot lead both to
        const int *either = i % 2 ? &own : &a[i];
        x[i] = *either;
    }
#elif defined CHOSEN
// CHOSEN: remark: {{.*}}OpenCL C has no recursion
#pragma gpu kernels
    for (int i = 0; i < n; i++)
        a[i] = gcd(a[i], 12);
#else
#pragma gpu parallel
    for (int i = 0; i < n; i++) {
        a[i] = gcd(a[i], 12);
        // CHECK: refused.c:[[@LINE+1]]:{{[0-9]+}}: error: OpenCL C has no constants with bit-fields, such as 'flags'
        a[i] += flags[i % 2].low;
        // CHECK: refused.c:[[@LINE+1]]:{{[0-9]+}}: error: OpenCL C has no complex numbers
        x[i] = crealf(z[i]);
        // CHECK: refused.c:[[@LINE+1]]:{{[0-9]+}}: error: OpenCL C has no Bessel functions, such as 'j0'
        x[i] += j0(i);
        // CHECK: refused.c:[[@LINE+1]]:{{[0-9]+}}: error: OpenCL C has no calls between objects, {{.*}}'elsewhere'
        a[i] += elsewhere(i);
    }
#endif
}
