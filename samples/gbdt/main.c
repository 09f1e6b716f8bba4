// gbdt's command line: train a model on a table, or apply one.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/plot.h"
#include "../common/random.h"
#include "../common/stopwatch.h"
#include "../common/table.h"
#include "model.h"

#include <stdlib.h>

enum { TRAIN, APPLY };

typedef struct {
    int rounds, depth, label, rows, features;
    double holdout;
    Settings settings;
    TableOptions table;
    const char *output, *picture;
} Options;

// The class is told by a wavy ring in the first two features, and a little by the others.
static Samples built_in_samples(const Options *options, double **labels)
{
    Samples samples = {options->rows, options->features, NULL};
    samples.values = allocate(samples.rows * samples.features, sizeof(double));
    *labels = allocate(samples.rows, sizeof **labels);
    for (long i = 0; i < samples.rows; i++) {
        double *row = samples.values + i * samples.features;
        double others = 0;
        for (int f = 0; f < samples.features; f++) {
            row[f] = 2 * random_uniform(f + 1, i) - 1;
            others += f < 2 ? 0 : row[f] / samples.features;
        }
        (*labels)[i] = fabs(hypot(row[0], row[1]) - 0.65 + 0.1 * sin(5 * atan2(row[1], row[0])) + others / 2) < 0.2;
    }
    return samples;
}

// Takes the labels out of the table.
static Samples read_samples(const char *path, const Options *options, double **labels)
{
    Table table = table_read(path, options->table);
    int label = options->label ? 0 : table.columns - 1;
    while (options->label && label < table.columns && table.file_columns[label] != options->label)
        label++;
    if (label == table.columns)
        fail("%s: the --label column, %d, is not among those that were read", path, options->label);
    if (table.columns < 2)
        fail("%s: there must be a column of features beside the labels", path);
    *labels = allocate(table.rows, sizeof **labels);
    long kept = 0;
    for (long i = 0; i < (long)table.rows * table.columns; i++)
        *(i % table.columns == label ? &(*labels)[i / table.columns] : &table.values[kept++]) = table.values[i];
    free(table.file_columns);
    return (Samples){table.rows, table.columns - 1, table.values};
}

static double *predict(const Model *model, Samples samples)
{
    double *scores = allocate(samples.rows * model->forest.outputs, sizeof *scores);
    stopwatch_start();
    apply(model->forest, samples, scores);
    stopwatch_stop();
    for (long i = 0; i < samples.rows; i++)
        scores[i] = model_predict(model, scores + i * model->forest.outputs);
    return scores;
}

static void print_quality(const char *part, const Model *model, const double *found, const double *labels, long rows)
{
    double sum = 0;
    for (long i = 0; i < rows; i++)
        sum += model->classes ? found[i] == labels[i] : (found[i] - labels[i]) * (found[i] - labels[i]);
    if (rows > 0)
        printf("%s %s: %.6g\n", part, model->classes ? "accuracy" : "RMS error",
               model->classes ? sum / (double)rows : sqrt(sum / (double)rows));
}

