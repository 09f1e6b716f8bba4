#include "surf.h"

#include "../common/allocate.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { OCTAVES = 4, LAYERS = 4, DIRECTIONS = 36 };

// Each element is the sum of the pixels above it and to its left. It may wrap round: a box's sum still comes out exact.
typedef struct {
    int width, height; // one more than the image's
    uint32_t *sums;
} Integral;

// The responses at every `step`th pixel.
typedef struct {
    int step, width, height;
    float *responses; // LAYERS x height x width
} Octave;

static void integrate(Image image, Integral t)
{
#pragma gpu parallel
    for (int y = 0; y < t.height; y++) {
        uint32_t sum = 0;
        for (int x = 0; x < t.width; x++) {
            sum += x > 0 && y > 0 ? image.pixels[(y - 1) * image.width + x - 1] : 0;
            t.sums[(long)y * t.width + x] = sum;
        }
    }
#pragma gpu parallel
    for (int x = 0; x < t.width; x++) {
        uint32_t sum = 0;
        for (long y = 0; y < t.height; y++) {
            sum += t.sums[y * t.width + x];
            t.sums[y * t.width + x] = sum;
        }
    }
}

static int box(Integral t, int left, int top, int width, int height)
{
    const uint32_t *above = t.sums + (long)top * t.width + left;
    const uint32_t *below = above + (long)height * t.width;
    return (int)(below[width] - below[0] - above[width] + above[0]);
}

static bool fits(Integral t, int x, int y, int reach)
{
    return x >= reach && y >= reach && x + reach + 1 < t.width && y + reach + 1 < t.height;
}

// A third of the filter's side: 9, 15, 21 and 27 in the first octave.
static int lobe_of(int step, int layer)
{
    return 2 * step * (layer + 1) + 1;
}

static void find_responses(Integral t, Octave o)
{
#pragma gpu parallel
    for (int layer = 0; layer < LAYERS; layer++)
        for (int row = 0; row < o.height; row++)
            for (int column = 0; column < o.width; column++) {
                int x = column * o.step;
                int y = row * o.step;
                int l = lobe_of(o.step, layer);
                int reach = 3 * l / 2;
                float response = NAN;
                if (fits(t, x, y, reach)) {
                    float xx = (float)(box(t, x - reach, y - l + 1, 3 * l, 2 * l - 1) -
                                       3 * box(t, x - l / 2, y - l + 1, l, 2 * l - 1));
                    float yy = (float)(box(t, x - l + 1, y - reach, 2 * l - 1, 3 * l) -
                                       3 * box(t, x - l + 1, y - l / 2, 2 * l - 1, l));
                    float xy = (float)(box(t, x - l, y - l, l, l) + box(t, x + 1, y + 1, l, l) -
                                       box(t, x + 1, y - l, l, l) - box(t, x - l, y + 1, l, l));
                    float area = (float)(9 * l * l);
                    response = (xx * yy - 0.81F * xy * xy) / (area * area);
                }
                o.responses[((long)layer * o.height + row) * o.width + column] = response;
            }
}

// Where a parabola through three values has its top.
static float peak_offset(const float *middle, long stride)
{
    return 0.5F * (middle[stride] - middle[-stride]) / (2 * middle[0] - middle[stride] - middle[-stride]);
}

// Appends the responses that beat their 26 neighbours. A filter that did not fit left a NaN, which nothing beats.
static long add_peaks(Octave o, float threshold, KeyPoint *points, long count)
{
    long plane = (long)o.width * o.height;
#pragma gpu parallel
    for (int layer = 1; layer < LAYERS - 1; layer++)
        for (int row = 1; row < o.height - 1; row++)
            for (int column = 1; column < o.width - 1; column++) {
                const float *here = o.responses + layer * plane + (long)row * o.width + column;
                bool is_peak = *here > threshold;
                for (int k = 0; k < 27 && is_peak; k++)
                    is_peak =
                        k == 13 || *here > here[(k / 9 - 1) * plane + (long)(k / 3 % 3 - 1) * o.width + k % 3 - 1];
                if (is_peak) {
                    float step = (float)o.step;
                    float lobe = (float)lobe_of(o.step, layer) + 2 * step * peak_offset(here, plane);
                    points[count++] =
                        (KeyPoint){step * ((float)column + peak_offset(here, 1)),
                                   step * ((float)row + peak_offset(here, o.width)), 0.4F * lobe, *here, 0};
                }
            }
    return count;
}

typedef struct {
    float x, y;
} Gradient;

// Haar wavelets, about the corner between pixels that is nearest.
static Gradient haar(Integral t, float at_x, float at_y, float reach)
{
    int x = (int)floorf(at_x) + 1;
    int y = (int)floorf(at_y) + 1;
    int r = (int)(reach + 0.5F);
    if (!fits(t, x, y, r))
        return (Gradient){0, 0};
    return (Gradient){(float)(box(t, x, y - r, r, 2 * r) - box(t, x - r, y - r, r, 2 * r)),
                      (float)(box(t, x - r, y, 2 * r, r) - box(t, x - r, y - r, 2 * r, r))};
}

