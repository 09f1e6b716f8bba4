// In OpenMP, iterations share every variable that no clause names. gpu-cc infers the clause and gets the sequential
// result; but under any other compiler that program has a race, which its owner should hear of.
#include "plan/supplied.h"

#include "analysis/inner_directives.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "plan/nesting.h"

static void add_counters(Vars *own, const Construct *construct)
{
    const Clause *collapse = find_clause(construct->directive, CLAUSE_COLLAPSE);
    Exprs depth = clause_arguments(construct, CLAUSE_COLLAPSE);
    long long levels = depth.count && depth.items[0]->kind == EXPR_INTEGER ? depth.items[0]->constant.integer
                       : collapse                                          ? 8
                                                                           : 1;
    Stmt *loop = construct->statement->construct.body;
    for (CountedLoop counted; levels-- > 0 && loop && match_counted_loop(loop, &counted, &(Objection){0});) {
        PUSH(*own, counted.counter);
        loop = final_loop(loop->loop.body, &(Stmts){0});
    }
}

// Those that the loop's directive, or one inside it, has taken care of.
static Vars declared_variables(const Construct *loop)
{
    Vars own = vars_from(loop->own_variables.items, loop->own_variables.count);
    Stmts all = stmts_in(with_callees(loop->statement));
    EACH (stmt, all) {
        const Construct *construct = construct_of(stmt);
        if (!construct)
            continue;
        EACH (operand, construct->operands) {
            Exprs parts = subexpressions(operand.base);
            EACH (part, parts)
                if (part->kind == EXPR_VARIABLE && !is_data_clause(operand.clause->kind)) {
                    PUSH(own, part->variable);
                    break;
                }
        }
        if (construct->directive->kind != DIRECTIVE_ATOMIC && construct->directive->kind != DIRECTIVE_THREADS)
            add_counters(&own, construct);
    }
    return own;
}

static bool is_under_atomic(const Construct *loop, Location where)
{
    Stmts all = stmts_in(with_callees(loop->statement));
    EACH (stmt, all)
        if (construct_of(stmt) && construct_of(stmt)->directive->kind == DIRECTIVE_ATOMIC &&
            location_contains(stmt->where, where))
            return true;
    return false;
}

bool may_collide(const KernelPlan *plan, const Access *update)
{
    const Construct *loop = plan->region.construct;
    if (!has_trait(loop, TRAIT_SHARES) || loop->is_inferred || is_under_atomic(loop, update->expr->where))
        return true;
    Vars declared = declared_variables(loop);
    const Place *place = update->place;
    while (!place->variable && place->parent)
        place = place->parent;
    EACH (operand, loop->operands)
        if (operand.clause->kind == CLAUSE_REDUCTION && mentions(operand.base, place->variable))
            return true;
    return place->kind == PLACE_VARIABLE && CONTAINS(declared, place->variable);
}

static bool is_always_atomic(const KernelPlan *plan, const Var *variable)
{
    const Sharing *sharing = sharing_of(plan->sharings, variable);
    Accesses accesses = sharing && sharing->writes.count ? sharing->writes : plan->trace->accesses;
    size_t writes = 0, atomic = 0;
    EACH (access, accesses)
        if (access->writes && access->place->variable == variable) {
            writes++;
            atomic += access->is_atomic || is_under_atomic(plan->region.construct, access->expr->where);
        }
    return writes && atomic == writes;
}

static const char *missing_clause(const Sharing *sharing)
{
    const char *name = sharing->variable->name;
    if (sharing->role == PRIVATE)
        return format("'%s(%s)'",
                      sharing->keeps_last && sharing->variable->kind == VAR_LOCAL ? "lastprivate" : "private", name);
    if (sharing->role == REDUCTION && sharing->fold != FOLD_FUNCTION)
        return format("'reduction(%s: %s)'", fold_spelling(sharing->fold), name);
    return sharing->role == SCANNED ? "a scan" : "a reduction";
}

static void warn(const KernelPlan *plan, const char *name, const char *remedy)
{
    warning_at(
        plan->region.construct->where,
        "the iterations share '%s', which is a race in OpenMP; gpu-cc supplies %s, to give the sequential result", name,
        remedy);
}

void warn_of_supplied_clauses(const Program *program, const KernelPlan *plan)
{
    const Region *region = &plan->region;
    Vars declared = declared_variables(region->construct);
    bool is_ordered = other_directive_in(program, region->construct->statement, TRAIT_ORDERS);
    EACH (stand_in, region->stand_ins) {
        PUSH(declared, stand_in.variable);
        bool is_declared = is_ordered || is_always_atomic(plan, stand_in.variable);
        EACH (variable, declared)
            is_declared |= mentions(stand_in.pointer, variable);
        if (!is_declared)
            warn(plan, stand_in.variable->name, "a reduction");
    }
    EACH (move, region->moves) {
        if (!CONTAINS(declared, move.variable) && !is_ordered)
            warn(plan, move.variable->name, move.is_final ? format("'linear(%s)'", move.variable->name) : "a scan");
        PUSH(declared, move.moved);
    }
    EACH (sharing, plan->sharings) {
        const Var *variable = sharing->variable;
        if (sharing->role >= PRIVATE && !CONTAINS(declared, variable) && variable->where.file &&
            !(is_ordered && (sharing->role != PRIVATE || sharing->keeps_last)) && !is_always_atomic(plan, variable))
            warn(plan, variable->name, missing_clause(sharing));
    }
}
