// The filters again, for 16-bit images. Those that count each level have forms of their own here, as there are too
// many levels to count.
#define PIXEL_BITS 16
#include "pixels.h"

#define filter_min wide_min
#define filter_max wide_max
#define filter_midpoint wide_midpoint
#define filter_mean wide_mean
#define filter_stddev wide_stddev
#define filter_binomial wide_binomial
#define filter_sobel wide_sobel
#define filter_gaussian wide_gaussian
#define filter_bilateral wide_bilateral
#define filter_canny wide_canny

// NOLINTBEGIN(bugprone-suspicious-include)
#include "canny.c"
#include "filters.c"
#include "smoothing.c"
// NOLINTEND(bugprone-suspicious-include)

static int count_below(const Image *in, int x, int y, int c, int radius, Border border, int bound)
{
    int count = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            count += pixel_at(in, x + dx, y + dy, c, border) < bound;
    return count;
}

// The value that would have this index in the sorted window, found a bit at a time.
static int value_of_rank(const Image *in, int x, int y, int c, int radius, Border border, int rank)
{
    int value = 0;
    for (int bit = PIXEL_BITS - 1; bit >= 0; bit--)
        if (count_below(in, x, y, c, radius, border, value | 1 << bit) <= rank)
            value |= 1 << bit;
    return value;
}

void wide_median(const Image *in, Image *out, int size, Border border)
{
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++)
                set_pixel(out, x, y, c, value_of_rank(in, x, y, c, size / 2, border, size * size / 2));
}

// Clamping to the outermost values that are kept turns each dropped one into a known amount.
void wide_trimmed(const Image *in, Image *out, int size, Border border)
{
    int radius = size / 2, dropped = size - 1, kept = size * size - 2 * dropped;
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                int least = value_of_rank(in, x, y, c, radius, border, dropped);
                int most = value_of_rank(in, x, y, c, radius, border, dropped + kept - 1);
                int sum = -dropped * (least + most);
                for (int dy = -radius; dy <= radius; dy++)
                    for (int dx = -radius; dx <= radius; dx++) {
                        int v = pixel_at(in, x + dx, y + dy, c, border);
                        sum += v < least ? least : v > most ? most : v;
                    }
                set_pixel(out, x, y, c, (sum + kept / 2) / kept);
            }
}

void wide_mode(const Image *in, Image *out, int size, Border border)
{
    int radius = size / 2;
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                int best = 0, most = 0;
                for (int dy = -radius; dy <= radius; dy++)
                    for (int dx = -radius; dx <= radius; dx++) {
                        int v = pixel_at(in, x + dx, y + dy, c, border);
                        int count = count_below(in, x, y, c, radius, border, v + 1) -
                                    count_below(in, x, y, c, radius, border, v);
                        if (count > most || (count == most && v < best)) {
                            most = count;
                            best = v;
                        }
                    }
                set_pixel(out, x, y, c, best);
            }
}
