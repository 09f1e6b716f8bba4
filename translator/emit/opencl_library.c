// OpenCL C has no templates, so the library in runtime/opencl is text that is filled in here. Its rules:
//
// - `$snippet NAME` starts a snippet: a function, a type, a macro, or an array in local memory. Naming a snippet brings
// it
//   into the program, once for each different text that it comes to.
// - `$NAME` or `${NAME}` is a binding. Lines between `$if [!]NAME`, `$elif`, `$else` and `$end` depend on whether one
//   is there, and neither empty nor 0.
// - A snippet has the bindings of whatever names it. `NAME<A=b, C=$D>` changes some, and `NAME<ROW_*>` drops a prefix.
// - A kernel's call binds T to the element of its first argument, SPACE and SECOND_SPACE to its pointers' spaces, LAST
//   to its last argument's type, N to the length of a pack, and VECTOR to the widest vector in that. It may bind more.
// - What a bound function captures, and the local memory that a snippet names, are passed down as extra arguments.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "emit/printer.h"
#include "opencl/opencl.h"
#include "support/arena.h"
#include "support/diagnostics.h"

#define OWN_NAME "\004"
#define OWN_EXTRAS "\005"

enum { WIDEST_ACCESS = 16, INDENT_WIDTH = 4 };

struct Library {
    Map snippets;  // by name, their text
    Map instances; // by text, their name
    Map counts;    // of each snippet's instances
    Strings unwritten;
};

// An extra argument.
typedef struct {
    const char *name, *declaration;
    const char *value; // in the kernel; NULL for local memory
} Extra;

typedef LIST(Extra) Extras;

typedef struct {
    const char *name, *text;
    Extras extras;
    bool is_array;    // in local memory, and so an extra itself
    const Type *type; // if it has no text yet
} Binding;

typedef LIST(Binding) Bindings;

Library *open_library(const char *text)
{
    static const char start[] = "\n$snippet ";
    Library *library = NEW(Library, 0);
    for (const char *at = strstr(text, start); at; at = strstr(at + 1, start)) {
        const char *name = at + strlen(start), *body = strchr(name, '\n') + 1, *end = body;
        // It ends before the first blank line that is not inside a function.
        while (*end && !(starts_with(end, "\n\n") && end[2] != ' ' && !starts_with(end + 2, "$if")))
            end++;
        map_put(&library->snippets, intern_bytes(name, (size_t)(body - 1 - name)),
                substring(body, (size_t)(end - body)));
    }
    return library;
}

static const Binding *find_binding(Bindings bindings, const char *name)
{
    for (size_t at = bindings.count; at-- > 0;)
        if (equal(bindings.items[at].name, name))
            return &bindings.items[at];
    return NULL;
}

static void add_extras(Extras *extras, Extras more)
{
    EACH (extra, more) {
        bool is_known = false;
        EACH (known, *extras)
            is_known |= equal(known.name, extra.name);
        if (!is_known)
            PUSH(*extras, extra);
    }
}

// Gives the text a name, and has it written unless it is local memory.
static const char *name_instance(Library *library, const char *snippet, const char *text, bool is_written)
{
    const char *name = map_get(&library->instances, intern(format("%s %s", snippet, text)));
    if (name)
        return name;
    const uintptr_t count = (uintptr_t)map_get(&library->counts, intern(snippet)) + 1;
    map_put(&library->counts, intern(snippet), (void *)count);
    name = count == 1 ? snippet : format("%s_%zu", snippet, (size_t)count);
    map_put(&library->instances, intern(format("%s %s", snippet, text)), name);
    if (is_written)
        PUSH(library->unwritten, replace_all(text, OWN_NAME, name));
    return name;
}

// A pointer gets a name, so that a qualifier before it means what it seems to.
static const char *type_text(const Printer *printer, const Type *type)
{
    Type plain = *type;
    plain.is_const = plain.is_volatile = false;
    if (type->kind != TYPE_POINTER)
        return spell_type(printer, &plain);
    return name_instance(printer->library, "gpucc_pointer",
                         format("typedef %s;", spell_declaration(printer, &plain, OWN_NAME)), true);
}

// ---- Filling in a snippet ----

typedef struct {
    const Printer *printer;
    const char *snippet, *at;
    Bindings bindings;
    Text text;
    Extras extras;
    Strings closers; // for each open parenthesis, what goes before its end
} Filling;

static Binding instantiate(const Printer *printer, const char *snippet, Bindings bindings);

static const char *read_word(const char **at)
{
    const char *start = *at;
    while (isalnum((unsigned char)**at) || **at == '_')
        ++*at;
    return substring(start, (size_t)(*at - start));
}

// A binding, a snippet, or any other word.
static Binding read_name(Filling *filling);

