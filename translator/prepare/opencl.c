// Refuses the C that OpenCL C lacks. This comes before planning, so that a loop which gpu-cc chose stays on the host.
#include "prepare/prepare.h"

#include <string.h>

#include "ir/library.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

typedef struct {
    Location where; // the last place in the user's text
    Functions callers;
    Map is_seen; // functions, constants, and what has been refused
} Inspection;

// One report of each is enough for a loop.
static void refuse(Inspection *inspection, const char *what, const char *advice)
{
    if (map_get(&inspection->is_seen, intern(what)))
        return;
    map_put(&inspection->is_seen, intern(what), what);
    error_at(inspection->where, "OpenCL C has no %s", what);
    advise(inspection->where, "%s; or build for CUDA", advice);
}

static void inspect_type(Inspection *inspection, const Type *type)
{
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER)
        type = type->element;
    if (type->kind == TYPE_COMPLEX)
        refuse(inspection, "complex numbers", "keep the two parts in a struct");
    else if (type->kind == TYPE_INTEGER && type->size > long_long_type.size)
        refuse(inspection, "128-bit integers", "use two 64-bit halves");
}

// A table's initialiser cannot call what sets a bit-field.
static void inspect_constant(Inspection *inspection, const Var *constant)
{
    Exprs parts = map_get(&inspection->is_seen, constant) ? (Exprs){0} : subexpressions(constant->value);
    map_put(&inspection->is_seen, constant, constant);
    EACH (part, parts) {
        inspect_type(inspection, part->type);
        for (size_t i = 0; part->kind == EXPR_INITIALIZER && i < part->initializer.count; i++)
            if (part->initializer.items[i].field && part->initializer.items[i].field->bit_width)
                refuse(inspection, format("constants with bit-fields, such as '%s'", constant->name),
                       "pass its address to the loop in a pointer");
    }
}

static void inspect_code(Inspection *inspection, Stmt *code);

static void inspect_callee(Inspection *inspection, Function *callee)
{
    if (callee->kind == FUNCTION_ROUTINE) {
        refuse(inspection,
               format("calls between objects, and the body of '%s' is not in sight",
                      callee->name + strlen(ROUTINE_PREFIX)),
               "compile the two files in one command, or define the function in a header");
    } else if (library_function(callee)) {
        if (is_one_of(callee->name, "j0 j1 jn y0 y1 yn j0f j1f jnf y0f y1f ynf"))
            refuse(inspection, format("Bessel functions, such as '%s'", callee->name), "fill a table on the host");
    } else if (CONTAINS(inspection->callers, callee)) {
        refuse(inspection, format("recursion, and '%s' calls itself", callee->name),
               "write it as a loop, with an array for a stack");
    } else if (!map_get(&inspection->is_seen, callee)) {
        map_put(&inspection->is_seen, callee, callee);
        PUSH(inspection->callers, callee);
        inspect_code(inspection, callee->body);
        inspection->callers.count--;
    }
}

static bool inspect_expression(Expr *expr, void *context)
{
    Inspection *inspection = context;
    inspection->where = expr->where.file ? expr->where : inspection->where;
    inspect_type(inspection, expr->type);
    if (expr->kind == EXPR_FUNCTION)
        inspect_callee(inspection, expr->function);
    if (expr->kind == EXPR_VARIABLE && expr->variable->kind == VAR_CONSTANT)
        inspect_constant(inspection, expr->variable);
    return true;
}

static bool inspect_statement(Stmt *stmt, void *context)
{
    Inspection *inspection = context;
    inspection->where = stmt->where.file ? stmt->where : inspection->where;
    if (stmt->kind == STMT_DECLARATION)
        inspect_type(inspection, stmt->declaration.variable->type);
    return true;
}

static void inspect_code(Inspection *inspection, Stmt *code)
{
    walk_stmt(code, &(Visitor){.expr = inspect_expression, .stmt = inspect_statement, .context = inspection});
}

bool suits_opencl(const Construct *construct, const DeviceCode *code)
{
    const unsigned errors = error_count();
    inspect_code(&(Inspection){.where = construct->where}, code->body);
    return error_count() == errors;
}
