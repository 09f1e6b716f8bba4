// The grammar's actions for OpenACC and OpenMP, driven by the tables in openacc.c and openmp.c.
#include "pragmas/standards.h"

#include <string.h>

#include "support/arena.h"

enum { LONGEST_NAME = 6 }; // in words

static const Standard *standard_of(const ParseState *state)
{
    const char *text = state->text;
    return equal(take_word(&text), "acc") ? &openacc : &openmp;
}

// ---- Directives ----

static bool reject_name(ParseState *state, Span span, const Standard *standard, const char *name)
{
    Strings names = {0};
    for (const DirectiveRow *row = standard->directives; row->name; row++)
        PUSH(names, row->name);
    const char *meant = nearest_word(name, names.items, names.count);
    return reject(state, span, *name ? format("unknown directive '%s'", name) : "expected the name of a directive",
                  meant ? format("did you mean '%s'?", meant) : NULL);
}

// A name has several words, and the longest that the table has counts. What follows it in parentheses is read as a
// clause that is called by its last word.
bool begin_standard_directive(ParseState *state)
{
    const Standard *standard = standard_of(state);
    const DirectiveRow *found = NULL;
    const char *at = state->text, *name = "", *first = NULL;
    Span span = {0}, last_word = {0};
    take_word(&at);
    for (int words = 0; words <= LONGEST_NAME; words++) {
        const char *word = words ? take_word(&at) : "";
        Span here = {(unsigned)(at - state->text - (long)strlen(word)), (unsigned)(at - state->text)};
        if (words && !*word && first)
            break;
        name = words > 1 ? format("%s %s", name, word) : word;
        if (words == 1) {
            first = word;
            span = here;
        }
        for (const DirectiveRow *row = standard->directives; row->name; row++)
            if (equal(row->name, name)) {
                found = row;
                last_word = here;
            }
    }
    if (!found)
        return reject_name(state, span, standard, first);
    span.end = *found->name ? last_word.end : span.end;
    name = format("%s %s", standard->prefix, *found->name ? found->name : first);
    if (found->refusal)
        return reject(state, span, format("'#pragma %s' is not supported", name), found->refusal);

    state->directive = NEW(Directive, found->kind, snippet_of(state, span), .name = name,
                           .traits = found->traits | TRAIT_STANDARD, .text = substring(state->text, state->size));
    // What `copyprivate` hands on must be private, so its team has to stay as it is.
    if (!found->parts && strstr(state->text, "copyprivate"))
        state->directive->traits |= TRAIT_NEEDS_THREADS | TRAIT_COPIES_UNSEEN;
    const char *next = state->text + span.end + strspn(state->text + span.end, " \t");
    state->position = *next == '(' ? last_word.start : span.end;
    state->parts = found->parts;
    return found->parts;
}

static bool makes_copy(const Directive *directive, ClauseKind kind)
{
    return kind <= CLAUSE_PRESENT && directive->kind != DIRECTIVE_EXIT_DATA;
}

void end_standard_directive(ParseState *state)
{
    Directive *directive = state->directive;
    bool has_items = false;
    unsigned for_all = 0; // from a clause such as `finalize`
    EACH (clause, directive->clauses)
        for_all |= clause.items.count ? 0 : clause.modifiers;
    for (size_t i = 0; i < directive->clauses.count; i++) {
        Clause *clause = &directive->clauses.items[i];
        has_items |= clause->items.count > 0;
        clause->modifiers |= for_all;
        if (current_reading() & HAS_ONE_MEMORY && makes_copy(directive, clause->kind))
            clause->kind = CLAUSE_IF_MAPPED;
    }
    if (directive->kind == DIRECTIVE_DECLARE && !has_items && standard_of(state) == &openmp)
        directive->kind = DIRECTIVE_ROUTINES;
}

// ---- Clauses ----

static const ClauseRow *clause_row(const ParseState *state, const char *word, unsigned parts)
{
    for (const ClauseRow *row = standard_of(state)->clauses; row->names; row++)
        if (row->parts & parts && is_one_of(word, row->names))
            return row;
    return NULL;
}

