#include "analysis/nest.h"

#include <string.h>

#include "analysis/inner_directives.h"
#include "analysis/scratch.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

enum { FEWEST_TRIPS_TO_SPREAD = 8 };

Places memory_places(Sharings sharings, const Trace *trace)
{
    Places places = {0};
    EACH (place, trace->places)
        if (place->kind != PLACE_VARIABLE || sharing_of(sharings, place->variable)->role == SHARED_MEMORY)
            PUSH(places, place);
    return places;
}

Accesses without_atomics(Accesses accesses)
{
    Accesses plain = {0};
    EACH (access, accesses)
        if (!access->is_atomic)
            PUSH(plain, access);
    return plain;
}

static bool read_level(Stmt *loop, const Trace *trace, Level *level, Objection *obstacle)
{
    if (!match_counted_loop(loop, &level->counted, obstacle))
        return false;
    level->loop = find_loop(trace, loop);
    const Term *last = level->loop ? level->loop->counter->high : NULL;
    level->most_trips =
        last ? plus(upper_bound(last, facts_on(level->loop->path ? level->loop->path->before : NULL)), 1) : NULL;
    if (!last || !is_pure(level->counted.bound) || !is_pure(level->counted.first) || !is_pure(level->counted.step))
        *obstacle = (Objection){loop->where, "its number of trips is not fixed when it starts", NULL};
    else if (!level->most_trips)
        *obstacle = (Objection){loop->where, "its number of trips depends on the data", NULL};
    return !obstacle->message;
}

Levels levels_in(Stmt *loop, const Trace *trace, size_t count)
{
    Levels levels = {0};
    for (Level level = {0}; loop && levels.count < count && read_level(loop, trace, &level, &(Objection){0});) {
        PUSH(levels, level);
        level = (Level){0};
        loop = final_loop(loop->loop.body, &level.prologue);
    }
    return levels;
}

static const char *prologue_obstacle(const Trace *trace, const Level *level, bool is_promised)
{
    const Loop *outer = level->loop->outer;
    EACH (access, trace->accesses)
        if (access->writes && is_shared(access->place) && is_inside(access->loop, outer) &&
            !is_inside(access->loop, level->loop))
            return format("the code before it writes '%s'", access->place->name);
    EACH (loop, trace->loops)
        if (!is_promised && loop->outer == outer && loop != level->loop)
            return "another loop comes before it";
    Stmt *prologue = make_block(level->prologue);
    Functions callees = functions_reached(prologue);
    Stmts all = STMTS(prologue);
    EACH (callee, callees)
        PUSH(all, callee->body);
    Exprs nodes = exprs_in(make_block(all));
    EACH (node, nodes)
        if (node->kind == EXPR_BUILTIN && equal(node->call.name, "gpucc_record"))
            return "the code before it prints";
    Stmts parts = stmts_in(prologue);
    EACH (part, parts)
        if (part->kind == STMT_GOTO || part->kind == STMT_LABEL)
            return "the code before it has a goto";
    return NULL;
}

static const char *variable_obstacle(Sharings sharings, const Trace *trace, const Level *level, bool is_promised)
{
    EACH (sharing, sharings)
        if (sharing->scan && count_mentions(level->loop->outer->statement->loop.body, sharing->variable) !=
                                 count_mentions(level->counted.loop->loop.body, sharing->variable))
            return format("the code before it uses '%s'", sharing->variable->name);
    EACH (place, level->loop->assigned) {
        const Sharing *sharing = sharing_of(sharings, place->variable);
        if (place->variable == level->counted.counter || (sharing && sharing->role != PRIVATE))
            continue;
        bool is_carried = is_scalar_variable(place) ? CONTAINS(level->loop->carried, place)
                                                    : !is_scratch(accesses_to(trace, place), level->loop, !is_promised);
        if (is_carried)
            return format("'%s' carries a value from one trip to the next", place->name);
    }
    // The last contents of a private array are those of the last iteration, which must be easy to tell.
    EACH (sharing, sharings)
        if (sharing->keeps_last && !is_scalar(sharing->variable->type) && !is_invariant(level->loop->counter->high))
            return format("the last contents of '%s' are needed", sharing->variable->name);
    return NULL;
}

static bool is_always_atomic(const Access *access, const Dependences *dependences)
{
    EACH (collision, dependences->collisions)
        if (access->update && collision.update->statement == access->update->statement &&
            collision.unless == truth(false))
            return true;
    return false;
}

// Stores of one value can come in any order, and so can indivisible updates with one operator.
static bool are_order_free(Accesses accesses, const Dependences *known)
{
    EACH (a, accesses)
        EACH (b, accesses) {
            if (!a->writes || !may_be_same_part(a, b))
                continue;
            bool are_alike =
                a->update
                    ? is_same_fold(a->update, b->update) && is_always_atomic(a, known) && is_always_atomic(b, known)
                    : b->writes && is_invariant(a->stored) && a->stored == b->stored && a->size == b->size;
            if (!are_alike)
                return false;
        }
    return true;
}

const char *memory_obstacle(Places places, const Trace *trace, const Loop *loop, const Dependences *known,
                            const Condition **needs)
{
    const Condition *all = *needs;
    EACH (place, places) {
        Accesses accesses = accesses_inside(without_atomics(accesses_to(trace, place)), loop);
        if (!are_order_free(accesses, known))
            all = both(all, separation(accesses, loop));
        if (all == truth(false))
            return format("its trips may touch the same element of '%s'", place->name);
    }
    *needs = all;
    return NULL;
}

