// A parsed directive, in any of the three spellings. The grammar only delimits C expressions: the front end has Clang
// type them.
#ifndef GPUCC_PRAGMAS_DIRECTIVE_H
#define GPUCC_PRAGMAS_DIRECTIVE_H

#include "support/list.h"

#define DIRECTIVE_KINDS(X)      \
    X(PARALLEL, "parallel")     \
    X(WINDOW, "window")         \
    X(LOOP, "loop")             \
    X(KERNELS, "kernels")       \
    X(DATA, "data")             \
    X(ENTER_DATA, "enter data") \
    X(EXIT_DATA, "exit data")   \
    X(UPDATE, "update")         \
    X(ROUTINE, "routine")       \
    X(WAIT, "wait")             \
    X(ATOMIC, "atomic")

#define CLAUSE_KINDS(X)       \
    X(COPYIN, "copyin")       \
    X(COPYOUT, "copyout")     \
    X(COPY, "copy")           \
    X(CREATE, "create")       \
    X(PRESENT, "present")     \
    X(DELETE, "delete")       \
    X(HOST, "host")           \
    X(DEVICE, "device")       \
    X(REDUCTION, "reduction") \
    X(PRIVATE, "private")     \
    X(COLLAPSE, "collapse")   \
    X(SEQ, "seq")             \
    X(PER, "per")             \
    X(BLOCK, "block")         \
    X(TILE, "tile")           \
    X(UNROLL, "unroll")       \
    X(IF, "if")               \
    X(ASYNC, "async")         \
    X(DEVICES, "devices")     \
    X(NAME, "name")           \
    X(WAIT, "wait")

// Those after the lists above have no `gpu` spelling.
#define X(kind, spelling) DIRECTIVE_##kind,
typedef enum {
    DIRECTIVE_KINDS(X) DIRECTIVE_OFFLOAD, // Its whole statement works on the device's memory.
    DIRECTIVE_THREADS,                    // A team of threads runs its statement.
    DIRECTIVE_DECLARE,                    // `data`, for the rest of the block or the whole run
    DIRECTIVE_SET,                        // chooses, starts or stops the device
    DIRECTIVE_ROUTINES,                   // `routine` and `declare`, for all that is declared up to the next
    DIRECTIVE_END_ROUTINES,
    DIRECTIVE_OTHER // It has no place in the tree: a hint, or something that only the host compiler acts on.
} DirectiveKind;
#undef X
#define X(kind, spelling) CLAUSE_##kind,
typedef enum {
    CLAUSE_KINDS(X) CLAUSE_IF_MAPPED, // uses the device's copy if there is one, and makes none
    CLAUSE_ATTACH,                    // The device's copy of a pointer is to follow the host's.
    CLAUSE_DEVICE_POINTER,
    CLAUSE_USE_DEVICE, // In the statement, the name stands for a device address.
    CLAUSE_LINEAR,
    CLAUSE_AUTO,
    CLAUSE_INDEPENDENT,
    CLAUSE_GANG,
    CLAUSE_WITHIN_GANG, // `worker` and `vector`
    CLAUSE_ON_HOST,     // the opposite of `if`
    CLAUSE_DEVICE_NUMBER,
    CLAUSE_DEVICE_TYPE,
    CLAUSE_DEFAULT_QUEUE,
    CLAUSE_AFTER_TASKS,
    CLAUSE_FUNCTION, // that a `routine` is about
    CLAUSE_BIND,
    CLAUSE_READ,
    CLAUSE_HINT // It changes no result, and its arguments are not read.
} ClauseKind;
#undef X

