#include "plan/teams.h"

#include <math.h>

#include "analysis/inner_directives.h"
#include "analysis/interior.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "plan/kernel.h"
#include "plan/plan.h"
#include "rewrite/rewrite.h"
#include "support/arena.h"
#include "support/text.h"

enum { FEWEST_TRIPS = 16, WARP = 32, SECTOR_BYTES = 32, MOST_REWRITES = 16, WIDEST_PACK = 4 };

typedef struct {
    KernelPlan *plan;
    Teams *teams;
    bool infers;
    Sample sample;
} Planner;

// ---- The team's copy of the nest ----

static bool holds_loop(Stmt *code, bool must_be_declared)
{
    Stmts all = stmts_in(with_callees(code));
    EACH (stmt, all)
        if (stmt->kind == STMT_FOR && (!must_be_declared || is_declared_parallel(stmt)))
            return true;
    return false;
}

static bool is_worth_inferring(const Planner *planner, const Loop *loop)
{
    const Term *last =
        loop->counter->high ? upper_bound(loop->counter->high, facts_on(loop->path ? loop->path->before : NULL)) : NULL;
    return planner->infers && !loop->statement->loop.directive && !holds_loop(loop->statement->loop.body, true) &&
           !(is_constant(last) && constant_part(last) + 1 < FEWEST_TRIPS);
}

static bool collect_loop(Stmt *stmt, void *loops)
{
    if (stmt->kind == STMT_FOR)
        PUSH(*(Stmts *)loops, stmt);
    return true;
}

static bool stays_out_of_expressions(Expr *expr, void *context)
{
    (void)expr;
    (void)context;
    return false;
}

// The `for` loops inside the innermost level, outer ones first.
static Stmts inner_loops(const Teams *teams)
{
    Stmts loops = {0};
    walk_stmt(LAST(teams->levels).counted.loop->loop.body,
              &(Visitor){.expr = stays_out_of_expressions, .stmt = collect_loop, .context = &loops});
    return loops;
}

static bool retrace(const Planner *planner, Stmt *copy)
{
    const KernelPlan *plan = planner->plan;
    TraceOptions options = plan->region.options;
    options.lossless = counter_value_in(&plan->region, copy);
    planner->teams->trace = trace_code(copy, &options);
    planner->teams->levels = levels_in(copy, planner->teams->trace, plan->nest.levels.count);
    return planner->teams->levels.count == plan->nest.levels.count;
}

static bool rewrite_one_loop(const Planner *planner)
{
    Teams *teams = planner->teams;
    Stmts loops = inner_loops(teams);
    EACH (statement, loops) {
        const Loop *loop = find_loop(teams->trace, statement);
        if (!loop || !match_counted_loop(statement, &(CountedLoop){0}, &(Objection){0}) ||
            (!is_declared_parallel(statement) && !is_worth_inferring(planner, loop)))
            continue;
        bool is_declared = is_declared_parallel(statement);
        if (compute_steppers(teams->trace, loop))
            return true;
        if (promote_accumulators(teams->trace, loop)) {
            teams->has_promoted |= !is_declared;
            return true;
        }
    }
    return false;
}

static bool copy_nest(const Planner *planner)
{
    Stmt *copy = copy_stmt(planner->plan->region.code.body, NULL);
    // Whatever the members must share out, or must not all do, has to be in the kernel's own text.
    inline_working_helpers(&planner->plan->region, copy);
    if (!retrace(planner, copy))
        return false;
    Stmts loops = inner_loops(planner->teams);
    EACH (loop, loops)
        respell(loop->loop.body, (Vars){0});
    bool is_whole = retrace(planner, copy);
    for (int rewrites = 0; is_whole && rewrites < MOST_REWRITES && rewrite_one_loop(planner); rewrites++)
        is_whole = retrace(planner, copy);
    return is_whole;
}

// ---- Which loops ----

// From one trip to the next, `i % n` mostly moves as i does, and `i / n` stays.
static const Term *usual_stride(const Term *offset, const Atom *counter)
{
    const Term *usual = offset;
    for (size_t i = 0; i < offset->count; i++)
        for (int k = 0; k < MAX_DEGREE && offset->monomials[i].atoms[k]; k++) {
            const Atom *atom = offset->monomials[i].atoms[k];
            bool divides = atom->kind == ATOM_DIVIDE || atom->kind == ATOM_FLOOR_DIVIDE;
            if ((divides || atom->kind == ATOM_REMAINDER) && is_invariant(atom->b) &&
                coefficient_of(atom->a, counter) == constant(1))
                usual = substitute(usual, atom, divides ? constant(0) : term_of(counter));
        }
    return coefficient_of(usual, counter);
}

