// Spells constants as the user did where that is still true, and initialisers in the positional form of C++17.
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "emit/printer.h"
#include "ir/build.h"

// The system's names that gpucc_cuda.h defines too, with the same values. OpenCL C has the first lot.
static const char shared_names[] =
    "INFINITY NAN HUGE_VAL HUGE_VALF M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI "
    "M_SQRT2 M_SQRT1_2 FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON CHAR_BIT UCHAR_MAX SHRT_MAX SHRT_MIN "
    "USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX";
static const char cuda_names[] =
    "LLONG_MAX LLONG_MIN ULLONG_MAX SIZE_MAX INT8_MAX INT8_MIN INT16_MAX INT16_MIN INT32_MAX INT32_MIN INT64_MAX "
    "INT64_MIN UINT8_MAX UINT16_MAX UINT32_MAX UINT64_MAX RAND_MAX EXIT_SUCCESS EXIT_FAILURE";

static Spelling number(const char *text, const Type *type)
{
    return (Spelling){text, type, *text == '-' ? PRECEDENCE_UNARY : PRECEDENCE_POSTFIX, OP_NONE};
}

static const char *integer_suffix(const Printer *printer, const Type *type)
{
    if (type->size <= int_type.size)
        return type->is_signed ? "" : "u";
    if (is_long_long(type) && !spells_c(printer)) // C89 has only long, which is as wide.
        return type->is_signed ? "LL" : "ULL";
    return type->is_signed ? "L" : "UL";
}

static Spelling spell_integer(const Printer *printer, const Type *type, long long value, const char *written)
{
    if (type->kind == TYPE_BOOL && !printer->is_host)
        return number(value ? "true" : "false", type);
    if (type->size < int_type.size)
        type = &int_type;
    if (written && *written == '\'' && value >= 0 && value <= SCHAR_MAX && same_type(type, &int_type)) {
        const char *quoted = value ? quote_bytes(&(char){(char)value}, 1) : "\"\\0\"";
        return number(format("'%s%.*s'", value == '\'' ? "\\" : "", (int)strlen(quoted) - 2, quoted + 1),
                      spells_c(printer) ? type : &char_type);
    }

    const char *suffix = integer_suffix(printer, type);
    if (type->is_signed && value == (type->size == int_type.size ? INT_MIN : LLONG_MIN))
        return number(format("(%lld%s - 1)", value + 1, suffix), type);
    char *end = NULL;
    if (written && *written == '0' && value >= 0 && strtoull(written, &end, 0) == (unsigned long long)value)
        return number(format("%.*s%s", (int)(end - written), written, suffix), type);
    return number(
        type->is_signed ? format("%lld%s", value, suffix) : format("%llu%s", (unsigned long long)value, suffix), type);
}

static bool reads_as(const char *digits, double value, bool is_single, char **end)
{
    return is_single ? strtof(digits, end) == (float)value : strtod(digits, end) == value;
}

static Spelling spell_real(const Printer *printer, const Type *type, double value, const char *written)
{
    const bool is_single = type->size == sizeof(float);
    const char *suffix = is_single ? "f" : "", *sign = signbit(value) ? "-" : "";
    value = is_single ? (float)value : value;
    if (!isfinite(value)) {
        if (printer->is_host)
            return number(format(isnan(value) ? "%s__builtin_nan%s(\"\")" : "%s__builtin_inf%s()", sign, suffix), type);
        Spelling special = number(format("%s%s", sign,
                                         isnan(value) ? "NAN"
                                         : is_single  ? "INFINITY"
                                                      : "HUGE_VAL"),
                                  type);
        return isnan(value) && !is_single ? cast_to(printer, type, special) : special;
    }

    char *end = NULL;
    if (written && strpbrk(written, ".eEpP") && !strpbrk(written, "xX") && reads_as(written, value, is_single, &end) &&
        end > written && strlen(end) <= 1 && (*written == '-') == (*sign == '-'))
        return number(format("%.*s%s", (int)(end - written), written, suffix), type);
    const char *digits = format("%g", value);
    for (int precision = 7; !reads_as(digits, value, is_single, NULL); precision++)
        digits = format("%.*g", precision, value);
    return number(format("%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", suffix), type);
}

