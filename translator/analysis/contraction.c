#include "analysis/contraction.h"

#include <stdlib.h>

#include "analysis/inner_directives.h"
#include "analysis/streams.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/text.h"

// The least sizes are those of gpucc_suits_tiles.
enum { MOST_LEVELS = 4, LARGEST_CELL = 16, MOST_FACTOR_BYTES = 32, SHORTEST_SIDE = 8, FEWEST_STEPS = 4 };

bool is_swept(const Contraction *contraction)
{
    return contraction->axes.count > contraction->levels.count + 1;
}

// ---- Factors ----

typedef struct {
    Contraction *contraction;
    Exprs certain, doubtful; // the factors that each step evaluates, and those that only some do
} Cutter;

// A bit for each side whose counters it names.
static unsigned sides_of(const Contraction *contraction, Expr *expr)
{
    unsigned sides = 0;
    EACH (axis, contraction->axes)
        sides |= mentions(expr, axis.counted.counter) ? 1U << axis.side : 0;
    return sides & ~(1U << SIDE_BATCH);
}

static const char *name_for(Expr *value, const char *side)
{
    Exprs parts = subexpressions(value);
    EACH (part, parts)
        if (part->kind == EXPR_MEMBER || (part->kind == EXPR_VARIABLE && !is_arithmetic(part->type)))
            return format("%s_of_%s", part->kind == EXPR_MEMBER ? part->member.field->name : part->variable->name,
                          side);
    return format("value_of_%s", side);
}

static void take_factor(Factors *factors, const char *side, Expr *expr)
{
    size_t at = 0;
    while (at < factors->values.count && !same_expression(factors->values.items[at], expr))
        at++;
    if (at == factors->values.count) {
        PUSH(factors->values, copy_expr(expr, NULL));
        PUSH(factors->names, new_local(name_for(expr, side), with_const(expr->type, false)));
    }
    *expr = *make_variable(factors->names.items[at]);
}

// Puts names in place of the factors.
static bool cut(Cutter *cutter, Expr *expr, bool is_certain)
{
    enum { OF_CELL = 1U << SIDE_ROWS | 1U << SIDE_COLUMNS, OF_ALL = OF_CELL | 1U << SIDE_STEPS };
    Contraction *contraction = cutter->contraction;
    unsigned sides = sides_of(contraction, expr);
    if (!sides)
        return true;
    if (sides != OF_ALL) {
        if (expr->type->kind != TYPE_INTEGER && expr->type->kind != TYPE_FLOAT)
            return false;
        PUSH(*(is_certain ? &cutter->certain : &cutter->doubtful), copy_expr(expr, NULL));
        if (sides == OF_CELL)
            take_factor(&contraction->fixed, "cell", expr);
        else if (sides & 1U << SIDE_ROWS)
            take_factor(&contraction->rows, "row", expr);
        else
            take_factor(&contraction->columns, "column", expr);
        return true;
    }
    switch (expr->kind) {
    case EXPR_UNARY:
    case EXPR_CAST:
        return cut(cutter, expr->unary.operand, is_certain);
    case EXPR_BINARY:
        return cut(cutter, expr->binary.left, is_certain) &&
               cut(cutter, expr->binary.right, is_certain && expr->binary.op != OP_AND && expr->binary.op != OP_OR);
    case EXPR_CONDITIONAL:
        return cut(cutter, expr->conditional.condition, is_certain) && cut(cutter, expr->conditional.then, false) &&
               cut(cutter, expr->conditional.otherwise, false);
    case EXPR_CALL:
        EACH (argument, expr->call.arguments)
            if (!cut(cutter, argument, is_certain))
                return false;
        return true;
    default:
        return false;
    }
}

// Whether the part is evaluated whenever the whole is.
static bool is_sure_part(Expr *whole, const Expr *part)
{
    Exprs parts = subexpressions(whole);
    EACH (other, parts)
        if (other->kind == EXPR_CONDITIONAL ||
            (other->kind == EXPR_BINARY && (other->binary.op == OP_AND || other->binary.op == OP_OR)))
            return same_expression(whole, part);
    return holds_expression(whole, part);
}

