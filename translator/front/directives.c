// The second parse. Each site's macro raises an error that carries its number, a __COUNTER__ value and its text, so
// Clang's diagnostics list the active instances. Their text is then parsed.
#include <stdlib.h>
#include <string.h>

#include "front/reader.h"

#define REPORT_TAG "gpu-cc site "

static const char *reporting_prelude(const Reader *reader)
{
    Text text = {0};
    text_printf(&text, "#define _G_quote(...) #__VA_ARGS__\n"
                       "#define _G_expand(...) _G_quote(__VA_ARGS__)\n"
                       "#define _G_pragma(...) _Pragma(#__VA_ARGS__)\n"
                       "#define _G_report(site, counter, text) "
                       "_G_pragma(GCC error \"" REPORT_TAG "\" #site \" \" _G_quote(counter) \" \" text)\n");
    EACH (marker, reader->markers) {
        if (marker->site->kind == SITE_OPERATOR)
            text_printf(&text, "#define %s(text) _G_report(%zu, __COUNTER__, text) _Pragma(text)\n", marker->macro,
                        marker_at);
        else
            text_printf(&text, "#define %s _G_report(%zu, %s, _G_expand(%s))\n", marker->macro, marker_at,
                        marker->near_miss ? "0" : "__COUNTER__", marker->tokens ? marker->tokens : "");
    }
    return text_string(&text);
}

typedef struct {
    const Marker *marker;
    unsigned counter;
    const char *text; // a _Pragma's string, or a line after the expansion of its macros
    CXSourceLocation place;
} Report;

typedef LIST(Report) Reports;

static int compare_reports(const void *a, const void *b)
{
    unsigned first = ((const Report *)a)->counter, second = ((const Report *)b)->counter;
    return (first > second) - (first < second);
}

static Reports collect_reports(const Reader *reader)
{
    Reports reports = {0};
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(reader->parse);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        const char *message = take_string(clang_getDiagnosticSpelling(diagnostic));
        if (!starts_with(message, REPORT_TAG))
            continue;
        char *rest = NULL;
        size_t number = strtoul(message + strlen(REPORT_TAG), &rest, 10);
        unsigned counter = (unsigned)strtoul(rest, &rest, 10);
        if (number >= reader->markers.count || *rest != ' ')
            continue;
        const Marker *marker = reader->markers.items[number];
        if (marker->near_miss)
            warning_at(marker->site->where, "%s", marker->near_miss);
        else
            PUSH(reports, {marker, counter, rest + 1, clang_getDiagnosticLocation(diagnostic)});
    }
    if (reports.count > 0)
        qsort(reports.items, reports.count, sizeof(Report), compare_reports);
    return reports;
}

bool names_function(const Clause *clause)
{
    const char *word = clause->word.text;
    return clause->kind == CLAUSE_REDUCTION && word && is_identifier_byte(*word) && !is_one_of(word, "min max");
}

Snippets directive_snippets(const Directive *directive)
{
    Snippets snippets = {0};
    if (directive->kind == DIRECTIVE_OTHER)
        return snippets;
    EACH (clause, directive->clauses) {
        if (names_function(&clause))
            PUSH(snippets, clause.word);
        EACH (argument, clause.arguments)
            PUSH(snippets, argument);
        EACH (item, clause.items) {
            PUSH(snippets, item.base);
            EACH (range, item.ranges) {
                if (range.lower.text)
                    PUSH(snippets, range.lower);
                if (range.length.text)
                    PUSH(snippets, range.length);
            }
        }
    }
    return snippets;
}

Location snippet_location(const Probe *probe, unsigned offset, size_t length)
{
    Location text = probe->text;
    if (!text.file)
        return probe->instance.construct->where;
    return (Location){text.file, text.offset + offset, text.offset + offset + (unsigned)length};
}

// The text as written keeps the names of macros, so the expanded one is taken only if a macro gives clauses or items.
static const Directive *parse_instance(Probe *probe, const char *written, const char *expanded)
{
    DirectiveError error = {0}, ignored = {0};
    const Directive *directive = parse_directive(written, &error);
    const Directive *other = expanded ? parse_directive(expanded, &ignored) : NULL;
    if (other && (!directive || (directive->problem && !other->problem) ||
                  directive_snippets(other).count != directive_snippets(directive).count)) {
        probe->text = NOWHERE;
        return other;
    }
    if (!directive) {
        Location where = snippet_location(probe, error.offset, error.length);
        error_at(where, "%s", error.message);
        if (error.advice)
            advise(where, "%s", error.advice);
    }
    return directive;
}

static void add_instance(Reader *reader, Report report)
{
    const Marker *marker = report.marker;
    Site *site = marker->site;
    Probe *probe = NEW(Probe, .marker = marker, .text = marker->text,
                       .instance = {.site = site, .user_counters = report.counter - (unsigned)reader->probes.count});
    PUSH(reader->probes, probe);
    site->instance_count++;
    bool is_line = site->kind == SITE_LINE;
    Location where = is_line ? site->where : expansion_at(reader, report.place);
    const char *written = is_line ? location_text(marker->text) : report.text;
    if (!is_directive(written)) {
        if (near_miss_warning(written))
            warning_at(where, "%s", near_miss_warning(written));
        return;
    }
    if (!is_line && (where.file != site->where.file || where.offset != site->where.offset ||
                     !equal(written, location_text(marker->text))))
        probe->text = NOWHERE;

    Construct *construct = probe->instance.construct = NEW(Construct, .where = where);
    CXString file;
    clang_getPresumedLocation(report.place, &file, &construct->line, NULL);
    construct->file = take_string(file);
    if (starts_with(construct->file, "./") && equal(construct->file + 2, where.file->path))
        construct->file = where.file->path;
    construct->directive = parse_instance(probe, written, is_line && marker->tokens ? report.text : NULL);
    probe->is_dropped = !construct->directive;
}

bool find_instances(Reader *reader)
{
    if (reader->markers.count == 0)
        return true;
    if (!parse_unit(reader, reporting_prelude(reader), CXTranslationUnit_SkipFunctionBodies))
        return false;
    Reports reports = collect_reports(reader);
    EACH (report, reports)
        if (report_at == 0 || report.counter != reports.items[report_at - 1].counter)
            add_instance(reader, report);
    return true;
}
