// Variable-length arrays. C evaluates a length once, where the type is written, so each gets a variable there.
// libclang gives the lengths as children of the declaration or cast, innermost dimension first.

#include "front/reader.h"

bool is_variably_modified(const Type *type)
{
    for (; type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY; type = type->element)
        if (type->extent)
            return true;
    return false;
}

Expr *with_extents_of(const Type *target, Expr *value)
{
    if (value->kind == EXPR_CAST && value->unary.is_implicit && is_variably_modified(target) &&
        !is_variably_modified(value->type) && same_type(target, value->type))
        value->type = with_const(target, false);
    return value;
}

static bool has_varying_length(CXType type)
{
    for (type = clang_getCanonicalType(type); type.kind != CXType_Invalid;) {
        if (type.kind == CXType_VariableArray)
            return true;
        type = type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
    }
    return false;
}

typedef struct {
    Reader *reader;
    Cursors lengths;
    size_t next;
    const char *owner; // the name that is declared; NULL in a cast
    bool is_parameter;
    Stmts *declarations;
    Exprs assignments; // in a cast, to be evaluated before it
    bool has_failed;
} TypeReader;

static bool has_fixed_size(const Type *type)
{
    return type->kind != TYPE_ARRAY || (!type->extent && has_fixed_size(type->element));
}

static Var *extent_in_cast(TypeReader *state, Expr *length)
{
    if (length->kind == EXPR_VARIABLE && length->variable->kind == VAR_LOCAL)
        return length->variable;
    Var *extent = new_temporary(state->reader, "length", with_const(length->type, false));
    PUSH(state->assignments, make_assign(OP_NONE, make_variable(extent), length));
    return extent;
}

// `object` is host C for an array of this type.
static Var *declare_extent(TypeReader *state, Expr *length, const Type *element, const char *object)
{
    const Var *source = named_variable(length);
    Var *extent = new_local(format("%s_%s", state->owner, source ? source->name : "length"),
                            with_const(common_type(length->type, length->type), true));
    extent->where = length->where;
    extent->is_extent = true;
    extent->host_spelling = has_fixed_size(element)
                                ? format("(sizeof %s / sizeof %s[0])", object, object)
                                : format("(sizeof %s[0] ? sizeof %s / sizeof %s[0] : 0)", object, object, object);
    PUSH(*state->declarations, make_declaration(extent, length));
    return extent;
}

static Var *read_extent(TypeReader *state, Expr *length, const Type *element, const char *object, bool is_outermost)
{
    if (!state->owner)
        return extent_in_cast(state, length);
    if (!is_outermost || !state->is_parameter)
        return declare_extent(state, length, element, object);
    // The parameter is a pointer, so this length is no more than a hint.
    if (has_effects(length))
        PUSH(*state->declarations, make_statement(length));
    return named_variable(length);
}

static const Type *read_type(TypeReader *state, CXType type, const char *object, bool is_outermost);

static const Type *read_array(TypeReader *state, CXType type, const char *object, bool is_outermost)
{
    const Type *element = read_type(state, clang_getArrayElementType(type), format("%s[0]", object), false);
    Type *array = arena_copy(array_of(element, clang_getArraySize(type)), sizeof(Type));
    if (type.kind == CXType_IncompleteArray)
        return array;
    if (state->next == state->lengths.count) {
        state->has_failed |= type.kind == CXType_VariableArray;
        return array;
    }
    CXCursor length = state->lengths.items[state->next++];
    if (type.kind == CXType_VariableArray)
        array->extent = read_extent(state, lower_expression(state->reader, length), element, object, is_outermost);
    return array;
}

static const Type *read_type(TypeReader *state, CXType type, const char *object, bool is_outermost)
{
    Reader *reader = state->reader;
    const Type *result = NULL;
    if (type.kind == CXType_Pointer) {
        result = pointer_to(read_type(state, clang_getPointeeType(type), format("%s[0]", object), false));
    } else if (clang_getArrayElementType(type).kind != CXType_Invalid) {
        result = read_array(state, type, object, is_outermost);
    } else if (type.kind == CXType_Elaborated) {
        result = read_type(state, desugared(type), object, is_outermost);
    } else if (type.kind == CXType_Typedef) {
        result = map_get(&reader->variable_typedefs, cursor_key(clang_getTypeDeclaration(type)));
    } else if ((type.kind == CXType_Unexposed || type.kind == CXType_Auto) &&
               state->next < state->lengths.count) { // typeof (expression)
        const Type *operand = lower_expression(reader, state->lengths.items[state->next++])->type;
        state->has_failed |= !same_type(operand, lower_type(reader, type));
        result = operand;
    }
    if (!result) {
        state->has_failed |= has_varying_length(type);
        return lower_type(reader, type);
    }
    CXType canonical = clang_getCanonicalType(type);
    return qualified(result, clang_isConstQualifiedType(canonical), clang_isVolatileQualifiedType(canonical));
}

static const Type *read_whole_type(TypeReader *state, CXType type, const char *object)
{
    const Type *result = read_type(state, type, object, true);
    if (state->has_failed || state->next != state->lengths.count)
        return NEW(Type, .kind = TYPE_HOST_ONLY, .name = "this form of variable-length array", .align = 1);
    return result;
}

