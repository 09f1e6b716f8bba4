// A sparse matrix in compressed rows, and three things done with its product.
#ifndef SPARSE_SPARSE_H
#define SPARSE_SPARSE_H

typedef struct {
    int rows, columns;
    int *start; // row i has the entries from start[i] up to start[i + 1]
    int *column;
    double *value;
} Csr;

// y = A x
void multiply(Csr a, const double *x, double *y);

// Solves A x = b from x = 0, until the residual is `tolerance` times b's length or `most` steps are taken.
// Returns the steps, or -1 if A shows that it is not positive definite. `residuals` gets that ratio, from step 0 on.
int conjugate_gradients(Csr a, const double *b, double *x, double tolerance, int most, double *residuals);

// Each vertex's distance from the source, or -1. Row i of `incoming` lists the vertices with an edge to i.
void find_levels(Csr incoming, int source, int *level);

#endif
