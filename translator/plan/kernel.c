#include "plan/kernel.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "plan/collisions.h"
#include "plan/plan.h"
#include "rewrite/rewrite.h"
#include "support/diagnostics.h"

enum {
    MOST_THREADS = 1024,
    MOST_THREADS_ALONG_Z = 64,
    DEEPEST_NEST = 6,
    WARP = 32,
    BLOCK_TEAM = 256,
    WIDEST_PACK = 16,
    FEW_TAPS = 4
};

bool needs_runs(const KernelPlan *plan)
{
    EACH (collision, plan->nest.dependences.collisions)
        if (collision.remedy == REMEDY_COPIES)
            return true;
    return has_ordered_reduction(plan->sharings);
}

bool may_meet_nan(const KernelPlan *plan)
{
    bool may = false;
    EACH (sharing, plan->sharings) {
        may |= sharing->selection && sharing->selection->is_unranked;
        EACH (update, sharing->updates)
            may |= update->takes_nan;
    }
    EACH (collision, plan->nest.dependences.collisions)
        may |= collision.update->takes_nan;
    return may;
}

bool has_free_order(const KernelPlan *plan)
{
    bool has = !plan->region.code.recorder && !scan_in(plan->sharings) && !needs_runs(plan) && !may_meet_nan(plan);
    EACH (sharing, plan->sharings)
        has &= !sharing->keeps_last && !sharing->selection;
    // The launch cannot tell whether what is written through links overlaps the rest.
    EACH (link, plan->data.links)
        has &= !link.writes;
    return has;
}

bool packs_need_separate(const KernelPlan *plan)
{
    return plan->packing && (plan->packing->needs_separate || plan->nest.levels.count > plan->nest.promised);
}

const char *packed_kernel_name(const KernelPlan *plan)
{
    return packs_need_separate(plan) ? format("%s_packed", plan->name) : plan->name;
}

bool has_tiled_kernel(const KernelPlan *plan)
{
    return plan->window && (!plan->boxes || is_specialised(plan->boxes));
}

bool has_chosen_shape(const KernelPlan *plan)
{
    return plan->block.count || plan->unroll || find_clause(plan->region.construct->directive, CLAUSE_PER);
}

bool has_lasting_effects(const KernelPlan *plan)
{
    bool has = plan->region.code.recorder;
    EACH (transfer, plan->data.transfers)
        has |= transfer->is_written;
    EACH (link, plan->data.links)
        has |= link.writes;
    return has;
}

bool is_array_access(const Access *access)
{
    return is_shared(access->place) && !is_scalar_variable(access->place) && access->expr->where.file;
}

const Place *read_as_window(const KernelPlan *plan)
{
    const Loop *innermost = LAST(plan->nest.levels).loop;
    const Atom *along_x = plan->nest.levels.items[plan->level_on[0]].loop->counter;
    EACH (access, plan->trace->accesses) {
        Terms offsets = {0};
        if (!is_array_access(access) || is_written(plan->trace, access->place) || !access->offset->origin.on_counters ||
            access->offset->origin.on_loads || !depends_on(access->offset, along_x))
            continue;
        // A loop over taps moves the subscript just as the parallel loop does, also inside a border rule.
        const Term *tap = coefficient_of(access->offset, access->loop->counter),
                   *step = coefficient_of(access->offset, along_x);
        if (access->loop != innermost && tap == step && depends_on(access->offset, access->loop->counter))
            return access->place;
        EACH (other, plan->trace->accesses)
            if (other->place == access->place && step == other->size &&
                coefficient_of(other->offset, along_x) == step && is_invariant(subtract(other->offset, access->offset)))
                PUSH_UNIQUE(offsets, other->offset);
        if (offsets.count >= FEW_TAPS)
            return access->place;
    }
    return NULL;
}

bool finds_own_windows(const Construct *construct)
{
    return (has_trait(construct, TRAIT_STANDARD) || construct->is_weighed) && !construct->is_serial;
}

