// Canny's edge detector, with OpenCV's arithmetic: Sobel gradients, their L1 norm, and no blur.
#include "../common/allocate.h"
#include "pixels.h"

#include <stdbool.h>
#include <stdlib.h>

enum { NO_EDGE, WEAK_EDGE, EDGE };
// The way that a gradient points, to the nearest eighth of a turn.
enum { ACROSS, DOWN, FALLING, RISING, DIRECTIONS };
// tan 22.5 degrees, in 15-bit fixed point.
enum { ONE = 1 << 15, TAN_22_5 = 13573 };

static int direction_of(int gx, int gy)
{
    int64_t flat = (int64_t)abs(gx) * TAN_22_5, rise = (int64_t)abs(gy) * ONE;
    if (rise < flat)
        return ACROSS;
    if (rise > flat + (int64_t)abs(gx) * 2 * ONE)
        return DOWN;
    return (gx < 0) != (gy < 0) ? RISING : FALLING;
}

// Each is a magnitude times DIRECTIONS, plus a direction. In colour, the strongest channel counts.
static void find_gradients(const Image *in, Border border, int *gradient)
{
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++) {
            int strongest = -1;
            for (int c = 0; c < in->channels; c++) {
                int gx = 0, gy = 0;
                for (int dy = -1; dy <= 1; dy++)
                    for (int dx = -1; dx <= 1; dx++) {
                        int v = pixel_at(in, x + dx, y + dy, c, border);
                        gx += dx * (dy == 0 ? 2 : 1) * v;
                        gy += dy * (dx == 0 ? 2 : 1) * v;
                    }
                if (c == 0 || abs(gx) + abs(gy) > strongest / DIRECTIONS)
                    strongest = (abs(gx) + abs(gy)) * DIRECTIONS + direction_of(gx, gy);
            }
            gradient[y * in->width + x] = strongest;
        }
}

static int magnitude_at(const int *gradient, int width, int height, int x, int y)
{
    return x < 0 || x >= width || y < 0 || y >= height ? 0 : gradient[y * width + x] / DIRECTIONS;
}

static void keep_ridges(const int *gradient, int width, int height, int low, int high, unsigned char *edge)
{
#pragma gpu window devices(all)
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int around[3][3];
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++)
                    around[1 + dy][1 + dx] = magnitude_at(gradient, width, height, x + dx, y + dy);
            int m = around[1][1], direction = gradient[y * width + x] % DIRECTIONS;
            bool is_ridge = direction == ACROSS    ? m > around[1][0] && m >= around[1][2]
                            : direction == DOWN    ? m > around[0][1] && m >= around[2][1]
                            : direction == FALLING ? m > around[0][0] && m > around[2][2]
                                                   : m > around[0][2] && m > around[2][0];
            edge[y * width + x] = !is_ridge || m <= low ? NO_EDGE : m > high ? EDGE : WEAK_EDGE;
        }
}

// A weak edge beside an edge becomes one. Returns whether any did.
static bool spread_edges(const unsigned char *edge, int width, int height, unsigned char *next)
{
    bool has_spread = false;
#pragma gpu window devices(all)
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            bool joins = false;
            if (edge[y * width + x] == WEAK_EDGE)
                for (int dy = -1; dy <= 1; dy++)
                    for (int dx = -1; dx <= 1; dx++)
                        joins |= x + dx >= 0 && x + dx < width && y + dy >= 0 && y + dy < height &&
                                 edge[(y + dy) * width + x + dx] == EDGE;
            next[y * width + x] = joins ? EDGE : edge[y * width + x];
            has_spread |= joins;
        }
    return has_spread;
}

void filter_canny(const Image *in, Image *out, Settings settings)
{
    int width = in->width, height = in->height, size = width * height;
    int *gradient = allocate(size, sizeof *gradient);
    unsigned char *edge = allocate(size, 1), *next = allocate(size, 1);
#pragma gpu data create(gradient[0 : size], edge[0 : size], next[0 : size])
    {
        find_gradients(in, settings.border, gradient);
        keep_ridges(gradient, width, height, (int)settings.low, (int)settings.high, edge);
        while (spread_edges(edge, width, height, next) && spread_edges(next, width, height, edge)) {
        }
#pragma gpu parallel devices(all)
        for (int i = 0; i < size; i++)
            out->PIXELS[i] = edge[i] == EDGE ? WHITE : 0;
    }
    free(gradient);
    free(edge);
    free(next);
}
