// Time runs in order within an utterance. Everything else is parallel: utterances, states, Gaussians and arcs.
#include "baum_welch.h"

#include "../common/allocate.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

// A term this much smaller, in logs, adds nothing.
#define NEGLIGIBLE 23.026

static double log_add(double a, double b)
{
    double gap = fabs(a - b), larger = a > b ? a : b;
    return gap > NEGLIGIBLE || larger < LOG_ZERO / 2 ? larger : larger + log1p(exp(-gap));
}

static float log_gaussian(const Mixtures *mixtures, long g, const float *frame)
{
    const int dimensions = mixtures->dimensions;
    float distance = 0;
    for (int d = 0; d < dimensions; d++) {
        float deviation = frame[d] - mixtures->mean[g * dimensions + d];
        distance += deviation * deviation * mixtures->precision[g * dimensions + d];
    }
    return mixtures->constant[g] - distance / 2;
}

static void score_states(const Mixtures *mixtures, const Batch *batch, float *score)
{
#pragma gpu parallel devices(all) name(score_states)
    for (int c = 0; c < batch->columns; c++) {
        const Column column = batch->column[c];
#pragma gpu loop
        for (long t = 0; t < column.frames; t++) {
            const float *frame = &batch->feature[(column.first_frame + t) * mixtures->dimensions];
            float peak = LOG_ZERO, sum = 0;
            for (int g = mixtures->first[column.state]; g < mixtures->first[column.state + 1]; g++) {
                float term = log_gaussian(mixtures, g, frame), ratio = expf(-fabsf(term - peak));
                sum = term > peak ? sum * ratio + 1 : sum + ratio;
                peak = fmaxf(peak, term);
            }
            score[column.first_score + t] = peak + logf(sum);
        }
    }
}

static void forward(const Batch *batch, const float *score, double *alphas)
{
#pragma gpu parallel per(block) name(forward)
    for (int u = 0; u < batch->utterances; u++) {
        const Utterance utterance = batch->utterance[u];
        const Node *node = &batch->node[utterance.first_node];
        const long n = utterance.nodes;
        double *alpha = &alphas[utterance.first_cell], total = LOG_ZERO;
        for (int t = 0; t < utterance.frames; t++) {
#pragma gpu loop
            for (int j = 0; j < n; j++) {
                double sum = t == 0 ? node[j].entry : LOG_ZERO;
                for (int k = node[j].first_in; t > 0 && k < node[j + 1].first_in; k++) {
                    const Arc arc = batch->arc[batch->arc_in[k]];
                    sum = log_add(sum, alpha[(t - 1) * n + arc.from] + arc.log_probability);
                }
                alpha[t * n + j] = sum + score[node[j].first_score + t];
            }
        }
#pragma gpu loop reduction(log_add : total)
        for (int j = 0; j < n; j++)
            total = log_add(total, alpha[(utterance.frames - 1) * n + j] + node[j].exit);
        batch->log_probability[u] = total;
    }
}

static void backward(const Batch *batch, const float *score, double *betas)
{
#pragma gpu parallel per(block) name(backward)
    for (int u = 0; u < batch->utterances; u++) {
        const Utterance utterance = batch->utterance[u];
        const Node *node = &batch->node[utterance.first_node];
        const long n = utterance.nodes;
        double *beta = &betas[utterance.first_cell];
        for (int t = utterance.frames - 1; t >= 0; t--) {
            const int next = t + 1;
#pragma gpu loop
            for (int i = 0; i < n; i++) {
                double sum = next == utterance.frames ? node[i].exit : LOG_ZERO;
                for (int k = node[i].first_out; next < utterance.frames && k < node[i + 1].first_out; k++) {
                    const Arc arc = batch->arc[k];
                    sum = log_add(sum, arc.log_probability + score[node[arc.to].first_score + next] +
                                           beta[next * n + arc.to]);
                }
                beta[t * n + i] = sum;
            }
        }
    }
}

// An utterance that its transcript cannot produce counts for nothing.
static double posterior(double log_joint, double log_total)
{
    return log_total > LOG_ZERO / 2 && log_joint - log_total > -700 ? exp(log_joint - log_total) : 0;
}