const Type *declared_type(Reader *reader, CXCursor declaration, Stmts *out)
{
    bool is_typedef = declaration.kind == CXCursor_TypedefDecl;
    CXType type = is_typedef ? clang_getTypedefDeclUnderlyingType(declaration) : clang_getCursorType(declaration);
    if (!has_varying_length(type))
        return lower_type(reader, type);
    const char *name = cursor_name(declaration);
    TypeReader state = {.reader = reader,
                        .lengths = expression_children(declaration),
                        .owner = name,
                        .is_parameter = declaration.kind == CXCursor_ParmDecl,
                        .declarations = out};
    // To `__auto_type`, the initialiser is what the operand is to `typeof`.
    if (!is_typedef && type.kind != CXType_Auto &&
        !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration)))
        state.lengths.count--;
    const Type *result = read_whole_type(&state, type, is_typedef ? format("((%s *)0)[0]", name) : name);
    if (result->kind == TYPE_HOST_ONLY)
        PUSH(*out, make_statement(opaque_expression(reader, declaration, result->name)));
    if (is_typedef)
        map_put(&reader->variable_typedefs, cursor_key(declaration), result);
    return result;
}

Expr *lower_cast(Reader *reader, CXCursor cursor)
{
    TypeReader state = {.reader = reader, .lengths = expression_children(cursor)};
    CXCursor operand = state.lengths.items[--state.lengths.count];
    CXType written = clang_getCursorType(cursor);
    bool varies = has_varying_length(written) && reader->scope;
    const Type *type = varies ? read_whole_type(&state, written, "") : value_type(reader, cursor);
    if (varies && type->kind == TYPE_HOST_ONLY)
        return opaque_expression(reader, cursor, type->name);
    Expr *value = lower_expression(reader, operand);
    if (type->kind == TYPE_RECORD)
        return same_type(type, value->type) ? value : opaque_expression(reader, cursor, "a cast to a union");
    Expr *cast = make_cast(type, value);
    for (size_t i = state.assignments.count; i-- > 0;)
        cast = make_binary(OP_COMMA, state.assignments.items[i], cast);
    return cast;
}

static Expr *size_of(const Type *type)
{
    if (has_fixed_size(type))
        return make_typed_integer(&size_type, type->size);
    Expr *length = type->extent ? make_variable(type->extent) : make_integer(type->length);
    return make_binary(OP_MULTIPLY, convert(&size_type, length), size_of(type->element));
}

// The size that a word of a type name gives, where a later and more telling word overrides `int`. 0 if it is unknown.
static long long size_after_word(const char *word, long long size)
{
    if (is_one_of(word, "const volatile struct union enum"))
        return size;
    if (is_one_of(word, "int signed unsigned"))
        return size ? size : int_type.size;
    if (is_one_of(word, "char _Bool"))
        return 1;
    if (equal(word, "short"))
        return 2;
    if (equal(word, "float"))
        return 4;
    return is_one_of(word, "long *") || (equal(word, "double") && !size) ? 8 : -1;
}

// libclang does not give the type in `sizeof(T[n][m])`, so T is read from the tokens.
static Expr *size_of_type_name(Reader *reader, CXCursor cursor)
{
    Location where = outer_location(reader, cursor);
    const File *file = file_at(reader, where);
    size_t index = file ? token_index(file, where.offset) : 0;
    if (!file || !token_is(file, index, "sizeof") || !token_is(file, index + 1, "("))
        return NULL;
    size_t close = closing_token(file, index + 1);
    Cursors children = children_of(cursor);
    const Type *named = NULL;
    long long size = 0;
    for (index += 2; index < close && !token_is(file, index, "[") && size >= 0; index++) {
        Token token = file->tokens.items[index];
        if (children.count > 0 && children.items[0].kind == CXCursor_TypeRef &&
            outer_location(reader, children.items[0]).offset == token.offset) {
            named = map_get(&reader->variable_typedefs, cursor_key(clang_getCursorReferenced(children.items[0])));
            named = named ? named : lower_type(reader, clang_getCursorType(children.items[0]));
        } else {
            size = size_after_word(location_text((Location){where.file, token.offset, token.end}), size);
        }
    }
    if (size < 0 || (!size && (!named || named->kind == TYPE_HOST_ONLY)))
        return NULL;
    Expr *product = size ? make_typed_integer(&size_type, size) : size_of(named);
    Map seen = {0}; // The lengths come twice, and those of a typedef come too.
    EACH (child, children) {
        Location length = outer_location(reader, child);
        if (!clang_isExpression(child.kind) || !location_contains(where, length) ||
            map_get(&seen, place_key(cursor_start(child))))
            continue;
        map_put(&seen, place_key(cursor_start(child)), reader);
        product = make_binary(OP_MULTIPLY, convert(&size_type, lower_expression(reader, child)), product);
    }
    return product;
}

Expr *lower_size_query(Reader *reader, CXCursor cursor)
{
    Expr *size = evaluated(reader, cursor);
    if (size) {
        size->type = &size_type;
        return size;
    }
    Cursors children = children_of(cursor);
    if (children.count == 1 && clang_isExpression(children.items[0].kind) &&
        has_varying_length(clang_getCursorType(children.items[0]))) {
        Expr *operand = lower_expression(reader, children.items[0]);
        if (!has_fixed_size(operand->type) && !has_effects(operand))
            size = size_of(operand->type);
    } else {
        size = size_of_type_name(reader, cursor);
    }
    return size ? size : opaque_expression(reader, cursor, "this form of sizeof on a variable-length array");
}