// Where OpenACC and OpenMP differ from `gpu`, and from each other. Later stages ask about these, and never about the
// spelling.
typedef enum {
    TRAIT_STANDARD = 1 << 0,        // Memories are separate, and a loop that breaks its promise runs in order.
    TRAIT_WITH_LOOP = 1 << 1,       // It is combined with a `loop`.
    TRAIT_SERIAL = 1 << 2,          // One thread runs all of it.
    TRAIT_NO_PROMISE = 1 << 3,      // Its loops need a proof, unless they are `independent`.
    TRAIT_KEEPS_SCALARS = 1 << 4,   // What it assigns to scalars lasts, although no clause names them.
    TRAIT_EXPOSES_SCALARS = 1 << 5, // The scalars that it names count as named by the regions inside it.
    TRAIT_SHARES = 1 << 6,          // Iterations share whatever no clause makes their own.
    TRAIT_HOSTS_OWN = 1 << 7,       // The host compiler can act on it.
    TRAIT_ORDERS = 1 << 8,          // It keeps iterations apart, as `critical` does.
    TRAIT_NEEDS_THREADS = 1 << 9,   // Its threads may wait for one another.
    TRAIT_PER_THREAD = 1 << 10,     // Each thread has its own copy of the variables that it names.
    TRAIT_ONE_COUNT = 1 << 11,      // It can undo a `data` statement as well as an `enter data`.
    TRAIT_STARTS = 1 << 12,         // of a `set`
    TRAIT_STOPS = 1 << 13,
    TRAIT_COPIES_UNSEEN = 1 << 14, // The host compiler may copy variables for it that it does not name.
} Trait;

typedef enum {
    MODIFIER_ZERO = 1 << 0,
    MODIFIER_ALWAYS = 1 << 1,   // The copy is made even if the data are present.
    MODIFIER_FINALIZE = 1 << 2, // The data leave, however often they were entered.
    MODIFIER_FIRST = 1 << 3,    // A private starts with the outer value.
    MODIFIER_NOT_LAST = 1 << 4, // A private leaves the outer value as it was.
    MODIFIER_IF_PRESENT = 1 << 5
} Modifier;

// A piece of the directive's text, trimmed, and its byte offset there. An absent piece has no text.
typedef struct {
    const char *text;
    unsigned offset;
} Snippet;

// [lower:length]. An absent `lower` means 0, and an absent `length` the rest of the array.
typedef struct {
    Snippet lower, length;
} SectionRange;

// `m[k].w[0:rows][0:cols]` has the base `m[k].w` and two ranges; `a` and `a[1]` have none.
typedef struct {
    Snippet whole, base;
    LIST(SectionRange) ranges;
} ClauseItem;

typedef struct {
    ClauseKind kind;
    Snippet keyword;
    Snippet word;            // reduction's operator or function, the word of per or name, or `all` in devices
    LIST(ClauseItem) items;  // of the data clauses, reduction and private
    LIST(Snippet) arguments; // C expressions
    unsigned modifiers;
} Clause;

// `wait(queue)` is DIRECTIVE_WAIT with one CLAUSE_WAIT.
typedef struct {
    DirectiveKind kind;
    Snippet keyword;
    LIST(Clause) clauses;
    const char *name; // for messages: "gpu parallel", "omp target teams"
    unsigned traits;
    const char *text;    // all that follows `#pragma`, if the host compiler can act on it
    const char *problem; // why such a one has no clauses here, as they could not be read; or NULL
} Directive;

typedef struct {
    unsigned offset, length; // in the directive's text
    const char *message;
    const char *advice; // or NULL
} DirectiveError;

// Parses what follows `#pragma`, such as "gpu parallel copy(a[0:n])", where comments and backslash continuations
// may stand. Also checks that the directive takes each clause, and the number of arguments. NULL on an error.
Directive *parse_directive(const char *text, DirectiveError *error);

typedef enum {
    READS_OPENACC = 1 << 0,
    READS_OPENMP = 1 << 1,
    OFFLOADS_HOST_OPENMP = 1 << 2,
    HAS_ONE_MEMORY = 1 << 3 // The program was written for managed memory, so its data clauses make no copies.
} Reading;

// Only `gpu` directives are read until this is called.
void set_reading(unsigned chosen);
unsigned current_reading(void);

// Whether the text after `#pragma` begins with `gpu`, or with the word of a standard that is being read.
bool is_directive(const char *text);
// The same, but not for what the host compiler can be left to act on.
bool needs_translation(const char *text);
// For a pragma that is not ours but looks meant to be, the warning to give. Otherwise NULL.
const char *near_miss_warning(const char *text);

// Of the kinds that `gpu` has.
const char *directive_spelling(DirectiveKind kind);
const char *clause_spelling(ClauseKind kind);
// Whether it names data that are to be on the device, or to leave it.
bool is_data_clause(ClauseKind kind);
// The first clause of that kind, or NULL.
const Clause *find_clause(const Directive *directive, ClauseKind kind);

#endif
