// Frames for a cube of LEDs, from a volume that turns.
#ifndef VOXELS_RESAMPLE_H
#define VOXELS_RESAMPLE_H

#include "../common/volume.h"

typedef struct {
    int side;        // in LEDs
    int samples;     // along each side of the box that an LED stands for
    float pitch;     // that box's side, in the volume's millimetres
    float low, high; // the values that are dark and fully lit
    float gamma;
} Cube;

// Frame f shows the volume after turns[f]. `levels` has a byte for each frame, z, y and x.
void resample(Volume volume, Cube cube, int frames, const Matrix3 *turns, unsigned char *levels);

#endif
