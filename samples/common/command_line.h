// A command line from a table of options, which also gives --help its text. A bad one stops the program.
#ifndef SAMPLES_COMMAND_LINE_H
#define SAMPLES_COMMAND_LINE_H

#include <stdbool.h>

// A target's value beforehand is its default, which --help shows if it lies in the range. --output is also -o, and
// --verbose -v.
typedef struct {
    const char *spelling; // such as "--size N"
    const char *help;
    bool *flag;
    int *integer;
    double *real;
    int *choice;
    const char **input, **output, **picture;
    double least, most;
} Option;

// clang-format off
#define FLAG_OPTION(text, target, about) {.spelling = text, .help = about, .flag = target}
#define INTEGER_OPTION(text, target, low, high, about) \
    {.spelling = text, .help = about, .integer = target, .least = low, .most = high}
#define REAL_OPTION(text, target, low, high, about) \
    {.spelling = text, .help = about, .real = target, .least = low, .most = high}
// The spelling lists the choices, as in "--order natural|sequency". They count from 0.
#define CHOICE_OPTION(text, target, about) {.spelling = text, .help = about, .choice = target}
#define TEXT_OPTION(text, target, about) {.spelling = text, .help = about, .input = target}
// These two make sure at once that the file can be written.
#define OUTPUT_OPTION(text, target, about) {.spelling = text, .help = about, .output = target}
#define PICTURE_OPTION(target, about) {.spelling = "--picture FILE.png", .help = about, .picture = target}
#define END_OF_OPTIONS {.spelling = 0}
// clang-format on

enum { MOST_FILES = 3 };

typedef struct {
    const char *text;     // what --help prints above the options
    const char *commands; // such as "train|apply", or null. The first is the default.
    int most_files;
} Usage;

typedef struct {
    int command;
    const char *files[MOST_FILES]; // null where none is given
    bool time;                     // --time, which every sample has
} CommandLine;

CommandLine read_command_line(int argc, char **argv, Usage usage, const Option *options);

#endif
