#include "analysis/dependence.h"

#include <stdlib.h>

#include "analysis/footprint.h"
#include "analysis/polyhedra.h"
#include "analysis/subscripts.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

enum { NEAR_DISTANCE = 16, MOST_VARIANTS = 64, FEW_ACCESSES = 4, MOST_PAIRS = 100 };

// ---- Proving that trips stay apart ----

static const Condition *at_least(const Term *term, const Term *least, const Facts *facts)
{
    if (!term || !least)
        return truth(false);
    const Term *slack = subtract(term, least);
    if (proves_nonnegative(slack, facts))
        return truth(true);
    return proves_nonnegative(plus(times(slack, -1), -1), facts) ? truth(false) : nonnegative(slack);
}

static const Condition *magnitude_at_least(const Term *term, const Term *least, const Facts *facts)
{
    const Condition *positive = at_least(term, least, facts);
    return term->count && term->monomials[0].coefficient < 0 ? at_least(times(term, -1), least, facts) : positive;
}

// The monomials that stay the same all through the loop, apart from the invariant ones.
static const Term *outer_part(const Term *term, const Loop *loop)
{
    const Term *part = constant(0);
    for (size_t i = 0; i < term->count; i++) {
        const Term *monomial = term_of_monomial(term->monomials[i]);
        if (!is_invariant(monomial) && monomial->origin.newest < loop->counter->serial)
            part = add(part, monomial);
    }
    return part;
}

// Each trip keeps to a slice that is no wider than the stride, as a row of a matrix does.
static const Condition *separation_by_slices(Accesses accesses, const Loop *loop, const Term *stride,
                                             const Facts *facts)
{
    const Term *shared = outer_part(accesses.items[0]->offset, loop), *first = NULL, *end = NULL;
    EACH (access, accesses) {
        if (coefficient_of(access->offset, loop->counter) != stride || outer_part(access->offset, loop) != shared)
            return truth(false);
        const Term *within = subtract(substitute(access->offset, loop->counter, constant(0)), shared);
        const Term *low = lower_bound(within, facts_on(access->path));
        const Term *high = upper_bound(add(within, access->size), facts_on(access->path));
        first = access_at ? extreme(ATOM_MIN, first, low, facts) : low;
        end = access_at ? extreme(ATOM_MAX, end, high, facts) : high;
    }
    return magnitude_at_least(stride, subtract(end, first), facts);
}

// All the trips together span less than any step of an inner loop, as the columns of a matrix do.
static const Condition *separation_by_columns(Accesses accesses, const Loop *loop, const Term *stride,
                                              const Facts *facts)
{
    const Access *one = accesses.items[0];
    EACH (access, accesses)
        if (access->offset != one->offset || access->size != one->size)
            return truth(false);
    const Term *inner = subtract(substitute(one->offset, loop->counter, constant(0)), outer_part(one->offset, loop));
    inner = subtract(inner, invariant_part(inner));
    const Term *span = multiply(stride, plus(upper_bound(loop->counter->high, facts), 1));
    for (const Loop *deeper = one->loop; deeper && deeper != loop && is_constant(stride); deeper = deeper->outer) {
        const Term *step = coefficient_of(inner, deeper->counter);
        if (is_invariant(step) && step->count && exact_quotient(inner, step))
            return both(at_least(stride, one->size, facts), magnitude_at_least(step, span, facts));
    }
    return truth(false);
}

// What is written lies wholly on one side of what is read, as with two planes of one array.
static const Condition *reads_lie_apart(Accesses writes, Accesses reads)
{
    Ranges written = footprint_of(writes, NULL), read = footprint_of(reads, NULL);
    const Condition *apart = truth(true);
    EACH (a, written)
        EACH (b, read) {
            if (!a.end || !b.end)
                return truth(false);
            apart = both(apart, either(nonnegative(subtract(b.first, a.end)), nonnegative(subtract(a.first, b.end))));
        }
    return apart;
}

