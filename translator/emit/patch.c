#include "emit/patch.h"

#include <stdlib.h>
#include <string.h>

#include "support/text.h"

enum { CONTEXT_LINES = 3 };

typedef struct {
    Location loop;
    const char *directive;
} Suggestion;

typedef LIST(Suggestion) Suggestions;

static bool cannot_overlap(const Transfer *a, const Transfer *b)
{
    bool is_variable = a->place && a->place->kind == PLACE_VARIABLE;
    if (!a->place || !b->place || (is_variable && b->place->kind == PLACE_VARIABLE))
        return true;
    return (a->variable && a->variable->is_restrict) || (b->variable && b->variable->is_restrict);
}

// `parallel` is a promise, so it is suggested only where the proof needs nothing from the launch. `kernels` keeps the
// launch's tests.
static const char *directive_for(const KernelPlan *plan)
{
    bool is_certain = plan->nest.outer_needs == truth(true) && !plan->data.links.count && !plan->region.stand_ins.count;
    EACH (written, plan->data.transfers)
        EACH (other, plan->data.transfers)
            is_certain &= !written->is_written || other == written || cannot_overlap(written, other);
    return !is_certain ? "kernels" : plan->window ? "window" : "parallel";
}

static int compare_suggestions(const void *left, const void *right)
{
    const Suggestion *a = left, *b = right;
    int by_file = strcmp(a->loop.file->path, b->loop.file->path);
    return by_file ? by_file : (a->loop.offset > b->loop.offset) - (a->loop.offset < b->loop.offset);
}

static unsigned line_count(const SourceFile *file)
{
    return (unsigned)file->line_starts.count - (LAST(file->line_starts) == file->size);
}

// With its line end, and for the first line with any byte order mark.
static Location whole_line(const SourceFile *file, unsigned line)
{
    return (Location){file, line > 1 ? file->line_starts.items[line - 1] : 0,
                      line < file->line_starts.count ? file->line_starts.items[line] : (unsigned)file->size};
}

static void add_line(Text *text, char mark, const char *line)
{
    text_printf(text, "%c%s%s", mark, line, ends_with(line, "\n") ? "" : "\n\\ No newline at end of file\n");
}

// Prints one line of the file with the directives of the suggestions on it. Gives the number of lines that it added.
static unsigned add_changed_line(Text *text, Location line, const Suggestion **next, const Suggestion *end)
{
    const char *old = location_text(line);
    unsigned added = 0, done = line.offset;
    Text changed = {0};
    for (; *next < end && (*next)->loop.offset < line.end; ++*next) {
        unsigned at = (*next)->loop.offset;
        if (at == line.offset + strspn(old, " \t")) {
            text_printf(text, "+#pragma gpu %s%s\n", (*next)->directive, ends_with(old, "\r\n") ? "\r" : "");
            added++;
        } else {
            text_printf(&changed, "%s_Pragma(\"gpu %s\") ", location_text((Location){line.file, done, at}),
                        (*next)->directive);
            done = at;
        }
    }
    add_line(text, changed.size ? '-' : ' ', old);
    if (changed.size)
        add_line(text, '+',
                 format("%s%s", text_string(&changed), location_text((Location){line.file, done, line.end})));
    return added;
}

// Takes the suggestions whose contexts touch. `shift` counts the lines that earlier hunks of the file have added.
static const Suggestion *add_hunk(Text *text, const Suggestion *first, const Suggestion *end, unsigned *shift)
{
    const SourceFile *file = first->loop.file;
    const Suggestion *after = first + 1, *next = first;
    while (after < end && after->loop.file == file &&
           location_line(after->loop) <= location_line(after[-1].loop) + 2 * CONTEXT_LINES + 1)
        after++;
    unsigned from = location_line(first->loop) > CONTEXT_LINES ? location_line(first->loop) - CONTEXT_LINES : 1;
    unsigned to = location_line(after[-1].loop) + CONTEXT_LINES - 1, added = 0;
    Text lines = {0};
    // A line that is itself changed needs as much context after it as before.
    to += after[-1].loop.offset != whole_line(file, to + 1 - CONTEXT_LINES).offset +
                                       strspn(location_text(whole_line(file, to + 1 - CONTEXT_LINES)), " \t");
    to = to < line_count(file) ? to : line_count(file);
    for (unsigned line = from; line <= to; line++)
        added += add_changed_line(&lines, whole_line(file, line), &next, after);
    text_printf(text, "@@ -%u,%u +%u,%u @@\n%s", from, to + 1 - from, from + *shift, to + 1 - from + added,
                text_string(&lines));
    *shift += added;
    return after;
}

static const char *name_in_patch(const char *side, const char *path)
{
    const char *name = *path == '/' ? path : format("%s/%s", side, starts_with(path, "./") ? path + 2 : path);
    return strpbrk(name, "\"\\\n\t") ? quote(name) : strchr(name, ' ') ? format("%s\t", name) : name;
}

const char *print_patch(KernelPlan *const *plans, size_t count)
{
    Suggestions all = {0};
    for (size_t i = 0; i < count; i++) {
        Suggestion suggestion = {plans[i]->region.construct->where, directive_for(plans[i])};
        bool is_known = false; // Several units may include one header.
        EACH (other, all)
            if (equal(other.loop.file->path, suggestion.loop.file->path)) {
                suggestion.loop.file = other.loop.file;
                is_known |= other.loop.offset == suggestion.loop.offset;
            }
        if (!is_known)
            PUSH(all, suggestion);
    }
    if (!all.count)
        return "";
    qsort(all.items, all.count, sizeof *all.items, compare_suggestions);
    Text text = {0};
    unsigned shift = 0;
    for (const Suggestion *next = all.items, *end = next + all.count; next < end;) {
        const char *path = next->loop.file->path;
        if (next == all.items || next[-1].loop.file != next->loop.file) {
            text_printf(&text, "--- %s\n+++ %s\n", name_in_patch("a", path), name_in_patch("b", path));
            shift = 0;
        }
        next = add_hunk(&text, next, end, &shift);
    }
    return text_string(&text);
}
