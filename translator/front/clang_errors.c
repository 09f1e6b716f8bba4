// Sorts Clang's errors. Those that a probe caused are reworded for the directive. Those in code that only the host
// runs are left to the host compiler, which may well accept it; but Clang drops what it cannot parse, so such a
// function is never lowered.
#include <string.h>

#include "front/reader.h"

typedef struct {
    Location where;
    const char *message;
    bool is_fatal, is_system;
    CXDiagnostic diagnostic;
} ClangError;

typedef LIST(ClangError) ClangErrors;

static ClangErrors collect_errors(Reader *reader)
{
    ClangErrors errors = {0};
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(reader->parse);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
        CXSourceLocation place = clang_getDiagnosticLocation(diagnostic);
        if (severity >= CXDiagnostic_Error)
            PUSH(errors, {expansion_at(reader, place), take_string(clang_getDiagnosticSpelling(diagnostic)),
                          severity == CXDiagnostic_Fatal, clang_Location_isInSystemHeader(place), diagnostic});
    }
    return errors;
}

static const void *location_key(const SourceFile *file, unsigned offset)
{
    const uintptr_t words[] = {(uintptr_t)file, offset};
    return intern_bytes(words, sizeof words);
}

// The definitions of functions, by the lines that they cover, so that a place is looked up in constant time.
typedef struct {
    CXCursor cursor;
    Location where;
    bool holds_construct;
} Definition;

typedef LIST(Definition *) Definitions;

static Map index_definitions(Reader *reader)
{
    Map by_line = {0};
    EACH (cursor, reader->declarations) {
        if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor))
            continue;
        Definition *definition = NEW(Definition, cursor, outer_location(reader, cursor), false);
        const SourceFile *file = definition->where.file;
        unsigned last = file ? location_line((Location){file, definition->where.end, 0}) : 0;
        for (unsigned line = file ? location_line(definition->where) : 1; line <= last; line++) {
            Definitions *list = map_get(&by_line, location_key(file, line));
            if (!list)
                map_put(&by_line, location_key(file, line), list = NEW(Definitions, 0));
            PUSH(*list, definition);
        }
    }
    return by_line;
}

// There are several if one macro defines them, or a file is included twice.
static Definitions definitions_at(const Map *by_line, Location where)
{
    Definitions found = {0};
    const Definitions *list = where.file ? map_get(by_line, location_key(where.file, location_line(where))) : NULL;
    if (list) {
        EACH (definition, *list)
            if (location_contains(definition->where, where))
                PUSH(found, definition);
    }
    return found;
}

static bool is_live(const Probe *probe)
{
    return probe->instance.construct && !probe->is_dropped &&
           probe->instance.construct->directive->kind != DIRECTIVE_OTHER;
}

// The word that a message such as "use of undeclared identifier 'x'" quotes, in the directive's expressions.
static Location quoted_word(const Probe *probe, const char *message)
{
    const char *open = strchr(message, '\''), *close = open ? strchr(open + 1, '\'') : NULL;
    Snippets snippets = directive_snippets(probe->instance.construct->directive);
    if (!close || close == open + 1)
        return probe->instance.construct->where;
    const char *word = substring(open + 1, (size_t)(close - open - 1));
    size_t length = strlen(word);
    EACH (snippet, snippets)
        for (const char *at = strstr(snippet.text, word); at; at = strstr(at + 1, word))
            if ((at == snippet.text || !is_identifier_byte(at[-1])) && !is_identifier_byte(at[length]))
                return snippet_location(probe, snippet.offset + (unsigned)(at - snippet.text), length);
    return probe->instance.construct->where;
}

static const char *wanted_statement(const Directive *directive)
{
    DirectiveKind kind = directive->kind;
    bool is_for_loop = kind == DIRECTIVE_PARALLEL || kind == DIRECTIVE_WINDOW || kind == DIRECTIVE_LOOP;
    return is_for_loop || directive->traits & TRAIT_WITH_LOOP ? "a 'for' loop" : "a statement";
}

static void report_in_directive(const Probe *probe, ClangError fault, bool is_in_function)
{
    const Construct *construct = probe->instance.construct;
    const char *name = construct->directive->name;
    if (!is_in_function && !may_stand_at_file_scope(construct->directive))
        error_at(construct->where, "'#pragma %s' must stand inside a function", name);
    else if (starts_with(fault.message, "expected") && directive_snippets(construct->directive).count == 0)
        error_at(construct->where, "'#pragma %s' cannot stand in the middle of a statement or declaration", name);
    else
        error_at(quoted_word(probe, fault.message), "%s", fault.message);
}