static const Condition *separation_by_stride(Accesses accesses, const Loop *loop)
{
    const Term *stride = coefficient_of(accesses.items[0]->offset, loop->counter);
    if (!is_invariant(stride) || !stride->count)
        return truth(false);
    const Facts *facts = facts_on(accesses.items[0]->path);
    EACH (access, accesses)
        if (access->path != accesses.items[0]->path)
            facts = facts_on(loop->path);
    const Condition *slices = separation_by_slices(accesses, loop, stride, facts);
    return slices == truth(true) ? slices : either(slices, separation_by_columns(accesses, loop, stride, facts));
}

// The usual cases, which cost little and give conditions that read well.
static const Condition *plain_separation(Accesses accesses, const Loop *loop)
{
    Accesses writes = {0}, reads = {0};
    EACH (access, accesses)
        PUSH(*(access->writes ? &writes : &reads), access);
    if (!writes.count)
        return truth(true);
    const Condition *together = separation_by_stride(accesses, loop);
    bool has_other_plane = false;
    EACH (read, reads)
        has_other_plane |= !is_constant(invariant_part(subtract(read->offset, writes.items[0]->offset)));
    if (together == truth(true) || !has_other_plane)
        return together;
    return either(together, both(separation_by_stride(writes, loop), reads_lie_apart(writes, reads)));
}

typedef struct {
    const Access *write, *other;
} Pair;

typedef LIST(Pair) Pairs;

static bool are_alike(const Access *a, const Access *b)
{
    return a->offset == b->offset && a->size == b->size && a->path == b->path && a->loop == b->loop;
}

static Pairs rival_pairs(Accesses accesses)
{
    Pairs pairs = {0};
    EACH (write, accesses)
        EACH (other, accesses) {
            if (!write->writes || pairs.count > MOST_PAIRS)
                break;
            bool is_needed = may_be_same_part(write, other) && (!other->writes || other_at >= write_at);
            EACH (known, pairs)
                is_needed &= !are_alike(known.write, write) || !are_alike(known.other, other) ||
                             known.other->writes != other->writes;
            if (is_needed)
                PUSH(pairs, (Pair){write, other});
        }
    return pairs;
}

const Condition *separation(Accesses accesses, const Loop *loop)
{
    const Condition *plain = plain_separation(accesses, loop);
    bool are_at_one_offset = true;
    EACH (access, accesses)
        are_at_one_offset &= access->offset == accesses.items[0]->offset;
    if (plain == truth(true))
        return plain;
    const Condition *in_rows = separation_by_subscripts(accesses, loop);
    if (in_rows == truth(true) || (in_rows != truth(false) && accesses.count > FEW_ACCESSES))
        return in_rows;
    // No lengths would pass that test, and a launch that fails it loses the loops that are parallel too.
    plain = reach_neighbouring_rows(accesses, loop) ? truth(false) : plain;
    Pairs pairs = rival_pairs(accesses);
    const Condition *apart = truth(pairs.count <= MOST_PAIRS);
    EACH (pair, pairs)
        if (apart != truth(false))
            apart = both(apart, negation(may_meet(pair.write, pair.other, loop)));
    apart = apart == truth(false) ? in_rows : apart;
    return apart != truth(true) && plain != truth(false) && are_at_one_offset ? plain : either(plain, apart);
}

// ---- Proving that they do not ----

static void report(const Construct *construct, const Access *write, const Access *other, const char *how,
                   const char *advice)
{
    error_at(other->expr->where, "iterations of this loop depend on each other through '%s'", write->place->name);
    note_at(write->expr->where, "%s", how);
    advise(construct->where, "%s", advice);
}

static bool is_from_counters(Origin origin)
{
    return !origin.on_loads && !origin.on_unknowns;
}

// Whether a test on the counters, such as `i == 0`, may leave the access to a single iteration.
static bool is_picked_by_counters(const Access *access, const Loop *loop)
{
    for (const Path *path = access->path; path; path = path->before)
        if (path->kind == STEP_GUARD && is_from_counters(path->condition->origin) && path != loop->path &&
            path->condition->origin.sources & 1ULL << loop->counter->serial % 64)
            return true;
    return false;
}

