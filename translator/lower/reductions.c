// The variables that all the threads of a grid combine: reductions by an operator or a function, and selections.
#include "lower/lowering.h"

#include "ir/walk.h"
#include "support/arena.h"
#include "support/text.h"

void prepare_reductions(Lowering *lowering)
{
    KernelPlan *plan = lowering->plan;
    if (may_meet_nan(plan)) {
        lowering->met_nan = new_local("met_nan", &int_type);
        PUSH(plan->sharings, NEW(Sharing, lowering->met_nan, REDUCTION, .fold = FOLD_BIT_OR));
    }
    EACH (sharing, plan->sharings) {
        if (leads_selection(sharing)) {
            PUSH(lowering->choices, make_choice(sharing->selection));
            PUSH(plan->sharings, NEW(Sharing, LAST(lowering->choices).taken_in, .role = PRIVATE));
        }
        if (sharing->fold == FOLD_FUNCTION) {
            Var *run = new_local(format("%s_run", sharing->variable->name),
                                 runtime_type("gpucc_run", with_const(sharing->variable->type, false)));
            map_put(&lowering->gatherers, sharing, run);
            PUSH(lowering->by_address, run);
        }
    }
}

Stmt *note_nan(Var *met_nan, const Update *update)
{
    Expr *is_nan = make_builtin(&int_type, "isnan", EXPRS(copy_expr(update->operand, NULL)));
    if (update->target->kind == EXPR_VARIABLE)
        is_nan = make_binary(OP_OR, is_nan, make_builtin(&int_type, "isnan", EXPRS(copy_expr(update->target, NULL))));
    return make_statement(make_assign(OP_BIT_OR, make_variable(met_nan), is_nan));
}

bool rewrite_reduction(const Lowering *lowering, const Update *update, Stmt *stmt)
{
    EACH (sharing, lowering->plan->sharings) {
        Var *run = map_get(&lowering->gatherers, sharing);
        if (run && named_variable(update->target) == sharing->variable) {
            *stmt = *commented(stmt->comment, call_builtin("gpucc_extend", EXPRS(make_variable(run), update->operand,
                                                                                 update_operator(update))));
            return true;
        }
        EACH (known, sharing->updates)
            if (update->takes_nan && is_copy_of(update, known)) {
                *stmt = *make_block(STMTS(note_nan(lowering->met_nan, update), arena_copy(stmt, sizeof *stmt)));
                return true;
            }
    }
    return false;
}

static Var *define_result(const Lowering *lowering, OpenKernel *kernel, Var *variable, const char *kind,
                          const char *maker)
{
    const Type *type = runtime_type(kind, with_const(variable->type, false));
    return define(&kernel->host, NULL, format("%s_reduction", variable->name), type,
                  make_builtin(type, maker,
                               EXPRS(make_variable(lowering->region), make_address(make_variable(variable)),
                                     make_variable(kernel->grid))));
}

static void add_reduction(const Lowering *lowering, const Sharing *sharing, OpenKernel *kernel)
{
    Var *variable = sharing->variable,
        *reduction = define_result(lowering, kernel, variable, "gpucc_reduction", "gpucc_reduce_into");
    // Taking a value twice does no harm to a minimum or a mask, so those can start from the host's value.
    bool is_counted = sharing->fold == FOLD_SUM || sharing->fold == FOLD_PRODUCT || sharing->fold == FOLD_BIT_XOR;
    Expr *start =
        is_counted ? fold_identity(sharing->fold, variable->type) : member_of(reduction, "initial", variable->type);
    PUSH(kernel->before,
         commented(format("Each thread has a %s of its own.", variable->name), make_declaration(variable, start)));
    PUSH(kernel->after,
         commented(format("Combine every thread's %s with its value from before the loop.", variable->name),
                   call_builtin("gpucc_reduce",
                                EXPRS(make_variable(reduction), make_variable(variable), fold_operator(sharing->fold),
                                      kernel->place ? make_variable(kernel->place) : NULL))));
}

static void add_runs(const Lowering *lowering, const Sharing *sharing, OpenKernel *kernel)
{
    Var *variable = sharing->variable, *run = map_get(&lowering->gatherers, sharing);
    Var *reduction = define_result(lowering, kernel, variable, "gpucc_run_reduction", "gpucc_runs_into");
    PUSH(kernel->before, commented(format("%s has no identity to start from, so a thread begins with its first value.",
                                          sharing->updates.items[0]->combiner->name),
                                   make_declaration(run, NEW(Expr, .kind = EXPR_INITIALIZER, .type = run->type))));
    PUSH(kernel->after,
         commented(format("Join the threads' runs, in order, to the value of %s from before the loop.", variable->name),
                   call_builtin("gpucc_reduce_runs", EXPRS(make_variable(reduction), make_variable(run),
                                                           update_operator(sharing->updates.items[0])))));
}

static Expr *value_before_loop(const Lowering *lowering, Var *variable)
{
    const Transfer *transfer =
        variable->type->kind == TYPE_POINTER ? transfer_of(&lowering->plan->data, NULL, variable) : NULL;
    return transfer ? device_pointer(lowering, transfer, variable->type)
                    : make_builtin(with_const(variable->type, false), "gpucc_host_value_at",
                                   EXPRS(make_address(make_variable(variable))));
}

static void add_selection(const Lowering *lowering, const Choice *choice, OpenKernel *kernel)
{
    const char *name = choice->selection->variables.items[0]->name;
    const Type *type = runtime_type("gpucc_partials", choice->type);
    Var *partials = define(&kernel->host, NULL, format("%s_choices", name), type,
                           make_builtin(type, "gpucc_partials_for<>",
                                        EXPRS(make_variable(lowering->region), make_variable(kernel->grid))));
    Var *packed = new_local(format("%s_chosen", name), choice->type);
    Stmts stores = {0};
    EACH (variable, choice->selection->variables) {
        const Type *pointer = pointer_to(with_const(variable->type, false));
        Var *before = new_local(format("%s_before", variable->name), variable->type);
        PUSH(kernel->host, make_declaration(before, value_before_loop(lowering, variable)));
        Var *result =
            define(&kernel->host, NULL, format("%s_result", variable->name), pointer,
                   make_builtin(pointer, "gpucc_result_for",
                                EXPRS(make_variable(lowering->region), make_address(make_variable(variable)))));
        PUSH(kernel->before, commented(variable_at ? NULL : "Each thread makes a choice of its own.",
                                       make_declaration(variable, make_variable(before))));
        PUSH(stores, make_statement(make_assign(OP_NONE, make_dereference(make_variable(result)),
                                                chosen_value(choice, packed, variable_at))));
    }
    Expr *is_last = make_builtin(
        &bool_type, "gpucc_grid_combine",
        EXPRS(make_variable(partials), make_variable(packed), function_operator(choice->choose, choice->type, false)));
    APPEND(kernel->after,
           commented("One thread ends with the best of all the threads' choices.",
                     make_declaration(packed, packed_choice(choice))),
           make_if(is_last, make_block(stores), NULL));
}

void add_reductions(Lowering *lowering, OpenKernel *kernel)
{
    EACH (sharing, lowering->plan->sharings)
        if (sharing->role == REDUCTION)
            (sharing->fold == FOLD_FUNCTION ? add_runs : add_reduction)(lowering, sharing, kernel);
    EACH (choice, lowering->choices)
        add_selection(lowering, &choice, kernel);
}
