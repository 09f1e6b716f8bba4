#include "emit/remarks.h"

#include <string.h>

#include "analysis/spell.h"
#include "emit/advice.h"
#include "emit/cuda.h"
#include "emit/split_remarks.h"
#include "ir/walk.h"
#include "plan/kernel.h"
#include "support/diagnostics.h"

enum { LONGEST_SECTION = 100 };

static const char *term_text(const Term *term)
{
    return print_host_expression(spell_small_term(term));
}

static const char *side_text(const Term *side)
{
    return format(is_constant(side) ? "%s" : "(%s)", term_text(side));
}

static const char *counter_name(const KernelPlan *plan, size_t level)
{
    return level ? plan->nest.levels.items[level].counted.counter->name : plan->region.written.counter->name;
}

static bool may_need_no_plain_kernel(const KernelPlan *plan)
{
    return has_tiled_kernel(plan) || (plan->packing && !equal(packed_kernel_name(plan), plan->name));
}

static void explain_plain_threads(const KernelPlan *plan)
{
    Strings axes = {0};
    for (size_t axis = 0; axis < plan->axes; axis++)
        PUSH(axes, format("'%s' along %c", counter_name(plan, plan->level_on[axis]), "xyz"[axis]));
    if (!plan->teams || plan->teams->is_inferred)
        remark_at(plan->region.construct->where, "kernel '%s' has a thread for each iteration: %s", plan->name,
                  join(axes, ", "));
}

void explain_fall_back(const KernelPlan *plan)
{
    if (may_need_no_plain_kernel(plan))
        explain_plain_threads(plan);
}

static void explain_threads(const KernelPlan *plan)
{
    const Nest *nest = &plan->nest;
    Location where = plan->region.construct->where;
    if (plan->region.construct->is_serial) {
        if (!plan->teams)
            remark_at(where, "kernel '%s' runs this on one thread", plan->name);
        return;
    }
    if (plan->region.construct->is_inferred)
        remark_at(where, "this loop is proven parallel; the launch checks that no arrays overlap");
    EACH (loop, plan->region.construct->fused)
        if (loop_at)
            remark_at(loop->where,
                      "this loop is fused into kernel '%s', as it has the same range, and uses only what the same "
                      "iteration wrote",
                      plan->name);
    if (scan_in(plan->sharings))
        remark_at(where, "kernel '%s' has a block for each tile of consecutive iterations, as a scan needs",
                  plan->name);
    else if (needs_runs(plan) && !plan->teams)
        remark_at(where,
                  "kernel '%s' has a thread for each run of consecutive iterations, as the function need not commute",
                  plan->name);
    else if (!may_need_no_plain_kernel(plan))
        explain_plain_threads(plan);
    if (plan->unroll > 1)
        remark_at(where, "each thread takes %d trips at a time, as 'unroll' asks", plan->unroll);
    EACH (level, nest->levels)
        if (level_at >= nest->promised)
            remark_at(level.counted.loop->where,
                      "the loop over '%s' is parallel too, as no two of its trips touch the same "
                      "element; the launch checks that no arrays overlap",
                      counter_name(plan, level_at));
    bool is_explained = plan->teams || plan->loops_in_order.count;
    if (nest->obstacle.message && !is_explained)
        remark_at(nest->obstacle.where, "this loop runs in order in each thread: %s", nest->obstacle.message);
    EACH (loop, plan->loops_in_order)
        remark_at(loop.where, "this loop runs in order in each thread: %s", loop.reason);
}

static const char *quoted_names(Vars variables)
{
    Strings names = {0};
    EACH (variable, variables)
        PUSH(names, format("'%s'", variable->name));
    return join(names, ", ");
}

