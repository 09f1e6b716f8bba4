// apcluster's command line: read the points, cluster them, print each one's exemplar.
#include "../common/allocate.h"
#include "../common/fail.h"
#include "../common/option_values.h"
#include "../common/output.h"
#include "../common/ranks.h"
#include "../common/stopwatch.h"
#include "../common/table.h"
#include "cluster.h"

#include <getopt.h>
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

static void print_help(void)
{
    puts("usage: apcluster [--columns LIST] [--preference P] [--damping D] [--max-iter N] [--blocks B] POINTS.csv\n"
         "\n"
         "Clusters the rows by affinity propagation, and prints for each the row number of its exemplar.\n"
         "Rows of data count from 0. The file - is standard input.\n"
         "\n" TABLE_OPTIONS_HELP "  --preference P        a lower one gives fewer clusters (default: the median of "
         "minus the squared distances)\n"
         "  --damping D           the share of a message that each iteration keeps, 0.5 to 0.999 (default: 0.5)\n"
         "  --max-iter N          the most iterations (default: 200)\n"
         "  --convergence-iter N  stop when this many in a row have the same exemplars (default: 15)\n"
         "  --blocks B            cluster B blocks, then their exemplars (default: one if it fits in memory,\n"
         "                        else blocks of up to 10,000 points); mpirun's ranks share them out\n"
         "  --upper-preference P  the preference for clustering exemplars (default: as --preference)\n"
         "  -o, --output FILE     write to FILE, not to standard output\n"
         "  -v, --verbose         print the preference, iterations and clusters on standard error\n"
         "  --time                print the seconds of computing on standard error\n"
         "  --help                this text");
}

static void set_option(Options *options, int option)
{
    Plan *plan = &options->plan;
    switch (option) {
    case 'c':
        options->table.columns = optarg;
        break;
    case 's':
        options->table.skip = integer_option("--skip", optarg, 0, INT_MAX);
        break;
    case 'p':
        plan->settings.preference = real_option("--preference", optarg, -LARGEST_SIMILARITY, LARGEST_SIMILARITY);
        break;
    case 'u':
        plan->upper_preference = real_option("--upper-preference", optarg, -LARGEST_SIMILARITY, LARGEST_SIMILARITY);
        break;
    case 'd':
        plan->settings.damping = real_option("--damping", optarg, 0.5, 0.999);
        break;
    case 'm':
        plan->settings.max_iterations = integer_option("--max-iter", optarg, 1, INT_MAX);
        break;
    case 'i':
        plan->settings.stable_iterations = integer_option("--convergence-iter", optarg, 2, INT_MAX);
        break;
    case 'b':
        plan->blocks = integer_option("--blocks", optarg, 1, INT_MAX);
        break;
    case 'o':
        options->output = optarg;
        break;
    case 'v':
        plan->verbose = true;
        break;
    case 't':
        options->time = true;
        break;
    case 'h':
        print_help();
        exit(EXIT_SUCCESS);
    default: // getopt_long has said what is wrong
        exit(EXIT_FAILURE);
    }
}

static Options parse_options(int argc, char **argv)
{
    static const struct option known[] = {{"columns", required_argument, NULL, 'c'},
                                          {"skip", required_argument, NULL, 's'},
                                          {"preference", required_argument, NULL, 'p'},
                                          {"upper-preference", required_argument, NULL, 'u'},
                                          {"damping", required_argument, NULL, 'd'},
                                          {"max-iter", required_argument, NULL, 'm'},
                                          {"convergence-iter", required_argument, NULL, 'i'},
                                          {"blocks", required_argument, NULL, 'b'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"verbose", no_argument, NULL, 'v'},
                                          {"time", no_argument, NULL, 't'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    Options options = {
        .plan = {.settings = {.preference = NAN, .damping = 0.5, .max_iterations = 200, .stable_iterations = 15},
                 .upper_preference = NAN}};
    for (int option = 0; (option = getopt_long(argc, argv, "ho:v", known, NULL)) != -1;)
        set_option(&options, option);
    if (argc - optind != 1)
        fail("expected one file of points; apcluster --help says more");
    options.points = argv[optind];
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
