// kernels: 5
// Loops whose iterations are apart only because of the exact values of their counters.
#include "../parts/support.h"

enum { CHANNELS = 3, PITCH = 80 };

struct cell {
    int low : 8;
    int high : 8;
};

static void channels_backwards(int *pixels, int n)
{
// CUDA: c_in_piece < piece_size
// CUDA: long long trips = CHANNELS;
#pragma gpu parallel
    for (int c = CHANNELS - 1; c >= 0; c--)
        for (int x = 0; x < n; x++)
            pixels[x * CHANNELS + c] = pixels[x * CHANNELS + c] * 3 + c;
}

static void even_columns(int *a, int rows)
{
#pragma gpu parallel
    for (int column = 0; column < 6; column += 2)
        for (int y = 0; y < rows; y++)
            a[y * 6 + column] = a[y * 6 + column] * 5 + y;
}

static void narrow_counter(struct cell *cells, int height, int width, int step)
{
#pragma gpu parallel
    for (unsigned short y = height; y > 0; y = y - step)
        for (int x = 0; x < width; x++)
            cells[(y - 1) * PITCH + x].low ^= x;
}

static void empty_inner_loop(int *a)
{
#pragma gpu parallel collapse(2)
    for (int y = 0; y < 40; y++)
        for (unsigned short x = 1; x != 1; --x)
            a[y * 6 + x] = 0;
}

static void empty_outer_loop(int *pixels)
{
#pragma gpu parallel collapse(2)
    for (size_t c = CHANNELS - 1; c != CHANNELS - 1; ++c)
        for (size_t x = 100; x >= 1; x--)
            pixels[(x - 1) * CHANNELS + c] = pixels[(x - 1) * CHANNELS + c] * 3 + 1;
}

static void jumps_in_dead_code(int *a, int n)
{
    int level, tries;
#pragma gpu parallel
    for (int i = 0; i < n; i++) {
        a[i] += 2;
        if (CHANNELS > 3) {
            level = a[i];
            tries = 0;
            switch (i % 3) {
            case 0:
                level++;
                break;
            default:
                level *= 2;
            }
        again:
            level ^= tries;
            if (++tries < 3)
                goto again;
            a[i] = level;
        }
    }
}

int main(void)
{
    int n = 600, *a = new_ints(n);
    static struct cell cells[10 * PITCH];
    channels_backwards(a, n / CHANNELS);
    even_columns(a, n / 6);
    empty_inner_loop(a);
    empty_outer_loop(a);
    jumps_in_dead_code(a, n);
    narrow_counter(cells, 10, 66, 1);
    for (int i = 0; i < n; i++)
        a[i] += cells[i].low;
    print_ints("a", a, n);
}
