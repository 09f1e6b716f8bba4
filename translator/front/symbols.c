// Functions and variables: one for each external name in the program, and one for each other declaration.
#include <string.h>

#include "front/reader.h"
#include "ir/library.h"

static bool is_external(CXCursor declaration)
{
    return clang_getCursorLinkage(declaration) == CXLinkage_External;
}

static bool is_noreturn(CXCursor declaration)
{
    CXType type = clang_getCursorType(declaration);
    if (clang_getResultType(type).kind == CXType_Void &&
        ends_with(take_string(clang_getTypeSpelling(type)), "__attribute__((noreturn))"))
        return true;
    const char *text = clang_Cursor_hasAttrs(declaration) ? printed_declaration(declaration, false) : "";
    return strstr(text, "_Noreturn") || strstr(text, "[[noreturn]]");
}

static Function *declare_function(Reader *reader, CXCursor declaration, bool is_written)
{
    Function *function = map_get(&reader->symbols, cursor_key(declaration));
    if (function)
        return function;
    const char *name = cursor_name(declaration);
    CXCursor definition = clang_getCursorDefinition(declaration);
    bool is_defined = !clang_Cursor_isNull(definition);
    bool is_system = is_in_system_header(is_defined ? definition : clang_getCanonicalCursor(declaration));
    function = is_external(declaration) ? map_get(&reader->linker->functions, name) : NULL;
    // An inline function with external linkage has a definition in each unit.
    if (!function || (function->body && is_defined && !is_system)) {
        bool is_first = !function;
        function = NEW(Function, .name = name, .type = lower_type(reader, clang_getCursorType(declaration)),
                       .where = name_location(reader, declaration), .unit = reader->unit,
                       .is_external = is_external(declaration), .is_system = is_system || (!is_written && !is_defined));
        if (is_first && function->is_external)
            map_put(&reader->linker->functions, name, function);
        if (function->is_system && !is_system)
            map_put(&reader->linker->implicit_functions, function, function);
    }
    function->is_noreturn |= is_noreturn(declaration);
    map_put(&reader->symbols, cursor_key(declaration), function);
    if (is_defined && is_system && !function->body && !library_function(function))
        PUSH(reader->unlowered, definition);
    return function;
}

Function *function_of(Reader *reader, CXCursor declaration)
{
    return declare_function(reader, declaration, false);
}

// `exempt` is the callee or the subscripted array that the walk comes to next.
static bool mark_address_taken(Expr *expr, void *context)
{
    const Expr **exempt = context;
    Var *variable = NULL;
    if (expr->kind == EXPR_FUNCTION && expr != *exempt)
        expr->function->is_address_taken = true;
    else if (expr->kind == EXPR_ADDRESS ||
             (expr->kind == EXPR_CAST && expr != *exempt && expr->unary.operand->type->kind == TYPE_ARRAY))
        variable = enclosing_variable(expr->unary.operand);
    else if (expr->kind == EXPR_CALL)
        *exempt = expr->call.callee;
    else if (expr->kind == EXPR_INDEX)
        *exempt = expr->binary.left;
    if (variable)
        variable->is_address_taken = true;
    return true;
}

static void initialize_static(Reader *reader, Var *variable, CXCursor declaration)
{
    CXCursor value = clang_Cursor_getVarDeclInitializer(declaration);
    if (clang_Cursor_isNull(value))
        return;
    Scope *scope = reader->scope;
    Location clause_place = reader->clause_place;
    reader->scope = NULL;
    reader->clause_place = NOWHERE;
    variable->value = lower_initializer(reader, value, variable->type);
    reader->scope = scope;
    reader->clause_place = clause_place;
    const Expr *exempt = NULL;
    walk_expr(variable->value, &(Visitor){.expr = mark_address_taken, .context = &exempt});
}

static bool is_restrict(CXType type)
{
    return clang_isRestrictQualifiedType(clang_getCanonicalType(type));
}

