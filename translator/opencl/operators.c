// The operators of gpucc_operators.h as functions for the types at hand, and the atomic instructions that match them.
#include "opencl/passes.h"

#include <string.h>

#include "support/diagnostics.h"

#define REVERSED "gpucc_reversed<"

static const struct {
    const char *name;
    Operator op;
    const char *instruction;
} operators[] = {{"gpucc_sum", OP_ADD, "add"},
                 {"gpucc_difference", OP_SUBTRACT, "sub"},
                 {"gpucc_product", OP_MULTIPLY, NULL},
                 {"gpucc_quotient", OP_DIVIDE, NULL},
                 {"gpucc_remainder", OP_REMAINDER, NULL},
                 {"gpucc_shifted_left", OP_SHIFT_LEFT, NULL},
                 {"gpucc_shifted_right", OP_SHIFT_RIGHT, NULL},
                 {"gpucc_bit_and", OP_BIT_AND, "and"},
                 {"gpucc_bit_or", OP_BIT_OR, "or"},
                 {"gpucc_bit_xor", OP_BIT_XOR, "xor"},
                 {"gpucc_all", OP_AND, NULL},
                 {"gpucc_any", OP_OR, NULL},
                 {"gpucc_least", OP_LESS, "min"},
                 {"gpucc_greatest", OP_GREATER, "max"},
                 {"gpucc_fmin", OP_NONE, NULL},
                 {"gpucc_fmax", OP_NONE, NULL},
                 {"gpucc_replacement", OP_COMMA, NULL}};

static size_t row_of(const char *name)
{
    name += starts_with(name, REVERSED) ? strlen(REVERSED) : 0;
    for (size_t row = 0; row < COUNT_OF(operators); row++)
        if (equal(substring(name, strcspn(name, "(>")), operators[row].name))
            return row;
    internal_error("'%s' is no operator", name);
}

static const Type *unsigned_like(const Type *type)
{
    return type->size > int_type.size ? &size_type : &unsigned_type;
}

static Expr *combined(size_t row, Var *left, Var *right)
{
    const Operator op = operators[row].op;
    const Type *common = common_type(left->type, right->type);
    Expr *a = make_variable(left), *b = make_variable(right);
    if (op == OP_COMMA)
        return b;
    if (op == OP_LESS || op == OP_GREATER)
        return make_conditional(make_binary(op, b, a), make_variable(right), make_variable(left));
    if (op == OP_NONE) {
        const Type *real = left->type->kind == TYPE_FLOAT && same_type(left->type, right->type) ? common : &double_type;
        return make_builtin(real, operators[row].name + strlen("gpucc_"), EXPRS(convert(real, a), convert(real, b)));
    }
    // Another order can overflow where the sequential loop does not. Unsigned arithmetic still ends at its answer.
    if (is_integer(common) && common->is_signed && (op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY))
        return make_cast(common,
                         make_binary(op, make_cast(unsigned_like(common), a), make_cast(unsigned_like(common), b)));
    return make_binary(op, a, b);
}

static const Type *unqualified(const Type *type)
{
    Type *plain = arena_copy(type, sizeof *type);
    plain->is_const = plain->is_volatile = false;
    return plain;
}

Expr *operator_function(Expr *object, const Type *type, const Type *operand)
{
    if (object->kind == EXPR_LAMBDA)
        return object;
    const size_t row = row_of(object->call.name);
    Var *a = new_local("a", unqualified(type)), *b = new_local("b", unqualified(operand));
    Expr *result = starts_with(object->call.name, REVERSED) ? combined(row, b, a) : combined(row, a, b);
    return call_with_placeholders(
        inlined_function(operators[row].name, a->type, VARS(a, b), STMTS(make_return(convert(a->type, result)))));
}

// The low bits of a sum depend only on the operands' low bits, but comparing needs the type itself. Of 8 bytes, the
// basic extension adds and subtracts, and no more.
void bind_atomic_instruction(Porting *porting, Expr *call, const Expr *object, const Type *type, const Type *operand)
{
    const bool is_wide = type->size > int_type.size;
    const bool is_plain = object->kind == EXPR_BUILTIN && !starts_with(object->call.name, REVERSED);
    const size_t row = is_plain ? row_of(object->call.name) : 0;
    const Operator op = operators[row].op;
    const Type *common = common_type(type, operand);
    const bool compares = op == OP_LESS || op == OP_GREATER;
    const bool has_instruction = is_plain && operators[row].instruction && is_integer(common) &&
                                 type->size >= int_type.size && (!compares || same_type(common, type)) &&
                                 (!is_wide || op == OP_ADD || op == OP_SUBTRACT);
    const char *prefix = is_wide ? "atom" : "atomic";
    PUSH(call->call.arguments, type_binding("OPERAND", operand));
    PUSH(call->call.arguments, type_binding("WORD", has_instruction && compares ? type : unsigned_like(type)));
    PUSH(call->call.arguments, has_instruction
                                   ? text_binding("INSTRUCTION", format("%s_%s", prefix, operators[row].instruction))
                                   : text_binding("SWAP", format("%s_cmpxchg", prefix)));
    if (is_wide)
        note_need(porting->kernel, NEED_WIDE_ATOMICS,
                  call->where.file || call->call.arguments.count < 2 ? call->where
                                                                     : call->call.arguments.items[1]->where);
}
