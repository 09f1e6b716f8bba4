// One pass over the corpus, a batch at a time on each rank, and the update that follows it.
#ifndef HMM_TRAIN_PASS_H
#define HMM_TRAIN_PASS_H

#include "corpus.h"
#include "options.h"

// `statistics` may be null.
void train_once(ModelSet *set, const Corpus *corpus, const Options *options, FILE *statistics);

#endif
