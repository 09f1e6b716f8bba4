// Gradients are summed in fixed point, so that the order of the additions cannot change a tree.
#include "boost.h"

#include "../common/allocate.h"

#include <math.h>
#include <stdlib.h>

#define UNIT 16777216.0

typedef struct {
    long long gradient, hessian;
} Sums;

typedef struct {
    double gain;
    int feature, bin;
    Sums left, all;
} Candidate;

typedef struct {
    long rows;
    int features, bins;
    unsigned char *bin;      // rows x features
    float *score;            // outputs x rows
    int *gradient, *hessian; // likewise
    int *node;               // of each row, within its level
    Sums *histogram;         // nodes x features x bins
    Candidate *candidate;    // nodes x features
    Candidate *chosen;       // for each node
} Work;

static void put_in_bins(Samples samples, Binning binning, unsigned char *bin)
{
#pragma gpu parallel
    for (long i = 0; i < samples.rows; i++)
        for (long f = 0; f < samples.features; f++) {
            int below = 0;
            for (int step = MOST_BINS / 2; step > 0; step /= 2)
                if (below + step < binning.bins &&
                    binning.edges[f * binning.bins + below + step - 1] < samples.values[i * samples.features + f])
                    below += step;
            bin[i * samples.features + f] = (unsigned char)below;
        }
}

static void find_gradients(Work w, const float *targets, int outputs, bool is_regression)
{
#pragma gpu parallel
    for (long i = 0; i < w.rows; i++) {
        float top = outputs == 1 ? 0 : -INFINITY;
        for (int k = 0; k < outputs; k++)
            top = fmaxf(top, w.score[k * w.rows + i]);
        float total = outputs == 1 ? expf(-top) : 0;
        for (int k = 0; k < outputs; k++)
            total += expf(w.score[k * w.rows + i] - top);
        for (int k = 0; k < outputs; k++) {
            float score = w.score[k * w.rows + i];
            float p = expf(score - top) / total;
            float error = is_regression ? score - targets[i] : p - (float)((int)targets[i] == (outputs == 1 ? 1 : k));
            w.gradient[k * w.rows + i] = (int)(error * (float)UNIT);
            w.hessian[k * w.rows + i] = (int)((is_regression ? 1 : p * (1 - p)) * (float)UNIT);
        }
    }
}

static void fill_histograms(Work w, int nodes, long output)
{
#pragma gpu parallel
    for (long i = 0; i < (long)nodes * w.features * w.bins; i++)
        w.histogram[i] = (Sums){0, 0};
#pragma gpu parallel
    for (long i = 0; i < w.rows; i++)
#pragma gpu loop
        for (long f = 0; f < w.features; f++) {
            long cell = ((long)w.node[i] * w.features + f) * w.bins + w.bin[i * w.features + f];
            w.histogram[cell].gradient += w.gradient[output * w.rows + i];
            w.histogram[cell].hessian += w.hessian[output * w.rows + i];
        }
}

static Sums less(Sums all, Sums part)
{
    return (Sums){all.gradient - part.gradient, all.hessian - part.hessian};
}

// The value of a leaf that makes the loss least.
static double best_value(Sums sums, double lambda)
{
    return -(double)sums.gradient / ((double)sums.hessian + lambda * UNIT + 1);
}

static double worth(Sums sums, double lambda)
{
    return -(double)sums.gradient * best_value(sums, lambda);
}

