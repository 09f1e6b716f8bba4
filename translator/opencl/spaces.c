// In OpenCL C 1.2 a pointer's type says which memory it points into. Here each pointer in each type gets a Type of its
// own, those between which a value flows are joined, and each set takes the space of the objects that it points to.
#include "opencl/passes.h"

#include "ir/walk.h"
#include "support/diagnostics.h"

typedef struct {
    Map leaders; // a forest over pointer types; a root holds the space of its set
    LIST(Type *) pointers;
    Map is_done; // Records, constants and Functions
    const Function *function;
    Location where;
    Exprs to_integers, from_integers; // casts
} Inference;

// ---- Sets of pointers ----

static const Type *fresh(Inference *inference, const Type *type)
{
    if (type->kind == TYPE_RECORD && !map_get(&inference->is_done, type->record)) {
        map_put(&inference->is_done, type->record, type);
        EACH (field, type->record->fields)
            ((Field *)field)->type = fresh(inference, field->type);
    }
    if (type->kind != TYPE_ARRAY && !is_data_pointer(type))
        return type;
    Type *copy = arena_copy(type, sizeof *type);
    copy->element = fresh(inference, type->element);
    // What an earlier file's kernels have made of a struct does not bind these.
    copy->space = type->is_space_inferred ? SPACE_UNKNOWN : type->space;
    copy->is_space_inferred = false;
    if (copy->kind == TYPE_POINTER)
        PUSH(inference->pointers, copy);
    return copy;
}

static Type *root_of(const Inference *inference, const Type *pointer)
{
    while (map_get(&inference->leaders, pointer))
        pointer = map_get(&inference->leaders, pointer);
    return (Type *)pointer;
}

static void join_spaces(Inference *inference, const Type *a, const Type *b)
{
    static const char *const names[] = {[SPACE_GLOBAL] = "an array from outside the loop",
                                        [SPACE_PRIVATE] = "an iteration's own variable",
                                        [SPACE_LOCAL] = "a tile",
                                        [SPACE_CONSTANT] = "a constant table or string"};
    Type *first = root_of(inference, a), *second = root_of(inference, b);
    if (first->space && second->space && first->space != second->space) {
        error_at(inference->where, "in OpenCL C, one pointer cannot lead both to %s and to %s", names[first->space],
                 names[second->space]);
        advise(inference->where, "use two pointers, or copy the values; or build for CUDA");
    } else if (first != second) {
        first->space = first->space ? first->space : second->space;
        map_put(&inference->leaders, second, first);
    }
}

static void unify(Inference *inference, const Type *a, const Type *b)
{
    if (is_data_pointer(a) && is_data_pointer(b))
        join_spaces(inference, a, b);
    else if (a->kind != TYPE_ARRAY || b->kind != TYPE_ARRAY)
        return;
    unify(inference, a->element, b->element);
}

// All that the host passes leads to global memory, however far it is followed.
static void make_global(Inference *inference, const Type *type, Map *seen)
{
    if (type->kind == TYPE_RECORD && !map_get(seen, type->record)) {
        map_put(seen, type->record, type);
        EACH (field, type->record->fields)
            make_global(inference, field->type, seen);
    }
    if (is_data_pointer(type))
        join_spaces(inference, type, pointer_in(SPACE_GLOBAL, &void_type));
    if (is_data_pointer(type) || type->kind == TYPE_ARRAY)
        make_global(inference, type->element, seen);
}

// ---- Expressions ----

// A pointer into the memory that holds the object.
static const Type *holder_of(const Expr *object)
{
    if (object->kind == EXPR_MEMBER)
        return holder_of(object->member.object);
    if (object->kind == EXPR_INDEX || object->kind == EXPR_DEREFERENCE)
        return object->kind == EXPR_INDEX ? object->binary.left->type : object->unary.operand->type;
    const Var *variable = object->kind == EXPR_VARIABLE ? object->variable : NULL;
    if (object->kind == EXPR_STRING || (variable && variable->kind == VAR_CONSTANT))
        return pointer_in(SPACE_CONSTANT, &void_type);
    return pointer_in(variable && variable->is_shared ? SPACE_LOCAL : SPACE_PRIVATE, &void_type);
}