static Bindings read_changes(Filling *filling)
{
    Bindings changed = {0};
    EACH (binding, filling->bindings)
        PUSH(changed, binding);
    while (*filling->at != '>') {
        filling->at += strspn(filling->at, "<, ");
        const char *name = read_word(&filling->at);
        if (*filling->at++ == '=') {
            PUSH(changed, read_name(filling));
            LAST(changed).name = name;
            continue;
        }
        EACH (binding, filling->bindings)
            if (starts_with(binding.name, name)) {
                PUSH(changed, binding);
                LAST(changed).name += strlen(name);
            }
    }
    filling->at++;
    return changed;
}

static Binding read_binding(Filling *filling)
{
    const bool has_braces = *++filling->at == '{';
    filling->at += has_braces;
    const char *name = read_word(&filling->at);
    const Binding *found = find_binding(filling->bindings, name);
    filling->at += has_braces;
    if (!found)
        internal_error("the OpenCL snippet '%s' has nothing for $%s", filling->snippet, name);
    Binding binding = *found;
    binding.text = binding.text ? binding.text : type_text(filling->printer, binding.type);
    return binding;
}

static Binding read_name(Filling *filling)
{
    if (*filling->at == '$')
        return read_binding(filling);
    const char *word = read_word(&filling->at);
    if (equal(word, filling->snippet))
        return (Binding){.text = OWN_NAME};
    if (!map_get(&filling->printer->library->snippets, intern(word)))
        return (Binding){.text = word};
    return instantiate(filling->printer, word, *filling->at == '<' ? read_changes(filling) : filling->bindings);
}

static void fill_name(Filling *filling)
{
    const Binding named = read_name(filling);
    text_append(&filling->text, named.text, strlen(named.text));
    add_extras(&filling->extras, named.extras);
    if (!*named.text && *filling->at == ' ')
        filling->at++;
    if (*filling->at != '(' || named.is_array)
        return;
    Text closer = {0};
    EACH (extra, named.extras)
        text_printf(&closer, "," BREAK "%s", extra.name);
    PUSH(filling->closers, equal(named.text, OWN_NAME) ? OWN_EXTRAS : text_string(&closer));
    text_append(&filling->text, filling->at++, 1);
}

static void fill_line(Filling *filling)
{
    bool is_comment = false;
    for (char next = 0; next != '\n' && *filling->at;) {
        next = *filling->at;
        is_comment |= starts_with(filling->at, "//");
        if (next == '$' || (!is_comment && is_identifier_byte(next))) {
            fill_name(filling);
            continue;
        }
        if (next == '(' && !is_comment)
            PUSH(filling->closers, "");
        if (next == ')' && !is_comment)
            text_printf(&filling->text, "%s", filling->closers.items[--filling->closers.count]);
        text_append(&filling->text, filling->at++, 1);
    }
}

static bool holds(const Filling *filling, const char *condition)
{
    const bool is_negated = *condition == '!';
    condition += is_negated;
    const Binding *binding = find_binding(filling->bindings, read_word(&condition));
    return is_negated != (binding && (!binding->text || (*binding->text && !equal(binding->text, "0"))));
}

static void fill_lines(Filling *filling)
{
    bool is_on = true, was_on = false;
    while (*filling->at) {
        const char *line = filling->at, *end = strchrnul(line, '\n');
        if (starts_with(line, "$if ") || starts_with(line, "$elif ") || starts_with(line, "$else")) {
            was_on = line[1] == 'e' && (was_on || is_on);
            is_on = !was_on && (starts_with(line, "$else") || holds(filling, strchr(line, ' ') + 1));
        } else if (starts_with(line, "$end")) {
            is_on = true;
        } else if (is_on) {
            fill_line(filling);
            continue;
        }
        filling->at = end + (*end == '\n');
    }
}

static Binding instantiate(const Printer *printer, const char *snippet, Bindings bindings)
{
    Filling filling = {printer, snippet, map_get(&printer->library->snippets, intern(snippet)), .bindings = bindings};
    fill_lines(&filling);
    Text parameters = {0};
    EACH (extra, filling.extras)
        text_printf(&parameters, "," BREAK "%s", extra.declaration);
    const char *text = replace_all(text_string(&filling.text), OWN_EXTRAS, text_string(&parameters));
    Binding instance = {.extras = filling.extras, .is_array = starts_with(text, "__local ")};
    instance.text = name_instance(printer->library, snippet, text, !instance.is_array);
    if (instance.is_array)
        PUSH(instance.extras,
             (Extra){instance.text, replace_all(substring(text, strcspn(text, ";")), OWN_NAME, instance.text), NULL});
    return instance;
}

void write_new_snippets(Printer *printer)
{
    Writer *out = printer->out;
    EACH (text, printer->library->unwritten) {
        blank_line(out);
        for (char *rest = format("%s", text); rest && *rest;) {
            const char *line = strsep(&rest, "\n");
            const size_t depth = strspn(line, " ") / INDENT_WIDTH;
            out->depth = (int)depth;
            write_line(out, "%s", line + depth * INDENT_WIDTH);
        }
        out->depth = 0;
    }
    printer->library->unwritten = (Strings){0};
}

