#include "plan/nesting.h"

#include "analysis/inner_directives.h"
#include "analysis/region.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "plan/plan.h"
#include "support/diagnostics.h"

typedef LIST(Construct *) Constructs;

typedef struct {
    const Program *program;
    Unit *unit;
    Constructs open; // around the statement in hand, outermost first
} Nesting;

// ---- Questions ----

struct Writes {
    Places places; // with those that hold the pointers to them
    bool has_unknown;
};

const Writes *find_writes(Stmt *code)
{
    const Trace *trace = trace_code(code, NEW(TraceOptions, .is_host = true));
    Writes *writes = NEW(Writes, .has_unknown = trace->is_opaque);
    EACH (access, trace->accesses)
        for (Place *place = access->writes ? access->place : NULL; place; place = place->parent) {
            PUSH_UNIQUE(writes->places, place);
            writes->has_unknown |= place->kind == PLACE_UNKNOWN;
        }
    return writes;
}

bool writes_to(const Writes *writes, Expr *base)
{
    const Var *variable = named_variable(base);
    if (writes->has_unknown && !is_arithmetic(base->type))
        return true;
    // A part of a variable counts as the whole, and so does what a pointer in it leads to.
    Exprs parts = subexpressions(base);
    EACH (part, parts)
        variable = !variable && part->kind == EXPR_VARIABLE ? part->variable : variable;
    EACH (place, writes->places)
        if (place->variable == variable &&
            (place->kind != PLACE_VARIABLE || base->type->kind != TYPE_POINTER || base->kind != EXPR_VARIABLE))
            return true;
    return false;
}

const Construct *other_directive_in(const Program *program, Stmt *code, Trait trait)
{
    Functions callees = functions_reached(code);
    EACH (unit, program->units)
        EACH (other, unit->constructs) {
            if (!has_trait(other, trait) || (other->directive->kind != DIRECTIVE_OTHER && !other->directive->problem))
                continue;
            bool is_inside = location_contains(code->where, other->where);
            EACH (callee, callees)
                is_inside |= location_contains(callee->body->where, other->where);
            if (is_inside)
                return other;
        }
    return NULL;
}

static bool is_region(const Construct *construct)
{
    return construct->directive->kind == DIRECTIVE_OFFLOAD || construct->directive->kind == DIRECTIVE_THREADS;
}

static const Construct *offload_around(const Nesting *nesting)
{
    EACH (construct, nesting->open)
        if (construct->directive->kind == DIRECTIVE_OFFLOAD)
            return construct;
    return NULL;
}

static bool is_thread_private(const Unit *unit, const Var *variable)
{
    EACH (construct, unit->constructs)
        EACH (clause, construct->directive->clauses)
            EACH (item, clause.items)
                if (has_trait(construct, TRAIT_PER_THREAD) && variable->kind != VAR_LOCAL &&
                    equal(item.base.text, variable->name))
                    return true;
    return false;
}

static bool asks_for_its_thread(Stmt *code)
{
    Exprs nodes = exprs_in(with_callees(code));
    EACH (node, nodes)
        if (direct_callee(node) && is_one_of(direct_callee(node)->name, "omp_get_thread_num omp_get_team_num"))
            return true;
    return false;
}

// ---- Combined directives ----

static bool is_for_loop(ClauseKind kind)
{
    return kind == CLAUSE_COLLAPSE || kind == CLAUSE_SEQ || kind == CLAUSE_AUTO || kind == CLAUSE_INDEPENDENT ||
           kind == CLAUSE_GANG || kind == CLAUSE_REDUCTION || kind == CLAUSE_PRIVATE || kind == CLAUSE_LINEAR;
}

