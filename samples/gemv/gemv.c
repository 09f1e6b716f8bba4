// Both products walk along the rows, as suits a CPU. They are the same loops for every shape of matrix.
#include "gemv.h"

#include "../common/allocate.h"

#include <math.h>
#include <stdlib.h>

void gemv(Matrix a, float alpha, const float *x, float beta, float *y)
{
#pragma gpu parallel
    for (long i = 0; i < a.rows; i++) {
        float sum = 0;
        for (long j = 0; j < a.columns; j++)
            sum += a.values[i * a.columns + j] * x[j];
        y[i] = alpha * sum + beta * y[i];
    }
}

void gemv_transposed(Matrix a, float alpha, const float *x, float beta, float *y)
{
#pragma gpu parallel
    for (long j = 0; j < a.columns; j++)
        y[j] *= beta;
#pragma gpu parallel
    for (long i = 0; i < a.rows; i++)
        for (long j = 0; j < a.columns; j++)
            y[j] += alpha * x[i] * a.values[i * a.columns + j];
}

// Returns the length that x had.
static double normalise(long n, float *x)
{
    double square = 0;
#pragma gpu parallel
    for (long j = 0; j < n; j++)
        square += (double)x[j] * x[j];
    float scale = square > 0 ? (float)(1 / sqrt(square)) : 0;
#pragma gpu parallel
    for (long j = 0; j < n; j++)
        x[j] *= scale;
    return sqrt(square);
}

void estimate_norm(Matrix a, float *x, int steps, double *estimates)
{
    float *y = allocate_zeroed(a.rows, sizeof *y);
    normalise(a.columns, x);
    for (int step = 0; step < steps; step++) {
        gemv(a, 1, x, 0, y);
        gemv_transposed(a, 1, y, 0, x);
        estimates[step] = sqrt(normalise(a.columns, x));
    }
    free(y);
}
