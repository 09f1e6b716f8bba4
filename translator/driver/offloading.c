#include "driver/offloading.h"

#include <ctype.h>
#include <string.h>

#include "driver/kernels.h"
#include "driver/toolchain.h"
#include "pragmas/directive.h"
#include "support/diagnostics.h"

// They tune another compiler's own kernels or messages.
static const char without_effect[] =
    "-foffload=* -foffload-options=* -foffload-abi=* -foffload-lto -fopenacc-dim=* -fopenmp-targets=* "
    "-fopenmp-offload-mandatory -fopenmp-cuda-mode -Wopenacc-parallelism -Mneginfo* -Msafeptr* -Mcuda* -cuda "
    "-Mnodepchk -Minline* -Mipa* -Mvect* -Mfprelaxed* -Mlarge_arrays -tp=*";

static void add_option(Options *options, unsigned role, const char *word, const char *value)
{
    PUSH(options->arguments, (Argument){role, word, value, NULL});
}

// As in -gpu=cc80,managed and -ta=tesla:cc70. Its other words choose versions and messages.
static void take_target_list(Options *options, const char *list)
{
    for (char *rest = format("%s", list), *word; (word = strsep(&rest, ",:"));) {
        if (starts_with(word, "cc") && isdigit((unsigned char)word[2]) &&
            strspn(word + 2, "0123456789") == strlen(word + 2))
            PUSH(options->architectures, format("sm_%s", word + 2));
        else if (is_one_of(word, "managed unified"))
            options->reading |= HAS_ONE_MEMORY;
        else if (is_one_of(word, "multicore host") && !strstr(list, "gpu") && !strstr(list, "tesla"))
            warning_at(NOWHERE, "gpu-cc builds for the GPU despite '%s'; GPUCC_DEVICE=host runs the loops on the host",
                       word);
    }
}

bool take_offloading_option(Options *options, const char *word)
{
    if (matches(word, "-fopenacc -acc -acc=* -ta=*"))
        options->reading |= READS_OPENACC;
    else if (matches(word, "-fno-openacc -noacc"))
        options->reading &= ~(unsigned)READS_OPENACC;
    else if (matches(word, "-mp -mp=*"))
        options->wants_openmp = true;
    else if (equal(word, "--offload-omp"))
        options->reading |= OFFLOADS_HOST_OPENMP;
    else if (matches(word, "-Minfo -Minfo=*"))
        options->explain = true;
    else if (equal(word, "-fast"))
        add_option(options, ROLE_COMPILER, "-O2", NULL);
    else if (starts_with(word, "--offload-arch=sm_"))
        PUSH(options->architectures, strchr(word, '=') + 1);
    else if (!matches(word, "-gpu=*") && !matches(word, without_effect))
        return false;
    if (matches(word, "-acc=* -ta=* -gpu=*"))
        take_target_list(options, strchr(word, '=') + 1);
    return true;
}

void settle_offloading(Options *options)
{
    if (options->wants_openmp || options->reading & OFFLOADS_HOST_OPENMP)
        add_option(options, ROLE_COMPILER, "-fopenmp", NULL);
    const char *openmp = last_option(options, "-fopenmp -fopenmp=* -fno-openmp");
    if (openmp && !equal(openmp, "-fno-openmp"))
        options->reading |= READS_OPENMP;
    set_reading(options->reading);
    if (!(options->reading & READS_OPENACC) || !options->input_count)
        return;
    add_option(options, ROLE_COMPILER, "-D_OPENACC=201811", NULL);
    // The folder that --emit-dir writes has the header, and says which back end it is built for.
    add_option(options, ROLE_PREPROCESSOR | ROLE_INSTALLATION, "-isystem", own_path("include/gpu-cc"));
    if (chosen_backend(options) == BACKEND_EMU)
        add_option(options, ROLE_PREPROCESSOR | ROLE_INSTALLATION, "-DGPUCC_EMULATE", NULL);
}