static void split_off_loop(Unit *unit, Construct *region)
{
    const Directive *combined = region->directive;
    Directive *directive = NEW(Directive, DIRECTIVE_LOOP, combined->keyword, .name = combined->name,
                               .traits = combined->traits & (TRAIT_STANDARD | TRAIT_SHARES | TRAIT_HOSTS_OWN));
    // The host's version may keep its threads, unless that would evaluate the condition again.
    directive->text = find_clause(combined, CLAUSE_IF) ? NULL : combined->text;
    Construct *loop =
        NEW(Construct, directive, region->where, region->file, region->line, region->function, .has_no_site = true);
    EACH (clause, combined->clauses)
        if (is_for_loop(clause.kind))
            PUSH(directive->clauses, clause);
    EACH (operand, region->operands)
        if (is_for_loop(operand.clause->kind))
            PUSH(loop->operands, operand);
    EACH (argument, region->arguments)
        if (is_for_loop(argument.clause->kind))
            PUSH(loop->arguments, argument);
    Stmt *body = region->statement->construct.body;
    loop->statement = NEW(Stmt, STMT_CONSTRUCT, body->where, body->is_spelled, .construct = {loop, body});
    region->statement->construct.body = loop->statement;
    PUSH(unit->constructs, loop);
}

// ---- Loops ----

static bool is_memory(const Operand *operand)
{
    return operand->clause->kind == CLAUSE_PRIVATE && (operand->ranges.count || !is_scalar(operand->base->type));
}

// What a team keeps apart, iterations can too, if its value need not last from one loop to the next.
static bool can_pass_down(const Construct *region, const Construct *loop, const Var *variable)
{
    return variable && (find_clause(loop->directive, CLAUSE_GANG) ||
                        count_mentions(loop->statement, variable) == count_mentions(region->statement, variable));
}

static void drop_unwritten_privates(Construct *loop, const Writes *writes)
{
    size_t kept = 0;
    EACH (operand, loop->operands)
        if (!is_memory(&operand) || writes_to(writes, operand.base))
            loop->operands.items[kept++] = operand;
    loop->operands.count = kept;
}

// The variables that each member of the region's team has for itself, but that the loop's iterations would share.
static Vars take_from_region(const Construct *region, Construct *loop)
{
    Vars own = variables_declared_in(region->statement), assigned = {0};
    if (has_trait(region, TRAIT_WITH_LOOP) && region->statement->construct.body == loop->statement)
        return (Vars){0};
    assigned = variables_assigned_in(region->statement);
    EACH (operand, region->operands) {
        Var *variable = named_variable(operand.base);
        if (operand.clause->kind != CLAUSE_PRIVATE && operand.clause->kind != CLAUSE_REDUCTION)
            continue;
        PUSH(loop->own_variables, variable);
        if (is_memory(&operand) && can_pass_down(region, loop, variable))
            PUSH(loop->operands, operand);
        else if (is_memory(&operand) || CONTAINS(assigned, variable))
            PUSH(own, variable);
    }
    return own;
}

// A promise is about the iterations of different threads. So it says nothing of memory that each thread has for itself.
static bool writes_threads_memory(const Nesting *nesting, Construct *loop)
{
    Vars per_thread = {0}, outside = outside_variables(loop->statement);
    const Construct *team = NULL;
    for (size_t i = nesting->open.count; i > 0 && nesting->open.items[i - 1]->directive->kind != DIRECTIVE_LOOP; i--) {
        const Construct *region = nesting->open.items[i - 1];
        Vars more = is_region(region) ? take_from_region(region, loop) : (Vars){0};
        EACH (variable, more)
            if (region->directive->kind == DIRECTIVE_THREADS || variable->type->kind != TYPE_POINTER)
                PUSH(per_thread, variable);
        team = is_region(region) ? region : team;
        if (region->directive->kind == DIRECTIVE_THREADS && !offload_around(nesting))
            break;
    }
    bool is_orphan = has_trait(loop, TRAIT_SHARES);
    EACH (construct, nesting->open)
        is_orphan &= !is_region(construct);
    EACH (variable, outside)
        if ((is_orphan && variable->kind == VAR_LOCAL) || is_thread_private(nesting->unit, variable))
            PUSH(per_thread, variable);
    loop->may_meet_team = is_orphan;

    const Writes *writes = find_writes(loop->statement);
    drop_unwritten_privates(loop, writes);
    bool does = asks_for_its_thread(is_orphan ? loop->function->body : team ? team->statement : loop->statement);
    EACH (variable, per_thread) {
        PUSH(loop->own_variables, variable);
        does |= CONTAINS(outside, variable) && !is_arithmetic(variable->type) &&
                private_modifiers(loop, variable) < 0 && writes_to(writes, make_variable(variable));
    }
    return does;
}

