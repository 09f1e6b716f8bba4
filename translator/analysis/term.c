#include "analysis/term.h"

#include <stdlib.h>
#include <string.h>

#include "ir/build.h"
#include "support/map.h"

enum { MAX_MONOMIALS = 48 };
#define MAX_COEFFICIENT (1LL << 62)

static unsigned serials;

unsigned next_serial(void)
{
    return serials + 1;
}

static Origin joined(Origin a, Origin b)
{
    return (Origin){a.newest > b.newest ? a.newest : b.newest, a.sources | b.sources, a.on_counters || b.on_counters,
                    a.on_loads || b.on_loads, a.on_unknowns || b.on_unknowns};
}

Atom *new_source(AtomKind kind)
{
    unsigned serial = ++serials;
    Origin origin = {serial, 1ULL << serial % 64, .on_counters = kind == ATOM_COUNTER,
                     .on_unknowns = kind != ATOM_COUNTER};
    return NEW(Atom, .kind = kind, .serial = serial, .origin = origin);
}

const Term *atom_like(Atom pattern, const void *identity)
{
    static Map known;
    long long shape = pattern.type ? 2 * pattern.type->size + pattern.type->is_signed : 0;
    const uintptr_t parts[] = {pattern.kind,         pattern.op,           (uintptr_t)shape,
                               (uintptr_t)pattern.a, (uintptr_t)pattern.b, (uintptr_t)pattern.condition,
                               (uintptr_t)identity};
    const void *key = intern_bytes(parts, sizeof parts);
    const Term *term = map_get(&known, key);
    if (term)
        return term;
    pattern.serial = ++serials;
    pattern.origin = joined(pattern.a ? pattern.a->origin : (Origin){0}, pattern.b ? pattern.b->origin : (Origin){0});
    if (pattern.condition)
        pattern.origin = joined(pattern.origin, pattern.condition->origin);
    pattern.origin.on_loads |= pattern.kind == ATOM_LOAD && pattern.origin.newest;
    term = term_of(arena_copy(&pattern, sizeof pattern));
    map_put(&known, key, term);
    return term;
}

static size_t degree(const Monomial *monomial)
{
    size_t count = 0;
    while (count < MAX_DEGREE && monomial->atoms[count])
        count++;
    return count;
}

// Higher degrees first, so that the first monomial leads a division and the constant comes last.
static int compare_monomials(const void *left, const void *right)
{
    const Monomial *a = left, *b = right;
    if (degree(a) != degree(b))
        return degree(a) > degree(b) ? -1 : 1;
    for (size_t i = 0; i < degree(a); i++)
        if (a->atoms[i] != b->atoms[i])
            return a->atoms[i]->serial < b->atoms[i]->serial ? -1 : 1;
    return 0;
}

static const Term *normalized(Monomial *monomials, size_t count)
{
    static Map known;
    qsort(monomials, count, sizeof *monomials, compare_monomials);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && compare_monomials(&monomials[kept - 1], &monomials[i]) == 0)
            monomials[kept - 1].coefficient += monomials[i].coefficient;
        else
            monomials[kept++] = monomials[i];
        long long sum = monomials[kept - 1].coefficient;
        if (sum >= MAX_COEFFICIENT || sum <= -MAX_COEFFICIENT)
            return unknown_term(NULL, NULL);
        kept -= sum == 0;
    }
    if (kept > MAX_MONOMIALS)
        return unknown_term(NULL, NULL);
    const void *key = intern_bytes(monomials, kept * sizeof *monomials);
    Term *term = map_get(&known, key);
    if (term)
        return term;
    term = arena_allocate(sizeof *term + kept * sizeof *monomials);
    term->count = kept;
    memcpy(term->monomials, monomials, kept * sizeof *monomials);
    for (size_t i = 0; i < kept; i++)
        for (size_t j = 0; j < degree(&monomials[i]); j++)
            term->origin = joined(term->origin, monomials[i].atoms[j]->origin);
    map_put(&known, key, term);
    return term;
}

const Term *term_of_monomial(Monomial monomial)
{
    return normalized(&monomial, 1);
}

const Term *constant(long long value)
{
    return term_of_monomial((Monomial){.coefficient = value});
}

const Term *term_of(const Atom *atom)
{
    return term_of_monomial((Monomial){1, {atom}});
}

const Term *variable_term(Var *variable)
{
    bool is_unsigned = is_integer(variable->type) && !variable->type->is_signed;
    return atom_like(
        (Atom){ATOM_VARIABLE, .spelling = make_variable(variable), .low = is_unsigned ? constant(0) : NULL}, variable);
}

