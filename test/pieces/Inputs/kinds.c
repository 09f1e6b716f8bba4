// Loops of each kind that can run in pieces. Each has about 100 KB of data or more, for a limit of 64 KB.
#include "../../run/parts/support.h"

#include <math.h>

enum { N = 30011, W = 97, H = 211, DEPTH = 23, LEVELS = 256 };

static void orders(int n)
{
    int *a = new_ints(n), *b = new_ints(n), *c = new_ints(3 * n), i;
#pragma gpu parallel devices(all)
    for (i = n - 1; i >= 0; i--)
        b[i] = a[i] + i;
    printf("counter %d\n", i);
#pragma gpu parallel devices(all)
    for (size_t k = 5; k < (size_t)n; k += 3)
        a[k] = 2 * a[k] + b[k - 5];
#pragma gpu parallel devices(all)
    for (int *p = a; p < a + n; p++)
        *p ^= 77;
#pragma gpu parallel devices(all)
    for (int k = 0; k < n; k++)
        c[3 * k + 1] = a[n - 1 - k];
#pragma gpu parallel devices(all)
    for (int k = 1; k < n - 1; k += 2)
        b[k] += b[k - 1] - b[k + 1];
#pragma gpu parallel devices(all)
    for (int k = 0; k < n; k++)
        if (a[k] % 3)
            b[k] = a[k / 2];
    print_ints("a", a, n);
    print_ints("b", b, n);
    print_ints("c", c, 3 * n);
}

static void add(int *out, const int *a, const int *b, int n)
{
#pragma gpu parallel devices(all)
    for (int i = 0; i < n; i++)
        out[i] = a[i] + b[i];
}

static void aliases(int n)
{
    int *a = new_ints(2 * n + 7);
    add(a, a, a, n);
    add(a + n + 7, a, a + 7, n);
    add(a, a + 3, a + 5, 2);
    add(a, a + 3, a + 5, 1);
    print_ints("aliased", a, 2 * n + 7);
}

typedef struct {
    unsigned scale, shift;
} Affine;

static Affine then(Affine f, Affine g)
{
    return (Affine){f.scale * g.scale, f.shift * g.scale + g.shift};
}

typedef struct {
    int best, at;
} Peak;

static void results(int n, Peak *peak)
{
    int *a = new_ints(n), best = -1, first = -1, least = 2000, last = -1, latest = -1, any = 0;
    unsigned product = 3, mask = 5;
    double *x = new_doubles(n), top = -1;
    Affine chain = {3, 1};
#pragma gpu parallel devices(all)
    for (int i = 0; i < n; i++) {
        product *= 2u * a[i] + 1;
        mask ^= a[i];
        any = any || a[i] == 500;
        top = fmax(top, x[i] * a[i]);
    }
#pragma gpu parallel devices(all)
    for (int i = 0; i < n; i++) {
        if (a[i] > best) {
            best = a[i];
            first = i;
        }
        if (a[i] <= least) {
            least = a[i];
            last = i;
        }
        if (i < n / 3 && a[i] % 100 == 0)
            latest = i;
    }
#pragma gpu parallel devices(all)
    for (int i = n - 1; i >= 0; i--)
        if (a[i] > peak->best) {
            peak->best = a[i];
            peak->at = i;
        }
#pragma gpu parallel devices(all) reduction(then: chain)
    for (int i = 0; i < n; i++)
        chain = then(chain, (Affine){2u * a[i] + 1, i});
    printf("%u %u %d %.3f %d %d %d %d %d %u %u\n", product, mask, any, top, best, first, last, latest, peak->at,
           chain.scale, chain.shift);
}

static void tally(int *counts, int key)
{
    counts[key]++;
}

