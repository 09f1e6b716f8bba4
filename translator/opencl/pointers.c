// A buffer has no address outside a kernel, so without shared virtual memory a pointer in memory means nothing. But
// most such pointers, like `image->pixels`, lie where the launcher can find them. It reads those, and passes them.
#include "opencl/passes.h"

#include "ir/walk.h"

static bool is_object(const Expr *expr)
{
    return expr->kind == EXPR_MEMBER || expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE;
}

// ---- Finding where a pointer lies ----

typedef struct {
    Porting *porting;
    Vars changed;
    Map values; // from the kernel's parameters, for each variable that is the same throughout; a struct's is an object
    Map is_addressed;
} Hoister;

static Expr *fixed_value(const Hoister *hoister, Expr *expr);

static Expr *fixed_object(const Hoister *hoister, Expr *object)
{
    if (object->kind == EXPR_MEMBER) {
        Expr *whole = fixed_object(hoister, object->member.object);
        return whole ? make_member(whole, object->member.field) : NULL;
    }
    if (object->kind == EXPR_VARIABLE)
        return object->type->kind == TYPE_RECORD ? map_get(&hoister->values, object->variable) : NULL;
    if (!is_object(object))
        return NULL;
    Expr *pointer = fixed_value(hoister, object->kind == EXPR_INDEX ? object->binary.left : object->unary.operand);
    if (!pointer || object->kind == EXPR_DEREFERENCE)
        return pointer ? make_dereference(pointer) : NULL;
    Expr *index = fixed_value(hoister, object->binary.right);
    return index ? make_index(pointer, index) : NULL;
}

static Expr *fixed_value(const Hoister *hoister, Expr *expr)
{
    if (expr->type->kind == TYPE_RECORD)
        return fixed_object(hoister, expr);
    if (expr->kind == EXPR_INTEGER)
        return expr;
    if (expr->kind == EXPR_VARIABLE)
        return map_get(&hoister->values, expr->variable);
    Expr *copy = arena_copy(expr, sizeof *expr);
    if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_CAST) {
        Expr *operand = expr->unary.operand;
        copy->unary.operand = expr->kind == EXPR_ADDRESS || operand->type->kind == TYPE_ARRAY
                                  ? fixed_object(hoister, operand)
                                  : fixed_value(hoister, operand);
        // The device's address as a number is not the launcher's.
        const bool is_numbered = operand->type->kind == TYPE_POINTER && expr->type->kind != TYPE_POINTER;
        return copy->unary.operand && !is_numbered ? copy : NULL;
    }
    const Operator op = expr->kind == EXPR_BINARY ? expr->binary.op : OP_NONE;
    if (op != OP_ADD && op != OP_SUBTRACT && op != OP_MULTIPLY)
        return NULL;
    copy->binary.left = fixed_value(hoister, expr->binary.left);
    copy->binary.right = fixed_value(hoister, expr->binary.right);
    return copy->binary.left && copy->binary.right ? copy : NULL;
}

// ---- Passing it instead ----

static const char *name_for(Expr *object)
{
    object = without_implicit_casts(object);
    if (object->kind == EXPR_MEMBER)
        return format("%s_%s", name_for(object->member.object), object->member.field->name);
    if (object->kind == EXPR_INDEX || object->kind == EXPR_DEREFERENCE)
        return name_for(object->kind == EXPR_INDEX ? object->binary.left : object->unary.operand);
    return object->kind == EXPR_VARIABLE ? object->variable->name : "stored";
}

static Var *hoisted_from(Porting *porting, Expr *object, const Type *type)
{
    Expr *slot = make_address(copy_expr(object, NULL));
    EACH (known, porting->hoisted)
        if (same_expression(known.slot, slot))
            return known.parameter;
    PUSH(porting->hoisted, (Hoisted){new_local(name_for(object), with_const(type, false)), slot});
    return LAST(porting->hoisted).parameter;
}

static void hoist_in(Hoister *hoister, Function *function);

static void hoist_in_callee(const Hoister *caller, Expr *call)
{
    Function *callee = direct_callee(call);
    Hoister hoister = {.porting = caller->porting};
    const size_t count = callee->parameters.count;
    bool has_pointers = false;
    for (size_t i = 0; i < count && i < call->call.arguments.count; i++) {
        map_put(&hoister.values, callee->parameters.items[i], fixed_value(caller, call->call.arguments.items[i]));
        has_pointers |= holds_pointers(callee->parameters.items[i]->type);
    }
    if (has_pointers)
        hoist_in(&hoister, callee);
    for (size_t i = count; i < callee->parameters.count; i++)
        PUSH(call->call.arguments, make_variable(callee->parameters.items[i]));
}