const Term *unknown_term(const Term *low, const Term *high)
{
    Atom *atom = new_source(ATOM_UNKNOWN);
    atom->low = low;
    atom->high = high;
    return term_of(atom);
}

const Term *add(const Term *a, const Term *b)
{
    if (!a || !b)
        return NULL;
    if (!a->count || !b->count)
        return a->count ? a : b;
    Monomial all[2 * MAX_MONOMIALS];
    memcpy(all, a->monomials, a->count * sizeof *all);
    memcpy(all + a->count, b->monomials, b->count * sizeof *all);
    return normalized(all, a->count + b->count);
}

static bool multiply_monomials(Monomial *product, const Monomial *a, const Monomial *b)
{
    *product = (Monomial){0};
    size_t from_a = 0, from_b = 0, in_a = degree(a), in_b = degree(b);
    if (in_a + in_b > MAX_DEGREE || __builtin_mul_overflow(a->coefficient, b->coefficient, &product->coefficient))
        return false;
    for (size_t i = 0; i < in_a + in_b; i++) {
        bool takes_a = from_b == in_b || (from_a < in_a && a->atoms[from_a]->serial < b->atoms[from_b]->serial);
        product->atoms[i] = takes_a ? a->atoms[from_a++] : b->atoms[from_b++];
    }
    return product->coefficient < MAX_COEFFICIENT && product->coefficient > -MAX_COEFFICIENT;
}

const Term *multiply(const Term *a, const Term *b)
{
    if (!a || !b)
        return NULL;
    Monomial all[2 * MAX_MONOMIALS];
    if (a->count * b->count > COUNT_OF(all))
        return unknown_term(NULL, NULL);
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count; j++)
            if (!multiply_monomials(&all[i * b->count + j], &a->monomials[i], &b->monomials[j]))
                return unknown_term(NULL, NULL);
    return normalized(all, a->count * b->count);
}

const Term *plus(const Term *a, long long b)
{
    return add(a, constant(b));
}

const Term *times(const Term *a, long long b)
{
    return b == 1 ? a : multiply(a, constant(b));
}

const Term *subtract(const Term *a, const Term *b)
{
    return add(a, times(b, -1));
}