static void tables(int n)
{
    unsigned char *pixels = new_bytes(4 * n);
    int *curve = new_ints(LEVELS), *out = new_ints(4 * n), *counts = new_ints(LEVELS), *a = new_ints(n);
    int *lowest = new_ints(50), *where = new_ints(1001), *by_place = new_ints(10), *kept = new_ints(n), count = 0, total = 7;
    struct {
        int count, sum;
    } *bins = calloc(10, sizeof *bins);
#pragma gpu parallel devices(all)
    for (int i = 0; i < 4 * n; i++) {
        out[i] = curve[pixels[i]];
        tally(counts, pixels[i]);
        tally(by_place, i % 10);
    }
#pragma gpu parallel devices(all)
    for (int i = 0; i < n; i++) {
        if (a[i] + i < lowest[a[i] % 50])
            lowest[a[i] % 50] = a[i] + i;
        where[a[i]] = a[i] * 3;
    }
#pragma gpu parallel devices(all)
    for (int i = 0; i < n; i++) {
        bins[a[i] % 10].count++;
        bins[a[i] % 10].sum += a[i];
    }
#pragma gpu parallel devices(all)
    for (int i = 0; i < n; i++)
        if (a[i] < 800)
            kept[count++] = i;
#pragma gpu parallel devices(all)
    for (int i = 0; i < n; i++) {
        total += a[i];
        a[i] = total;
    }
#pragma gpu parallel devices(all)
    for (int i = 0; i < n; i++)
        if (a[i] % 4001 == 0)
            printf("total %d at %d\n", a[i], i);
    print_ints("out", out, 4 * n);
    print_ints("counts", counts, LEVELS);
    print_ints("by place", by_place, 10);
    print_ints("lowest", lowest, 50);
    print_ints("where", where, 1001);
    print_ints("bins", (int *)bins, 20);
    print_ints("kept", kept, count);
    print_ints("totals", a, n);
}

static void rows(int width, int height)
{
    int **in = malloc(height * sizeof *in), **out = malloc(height * sizeof *out);
    int *packed = new_ints(height * (height + 1) / 2), *sums = new_ints(height);
    for (int y = 0; y < height; y++) {
        in[y] = new_ints(width);
        out[y] = new_ints(width);
    }
#pragma gpu parallel devices(all)
    for (int y = 1; y < height - 1; y++)
        for (int x = 0; x < width; x++)
            out[y][x] = in[y - 1][x] - in[y + 1][x];
#pragma gpu parallel devices(all)
    for (int y = 0; y < height; y++) {
        int sum = 0;
        for (int x = 0; x <= y; x++)
            sum += packed[y * (y + 1) / 2 + x]++;
        sums[y] = sum;
    }
    for (int y = 0; y < height; y += 7)
        print_ints("row", out[y], width);
    print_ints("packed", packed, height * (height + 1) / 2);
    print_ints("sums", sums, height);
}

static void volume(int depth)
{
    static int a[DEPTH][30][31], b[DEPTH][30][31];
    fill_ints(&a[0][0][0], DEPTH * 30 * 31);
#pragma gpu parallel devices(all) collapse(2)
    for (int z = 1; z < depth - 1; z++)
        for (int y = 1; y < 29; y++)
            for (int x = 1; x < 30; x++)
                b[z][y][x] = a[z - 1][y][x] + a[z + 1][y][x] + a[z][y - 1][x + 1];
    print_ints("volume", &b[0][0][0], DEPTH * 30 * 31);
}

// Loops on one device and on all take turns with the same arrays, and so does the host.
static void regions(int n)
{
    int *a = new_ints(n), *b = new_ints(n), *scratch = malloc(n * sizeof *scratch);
#pragma gpu data copy(a[0:n]) copyout(b[0:n]) create(scratch[0:n])
    for (int step = 0; step < 3; step++) {
#pragma gpu parallel devices(all)
        for (int i = 0; i < n; i++)
            scratch[i] = a[i] % 1000 + step;
#pragma gpu parallel
        for (int i = 0; i < n; i++)
            b[i] = scratch[i > 0 ? i - 1 : 0] + scratch[i];
        b[n / 2] += a[n - 1];
#pragma gpu parallel devices(2)
        for (int i = 0; i < n; i++)
            a[n - 1 - i] += b[i];
    }
    print_ints("a", a, n);
    print_ints("b", b, n);
}

int main(void)
{
    orders(N);
    aliases(N);
    results(N, &(Peak){0, 0});
    tables(N);
    rows(W, H);
    volume(DEPTH);
    regions(N);
    return 0;
}
