#include "corpus.h"

#include "../common/allocate.h"
#include "../common/fail.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void read_model_list(Corpus *corpus, const ModelSet *set, Lines *lines)
{
    for (char *line = NULL; (line = next_line(lines));) {
        const char *name = next_word(lines, &line), *physical = next_word(lines, &line);
        const Macro *macro = find_macro(set, 'h', physical ? physical : name);
        if (next_word(lines, &line))
            fail_at(lines, "expected a name, or a name and the model that it stands for");
        if (!macro)
            fail_at(lines, "no -H file defines the model '%s'", physical ? physical : name);
        int number = vocabulary_add(&corpus->names, name);
        if (number == corpus->name_count)
            APPEND(corpus->model_named, corpus->name_count) = macro->item;
        else if (corpus->model_named[number] != macro->item)
            fail_at(lines, "'%s' is listed twice, for different models", name);
    }
    if (!corpus->name_count)
        fail("%s: the list names no model", lines->path);
}

static bool is_tee(const ModelSet *set, int model)
{
    const Matrix *matrix = &set->matrices[set->models[model].matrix];
    return matrix->probability[matrix->size - 1] > 0;
}

void add_recording(Corpus *corpus, const ModelSet *set, const Transcripts *transcripts, const char *path)
{
    const Transcript *transcript = find_transcript(transcripts, path);
    if (!transcript)
        fail("%s: no -I file has a transcript for it", path);
    if (!transcript->count)
        fail("%s:%d: the transcript is empty", transcript->path, transcript->line);
    Recording recording = {memcpy(allocate(strlen(path) + 1, 1), path, strlen(path) + 1),
                           allocate(transcript->count, sizeof(int)), transcript->count, 0};
    for (int i = 0; i < recording.length; i++) {
        Label label = transcripts->labels[transcript->first + i];
        const char *name = transcripts->names.words[label.name].text;
        int number = vocabulary_find(&corpus->names, name);
        if (number == NO_WORD)
            fail("%s:%d: unknown label '%s': it is not in the model list", transcript->path, label.line, name);
        recording.models[i] = corpus->model_named[number];
        if (is_tee(set, recording.models[i]) &&
            (i == 0 || i + 1 == recording.length || is_tee(set, recording.models[i - 1])))
            fail("%s:%d: the tee model '%s' cannot come first, last or after another", transcript->path, label.line,
                 name);
    }
    APPEND(corpus->recordings, corpus->recording_count) = recording;
}

void read_script(Corpus *corpus, const ModelSet *set, const Transcripts *transcripts, Lines *lines)
{
    for (char *line = NULL; (line = next_line(lines));) {
        const char *path = *line == '"' ? next_word(lines, &line) : line;
        if (!find_transcript(transcripts, path))
            fail_at(lines, "no -I file has a transcript for '%s'", path);
        add_recording(corpus, set, transcripts, path);
    }
}

void free_corpus(Corpus *corpus)
{
    for (int i = 0; i < corpus->recording_count; i++) {
        free(corpus->recordings[i].path);
        free(corpus->recordings[i].models);
    }
    free(corpus->recordings);
    free(corpus->model_named);
    vocabulary_free(&corpus->names);
}
