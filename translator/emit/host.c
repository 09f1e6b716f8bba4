// Host code stays the user's text. A `#pragma` line that is reached once is replaced where it stands. Any other
// directive may mean something different each time that it is expanded, so its text becomes GPUCC_DIRECTIVE, which
// picks one of the macros at the top of the file by __COUNTER__.
#include "emit/host.h"

#include <string.h>

#include "emit/host_parts.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/diagnostics.h"

typedef struct {
    const HostRequest *request;
    Splices splices;
    Map launches;     // by Construct
    Map site_numbers; // of the sites that go through GPUCC_DIRECTIVE
    Map is_replaced;  // by Construct
    Text macros;
    unsigned macro_count;
} Host;

// ---- Directives ----

static size_t number_of(const Unit *unit, const Construct *construct)
{
    EACH (instance, unit->instances)
        if (instance.construct == construct)
            return instance_at + 1;
    size_t at = 0;
    while (at < unit->constructs.count && unit->constructs.items[at] != construct)
        at++;
    return unit->instances.count + at + 1;
}

static Replacement replacement_for(Host *host, const Construct *construct)
{
    const Unit *unit = host->request->unit;
    const Stmt *body = construct->statement ? construct->statement->construct.body : NULL;
    const ConstructResidency *residency = map_get(&host->request->residency->constructs, construct);
    HostDirective directive = {construct, number_of(unit, construct), map_get(&host->launches, construct),
                               .can_close = body && body->is_spelled};
    if (residency)
        directive.residency = *residency;
    if (construct->region && is_conditional(construct->region))
        directive.region_scope = format("gpucc_scope_%zu", number_of(unit, construct->region));
    Replacement replacement = replace_directive(&directive);
    if (body && replacement.closer)
        splice_closer(&host->splices, body->where, replacement.closer);
    map_put(&host->is_replaced, construct, construct);
    // A macro may hold both the directive and the start of its statement.
    const Construct *inner = construct_of(body);
    if (inner && inner->has_no_site && has_trait(construct, TRAIT_STANDARD))
        add_lines(&replacement.lines, replacement.closer ? "    " : "", replacement_for(host, inner).lines);
    return replacement;
}

static const char *as_comment(const char *words)
{
    Text text = {0};
    for (const char *at = on_one_line(words); *at; at++) {
        text_append(&text, at, 1);
        if (starts_with(at, "/*") || starts_with(at, "*/"))
            text_append(&text, " ", 1);
    }
    return format("/* %s */", text_string(&text));
}

static unsigned line_ends_in(Location where)
{
    return location_line((Location){where.file, where.end, where.end}) - location_line(where);
}

// Keeps the lines after a directive at their numbers.
static const char *padding_for(Location where)
{
    unsigned count = line_ends_in(where);
    return memset(arena_allocate(count + 1), '\n', count);
}

// That of the code after a directive, since directives often stand in the first column.
static const char *indentation_after(Location where)
{
    unsigned line = location_line(where) + line_ends_in(where);
    const char *next = "#";
    while (*next == '#')
        next = location_text(source_line(where.file, ++line));
    return substring(next, strspn(next, " \t"));
}

static void replace_line(Host *host, const Site *site, const Construct *construct, Strings lines)
{
    Location where = site->where;
    const char *comment = as_comment(location_text(where)), *indent = indentation_after(where);
    const char *own_indent = indentation_before(where);
    if (own_indent && !*own_indent)
        comment = format("%s%s", indent, comment);
    if (!lines.count) {
        splice_over(&host->splices, where, format("%s%s", comment, padding_for(where)));
        return;
    }
    unsigned last_line = construct->line + line_ends_in(where);
    const char *rest = where.file->text + where.end, *separator = format("\n%s", indent);
    const char *renumbering = *rest == '\n' ? format("#line %u", last_line + 1) : format("#line %u\n", last_line);
    splice_over(&host->splices, where, format("%s%s%s\n%s", comment, separator, join(lines, separator), renumbering));
}

static bool is_replaced_in_place(const Site *site)
{
    return site->kind == SITE_LINE && site->instance_count == 1;
}

