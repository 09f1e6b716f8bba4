#include "ir/build.h"

#include <limits.h>
#include <string.h>

Exprs exprs_from(Expr *const *items, size_t count)
{
    Exprs list = {0};
    for (size_t i = 0; i < count; i++)
        if (items[i])
            PUSH(list, items[i]);
    return list;
}

Stmts stmts_from(Stmt *const *items, size_t count)
{
    Stmts list = {0};
    for (size_t i = 0; i < count; i++)
        if (items[i])
            PUSH(list, items[i]);
    return list;
}

Vars vars_from(Var *const *items, size_t count)
{
    Vars list = {0};
    for (size_t i = 0; i < count; i++)
        if (items[i])
            PUSH(list, items[i]);
    return list;
}

Var *new_local(const char *name, const Type *type)
{
    return NEW(Var, .kind = VAR_LOCAL, .name = name, .type = type);
}

Function *new_function(FunctionKind kind, const char *name, const Type *result)
{
    return NEW(Function, .kind = kind, .name = name, .type = NEW(Type, .kind = TYPE_FUNCTION, .element = result));
}

Expr *make_typed_integer(const Type *type, long long value)
{
    return NEW(Expr, .kind = EXPR_INTEGER, .type = type, .constant.integer = value);
}

Expr *make_integer(long long value)
{
    return make_typed_integer(value > INT_MIN && value <= INT_MAX ? &int_type : &long_long_type, value);
}

Expr *make_string(const char *text)
{
    const Type *type = array_of(with_const(&char_type, true), (long long)strlen(text) + 1);
    return convert(decayed(type), NEW(Expr, .kind = EXPR_STRING, .type = type, .string = {text, strlen(text)}));
}

Expr *make_variable(Var *variable)
{
    return NEW(Expr, .kind = EXPR_VARIABLE, .type = variable->type, .variable = variable);
}

Expr *make_function(Function *function)
{
    return NEW(Expr, .kind = EXPR_FUNCTION, .type = pointer_to(function->type), .function = function);
}

Expr *make_symbol(const Type *type, const char *name)
{
    return NEW(Expr, .kind = EXPR_SYMBOL, .type = type, .symbol = name);
}

static Expr *wrap(ExprKind kind, const Type *type, Expr *operand)
{
    return NEW(Expr, .kind = kind, .type = type, .where = operand->where, .unary.operand = operand);
}

Expr *make_unary(Operator op, Expr *operand)
{
    const Type *type = op == OP_NOT ? &int_type : common_type(operand->type, operand->type);
    Expr *expr = wrap(EXPR_UNARY, type, op == OP_NOT ? operand : convert(type, operand));
    expr->unary.op = op;
    return expr;
}

Expr *make_binary(Operator op, Expr *left, Expr *right)
{
    left = convert(decayed(left->type), left);
    right = convert(decayed(right->type), right);
    const Type *type = NULL;
    if (op == OP_COMMA) {
        type = right->type;
    } else if (op == OP_AND || op == OP_OR) {
        type = &int_type;
    } else if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) {
        type = common_type(left->type, left->type);
        left = convert(type, left);
    } else if (is_arithmetic(left->type) && is_arithmetic(right->type)) {
        type = common_type(left->type, right->type);
        left = convert(type, left);
        right = convert(type, right);
    } else if (left->type->kind == right->type->kind) {
        type = &long_long_type;
    } else {
        type = left->type->kind == TYPE_POINTER ? left->type : right->type;
    }
    return NEW(Expr, .kind = EXPR_BINARY, .type = is_comparison(op) ? &int_type : type, .where = left->where,
               .binary = {op, left, right});
}

Expr *make_conjunction(Expr *left, Expr *right)
{
    if (left && right)
        return make_binary(OP_AND, left, right);
    return left ? left : right;
}

Expr *make_assign(Operator op, Expr *target, Expr *value)
{
    if (op == OP_NONE)
        value = convert(with_const(target->type, false), value);
    else if (is_arithmetic(target->type) && op != OP_SHIFT_LEFT && op != OP_SHIFT_RIGHT)
        value = convert(common_type(target->type, value->type), value);
    return NEW(Expr, .kind = EXPR_ASSIGN, .type = target->type, .where = target->where,
               .assign = {op, ASSIGN_PLAIN, target, value});
}

Expr *make_increment(Expr *target)
{
    Expr *expr = make_assign(OP_ADD, target, make_integer(1));
    expr->assign.form = ASSIGN_POSTFIX;
    return expr;
}

