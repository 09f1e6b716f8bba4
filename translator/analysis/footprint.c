#include "analysis/footprint.h"

bool is_unguarded(const Access *access)
{
    for (const Path *path = access->path; path; path = path->before)
        if (path->kind == STEP_GUARD && path->condition->origin.newest)
            return false;
    return true;
}

// Whether the offset is a sum of multiples of counters that each take all their values.
static bool is_regular(const Access *access)
{
    const Term *rest = access->offset;
    for (const Loop *loop = access->loop; loop; loop = loop->outer) {
        if (loop->exits_early || !is_invariant(loop->counter->high) ||
            !is_invariant(coefficient_of(rest, loop->counter)))
            return false;
        rest = substitute(rest, loop->counter, constant(0));
    }
    return access->is_definite && is_invariant(rest) && is_invariant(access->size) && is_unguarded(access);
}

// Whether the strides, from the smallest up, leave no gaps.
static bool is_dense(const Access *access)
{
    const Term *covered = access->size, *rest = access->offset;
    for (const Term *before = NULL; rest != before;) {
        before = rest;
        for (const Loop *loop = access->loop; loop; loop = loop->outer) {
            const Term *stride = coefficient_of(rest, loop->counter);
            if (stride != covered && stride != times(covered, -1))
                continue;
            covered = multiply(covered, plus(loop->counter->high, 1));
            rest = substitute(rest, loop->counter, constant(0));
        }
    }
    return is_invariant(rest);
}

static const Path *last_test(const Path *path)
{
    while (path && path->kind == STEP_GIVEN)
        path = path->before;
    return path;
}

// Makes one write of two that are side by side, or that are the two sides of a test.
static bool join_writes(Access *a, const Access *b)
{
    const Path *first = last_test(a->path), *second = last_test(b->path);
    if (!a->writes || !b->writes || !a->is_definite || !b->is_definite || !a->size || !b->size || a->loop != b->loop)
        return false;
    if (first == second && (add(a->offset, a->size) == b->offset || add(b->offset, b->size) == a->offset)) {
        a->offset = add(b->offset, b->size) == a->offset ? b->offset : a->offset;
        a->size = add(a->size, b->size);
        return true;
    }
    if (a->offset != b->offset || a->size != b->size || !first || !second || first->kind != STEP_GUARD ||
        last_test(first->before) != last_test(second->before) || first->condition != negation(second->condition))
        return false;
    a->path = first->before;
    return true;
}

typedef LIST(Access) AccessCopies;

static AccessCopies joined_accesses(Accesses accesses)
{
    AccessCopies joined = {0};
    EACH (access, accesses) {
        Access next = *access;
        for (size_t i = joined.count; next.writes && i-- > 0;)
            if (join_writes(&next, &joined.items[i])) {
                joined.items[i] = joined.items[--joined.count];
                i = joined.count;
            }
        PUSH(joined, next);
    }
    return joined;
}

static const Condition *invariant_tests(const Condition *condition, const Facts *given)
{
    if (condition->kind == CONDITION_AND)
        return both(invariant_tests(condition->a, given), invariant_tests(condition->b, given));
    bool is_given = condition->kind == CONDITION_NONNEGATIVE && proves_nonnegative(condition->term, given);
    return condition->origin.newest || is_given ? truth(true) : condition;
}

static const Condition *when_reached(const Path *path, const Facts *given)
{
    if (!path)
        return truth(true);
    const Condition *before = when_reached(path->before, given);
    return path->kind == STEP_GIVEN ? before : both(before, invariant_tests(path->condition, assuming(given, before)));
}

static Range range_of(const Access *access, const Facts *given, const Condition *assumed)
{
    Range range = {!access->writes, access->writes, .when = assumed};
    const Facts *facts = assuming(facts_on(access->path), assumed);
    range.first = access->size ? lower_bound(access->offset, facts) : NULL;
    range.end = range.first ? upper_bound(add(access->offset, access->size), facts) : NULL;
    range.first = range.end ? range.first : NULL;
    range.is_bound = range.end && !is_regular(access);
    range.overwrites = range.end && !range.is_bound && range.writes && is_dense(access);
    range.reads_all = range.end && !range.is_bound && range.reads && is_dense(access);
    if (!range.is_bound)
        range.when = when_reached(access->path, given);
    return range;
}

static bool is_ordered(const Term *a, const Term *b, const Facts *facts)
{
    return proves_nonnegative(subtract(a, b), facts) || proves_nonnegative(subtract(b, a), facts);
}