static void plan_block(KernelPlan *plan)
{
    const Construct *construct = plan->region.construct;
    Exprs sides = clause_arguments(construct, CLAUSE_BLOCK), tile = clause_arguments(construct, CLAUSE_TILE);
    long long threads = 1;
    // Without a window to stage, a tile is the block's shape, as far as a block can have it.
    for (size_t i = tile.count; !find_clause(construct->directive, CLAUSE_BLOCK) && i-- > 0;) {
        long long room = sides.count == 2 && MOST_THREADS / threads > MOST_THREADS_ALONG_Z ? MOST_THREADS_ALONG_Z
                                                                                           : MOST_THREADS / threads;
        long long side = tile.items[i]->constant.integer < room ? tile.items[i]->constant.integer : room;
        PUSH(sides, make_integer(side));
        threads *= side;
    }
    threads = 1;
    EACH (side, sides) {
        long long count = side->kind == EXPR_INTEGER ? side->constant.integer : 1;
        threads *= count > MOST_THREADS ? MOST_THREADS + 1 : count;
        if (threads > MOST_THREADS || (side_at == 2 && count > MOST_THREADS_ALONG_Z))
            error_at(construct->where, "a block can have %d threads at most, and %d along z", MOST_THREADS,
                     MOST_THREADS_ALONG_Z);
        side = evaluated_on_host(&plan->region, side, "threads");
        // Threads along an axis that the nest lacks go to the last one that it has.
        if (side_at < plan->axes)
            PUSH(plan->block, side);
        else if (plan->axes < MAX_AXES)
            LAST(plan->block) = make_binary(OP_MULTIPLY, LAST(plan->block), side);
    }
}

// Neighbouring threads along x take the loop with the smallest stride, so that their accesses coalesce.
static void plan_axes(KernelPlan *plan)
{
    size_t levels = plan->nest.levels.count, *order = arena_allocate(levels * sizeof *order);
    order_by_stride(plan->nest.levels, plan->trace, order);
    plan->axes = levels < MAX_AXES ? levels : MAX_AXES;
    bool has_outermost = false;
    for (size_t axis = 0; axis < plan->axes; axis++) {
        plan->level_on[axis] = order[axis];
        has_outermost |= order[axis] == 0;
    }
    if (!has_outermost)
        plan->level_on[plan->axes - 1] = 0;
}

// A variable that is assigned through a pointer leaves no statement at which to note the iteration.
static void check_last_values(const KernelPlan *plan)
{
    EACH (sharing, plan->sharings)
        EACH (write, sharing->writes)
            if (sharing->keeps_last && write->expr->kind != EXPR_VARIABLE &&
                !CONTAINS(sharing->always_assigned_in, LAST(plan->nest.levels).counted.loop)) {
                error_at(write->expr->where,
                         "only some iterations assign '%s' through this pointer, and its last value is needed",
                         sharing->variable->name);
                advise(plan->region.construct->where, "assign it by name, or declare it inside the loop");
            }
}

static void check_run_time_arrays(const KernelPlan *plan)
{
    EACH (array, plan->trace->sized_at_run_time)
        if (!upper_bound(array->size, facts_on(array->path))) {
            error_at(array->place->variable->where, "the length of '%s' has no bound that is known before the loop",
                     array->place->name);
            advise(plan->region.construct->where, "give it a length that does not depend on the data");
        }
}

// The result of a tile must not depend on how often the code before the inner loops is repeated.
static const char *tiling_obstacle(const KernelPlan *plan)
{
    const Stmt *innermost = LAST(plan->nest.levels).counted.loop;
    EACH (sharing, plan->sharings) {
        bool is_inside = false, is_outside = false;
        EACH (write, sharing->writes) {
            const Loop *loop = write->loop;
            while (loop && loop->statement != innermost)
                loop = loop->outer;
            *(loop ? &is_inside : &is_outside) = true;
        }
        EACH (level, plan->nest.levels)
            is_outside &= level.counted.counter != sharing->variable;
        if (sharing->keeps_last && is_inside && is_outside)
            return format("the last value of '%s' is needed, and two loops assign it", sharing->variable->name);
    }
    if (scan_in(plan->sharings) || needs_runs(plan))
        return "its iterations must be taken in order, for a scan or a function's reduction";
    EACH (side, plan->block)
        if (without_implicit_casts(side)->kind == EXPR_VARIABLE)
            return "its 'block' is not a constant";
    return NULL;
}