static bool note_address(Expr *expr, void *context)
{
    Hoister *hoister = context;
    if (expr->kind == EXPR_ADDRESS)
        map_put(&hoister->is_addressed, expr->unary.operand, expr);
    return true;
}

static void hoist_expression(Expr *expr, void *context)
{
    Hoister *hoister = context;
    const bool is_read = is_object(expr) && is_data_pointer(expr->type) && !map_get(&hoister->is_addressed, expr);
    Expr *object = is_read ? fixed_object(hoister, expr) : NULL;
    if (object) {
        *expr = *make_variable(hoisted_from(hoister->porting, object, expr->type));
        map_put(&hoister->values, expr->variable, make_variable(expr->variable));
    } else if (direct_callee(expr)) {
        hoist_in_callee(hoister, expr);
    }
}

static void note_declaration(Stmt *stmt, void *context)
{
    Hoister *hoister = context;
    if (stmt->kind == STMT_DECLARATION && stmt->declaration.value &&
        !CONTAINS(hoister->changed, stmt->declaration.variable))
        map_put(&hoister->values, stmt->declaration.variable, fixed_value(hoister, stmt->declaration.value));
}

static void hoist_in(Hoister *hoister, Function *function)
{
    Vars addressed = variables_addressed_in(function->body);
    hoister->changed = variables_assigned_in(function->body);
    EACH (variable, addressed)
        PUSH(hoister->changed, variable);
    EACH (variable, hoister->changed)
        map_put(&hoister->values, variable, NULL);
    walk_stmt(function->body, &(Visitor){.expr = note_address,
                                         .after_expr = hoist_expression,
                                         .after_stmt = note_declaration,
                                         .context = hoister});
    EACH (hoisted, hoister->porting->hoisted)
        if (function->kind == FUNCTION_KERNEL || count_mentions(function->body, hoisted.parameter))
            add_parameter(function, hoisted.parameter);
}

// ---- What is left needs shared virtual memory ----

static bool stores_pointer(const Expr *expr)
{
    if (expr->kind == EXPR_ASSIGN)
        return holds_pointers(expr->assign.target->type) && space_of_object(expr->assign.target) == SPACE_GLOBAL;
    if (expr->kind != EXPR_BUILTIN || !expr->call.arguments.count || is_binding(expr))
        return false;
    const Type *first = expr->call.arguments.items[0]->type;
    const bool is_written = first->kind == TYPE_RUNTIME || (is_data_pointer(first) && first->space == SPACE_GLOBAL);
    return is_written && first->element && holds_pointers(first->element);
}

// A whole struct may be copied for the sake of its other members.
static const Expr *pointer_read_in(Exprs nodes)
{
    Map is_passed_over = {0};
    const Expr *copied = NULL;
    bool reads_any = false;
    EACH (node, nodes) {
        if (node->kind == EXPR_MEMBER || node->kind == EXPR_ADDRESS)
            map_put(&is_passed_over, node->kind == EXPR_MEMBER ? node->member.object : node->unary.operand, node);
        const Type *source = is_builtin(node, "gpucc_memcpy") ? node->call.arguments.items[1]->type : &void_type;
        if (source->space == SPACE_GLOBAL && holds_pointers(source->element))
            return node;
        if (!is_object(node) || node->type->kind == TYPE_ARRAY || !holds_pointers(node->type) ||
            map_get(&is_passed_over, node))
            continue;
        if (space_of_object(node) == SPACE_GLOBAL && node->type->kind == TYPE_POINTER)
            return node;
        copied = space_of_object(node) == SPACE_GLOBAL ? node : copied;
        reads_any |= node->type->kind == TYPE_POINTER;
    }
    return reads_any ? copied : NULL;
}

void hoist_stored_pointers(Porting *porting)
{
    Function *kernel = porting->kernel->function;
    Exprs nodes = exprs_in(with_callees(kernel->body));
    EACH (node, nodes)
        if (stores_pointer(node))
            note_need(porting->kernel, NEED_SVM, node->where);
    if (porting->kernel->needs[NEED_SVM].file)
        return;
    Hoister hoister = {.porting = porting};
    EACH (parameter, kernel->parameters)
        if (is_integer(parameter->type) || is_data_pointer(parameter->type))
            map_put(&hoister.values, parameter, make_variable(parameter));
    hoist_in(&hoister, kernel);
    const Expr *read = pointer_read_in(exprs_in(with_callees(kernel->body)));
    if (read)
        note_need(porting->kernel, NEED_SVM, read->where);
}