// A tile evaluates every factor at every step.
static bool can_all_be_evaluated(const Cutter *cutter)
{
    EACH (factor, cutter->doubtful) {
        Exprs parts = subexpressions(factor);
        EACH (part, parts) {
            bool divides = part->kind == EXPR_BINARY && is_integer(part->type) &&
                           (part->binary.op == OP_DIVIDE || part->binary.op == OP_REMAINDER);
            bool is_safe = !divides && !is_load(part) && part->kind != EXPR_CALL;
            EACH (other, cutter->certain)
                is_safe |= is_sure_part(other, part);
            if (!is_safe)
                return false;
        }
    }
    return true;
}

// Converts the values to a type that holds each of them exactly. Gives their size together, or 0 if there is no such
// type.
static long long unify(Exprs values)
{
    static const Type double_type = {TYPE_FLOAT, "double", 8, 8, .is_signed = true};
    const Type *type = values.items[0]->type;
    EACH (value, values)
        if (!same_type(value->type, type))
            type = is_integer(type) && is_integer(value->type) ? &long_long_type : &double_type;
    EACH (value, values) {
        if (type->kind == TYPE_FLOAT && is_integer(value->type) && value->type->size > int_type.size)
            return 0;
        values.items[value_at] = exactly_as(type, value);
    }
    return type->size * (long long)values.count;
}

// What the steps read that moves with both them and this side; NULL if nothing does.
static const Access *operand_of(const Contraction *contraction, Side side)
{
    EACH (access, contraction->definitions->trace->accesses)
        EACH (axis, contraction->axes)
            if (axis.side == side && is_shared(access->place) &&
                depends_on(access->offset, LAST(contraction->axes).counter) &&
                (depends_on(access->offset, axis.counter) || access->place->kind == PLACE_LINKED ||
                 access->offset->origin.on_loads))
                return access;
    return NULL;
}

static bool is_long_enough(const Contraction *contraction, Side side, long long least)
{
    const Term *count = constant(1);
    EACH (axis, contraction->axes)
        count = axis.side == side ? multiply(count, axis.trips) : count;
    return !is_constant(count) || constant_part(count) >= least;
}

// Tiles pay only if each side loads something new at each step.
static bool finish_side(Contraction *contraction, Side side, Factors *factors)
{
    bool has_operand = false;
    EACH (value, factors->values) {
        Exprs parts = subexpressions(value);
        EACH (part, parts)
            has_operand |= is_load(part) && sides_of(contraction, part) == (1U << side | 1U << SIDE_STEPS);
    }
    const Access *operand = operand_of(contraction, side);
    const Term *stride = operand ? coefficient_of(operand->offset, LAST(contraction->axes).counter) : NULL;
    factors->steps_adjoin = is_constant(stride) && llabs(constant_part(stride)) <= LARGEST_CELL;
    long long bytes = has_operand ? unify(factors->values) : 0;
    return bytes && bytes <= MOST_FACTOR_BYTES && is_long_enough(contraction, side, SHORTEST_SIDE);
}

// With the sides that the axes now have.
static bool find_factors(Contraction *contraction)
{
    EACH (axis, contraction->axes)
        if ((sides_of(contraction, axis.counted.first) | sides_of(contraction, axis.counted.step)) & ~(1U << axis.side))
            return false;
    Cutter cutter = {.contraction = contraction};
    Accumulators accumulators = {0};
    EACH (accumulator, contraction->accumulators) {
        accumulator.amount = copy_expr(accumulator.amount, NULL);
        PUSH(accumulators, accumulator);
        if (!cut(&cutter, accumulator.amount, true))
            return false;
    }
    contraction->accumulators = accumulators;
    long long fixed_bytes = contraction->fixed.values.count ? unify(contraction->fixed.values) : 0;
    return can_all_be_evaluated(&cutter) && (fixed_bytes || !contraction->fixed.values.count) &&
           fixed_bytes + accumulators.items[0].variable->type->size * (long long)accumulators.count <= LARGEST_CELL &&
           finish_side(contraction, SIDE_ROWS, &contraction->rows) &&
           finish_side(contraction, SIDE_COLUMNS, &contraction->columns);
}

// The way to share out the levels that leaves the fewest in the batch.
static Contraction *choose_sides(const Contraction *uncut, size_t across)
{
    Contraction *best = NULL;
    size_t least_cost = SIZE_MAX, ways = 1;
    for (size_t level = 0; level < uncut->levels.count; level++)
        ways *= SIDE_STEPS;
    for (size_t way = 0; way < ways; way++) {
        Contraction *trial = arena_copy(uncut, sizeof *uncut);
        trial->axes.items = arena_copy(uncut->axes.items, uncut->axes.count * sizeof(Axis));
        size_t cost = 0;
        for (size_t level = 0, digits = way; level < uncut->levels.count; level++, digits /= SIDE_STEPS) {
            Side side = trial->axes.items[level].side = (Side)(digits % SIDE_STEPS);
            cost += side == SIDE_BATCH ? 2 : level == across && side != SIDE_COLUMNS;
        }
        if (cost < least_cost && find_factors(trial)) {
            best = trial;
            least_cost = cost;
        }
    }
    return best;
}

