#include "driver/link.h"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/cleanup.h"
#include "driver/command.h"
#include "driver/kernels.h"
#include "driver/paths.h"
#include "driver/toolchain.h"
#include "support/diagnostics.h"
#include "support/map.h"

// An object defines a symbol that starts with the first for each of its routines, and holds a string that starts with
// the second for each that it calls. The back end and the routine's name follow.
#define DEFINITION_MARK "gpucc_has_routine_"
#define CALL_MARK "gpucc_needs_routine_"

// What the objects and archives of a link ask for, judged by the symbol names in them.
typedef struct {
    Strings relocatable_files;
    Strings architectures;
    Strings definitions, calls; // what follows the marks
    bool tracks_allocations;
} Needs;

static bool is_static(const Options *options)
{
    return last_option(options, "-static --static -static-pie");
}

// NULL unless the linker will find it as an archive in a folder that the user named.
static const char *find_archive(const Options *options, Strings folders, const char *name)
{
    EACH (folder, folders) {
        const char *path = name[0] == ':' ? format("%s/%s", folder, name + 1) : format("%s/lib%s.a", folder, name);
        if (!is_static(options) && !last_option(options, "-Wl,-Bstatic*") &&
            exists(format("%s/lib%s.so", folder, name)))
            return NULL;
        if (exists(path))
            return path;
    }
    return NULL;
}

static Strings files_of_link(const Options *options)
{
    Strings folders = {0}, files = {0};
    EACH (argument, options->arguments)
        if (option_value(argument, "-L"))
            PUSH(folders, option_value(argument, "-L"));
    for (char *rest = getenv("LIBRARY_PATH") ? format("%s", getenv("LIBRARY_PATH")) : NULL; rest;)
        PUSH(folders, strsep(&rest, ":"));
    PUSH(folders, "/usr/local/lib");

    EACH (argument, options->arguments) {
        const char *library = option_value(argument, "-l");
        const char *archive = library ? find_archive(options, folders, library) : NULL;
        if (archive)
            PUSH(files, archive);
        else if (argument.role == ROLE_INPUT && !*input_language(argument))
            PUSH(files, argument.word);
        else if (starts_with(argument.word, "-Wl,")) // as in -Wl,--whole-archive,libx.a
            add_all(&files, split_at_commas(argument.word));
    }
    return files;
}

// Of an archive, only the index of defined symbols at its start. Of a shared library or any other file, nothing.
static size_t bytes_with_definitions(const char *bytes, size_t size)
{
    Elf64_Ehdr elf;
    struct ar_hdr index;
    if (size < sizeof elf + sizeof index)
        return 0;
    memcpy(&elf, bytes, sizeof elf);
    if (memcmp(bytes, ELFMAG, SELFMAG) == 0)
        return elf.e_type == ET_REL ? size : 0;
    if (memcmp(bytes, ARMAG, SARMAG) != 0 && memcmp(bytes, "!<thin>\n", SARMAG) != 0)
        return 0;
    memcpy(&index, bytes + SARMAG, sizeof index);
    size_t end = SARMAG + sizeof index + strtoul(substring(index.ar_size, sizeof index.ar_size), NULL, 10);
    return end < size ? end : size;
}

// Adds what follows each copy of the mark. False if there is none.
static bool find_marks(const char *bytes, size_t size, const char *mark, Strings *found)
{
    const char *end = bytes + size, *at = bytes;
    for (const char *next; (next = memmem(at, (size_t)(end - at), mark, strlen(mark)));) {
        at = next + strlen(mark);
        PUSH_UNIQUE(*found, (const char *)intern_bytes(at, strnlen(at, (size_t)(end - at))));
    }
    return at != bytes;
}

// A file that cannot be read is left for the linker to report.
static void inspect(Needs *needs, const char *path, bool look_for_tracker)
{
    struct stat status;
    int descriptor = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY) : -1;
    if (descriptor < 0)
        return;
    size_t size = (size_t)status.st_size;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes == MAP_FAILED)
        return;
    size_t marked = bytes_with_definitions(bytes, size);
    if (find_marks(bytes, marked, DEVICE_LINK_MARK, &needs->architectures))
        PUSH_UNIQUE(needs->relocatable_files, intern(resolved(path)));
    find_marks(bytes, marked, DEFINITION_MARK, &needs->definitions);
    find_marks(bytes, marked, CALL_MARK, &needs->calls);
    if (look_for_tracker && memmem(bytes, size, TRACKER_SYMBOL, sizeof TRACKER_SYMBOL))
        needs->tracks_allocations = true;
    munmap(bytes, size);
}

bool may_meet_other_objects(const Options *options)
{
    if (options->emit_dir)
        return false;
    if (options->emit_cuda || options->stage != STAGE_LINK || last_option(options, "-r"))
        return true;
    Strings files = files_of_link(options);
    EACH (path, files)
        if (exists(path))
            return true;
    return false;
}

