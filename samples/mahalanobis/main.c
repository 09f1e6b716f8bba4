// mahalanobis's command line: read the tables, fit the points, print the distances.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/progress.h"
#include "../common/stopwatch.h"
#include "../common/table.h"
#include "cholesky.h"
#include "distances.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

// Inverting takes about a minute at this size, and grows with its cube.
enum { MAX_COLUMNS = 4096 };

typedef struct {
    TableOptions table;
    double ridge;
    bool time;
    const char *points, *queries, *output; // the last two may be null
} Options;

static Options parse_options(int argc, char **argv)
{
    static const Usage usage = {
        "usage: mahalanobis [--columns LIST] [--ridge R] POINTS.csv [QUERIES.csv]\n"
        "\n"
        "Prints the Mahalanobis distance of each query from the mean of the points, one a line.\n"
        "Without QUERIES.csv, the points are the queries. The file - is standard input.",
        NULL, 2};
    Options options = {0};
    const Option known[] = {TABLE_OPTIONS(options.table),
                            REAL_OPTION("--ridge R", &options.ridge, 0, INFINITY,
                                        "add R to each variance, which mends a singular covariance"),
                            TEXT_OPTION("--output FILE", &options.output, "write to FILE, not to standard output"),
                            END_OF_OPTIONS};
    const CommandLine line = read_command_line(argc, argv, usage, known);
    if (!line.files[0])
        fail("expected POINTS.csv [QUERIES.csv]; mahalanobis --help says more");
    options.time = line.time;
    options.points = line.files[0];
    options.queries = line.files[1];
    return options;
}

static void invert_covariance(const Options *options, const Table *points, double *matrix)
{
    int d = points->columns;
    for (long j = 0; j < d; j++) {
        matrix[j * d + j] += options->ridge;
        if (!isfinite(matrix[j * d + j]))
            fail("%s: the numbers in column %d are too large; scale them down", options->points,
                 points->file_columns[j]);
    }
    const char *remedy = options->ridge > 0 ? "a larger --ridge" : "--ridge, such as --ridge 0.1";
    if (points->rows <= d && options->ridge == 0)
        fail("%s: the covariance is singular, as there are no more rows (%d) than columns (%d); use %s",
             options->points, points->rows, d, remedy);
    long rank = cholesky_invert(d, matrix);
    if (rank < d)
        fail("%s: the covariance is singular, as column %d %s; leave it out with --columns, or use %s", options->points,
             points->file_columns[rank], matrix[rank * d + rank] == 0 ? "is constant" : "depends on those before it",
             remedy);
}

static void measure(const Options *options, const Table *points, const Table *queries, double *distance)
{
    int n = points->rows;
    int d = points->columns;
    const double *values = points->values;
    double *mean = allocate(d, sizeof *mean);
    double *matrix = allocate((size_t)d * d, sizeof *matrix);
#pragma gpu data copyin(values[0 : (size_t)n * d])
    {
        progress_show("covariance, step", 1, 3);
        find_moments(n, d, values, mean, matrix);
        progress_show("inverse, step", 2, 3);
        invert_covariance(options, points, matrix);
        progress_show("distances, step", 3, 3);
        find_distances(queries->rows, d, queries->values, mean, matrix, distance);
        progress_clear();
    }
    free(mean);
    free(matrix);
}

static void print_distances(const Options *options, const double *distance, int count)
{
    Output output;
    output_open(&output, options->output);
    for (int i = 0; i < count; i++) {
        if (!isfinite(distance[i]))
            fail("%s: the distance of data row %d overflows; scale the numbers",
                 options->queries ? options->queries : options->points, i + 1);
        fprintf(output.stream, "%.12g\n", distance[i]);
    }
    output_close(&output);
}

int main(int argc, char **argv)
{
    Options options = parse_options(argc, argv);
    Table points = table_read(options.points, options.table);
    if (points.columns > MAX_COLUMNS)
        fail("%s: there are %d columns, and the limit is %d", options.points, points.columns, MAX_COLUMNS);
    Table queries = options.queries ? table_read(options.queries, options.table) : points;
    if (queries.columns != points.columns)
        fail("%s: there are %d columns, but %s has %d", options.queries, queries.columns, options.points,
             points.columns);
    double *distance = allocate(queries.rows, sizeof *distance);

    stopwatch_start();
    measure(&options, &points, &queries, distance);
    stopwatch_stop();

    print_distances(&options, distance, queries.rows);
    if (options.time)
        stopwatch_report();
    free(distance);
    if (options.queries)
        table_free(&queries);
    table_free(&points);
    return EXIT_SUCCESS;
}
