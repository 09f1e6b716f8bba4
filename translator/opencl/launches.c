// Fits a kernel's launches to the device. One that is right for any work-group gets a smaller one if it must. One that
// needs its own shape runs only if the device can have that, and leaves the loop to the next kernel if not.
#include "opencl/passes.h"

#include "ir/walk.h"

enum { REGION, KERNEL, GRID, BLOCK, SHARED_BYTES, FIRST_VALUE }; // the arguments of GPUCC_LAUNCH

typedef struct {
    Porting *porting;
    Stmt *launcher;
    Expr **arguments; // of the launch
    Stmt *choice;     // the `if` whose first branch holds it; NULL if there is no kernel after it
} Launching;

static Expr *value_of(const Launching *launching, Expr *expr)
{
    Stmts all = stmts_in(launching->launcher);
    EACH (stmt, all)
        if (stmt->kind == STMT_DECLARATION && stmt->declaration.variable == named_variable(expr))
            return stmt->declaration.value;
    return expr;
}

static bool has_teams(const Expr *block)
{
    return is_builtin(block, "gpucc_choose_teams") || is_builtin(block, "gpucc_teams_of");
}

static void fit_block(const Launching *launching, Expr *block)
{
    const bool is_team = has_teams(block);
    Expr *has_other = is_team ? make_typed_integer(&bool_type, launching->choice != NULL) : NULL;
    *block = *make_builtin(
        block->type, is_team ? "gpucc_fit_team" : "gpucc_fit_group",
        EXPRS(copy_expr(launching->arguments[KERNEL], NULL), arena_copy(block, sizeof *block), has_other));
}

// Each set of bins adds to the launch's local memory, which starts as what the kernel's tiles take.
static void fit_bins(const Launching *launching, const Expr *launch)
{
    EACH (argument, launch->call.arguments) {
        Expr *bins = value_of(launching, argument);
        if (!is_builtin(bins, "gpucc_bins_for<>"))
            continue;
        Expr **room = &bins->call.arguments.items[2];
        *room = make_builtin(&size_type, "gpucc_room_for_bins",
                             EXPRS(copy_expr(launching->arguments[KERNEL], NULL),
                                   copy_expr(value_of(launching, launching->arguments[SHARED_BYTES]), NULL), *room));
    }
}

static void ask_whether_it_fits(const Launching *launching, const Expr *block)
{
    OpenclKernel *kernel = launching->porting->kernel;
    Exprs sides =
        block->kind == EXPR_BUILTIN ? block->call.arguments : EXPRS(make_integer(kernel->launched->launch_bound));
    for (size_t axis = 0; axis < COUNT_OF(kernel->group); axis++)
        kernel->group[axis] = axis < sides.count ? sides.items[axis]->constant.integer : 1;
    Expr *bytes = copy_expr(value_of(launching, launching->arguments[SHARED_BYTES]), NULL);
    Expr *fits = make_builtin(&bool_type, "gpucc_fits",
                              EXPRS(copy_expr(launching->arguments[REGION], NULL),
                                    copy_expr(launching->arguments[KERNEL], NULL), copy_expr(block, NULL), bytes));
    if (launching->choice)
        launching->choice->branch.condition = make_conjunction(launching->choice->branch.condition, fits);
}

static void fit_shape(const Launching *launching, const Expr *launch)
{
    fit_bins(launching, launch);
    Expr *block = value_of(launching, launching->arguments[BLOCK]);
    const Var *variable = named_variable(launching->arguments[BLOCK]);
    if (launching->porting->kernel->launched->launch_bound && !has_teams(block)) {
        ask_whether_it_fits(launching, block);
        return;
    }
    // A scan's tiles are part of its code, and no other kernel can take its place.
    if (is_builtin(block, "dim3") && block->call.arguments.items[0]->kind == EXPR_SYMBOL)
        return;
    Exprs nodes = exprs_in(launching->launcher);
    EACH (node, nodes)
        if (node->kind == EXPR_ASSIGN && named_variable(node->assign.target) == variable)
            fit_block(launching, node->assign.value);
    fit_block(launching, block);
}

static void pass_hoisted(const Porting *porting, Expr *launch)
{
    Vars parameters = vars_from(porting->given.items, porting->given.count);
    EACH (hoisted, porting->hoisted) {
        Stmt *slot = make_statement(copy_expr(hoisted.slot, NULL));
        EACH (parameter, parameters)
            replace_variable(slot, parameter,
                             convert(parameter->type, launch->call.arguments.items[FIRST_VALUE + parameter_at]));
        Expr *stored = make_builtin(pointer_to(&void_type), "gpucc_stored_pointer", EXPRS(slot->expression));
        PUSH(launch->call.arguments, make_cast(hoisted.parameter->type, stored));
        PUSH(parameters, hoisted.parameter);
    }
}

static Stmt *choice_of(Stmt *launcher, const Stmt *launch)
{
    Stmts all = stmts_in(launcher);
    EACH (stmt, all)
        if (stmt->kind == STMT_IF && stmt->branch.otherwise && CONTAINS(statements_of(stmt->branch.then), launch))
            return stmt;
    return NULL;
}

void adapt_launches(const Module *module, Porting *porting)
{
    Function *launched = porting->kernel->launched;
    EACH (function, module->functions) {
        Stmts all = function->kind == FUNCTION_LAUNCHER ? stmts_in(function->body) : (Stmts){0};
        EACH (stmt, all) {
            Expr *launch = stmt->kind == STMT_EXPRESSION ? stmt->expression : NULL;
            if (!is_builtin(launch, "GPUCC_LAUNCH") || launch->call.arguments.items[KERNEL]->function != launched)
                continue;
            fit_shape(
                &(Launching){porting, function->body, launch->call.arguments.items, choice_of(function->body, stmt)},
                launch);
            pass_hoisted(porting, launch);
        }
    }
    EACH (hoisted, porting->hoisted)
        add_parameter(launched, hoisted.parameter);
}
