// The tree spells out every conversion. One is left out of the text only where C++, given the types that it sees
// there, makes the very same one; and a cast is added where C converts silently but C++ does not.
#include <limits.h>
#include <string.h>

#include "emit/printer.h"
#include "ir/build.h"
#include "ir/walk.h"

static bool is_real(const Type *type)
{
    return is_integer(type) || type->kind == TYPE_FLOAT;
}

static bool holds_every_value(const Type *to, const Type *from)
{
    if (to->kind != from->kind)
        return from->kind == TYPE_BOOL && to->kind == TYPE_INTEGER;
    if (to->kind == TYPE_INTEGER && to->is_signed != from->is_signed)
        return to->is_signed && to->size > from->size;
    return to->size >= from->size;
}

static long long wrapped(const Type *type, long long value)
{
    if (type->kind == TYPE_BOOL)
        return value != 0;
    if (type->size >= long_long_type.size)
        return value;
    long long range = 1LL << (type->size * CHAR_BIT), low = value & (range - 1);
    return type->is_signed && low >= range / 2 ? low - range : low;
}

static bool is_real_conversion(const Expr *expr)
{
    return expr->kind == EXPR_CAST && expr->unary.is_implicit && is_real(expr->type) &&
           is_real(expr->unary.operand->type);
}

static Expr *without_widening(Expr *expr)
{
    while (is_real_conversion(expr) && holds_every_value(expr->type, expr->unary.operand->type))
        expr = expr->unary.operand;
    return expr;
}

// What has to be converted to the expression's type to give its value.
static Expr *unconverted(Expr *expr)
{
    return is_real_conversion(expr) ? without_widening(expr->unary.operand) : expr;
}

static bool is_bare_integer(const Printer *printer, const Expr *expr)
{
    return expr->kind == EXPR_INTEGER && is_integer(expr->type) && !constant_name(printer, expr) &&
           (expr->type->is_signed || expr->constant.integer >= 0);
}

// The same, with a number that the user did not write, such as a size, in its plainest form.
static Spelling spell_source(Printer *printer, Expr *source)
{
    if (is_bare_integer(printer, source) && !source->constant.spelling && source->type->kind != TYPE_BOOL)
        return spell_value(printer, make_integer(source->constant.integer));
    return spell_expression(printer, source);
}

static Spelling spell_call_like(const char *callee, Spelling operand, const Type *type)
{
    return (Spelling){format("%s(%s)", callee, at_precedence(operand, PRECEDENCE_ASSIGN)), type, PRECEDENCE_POSTFIX,
                      OP_NONE};
}

static Spelling plain_cast(const Printer *printer, const Type *type, Spelling operand)
{
    const char *name = spell_type(printer, type);
    if (printer->is_host && is_long_long(type)) // C89 has only long, which is as wide.
        name = type->is_signed ? "long" : "unsigned long";
    return (Spelling){format("(%s)%s", name, at_precedence(operand, PRECEDENCE_UNARY)), type, PRECEDENCE_UNARY,
                      OP_NONE};
}

Spelling cast_to(const Printer *printer, const Type *type, Spelling operand)
{
    type = with_const(type, false);
    const Type *from = decayed(operand.type);
    if (!printer->is_host && type->kind == TYPE_COMPLEX)
        return spell_call_like(spell_type(printer, type), operand, type);
    if (!printer->is_host && from->kind == TYPE_COMPLEX && is_real(type) && type->kind != TYPE_BOOL) {
        operand = spell_call_like("gpucc_creal", operand, from->element);
        if (same_type(type, operand.type))
            return operand;
    }
    // An address is as wide as a long.
    if ((from->kind == TYPE_POINTER && type->kind == TYPE_INTEGER && type->size < from->size) ||
        (type->kind == TYPE_POINTER && is_integer(from) && from->size < type->size))
        operand = plain_cast(printer, &long_long_type, operand);
    return plain_cast(printer, type, operand);
}

