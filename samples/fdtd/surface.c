#include "surface.h"

#include "../common/allocate.h"
#include "../common/fail.h"
#include "../common/random.h"

#include <stdlib.h>

Surface surface_read(const char *path, TableOptions options, int cells_a_wavelength)
{
    Table table = table_read(path, options);
    if (table.columns != 2)
        fail("%s: there are %d columns; choose x and the height with --columns", path, table.columns);
    double(*point)[2] = (double(*)[2])table.values;
    for (int i = 1; i < table.rows; i++) {
        if (point[i][0] <= point[i - 1][0])
            fail("%s: x must rise, and does not in data row %d", path, i + 1);
        if (fabs(point[i][1] - point[0][1]) > TALLEST)
            fail("%s: the height in data row %d is over %d wavelengths from the first", path, i + 1, TALLEST);
    }
    double length = point[table.rows - 1][0] - point[0][0];
    if (length < SHORTEST || length > LONGEST)
        fail("%s: the surface is %g wavelengths long, and must be from %d to %d", path, length, SHORTEST, LONGEST);
    Surface surface = {(long)(length * cells_a_wavelength), NULL};
    surface.heights = allocate(surface.count, sizeof(double));
    for (long i = 0, next = 1; i < surface.count; i++) {
        double x = point[0][0] + (double)i / cells_a_wavelength;
        while (next < table.rows - 1 && point[next][0] < x)
            next++;
        double share = (x - point[next - 1][0]) / (point[next][0] - point[next - 1][0]);
        surface.heights[i] = point[next - 1][1] + share * (point[next][1] - point[next - 1][1]) - point[0][1];
    }
    table_free(&table);
    return surface;
}

// White noise, smoothed by a Gaussian.
Surface surface_random(long count, double rms, double cells, int seed)
{
    long reach = (long)(2.5 * cells);
    Surface surface = {count, allocate_zeroed(count, sizeof(double))};
    float *noise = allocate(count + 2 * reach, sizeof *noise);
    for (long i = 0; i < count + 2 * reach; i++)
        noise[i] = random_normal(seed, i);
    double squares = 0;
    for (long k = -reach; k <= reach; k++) {
        double weight = exp(-2 * (double)(k * k) / (cells * cells));
        squares += weight * weight;
        for (long i = 0; i < count; i++)
            surface.heights[i] += weight * noise[i + reach + k];
    }
    for (long i = 0; i < count; i++)
        surface.heights[i] = rms * fmin(fmax(surface.heights[i] / sqrt(squares), -4), 4);
    free(noise);
    return surface;
}
