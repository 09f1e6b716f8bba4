// What passes between the ranks of a job. Each has all the models, and works on its share of the utterances.
#ifndef HMM_TRAIN_EXCHANGE_H
#define HMM_TRAIN_EXCHANGE_H

#include "batch.h"
#include "corpus.h"

typedef struct {
    double log_probability, frames;
} Totals;

// Gives each recording to a rank.
void share_out(Corpus *corpus);

// Stops the program if the ranks have plainly read different files, as machines with disks of their own can.
void check_ranks_agree(const ModelSet *set, const Corpus *corpus);

// Gives every rank the whole corpus's sums, totals, and counts of transitions and examples.
void sum_over_ranks(ModelSet *set, const Sums *sums, Totals *totals);

#endif