// The direction of the longest sum of gradients within 60 degrees.
static float orientation(Integral t, KeyPoint p)
{
    Gradient sums[DIRECTIONS] = {{0, 0}};
    for (int j = -5; j <= 5; j++)
        for (int i = -5; i <= 5; i++) {
            if (i * i + j * j >= 36)
                continue;
            Gradient g = haar(t, p.x + (float)i * p.scale, p.y + (float)j * p.scale, 2 * p.scale);
            float weight = expf((float)(i * i + j * j) / -12.5F);
            int direction = (int)(atan2f(g.y, g.x) * (float)(DIRECTIONS / (2 * M_PI)) + DIRECTIONS + 0.5F) % DIRECTIONS;
            sums[direction].x += weight * g.x;
            sums[direction].y += weight * g.y;
        }
    Gradient best = {0, 0};
    for (int first = 0; first < DIRECTIONS; first++) {
        Gradient sum = {0, 0};
        for (int k = first; k < first + DIRECTIONS / 6; k++)
            sum = (Gradient){sum.x + sums[k % DIRECTIONS].x, sum.y + sums[k % DIRECTIONS].y};
        if (sum.x * sum.x + sum.y * sum.y > best.x * best.x + best.y * best.y)
            best = sum;
    }
    return atan2f(best.y, best.x);
}

// Each of 4 x 4 cells, turned with the point, sums 5 x 5 gradients and their sizes.
static void describe(Integral t, const KeyPoint *peaks, Features f)
{
#pragma gpu parallel
    for (long n = 0; n < f.count; n++) {
        KeyPoint p = peaks[n];
        p.angle = orientation(t, p);
        f.points[n] = p;
    }
#pragma gpu parallel
    for (long n = 0; n < f.count; n++) {
        KeyPoint p = f.points[n];
        float c = cosf(p.angle);
        float s = sinf(p.angle);
        float square = 1e-20F;
#pragma gpu loop
        for (int cell = 0; cell < 16; cell++) {
            float sums[4] = {0, 0, 0, 0};
            for (int k = 0; k < 25; k++) {
                int across = cell % 4 * 5 + k % 5;
                int down = cell / 4 * 5 + k / 5;
                float u = (float)across - 9.5F;
                float v = (float)down - 9.5F;
                Gradient g = haar(t, p.x + p.scale * (c * u - s * v), p.y + p.scale * (s * u + c * v), p.scale);
                float weight = expf((u * u + v * v) / (-2 * 3.3F * 3.3F));
                sums[0] += weight * (c * g.x + s * g.y);
                sums[1] += weight * (c * g.y - s * g.x);
                sums[2] += weight * fabsf(c * g.x + s * g.y);
                sums[3] += weight * fabsf(c * g.y - s * g.x);
            }
            for (int k = 0; k < 4; k++) {
                f.descriptors[n * DESCRIPTOR + 4L * cell + k] = sums[k];
                square += sums[k] * sums[k];
            }
        }
#pragma gpu loop
        for (int k = 0; k < DESCRIPTOR; k++)
            f.descriptors[n * DESCRIPTOR + k] /= sqrtf(square);
    }
}

Features find_features(Image image, float threshold)
{
    long cells = (image.width + 1L) * (image.height + 1);
    Integral t = {image.width + 1, image.height + 1, allocate(cells, sizeof(uint32_t))};
    float *responses = allocate(LAYERS * cells, sizeof *responses);
    // No two peaks touch, so an octave has at most one in four of its cells.
    KeyPoint *peaks = allocate(cells / 2, sizeof *peaks);
    Features f = {0};
#pragma gpu data create(t.sums[0 : cells], responses[0 : LAYERS * cells], peaks[0 : cells / 2])
    {
        integrate(image, t);
        for (int step = 1; step < 1 << OCTAVES; step *= 2) {
            Octave octave = {step, image.width / step, image.height / step, responses};
            find_responses(t, octave);
            f.count = add_peaks(octave, threshold, peaks, f.count);
        }
        f.points = allocate(f.count, sizeof(KeyPoint));
        f.descriptors = allocate(f.count * DESCRIPTOR, sizeof(float));
        describe(t, peaks, f);
    }
    free(t.sums);
    free(responses);
    free(peaks);
    return f;
}

void match_features(Features a, Features b, float ratio, long *partner)
{
#pragma gpu parallel
    for (long i = 0; i < a.count; i++) {
        float least = INFINITY;
        float second = INFINITY;
        long nearest = -1;
        for (long j = 0; j < b.count; j++) {
            float square = 0;
            for (int k = 0; k < DESCRIPTOR; k++) {
                float difference = a.descriptors[i * DESCRIPTOR + k] - b.descriptors[j * DESCRIPTOR + k];
                square += difference * difference;
            }
            second = fminf(second, fmaxf(least, square));
            if (square < least) {
                least = square;
                nearest = j;
            }
        }
        partner[i] = least < ratio * ratio * second ? nearest : -1;
    }
}
