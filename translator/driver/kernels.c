#include "driver/kernels.h"

#include <stdlib.h>
#include <string.h>

#include "driver/cleanup.h"
#include "driver/command.h"
#include "driver/toolchain.h"
#include "support/map.h"

// nvcc's warnings about valid C, on which the host compiler has already had its say: division by zero (39, 179),
// overflow, shifts and conversions of constants (61 to 63, 68, 69, 173, 221), unreachable code (111, 128), no effect
// (174), subscripts (175), unused or unset variables (177, 549, 550), comparisons (186, 187, 514), no return (940).
#define WARNINGS_ABOUT_USERS_C "39,61,62,63,68,69,111,128,173,174,175,177,179,186,187,221,514,549,550,940"

Backend chosen_backend(const Options *options)
{
    if (options->backend != BACKEND_DEFAULT)
        return options->backend;
    return has_nvcc() ? BACKEND_CUDA : BACKEND_EMU;
}

// NULL if the host's code leaves it as it is.
static const char *char_signedness(const Options *options)
{
    return last_option(options, "-fsigned-char -funsigned-char -fno-signed-char -fno-unsigned-char");
}

Strings nvcc_flags(const Options *options)
{
    Strings flags = {0};
    ADD(flags, "-std=c++17", "-O3", "-diag-suppress=" WARNINGS_ABOUT_USERS_C);
    if (options->check) // The host runs the user's C too.
        ADD(flags, "-Xcompiler=-w,-fno-strict-aliasing,-fwrapv");
    const char *signedness = char_signedness(options);
    if (signedness) { // nvcc does not pass the host's flag on to its own two front ends.
        const char *same =
            is_one_of(signedness, "-fsigned-char -fno-unsigned-char") ? "--signed_chars" : "--unsigned_chars";
        ADD(flags, format("-Xcompiler=%s", signedness), format("-Xcudafe=%s", same), format("-Xcicc=%s", same));
    }
    return flags;
}

Strings emulator_flags(const Options *options)
{
    Strings flags = {0};
    ADD(flags, "-std=c++17", "-O1", "-w", "-fno-strict-aliasing", "-fwrapv", "-ffp-contract=off", "-fno-exceptions");
    if (char_signedness(options))
        ADD(flags, char_signedness(options));
    return flags;
}

// Without -fno-tree-sra, a wide access would be taken apart.
Strings counting_flags(void)
{
    Strings flags = {0};
    ADD(flags, "-DGPUCC_COUNT_ACCESSES", "-g", "-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0",
        "-fno-tree-sra");
    return flags;
}

static Strings lines_printed_by(const char *program, const char *first, const char *second)
{
    Strings command = {0}, lines = {0};
    ADD(command, program, first);
    if (second)
        ADD(command, second);
    Text output = {0};
    if (program && output_of(command, QUERY, &output))
        for (char *rest = format("%s", text_string(&output)); rest && *rest;)
            PUSH(lines, intern(strsep(&rest, "\n")));
    return lines;
}

static long version_of(const char *architecture)
{
    return starts_with(architecture, "sm_") ? strtol(architecture + strlen("sm_"), NULL, 10) : 0;
}

static int by_version(const void *a, const void *b)
{
    return (int)(version_of(*(const char *const *)a) - version_of(*(const char *const *)b));
}

static Strings sorted(Strings architectures)
{
    if (architectures.count > 1)
        qsort((void *)architectures.items, architectures.count, sizeof *architectures.items, by_version);
    return architectures;
}

// Those of the GPUs present, if nvcc knows them all. Otherwise a portable choice: the oldest, whose PTX any later
// GPU can run; or, since a device link keeps no PTX, the first of each generation.
static Strings default_architectures(bool relocatable)
{
    Strings known = sorted(lines_printed_by(nvcc(), "--list-gpu-code", NULL));
    Strings present = lines_printed_by(find_program("nvidia-smi"), "--query-gpu=compute_cap", "--format=csv,noheader");
    Strings chosen = {0};
    bool all_known = present.count > 0;
    EACH (capability, present) { // such as 9.0
        const char *dot = strchrnul(capability, '.');
        const char *name = intern(format("sm_%.*s%s", (int)(dot - capability), capability, dot + (*dot == '.')));
        all_known = all_known && CONTAINS(known, name);
        PUSH_UNIQUE(chosen, name);
    }
    if (all_known)
        return sorted(chosen);

    Strings portable = {0};
    EACH (name, known)
        if (version_of(name) && (portable.count == 0 || (relocatable && version_of(name) % 10 == 0)))
            PUSH(portable, name);
    return portable;
}