// Each declaration may tell more of a global: its length, or that it is defined here.
static Var *declare_global(Reader *reader, CXCursor declaration)
{
    const char *name = cursor_name(declaration);
    const Type *type = lower_type(reader, clang_getCursorType(declaration));
    Var *variable = map_get(&reader->symbols, cursor_key(declaration));
    if (!variable && is_external(declaration))
        variable = map_get(&reader->linker->variables, name);
    if (!variable) {
        variable = NEW(Var, .kind = VAR_GLOBAL, .name = name, .type = type, .where = name_location(reader, declaration),
                       .unit = reader->unit, .is_external = is_external(declaration),
                       .is_restrict = is_restrict(clang_getCursorType(declaration)));
        if (variable->is_external)
            map_put(&reader->linker->variables, name, variable);
    }
    map_put(&reader->symbols, cursor_key(declaration), variable);
    if (variable->type->size == 0 && type->size > 0) {
        variable->type = type;
        variable->unit = reader->unit;
    }
    if (clang_isCursorDefinition(declaration))
        variable->where = name_location(reader, declaration);
    return variable;
}

Var *variable_of(Reader *reader, CXCursor declaration)
{
    Var *variable = map_get(&reader->symbols, cursor_key(declaration));
    if (variable || clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage)
        return variable;
    variable = declare_global(reader, declaration);
    initialize_static(reader, variable, declaration);
    return variable;
}

static Var *declare_local(Reader *reader, CXCursor declaration, Stmts *out)
{
    Var *variable = new_local(cursor_name(declaration), declared_type(reader, declaration, out));
    variable->where = name_location(reader, declaration);
    variable->is_register = clang_Cursor_getStorageClass(declaration) == CX_SC_Register;
    variable->is_restrict = is_restrict(clang_getCursorType(declaration));
    variable->is_address_taken = reader->scope->has_nested_functions && !variable->is_register;
    map_put(&reader->symbols, cursor_key(declaration), variable);
    return variable;
}

static void lower_local_variable(Reader *reader, CXCursor declaration, Stmts *out)
{
    Var *variable = declare_local(reader, declaration, out);
    if (clang_Cursor_getStorageClass(declaration) == CX_SC_Static) {
        variable->kind = VAR_STATIC_LOCAL;
        initialize_static(reader, variable, declaration);
        return;
    }
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
    Expr *value = clang_Cursor_isNull(initializer) ? NULL : lower_initializer(reader, initializer, variable->type);
    PUSH(*out, make_declaration(variable, value));
    if (clang_Cursor_hasAttrs(declaration) && strstr(printed_declaration(declaration, false), "cleanup(")) {
        variable->is_address_taken = true;
        PUSH(*out, make_statement(opaque_expression(reader, declaration, "a variable with a cleanup function")));
    }
}

// All that is left of a nested function is a prototype, which ends where its body began.
static bool is_nested_function(Reader *reader, CXCursor declaration)
{
    Location where = outer_location(reader, declaration);
    const File *file = file_at(reader, where);
    return reader->scope->has_nested_functions && file &&
           token_is(file, next_code_token(file, token_index(file, where.end)), "{");
}

void lower_local_declaration(Reader *reader, CXCursor declaration, Stmts *out)
{
    Probe *probe = declared_probe(reader, declaration);
    Stmt *directive = probe ? lower_declared_probe(reader, probe, declaration) : NULL;
    if (directive)
        PUSH(*out, directive);
    if (probe)
        return;
    if (declaration.kind == CXCursor_TypedefDecl)
        declared_type(reader, declaration, out);
    else if (declaration.kind == CXCursor_FunctionDecl && is_nested_function(reader, declaration))
        map_put(&reader->scope->nested_functions, cursor_key(declaration), reader);
    else if (declaration.kind == CXCursor_FunctionDecl)
        declare_function(reader, declaration, true);
    else if (declaration.kind == CXCursor_VarDecl && clang_Cursor_getStorageClass(declaration) != CX_SC_Extern)
        lower_local_variable(reader, declaration, out);
}

