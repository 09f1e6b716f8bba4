// Gives the statement its own copy of each function that it calls, so that later stages may rewrite them freely.
#include <string.h>

#include "prepare/passes.h"

typedef struct {
    Preparation *preparation;
    const Part *part;
} Copying;

bool is_library_comparator(const Expr *call, size_t argument)
{
    const LibraryFunction *library = library_function(direct_callee(call));
    return library && argument < strlen(library->arguments) && library->arguments[argument] == 'c';
}

static void use_copy(const Copying *copying, Expr *reference, Location call)
{
    Preparation *preparation = copying->preparation;
    if (reference->function->on_device)
        reference->function = reference->function->on_device;
    Function *original = reference->function, *copy = map_get(&preparation->copies, original);
    if (!original->body || original->type->is_variadic || library_function(original))
        return;
    if (!copy) {
        copy = arena_copy(original, sizeof *original);
        copy->body = copy_stmt(original->body, NULL);
        copy->is_noreturn = copy->is_system = false;
        copy->on_device = NULL;
        copy->parameters = (Vars){0};
        EACH (parameter, original->parameters)
            PUSH(copy->parameters, parameter);
        map_put(&preparation->copies, original, copy);
        map_put(&preparation->copies, copy, copy);
        PUSH(preparation->parts,
             NEW(Part, .body = copy->body, .function = copy, .caller = copying->part, .call = call));
    }
    reference->function = copy;
}

static bool follow_call(Expr *expr, void *context)
{
    if (!direct_callee(expr))
        return true;
    use_copy(context, expr->call.callee, expr->where);
    EACH (argument, expr->call.arguments)
        if (argument->kind == EXPR_FUNCTION && is_library_comparator(expr, argument_at))
            use_copy(context, argument, argument->where);
    return true;
}

void copy_callees(Preparation *preparation, const Part *part)
{
    walk_stmt(part->body, &(Visitor){.expr = follow_call, .context = &(Copying){preparation, part}});
}

static bool reaches_cycle(Stmt *body, Map *is_active, Map *is_done)
{
    Exprs all = exprs_in(body);
    EACH (expr, all) {
        if (expr->kind != EXPR_FUNCTION || !expr->function->body || map_get(is_done, expr->function))
            continue;
        if (map_get(is_active, expr->function))
            return true;
        map_put(is_active, expr->function, expr);
        if (reaches_cycle(expr->function->body, is_active, is_done))
            return true;
        map_put(is_done, expr->function, expr);
    }
    return false;
}

bool is_recursive(const Preparation *preparation)
{
    return reaches_cycle(preparation->parts.items[0]->body, &(Map){0}, &(Map){0});
}