// With a cast, or as a literal of that type.
static Spelling recast(const Printer *printer, const Type *type, const Expr *source, Spelling spelling)
{
    if (is_bare_integer(printer, source) && (type->kind == TYPE_FLOAT || type->size >= int_type.size) &&
        is_real(type)) {
        long long value = source->constant.integer;
        bool is_exact = type->kind == TYPE_FLOAT ? value == wrapped(&int_type, value)
                                                 : value == wrapped(type, value) && (type->is_signed || value >= 0);
        if (is_exact)
            return spell_value(printer, NEW(Expr, .kind = EXPR_INTEGER, .type = type, .constant = source->constant));
    }
    return cast_to(printer, type, spelling);
}

// Whether a constant is being changed, as in `unsigned all = -1`, which nvcc warns of; or else whether it is known to
// be kept.
typedef enum { VALUE_UNKNOWN, VALUE_KEPT, VALUE_CHANGED } Outcome;

static Outcome constant_outcome(const Type *type, const Expr *source)
{
    bool is_negated = source->kind == EXPR_UNARY && source->unary.op == OP_NEGATE && source->type->is_signed;
    if (source->kind == EXPR_UNARY && source->unary.op == OP_COMPLEMENT && source->unary.operand->kind == EXPR_INTEGER)
        return holds_every_value(type, source->type) ? VALUE_KEPT : VALUE_CHANGED;
    if (is_negated || (source->kind == EXPR_UNARY && source->unary.op == OP_NEGATE && source->type->kind == TYPE_FLOAT))
        source = source->unary.operand;
    if (source->kind == EXPR_FLOAT)
        return type->kind == TYPE_FLOAT && source->constant.real < 1e38 && source->constant.real > -1e38
                   ? VALUE_KEPT
                   : VALUE_UNKNOWN;
    if (source->kind != EXPR_INTEGER)
        return VALUE_UNKNOWN;
    long long value = source->constant.integer;
    if (is_negated && value != LLONG_MIN)
        value = -value;
    if (type->kind == TYPE_FLOAT)
        return value >= -(1 << 24) && value <= 1 << 24 ? VALUE_KEPT : VALUE_UNKNOWN;
    bool keeps_sign = value >= 0 || type->is_signed == source->type->is_signed;
    return value == wrapped(type, value) && keeps_sign ? VALUE_KEPT : VALUE_CHANGED;
}

static bool is_bit_field(const Expr *expr)
{
    return expr->kind == EXPR_MEMBER && expr->member.field->bit_width;
}

static Spelling spell_as_real(Printer *printer, const Type *type, Expr *expr, Conversion conversion)
{
    Expr *source = same_type(type, expr->type) ? unconverted(expr) : without_widening(expr);
    Spelling spelling = spell_source(printer, source);
    Outcome outcome = constant_outcome(type, source);
    bool is_silent = same_type(type, spelling.type) && !(conversion == CONVERT_IN_BRACES && is_bit_field(source));
    if (conversion == CONVERT_BY_ASSIGNMENT)
        is_silent |= outcome != VALUE_CHANGED || type->kind == TYPE_BOOL;
    else if (conversion == CONVERT_IN_BRACES)
        is_silent |= outcome == VALUE_KEPT || holds_every_value(type, source->type);
    return is_silent ? spelling : recast(printer, type, source, spelling);
}

static bool is_null(const Expr *expr)
{
    while (expr->kind == EXPR_CAST && (expr->unary.is_implicit || expr->type->kind == TYPE_POINTER))
        expr = expr->unary.operand;
    return expr->kind == EXPR_INTEGER && expr->constant.integer == 0;
}

static Spelling spell_null(const Printer *printer, const Type *type)
{
    return (Spelling){spells_c(printer) ? "0" : "nullptr", type, PRECEDENCE_POSTFIX, OP_NONE};
}

static Expr *without_pointer_conversions(Expr *expr)
{
    while (expr->kind == EXPR_CAST && expr->unary.is_implicit && expr->type->kind == TYPE_POINTER &&
           decayed(expr->unary.operand->type)->kind == TYPE_POINTER)
        expr = expr->unary.operand;
    return expr;
}