Expr *make_conditional(Expr *condition, Expr *then, Expr *otherwise)
{
    bool are_numbers = is_arithmetic(then->type) && is_arithmetic(otherwise->type);
    const Type *type = are_numbers ? common_type(then->type, otherwise->type) : decayed(then->type);
    return NEW(Expr, .kind = EXPR_CONDITIONAL, .type = type, .where = condition->where,
               .conditional = {condition, convert(type, then), convert(type, otherwise)});
}

Expr *make_cast(const Type *type, Expr *operand)
{
    return wrap(EXPR_CAST, type, convert(decayed(operand->type), operand));
}

Expr *convert(const Type *type, Expr *operand)
{
    if (same_type(type, operand->type) || type->kind == TYPE_RUNTIME || operand->type->kind == TYPE_RUNTIME)
        return operand;
    Expr *cast = wrap(EXPR_CAST, type, operand);
    cast->unary.is_implicit = true;
    return cast;
}

// Whether C++ gives its text the type that it has here.
static bool is_spelt_in_its_type(const Expr *expr)
{
    bool is_int = same_type(expr->type, &int_type);
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE ||
           (expr->kind == EXPR_CAST && !expr->unary.is_implicit) ||
           (expr->kind == EXPR_BINARY && expr->binary.op <= OP_SHIFT_RIGHT) ||
           (expr->kind == EXPR_UNARY && expr->unary.op == OP_NEGATE) ||
           (is_int && (expr->kind == EXPR_SYMBOL || (expr->kind == EXPR_INTEGER && !expr->constant.spelling)));
}

Expr *exactly_as(const Type *type, Expr *operand)
{
    type = with_const(type, false);
    if (!same_type(type, operand->type))
        return make_cast(type, operand);
    if (is_spelt_in_its_type(operand))
        return operand;
    operand = operand->kind == EXPR_CAST ? operand->unary.operand : operand;
    if (type->kind == TYPE_FLOAT && operand->kind == EXPR_INTEGER && !operand->constant.integer)
        return NEW(Expr, .kind = EXPR_FLOAT, .type = type);
    return make_cast(type, operand);
}

Expr *make_address(Expr *object)
{
    return object->kind == EXPR_DEREFERENCE ? object->unary.operand
                                            : wrap(EXPR_ADDRESS, pointer_to(object->type), object);
}

Expr *make_dereference(Expr *pointer)
{
    if (pointer->kind == EXPR_ADDRESS)
        return pointer->unary.operand;
    return wrap(EXPR_DEREFERENCE, pointer->type->element, convert(decayed(pointer->type), pointer));
}

Expr *make_index(Expr *base, Expr *index)
{
    return NEW(Expr, .kind = EXPR_INDEX, .type = base->type->element, .where = base->where,
               .binary = {OP_NONE, convert(decayed(base->type), base), index});
}

Expr *make_member(Expr *object, const Field *field)
{
    return NEW(Expr, .kind = EXPR_MEMBER, .type = field->type, .where = object->where, .member = {object, field});
}

Expr *make_call(Function *function, Exprs arguments)
{
    return NEW(Expr, .kind = EXPR_CALL, .type = function->type->element,
               .call = {.callee = make_function(function), .arguments = arguments});
}

Expr *make_builtin(const Type *type, const char *name, Exprs arguments)
{
    return NEW(Expr, .kind = EXPR_BUILTIN, .type = type, .call = {.name = name, .arguments = arguments});
}

Stmt *make_block(Stmts statements)
{
    return NEW(Stmt, .kind = STMT_BLOCK, .block = statements);
}

Stmt *make_statement(Expr *expression)
{
    return NEW(Stmt, .kind = STMT_EXPRESSION, .where = expression->where, .expression = expression);
}

Stmt *make_declaration(Var *variable, Expr *value)
{
    if (value && is_scalar(variable->type))
        value = convert(with_const(variable->type, false), value);
    return NEW(Stmt, .kind = STMT_DECLARATION, .declaration = {variable, value});
}

Stmt *make_if(Expr *condition, Stmt *then, Stmt *otherwise)
{
    return NEW(Stmt, .kind = STMT_IF, .branch = {condition, then, otherwise});
}

Stmt *make_for(Stmt *start, Expr *condition, Expr *step, Stmt *body)
{
    return NEW(Stmt, .kind = STMT_FOR,
               .loop = {.start = STMTS(start), .condition = condition, .step = step, .body = body});
}

Stmt *make_return(Expr *value)
{
    return NEW(Stmt, .kind = STMT_RETURN, .expression = value);
}

Stmt *commented(const char *comment, Stmt *statement)
{
    statement->comment = comment;
    return statement;
}
