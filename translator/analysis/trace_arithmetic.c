// C's operators on symbolic values. Signed arithmetic is taken not to overflow. An unsigned value's term may be
// negative, and then stands for a huge number; terms that look like hashing are given up on.
#include "analysis/tracer.h"

#include <limits.h>
#include <stdlib.h>

#include "ir/build.h"

#define LARGEST_UNSIGNED_FACTOR (1LL << 24)

static const Facts *facts_now(const Tracer *tracer)
{
    return facts_on(tracer->state.path);
}

static bool is_natural(const Tracer *tracer, const Term *term)
{
    return proves_nonnegative(term, facts_now(tracer));
}

void note_value(const Tracer *tracer, Map *notes, const Expr *expr, const void *value)
{
    if (!tracer->options->oracle || tracer->rehearsing)
        return;
    const void *known = map_get(notes, expr);
    map_put(notes, expr, value && (!known || known == value) ? value : (const void *)expr);
}

static void note_oracle_use(Tracer *tracer)
{
    for (const Frame *frame = tracer->activation->frame; frame; frame = frame->caller)
        PUSH_UNIQUE(tracer->trace->oracle_users, frame->function);
}

const Condition *settle(Tracer *tracer, const Condition *condition)
{
    const Oracle *oracle = tracer->options->oracle;
    if (!oracle || tracer->undecided || !condition->origin.on_counters)
        return condition;
    const Condition *settled = oracle->settle(condition, tracer->loop, facts_now(tracer), oracle->context);
    if (settled != condition)
        note_oracle_use(tracer);
    return settled;
}

static const Condition *at_least_zero(Tracer *tracer, const Term *term)
{
    return settle(tracer, nonnegative(term));
}

static const Condition *equals_zero(Tracer *tracer, const Term *term)
{
    const Condition *plain = is_zero(term);
    if (plain->kind != CONDITION_ZERO || !term->origin.on_counters ||
        (sole_atom(term) && sole_atom(term)->kind == ATOM_CHOICE && plain->term != term))
        return plain;
    const Condition *not_below = is_natural(tracer, term) ? truth(true) : at_least_zero(tracer, term);
    if (not_below == truth(false))
        return not_below;
    const Term *opposite = times(term, -1);
    const Condition *not_above = is_natural(tracer, opposite) ? truth(true) : at_least_zero(tracer, opposite);
    const Condition *sharper = both(not_below, not_above);
    return sharper->kind == CONDITION_AND ? plain : sharper;
}

// When the term is the unsigned value itself.
static const Condition *has_not_wrapped(Tracer *tracer, const Type *type, const Term *term)
{
    bool cannot_wrap =
        !is_integer(type) || type->is_signed || (tracer->counting && !is_constant(term)) || is_natural(tracer, term);
    return cannot_wrap ? truth(true) : at_least_zero(tracer, term);
}

static const Condition *is_less(Tracer *tracer, const Type *type, const Term *a, const Term *b)
{
    const Condition *a_is_small = has_not_wrapped(tracer, type, a), *b_is_small = has_not_wrapped(tracer, type, b);
    const Condition *less = at_least_zero(tracer, plus(subtract(b, a), -1));
    return either(both(a_is_small, either(negation(b_is_small), less)),
                  both(both(negation(a_is_small), negation(b_is_small)), less));
}

static Value derived(const Type *type, Value a, Value b, const Term *low, const Term *high)
{
    Atom *atom = new_source(ATOM_UNKNOWN);
    const Atom *range = sole_atom(unknown_value(type, (Places){0}).term);
    atom->low = low ? low : range->low;
    atom->high = high ? high : range->high;
    atom->origin.on_loads =
        a.term->origin.on_loads || a.term->origin.on_counters || b.term->origin.on_loads || b.term->origin.on_counters;
    return (Value){term_of(atom), .places = union_of(a.places, b.places)};
}