// Over the first two features, with the others at their means.
static void draw_predictions(const char *path, const Model *model, Samples samples)
{
    enum { SIDE = 80 };
    int d = samples.features;
    int second = d > 1;
    double *mean = allocate_zeroed(d, sizeof *mean);
    HeatMap map = {SIDE, SIDE, .left = INFINITY, .right = -INFINITY, .bottom = INFINITY, .top = -INFINITY};
    for (const double *row = samples.values; row < samples.values + samples.rows * d; row += d) {
        for (int f = 0; f < d; f++)
            mean[f] += row[f] / (double)samples.rows;
        map.left = fmin(map.left, row[0]);
        map.right = fmax(map.right, row[0]);
        map.bottom = fmin(map.bottom, row[second]);
        map.top = fmax(map.top, row[second]);
    }
    Samples grid = {(long)SIDE * SIDE, d, allocate((size_t)SIDE * SIDE * d, sizeof(double))};
    for (long y = 0; y < SIDE; y++)
        for (long x = 0; x < SIDE; x++) {
            double *row = grid.values + (y * SIDE + x) * d;
            for (int f = 0; f < d; f++)
                row[f] = mean[f];
            row[second] = map.bottom + (map.top - map.bottom) * ((double)y + 0.5) / SIDE;
            row[0] = map.left + (map.right - map.left) * ((double)x + 0.5) / SIDE;
        }
    double *found = predict(model, grid);
    float values[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        values[i] = (float)found[i];
    map.values = values;
    plot_heat_map(path, (Labels){"Predictions", "first feature", "second feature"}, map);
    free(found);
    free(grid.values);
    free(mean);
}

static void run_train(Model *model, const char *path, const Options *options)
{
    double *labels = NULL;
    Samples all = path ? read_samples(path, options, &labels) : built_in_samples(options, &labels);
    Samples training = {all.rows - (long)(options->holdout * (double)all.rows), all.features, all.values};
    float *targets = model_take_labels(model, labels, training.rows, options->settings.is_regression,
                                       path ? path : "the built-in table");
    model_add_trees(model, all.features, options->depth, options->rounds);
    stopwatch_start();
    Binning binning = choose_bins(training);
    train(training, targets, binning, options->settings, model->forest);
    stopwatch_stop();

    double *found = predict(model, all);
    print_quality("training", model, found, labels, training.rows);
    print_quality("held-out", model, found + training.rows, labels + training.rows, all.rows - training.rows);
    if (options->output)
        model_write(model, options->output);
    if (options->picture)
        draw_predictions(options->picture, model, all);
    free(found);
    free(binning.edges);
    free(targets);
    free(labels);
    free(all.values);
}

static void run_apply(Model *model, const char *model_path, const char *path, const Options *options)
{
    model_read(model, model_path);
    Table table = table_read(path, options->table);
    if (table.columns != model->forest.features)
        fail("%s: there are %d columns, and the model takes %d; choose them with --columns", path, table.columns,
             model->forest.features);
    Samples samples = {table.rows, table.columns, table.values};
    double *found = predict(model, samples);
    Output output;
    output_open(&output, options->output);
    for (int i = 0; i < table.rows; i++)
        fprintf(output.stream, "%.*g\n", model->classes ? 17 : 8, found[i]);
    output_close(&output);
    if (options->picture)
        draw_predictions(options->picture, model, samples);
    free(found);
    table_free(&table);
}

int main(int argc, char **argv)
{
    Options options = {.rounds = 60,
                       .depth = 6,
                       .rows = 8000,
                       .features = 3,
                       .holdout = 0.25,
                       .settings = {.rate = 0.3, .lambda = 1, .least_weight = 0.001}};
    const Option known[] = {
        INTEGER_OPTION("--rounds N", &options.rounds, 1, 1e5, "each adds a tree; with over two classes, one for each"),
        INTEGER_OPTION("--depth N", &options.depth, 1, MOST_DEPTH, "of a tree"),
        REAL_OPTION("--rate R", &options.settings.rate, 0, 1, "of learning"),
        REAL_OPTION("--lambda L", &options.settings.lambda, 0, 1e9, "the penalty on a leaf's square"),
        REAL_OPTION("--least-weight W", &options.settings.least_weight, 1e-6, 1e9,
                    "the least sum of Hessians in a leaf"),
        FLAG_OPTION("--regression", &options.settings.is_regression, "the labels are quantities, not classes"),
        REAL_OPTION("--holdout S", &options.holdout, 0, 0.9, "the share of rows, at the end, that only tests"),
        INTEGER_OPTION("--label N", &options.label, 1, 1e9, "its column, counting from 1 (default: the last)"),
        TABLE_OPTIONS(options.table),
        INTEGER_OPTION("--rows N", &options.rows, 2, 1e9, "of the built-in table"),
        INTEGER_OPTION("--features N", &options.features, 2, 1e4, "of the built-in table"),
        OUTPUT_OPTION("--output FILE", &options.output, "for the model, or for the predictions"),
        PICTURE_OPTION(&options.picture, "draw the predictions over the first two features"),
        END_OF_OPTIONS};
    Usage usage = {"usage: gbdt train [TABLE.csv] [-o MODEL]    fits boosted trees, and prints how well they do\n"
                   "       gbdt apply MODEL TABLE.csv           prints a prediction for each row\n\n"
                   "Without a table, it learns a built-in one with two classes.",
                   "train|apply", 2};
    CommandLine line = read_command_line(argc, argv, usage, known);
    if ((line.command == APPLY) != (line.files[1] != NULL))
        fail("train takes a table, and apply a model and a table");
    Model model = {0};
    if (line.command == TRAIN)
        run_train(&model, line.files[0], &options);
    else
        run_apply(&model, line.files[0], line.files[1], &options);
    if (line.time)
        stopwatch_report();
    free(model.forest.splits);
    free(model.forest.leaves);
    return EXIT_SUCCESS;
}
