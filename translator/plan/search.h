// What the searches for kernels share.
#ifndef GPUCC_PLAN_SEARCH_H
#define GPUCC_PLAN_SEARCH_H

#include "plan/inferred.h"

typedef struct {
    Stmt *loop;
    const char *reason;
    const Construct *directive; // that stands before it, or NULL
    bool was_promised;
} Refusal;

typedef struct {
    const Program *program;
    Unit *unit;
    const Construct *region; // For --auto and for a loop without a team, one is made up.
    Tuning tuning;
    bool infers, fuses;
    Stmt **at_site; // the statement whose launch can stand in a directive's place
    Inferred found;
    LIST(Refusal) refusals;
} Search;

typedef LIST(Stmt **) Slots;

// ---- inferred.c ----

void search_statement(Search *search, Stmt **slot);
// The branches, the body or the items of a statement.
Slots parts_of(Stmt *stmt);
// One without a site, for a statement or for several neighbours.
Construct *new_construct(const Search *search, Stmt *body);
// NULL, with the reason, if it cannot be a kernel.
KernelPlan *plan_on_trial(const Search *search, Construct *construct, bool is_at_site, const char **reason);
// Gives its statement.
Stmt *adopt(Search *search, KernelPlan *plan);
bool holds_kernel(Stmt *stmt);
// The statements from the first to the last as one place, if no #if stands in the way; else NOWHERE.
Location place_of_neighbours(Stmts neighbours);
// Puts the construct's statement in place of those that it stands for.
void replace_neighbours(Stmt *block, const Construct *construct);

// ---- offload_variables.c ----

// Decides what an offloaded statement, or a team that one thread runs, does about the variables that it names.
void plan_variables(const Search *search, Construct *region);

#endif
