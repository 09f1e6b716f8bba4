// gpu-cc, a drop-in cc. It scans each C file for directives, translates those that have some, and leaves all else to
// the host's compiler.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "driver/build.h"
#include "driver/cleanup.h"
#include "driver/command.h"
#include "driver/emit_dir.h"
#include "driver/link.h"
#include "driver/options.h"
#include "driver/parse_flags.h"
#include "driver/pipeline.h"
#include "driver/report.h"
#include "driver/scan.h"
#include "driver/toolchain.h"
#include "support/diagnostics.h"

static bool flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    error_at(NOWHERE, "cannot write to standard output: %s", strerror(errno));
    return false;
}

// The host compiler's lines follow ours, since build systems read them to learn which flags they may use.
static bool print_version(void)
{
    Strings command = {0};
    ADD(command, c_compiler(), "--version");
    puts("gpu-cc " GPUCC_VERSION);
    return flush_output() && run(command);
}

static void apply_reporting_options(const Options *options)
{
    const char *fatal = last_option(options, "-Werror -Wno-error");
    if (last_option(options, "-w"))
        set_warning_mode(WARNINGS_HIDDEN);
    else if (fatal && equal(fatal, "-Werror"))
        set_warning_mode(WARNINGS_FATAL);
    if (options->dry_run)
        set_command_mode(COMMANDS_ONLY_SHOWN);
    else if (last_option(options, "-v"))
        set_command_mode(COMMANDS_SHOWN);
}

static bool keep_standard_input(const Options *options)
{
    EACH (argument, options->arguments)
        if (argument.role == ROLE_INPUT && matches(argument.word, "- /dev/stdin"))
            return make_rereadable(STDIN_FILENO);
    return true;
}

static bool translate_if_needed(const Options *options, TranslationRequest *request)
{
    bool needed = options->emit_dir || (options->finds_loops && request->files.count);
    EACH (file, request->files)
        needed = needed || file.has_directives;
    if (!needed)
        return true;
    const char *width = last_option(options, "-m16 -m32 -mx32 -m64");
    if (width && !equal(width, "-m64")) {
        error_at(NOWHERE, "'%s' cannot be used with '#pragma gpu': kernels need a 64-bit program", width);
        return false;
    }
    request->parse_flags = parse_flags(options);
    request->tuning = chosen_tuning(options);
    request->opencl_library = options->backend == BACKEND_OPENCL ? opencl_library() : NULL;
    request->check = options->check;
    request->has_other_objects = may_meet_other_objects(options);
    request->finds_loops = options->finds_loops;
    request->suggests = options->suggests;
    request->explain = options->explain;
    request->dump_ir = options->dump_ir;
    request->has_c_lines = options->count_accesses && !options->emit_cuda && !options->emit_dir;
    request->self_contained = options->emit_dir;
    return translate(request);
}

static bool write_output(const Options *options, const char *text, size_t size)
{
    if (options->output && !equal(options->output, "-"))
        return write_file(options->output, text, size);
    fwrite(text, 1, size, stdout);
    return flush_output();
}

static bool suggest(const Options *options, const TranslationRequest *request)
{
    if (!*request->patch)
        advise(NOWHERE, "there is nothing to suggest; --explain says why each loop is not proven parallel");
    return write_output(options, request->patch, strlen(request->patch));
}

static bool emit_cuda(const Options *options, const TranslationRequest *request)
{
    Text text = {0};
    EACH (file, request->files)
        if (file.cuda.text)
            text_printf(&text, "%s", options->emit_opencl ? file.opencl : file.cuda.text);
    if (text.size == 0)
        advise(NOWHERE, "there is no %s to print: no loop is marked with '#pragma gpu'",
               options->emit_opencl ? "OpenCL C" : "CUDA");
    return write_output(options, text_string(&text), text.size);
}

static bool drive(Strings words)
{
    Options options = {0};
    if (started_by_gpu_cc()) {
        error_at(NOWHERE, "the host compiler leads back to gpu-cc; set GPUCC_CC to the real one");
        return false;
    }
    if (!parse_options(words, &options))
        return false;
    if (options.help) {
        print_help();
        return flush_output();
    }
    if (options.version)
        return print_version();
    apply_reporting_options(&options);

    TranslationRequest request = {0};
    if (!keep_standard_input(&options) || (options.stage != STAGE_PREPROCESS && !scan_inputs(&options, &request)))
        return false;
    if (options.arguments.count == 0 ||
        ((options.emit_cuda || options.emit_dir || options.suggests) && request.files.count == 0)) {
        error_at(NOWHERE, "no C files were given; see gpu-cc --help");
        return false;
    }
    if (!translate_if_needed(&options, &request) || error_count() > 0)
        return false;
    if (options.suggests)
        return suggest(&options, &request);
    if (options.report && !options.dry_run && !write_report(&options, &request))
        return false;
    if (options.emit_cuda)
        return emit_cuda(&options, &request);
    return options.emit_dir ? emit_dir(&options, &request) : build(&options, &request);
}

int main(int argc, char **argv)
{
    Strings words = {0};
    for (int i = 1; i < argc; i++)
        PUSH(words, argv[i]);
    return finish_run(drive(words));
}
