#include "sparse.h"

#include "../common/allocate.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

void multiply(Csr a, const double *x, double *y)
{
#pragma gpu parallel
    for (int i = 0; i < a.rows; i++) {
        double sum = 0;
        for (int k = a.start[i]; k < a.start[i + 1]; k++)
            sum += a.value[k] * x[a.column[k]];
        y[i] = sum;
    }
}

static double dot(int n, const double *u, const double *v)
{
    double sum = 0;
#pragma gpu parallel
    for (int i = 0; i < n; i++)
        sum += u[i] * v[i];
    return sum;
}

int conjugate_gradients(Csr a, const double *b, double *x, double tolerance, int most, double *residuals)
{
    int n = a.rows;
    double *r = allocate(n, sizeof *r); // the residual
    double *p = allocate(n, sizeof *p); // the direction
    double *q = allocate(n, sizeof *q); // A p
    int step = 0;
#pragma gpu data create(r[0 : n], p[0 : n], q[0 : n])
    {
#pragma gpu parallel
        for (int i = 0; i < n; i++) {
            x[i] = 0;
            r[i] = p[i] = b[i];
        }
        double first = dot(n, r, r);
        double square = first;
        residuals[0] = first > 0;
        while (step < most && residuals[step] > tolerance) {
            multiply(a, p, q);
            double curvature = dot(n, p, q);
            if (!(curvature > 0)) {
                step = -1;
                break;
            }
            double alpha = square / curvature;
            double next = 0;
#pragma gpu parallel
            for (int i = 0; i < n; i++) {
                x[i] += alpha * p[i];
                r[i] -= alpha * q[i];
                next += r[i] * r[i];
            }
            double beta = next / square;
#pragma gpu parallel
            for (int i = 0; i < n; i++)
                p[i] = r[i] + beta * p[i];
            square = next;
            residuals[++step] = sqrt(square / first);
        }
    }
    free(r);
    free(p);
    free(q);
    return step;
}

// Each frontier is the product of the matrix and the one before, with "or" for the sum, less what has been reached.
void find_levels(Csr incoming, int source, int *level)
{
    int n = incoming.rows;
    bool *frontier = allocate_zeroed(n, sizeof *frontier);
    bool *next = allocate(n, sizeof *next);
    for (int i = 0; i < n; i++)
        level[i] = i == source ? 0 : -1;
    frontier[source] = true;
    for (int depth = 1, found = 1; found > 0; depth++) {
        found = 0;
#pragma gpu parallel
        for (int i = 0; i < n; i++) {
            bool reached = false;
            if (level[i] < 0)
                for (int k = incoming.start[i]; k < incoming.start[i + 1]; k++)
                    reached |= frontier[incoming.column[k]];
            next[i] = reached;
            if (reached) {
                level[i] = depth;
                found++;
            }
        }
        bool *spare = frontier;
        frontier = next;
        next = spare;
    }
    free(frontier);
    free(next);
}
