// hmm-train: read the models and the transcripts, train, and write the models anew.
#include "../common/allocate.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/ranks.h"
#include "../common/stopwatch.h"
#include "../common/whole_file.h"
#include "exchange.h"
#include "pass.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static ModelSet load_models(const Options *options)
{
    ModelSet set = {0};
    for (int i = 0; i < options->models.count; i++) {
        Lines lines = lines_read(options->models.items[i]);
        read_models(&set, &lines);
        lines_free(&lines);
    }
    if (!set.has_kind)
        fail("%s: no ~o macro gives the parameter kind, such as <MFCC_0_D_A>", options->models.items[0]);
    return set;
}

static Corpus load_corpus(const ModelSet *set, const Options *options)
{
    Corpus corpus = {0};
    Transcripts transcripts = {0};
    Lines lines = lines_read(options->list);
    read_model_list(&corpus, set, &lines);
    lines_free(&lines);
    for (int i = 0; i < options->labels.count; i++) {
        lines = lines_read(options->labels.items[i]);
        read_transcripts(&transcripts, &lines);
        lines_free(&lines);
    }
    for (int i = 0; i < options->scripts.count; i++) {
        lines = lines_read(options->scripts.items[i]);
        read_script(&corpus, set, &transcripts, &lines);
        lines_free(&lines);
    }
    for (int i = 0; i < options->recordings.count; i++)
        add_recording(&corpus, set, &transcripts, options->recordings.items[i]);
    if (!corpus.recording_count)
        fail("%s: the script names no feature file", options->scripts.items[0]);
    free_transcripts(&transcripts);
    return corpus;
}

static char **output_paths(const Options *options)
{
    char **paths = (char **)allocate(options->models.count, sizeof *paths);
    for (int i = 0; i < options->models.count; i++) {
        const char *input = options->models.items[i], *slash = strrchr(input, '/');
        if (asprintf(&paths[i], "%s/%s", options->directory, slash ? slash + 1 : input) < 0)
            fail("not enough memory");
        for (int other = 0; other < i; other++)
            if (strcmp(paths[other], paths[i]) == 0)
                fail("%s and %s would both be written to %s", options->models.items[other], input, paths[i]);
    }
    if (mkdir(options->directory, 0777) != 0 && errno != EEXIST)
        fail("cannot create %s: %s", options->directory, strerror(errno));
    for (int i = 0; i < options->models.count; i++)
        check_writable(paths[i]);
    if (options->statistics)
        check_writable(options->statistics);
    return paths;
}

static void save_models(const ModelSet *set, char **paths, int count)
{
    for (int file = 0; file < count; file++) {
        Output output;
        output_open(&output, paths[file]);
        write_models(set, file, output.stream);
        output_close(&output);
        free(paths[file]);
    }
    free((void *)paths);
}

int main(int argc, char **argv)
{
    ranks_start();
    Options options = parse_options(argc, argv);
    ModelSet set = load_models(&options);
    Corpus corpus = load_corpus(&set, &options);
    check_ranks_agree(&set, &corpus);
    share_out(&corpus);
    // The first rank alone writes, and gets that far only once it has every other's sums.
    char **paths = rank_is_first() ? output_paths(&options) : NULL;
    Output statistics = {0};
    if (paths && options.statistics)
        output_open(&statistics, options.statistics);
    for (int pass = 1; pass <= options.passes; pass++)
        train_once(&set, &corpus, &options, pass == options.passes ? statistics.stream : NULL);
    if (paths)
        save_models(&set, paths, options.models.count);
    if (statistics.stream)
        output_close(&statistics);
    if (options.time && rank_is_first())
        stopwatch_report();
    free_corpus(&corpus);
    free_models(&set);
    free_options(&options);
    return EXIT_SUCCESS;
}
