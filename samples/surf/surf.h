// Speeded-up robust features, after Bay, Tuytelaars and Van Gool.
#ifndef SURF_SURF_H
#define SURF_SURF_H

#include "../common/image.h"

enum { DESCRIPTOR = 64 };

typedef struct {
    float x, y, scale, response;
    float angle; // in radians, from x towards y
} KeyPoint;

typedef struct {
    long count;
    KeyPoint *points;
    float *descriptors; // count x DESCRIPTOR, each of length 1
} Features;

// The blobs of a grey image whose Hessian's determinant is over the threshold. Both arrays are for free().
Features find_features(Image image, float threshold);

// For each feature of `a`, the nearest of `b`; or -1, unless that is nearer than `ratio` times the next.
void match_features(Features a, Features b, float ratio, long *partner);

#endif