static void explain_result(Location where, const Sharing *sharing)
{
    const char *name = sharing->variable->name;
    if (sharing->fold == FOLD_FUNCTION)
        remark_at(where, "'%s' is reduced by '%s', which meets the values in their sequential order", name,
                  sharing->updates.items[0]->combiner->name);
    else if (sharing->role == REDUCTION)
        remark_at(where, "'%s' is a '%s' reduction, %s", name, fold_spelling(sharing->fold),
                  sharing->is_declared ? "as declared" : "as the loop only accumulates into it");
    else if (leads_selection(sharing))
        remark_at(where, "a selection keeps the best candidate's %s, with ties as in the sequential loop",
                  quoted_names(sharing->selection->variables));
    else if (sharing->role == SCANNED)
        remark_at(where,
                  "'%s' is a '%s' scan, as the loop reads its running value, and what is added does not depend on that",
                  name, fold_spelling(sharing->fold));
    if (!sharing->scan || sharing->scan->totals.items[0]->variable != sharing->variable)
        return;
    EACH (place, sharing->scan->appended)
        remark_at(where, "the stores to '%s' are a compaction, and keep the sequential order", place->name);
    if (sharing->scan->compacted)
        remark_at(where, "'%s' is compacted in place, so the kernel reads a copy of it",
                  sharing->scan->compacted->name);
}

static void explain_packs(Location where, const char *whose, const Packing *packing)
{
    Strings names = {0};
    EACH (stream, packing->streams)
        PUSH_UNIQUE(names, intern(format("'%s'", stream->place->name)));
    remark_at(where, "each thread of %s takes %d consecutive trips at a time, with one wide access to %s", whose,
              packing->width, join(names, ", "));
}

static void explain_transposition(const KernelPlan *plan)
{
    const Transposition *transposition = plan->transposition;
    remark_at(plan->region.construct->where,
              "'%s' lies along '%s', so kernel '%s_turned' reads it that way, and turns each tile in shared memory",
              transposition->reads.items[0]->place->name, counter_name(plan, transposition->level_on[1]), plan->name);
}

static void explain_teams(const KernelPlan *plan)
{
    const Teams *teams = plan->teams;
    Location where = plan->region.construct->where;
    const char *size =
        plan->members ? "of the size that the directive gives"
        : trips_adjoin(teams)
            ? "sized at the launch so that it reads along memory, as neighbouring trips of the inner loop do"
            : "when the launch finds too few iterations to fill the GPU";
    remark_at(where, "kernel '%s_teams' has a team of threads for each iteration, %s", plan->name, size);
    EACH (loop, teams->loops) {
        Location at = loop->loop->statement->where;
        remark_at(at, "the team shares the loop over '%s', %s", loop->counted.items[0].counter->name,
                  loop->is_declared ? "as declared"
                                    : "which is proven parallel; the launch checks that no arrays overlap");
        if (loop == teams->splittable && !plan->members)
            remark_at(at, "if iterations are few and this loop is long, several teams take a part of it each");
        EACH (result, loop->results) {
            explain_result(at, result);
            if (result->keeps_last)
                remark_at(at, "'%s' keeps its value from the last trip that assigns it", result->variable->name);
        }
        if (loop->packing)
            explain_packs(at, "the team", loop->packing);
        if (loop->may_meet_nan)
            remark_at(at, "if it meets a NaN, which would make the order matter, it is run again in order");
    }
    if (teams->variables.count)
        remark_at(where, "each team has one copy of %s, in shared memory if that has room",
                  quoted_names(teams->variables));
}

static void explain_collision(const Collision *collision)
{
    const char *remedy =
        collision->unless == truth(false)
            ? "this is atomic"
            : format("this is atomic unless %s", print_host_expression(spell_condition(collision->unless)));
    if (collision->remedy == REMEDY_BINS)
        remedy = "each block gathers its updates in shared memory if the array fits there, and they are atomic";
    else if (collision->remedy == REMEDY_RUNNING)
        remedy = "each thread gathers its updates in a register, and makes one atomic update";
    else if (collision->remedy == REMEDY_COPIES)
        remedy = "each thread has a copy of the array, and the copies are joined in order";
    remark_at(collision->update->statement->where, "iterations may update the same element of '%s', so %s",
              collision->place->name, remedy);
}

