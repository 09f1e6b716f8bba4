// A loop that may run in pieces. Its kernels take the outermost loop's trips from `piece_start` on, so whatever the
// plan says of the first trip moves there, and the launcher launches them once for each piece.
#include "lower/lowering.h"

#include "analysis/spell.h"
#include "ir/walk.h"
#include "support/arena.h"

#define COPY(pointer) arena_copy(pointer, sizeof *(pointer))
#define COPY_ITEMS(list) \
    ((list).items = arena_copy((list).items, (list).count * sizeof *(list).items), (list).capacity = (list).count)

// ---- The plan for one piece. The report still needs the original. ----

static void narrow_loop(const Lowering *lowering, CountedLoop *loop)
{
    loop->piece_start = make_variable(lowering->piece_start);
    loop->piece_size = make_variable(lowering->piece_size);
}

static void narrow_levels(const Lowering *lowering, Levels *levels)
{
    COPY_ITEMS(*levels);
    narrow_loop(lowering, &levels->items[0].counted);
    levels->items[0].most_trips = variable_term(lowering->piece_size);
}

// How far something that moves by `step` a trip has come when the piece starts.
static const Term *skipped(const Lowering *lowering, const Term *step)
{
    return multiply(variable_term(lowering->piece_start), step);
}

static const Term *from_piece_start(const Lowering *lowering, const Term *term, const Atom *counter)
{
    return substitute(term, counter, add(term_of(counter), variable_term(lowering->piece_start)));
}

static size_t outermost_axis(const size_t *level_on)
{
    size_t axis = 0;
    while (level_on[axis])
        axis++;
    return axis;
}

static const Window *narrow_window(const Lowering *lowering, const Window *whole)
{
    Window *window = COPY(whole);
    size_t axis = outermost_axis(window->level_on);
    narrow_levels(lowering, &window->levels);
    window->facts = assuming(
        window->facts, nonnegative(subtract(whole->levels.items[0].most_trips, variable_term(lowering->piece_size))));
    COPY_ITEMS(window->margins);
    EACH (margin, window->margins)
        window->margins.items[margin_at].term =
            from_piece_start(lowering, margin.term, window->levels.items[0].loop->counter);
    COPY_ITEMS(window->patches);
    EACH (patch, window->patches)
        window->patches.items[patch_at].corner =
            add(patch.corner, skipped(lowering, multiply(patch.stride[axis], patch.pace[axis])));
    return window;
}

static const BoxEdges *narrow_edges(const Lowering *lowering, const BoxEdges *whole, size_t axis)
{
    BoxEdges *edges = COPY(whole);
    narrow_levels(lowering, &edges->levels);
    COPY_ITEMS(edges->accumulators);
    Expr *place = make_binary(OP_ADD, make_cast(&int_type, make_variable(lowering->piece_start)),
                              make_variable(edges->place[axis]));
    EACH (accumulator, edges->accumulators) {
        Map moved = {0};
        Exprs nodes = subexpressions(accumulator.amount);
        EACH (node, nodes)
            if (node->kind == EXPR_VARIABLE && node->variable == edges->place[axis])
                map_put(&moved, node, place);
        edges->accumulators.items[accumulator_at].amount =
            copy_with_replaced(make_statement(accumulator.amount), &moved)->expression;
    }
    return edges;
}

static const BoxPlan *narrow_boxes(const Lowering *lowering, const BoxPlan *whole)
{
    BoxPlan *boxes = COPY(whole);
    size_t axis = outermost_axis(boxes->level_on);
    narrow_levels(lowering, &boxes->levels);
    if (axis < 2) {
        boxes->first[axis] = subtract(boxes->first[axis], variable_term(lowering->piece_start));
        boxes->end[axis] = subtract(boxes->end[axis], variable_term(lowering->piece_start));
    }
    COPY_ITEMS(boxes->variants);
    for (BoxVariant *variant = boxes->variants.items; variant <= &LAST(boxes->variants); variant++) {
        Box *box = COPY(variant->box);
        narrow_levels(lowering, &box->levels);
        box->corner = add(box->corner, skipped(lowering, box->stride[axis]));
        variant->box = box;
        narrow_levels(lowering, &variant->as_written);
        variant->edges = variant->edges ? narrow_edges(lowering, variant->edges, axis) : NULL;
    }
    return boxes;
}

static const ContractionPlan *narrow_contraction(const Lowering *lowering, const ContractionPlan *whole)
{
    ContractionPlan *plan = COPY(whole);
    Contraction *contraction = COPY(whole->found);
    narrow_levels(lowering, &contraction->levels);
    COPY_ITEMS(contraction->axes);
    Axis *axis = &contraction->axes.items[0];
    narrow_loop(lowering, &axis->counted);
    axis->trips = variable_term(lowering->piece_size);
    for (size_t side = 0; side < COUNT_OF(contraction->matrices); side++) {
        if (!contraction->matrices[side])
            continue;
        Access *matrix = COPY(contraction->matrices[side]);
        matrix->offset = from_piece_start(lowering, matrix->offset, axis->counter);
        contraction->matrices[side] = matrix;
    }
    plan->found = contraction;
    return plan;
}

