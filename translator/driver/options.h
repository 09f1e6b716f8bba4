// The command line. gpu-cc's own options become fields; all the rest stay in order, each marked with what it is for,
// so that every command can be given the ones that concern it.
#ifndef GPUCC_DRIVER_OPTIONS_H
#define GPUCC_DRIVER_OPTIONS_H

#include "plan/tuning.h"
#include "support/list.h"

typedef enum {
    ROLE_INPUT = 1 << 0,
    ROLE_OUTPUT = 1 << 1,       // -o
    ROLE_STAGE = 1 << 2,        // -c, -S, -E
    ROLE_PREPROCESSOR = 1 << 3, // where headers are found: -I, -include
    ROLE_COMPILER = 1 << 4,     // -D, -O, -W, and whatever gpu-cc does not know
    ROLE_DEPENDENCIES = 1 << 5, // -MD, -MF
    ROLE_SIDE_FILES = 1 << 6,   // writes a file that is named after the object: --coverage
    ROLE_LISTING = 1 << 7,      // changes what a command prints: -v, -H, -P
    ROLE_LINKER = 1 << 8,
    ROLE_INSTALLATION = 1 << 9, // with another: gpu-cc has added it, to find its own headers
} Role;

typedef struct {
    unsigned role; // one Role, and perhaps ROLE_INSTALLATION
    const char *word;
    const char *value;    // the next word, if it belongs to this option
    const char *language; // of an input, from -x; or NULL
} Argument;

// Where the command stops. If several are asked for, the earliest counts.
typedef enum { STAGE_PREPROCESS, STAGE_SYNTAX, STAGE_ASSEMBLY, STAGE_OBJECT, STAGE_LINK } Stage;
typedef enum { BACKEND_DEFAULT, BACKEND_CUDA, BACKEND_EMU, BACKEND_OPENCL } Backend;

typedef struct {
    LIST(Argument) arguments;
    size_t input_count;
    const char *output; // or NULL
    Stage stage;

    Backend backend;
    Strings architectures; // sm_90
    bool check;
    unsigned reading;  // which directives, as pragmas/directive.h has it
    bool wants_openmp; // An option other than -fopenmp has asked for it.
    bool finds_loops, suggests;
    const char *emit_dir;
    const char *report, *report_profile;
    bool emit_opencl; // It is emit_cuda for that back end, and sets both.
    bool emit_cuda, no_libraries, count_accesses, explain, dump_ir, help, version, dry_run;
} Options;

// False after errors.
bool parse_options(Strings words, Options *options);
void print_help(void);

void add_argument(Strings *command, Argument argument);
// Adds the arguments that have one of these roles.
void add_arguments(Strings *command, const Options *options, unsigned roles);
// The last option that matches one of the space-separated patterns, or NULL. A pattern may end in `*`.
const char *last_option(const Options *options, const char *patterns);
bool matches(const char *word, const char *patterns);
// The value of `-Lvalue` or `-L value`, if the argument is that option. Otherwise NULL.
const char *option_value(Argument argument, const char *name);
Strings split_at_commas(const char *list);

// What cc takes an input for: "c", "cpp-output", "c-header", what -x said, or "" for anything else.
const char *input_language(Argument input);
bool has_sanitizer(const Options *options, const char *name);
bool has_debug_information(const Options *options);
Tuning chosen_tuning(const Options *options);

#endif
