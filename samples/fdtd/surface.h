// The height of the ground at each column of cells, in wavelengths.
#ifndef FDTD_SURFACE_H
#define FDTD_SURFACE_H

#include "../common/table.h"

typedef struct {
    long count;
    double *heights; // for free()
} Surface;

enum { SHORTEST = 4, LONGEST = 10000, TALLEST = 100 }; // in wavelengths

// From a table of x and height, which is joined by straight lines.
Surface surface_read(const char *path, TableOptions options, int cells_a_wavelength);

// With Gaussian heights, and a correlation that falls as exp(-x^2 / cells^2). It stays within 4 times `rms`.
Surface surface_random(long count, double rms, double cells, int seed);

#endif