// ---- Threads without a row ----

// The statements beside the loops that lead to the steps, and the steps.
static Stmts statements_on_the_way(const Contraction *contraction)
{
    Stmt *steps = LAST(contraction->axes).counted.loop;
    Stmts found = STMTS(steps);
    for (Stmt *stmt = steps, *parent; (parent = parent_of(contraction->definitions, stmt)); stmt = parent)
        for (size_t at = 0; parent->kind == STMT_BLOCK && at < parent->block.count; at++)
            if (parent->block.items[at] != stmt)
                PUSH(found, parent->block.items[at]);
    return found;
}

static bool is_for_the_row_alone(const Contraction *contraction, Stmt *stmt, Vars unknown)
{
    const Trace *trace = contraction->definitions->trace;
    Accesses accesses = accesses_under(trace, exprs_in(stmt));
    EACH (access, accesses)
        if (is_written(trace, access->place) && (is_shared(access->place) || !is_scalar_variable(access->place)))
            return true;
    EACH (variable, unknown)
        if (count_mentions(with_callees(stmt), variable))
            return true;
    return calls_builtin(stmt, "gpucc_atomic");
}

// Such a thread skips what has effects or sees them, and then whatever uses the variables that it has not assigned.
static bool find_guarded(Contraction *contraction)
{
    Stmts statements = statements_on_the_way(contraction);
    Vars unknown = {0};
    EACH (variable, contraction->definitions->indirect) {
        const Sharing *sharing = sharing_of(contraction->definitions->sharings, variable);
        if (!sharing || sharing->role >= PRIVATE)
            PUSH(unknown, variable);
    }
    for (size_t known = SIZE_MAX; known != contraction->guarded.count;) {
        known = contraction->guarded.count;
        EACH (stmt, statements) {
            bool is_declaration = stmt->kind == STMT_DECLARATION;
            if (is_left_by_jump(stmt) || stmt->kind == STMT_LABEL)
                return false;
            if (CONTAINS(contraction->guarded, stmt) || !is_for_the_row_alone(contraction, stmt, unknown))
                continue;
            if (is_declaration && !is_scalar(stmt->declaration.variable->type))
                return false;
            PUSH(contraction->guarded, stmt);
            Vars assigned = variables_assigned_in(stmt);
            EACH (variable, assigned)
                PUSH_UNIQUE(unknown, variable);
            if (is_declaration)
                PUSH(unknown, stmt->declaration.variable);
        }
    }
    for (size_t at = 0; at + 1 < contraction->axes.count; at++) {
        Stmt header = *contraction->axes.items[at].counted.loop;
        header.loop.body = NULL;
        if (is_for_the_row_alone(contraction, &header, unknown))
            return false;
    }
    return true;
}

static void find_walks(Contraction *contraction)
{
    const Trace *trace = contraction->definitions->trace;
    const Axis *axis = &contraction->axes.items[contraction->axes.count - 2];
    EACH (access, trace->accesses) {
        bool is_of_row = false;
        EACH (level, contraction->axes)
            is_of_row |= level.side == SIDE_ROWS && depends_on(access->offset, level.counter);
        if (!is_of_row || access->loop->counter != axis->counter || is_written(trace, access->place) ||
            !is_shared(access->place) || !is_made_each_trip(access, NULL) || access->expr->type->size < int_type.size)
            continue;
        Expr *start = stream_start(contraction->definitions, &axis->counted, access);
        if (start)
            PUSH(contraction->walks, (Walk){access, start});
    }
}

// ---- Plain products ----

static bool is_matrix(const Contraction *contraction, const Factors *factors, const Access *access)
{
    const Type *type = contraction->accumulators.items[0].variable->type;
    if (factors->values.count != 1 || !is_load(factors->values.items[0]) || !access || !access->place->pointer ||
        !same_type(factors->values.items[0]->type, type) || !exact_quotient(access->offset, constant(type->size)))
        return false;
    const Term *start = access->offset;
    EACH (axis, contraction->axes) {
        if (!is_invariant(coefficient_of(start, axis.counter)))
            return false;
        start = substitute(start, axis.counter, constant(0));
    }
    return is_invariant(start);
}

