#include "rewrite/rewrite.h"

#include "analysis/inner_directives.h"
#include "ir/build.h"
#include "ir/inline.h"
#include "ir/walk.h"

// Whether the call, or what it leads to, can reach one of the variables.
static bool reaches(Expr *call, Vars variables)
{
    Stmt statement = {STMT_EXPRESSION, .expression = call};
    Stmt *code = with_callees(&statement);
    Vars addressed = variables_addressed_in(&statement);
    EACH (variable, variables)
        if (CONTAINS(addressed, variable) || count_mentions(code, variable) > count_mentions(&statement, variable))
            return true;
    return false;
}

// Patterns are matched in the loop's own text, so the helpers that take part in them go there. So do those with
// effects, which a dry run must be able to leave out.
static void inline_helpers(Stmt *loop, Vars carried)
{
    Functions helpers = {0};
    Exprs nodes = exprs_in(with_callees(loop));
    EACH (node, nodes) {
        Function *callee = direct_callee(node);
        if (callee && callee->body && !callee->is_combiner && (reaches(node, carried) || !is_pure(node)))
            PUSH_UNIQUE(helpers, callee);
    }
    if (!helpers.count)
        return;
    inline_calls(loop->loop.body, helpers);
    tidy(loop->loop.body);
}

void inline_working_helpers(const Region *region, Stmt *copy)
{
    Functions callees = functions_reached(copy), helpers = {0};
    EACH (callee, callees) {
        Stmt *code = with_callees(callee->body);
        Stmts all = stmts_in(code);
        bool is_needed = !is_pure(make_call(callee, (Exprs){0}));
        EACH (stmt, all)
            is_needed |= stmt->kind == STMT_FOR;
        EACH (variable, region->options.privates)
            is_needed |= count_mentions(code, variable) > 0;
        if (is_needed && !callee->is_combiner)
            PUSH(helpers, callee);
    }
    if (!helpers.count)
        return;
    inline_calls(copy->loop.body, helpers);
    tidy(copy->loop.body);
}

static bool simplify_one_loop(const Trace *trace, size_t levels)
{
    Stmts own = stmts_in(trace->code);
    EACH (loop, trace->loops)
        if (loop->depth > levels && CONTAINS(own, loop->statement) &&
            match_counted_loop(loop->statement, &(CountedLoop){0}, &(Objection){0}) &&
            (compute_steppers(trace, loop) || promote_accumulators(trace, loop)))
            return true;
    return false;
}

const Trace *simplify_inner_loops(const Trace *trace, const TraceOptions *options, size_t levels)
{
    enum { MOST_REWRITES = 16 };
    for (int rewrites = 0; rewrites < MOST_REWRITES && simplify_one_loop(trace, levels); rewrites++)
        trace = trace_code(trace->code, options);
    return trace;
}

static void respell_all(Stmt *loop)
{
    Functions callees = functions_reached(loop);
    respell(loop->loop.body, (Vars){0});
    EACH (callee, callees)
        respell(callee->body, callee->parameters);
}

static const Trace *retrace(Region *region)
{
    region->outside = outside_variables(region->code.body);
    region->options.lasting = (Vars){0};
    EACH (variable, region->outside)
        if (is_needed_after(region, variable))
            PUSH(region->options.lasting, variable);
    return trace_code(region->code.body, &region->options);
}

static Sharings sharings_so_far(const Region *region, const Trace *trace)
{
    begin_trial();
    Sharings sharings = find_sharing(region, trace);
    end_trial();
    return sharings;
}

static const Trace *normalize_carried(Region *region, const Trace *trace)
{
    Stmt *loop = region->code.body;
    Vars carried = carried_variables(sharings_so_far(region, trace));
    if (!carried.count)
        return trace;
    inline_helpers(loop, carried);
    respell_all(loop);
    trace = retrace(region);
    if (compute_region_steppers(region, trace, carried))
        trace = retrace(region);
    carried = carried_variables(sharings_so_far(region, trace));
    count_pointer_moves(region, carried);
    if (carried.count)
        forward_stores(loop->loop.body, carried);
    return retrace(region);
}

const Trace *normalize_region(Region *region)
{
    Stmt *loop = region->code.body;
    if (region->construct->is_serial)
        return retrace(region);
    unpack_structs(region);
    respell_all(loop);
    const Trace *trace = retrace(region);
    if (!find_loop(trace, loop))
        return trace;
    if (promote_shared_objects(region, trace, sharings_so_far(region, trace))) {
        respell_all(loop);
        trace = retrace(region);
    }
    trace = normalize_carried(region, trace);
    while ((loop = final_loop(loop->loop.body, &(Stmts){0})) && find_loop(trace, loop))
        if (compute_steppers(trace, find_loop(trace, loop)))
            trace = retrace(region);
    return trace;
}
