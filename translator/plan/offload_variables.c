// Kernels take scalars from the host's variables, and leave their results there. The standards say that a region works
// on the device's copy of a scalar that a clause names, and on a throw-away copy of most others. So the first kind are
// swapped in while it runs, and the second get their values back afterwards.
#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "plan/nesting.h"
#include "plan/search.h"

enum { LARGEST_UNANNOUNCED = 32 };

static bool names(const Construct *construct, const Var *variable, bool (*is_kind)(ClauseKind))
{
    EACH (operand, construct->operands)
        if (is_kind(operand.clause->kind) && !operand.ranges.count && enclosing_variable(operand.base) == variable)
            return true;
    return false;
}

static bool is_result_clause(ClauseKind kind)
{
    return kind == CLAUSE_REDUCTION || kind == CLAUSE_LINEAR;
}

// A clause says so; or the iterations combine their values in it, which without a clause would be a race.
static bool is_result(const Search *search, const Construct *region, const Var *variable)
{
    Stmts all = stmts_in(region->statement);
    EACH (stmt, all) {
        const Construct *construct = construct_of(stmt);
        int modifiers = construct ? private_modifiers(construct, variable) : -1;
        if (construct &&
            (names(construct, variable, is_result_clause) || (modifiers >= 0 && !(modifiers & MODIFIER_NOT_LAST))))
            return true;
    }
    EACH (plan, search->found.plans) {
        const Sharing *sharing = plan->region.construct->is_serial ? NULL : sharing_of(plan->sharings, variable);
        if (sharing && sharing->role != SHARED_VALUE && sharing->role != PRIVATE &&
            private_modifiers(region, variable) < 0)
            return true;
    }
    return false;
}

static bool is_declared(const Construct *construct)
{
    return construct->directive->kind == DIRECTIVE_DECLARE || construct->directive->kind == DIRECTIVE_END_ROUTINES;
}

static bool may_be_mapped(const Unit *unit, const Var *variable)
{
    EACH (construct, unit->constructs)
        if (has_trait(construct, TRAIT_STANDARD) && construct->directive->kind != DIRECTIVE_OFFLOAD &&
            names(construct, variable, is_data_clause))
            return true;
    return false;
}

static bool is_visibly_mapped(const Unit *unit, const Construct *region, const Var *variable)
{
    EACH (construct, unit->constructs) {
        bool is_around = has_trait(construct, TRAIT_EXPOSES_SCALARS) &&
                         location_contains(construct->statement->where, region->where);
        if ((is_around || is_declared(construct)) && names(construct, variable, is_data_clause))
            return true;
    }
    return false;
}

static void use_device_copy(Construct *region, Var *variable)
{
    static const Clause if_mapped = {CLAUSE_IF_MAPPED, .keyword = {"no_create"}};
    PUSH(region->operands, (Operand){&if_mapped, NEW(ClauseItem, .whole = {variable->name}, .base = {variable->name}),
                                     region->where, .base = make_variable(variable)});
}

// Whether a kernel has its own copy in each iteration, and so leaves the variable alone.
static bool is_private_to_kernels(const Construct *region, const Operand *operand)
{
    Stmts all = stmts_in(region->statement->construct.body);
    EACH (stmt, all)
        if (construct_of(stmt) && construct_of(stmt)->is_chosen &&
            private_modifiers(construct_of(stmt), named_variable(operand->base)) >= 0)
            return true;
    return false;
}

static void plan_copies(const Search *search, Construct *region, Vars named, Vars changed)
{
    EACH (variable, named) {
        bool is_small =
            variable->type->kind != TYPE_POINTER && variable->type->size && variable->type->size <= LARGEST_UNANNOUNCED;
        if (!is_small || names(region, variable, is_data_clause) || private_modifiers(region, variable) >= 0 ||
            !may_be_mapped(search->unit, variable))
            continue;
        if (!is_scalar(variable->type) || has_trait(region, TRAIT_KEEPS_SCALARS) ||
            is_result(search, region, variable) || is_visibly_mapped(search->unit, region, variable))
            use_device_copy(region, variable);
    }
    const Writes *writes = find_writes(region->statement->construct.body);
    for (size_t i = 0; i < region->operands.count; i++) {
        Operand *operand = &region->operands.items[i];
        bool is_value = !operand->ranges.count && is_scalar(operand->base->type) && named_variable(operand->base);
        if (operand->clause->kind == CLAUSE_PRIVATE && (is_value || is_private_to_kernels(region, operand)))
            continue;
        operand->is_written =
            is_value ? CONTAINS(changed, named_variable(operand->base)) : writes_to(writes, operand->base);
    }
}

static bool is_thrown_away(const Search *search, const Construct *region, const Var *variable)
{
    if (!is_scalar(variable->type) || is_result(search, region, variable) || !is_read_later(region, variable))
        return false;
    return private_modifiers(region, variable) >= 0 ||
           (region->directive->kind == DIRECTIVE_OFFLOAD && !has_trait(region, TRAIT_KEEPS_SCALARS) &&
            !names(region, variable, is_data_clause));
}

void plan_variables(const Search *search, Construct *region)
{
    Stmt *body = region->statement->construct.body;
    Vars outside = outside_variables(body), named = {0};
    Vars changed = variables_assigned_in(with_callees(body)), addressed = variables_addressed_in(with_callees(body));
    EACH (variable, addressed)
        PUSH(changed, variable);
    EACH (variable, outside)
        if (count_mentions(body, variable) && variable->where.file)
            PUSH(named, variable);
    if (region->directive->kind == DIRECTIVE_OFFLOAD)
        plan_copies(search, region, named, changed);
    EACH (variable, named)
        if (CONTAINS(changed, variable) && !variable->type->is_const && is_thrown_away(search, region, variable))
            PUSH(region->preserved, variable);
}
