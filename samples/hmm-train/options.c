#include "options.h"

#include "../common/fail.h"
#include "../common/option_values.h"
#include "kind.h"
#include "models.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void print_help(void)
{
    puts("usage: hmm-train [OPTION...] -I MLF -S SCP -H MMF -M DIR LIST [FEATURES...]\n"
         "\n"
         "Re-estimates the HMMs that LIST names by embedded Baum-Welch, as HTK's HERest does.\n"
         "Under mpirun, the ranks share out the utterances.\n"
         "\n"
         "  -I MLF            transcripts; may be repeated, as may -S, -H and -C\n"
         "  -S SCP            feature files, one on each line\n"
         "  -H MMF            models, as text\n"
         "  -M DIR            where each -H file is written anew\n"
         "  -C CONFIG         its TARGETKIND may add _D, _A and _Z to the features\n"
         "  -m N              leave alone the models that occur fewer times (default: 3)\n"
         "  -v F              the least variance, unless the models have a varFloor1 (default: 0)\n"
         "  -w F              the least mixture weight, in units of 1e-5 (default: 0)\n"
         "  -c F              leave out posteriors under exp(-F) (default: 10)\n"
         "  -t F [STEP LIMIT] accepted, but no beam is needed: all paths count\n"
         "  -s FILE           write each model's occurrences and its states' occupancies\n"
         "  -u FLAGS          what to update: transitions, means, variances, weights (default: tmvw)\n"
         "  -T N              with 1, report each utterance\n"
         "  -A, -D            print the command line; print the configuration\n"
         "  --passes N        re-estimate N times (default: 1)\n"
         "  --batch-cells N   frames x states in one batch, at up to 24 bytes each (default: 32000000)\n"
         "  --time            print the seconds of computing on standard error\n"
         "  --help            this text");
}

static bool is_number(const char *text)
{
    char *end = NULL;
    strtod(text, &end);
    return end != text && !*end;
}

static void add_configuration(Options *options, const char *path)
{
    Lines lines = lines_read(path);
    read_configuration(&lines, &options->configuration);
    lines_free(&lines);
}

static void set_option(Options *options, const char *name, const char *value)
{
    Paths *paths = name[1] == 'H'   ? &options->models
                   : name[1] == 'I' ? &options->labels
                   : name[1] == 'S' ? &options->scripts
                                    : NULL;
    if (paths)
        APPEND(paths->items, paths->count) = value;
    else if (strcmp(name, "--passes") == 0)
        options->passes = integer_option(name, value, 1, INT_MAX);
    else if (strcmp(name, "--batch-cells") == 0)
        options->batch_cells = integer_option(name, value, 1, INT_MAX / 2);
    else if (name[1] == 'C')
        add_configuration(options, value);
    else if (name[1] == 'M')
        options->directory = value;
    else if (name[1] == 's')
        options->statistics = value;
    else if (name[1] == 'T')
        options->trace = integer_option(name, value, 0, INT_MAX);
    else if (name[1] == 'm')
        options->fewest_examples = integer_option(name, value, 0, INT_MAX);
    else if (name[1] == 'v')
        options->variance_floor = real_option(name, value, 0, 1e30);
    else if (name[1] == 'w')
        options->weight_floor = real_option(name, value, 0, 1 / LEAST_WEIGHT) * LEAST_WEIGHT;
    else if (name[1] == 'c')
        options->pruning = real_option(name, value, 0, INFINITY);
    else if (name[1] == 't')
        real_option(name, value, 0, INFINITY);
    else if (!*value || value[strspn(value, "tmvw")])
        fail("-u takes some of the letters tmvw, not '%s'", value);
    else
        options->updated = value;
}

static bool takes_value(const char *word)
{
    return (word[1] && !word[2] && strchr("HISCMsTmvwctu", word[1])) || strcmp(word, "--passes") == 0 ||
           strcmp(word, "--batch-cells") == 0;
}

Options parse_options(int argc, char **argv)
{
    Options options = {.updated = "tmvw",
                       .configuration = {NO_KIND, 2, 2},
                       .fewest_examples = 3,
                       .passes = 1,
                       .batch_cells = 32000000,
                       .pruning = 10};
    bool shows_command = false, shows_configuration = false;
    for (int at = 1; at < argc; at++) {
        const char *word = argv[at];
        if (word[0] != '-' && !options.list) {
            options.list = word;
        } else if (word[0] != '-') {
            APPEND(options.recordings.items, options.recordings.count) = word;
        } else if (strcmp(word, "--help") == 0) {
            print_help();
            exit(EXIT_SUCCESS);
        } else if (strcmp(word, "-A") == 0 || strcmp(word, "-D") == 0 || strcmp(word, "--time") == 0) {
            *(word[1] == 'A' ? &shows_command : word[1] == 'D' ? &shows_configuration : &options.time) = true;
        } else if (!takes_value(word)) {
            fail("the option %s is not supported; hmm-train --help lists those that are", word);
        } else if (++at == argc) {
            fail("%s needs a value", word);
        } else {
            set_option(&options, word, argv[at]);
            for (int more = 0; word[1] == 't' && more < 2 && at + 1 < argc && is_number(argv[at + 1]); more++)
                at++;
        }
    }
    if (!options.list || !options.directory || !options.models.count || !options.labels.count ||
        options.scripts.count + options.recordings.count == 0)
        fail("expected -I MLF -S SCP -H MMF -M DIR LIST; hmm-train --help says more");
    for (int at = 0; shows_command && at < argc; at++)
        printf(at + 1 < argc ? "%s " : "%s\n", argv[at]);
    Configuration configuration = options.configuration;
    if (shows_configuration)
        printf("TARGETKIND = %s\nDELTAWINDOW = %d\nACCWINDOW = %d\n",
               configuration.target_kind == NO_KIND ? "ANON" : kind_name(configuration.target_kind).text,
               configuration.delta_window, configuration.acceleration_window);
    return options;
}

void free_options(Options *options)
{
    free((void *)options->models.items);
    free((void *)options->labels.items);
    free((void *)options->scripts.items);
    free((void *)options->recordings.items);
}
