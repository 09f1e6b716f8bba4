// apcluster's command line: read the points, cluster them, print each one's exemplar.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/ranks.h"
#include "../common/stopwatch.h"
#include "../common/table.h"
#include "cluster.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

// Messages are floats. Within these bounds, sums of them neither overflow nor vanish.
#define LARGEST_SIMILARITY 1e30
#define SMALLEST_SIMILARITY 1e-25

typedef struct {
    TableOptions table;
    Plan plan;
    bool time;
    const char *points, *output; // the second may be null
} Options;

static Options parse_options(int argc, char **argv)
{
    static const Usage usage = {
        "usage: apcluster [--columns LIST] [--preference P] [--damping D] [--max-iter N] [--blocks B] POINTS.csv\n"
        "\n"
        "Clusters the rows by affinity propagation, and prints for each the row number of its exemplar.\n"
        "Rows of data count from 0. The file - is standard input. mpirun's ranks share out the blocks.",
        NULL, 1};
    Options options = {
        .plan = {.settings = {.preference = NAN, .damping = 0.5, .max_iterations = 200, .stable_iterations = 15},
                 .upper_preference = NAN}};
    Plan *plan = &options.plan;
    const Option known[] = {
        TABLE_OPTIONS(options.table),
        REAL_OPTION("--preference P", &plan->settings.preference, -LARGEST_SIMILARITY, LARGEST_SIMILARITY,
                    "a lower one gives fewer clusters (default: the median of minus the squared distances)"),
        REAL_OPTION("--damping D", &plan->settings.damping, 0.5, 0.999,
                    "the share of a message that each iteration keeps, 0.5 to 0.999"),
        INTEGER_OPTION("--max-iter N", &plan->settings.max_iterations, 1, INT_MAX, "the most iterations"),
        INTEGER_OPTION("--convergence-iter N", &plan->settings.stable_iterations, 2, INT_MAX,
                       "stop when this many in a row have the same exemplars"),
        INTEGER_OPTION("--blocks B", &plan->blocks, 1, INT_MAX,
                       "cluster B blocks, then their exemplars (default: one if it fits, else of 10,000 points)"),
        REAL_OPTION("--upper-preference P", &plan->upper_preference, -LARGEST_SIMILARITY, LARGEST_SIMILARITY,
                    "the preference for clustering exemplars (default: as --preference)"),
        TEXT_OPTION("--output FILE", &options.output, "write to FILE, not to standard output"),
        FLAG_OPTION("--verbose", &plan->verbose, "print the preference, iterations and clusters on standard error"),
        END_OF_OPTIONS};
    const CommandLine line = read_command_line(argc, argv, usage, known);
    if (!line.files[0])
        fail("expected one file of points; apcluster --help says more");
    options.time = line.time;
    options.points = line.files[0];
    if (isnan(options.plan.upper_preference))
        options.plan.upper_preference = options.plan.settings.preference;
    return options;
}

static void check_scale(Points points, const char *path)
{
    double farthest = 0;
#pragma gpu parallel
    for (int i = 1; i < points.count; i++)
        farthest = fmax(farthest, squared_distance(points.values, points.dimensions, 0, i));
    if (farthest > LARGEST_SIMILARITY)
        fail("%s: the points are too far apart for single precision; scale the numbers down", path);
    if (farthest > 0 && farthest < SMALLEST_SIMILARITY)
        fail("%s: the points are too close together for single precision; scale the numbers up", path);
}

// The first rank reads, as it alone has the standard input.
static Table load_points(const Options *options)
{
    Table table = {0};
    if (rank_is_first()) {
        table = table_read(options->points, options->table);
        if (options->plan.blocks > table.rows)
            fail("%s: --blocks %d is more than the number of points, %d", options->points, options->plan.blocks,
                 table.rows);
    }
    ranks_copy_from_first(&table.rows, sizeof table.rows);
    ranks_copy_from_first(&table.columns, sizeof table.columns);
    size_t count = (size_t)table.rows * table.columns;
    if (!rank_is_first())
        table.values = allocate(count, sizeof *table.values);
    ranks_copy_from_first(table.values, count * sizeof *table.values);
    return table;
}

static void write_labels(const int *label, int count, const char *path)
{
    Output output;
    output_open(&output, path);
    for (int i = 0; i < count; i++)
        fprintf(output.stream, "%d\n", label[i]);
    output_close(&output);
}

int main(int argc, char **argv)
{
    ranks_start();
    Options options = parse_options(argc, argv);
    Table table = load_points(&options);
    Points points = {table.rows, table.columns, table.values};
    int *label = allocate(points.count, sizeof *label);

    stopwatch_start();
    check_scale(points, options.points);
    cluster(points, options.plan, label);
    stopwatch_stop();

    if (rank_is_first())
        write_labels(label, points.count, options.output);
    if (options.time && rank_is_first())
        stopwatch_report();
    free(label);
    table_free(&table);
    return EXIT_SUCCESS;
}