// Only a kernel's own loop can start an array with the outer value.
static bool has_initialised_array(const Construct *loop)
{
    EACH (operand, loop->operands)
        if (is_memory(&operand) && !is_private_section(&operand) && operand.clause->modifiers & MODIFIER_FIRST)
            return true;
    return false;
}

static void settle_loop(const Nesting *nesting, Construct *loop)
{
    const Directive *directive = loop->directive;
    bool is_inner = false;
    EACH (construct, nesting->open)
        is_inner |= construct->directive->kind == DIRECTIVE_LOOP && !find_clause(construct->directive, CLAUSE_SEQ);
    bool is_unproven = has_trait(loop, TRAIT_NO_PROMISE) || has_trait(offload_around(nesting), TRAIT_NO_PROMISE);
    loop->is_inferred =
        (is_unproven && !find_clause(directive, CLAUSE_INDEPENDENT)) || find_clause(directive, CLAUSE_AUTO);
    loop->is_inferred |= writes_threads_memory(nesting, loop) || (is_inner && has_initialised_array(loop));
    loop->is_inferred |= other_directive_in(nesting->program, loop->statement, TRAIT_ORDERS) ||
                         other_directive_in(nesting->program, loop->statement, TRAIT_NEEDS_THREADS);

    // The sequential loop needs none of its clauses.
    begin_trial();
    check_construct(loop);
    if (end_trial().message) {
        loop->is_inferred = true;
        loop->operands.count = loop->arguments.count = 0;
    }
}

// ---- The walk ----

static bool open_construct(Stmt *stmt, void *context)
{
    Nesting *nesting = context;
    Construct *construct = construct_of(stmt);
    if (!construct)
        return true;
    if (has_trait(construct, TRAIT_STANDARD)) {
        bool is_loops = construct->directive->kind == DIRECTIVE_LOOP || has_trait(construct, TRAIT_WITH_LOOP);
        construct->is_left_to_host = has_trait(construct, TRAIT_HOSTS_OWN) && !offload_around(nesting);
        if (is_loops && stmt->construct.body->kind != STMT_FOR && !construct->is_left_to_host)
            error_at(construct->where, "'#pragma %s' must stand before a 'for' loop", construct->directive->name);
        else if (has_trait(construct, TRAIT_WITH_LOOP))
            split_off_loop(nesting->unit, construct);
        else if (is_loops)
            settle_loop(nesting, construct);
    }
    PUSH(nesting->open, construct);
    return true;
}

static void close_construct(Stmt *stmt, void *context)
{
    ((Nesting *)context)->open.count -= stmt->kind == STMT_CONSTRUCT;
}

static void settle_other(const Unit *unit, Construct *other)
{
    other->is_left_to_host = has_trait(other, TRAIT_HOSTS_OWN);
    EACH (region, unit->constructs)
        if (region->directive->kind == DIRECTIVE_OFFLOAD && location_contains(region->statement->where, other->where))
            other->is_left_to_host = false;
}

static void warn_if_unsupported(const Construct *construct)
{
    const Directive *directive = construct->directive;
    bool is_unread =
        directive->problem || (directive->kind == DIRECTIVE_OTHER && has_trait(construct, TRAIT_NEEDS_THREADS));
    if (is_unread && !construct->is_left_to_host)
        warning_at(construct->where,
                   "'#pragma %s' is not supported on the device%s%s; its code runs as if it were absent",
                   directive->name, directive->problem ? ", as " : "", directive->problem ? directive->problem : "");
}

void settle_nesting(const Program *program, Unit *unit)
{
    Nesting nesting = {program, .unit = unit};
    EACH (function, unit->functions)
        walk_stmt(function->body,
                  &(Visitor){.stmt = open_construct, .after_stmt = close_construct, .context = &nesting});
    EACH (construct, unit->constructs) {
        if (construct->directive->kind == DIRECTIVE_OTHER)
            settle_other(unit, construct);
        warn_if_unsupported(construct);
    }
}
