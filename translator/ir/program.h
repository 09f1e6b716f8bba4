// The files of one command line, and the directives in them.
#ifndef GPUCC_IR_PROGRAM_H
#define GPUCC_IR_PROGRAM_H

#include "ir/sites.h"
#include "ir/tree.h"
#include "pragmas/directive.h"

typedef struct {
    Expr *lower, *length; // `lower` may be absent
} Bounds;

// An item of a clause, typed. The base is not decayed.
typedef struct {
    const Clause *clause;
    const ClauseItem *item;
    Location where;
    Expr *base;
    LIST(Bounds) ranges;
    bool is_written; // by the statement of an offloading directive
} Operand;

// A typed argument of a clause, or the function that a reduction names. Where it is an integer constant expression,
// it is folded to EXPR_INTEGER.
typedef struct {
    const Clause *clause;
    Location where;
    Expr *value;
} Argument;

// One active instance of a directive: a macro or a header may give several for one place in the text.
// The `is_spelled` of its body speaks of the body's end alone, as one macro may hold the directive and a loop head.
struct Construct {
    const Directive *directive;
    Location where;   // the whole pragma, or the use of the macro that holds it
    const char *file; // with `line`, as __FILE__ and __LINE__ give them there
    unsigned line;
    Function *function; // that holds it, or that `routine` marks
    Stmt *statement;    // its STMT_CONSTRUCT
    LIST(Operand) operands;
    LIST(Argument) arguments;
    const Construct *region; // the directive around it that made it a kernel, or NULL
    Stmts fused;             // the neighbouring statements that it stands for, if several
    bool is_inferred;        // The user promises nothing of its loop.
    bool has_no_site;        // It is not in the text.
    bool is_chosen;          // The compiler made it a kernel, and may as well run it inside another.
    bool is_serial;          // Its statement need be no loop, and runs once.
    bool is_in_order;        // No loop of it is shared among threads.
    bool is_weighed;         // Each launch first guesses whether it would beat the host.
    bool is_left_to_host;    // The host compiler gets it as it is written.
    bool may_meet_team;      // Several of the host's threads may come to it together, to share its loop.
    Vars own_variables;      // of a loop: those that each thread has for itself, by the user's word
    Vars preserved;          // scalars that get their values back when it ends
};

bool has_trait(const Construct *construct, Trait trait);
// Whether a kernel may hold it.
bool can_stand_in_kernel(const Construct *construct);
// NULL unless the statement is a construct.
Construct *construct_of(const Stmt *stmt);
// Those of the variable's `private` clauses together; -1 if it has none.
int private_modifiers(const Construct *construct, const Var *variable);

// The arguments of the construct's clause of this kind.
Exprs clause_arguments(const Construct *construct, ClauseKind kind);

struct Unit {
    const SourceFile *file;
    const char *tag;              // a few letters and digits that set it apart from any other unit in a link
    LIST(Construct *) constructs; // in source order
    Functions functions;          // defined here or in the user's headers
    LIST(UserFile *) files;       // the main file first
    LIST(Instance) instances;     // in the order of their expansion
    bool is_checked;              // It is built with --check.
};

typedef struct {
    LIST(Unit *) units;     // one for each C file of the command line; one that was not needed has no file
    bool has_other_objects; // It may be linked with code that defines or calls routines.
    bool is_for_opencl;
} Program;

// The file for nvcc. Device functions, constants and types are printed as these functions need them.
typedef struct {
    const Unit *unit;
    Functions functions; // host helpers, kernels and launchers, in order
    Strings imports;     // the getters that it calls, as builtins: `void *NAME(void)`
} Module;

// The host's call of a launcher, which returns 0 if the original loop is to run instead. Arguments are arithmetic
// values or pointers, and can be evaluated where the directive stands.
typedef struct {
    const Construct *construct;
    const char *symbol;
    Exprs arguments;
} Launch;

// `void *symbol(void)`, at the end of a unit's host C, returns the address of a variable or a function.
typedef struct {
    const Unit *unit;
    const char *symbol, *name;
} Getter;

#endif
