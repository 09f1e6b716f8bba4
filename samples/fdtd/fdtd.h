// Maxwell's equations in two dimensions, with the electric field across the plane. A cell's side and light's speed
// are 1.
#ifndef FDTD_FDTD_H
#define FDTD_FDTD_H

#include <complex.h>

#define TIME_STEP 0.5F

// The outermost cells are metal. Inside them lies an absorbing layer.
typedef struct {
    long width, height;
    int layer;
    float *inverse_permittivity; // of each cell, row by row from the bottom; 0 for metal
} Scene;

// Each step adds the real part of drive[step] * profile[x] to one row, and the last `kept` steps record another.
typedef struct {
    long source_row, probe_row;
    int steps, kept;
    float complex *profile, *drive;
} Experiment;

// `history` is kept x width, and `field` gets the last electric field.
void run(Scene scene, Experiment experiment, float *history, float *field);

// From one period of a row's history, the power that goes up at each of `count` angles, evenly from -90 to 90 degrees.
void far_field(long width, int period, const float *history, int count, double *power);

#endif
