// What to train on: the models that the list names, and each feature file with the models of its transcript.
#ifndef HMM_TRAIN_CORPUS_H
#define HMM_TRAIN_CORPUS_H

#include "labels.h"
#include "models.h"

typedef struct {
    char *path;
    int *models, length;
    int rank; // that trains on it
} Recording;

// A zeroed one is empty.
typedef struct {
    Vocabulary names; // in the list
    int *model_named;
    Recording *recordings;
    int name_count, recording_count;
} Corpus;

// These stop the program on an error.
void read_model_list(Corpus *corpus, const ModelSet *set, Lines *lines);
void add_recording(Corpus *corpus, const ModelSet *set, const Transcripts *transcripts, const char *path);
void read_script(Corpus *corpus, const ModelSet *set, const Transcripts *transcripts, Lines *lines);
void free_corpus(Corpus *corpus);

#endif
