// Spells a module as CUDA C++, keeping C's meaning where C++'s differs.
#ifndef GPUCC_EMIT_CUDA_H
#define GPUCC_EMIT_CUDA_H

#include "emit/writer.h"
#include "ir/program.h"

typedef struct {
    const Function *function;
    const char *name;
    size_t first_line, last_line; // counted from 1
} ListedFunction;

typedef struct Listing {
    const char *text;
    Locations origins; // of each line
    LIST(ListedFunction) functions;
} Listing;

const Listing *print_cuda(const Module *module);

// The same spelling for host C and for messages: variables keep their names, or their `host_spelling`.
const char *print_host_expression(const Expr *expr);

#endif
