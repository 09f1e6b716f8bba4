// A forest with what its outputs mean, and its file.
#ifndef GBDT_MODEL_H
#define GBDT_MODEL_H

#include "boost.h"

enum { MOST_CLASSES = 1000 };

typedef struct {
    Forest forest;
    int classes;                 // 0 for a regression
    double labels[MOST_CLASSES]; // of the classes, rising
    double mean, spread;         // a regression predicts mean + spread * score
} Model;

// Gives the model the classes, or the scale, of these labels. Returns the targets that `train` wants, for free().
float *model_take_labels(Model *model, const double *labels, long rows, bool is_regression, const char *path);
// The model must have taken its labels.
void model_add_trees(Model *model, int features, int depth, int rounds);
double model_predict(const Model *model, const double *scores);

// Edges between distinct values, or at quantiles if those are many.
Binning choose_bins(Samples samples);

void model_write(const Model *model, const char *path);
void model_read(Model *model, const char *path);

#endif