bool standard_clause_form(const ParseState *state, const char *word, ClauseForm *form)
{
    const ClauseRow *row = clause_row(state, word, state->parts);
    if (row)
        *form = row->form;
    return row;
}

static const char *nearest_clause(const ParseState *state, const char *word)
{
    Strings allowed = {0};
    for (const ClauseRow *row = standard_of(state)->clauses; row->names; row++)
        for (const char *at = row->names; row->parts & state->parts && *at;)
            PUSH(allowed, take_word(&at));
    return nearest_word(word, allowed.items, allowed.count);
}

bool begin_standard_clause(ParseState *state, Snippet keyword)
{
    const ClauseRow *row = clause_row(state, keyword.text, state->parts);
    if (row) {
        PUSH(state->directive->clauses, (Clause){row->kind, keyword, .modifiers = row->modifiers});
        return true;
    }
    if (clause_row(state, keyword.text, ~0U))
        return reject_snippet(state, keyword,
                              format("'%s' does not take the clause '%s'", state->directive->name, keyword.text), NULL);
    const char *meant = nearest_clause(state, keyword.text);
    return reject_snippet(state, keyword, format("the clause '%s' is unknown, or not supported", keyword.text),
                          meant ? format("did you mean '%s'?", meant) : NULL);
}

bool set_modifiers(ParseState *state, Snippet words)
{
    Clause *clause = &LAST(state->directive->clauses);
    clause->word = words;
    for (const char *at = words.text; *at; at += strspn(at, ", \t")) {
        const char *word = take_word(&at);
        const ModifierRow *row = standard_of(state)->modifiers;
        while (row->clauses && !(is_one_of(clause->keyword.text, row->clauses) && is_one_of(word, row->words)))
            row++;
        if (!row->clauses)
            return reject_snippet(state, words, format("'%s' is not supported in '%s'", word, clause->keyword.text),
                                  NULL);
        clause->modifiers |= row->modifiers;
        clause->kind = row->sets_kind ? row->kind : clause->kind;
    }
    return true;
}

bool set_standard_operator(ParseState *state, Snippet word)
{
    if (!is_one_of(word.text, "+ - * & | ^ && || min max"))
        return reject_snippet(state, word, format("the reduction '%s' is not supported", word.text),
                              "use one of + - * min max & | ^ && ||");
    word.text = equal(word.text, "-") ? "+" : word.text;
    LAST(state->directive->clauses).word = word;
    return true;
}

bool end_standard_clause(ParseState *state)
{
    Clause *clause = &LAST(state->directive->clauses);
    const char *name = clause->keyword.text;
    const ClauseRow *row = clause_row(state, name, state->parts);
    if (row->form == FORM_VALUES && !row->may_be_bare && !clause->arguments.count)
        return reject_snippet(state, clause->keyword, format("'%s' needs an argument", name), NULL);
    if (!standard_of(state)->finish_clause(state, clause))
        return false;
    if (clause->arguments.count > 1)
        return reject_snippet(state, clause->arguments.items[1], format("'%s' takes one argument", name), NULL);
    if (state->is_for_other_device) {
        state->directive->clauses.count--;
        return true;
    }
    // A later `collapse` is the one for our device.
    const Clause *earlier = find_clause(state->directive, clause->kind);
    if (clause->kind == CLAUSE_COLLAPSE && earlier != clause)
        *(Clause *)earlier = state->directive->clauses.items[--state->directive->clauses.count];
    return true;
}

const char *standard_clause_usage(const ParseState *state)
{
    const char *name = LAST(state->directive->clauses).keyword.text;
    switch (clause_row(state, name, state->parts)->form) {
    case FORM_ITEMS:
        return format("write it like %s(a, b[first:length])", name);
    case FORM_REDUCTION:
        return "write it like reduction(+: sum)";
    default:
        return NULL;
    }
}
