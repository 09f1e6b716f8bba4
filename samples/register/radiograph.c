#include "radiograph.h"

#include <stdbool.h>

typedef struct {
    float enter, leave;
} Span;

// Narrows the span to where start + t * direction lies within a side of so many voxels.
static Span clipped(Span span, float start, float direction, int voxels)
{
    if (direction == 0)
        return start < -0.5F || start > (float)voxels - 0.5F ? (Span){0, 0} : span;
    float a = (-0.5F - start) / direction;
    float b = ((float)voxels - 0.5F - start) / direction;
    return (Span){fmaxf(span.enter, fminf(a, b)), fminf(span.leave, fmaxf(a, b))};
}

// By the midpoint rule, in steps of a voxel or less.
static float cast(Volume volume, Vector source, Vector target)
{
    Vector start = in_voxels(volume, source);
    Vector direction = minus(in_voxels(volume, target), start);
    Span span = clipped((Span){0, INFINITY}, start.x, direction.x, volume.nx);
    span = clipped(span, start.y, direction.y, volume.ny);
    span = clipped(span, start.z, direction.z, volume.nz);
    if (span.leave <= span.enter)
        return 0;
    int steps = 1 + (int)((span.leave - span.enter) * sqrtf(dot(direction, direction)));
    float step = (span.leave - span.enter) / (float)steps;
    float sum = 0;
    for (int k = 0; k < steps; k++)
        sum += volume_at(volume, plus(start, scaled(span.enter + step * ((float)k + 0.5F), direction)));
    Vector ray = minus(target, source);
    return sum * step * sqrtf(dot(ray, ray));
}

static float place_of(int index, int count, float reach)
{
    return reach * (2 * (float)index / (float)(count - 1) - 1);
}

static float index_of(float place, int count, float reach)
{
    return (place / reach + 1) * (float)(count - 1) / 2;
}

void fill_field(Volume volume, Field f)
{
#pragma gpu parallel
    for (int s = 0; s < f.sources * f.sources; s++)
        for (int z = 0; z < f.targets; z++)
            for (int x = 0; x < f.targets; x++) {
                Vector source = {place_of(s % f.sources, f.sources, f.source_reach), -f.distance,
                                 place_of(s / f.sources, f.sources, f.source_reach)};
                Vector target = {place_of(x, f.targets, f.target_reach), 0, place_of(z, f.targets, f.target_reach)};
                f.integrals[((long)s * f.targets + z) * f.targets + x] = cast(volume, source, target);
            }
}

// Between the 16 rays around this one. False if the field does not reach so far.
static bool look_up(Field f, Vector source, Vector target, float *integral)
{
    Vector ray = minus(target, source);
    Vector from = plus(source, scaled((-f.distance - source.y) / ray.y, ray));
    Vector to = plus(source, scaled(-source.y / ray.y, ray));
    const int counts[4] = {f.sources, f.sources, f.targets, f.targets};
    const float at[4] = {index_of(from.z, f.sources, f.source_reach), index_of(from.x, f.sources, f.source_reach),
                         index_of(to.z, f.targets, f.target_reach), index_of(to.x, f.targets, f.target_reach)};
    for (int axis = 0; axis < 4; axis++)
        if (!(at[axis] >= 0 && at[axis] < (float)(counts[axis] - 1)))
            return false;
    *integral = 0;
    for (int corner = 0; corner < 16; corner++) {
        long index = 0;
        float weight = 1;
        for (int axis = 0; axis < 4; axis++) {
            int nearby = (int)at[axis] + (corner >> axis & 1);
            index = index * counts[axis] + nearby;
            weight *= 1 - fabsf(at[axis] - (float)nearby);
        }
        *integral += weight * f.integrals[index];
    }
    return true;
}

void render(Volume volume, Field field, Camera camera, Pose pose, float *image)
{
    Matrix3 turn = rotation(pose.degrees);
    Vector source = transpose_times(turn, minus((Vector){0, -camera.distance, 0}, pose.shift));
#pragma gpu parallel
    for (int row = 0; row < camera.height; row++)
        for (int column = 0; column < camera.width; column++) {
            Vector pixel = {(float)column - 0.5F * (float)(camera.width - 1), 0,
                            0.5F * (float)(camera.height - 1) - (float)row};
            Vector target = transpose_times(turn, minus(scaled(camera.pixel, pixel), pose.shift));
            float integral = 0;
            if (!field.sources || !look_up(field, source, target, &integral))
                integral = cast(volume, source, target);
            image[row * camera.width + column] = integral;
        }
}
