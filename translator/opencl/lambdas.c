// Makes a function of each lambda. What it captures becomes parameters, which the library's snippets pass along.
#include "opencl/passes.h"

#include "ir/walk.h"

Expr *new_lambda(Porting *porting, LambdaName name, Vars parameters, Stmts body)
{
    Stmts holder = {0};
    define_lambda(&holder, NULL, name.name, parameters, body);
    Expr *lambda = LAST(holder)->declaration.value;
    map_put(&porting->lambda_names, lambda->statements, arena_copy(&name, sizeof name));
    return lambda;
}

Lambda open_lambda(const Expr *lambda)
{
    Lambda parts = {0};
    EACH (stmt, lambda->statements->block) {
        if (stmt_at < lambda->type->parameters.count)
            PUSH(parts.parameters, stmt->declaration.variable);
        else
            PUSH(parts.body, stmt);
    }
    return parts;
}

void replace_lambda(Expr *lambda, Lambda parts)
{
    Stmts holder = {0};
    define_lambda(&holder, NULL, "", parts.parameters, parts.body);
    lambda->type = LAST(holder)->declaration.value->type;
    *lambda->statements = *LAST(holder)->declaration.value->statements;
}

typedef struct {
    const Porting *porting;
    Vars changed; // by any lambda of the function, so that all must share them
} Lifter;

static void lift(Expr *expr, void *context)
{
    const Lifter *lifter = context;
    if (expr->kind != EXPR_LAMBDA)
        return;
    const LambdaName *name = map_get(&lifter->porting->lambda_names, expr->statements);
    Vars own = variables_declared_in(expr->statements), captured = {0};
    Exprs nodes = exprs_in(expr->statements);
    EACH (node, nodes)
        if (node->kind == EXPR_VARIABLE && node->variable->kind != VAR_CONSTANT && !CONTAINS(own, node->variable))
            PUSH_UNIQUE(captured, node->variable);
    Lambda parts = open_lambda(expr);
    Function *function =
        inlined_function(name->name, with_const(expr->type->element, false), parts.parameters, parts.body);
    function->comment = name->comment;
    Expr *call = call_with_placeholders(function);
    Exprs arguments = capture(function, captured, lifter->changed);
    EACH (argument, arguments)
        PUSH(call->call.arguments, argument);
    *expr = *call;
}

void lift_lambdas(const Porting *porting, Function *function)
{
    Lifter lifter = {.porting = porting};
    Exprs nodes = exprs_in(function->body);
    EACH (node, nodes) {
        if (node->kind != EXPR_LAMBDA)
            continue;
        Vars assigned = variables_assigned_in(node->statements), addressed = variables_addressed_in(node->statements);
        EACH (variable, assigned)
            PUSH(lifter.changed, variable);
        EACH (variable, addressed)
            PUSH(lifter.changed, variable);
    }
    walk_stmt(function->body, &(Visitor){.after_expr = lift, .context = &lifter});
}