// A result that polynomials cannot express can still be computed before the code if its operands can.
static Value operation(Operator op, const Type *type, Value a, Value b)
{
    if (!is_integer(type) || !is_invariant(a.term) || !is_invariant(b.term) || a.places.count || b.places.count)
        return derived(type, a, b, NULL, NULL);
    return (Value){.term = atom_like((Atom){ATOM_OPERATION, .op = op, .type = type, .a = a.term,
                                            .b = op ? b.term : NULL, .low = type->is_signed ? NULL : constant(0)},
                                     NULL)};
}

static void relate(Value a, Value b, bool share_an_object)
{
    EACH (first, a.places)
        EACH (second, b.places) {
            first->is_compared = second->is_compared = true;
            if (share_an_object && first != second && is_shared(first) && is_shared(second))
                PUSH_UNIQUE(first->relatives, second);
        }
}

static bool are_in_one_place(Value a, Value b)
{
    return a.places.count == 1 && b.places.count == 1 && a.places.items[0] == b.places.items[0];
}

// As an optional argument is, where the caller passes NULL.
static bool is_null(const Type *type, Value value)
{
    return type->kind == TYPE_POINTER && holds_pointers(type) && !value.places.count && value.term == constant(0);
}

const Condition *as_condition(Tracer *tracer, const Type *type, Value value)
{
    if (is_null(type, value))
        return truth(false);
    return is_integer(type) && !value.places.count ? negation(equals_zero(tracer, value.term)) : unknown_condition();
}

static const Condition *compare(Tracer *tracer, Operator op, const Type *type, Value a, Value b)
{
    bool is_equality = op == OP_EQUAL || op == OP_NOT_EQUAL;
    if (is_equality && is_null(type, a) && is_null(type, b))
        return truth(op == OP_EQUAL);
    if ((a.places.count || b.places.count || !is_integer(type)) && !are_in_one_place(a, b)) {
        relate(a, b, !is_equality);
        return is_zero(derived(&int_type, a, b, NULL, NULL).term);
    }
    if (is_equality) {
        // Unsigned values that are equal may have terms that differ by a multiple of 2^32.
        bool is_doubtful =
            is_integer(type) && type->size < 8 &&
            both(has_not_wrapped(tracer, type, a.term), has_not_wrapped(tracer, type, b.term)) != truth(true);
        const Condition *same = is_doubtful ? unknown_condition() : equals_zero(tracer, subtract(a.term, b.term));
        return op == OP_EQUAL ? same : negation(same);
    }
    bool is_swapped = op == OP_GREATER || op == OP_LESS_EQUAL;
    const Condition *less = is_less(tracer, type, is_swapped ? b.term : a.term, is_swapped ? a.term : b.term);
    return op == OP_LESS || op == OP_GREATER ? less : negation(less);
}

static bool looks_like_hashing(const Term *term)
{
    for (size_t i = 0; i < term->count; i++)
        if (llabs(term->monomials[i].coefficient) > LARGEST_UNSIGNED_FACTOR)
            return true;
    return false;
}

static const Term *wrapped_constant(const Type *type, long long value)
{
    int spare = CHAR_BIT * (int)(sizeof value - (size_t)type->size);
    unsigned long long high = (unsigned long long)value << spare;
    return constant(type->is_signed ? (long long)high >> spare : (long long)(high >> spare));
}

static Value polynomial(const Type *type, const Term *term, Value a, Value b)
{
    if (is_constant(term))
        term = wrapped_constant(type, constant_part(term));
    else if (!type->is_signed && looks_like_hashing(term))
        return derived(type, a, b, NULL, NULL);
    return (Value){term, .places = union_of(a.places, b.places)};
}

// The remainder by a positive divisor, if the oracle knows the quotient.
static const Term *settled_remainder(Tracer *tracer, Expr *expr, const Term *a, const Term *b, bool is_mask)
{
    const Oracle *oracle = tracer->options->oracle;
    bool is_asked = oracle && !tracer->undecided && a->origin.on_counters;
    const Term *quotient =
        is_asked ? oracle->quotient(a, b, is_mask, tracer->loop, facts_now(tracer), oracle->context) : NULL;
    note_value(tracer, &tracer->trace->quotients, expr, quotient);
    if (quotient)
        note_oracle_use(tracer);
    return subtract(a, multiply(quotient, b));
}

