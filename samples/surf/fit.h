// The rotation, scale and shift that most matches agree on. Points are complex numbers, x + iy.
#ifndef SURF_FIT_H
#define SURF_FIT_H

#include <complex.h>
#include <stdbool.h>

typedef struct {
    double complex from, to;
} Pair;

// to = factor * from + shift
typedef struct {
    double complex factor, shift;
} Similarity;

// By random pairs of matches, and then by least squares on those that agree. There must be at least one match.
Similarity fit_similarity(const Pair *pairs, long count);

// To within three pixels.
bool agrees(Similarity similarity, Pair pair);

#endif
