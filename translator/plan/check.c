#include "plan/plan.h"

#include <string.h>

#include "analysis/region.h"
#include "analysis/updates.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

enum { MOST_UNROLLED = 64 };

bool is_compute(const Construct *construct)
{
    return construct->directive->kind == DIRECTIVE_PARALLEL || construct->directive->kind == DIRECTIVE_WINDOW;
}

bool is_in_kernel(const Construct *construct)
{
    Stmts all = stmts_in(construct->function->body);
    EACH (stmt, all) {
        Stmts inside =
            construct_of(stmt) && is_compute(construct_of(stmt)) ? stmts_in(stmt->construct.body) : (Stmts){0};
        if (CONTAINS(inside, construct->statement))
            return true;
    }
    return false;
}

static void check_privates(const Construct *construct)
{
    EACH (operand, construct->operands) {
        const Var *buffer = named_variable(operand.base);
        if (is_private_section(&operand) && (!buffer || operand.ranges.count != 1))
            error_at(operand.where, "'private' takes a variable, or one section of a pointer variable");
    }
}

static bool is_combiner_of(const Expr *function, const Type *type)
{
    const Type *signature = function->kind == EXPR_FUNCTION ? function->function->type : NULL;
    if (!signature || signature->parameters.count != 2)
        return false;
    bool fits = is_arithmetic(type) ? is_arithmetic(signature->element) : same_type(signature->element, type);
    return fits && same_type(signature->parameters.items[0], signature->element) &&
           same_type(signature->parameters.items[1], signature->element);
}

static void check_reductions(const Construct *construct)
{
    EACH (operand, construct->operands) {
        if (operand.clause->kind != CLAUSE_REDUCTION)
            continue;
        const char *word = operand.clause->word.text;
        const Type *type = operand.base->type;
        for (size_t range = 0; range < operand.ranges.count && type->element; range++)
            type = type->element;
        type = innermost_element(type);
        if (fold_named(word) && !is_arithmetic(type))
            error_at(operand.where, "'%s' is not a number, so '%s' cannot reduce it", operand.item->whole.text, word);
        EACH (argument, construct->arguments)
            if (argument.clause == operand.clause && !is_combiner_of(without_implicit_casts(argument.value), type)) {
                error_at(argument.where, "'%s' cannot reduce '%s'", word, operand.item->whole.text);
                advise(argument.where, "it must take two values of that type, and return a third");
            }
    }
}

static void check_nesting(const Construct *construct)
{
    Stmt *body = construct->statement->construct.body;
    Functions callees = functions_reached(body);
    Stmts code = stmts_in(body);
    EACH (callee, callees) {
        Stmts more = stmts_in(callee->body);
        EACH (stmt, more)
            PUSH(code, stmt);
    }
    EACH (stmt, code) {
        const Construct *inner = stmt->kind == STMT_CONSTRUCT ? stmt->construct.construct : NULL;
        if (!inner || can_stand_in_kernel(inner))
            continue;
        error_at(inner->where, "'%s' cannot stand inside a loop that runs on the GPU",
                 inner->directive->name + strlen("gpu "));
        note_at(construct->where, "that loop is here");
    }
}

bool check_construct(const Construct *construct)
{
    unsigned errors = error_count();
    EACH (argument, construct->arguments) {
        ClauseKind kind = argument.clause->kind;
        bool is_literal = argument.value->kind == EXPR_INTEGER;
        if ((kind == CLAUSE_COLLAPSE || kind == CLAUSE_TILE || kind == CLAUSE_UNROLL) && !is_literal)
            error_at(argument.where, "'%s' needs a constant", clause_spelling(kind));
        else if ((kind == CLAUSE_COLLAPSE || kind == CLAUSE_TILE || kind == CLAUSE_BLOCK || kind == CLAUSE_UNROLL ||
                  kind == CLAUSE_DEVICES) &&
                 (!is_integer(argument.value->type) || (is_literal && argument.value->constant.integer < 1)))
            error_at(argument.where, "'%s' needs a positive integer", clause_spelling(kind));
    }
    Exprs unroll = clause_arguments(construct, CLAUSE_UNROLL);
    if (unroll.count && unroll.items[0]->kind == EXPR_INTEGER && unroll.items[0]->constant.integer > MOST_UNROLLED)
        error_at(construct->where, "'unroll' can be %d at most", MOST_UNROLLED);
    check_reductions(construct);
    check_privates(construct);
    if (is_compute(construct))
        check_nesting(construct);
    return error_count() == errors;
}

void check_idle_loops(const Program *program)
{
    Map is_reached = {0};
    EACH (unit, program->units)
        EACH (construct, unit->constructs) {
            bool is_routine =
                construct->directive->kind == DIRECTIVE_ROUTINE && construct->function && construct->function->body;
            Stmts all = is_compute(construct) || is_routine || construct->directive->kind == DIRECTIVE_OFFLOAD
                            ? stmts_in(with_callees(is_routine ? construct->function->body : construct->statement))
                            : (Stmts){0};
            EACH (stmt, all)
                if (stmt->kind == STMT_CONSTRUCT)
                    map_put(&is_reached, stmt->construct.construct, stmt);
        }
    EACH (unit, program->units)
        EACH (construct, unit->constructs) {
            // Other files may call a function of a header from their kernels.
            bool is_idle = construct->directive->kind == DIRECTIVE_LOOP && !map_get(&is_reached, construct) &&
                           construct->where.file == unit->file && !construct->function->is_address_taken &&
                           !has_trait(construct, TRAIT_HOSTS_OWN);
            if (is_idle && !error_count() && !find_clause(construct->directive, CLAUSE_SEQ)) {
                warning_at(construct->where, "no 'parallel' loop leads here, so this loop runs on the host");
                advise(construct->where, "the outermost parallel loop takes '#pragma %s'",
                       has_trait(construct, TRAIT_STANDARD) ? "acc parallel loop" : "gpu parallel");
            }
        }
}
