#include "driver/makefile.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "driver/command.h"
#include "driver/kernels.h"
#include "driver/link.h"
#include "driver/paths.h"

static const char introduction[] =
    "# Written by gpu-cc. The host's C is in the .c files, and the kernels are in the .cu files.\n"
    "#\n"
    "#   make                builds for a GPU, with nvcc and cc\n"
    "#   make BACKEND=emu    builds for the emulator, with c++, cc and Boost.Context\n"
    "#   make BACKEND=emu COUNT_ACCESSES=1\n"
    "#                       the same, and GPUCC_PROFILE=1 also shows memory transactions and bank conflicts\n"
    "#   make clean\n"
    "\n"
    "BACKEND = cuda\n"
    "NVCC ?= nvcc\n";

static const char rules[] =
    "\n"
    "OUT = build/$(BACKEND)$(if $(COUNT_ACCESSES),-counted)\n"
    "HEADERS = $(wildcard runtime/*.h runtime/*/*.h)\n"
    "# A change to any of these rebuilds the program's own files.\n"
    "SHARED = Makefile $(OWN_HEADERS) $(wildcard *.h *.cuh) $(HEADERS)\n"
    "RUNTIME = $(filter-out runtime/track%,$(wildcard runtime/*.c)) $(TRACKER) $(MPI_CALLS)\n"
    "\n"
    "ifeq ($(BACKEND),cuda)\n"
    "CUDA_HOME ?= $(dir $(realpath $(shell command -v $(NVCC))))..\n"
    "BACKEND_LIBS = -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib -lcudart_static\n"
    "COMPILE_KERNELS = $(NVCC) $(ARCH) $(NVCCFLAGS) -Xcompiler=-fPIC\n"
    "else ifeq ($(BACKEND),emu)\n"
    "RUNTIME := $(filter-out runtime/cuda%,$(RUNTIME)) $(wildcard runtime/emu/*.c)\n"
    "BACKEND_FLAGS = -DGPUCC_EMULATE\n"
    "BACKEND_LIBS = -l:libboost_context.a\n"
    "COMPILE_KERNELS = $(CXX) -x c++ -DGPUCC_EMULATE $(EMUFLAGS) $(if $(COUNT_ACCESSES),$(COUNTFLAGS)) -fPIC\n"
    "else\n"
    "$(error BACKEND must be cuda or emu)\n"
    "endif\n"
    "\n"
    "OBJECTS = $(patsubst %,$(OUT)/%.o,$(SOURCES) $(KERNELS) $(RUNTIME))\n"
    "\n"
    "# It is linked every time, since BACKEND may have changed.\n"
    "$(PROGRAM): $(OBJECTS) always\n"
    "\t$(CC) $(CFLAGS) $(OBJECTS) -o $@ $(LDLIBS) $(BACKEND_LIBS) -lstdc++ -lm -ldl -lpthread -lrt\n"
    "\n"
    "$(OUT)/%.c.o: %.c $(SHARED)\n"
    "\t@mkdir -p $(@D)\n"
    "\t$(CC) -D__GPUCC__ $(CFLAGS) $(BACKEND_FLAGS) -Wno-unknown-pragmas -isystem runtime/include -c $< -o $@\n"
    "\n"
    "$(OUT)/%.cu.o: %.cu $(SHARED)\n"
    "\t@mkdir -p $(@D)\n"
    "\t$(COMPILE_KERNELS) -Iruntime/include -c $< -o $@\n"
    "\n"
    "$(OUT)/runtime/%.c.o: runtime/%.c $(HEADERS)\n"
    "\t@mkdir -p $(@D)\n"
    "\t$(CC) -std=c11 -D_GNU_SOURCE -O2 -fPIC -c $< -o $@\n"
    "\n"
    "clean:\n"
    "\trm -rf build $(PROGRAM)\n"
    "\n"
    ".PHONY: always clean\n"
    ".DELETE_ON_ERROR:\n";

