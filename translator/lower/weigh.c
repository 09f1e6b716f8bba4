// Under --auto nobody has said that a loop is worth a launch, so its launcher asks the runtime.
#include "lower/lowering.h"

#include "analysis/operations.h"
#include "analysis/spell.h"
#include "ir/walk.h"

// Where the trips of inner loops depend on the data; and what a team is taken to have.
enum { GUESSED_OPERATIONS = 64, GUESSED_MEMBERS = 32 };

static Stmt *leave_to_host_if(const char *comment, const char *test, Exprs arguments)
{
    return commented(comment, make_if(make_builtin(&int_type, test, arguments), make_return(make_integer(0)), NULL));
}

Stmts weigh_work(Lowering *lowering, Var *site)
{
    const KernelPlan *plan = lowering->whole;
    Expr *iterations = NULL, *operations = estimate_operations(plan->trace);
    EACH (level, plan->nest.levels)
        iterations = iterations ? make_binary(OP_MULTIPLY, iterations, spell_term(level.most_trips))
                                : make_cast(&double_type, spell_term(level.most_trips));
    if (!operations)
        operations =
            make_binary(OP_MULTIPLY, copy_expr(iterations, NULL),
                        make_integer(plan->trace->loops.count > plan->nest.levels.count ? GUESSED_OPERATIONS : 1));
    if (plan->teams)
        iterations = make_binary(OP_MULTIPLY, iterations, make_integer(GUESSED_MEMBERS));
    lowering->account = new_local("account", runtime_type("__thread gpucc_account", NULL));
    lowering->account->kind = VAR_STATIC_LOCAL;
    return STMTS(make_declaration(lowering->account, NULL),
                 leave_to_host_if("The host is faster at a short loop.", "gpucc_is_too_small",
                                  EXPRS(make_address(make_variable(site)),
                                        make_address(make_variable(lowering->account)), operations, iterations)));
}

Stmt *weigh_copies(const Lowering *lowering)
{
    return leave_to_host_if("The copies may take longer than the launch would save.", "gpucc_is_too_costly",
                            EXPRS(make_variable(lowering->region), make_address(make_variable(lowering->account))));
}