static void count_paths(const Batch *batch, const float *score, const double *alpha, const double *beta,
                        float *occupancy)
{
#pragma gpu parallel name(count_arcs)
    for (int k = 0; k < batch->arcs; k++) {
        const Arc arc = batch->arc[k];
        const Utterance utterance = batch->utterance[arc.utterance];
        const float *emitted = &score[batch->node[utterance.first_node + arc.to].first_score];
        double count = 0;
        for (long t = 1; t < utterance.frames; t++) {
            long now = utterance.first_cell + t * utterance.nodes, before = now - utterance.nodes;
            count += posterior(alpha[before + arc.from] + arc.log_probability + emitted[t] + beta[now + arc.to],
                               batch->log_probability[arc.utterance]);
        }
        batch->arc_count[k] = count;
    }
#pragma gpu parallel name(clear_occupancy)
    for (long i = 0; i < batch->scores; i++)
        occupancy[i] = 0;
#pragma gpu parallel name(occupy_states)
    for (int j = 0; j < batch->nodes; j++) {
        const Node node = batch->node[j];
        const Utterance utterance = batch->utterance[node.utterance];
        const double total = batch->log_probability[node.utterance];
        const long first = utterance.first_cell + j - utterance.first_node,
                   last = first + (utterance.frames - 1L) * utterance.nodes;
        batch->entry_count[j] = posterior(alpha[first] + beta[first], total);
        batch->exit_count[j] = posterior(alpha[last] + beta[last], total);
        for (long t = 0; t < utterance.frames; t++) {
            double share = posterior(alpha[first + t * utterance.nodes] + beta[first + t * utterance.nodes], total);
            if (share > 0)
                occupancy[node.first_score + t] += (float)share;
        }
    }
}

static void add_to_sums(const Mixtures *mixtures, const Batch *batch, const float *score, const float *occupancy,
                        double least, const Sums *sums)
{
    const int dimensions = mixtures->dimensions;
    assert(dimensions > 0);
#pragma gpu parallel collapse(2) per(thread) devices(all) name(add_to_sums)
    for (int c = 0; c < batch->columns; c++)
        for (int m = 0; m < mixtures->most_in_state; m++) {
            const Column column = batch->column[c];
            const long g = mixtures->first[column.state] + m;
            if (g >= mixtures->first[column.state + 1])
                continue;
            double weight = 0, deviation[dimensions], square[dimensions];
            for (int d = 0; d < dimensions; d++)
                deviation[d] = square[d] = 0;
            for (long t = 0; t < column.frames; t++) {
                const float *frame = &batch->feature[(column.first_frame + t) * dimensions];
                double share = occupancy[column.first_score + t];
                if (share > least)
                    share *= expf(log_gaussian(mixtures, g, frame) - score[column.first_score + t]);
                if (share <= least)
                    continue;
                weight += share;
                for (int d = 0; d < dimensions; d++) {
                    double from_mean = frame[d] - mixtures->mean[g * dimensions + d];
                    deviation[d] += share * from_mean;
                    square[d] += share * from_mean * from_mean;
                }
            }
            sums->occupancy[g] += weight;
            for (int d = 0; d < dimensions; d++) {
                sums->deviation[g * dimensions + d] += deviation[d];
                sums->square[g * dimensions + d] += square[d];
            }
        }
}

void accumulate_batch(const Mixtures *mixtures, const Batch *batch, double pruning, const Sums *sums)
{
    float *score = allocate(batch->scores, sizeof *score), *occupancy = allocate(batch->scores, sizeof *occupancy);
    double *alpha = allocate(batch->cells, sizeof *alpha), *beta = allocate(batch->cells, sizeof *beta);
#pragma gpu data create(score[0 : batch->scores], occupancy[0 : batch->scores], alpha[0 : batch->cells], \
                        beta[0 : batch->cells])
    {
        score_states(mixtures, batch, score);
        forward(batch, score, alpha);
        backward(batch, score, beta);
        count_paths(batch, score, alpha, beta, occupancy);
        add_to_sums(mixtures, batch, score, occupancy, exp(-pruning), sums);
    }
    free(score);
    free(occupancy);
    free(alpha);
    free(beta);
}
