// The third parse. An instance expands to `if (probe(number, (expression)...)); else`: the `else` takes the statement
// that the directive stands before, and the arguments are typed in the directive's scope.
#include <stdlib.h>
#include <string.h>

#include "front/reader.h"

#define PROBE_NAME "__gpucc_probe"
#define DECLARED_PROBE "__gpucc_declared_"

bool may_stand_at_file_scope(const Directive *directive)
{
    DirectiveKind kind = directive->kind;
    return kind == DIRECTIVE_ROUTINE || kind == DIRECTIVE_DECLARE || kind == DIRECTIVE_ROUTINES ||
           kind == DIRECTIVE_END_ROUTINES;
}

bool takes_statement(const Directive *directive)
{
    switch (directive->kind) {
    case DIRECTIVE_ENTER_DATA:
    case DIRECTIVE_EXIT_DATA:
    case DIRECTIVE_UPDATE:
    case DIRECTIVE_WAIT:
    case DIRECTIVE_SET:
    case DIRECTIVE_OTHER:
        return false;
    default:
        return !may_stand_at_file_scope(directive);
    }
}

static const char *expansion_of(const Probe *probe, size_t number)
{
    if (!probe->instance.construct)
        return "_Pragma(_G_text)";
    if (probe->is_dropped)
        return "";
    const Directive *directive = probe->instance.construct->directive;
    if (directive->kind == DIRECTIVE_OTHER)
        return "";
    Text text = {0};
    text_printf(&text, PROBE_NAME "(%zu", number);
    Snippets snippets = directive_snippets(directive);
    EACH (snippet, snippets)
        text_printf(&text, ", (%s)", snippet.text);
    if (may_stand_at_file_scope(directive))
        return format("static const int " DECLARED_PROBE "%zu = sizeof %s);", number, text_string(&text));
    return format("if (%s)); else%s", text_string(&text), takes_statement(directive) ? "" : ";");
}

static bool needs_counter(const Site *site)
{
    return site->kind == SITE_OPERATOR || site->instance_count > 1;
}

const char *probe_prelude(const Reader *reader)
{
    Text text = {0};
    // glibc defines the last two only for a compiler that claims to be GCC 4.7 or later.
    text_printf(&text, "int " PROBE_NAME "(int, ...);\n"
                       "#define _G_paste(counter) _G_instance_##counter\n"
                       "#define _G_select(counter) _G_paste(counter)\n"
                       "#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))\n"
                       "#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))\n");
    EACH (marker, reader->markers) {
        if (marker->site->kind == SITE_OPERATOR)
            text_printf(&text, "#define %s(text) _G_select(__COUNTER__)(text)\n", marker->macro);
        else if (marker->site->instance_count != 1)
            text_printf(&text, "#define %s %s\n", marker->macro, marker->near_miss ? "" : "_G_select(__COUNTER__)");
    }
    unsigned counted = 0;
    EACH (probe, reader->probes) {
        const Site *site = probe->instance.site;
        const char *name = probe->marker->macro;
        if (needs_counter(site))
            name = format("_G_instance_%u", probe->instance.user_counters + counted++);
        text_printf(&text, "#define %s%s %s\n", name, site->kind == SITE_OPERATOR ? "(_G_text)" : "",
                    expansion_of(probe, probe_at));
    }
    return text_string(&text);
}

// Hands out a probe's arguments in the order of directive_snippets.
typedef struct {
    Reader *reader;
    Probe *probe;
    CXCursor call;
    unsigned next;
} ClauseReader;

static Location place_of(const ClauseReader *clauses, Snippet snippet)
{
    return snippet_location(clauses->probe, snippet.offset, strlen(snippet.text));
}

static void reject(ClauseReader *clauses, Snippet snippet, const char *problem)
{
    error_at(place_of(clauses, snippet), "'%s' %s", snippet.text, problem);
    clauses->probe->is_dropped = true;
}

static Expr *next_expression(ClauseReader *clauses, Snippet snippet)
{
    Reader *reader = clauses->reader;
    CXCursor cursor = clang_Cursor_getArgument(clauses->call, clauses->next++);
    while (is_implicit_cast(cursor))
        cursor = children_of(cursor).items[0];
    reader->clause_place = place_of(clauses, snippet);
    Expr *value = lower_expression(reader, cursor);
    if (value->kind != EXPR_INTEGER && is_integer(value->type))
        value = folded(reader, cursor, value);
    reader->clause_place = NOWHERE;
    return value;
}

