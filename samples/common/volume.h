// A grid of voxels, centred on the origin. On an error these functions stop the program, naming the file and the line.
#ifndef SAMPLES_VOLUME_H
#define SAMPLES_VOLUME_H

#include "geometry.h"

// Each side is at least 2, and any index fits an int.
typedef struct {
    int nx, ny, nz;
    float dx, dy, dz; // millimetres between voxels
    float *values;    // x runs fastest; for free()
} Volume;

// An uncompressed MetaImage file, .mha or .mhd. Its origin and orientation are not used.
Volume volume_read(const char *path);

// A head of ellipsoids in a cube of 200 mm, in Hounsfield units.
Volume volume_phantom(int side);

static inline Vector volume_size(Volume v)
{
    return (Vector){(float)v.nx * v.dx, (float)v.ny * v.dy, (float)v.nz * v.dz};
}

// From millimetres to voxels, where the first one's centre is 0.
static inline Vector in_voxels(Volume v, Vector place)
{
    return (Vector){place.x / v.dx + 0.5F * (float)(v.nx - 1), place.y / v.dy + 0.5F * (float)(v.ny - 1),
                    place.z / v.dz + 0.5F * (float)(v.nz - 1)};
}

// Trilinear, in voxels. Beyond the outermost centres it keeps their values.
static inline float volume_at(Volume v, Vector at)
{
    int x = (int)clamped(at.x, 0, (float)(v.nx - 2));
    int y = (int)clamped(at.y, 0, (float)(v.ny - 2));
    int z = (int)clamped(at.z, 0, (float)(v.nz - 2));
    Vector share = {clamped(at.x - (float)x, 0, 1), clamped(at.y - (float)y, 0, 1), clamped(at.z - (float)z, 0, 1)};
    int near = (z * v.ny + y) * v.nx + x;
    int far = near + v.nx * v.ny;
    const float *values = v.values;
    return blend(blend(blend(values[near], values[near + 1], share.x),
                       blend(values[near + v.nx], values[near + v.nx + 1], share.x), share.y),
                 blend(blend(values[far], values[far + 1], share.x),
                       blend(values[far + v.nx], values[far + v.nx + 1], share.x), share.y),
                 share.z);
}

#endif
