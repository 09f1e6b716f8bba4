#include "driver/options.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/offloading.h"
#include "driver/paths.h"
#include "driver/response_file.h"
#include "support/diagnostics.h"

static const char options_with_a_value[] =
    "-o -x -D -U -A -I -L -l -B -u -T -z -e -MF -MT -MQ -MJ -include -imacros -isystem -iquote -idirafter -iprefix "
    "-iwithprefix -iwithprefixbefore -isysroot -imultilib -Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -target "
    "-aux-info -dumpbase -dumpbase-ext -dumpdir -specs -wrapper --param --sysroot --output --backend --arch "
    "--emit-dir --report --report-profile";

// The first row that matches counts.
static const struct {
    const char *patterns;
    Role role;
} roles_of_options[] = {
    {"-undef", ROLE_COMPILER},
    {"-o* --output --output=*", ROLE_OUTPUT},
    {"-c -S -E -fsyntax-only", ROLE_STAGE},
    {"-M* -Wp,-M*", ROLE_DEPENDENCIES},
    {"-I* -include* -imacros* -isystem* -iquote* -idirafter* -iprefix* -iwithprefix*", ROLE_PREPROCESSOR},
    {"--coverage -coverage -ftest-coverage -fprofile-arcs -fprofile-generate* -fprofile-use* -gsplit-dwarf "
     "-fstack-usage -fcallgraph-info* -fdump-* -save-temps* -aux-info",
     ROLE_SIDE_FILES},
    {"-v -H -P -C -CC -dM -dD -dN -dI -dU -fdirectives-only", ROLE_LISTING},
    {"-l* -L* -Wl,* -Xlinker -u* -T* -z* -e -s -r -shared* -static* -rdynamic -pie -no-pie -nostdlib -nostartfiles "
     "-nodefaultlibs -fuse-ld=*",
     ROLE_LINKER},
};

void print_help(void)
{
    puts("usage: gpu-cc [OPTION]... FILE...\n"
         "\n"
         "A C compiler that runs loops marked with '#pragma gpu' on a GPU. It takes the options of cc, and these:\n"
         "\n"
         "  --backend=cuda|emu|opencl\n"
         "                      build kernels with nvcc, for the emulator, which runs them on the CPU, or for OpenCL\n"
         "                      (default: cuda if nvcc is found)\n"
         "  --arch=sm_90[,...]  the GPUs to build for (default: those present, else a portable build)\n"
         "  -O0                 plain kernels, one thread an iteration; any other -O, or none, tunes them\n"
         "  -fopenacc           read '#pragma acc' too\n"
         "  -fopenmp            read '#pragma omp target' too, and leave the rest of OpenMP to the host\n"
         "  --offload-omp       the same, but run '#pragma omp parallel for' and 'omp for' on the GPU as well\n"
         "  --auto              make a kernel of each loop that is proven parallel, and launch it if that would pay\n"
         "  --suggest           print a patch that adds '#pragma gpu' to those loops, and build nothing\n"
         "  --explain           say what was decided for each loop, and why\n"
         "  --report=FILE.html  write a page with the C beside its CUDA, the remarks, and drawings of the threads\n"
         "  --report-profile=FILE.json\n"
         "                      add a timeline and a roofline to it, from a run with GPUCC_PROFILE=FILE.json\n"
         "  --emit-cuda         print the generated CUDA, or write it to -o\n"
         "  --emit-opencl       the same for OpenCL C\n"
         "  --emit-dir=DIR      write a folder that builds with make, nvcc and cc alone\n"
         "  --check             build a program that looks for races, bad subscripts and stale data\n"
         "  --no-libs           generate every kernel, and call no library for one\n"
         "  --count-accesses    build for the emulator, and add memory transactions and bank conflicts to the profile\n"
         "  --dump-ir           print the intermediate representation on standard error\n"
         "  -v                  show the commands that are run; -### shows them and builds nothing\n"
         "  --help, --version\n"
         "\n"
         "Environment:\n"
         "  GPUCC_BACKEND       the default for --backend\n"
         "  GPUCC_CC            the host's C compiler (default: cc)\n"
         "  GPUCC_CXX           its C++ compiler, for nvcc and the emulator (default: c++)\n"
         "  GPUCC_NVCC          nvcc (default: from PATH, CUDA_HOME or /usr/local/cuda)\n"
         "A built program reads GPUCC_DEVICE=auto|gpu|host and GPUCC_PROFILE=1|FILE.json.");
}