// A node that gains nothing sends all its rows left.
static void find_candidates(Work w, int nodes, Settings settings)
{
#pragma gpu parallel
    for (long pair = 0; pair < (long)nodes * w.features; pair++) {
        const Sums *cells = w.histogram + pair * w.bins;
        Sums all = {0, 0};
        for (int bin = 0; bin < w.bins; bin++) {
            all.gradient += cells[bin].gradient;
            all.hessian += cells[bin].hessian;
        }
        Candidate best = {worth(all, settings.lambda), (int)(pair % w.features), w.bins - 1, all, all};
        Sums left = {0, 0};
        for (int bin = 0; bin < w.bins - 1; bin++) {
            left.gradient += cells[bin].gradient;
            left.hessian += cells[bin].hessian;
            double gain = worth(left, settings.lambda) + worth(less(all, left), settings.lambda);
            double least = settings.least_weight * UNIT;
            if (gain > best.gain && (double)left.hessian >= least && (double)less(all, left).hessian >= least)
                best = (Candidate){gain, best.feature, bin, left, all};
        }
        w.candidate[pair] = best;
    }
}

static void grow_tree(Work w, Binning binning, Settings settings, int depth, long output, Split *splits, double *leaves)
{
    for (int nodes = 1; nodes < 1 << depth; nodes *= 2) {
        fill_histograms(w, nodes, output);
        find_candidates(w, nodes, settings);
#pragma gpu parallel
        for (long node = 0; node < nodes; node++) {
            Candidate best = w.candidate[node * w.features];
            for (int f = 1; f < w.features; f++)
                if (w.candidate[node * w.features + f].gain > best.gain)
                    best = w.candidate[node * w.features + f];
            w.chosen[node] = best;
            splits[nodes + node] = (Split){best.feature, binning.edges[best.feature * w.bins + best.bin]};
            leaves[2 * node] = settings.rate * best_value(best.left, settings.lambda);
            leaves[2 * node + 1] = settings.rate * best_value(less(best.all, best.left), settings.lambda);
        }
#pragma gpu parallel
        for (long i = 0; i < w.rows; i++) {
            const Candidate *split = &w.chosen[w.node[i]];
            w.node[i] = 2 * w.node[i] + (w.bin[i * w.features + split->feature] > split->bin);
        }
    }
#pragma gpu parallel
    for (long i = 0; i < w.rows; i++) {
        w.score[output * w.rows + i] += (float)leaves[w.node[i]];
        w.node[i] = 0;
    }
}

void train(Samples samples, const float *targets, Binning binning, Settings settings, Forest forest)
{
    long rows = samples.rows;
    long pairs = (1L << (forest.depth - 1)) * samples.features;
    Work w = {rows,
              samples.features,
              binning.bins,
              allocate(rows * samples.features, 1),
              allocate_zeroed(rows * forest.outputs, sizeof(float)),
              allocate(rows * forest.outputs, sizeof(int)),
              allocate(rows * forest.outputs, sizeof(int)),
              allocate_zeroed(rows, sizeof(int)),
              allocate(pairs * binning.bins, sizeof(Sums)),
              allocate(pairs, sizeof(Candidate)),
              allocate(1L << (forest.depth - 1), sizeof(Candidate))};
    put_in_bins(samples, binning, w.bin);
    for (long tree = 0; tree < forest.trees; tree++) {
        if (tree % forest.outputs == 0)
            find_gradients(w, targets, forest.outputs, settings.is_regression);
        grow_tree(w, binning, settings, forest.depth, tree % forest.outputs, forest.splits + (tree << forest.depth),
                  forest.leaves + (tree << forest.depth));
    }
    free(w.bin);
    free(w.score);
    free(w.gradient);
    free(w.hessian);
    free(w.node);
    free(w.histogram);
    free(w.candidate);
    free(w.chosen);
}

void apply(Forest forest, Samples samples, double *scores)
{
    long size = 1L << forest.depth;
#pragma gpu parallel
    for (long i = 0; i < samples.rows; i++)
        for (int k = 0; k < forest.outputs; k++) {
            double score = 0;
            for (long tree = k; tree < forest.trees; tree += forest.outputs) {
                long node = 1;
                while (node < size) {
                    Split split = forest.splits[tree * size + node];
                    node = 2 * node + (samples.values[i * samples.features + split.feature] > split.threshold);
                }
                score += forest.leaves[tree * size + node - size];
            }
            scores[i * forest.outputs + k] = score;
        }
}
