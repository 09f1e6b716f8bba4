#include "exchange.h"

#include "../common/allocate.h"
#include "../common/fail.h"
#include "../common/ranks.h"

#include <stdlib.h>

// Each goes to the rank that has least so far. It costs its frames times its states, and both grow with its transcript.
void share_out(Corpus *corpus)
{
    double *load = allocate_zeroed(ranks_in_job(), sizeof *load);
    for (int i = 0; i < corpus->recording_count; i++) {
        Recording *recording = &corpus->recordings[i];
        recording->rank = 0;
        for (int rank = 1; rank < ranks_in_job(); rank++)
            if (load[rank] < load[recording->rank])
                recording->rank = rank;
        load[recording->rank] += (double)recording->length * recording->length;
    }
    free(load);
}

static void check_same(double value, const char *what)
{
    double firsts = value;
    ranks_copy_from_first(&firsts, sizeof firsts);
    if (value != firsts)
        fail("this rank and the first have read different %s; give each machine the same files", what);
}

void check_ranks_agree(const ModelSet *set, const Corpus *corpus)
{
    double models = set->gaussian_count + set->matrix_count + set->model_count, utterances = 0;
    for (int g = 0; g < set->gaussian_count; g++)
        for (int d = 0; d < set->dimensions; d++)
            models += (double)set->gaussians[g].mean[d] + set->gaussians[g].variance[d];
    for (int i = 0; i < corpus->recording_count; i++)
        utterances += (i + 1.0) * corpus->recordings[i].length;
    check_same(models, "models");
    check_same(utterances, "scripts or transcripts");
}

// They lie in many small arrays, and travel in one.
static void sum_counts(ModelSet *set, Totals *totals)
{
    size_t count = 2 + set->model_count;
    for (int m = 0; m < set->matrix_count; m++)
        count += (size_t)set->matrices[m].size * set->matrices[m].size;
    double *packed = allocate(count, sizeof *packed), *at = packed;
    *at++ = totals->log_probability;
    *at++ = totals->frames;
    for (int m = 0; m < set->model_count; m++)
        *at++ = (double)set->models[m].examples;
    for (int m = 0; m < set->matrix_count; m++)
        for (int i = 0; i < set->matrices[m].size * set->matrices[m].size; i++)
            *at++ = set->matrices[m].count[i];

    ranks_sum(packed, count);

    at = packed;
    totals->log_probability = *at++;
    totals->frames = *at++;
    for (int m = 0; m < set->model_count; m++)
        set->models[m].examples = (long)*at++;
    for (int m = 0; m < set->matrix_count; m++)
        for (int i = 0; i < set->matrices[m].size * set->matrices[m].size; i++)
            set->matrices[m].count[i] = *at++;
    free(packed);
}

void sum_over_ranks(ModelSet *set, const Sums *sums, Totals *totals)
{
    size_t gaussians = set->gaussian_count;
    ranks_sum(sums->occupancy, gaussians);
    ranks_sum(sums->deviation, gaussians * set->dimensions);
    ranks_sum(sums->square, gaussians * set->dimensions);
    sum_counts(set, totals);
}
