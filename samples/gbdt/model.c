#include "model.h"

#include "../common/allocate.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/random.h"
#include "../common/text_file.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_FOR_EDGES = 10000 };

static int rising(const void *one, const void *other)
{
    double a = *(const double *)one;
    double b = *(const double *)other;
    return (a > b) - (a < b);
}

static const double *find_class(const Model *model, double label)
{
    return bsearch(&label, model->labels, model->classes, sizeof label, rising);
}

float *model_take_labels(Model *model, const double *labels, long rows, bool is_regression, const char *path)
{
    for (long i = 0; i < rows && is_regression; i++)
        model->mean += labels[i] / (double)rows;
    for (long i = 0; i < rows; i++)
        if (is_regression) {
            model->spread = fmax(model->spread, fabs(labels[i] - model->mean));
        } else if (!find_class(model, labels[i])) {
            if (labels[i] != floor(labels[i]) || model->classes == MOST_CLASSES)
                fail("%s: the labels are not up to %d whole numbers; use --regression, or choose them with --label",
                     path, MOST_CLASSES);
            model->labels[model->classes++] = labels[i];
            qsort(model->labels, model->classes, sizeof(double), rising);
        }
    if (is_regression ? model->spread < 1e-14 * fabs(model->mean) + DBL_MIN : model->classes < 2)
        fail("%s: all the training rows have the same label", path);
    float *targets = allocate(rows, sizeof *targets);
    for (long i = 0; i < rows; i++)
        targets[i] = is_regression ? (float)((labels[i] - model->mean) / model->spread)
                                   : (float)(find_class(model, labels[i]) - model->labels);
    return targets;
}

void model_add_trees(Model *model, int features, int depth, int rounds)
{
    int outputs = model->classes > 2 ? model->classes : 1;
    size_t nodes = (size_t)rounds * outputs << depth;
    model->forest = (Forest){features,
                             outputs,
                             depth,
                             rounds * outputs,
                             allocate_zeroed(nodes, sizeof(Split)),
                             allocate_zeroed(nodes, sizeof(double))};
}

double model_predict(const Model *model, const double *scores)
{
    if (!model->classes)
        return model->mean + model->spread * scores[0];
    int best = model->classes == 2 && scores[0] > 0;
    for (int k = 1; k < model->forest.outputs; k++)
        best = scores[k] > scores[best] ? k : best;
    return model->labels[best];
}

// Returns how many there are.
static int edges_of(const double *sorted, long count, double *edges)
{
    long steps = 0;
    for (long i = 1; i < count; i++)
        steps += sorted[i - 1] < sorted[i];
    int found = 0;
    for (long i = 1; i < count; i++)
        if (sorted[i - 1] < sorted[i] && (steps < MOST_BINS || i * MOST_BINS >= (found + 1) * count))
            edges[found++] = sorted[i - 1] / 2 + sorted[i] / 2;
    return found;
}

Binning choose_bins(Samples samples)
{
    long count = samples.rows < ROWS_FOR_EDGES ? samples.rows : ROWS_FOR_EDGES;
    double *column = allocate(count, sizeof *column);
    Binning binning = {1, allocate((size_t)samples.features * MOST_BINS, sizeof(double))};
    for (long f = 0; f < samples.features; f++) {
        for (long i = 0; i < count; i++) {
            long row = count == samples.rows ? i : random_below(0, i, (int)samples.rows);
            column[i] = samples.values[row * samples.features + f];
        }
        qsort(column, count, sizeof *column, rising);
        int found = edges_of(column, count, binning.edges + f * MOST_BINS);
        for (int bin = found; bin < MOST_BINS; bin++)
            binning.edges[f * MOST_BINS + bin] = DBL_MAX;
        binning.bins = found + 1 > binning.bins ? found + 1 : binning.bins;
    }
    for (long f = 0; f < samples.features; f++)
        memmove(binning.edges + f * binning.bins, binning.edges + f * MOST_BINS, binning.bins * sizeof(double));
    free(column);
    return binning;
}

void model_write(const Model *model, const char *path)
{
    Forest forest = model->forest;
    long size = 1L << forest.depth;
    Output output;
    output_open(&output, path);
    fprintf(output.stream,
            "gbdt\n# features, depth, rounds, classes, mean and spread; the classes' labels; then for each tree its\n"
            "# splits, as a feature from 0 and a threshold, and its leaves\n%d %d %d %d %.17g %.17g\n",
            forest.features, forest.depth, forest.trees / forest.outputs, model->classes, model->mean, model->spread);
    for (int k = 0; k < model->classes; k++)
        fprintf(output.stream, "%.17g%c", model->labels[k], k + 1 < model->classes ? ' ' : '\n');
    for (long first = 0; first < forest.trees * size; first += size) {
        for (long node = first + 1; node < first + size; node++)
            fprintf(output.stream, "%d %.17g\n", forest.splits[node].feature, forest.splits[node].threshold);
        for (long leaf = first; leaf < first + size; leaf++)
            fprintf(output.stream, "%.17g\n", forest.leaves[leaf]);
    }
    output_close(&output);
}

void model_read(Model *model, const char *path)
{
    TextFile file = text_open(path, "#");
    file.flows = true;
    if (strcmp(text_word(&file, "'gbdt'"), "gbdt") != 0)
        text_fail(&file, "this is not a model that 'gbdt train' wrote");
    int features = (int)text_integer(&file, "the number of features", 1, 1000000);
    int depth = (int)text_integer(&file, "the depth", 1, MOST_DEPTH);
    int rounds = (int)text_integer(&file, "the number of rounds", 1, 100000);
    model->classes = (int)text_integer(&file, "the number of classes", 0, MOST_CLASSES);
    model->mean = text_real(&file, "the mean");
    model->spread = text_real(&file, "the spread");
    for (int k = 0; k < model->classes; k++)
        model->labels[k] = text_real(&file, "a label");
    model_add_trees(model, features, depth, rounds);
    long size = 1L << depth;
    for (long first = 0; first < model->forest.trees * size; first += size) {
        for (long node = first + 1; node < first + size; node++) {
            model->forest.splits[node].feature = (int)text_integer(&file, "a feature", 0, features - 1);
            model->forest.splits[node].threshold = text_real(&file, "a threshold");
        }
        for (long leaf = first; leaf < first + size; leaf++)
            model->forest.leaves[leaf] = text_real(&file, "a leaf");
    }
    text_end(&file);
    text_close(&file);
}