// The sectors that a warp touches in the loop, where its threads have neighbouring trips of `along`.
static double cost_of(const Planner *planner, const Loop *loop, const Loop *along)
{
    double cost = 0;
    Accesses accesses = accesses_inside(planner->teams->trace->accesses, loop);
    EACH (access, accesses) {
        if (!is_shared(access->place) || is_scalar_variable(access->place))
            continue;
        const Term *stride = usual_stride(access->offset, along->counter);
        double bytes = is_invariant(stride) ? fabs(sample_value(&planner->sample, stride)) : SECTOR_BYTES;
        // What an inner loop does not move costs little beside what it does.
        double weight =
            depends_on(access->offset, access->loop->counter) ? access->loop->depth - loop->depth + 1 : 0.25;
        cost += weight * fmin(fmax(bytes * WARP / SECTOR_BYTES, 1), WARP);
    }
    return cost;
}

static TeamLoop *try_loop(const Planner *planner, const Loop *loop, Objection *objection)
{
    return match_team_loop(planner->teams->trace, loop, planner->plan->sharings, &planner->plan->nest.dependences,
                           objection);
}

static bool has_far_better_loop_inside(const Planner *planner, const Loop *loop)
{
    Stmts loops = inner_loops(planner->teams);
    EACH (statement, loops) {
        const Loop *inner = find_loop(planner->teams->trace, statement);
        if (inner && inner != loop && is_inside(inner, loop) && is_worth_inferring(planner, inner) &&
            2 * cost_of(planner, inner, inner) < cost_of(planner, inner, loop) &&
            try_loop(planner, inner, &(Objection){0}))
            return true;
    }
    return false;
}

static void choose_loops(const Planner *planner)
{
    Teams *teams = planner->teams;
    Stmts loops = inner_loops(teams), taken = {0};
    EACH (statement, loops) {
        const Loop *loop = find_loop(teams->trace, statement);
        bool is_declared = is_declared_parallel(statement);
        if (!loop || (CONTAINS(taken, statement) && (!is_declared || is_collapsed_into_outer(statement))))
            continue;
        Objection objection = {statement->where, NULL, NULL};
        if (CONTAINS(taken, statement))
            objection.message = "the team already shares a loop around it";
        else if (is_declared_in_order(statement))
            objection.message = "it is declared 'seq'";
        else if (!is_declared && !is_worth_inferring(planner, loop))
            objection.message = holds_loop(statement->loop.body, true) ? "it holds a 'loop' directive"
                                : planner->infers                      ? "it is short"
                                                                       : "it has no 'loop' directive";
        else if (!is_declared && has_far_better_loop_inside(planner, loop))
            objection.message = "a loop inside it reads memory in a better order";
        TeamLoop *shared = objection.message ? NULL : try_loop(planner, loop, &objection);
        if (!shared) {
            PUSH(planner->plan->loops_in_order,
                 (LoopInOrder){statement->where, objection.message, is_declared && !CONTAINS(taken, statement)});
            continue;
        }
        PUSH(teams->loops, shared);
        taken = stmts_in(statement);
    }
}

static Stmt *statement_without_runner(const Teams *teams, Stmt *stmt)
{
    Runner runner = stmt ? duty_of(teams, stmt).runner : RUN_BY_ALL;
    if (runner != RUN_IN_PARTS)
        return runner == RUN_BY_NONE ? stmt : NULL;
    Stmts parts = stmt->kind == STMT_BLOCK ? stmt->block
                  : stmt->kind == STMT_IF  ? STMTS(stmt->branch.then, stmt->branch.otherwise)
                                           : STMTS(stmt->loop.body);
    EACH (part, parts) {
        Stmt *found = statement_without_runner(teams, part);
        if (found)
            return found;
    }
    return NULL;
}

static const char *team_obstacle(const Planner *planner)
{
    const Teams *teams = planner->teams;
    EACH (variable, teams->variables) {
        const Sharing *sharing = sharing_of(teams->sharings, variable);
        if (sharing && sharing->keeps_last)
            return format("the last contents of '%s' are needed", variable->name);
    }
    Stmt *stuck = statement_without_runner(teams, teams->levels.items[0].counted.loop->loop.body);
    if (!stuck)
        return NULL;
    return stuck->where.file ? format("a team cannot share out the effects of line %u", location_line(stuck->where))
                             : "a team cannot share out the effects around it";
}

// ---- How many threads ----

// The code before the loop is run by every team that shares it, so that must have no effects.
static const TeamLoop *splittable_loop(const Teams *teams, Stmt *body)
{
    const TeamLoop *loop = teams->loops.items[0];
    if (teams->loops.count > 1 || teams->variables.count || scan_in(loop->results) ||
        has_ordered_reduction(loop->results) || has_ordered_reduction(teams->sharings) ||
        calls_builtin(teams->trace->code, "gpucc_record"))
        return NULL;
    // A team that stops after its part would pass for the last to assign them.
    EACH (sharing, teams->sharings)
        if (sharing->keeps_last)
            return NULL;
    Stmts statements = statements_of(body);
    EACH (stmt, statements) {
        Stmts inside = stmts_in(stmt);
        if (stmt == loop->loop->statement)
            return loop;
        if (stmt->kind == STMT_BLOCK && CONTAINS(inside, loop->loop->statement))
            return splittable_loop(teams, stmt);
        EACH (part, inside) {
            Duty duty = duty_of(teams, part);
            if (duty.runner != RUN_BY_ALL && part->kind != STMT_BLOCK)
                return NULL;
        }
        // A team that comes late must take the same way, whatever the others have written by then.
        if (loop->has_effects && duty_of(teams, stmt).reads)
            return NULL;
    }
    return NULL;
}