Spelling spell_value(const Printer *printer, const Expr *constant)
{
    const Type *type = with_const(constant->type, false);
    const char *written = constant->constant.spelling;
    if (constant->kind == EXPR_INTEGER && type->kind == TYPE_FLOAT)
        return spell_real(printer, type, (double)constant->constant.integer, NULL);
    if (constant->kind == EXPR_INTEGER && is_integer(type))
        return spell_integer(printer, type, constant->constant.integer, written);
    if (constant->kind == EXPR_INTEGER)
        return cast_to(printer, type, spell_value(printer, make_integer(constant->constant.integer)));
    if (type->kind != TYPE_COMPLEX)
        return spell_real(printer, type, constant->constant.real, written);
    const char *imaginary = spell_real(printer, type->element, constant->constant.real, NULL).text;
    if (printer->is_host)
        return number(format("%si", imaginary), type);
    return number(format("%s(0, %s)", spell_type(printer, type), imaginary), type);
}

const char *constant_name(const Printer *printer, const Expr *constant)
{
    if (printer->is_host || !constant->constant.name)
        return NULL;
    // In OpenCL C only an enumerator is a named constant that is not an object.
    if (printer->library && !constant->constant.is_system_name && !same_type(constant->type, &int_type))
        return NULL;
    if (constant->constant.is_system_name && is_one_of(constant->constant.name, cuda_names))
        return printer->library ? NULL : constant->constant.name;
    if (constant->constant.is_system_name)
        return is_one_of(constant->constant.name, shared_names) ? constant->constant.name : NULL;
    return constant_key(constant) ? map_get(&printer->names, constant_key(constant)) : NULL;
}

static const char *spell_zero(const Printer *printer, const Type *type)
{
    if (printer->library)
        return is_scalar(type) ? "0" : "{0}";
    return is_integer(type) || type->kind == TYPE_FLOAT ? "0" : type->kind == TYPE_POINTER ? "nullptr" : "{}";
}

static Strings spell_elements(Printer *printer, const Type *type, Expr *initializer)
{
    Strings items = {0};
    EACH (item, initializer->initializer) {
        while ((long long)items.count < item.index)
            PUSH(items, spell_zero(printer, type->element));
        Expr value = *item.value;
        // The front end spells out a string that leaves no room for its NUL, which C++ would not take.
        if (value.kind == EXPR_INTEGER && same_cxx_type(value.type, &char_type))
            value.constant.spelling = "'";
        PUSH(items, spell_initializer(printer, type->element, &value));
    }
    return items;
}

static Strings spell_members(Printer *printer, const Type *type, Expr *initializer)
{
    Strings items = {0};
    size_t next = 0;
    EACH (field, type->record->fields) {
        if (next == initializer->initializer.count || !field->name)
            continue;
        const InitialValue *item = &initializer->initializer.items[next];
        if (item->field == field) {
            const char *value = spell_initializer(printer, field->type, item->value);
            // A designator is an extension in C++17, and the only way to a union's later members.
            bool needs_designator = printer->library || (type->record->is_union && field_at > 0);
            PUSH(items, needs_designator ? format(".%s = %s", field_name(printer, field), value) : value);
            next++;
        } else if (!type->record->is_union && !printer->library) {
            PUSH(items, spell_zero(printer, field->type));
        }
    }
    return items;
}

// The runtime's types have no fields in the IR: their values are in order.
static Strings spell_positional(Printer *printer, Expr *initializer)
{
    Strings items = {0};
    EACH (item, initializer->initializer)
        PUSH(items, at_precedence(spell_expression(printer, item.value), PRECEDENCE_ASSIGN));
    return items;
}

const char *spell_initializer(Printer *printer, const Type *type, Expr *value)
{
    if (value->kind == EXPR_COMPOUND_LITERAL)
        value = value->unary.operand;
    if (value->kind == EXPR_STRING && type->kind == TYPE_ARRAY)
        return spell_expression(printer, value).text;
    if (value->kind != EXPR_INITIALIZER)
        return at_precedence(spell_as(printer, type, value, CONVERT_IN_BRACES), PRECEDENCE_ASSIGN);
    if (is_scalar(type) && value->initializer.count)
        return spell_initializer(printer, type, value->initializer.items[0].value);

    Strings items = type->kind == TYPE_ARRAY    ? spell_elements(printer, type, value)
                    : type->kind == TYPE_RECORD ? spell_members(printer, type, value)
                                                : spell_positional(printer, value);
    if (type->kind == TYPE_ARRAY && type->element->kind == TYPE_RUNTIME && items.count)
        return format("{\n    %s,\n}", join(items, ",\n    "));
    return format("{%s}", items.count || !printer->library ? comma_list(items) : "0");
}