static bool is_fixed(const Access *access, const Loop *loop)
{
    return access->is_definite && is_from_counters(access->offset->origin) &&
           !depends_on(access->offset, loop->counter);
}

static bool may_overlap(const Access *a, const Access *b)
{
    const Term *gap = subtract(a->offset, b->offset);
    if (is_invariant(gap) && gap->count)
        return is_constant(gap) && constant_part(gap) < constant_part(b->size) &&
               -constant_part(gap) < constant_part(a->size);
    const Facts *on_a = facts_on(a->path), *on_b = facts_on(b->path);
    return !proves_nonnegative(subtract(lower_bound(a->offset, on_a), upper_bound(add(b->offset, b->size), on_b)),
                               on_a) &&
           !proves_nonnegative(subtract(lower_bound(b->offset, on_b), upper_bound(add(a->offset, a->size), on_a)),
                               on_a);
}

// Whether all iterations leave the same value. One from an inner loop whose length varies needs an element of its own.
static bool leaves_one_value(const Access *write, const Loop *loop)
{
    const Term *value = write->stored;
    if (!value || !is_from_counters(value->origin) || depends_on(value, loop->counter))
        return false;
    for (const Loop *inner = write->loop; inner && inner != loop; inner = inner->outer)
        if (depends_on(value, inner->counter) && !depends_on(write->offset, inner->counter) && inner->counter->high &&
            depends_on(inner->counter->high, loop->counter))
            return false;
    return true;
}

// Every iteration writes the same element.
static bool check_fixed_write(const Construct *construct, const Access *write, Accesses accesses, const Loop *loop)
{
    const char *name = write->place->name;
    if (!is_fixed(write, loop) || is_picked_by_counters(write, loop))
        return true;
    EACH (other, accesses) {
        if (other->writes || is_same_fold(write->update, other->update) || !is_fixed(other, loop) ||
            !may_be_same_part(write, other) || !may_overlap(write, other))
            continue;
        report(
            construct, write, other, "every iteration writes the same element here",
            format("if '%s' is scratch space, add 'private(%s[0:length])' or declare it inside the loop", name, name));
        return false;
    }
    if (write->update || leaves_one_value(write, loop))
        return true;
    if (is_unguarded(write)) {
        error_at(write->expr->where, "every iteration of this loop writes the same element of '%s'", name);
        advise(construct->where,
               "assign a local variable in the loop, which keeps its last value, and store that afterwards");
        return false;
    }
    warning_at(write->expr->where, "if several iterations write this element of '%s', any of them may win", name);
    advise(construct->where, "a local variable would keep the last value, as in the sequential loop");
    return true;
}

// The values that an offset takes on each side of its choices, and at both ends of the inner loops that `other` lacks.
static void list_variants(const Term *offset, const Term *other, const Loop *loop, Terms *variants)
{
    const Atom *atom = newest_atom(subtract(offset, other));
    if (variants->count >= MOST_VARIANTS)
        return;
    if (atom && atom->kind == ATOM_CHOICE && is_from_counters(atom->origin) && depends_on(offset, atom)) {
        list_variants(substitute(offset, atom, atom->a), other, loop, variants);
        list_variants(substitute(offset, atom, atom->b), other, loop, variants);
    } else if (atom && atom->kind == ATOM_COUNTER && atom->serial > loop->counter->serial && !depends_on(other, atom) &&
               is_constant(atom->high)) {
        list_variants(substitute(offset, atom, atom->low), other, loop, variants);
        list_variants(substitute(offset, atom, atom->high), other, loop, variants);
        if (constant_part(atom->high) > 1)
            list_variants(substitute(offset, atom, constant(constant_part(atom->high) / 2)), other, loop, variants);
    } else {
        PUSH(*variants, offset);
    }
}

static bool has_only_bounds_tests(const Access *access)
{
    for (const Path *path = access->path; path; path = path->before) {
        const Atom *atom = path->condition->term ? newest_atom(path->condition->term) : NULL;
        if (path->kind == STEP_GUARD &&
            (path->condition->kind != CONDITION_NONNEGATIVE || !atom || atom->kind != ATOM_COUNTER))
            return false;
    }
    return true;
}

