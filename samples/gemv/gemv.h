// Dense matrix-vector products in single precision, as BLAS's sgemv defines them.
#ifndef GEMV_GEMV_H
#define GEMV_GEMV_H

typedef struct {
    long rows, columns;
    float *values; // row by row
} Matrix;

// y = alpha A x + beta y, and the same with A's transpose.
void gemv(Matrix a, float alpha, const float *x, float beta, float *y);
void gemv_transposed(Matrix a, float alpha, const float *x, float beta, float *y);

// Power iteration from x. Each step's estimate of the largest singular value goes to `estimates`.
void estimate_norm(Matrix a, float *x, int steps, double *estimates);

#endif
