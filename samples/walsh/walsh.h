// The two-dimensional Walsh-Hadamard transform of an image, in exact integers.
#ifndef WALSH_WALSH_H
#define WALSH_WALSH_H

#include "../common/image.h"

// The sides are powers of two, and the order is the natural one: the values are H X H, for Sylvester's matrices H.
typedef struct {
    long width, height;
    long long *values;
} Spectrum;

typedef struct {
    long kept;
    long long squared_error;
} Loss;

// A smaller image is first padded with its last row and column.
void analyse(Image image, Spectrum spectrum);

// For each threshold, drops the coefficients below it, inverts the rest, and compares that with the image. The
// thresholds are on the orthonormal scale. `restored` gets the last result.
void restore(Spectrum spectrum, Image image, int count, const double *thresholds, Loss *losses, Image restored);

#endif