static Expr *next_integer(ClauseReader *clauses, Snippet snippet, const char *role)
{
    Expr *value = next_expression(clauses, snippet);
    if (!is_integer(value->type))
        reject(clauses, snippet, format("is not an integer, as %s must be", role));
    return value;
}

// For a section that runs to the end of its array. The item gets the length as text too, for the host's code.
static Expr *rest_of_array(ClauseReader *clauses, Operand *operand, const Type *array, Expr *lower)
{
    size_t dimension = operand->ranges.count;
    if (!dimension && operand->base->kind == EXPR_VARIABLE && operand->base->variable->declared_array)
        array = operand->base->variable->declared_array;
    if (!array || array->kind != TYPE_ARRAY ||
        (array->length < 0 && !(array->extent && array->extent->host_spelling))) {
        reject(clauses, operand->item->base, "has no length that its type gives, so this section needs one");
        return make_integer(0);
    }
    ClauseItem *item = arena_copy(operand->item, sizeof *item);
    item->ranges.items = arena_copy(item->ranges.items, item->ranges.count * sizeof *item->ranges.items);
    SectionRange *range = &item->ranges.items[dimension];
    const char *whole = array->extent ? array->extent->host_spelling : format("%lld", array->length);
    range->length = (Snippet){lower ? format("(%s) - (%s)", whole, range->lower.text) : whole, item->whole.offset};
    operand->item = item;
    Expr *length = array->extent ? make_variable(array->extent) : make_integer(array->length);
    return lower ? make_binary(OP_SUBTRACT, length, copy_expr(lower, NULL)) : length;
}

static Operand read_operand(ClauseReader *clauses, const Clause *clause, const ClauseItem *item)
{
    Operand operand = {.clause = clause, .item = item, .where = place_of(clauses, item->whole)};
    operand.base = next_expression(clauses, item->base);
    const Type *type = operand.base->type;
    EACH (range, item->ranges) {
        Bounds bounds = {0};
        if (range.lower.text)
            bounds.lower = next_integer(clauses, range.lower, "the start of a section");
        bounds.length = range.length.text ? next_integer(clauses, range.length, "the length of a section")
                                          : rest_of_array(clauses, &operand, type, bounds.lower);
        PUSH(operand.ranges, bounds);
        if (type && type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY) {
            reject(clauses, item->base,
                   range_at == 0 ? "is not a pointer or an array, so it has no section"
                                 : "has fewer dimensions than this section");
            type = NULL;
        }
        type = type ? type->element : NULL;
    }
    return operand;
}

static void read_clause(ClauseReader *clauses, const Clause *clause)
{
    Construct *construct = clauses->probe->instance.construct;
    if (names_function(clause)) {
        Expr *function = next_expression(clauses, clause->word);
        if (function->kind != EXPR_FUNCTION)
            reject(clauses, clause->word, "is neither a reduction operator nor a function");
        PUSH(construct->arguments, {clause, place_of(clauses, clause->word), function});
    }
    EACH (snippet, clause->arguments) {
        const char *role = format("an argument of '%s'", clause->keyword.text);
        bool is_condition = clause->kind == CLAUSE_IF || clause->kind == CLAUSE_ON_HOST;
        Expr *value = is_condition || clause->kind == CLAUSE_FUNCTION ? next_expression(clauses, snippet)
                                                                      : next_integer(clauses, snippet, role);
        if (clause->kind == CLAUSE_FUNCTION && value->kind != EXPR_FUNCTION)
            reject(clauses, snippet, "is not a function");
        if (is_condition && !is_scalar(decayed(value->type)) && value->type->kind != TYPE_HOST_ONLY)
            reject(clauses, snippet, "is not a number or a pointer, as a condition must be");
        PUSH(construct->arguments, {clause, place_of(clauses, snippet), value});
    }
    for (size_t i = 0; i < clause->items.count; i++)
        PUSH(construct->operands, read_operand(clauses, clause, &clause->items.items[i]));
}

static void read_clauses(Reader *reader, Probe *probe, CXCursor call)
{
    const Directive *directive = probe->instance.construct->directive;
    ClauseReader clauses = {reader, probe, call, 1};
    for (size_t i = 0; i < directive->clauses.count; i++)
        read_clause(&clauses, &directive->clauses.items[i]);
}

