// Reads C with libclang, binds the directives to their statements, and lowers it all to the IR.
#ifndef GPUCC_FRONT_FRONT_H
#define GPUCC_FRONT_FRONT_H

#include "ir/program.h"

typedef struct {
    const char *path;
    bool is_required; // Otherwise it is read only if a kernel reaches a function that no required file defines.
    bool is_wanted;   // It is read in any case, if Clang can.
} InputFile;

// Errors are reported, and what could be read is returned: a construct with an error is left out.
Program *read_program(const InputFile *files, size_t count, Strings clang_flags);

#endif