// They meet only if a subscript leaves its row.
static bool are_apart_in_rows(Pair pair, const Loop *loop)
{
    Accesses both_of_them = {0};
    PUSH(both_of_them, pair.write);
    PUSH(both_of_them, pair.other);
    return separation_by_subscripts(both_of_them, loop) != truth(false);
}

// One iteration accesses what another, a fixed number of trips away, writes.
static bool check_distance(const Construct *construct, const Access *write, const Access *other, const Loop *loop)
{
    const Term *stride = coefficient_of(write->offset, loop->counter), *last = loop->counter->high;
    if (!write->is_definite || !other->is_definite || !is_invariant(stride) || !stride->count || !is_invariant(last) ||
        !is_unguarded(write) || is_same_fold(write->update, other->update))
        return true;
    Terms variants = {0};
    list_variants(other->offset, write->offset, loop, &variants);
    EACH (offset, variants) {
        const Term *distance = exact_quotient(subtract(offset, write->offset), stride);
        if (!is_invariant(distance) || !distance->count)
            continue;
        const Term *writer = add(term_of(loop->counter), distance);
        const Facts *facts = facts_on(other->path);
        if (proves_nonnegative(plus(subtract(writer, last), -1), facts) ||
            proves_nonnegative(plus(times(writer, -1), -1), facts))
            continue;
        long long trips = constant_part(distance);
        bool is_near = is_constant(distance) && (llabs(trips) <= NEAR_DISTANCE || is_constant(last));
        if (is_near && (has_only_bounds_tests(other) || llabs(trips) == 1) &&
            !are_apart_in_rows((Pair){write, other}, loop)) {
            report(construct, write, other,
                   format("that element is written here by the iteration %lld %s", llabs(trips),
                          trips < 0 ? "before" : "after"),
                   "write the result to a second array, or remove this directive");
            return false;
        }
    }
    return true;
}

// Any other affine dependence. One that a long loop always has is an error, and the launch tests for the others.
static void check_exactly(const Construct *construct, Accesses accesses, const Loop *loop, Dependences *found)
{
    Pairs pairs = plain_separation(accesses, loop) == truth(true) ? (Pairs){0} : rival_pairs(accesses);
    EACH (pair, pairs) {
        const Access *write = pair.write, *other = pair.other;
        bool store_the_same = other->writes && is_invariant(write->stored) && write->stored == other->stored;
        bool is_checked_as_fixed =
            is_fixed(write, loop) && is_fixed(other, loop) && !is_picked_by_counters(write, loop);
        bool are_in_rows = are_apart_in_rows(pair, loop);
        if (pair_at == MOST_PAIRS || (are_in_rows && accesses.count > FEW_ACCESSES) || store_the_same ||
            is_same_fold(write->update, other->update) || is_checked_as_fixed)
            continue;
        Meeting meeting = sure_meeting(write, other, loop);
        if (meeting.is_usual && !are_in_rows) {
            report(construct, write, other,
                   write == other ? "several iterations write that element"
                                  : "another iteration writes that element here",
                   other->writes ? "give each iteration elements of its own, or remove this directive"
                                 : "write the result to a second array, or remove this directive");
            return;
        }
        bool is_known = meeting.when == truth(false);
        EACH (hazard, found->hazards)
            is_known |= hazard.when == meeting.when;
        if (!is_known)
            PUSH(found->hazards, (Hazard){write->place, meeting.when});
    }
}