static void measure(const Planner *planner)
{
    Teams *teams = planner->teams;
    const Loop *across = teams->levels.items[planner->plan->level_on[0]].loop;
    bool is_bounded = true;
    EACH (shared, teams->loops) {
        const Loop *loop = shared->loop, *innermost = find_loop(teams->trace, LAST(shared->counted).loop);
        teams->member_cost += cost_of(planner, loop, innermost);
        teams->thread_cost += cost_of(planner, loop, across);
        const Term *trips = constant(1);
        for (const Loop *level = innermost; level != loop->outer; level = level->outer)
            trips = multiply(
                trips, plus(upper_bound(level->counter->high, facts_on(level->path ? level->path->before : NULL)), 1));
        is_bounded &= trips != NULL;
        teams->trips = teams->trips && trips ? extreme(ATOM_MAX, teams->trips, trips, NULL) : trips;
        Accesses accesses = trips ? (Accesses){0} : accesses_inside(teams->trace->accesses, loop);
        EACH (access, accesses)
            if (!teams->walked && is_shared(access->place) && access->place->pointer &&
                coefficient_of(access->offset, loop->counter) == access->size)
                teams->walked = access->place;
    }
    teams->trips = is_bounded ? teams->trips : NULL;
    // In OpenCL 1.2, one work-group need not see what another has written.
    if (!planner->plan->is_for_opencl)
        teams->splittable = splittable_loop(teams, LAST(teams->levels).counted.loop->loop.body);
}

bool trips_adjoin(const Teams *teams)
{
    return 4 * teams->member_cost < 3 * teams->thread_cost;
}

bool iterations_adjoin(const Teams *teams)
{
    return 4 * teams->thread_cost < 3 * teams->member_cost;
}

static void choose_packs(const Planner *planner)
{
    Teams *teams = planner->teams;
    EACH (loop, teams->loops) {
        if (!trips_adjoin(teams) || has_chosen_shape(planner->plan) || loop->counted.count > 1 ||
            loop->loop->statement->loop.unroll || scan_in(loop->results) || has_ordered_reduction(loop->results))
            continue;
        const Packing *packing =
            find_streams(teams->trace, teams->sharings, &planner->plan->nest.dependences, loop->loop, WIDEST_PACK);
        loop->packing = packing && !packing->needs_separate ? packing : NULL;
    }
}

static void keep_in_order(KernelPlan *plan, Stmt *code, const char *reason)
{
    Stmts all = stmts_in(with_callees(code));
    EACH (stmt, all)
        if (stmt->kind == STMT_FOR && is_declared_parallel(stmt) && !is_collapsed_into_outer(stmt))
            PUSH(plan->loops_in_order, (LoopInOrder){stmt->where, reason, true});
}

Teams *plan_teams(KernelPlan *plan, bool infers)
{
    Stmt *body = LAST(plan->nest.levels).counted.loop->loop.body;
    if (!holds_loop(body, !infers))
        return NULL;
    Teams *teams = NEW(Teams, .sharings = plan->sharings, .needs = truth(true));
    Planner planner = {plan, teams, .infers = infers};
    const char *obstacle = scan_in(plan->sharings) ? "the loop around it is a scan" : NULL;
    if (plan->is_for_opencl && calls_builtin(with_callees(body), "gpucc_record_and_stop"))
        obstacle = "it may stop the program, and in OpenCL the rest of a team would wait for ever";
    EACH (collision, plan->nest.dependences.collisions)
        obstacle = collision.remedy == REMEDY_COPIES
                       ? format("'%s' must meet its values in order", collision.place->name)
                       : obstacle;
    if (obstacle || !copy_nest(&planner)) {
        keep_in_order(plan, body, obstacle ? obstacle : "its helpers cannot be inlined");
        return NULL;
    }
    planner.sample = typical_sample(teams->levels, teams->trace);
    choose_loops(&planner);
    Functions callees = functions_reached(teams->trace->code);
    EACH (callee, callees)
        keep_in_order(plan, callee->body, "its function cannot be inlined here");
    teams->is_inferred = teams->has_promoted;
    EACH (loop, teams->loops) {
        teams->is_inferred |= !loop->is_declared || (scan_in(loop->results) && scan_in(loop->results)->needs_separate);
        teams->needs = both(teams->needs, loop->needs);
        EACH (variable, loop->team_variables)
            PUSH_UNIQUE(teams->variables, variable);
    }
    obstacle = teams->loops.count ? team_obstacle(&planner) : NULL;
    EACH (loop, teams->loops)
        if (obstacle)
            PUSH(plan->loops_in_order, (LoopInOrder){loop->loop->statement->where, obstacle, loop->is_declared});
    if (obstacle || !teams->loops.count)
        return NULL;
    measure(&planner);
    choose_packs(&planner);
    return teams;
}
