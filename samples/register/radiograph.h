// Digitally reconstructed radiographs: the line integrals of a volume's attenuation, per millimetre.
// The beam runs along y. Pixels lie in the plane y = 0, with x to the right and z up.
#ifndef REGISTER_RADIOGRAPH_H
#define REGISTER_RADIOGRAPH_H

#include "../common/volume.h"

// The volume is turned about its middle, and then moved.
typedef struct {
    Vector degrees, shift;
} Pose;

typedef struct {
    int width, height;
    float pixel;    // its side, in millimetres
    float distance; // of the source
} Camera;

// Russakoff's attenuation field: the integrals from each of a square of sources to each of a square of targets at y =
// 0. With no sources there is none.
typedef struct {
    int sources, targets; // along each side
    float source_reach, target_reach, distance;
    float *integrals; // the source's z and x, and then the target's
} Field;

void fill_field(Volume volume, Field field);

// Rays that the field holds are looked up in it, and the others are cast.
void render(Volume volume, Field field, Camera camera, Pose pose, float *image);

#endif
