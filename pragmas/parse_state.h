// What the lexer, the grammar and the rules share while one directive is parsed. Private to this folder.
#ifndef GPUCC_PRAGMAS_PARSE_STATE_H
#define GPUCC_PRAGMAS_PARSE_STATE_H

#include "pragmas/directive.h"
#include "support/size_limits.h"
#include "support/text.h"

// The bytes of ParseState.text from `start` up to `end`.
typedef struct {
    unsigned start, end;
} Span;

// The lexer overwrites white space and comments with this, which no token can hold.
enum { BLANK = '\n' };

typedef struct {
    char *text;       // the directive without its backslash continuations
    unsigned *origin; // for each byte of `text`, and for its end, the offset in what the user wrote
    unsigned size;

    unsigned position;                          // of the lexer
    unsigned open_brackets[MAX_CLAUSE_NESTING]; // their positions
    unsigned depth;

    unsigned parts;           // of a standard's directive, which decide its clauses; 0 for `gpu`
    bool has_begun;           // The lexer has said which kind it is.
    bool is_for_other_device; // The clauses since the last `device_type` are.

    Directive *directive;  // NULL until its name has been read
    DirectiveError *error; // the first one
} ParseState;

// How a clause's arguments are written. The lexer gives each form a token of its own.
typedef enum { FORM_ITEMS, FORM_REDUCTION, FORM_VALUES, FORM_STEPPED_ITEMS, FORM_ANY } ClauseForm;

// directive.c
// The length of the backslash and line end that `text` begins with, or 0.
size_t continuation_length(const char *text);
Snippet snippet_of(const ParseState *state, Span span);
// These record an error, unless there is one already, and return false. `advice` may be NULL.
bool reject(ParseState *state, Span span, const char *message, const char *advice);
bool reject_snippet(ParseState *state, Snippet snippet, const char *message, const char *advice);

// recognize.c: the word that comes next, after blanks and comments, or an empty one. It moves `text` past that.
const char *take_word(const char **text);

// lexer.l: runs the grammar over state->text.
void run_parser(ParseState *state);

// standards.c: the same actions for OpenACC and OpenMP. The first reads the name, and moves the position past it.
bool begin_standard_directive(ParseState *state);
bool standard_clause_form(const ParseState *state, const char *word, ClauseForm *form);
bool begin_standard_clause(ParseState *state, Snippet keyword);
bool set_modifiers(ParseState *state, Snippet words);
bool set_standard_operator(ParseState *state, Snippet word);
bool end_standard_clause(ParseState *state);
void end_standard_directive(ParseState *state);
const char *standard_clause_usage(const ParseState *state);

// rules.c: the grammar's actions. Each is false after an error.
bool clause_form(const ParseState *state, const char *word, ClauseForm *form);
bool begin_directive(ParseState *state, Snippet keyword, const char *name);
bool begin_clause(ParseState *state, Snippet keyword);
bool set_reduction_operator(ParseState *state, Snippet word);
bool end_clause(ParseState *state);
bool end_directive(ParseState *state);
// Advice that shows the last clause written correctly.
const char *clause_usage(const ParseState *state);
// The directive whose name `word` is, or is a misspelling of. Otherwise NULL.
const char *nearest_directive(const char *word);

#endif