// Folds `other` into `range`, if the result is no harder to read.
static bool absorb(Range *range, const Range *other, const Facts *given)
{
    bool is_weaker = (range->reads || !other->reads) && (range->writes || !other->writes);
    if (!range->end && is_weaker && (range->when == other->when || range->when == truth(true)))
        return true;
    if (range->when != other->when || range->is_bound != other->is_bound)
        return false;
    if (range->first == other->first && range->end == other->end) {
        range->reads |= other->reads;
        range->writes |= other->writes;
        range->overwrites |= other->overwrites;
        range->reads_all |= other->reads_all;
        return true;
    }
    const Facts *facts = assuming(given, range->when);
    if (!range->end || !other->end || range->reads != other->reads || range->writes != other->writes ||
        range->overwrites || other->overwrites ||
        (!range->is_bound &&
         !(is_ordered(range->first, other->first, facts) && is_ordered(range->end, other->end, facts))))
        return false;
    range->reads_all = false;
    range->first = extreme(ATOM_MIN, range->first, other->first, facts);
    range->end = extreme(ATOM_MAX, range->end, other->end, facts);
    return true;
}

static void add_range(Ranges *ranges, Range range, const Facts *given)
{
    for (size_t i = 0; i < ranges->count; i++) {
        if (absorb(&ranges->items[i], &range, given))
            return;
        if (!range.end && absorb(&range, &ranges->items[i], given))
            ranges->items[i--] = ranges->items[--ranges->count];
    }
    PUSH(*ranges, range);
}

// The number of atoms that spelling it would take.
static size_t length_of(const Term *term)
{
    size_t length = 0;
    for (size_t i = 0; term && i < term->count; i++)
        for (int k = 0; k < MAX_DEGREE && term->monomials[i].atoms[k]; k++)
            length += 1 + length_of(term->monomials[i].atoms[k]->a) + length_of(term->monomials[i].atoms[k]->b);
    return length;
}

// Adds to `known` that each size by which the term takes a remainder is positive.
static const Condition *with_positive_periods(const Condition *known, const Term *term, bool is_period,
                                              const Facts *facts)
{
    for (size_t i = 0; term && i < term->count; i++)
        for (int k = 0; k < MAX_DEGREE && term->monomials[i].atoms[k]; k++) {
            const Atom *atom = term->monomials[i].atoms[k];
            const Term *excess = plus(term_of(atom), -1);
            if (is_period && is_invariant(excess) && !proves_nonnegative(excess, assuming(facts, known)))
                known = both(known, nonnegative(excess));
            known = with_positive_periods(known, atom->a, false, facts);
            known = with_positive_periods(known, atom->b, atom->kind == ATOM_REMAINDER, facts);
        }
    return known;
}

// Bounds that allow for a negative period, in a mirrored or wrapped border, can fill a page. So that case, which
// hardly happens, takes the whole object.
static void add_readable_range(Ranges *ranges, const Access *access, const Facts *given)
{
    enum { READABLE_LENGTH = 40 };
    Range range = range_of(access, given, truth(true));
    size_t length = length_of(range.first) + length_of(range.end);
    if (range.is_bound && length > READABLE_LENGTH) {
        const Condition *usual = with_positive_periods(truth(true), access->offset, false, facts_on(access->path));
        Range simple = range_of(access, given, usual);
        if (simple.is_bound && 2 * (length_of(simple.first) + length_of(simple.end)) < length) {
            add_range(ranges, simple, given);
            range = (Range){range.reads, range.writes, .is_last_resort = true, .when = negation(usual)};
        }
    }
    add_range(ranges, range, given);
}

Ranges footprint_of(Accesses accesses, const Facts *given)
{
    Ranges ranges = {0};
    AccessCopies joined = joined_accesses(accesses);
    EACH (access, joined)
        add_range(&ranges, range_of(&access, given, truth(true)), given);
    return ranges;
}

static bool leads_to(const Path *earlier, const Path *later)
{
    while (later && later != earlier)
        later = later->before;
    return later == earlier;
}

// A read of what the same trip has just stored needs nothing from before the loop.
static Accesses without_rereads(Accesses accesses)
{
    Accesses kept = {0}, writes = {0};
    EACH (access, accesses) {
        bool is_reread = false;
        EACH (write, writes)
            is_reread |= !access->writes && access->is_definite && access->offset == write->offset &&
                         access->size == write->size && access->loop == write->loop &&
                         leads_to(write->path, access->path);
        if (access->writes && access->is_definite && access->size && access->loop && is_regular(access))
            PUSH(writes, access);
        if (!is_reread)
            PUSH(kept, access);
    }
    return kept;
}

Ranges readable_footprint_of(Accesses accesses, const Facts *given)
{
    Ranges ranges = {0};
    AccessCopies joined = joined_accesses(without_rereads(accesses));
    EACH (access, joined)
        add_readable_range(&ranges, &access, given);
    return ranges;
}
