/* One run of a directive that names data. */
#ifndef GPUCC_SCOPES_H
#define GPUCC_SCOPES_H

#include "state.h"

#pragma GCC visibility push(hidden)

struct section {
    uintptr_t start, end;
    gpucc_clause clause;
};

struct gpucc_scope {
    const gpucc_site *site; /* NULL if it only preserves a variable */
    gpucc_directive directive;
    bool keep, has_started;
    gpucc_scope *outer_clauses;
    LIST(struct section) sections, mapped_sections;
    struct range variable;
    unsigned char value[];
};

/* These make bytes resident, and undo that without a copy. */
void gpucc_hold(struct section section);
void gpucc_let_go(uintptr_t start, uintptr_t end);

#pragma GCC visibility pop

#endif
