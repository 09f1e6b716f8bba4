// Making nodes. Types follow C's rules, and conversions are added where they are needed.
#ifndef GPUCC_IR_BUILD_H
#define GPUCC_IR_BUILD_H

#include "ir/tree.h"
#include "support/arena.h"

// EXPRS(a, b), STMTS(a, b) and VARS(a, b) are lists. Null items are left out.
#define EXPRS(...) exprs_from((Expr *[]){__VA_ARGS__}, COUNT_OF(((Expr *[]){__VA_ARGS__})))
#define STMTS(...) stmts_from((Stmt *[]){__VA_ARGS__}, COUNT_OF(((Stmt *[]){__VA_ARGS__})))
#define VARS(...) vars_from((Var *[]){__VA_ARGS__}, COUNT_OF(((Var *[]){__VA_ARGS__})))
Vars vars_from(Var *const *items, size_t count);
Exprs exprs_from(Expr *const *items, size_t count);
Stmts stmts_from(Stmt *const *items, size_t count);

Var *new_local(const char *name, const Type *type);
Function *new_function(FunctionKind kind, const char *name, const Type *result);

Expr *make_typed_integer(const Type *type, long long value);
Expr *make_integer(long long value); // an int if it fits
Expr *make_string(const char *text);
Expr *make_variable(Var *variable);
Expr *make_function(Function *function);
Expr *make_symbol(const Type *type, const char *name);
Expr *make_unary(Operator op, Expr *operand);
Expr *make_binary(Operator op, Expr *left, Expr *right);
// `left && right`, where either may be absent.
Expr *make_conjunction(Expr *left, Expr *right);
Expr *make_assign(Operator op, Expr *target, Expr *value);
Expr *make_increment(Expr *target);
Expr *make_conditional(Expr *condition, Expr *then, Expr *otherwise);
Expr *make_cast(const Type *type, Expr *operand);
// An implicit conversion, or the operand itself if it has that type.
Expr *convert(const Type *type, Expr *operand);
// For where C++ deduces a type: the conversion is explicit, unless the operand is spelt in that type.
Expr *exactly_as(const Type *type, Expr *operand);
Expr *make_address(Expr *object);
Expr *make_dereference(Expr *pointer);
Expr *make_index(Expr *base, Expr *index);
Expr *make_member(Expr *object, const Field *field);
Expr *make_call(Function *function, Exprs arguments);
Expr *make_builtin(const Type *type, const char *name, Exprs arguments);

Stmt *make_block(Stmts statements);
Stmt *make_statement(Expr *expression);
Stmt *make_declaration(Var *variable, Expr *value);
Stmt *make_if(Expr *condition, Stmt *then, Stmt *otherwise);
Stmt *make_for(Stmt *start, Expr *condition, Expr *step, Stmt *body);
Stmt *make_return(Expr *value);
Stmt *commented(const char *comment, Stmt *statement);

#endif
