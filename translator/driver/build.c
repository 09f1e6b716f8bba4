// A translated file is compiled in two halves, side by side, and they are joined into the one object that cc would
// have made. Then one command to cc does everything else: the other inputs, and the link.
#include "driver/build.h"

#include <string.h>

#include "driver/cleanup.h"
#include "driver/command.h"
#include "driver/kernels.h"
#include "driver/link.h"
#include "driver/paths.h"
#include "driver/scan.h"
#include "driver/toolchain.h"
#include "support/arena.h"
#include "support/diagnostics.h"

// One translated input.
typedef struct {
    const Options *options;
    Argument input;
    const Translation *file;
    const char *stem; // of its temporary files
} Unit;

static bool write_generated(GeneratedFile file, const char *folder)
{
    return !file.text || write_file(format("%s/%s", folder, file.name), file.text, file.size);
}

bool write_translation(const Translation *file, const char *folder)
{
    EACH (header, file->headers)
        if (!write_generated(header, folder))
            return false;
    return write_generated(file->host, folder) && write_generated(file->cuda, folder);
}

// What cc would write for this input under -c or -S, or for the whole link.
static const char *output_path(const Options *options, Argument input)
{
    if (options->output)
        return options->output;
    if (options->stage == STAGE_LINK)
        return "a.out";
    return format("%s.%s", without_suffix(base_name(input.word)), options->stage == STAGE_ASSEMBLY ? "s" : "o");
}

// GCC names coverage notes and the like after the object, which here is a temporary one.
static void name_side_files(Strings *command, Unit unit)
{
    Strings flags = {0};
    add_arguments(&flags, unit.options, ROLE_SIDE_FILES);
    const char *headers = flags.count ? host_include_folder() : NULL;
    if (!headers || !strstr(headers, "/gcc"))
        return;
    const char *stem = without_suffix(output_path(unit.options, unit.input));
    if (unit.options->stage == STAGE_LINK)
        stem = format("%s-%s", stem, without_suffix(base_name(unit.input.word)));
    ADD(*command, "-dumpdir", "", "-dumpbase", stem);
}

// The object names the user's file and not the temporary one. Compilers cannot map to a path with `=` in it.
static void hide_temporary_paths(Strings *command, const char *host, const char *source)
{
    bool can_map = !strchr(source, '=');
    ADD(*command, format("-ffile-prefix-map=%s=%s", temporary_folder(), can_map ? folder_of(source) : "."));
    if (can_map)
        ADD(*command, format("-ffile-prefix-map=%s=%s", host, source));
}

static Strings host_command(Unit unit, const char *stage_flag, const char *output)
{
    const char *host = format("%s/%s", temporary_folder(), unit.file->host.name);
    Strings command = {0};
    ADD(command, c_compiler(), "-D__GPUCC__", "-iquote",
        equal(unit.input.word, "-") ? "." : folder_of(unit.file->path));
    add_arguments(&command, unit.options, ROLE_PREPROCESSOR | ROLE_COMPILER | ROLE_SIDE_FILES | ROLE_LISTING);
    ADD(command, "-Wno-unknown-pragmas", "-isystem", own_path("include/gpu-cc"));
    if (chosen_backend(unit.options) == BACKEND_EMU)
        ADD(command, "-DGPUCC_EMULATE");
    if (chosen_backend(unit.options) == BACKEND_OPENCL)
        ADD(command, "-DGPUCC_OPENCL");
    if (last_option(unit.options, "-flto*")) // Its bytecode could not share an object with the kernels.
        ADD(command, "-fno-lto");
    name_side_files(&command, unit);
    hide_temporary_paths(&command, host, unit.file->path);
    ADD(command, stage_flag, "-x", "c", host);
    if (output)
        ADD(command, "-o", output);
    return command;
}

// Compiles the file into one object or two, and adds them to the list.
static bool compile_halves(Unit unit, Strings *objects)
{
    const Translation *file = unit.file;
    const char *host_object = format("%s.host.o", unit.stem), *kernel_object = format("%s.kernels.o", unit.stem);
    Strings commands[2] = {host_command(unit, "-c", host_object)};
    PUSH(*objects, host_object);
    if (!file->cuda.text)
        return run(commands[0]);

    static bool noted;
    if (!noted && unit.options->backend == BACKEND_DEFAULT && !has_nvcc())
        advise(NOWHERE, "nvcc was not found, so kernels are built for the emulator (--backend=emu)");
    noted = true;

    // nvcc hands the file's name to a shell, so the name is made plain, and #line gives back the real one.
    const char *source = format("%s.kernels.cu", unit.stem);
    const char *text =
        format("#line 1 %s\n%s%s", quote(file->cuda.name), file->cuda.text, routine_marks(unit.options, file));
    if (!write_file(source, text, strlen(text)))
        return false;
    commands[1] = kernel_command(unit.options, source, file->routines.count > 0, kernel_object);
    PUSH(*objects, kernel_object);
    size_t failed;
    if (run_together(commands, COUNT_OF(commands), &failed))
        return true;
    if (failed == 1)
        error_at(NOWHERE, "%s could not compile the kernels of %s; --emit-cuda prints them",
                 base_name(commands[1].items[0]), file->path);
    return false;
}

static bool join_objects(Strings objects, const char *output)
{
    Strings command = {0};
    ADD(command, c_compiler(), "-r", "-nostdlib");
    add_all(&command, objects);
    ADD(command, "-o", output);
    return run(command);
}