AddressSpace space_of_object(const Expr *object)
{
    const AddressSpace space = holder_of(object)->space;
    return space ? space : SPACE_GLOBAL;
}

static void infer_function(Inference *inference, Function *function, Exprs arguments);
static void infer_expression(Expr *expr, void *context);

static void infer_variable(Inference *inference, Expr *expr)
{
    Var *variable = expr->variable;
    if (variable->kind == VAR_CONSTANT && !map_get(&inference->is_done, variable)) {
        map_put(&inference->is_done, variable, variable);
        variable->type = fresh(inference, variable->type);
        walk_expr(variable->value, &(Visitor){.after_expr = infer_expression, .context = inference});
        if (variable->value)
            unify(inference, variable->type, variable->value->type);
    }
    expr->type = variable->type;
}

static void infer_cast(Inference *inference, Expr *cast)
{
    const Expr *operand = cast->unary.operand;
    cast->type = fresh(inference, cast->type);
    if (!is_data_pointer(cast->type)) {
        if (is_data_pointer(operand->type) && cast->type->kind == TYPE_INTEGER)
            PUSH(inference->to_integers, cast);
    } else if (cast->kind == EXPR_ADDRESS || operand->type->kind == TYPE_ARRAY) {
        join_spaces(inference, cast->type, holder_of(operand));
        unify(inference, cast->type->element, cast->kind == EXPR_ADDRESS ? operand->type : operand->type->element);
    } else if (is_integer(operand->type) && without_implicit_casts((Expr *)operand)->kind != EXPR_INTEGER) {
        PUSH(inference->from_integers, cast);
    } else {
        unify(inference, cast->type, operand->type);
    }
}

static void infer_binary(Inference *inference, Expr *expr)
{
    const Type *left = expr->binary.left->type, *right = expr->binary.right->type;
    const Operator op = expr->binary.op;
    if (op == OP_COMMA)
        expr->type = right;
    else if (expr->type->kind == TYPE_POINTER)
        expr->type = left->kind == TYPE_POINTER ? left : right;
    else if (op != OP_AND && op != OP_OR)
        unify(inference, left, right);
}

// Unless they say otherwise, a snippet's result points into its first array, and a comparison is given pointers into
// its arrays in turn.
static void infer_builtin(Inference *inference, Expr *call)
{
    LIST(const Type *) arrays = {0};
    call->type = fresh(inference, call->type);
    EACH (argument, call->call.arguments)
        if (is_data_pointer(argument->type))
            PUSH(arrays, argument->type);
    if (arrays.count && is_data_pointer(call->type) && !call->type->space)
        join_spaces(inference, call->type, is_builtin(call, "gpucc_bsearch") ? LAST(arrays) : arrays.items[0]);
    if (!is_builtin(call, "gpucc_bsearch") && !is_builtin(call, "gpucc_qsort"))
        return;
    Exprs compared = LAST(call->call.arguments)->call.arguments.items[0]->call.arguments;
    for (size_t i = 0; i < 2 && arrays.count; i++)
        join_spaces(inference, compared.items[i]->type, i ? LAST(arrays) : arrays.items[0]);
}

static void infer_initializer(Inference *inference, Expr *expr)
{
    expr->type = fresh(inference, expr->type);
    EACH (item, expr->initializer)
        unify(inference,
              item.field                       ? item.field->type
              : expr->type->kind == TYPE_ARRAY ? expr->type->element
                                               : expr->type,
              item.value->type);
}

