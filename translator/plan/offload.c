// The regions of OpenACC and OpenMP. A region is not one kernel: its parallel loops are kernels, and the host runs the
// control flow around them. In an offloaded region, the other statements that use memory are kernels of one thread.
#include "ir/build.h"
#include "ir/walk.h"
#include "plan/nesting.h"
#include "plan/plan.h"
#include "plan/search.h"

// ---- Statements for one thread ----

static bool uses_memory(Stmt *stmt)
{
    Exprs nodes = exprs_in(with_callees(stmt));
    EACH (node, nodes)
        if (node->kind == EXPR_INDEX || node->kind == EXPR_DEREFERENCE)
            return true;
    return false;
}

static bool holds_loop(Stmt *stmt)
{
    Stmts all = stmts_in(stmt);
    EACH (part, all)
        if (is_loop(part))
            return true;
    return false;
}

static bool can_join_run(Stmt *stmt)
{
    return stmt->kind != STMT_DECLARATION && stmt->kind != STMT_CASE && stmt->kind != STMT_LABEL &&
           !holds_kernel(stmt) && !is_left_by_jump(stmt);
}

// Loops in its callees may still be shared among a team, if their promises hold.
static KernelPlan *plan_serial(const Search *search, Stmt *body, Stmts neighbours, bool is_at_site, const char **reason)
{
    Construct *construct = new_construct(search, body);
    construct->is_serial = true;
    construct->is_inferred = false;
    construct->is_in_order = has_trait(search->region, TRAIT_SERIAL);
    construct->fused = neighbours;
    if (is_left_by_jump(body) || is_entered_midway(search->region->statement, body)) {
        *reason = "a jump leads into it, or out of it";
        return NULL;
    }
    KernelPlan *plan = plan_on_trial(search, construct, is_at_site, reason);
    if (plan || construct->is_in_order)
        return plan;
    construct->is_in_order = true;
    return plan_on_trial(search, construct, is_at_site, reason);
}

static const char *try_serial(Search *search, Stmt **slot, bool is_at_site)
{
    const char *reason = NULL;
    KernelPlan *plan = plan_serial(search, *slot, (Stmts){0}, is_at_site, &reason);
    if (plan)
        *slot = adopt(search, plan);
    return reason;
}

// Makes one kernel of the statements from `first` on, up to the last of them that uses memory.
static bool try_run(Search *search, Stmt *block, size_t first)
{
    size_t count = 0;
    for (size_t i = first; i < block->block.count && can_join_run(block->block.items[i]); i++)
        count = uses_memory(block->block.items[i]) ? i + 1 - first : count;
    if (count < 2 || !uses_memory(block->block.items[first]))
        return false;
    Stmts run = stmts_from(block->block.items + first, count);
    Stmt *body = make_block(run);
    body->where = place_of_neighbours(run);
    body->is_spelled = true;
    KernelPlan *plan = body->where.file ? plan_serial(search, body, run, false, &(const char *){NULL}) : NULL;
    if (!plan)
        return false;
    adopt(search, plan);
    replace_neighbours(block, plan->region.construct);
    return true;
}

static void make_rest_serial(Search *search, Stmt **slot, bool is_at_site)
{
    Stmt *stmt = *slot;
    const Construct *construct = construct_of(stmt);
    if (construct && is_compute(construct))
        return;
    if (stmt->kind == STMT_BLOCK) {
        for (size_t i = 0; i < stmt->block.count; i++)
            if (!try_run(search, stmt, i))
                make_rest_serial(search, &stmt->block.items[i], false);
    } else if (holds_kernel(stmt)) {
        Slots parts = parts_of(stmt);
        EACH (part, parts)
            make_rest_serial(search, part, construct != NULL);
    } else if (stmt->kind != STMT_DECLARATION && uses_memory(stmt) && (can_join_run(stmt) || holds_loop(stmt))) {
        const char *reason = try_serial(search, slot, is_at_site);
        if (reason)
            warning_at(stmt->where, "the host runs this, on the device's data: %s", reason);
    }
}

// ---- What the user is told ----

static bool is_inside_any(const Stmt *loop, Stmts outer)
{
    EACH (other, outer)
        if (other != loop && location_contains(other->where, loop->where))
            return true;
    return false;
}

static bool is_on_device(const Search *search, const Stmt *loop)
{
    EACH (plan, search->found.plans)
        if (location_contains(plan->region.construct->statement->where, loop->where))
            return true;
    return false;
}