static Spelling spell_as_pointer(Printer *printer, const Type *type, Expr *expr, Conversion conversion)
{
    if (is_null(expr))
        return conversion == CONVERT_EXACTLY ? plain_cast(printer, type, spell_null(printer, type))
                                             : spell_null(printer, type);
    Spelling spelling = spell_expression(printer, without_pointer_conversions(expr));
    spelling.type = decayed(spelling.type);
    if (spelling.type->kind == TYPE_RUNTIME)
        return spelling;
    bool is_silent = spelling.type->kind == TYPE_POINTER && pointer_converts_silently(type, spelling.type);
    if (is_silent && conversion == CONVERT_EXACTLY)
        is_silent = same_type(type, spelling.type);
    return is_silent ? spelling : cast_to(printer, type, spelling);
}

Spelling spell_as(Printer *printer, const Type *type, Expr *expr, Conversion conversion)
{
    if (is_real(type) && is_real(expr->type))
        return spell_as_real(printer, type, expr, conversion);
    if (type->kind == TYPE_POINTER)
        return spell_as_pointer(printer, type, expr, conversion);
    Spelling spelling = spell_expression(printer, expr);
    bool is_scalar_change = is_scalar(type) && is_scalar(decayed(spelling.type)) && !same_type(type, spelling.type);
    return is_scalar_change ? cast_to(printer, type, spelling) : without_volatile(printer, spelling);
}

// C++ gives a struct no way to copy itself from or to a volatile one.
Spelling without_volatile(const Printer *printer, Spelling object)
{
    bool is_class = object.type->kind == TYPE_RECORD || object.type->kind == TYPE_COMPLEX;
    if (spells_c(printer) || !is_class || !object.type->is_volatile)
        return object;
    Type *plain = arena_copy(object.type, sizeof *plain);
    plain->is_volatile = false;
    return spell_call_like(format("const_cast<%s &>", spell_type(printer, plain)), object, plain);
}

Spelling spell_cast(Printer *printer, Expr *cast)
{
    Expr *operand = cast->unary.operand;
    const Type *type = cast->type;
    if (cast->unary.is_implicit && type->kind == TYPE_POINTER && same_type(type, decayed(operand->type))) {
        Spelling pointer = spell_expression(printer, operand); // Its qualifiers are seen to where it is used.
        pointer.type = decayed(pointer.type);
        return pointer;
    }
    if (cast->unary.is_implicit && type->kind == TYPE_POINTER)
        return spell_as_pointer(printer, type, cast, CONVERT_EXACTLY);
    if (is_real_conversion(cast))
        return spell_as_real(printer, type, cast, CONVERT_EXACTLY);
    if (type->kind == TYPE_POINTER && is_null(cast))
        return plain_cast(printer, type, spell_null(printer, type));
    Spelling spelling = spell_expression(printer, without_pointer_conversions(without_widening(operand)));
    bool changes_nothing = type->kind == TYPE_RECORD || (cast->unary.is_implicit && same_type(type, spelling.type));
    return changes_nothing ? spelling : cast_to(printer, type, spelling);
}

static void spell_pointers(Printer *printer, Expr *left, Expr *right, Spelling spellings[2])
{
    const Type *type = decayed(left->type)->kind == TYPE_POINTER ? decayed(left->type) : decayed(right->type);
    Expr *const sides[] = {left, right};
    for (size_t i = 0; i < 2; i++) {
        spellings[i] = is_null(sides[i]) ? spell_null(printer, type)
                                         : spell_expression(printer, without_pointer_conversions(sides[i]));
        spellings[i].type = decayed(spellings[i].type);
        if (is_integer(spellings[i].type))
            spellings[i] = cast_to(printer, type, spellings[i]);
    }
    if (is_null(left) || is_null(right)) {
        if (is_null(left) && is_null(right))
            spellings[0] = plain_cast(printer, type, spellings[0]);
        spellings[0].type = spellings[1].type = spellings[is_null(right) ? 0 : 1].type;
        return;
    }
    if (pointer_converts_silently(spellings[0].type, spellings[1].type))
        spellings[1].type = spellings[0].type;
    else if (pointer_converts_silently(spellings[1].type, spellings[0].type))
        spellings[0].type = spellings[1].type;
    else
        for (size_t i = 0; i < 2; i++)
            if (!same_cxx_type(type, spellings[i].type))
                spellings[i] = cast_to(printer, type, spellings[i]);
}

