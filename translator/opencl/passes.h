// What the passes for OpenCL share. They work on copies, and run in the order of this file.
#ifndef GPUCC_OPENCL_PASSES_H
#define GPUCC_OPENCL_PASSES_H

#include "lower/lowering.h"
#include "opencl/opencl.h"

typedef struct {
    const char *name, *comment;
} LambdaName;

// A pointer that the launcher reads from memory, so that the kernel need not.
typedef struct {
    Var *parameter;
    Expr *slot; // its address, from the kernel's earlier parameters
} Hoisted;

typedef struct {
    OpenclKernel *kernel;
    Vars given;        // the parameters that the kernel had at first
    Var *local_memory; // whose size is given at the launch; NULL until it is used
    Map lambda_names;  // by their statements
    Expr *contraction;
    LIST(Hoisted) hoisted;
} Porting;

// opencl.c
Expr *binding(const char *name, Expr *value);
Expr *type_binding(const char *name, const Type *type);
Expr *number_binding(const char *name, long long value);
Expr *text_binding(const char *name, const char *text);
bool is_binding(const Expr *expr);
bool is_builtin(const Expr *expr, const char *name);
// Whether the code calls one of these, which are separated by spaces.
bool holds_builtin(Stmt *code, const char *names);
const Type *pointer_in(AddressSpace space, const Type *element);
bool is_data_pointer(const Type *type);
// Statements in the place of an expression, which has the value of the last unless its type is void.
Expr *statement_expression(const Type *type, Stmts statements);
Function *inlined_function(const char *name, const Type *result, Vars parameters, Stmts body);
Expr *call_with_placeholders(Function *function);
Expr *local_memory(Porting *porting);
// The kernel and all that it calls.
Functions functions_of(const Porting *porting);

// needs.c
void note_need(OpenclKernel *kernel, Need need, Location where);
void find_arithmetic_needs(const Porting *porting);

// bit_fields.c
void replace_bit_fields(Function *function);

// builtins.c: CUDA's names and our headers' templates, as OpenCL's and as snippets of the library
void respell_builtins(Porting *porting, Function *function);
// library_calls.c
void respell_library_call(Porting *porting, Expr *call);
// operators.c. An object such as gpucc_sum(), or a lambda, as a function of a value and an operand.
Expr *operator_function(Expr *object, const Type *type, const Type *operand);
void bind_atomic_instruction(Porting *porting, Expr *call, const Expr *object, const Type *type, const Type *operand);
// tiles.c. False if the builtin is not one of its own.
bool respell_tiles(Porting *porting, Expr *call);

// networks.c
typedef struct {
    const Type *word;
    int width, height, pitch;
    int boxes, sharing; // that it ranks, one below the other; and how many of those share their merges
    LIST(int) ranks;
    const Type *half; // NULL unless a word holds two pixels
} RankRequest;

Function *ranking_network(const RankRequest *request);
Function *sorting_network(const Type *element, int count, bool is_descending);

// lambdas.c
typedef struct {
    Vars parameters;
    Stmts body;
} Lambda;

Expr *new_lambda(Porting *porting, LambdaName name, Vars parameters, Stmts body);
Lambda open_lambda(const Expr *lambda);
void replace_lambda(Expr *lambda, Lambda parts);
void lift_lambdas(const Porting *porting, Function *function);

// barriers.c
#define REJOIN "GPUCC_REJOIN"
void rejoin_work_items(Function *kernel);

// records.c: printf, exit and the other calls that the host makes
void respell_record(Porting *porting, Expr *call);
void unwind_after_stops(const Porting *porting);

// spaces.c. It takes all the kernels, as they share their structs.
void infer_address_spaces(OpenclKernels kernels);
AddressSpace space_of_object(const Expr *object);

// pointers.c
void hoist_stored_pointers(Porting *porting);

// parameters.c
void adapt_parameters(Porting *porting);

// launches.c
void adapt_launches(const Module *module, Porting *porting);

#endif