static const Packing *narrow_packing(const Lowering *lowering, const Packing *whole)
{
    Packing *packing = COPY(whole);
    COPY_ITEMS(packing->streams);
    EACH (stream, whole->streams) {
        Stream *moved = packing->streams.items[stream_at] = COPY(stream);
        moved->start = make_binary(OP_ADD, stream->start, make_variable(lowering->piece_start));
        packing->leader = stream == whole->leader ? moved : packing->leader;
    }
    return packing;
}

void narrow_to_piece(Lowering *lowering)
{
    lowering->whole = lowering->plan;
    if (!lowering->plan->split)
        return;
    KernelPlan *plan = lowering->plan = COPY(lowering->plan);
    lowering->piece_start = new_local("piece_start", &long_long_type);
    lowering->piece_size = new_local("piece_size", &long_long_type);
    narrow_levels(lowering, &plan->nest.levels);
    plan->window = plan->window ? narrow_window(lowering, plan->window) : NULL;
    plan->boxes = plan->boxes ? narrow_boxes(lowering, plan->boxes) : NULL;
    plan->contraction = plan->contraction ? narrow_contraction(lowering, plan->contraction) : NULL;
    if (plan->packing && plan->nest.levels.count == 1)
        plan->packing = narrow_packing(lowering, plan->packing);
    if (plan->teams) {
        Teams *teams = COPY(plan->teams);
        narrow_levels(lowering, &teams->levels);
        plan->teams = teams;
    }
    if (plan->transposition) {
        Transposition *transposition = COPY(plan->transposition);
        COPY_ITEMS(transposition->loops);
        narrow_loop(lowering, &transposition->loops.items[0]);
        plan->transposition = transposition;
    }
}

// ---- The launcher ----

static Stmt *describe_subscript(Expr *array, const SplitArray *split, Formula subscript)
{
    Expr *how = with_flag(with_flag(NULL, subscript.reads, "GPUCC_READ"), subscript.writes, "GPUCC_WRITE");
    how = with_flag(with_flag(how, split->is_irregular, "GPUCC_IRREGULAR"), split->collides, "GPUCC_COLLIDES");
    Exprs arguments = EXPRS(array, how, make_string(subscript.text));
    EACH (value, subscript.values)
        PUSH(arguments, spell_term(value));
    return call_builtin("gpucc_subscript", arguments);
}

// The call is a template of the values' type.
static Stmt *describe_join(const char *name, Exprs subject, Fold fold, const Type *type)
{
    PUSH(subject, fold_identity(fold, type));
    PUSH(subject, fold_operator(fold));
    return make_statement(make_builtin(pointer_to(with_const(type, false)), name, subject));
}

static Stmts describe_array(const Lowering *lowering, const SplitArray *split)
{
    Stmts code = {0};
    Expr *array = array_of_transfer(lowering, split->transfer);
    if (split->reaches.moves)
        EACH (subscript, split->reaches.subscripts)
            PUSH(code, describe_subscript(array, split, subscript));
    else if (split->is_irregular || split->collides)
        PUSH(code, describe_subscript(array, split, (Formula){true, split->transfer->is_written, .text = "any"}));
    if (split->join && lowering->plan->split->devices && !lowering->plan->split->in_turns)
        PUSH(code, describe_join("gpucc_join_elements<>", EXPRS(array), split->join->fold, split->join->target->type));
    return code;
}

Stmts describe_split(const Lowering *lowering)
{
    const KernelPlan *plan = lowering->plan;
    const Split *split = plan->split;
    Stmts code = {0};
    if (!split)
        return code;
    EACH (array, split->arrays)
        append_statements(&code, describe_array(lowering, &array));
    EACH (sharing, plan->sharings)
        if (sharing->role == REDUCTION && split->devices && !split->in_turns)
            PUSH(code,
                 describe_join("gpucc_join_variable<>",
                               EXPRS(make_variable(lowering->region), make_address(make_variable(sharing->variable))),
                               sharing->fold, sharing->variable->type));
    Expr *traits = with_flag(with_flag(NULL, split->in_turns, "GPUCC_IN_TURNS"), lowering->record, "GPUCC_PRINTS");
    Expr *test = make_builtin(
        &int_type, "gpucc_must_split",
        EXPRS(make_variable(lowering->region),
              plan->region.trips ? make_variable(plan->region.trips) : trip_count(&plan->region.written),
              split->devices ? copy_expr(split->devices, NULL) : make_integer(1), traits ? traits : make_integer(0)));
    return STMTS(commented(split->devices ? "To share the loop out, the runtime must know what each trip t accesses."
                                          : "If the data do not fit, the runtime must know what each trip t accesses.",
                           code.count ? make_if(test, make_block(code), NULL) : make_statement(test)));
}

Stmts for_each_piece(const Lowering *lowering, Stmts launch)
{
    if (!lowering->plan->split)
        return launch;
    Expr *has_next =
        make_builtin(&int_type, "gpucc_next_piece",
                     EXPRS(make_variable(lowering->region), make_address(make_variable(lowering->piece_start)),
                           make_address(make_variable(lowering->piece_size))));
    return STMTS(
        commented("A loop that fits on one device is one piece.", make_declaration(lowering->piece_start, NULL)),
        make_declaration(lowering->piece_size, NULL),
        NEW(Stmt, STMT_WHILE, .loop = {.condition = has_next, .body = make_block(launch)}));
}
