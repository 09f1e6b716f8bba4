// Runs the passes. Calls are settled first, since they decide which functions are device code at all.

#include "prepare/passes.h"

enum { MOST_CALL_NOTES = 8 };

void refuse(Preparation *preparation, const Part *part, Location where, const char *advice, const char *pattern, ...)
{
    preparation->has_failed = true;
    if (preparation->is_trial)
        return;
    va_list arguments;
    va_start(arguments, pattern);
    where = where.file ? where : preparation->construct->where;
    error_at(where, "%s", vformat(pattern, arguments));
    va_end(arguments);
    for (int notes = 0; part->caller; part = part->caller)
        if (part->function->where.file && part->call.file && (notes++ < MOST_CALL_NOTES || !part->caller->caller))
            note_at(part->call, "'%s' runs on the GPU because it is called here", part->function->name);
    advise(where, "%s", advice);
}

void replace_expr(Expr *expr, const Expr *replacement)
{
    const Location where = expr->where;
    *expr = *replacement;
    expr->where = where;
}

Expr *make_library_call(const Type *result, const char *name, Exprs arguments)
{
    Function *function = new_function(FUNCTION_USER, name, result);
    function->is_system = function->is_external = true;
    return make_call(function, arguments);
}

const char *system_callee_name(const Expr *expr)
{
    const Function *callee = direct_callee(expr);
    return callee && (!callee->body || callee->is_system) ? callee->name : "";
}

Expr *without_casts(Expr *expr)
{
    while (expr->kind == EXPR_CAST)
        expr = expr->unary.operand;
    return expr;
}

bool has_side_effects(Expr *expr)
{
    Exprs parts = subexpressions(expr);
    EACH (part, parts)
        if (part->kind == EXPR_ASSIGN || part->kind == EXPR_CALL || part->kind == EXPR_BUILTIN ||
            part->kind == EXPR_STATEMENTS || part->kind == EXPR_OPAQUE)
            return true;
    return false;
}

static void run_passes(Preparation *preparation, const Stmt *body)
{
    PUSH(preparation->parts, NEW(Part, .body = copy_stmt(body, NULL)));
    EACH (part, preparation->parts) {
        take_out_standards(preparation, part);
        simplify_header_idioms(part->body);
        resolve_indirect_calls(preparation, part);
        record_host_calls(preparation, part);
        import_routines(preparation, part);
        copy_callees(preparation, part);
    }
    find_constants(preparation);
    EACH (part, preparation->parts) {
        replace_function_addresses(preparation, part);
        name_compound_literals(part);
    }
    flatten_variable_arrays(preparation);
    EACH (part, preparation->parts)
        check_device_code(preparation, part);
}

bool could_run_on_device(const Preparation *preparation, Stmt *statement)
{
    Preparation trial = {.program = preparation->program, .construct = preparation->construct, .is_trial = true};
    run_passes(&trial, statement);
    EACH (part, trial.parts) {
        Stmts all = stmts_in(part->body);
        EACH (stmt, all)
            if (construct_of(stmt) && !can_stand_in_kernel(construct_of(stmt)))
                return false;
    }
    return !trial.has_failed;
}

bool prepare_device_code(const Program *program, const Construct *construct, const Stmt *body, DeviceCode *code)
{
    Preparation preparation = {.program = program, .construct = construct};
    run_passes(&preparation, body);
    *code = (DeviceCode){.body = preparation.parts.items[0]->body,
                         .recorder = preparation.recorder,
                         .replay = preparation.recorder ? make_replay(&preparation) : NULL,
                         .is_recursive = is_recursive(&preparation)};
    return !preparation.has_failed;
}