// The function's type is rebuilt from its parameters, which an old-style definition gives unpromoted.
static void lower_parameters(Reader *reader, Function *function, CXCursor definition, Stmts *out)
{
    CXType written = clang_getCursorType(definition);
    Type *type =
        NEW(Type, .kind = TYPE_FUNCTION, .align = 1, .element = lower_type(reader, clang_getResultType(written)),
            .is_variadic =
                clang_getCanonicalType(written).kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(written));
    for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++) {
        CXCursor cursor = clang_Cursor_getArgument(definition, (unsigned)i);
        Var *parameter = declare_local(reader, cursor, out);
        const Type *declared = parameter->type;
        if (declared->kind == TYPE_ARRAY) {
            parameter->declared_array = declared->length >= 0 || declared->extent ? declared : NULL;
            const char *spelling = take_string(clang_getTypeSpelling(clang_getCursorType(cursor)));
            parameter->is_restrict = strstr(spelling, "[restrict") || strstr(spelling, "[__restrict");
        }
        parameter->type = declared->kind == TYPE_FUNCTION ? pointer_to(declared) : decayed(declared);
        if (!*parameter->name)
            parameter->name = "unused";
        PUSH(function->parameters, parameter);
        PUSH(type->parameters, parameter->type);
    }
    function->type = type;
}

static void lower_definition(Reader *reader, CXCursor definition)
{
    Function *function = function_of(reader, definition);
    Cursors children = children_of(definition);
    if (function->body)
        return;
    Location whole = outer_location(reader, definition);
    Scope scope = {.function = function, .cursor = definition};
    EACH (nested, reader->nested_bodies)
        scope.has_nested_functions |= location_contains(whole, nested);
    reader->scope = &scope;
    function->where = name_location(reader, definition);
    function->unit = reader->unit;
    function->is_system = is_in_system_header(definition);

    Stmts extents = {0};
    lower_parameters(reader, function, definition, &extents);
    Stmts statements = scope.temporaries;
    EACH (extent, extents)
        PUSH(statements, extent);
    scope.temporaries = (Stmts){0};
    const char *problem = map_get(&reader->broken_functions, cursor_key(definition));
    if (problem || children.count == 0 || LAST(children).kind != CXCursor_CompoundStmt) {
        Expr *all = opaque_expression(reader, definition, problem ? problem : "code that Clang cannot read");
        function->body = make_block(STMTS(make_statement(all)));
    } else {
        function->body = lower_block(reader, LAST(children));
        EACH (statement, function->body->block)
            PUSH(statements, statement);
        function->body->block = statements;
        place_function(reader, function, whole);
    }
    reader->scope = NULL;
    if (!function->is_system)
        PUSH(reader->unit->functions, function);
    const Expr *exempt = NULL;
    walk_stmt(function->body, &(Visitor){.expr = mark_address_taken, .context = &exempt});
}

// Declares all that the user's files name at file scope.
static void declare_all(Reader *reader)
{
    EACH (declaration, reader->declarations) {
        Probe *probe = declared_probe(reader, declaration);
        if (is_in_system_header(declaration))
            continue;
        if (probe) {
            lower_declared_probe(reader, probe, declaration);
            note_declaration(reader, probe, NULL, NULL);
        } else if (declaration.kind == CXCursor_FunctionDecl) {
            note_declaration(reader, NULL, declare_function(reader, declaration, true), NULL);
        } else if (declaration.kind == CXCursor_VarDecl) {
            note_declaration(reader, NULL, NULL, declare_global(reader, declaration));
        } else if (declaration.kind == CXCursor_TypedefDecl) {
            note_declaration(reader, NULL, NULL, NULL);
        }
    }
}

void lower_unit(Reader *reader)
{
    declare_all(reader);
    EACH (declaration, reader->declarations) {
        if (is_in_system_header(declaration) || !clang_isCursorDefinition(declaration))
            continue;
        if (declaration.kind == CXCursor_FunctionDecl)
            lower_definition(reader, declaration);
        else if (declaration.kind == CXCursor_VarDecl && !declared_probe(reader, declaration))
            initialize_static(reader, variable_of(reader, declaration), declaration);
    }
    EACH (definition, reader->unlowered)
        lower_definition(reader, definition);
}
