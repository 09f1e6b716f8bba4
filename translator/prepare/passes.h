// What the passes of prepare_device_code share.
#ifndef GPUCC_PREPARE_PASSES_H
#define GPUCC_PREPARE_PASSES_H

#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "prepare/prepare.h"
#include "support/diagnostics.h"

// The statement, or a copy of a function that it reaches.
typedef struct Part {
    Stmt *body;
    Function *function;        // NULL for the statement
    const struct Part *caller; // the first that was found
    Location call;
} Part;

typedef struct {
    const Program *program;
    const Construct *construct;
    LIST(Part *) parts; // grows as calls are followed
    Map copies;         // of functions; each copy also stands for itself
    Map addresses;      // for a function, the global that holds its host address
    Var *recorder;
    Var *replay_arguments;
    Stmts replay_cases;
    int recorded_call_count;
    bool is_trial; // Only find out whether the code could run.
    bool has_failed;
} Preparation;

// prepare.c
// An error, with a note for each call that leads to it.
void refuse(Preparation *preparation, const Part *part, Location where, const char *advice, const char *pattern, ...)
    PRINTF_LIKE(5);
bool could_run_on_device(const Preparation *preparation, Stmt *statement);
// Overwrites a node, keeping its location.
void replace_expr(Expr *expr, const Expr *replacement);
Expr *make_library_call(const Type *result, const char *name, Exprs arguments);
// The name of the function that an expression calls, unless the user defines it; else "".
const char *system_callee_name(const Expr *expr);
Expr *without_casts(Expr *expr);
bool has_side_effects(Expr *expr);

// survey.c: facts about the whole program, found once.
typedef struct {
    Function *function;
    const Type *type; // the function type that its address is cast to, or its own
} TakenAddress;
typedef LIST(TakenAddress) TakenAddresses;
TakenAddresses taken_addresses(const Program *program);
bool never_changes(const Program *program, const Var *variable);

// The passes, in their order. The first five run on each part as it is found.
void simplify_header_idioms(Stmt *body);
// standards.c
void take_out_standards(Preparation *preparation, const Part *part);
void resolve_indirect_calls(Preparation *preparation, const Part *part);
void record_host_calls(Preparation *preparation, const Part *part);
void import_routines(Preparation *preparation, const Part *part);
void copy_callees(Preparation *preparation, const Part *part);
void find_constants(Preparation *preparation);
void replace_function_addresses(Preparation *preparation, const Part *part);
void name_compound_literals(Part *part);
void flatten_variable_arrays(Preparation *preparation);
void check_device_code(Preparation *preparation, const Part *part);

// variable_arrays.c: the type that stands for one with variable-length arrays in it
const Type *flat_type(const Type *type);
// host_calls.c
Function *make_replay(const Preparation *preparation);
// indirect_calls.c
Expr *host_address(Preparation *preparation, Function *function);
// callees.c
bool is_recursive(const Preparation *preparation);
bool is_library_comparator(const Expr *call, size_t argument);

#endif
