// How a standard's directives and clauses are described. Private to this folder.
#ifndef GPUCC_PRAGMAS_STANDARDS_H
#define GPUCC_PRAGMAS_STANDARDS_H

#include "pragmas/parse_state.h"

typedef struct {
    const char *name;
    DirectiveKind kind;
    unsigned parts; // A bit for each simple directive that it combines. With none, its clauses are not read.
    unsigned traits;
    const char *refusal; // why it is not supported; or NULL
} DirectiveRow;

typedef struct {
    const char *names; // with spaces between
    unsigned parts;    // that take it
    ClauseKind kind;
    ClauseForm form;
    unsigned modifiers;
    bool may_be_bare; // of FORM_VALUES: it needs no argument
} ClauseRow;

// A word before the colon in a clause.
typedef struct {
    const char *clauses, *words;
    unsigned modifiers;
    bool sets_kind;
    ClauseKind kind;
} ModifierRow;

// Each table ends with a zeroed row.
typedef struct {
    const char *prefix;
    const DirectiveRow *directives;
    const ClauseRow *clauses;
    const ModifierRow *modifiers;
    // Has the last word on a clause that has been read. False after an error.
    bool (*finish_clause)(ParseState *state, Clause *clause);
} Standard;

extern const Standard openacc, openmp;

#endif