static void redirect_site(Host *host, const Site *site)
{
    size_t number = host->site_numbers.count + 1;
    map_put(&host->site_numbers, site, format("%zu", number));
    const char *use = format("GPUCC_DIRECTIVE(%zu)", number);
    if (site->kind == SITE_LINE)
        use = format("%s(0) %s%s", use, as_comment(location_text(site->where)), padding_for(site->where));
    splice_over(&host->splices, site->where, use);
}

static void define_use(Host *host, Instance instance, Strings lines)
{
    if (instance.construct)
        text_printf(&host->macros, "%s\n",
                    as_comment(format("%s:%u", instance.construct->file, instance.construct->line)));
    text_printf(&host->macros, "#define GPUCC_DIRECTIVE_%s_USE_%u(gpucc_text)",
                (const char *)map_get(&host->site_numbers, instance.site),
                instance.user_counters + host->macro_count++);
    EACH (line, lines)
        text_printf(&host->macros, " \\\n    %s", line);
    text_printf(&host->macros, "%s\n", instance.construct ? "" : " _Pragma(gpucc_text)");
}

static bool is_ours(Instance instance)
{
    return instance.construct && !instance.construct->is_left_to_host;
}

static void splice_directives(Host *host)
{
    const Unit *unit = host->request->unit;
    EACH (instance, unit->instances)
        if (is_ours(instance) && !is_replaced_in_place(instance.site) && !map_get(&host->site_numbers, instance.site))
            redirect_site(host, instance.site);
    EACH (instance, unit->instances) {
        Strings lines = is_ours(instance) ? replacement_for(host, instance.construct).lines : (Strings){0};
        if (instance.construct && !is_ours(instance))
            PUSH(lines, as_pragma(instance.construct->directive->text));
        if (map_get(&host->site_numbers, instance.site))
            define_use(host, instance, lines);
        else if (is_ours(instance))
            replace_line(host, instance.site, instance.construct, lines);
    }
    // A loop that the compiler chose has no directive to replace, and its line must keep its number.
    EACH (construct, unit->constructs) {
        bool needs_place = construct->has_no_site && construct->is_chosen && !map_get(&host->is_replaced, construct);
        Strings lines = needs_place ? replacement_for(host, construct).lines : (Strings){0};
        EACH (line, lines)
            splice_before(&host->splices, construct->where, format("%s ", line + strspn(line, " ")));
    }
}

// ---- Headers ----

static const char *copy_name(const Unit *unit, const UserFile *file, size_t number)
{
    char *name = format("%s", base_name(file->source->path));
    for (char *at = name; *at; at++)
        if (!is_identifier_byte(*at) || *at == '$' || (unsigned char)*at > '~')
            *at = '_';
    if (ends_with(name, "_h"))
        name[strlen(name) - 2] = '\0';
    return format("%s_%s_%zu.h", name, unit->tag, number);
}

static void redirect_inclusion(Host *host, Location name, const char *copy)
{
    unsigned line = source_line(name.file, location_line(name)).offset;
    const char *head = location_text((Location){name.file, line, name.offset}), *next = strstr(head, "include_next");
    if (next)
        name.offset = line + (unsigned)(next - head + (long)strlen("include"));
    splice_over(&host->splices, name, format("%s\"%s\"%s", next ? " " : "", copy, padding_for(name)));
}

// A copy lies in another folder than the original, so one changed header means a copy of them all.
static void copy_headers(Host *host, HostFiles *files)
{
    const Unit *unit = host->request->unit;
    bool is_needed = host->request->self_contained;
    EACH (file, unit->files)
        is_needed |= file->source != unit->file && has_splices(&host->splices, file->source);
    if (!is_needed)
        return;
    Map names = {0}, changed = {0};
    EACH (file, unit->files)
        if (has_splices(&host->splices, file->source))
            map_put(&changed, file, file);
    EACH (file, unit->files) {
        EACH (inclusion, file->inclusions) {
            if (inclusion.target && !map_get(&names, inclusion.target))
                map_put(&names, inclusion.target, copy_name(unit, inclusion.target, names.count + 1));
            if (inclusion.target)
                redirect_inclusion(host, inclusion.name, map_get(&names, inclusion.target));
        }
    }
    EACH (file, unit->files) {
        if (map_get(&names, file)) {
            Text text = {0};
            append_spliced(&text, &host->splices, file->source);
            PUSH(files->headers, {map_get(&names, file), text.bytes, text.size});
        } else if (file->source != unit->file && map_get(&changed, file)) {
            error_at(NOWHERE, "'%s' holds code that uses the GPU, so '%s' has to name it in an #include line",
                     file->source->path, unit->file->path);
        }
    }
}

