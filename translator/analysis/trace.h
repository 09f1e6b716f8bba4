// Runs code on symbols, through its calls, and lists every access to memory: which object, at what offset, in which
// loops and under what conditions. Extents, privates, dependences and windows are all read off this list.
#ifndef GPUCC_ANALYSIS_TRACE_H
#define GPUCC_ANALYSIS_TRACE_H

#include "analysis/bounds.h"
#include "analysis/updates.h"
#include "support/map.h"

typedef struct Place Place;
typedef LIST(Place *) Places;

typedef enum {
    PLACE_LOCAL,    // declared in the code, or private to it
    PLACE_CONSTANT, // a string or a table that never changes
    PLACE_VARIABLE, // declared outside
    PLACE_POINTEE,  // what an outside pointer variable points into
    PLACE_ATTACHED, // what an invariant pointer in memory points into, as with image->pixels
    PLACE_LINKED,   // what any of a family of pointers in memory points into, as with rows[i] or node->next
    PLACE_UNKNOWN
} PlaceKind;

// An object, or for PLACE_LINKED many. Two places may turn out to overlap at run time.
struct Place {
    PlaceKind kind;
    const char *name;
    Var *variable;
    Expr *pointer;       // to offset 0, where that is invariant
    const Type *element; // what it is an array of
    Place *parent;       // holds the pointer to an attached or linked place
    const Term *slot;    // where in its parent an attached place's pointer lies
    const Field *field;  // through which a linked place is reached, if any
    bool is_compared;    // Its address matters, even if nothing in it is accessed.
    Places relatives;    // Pointers into these are subtracted from, or ordered against, pointers into this.

    // The tracer's own knowledge.
    unsigned loop_depth;
    Places stored; // the targets of the pointers that are stored here
    bool is_stored_read, is_reassigned, is_escaped, is_written_whole, is_relied_on;
    LIST(const Field *) written_fields;
    const Expr *table; // the initialiser of what never changes
};

// The code loads or stores pointers at `field` of a `holder`; with no field, the holder is the pointer itself.
typedef struct {
    Place *from, *to;
    const Type *holder;
    const Field *field;
    bool is_stored;
} Link;

typedef enum {
    STEP_GUARD, // a test that the code made
    STEP_LOOP,  // The innermost loop has this trip.
    STEP_GIVEN  // merely known to hold
} StepKind;

// The conditions under which a point is reached, last first. NULL is the empty path.
typedef struct Path {
    StepKind kind;
    const Condition *condition;
    const struct Path *before;
    const Facts *facts; // from all of them
    unsigned length;
} Path;

// A variable that each trip moves by the same step, in bytes for a pointer.
typedef struct {
    Var *variable;
    const Term *step;
} Stepper;

typedef struct Loop {
    Stmt *statement;
    struct Loop *outer;
    unsigned depth;      // 1 for the outermost
    const Atom *counter; // Its `high` is missing if the trips cannot be counted.
    const Path *path;    // at the top of the body
    bool exits_early;
    Places assigned;       // variables from outside the loop
    Places carried;        // Of those, the ones that a trip may read before it assigns them,
    Places sometimes_kept; // and the ones that a trip may leave alone.
    Var *variable;         // if not NULL, it is first + step * counter throughout the body
    const Term *first, *step;
    LIST(Stepper) steppers;
    unsigned operations; // on data, in one trip, without those of inner loops
} Loop;

// A chain of calls. NULL is the code itself.
typedef struct Frame {
    Function *function;
    const struct Frame *caller;
    const Expr *call; // NULL if it stands for any call of the function
} Frame;

// The last subscript of `a[i][j]`, which leads to the one before.
typedef struct Subscript {
    const Term *index;
    const struct Subscript *outer;
    long long length;  // of its dimension; 0 for the first, or if that varies
    long long stride;  // in bytes
    const Term *start; // of the whole array
} Subscript;

typedef struct {
    Place *place;
    Expr *expr;
    bool writes;
    const Term *offset, *size; // in bytes; no size if it runs on
    bool is_definite;          // All of those bytes of this very place are accessed.
    const Term *stored;        // the value that is written, where known
    Expr *element;             // `a[i]`, in `a[i].x` too, and where it starts
    const Term *element_offset;
    const Update *update; // of which this is the target
    const Path *path;
    const Loop *loop;
    const Frame *frame;
    bool is_atomic;             // The user has made it indivisible, and takes the order as it comes.
    const Subscript *subscript; // of `element`, or NULL
} Access;

typedef LIST(const Access *) Accesses;

// Lets the caller assume things, as it does for the tiles in the interior of an image.
typedef struct {
    // The condition, or a truth in its place.
    const Condition *(*settle)(const Condition *condition, const Loop *loop, const Facts *facts, void *context);
    // The rounded-down quotient, or NULL.
    const Term *(*quotient)(const Term *dividend, const Term *divisor, bool is_mask, const Loop *loop,
                            const Facts *facts, void *context);
    void *context;
} Oracle;

typedef struct {
    Var *variable;
    long long value;
} KnownValue;

typedef LIST(KnownValue) KnownValues;

typedef struct {
    Vars privates;        // outside variables that are to count as local
    const Expr *lossless; // a narrowing conversion that is known to keep its value
    const Oracle *oracle; // or NULL
    bool is_host;         // Places may alias without any promise against it.
    Functions skipped;    // whose bodies are not followed
    Vars lasting;         // outside variables whose values are needed after the code
    bool notes_constants;
} TraceOptions;

typedef struct {
    Stmt *code;
    Vars lasting;
    Accesses accesses; // in program order, with those to the code's own arrays and structs but not to its scalars
    Places places;     // all but the local ones
    LIST(const Link *) links;
    LIST(Loop *) loops;
    LIST(const Access *) freed;
    LIST(const Access *) sized_at_run_time; // declarations of variable-length arrays, with their `size`
    bool is_opaque, reads_clock;
    Map constants;          // if the options ask: the KnownValues as each statement of the code itself begins
    Map settled;            // an expression's one value under the oracle, as a truth; else something else
    Map quotients;          // likewise for a remainder or a mask, as a constant term
    Functions oracle_users; // the callees in which, or below which, the oracle answered
} Trace;

Trace *trace_code(Stmt *code, const TraceOptions *options);

const Facts *facts_on(const Path *path);
// The first run of this loop statement in the code itself; NULL if it is never entered.
const Loop *find_loop(const Trace *trace, const Stmt *statement);
bool is_inside(const Loop *inner, const Loop *outer);
Accesses accesses_to(const Trace *trace, const Place *place);
Accesses accesses_inside(Accesses accesses, const Loop *loop);
bool share_an_inner_loop(const Access *a, const Access *b, const Loop *loop);
// What these nodes of the code itself access, also through their calls.
Accesses accesses_under(const Trace *trace, Exprs nodes);
// False if they are to different members of a struct.
bool may_be_same_part(const Access *a, const Access *b);
// Neither the code's own nor constant.
bool is_shared(const Place *place);
bool is_scalar_variable(const Place *place);
// The object of this type at an invariant offset in the place, as C; NULL if the place's type has none there.
Expr *spell_object(const Place *place, const Term *offset, const Type *type);

#endif
