// Vectors and matrices in three dimensions. They are in a header so that kernels can use them.
#ifndef SAMPLES_GEOMETRY_H
#define SAMPLES_GEOMETRY_H

#include <math.h>

typedef struct {
    float x, y, z;
} Vector;

// By rows.
typedef struct {
    Vector x, y, z;
} Matrix3;

static inline Vector plus(Vector a, Vector b)
{
    return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vector minus(Vector a, Vector b)
{
    return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vector scaled(float factor, Vector a)
{
    return (Vector){factor * a.x, factor * a.y, factor * a.z};
}

static inline float dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector cross(Vector a, Vector b)
{
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Vector times(Matrix3 m, Vector a)
{
    return (Vector){dot(m.x, a), dot(m.y, a), dot(m.z, a)};
}

// For a rotation, that undoes it.
static inline Vector transpose_times(Matrix3 m, Vector a)
{
    return plus(plus(scaled(a.x, m.x), scaled(a.y, m.y)), scaled(a.z, m.z));
}

// The determinant times the inverse's transpose.
static inline Matrix3 cofactors(Matrix3 m)
{
    return (Matrix3){cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)};
}

// About x, then y, then z, by the right-hand rule.
static inline Matrix3 rotation(Vector degrees)
{
    const double radians = M_PI / 180;
    float cx = (float)cos(radians * degrees.x);
    float sx = (float)sin(radians * degrees.x);
    float cy = (float)cos(radians * degrees.y);
    float sy = (float)sin(radians * degrees.y);
    float cz = (float)cos(radians * degrees.z);
    float sz = (float)sin(radians * degrees.z);
    return (Matrix3){{cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx},
                     {sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx},
                     {-sy, cy * sx, cy * cx}};
}

static inline float clamped(float value, float low, float high)
{
    return value < low ? low : value > high ? high : value;
}

static inline float blend(float a, float b, float share)
{
    return a + share * (b - a);
}

#endif
