// Turns open code into functions: what it uses from outside becomes parameters. Globals travel the same way, so device
// code has no state of its own, and an array is the same memory under any of its names.
#include "lower/lowering.h"

#include "ir/library.h"
#include "ir/walk.h"
#include "support/text.h"

// ---- Binding ----

// Each bound variable is replaced by an expression for the same object.
static bool replace_bound(Expr *expr, void *context)
{
    const Map *bindings = context;
    Expr *operand = expr->kind == EXPR_CAST || expr->kind == EXPR_ADDRESS ? expr->unary.operand : expr;
    const Expr *bound = operand->kind == EXPR_VARIABLE ? map_get(bindings, operand->variable) : NULL;
    if (!bound)
        return true;
    Location where = expr->where;
    if (operand->type->kind == TYPE_ARRAY) {
        // An array is bound to a pointer to its first element.
        Expr *pointer = copy_expr(bound, NULL);
        *expr = expr == operand || (expr->kind == EXPR_CAST && expr->unary.is_implicit)
                    ? *convert(decayed(expr->type), pointer)
                    : *make_cast(expr->type, pointer);
    } else if (expr->kind == EXPR_ADDRESS) {
        *expr = *make_address(copy_expr(bound, NULL));
    } else {
        *operand = *copy_expr(bound, NULL);
    }
    expr->where = where;
    return false;
}

static void apply_bindings(Stmt *code, Map *bindings)
{
    walk_stmt(code, &(Visitor){.expr = replace_bound, .context = bindings});
}

static Expr *address_of(Var *variable)
{
    Expr *name = make_variable(variable);
    return variable->type->kind == TYPE_ARRAY ? convert(decayed(variable->type), name) : make_address(name);
}

// Makes a local that stands for the variable, by holding its value or else its address.
static Var *bind(Map *bindings, Var *variable, bool is_by_address)
{
    Var *local =
        new_local(variable->name, is_by_address ? address_of(variable)->type : with_const(variable->type, false));
    Expr *name = make_variable(local);
    map_put(bindings, variable, is_by_address && variable->type->kind != TYPE_ARRAY ? make_dereference(name) : name);
    return local;
}

void add_parameter(Function *function, Var *parameter)
{
    Type *type = arena_copy(function->type, sizeof *type);
    type->parameters.capacity = type->parameters.count;
    PUSH(type->parameters, parameter->type);
    function->type = type;
    PUSH(function->parameters, parameter);
}

Exprs capture(Function *function, Vars variables, Vars by_address)
{
    Map bindings = {0};
    Exprs arguments = {0};
    EACH (variable, variables) {
        bool is_by_address = variable->type->kind == TYPE_ARRAY || CONTAINS(by_address, variable);
        add_parameter(function, bind(&bindings, variable, is_by_address));
        PUSH(arguments, is_by_address ? address_of(variable) : make_variable(variable));
    }
    apply_bindings(function->body, &bindings);
    return arguments;
}

// ---- Device functions ----

static bool is_passed_by_address(const Lowering *lowering, const Var *variable)
{
    const Sharing *sharing = sharing_of(lowering->plan->sharings, variable);
    return variable->type->kind == TYPE_ARRAY || (sharing && sharing->role != SHARED_VALUE) ||
           CONTAINS(lowering->by_address, variable);
}

static void add_hidden_arguments(const Lowering *lowering, Expr *call)
{
    const Vars *hidden = map_get(&lowering->hidden, direct_callee(call));
    if (!hidden)
        return;
    call->call.arguments.capacity = call->call.arguments.count;
    EACH (variable, *hidden)
        PUSH(call->call.arguments,
             is_passed_by_address(lowering, variable) ? address_of(variable) : make_variable(variable));
}

static void pass_hidden(Expr *call, void *context)
{
    const Lowering *lowering = context;
    if (!direct_callee(call))
        return;
    add_hidden_arguments(lowering, call);
    // The comparison of qsort gets its own through a lambda.
    EACH (argument, call->call.arguments) {
        Expr *function = argument;
        while (function->kind == EXPR_CAST)
            function = function->unary.operand;
        if (function->kind != EXPR_FUNCTION || !map_get(&lowering->hidden, function->function))
            continue;
        const Type *element = pointer_to(with_const(&void_type, true));
        Expr *comparison =
            make_call(function->function, EXPRS(make_symbol(element, "gpucc_a"), make_symbol(element, "gpucc_b")));
        add_hidden_arguments(lowering, comparison);
        *argument = *make_builtin(argument->type, "gpucc_comparator", EXPRS(comparison));
    }
}