// The operators of gpucc_complex<T> take it, or a T.
static void spell_complex_operands(Printer *printer, Expr *left, Expr *right, Spelling spellings[2])
{
    const Type *type = common_type(left->type, right->type);
    Expr *const sides[] = {left, right};
    for (size_t i = 0; i < 2; i++)
        spellings[i] =
            spell_as(printer, sides[i]->type->kind == TYPE_COMPLEX ? type : type->element, sides[i], CONVERT_EXACTLY);
}

static bool reaches(const Type *goal, const Type *a, const Type *b)
{
    return is_real(a) && is_real(b) && same_type(common_type(a, b), goal);
}

static void spell_reals(Printer *printer, Expr *left, Expr *right, Spelling spellings[2])
{
    const Type *goal = common_type(left->type, right->type);
    Expr *sources[] = {left, right};
    for (size_t i = 0; i < 2; i++) {
        sources[i] = same_type(goal, sources[i]->type) ? unconverted(sources[i]) : without_widening(sources[i]);
        spellings[i] = spell_source(printer, sources[i]);
        if (!reaches(goal, goal, spellings[i].type) || constant_outcome(goal, sources[i]) == VALUE_CHANGED)
            spellings[i] = recast(printer, goal, sources[i], spellings[i]);
    }
    if (!reaches(goal, spellings[0].type, spellings[1].type)) {
        size_t side = is_bare_integer(printer, sources[1]) ? 1 : 0;
        spellings[side] = recast(printer, goal, sources[side], spellings[side]);
    }
}

void spell_balanced(Printer *printer, Expr *left, Expr *right, Spelling spellings[2])
{
    if (is_real(left->type) && is_real(right->type)) {
        spell_reals(printer, left, right, spellings);
    } else if (is_arithmetic(left->type) && is_arithmetic(right->type)) {
        spell_complex_operands(printer, left, right, spellings);
    } else if (is_scalar(decayed(left->type)) && is_scalar(decayed(right->type))) {
        spell_pointers(printer, left, right, spellings);
    } else {
        spellings[0] = without_volatile(printer, spell_expression(printer, left));
        spellings[1] = without_volatile(printer, spell_expression(printer, right));
    }
}

Spelling spell_beside(Printer *printer, const Type *other, Expr *expr)
{
    if (!is_real(other) || !is_real(expr->type))
        return spell_expression(printer, expr);
    const Type *goal = common_type(other, expr->type);
    Expr *source = same_type(goal, expr->type) ? unconverted(expr) : without_widening(expr);
    Spelling spelling = spell_source(printer, source);
    return reaches(goal, other, spelling.type) ? spelling : recast(printer, goal, source, spelling);
}

Spelling spell_promoted(Printer *printer, Expr *expr)
{
    if (is_real_conversion(expr) && same_type(expr->type, &int_type) &&
        (expr->unary.operand->type->size < int_type.size || is_bit_field(expr->unary.operand))) {
        Spelling narrow = spell_expression(printer, expr->unary.operand);
        return reaches(&int_type, narrow.type, narrow.type) ? narrow : cast_to(printer, &int_type, narrow);
    }
    return spell_expression(printer, expr);
}

Spelling spell_count(Printer *printer, Expr *expr)
{
    return spell_source(printer, without_widening(expr));
}

Spelling spell_truth(Printer *printer, Expr *expr)
{
    if (expr->kind == EXPR_CAST && expr->unary.is_implicit && expr->type->kind == TYPE_BOOL)
        expr = expr->unary.operand;
    if (printer->library && expr->type->kind == TYPE_FLOAT) // OpenCL C takes no float for a condition.
        return spell_expression(printer, make_binary(OP_NOT_EQUAL, expr, make_integer(0)));
    Spelling spelling = spell_expression(printer, without_widening(expr));
    if (spelling.precedence == PRECEDENCE_ASSIGN) // Parentheses say that `==` was not meant.
        return (Spelling){format("(%s)", spelling.text), spelling.type, PRECEDENCE_POSTFIX, OP_NONE};
    return spelling;
}
