// Reduces the C of a kernel to a smaller language, so that analysis and lowering have fewer cases.
#ifndef GPUCC_PREPARE_PREPARE_H
#define GPUCC_PREPARE_PREPARE_H

#include "ir/program.h"

// In prepared code, and in the copies of the functions that it calls:
// - Every call is direct, to a function with a body, a routine's entry or a library function that the GPU has. A call
//   through a pointer chooses among its possible targets by comparing with globals that have `address_of` set.
//   EXPR_FUNCTION is left only as a callee, or as the `c` argument of a library function.
// - Output and calls that do not return are builtins that record the call through `recorder`. Their strings are
//   wrapped in the builtin gpucc_string; other pointers are passed without being read.
// - There are no pointers to variable-length arrays: subscripts are spelt out. A local variable-length array is
//   one-dimensional, and its type's `extent` is a variable that is declared before it.
// - Variables with static storage that never change, and hold no pointers but to string literals, are VAR_CONSTANT.
// - Compound literals of array type, or whose address is taken, are local variables.
// - Nothing is opaque, and no value has a host-only type.
// Variables are the same Vars as before, so that directives' operands still name them. But one whose type varies gets
// a stand-in; if it is declared outside the statement, that is a flat pointer with `host_spelling` set to its name. A
// string literal whose address may reach the host becomes an outside array, with itself as its `host_spelling`.
typedef struct {
    Stmt *body;
    Var *recorder;    // a global of our own, of type gpucc_recorder *, that the kernel must set; or NULL
    Function *replay; // a host helper for gpucc_open_journal, which calls through globals with `address_of`
    bool is_recursive;
} DeviceCode;

// Works on a copy. False after errors, which name what a GPU cannot run and the calls that lead to it.
bool prepare_device_code(const Program *program, const Construct *construct, const Stmt *body, DeviceCode *code);

// Whether it is a FILE, or a pointer to one.
bool is_stream(const Type *type);

// False after errors, which name what OpenCL C lacks.
bool suits_opencl(const Construct *construct, const DeviceCode *code);

// The entry of the function that a `routine` marks, with the prepared code as its body. NULL after errors.
Function *prepare_routine(const Program *program, const Construct *construct, DeviceCode *code);

#endif