static Probe *probe_called(const Reader *reader, CXCursor call)
{
    long long number = 0;
    if (call.kind != CXCursor_CallExpr || !equal(cursor_name(call), PROBE_NAME) ||
        !evaluate_integer(clang_Cursor_getArgument(call, 0), &number) || (size_t)number >= reader->probes.count)
        return NULL;
    return reader->probes.items[number];
}

Stmt *lower_probe(Reader *reader, CXCursor statement, bool is_in_block)
{
    Cursors parts = children_of(statement);
    Probe *probe = parts.count == 3 ? probe_called(reader, parts.items[0]) : NULL;
    if (!probe)
        return NULL;
    Construct *construct = probe->instance.construct;
    const Directive *directive = construct->directive;
    const char *problem = NULL;
    if (probe->is_bound)
        problem = "is in a macro argument that is used more than once; move it into the macro's body";
    else if (!takes_statement(directive) && !is_in_block)
        problem = "cannot be the body of another statement; put it inside braces";
    if (problem) {
        error_at(construct->where, "'#pragma %s' %s", directive->name, problem);
        probe->is_dropped = true;
    } else {
        read_clauses(reader, probe, parts.items[0]);
    }
    probe->is_bound = true;

    Stmt *body = takes_statement(directive) ? lower_bound_statement(reader, parts.items[2]) : NULL;
    if (probe->is_dropped)
        return body ? body : make_block((Stmts){0});
    Location where = expansion_at(reader, cursor_start(statement));
    if (body && body->where.file == where.file && body->where.end > where.end)
        where.end = body->where.end;
    construct->function = reader->scope->function;
    construct->statement = NEW(Stmt, .kind = STMT_CONSTRUCT, .where = where, .construct = {construct, body});
    return construct->statement;
}

Probe *declared_probe(const Reader *reader, CXCursor declaration)
{
    const char *name = declaration.kind == CXCursor_VarDecl ? cursor_name(declaration) : "";
    if (!starts_with(name, DECLARED_PROBE))
        return NULL;
    size_t number = strtoul(name + strlen(DECLARED_PROBE), NULL, 10);
    return number < reader->probes.count ? reader->probes.items[number] : NULL;
}

Stmt *lower_declared_probe(Reader *reader, Probe *probe, CXCursor declaration)
{
    Construct *construct = probe->instance.construct;
    CXCursor call = clang_Cursor_getVarDeclInitializer(declaration);
    while (call.kind != CXCursor_CallExpr && children_of(call).count)
        call = children_of(call).items[0];
    if (call.kind != CXCursor_CallExpr)
        return NULL;
    read_clauses(reader, probe, call);
    Exprs named = clause_arguments(construct, CLAUSE_FUNCTION);
    bool is_data = construct->directive->kind == DIRECTIVE_DECLARE;
    probe->is_bound = is_data || named.count;
    if (named.count && !probe->is_dropped)
        construct->function = named.items[0]->function;
    if (!is_data || !reader->scope || probe->is_dropped)
        return NULL;
    construct->function = reader->scope->function;
    construct->statement = NEW(Stmt, .kind = STMT_CONSTRUCT, .construct = {construct, NULL});
    return construct->statement;
}

void finish_constructs(Reader *reader)
{
    EACH (probe, reader->probes) {
        Construct *construct = probe->instance.construct;
        if (construct && !probe->is_dropped && !probe->is_bound && construct->directive->kind != DIRECTIVE_OTHER) {
            if (construct->directive->kind == DIRECTIVE_ROUTINE)
                error_at(construct->where, "'#pragma %s' must stand before a function, at file scope",
                         construct->directive->name);
            else if (may_stand_at_file_scope(construct->directive))
                error_at(construct->where, "'#pragma %s' must be one of a pair with an end, at file scope",
                         construct->directive->name);
            else
                error_at(construct->where,
                         "this directive is inside code that gpu-cc cannot read, or nested too deeply");
            probe->is_dropped = true;
        }
        if (probe->is_dropped)
            probe->instance.construct = NULL;
        else if (construct)
            PUSH(reader->unit->constructs, construct);
        PUSH(reader->unit->instances, probe->instance);
    }
    finish_routines(reader);
}