static void plan_window(KernelPlan *plan)
{
    const Construct *construct = plan->region.construct;
    const char *reason = tiling_obstacle(plan);
    Window *window = reason ? NULL : find_window(&plan->region, &plan->nest, plan->trace, &reason);
    for (size_t level = window ? window->levels.count : SIZE_MAX; window && level < plan->nest.levels.count; level++) {
        const Sharing *counter = sharing_of(plan->sharings, plan->nest.levels.items[level].counted.counter);
        if (counter && counter->keeps_last) {
            reason = format("the last value of '%s' is needed", counter->variable->name);
            window = NULL;
        }
    }
    // An inner loop that is no part of the window, but could not be spread, is what is left of the image.
    bool lacks_a_side =
        plan->nest.obstacle.message && plan->nest.levels.count == 1 && (!window || !window->patches.count);
    if (window && construct->directive->kind != DIRECTIVE_WINDOW && (window->unstaged || !window->patches.count))
        return;
    if (window && !(lacks_a_side && window->unstaged->kind != PLACE_LINKED) &&
        plan_tiling(construct, window, &plan->tiling, &reason)) {
        plan->window = window;
        plan->boxes = plan_boxes(plan);
        return;
    }
    if (construct->directive->kind != DIRECTIVE_WINDOW)
        return;
    warning_at(construct->where, "this window cannot be tiled, so it runs as 'parallel': %s",
               lacks_a_side ? "its inner loop must run in order" : reason);
    if (lacks_a_side)
        note_at(plan->nest.obstacle.where, "%s", plan->nest.obstacle.message);
}

static NestRequest request_nest(const Construct *construct, bool is_tuned)
{
    Exprs collapse = clause_arguments(construct, CLAUSE_COLLAPSE);
    bool is_window = construct->directive->kind == DIRECTIVE_WINDOW;
    NestRequest request = {collapse.count ? (size_t)collapse.items[0]->constant.integer : 1, .trusts_links = is_window};
    request.infers = is_window || is_tuned;
    bool looks_deeper = is_window || !find_clause(construct->directive, CLAUSE_PER);
    request.most =
        looks_deeper && !construct->is_serial && request.promised < DEEPEST_NEST ? DEEPEST_NEST : request.promised;
    return request;
}

static void plan_inner_loops(KernelPlan *plan, bool is_tuned)
{
    const Construct *construct = plan->region.construct;
    const Clause *per = find_clause(construct->directive, CLAUSE_PER);
    if (plan->window || construct->is_in_order || (per ? equal(per->word.text, "thread") : !is_tuned))
        return;
    plan->teams = plan_teams(plan, per || (!plan->block.count && !construct->is_serial));
    if (per && (equal(per->word.text, "warp") || !plan->block.count))
        plan->members = make_integer(equal(per->word.text, "warp") ? WARP : BLOCK_TEAM);
    else
        EACH (side, plan->block)
            plan->members = plan->members ? make_binary(OP_MULTIPLY, plan->members, side) : side;
    EACH (loop, plan->loops_in_order)
        if (loop.is_declared)
            warning_at(loop.where, "this loop runs in order, despite its directive: %s", loop.reason);
    if (per && !plan->teams)
        warning_at(construct->where, "each iteration gets one thread, as it has no inner loop that a %s can share",
                   per->word.text);
}

static void plan_wide_accesses(KernelPlan *plan)
{
    Levels levels = plan->nest.levels;
    if (plan->window || plan->teams || plan->contraction || plan->region.construct->is_serial ||
        has_chosen_shape(plan) || scan_in(plan->sharings) || needs_runs(plan))
        return;
    if (has_free_order(plan))
        plan->transposition = find_transposition(plan->trace, plan->sharings, levels, plan->level_on[0]);
    if (!plan->transposition && plan->level_on[0] + 1 == levels.count)
        plan->packing =
            find_streams(plan->trace, plan->sharings, &plan->nest.dependences, LAST(levels).loop, WIDEST_PACK);
}

// Whether, in this loop, the two are accessed only at one element a trip, the same in both.
static bool go_together(const Trace *trace, const Loop *loop, const Transfer *a, const Transfer *b)
{
    const Access *first = NULL;
    bool has_a = false, has_b = false, are_alike = true;
    Accesses inside = accesses_inside(trace->accesses, loop);
    EACH (access, inside) {
        bool is_a = same_expression(access->place->pointer, a->pointer),
             is_b = same_expression(access->place->pointer, b->pointer);
        if (!is_a && !is_b)
            continue;
        first = first ? first : access;
        has_a |= is_a;
        has_b |= is_b;
        const Term *stride = coefficient_of(access->offset, loop->counter);
        are_alike &=
            access->offset == first->offset && access->size == first->size && is_invariant(stride) && stride->count;
    }
    return are_alike || !has_a || !has_b;
}