static void explain_variables(const KernelPlan *plan)
{
    Location where = plan->region.construct->where;
    EACH (stand_in, plan->region.stand_ins)
        remark_at(stand_in.variable->where, "all iterations share %s, which the kernel keeps in the variable '%s'",
                  print_host_expression(stand_in.object), stand_in.variable->name);
    EACH (network, plan->region.networks)
        if (network.counts)
            remark_at(where,
                      "the search through '%s' is proven to find a rank of its %d values, so a sorting network in "
                      "registers takes its place",
                      network.counts->name, network.count);
        else
            remark_at(where,
                      "the code that rearranges '%s' is proven to sort what is read of its %d elements, so a sorting "
                      "network in registers takes its place",
                      network.array->name, network.count);
    EACH (move, plan->region.moves)
        if (move.is_final)
            remark_at(where, "'%s' is computed from the counter, as each iteration moves it by the same step",
                      move.variable->name);
    EACH (sharing, plan->sharings) {
        explain_result(where, sharing);
        if (sharing->role == PRIVATE && sharing->variable != plan->region.written.counter)
            remark_at(where, "'%s' is private, %s%s", sharing->variable->name,
                      sharing->is_declared ? "as declared" : "as each iteration writes it before reading it",
                      sharing->keeps_last ? "; its last value is kept" : "");
    }
    EACH (collision, plan->nest.dependences.collisions)
        explain_collision(&collision);
    EACH (hazard, plan->nest.dependences.hazards)
        remark_at(where, "the launch checks that iterations do not meet in '%s'; if they do, the host runs the loop",
                  hazard.place->name);
}

static const char *direction(bool reads, bool writes, bool overwrites)
{
    if (!writes)
        return "goes in, as it is only read";
    if (reads)
        return "goes in and comes back, as it is read and written";
    return overwrites ? "only comes back, as all of it is written"
                      : "goes in and comes back, as parts of it may not be written";
}

// The `data` directive around the loop that names this array, or NULL.
static const Construct *keeper_of(const Construct *loop, const Transfer *transfer)
{
    Stmts all = stmts_in(loop->function->body);
    EACH (stmt, all) {
        const Construct *data = stmt->kind == STMT_CONSTRUCT ? stmt->construct.construct : NULL;
        if (!data || data->directive->kind != DIRECTIVE_DATA || !stmt->construct.body)
            continue;
        Stmts inside = stmts_in(stmt->construct.body);
        EACH (operand, data->operands)
            if (CONTAINS(inside, loop->statement) &&
                same_expression(without_implicit_casts(operand.base), without_implicit_casts(transfer->pointer)))
                return data;
    }
    return NULL;
}

static void explain_data(const KernelPlan *plan)
{
    Location where = plan->region.construct->where;
    EACH (transfer, plan->data.transfers) {
        const Construct *keeper = keeper_of(plan->region.construct, transfer);
        if (keeper) {
            remark_at(where, "'%s' stays on the GPU, under the '%s' directive of line %u", transfer->name,
                      keeper->directive->name + strlen("gpu "), keeper->line);
            continue;
        }
        EACH (range, transfer->ranges) {
            if (range.is_last_resort)
                continue;
            const char *part = format("the whole object that '%s' points into", transfer->name);
            if (range.end)
                part = format("%s%s%s[%s:%s]", range.is_bound ? "at most " : "",
                              transfer->unit == 1 && transfer->pointer->type->element->size != 1 ? "the bytes " : "",
                              transfer->name, term_text(range.first), term_text(subtract(range.end, range.first)));
            if (strlen(part) > LONGEST_SECTION)
                part = format("the part of '%s' that the subscripts can reach", transfer->name);
            remark_at(where, "%s %s", part, direction(range.reads, range.writes, range.overwrites));
        }
    }
    EACH (link, plan->data.links)
        if (link.is_stored)
            remark_at(where, "pointers that the kernel stores in '%s' come back as host pointers", link.name);
        else
            remark_at(where, "each object that '%s' points into %s", link.name,
                      direction(link.reads, link.writes, false));
}

