// Respells CUDA's own names as OpenCL's, and calls of our C++ headers as calls of the snippets in runtime/opencl.
#include "opencl/passes.h"

#include <stdlib.h>
#include <string.h>

#include "ir/library.h"
#include "ir/walk.h"

enum { WIDEST_ACCESS = 16, COUNTS_APART = 64 }; // as in the library

typedef struct {
    Porting *porting;
    Map aliases;   // the variables that hold what only the compiler needs, such as a lambda
    Map is_counts; // of a box's histogram
} Respeller;

// ---- Indices ----

static const char *index_function(const char *symbol)
{
    static const char *const names[][2] = {{"threadIdx.", "get_local_id"},
                                           {"blockIdx.", "get_group_id"},
                                           {"blockDim.", "get_local_size"},
                                           {"gridDim.", "get_num_groups"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (starts_with(symbol, names[i][0]))
            return names[i][1];
    return NULL;
}

static Expr *without_casts(Expr *expr)
{
    while (expr->kind == EXPR_CAST)
        expr = expr->unary.operand;
    return expr;
}

// The axis, if the expression is this index along one; else -1.
static int axis_of(Expr *expr, const char *name)
{
    expr = without_casts(expr);
    return expr->kind == EXPR_SYMBOL && starts_with(expr->symbol, name) ? expr->symbol[strlen(name)] - 'x' : -1;
}

static int axis_of_product(Expr *expr, const char *name)
{
    const bool is_product = expr->kind == EXPR_BINARY && expr->binary.op == OP_MULTIPLY;
    const int axis = is_product ? axis_of(expr->binary.left, name) : -1;
    return axis >= 0 && axis == axis_of(expr->binary.right, "blockDim.") ? axis : -1;
}

// These give a size_t, so each is cast to the type that the tree has.
static bool respell_index(Expr *expr, void *context)
{
    (void)context;
    const Expr *symbol = without_casts(expr);
    const char *function = symbol->kind == EXPR_SYMBOL ? index_function(symbol->symbol) : NULL;
    int axis = function ? strchr(symbol->symbol, '.')[1] - 'x' : axis_of_product(expr, "gridDim.");
    if (!function && axis >= 0)
        function = "get_global_size";
    if (!function && expr->kind == EXPR_BINARY && expr->binary.op == OP_ADD) {
        axis = axis_of_product(expr->binary.left, "blockIdx.");
        function = axis >= 0 && axis == axis_of(expr->binary.right, "threadIdx.") ? "get_global_id" : NULL;
    }
    if (function)
        *expr =
            *make_cast(with_const(expr->type, false), make_builtin(&size_type, function, EXPRS(make_integer(axis))));
    return !function;
}

static void respell_symbol(Expr *expr)
{
    if (equal(expr->symbol, "nullptr"))
        *expr = *convert(expr->type, make_integer(0));
    else if (starts_with(expr->symbol, "LLONG_"))
        expr->symbol++;
}

// ---- Calls that take an operator, or a reference ----

static const struct {
    const char *name;
    int reference, operand; // which arguments those are, counted from 1; or 0
    bool is_atomic;
} templates[] = {
    {"gpucc_reduce", 0, 0, false},       {"gpucc_reduce_runs", 0, 0, false}, {"gpucc_grid_combine", 2, 0, false},
    {"gpucc_extend", 1, 0, false},       {"gpucc_team_reduce", 0, 0, false}, {"gpucc_team_join_runs", 0, 0, false},
    {"gpucc_team_scan", 1, 0, false},    {"gpucc_scan", 0, 0, false},        {"gpucc_merge_copies", 0, 0, false},
    {"gpucc_atomic_update", 0, 2, true}, {"gpucc_update_bin", 0, 3, true},   {"gpucc_merge_bins", 0, 0, true},
    {"gpucc_accumulate", 1, 3, true},    {"gpucc_flush", 0, 0, true}};

static void respell_template(Porting *porting, Expr *call, size_t row)
{
    Exprs *arguments = &call->call.arguments;
    const bool is_reduction = equal(call->call.name, "gpucc_reduce"), is_running = is_builtin(call, "gpucc_accumulate");
    const Type *first = arguments->items[0]->type;
    const Type *type = first->kind == TYPE_RUNTIME || first->kind == TYPE_POINTER ? first->element : first;
    const Type *operand = templates[row].operand ? arguments->items[templates[row].operand - 1]->type : type;
    if (is_reduction && arguments->count == 3)
        PUSH(*arguments, make_builtin(&unsigned_type, "gpucc_group_number", (Exprs){0}));
    if (templates[row].reference)
        arguments->items[templates[row].reference - 1] = make_address(arguments->items[templates[row].reference - 1]);
    const size_t at = is_reduction ? 2 : arguments->count - 1;
    Expr *object = arguments->items[at];
    arguments->items[at] = binding("op", operator_function(object, type, operand));
    if (templates[row].is_atomic)
        bind_atomic_instruction(porting, call, object, type, is_running ? type : operand);
    if (is_running) {
        PUSH(*arguments, binding("join", operator_function(object, type, type)));
        PUSH(*arguments, type_binding("OPERAND", operand));
    }
}

// The call has gpucc_a and gpucc_b for its arguments.
static Expr *lambda_around(Porting *porting, Expr *call, const Type *type)
{
    Vars parameters = VARS(new_local("a", type), new_local("b", type));
    Exprs nodes = subexpressions(call);
    const char *name = "function";
    EACH (node, nodes) {
        if (node->kind == EXPR_SYMBOL && is_one_of(node->symbol, "gpucc_a gpucc_b"))
            *node = *make_variable(parameters.items[equal(node->symbol, "gpucc_b")]);
        name = direct_callee(node) ? direct_callee(node)->name : name;
    }
    return new_lambda(porting, (LambdaName){.name = format("gpucc_by_%s", name)}, parameters, STMTS(make_return(call)));
}

static void respell_share(Expr *call)
{
    Expr *object = call->call.arguments.items[0];
    const Type *element = innermost_element(object->type);
    Expr *first = element == object->type ? make_address(object) : make_cast(pointer_to(element), object);
    call->call.arguments = EXPRS(first, make_integer(element->size ? object->type->size / element->size : 1));
}

// ---- Packs ----

static Expr *member_array(Expr *object, const char *name)
{
    return make_member(object, NEW(Field, .name = name, .type = object->type->element));
}

static const Type *pack_type(const char *name, const Type *element, long long count)
{
    return runtime_type(name, array_of(with_const(element, false), count));
}

static bool respell_pack(Expr *call, const char *name, long long width)
{
    Expr **arguments = call->call.arguments.items;
    if (equal(name, "gpucc_trips_from")) {
        call->type = pack_type("gpucc_trips", &char_type, width);
    } else if (equal(name, "gpucc_pack_start")) {
        PUSH(call->call.arguments, number_binding("N", width));
        PUSH(call->call.arguments, type_binding("T", arguments[1]->type->element));
    } else if (is_one_of(name, "gpucc_load gpucc_blank")) {
        call->type = pack_type("gpucc_elements", arguments[0]->type->element, arguments[1]->type->element->length);
        if (equal(name, "gpucc_blank"))
            *call = (Expr){.kind = EXPR_INITIALIZER, .type = call->type};
    } else if (equal(name, "gpucc_set")) {
        *call = *make_dereference(
            make_builtin(pointer_to(call->type), name, EXPRS(make_address(arguments[0]), arguments[1])));
    } else if (equal(name, "gpucc_for_each")) {
        arguments[1] = binding("trip", arguments[1]);
    } else if (equal(name, "gpucc_begin_walk")) {
        const Type *element = arguments[0]->type->element;
        call->type = pack_type("gpucc_walk", element, WIDEST_ACCESS / element->size);
    } else if (equal(name, "gpucc_advance")) {
        arguments[0] = make_address(arguments[0]);
    } else if (equal(name, "gpucc_current_of")) {
        *call = *make_index(member_array(arguments[0], "at"), make_integer(0));
    } else {
        return false;
    }
    return true;
}

static void respell_subscript(const Respeller *respeller, Expr *expr)
{
    Expr *base = expr->binary.left;
    if (base->type->kind == TYPE_RUNTIME)
        *expr = *make_index(member_array(base, "at"), expr->binary.right);
    else if (base->kind == EXPR_VARIABLE && map_get(&respeller->is_counts, base->variable))
        *expr = *make_index(base, make_binary(OP_MULTIPLY, expr->binary.right, make_integer(COUNTS_APART)));
}

// ---- The rest ----

static Expr *barrier(const char *fences)
{
    return make_builtin(&void_type, "barrier", EXPRS(make_symbol(&unsigned_type, fences)));
}

static void respell_extreme(Expr *call)
{
    const Type *type = common_type(call->type, call->type);
    Exprs operands = call->call.arguments;
    *call =
        *convert(call->type, make_builtin(type, format("%s%s", type->kind == TYPE_FLOAT ? "f" : "", call->call.name),
                                          EXPRS(convert(type, operands.items[0]), convert(type, operands.items[1]))));
}

// False if it is none of these.
static bool respell_plain_call(Porting *porting, Expr *call, const char *name)
{
    Exprs arguments = call->call.arguments;
    if (equal(name, "__syncthreads"))
        *call = *barrier("CLK_LOCAL_MEM_FENCE");
    else if (equal(name, "gpucc_team_barrier"))
        *call = *barrier("CLK_GLOBAL_MEM_FENCE");
    else if (equal(name, "gpucc_team_share"))
        respell_share(call);
    else if (equal(name, "gpucc_dynamic_shared"))
        *call = *local_memory(porting);
    else if (equal(name, "gpucc_memory_of_team"))
        call->type = pointer_in(SPACE_GLOBAL, &void_type);
    else if (equal(name, "gpucc_own_copy"))
        *call = *make_dereference(make_builtin(
            pointer_in(SPACE_GLOBAL, runtime_type("gpucc_run", arguments.items[0]->type->element)), name, arguments));
    else if (equal(name, "gpucc_combiner"))
        *call = *lambda_around(porting, arguments.items[0], call->type->element);
    else if (equal(name, "gpucc_comparator"))
        *call = *lambda_around(porting, arguments.items[0], pointer_to(with_const(&void_type, true)));
    else if (equal(name, "sizeof"))
        *call = *make_integer(arguments.items[0]->type->size);
    else if (equal(name, "memcpy"))
        call->call.name = "gpucc_memcpy";
    else if (is_one_of(name, "min max"))
        respell_extreme(call);
    else if (is_one_of(name, "gpucc_record gpucc_record_and_stop"))
        respell_record(porting, call);
    else if (ends_with(name, "()"))
        *call = *make_call(direct_callee(operator_function(call, call->type, arguments.items[1]->type)), arguments);
    else
        return false;
    return true;
}

static void respell_builtin(Porting *porting, Expr *call)
{
    const char *whole = call->call.name, *angle = strchr(whole, '<');
    const char *name = angle ? substring(whole, (size_t)(angle - whole)) : whole;
    Exprs *arguments = &call->call.arguments;
    if (!arguments->count && call->type->kind == TYPE_RUNTIME)
        return; // an operator, whose types its user knows
    if (respell_plain_call(porting, call, name))
        return;
    EACH (argument, *arguments)
        arguments->items[argument_at] = convert(decayed(argument->type), argument);
    if (respell_tiles(porting, call))
        return;
    call->call.name = name;
    const long long number = angle ? strtol(angle + 1, NULL, 10) : 0;
    if (respell_pack(call, name, number))
        return;
    if (starts_with(name, SORT_NETWORK)) {
        const Type *element = arguments->items[0]->type->element;
        *call = *make_call(sorting_network(element, (int)number, !equal(name, SORT_NETWORK)), *arguments);
        return;
    }
    if (equal(name, "gpucc_team_reduce") && is_builtin(LAST(*arguments), "gpucc_on_runs")) {
        call->call.name = "gpucc_team_join_runs";
        LAST(*arguments) = LAST(*arguments)->call.arguments.items[0];
    }
    for (size_t row = 0; row < COUNT_OF(templates); row++)
        if (equal(call->call.name, templates[row].name))
            respell_template(porting, call, row);
}

// Its parts have been respelt.
static void respell_expression(Expr *expr, void *context)
{
    Respeller *respeller = context;
    const Location where = expr->where;
    if (expr->kind == EXPR_SYMBOL)
        respell_symbol(expr);
    else if (expr->kind == EXPR_VARIABLE && map_get(&respeller->aliases, expr->variable))
        *expr = *(Expr *)map_get(&respeller->aliases, expr->variable);
    else if (expr->kind == EXPR_VARIABLE && expr->type->kind == TYPE_RUNTIME)
        expr->type = expr->variable->type;
    else if (expr->kind == EXPR_INDEX)
        respell_subscript(respeller, expr);
    else if (expr->kind == EXPR_BUILTIN)
        respell_builtin(respeller->porting, expr);
    else if (library_function(direct_callee(expr)))
        respell_library_call(respeller->porting, expr);
    expr->where = where;
}

// The kernel is built for the size that the launcher asks for, which is enough for all its arrays together.
static Stmt *stack_for(Stmt *declaration, Expr *allocation)
{
    Var *stack =
        new_local(format("%s_room", declaration->declaration.variable->name), runtime_type("gpucc_stack", NULL));
    *allocation = *make_address(make_variable(stack));
    Stmt *room = commented(declaration->comment, make_declaration(stack, NULL));
    declaration->comment = NULL;
    return room;
}

static void respell_declaration(Respeller *respeller, Stmt *stmt)
{
    static const Type count_type = {.kind = TYPE_INTEGER, .name = "unsigned short", .size = 2, .align = 2};
    Var *variable = stmt->declaration.variable;
    Expr *value = stmt->declaration.value;
    if (variable->type->kind != TYPE_RUNTIME)
        return;
    if (equal(variable->type->name, "gpucc_counts")) {
        variable->type = pointer_in(SPACE_LOCAL, with_const(&count_type, true));
        map_put(&respeller->is_counts, variable, variable);
    } else if (value && (value->kind == EXPR_LAMBDA || is_builtin(value, "gpucc_contraction_of"))) {
        const char *name = format("%s_%s", respeller->porting->kernel->function->name, variable->name);
        if (value->kind == EXPR_LAMBDA)
            map_put(&respeller->porting->lambda_names, value->statements, NEW(LambdaName, name, stmt->comment));
        map_put(&respeller->aliases, variable, value);
        *stmt = *make_block((Stmts){0});
    } else if (value && equal(variable->type->name, "auto")) {
        variable->type = with_const(value->type, variable->type->is_const && value->type->kind != TYPE_POINTER);
    }
}

static void respell_statement(Stmt *stmt, void *context)
{
    if (stmt->kind == STMT_DECLARATION) {
        respell_declaration(context, stmt);
    } else if (stmt->kind == STMT_EXPRESSION && stmt->expression->kind == EXPR_STATEMENTS &&
               stmt->expression->type->kind == TYPE_VOID) {
        stmt->block = statements_of(stmt->expression->statements);
        stmt->kind = STMT_BLOCK;
    }
}

void respell_builtins(Porting *porting, Function *function)
{
    walk_stmt(function->body, &(Visitor){.expr = respell_index});
    walk_stmt(function->body, &(Visitor){.after_expr = respell_expression,
                                         .after_stmt = respell_statement,
                                         .context = &(Respeller){.porting = porting}});
    Stmts body = {0};
    EACH (stmt, function->body->block) {
        Expr *value = stmt->kind == STMT_DECLARATION ? stmt->declaration.value : NULL;
        if (value && is_builtin(without_casts(value), "gpucc_alloca"))
            PUSH(body, stack_for(stmt, without_casts(value)));
        PUSH(body, stmt);
    }
    function->body->block = body;
}
