#include "blocks.h"

#include "../common/allocate.h"
#include "../common/geometry.h"

#include <stdlib.h>

// The corners around a place in a grid, and how far it is from the first. Beyond the grid it keeps to the edge.
typedef struct {
    int first, across, down;
    float x, y;
} Cell;

static Cell cell_at(float x, float y, int width, int height)
{
    x = clamped(x, 0, (float)(width - 1));
    y = clamped(y, 0, (float)(height - 1));
    return (Cell){(int)y * width + (int)x, (int)x < width - 1, (int)y < height - 1 ? width : 0, x - floorf(x),
                  y - floorf(y)};
}

static float between(Cell c, float first, float across, float down, float both)
{
    return blend(blend(first, across, c.x), blend(down, both, c.x), c.y);
}

void warp(Image moving, Blocks blocks, int margin, Image warped)
{
#pragma gpu parallel
    for (int row = 0; row < warped.height; row++)
        for (int column = 0; column < warped.width; column++) {
            float x = (float)(column - margin);
            float y = (float)(row - margin);
            float side = (float)blocks.side;
            Cell c = cell_at((x + 0.5F) / side - 0.5F, (y + 0.5F) / side - 0.5F, blocks.columns, blocks.rows);
            const Shift *s = blocks.shifts + c.first;
            x += between(c, s[0].x, s[c.across].x, s[c.down].x, s[c.across + c.down].x);
            y += between(c, s[0].y, s[c.across].y, s[c.down].y, s[c.across + c.down].y);
            c = cell_at(x, y, moving.width, moving.height);
            const unsigned char *p = moving.pixels + c.first;
            warped.pixels[row * warped.width + column] =
                (unsigned char)(between(c, p[0], p[c.across], p[c.down], p[c.across + c.down]) + 0.5F);
        }
}

// The correlation of each block with the warped image at each of `reach` x `reach` shifts.
static void score_shifts(Image fixed, Image warped, Blocks blocks, int reach, float *scores)
{
#pragma gpu parallel
    for (long block = 0; block < (long)blocks.rows * blocks.columns; block++)
        for (int shift = 0; shift < reach * reach; shift++) {
            int left = (int)block % blocks.columns * blocks.side;
            int top = (int)block / blocks.columns * blocks.side;
            int sum_a = 0;
            int sum_b = 0;
            int sum_aa = 0;
            int sum_bb = 0;
            int sum_ab = 0;
            for (int y = top; y < top + blocks.side; y++)
                for (int x = left; x < left + blocks.side; x++) {
                    int a = fixed.pixels[y * fixed.width + x];
                    int b = warped.pixels[(y + shift / reach) * warped.width + x + shift % reach];
                    sum_a += a;
                    sum_b += b;
                    sum_aa += a * a;
                    sum_bb += b * b;
                    sum_ab += a * b;
                }
            long n = (long)blocks.side * blocks.side;
            float spreads = (float)(n * sum_aa - (long)sum_a * sum_a) * (float)(n * sum_bb - (long)sum_b * sum_b);
            scores[block * reach * reach + shift] = (float)(n * sum_ab - (long)sum_a * sum_b) / sqrtf(spreads + 1);
        }
}

// Where a parabola through three scores has its top.
static float peak_offset(const float *middle, int stride)
{
    return 0.5F * (middle[stride] - middle[-stride]) / (2 * middle[0] - middle[stride] - middle[-stride] + 1e-6F);
}

// A block that matches nothing well keeps its shift.
static void take_best_shifts(Blocks blocks, int radius, const float *scores, Shift *found)
{
    int reach = 2 * radius + 1;
#pragma gpu parallel
    for (long block = 0; block < (long)blocks.rows * blocks.columns; block++) {
        const float *own = scores + block * reach * reach;
        int best = radius * reach + radius;
        float top = own[best];
        for (int shift = 0; shift < reach * reach; shift++)
            if (own[shift] > top) {
                top = own[shift];
                best = shift;
            }
        int dx = best % reach - radius;
        int dy = best / reach - radius;
        Shift shift = blocks.shifts[block];
        if (top > 0.5F) {
            shift.x += (float)dx + (abs(dx) < radius ? peak_offset(own + best, 1) : 0);
            shift.y += (float)dy + (abs(dy) < radius ? peak_offset(own + best, reach) : 0);
        }
        found[block] = shift;
    }
}

static float median_of_nine(float *values)
{
    for (int i = 1; i < 9; i++)
        for (int j = i; j > 0 && values[j] < values[j - 1]; j--) {
            float larger = values[j - 1];
            values[j - 1] = values[j];
            values[j] = larger;
        }
    return values[4];
}

// A shift that is far from its neighbours' median gives way to that.
static void drop_outliers(Blocks blocks, const Shift *found)
{
#pragma gpu parallel
    for (int row = 0; row < blocks.rows; row++)
        for (int column = 0; column < blocks.columns; column++) {
            float xs[9];
            float ys[9];
            for (int k = 0; k < 9; k++) {
                int down = k / 3 - 1;
                Shift other =
                    found[cell_at((float)(column + k % 3 - 1), (float)(row + down), blocks.columns, blocks.rows).first];
                xs[k] = other.x;
                ys[k] = other.y;
            }
            Shift median = {median_of_nine(xs), median_of_nine(ys)};
            Shift own = found[row * blocks.columns + column];
            blocks.shifts[row * blocks.columns + column] =
                hypotf(own.x - median.x, own.y - median.y) > 3 ? median : own;
        }
}

void align(Image fixed, Image moving, Blocks blocks, int radius, int passes)
{
    long count = (long)blocks.rows * blocks.columns;
    int reach = 2 * radius + 1;
    Image warped = image_new("the warped image", fixed.width + 2L * radius, fixed.height + 2L * radius, 1);
    float *scores = allocate(count * reach * reach, sizeof *scores);
    Shift *found = allocate(count, sizeof *found);
    for (int pass = 0; pass < passes; pass++) {
        warp(moving, blocks, radius, warped);
        score_shifts(fixed, warped, blocks, reach, scores);
        take_best_shifts(blocks, radius, scores, found);
        drop_outliers(blocks, found);
    }
    free(scores);
    free(found);
    free(warped.pixels);
}
