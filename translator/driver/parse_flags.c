#include "driver/parse_flags.h"

#include <string.h>

#include "driver/command.h"
#include "driver/scan.h"
#include "driver/toolchain.h"

static const char shared_flags[] =
    "-D* -U* -undef -nostdinc --sysroot* -isysroot* -std=* --std=* -ansi -trigraphs -pthread "
    "-O -O0 -O1 -O2 -O3 -Os -Oz -Og -ffast-math -fno-fast-math -ffinite-math-only -fno-finite-math-only "
    "-fmath-errno -fno-math-errno -fsigned-char -funsigned-char -fno-signed-char -fno-unsigned-char "
    "-fshort-enums -fno-short-enums -fshort-wchar -fpack-struct* -fms-extensions -mms-bitfields -fgnu89-inline "
    "-ffreestanding -fno-builtin* -fcommon -fno-common -fwrapv -fno-strict-aliasing -fpic -fPIC -fpie -fPIE "
    "-fno-pic -fno-PIC -fno-pie -fno-PIE -fmacro-prefix-map=* -ffile-prefix-map=* -march=*";

// What may follow -m or -mno-.
static const char instruction_sets[] =
    "mmx sse sse2 sse3 ssse3 sse4 sse4a sse4.1 sse4.2 avx avx2 avxvnni avx512f avx512bw avx512cd avx512dq avx512vl "
    "avx512vnni avx512vbmi avx512vbmi2 avx512bf16 avx512fp16 fma f16c bmi bmi2 popcnt lzcnt aes pclmul sha adx rdrnd";

static bool is_shared(const char *word)
{
    if (starts_with(word, "-m") && is_one_of(word + (starts_with(word, "-mno-") ? 5 : 2), instruction_sets))
        return true;
    return matches(word, shared_flags);
}

static void add_users_flags(Strings *flags, const Options *options)
{
    EACH (argument, options->arguments) {
        const char *word = argument.word;
        if (argument.role & ROLE_PREPROCESSOR || (argument.role == ROLE_COMPILER && is_shared(word)))
            add_argument(flags, argument);
        else if (equal(word, "-Ofast"))
            ADD(*flags, "-O3", "-ffast-math");
        else if (matches(word, "-O4 -O5 -O6 -O9"))
            ADD(*flags, "-O3");
    }
    // GCC puts these after all the others.
    EACH (argument, options->arguments) {
        if (argument.role == ROLE_COMPILER && starts_with(argument.word, "-Wp,"))
            add_all(flags, split_at_commas(argument.word + strlen("-Wp,")));
        else if (equal(argument.word, "-Xpreprocessor") && !equal(argument.value, "-fopenmp"))
            PUSH(*flags, argument.value);
    }
}

// Macros that the host compiler defines for flags that libclang must not be given.
static void add_implied_macros(Strings *flags, const Options *options)
{
    const char *openmp = last_option(options, "-fopenmp -fopenmp=* -fno-openmp");
    if (openmp && !equal(openmp, "-fno-openmp"))
        ADD(*flags, "-D_OPENMP=201511", "-D_REENTRANT");
    if (has_sanitizer(options, "address"))
        ADD(*flags, "-D__SANITIZE_ADDRESS__");
    if (has_sanitizer(options, "thread"))
        ADD(*flags, "-D__SANITIZE_THREAD__");
}

static bool all_are_preprocessed(const Options *options)
{
    EACH (argument, options->arguments)
        if (is_c_input(argument) && equal(input_language(argument), "c"))
            return false;
    return true;
}

Strings parse_flags(const Options *options)
{
    Strings flags = {0};
    ADD(flags, "-x", "c", "-D__GPUCC__");
    EACH (argument, options->arguments)
        if (argument.role == ROLE_INPUT && equal(argument.word, "-"))
            ADD(flags, "-iquote", ".");
    add_implied_macros(&flags, options);
    add_users_flags(&flags, options);
    // A kernel calls printf and memcpy, and not the host's checking versions of them.
    ADD(flags, "-U_FORTIFY_SOURCE");
    // GCC's own headers, and text that it has preprocessed, use an attribute and types that Clang lacks.
    ADD(flags, "-D__malloc__(...)=__malloc__");
    if (all_are_preprocessed(options))
        ADD(flags, "-D_Float32=float", "-D_Float32x=double", "-D_Float64=double", "-D_Float64x=long double",
            "-D_Float128=long double");

    const char *resources = clang_resource_folder();
    if (resources)
        ADD(flags, "-resource-dir", resources);
    const char *host_headers = last_option(options, "-nostdinc") ? NULL : host_include_folder();
    if (host_headers)
        ADD(flags, "-idirafter", host_headers);
    return flags;
}
