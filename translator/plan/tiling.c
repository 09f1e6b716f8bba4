#include "plan/tiling.h"

#include "ir/walk.h"

enum { MOST_UNROLLED_TAPS = 256, MOST_UNROLLED_WORK = 1024, LARGEST_TILE_SIDE = 1 << 16, ALIGNMENT = 16 };

int tile_side(const Tiling *tiling, size_t axis)
{
    return tiling->threads[axis] * tiling->each[axis];
}

const Term *staged_side(const Tiling *tiling, const Patch *patch, size_t axis)
{
    return add(times(patch->pace[axis], tile_side(tiling, axis) - 1), patch->size[axis]);
}

static const Term *staged_bytes(const Tiling *tiling, const Patch *patch, size_t axes)
{
    const Term *bytes = constant(patch->place->element->size);
    for (size_t axis = 0; axis < axes; axis++)
        bytes = multiply(bytes, staged_side(tiling, patch, axis));
    return bytes;
}

// How many times the deepest statement in the loop runs; 0 if that is not a constant.
static long long constant_work(const Trace *trace, const Loop *loop)
{
    long long deepest = 1;
    EACH (inner, trace->loops)
        if (inner->outer == loop) {
            long long work = constant_work(trace, inner);
            deepest = work && deepest ? (work > deepest ? work : deepest) : 0;
        }
    const Term *last = loop->counter->high;
    bool is_short = is_constant(last) && constant_part(last) >= 0 && constant_part(last) < MOST_UNROLLED_TAPS;
    return is_short && deepest <= MOST_UNROLLED_TAPS ? deepest * (constant_part(last) + 1) : 0;
}

// Returns the work in one iteration, if it is constant and can all be unrolled; else 0.
static long long plan_unrolling(const Window *window, Tiling *tiling)
{
    long long total = 1;
    const Loop *innermost = LAST(window->levels).loop;
    Stmts own = stmts_in(window->loop);
    EACH (loop, window->trace->loops) {
        if (loop == innermost || !is_inside(loop, innermost))
            continue;
        long long work = constant_work(window->trace, loop);
        bool reads_window = false;
        EACH (access, window->trace->accesses)
            reads_window |= is_shared(access->place) && is_inside(access->loop, loop);
        if (work && work <= MOST_UNROLLED_TAPS && reads_window && CONTAINS(own, loop->statement))
            PUSH(tiling->unrolled, loop->statement);
        if (loop->outer == innermost)
            total = total && work && work <= MOST_UNROLLED_TAPS ? total + work : 0;
    }
    return total;
}

static int largest_divisor(long long number, int most)
{
    while (number % most)
        most--;
    return most;
}

static bool apply_clauses(const Construct *construct, size_t axes, Tiling *tiling)
{
    Exprs block = clause_arguments(construct, CLAUSE_BLOCK), tile = clause_arguments(construct, CLAUSE_TILE);
    for (size_t axis = 0; block.count && axis < axes; axis++)
        tiling->threads[axis] = axis < block.count ? (int)block.items[axis]->constant.integer : 1;
    Exprs unroll = clause_arguments(construct, CLAUSE_UNROLL);
    for (size_t axis = 0; unroll.count && axis < axes; axis++)
        tiling->each[axis] = axis + 1 == axes ? (int)unroll.items[0]->constant.integer : 1;
    for (size_t axis = 0; axis < axes && axis < tile.count; axis++) {
        long long side = tile.items[tile.count - 1 - axis]->constant.integer;
        if (side > LARGEST_TILE_SIDE)
            return false;
        tiling->threads[axis] = largest_divisor(side, tiling->threads[axis]);
        tiling->each[axis] = (int)side / tiling->threads[axis];
    }
    return true;
}

static const Term *total_bytes(const Window *window, const Tiling *tiling)
{
    const Term *total = constant(0);
    EACH (patch, window->patches)
        total = add(plus(total, patch_at ? ALIGNMENT : 0), staged_bytes(tiling, &patch, window->levels.count));
    return total;
}

// Halves the tile along its last axis that can be.
static bool shrink(Tiling *tiling, size_t axes)
{
    for (size_t axis = axes; axis-- > 0;)
        if (tiling->each[axis] > 1) {
            tiling->each[axis] /= 2;
            return true;
        }
    return false;
}

bool plan_tiling(const Construct *construct, const Window *window, Tiling *tiling, const char **reason)
{
    static const Tiling shapes[MAX_AXES] = {{.threads = {256, 1, 1}, .each = {4, 1, 1}},
                                            {.threads = {32, 4, 1}, .each = {1, 8, 1}},
                                            {.threads = {32, 8, 1}, .each = {1, 1, 4}}};
    size_t axes = window->levels.count;
    *tiling = shapes[axes - 1];
    long long work = plan_unrolling(window, tiling);
    // Nothing is shared between planes that the window does not reach across, such as channels.
    bool is_flat = axes == MAX_AXES && window->patches.count;
    EACH (patch, window->patches)
        is_flat &= axes == MAX_AXES && patch.size[2] == constant(1);
    for (size_t axis = 0; is_flat && axis < MAX_AXES; axis++) {
        tiling->threads[axis] = shapes[1].threads[axis];
        tiling->each[axis] = shapes[1].each[axis];
    }
    // A wider tile has less halo, and more loads in flight.
    if (work && 2 * work * tiling->each[1] <= MOST_UNROLLED_WORK && tiling->each[1] > 1)
        tiling->each[0] = 2;
    // A heavy iteration gains nothing from its neighbours' registers, and needs more threads to hide its latency.
    if (!work && tiling->each[1] > 1) {
        tiling->threads[1] *= 2;
        tiling->each[1] /= 2;
    }
    *reason = "its tile does not fit in shared memory";
    if (!apply_clauses(construct, axes, tiling))
        return false;
    tiling->shared_bytes = total_bytes(window, tiling);
    while (is_constant(tiling->shared_bytes) && constant_part(tiling->shared_bytes) > SHARED_MEMORY_BYTES) {
        if (!shrink(tiling, axes))
            return false;
        tiling->shared_bytes = total_bytes(window, tiling);
    }
    tiling->unrolls_each = work && work * tiling->each[0] * tiling->each[1] * tiling->each[2] <= MOST_UNROLLED_WORK;
    return true;
}
