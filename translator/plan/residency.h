// Decides where host code tells the runtime what it is about to touch, so that data can stay on the device between
// kernels, and so that the host sees resident data without an `update`. When in doubt, data are copied.
#ifndef GPUCC_PLAN_RESIDENCY_H
#define GPUCC_PLAN_RESIDENCY_H

#include "analysis/host_effects.h"
#include "ir/program.h"
#include "support/map.h"

// Calls of the runtime: one for each effect, then gpucc_keep. A zeroed one makes none.
typedef struct {
    HostEffects effects;
    bool keeps;
} Announcement;

typedef enum {
    SPOT_NONE,
    SPOT_STATEMENT,    // before a statement of a block
    SPOT_DECLARATION,  // where only a declaration may stand
    SPOT_SUBSTATEMENT, // before a statement that needs braces to take another
    SPOT_EXPRESSION,   // before a loop's condition or step
    SPOT_AFTER_CALL    // between a call and the use of its result
} SpotKind;

// Text goes in at the start of `where`. The last two kinds that enclose something also use its end.
typedef struct {
    SpotKind kind;
    Location where;
    const Expr *call;
} Spot;

typedef struct {
    Spot place;
    Announcement announcement;
    Location code;      // that it announces
    bool is_in_loop;    // that also launches
    bool follows_work;  // A launch or a data directive may come before it in this function.
    const char *reason; // why nothing is kept across the code, or NULL
} Announced;

// A local array or struct that the device must forget when its scope ends.
typedef struct {
    Location where; // Its guard is declared at the start of this.
    const Var *variable;
} Guard;

// A function that announces all its accesses.
typedef struct {
    const Function *function;  // NULL if its text cannot be changed, which `reason` then says
    LIST(Announced) announced; // outer ones first
    LIST(Guard) guards;
    const char *reason; // why it keeps nothing at all, or NULL
    Location reason_at;
} FunctionResidency;

// What is announced within a directive's own code, in this order.
typedef struct {
    Announcement condition, clauses, launch;
    Announcement after;    // once the launch is over, or the sections are named
    Announcement declined; // if the launcher has left the loop to the host without a word
    bool precedes_declaration;
} ConstructResidency;

typedef struct {
    LIST(FunctionResidency *) functions;
    Map constructs; // to ConstructResidency
    bool needs_tracker;
} ResidencyPlan;

// `launches` are all those of the unit. Reports a jump into a `data` statement as an error.
ResidencyPlan plan_residency(const Unit *unit, const Launch *launches, size_t launch_count);
// The remarks for --explain.
void explain_residency(const ResidencyPlan *plan);

#endif
