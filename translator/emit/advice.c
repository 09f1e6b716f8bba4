#include "emit/advice.h"

#include <stdlib.h>

#include "analysis/spell.h"
#include "emit/cuda.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "plan/kernel.h"
#include "support/diagnostics.h"

// A GPU reads memory in sectors of this size, and needs some tens of thousands of threads to be busy.
enum { SECTOR_BYTES = 32, FEW_THREADS = 4096 };

static bool has_plain_threads(const KernelPlan *plan)
{
    return !plan->window && !plan->contraction && !(plan->teams && trips_adjoin(plan->teams)) &&
           !scan_in(plan->sharings);
}

static const char *cure_for_stride(const KernelPlan *plan, const Access *access)
{
    const Loop *innermost = LAST(plan->nest.levels).loop;
    const Type *element = access->place->element;
    if (element->kind == TYPE_RECORD &&
        coefficient_of(access->offset, plan->nest.levels.items[plan->level_on[0]].loop->counter) ==
            constant(element->size))
        return "keep each member in an array of its own";
    if (access->loop == innermost || coefficient_of(access->offset, access->loop->counter) != access->size)
        return "lay the array out so that the parallel loop walks along it";
    return plan->tuning == TUNING_NONE ? "without -O0, threads can share the inner loop, which walks along it"
                                       : "lay the array out the other way round, or let threads share the inner loop";
}

static void advise_on_strides(const KernelPlan *plan)
{
    const Atom *along_x = plan->nest.levels.items[plan->level_on[0]].loop->counter;
    Places told = {0};
    EACH (access, plan->trace->accesses) {
        const Term *bytes = coefficient_of(access->offset, along_x);
        if (!is_array_access(access) || CONTAINS(told, access->place) || !is_invariant(bytes) ||
            (is_constant(bytes) && llabs(constant_part(bytes)) < SECTOR_BYTES) ||
            (plan->transposition && CONTAINS(plan->transposition->reads, access)))
            continue;
        PUSH(told, access->place);
        remark_at(
            access->expr->where,
            "slow: neighbouring threads %s '%s' %s bytes apart, so each needs a memory transaction of its own; %s",
            access->writes ? "write" : "read", access->place->name, print_host_expression(spell_small_term(bytes)),
            cure_for_stride(plan, access));
    }
}

static void advise_on_threads(const KernelPlan *plan)
{
    const Term *threads = constant(1);
    EACH (level, plan->nest.levels)
        threads = multiply(threads, level.most_trips);
    if (!plan->teams && is_constant(threads) && constant_part(threads) < FEW_THREADS)
        remark_at(
            plan->region.construct->where,
            "slow: %lld iterations leave most of a GPU idle, and a launch takes about 5 microseconds; make a longer "
            "loop the parallel one, or leave this one to the CPU",
            constant_part(threads));
}

// ---- Doubles by accident ----

static bool is_float(const Type *type, long long size)
{
    return type->kind == TYPE_FLOAT && type->size == size;
}

static bool is_widened_float(const Expr *expr)
{
    return expr->kind == EXPR_CAST && expr->unary.is_implicit && is_float(expr->type, sizeof(double)) &&
           is_float(expr->unary.operand->type, sizeof(float));
}

static void advise_on_double(const Expr *expr)
{
    const char *cost = "which most GPUs do many times slower than float";
    const Function *callee = direct_callee(expr);
    bool is_arithmetic = expr->kind == EXPR_BINARY && expr->binary.op <= OP_SUBTRACT;
    bool updates_float = expr->kind == EXPR_ASSIGN && expr->assign.op && is_float(expr->type, sizeof(float));
    const Expr *literal = updates_float                                           ? expr->assign.value
                          : is_arithmetic && is_widened_float(expr->binary.left)  ? expr->binary.right
                          : is_arithmetic && is_widened_float(expr->binary.right) ? expr->binary.left
                                                                                  : NULL;
    if (literal && literal->kind == EXPR_FLOAT && is_float(literal->type, sizeof(double)) && literal->where.file)
        remark_at(literal->where,
                  "slow: this constant is a double, so the float beside it is computed in double, %s; %s", cost,
                  literal->constant.spelling && !literal->constant.name
                      ? format("write %sf", literal->constant.spelling)
                      : "cast it to float");
    else if (callee && library_function(callee) && is_float(expr->type, sizeof(double)) && expr->call.arguments.count &&
             is_widened_float(expr->call.arguments.items[0]) && expr->where.file)
        remark_at(expr->where, "slow: '%s' computes this float in double, %s; call '%sf'", callee->name, cost,
                  callee->name);
}

// ---- What was not done ----

static void advise_on_kernels(const KernelPlan *plan)
{
    const Construct *construct = plan->region.construct;
    const Place *image =
        construct->directive->kind == DIRECTIVE_WINDOW || finds_own_windows(construct) || plan->contraction
            ? NULL
            : read_as_window(plan);
    if (image)
        remark_at(
            construct->where,
            "not done: neighbouring iterations read the same elements of '%s'; under 'window' they would share them",
            image->name);
    bool has_inner_loop = false;
    EACH (loop, plan->trace->loops)
        has_inner_loop |= loop->depth > plan->nest.levels.count;
    if (has_inner_loop && has_chosen_shape(plan))
        remark_at(construct->where,
                  "not done: its clauses fix its threads, so it gets no kernel for a product, a median or a box; "
                  "without them gpu-cc chooses");
    EACH (sharing, plan->sharings)
        if (has_inner_loop && sharing->keeps_last)
            remark_at(
                construct->where,
                "not done: '%s' may be read after the loop, so it gets no kernel for a product, a median or a box; "
                "declare it inside the loop",
                sharing->variable->name);
    EACH (loop, plan->loops_in_order)
        if (starts_with(loop.reason, "its trips may touch") || starts_with(loop.reason, "the rows of"))
            remark_at(loop.where, "not done: if you know that its trips are independent, say so with '#pragma %s'",
                      has_trait(construct, TRAIT_SHARES)     ? "omp parallel for"
                      : has_trait(construct, TRAIT_STANDARD) ? "acc loop independent"
                                                             : "gpu loop");
}

void advise_on_speed(const KernelPlan *plan)
{
    if (plan->region.construct->is_serial)
        return;
    if (has_plain_threads(plan))
        advise_on_strides(plan);
    advise_on_threads(plan);
    Exprs nodes = exprs_in(with_callees(plan->region.code.body));
    EACH (node, nodes)
        advise_on_double(node);
    if (plan->tuning != TUNING_NONE)
        advise_on_kernels(plan);
}
