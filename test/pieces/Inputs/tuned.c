// A nest for each tuned kernel, with each rule for a border. Their data do not fit in 96 KB.
#include "../../run/parts/support.h"

typedef enum { CLAMP, MIRROR, WRAP } Rule;

typedef struct {
    int width, height;
    unsigned char *pixels;
} Image;

static int inside(int i, int n, Rule rule)
{
    if (i >= 0 && i < n)
        return i;
    if (rule == CLAMP)
        return i < 0 ? 0 : n - 1;
    if (rule == WRAP)
        return (i + n) % n;
    i = (i + 2 * n - 2) % (2 * n - 2);
    return i < n ? i : 2 * n - 2 - i;
}

static int pixel_at(const Image *image, int x, int y, Rule rule)
{
    return image->pixels[inside(y, image->height, rule) * image->width + inside(x, image->width, rule)];
}

static void erode(const Image *in, unsigned char *out, int radius, Rule rule)
{
#pragma gpu window devices(all) name(erode)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++) {
            int least = 255;
            for (int dy = -radius; dy <= radius; dy++)
                for (int dx = -radius; dx <= radius; dx++) {
                    int v = pixel_at(in, x + dx, y + dy, rule);
                    if (v < least)
                        least = v;
                }
            out[y * in->width + x] = least;
        }
}

static void median(const Image *in, unsigned char *out, Rule rule)
{
#pragma gpu window devices(all) name(median)
    for (int y = 0; y < in->height; y++)
        for (int x = 0; x < in->width; x++) {
            unsigned char sorted[9];
            int count = 0;
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++) {
                    unsigned char v = pixel_at(in, x + dx, y + dy, rule);
                    int k = count++;
                    for (; k > 0 && sorted[k - 1] > v; k--)
                        sorted[k] = sorted[k - 1];
                    sorted[k] = v;
                }
            out[y * in->width + x] = sorted[4];
        }
}

static void sharpen(const Image *in, unsigned char *out, Rule rule)
{
#pragma gpu window devices(all) name(sharpen)
    for (int y = in->height - 1; y >= 0; y--)
        for (int x = 0; x < in->width; x++) {
            int sum = 0;
            for (int dy = -2; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++)
                    sum += (3 * dy + dx) * pixel_at(in, x + dx, y + dy, rule);
            out[y * in->width + x] = sum & 255;
        }
}

static void windows(Rule rule)
{
    Image in = {131, 901, new_bytes(131 * 901)};
    unsigned char *out = new_bytes(131 * 901);
    erode(&in, out, 3, rule);
    print_bytes("eroded", out, 131 * 901);
    median(&in, out, rule);
    print_bytes("median", out, 131 * 901);
    sharpen(&in, out, rule);
    print_bytes("sharpened", out, 131 * 901);
}

static void product(int rows, int columns, int steps)
{
    int *a = new_ints(rows * steps), *b = new_ints(steps * columns), *c = new_ints(rows * columns);
#pragma gpu parallel devices(all) name(product)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            int sum = 0;
            for (int k = 0; k < steps; k++)
                sum += a[i * steps + k] * b[k * columns + j];
            c[i * columns + j] = sum;
        }
    print_ints("product", c, rows * columns);
}

static void columns(int width, int height)
{
    int *in = new_ints(width * height), *out = new_ints(width * height), *sums = new_ints(width);
#pragma gpu parallel devices(all) name(transpose)
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            out[x * height + y] = in[y * width + x];
#pragma gpu parallel devices(all)
    for (int x = 0; x < width; x++)
        for (int y = 0; y < height; y++)
            sums[x] += in[y * width + x];
    print_ints("transposed", out, width * height);
    print_ints("sums", sums, width);
}

int main(int argc, char **argv)
{
    (void)argv;
    windows(argc > 1 ? WRAP : MIRROR);
    if (argc > 1) {
        columns(150, 333);
    } else {
        windows(CLAMP);
        product(401, 64, 40);
    }
    return 0;
}