// For a link, the objects are added to the list.
static bool compile(Unit unit, Strings *objects)
{
    const char *output = output_path(unit.options, unit.input);
    switch (unit.options->stage) {
    case STAGE_PREPROCESS:
    case STAGE_SYNTAX:
        return run(host_command(unit, "-fsyntax-only", NULL));
    case STAGE_ASSEMBLY:
        if (unit.file->cuda.text)
            advise(NOWHERE, "-S writes only the host's half of %s; --emit-cuda prints its kernels", unit.file->path);
        return run(host_command(unit, "-S", output));
    case STAGE_OBJECT:
        return compile_halves(unit, objects) && join_objects(*objects, output);
    case STAGE_LINK:
        return compile_halves(unit, objects);
    }
    return false;
}

static const char *temporary_stem(const Translation *file, size_t index)
{
    return format("%s/%zu-%.64s", temporary_folder(), index, plain_name(without_suffix(base_name(file->path))));
}

// Precompiling headers is no link.
static bool links(const Options *options)
{
    if (options->stage != STAGE_LINK)
        return false;
    EACH (argument, options->arguments)
        if (argument.role == ROLE_INPUT && !ends_with(input_language(argument), "-header"))
            return true;
    return last_option(options, "-l*");
}

// Adds inputs to a command, with -x wherever the language changes.
static void add_inputs(Strings *command, const char **language, const char *new_language, Strings inputs)
{
    new_language = new_language ? new_language : "none";
    if (inputs.count > 0 && !equal(*language, new_language)) {
        ADD(*command, "-x", new_language);
        *language = new_language;
    }
    add_all(command, inputs);
}

// `replacements` has an entry for each argument: for a translated input, its objects; for any other, NULL.
static bool run_cc(const Options *options, Strings *const *replacements)
{
    LinkAdditions additions = {0};
    Strings objects = {0};
    for (size_t i = 0; i < options->arguments.count; i++)
        if (replacements[i])
            add_all(&objects, *replacements[i]);
    if (links(options) && !prepare_link(options, objects, &additions))
        return false;

    Strings command = {0};
    const char *language = "none";
    ADD(command, c_compiler(), "-D__GPUCC__");
    add_all(&command, additions.before);
    EACH (argument, options->arguments) {
        Strings words = {0};
        add_argument(&words, argument);
        if (argument.role != ROLE_INPUT)
            add_all(&command, words);
        else if (!replacements[argument_at])
            add_inputs(&command, &language, argument.language, words);
        else if (options->stage == STAGE_LINK)
            add_inputs(&command, &language, NULL, *replacements[argument_at]);
    }
    add_inputs(&command, &language, NULL, additions.after);
    return run(command);
}

// A check of the originals' syntax, with the same -o, makes cc choose each file's name and target as it always does.
static bool write_dependencies(const Options *options)
{
    if (!last_option(options, "-M* -Wp,-M*"))
        return true;
    Strings command = {0};
    ADD(command, c_compiler(), "-D__GPUCC__", "-w", "-fsyntax-only");
    add_arguments(&command, options, ROLE_OUTPUT | ROLE_STAGE | ROLE_PREPROCESSOR | ROLE_COMPILER | ROLE_DEPENDENCIES);
    EACH (argument, options->arguments) {
        if (option_value(argument, "-MF"))
            guard_output(option_value(argument, "-MF"));
        if (!is_c_input(argument))
            continue;
        guard_output(format("%s.d", without_suffix(output_path(options, argument))));
        ADD(command, "-x", input_language(argument), argument.word);
    }
    return run(command);
}

static size_t count_translations(const TranslationRequest *request)
{
    size_t count = 0;
    EACH (file, request->files)
        count += file.host.text != NULL;
    return count;
}

// It goes on after an error, as cc does.
static bool compile_translations(const Options *options, const TranslationRequest *request, Strings **replacements)
{
    bool succeeded = true;
    size_t next_file = 0;
    EACH (argument, options->arguments) {
        const Translation *file = is_c_input(argument) ? &request->files.items[next_file++] : NULL;
        if (!file || !file->host.text)
            continue;
        guard_output(output_path(options, argument));
        Unit unit = {options, argument, file, temporary_stem(file, next_file)};
        replacements[argument_at] = NEW(Strings, 0);
        succeeded &= write_translation(file, temporary_folder()) && compile(unit, replacements[argument_at]);
    }
    return succeeded;
}

bool build(const Options *options, const TranslationRequest *request)
{
    temporary_folder(); // It also takes whatever an interrupted cc leaves behind.
    if (options->output || options->stage == STAGE_LINK)
        guard_output(options->output ? options->output : "a.out");

    Strings **replacements = arena_allocate(options->arguments.count * sizeof *replacements);
    size_t translated = count_translations(request);
    if (translated == 0)
        return run_cc(options, replacements);
    if (options->output && options->input_count > 1 && last_option(options, "-c -S")) {
        error_at(NOWHERE, "-o cannot be given with -c or -S and several files");
        return false;
    }

    if (options->stage == STAGE_LINK) // cc writes a dependency file here too, which leaves out the translated files.
        return compile_translations(options, request, replacements) && run_cc(options, replacements) &&
               write_dependencies(options);
    // Some Makefiles would rebuild for ever an object that is older than its dependency file.
    return write_dependencies(options) && compile_translations(options, request, replacements) &&
           (translated == options->input_count || run_cc(options, replacements));
}
