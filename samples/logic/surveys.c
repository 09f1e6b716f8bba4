// After Braunstein, Mezard and Zecchina. An edge's survey is the probability that its clause needs its literal.
// A literal's calm is the probability that no clause needs it. All surveys are renewed at once.
#include "surveys.h"

#include "../common/allocate.h"
#include "../common/random.h"

#include <stdlib.h>

enum { MOST_SWEEPS = 300, BINS = 1000, WEAKEST_BIN = 20 };
static const double tolerance = 0.01;

// A fixed variable acts as if a clause of its own needed it, so no clause has to be removed.
static void gather(Formula f, const signed char *value, const float *survey, double *calm)
{
#pragma gpu parallel
    for (int literal = 0; literal < 2 * f.variables; literal++) {
        double product = value[literal / 2] != (literal % 2 ? -1 : 1);
        if (!value[literal / 2])
            for (int use = f.first_use[literal]; use < f.first_use[literal + 1]; use++)
                product *= 1.0 - survey[f.uses[use]];
        calm[literal] = product;
    }
}

// The probability that the other clauses force the literal to be false. It is never 0, as it will be a divisor.
static double forced_away(int literal, float survey, const double *calm)
{
    double same = fmin(1, calm[literal] / (1.0 - survey));
    double opposite = calm[literal ^ 1];
    return fmax(1e-30, (1 - opposite) * same / (same + opposite - same * opposite + 1e-300));
}

// Returns the largest change.
static float renew(Formula f, const double *calm, float *survey)
{
    float change = 0;
#pragma gpu parallel
    for (int clause = 0; clause < f.clauses; clause++) {
        double all = 1;
        for (int edge = f.first_edge[clause]; edge < f.first_edge[clause + 1]; edge++)
            all *= forced_away(f.literal[edge], survey[edge], calm);
        for (int edge = f.first_edge[clause]; edge < f.first_edge[clause + 1]; edge++) {
            double others = all / forced_away(f.literal[edge], survey[edge], calm);
            float fresh = others < 1e-20 ? 0 : (float)fmin(others, 0.999999);
            change = fmaxf(change, fabsf(fresh - survey[edge]));
            survey[edge] = fresh;
        }
    }
    return change;
}

// The share of clusters in which the variable is true, less that in which it is false.
static double bias_of(int variable, const double *calm)
{
    double as_true = calm[2L * variable];
    double as_false = calm[2L * variable + 1];
    return (as_false - as_true) / (as_true + as_false - as_true * as_false + 1e-300);
}

static int bin_of(double bias)
{
    return (int)fmin(fabs(bias) * BINS, BINS - 1);
}

// Returns how many it fixed: none once the surveys have nothing to say.
static int fix_most_biased(int variables, const double *calm, double wanted, signed char *value, double *mean_bias)
{
    int counts[BINS] = {0};
    double sum = 0;
#pragma gpu parallel
    for (int v = 0; v < variables; v++)
        if (!value[v]) {
            counts[bin_of(bias_of(v, calm))]++;
            sum += fabs(bias_of(v, calm));
        }
    *mean_bias = sum / variables;
    int least = BINS;
    int chosen = 0;
    while (least > WEAKEST_BIN && chosen < wanted)
        chosen += counts[--least];
#pragma gpu parallel
    for (int v = 0; v < variables; v++)
        if (!value[v] && bin_of(bias_of(v, calm)) >= least)
            value[v] = bias_of(v, calm) > 0 ? 1 : -1;
    return chosen;
}

void decimate(Formula f, double share, signed char *value, Decimation *history)
{
    float *survey = allocate(f.edges, sizeof *survey);
    double *calm = allocate(2L * f.variables, sizeof *calm);
    for (int edge = 0; edge < f.edges; edge++)
        survey[edge] = 0.99F * (float)random_uniform(1, edge);
    gather(f, value, survey, calm);
    for (int chosen = 1; chosen > 0 && history->rounds < MOST_ROUNDS; history->rounds++) {
        float change = 1;
        for (int sweep = 0; sweep < MOST_SWEEPS && change > tolerance; sweep++, history->sweeps++) {
            change = renew(f, calm, survey);
            gather(f, value, survey, calm);
        }
        if (change > tolerance)
            break;
        history->fixed_share[history->rounds] = (double)history->fixed / f.variables;
        chosen = fix_most_biased(f.variables, calm, share * f.variables, value, &history->mean_bias[history->rounds]);
        history->fixed += chosen;
        gather(f, value, survey, calm);
    }
    free(survey);
    free(calm);
}