static Value divide(Tracer *tracer, Expr *expr, AtomKind kind, const Type *type, Value a, Value b)
{
    const Term *settled = kind == ATOM_REMAINDER ? settled_remainder(tracer, expr, a.term, b.term, false) : NULL;
    if (settled)
        return (Value){.term = settled};
    if (type->is_signed)
        return (Value){.term = combine(kind, a.term, b.term)};
    bool is_plain = is_natural(tracer, a.term) && is_natural(tracer, b.term);
    if (is_plain && is_invariant(a.term) && is_invariant(b.term) && (is_constant(a.term) || sole_atom(a.term)))
        return (Value){.term = combine(kind, a.term, b.term)};
    // The dividend may have wrapped past the top, so only the upper bounds hold.
    const Term *high = kind == ATOM_REMAINDER ? plus(upper_bound(b.term, facts_now(tracer)), -1) : NULL;
    if (is_plain && !is_invariant(a.term) && !is_constant(invariant_part(a.term)))
        return derived(type, a, b, NULL, high ? high : upper_bound(combine(kind, a.term, b.term), facts_now(tracer)));
    if (is_plain)
        return (Value){.term = combine(kind, a.term, b.term)};
    if (kind != ATOM_REMAINDER && type->size < 8 && is_constant(b.term))
        high = combine(ATOM_DIVIDE, constant(UINT_MAX), b.term);
    return derived(type, a, b, NULL, is_natural(tracer, b.term) ? high : NULL);
}

static Value mask(Tracer *tracer, Expr *expr, const Type *type, Value a, Value b)
{
    if (!is_invariant(b.term) || is_constant(a.term)) {
        Value swapped = a;
        a = b;
        b = swapped;
    }
    if (is_constant(a.term) && is_constant(b.term))
        return (Value){.term = constant(constant_part(a.term) & constant_part(b.term))};
    const Term *settled = is_invariant(b.term) ? settled_remainder(tracer, expr, a.term, plus(b.term, 1), true) : NULL;
    if (settled)
        return (Value){.term = settled};
    if (is_invariant(a.term) || !is_natural(tracer, b.term))
        return operation(OP_BIT_AND, type, a, b);
    return derived(type, a, b, constant(0), upper_bound(b.term, facts_now(tracer)));
}

static Value shift(Tracer *tracer, Expr *expr, Operator op, const Type *type, Value a, Value b)
{
    enum { LONGEST_SHIFT = 61 };
    long long distance = is_constant(b.term) ? constant_part(b.term) : -1;
    if (distance < 0 || distance > LONGEST_SHIFT)
        return operation(op, type, a, b);
    Value factor = {.term = constant(1LL << distance)};
    if (op == OP_SHIFT_LEFT)
        return polynomial(type, multiply(a.term, factor.term), a, b);
    return divide(tracer, expr, ATOM_FLOOR_DIVIDE, type, a, factor);
}

static Value move_pointer(Operator op, const Type *type, Value pointer, const Type *index_type, Value index)
{
    const Term *steps = index.term;
    if (is_constant(steps) && index_type->size == 8)
        steps = wrapped_constant(&long_long_type, constant_part(steps));
    long long size = type->element->kind == TYPE_VOID ? 1 : type->element->size;
    const Term *bytes = size ? times(steps, op == OP_ADD ? size : -size) : unknown_term(NULL, NULL);
    return (Value){add(pointer.term, bytes), .places = pointer.places};
}