// As in a butterfly, `x[j] = x[i] - t; x[i] += t;`. Another iteration's update would change what is stored.
static bool is_copied_beside(const Trace *trace, const Access *write, Accesses accesses)
{
    Exprs copied = {0}, stores = {0};
    EACH (other, accesses)
        if (!other->update && other->path == write->path && other->loop == write->loop && other->is_definite) {
            if (other->writes)
                PUSH(stores, other->expr);
            else if (other->offset == write->offset && other->size == write->size)
                PUSH(copied, other->expr);
        }
    Exprs nodes = write->is_definite && copied.count && stores.count ? exprs_in(with_callees(trace->code)) : (Exprs){0};
    EACH (node, nodes) {
        if (node->kind != EXPR_ASSIGN || !CONTAINS(stores, node->assign.target))
            continue;
        Expr *value = without_implicit_casts(node->assign.value);
        if (value->kind == EXPR_BINARY && (value->binary.op == OP_ADD || value->binary.op == OP_SUBTRACT) &&
            (CONTAINS(copied, without_implicit_casts(value->binary.left)) ||
             CONTAINS(copied, without_implicit_casts(value->binary.right))))
            return true;
    }
    return false;
}

// The updates of one place mostly have the same rivals.
typedef struct {
    Accesses rivals;
    const Condition *apart;
} LastAnswer;

static const Condition *separation_of(Accesses rivals, const Loop *loop, LastAnswer *last)
{
    bool is_same = last->apart && last->rivals.count == rivals.count;
    EACH (rival, rivals)
        is_same = is_same && rival == last->rivals.items[rival_at];
    if (!is_same)
        *last = (LastAnswer){rivals, separation(rivals, loop)};
    return last->apart;
}

static void check_update(const Trace *trace, const Access *write, Accesses accesses, const Loop *loop, LastAnswer *last,
                         Dependences *found)
{
    Accesses rivals = {0};
    EACH (other, accesses) {
        // An element that the iteration also sets outright is its own.
        if (other->writes && !other->update && other->offset == write->offset)
            return;
        if (other->update && may_be_same_part(write, other))
            PUSH(rivals, other);
    }
    if (is_copied_beside(trace, write, accesses))
        return;
    bool is_bit_field = write->expr->kind == EXPR_MEMBER && write->expr->member.field->bit_width;
    bool is_placed = write->place->kind != PLACE_LINKED && (write->is_definite || is_bit_field);
    const Condition *apart = is_placed ? separation_of(rivals, loop, last) : truth(false);
    if (apart == truth(true))
        return;
    if (is_bit_field && apart != truth(false)) {
        PUSH(found->hazards, (Hazard){write->place, negation(apart)});
        return;
    }
    if (is_bit_field) {
        error_at(write->expr->where, "several iterations may update this bit-field, which the GPU cannot do safely");
        advise(write->expr->member.object->where, "make '%s' an ordinary member", write->expr->member.field->name);
        return;
    }
    for (size_t i = 0; i < found->collisions.count; i++) {
        Collision *known = &found->collisions.items[i];
        if (known->update->statement == write->update->statement) {
            known->unless = both(known->unless, apart);
            return;
        }
    }
    PUSH(found->collisions, (Collision){write->update, write->place, apart, REMEDY_ATOMIC});
    EACH (other, trace->accesses)
        if (other->update && other->update->statement == write->update->statement && other->place != write->place &&
            is_scalar_variable(other->place)) {
            error_at(write->expr->where,
                     "this statement updates both an iteration's own variable and '%s', which iterations share",
                     write->place->name);
            advise(write->expr->where, "give each of the two uses a function of its own");
        }
}

void find_dependences(const Construct *construct, const Trace *trace, Accesses accesses, const Loop *loop,
                      Dependences *found)
{
    LastAnswer last = {0};
    accesses = accesses_inside(accesses, loop);
    // They then meet only if a subscript leaves its row. Where a test of that would cost much, the promise covers it.
    const Condition *in_rows = separation_by_subscripts(accesses, loop);
    if (in_rows == truth(true) || (in_rows != truth(false) && accesses.count > FEW_ACCESSES))
        return;
    EACH (write, accesses) {
        if (!write->writes)
            continue;
        if (!check_fixed_write(construct, write, accesses, loop))
            return;
        EACH (other, accesses)
            if (other != write && !check_distance(construct, write, other, loop))
                return;
        if (write->update)
            check_update(trace, write, accesses, loop, &last, found);
    }
    check_exactly(construct, accesses, loop, found);
}
