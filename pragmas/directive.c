// The way in to the parser. Continuations are taken out first, as C does, since one may stand inside a word; a table
// leads back from each remaining byte to its place in what the user wrote.
#include <string.h>

#include "pragmas/parse_state.h"
#include "support/arena.h"

size_t continuation_length(const char *text)
{
    if (*text != '\\')
        return 0;
    size_t length = 1 + strspn(text + 1, " \t"); // GCC and Clang allow blanks after the backslash.
    if (text[length] == '\r')
        return length + 1 + (text[length + 1] == '\n');
    return text[length] == '\n' ? length + 1 : 0;
}

static void splice_lines(ParseState *state, const char *text, size_t size)
{
    state->text = arena_allocate(size + 1);
    state->origin = arena_allocate((size + 1) * sizeof *state->origin);
    for (size_t at = 0; at < size;) {
        size_t skipped = continuation_length(text + at);
        if (!skipped) {
            state->origin[state->size] = (unsigned)at;
            state->text[state->size++] = text[at++];
        }
        at += skipped;
    }
    state->origin[state->size] = (unsigned)size;
}

// Blanks are widened to make up for continuations, so that the words after them keep their offsets.
Snippet snippet_of(const ParseState *state, Span span)
{
    unsigned offset = state->origin[span.start];
    char *text = arena_allocate(state->origin[span.end] - offset + 1);
    size_t size = 0;
    for (unsigned at = span.start; at < span.end; at++) {
        if (state->text[at] != BLANK)
            text[size++] = state->text[at];
        else
            while (size < state->origin[at + 1] - offset)
                text[size++] = ' ';
    }
    return (Snippet){text, offset};
}

bool reject_snippet(ParseState *state, Snippet snippet, const char *message, const char *advice)
{
    if (!state->error)
        state->error = NEW(DirectiveError, snippet.offset, (unsigned)strlen(snippet.text), message, advice);
    return false;
}

bool reject(ParseState *state, Span span, const char *message, const char *advice)
{
    return reject_snippet(state, snippet_of(state, span), message, advice);
}

Directive *parse_directive(const char *text, DirectiveError *error)
{
    size_t size = strnlen(text, MAX_DIRECTIVE_BYTES + 1);
    if (size > MAX_DIRECTIVE_BYTES) {
        *error = (DirectiveError){.message = format("this directive is longer than %d bytes", MAX_DIRECTIVE_BYTES),
                                  .advice = "move some of its arrays to a 'data' directive"};
        return NULL;
    }
    ParseState state = {0};
    splice_lines(&state, text, size);
    const char *rest = state.text;
    if (!is_one_of(take_word(&rest), "acc omp") || begin_standard_directive(&state))
        run_parser(&state);
    Directive *directive = state.directive;
    if (!state.error)
        return directive;
    // The host compiler may know more of OpenMP than we do.
    if (directive && directive->traits & TRAIT_HOSTS_OWN)
        return NEW(Directive, directive->kind == DIRECTIVE_THREADS ? DIRECTIVE_THREADS : DIRECTIVE_OTHER,
                   directive->keyword, .name = directive->name, .text = directive->text,
                   .traits = TRAIT_STANDARD | TRAIT_HOSTS_OWN | TRAIT_NEEDS_THREADS, .problem = state.error->message);
    *error = *state.error;
    return NULL;
}

const Clause *find_clause(const Directive *directive, ClauseKind kind)
{
    for (size_t i = 0; i < directive->clauses.count; i++)
        if (directive->clauses.items[i].kind == kind)
            return &directive->clauses.items[i];
    return NULL;
}
