#include "resample.h"

static float brightness_at(Volume volume, Cube cube, Vector at)
{
    if (at.x < -0.5F || at.y < -0.5F || at.z < -0.5F || at.x > (float)volume.nx - 0.5F ||
        at.y > (float)volume.ny - 0.5F || at.z > (float)volume.nz - 0.5F)
        return 0;
    return clamped((volume_at(volume, at) - cube.low) / (cube.high - cube.low), 0, 1);
}

// In millimetres from the cube's middle.
static float place_of(Cube cube, int led, int sample)
{
    return cube.pitch * ((float)led + ((float)sample + 0.5F) / (float)cube.samples - 0.5F * (float)cube.side);
}

// An LED shows the mean over its box, so that thin parts do not flicker as they pass between LEDs.
void resample(Volume volume, Cube cube, int frames, const Matrix3 *turns, unsigned char *levels)
{
    int leds = cube.side * cube.side * cube.side;
#pragma gpu parallel
    for (long frame = 0; frame < frames; frame++)
        for (int led = 0; led < leds; led++) {
            Matrix3 turn = turns[frame];
            float sum = 0;
            for (int k = 0; k < cube.samples; k++)
                for (int j = 0; j < cube.samples; j++)
                    for (int i = 0; i < cube.samples; i++) {
                        Vector place = {place_of(cube, led % cube.side, i),
                                        place_of(cube, led / cube.side % cube.side, j),
                                        place_of(cube, led / cube.side / cube.side, k)};
                        sum += brightness_at(volume, cube, in_voxels(volume, transpose_times(turn, place)));
                    }
            float mean = sum / (float)(cube.samples * cube.samples * cube.samples);
            levels[frame * leds + led] = (unsigned char)(255 * powf(mean, cube.gamma) + 0.5F);
        }
}
