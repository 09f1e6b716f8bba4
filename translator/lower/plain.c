// The plain kernel: one thread for each iteration, and the user's body as it stands.
#include "lower/lowering.h"

#include "analysis/spell.h"
#include "ir/walk.h"
#include "support/text.h"

// A block that has bins is large, so that their memory does not limit the threads on a multiprocessor.
enum { THREADS = 256, THREADS_WITH_BINS = 512, MOST_THREADS_ALONG_Z = 64 };

static Expr *thread_along(size_t axis)
{
    return make_binary(OP_ADD,
                       make_binary(OP_MULTIPLY, cuda_index("blockIdx", axis),
                                   make_cast(&long_long_type, cuda_index("blockDim", axis))),
                       cuda_index("threadIdx", axis));
}

static Expr *threads_along(size_t axis)
{
    return make_binary(OP_MULTIPLY, cuda_index("gridDim", axis),
                       make_cast(&long_long_type, cuda_index("blockDim", axis)));
}

static size_t axis_of(const KernelPlan *plan, size_t level)
{
    size_t axis = 0;
    while (axis < plan->axes && plan->level_on[axis] != level)
        axis++;
    return axis;
}

static Stmts single_loop(const Lowering *lowering)
{
    Levels levels = lowering->plan->nest.levels;
    const CountedLoop *loop = &levels.items[0].counted;
    Stmts body = {0};
    if (lowering->plan->region.construct->is_serial)
        return statements_of(copy_stmt(loop->loop->loop.body, NULL));
    Var *thread = define(&body, NULL, "thread", &long_long_type, thread_along(0));
    Stmt *guard =
        make_if(make_binary(OP_GREATER_EQUAL, make_variable(thread), trip_count(loop)), make_return(NULL), NULL);
    PUSH(body, commented("The last block may have threads to spare.", guard));
    append_statements(&body, as_function_body(one_iteration(lowering, levels, EXPRS(make_variable(thread)))));
    return body;
}

// Each thread strides over the trips of the level, so the code is right for a grid of any shape.
static Stmts strided_loops(const Lowering *lowering, const Packing *packing, Exprs outer_trips)
{
    const KernelPlan *plan = lowering->plan;
    Levels levels = plan->nest.levels;
    size_t depth = outer_trips.count, axis = axis_of(plan, depth);
    const Level *level = &levels.items[depth];
    const CountedLoop *loop = &level->counted;
    Stmts code = {0}, body = {0};
    EACH (stmt, level->prologue)
        PUSH(code, copy_stmt(stmt, NULL));
    append_statements(&code, note_final_counter(lowering, levels, depth));

    bool is_own_index = depth == 0 && plan->region.trips && !plan->split;
    const char *name = depth ? loop->counter->name : plan->region.written.counter->name;
    Var *index = is_own_index
                     ? loop->counter
                     : new_local(format(depth == 0 && plan->split ? "%s_in_piece" : "%s_index", name), &long_long_type);
    Exprs trips = outer_trips;
    trips.capacity = trips.count;
    PUSH(trips, make_variable(index));
    if (!is_own_index)
        PUSH(body, set_counter(loop, make_variable(index)));
    append_statements(&body, begin_trip(lowering, levels, trips));
    if (packing && depth + 1 == levels.count) {
        PackedLoop packed = begin_packs(packing);
        append_statements(&body, statements_of(packed.body));
        append_statements(&code,
                          loop_over_packs(&packed, index, trip_count(loop), thread_along(0), threads_along(0), body));
        return code;
    }
    append_statements(&body, depth + 1 < levels.count ? strided_loops(lowering, packing, trips)
                                                      : statements_of(copy_stmt(loop->loop->loop.body, NULL)));

    Stmt *strided = axis < plan->axes
                        ? counting_loop(index, thread_along(axis), trip_count(loop), threads_along(axis), body)
                        : counting_loop(index, make_integer(0), trip_count(loop), NULL, body);
    if (axis == 0)
        strided->loop.unroll = plan->unroll;
    if (axis < plan->axes)
        strided->comment = format("The threads along %c share the values of %s.", "xyz"[axis], name);
    PUSH(code, strided);
    return code;
}

static Expr *grid_for(const Lowering *lowering, Var *block, Exprs trips)
{
    // Each block adds to the cost of a reduction.
    bool is_bounded = has_grid_results(lowering);
    Exprs arguments = EXPRS(is_bounded ? make_variable(lowering->region) : NULL, make_variable(block));
    EACH (count, trips)
        PUSH(arguments, count);
    return make_builtin(block->type, is_bounded ? "gpucc_grid_to_fill" : "gpucc_grid", arguments);
}

