#include "update.h"

#include "../common/allocate.h"
#include "../common/ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// With no floor, a Gaussian that has seen one value alone would get no variance, and no density.
#define LEAST_VARIANCE 1e-20

static void update_matrix(Matrix *matrix)
{
    for (long from = 0, size = matrix->size; from + 1 < size; from++) {
        double total = 0;
        for (long to = 0; to < size; to++)
            total += matrix->count[from * size + to];
        for (long to = 0; total > 0 && to < size; to++)
            matrix->probability[from * size + to] = (float)(matrix->count[from * size + to] / total);
    }
}

static double occupancy_of(const State *state, const Sums *sums)
{
    double total = 0;
    for (int g = state->first; g < state->first + state->count; g++)
        total += sums->occupancy[g];
    return total;
}

static void update_weights(Gaussian *gaussians, const double *occupancy, int count, double total, double floor)
{
    double above = 0, floored = 0;
    for (int m = 0; m < count; m++) {
        double weight = occupancy[m] / total;
        gaussians[m].weight = weight > LEAST_WEIGHT ? (float)weight : 0;
        *(gaussians[m].weight > floor ? &above : &floored) += fmax(gaussians[m].weight, floor);
    }
    for (int m = 0; floored > 0 && m < count; m++)
        gaussians[m].weight =
            floored >= 1 ? 1.0F / (float)count
                         : (float)(gaussians[m].weight > floor ? gaussians[m].weight * (1 - floored) / above : floor);
}

static void update_gaussian(ModelSet *set, long g, const Sums *sums, const Options *options, const float *floors)
{
    Gaussian *gaussian = &set->gaussians[g];
    bool moves = strchr(options->updated, 'm'), spreads = strchr(options->updated, 'v');
    for (int d = 0; d < set->dimensions; d++) {
        double shift = moves ? sums->deviation[g * set->dimensions + d] / sums->occupancy[g] : 0;
        double variance = sums->square[g * set->dimensions + d] / sums->occupancy[g] - shift * shift;
        gaussian->mean[d] += (float)shift;
        if (spreads)
            gaussian->variance[d] =
                (float)fmax(fmax(variance, LEAST_VARIANCE), floors ? floors[d] : options->variance_floor);
    }
    gaussian->gconst = gconst_of(gaussian->variance, set->dimensions);
}

static void update_state(ModelSet *set, const State *state, const Sums *sums, const Options *options)
{
    const Macro *floor = find_macro(set, 'v', "varFloor1");
    double total = occupancy_of(state, sums);
    if (total > 0 && strchr(options->updated, 'w'))
        update_weights(&set->gaussians[state->first], &sums->occupancy[state->first], state->count, total,
                       options->weight_floor);
    for (int g = state->first; g < state->first + state->count; g++)
        if (sums->occupancy[g] > 0 && set->gaussians[g].weight > LEAST_WEIGHT)
            update_gaussian(set, g, sums, options, floor ? floor->vector : NULL);
}

// The number of its first name in the list, for each model; -1 for one that is not listed.
static int *first_names(const ModelSet *set, const Corpus *corpus)
{
    int *name_of = memset(allocate(set->model_count, sizeof(int)), -1, set->model_count * sizeof(int));
    for (int name = corpus->name_count - 1; name >= 0; name--)
        name_of[corpus->model_named[name]] = name;
    return name_of;
}

void update_models(ModelSet *set, const Corpus *corpus, const Sums *sums, const Options *options)
{
    bool *is_updated = allocate_zeroed(set->state_count, sizeof *is_updated);
    int *name_of = first_names(set, corpus);
    for (int number = 0; number < set->model_count; number++) {
        const Model *model = &set->models[number];
        if (name_of[number] >= 0 && model->examples < options->fewest_examples && rank_is_first())
            fprintf(stderr, "hmm-train: warning: '%s' has only %ld examples, so it is left alone\n",
                    corpus->names.words[name_of[number]].text, model->examples);
        if (name_of[number] < 0 || model->examples < options->fewest_examples)
            continue;
        if (strchr(options->updated, 't'))
            update_matrix(&set->matrices[model->matrix]);
        for (int i = 0; i < set->matrices[model->matrix].size - 2; i++) {
            if (!is_updated[model->states[i]])
                update_state(set, &set->states[model->states[i]], sums, options);
            is_updated[model->states[i]] = true;
        }
    }
    free(is_updated);
    free(name_of);
}

void write_statistics(const ModelSet *set, const Corpus *corpus, const Sums *sums, FILE *stream)
{
    enum { NAME_WIDTH = 12 };
    int *name_of = first_names(set, corpus), written = 0;
    for (int number = 0; number < set->macro_count; number++) {
        const Macro *macro = &set->macros[number];
        if (macro->letter != 'h' || name_of[macro->item] < 0)
            continue;
        const Model *model = &set->models[macro->item];
        const char *name = set->names.words[number].text + 1;
        fprintf(stream, "%4d %*s", ++written, strlen(name) < NAME_WIDTH ? NAME_WIDTH - (int)strlen(name) : 0, "");
        write_quoted(name, stream);
        fprintf(stream, " %4ld ", model->examples);
        for (int i = 0; i < set->matrices[model->matrix].size - 2; i++)
            fprintf(stream, " %10f", occupancy_of(&set->states[model->states[i]], sums));
        fputc('\n', stream);
    }
    free(name_of);
}
