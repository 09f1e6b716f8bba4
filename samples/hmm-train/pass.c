#include "pass.h"

#include "../common/allocate.h"
#include "../common/fail.h"
#include "../common/progress.h"
#include "../common/ranks.h"
#include "../common/stopwatch.h"
#include "../common/whole_file.h"
#include "baum_welch.h"
#include "chain.h"
#include "exchange.h"
#include "kind.h"
#include "update.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS = 1 << 30, FEWEST_NODES_COUNTED = 16 };

typedef struct {
    ModelSet *set;
    const Corpus *corpus;
    const Options *options;
    Mixtures mixtures;
    Sums sums;
    Batch batch;
    int *members;      // of the batch, by their numbers in the corpus
    double *per_frame; // each utterance's log probability: NAN if it is skipped, and 0 if it is another rank's
    Totals totals;
} Pass;

static Mixtures flat_mixtures(const ModelSet *set)
{
    long count = set->gaussian_count, dimensions = set->dimensions;
    Mixtures mixtures = {set->dimensions,
                         0,
                         allocate(set->state_count + 1, sizeof(int)),
                         allocate(count * dimensions, sizeof(float)),
                         allocate(count * dimensions, sizeof(float)),
                         allocate(count, sizeof(float))};
    for (int s = 0; s < set->state_count; s++) {
        mixtures.first[s] = set->states[s].first;
        if (set->states[s].count > mixtures.most_in_state)
            mixtures.most_in_state = set->states[s].count;
    }
    mixtures.first[set->state_count] = set->gaussian_count;
    for (long g = 0; g < count; g++) {
        const Gaussian *gaussian = &set->gaussians[g];
        mixtures.constant[g] =
            gaussian->weight > LEAST_WEIGHT ? logf(gaussian->weight) - gaussian->gconst / 2 : (float)LOG_ZERO;
        for (long d = 0; d < dimensions; d++) {
            mixtures.mean[g * dimensions + d] = gaussian->mean[d];
            mixtures.precision[g * dimensions + d] = 1 / gaussian->variance[d];
        }
    }
    return mixtures;
}

static Features load(const Pass *pass, const char *path)
{
    size_t size = 0;
    unsigned char *bytes = read_whole_file(path, &size);
    Features features = decode_features(path, bytes, size);
    free(bytes);
    convert_features(path, &features, pass->options->configuration);
    if (features.kind != pass->set->kind || features.dimensions != pass->set->dimensions)
        fail("%s: the features are %s of size %d, and the models %s of size %d", path, kind_name(features.kind).text,
             features.dimensions, kind_name(pass->set->kind).text, pass->set->dimensions);
    return features;
}

static void skip(Pass *pass, int number)
{
    pass->per_frame[number] = NAN;
    progress_clear();
    fprintf(stderr,
            "hmm-train: warning: %s is skipped: it is too short for its transcript, or no path through that fits it\n",
            pass->corpus->recordings[number].path);
}

static void run_batch(Pass *pass)
{
    Batch *batch = &pass->batch;
    if (!batch->utterances)
        return;
    stopwatch_start();
    seal_batch(batch);
    accumulate_batch(&pass->mixtures, batch, pass->options->pruning, &pass->sums);
    for (int u = 0; u < batch->utterances; u++) {
        int number = pass->members[u];
        if (!(batch->log_probability[u] > LOG_ZERO / 2)) {
            skip(pass, number);
            continue;
        }
        credit_transitions(batch, u, pass->set, &pass->corpus->recordings[number]);
        pass->totals.log_probability += batch->log_probability[u];
        pass->totals.frames += batch->utterance[u].frames;
        pass->per_frame[number] = batch->log_probability[u] / batch->utterance[u].frames;
    }
    free_batch(batch);
    stopwatch_stop();
}

static void add_to_batch(Pass *pass, int number)
{
    const Recording *recording = &pass->corpus->recordings[number];
    Features features = load(pass, recording->path);
    long cells = features.frames * nodes_of(pass->set, recording);
    if (cells > MOST_CELLS)
        fail("%s: its frames times its transcript's states exceed %d; cut it into shorter utterances", recording->path,
             MOST_CELLS);
    // With few states, the frames themselves are what takes the room.
    long limit = pass->options->batch_cells;
    if (pass->batch.cells + cells > limit || (long)pass->batch.frames * FEWEST_NODES_COUNTED > limit)
        run_batch(pass);
    stopwatch_start();
    pass->members[pass->batch.utterances] = number;
    if (features.frames)
        add_utterance(&pass->batch, pass->set, recording, &features);
    else
        skip(pass, number);
    stopwatch_stop();
    free(features.values);
}

static void accumulate_corpus(Pass *pass, const Corpus *corpus)
{
#pragma gpu data copyin(pass->mixtures.mean, pass->mixtures.precision, pass->mixtures.constant) \
    copy(pass -> sums.occupancy, pass->sums.deviation, pass->sums.square)
    {
        for (int i = 0; i < corpus->recording_count; i++) {
            progress_show("utterance", i + 1, corpus->recording_count);
            if (corpus->recordings[i].rank == rank_number())
                add_to_batch(pass, i);
        }
        progress_clear();
        run_batch(pass);
        stopwatch_start(); // for the sums' way back, and the update
    }
}

static void trace_utterances(const Corpus *corpus, double *per_frame)
{
    ranks_sum(per_frame, corpus->recording_count);
    for (int i = 0; i < corpus->recording_count; i++) {
        const char *path = corpus->recordings[i].path, *slash = strrchr(path, '/');
        if (!isnan(per_frame[i]))
            printf(" Processing Data: %s\n Utterance prob per frame = %e\n", slash ? slash + 1 : path, per_frame[i]);
    }
}

void train_once(ModelSet *set, const Corpus *corpus, const Options *options, FILE *statistics)
{
    for (int m = 0; m < set->model_count; m++)
        set->models[m].examples = 0;
    for (const Matrix *matrix = set->matrices; matrix < set->matrices + set->matrix_count; matrix++)
        memset(matrix->count, 0, sizeof(double) * matrix->size * matrix->size);
    size_t gaussians = set->gaussian_count, row = set->dimensions * sizeof(double);
    Pass pass = {
        set,
        corpus,
        options,
        flat_mixtures(set),
        {allocate_zeroed(gaussians, sizeof(double)), allocate_zeroed(gaussians, row), allocate_zeroed(gaussians, row)},
        .members = allocate(corpus->recording_count, sizeof(int)),
        .per_frame = allocate_zeroed(corpus->recording_count, sizeof(double))};
    accumulate_corpus(&pass, corpus);
    sum_over_ranks(set, &pass.sums, &pass.totals);
    if (pass.totals.frames == 0)
        fail("no utterance could be used, so no model is written");
    update_models(set, corpus, &pass.sums, options);
    stopwatch_stop();
    if (options->trace & 1)
        trace_utterances(corpus, pass.per_frame);
    if (statistics)
        write_statistics(set, corpus, &pass.sums, statistics);
    printf("Reestimation complete - average log prob per frame = %e\n     - total frames seen          = %e\n",
           pass.totals.log_probability / pass.totals.frames, pass.totals.frames);
    void *arrays[] = {pass.mixtures.first,    pass.mixtures.mean,  pass.mixtures.precision,
                      pass.mixtures.constant, pass.sums.occupancy, pass.sums.deviation,
                      pass.sums.square,       pass.members,        pass.per_frame};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}
