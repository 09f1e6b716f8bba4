#include "similarity.h"

#include <math.h>

enum { BINS = 32 };

typedef struct {
    double mean_a, mean_b, variance_a, variance_b, covariance;
} Moments;

static double pixels_of(ImagePair p)
{
    return (double)(p.width - 2 * MARGIN) * (p.height - 2 * MARGIN);
}

// A pixel's value; or with a stride of 1 or a row, the gradient in that direction.
static float feature(const float *image, int at, int stride)
{
    return stride ? image[at + stride] - image[at - stride] : image[at];
}

static Moments moments_of(ImagePair p, int stride)
{
    Moments sums = {0, 0, 0, 0, 0};
#pragma gpu parallel
    for (int y = MARGIN; y < p.height - MARGIN; y++)
        for (int x = MARGIN; x < p.width - MARGIN; x++) {
            double a = feature(p.rendered, y * p.width + x, stride);
            double b = feature(p.given, y * p.width + x, stride);
            sums.mean_a += a;
            sums.mean_b += b;
            sums.variance_a += a * a;
            sums.variance_b += b * b;
            sums.covariance += a * b;
        }
    double n = pixels_of(p);
    double a = sums.mean_a / n;
    double b = sums.mean_b / n;
    return (Moments){a, b, fmax(sums.variance_a / n - a * a, 1e-20), fmax(sums.variance_b / n - b * b, 1e-20),
                     sums.covariance / n - a * b};
}

static double correlation(Moments m)
{
    return m.covariance / sqrt(m.variance_a * m.variance_b);
}

// The bins span three deviations on each side of the mean.
static int bin_of(double value, double mean, double deviation)
{
    return (int)fmin(fmax(BINS * (0.5 + (value - mean) / (6 * deviation)), 0), BINS - 1);
}

static double mutual_information(ImagePair p, Moments m)
{
    double deviation_a = sqrt(m.variance_a);
    double deviation_b = sqrt(m.variance_b);
    int joint[BINS][BINS] = {{0}};
#pragma gpu parallel
    for (int y = MARGIN; y < p.height - MARGIN; y++)
        for (int x = MARGIN; x < p.width - MARGIN; x++)
            joint[bin_of(p.rendered[y * p.width + x], m.mean_a, deviation_a)]
                 [bin_of(p.given[y * p.width + x], m.mean_b, deviation_b)]++;
    double in_a[BINS] = {0};
    double in_b[BINS] = {0};
    for (int a = 0; a < BINS; a++)
        for (int b = 0; b < BINS; b++) {
            in_a[a] += joint[a][b];
            in_b[b] += joint[a][b];
        }
    double sum = 0;
    for (int a = 0; a < BINS; a++)
        for (int b = 0; b < BINS; b++)
            sum += joint[a][b] ? joint[a][b] * log(joint[a][b] * pixels_of(p) / (in_a[a] * in_b[b])) : 0;
    return sum / pixels_of(p);
}

// How little pattern is left in the difference of the images, within a radius of each pixel.
static double pattern_intensity(ImagePair p, float gain, float tolerance)
{
    double sum = 0;
#pragma gpu window
    for (int y = MARGIN; y < p.height - MARGIN; y++)
        for (int x = MARGIN; x < p.width - MARGIN; x++) {
            float here = p.given[y * p.width + x] - gain * p.rendered[y * p.width + x];
            float nearby = 0;
            for (int dy = -MARGIN; dy <= MARGIN; dy++)
                for (int dx = -MARGIN; dx <= MARGIN; dx++) {
                    int at = (y + dy) * p.width + x + dx;
                    float step = p.given[at] - gain * p.rendered[at] - here;
                    if (dx * dx + dy * dy <= MARGIN * MARGIN)
                        nearby += tolerance / (tolerance + step * step);
                }
            sum += nearby;
        }
    return sum / pixels_of(p);
}

static double gradient_difference(ImagePair p, float gain, int stride)
{
    float variance = (float)moments_of(p, stride).variance_b;
    double sum = 0;
#pragma gpu parallel
    for (int y = MARGIN; y < p.height - MARGIN; y++)
        for (int x = MARGIN; x < p.width - MARGIN; x++) {
            float left =
                feature(p.given, y * p.width + x, stride) - gain * feature(p.rendered, y * p.width + x, stride);
            sum += variance / (variance + left * left);
        }
    return sum / pixels_of(p);
}

double similarity(Measure measure, ImagePair p)
{
    if (measure == GRADIENT_CORRELATION)
        return (correlation(moments_of(p, 1)) + correlation(moments_of(p, p.width))) / 2;
    Moments m = moments_of(p, 0);
    float gain = (float)sqrt(m.variance_b / m.variance_a);
    switch (measure) {
    case SQUARED_DIFFERENCE:
        return 2 * m.covariance - m.variance_a - m.variance_b - (m.mean_a - m.mean_b) * (m.mean_a - m.mean_b);
    case MUTUAL_INFORMATION:
        return mutual_information(p, m);
    case PATTERN_INTENSITY:
        return pattern_intensity(p, gain, (float)(m.variance_b / 25));
    case GRADIENT_DIFFERENCE:
        return (gradient_difference(p, gain, 1) + gradient_difference(p, gain, p.width)) / 2;
    default:
        return correlation(m);
    }
}
