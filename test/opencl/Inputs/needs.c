#include <stdio.h>
#include <string.h>

enum { N = 3000 };

struct image {
    int size;
    int *pixels;
};

static int in[N], out[N], *rows[2] = {in, out};
static float x[N];
static long counts[4];

static int pixel_at(const struct image *image, int i)
{
    return image->pixels[i];
}

// The launcher can read these pointers, so no device is asked to follow them.
static void blur(const struct image *from, struct image *to)
{
#pragma gpu window
    for (int i = 1; i < from->size - 1; i++)
        to->pixels[i] = pixel_at(from, i - 1) + 2 * pixel_at(from, i) + pixel_at(from, i + 1);
}

int main(int argc, char **argv)
{
    for (int i = 0; i < N; i++)
        in[i] = i;
    if (strcmp(argv[1], "doubles") == 0) {
#pragma gpu parallel
        for (int i = 0; i < N; i++)
            // DOUBLES: needs.c:[[@LINE-2]]: error: the loop computes with doubles at {{.*}}needs.c:[[@LINE+1]], {{.*}} lacks cl_khr_fp64
            x[i] = 0.1 * i;
    } else if (strcmp(argv[1], "rounding") == 0) {
#pragma gpu parallel
        for (int i = 0; i < N; i++)
            // ROUNDING: error: the loop divides floats {{.*}}needs.c:[[@LINE+1]], {{.*}} lacks correct rounding
            x[i] /= 3;
    } else if (strcmp(argv[1], "atomics") == 0) {
#pragma gpu parallel
        for (int i = 0; i < N; i++)
            // ATOMICS: error: the loop needs atomic updates of 8 bytes at {{.*}}needs.c:[[@LINE+1]], {{.*}} lacks cl_khr_int64
            counts[in[i] % 4]++;
    } else if (strcmp(argv[1], "rows") == 0) {
#pragma gpu parallel
        for (int i = 0; i < N; i++)
            // SHARING: error: the loop keeps pointers in memory at {{.*}}needs.c:[[@LINE+1]], {{.*}} lacks shared virtual memory
            x[i] = rows[i % 2][i];
    } else {
        blur(&(struct image){N, in}, &(struct image){N, out});
    }
    // BLURRED: 4 11992
    printf("%d %d\n", out[1], out[N - 2]);
    return 0;
}