bool matches(const char *word, const char *patterns)
{
    while (*patterns) {
        size_t length = strcspn(patterns, " ");
        bool is_prefix = patterns[length - 1] == '*';
        if (strncmp(word, patterns, length - is_prefix) == 0 && (is_prefix || !word[length]))
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

const char *last_option(const Options *options, const char *patterns)
{
    const char *found = NULL;
    EACH (argument, options->arguments)
        if (argument.role != ROLE_INPUT && matches(argument.word, patterns))
            found = argument.word;
    return found;
}

const char *option_value(Argument argument, const char *name)
{
    if (!starts_with(argument.word, name))
        return NULL;
    const char *rest = argument.word + strlen(name);
    if (!*rest)
        return argument.value;
    if (starts_with(name, "--"))
        return *rest == '=' ? rest + 1 : NULL;
    return rest;
}

void add_argument(Strings *command, Argument argument)
{
    PUSH(*command, argument.word);
    if (argument.value)
        PUSH(*command, argument.value);
}

void add_arguments(Strings *command, const Options *options, unsigned roles)
{
    EACH (argument, options->arguments)
        if (argument.role & roles)
            add_argument(command, argument);
}

const char *input_language(Argument input)
{
    if (input.language)
        return input.language;
    return ends_with(input.word, ".c")   ? "c"
           : ends_with(input.word, ".i") ? "cpp-output"
           : ends_with(input.word, ".h") ? "c-header"
                                         : "";
}

Strings split_at_commas(const char *list)
{
    Strings parts = {0};
    for (char *rest = format("%s", list); rest;)
        PUSH(parts, strsep(&rest, ","));
    return parts;
}

bool has_sanitizer(const Options *options, const char *name)
{
    bool on = false;
    EACH (argument, options->arguments) {
        if (!matches(argument.word, "-fsanitize=* -fno-sanitize=*"))
            continue;
        Strings names = split_at_commas(strchr(argument.word, '=') + 1);
        EACH (named, names)
            if (equal(named, name) || equal(named, "all"))
                on = starts_with(argument.word, "-fsanitize=");
    }
    return on;
}

bool has_debug_information(const Options *options)
{
    const char *level = last_option(options, "-g -g0 -g1 -g2 -g3 -ggdb* -gdwarf*");
    return level && !is_one_of(level, "-g0 -ggdb0");
}

Tuning chosen_tuning(const Options *options)
{
    const char *optimization = last_option(options, "-O*");
    if (optimization && equal(optimization, "-O0"))
        return TUNING_NONE;
    return options->no_libraries || options->backend == BACKEND_OPENCL ? TUNING_OWN_KERNELS : TUNING_LIBRARIES;
}

static void set_backend(Options *options, const char *name, const char *origin)
{
    if (equal(name, "cuda"))
        options->backend = BACKEND_CUDA;
    else if (equal(name, "emu"))
        options->backend = BACKEND_EMU;
    else if (equal(name, "opencl"))
        options->backend = BACKEND_OPENCL;
    else
        error_at(NOWHERE, "unknown back end '%s' in %s; use cuda, emu or opencl", name, origin);
}

static void set_architectures(Options *options, const char *list)
{
    options->architectures = split_at_commas(list);
    EACH (name, options->architectures)
        if (fnmatch("sm_[1-9]+([0-9])?([a-z])", name, FNM_EXTMATCH) != 0)
            error_at(NOWHERE, "'%s' in --arch is not a GPU architecture; write it like --arch=sm_80,sm_90", name);
}

// False if it is not one of gpu-cc's own.
static bool take_own_option(Options *options, Argument argument)
{
    const char *word = argument.word, *value;
    if ((value = option_value(argument, "--backend")))
        set_backend(options, value, "--backend");
    else if ((value = option_value(argument, "--arch")))
        set_architectures(options, value);
    else if ((value = option_value(argument, "--emit-dir")))
        options->emit_dir = value;
    else if ((value = option_value(argument, "--report")))
        options->report = value;
    else if ((value = option_value(argument, "--report-profile")))
        options->report_profile = value;
    else if (equal(word, "--emit-cuda"))
        options->emit_cuda = true;
    else if (equal(word, "--emit-opencl"))
        options->emit_opencl = true;
    else if (equal(word, "--auto"))
        options->finds_loops = true;
    else if (equal(word, "--suggest"))
        options->finds_loops = options->suggests = true;
    else if (equal(word, "--check"))
        options->check = true;
    else if (equal(word, "--no-libs"))
        options->no_libraries = true;
    else if (equal(word, "--explain"))
        options->explain = true;
    else if (equal(word, "--count-accesses"))
        options->count_accesses = true;
    else if (equal(word, "--dump-ir"))
        options->dump_ir = true;
    else if (equal(word, "--help"))
        options->help = true;
    else if (equal(word, "--version"))
        options->version = true;
    else if (equal(word, "-###"))
        options->dry_run = true;
    else
        return take_offloading_option(options, word);
    return true;
}

static Role role_of(const char *word)
{
    if (word[0] != '-' || !word[1])
        return ROLE_INPUT;
    for (size_t i = 0; i < COUNT_OF(roles_of_options); i++)
        if (matches(word, roles_of_options[i].patterns))
            return roles_of_options[i].role;
    return ROLE_COMPILER;
}

static Stage stage_of(const Options *options)
{
    return last_option(options, "-E -M -MM")       ? STAGE_PREPROCESS
           : last_option(options, "-fsyntax-only") ? STAGE_SYNTAX
           : last_option(options, "-S")            ? STAGE_ASSEMBLY
           : last_option(options, "-c")            ? STAGE_OBJECT
                                                   : STAGE_LINK;
}

static void check_report(const Options *options)
{
    const char *report = options->report;
    if (!report) {
        if (options->report_profile)
            error_at(NOWHERE, "--report-profile needs --report=FILE.html, the page to show it on");
        return;
    }
    // This also keeps `--report blur.c` from overwriting the source.
    if (!ends_with(report, ".html") && !ends_with(report, ".htm"))
        error_at(NOWHERE, "--report needs a file name that ends in .html, not '%s'", report);
    else if (options->output && (equal(report, options->output) || is_same_file(report, options->output)))
        error_at(NOWHERE, "--report and -o both name %s", report);
    if (options->stage == STAGE_PREPROCESS)
        error_at(NOWHERE, "--report cannot be combined with -E, -M or -MM");
}

// Asking for one language's text chooses that language, whatever the back end.
static void settle_opencl(Options *options)
{
    if (options->emit_cuda && options->emit_opencl)
        error_at(NOWHERE, "--emit-cuda and --emit-opencl cannot be combined");
    if (options->emit_cuda && options->backend == BACKEND_OPENCL)
        options->backend = BACKEND_DEFAULT;
    if (options->emit_opencl)
        options->backend = BACKEND_OPENCL;
    const char *other = options->emit_dir         ? "--emit-dir"
                        : options->report         ? "--report"
                        : options->count_accesses ? "--count-accesses"
                                                  : NULL;
    if (other && options->backend == BACKEND_OPENCL)
        error_at(NOWHERE, "%s is for CUDA and the emulator, and cannot be combined with OpenCL", other);
    else if (options->emit_opencl && options->stage == STAGE_PREPROCESS)
        error_at(NOWHERE, "--emit-opencl cannot be combined with -E, -M or -MM");
    else
        options->emit_cuda |= options->emit_opencl;
}

static void check_combination(const Options *options)
{
    check_report(options);
    if (options->emit_dir && !*options->emit_dir)
        error_at(NOWHERE, "--emit-dir needs the name of a folder");
    if (options->emit_cuda && options->emit_dir)
        error_at(NOWHERE, "--emit-cuda and --emit-dir cannot be combined; the folder holds the CUDA too");
    if ((options->emit_cuda || options->emit_dir) && options->stage == STAGE_PREPROCESS)
        error_at(NOWHERE, "--emit-cuda and --emit-dir cannot be combined with -E, -M or -MM");
    if (options->suggests &&
        (options->emit_cuda || options->emit_dir || options->report || options->stage == STAGE_PREPROCESS))
        error_at(NOWHERE, "--suggest prints a patch, and cannot be combined with other output");
    if (options->count_accesses && options->backend == BACKEND_CUDA)
        error_at(NOWHERE, "--count-accesses needs the emulator; on a GPU, Nsight Compute counts them");
    if (options->count_accesses &&
        (has_sanitizer(options, "address") || has_sanitizer(options, "thread") || has_sanitizer(options, "leak")))
        error_at(NOWHERE, "--count-accesses cannot be combined with -fsanitize=address, thread or leak");
    EACH (argument, options->arguments)
        if (argument.role == ROLE_INPUT && options->output && is_same_file(argument.word, options->output) &&
            !equal(options->output, "/dev/null"))
            error_at(NOWHERE, "the output would overwrite the input file %s", argument.word);
}

bool parse_options(Strings words, Options *options)
{
    if (!expand_response_files(&words))
        return false;
    const char *language = NULL;
    for (size_t i = 0; i < words.count; i++) {
        Argument argument = {.role = role_of(words.items[i]), .word = words.items[i]};
        if (matches(argument.word, options_with_a_value)) {
            if (++i == words.count) {
                error_at(NOWHERE, "'%s' needs a value", argument.word);
                break;
            }
            argument.value = words.items[i];
        }
        // Clang hands the next word to its own device compiler.
        if (matches(argument.word, "-Xopenmp-target -Xopenmp-target=*")) {
            i++;
            continue;
        }
        if (take_own_option(options, argument))
            continue;
        const char *named_language = option_value(argument, "-x");
        if (named_language) {
            language = equal(named_language, "none") ? NULL : named_language;
            continue;
        }
        if (argument.role == ROLE_INPUT) {
            argument.language = language;
            options->input_count++;
        } else if (argument.role == ROLE_OUTPUT) {
            options->output = option_value(argument, argument.word[1] == '-' ? "--output" : "-o");
        }
        PUSH(options->arguments, argument);
    }
    options->stage = stage_of(options);
    if (options->count_accesses && options->backend == BACKEND_DEFAULT)
        options->backend = BACKEND_EMU;
    const char *default_backend = getenv("GPUCC_BACKEND");
    if (options->backend == BACKEND_DEFAULT && default_backend && *default_backend)
        set_backend(options, default_backend, "GPUCC_BACKEND");
    settle_offloading(options);
    settle_opencl(options);
    check_combination(options);
    return error_count() == 0;
}
