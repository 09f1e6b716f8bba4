// sparse's command line. Each command gives a vector.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/matrix_market.h"
#include "../common/plot.h"
#include "../common/stopwatch.h"
#include "csr.h"

#include <stdio.h>
#include <stdlib.h>

enum { SOLVE, MULTIPLY, LEVELS };

typedef struct {
    int grid, steps, source;
    double tolerance;
    const char *output, *picture;
} Options;

static void run_multiply(Csr a, const char *x_path, double *y)
{
    double *x = read_vector(x_path, a.columns, 1);
    stopwatch_start();
    multiply(a, x, y);
    stopwatch_stop();
    free(x);
}

static void run_solve(Csr a, const char *name, const char *b_path, const Options *options, double *x)
{
    double *b = read_vector(b_path, a.rows, 1);
    double *residuals = allocate(options->steps + 1, sizeof *residuals);
    stopwatch_start();
    int steps = conjugate_gradients(a, b, x, options->tolerance, options->steps, residuals);
    stopwatch_stop();
    if (steps < 0)
        fail("%s: conjugate gradients need a positive definite matrix, and this is not one", name);
    if (options->tolerance > 0 && !(residuals[steps] <= options->tolerance))
        fail("%s: the residual is still %.3g after %d steps; raise --steps or --tolerance", name, residuals[steps],
             steps);
    fprintf(stderr, "%d steps, relative residual %.3g\n", steps, residuals[steps]);
    free(residuals);
    free(b);
}

static void run_levels(Csr incoming, int source, double *result)
{
    if (source > incoming.rows)
        fail("--source is %d, and there are only %d vertices", source, incoming.rows);
    int *level = allocate(incoming.rows, sizeof *level);
    stopwatch_start();
    find_levels(incoming, source - 1, level);
    stopwatch_stop();
    for (int i = 0; i < incoming.rows; i++)
        result[i] = level[i];
    free(level);
}

static void draw_on_grid(const char *path, const char *title, int side, const double *result)
{
    float *values = allocate((size_t)side * side, sizeof *values);
    for (int i = 0; i < side * side; i++)
        values[i] = (float)result[i];
    plot_heat_map(path, (Labels){.title = title}, (HeatMap){.rows = side, .columns = side, .values = values});
    free(values);
}

int main(int argc, char **argv)
{
    Options options = {.grid = 16, .steps = 100000, .source = 1, .tolerance = 1e-8};
    const Option known[] = {
        REAL_OPTION("--tolerance T", &options.tolerance, 0, 1, "of the residual against b; 0 takes all the steps"),
        INTEGER_OPTION("--steps N", &options.steps, 1, 1e8, "the most steps of conjugate gradients"),
        INTEGER_OPTION("--source N", &options.source, 1, 1e9, "the vertex at level 0, counting from 1"),
        INTEGER_OPTION("--grid N", &options.grid, 1, 16384, "the side of the built-in matrix's grid"),
        OUTPUT_OPTION("--output FILE", &options.output, "write to FILE, not to standard output"),
        PICTURE_OPTION(&options.picture, "draw the result"),
        END_OF_OPTIONS};
    Usage usage = {"usage: sparse solve [A.mtx [B.mtx]]       solves A x = b by conjugate gradients\n"
                   "       sparse multiply [A.mtx [X.mtx]]    prints A x\n"
                   "       sparse levels [A.mtx]              prints each vertex's breadth-first level, or -1\n\n"
                   "The files are Matrix Market's. Without them, A is Poisson's equation on a grid, and vectors are 1.",
                   "solve|multiply|levels", 2};
    CommandLine line = read_command_line(argc, argv, usage, known);
    const char *path = line.files[0];
    if (line.command == LEVELS && line.files[1])
        fail("levels takes one file");

    Csr a = path ? csr_read(path, line.command == LEVELS) : csr_poisson(options.grid);
    if (line.command != MULTIPLY && a.rows != a.columns)
        fail("%s: the matrix must be square", path);
    if (line.command == SOLVE && path)
        csr_require_symmetry(a, path);
    double *result = allocate(a.rows, sizeof *result);
    if (line.command == SOLVE)
        run_solve(a, path ? path : "the grid", line.files[1], &options, result);
    else if (line.command == MULTIPLY)
        run_multiply(a, line.files[1], result);
    else
        run_levels(a, options.source, result);

    write_vector(options.output, a.rows, result, 15);
    const char *title = (const char *[]){"The solution", "The product", "Breadth-first levels"}[line.command];
    if (options.picture && path)
        plot_series(options.picture, (Labels){title, "row", NULL},
                    &(Series){.count = a.rows, .y = result, .dots = true}, 1, false);
    else if (options.picture)
        draw_on_grid(options.picture, title, options.grid, result);
    if (line.time)
        stopwatch_report();
    free(result);
    csr_free(a);
    return EXIT_SUCCESS;
}