static Exprs trips_along_axes(const KernelPlan *plan, bool is_spread, int each)
{
    Exprs trips = {0};
    for (size_t axis = 0; axis < plan->axes; axis++) {
        size_t level = plan->level_on[axis];
        PUSH(trips, is_spread || level == 0 ? spell_term(plan->nest.levels.items[level].most_trips) : make_integer(1));
        if (axis == 0 && each > 1)
            LAST(trips) = make_builtin(&long_long_type, "gpucc_ceil_div", EXPRS(LAST(trips), make_integer(each)));
    }
    return trips;
}

// A thread takes `each` trips along x at a time.
static void choose_shape(const Lowering *lowering, Expr *must_not_spread, int each, OpenKernel *kernel)
{
    const KernelPlan *plan = lowering->plan;
    const Type *dim3 = runtime_type("dim3", NULL);
    int threads = THREADS;
    EACH (collision, plan->nest.dependences.collisions)
        threads = collision.remedy == REMEDY_BINS && plan->packing ? THREADS_WITH_BINS : threads;
    Expr *block =
        make_builtin(dim3, "dim3",
                     plan->block.count ? plan->block
                                       : EXPRS(threads == THREADS ? named_integer("BLOCK_SIZE", threads)
                                                                  : named_integer("LARGE_BLOCK_SIZE", threads)));
    if (plan->region.construct->is_serial)
        block = make_builtin(dim3, "dim3", EXPRS(make_integer(1)));
    if (!plan->block.count && plan->axes > 1)
        block = make_builtin(dim3, "gpucc_block", trips_along_axes(plan, true, each));
    kernel->block = new_local("block", with_const(dim3, !must_not_spread));
    kernel->grid = new_local("grid", kernel->block->type);
    APPEND(kernel->host,
           commented("Threads come in blocks, and the grid has enough of those for the work.",
                     make_declaration(kernel->block, block)),
           make_declaration(kernel->grid, grid_for(lowering, kernel->block, trips_along_axes(plan, true, each))));
    if (!must_not_spread)
        return;
    Exprs sides = {0};
    for (size_t axis = 0; axis < plan->axes; axis++)
        PUSH(sides, make_integer(plan->level_on[axis] ? 1 : axis == 2 ? MOST_THREADS_ALONG_Z : THREADS));
    const char *message = "its arrays overlap, or its rows do, so only the outer loop runs in parallel";
    Stmts in_order =
        STMTS(make_statement(make_builtin(&void_type, "gpucc_notice",
                                          EXPRS(make_variable(lowering->region), make_string(message)))),
              make_statement(make_assign(OP_NONE, make_variable(kernel->block), make_builtin(dim3, "dim3", sides))),
              make_statement(make_assign(OP_NONE, make_variable(kernel->grid),
                                         grid_for(lowering, kernel->block, trips_along_axes(plan, false, each)))));
    PUSH(kernel->host, commented("With one thread along its axis, an inner loop runs in order.",
                                 make_if(must_not_spread, make_block(in_order), NULL)));
}

OpenKernel lower_plain(Lowering *lowering, Expr *must_not_spread)
{
    const KernelPlan *plan = lowering->plan;
    bool is_single =
        plan->nest.levels.count == 1 && !has_grid_results(lowering) && !lowering->iteration && plan->unroll <= 1;
    OpenKernel kernel = {
        plan->name, .shared_bytes = make_integer(0),
        .comment = format("%s for each %s.",
                          has_grid_results(lowering) || plan->unroll > 1 ? "The threads share the work" : "One thread",
                          counter_names(plan)),
        .body = is_single ? single_loop(lowering) : strided_loops(lowering, NULL, (Exprs){0})};
    if (plan->region.construct->is_serial)
        kernel.comment = "One thread runs this.";
    choose_shape(lowering, must_not_spread, plan->unroll, &kernel);
    return kernel;
}

OpenKernel lower_packed(Lowering *lowering)
{
    const KernelPlan *plan = lowering->plan;
    OpenKernel kernel = {packed_kernel_name(plan),
                         format("The threads share the work for each %s.", counter_names(plan)),
                         .shared_bytes = make_integer(0), .body = strided_loops(lowering, plan->packing, (Exprs){0})};
    choose_shape(lowering, NULL, plan->packing->width, &kernel);
    return kernel;
}
