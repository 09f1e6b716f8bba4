#include "driver/toolchain.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/command.h"
#include "driver/paths.h"
#include "support/diagnostics.h"

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

static bool is_usable(const char *program)
{
    struct stat status;
    if (stat(program, &status) != 0 || !S_ISREG(status.st_mode) || access(program, X_OK) != 0)
        return false;
    const char *real = resolved(program);
    return !equal(base_name(real), "gpu-cc") && !equal(real, resolved("/proc/self/exe"));
}

const char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return is_usable(name) ? name : NULL;
    const char *path = setting("PATH");
    for (char *rest = format("%s", path ? path : "/usr/bin:/bin"); rest;) {
        const char *folder = strsep(&rest, ":");
        const char *program = format("%s/%s", *folder ? folder : ".", name);
        if (is_usable(program))
            return program;
    }
    return NULL;
}

// What the variable names, or else the first of the usual programs that is there.
static const char *find_tool(const char *variable, Strings usual)
{
    const char *chosen = setting(variable);
    const char *program = chosen ? find_program(chosen) : NULL;
    if (chosen && !program) {
        error_at(NOWHERE, "%s names '%s', which is not a program that gpu-cc can run, or is gpu-cc itself", variable,
                 chosen);
        exit(EXIT_FAILURE);
    }
    for (size_t i = 0; i < usual.count && !program; i++)
        program = find_program(usual.items[i]);
    return program;
}

static const char *required(const char *program, const char *complaint)
{
    if (!program) {
        error_at(NOWHERE, "%s", complaint);
        exit(EXIT_FAILURE);
    }
    return program;
}

const char *c_compiler(void)
{
    Strings usual = {0};
    ADD(usual, "cc", "gcc", "clang");
    return required(find_tool("GPUCC_CC", usual), "no C compiler was found; install one, or set GPUCC_CC");
}

static const char *find_cxx_compiler(void)
{
    Strings usual = {0};
    ADD(usual, "c++", "g++", "clang++");
    return find_tool("GPUCC_CXX", usual);
}

const char *cxx_compiler(void)
{
    return required(find_cxx_compiler(), "kernels need a C++ compiler; install g++, or set GPUCC_CXX");
}

bool has_cxx_compiler(void)
{
    return find_cxx_compiler();
}

// CUDA_HOME, when it is set, takes the place of the usual folder.
static const char *find_nvcc(void)
{
    const char *home = setting("CUDA_HOME");
    Strings usual = {0};
    ADD(usual, "nvcc", format("%s/bin/nvcc", home ? home : "/usr/local/cuda"));
    const char *program = find_tool("GPUCC_NVCC", usual);
    // nvcc looks for its parts beside the path that it was started by. A link to ccache must keep its name.
    return program && equal(base_name(resolved(program)), "nvcc") ? resolved(program) : program;
}

const char *nvcc(void)
{
    return required(find_nvcc(), "nvcc was not found; put it on PATH, set GPUCC_NVCC, or use --backend=emu");
}

bool has_nvcc(void)
{
    return find_nvcc();
}

const char *own_path(const char *relative)
{
    return format("%s/%s", folder_of(folder_of(resolved("/proc/self/exe"))), relative);
}

static const char *escaped_for_glob(const char *path)
{
    Text text = {0};
    for (; *path; path++)
        text_printf(&text, "%s%c", strchr("*?[{\\", *path) ? "\\" : "", *path);
    return text_string(&text);
}

static const char *first_match(const char *folder, const char *pattern)
{
    glob_t found;
    if (glob(format("%s/%s", escaped_for_glob(folder), pattern), GLOB_BRACE, NULL, &found) != 0)
        return NULL;
    const char *path = format("%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

const char *opencl_library(void)
{
    const char *folder = own_path("share/gpu-cc/opencl");
    glob_t found;
    Text text = {0};
    bool is_whole = glob(format("%s/*.cl", escaped_for_glob(folder)), 0, NULL, &found) == 0;
    for (size_t i = 0; is_whole && i < found.gl_pathc; i++) {
        const SourceFile *file = source_read(format("%s", found.gl_pathv[i]));
        is_whole = file;
        text_printf(&text, "%s\n", file ? file->text : "");
    }
    globfree(&found);
    return required(is_whole ? text_string(&text) : NULL, format("cannot read the OpenCL library in %s", folder));
}

const char *cuda_runtime_library(void)
{
    // As NVIDIA, Conda and Debian lay it out. If nvcc is a wrapper, the library is elsewhere.
    static const char pattern[] = "{lib64,lib,targets/*/lib,lib/*-linux-gnu}/libcudart_static.a";
    const char *compiler = find_nvcc(), *home = setting("CUDA_HOME");
    const char *library = compiler ? first_match(folder_of(folder_of(compiler)), pattern) : NULL;
    return library ? library : first_match(home ? home : "/usr/local/cuda", pattern);
}

const char *clang_resource_folder(void)
{
    if (exists(GPUCC_CLANG_RESOURCE_DIR "/include/stddef.h"))
        return GPUCC_CLANG_RESOURCE_DIR;
    // Look beside the libclang that was loaded, and then where Debian keeps the same version.
    Dl_info library;
    const void *function = dlsym(RTLD_DEFAULT, "clang_createIndex");
    const char *header = function && dladdr(function, &library)
                             ? first_match(folder_of(resolved(library.dli_fname)), "clang/*/include/stddef.h")
                             : NULL;
    if (!header)
        header = first_match("/usr/lib/clang", format("%s*/include/stddef.h", base_name(GPUCC_CLANG_RESOURCE_DIR)));
    return header ? folder_of(folder_of(header)) : NULL;
}

const char *host_include_folder(void)
{
    Strings command = {0};
    ADD(command, c_compiler(), "-print-file-name=include");
    Text output = {0};
    if (!output_of(command, QUERY, &output) || text_string(&output)[0] != '/')
        return NULL;
    return substring(output.bytes, strcspn(output.bytes, "\n"));
}
