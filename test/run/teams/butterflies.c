// kernels: 3
#include "../parts/support.h"

enum { ROWS = 40, SIZE = 64, RANK = 24 };

// An element that a trip copies is that trip's own, so its update need not be atomic.
// EXPLAIN-NOT: same element of 'x'
// EXPLAIN-NOT: _contracted
static void transform(int size, float *x)
{
    for (int half = 1; half < size; half *= 2) {
#pragma gpu loop
        for (int pair = 0; pair < size / 2; pair++) {
            int i = 2 * pair - (pair & (half - 1));
            float other = x[i + half];
            x[i + half] = x[i] - other;
            x[i] += other;
        }
    }
}

// The first loop is a contraction, but its kernel would leave the butterflies to one thread.
static void mix_and_transform(int rows, int size, int rank, const float *w, const float *h, float *x)
{
#pragma gpu parallel
    for (int row = 0; row < rows; row++) {
#pragma gpu loop
        for (int i = 0; i < size; i++) {
            float sum = 0;
            for (int k = 0; k < rank; k++)
                sum += w[row * rank + k] * h[k * size + i];
            x[row * size + i] = sum;
        }
        transform(size, x + row * size);
    }
}

int main(void)
{
    float *w = malloc(ROWS * RANK * sizeof *w), *h = malloc(RANK * SIZE * sizeof *h), *x = new_floats(ROWS * SIZE);
    for (int i = 0; i < ROWS * RANK; i++)
        w[i] = (float)random_int(-3, 3);
    for (int i = 0; i < RANK * SIZE; i++)
        h[i] = (float)random_int(-3, 3);
    mix_and_transform(ROWS, SIZE, RANK, w, h, x);
    print_floats("transformed", x, ROWS * SIZE);

    // A read that only guards an update leaves it atomic, and so does a copy of another element.
    int *keys = new_ints(SIZE), *bits = calloc(2, sizeof *bits), *sums = calloc(3 * SIZE, sizeof *sums);
// EXPLAIN: same element of 'bits'
#pragma gpu parallel
    for (int i = 0; i < SIZE; i++)
        if (!(bits[keys[i] & 1] & 1 << i % 30))
            bits[keys[i] & 1] |= 1 << i % 30;
// EXPLAIN: same element of 'sums'
#pragma gpu parallel
    for (int i = 0; i < SIZE; i++) {
        sums[SIZE + i] = sums[2 * SIZE + i] - i;
        sums[keys[i] & 7] += i;
    }
    print_ints("bits", bits, 2);
    print_ints("sums", sums, 3 * SIZE);
}
