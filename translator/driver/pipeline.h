// From annotated C to host C and CUDA, in memory.
#ifndef GPUCC_DRIVER_PIPELINE_H
#define GPUCC_DRIVER_PIPELINE_H

#include "plan/tuning.h"
#include "support/list.h"
#include "support/map.h"

typedef struct {
    const char *name; // a plain file name, unique among all the files of one request
    const char *text; // NULL if there is no such file
    size_t size;
} GeneratedFile;

// A routine that a file defines for other objects, or calls in one.
typedef struct {
    const char *name;
    const char *called_at; // file:line; NULL for a definition
} RoutineUse;

// One C file of the command line.
typedef struct {
    const char *path;
    bool has_directives; // A file without any is read only if a kernel calls a function that may be in it.

    // The results. Without host text, the file goes to the C compiler as it is. All the files go in one folder. The
    // host file includes <gpucc.h>, and needs -iquote for the source's own folder unless it is self-contained.
    GeneratedFile host, cuda; // For OpenCL, the second has the launchers, with the kernels as strings.
    const char *opencl;       // those kernels, as one program
    LIST(GeneratedFile) headers;
    LIST(RoutineUse) routines;     // With any, the CUDA is relocatable device code.
    const struct Listing *listing; // of the CUDA
} Translation;

typedef struct {
    LIST(Translation) files;
    Strings parse_flags; // for libclang: -D, -U, -I, -std, -O, -resource-dir and the like
    Tuning tuning;
    const char *opencl_library; // NULL unless the kernels are for OpenCL
    bool check;
    bool has_other_objects;     // The files may be linked with others, so routines need entries.
    bool finds_loops, suggests; // With both, the only result is `patch`.
    bool explain;
    bool dump_ir;        // to standard error
    bool has_c_lines;    // The CUDA has #line directives that lead back to the C.
    bool self_contained; // Copy the user's headers too, and give every file host text: for --emit-dir.
    LIST(struct KernelPlan *) suggestions;
    const char *patch;
    Map plans; // a result: the KernelPlan of each kernel and launcher
} TranslationRequest;

// Fills in the results. False after errors, which have been reported.
bool translate(TranslationRequest *request);

#endif