// A loop without a directive is meant to be sequential, other than under `kernels`.
static void report_offload(Search *search)
{
    Stmts told = {0};
    EACH (refusal, search->refusals) {
        bool is_asked_for = refusal.directive || has_trait(search->region, TRAIT_NO_PROMISE);
        bool launches = holds_kernel(refusal.loop);
        Location where = refusal.directive ? refusal.directive->where : refusal.loop->where;
        const char *message = format("this loop %s: %s",
                                     launches ? "runs in order, and launches the loops inside it"
                                     : is_on_device(search, refusal.loop) ? "runs on one thread of the GPU"
                                                                          : "runs on the host",
                                     refusal.reason);
        bool is_told =
            !launches && !is_on_device(search, refusal.loop) && uses_memory(refusal.loop); // with its statement
        if (refusal.was_promised && !is_told)
            warning_at(where, "%s", message);
        else if (is_asked_for && !is_told && (refusal.directive || (!launches && !is_inside_any(refusal.loop, told))))
            remark_at(where, "%s", message);
        else
            PUSH(search->found.remarks, (Objection){where, message, NULL});
        if (!launches)
            PUSH(told, refusal.loop);
    }
}

static void explain_hints(Search *search, const Construct *construct)
{
    EACH (clause, construct->directive->clauses)
        if (is_one_of(clause.keyword.text, "num_gangs num_workers vector_length gang worker vector num_teams "
                                           "thread_limit num_threads schedule dist_schedule"))
            PUSH(search->found.remarks,
                 (Objection){construct->where,
                             format("'%s' is taken as a hint: gpu-cc chooses the threads", clause.keyword.text), NULL});
}

Inferred plan_offload(const Program *program, Unit *unit, Construct *region, Tuning tuning)
{
    Stmt **body = &region->statement->construct.body;
    Search search = {program, unit, region, tuning, .infers = true, .fuses = true, .at_site = body};
    Stmts all = stmts_in(region->statement);
    EACH (stmt, all)
        if (construct_of(stmt) && !construct_of(stmt)->has_no_site)
            explain_hints(&search, construct_of(stmt));
    if (!has_trait(region, TRAIT_SERIAL))
        search_statement(&search, body);
    if (holds_kernel(*body) || try_serial(&search, body, true))
        make_rest_serial(&search, body, true);
    report_offload(&search);
    plan_variables(&search, region);
    return search.found;
}

// ---- The host's teams ----

static bool takes_lock(Stmt *code)
{
    Exprs nodes = exprs_in(with_callees(code));
    EACH (node, nodes)
        if (direct_callee(node) && is_one_of(direct_callee(node)->name, "omp_set_lock omp_set_nest_lock omp_test_lock"))
            return true;
    return false;
}

// Why one thread cannot stand for the team; or NULL.
static const char *team_obstacle(const Program *program, const Construct *team)
{
    if (team->directive->problem)
        return team->directive->problem;
    if (has_trait(team, TRAIT_NEEDS_THREADS))
        return format("'#pragma %s' needs the host's threads", team->directive->name);
    if (team->directive->kind != DIRECTIVE_THREADS || has_trait(team, TRAIT_WITH_LOOP))
        return NULL;
    const Construct *waiting = other_directive_in(program, team->statement, TRAIT_NEEDS_THREADS);
    if (waiting && waiting->directive->problem)
        return format("%s (line %u)", waiting->directive->problem, waiting->line);
    if (waiting)
        return format("it holds '#pragma %s' (line %u)", waiting->directive->name, waiting->line);
    return takes_lock(team->statement) ? "it takes a lock" : NULL;
}

static bool reaches_shared_kernel(Stmt *code)
{
    Stmts all = stmts_in(with_callees(code));
    EACH (stmt, all)
        if (construct_of(stmt) && construct_of(stmt)->is_chosen && construct_of(stmt)->may_meet_team)
            return true;
    return false;
}

Inferred plan_team(const Program *program, Unit *unit, Construct *team, Tuning tuning)
{
    static const Directive unseen = {DIRECTIVE_THREADS, .name = "omp parallel",
                                     .traits = TRAIT_STANDARD | TRAIT_HOSTS_OWN};
    bool is_loop_alone = team->directive->kind == DIRECTIVE_LOOP;
    Search search = {program, unit, is_loop_alone ? NEW(Construct, &unseen, .function = team->function) : team,
                     .tuning = tuning};
    const char *obstacle = team_obstacle(program, team);
    if (obstacle) {
        remark_at(team->where, "this stays on the host: %s", obstacle);
        return search.found;
    }
    explain_hints(&search, team);
    Stmt *whole = team->statement;
    search_statement(&search, is_loop_alone ? &whole : &team->statement->construct.body);
    if (!is_loop_alone &&
        (search.found.plans.count || (!has_trait(team, TRAIT_WITH_LOOP) && reaches_shared_kernel(whole)))) {
        team->is_left_to_host = false;
        plan_variables(&search, team);
    } else if (!is_loop_alone && !search.refusals.count) {
        remark_at(team->where, "this stays on the host: it has no 'for' loop in sight that can run on the GPU");
    }
    EACH (refusal, search.refusals)
        remark_at(refusal.directive->where, "this loop stays on the host%s: %s",
                  is_loop_alone || team->is_left_to_host ? "" : ", on one thread", refusal.reason);
    return search.found;
}
