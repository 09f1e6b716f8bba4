// Grey images of 8 bits, for the samples that need no more.
#ifndef SAMPLES_GREY_H
#define SAMPLES_GREY_H

#include "image.h"

// Any image that image_read takes.
Image grey_read(const char *path);

// Where a point of a pattern lands. The origin is the picture's middle.
typedef void Distortion(const void *context, double *x, double *y);

// A square of overlapping discs, as a built-in input. A distortion, if any, moves them, and `scale` enlarges them.
Image grey_discs(int side, Distortion *distort, const void *context, double scale);

#endif