void pass_hidden_arguments(const Lowering *lowering, Stmt *code)
{
    walk_stmt(code, &(Visitor){.after_expr = pass_hidden, .context = (void *)lowering});
}

static void find_hidden(Lowering *lowering, Function *function)
{
    Vars *hidden = NEW(Vars, 0), outside = outside_variables(function->body);
    EACH (variable, outside)
        if (!CONTAINS(function->parameters, variable))
            PUSH(*hidden, variable);
    if (hidden->count)
        map_put(&lowering->hidden, function, hidden);
}

static void bind_hidden(const Lowering *lowering, Function *function)
{
    const Vars *hidden = map_get(&lowering->hidden, function);
    Map bindings = {0};
    for (size_t i = 0; hidden && i < hidden->count; i++)
        add_parameter(function, bind(&bindings, hidden->items[i], is_passed_by_address(lowering, hidden->items[i])));
    apply_bindings(function->body, &bindings);
}

void close_functions(Lowering *lowering, Functions functions)
{
    EACH (function, functions)
        find_hidden(lowering, function);
    EACH (function, functions) {
        pass_hidden_arguments(lowering, function->body);
        bind_hidden(lowering, function);
    }
}

void close_callees(Lowering *lowering)
{
    const KernelPlan *plan = lowering->plan;
    Functions callees = functions_reached(plan->region.code.body);
    EACH (callee, callees)
        rewrite_updates(lowering, callee->body);
    close_functions(lowering, callees);
}

void close_function(Lowering *lowering, Function *function)
{
    pass_hidden_arguments(lowering, function->body);
    find_hidden(lowering, function);
    bind_hidden(lowering, function);
}

// ---- Kernels ----

static Expr *kernel_argument(const Lowering *lowering, Var *variable, const Var *parameter)
{
    const Transfer *transfer = transfer_of(&lowering->plan->data, NULL, variable);
    if (transfer)
        return device_pointer(lowering, transfer, parameter->type);
    if (is_passed_by_address(lowering, variable))
        return make_symbol(parameter->type, "nullptr");
    if (variable->type->kind == TYPE_RECORD)
        return make_builtin(variable->type, "gpucc_host_value", EXPRS(make_variable(variable)));
    return make_variable(variable);
}

// A thread's own copy of a static variable is not static.
static void make_copies_local(const Lowering *lowering, Stmt *body)
{
    Stmts all = stmts_in(body);
    Map locals = {0};
    EACH (stmt, all) {
        Var *variable = stmt->kind == STMT_DECLARATION ? stmt->declaration.variable : NULL;
        if (!variable || variable->kind == VAR_LOCAL || !sharing_of(lowering->plan->sharings, variable))
            continue;
        if (!map_get(&locals, variable))
            map_put(&locals, variable, new_local(variable->name, variable->type));
        stmt->declaration.variable = map_get(&locals, variable);
        replace_variable(body, variable, make_variable(stmt->declaration.variable));
    }
}

Function *close_kernel(Lowering *lowering, const OpenKernel *kernel, Exprs *arguments)
{
    Function *function = new_function(FUNCTION_KERNEL, kernel->name, &void_type);
    function->body = copy_stmt(make_block(kernel->body), NULL);
    make_copies_local(lowering, function->body);
    function->launch_bound = kernel->launch_bound;
    function->where = lowering->plan->region.construct->where;
    Map bindings = {0};
    Vars outside = outside_variables(function->body);
    EACH (variable, outside) {
        Var *stack_pointer = map_get(&lowering->stack_pointers, variable);
        Expr *elsewhere = map_get(&kernel->bindings, variable);
        if (elsewhere || stack_pointer) {
            map_put(&bindings, variable, elsewhere ? elsewhere : make_variable(stack_pointer));
            continue;
        }
        Var *parameter = bind(&bindings, variable, is_passed_by_address(lowering, variable));
        const Transfer *transfer = transfer_of(&lowering->plan->data, NULL, variable);
        parameter->is_restrict =
            kernel->is_unaliased && transfer && transfer->ranges.count && !transfer->place->is_compared;
        add_parameter(function, parameter);
        PUSH(*arguments, kernel_argument(lowering, variable, parameter));
    }
    apply_bindings(function->body, &bindings);
    return function;
}