const char *routine_marks(const Options *options, const Translation *file)
{
    const char *backend = chosen_backend(options) == BACKEND_EMU ? "emu" : "cuda";
    Text text = {0};
    EACH (routine, file->routines) {
        if (routine.called_at)
            text_printf(&text, "__attribute__((used)) static const char gpucc_call_%zu[] = %s;\n", routine_at,
                        quote(format(CALL_MARK "%s_%s %s", backend, routine.name, routine.called_at)));
        else
            text_printf(&text, "__attribute__((weak)) char " DEFINITION_MARK "%s_%s;\n", backend, routine.name);
    }
    return text_string(&text);
}

// The linkers would name neither the C line nor the remedy, and would take a routine of the other back end.
static bool check_routines(const Needs *needs)
{
    bool has_all = true;
    EACH (call, needs->calls) {
        const char *name = strchrnul(call, '_'), *place = strchrnul(call, ' ');
        if (name >= place || !*place || CONTAINS(needs->definitions, intern_bytes(call, (size_t)(place - call))))
            continue;
        error_at(NOWHERE, "%s: a kernel calls '%.*s', but no object or archive of this link has it as a routine",
                 place + 1, (int)(place - name - 1), name + 1);
        advise(NOWHERE, "put '#pragma gpu routine' before its definition, and compile that with gpu-cc --backend=%.*s",
               (int)(name - call), call);
        advise(NOWHERE, "if it has OpenACC's or OpenMP's directive, --explain on its file says why that is not enough");
        has_all = false;
    }
    return has_all;
}

// nvcc hands file names to a shell and goes by their suffixes, so it is given links with plain names.
static bool link_device_code(const Needs *needs, LinkAdditions *additions)
{
    Strings inputs = {0};
    EACH (path, needs->relocatable_files) {
        const char *alias = format("%s/device%zu.%s", temporary_folder(), path_at, ends_with(path, ".a") ? "a" : "o");
        if (symlink(path, alias) != 0) {
            error_at(NOWHERE, "cannot link to %s from %s", path, temporary_folder());
            return false;
        }
        PUSH(inputs, alias);
    }
    const char *object = format("%s/device_link.o", temporary_folder());
    PUSH(additions->before, object);
    if (run(device_link_command(needs->architectures, inputs, object)))
        return true;
    error_at(NOWHERE, "the device link failed");
    advise(NOWHERE, "a function that kernels call from another object needs '#pragma gpu routine' at its definition, "
                    "and all objects need the same --arch");
    return false;
}

const char *tracker_name(const Options *options)
{
    if (has_sanitizer(options, "address") || has_sanitizer(options, "thread") || has_sanitizer(options, "leak"))
        return "track_asan";
    return is_static(options) ? "track_wrap" : "track";
}

Strings tracker_flags(const Options *options)
{
    Strings flags = {0};
    if (equal(tracker_name(options), "track_wrap"))
        ADD(flags, "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free");
    return flags;
}

bool links_mpi(const Options *options)
{
    EACH (argument, options->arguments) {
        const char *library = option_value(argument, "-l");
        const char *file = argument.role == ROLE_INPUT ? base_name(argument.word) : "";
        if (library ? is_one_of(library, "mpi mpich") : matches(file, "libmpi.a libmpi.so* libmpich.a libmpich.so*"))
            return true;
    }
    return starts_with(base_name(c_compiler()), "mpicc");
}

static void add_libraries(Strings *words, const Options *options, const Needs *needs)
{
    const char *runtime = own_path("lib/gpu-cc/libgpucc.a");
    const char *cuda = cuda_runtime_library();
    ADD(*words, runtime);
    if (cuda)
        ADD(*words, cuda);
    if (last_option(options, "-nostdlib -nodefaultlibs"))
        return;
    ADD(*words, "-Wl,--push-state,--as-needed");
    if (has_cxx_compiler())
        ADD(*words, "-lstdc++");
    ADD(*words, "-lm", "-ldl", "-lpthread", "-lrt", "-Wl,--pop-state");
    // After the C library, malloc is defined, and only a call of TRACKER_SYMBOL pulls the tracker in. But --wrap
    // would pull it into any static program.
    if (!is_static(options))
        ADD(*words, "-lc");
    else if (!needs->tracks_allocations)
        return;
    ADD(*words, own_path(format("lib/gpu-cc/libgpucc_%s.a", tracker_name(options))), runtime);
    add_all(words, tracker_flags(options));
}

bool prepare_link(const Options *options, Strings objects, LinkAdditions *additions)
{
    if (last_option(options, "-r")) // The link that takes this one's output does the rest.
        return true;
    Needs needs = {0};
    Strings files = files_of_link(options);
    add_all(&files, objects);
    EACH (path, files)
        inspect(&needs, path, is_static(options));
    add_libraries(&additions->after, options, &needs);
    if (links_mpi(options)) // Its definitions must come before the library's.
        ADD(additions->before, "-Wl,--push-state,--whole-archive", own_path("lib/gpu-cc/libgpucc_mpi.a"),
            "-Wl,--pop-state");
    return check_routines(&needs) && (needs.relocatable_files.count == 0 || link_device_code(&needs, additions));
}