static long long floor_divide(long long a, long long b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static long long fold(AtomKind kind, long long a, long long b)
{
    if (kind == ATOM_MIN || kind == ATOM_MAX)
        return (a < b) == (kind == ATOM_MIN) ? a : b;
    if (b == 0)
        return 0;
    if (kind == ATOM_FLOOR_DIVIDE)
        return floor_divide(a, b);
    return kind == ATOM_DIVIDE ? a / b : a % b;
}

const Term *combine(AtomKind kind, const Term *a, const Term *b)
{
    if (!a || !b)
        return NULL;
    if (is_constant(a) && is_constant(b))
        return constant(fold(kind, constant_part(a), constant_part(b)));
    if (kind == ATOM_MIN || kind == ATOM_MAX) {
        const Term *gap = subtract(a, b);
        if (is_constant(gap))
            return plus(b, fold(kind, constant_part(gap), 0));
    } else if (is_constant(b) && b->count) {
        const Term *quotient = exact_quotient(kind == ATOM_FLOOR_DIVIDE ? plus(a, -constant_part(a)) : a, b);
        if (quotient && kind == ATOM_REMAINDER)
            return constant(0);
        if (quotient)
            return kind == ATOM_DIVIDE ? quotient : plus(quotient, floor_divide(constant_part(a), constant_part(b)));
    }
    return atom_like((Atom){kind, .a = a, .b = b}, NULL);
}

const Term *choice(const Condition *condition, const Term *a, const Term *b)
{
    if (a == b || condition == truth(true))
        return a;
    if (condition == truth(false))
        return b;
    return atom_like((Atom){ATOM_CHOICE, .condition = condition, .a = a, .b = b}, NULL);
}

bool is_invariant(const Term *term)
{
    return term && !term->origin.newest;
}

bool is_constant(const Term *term)
{
    return term && (term->count == 0 || !term->monomials[0].atoms[0]);
}

long long constant_part(const Term *term)
{
    return term->count && !term->monomials[term->count - 1].atoms[0] ? term->monomials[term->count - 1].coefficient : 0;
}

const Atom *sole_atom(const Term *term)
{
    bool is_sole = term->count == 1 && term->monomials[0].coefficient == 1 && !term->monomials[0].atoms[1];
    return is_sole ? term->monomials[0].atoms[0] : NULL;
}

const Term *invariant_part(const Term *term)
{
    const Term *part = constant(0);
    for (size_t i = 0; i < term->count; i++)
        if (is_invariant(term_of_monomial(term->monomials[i])))
            part = add(part, term_of_monomial(term->monomials[i]));
    return part;
}

long long content(const Term *term)
{
    long long divisor = 0;
    for (size_t i = 0; i < term->count; i++)
        for (long long other = llabs(term->monomials[i].coefficient); other;) {
            long long rest = divisor % other;
            divisor = other;
            other = rest;
        }
    return divisor;
}

// Whether `a` may depend on `b`, rather than the other way round.
static bool is_newer(const Atom *a, const Atom *b)
{
    return a->origin.newest != b->origin.newest ? a->origin.newest > b->origin.newest : a->serial > b->serial;
}

const Atom *newest_atom(const Term *term)
{
    const Atom *newest = NULL;
    for (size_t i = 0; i < term->count; i++)
        for (size_t j = 0; j < degree(&term->monomials[i]); j++) {
            const Atom *atom = term->monomials[i].atoms[j];
            if (atom->origin.newest && (!newest || is_newer(atom, newest)))
                newest = atom;
        }
    return newest;
}

static bool condition_depends_on(const Condition *condition, const Atom *atom)
{
    return condition && (depends_on(condition->term, atom) || condition_depends_on(condition->a, atom) ||
                         condition_depends_on(condition->b, atom));
}

static bool atom_depends_on(const Atom *outer, const Atom *atom)
{
    // Atoms are shared, so without this record a chain of choices would take exponential time.
    static Map answers;
    if (outer == atom || !is_newer(outer, atom) || (!outer->a && !outer->condition))
        return outer == atom;
    const void *key = intern_bytes((const void *)(const Atom *[]){outer, atom}, 2 * sizeof(void *));
    if (!map_get(&answers, key))
        map_put(&answers, key,
                truth(depends_on(outer->a, atom) || depends_on(outer->b, atom) ||
                      condition_depends_on(outer->condition, atom)));
    return map_get(&answers, key) == truth(true);
}

bool depends_on(const Term *term, const Atom *atom)
{
    for (size_t i = 0; term && i < term->count; i++)
        for (size_t j = 0; j < degree(&term->monomials[i]); j++)
            if (atom_depends_on(term->monomials[i].atoms[j], atom))
                return true;
    return false;
}

// Divides by the atoms of `divisor`, if all of them are there.
static bool remove_atoms(Monomial *monomial, const Monomial *divisor)
{
    for (size_t i = 0; i < degree(divisor); i++) {
        size_t at = 0;
        while (at < MAX_DEGREE && monomial->atoms[at] != divisor->atoms[i])
            at++;
        if (at == MAX_DEGREE)
            return false;
        for (; at < MAX_DEGREE; at++)
            monomial->atoms[at] = at + 1 < MAX_DEGREE ? monomial->atoms[at + 1] : NULL;
    }
    return true;
}

const Term *coefficient_of(const Term *term, const Atom *atom)
{
    const Term *coefficient = constant(0);
    for (size_t i = 0; i < term->count; i++) {
        Monomial rest = term->monomials[i];
        if (remove_atoms(&rest, &(Monomial){1, {atom}}))
            coefficient = add(coefficient, term_of_monomial(rest));
        if (depends_on(term_of_monomial(rest), atom))
            return NULL;
    }
    return coefficient;
}

static const Condition *substitute_in_condition(const Condition *condition, const Atom *atom, const Term *value)
{
    if (condition->kind == CONDITION_NONNEGATIVE)
        return nonnegative(substitute(condition->term, atom, value));
    if (condition->kind == CONDITION_ZERO)
        return is_zero(substitute(condition->term, atom, value));
    if (condition->kind == CONDITION_TRUE)
        return condition;
    const Condition *a = substitute_in_condition(condition->a, atom, value);
    return condition->kind == CONDITION_NOT ? negation(a) : both(a, substitute_in_condition(condition->b, atom, value));
}

static const Term *substitute_in_atom(const Atom *outer, const Atom *atom, const Term *value)
{
    if (outer == atom)
        return value;
    if (!atom_depends_on(outer, atom))
        return term_of(outer);
    if (outer->kind == ATOM_LOAD || outer->kind == ATOM_OPERATION)
        return unknown_term(outer->low, outer->high);
    const Term *a = substitute(outer->a, atom, value), *b = substitute(outer->b, atom, value);
    if (outer->kind == ATOM_CHOICE)
        return choice(substitute_in_condition(outer->condition, atom, value), a, b);
    return combine(outer->kind, a, b);
}

const Term *substitute(const Term *term, const Atom *atom, const Term *value)
{
    if (!depends_on(term, atom))
        return term;
    const Term *sum = constant(0);
    for (size_t i = 0; i < term->count; i++) {
        const Term *product = constant(term->monomials[i].coefficient);
        for (size_t j = 0; j < degree(&term->monomials[i]); j++)
            product = multiply(product, substitute_in_atom(term->monomials[i].atoms[j], atom, value));
        sum = add(sum, product);
    }
    return sum;
}

const Term *divide_terms(const Term *term, const Term *divisor, const Term **remainder)
{
    const Term *quotient = constant(0);
    *remainder = constant(0);
    for (int steps = 0; term->count && divisor->count && steps < 4 * MAX_MONOMIALS; steps++) {
        Monomial part = term->monomials[0];
        long long lead = divisor->monomials[0].coefficient;
        long long rest = part.coefficient % lead, rounded = part.coefficient / lead;
        if (2 * llabs(rest) > llabs(lead))
            rounded += (rest < 0) == (lead < 0) ? 1 : -1;
        part.coefficient = rounded;
        if (rounded && remove_atoms(&part, &divisor->monomials[0])) {
            quotient = add(quotient, term_of_monomial(part));
            term = subtract(term, multiply(term_of_monomial(part), divisor));
        } else {
            *remainder = add(*remainder, term_of_monomial(term->monomials[0]));
            term = subtract(term, term_of_monomial(term->monomials[0]));
        }
    }
    *remainder = add(*remainder, term);
    return quotient;
}

const Term *exact_quotient(const Term *term, const Term *divisor)
{
    const Term *remainder = NULL, *quotient = divide_terms(term, divisor, &remainder);
    return remainder->count ? NULL : quotient;
}

static const Condition *condition_like(ConditionKind kind, const Term *term, const Condition *a, const Condition *b)
{
    static Map known;
    const uintptr_t parts[] = {kind, (uintptr_t)term, (uintptr_t)a, (uintptr_t)b};
    const void *key = intern_bytes(parts, sizeof parts);
    if (!map_get(&known, key)) {
        Origin origin = term ? term->origin : joined(a ? a->origin : (Origin){0}, b ? b->origin : (Origin){0});
        map_put(&known, key, NEW(Condition, kind, origin, term, a, b));
    }
    return map_get(&known, key);
}

const Condition *truth(bool value)
{
    static const Condition yes = {.kind = CONDITION_TRUE}, no = {.kind = CONDITION_NOT, .a = &yes};
    return value ? &yes : &no;
}

const Condition *nonnegative(const Term *term)
{
    if (is_constant(term))
        return truth(constant_part(term) >= 0);
    term = combine(ATOM_FLOOR_DIVIDE, term, constant(content(plus(term, -constant_part(term)))));
    return condition_like(CONDITION_NONNEGATIVE, term, NULL, NULL);
}

const Condition *is_zero(const Term *term)
{
    if (is_constant(term))
        return truth(term->count == 0);
    const Atom *atom = sole_atom(term);
    if (atom && atom->kind == ATOM_CHOICE && is_constant(atom->a) && is_constant(atom->b))
        return either(both(atom->condition, is_zero(atom->a)), both(negation(atom->condition), is_zero(atom->b)));
    return condition_like(CONDITION_ZERO, term, NULL, NULL);
}

const Condition *negation(const Condition *condition)
{
    if (condition->kind == CONDITION_TRUE)
        return truth(false);
    if (condition->kind == CONDITION_NONNEGATIVE)
        return nonnegative(plus(times(condition->term, -1), -1));
    return condition->kind == CONDITION_NOT ? condition->a : condition_like(CONDITION_NOT, NULL, condition, NULL);
}

const Condition *both(const Condition *a, const Condition *b)
{
    if (a == truth(true) || b == truth(false) || a == b)
        return b;
    if (b == truth(true) || a == truth(false))
        return a;
    return a == negation(b) ? truth(false) : condition_like(CONDITION_AND, NULL, a, b);
}

const Condition *either(const Condition *a, const Condition *b)
{
    return negation(both(negation(a), negation(b)));
}
