// What a kernel needs that some devices lack. The launch tests for it.
#include "opencl/passes.h"

#include "ir/walk.h"

// A place in the user's own code is better than the directive's.
void note_need(OpenclKernel *kernel, Need need, Location where)
{
    const Location known = kernel->needs[need], directive = kernel->function->where;
    if (!known.file || (known.file == directive.file && known.offset == directive.offset))
        kernel->needs[need] = where.file ? where : directive;
}

static bool mentions_double(const Type *type, Map *seen)
{
    if (type->kind != TYPE_RECORD)
        return type->element ? mentions_double(type->element, seen) : same_type(type, &double_type);
    bool mentions = false;
    if (map_get(seen, type->record))
        return false;
    map_put(seen, type->record, type);
    EACH (field, type->record->fields)
        mentions |= mentions_double(field->type, seen);
    return mentions;
}

static bool rounds_a_float(const Expr *expr)
{
    const Type *type = expr->kind == EXPR_ASSIGN ? expr->assign.value->type : expr->type;
    bool divides = (expr->kind == EXPR_BINARY && expr->binary.op == OP_DIVIDE) ||
                   (expr->kind == EXPR_ASSIGN && expr->assign.op == OP_DIVIDE);
    return (divides || is_builtin(expr, "sqrt")) && type->kind == TYPE_FLOAT && type->size < double_type.size;
}

void find_arithmetic_needs(const Porting *porting)
{
    Functions functions = functions_of(porting);
    Map seen = {0};
    EACH (function, functions) {
        Exprs nodes = exprs_in(function->body);
        EACH (node, nodes) {
            if (mentions_double(node->type, &seen))
                note_need(porting->kernel, NEED_DOUBLES, node->where);
            porting->kernel->sees_addresses |= node->kind == EXPR_CAST && node->type->kind == TYPE_INTEGER &&
                                               is_data_pointer(node->unary.operand->type);
            if (rounds_a_float(node))
                note_need(porting->kernel, NEED_EXACT_DIVISION, node->where);
        }
    }
}