// ---- Host functions ----

// The address of what the directive's own code cannot name.
static Expr *call_getter(Lowering *lowering, const Var *variable)
{
    const Unit *unit = variable->address_of ? variable->address_of->unit : variable->unit;
    const char *name = variable->address_of ? variable->address_of->name : variable->name;
    Module *module = &lowering->unit->module;
    unit = unit ? unit : module->unit;
    const char *symbol = intern(format("gpucc_address_%s_%s", name, unit->tag));
    bool is_known = false;
    EACH (getter, *lowering->unit->getters)
        is_known |= getter.symbol == symbol;
    if (!is_known)
        PUSH(*lowering->unit->getters, (Getter){unit, symbol, name});
    PUSH_UNIQUE(module->imports, symbol);
    return make_builtin(pointer_to(&void_type), symbol, (Exprs){0});
}

void close_host_helper(Lowering *lowering, Function *helper)
{
    Map bindings = {0};
    Vars outside = outside_variables(helper->body);
    EACH (variable, outside) {
        if (CONTAINS(helper->parameters, variable))
            continue;
        Expr *address = make_cast(variable->address_of ? variable->type : address_of(variable)->type,
                                  call_getter(lowering, variable));
        map_put(&bindings, variable,
                variable->address_of || variable->type->kind == TYPE_ARRAY ? address : make_dereference(address));
    }
    apply_bindings(helper->body, &bindings);
}

static bool needs_address(Exprs nodes, const Var *variable)
{
    EACH (node, nodes) {
        const Expr *object = node->kind == EXPR_ADDRESS  ? node->unary.operand
                             : node->kind == EXPR_ASSIGN ? node->assign.target
                                                         : NULL;
        if (object && object->kind == EXPR_VARIABLE && object->variable == variable)
            return true;
    }
    return !is_scalar(variable->type) || variable->type->kind == TYPE_COMPLEX;
}

static bool is_named_at_directive(const Construct *construct, Exprs written, const Var *variable)
{
    if (variable->kind != VAR_GLOBAL)
        return true;
    EACH (node, written)
        if (node->kind == EXPR_VARIABLE && node->variable == variable)
            return true;
    EACH (argument, construct->arguments)
        if (mentions(argument.value, variable))
            return true;
    return false;
}

Function *close_launcher(Lowering *lowering, const char *symbol, Stmts body, Exprs *arguments)
{
    const Region *region = &lowering->plan->region;
    Function *function = new_function(FUNCTION_LAUNCHER, symbol, &int_type);
    function->where = region->construct->where;
    Stmt *code = copy_stmt(make_block(body), NULL);
    Exprs nodes = exprs_in(code), written = exprs_in(region->construct->statement);
    Vars outside = outside_variables(code);
    Map bindings = {0};
    Stmts fetched = {0};
    EACH (variable, outside) {
        bool is_by_address = needs_address(nodes, variable);
        Var *local = bind(&bindings, variable, is_by_address);
        if (is_named_at_directive(region->construct, written, variable)) {
            Expr *argument = is_by_address ? address_of(variable) : make_variable(variable);
            EACH (host_value, region->host_values)
                argument = host_value.variable == variable ? host_value.value : argument;
            add_parameter(function, local);
            PUSH(*arguments, argument);
            continue;
        }
        Expr *address = make_cast(variable->address_of ? variable->type : address_of(variable)->type,
                                  call_getter(lowering, variable));
        PUSH(fetched,
             make_declaration(local, is_by_address || variable->address_of ? address : make_dereference(address)));
    }
    apply_bindings(code, &bindings);
    append_statements(&fetched, code->block);
    function->body = make_block(fetched);
    return function;
}
