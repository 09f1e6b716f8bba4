// OpenCL C has no bit-fields. A struct is printed with plain bytes in their place, and two snippets read and write
// those.
#include "opencl/passes.h"

#include "ir/walk.h"

static bool is_bit_field(const Expr *expr)
{
    return expr->kind == EXPR_MEMBER && expr->member.field->bit_width;
}

static Expr *access(const char *snippet, Expr *whole, const Field *field, Expr *value)
{
    const Type *type = with_const(field->type, false);
    Expr *is_signed = make_typed_integer(&bool_type, type->kind == TYPE_INTEGER && type->is_signed);
    Exprs arguments = EXPRS(whole, make_integer(field->bit_offset), make_integer(field->bit_width), is_signed,
                            value ? convert(type, value) : NULL);
    return make_cast(type, make_builtin(&long_long_type, snippet, arguments));
}

static bool has_address(const Expr *object)
{
    return object->kind == EXPR_MEMBER
               ? has_address(object->member.object)
               : object->kind == EXPR_VARIABLE || object->kind == EXPR_INDEX || object->kind == EXPR_DEREFERENCE;
}

static Expr *read_of(const Expr *member)
{
    Expr *object = member->member.object;
    if (has_address(object))
        return access("gpucc_bits", make_address(object), member->member.field, NULL);
    Stmts code = {0};
    Var *whole = define(&code, NULL, "whole", object->type, object);
    PUSH(code, make_statement(access("gpucc_bits", make_address(make_variable(whole)), member->member.field, NULL)));
    return statement_expression(member->type, code);
}

static Expr *assignment_of(const Expr *assignment)
{
    const Operator op = assignment->assign.op;
    const Field *field = assignment->assign.target->member.field;
    Expr *address = make_address(assignment->assign.target->member.object), *value = assignment->assign.value;
    if (op == OP_NONE)
        return access("gpucc_set_bits", address, field, value);
    Stmts code = {0};
    Var *operand = define(&code, NULL, "operand", value->type, value);
    Var *whole = define(&code, NULL, "whole", address->type, address);
    Var *old = define(&code, NULL, "old", field->type, access("gpucc_bits", make_variable(whole), field, NULL));
    Expr *promoted = convert(field->bit_width < 32 ? &int_type : old->type, make_variable(old));
    APPEND(code,
           make_statement(access("gpucc_set_bits", make_variable(whole), field,
                                 make_binary(op, promoted, make_variable(operand)))),
           assignment->assign.form == ASSIGN_POSTFIX ? make_statement(make_variable(old)) : NULL);
    return statement_expression(assignment->type, code);
}

// NULL if it sets none.
static Expr *initialized(const Expr *initializer)
{
    Var *whole = new_local("whole", with_const(initializer->type, false));
    Expr *others = NEW(Expr, .kind = EXPR_INITIALIZER, .type = whole->type);
    Stmts code = STMTS(make_declaration(whole, others));
    EACH (item, initializer->initializer) {
        if (item.field && item.field->bit_width)
            PUSH(code,
                 make_statement(access("gpucc_set_bits", make_address(make_variable(whole)), item.field, item.value)));
        else
            PUSH(others->initializer, item);
    }
    PUSH(code, make_statement(make_variable(whole)));
    return others->initializer.count < initializer->initializer.count ? statement_expression(whole->type, code) : NULL;
}

static bool note_target(Expr *expr, void *is_target)
{
    if (expr->kind == EXPR_ASSIGN)
        map_put(is_target, expr->assign.target, expr);
    return true;
}

static void replace_use(Expr *expr, void *is_target)
{
    Expr *replacement = NULL;
    if (is_bit_field(expr) && !map_get(is_target, expr))
        replacement = read_of(expr);
    else if (expr->kind == EXPR_ASSIGN && is_bit_field(expr->assign.target))
        replacement = assignment_of(expr);
    else if (expr->kind == EXPR_INITIALIZER)
        replacement = initialized(expr);
    else if (expr->kind == EXPR_COMPOUND_LITERAL && expr->unary.operand->kind == EXPR_STATEMENTS)
        replacement = expr->unary.operand;
    if (replacement)
        *expr = *replacement;
}

void replace_bit_fields(Function *function)
{
    walk_stmt(function->body, &(Visitor){.expr = note_target, .after_expr = replace_use, .context = &(Map){0}});
}
