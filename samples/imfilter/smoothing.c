// Blurs with Gaussian weights.
#include "pixels.h"

#include <math.h>
#include <stdlib.h>

void filter_gaussian(const Image *in, Image *out, Settings settings)
{
    int radius = settings.size / 2;
    float weight[MAX_WINDOW_SIZE];
    double total = 0;
    for (int k = -radius; k <= radius; k++)
        total += exp(-k * k / (2 * settings.sigma * settings.sigma));
    for (int k = -radius; k <= radius; k++)
        weight[radius + k] = (float)(exp(-k * k / (2 * settings.sigma * settings.sigma)) / total);
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                float sum = 0;
                for (int dy = -radius; dy <= radius; dy++) {
                    float row = 0;
                    for (int dx = -radius; dx <= radius; dx++)
                        row += weight[radius + dx] * (float)pixel_at(in, x + dx, y + dy, c, settings.border);
                    sum += weight[radius + dy] * row;
                }
                set_pixel(out, x, y, c, (int)fminf(sum + 0.5F, WHITE));
            }
}

// A neighbour within the disc counts for less the farther it is, and the more its colour differs.
void filter_bilateral(const Image *in, Image *out, Settings settings)
{
    int radius = settings.size / 2;
    float by_distance = (float)(-0.5 / (settings.sigma * settings.sigma));
    float by_color = (float)(-0.5 / (settings.sigma_color * settings.sigma_color));
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                float sum = 0, total = 0;
                for (int dy = -radius; dy <= radius; dy++)
                    for (int dx = -radius; dx <= radius; dx++) {
                        if (dx * dx + dy * dy > radius * radius)
                            continue;
                        float difference = 0;
                        for (int k = 0; k < in->channels; k++)
                            difference += (float)abs(pixel_at(in, x + dx, y + dy, k, settings.border) -
                                                     pixel_at(in, x, y, k, settings.border));
                        float weight =
                            expf(by_distance * (float)(dx * dx + dy * dy) + by_color * difference * difference);
                        sum += weight * (float)pixel_at(in, x + dx, y + dy, c, settings.border);
                        total += weight;
                    }
                set_pixel(out, x, y, c, (int)fminf(sum / total + 0.5F, WHITE));
            }
}