static const char *level_obstacle(Sharings sharings, const Trace *trace, const Loop *loop, NestRequest request,
                                  Nest *nest, const Condition **needs)
{
    Places places = memory_places(sharings, trace), unproven = {0};
    const Scan *scan = scan_in(sharings);
    EACH (place, places) {
        Accesses accesses = accesses_to(trace, place);
        EACH (access, accesses)
            if (access->writes && place->kind == PLACE_LINKED && !request.trusts_links)
                return format("the rows of '%s' may overlap others", place->name);
        if (!is_appended_to(scan, place))
            PUSH(unproven, place);
    }
    return memory_obstacle(unproven, trace, loop, &nest->dependences, needs);
}

// Every thread repeats the code before an inner loop, so that must not read what the loop writes.
static const char *repeated_read(Places places, const Trace *trace, const Loop *loop)
{
    EACH (read, trace->accesses)
        EACH (write, trace->accesses)
            if (write->writes && write->place == read->place && CONTAINS(places, read->place) &&
                is_inside(write->loop, loop) && !is_inside(read->loop, loop) && may_be_same_part(write, read))
                return format("the code before it reads '%s'", read->place->name);
    return NULL;
}

static bool has_earlier_parallel_loop(const Trace *trace, const Level *level)
{
    EACH (loop, trace->loops)
        if (is_inside(loop->outer, level->loop->outer) && !is_inside(loop, level->loop) &&
            is_declared_parallel(loop->statement))
            return true;
    return false;
}

static bool add_level(const Region *region, Sharings sharings, const Trace *trace, NestRequest request, Nest *nest)
{
    Level level = {0};
    Stmt *outer = LAST(nest->levels).counted.loop, *loop = final_loop(outer->loop.body, &level.prologue);
    bool is_collapsed = nest->levels.count < request.promised;
    if (!loop) {
        if (is_collapsed)
            nest->obstacle = (Objection){outer->where, "the body of this loop does not end with the next one", NULL};
        return false;
    }
    bool is_promised = is_collapsed || is_declared_parallel(loop);
    if ((!is_promised && !request.infers) || !read_level(loop, trace, &level, &nest->obstacle))
        return false;
    Places places = memory_places(sharings, trace);
    const char *reason = is_declared_in_order(loop) ? "it is declared 'seq'" : NULL;
    if (!reason && !is_collapsed && has_earlier_parallel_loop(trace, &level))
        reason = "another loop comes before it";
    reason = reason ? reason : prologue_obstacle(trace, &level, is_promised);
    reason = reason ? reason : repeated_read(places, trace, level.loop);
    reason = reason ? reason : variable_obstacle(sharings, trace, &level, is_promised);
    if (!reason && !is_promised && !request.takes_short && is_constant(level.most_trips) &&
        constant_part(level.most_trips) < FEWEST_TRIPS_TO_SPREAD)
        reason = "it is short";
    if (!reason && !is_promised)
        reason = level_obstacle(sharings, trace, level.loop, request, nest, &nest->proof_needs);
    if (reason) {
        nest->obstacle = (Objection){loop->where, reason, NULL};
        return false;
    }
    if (is_promised) {
        EACH (place, places)
            find_dependences(is_collapsed ? region->construct : loop->loop.directive, trace,
                             without_atomics(accesses_to(trace, place)), level.loop, &nest->dependences);
        nest->promised += !is_collapsed && nest->promised == nest->levels.count;
    }
    PUSH(nest->levels, level);
    return true;
}

// A nest that has the right form, but cannot be spread, still runs.
static void report_short_nest(const Construct *construct, const Trace *trace, size_t promised, Nest *nest)
{
    Stmt *next = final_loop(LAST(nest->levels).counted.loop->loop.body, &(Stmts){0});
    const Loop *loop = next ? find_loop(trace, next) : NULL;
    bool is_wrong = !next || !match_counted_loop(next, &(CountedLoop){0}, &(Objection){0}) ||
                    (nest->obstacle.message && strstr(nest->obstacle.message, "carries"));
    nest->promised = nest->levels.count;
    if (!is_wrong && !loop)
        return;
    (is_wrong ? error_at : warning_at)(nest->obstacle.where, "'collapse(%zu)' cannot take in this loop: %s", promised,
                                       nest->obstacle.message);
    advise(construct->where, "collapse fewer loops");
}

Nest find_nest(const Region *region, Sharings sharings, const Trace *trace, NestRequest request)
{
    Nest nest = {levels_in(region->code.body, trace, 1), request.promised, .proof_needs = truth(true),
                 .outer_needs = truth(true)};
    if (!nest.levels.count || !is_invariant(nest.levels.items[0].loop->counter->high)) {
        error_at(region->code.body->where, "the loop's body changes its counter or its bound");
        return nest;
    }
    if (region->construct->is_serial)
        return nest;
    Places places = memory_places(sharings, trace);
    EACH (place, places)
        find_dependences(region->construct, trace, without_atomics(accesses_to(trace, place)),
                         nest.levels.items[0].loop, &nest.dependences);
    const char *doubt = region->construct->is_inferred ? level_obstacle(sharings, trace, nest.levels.items[0].loop,
                                                                        request, &nest, &nest.outer_needs)
                                                       : NULL;
    if (doubt)
        error_at(region->code.body->where, "%s", doubt);
    while (nest.levels.count < request.most && add_level(region, sharings, trace, request, &nest)) {
    }
    if (nest.levels.count < request.promised)
        report_short_nest(region->construct, trace, request.promised, &nest);
    return nest;
}
