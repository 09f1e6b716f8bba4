// An offset is the sum of a part that moves with the trip, which is written out, and a rest, which is only bounded.
#include "analysis/reaches.h"

#include <stdlib.h>
#include <string.h>

#include "ir/walk.h"
#include "support/arena.h"
#include "support/text.h"

enum { LONGEST_UNNAMED = 32, LONGEST_FORMULA = 2000, LONGEST_BOUND = 12, MOST_TIED_LOOPS = 3 };

static const char name_bytes[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

typedef struct {
    const Atom *trip;
    Map moving; // atom to a truth
} Motion;

// ---- What moves with the trip ----

static bool atom_moves(Motion *motion, const Atom *atom);

static bool monomial_moves(Motion *motion, const Monomial *monomial)
{
    for (size_t i = 0; i < MAX_DEGREE && monomial->atoms[i]; i++)
        if (atom_moves(motion, monomial->atoms[i]))
            return true;
    return false;
}

static const Term *moving_part(Motion *motion, const Term *term)
{
    const Term *part = constant(0);
    for (size_t i = 0; term && i < term->count; i++)
        if (monomial_moves(motion, &term->monomials[i]))
            part = add(part, term_of_monomial(term->monomials[i]));
    return part;
}

static bool condition_moves(Motion *motion, const Condition *condition)
{
    return condition && (moving_part(motion, condition->term)->count || condition_moves(motion, condition->a) ||
                         condition_moves(motion, condition->b));
}

static bool is_computed(const Atom *atom)
{
    return atom->kind >= ATOM_CHOICE && atom->kind <= ATOM_REMAINDER;
}

// The counter of an inner loop does, if its number of trips does.
static bool atom_moves(Motion *motion, const Atom *atom)
{
    if (atom == motion->trip || !atom->origin.newest)
        return atom == motion->trip;
    if (!map_get(&motion->moving, atom))
        map_put(&motion->moving, atom,
                truth(atom->kind == ATOM_COUNTER ? moving_part(motion, atom->high)->count > 0
                                                 : is_computed(atom) && (moving_part(motion, atom->a)->count ||
                                                                         moving_part(motion, atom->b)->count ||
                                                                         condition_moves(motion, atom->condition))));
    return map_get(&motion->moving, atom) == truth(true);
}

// A remainder is a border's rule if its dividend goes a step at a time. `seen` keeps shared atoms from being revisited.
static bool is_regular(Motion *motion, const Term *term, bool is_dividend, Map *seen)
{
    for (size_t i = 0; term && i < term->count; i++) {
        const Monomial *monomial = &term->monomials[i];
        size_t moving = 0;
        for (size_t j = 0; j < MAX_DEGREE && monomial->atoms[j]; j++) {
            const Atom *atom = monomial->atoms[j];
            if (!atom_moves(motion, atom))
                continue;
            moving++;
            if (!is_computed(atom) || map_get(seen, atom))
                continue;
            map_put(seen, atom, atom);
            if (!is_regular(motion, atom->a, atom->kind == ATOM_REMAINDER, seen) ||
                !is_regular(motion, atom->b, false, seen))
                return false;
        }
        if (moving && is_dividend &&
            (monomial->atoms[1] || (monomial->coefficient != 1 && monomial->coefficient != -1)))
            return false;
    }
    return true;
}

// ---- Writing ----

typedef struct {
    Motion *motion;
    Text definitions;
    size_t name_count;
    Map names;  // of atoms and positions
    Map values; // a name to its term
} Writer;

static const char *write_term(Writer *writer, const Term *term);

static const char *name_of(const Atom *atom)
{
    const Expr *spelling = atom->spelling ? without_implicit_casts(atom->spelling) : NULL;
    const char *name = !spelling                         ? "value"
                       : spelling->kind == EXPR_VARIABLE ? spelling->variable->name
                       : spelling->kind == EXPR_MEMBER   ? spelling->member.field->name
                                                         : "value";
    return name && *name && !name[strspn(name, name_bytes)] ? name : "value";
}

static const char *write_value(Writer *writer, const Atom *atom)
{
    const char *name = intern(name_of(atom));
    for (int repeat = 2; map_get(&writer->values, name); repeat++)
        name = intern(format("%s_%d", name_of(atom), repeat));
    map_put(&writer->values, name, term_of(atom));
    return format("$%s", name);
}

static const char *named(Writer *writer, const char *text)
{
    const char *name = format("v%zu", ++writer->name_count), *definition = format("%s = %s; ", name, text);
    text_append(&writer->definitions, definition, strlen(definition));
    return name;
}

static const char *sum_of(const char *a, const char *b)
{
    if (equal(a, "0") || equal(b, "0"))
        return equal(a, "0") ? b : a;
    return *b == '-' ? format("%s - %s", a, b + 1) : format("%s + %s", a, b);
}

// Inside a border's rule, each term is one position plus an invariant. The runtime goes by cases on what has a name.
static const char *write_operand(Writer *writer, const Term *term)
{
    const Term *fixed = invariant_part(term), *position = subtract(term, fixed);
    if (!moving_part(writer->motion, position)->count || (position->count == 1 && !position->monomials[0].atoms[1]))
        return write_term(writer, term);
    bool is_negated = position->monomials[0].coefficient < 0;
    position = times(position, is_negated ? -1 : 1);
    if (!map_get(&writer->names, position))
        map_put(&writer->names, position, named(writer, write_term(writer, position)));
    const char *name = map_get(&writer->names, position);
    return sum_of(is_negated ? format("-%s", name) : name, write_term(writer, fixed));
}

static const char *write_condition(Writer *writer, const Condition *condition)
{
    switch (condition->kind) {
    case CONDITION_NONNEGATIVE:
        return format("ge(%s)", write_operand(writer, condition->term));
    case CONDITION_ZERO:
        return format("zero(%s)", write_operand(writer, condition->term));
    case CONDITION_AND: {
        const char *first = write_condition(writer, condition->a);
        return format("%s * %s", first, write_condition(writer, condition->b));
    }
    case CONDITION_NOT:
        return format("(1 - %s)", write_condition(writer, condition->a));
    default:
        return "1";
    }
}

static const char *write_between(Writer *writer, const Term *low, const Term *high)
{
    if (!low || !high)
        return "any";
    const char *first = write_term(writer, low);
    return format("in(%s, %s)", first, write_term(writer, high));
}

static const char *write_computed(Writer *writer, const Atom *atom)
{
    static const char *const functions[] = {
        [ATOM_CHOICE] = "if",          [ATOM_MIN] = "min",      [ATOM_MAX] = "max", [ATOM_DIVIDE] = "div",
        [ATOM_FLOOR_DIVIDE] = "floor", [ATOM_REMAINDER] = "mod"};
    const char *test = atom->condition ? format("%s, ", write_condition(writer, atom->condition)) : "";
    const char *a = write_operand(writer, atom->a);
    const char *call = format("%s(%s%s, %s)", functions[atom->kind], test, a, write_operand(writer, atom->b));
    return strlen(call) > LONGEST_UNNAMED ? named(writer, call) : call;
}

static const char *write_atom(Writer *writer, const Atom *atom)
{
    if (atom == writer->motion->trip)
        return "t";
    if (atom->origin.newest && !is_computed(atom))
        return write_between(writer, atom->low, atom->high);
    if (!map_get(&writer->names, atom))
        map_put(&writer->names, atom, is_computed(atom) ? write_computed(writer, atom) : write_value(writer, atom));
    return map_get(&writer->names, atom);
}

static const char *write_monomial(Writer *writer, const Monomial *monomial)
{
    Strings parts = {0};
    if (llabs(monomial->coefficient) != 1 || !monomial->atoms[0])
        PUSH(parts, format("%lld", llabs(monomial->coefficient)));
    for (size_t i = 0; i < MAX_DEGREE && monomial->atoms[i]; i++)
        PUSH(parts, write_atom(writer, monomial->atoms[i]));
    return format(monomial->coefficient < 0 ? "-%s" : "%s", join(parts, " * "));
}

// The monomial without its invariant atoms, or only with those.
static const Term *factor_of(const Monomial *monomial, bool is_fixed)
{
    const Term *factor = constant(is_fixed ? monomial->coefficient : 1);
    for (size_t i = 0; i < MAX_DEGREE && monomial->atoms[i]; i++)
        if (!monomial->atoms[i]->origin.newest == is_fixed)
            factor = multiply(factor, term_of(monomial->atoms[i]));
    return factor;
}

// Each varying factor is written once, as intervals would not cancel.
static const char *write_term(Writer *writer, const Term *term)
{
    Terms factors = {0};
    const char *sum = "0";
    for (size_t i = 0; i < term->count; i++) {
        const Term *factor = factor_of(&term->monomials[i], false), *scale = constant(0);
        if (!is_constant(factor) && CONTAINS(factors, factor))
            continue;
        PUSH(factors, factor);
        for (size_t j = i; j < term->count; j++)
            if (factor_of(&term->monomials[j], false) == factor)
                scale = add(scale, factor_of(&term->monomials[j], true));
        if (is_constant(factor) || scale->count == 1) {
            sum = sum_of(sum, write_monomial(writer, &term->monomials[i]));
            continue;
        }
        const char *first = write_term(writer, scale);
        sum = sum_of(sum, format("(%s) * %s", first, write_term(writer, factor)));
    }
    return sum;
}

// An inner loop's start often moves with the trip as its length does, and the two cancel at its last trip.
static const char *write_moving(Writer *writer, const Term *term, const Loop *loop, int loops_left)
{
    for (; loop && loop->counter != writer->motion->trip && loops_left; loop = loop->outer) {
        const Atom *counter = loop->counter;
        const Term *slope = counter && atom_moves(writer->motion, counter) ? coefficient_of(term, counter) : NULL;
        if (!slope || !slope->count)
            continue;
        const char *first = write_moving(writer, substitute(term, counter, constant(0)), loop->outer, loops_left - 1);
        return format("in(%s, %s)", first,
                      write_moving(writer, substitute(term, counter, counter->high), loop->outer, loops_left - 1));
    }
    return write_term(writer, term);
}

// ---- Accesses ----

// Its units lie at `moving`, plus anything from `low` to `high`.
typedef struct {
    const Access *access;
    const Term *moving, *low, *high;
    bool reads, writes;
} Reach;

static size_t length_of(const Term *term, size_t most)
{
    size_t length = 0;
    for (size_t i = 0; term && i < term->count; i++)
        for (size_t j = 0; j < MAX_DEGREE && term->monomials[i].atoms[j] && length <= most; j++)
            length += 1 + length_of(term->monomials[i].atoms[j]->a, most - length) +
                      length_of(term->monomials[i].atoms[j]->b, most - length);
    return length;
}

static Reach reach_of(Motion *motion, const Access *access, long long unit)
{
    Reach reach = {access, constant(0), .reads = !access->writes, .writes = access->writes};
    const Facts *facts = facts_on(access->path);
    const Term *first = combine(ATOM_FLOOR_DIVIDE, access->offset, constant(unit));
    const Term *more =
        subtract(combine(ATOM_FLOOR_DIVIDE, plus(add(access->offset, access->size), -1), constant(unit)), first);
    if (!is_invariant(more))
        more = combine(ATOM_FLOOR_DIVIDE, plus(upper_bound(access->size, facts), unit - 2), constant(unit));
    if (!more)
        return reach;
    reach.moving = moving_part(motion, first);
    const Term *rest = subtract(first, reach.moving), *low = lower_bound(rest, facts), *high = upper_bound(rest, facts);
    bool is_readable = low && high && length_of(low, LONGEST_BOUND) + length_of(high, LONGEST_BOUND) <= LONGEST_BOUND;
    reach.low = is_readable ? low : rest;
    reach.high = add(is_readable ? high : rest, more);
    return reach;
}

// The taps of a window become one subscript.
static bool absorb(Reach *reach, const Reach *other)
{
    if (reach->moving != other->moving)
        return false;
    if (reach->low == other->low && reach->high == other->high) {
        reach->reads |= other->reads;
        reach->writes |= other->writes;
        return true;
    }
    if (reach->reads != other->reads || reach->writes != other->writes ||
        !is_constant(subtract(reach->low, other->low)) || !is_constant(subtract(reach->high, other->high)))
        return false;
    reach->low = combine(ATOM_MIN, reach->low, other->low);
    reach->high = combine(ATOM_MAX, reach->high, other->high);
    return true;
}

static Formula write_subscript(Motion *motion, const Reach *reach)
{
    Writer writer = {.motion = motion};
    const char *sum = write_moving(&writer, reach->moving, reach->access->loop, MOST_TIED_LOOPS);
    const Term *width = subtract(reach->high, reach->low);
    if (width == constant(0) || (is_invariant(width) && !is_invariant(reach->low))) {
        sum = sum_of(sum, write_term(&writer, reach->low));
        sum = sum_of(sum, width->count ? write_between(&writer, constant(0), width) : "0");
    } else {
        sum = sum_of(sum, write_between(&writer, reach->low, reach->high));
    }
    Formula subscript = {reach->reads, reach->writes, .text = format("%s%s", text_string(&writer.definitions), sum)};
    if (strlen(subscript.text) > LONGEST_FORMULA)
        return (Formula){reach->reads, reach->writes, .text = "any"};
    for (const char *at = strchr(subscript.text, '$'); at; at = strchr(at + 1, '$'))
        PUSH_UNIQUE(subscript.values, map_get(&writer.values, intern(substring(at + 1, strspn(at + 1, name_bytes)))));
    return subscript;
}

Reaches reaches_of(Accesses accesses, const Loop *loop, long long unit)
{
    Motion motion = {.trip = loop->counter};
    Reaches all = {.all_move = true, .is_regular = true};
    LIST(Reach) reaches = {0};
    EACH (access, accesses) {
        Reach reach = reach_of(&motion, access, unit);
        bool is_known = false;
        for (size_t i = 0; i < reaches.count && !is_known; i++)
            is_known = absorb(&reaches.items[i], &reach);
        if (!is_known)
            PUSH(reaches, reach);
        all.moves |= reach.moving->count > 0;
        all.all_move &= reach.moving->count > 0;
        all.is_indirect |= access->offset->origin.on_loads;
        all.is_regular &= !access->offset->origin.on_unknowns && is_regular(&motion, access->offset, false, &(Map){0});
    }
    for (size_t i = 0; all.moves && i < reaches.count; i++)
        PUSH(all.subscripts, write_subscript(&motion, &reaches.items[i]));
    return all;
}