Strings architecture_flags(Strings architectures)
{
    Strings flags = {0};
    EACH (name, architectures) {
        const char *version = name + strlen("sm_");
        ADD(flags, format("-gencode=arch=compute_%s,code=%s", version, name));
        if (name_at + 1 == architectures.count)
            ADD(flags, format("-gencode=arch=compute_%s,code=compute_%s", version, version));
    }
    return flags;
}

// Hidden visibility keeps two shared libraries from taking each other's launch functions.
static Strings nvcc_command(void)
{
    Strings command = {0};
    ADD(command, nvcc(), "-Xcompiler=-fPIC,-fvisibility=hidden", "-Wno-deprecated-gpu-targets");
    if (getenv("GPUCC_CXX"))
        ADD(command, "-ccbin", cxx_compiler());
    return command;
}

// A header that makes the object define DEVICE_LINK_MARK.
static const char *device_link_marks(Strings architectures)
{
    Text text = {0};
    EACH (name, architectures)
        text_printf(&text, "__attribute__((weak)) char " DEVICE_LINK_MARK "%s;\n", name);
    const char *path = format("%s/device_link_marks.h", temporary_folder());
    if (!write_file(path, text_string(&text), text.size))
        exit(EXIT_FAILURE);
    return path;
}

static Strings cuda_command(const Options *options, bool relocatable)
{
    Strings architectures = options->architectures.count ? options->architectures : default_architectures(relocatable);
    Strings command = nvcc_command();
    add_all(&command, nvcc_flags(options));
    add_all(&command, architecture_flags(architectures));
    if (relocatable)
        ADD(command, "-rdc=true", "-include", device_link_marks(architectures));
    if (has_debug_information(options))
        ADD(command, "-lineinfo");
    if (last_option(options, "-w"))
        ADD(command, "-w");
    return command;
}

// For the emulator's kernels, or for OpenCL's launchers.
static Strings cxx_command(const Options *options)
{
    Strings command = {0};
    ADD(command, cxx_compiler(), "-x", "c++", options->backend == BACKEND_OPENCL ? "-DGPUCC_OPENCL" : "-DGPUCC_EMULATE",
        "-fPIC", "-fvisibility=hidden");
    add_all(&command, emulator_flags(options));
    if (options->count_accesses)
        add_all(&command, counting_flags());
    if (has_debug_information(options))
        ADD(command, "-g");
    EACH (argument, options->arguments)
        if (matches(argument.word, "-fsanitize* -fno-sanitize* -fno-omit-frame-pointer -ffile-prefix-map=* "
                                   "-fdebug-prefix-map=*"))
            ADD(command, argument.word);
    ADD(command, format("-ffile-prefix-map=%s=.", temporary_folder()));
    return command;
}

Strings kernel_command(const Options *options, const char *source, bool relocatable, const char *object)
{
    Strings command =
        chosen_backend(options) == BACKEND_CUDA ? cuda_command(options, relocatable) : cxx_command(options);
    ADD(command, "-I", own_path("include/gpu-cc"), "-c", source, "-o", object);
    return command;
}

Strings resource_command(const Options *options, const char *source, bool relocatable)
{
    Strings architectures = options->architectures.count ? options->architectures : default_architectures(relocatable);
    Strings command = nvcc_command();
    add_all(&command, nvcc_flags(options));
    if (architectures.count)
        ADD(command, format("-arch=%s", LAST(architectures)));
    if (relocatable)
        ADD(command, "-rdc=true");
    ADD(command, "-w", "-cubin", "-Xptxas=-v", "-I", own_path("include/gpu-cc"), source, "-o",
        format("%s.cubin", source));
    return command;
}

Strings device_link_command(Strings architectures, Strings inputs, const char *object)
{
    Strings command = nvcc_command();
    add_all(&command, architecture_flags(sorted(architectures)));
    ADD(command, "-dlink");
    add_all(&command, inputs);
    ADD(command, "-o", object);
    return command;
}
