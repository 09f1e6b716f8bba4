// gemv's command line: one product, or the many of a power iteration.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/matrix_market.h"
#include "../common/plot.h"
#include "../common/random.h"
#include "../common/stopwatch.h"
#include "gemv.h"

#include <stdio.h>
#include <stdlib.h>

enum { MULTIPLY, NORM };

typedef struct {
    int rows, columns, steps;
    double alpha, beta;
    bool transpose;
    const char *output, *picture;
} Options;

static Matrix random_matrix(long rows, long columns)
{
    Matrix a = {rows, columns, allocate(rows * columns, sizeof(float))};
    for (long i = 0; i < rows * columns; i++)
        a.values[i] = (float)(2 * random_uniform(0, i) - 1);
    return a;
}

static Matrix read_dense(const char *path)
{
    Entries file = read_matrix(path);
    Matrix a = {file.rows, file.columns, allocate_zeroed((size_t)file.rows * file.columns, sizeof(float))};
    for (const Entry *entry = file.entries; entry < file.entries + file.count; entry++)
        a.values[entry->row * a.columns + entry->column] += (float)entry->value;
    free(file.entries);
    return a;
}

static float *read_floats(const char *path, int length, double otherwise)
{
    double *values = read_vector(path, length, otherwise);
    float *floats = allocate(length, sizeof *floats);
    for (int i = 0; i < length; i++)
        floats[i] = (float)values[i];
    free(values);
    return floats;
}

static void multiply(Matrix a, const char *x_path, const char *y_path, const Options *options)
{
    int length = (int)(options->transpose ? a.columns : a.rows);
    float *x = read_floats(x_path, (int)(options->transpose ? a.rows : a.columns), 1);
    float *y = read_floats(y_path, length, 0);
    stopwatch_start();
    (options->transpose ? gemv_transposed : gemv)(a, (float)options->alpha, x, (float)options->beta, y);
    stopwatch_stop();
    double *result = allocate(length, sizeof *result);
    for (int i = 0; i < length; i++)
        result[i] = y[i];
    write_vector(options->output, length, result, 9);
    if (options->picture)
        plot_series(options->picture, (Labels){"The product", "element", NULL},
                    &(Series){.count = length, .y = result, .dots = true}, 1, false);
    free(result);
    free(x);
    free(y);
}

static void print_norm(Matrix a, const Options *options)
{
    float *x = allocate(a.columns, sizeof *x);
    for (long j = 0; j < a.columns; j++)
        x[j] = random_normal(1, j);
    double *estimates = allocate(options->steps, sizeof *estimates);
    stopwatch_start();
    estimate_norm(a, x, options->steps, estimates);
    stopwatch_stop();
    write_vector(options->output, 1, &estimates[options->steps - 1], 7);
    if (options->picture)
        plot_series(options->picture, (Labels){"Power iteration", "step", "largest singular value"},
                    &(Series){.count = options->steps, .y = estimates}, 1, false);
    free(estimates);
    free(x);
}

int main(int argc, char **argv)
{
    Options options = {.rows = 12, .columns = 200, .steps = 100, .alpha = 1, .beta = 1};
    const Option known[] = {
        REAL_OPTION("--alpha A", &options.alpha, -1e30, 1e30, "the factor of A x"),
        REAL_OPTION("--beta B", &options.beta, -1e30, 1e30, "the factor of y"),
        FLAG_OPTION("--transpose", &options.transpose, "multiply by A's transpose"),
        INTEGER_OPTION("--steps N", &options.steps, 1, 1e7, "of the power iteration, with two products each"),
        INTEGER_OPTION("--rows N", &options.rows, 1, 1e9, "of the built-in matrix"),
        INTEGER_OPTION("--columns N", &options.columns, 1, 1e9, "of the built-in matrix"),
        OUTPUT_OPTION("--output FILE", &options.output, "write to FILE, not to standard output"),
        PICTURE_OPTION(&options.picture, "plot the product, or the estimates of the norm"),
        END_OF_OPTIONS};
    Usage usage = {"usage: gemv multiply [A.mtx [X.mtx [Y.mtx]]]    prints alpha A x + beta y\n"
                   "       gemv norm [A.mtx]                        prints A's largest singular value\n\n"
                   "The files are Matrix Market's. Without them, A is random from -1 to 1, x is 1 and y is 0.",
                   "multiply|norm", 3};
    CommandLine line = read_command_line(argc, argv, usage, known);
    if (line.command == NORM && line.files[1])
        fail("norm takes one file");

    Matrix a = line.files[0] ? read_dense(line.files[0]) : random_matrix(options.rows, options.columns);
    if (line.command == MULTIPLY)
        multiply(a, line.files[1], line.files[2], &options);
    else
        print_norm(a, &options);
    if (line.time)
        stopwatch_report();
    free(a.values);
    return EXIT_SUCCESS;
}