// As in a call of add(a, a, b), which works in place.
static bool are_twins(const KernelPlan *plan, const Transfer *written, const Transfer *other)
{
    const Teams *teams = plan->teams;
    const Scan *scan = scan_in(plan->sharings);
    if (!written->place || !other->place || written == other || plan->window || (scan && scan->needs_separate) ||
        plan->nest.dependences.collisions.count || (teams && teams->has_promoted))
        return false;
    bool are = true;
    EACH (level, plan->nest.levels)
        if (level_at >= plan->nest.promised || plan->region.construct->is_inferred)
            are &= go_together(plan->trace, level.loop, written, other);
    Accesses accesses = accesses_to(plan->trace, other->place);
    EACH (access, accesses)
        are &= is_inside(access->loop, LAST(plan->nest.levels).loop);
    for (size_t i = 0; teams && i < teams->loops.count; i++) {
        const TeamLoop *loop = teams->loops.items[i];
        are &= !scan_in(loop->results) && (loop->is_declared || go_together(teams->trace, loop->loop, written, other));
    }
    return are;
}

static void check_combinations(const KernelPlan *plan)
{
    Location where = plan->region.construct->where;
    if (scan_in(plan->sharings) && needs_runs(plan)) {
        error_at(where, "one loop cannot have both a scan and a reduction by a function");
        advise(where, "make two loops of it");
    }
    if (plan->region.construct->is_inferred && may_meet_nan(plan) && has_lasting_effects(plan))
        error_at(where, "a NaN would make its minimum or maximum depend on the order of the iterations");
}

// Leaves the plan with a trace in which the privates count as local.
static void plan_sharing(KernelPlan *plan)
{
    Region *region = &plan->region;
    region->options.privates = (Vars){0};
    plan->trace = normalize_region(region);
    plan->sharings = find_sharing(region, plan->trace);
    EACH (sharing, plan->sharings)
        if (sharing->role == PRIVATE)
            PUSH(region->options.privates, sharing->variable);
    if (region->options.privates.count)
        plan->trace = trace_code(region->code.body, &region->options);
}

KernelPlan *plan_kernel(const Program *program, const Construct *construct, Tuning tuning)
{
    bool is_tuned = tuning != TUNING_NONE;
    unsigned errors = error_count();
    KernelPlan *plan = NEW(KernelPlan, .tuning = tuning, .is_for_opencl = program->is_for_opencl);
    const Clause *name = find_clause(construct->directive, CLAUSE_NAME);
    plan->name = name ? name->word.text : format("%s_%u", construct->function->name, construct->line);
    Region *region = &plan->region;
    if (!read_region(program, construct, region) || (plan->is_for_opencl && !suits_opencl(construct, &region->code)))
        return NULL;

    plan_sharing(plan);
    if (is_tuned && !construct->is_serial && error_count() == errors &&
        use_sorting_networks(region, plan->trace, false))
        plan_sharing(plan);
    plan->nest = find_nest(region, plan->sharings, plan->trace, request_nest(construct, is_tuned));
    if (error_count() > errors)
        return NULL;

    Exprs unroll = clause_arguments(construct, CLAUSE_UNROLL);
    plan->unroll = unroll.count ? (int)unroll.items[0]->constant.integer : 0;
    plan_collisions(construct, plan->trace, &plan->nest, is_tuned);
    plan_axes(plan);
    plan_block(plan);
    plan->data = plan_transfers(region, plan->sharings, plan->trace);
    check_last_values(plan);
    check_run_time_arrays(plan);
    if (is_tuned && construct->directive->kind == DIRECTIVE_WINDOW && error_count() == errors)
        plan_window(plan);
    if (is_tuned && !plan->window && !construct->is_serial && error_count() == errors)
        plan->contraction = plan_contraction(plan);
    if (is_tuned && finds_own_windows(construct) && !plan->contraction && !plan->data.links.count &&
        error_count() == errors && read_as_window(plan))
        plan_window(plan);
    if (error_count() == errors)
        plan_inner_loops(plan, is_tuned);
    if (is_tuned && error_count() == errors)
        plan_wide_accesses(plan);
    EACH (written, plan->data.transfers)
        EACH (other, plan->data.transfers)
            if (written->is_written && are_twins(plan, written, other))
                PUSH(written->twins, other);
    check_combinations(plan);
    if (error_count() == errors)
        plan->split = plan_split(plan);
    return error_count() > errors ? NULL : plan;
}
