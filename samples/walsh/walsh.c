#include "walsh.h"

#include "../common/allocate.h"

#include <math.h>
#include <stdlib.h>

// The transform is its own inverse, but for a factor of `count`. The stages whose `half` is below the width transform
// the rows, and the others the columns.
static void transform(long count, long long *x)
{
    for (long half = 1; half < count; half *= 2) {
#pragma gpu parallel
        for (long start = 0; start < count; start += 2 * half)
            for (long i = start; i < start + half; i++) {
                long long a = x[i];
                long long b = x[i + half];
                x[i] = a + b;
                x[i + half] = a - b;
            }
    }
}

void analyse(Image image, Spectrum s)
{
#pragma gpu parallel
    for (long y = 0; y < s.height; y++)
        for (long x = 0; x < s.width; x++) {
            long row = y < image.height ? y : image.height - 1;
            long column = x < image.width ? x : image.width - 1;
            s.values[y * s.width + x] = image.pixels[row * image.width + column];
        }
    transform(s.width * s.height, s.values);
}

void restore(Spectrum s, Image image, int count, const double *thresholds, Loss *losses, Image restored)
{
    long cells = s.width * s.height;
    long long *work = allocate(cells, sizeof *work);
    for (int t = 0; t < count; t++) {
        long long least = (long long)ceil(thresholds[t] * sqrt((double)cells));
        long kept = 0;
#pragma gpu parallel
        for (long i = 0; i < cells; i++) {
            work[i] = llabs(s.values[i]) >= least ? s.values[i] : 0;
            kept += work[i] != 0;
        }
        transform(cells, work);
        long long squared_error = 0;
#pragma gpu parallel
        for (long y = 0; y < image.height; y++)
            for (long x = 0; x < image.width; x++) {
                int shade = (int)fmin(fmax((double)work[y * s.width + x] / (double)cells + 0.5, 0), 255);
                long error = shade - image.pixels[y * image.width + x];
                restored.pixels[y * image.width + x] = (unsigned char)shade;
                squared_error += error * error;
            }
        losses[t] = (Loss){kept, squared_error};
    }
    free(work);
}