// ---- Before and after the user's text ----

static bool is_register_object(Expr *object)
{
    const Var *variable = enclosing_variable(object);
    return variable && variable->is_register;
}

static bool addresses_register(const HostRequest *request)
{
    for (size_t i = 0; i < request->launch_count; i++) {
        EACH (argument, request->launches[i].arguments) {
            Exprs parts = subexpressions(argument);
            EACH (part, parts)
                if ((part->kind == EXPR_ADDRESS && is_register_object(part->unary.operand)) ||
                    (part->type->kind == TYPE_ARRAY && is_register_object(part)))
                    return true;
        }
    }
    EACH (construct, request->unit->constructs) {
        EACH (operand, construct->operands)
            if ((!is_scalar(operand.base->type) || has_trait(construct, TRAIT_STANDARD)) &&
                is_register_object(operand.base))
                return true;
        EACH (variable, construct->preserved)
            if (variable->is_register)
                return true;
    }
    EACH (function, request->residency->functions)
        EACH (guard, function->guards)
            if (guard.variable->is_register)
                return true;
    return false;
}

static bool needs_tracker(const HostRequest *request)
{
    EACH (construct, request->unit->constructs)
        if (has_bare_pointer(construct))
            return true;
    return request->residency->needs_tracker;
}

static bool has_standard_directive(const Unit *unit)
{
    EACH (construct, unit->constructs)
        if (has_trait(construct, TRAIT_STANDARD) && !construct->is_left_to_host)
            return true;
    return false;
}

static void append_preamble(Text *text, const Host *host)
{
    const HostRequest *request = host->request;
    text_printf(text, "#include <gpucc.h>\n");
    if (addresses_register(request))
        text_printf(text, "#define GPUCC_IGNORE_REGISTER /* The GPU needs the address of such a variable. */\n");
    if (request->unit->constructs.count)
        text_printf(text, "#include <gpucc_host.h>\n");
    if (has_standard_directive(request->unit))
        text_printf(text, "#include <gpucc_offload.h>\n");
    if (request->launch_count)
        text_printf(
            text, "\n/* The launchers, in the CUDA file. Each returns 0 if the original loop is to run instead. */\n");
    for (size_t i = 0; i < request->launch_count; i++)
        text_printf(text, "%s\n", launcher_prototype(&request->launches[i]));
    if (needs_tracker(request))
        text_printf(text,
                    "\n/* Links in the code that knows the extent of each heap object. */\n"
                    "static void (*const gpucc_tracker)(void) __attribute__((__used__)) = gpucc_track_allocations;\n");
    if (host->macros.size)
        text_printf(text, "\n%s", text_string(&host->macros));
    text_printf(text, "\n");
}

static const char *getter_definitions(const HostRequest *request)
{
    Text text = {0};
    for (size_t i = 0; i < request->getter_count; i++) {
        const Getter *getter = &request->getters[i];
        if (getter->unit == request->unit)
            text_printf(&text, "\n\nvoid *%s(void);\nvoid *%s(void)\n{\n    return (void *)(gpucc_size)&%s;\n}\n",
                        getter->symbol, getter->symbol, getter->name);
    }
    return text_string(&text);
}

HostFiles print_host(const HostRequest *request)
{
    Host host = {.request = request};
    for (size_t i = 0; i < request->launch_count; i++)
        map_put(&host.launches, request->launches[i].construct, &request->launches[i]);
    splice_residency(&host.splices, request->residency);
    splice_directives(&host);
    const char *getters = getter_definitions(request);
    HostFiles files = {0};
    if (!host.splices.count && !*getters && !request->self_contained)
        return files;

    copy_headers(&host, &files);
    Text text = {0};
    append_preamble(&text, &host);
    append_spliced(&text, &host.splices, request->unit->file);
    text_printf(&text, "%s", getters);
    files.text = text.bytes;
    files.size = text.size;
    return files;
}