// Leaves a prototype in place of a nested function, unless it holds a directive.
static bool hide_nested_function(Reader *reader, Location brace)
{
    File *file = file_at(reader, brace);
    size_t open = file ? token_index(file, brace.offset) : 0;
    if (!file || !token_is(file, open, "{") || closing_token(file, open) == file->tokens.count)
        return false;
    size_t close = closing_token(file, open);
    for (size_t i = open; i < close; i++)
        if (file->tokens.items[i].is_in_directive || token_is(file, i, "_Pragma"))
            return false;
    brace.end = file->tokens.items[close].end;
    overwrite(file, brace, ";");
    PUSH(reader->nested_bodies, brace);
    return true;
}

bool repair_parse(Reader *reader)
{
    Map at_directive = {0}, after_directive = {0};
    EACH (probe, reader->probes) {
        if (!is_live(probe))
            continue;
        Construct *construct = probe->instance.construct;
        Location where = construct->where = whole_use(reader, construct->where);
        const File *file = file_at(reader, where);
        size_t next = next_code_token(file, token_index(file, where.end));
        map_put(&at_directive, location_key(where.file, where.offset), probe);
        if (next < file->tokens.count && takes_statement(construct->directive))
            map_put(&after_directive, location_key(where.file, file->tokens.items[next].offset), probe);
    }
    ClangErrors errors = collect_errors(reader);
    Map by_line = errors.count > 0 ? index_definitions(reader) : (Map){0};
    bool is_changed = false, has_lost_declaration = false;
    EACH (fault, errors) {
        const void *key = location_key(fault.where.file, fault.where.offset);
        Probe *at = map_get(&at_directive, key), *before = map_get(&after_directive, key);
        if (at && !has_lost_declaration) {
            report_in_directive(at, fault, definitions_at(&by_line, fault.where).count > 0);
            is_changed = at->is_dropped = true;
        } else if (before &&
                   (equal(fault.message, "expected expression") || equal(fault.message, "expected statement") ||
                    starts_with(fault.message, "unexpected type name"))) {
            const Construct *construct = before->instance.construct;
            bool is_brace = fault.where.file->text[fault.where.offset] == '}';
            error_at(construct->where, "'#pragma %s' must stand before %s, not %s", construct->directive->name,
                     wanted_statement(construct->directive), is_brace ? "at the end of a block" : "a declaration");
            is_changed = before->is_dropped = true;
            has_lost_declaration |= !is_brace; // Later errors may follow from that, so they wait for the next parse.
        } else if (equal(fault.message, "function definition is not allowed here") &&
                   hide_nested_function(reader, fault.where)) {
            is_changed = has_lost_declaration = true;
        }
    }
    return is_changed;
}

// Clang says nothing of a use of a declaration that it has already rejected, and may drop the statement.
static void add_uses_of_rejected_names(Reader *reader, ClangErrors *errors)
{
    Map rejected = {0};
    EACH (cursor, reader->declarations)
        if (clang_isInvalidDeclaration(cursor) && is_in_system_header(cursor))
            map_put(&rejected, cursor_name(cursor), reader);
    if (rejected.count == 0)
        return;
    EACH (file, reader->user_files) {
        EACH (token, file->tokens) {
            Location where = {file->user.source, token.offset, token.end};
            const char *word = intern(location_text(where));
            if (!token.is_in_directive && map_get(&rejected, word))
                PUSH(*errors, {.where = where,
                               .message = format("Clang cannot read the system's declaration of '%s'", word),
                               .is_system = true});
        }
    }
}

static void report_error(Reader *reader, ClangError fault)
{
    error_at(fault.where, "%s", fault.message);
    CXDiagnosticSet notes = fault.diagnostic ? clang_getChildDiagnostics(fault.diagnostic) : NULL;
    for (unsigned i = 0; notes && i < clang_getNumDiagnosticsInSet(notes); i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        Location where = expansion_at(reader, clang_getDiagnosticLocation(note));
        const char *message = take_string(clang_getDiagnosticSpelling(note));
        if (where.file && !starts_with(message, "expanded from macro '_G_") && !strstr(message, "-fbracket-depth"))
            note_at(where, "%s", message);
    }
}

bool report_clang_errors(Reader *reader)
{
    ClangErrors errors = collect_errors(reader);
    if (errors.count == 0)
        return true;
    add_uses_of_rejected_names(reader, &errors);
    Map by_line = index_definitions(reader);
    EACH (probe, reader->probes) {
        Definitions around =
            is_live(probe) ? definitions_at(&by_line, probe->instance.construct->where) : (Definitions){0};
        EACH (definition, around)
            definition->holds_construct = true;
    }
    unsigned errors_before = error_count();
    EACH (fault, errors) {
        Definitions around = definitions_at(&by_line, fault.where);
        bool matters = fault.is_fatal || (around.count == 0 && !fault.is_system);
        EACH (definition, around) {
            matters |= definition->holds_construct;
            if (!map_get(&reader->broken_functions, cursor_key(definition->cursor)))
                map_put(&reader->broken_functions, cursor_key(definition->cursor),
                        format("code that Clang cannot read (line %u: %s)", location_line(fault.where), fault.message));
        }
        if (matters)
            report_error(reader, fault);
    }
    return error_count() == errors_before;
}