// ---- What kernels name ----

static bool is_placeholder(const Expr *expr)
{
    return expr->kind == EXPR_SYMBOL && equal(expr->symbol, PLACEHOLDER);
}

// Of a pack, or through a pointer to one of our structs, it is that of the values inside.
static const Type *element_of(const Type *type)
{
    type = type->kind == TYPE_POINTER ? innermost_element(type->element) : type;
    return type->kind == TYPE_RUNTIME && type->element ? type->element : type;
}

static void bind_length(Bindings *bindings, const Type *type)
{
    if (element_of(type)->kind == TYPE_ARRAY)
        PUSH(*bindings, (Binding){"N", .text = format("%lld", element_of(type)->length)});
}

static void bind_vector(const Printer *printer, Bindings *bindings)
{
    const Binding *element = find_binding(*bindings, "T"), *length = find_binding(*bindings, "N");
    if (!element || !length || !is_arithmetic(element->type))
        return;
    long long lanes = WIDEST_ACCESS / element->type->size;
    while (lanes > 1 && lanes > strtol(length->text, NULL, 10))
        lanes /= 2;
    PUSH(*bindings, (Binding){"VECTOR", .text = format("%s%s", type_text(printer, element->type),
                                                       lanes > 1 ? format("%lld", lanes) : "")});
}

static Binding bind_as_told(Printer *printer, const char *name, Expr *value)
{
    if (is_placeholder(value))
        return (Binding){name, .type = value->type};
    if (value->kind != EXPR_CALL)
        return (Binding){name, .text = unwrapped(at_precedence(spell_expression(printer, value), PRECEDENCE_POSTFIX))};
    const Function *function = value->call.callee->function;
    Binding binding = {name, .text = function_name(printer, function)};
    EACH (argument, value->call.arguments) {
        if (is_placeholder(argument))
            continue;
        const char *text = spell_expression(printer, argument).text, *outer = format("outer_%s", text + (*text == '&'));
        PUSH(binding.extras,
             (Extra){outer, spell_declaration(printer, function->parameters.items[argument_at]->type, outer), text});
    }
    return binding;
}

static bool is_told(const Expr *argument)
{
    return argument->kind == EXPR_BUILTIN && starts_with(argument->call.name, BINDING_PREFIX);
}

static Bindings bindings_of(Printer *printer, const Expr *call)
{
    Bindings bindings = {0};
    bind_length(&bindings, call->type);
    EACH (argument, call->call.arguments) {
        if (is_told(argument)) {
            PUSH(bindings, bind_as_told(printer, argument->call.name + strlen(BINDING_PREFIX),
                                        argument->call.arguments.items[0]));
            continue;
        }
        if (argument_at == 0)
            PUSH(bindings, (Binding){"T", .type = innermost_element(element_of(argument->type))});
        if (argument->type->kind == TYPE_POINTER && !find_binding(bindings, "SECOND_SPACE"))
            PUSH(bindings, (Binding){find_binding(bindings, "SPACE") ? "SECOND_SPACE" : "SPACE",
                                     .text = space_keyword(argument->type->space)});
        PUSH(bindings, (Binding){"LAST", .type = argument->type});
        bind_length(&bindings, argument->type);
    }
    bind_vector(printer, &bindings);
    return bindings;
}

const char *library_name(const Printer *printer, const char *name)
{
    return map_get(&printer->library->snippets, intern(name)) ? instantiate(printer, name, (Bindings){0}).text : name;
}

const char *library_type(const Printer *printer, const Type *type)
{
    Bindings bindings = {0};
    if (!type->element)
        return library_name(printer, type->name);
    PUSH(bindings, (Binding){"T", .type = innermost_element(type->element)});
    bind_length(&bindings, type);
    bind_vector(printer, &bindings);
    return instantiate(printer, type->name, bindings).text;
}

const char *spell_library_call(Printer *printer, const Expr *call)
{
    Binding callee = {.text = call->call.name};
    if (map_get(&printer->library->snippets, intern(callee.text)))
        callee = instantiate(printer, callee.text, bindings_of(printer, call));
    else if (starts_with(callee.text, "gpucc_"))
        internal_error("the OpenCL library has no '%s'", callee.text);
    Strings arguments = {0};
    EACH (argument, call->call.arguments)
        if (!is_told(argument))
            PUSH(arguments, at_precedence(spell_expression(printer, argument), PRECEDENCE_ASSIGN));
    EACH (extra, callee.extras) {
        PUSH(arguments, extra.value ? extra.value : extra.name);
        if (!extra.value)
            PUSH_UNIQUE(printer->local_arrays, intern(extra.declaration));
    }
    return format("%s(%s)", callee.text, comma_list(arguments));
}
