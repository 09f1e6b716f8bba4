// A nest as one loop over items, in the sequential order. An inner loop whose length varies counts at its longest, and
// the items beyond its end do nothing.
#include "lower/lowering.h"

#include "analysis/spell.h"
#include "ir/walk.h"
#include "support/text.h"

enum { THREADS = 256 };

Flat declare_flat(Levels levels, Stmts *host)
{
    Flat flat = {0};
    Expr *count = convert(&long_long_type, spell_term(levels.items[0].most_trips));
    EACH (level, levels) {
        if (!level_at)
            continue;
        // Even an empty loop has an item, for the code before it.
        Expr *side =
            is_constant(level.most_trips) && constant_part(level.most_trips) > 0
                ? spell_term(level.most_trips)
                : make_builtin(&long_long_type, "gpucc_max", EXPRS(spell_term(level.most_trips), make_integer(1)));
        PUSH(flat.sides, define(host, NULL, format("%s_count", level.counted.counter->name), &long_long_type, side));
        count = make_binary(OP_MULTIPLY, count, make_variable(LAST(flat.sides)));
    }
    flat.count = define(host, NULL, "items", &long_long_type, count);
    return flat;
}

static Expr *trip_of(const Flat *flat, Var *item, size_t level)
{
    Expr *trip = make_variable(item);
    for (size_t inner = flat->sides.count; inner > level; inner--)
        trip = make_binary(OP_DIVIDE, trip, make_variable(flat->sides.items[inner - 1]));
    return level ? make_binary(OP_REMAINDER, trip, make_variable(flat->sides.items[level - 1])) : trip;
}

Stmts flat_trip(const Lowering *lowering, const Flat *flat, Levels levels, Var *item, Stmts body)
{
    Stmts code = {0};
    Exprs trips = {0};
    EACH (level, levels) {
        append_statements(&code, level.prologue);
        if (lowering)
            append_statements(&code, note_final_counter(lowering, levels, level_at));
        Var *trip = levels.count == 1 ? item
                                      : define(&code, NULL, format("%s_trip", level.counted.counter->name),
                                               &long_long_type, trip_of(flat, item, level_at));
        if (level_at)
            PUSH(code, make_if(make_binary(OP_GREATER_EQUAL, make_variable(trip), trip_count(&level.counted)),
                               make_jump(STMT_CONTINUE), NULL));
        PUSH(trips, make_variable(trip));
        PUSH(code, set_counter(&level.counted, make_variable(trip)));
        if (lowering)
            append_statements(&code, begin_trip(lowering, levels, trips));
    }
    append_statements(&code, body);
    return copy_stmt(make_block(code), NULL)->block;
}

Stmts loop_over_items(const Flat *flat, Var *item, Expr *worker, Expr *workers, bool takes_run, Stmts body)
{
    if (!takes_run)
        return STMTS(counting_loop(item, worker, make_variable(flat->count), workers, body));
    Stmts code = {0};
    Var *length = define(&code, "The function need not commute, so consecutive iterations stay together.", "run_length",
                         &long_long_type,
                         make_builtin(&long_long_type, "gpucc_ceil_div", EXPRS(make_variable(flat->count), workers)));
    Var *start =
        define(&code, NULL, "run_start", &long_long_type, make_binary(OP_MULTIPLY, worker, make_variable(length)));
    Var *end = define(&code, NULL, "run_end", &long_long_type,
                      make_builtin(&long_long_type, "gpucc_min",
                                   EXPRS(make_binary(OP_ADD, make_variable(start), make_variable(length)),
                                         make_variable(flat->count))));
    PUSH(code, counting_loop(item, make_variable(start), make_variable(end), NULL, body));
    return code;
}

OpenKernel lower_runs(Lowering *lowering)
{
    const KernelPlan *plan = lowering->plan;
    const Type *dim3 = runtime_type("dim3", NULL);
    OpenKernel kernel = {plan->name, format("Each thread takes a run of consecutive %s.", counter_names(plan)),
                         .shared_bytes = make_integer(0)};
    Flat flat = declare_flat(plan->nest.levels, &kernel.host);
    Expr *threads = NULL;
    EACH (side, plan->block)
        threads = threads ? make_binary(OP_MULTIPLY, threads, side) : side;
    kernel.block = define(&kernel.host, NULL, "block", dim3,
                          make_builtin(dim3, "dim3", EXPRS(threads ? threads : make_integer(THREADS))));
    kernel.grid = new_local("grid", dim3);
    PUSH(kernel.host,
         make_declaration(kernel.grid, make_builtin(dim3, "gpucc_grid_to_fill",
                                                    EXPRS(make_variable(lowering->region), make_variable(kernel.block),
                                                          make_variable(flat.count)))));
    EACH (collision, plan->nest.dependences.collisions)
        if (collision.remedy == REMEDY_COPIES)
            PUSH(kernel.host,
                 call_builtin("gpucc_fit_copies",
                              EXPRS(make_variable(lowering->region),
                                    array_of_transfer(lowering, transfer_of(&plan->data, collision.place, NULL)),
                                    make_integer(collision.update->target->type->size), make_variable(kernel.grid),
                                    make_variable(kernel.block))));
    Var *item = new_local("item", &long_long_type);
    Expr *per_block = make_cast(&long_long_type, cuda_index("blockDim", 0));
    Expr *thread =
        make_binary(OP_ADD, make_binary(OP_MULTIPLY, cuda_index("blockIdx", 0), per_block), cuda_index("threadIdx", 0));
    Stmts body = flat_trip(lowering, &flat, plan->nest.levels, item,
                           statements_of(LAST(plan->nest.levels).counted.loop->loop.body));
    kernel.body =
        loop_over_items(&flat, item, thread,
                        make_binary(OP_MULTIPLY, cuda_index("gridDim", 0), copy_expr(per_block, NULL)), true, body);
    return kernel;
}
