// The filters, as plain sequential C. One pragma on each nest is all that gpu-cc needs: it finds the window from the
// subscripts in pixel_at(). Results are rounded to the nearest integer, halves up.
#include "pixels.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

void filter_min(const Image *in, Image *out, int size, Border border)
{
    int radius = size / 2;
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                int least = WHITE;
                for (int dy = -radius; dy <= radius; dy++)
                    for (int dx = -radius; dx <= radius; dx++) {
                        int v = pixel_at(in, x + dx, y + dy, c, border);
                        if (v < least)
                            least = v;
                    }
                set_pixel(out, x, y, c, least);
            }
}

void filter_max(const Image *in, Image *out, int size, Border border)
{
    int radius = size / 2;
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                int most = 0;
                for (int dy = -radius; dy <= radius; dy++)
                    for (int dx = -radius; dx <= radius; dx++) {
                        int v = pixel_at(in, x + dx, y + dy, c, border);
                        if (v > most)
                            most = v;
                    }
                set_pixel(out, x, y, c, most);
            }
}

void filter_midpoint(const Image *in, Image *out, int size, Border border)
{
    int radius = size / 2;
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                int least = WHITE;
                int most = 0;
                for (int dy = -radius; dy <= radius; dy++)
                    for (int dx = -radius; dx <= radius; dx++) {
                        int v = pixel_at(in, x + dx, y + dy, c, border);
                        if (v < least)
                            least = v;
                        if (v > most)
                            most = v;
                    }
                set_pixel(out, x, y, c, (least + most + 1) / 2);
            }
}

void filter_mean(const Image *in, Image *out, int size, Border border)
{
    int radius = size / 2;
    int n = size * size;
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                int sum = 0;
                for (int dy = -radius; dy <= radius; dy++)
                    for (int dx = -radius; dx <= radius; dx++)
                        sum += pixel_at(in, x + dx, y + dy, c, border);
                set_pixel(out, x, y, c, (sum + n / 2) / n);
            }
}

void filter_stddev(const Image *in, Image *out, int size, Border border)
{
    int radius = size / 2;
    int n = size * size;
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                int sum = 0;
                SumOfSquares squares = 0;
                for (int dy = -radius; dy <= radius; dy++)
                    for (int dx = -radius; dx <= radius; dx++) {
                        int v = pixel_at(in, x + dx, y + dy, c, border);
                        sum += v;
                        squares += (SumOfSquares)v * v;
                    }
                int64_t spread = (int64_t)n * squares - (int64_t)sum * sum;
                set_pixel(out, x, y, c, (int)lround(sqrt((double)spread) / n));
            }
}

#if PIXEL_BITS != 16

enum { LEVELS = 256 };

// Counting sorts a window in one pass, which the next three filters rely on to stay quick at large sizes.
static void count_levels(uint16_t count[LEVELS], const Image *in, int x, int y, int c, int radius, Border border)
{
    for (int level = 0; level < LEVELS; level++)
        count[level] = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            count[pixel_at(in, x + dx, y + dy, c, border)]++;
}

void filter_median(const Image *in, Image *out, int size, Border border)
{
    int middle = size * size / 2;
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                uint16_t count[LEVELS];
                count_levels(count, in, x, y, c, size / 2, border);
                int level = 0;
                int seen = count[0];
                while (seen <= middle)
                    seen += count[++level];
                set_pixel(out, x, y, c, level);
            }
}

// The mean of the window without its size - 1 smallest and size - 1 largest values.
void filter_trimmed(const Image *in, Image *out, int size, Border border)
{
    int dropped = size - 1;
    int kept = size * size - 2 * dropped;
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                uint16_t count[LEVELS];
                count_levels(count, in, x, y, c, size / 2, border);
                int to_drop = dropped;
                int to_keep = kept;
                int sum = 0;
                for (int level = 0; to_keep > 0; level++) {
                    int drop = count[level] < to_drop ? count[level] : to_drop;
                    int keep = count[level] - drop < to_keep ? count[level] - drop : to_keep;
                    to_drop -= drop;
                    to_keep -= keep;
                    sum += keep * level;
                }
                set_pixel(out, x, y, c, (sum + kept / 2) / kept);
            }
}

// The smallest of the most frequent values.
void filter_mode(const Image *in, Image *out, int size, Border border)
{
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                uint16_t count[LEVELS];
                count_levels(count, in, x, y, c, size / 2, border);
                int best = 0;
                for (int level = 1; level < LEVELS; level++)
                    if (count[level] > count[best])
                        best = level;
                set_pixel(out, x, y, c, best);
            }
}

#endif

// A row of Pascal's triangle across and down: 1 4 6 4 1 for size 5.
void filter_binomial(const Image *in, Image *out, int size, Border border)
{
    int radius = size / 2;
    int shift = size - 1;
    uint64_t total = (uint64_t)1 << shift;
    uint64_t weight[MAX_BINOMIAL_SIZE] = {1};
    for (int k = 1; k < size; k++)
        weight[k] = weight[k - 1] * (uint64_t)(size - k) / (uint64_t)k;

#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                // Summing whole and fractional parts apart keeps wide windows exact in 64 bits.
                uint64_t whole = 0;
                uint64_t fraction = 0;
                for (int dy = -radius; dy <= radius; dy++) {
                    uint64_t row = 0;
                    for (int dx = -radius; dx <= radius; dx++)
                        row += weight[radius + dx] * (uint64_t)pixel_at(in, x + dx, y + dy, c, border);
                    whole += weight[radius + dy] * (row >> shift);
                    fraction += weight[radius + dy] * (row & (total - 1));
                }
                set_pixel(out, x, y, c, (int)((whole + (fraction >> shift) + total / 2) >> shift));
            }
}

void filter_sobel(const Image *in, Image *out, int size, Border border)
{
    (void)size;
#pragma gpu window devices(all)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++)
            for (int c = 0; c < in->channels; c++) {
                int gx = 0;
                int gy = 0;
                for (int dy = -1; dy <= 1; dy++)
                    for (int dx = -1; dx <= 1; dx++) {
                        int v = pixel_at(in, x + dx, y + dy, c, border);
                        gx += dx * (dy == 0 ? 2 : 1) * v;
                        gy += dy * (dx == 0 ? 2 : 1) * v;
                    }
                int magnitude = abs(gx) + abs(gy);
                set_pixel(out, x, y, c, magnitude < WHITE ? magnitude : WHITE);
            }
}
