// kernels: 2
// Each iteration keeps to its own column of several planes, which is no dependence however the rows are shifted.
#include "../parts/support.h"

enum { DEPTH = 9, ROWS = 13, COLUMNS = 13 };

static double planes[DEPTH][ROWS][COLUMNS];

static void eliminate(int depth, int rows, int columns)
{
#pragma gpu parallel
    for (int c = 0; c < columns; c++)
        for (int d = 0; d < depth; d++)
            for (int r = 0; r + 2 < rows; r++) {
                planes[d][r + 1][c] -= planes[d][r][c] / 4;
                planes[d][r + 2][c] -= planes[d][r + 1][c] * planes[d][r][c];
            }
}

// The same holds if the lengths vary, though the subscripts are then merged into one.
static void mix(int depth, int rows, int columns, double fields[3][depth][rows][columns])
{
// PLAIN-NOT: atomic
#pragma gpu parallel
    for (int d = 0; d < depth; d++)
        for (int r = 1; r < rows; r++)
            for (int c = 0; c < columns; c++) {
                fields[0][d][r][c] += fields[1][d][r - 1][c] * fields[2][d][r][c];
                fields[1][d][r][c] -= fields[0][d][r - 1][c];
                fields[2][d][r - 1][c] += fields[1][d][r][c];
            }
}

int main(void)
{
    for (int d = 0; d < DEPTH; d++)
        for (int r = 0; r < ROWS; r++)
            fill_doubles(planes[d][r], COLUMNS);
    eliminate(DEPTH, ROWS, COLUMNS);
    mix(DEPTH / 3, ROWS, COLUMNS, (double(*)[DEPTH / 3][ROWS][COLUMNS])planes);
    for (int d = 0; d < DEPTH; d++)
        print_doubles("last row", planes[d][ROWS - 1], COLUMNS);
    return 0;
}
