// The tracer's insides, shared by trace_memory.c, trace_arithmetic.c, trace_expr.c, trace_call.c and trace_stmt.c.
#ifndef GPUCC_ANALYSIS_TRACER_H
#define GPUCC_ANALYSIS_TRACER_H

#include "analysis/trace.h"

typedef struct Leaf Leaf;

// An integer is its term. A pointer is an offset in bytes into one of its places; an integer that was made from a
// pointer keeps the places. The term of a floating value says only whether it is invariant. A struct has leaves.
typedef struct {
    const Term *term;
    Places places;
    LIST(Leaf) leaves;
} Value;

struct Leaf {
    long long offset; // -1 stands for many elements of an array
    const Type *type, *holder;
    const Field *field;
    Value value;
};

typedef struct {
    Value pointer;
    const Type *type, *holder;
    const Field *field;
    Expr *expr, *element;
    const Term *element_offset;
    const Subscript *subscript;
} Address;

// What is known of a scalar in a variable.
typedef struct {
    Place *place;
    long long offset;
    const Type *type;
    Value value;
    uint64_t stale; // bit d: it may not have been assigned yet in this trip of the loop at depth d
} Cell;

typedef struct {
    bool is_reached;
    const Path *path;
    LIST(Cell) cells;
} State;

typedef struct {
    State state;
    Value value;       // that is returned
    const char *label; // of a goto
} Jump;

typedef LIST(Jump) Jumps;

// What belongs to one run of a function's body.
typedef struct {
    const Frame *frame;
    Stmt *body;
    Jumps returns, gotos;
    Jumps *breaks, *continues;
    Strings backward_labels;
    unsigned loop_depth, breakable_depth;
    const Path *entry;
    const State *switched; // the state and value at the innermost switch
    const Term *selector;
    const Condition *no_case;
} Activation;

typedef struct {
    const TraceOptions *options;
    Trace *trace;
    State state;
    Activation *activation;
    Loop *loop;
    const Update *update;
    bool is_atomic;
    int rehearsing; // Nothing is recorded while a loop is run only to learn what it changes.
    int undecided;  // The oracle is not asked.
    int counting;   // A loop's condition is being read, where unsigned counters are taken not to wrap.
    long steps;
    unsigned jumps, stops; // made so far; a stop ends the program
    bool has_learnt;       // something that an earlier point relied on not knowing, so another pass is due
    Map known;             // places, frames and loops' histories, which outlast a pass
    Map summarised;        // functions traced in this pass with unknown arguments
    LIST(const Field *) written_fields;
    bool writes_pointers;
} Tracer;

// trace_memory.c
const void *key_of(const void *a, const void *b, const void *c);
Place *place_of(Tracer *tracer, Var *variable);
Place *constant_place(Tracer *tracer);
Place *unknown_place(Tracer *tracer);
Value pointer_into(Place *place);
Places union_of(Places a, Places b);
Value unknown_value(const Type *type, Places places);
Value load(Tracer *tracer, Address address);
void store(Tracer *tracer, Address address, Value value);
void declare(Tracer *tracer, Var *variable, const Value *value);
// An access by a library function, of `size` bytes or of any number.
void touch(Tracer *tracer, Expr *call, Value pointer, const Term *size, bool writes, bool is_exact);
// Whatever the place held is no longer known.
void forget(Tracer *tracer, Place *place);
void forget_escaped(Tracer *tracer);
void leave_scope(Tracer *tracer, Var *variable);
Cell *whole_cell(State *state, Place *place);
Places stored_in(Place *place);
Value initial_value(Tracer *tracer, Place *place);

// trace_state.c
State copy_state(State state);
void take_step(State *state, StepKind kind, const Condition *condition);
// Joins a second way of getting here into `state`, and `other_value` into `value` if that is given.
void merge(Tracer *tracer, State *state, State other, Value *value, Value other_value);
const Condition *unknown_condition(void);

// trace_arithmetic.c
Value apply_binary(Tracer *tracer, Expr *expr, Operator op, const Type *left_type, Value left, const Type *right_type,
                   Value right);
Value apply_unary(Operator op, const Type *type, Value operand);
Value apply_conversion(Tracer *tracer, const Type *to, const Type *from, Value value);
// For an invariant that may not fit in the type.
Value narrow_exactly(const Type *to, Value value);
const Condition *as_condition(Tracer *tracer, const Type *type, Value value);
const Condition *settle(Tracer *tracer, const Condition *condition);
// Records the expression's value under the oracle, or that it has several.
void note_value(const Tracer *tracer, Map *notes, const Expr *expr, const void *value);

// trace_expr.c
Value evaluate(Tracer *tracer, Expr *expr);
const Condition *evaluate_condition(Tracer *tracer, Expr *expr);

// trace_call.c
Value evaluate_call(Tracer *tracer, Expr *call);
bool is_over_budget(const Tracer *tracer);

// trace_stmt.c and trace_loop.c
void execute(Tracer *tracer, Stmt *stmt);
void execute_loop(Tracer *tracer, Stmt *stmt);
// Runs a function's body, or the code itself, and joins its returns.
Value execute_body(Tracer *tracer, const Frame *frame, Stmt *body, Vars parameters, const Value *arguments);
void join_jumps(Tracer *tracer, Jumps jumps, Value *value);

#endif
