// Spells types, and knows where C++ is stricter about them than C.
#include <string.h>

#include "emit/printer.h"

bool is_long_long(const Type *type)
{
    return type->kind == TYPE_INTEGER && type->name && strstr(type->name, "long long");
}

// The type's name in keywords alone.
static const char *integer_name(const Type *type)
{
    switch (type->size) {
    case 1:
        if (type->name && equal(type->name, "char") && type->is_signed == char_type.is_signed)
            return "char";
        return type->is_signed ? "signed char" : "unsigned char";
    case 2:
        return type->is_signed ? "short" : "unsigned short";
    case 4:
        return type->is_signed ? "int" : "unsigned";
    default:
        if (is_long_long(type))
            return type->is_signed ? "long long" : "unsigned long long";
        return type->is_signed ? "long" : "unsigned long";
    }
}

static const char *opencl_integer_name(const Type *type)
{
    const char *name = type->size == 1 ? "char" : type->size == 2 ? "short" : type->size == 4 ? "int" : "long";
    return type->is_signed ? name : format("u%s", name);
}

static const char *base_type_name(const Printer *printer, const Type *type)
{
    switch (type->kind) {
    case TYPE_BOOL:
        return printer->is_host ? "_Bool" : "bool";
    case TYPE_INTEGER:
        if (printer->library)
            return opencl_integer_name(type);
        // The user's file need not have these typedefs.
        if (!printer->is_host && type->name &&
            is_one_of(type->name, "size_t ptrdiff_t intptr_t uintptr_t int8_t int16_t int32_t int64_t uint8_t "
                                  "uint16_t uint32_t uint64_t"))
            return type->name;
        return integer_name(type);
    case TYPE_FLOAT:
        return type->size == sizeof(float) ? "float" : "double";
    case TYPE_COMPLEX:
        return format(printer->is_host ? "%s _Complex" : "gpucc_complex<%s>", base_type_name(printer, type->element));
    case TYPE_RECORD:
        return record_name(printer, type->record);
    case TYPE_RUNTIME:
        if (printer->library)
            return library_type(printer, type);
        return type->element ? format("%s<%s>", type->name, spell_type(printer, type->element)) : type->name;
    case TYPE_VOID:
        return "void";
    default:
        return type->name;
    }
}

static const char *qualifiers(const Type *type)
{
    return format("%s%s", type->is_const ? "const " : "", type->is_volatile ? "volatile " : "");
}

static const char *parameter_types(const Printer *printer, const Type *function)
{
    Strings types = {0};
    EACH (parameter, function->parameters)
        PUSH(types, spell_type(printer, parameter));
    if (function->is_variadic && (types.count || !printer->is_host))
        PUSH(types, "...");
    return join(types, ", ");
}

static const char *array_length(const Printer *printer, const Type *array)
{
    const Expr *value = printer->library && array->extent ? array->extent->value : NULL;
    if (value && value->kind == EXPR_INTEGER)
        return format("%lld", value->constant.integer);
    if (array->extent && !printer->library && (printer->is_host || array->extent->kind == VAR_CONSTANT))
        return variable_name(printer, array->extent);
    return array->length < 0 ? "" : format("%lld", array->length);
}

const char *space_keyword(AddressSpace space)
{
    static const char *const keywords[] = {[SPACE_UNKNOWN] = "__global",
                                           [SPACE_GLOBAL] = "__global",
                                           [SPACE_PRIVATE] = "",
                                           [SPACE_LOCAL] = "__local",
                                           [SPACE_CONSTANT] = "__constant"};
    return keywords[space];
}

bool is_opaque_type(const Printer *printer, const Type *type)
{
    bool is_cudas = type->kind == TYPE_COMPLEX || (type->kind == TYPE_INTEGER && type->size > long_long_type.size);
    return (type->kind == TYPE_HOST_ONLY && !printer->is_host) || (is_cudas && printer->library);
}

// A declarator grows outwards from the name. `space` is the keyword for the memory that holds an object of the type.
const char *declaration_in(const Printer *printer, const char *space, const Type *type, const char *name)
{
    const char *all = format("%s%s%s", qualifiers(type), space, *space ? " " : "");
    // OpenCL C has no pointers to functions, and kernels only compare them.
    if (type->kind == TYPE_POINTER && type->element->kind == TYPE_FUNCTION && printer->library)
        return format("%sulong%s%s", all, *name && *name != '[' ? " " : "", name);
    if (type->kind == TYPE_POINTER) {
        const char *inner = format("*%s%s", all, name);
        return declaration_in(printer, printer->library ? space_keyword(type->space) : "", type->element,
                              ends_with(inner, " ") ? substring(inner, strlen(inner) - 1) : inner);
    }
    const char *enclosed = *name == '*' ? format("(%s)", name) : name;
    if (type->kind == TYPE_ARRAY)
        return declaration_in(printer, space, type->element, format("%s[%s]", enclosed, array_length(printer, type)));
    if (type->kind == TYPE_FUNCTION)
        return spell_declaration(printer, type->element, format("%s(%s)", enclosed, parameter_types(printer, type)));
    if (is_opaque_type(printer, type))
        return format("%sunsigned char %s[%lld]", all, enclosed, type->size);
    return format("%s%s%s%s", all, base_type_name(printer, type), *name && *name != '[' ? " " : "", name);
}

const char *spell_declaration(const Printer *printer, const Type *type, const char *name)
{
    return declaration_in(printer, "", type, name);
}

const char *spell_type(const Printer *printer, const Type *type)
{
    return spell_declaration(printer, type, "");
}

static bool is_identical(const Type *a, const Type *b)
{
    return a->is_const == b->is_const && a->is_volatile == b->is_volatile && same_cxx_type(a, b);
}

bool same_cxx_type(const Type *a, const Type *b)
{
    if (!same_type(a, b))
        return false;
    if (a->kind == TYPE_INTEGER)
        return equal(integer_name(a), integer_name(b));
    if (a->kind == TYPE_RUNTIME)
        return equal(a->name, b->name);
    EACH (parameter, a->parameters)
        if (!same_cxx_type(parameter, b->parameters.items[parameter_at]))
            return false;
    return !a->element || is_identical(a->element, b->element);
}

bool pointer_converts_silently(const Type *to, const Type *from)
{
    to = to->element;
    from = from->element;
    const Type *to_leaf = innermost_element(to), *from_leaf = innermost_element(from);
    if (from_leaf->is_const > to_leaf->is_const || from_leaf->is_volatile > to_leaf->is_volatile)
        return false;
    if (to->kind == TYPE_VOID)
        return from->kind != TYPE_FUNCTION;
    return same_type(to, from) && same_cxx_type(to_leaf, from_leaf);
}