static void find_matrices(Contraction *contraction)
{
    const Accumulator *sum = &contraction->accumulators.items[0];
    const Access *rows = operand_of(contraction, SIDE_ROWS), *columns = operand_of(contraction, SIDE_COLUMNS);
    // Any other read at each step might be what `operand_of` has found.
    size_t reads = 0;
    EACH (access, contraction->definitions->trace->accesses)
        reads += depends_on(access->offset, LAST(contraction->axes).counter);
    if (contraction->levels.count != 2 || contraction->accumulators.count != 1 || sum->fold != FOLD_SUM ||
        sum->variable->type->kind != TYPE_FLOAT || sum->amount->kind != EXPR_BINARY ||
        sum->amount->binary.op != OP_MULTIPLY || sum->amount->binary.left->kind != EXPR_VARIABLE ||
        sum->amount->binary.right->kind != EXPR_VARIABLE || reads != 2 ||
        !is_matrix(contraction, &contraction->rows, rows) || !is_matrix(contraction, &contraction->columns, columns))
        return;
    contraction->matrices[SIDE_ROWS] = rows;
    contraction->matrices[SIDE_COLUMNS] = columns;
}

// ---- The search ----

static bool add_axes(Contraction *contraction, Stmt *stmt)
{
    const Definitions *definitions = contraction->definitions;
    Stmt *parent = parent_of(definitions, stmt);
    if (parent && !add_axes(contraction, parent))
        return false;
    Axis axis = {.side = SIDE_COLUMNS};
    if (stmt->kind != STMT_FOR || !match_fixed_loop(definitions, stmt, &axis.counted, &axis.trips))
        return stmt->kind != STMT_FOR;
    axis.counter = find_loop(definitions->trace, stmt)->counter;
    PUSH(contraction->axes, axis);
    return true;
}

static bool are_alike(Accumulators accumulators)
{
    EACH (accumulator, accumulators) {
        const Accumulator *first = &accumulators.items[0];
        if (accumulator.fold != first->fold || !same_type(accumulator.variable->type, first->variable->type) ||
            !same_type(accumulator.amount->type, first->amount->type) || accumulator.amount->type->size > 8)
            return false;
    }
    return accumulators.count > 0;
}

// A sweep has one thread for each row, which would run such a loop in order.
static bool has_declared_loop_beside(const Contraction *contraction)
{
    Stmts inside = stmts_in(with_callees(LAST(contraction->levels).counted.loop->loop.body));
    EACH (stmt, inside) {
        const Loop *loop = find_loop(contraction->definitions->trace, stmt);
        bool is_beside = loop && is_declared_parallel(stmt);
        EACH (axis, contraction->axes)
            is_beside = is_beside && loop->counter != axis.counter;
        if (is_beside)
            return true;
    }
    return false;
}

static Contraction *match_steps(const Definitions *definitions, Levels levels, size_t across, Stmt *steps)
{
    Stmts inside = stmts_in(steps->loop.body);
    EACH (stmt, inside)
        if (is_loop(stmt))
            return NULL;
    Contraction uncut = {definitions, levels, .accumulators = match_folding(definitions, steps)};
    if (is_declared_in_order(steps) || !are_alike(uncut.accumulators) ||
        !is_always_reached(definitions, steps, definitions->trace->code) || !add_axes(&uncut, steps))
        return NULL;
    LAST(uncut.axes).side = SIDE_STEPS;
    Contraction *contraction = is_long_enough(&uncut, SIDE_STEPS, FEWEST_STEPS) ? choose_sides(&uncut, across) : NULL;
    if (!contraction ||
        (is_swept(contraction) && (has_declared_loop_beside(contraction) || !find_guarded(contraction))))
        return NULL;
    (is_swept(contraction) ? find_walks : find_matrices)(contraction);
    return contraction;
}

Contraction *find_contraction(const Definitions *definitions, Levels levels, size_t across)
{
    Contraction *found = NULL;
    Stmts inside = stmts_in(LAST(levels).counted.loop->loop.body);
    EACH (stmt, inside)
        if (!found && stmt->kind == STMT_FOR && levels.count <= MOST_LEVELS)
            found = match_steps(definitions, levels, across, stmt);
    return found;
}