// Quoted for the shell, and then for Make, where `#` begins a comment unless an odd number of backslashes precede it.
static const char *make_word(const char *word)
{
    Text text = {0};
    size_t backslashes = 0;
    for (const char *at = shell_word(word); *at; at++) {
        for (size_t i = 0; *at == '#' && i <= backslashes; i++)
            text_append(&text, "\\", 1);
        if (*at == '$')
            text_append(&text, "$", 1);
        text_append(&text, at, 1);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
    return text_string(&text);
}

static void print_setting(Text *text, const char *name, Strings words)
{
    text_printf(text, "%s =", name);
    EACH (word, words)
        text_printf(text, " %s", make_word(word));
    text_printf(text, "\n");
}

// The Makefile runs in another folder.
static const char *anchored(const char *path)
{
    char here[PATH_MAX];
    return path[0] != '/' && exists(path) && getcwd(here, sizeof here) ? format("%s/%s", here, path) : path;
}

// Headers that -I and -iquote lead to have been copied. Other paths are kept, made absolute.
static Strings carried_flags(const Options *options, unsigned roles)
{
    static const char *const path_options[] = {"-L", "-isystem", "-idirafter", "-include", "-imacros"};
    Strings flags = {0};
    EACH (argument, options->arguments) {
        if (!(argument.role & roles) || argument.role & ROLE_INSTALLATION || matches(argument.word, "-I* -iquote*"))
            continue;
        for (size_t i = 0; i < COUNT_OF(path_options); i++) {
            const char *path = option_value(argument, path_options[i]);
            if (path)
                argument = (Argument){.word = path_options[i], .value = anchored(path)};
        }
        add_argument(&flags, argument);
    }
    return flags;
}

static const char *program_name(const Options *options, const TranslationRequest *request)
{
    const char *name = plain_name(options->output ? base_name(options->output)
                                                  : without_suffix(base_name(request->files.items[0].path)));
    bool is_taken = is_one_of(name, "always build clean runtime Makefile") || name[0] == '.' || !*name ||
                    ends_with(name, ".c") || ends_with(name, ".cu") || ends_with(name, ".h");
    return is_taken ? "program" : name;
}

const char *makefile_text(const Options *options, const TranslationRequest *request)
{
    Strings sources = {0}, kernels = {0}, headers = {0}, tracker = {0};
    bool tracks_allocations = false;
    EACH (file, request->files) {
        PUSH(sources, file.host.name);
        if (file.cuda.text)
            PUSH(kernels, file.cuda.name);
        EACH (header, file.headers)
            if (equal(plain_name(header.name), header.name))
                PUSH(headers, header.name);
        tracks_allocations = tracks_allocations || strstr(file.host.text, TRACKER_SYMBOL) ||
                             (file.cuda.text && strstr(file.cuda.text, TRACKER_SYMBOL));
    }
    Strings architectures = architecture_flags(options->architectures), for_nvcc = nvcc_flags(options);
    Strings for_linker = carried_flags(options, ROLE_LINKER);
    if (architectures.count == 0)
        ADD(architectures, "-arch=native");
    if (tracks_allocations)
        ADD(tracker, format("runtime/%s.c", tracker_name(options)));
    if (tracks_allocations)
        add_all(&for_linker, tracker_flags(options));

    Text text = {0};
    text_printf(&text, "%s", introduction);
    print_setting(&text, "ARCH", architectures);
    text_printf(&text, "\nPROGRAM = %s\n", program_name(options, request));
    print_setting(&text, "SOURCES", sources);
    print_setting(&text, "KERNELS", kernels);
    print_setting(&text, "OWN_HEADERS", headers);
    print_setting(&text, "CFLAGS", carried_flags(options, ROLE_PREPROCESSOR | ROLE_COMPILER));
    print_setting(&text, "LDLIBS", for_linker);
    print_setting(&text, "NVCCFLAGS", for_nvcc);
    print_setting(&text, "EMUFLAGS", emulator_flags(options));
    print_setting(&text, "COUNTFLAGS", counting_flags());
    if (options->count_accesses)
        text_printf(&text, "COUNT_ACCESSES = 1\n");
    if (tracks_allocations) {
        text_printf(&text, "# It learns the size of each block from malloc, for arrays that no clause gives a size.\n");
        print_setting(&text, "TRACKER", tracker);
    }
    if (links_mpi(options))
        text_printf(&text, "# These keep arrays on the GPU right across MPI's calls.\n"
                           "MPI_CALLS = $(wildcard runtime/mpi/*.c)\n");
    text_printf(&text, "%s", rules);
    return text_string(&text);
}
