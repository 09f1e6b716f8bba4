// Symbolic integers: polynomials over atoms, and conditions on them. All are interned, so equal ones are one pointer.
// A term is "invariant" if it can be computed before the traced code runs.
#ifndef GPUCC_ANALYSIS_TERM_H
#define GPUCC_ANALYSIS_TERM_H

#include <stdint.h>

#include "ir/tree.h"

typedef struct Atom Atom;
typedef struct Term Term;
typedef struct Condition Condition;
typedef LIST(const Term *) Terms;

typedef enum {
    ATOM_VARIABLE,
    ATOM_LOAD,    // from memory that the code does not write, at offset `a`
    ATOM_COUNTER, // how many trips a loop has made: from 0 to `high`
    ATOM_CARRIED, // what a variable holds as a trip begins
    ATOM_UNKNOWN,
    ATOM_CHOICE, // `a` if the condition holds, else `b`
    ATOM_MIN,
    ATOM_MAX,
    ATOM_DIVIDE, // as C does
    ATOM_FLOOR_DIVIDE,
    ATOM_REMAINDER,
    ATOM_OPERATION // any other operator on invariants, in `type`; OP_NONE converts
} AtomKind;

// What a value depends on. Counters, carried values and unknowns are the "sources".
typedef struct {
    unsigned newest;  // the serial number of the last source to be made; 0 if it is invariant
    uint64_t sources; // a bit for each, modulo 64: only a guide
    bool on_counters, on_loads, on_unknowns;
} Origin;

struct Atom {
    AtomKind kind;
    unsigned serial;
    Origin origin;
    const Term *a, *b;
    const Condition *condition;
    Operator op;
    const Type *type;
    Expr *spelling;         // of a variable or an invariant load
    const Term *low, *high; // of a source or a load, where known
};

enum { MAX_DEGREE = 5 };

typedef struct {
    long long coefficient;
    const Atom *atoms[MAX_DEGREE]; // oldest first, then null
} Monomial;

struct Term {
    Origin origin;
    size_t count;
    Monomial monomials[];
};

typedef enum { CONDITION_TRUE, CONDITION_NONNEGATIVE, CONDITION_ZERO, CONDITION_AND, CONDITION_NOT } ConditionKind;

struct Condition {
    ConditionKind kind;
    Origin origin;
    const Term *term;
    const Condition *a, *b;
};

// The serial number that the next atom will get.
unsigned next_serial(void);
Atom *new_source(AtomKind kind);
// The one atom with this kind, operands and `identity`.
const Term *atom_like(Atom pattern, const void *identity);

const Term *constant(long long value);
const Term *term_of(const Atom *atom);
const Term *term_of_monomial(Monomial monomial);
const Term *variable_term(Var *variable);
const Term *unknown_term(const Term *low, const Term *high);
// These give NULL if an operand is NULL, and an unknown if the result is too large to represent.
const Term *add(const Term *a, const Term *b);
const Term *subtract(const Term *a, const Term *b);
const Term *multiply(const Term *a, const Term *b);
const Term *plus(const Term *a, long long b);
const Term *times(const Term *a, long long b);
const Term *combine(AtomKind kind, const Term *a, const Term *b);
const Term *choice(const Condition *condition, const Term *a, const Term *b);

bool is_invariant(const Term *term);
bool is_constant(const Term *term);
long long constant_part(const Term *term);
// The atom that is the whole term, or NULL.
const Atom *sole_atom(const Term *term);
// The monomials that are invariant.
const Term *invariant_part(const Term *term);
// The greatest common divisor of the coefficients.
long long content(const Term *term);
// NULL if it is invariant.
const Atom *newest_atom(const Term *term);
// Looks inside other atoms too.
bool depends_on(const Term *term, const Atom *atom);
// If term = c * atom + rest, where the atom is in neither, c; otherwise NULL.
const Term *coefficient_of(const Term *term, const Atom *atom);
const Term *substitute(const Term *term, const Atom *atom, const Term *value);
// A quotient that leaves little over: term = quotient * divisor + *remainder.
const Term *divide_terms(const Term *term, const Term *divisor, const Term **remainder);
// NULL unless nothing is left over.
const Term *exact_quotient(const Term *term, const Term *divisor);

const Condition *truth(bool value);
const Condition *nonnegative(const Term *term);
const Condition *is_zero(const Term *term);
const Condition *negation(const Condition *condition);
const Condition *both(const Condition *a, const Condition *b);
const Condition *either(const Condition *a, const Condition *b);

#endif
