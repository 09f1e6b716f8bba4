// Survey propagation: fixes the variables that most clusters of solutions agree on, until the rest is easy.
#ifndef LOGIC_SURVEYS_H
#define LOGIC_SURVEYS_H

#include "formula.h"

enum { MOST_ROUNDS = 10000 };

typedef struct {
    int rounds, sweeps, fixed;
    double fixed_share[MOST_ROUNDS], mean_bias[MOST_ROUNDS]; // as each round found them
} Decimation;

// Each round fixes about `share` of the variables. `value` starts as 0 for free, and gets 1 for true or -1 for false.
void decimate(Formula f, double share, signed char *value, Decimation *history);

#endif