// Its parts have their types.
static void infer_expression(Expr *expr, void *context)
{
    Inference *inference = context;
    const bool has_spaces = is_data_pointer(expr->type) || expr->type->kind == TYPE_ARRAY;
    inference->where = expr->where.file ? expr->where : inference->where;
    switch (expr->kind) {
    case EXPR_VARIABLE:
        infer_variable(inference, expr);
        break;
    case EXPR_INDEX:
    case EXPR_DEREFERENCE:
        expr->type = has_spaces ? holder_of(expr)->element : expr->type;
        break;
    case EXPR_MEMBER:
        fresh(inference, expr->member.object->type);
        expr->type = has_spaces ? expr->member.field->type : expr->type;
        break;
    case EXPR_ADDRESS:
    case EXPR_CAST:
        infer_cast(inference, expr);
        break;
    case EXPR_BINARY:
        infer_binary(inference, expr);
        break;
    case EXPR_ASSIGN:
        unify(inference, expr->assign.target->type, expr->assign.value->type);
        expr->type = has_spaces ? expr->assign.target->type : expr->type;
        break;
    case EXPR_CONDITIONAL:
        expr->type = fresh(inference, expr->type);
        unify(inference, expr->type, expr->conditional.then->type);
        unify(inference, expr->type, expr->conditional.otherwise->type);
        break;
    case EXPR_CALL:
        infer_function(inference, direct_callee(expr), expr->call.arguments);
        expr->type = direct_callee(expr)->type->element;
        break;
    case EXPR_BUILTIN:
        infer_builtin(inference, expr);
        break;
    case EXPR_INITIALIZER:
        infer_initializer(inference, expr);
        break;
    case EXPR_COMPOUND_LITERAL:
        expr->type = expr->unary.operand->type;
        break;
    case EXPR_STATEMENTS:
        expr->type = has_spaces ? LAST(statements_of(expr->statements))->expression->type : expr->type;
        break;
    default:
        expr->type = fresh(inference, expr->type);
    }
}

// ---- Functions ----

static bool begin_statement(Stmt *stmt, void *context)
{
    Inference *inference = context;
    inference->where = stmt->where.file ? stmt->where : inference->where;
    if (stmt->kind == STMT_DECLARATION && stmt->declaration.variable->kind != VAR_CONSTANT)
        stmt->declaration.variable->type = fresh(inference, stmt->declaration.variable->type);
    return true;
}

static void end_statement(Stmt *stmt, void *context)
{
    Inference *inference = context;
    if (stmt->kind == STMT_DECLARATION && stmt->declaration.value && stmt->declaration.variable->kind != VAR_CONSTANT)
        unify(inference, stmt->declaration.variable->type, stmt->declaration.value->type);
    else if (stmt->kind == STMT_RETURN && stmt->expression)
        unify(inference, inference->function->type->element, stmt->expression->type);
}

// One that is called twice passes no pointers. The arguments come first, so that a clash is found where it happens.
static void infer_function(Inference *inference, Function *function, Exprs arguments)
{
    if (map_get(&inference->is_done, function))
        return;
    map_put(&inference->is_done, function, function);
    const Function *caller = inference->function;
    const Location where = inference->where;
    Type *signature = arena_copy(function->type, sizeof *signature);
    signature->element = fresh(inference, signature->element);
    function->type = signature;
    EACH (parameter, function->parameters) {
        parameter->type = fresh(inference, parameter->type);
        if (function->kind == FUNCTION_KERNEL)
            make_global(inference, parameter->type, &(Map){0});
        else if (parameter_at < arguments.count)
            unify(inference, parameter->type, arguments.items[parameter_at]->type);
    }
    inference->function = function;
    walk_stmt(function->body, &(Visitor){.stmt = begin_statement,
                                         .after_expr = infer_expression,
                                         .after_stmt = end_statement,
                                         .context = inference});
    inference->function = caller;
    inference->where = where;
}

void infer_address_spaces(OpenclKernels kernels)
{
    Inference inference = {0};
    EACH (kernel, kernels) {
        inference.where = kernel->function->where;
        inference.to_integers = inference.from_integers = (Exprs){0};
        infer_function(&inference, kernel->function, (Exprs){0});
        // An address that has been an integer may be any of those that became one.
        EACH (pointer, inference.from_integers)
            EACH (integer, inference.to_integers) {
                inference.where = pointer->where.file ? pointer->where : inference.where;
                join_spaces(&inference, pointer->type, integer->unary.operand->type);
            }
    }
    EACH (pointer, inference.pointers) {
        pointer->space = root_of(&inference, pointer)->space;
        pointer->is_space_inferred = true;
    }
}