Value apply_binary(Tracer *tracer, Expr *expr, Operator op, const Type *left_type, Value left, const Type *right_type,
                   Value right)
{
    const Type *type = left_type;
    if (is_comparison(op))
        return (Value){.term = choice(compare(tracer, op, type, left, right), constant(1), constant(0))};
    if (type->kind == TYPE_POINTER && right_type->kind == TYPE_POINTER) {
        relate(left, right, true);
        bool is_known = are_in_one_place(left, right) && type->element->size;
        return (Value){
            .term = is_known ? combine(ATOM_DIVIDE, subtract(left.term, right.term), constant(type->element->size))
                             : unknown_term(NULL, NULL)};
    }
    if (type->kind == TYPE_POINTER)
        return move_pointer(op, type, left, right_type, right);
    if (right_type->kind == TYPE_POINTER)
        return move_pointer(op, right_type, right, type, left);
    if (!is_integer(type) || left.places.count || right.places.count)
        return derived(type, left, right, NULL, NULL);
    switch (op) {
    case OP_ADD:
        return polynomial(type, add(left.term, right.term), left, right);
    case OP_SUBTRACT:
        return polynomial(type, subtract(left.term, right.term), left, right);
    case OP_MULTIPLY:
        return polynomial(type, multiply(left.term, right.term), left, right);
    case OP_DIVIDE:
    case OP_REMAINDER:
        return divide(tracer, expr, op == OP_DIVIDE ? ATOM_DIVIDE : ATOM_REMAINDER, type, left, right);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return shift(tracer, expr, op, type, left, right);
    case OP_BIT_AND:
        return mask(tracer, expr, type, left, right);
    default:
        return operation(op, type, left, right);
    }
}

Value apply_unary(Operator op, const Type *type, Value operand)
{
    if (!is_integer(type))
        return is_invariant(operand.term) ? operand : derived(type, operand, operand, NULL, NULL);
    return polynomial(type, plus(times(operand.term, -1), op == OP_COMPLEMENT ? -1 : 0), operand, operand);
}

Value narrow_exactly(const Type *to, Value value)
{
    return is_invariant(value.term) && !is_constant(value.term) ? operation(OP_NONE, to, value, value) : value;
}

// A size that is made an int is taken to fit. Making it unsigned may well be meant to cut it.
static Value narrow(Tracer *tracer, const Type *to, Value value)
{
    if (to->size >= int_type.size && !to->is_signed && is_invariant(value.term))
        return narrow_exactly(to, value);
    if (to->size >= int_type.size)
        return looks_like_hashing(plus(value.term, -constant_part(value.term))) || value.term->origin.on_loads
                   ? derived(to, value, value, NULL, NULL)
                   : value;
    const Atom *range = sole_atom(unknown_value(to, (Places){0}).term);
    bool fits =
        is_natural(tracer, subtract(value.term, range->low)) && is_natural(tracer, subtract(range->high, value.term));
    if (fits)
        return value;
    return is_invariant(value.term) ? narrow_exactly(to, value) : derived(to, value, value, NULL, NULL);
}

Value apply_conversion(Tracer *tracer, const Type *to, const Type *from, Value value)
{
    if (to->kind == TYPE_BOOL)
        return (Value){.term = choice(as_condition(tracer, from, value), constant(1), constant(0))};
    if (to->kind == TYPE_POINTER && is_integer(from) && value.term->count)
        return unknown_value(to, value.places.count ? value.places : pointer_into(unknown_place(tracer)).places);
    if (!is_arithmetic(to) || same_type(to, from))
        return value;
    if (!is_integer(to) || !is_integer(from))
        return is_invariant(value.term) && !is_integer(to) ? value : derived(to, value, value, NULL, NULL);
    if (is_constant(value.term))
        return (Value){.term = wrapped_constant(to, constant_part(value.term))};
    if (to->size < from->size || (to->size < int_type.size && to->is_signed != from->is_signed))
        return narrow(tracer, to, value);
    if (from->size == int_type.size && to->size > from->size)
        value.term = choice(has_not_wrapped(tracer, from, value.term), value.term, plus(value.term, UINT_MAX + 1LL));
    // An unsigned variable may hold a huge number, which becomes a negative one.
    if (to->is_signed && !from->is_signed && to->size == from->size && value.term->origin.on_loads)
        return derived(to, value, value, NULL, NULL);
    return value;
}