static void explain_window(const KernelPlan *plan)
{
    Location where = plan->region.construct->where;
    const Window *window = plan->window;
    const Tiling *tiling = &plan->tiling;
    Strings sides = {0}, threads = {0};
    int each = 1;
    for (size_t axis = 0; axis < window->levels.count; axis++) {
        PUSH(sides, format("%d", tile_side(tiling, axis)));
        PUSH(threads, format("%d", tiling->threads[axis]));
        each *= tiling->each[axis];
    }
    remark_at(where, "kernel '%s_tiled' has %s threads for each tile of %s iterations, %d to a thread%s", plan->name,
              join(threads, " x "), join(sides, " x "), each,
              tiling->unrolls_each ? ", unrolled so that they share registers" : "");
    EACH (patch, window->patches) {
        Strings sizes = {0};
        for (size_t axis = 0; axis < window->levels.count; axis++)
            PUSH(sizes, side_text(patch.size[axis]));
        remark_at(where,
                  "each iteration reads a window of %s elements of '%s', which a tile loads once into shared memory",
                  join(sizes, " x "), patch.place->name);
    }
    if (window->unstaged)
        remark_at(where,
                  "the window of '%s' is reused through registers and the cache, as it is no box in one array that the "
                  "loop only reads",
                  window->unstaged->name);
    if (window->margins.count)
        remark_at(where, "tiles in the interior run without the border tests");
    if (!is_constant(tiling->shared_bytes))
        remark_at(where, "a window whose tile needs over %d KB of shared memory runs as kernel '%s'",
                  SHARED_MEMORY_BYTES >> 10, plan->name);
}

static void explain_box(const KernelPlan *plan, const BoxVariant *variant)
{
    const Box *box = variant->box;
    Strings values = {0};
    Vars results = {0};
    EACH (entry, variant->known)
        PUSH(values, format("'%s' is %lld", entry.variable->name, entry.value));
    EACH (accumulator, box->accumulators)
        PUSH(results, accumulator.variable);
    const char *method =
        box->kind == BOX_COUNTED
            ? format("keeps '%s' in shared memory, and slides it down the image", box->histogram.array->name)
        : box->kind == BOX_RANKED
            ? format("finds the ranks that are read of '%s' with a network whose work neighbouring iterations share%s",
                     box->array->name, box->place->element->size <= 2 ? ", for two pixels at a time" : "")
            : format("computes %s along the rows and then down the columns%s", quoted_names(results),
                     variant->edges ? ", on the border too" : "");
    remark_at(plan->region.construct->where,
              "%seach iteration uses a whole box of %s x %s elements of '%s', so kernel '%s' %s",
              values.count ? format("when %s, ", join(values, " and ")) : "", side_text(box->size[0]),
              side_text(box->size[1]), box->place->name, box_kernel_name(plan, variant), method);
}

static const char *counters_on(const KernelPlan *plan, Side side)
{
    Strings names = {0};
    EACH (axis, plan->contraction->found->axes)
        if (axis.side == side)
            PUSH(names, format("'%s'", axis_at ? axis.counted.counter->name : counter_name(plan, 0)));
    return names.count ? join(names, " and ") : NULL;
}

static void explain_contraction(const KernelPlan *plan)
{
    const Contraction *contraction = plan->contraction->found;
    Location where = plan->region.construct->where;
    const char *batch = counters_on(plan, SIDE_BATCH);
    if (plan->contraction->is_reordered)
        remark_at(where, "the loop over %s can go innermost, as the loop that it holds is proven parallel",
                  counters_on(plan, SIDE_STEPS));
    remark_at(where,
              "kernel '%s_contracted' computes the loop over %s in tiles of %s by %s%s, with the operands in shared "
              "memory and the totals in registers; it runs unless a side is short",
              plan->name, counters_on(plan, SIDE_STEPS), counters_on(plan, SIDE_ROWS), counters_on(plan, SIDE_COLUMNS),
              batch ? format(" for each %s", batch) : "");
    if (is_swept(contraction))
        remark_at(where, "each thread then takes the totals of one %s in their order", counters_on(plan, SIDE_ROWS));
    if (plan->contraction->may_call_library)
        remark_at(where, "it is a matrix product, which cuBLAS computes if it is large; --no-libs prevents that");
}

void explain_kernel(const KernelPlan *plan)
{
    if (plan->contraction)
        explain_contraction(plan);
    for (size_t i = 0; plan->boxes && i < plan->boxes->variants.count; i++)
        explain_box(plan, &plan->boxes->variants.items[i]);
    if (has_tiled_kernel(plan))
        explain_window(plan);
    if (plan->transposition)
        explain_transposition(plan);
    explain_threads(plan);
    if (plan->teams)
        explain_teams(plan);
    if (plan->packing)
        explain_packs(plan->region.construct->where, format("kernel '%s'", packed_kernel_name(plan)), plan->packing);
    explain_variables(plan);
    explain_data(plan);
    explain_split(plan);
    advise_on_speed(plan);
}
