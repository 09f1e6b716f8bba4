#include "ir/program.h"

#include "ir/walk.h"

Exprs clause_arguments(const Construct *construct, ClauseKind kind)
{
    Exprs values = {0};
    EACH (argument, construct->arguments)
        if (argument.clause->kind == kind)
            PUSH(values, argument.value);
    return values;
}

bool has_trait(const Construct *construct, Trait trait)
{
    return construct && construct->directive->traits & trait;
}

bool can_stand_in_kernel(const Construct *construct)
{
    DirectiveKind kind = construct->directive->kind;
    return kind == DIRECTIVE_LOOP || kind == DIRECTIVE_ATOMIC || kind == DIRECTIVE_THREADS || construct->is_chosen;
}

Construct *construct_of(const Stmt *stmt)
{
    return stmt && stmt->kind == STMT_CONSTRUCT ? stmt->construct.construct : NULL;
}

int private_modifiers(const Construct *construct, const Var *variable)
{
    unsigned any = 0, all = ~0U;
    EACH (operand, construct->operands)
        if (operand.clause->kind == CLAUSE_PRIVATE && named_variable(operand.base) == variable) {
            any |= operand.clause->modifiers;
            all &= operand.clause->modifiers;
        }
    return all == ~0U ? -1 : (int)((any & MODIFIER_FIRST) | (all & MODIFIER_NOT_LAST));
}
