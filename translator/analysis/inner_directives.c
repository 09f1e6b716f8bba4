#include "analysis/inner_directives.h"

#include "analysis/atomics.h"
#include "analysis/liveness.h"
#include "analysis/loops.h"
#include "analysis/region.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

bool is_declared_in_order(const Stmt *loop)
{
    return loop->loop.directive && find_clause(loop->loop.directive->directive, CLAUSE_SEQ);
}

bool is_declared_parallel(const Stmt *loop)
{
    return loop->loop.directive && !loop->loop.directive->is_inferred && !is_declared_in_order(loop);
}

bool is_collapsed_into_outer(const Stmt *loop)
{
    const Construct *directive = loop->loop.directive;
    return directive && directive->statement->construct.body->where.offset != loop->where.offset;
}

Stmt *final_loop(Stmt *body, Stmts *prologue)
{
    while (body->kind == STMT_BLOCK && body->block.count) {
        Stmts block = body->block;
        while (block.count > 1 && LAST(block)->kind == STMT_BLOCK && !LAST(block)->block.count)
            block.count--;
        for (size_t i = 0; i + 1 < block.count; i++)
            PUSH(*prologue, block.items[i]);
        body = LAST(block);
    }
    return body->kind == STMT_FOR ? body : NULL;
}

// A private is declared anew in the body. A scalar whose last value is needed is left to analysis, which keeps that.
static void declare_privates(Stmt *code, const Construct *construct, Stmt *loop)
{
    Stmts declarations = {0};
    Map renamed = {0};
    Stmt header = *loop;
    header.loop.body = NULL;
    Vars in_header = outside_variables(&header), in_body = outside_variables(loop->loop.body);
    EACH (operand, construct->operands) {
        Var *variable = named_variable(operand.base);
        if (operand.clause->kind != CLAUSE_PRIVATE || !CONTAINS(in_body, variable) || CONTAINS(in_header, variable) ||
            (operand.clause->modifiers & MODIFIER_FIRST && !is_private_section(&operand)))
            continue;
        if (is_private_section(&operand)) {
            declare_private_section(&operand, operand.ranges.items[0], &declarations, &renamed);
        } else if (variable->kind == VAR_LOCAL && variable->type->size && !is_read_after(code, loop, variable)) {
            Var *own = arena_copy(variable, sizeof *variable);
            map_put(&renamed, variable, own);
            PUSH(declarations, make_declaration(own, NULL));
        }
    }
    if (!declarations.count)
        return;
    Exprs nodes = exprs_in(loop->loop.body);
    EACH (node, nodes)
        if (node->kind == EXPR_VARIABLE && map_get(&renamed, node->variable))
            node->variable = map_get(&renamed, node->variable);
    Stmts rest = statements_of(loop->loop.body);
    EACH (stmt, rest)
        PUSH(declarations, stmt);
    loop->loop.body = make_block(declarations);
}

static void take_loop(Stmt *stmt, void *code)
{
    const Construct *construct = stmt->kind == STMT_CONSTRUCT ? stmt->construct.construct : NULL;
    if (!construct || (construct->directive->kind != DIRECTIVE_LOOP && !construct->is_chosen))
        return;
    const char *comment = stmt->comment;
    *stmt = *stmt->construct.body;
    stmt->comment = stmt->comment ? stmt->comment : comment;
    Exprs collapse = clause_arguments(construct, CLAUSE_COLLAPSE), unroll = clause_arguments(construct, CLAUSE_UNROLL);
    bool is_in_order = find_clause(construct->directive, CLAUSE_SEQ);
    if (construct->is_inferred && !match_counted_loop(stmt, &(CountedLoop){0}, &(Objection){0}))
        return;
    long long depth = collapse.count && !construct->is_inferred && collapse.items[0]->kind == EXPR_INTEGER
                          ? collapse.items[0]->constant.integer
                          : 1;
    Stmt *loop = stmt;
    for (long long level = 0; level < depth; level++) {
        Stmt *outer = loop;
        loop = level ? final_loop(outer->loop.body, &(Stmts){0}) : loop;
        Objection objection = {outer->where, "the body of this loop does not end with the next one",
                               "collapse fewer loops"};
        if (!loop || (!(is_in_order && is_loop(loop)) && !match_counted_loop(loop, &(CountedLoop){0}, &objection))) {
            error_at(objection.where, "%s", objection.message);
            advise(construct->where, "%s", objection.advice);
            return;
        }
        loop->loop.directive = construct;
    }
    if (unroll.count && unroll.items[0]->kind == EXPR_INTEGER)
        loop->loop.unroll = (int)unroll.items[0]->constant.integer;
    if (!is_in_order)
        declare_privates(code, construct, loop);
}

void take_inner_directives(Stmt *code, bool leaves_updates)
{
    Stmts bodies = STMTS(code);
    Functions callees = functions_reached(code);
    EACH (callee, callees)
        PUSH(bodies, callee->body);
    take_atomics(make_block(bodies), leaves_updates);
    EACH (body, bodies)
        walk_stmt(body, &(Visitor){.after_stmt = take_loop, .context = body});
}
