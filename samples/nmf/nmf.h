// Non-negative matrix factorisation by Lee and Seung's multiplicative updates: V is about W H.
#ifndef NMF_NMF_H
#define NMF_NMF_H

typedef enum { KULLBACK_LEIBLER, EUCLIDEAN } Loss;

typedef struct {
    long rows, columns, rank;
    float *w; // rows x rank
    float *h; // rank x columns
} Factors;

// Improves the factors, which must be positive. Returns the root of twice the loss, as scikit-learn does.
double factor(const float *v, Factors f, Loss loss, int steps);

#endif
