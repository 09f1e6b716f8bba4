// brown's command line: count the text, order its words, cluster them, write their paths.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/stopwatch.h"
#include "../common/whole_file.h"
#include "bigrams.h"
#include "order.h"
#include "paths.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *text, *order, *folder;
    int classes, min_occur;
    bool is_timed;
} Options;

static Options parse_options(int argc, char **argv)
{
    static const Usage usage = {
        "usage: brown --text FILE --c N [--min-occur N] [--order FILE] [--output_dir DIR]\n"
        "\n"
        "Groups the words of a text into classes by their neighbours, and the classes into a binary tree.\n"
        "Prints a line for each word: its class's path in the tree, the word and its count, with tabs between.",
        NULL, 0};
    Options options = {.min_occur = 1};
    const Option known[] = {
        TEXT_OPTION("--text FILE", &options.text, "words with white space between them"),
        INTEGER_OPTION("--c N", &options.classes, 1, MAX_CLASSES, "the number of classes"),
        INTEGER_OPTION("--min-occur N", &options.min_occur, 0, INT_MAX, "leave out the words that occur fewer times"),
        TEXT_OPTION("--order FILE", &options.order,
                    "take in the words in this order, one on each line (default: by falling count)"),
        TEXT_OPTION("--output_dir DIR", &options.folder, "write DIR/paths (default: standard output)"),
        END_OF_OPTIONS};
    options.is_timed = read_command_line(argc, argv, usage, known).time;
    if (!options.text || !options.classes)
        fail("expected --text FILE and --c N; brown --help says more");
    return options;
}

static int choose_words(const Options *options, const Vocabulary *vocabulary, int *order)
{
    if (!options->order)
        return order_by_frequency(vocabulary, options->min_occur, order);
    WordReader file;
    word_reader_open(&file, options->order);
    const int words = order_from_file(vocabulary, options->min_occur, &file, order);
    word_reader_close(&file);
    return words;
}

// Makes the folder, and finds out before the long work whether its file can be written.
static char *prepare_paths_file(const char *folder)
{
    char *path = NULL;
    if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || asprintf(&path, "%s/paths", folder) < 0)
        fail("cannot make the folder %s: %s", folder, strerror(errno));
    check_writable(path);
    return path;
}

int main(int argc, char **argv)
{
    const Options options = parse_options(argc, argv);
    Counts counts = {0};
    WordReader text;
    word_reader_open(&text, options.text);
    counts_read(&counts, &text);
    word_reader_close(&text);

    int *order = allocate(counts.vocabulary.size, sizeof(int));
    const int words = choose_words(&options, &counts.vocabulary, order);
    if (words == 0 && options.min_occur > 1)
        fail("%s: no word occurs %d times; lower --min-occur", options.text, options.min_occur);
    if (words == 0)
        fail("%s: the text has no words", options.text);
    char *path = options.folder ? prepare_paths_file(options.folder) : NULL;

    WordGraph graph = graph_of(&counts, order, words);
    Merge *merges = allocate(words - 1, sizeof(Merge));
    stopwatch_start();
    cluster(&graph, options.classes, merges);
    stopwatch_stop();

    Output output;
    output_open(&output, path);
    print_paths(output.stream, &counts.vocabulary, order, words, merges, options.classes);
    output_close(&output);
    if (options.is_timed)
        stopwatch_report();

    free(merges);
    graph_free(&graph);
    free(path);
    free(order);
    counts_free(&counts);
    return EXIT_SUCCESS;
}
