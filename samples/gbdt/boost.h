// Gradient-boosted decision trees, grown level by level from histograms.
#ifndef GBDT_BOOST_H
#define GBDT_BOOST_H

#include <stdbool.h>

enum { MOST_BINS = 256, MOST_DEPTH = 12 };

typedef struct {
    long rows;
    int features;
    double *values; // row by row
} Samples;

// A row goes right if its feature is over the threshold.
typedef struct {
    int feature;
    double threshold;
} Split;

// Tree t adds to output t % outputs. Its node 1 is the root, and node n has the children 2n and 2n + 1.
typedef struct {
    int features, outputs, depth, trees;
    Split *splits;  // 2^depth for each tree, of which the first is unused
    double *leaves; // 2^depth for each tree
} Forest;

// A feature's bin is the number of its edges below the value. Each feature has `bins` of them, rising to infinity.
typedef struct {
    int bins;
    double *edges;
} Binning;

typedef struct {
    bool is_regression;
    double rate, lambda, least_weight;
} Settings;

// Fills in the trees. The targets are classes from 0 or, for a regression, numbers from -1 to 1.
// With one output for two classes, it is the log odds of class 1.
void train(Samples samples, const float *targets, Binning binning, Settings settings, Forest forest);

// `scores` is rows x outputs.
void apply(Forest forest, Samples samples, double *scores);

#endif
