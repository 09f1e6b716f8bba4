#include "analysis/subscripts.h"

static bool is_same_in_all_trips(const Term *term, const Loop *loop)
{
    return term && term->origin.newest < loop->counter->serial;
}

// `steps` remembers which subscripts have another value in each trip.
static bool tells_apart(const Term *a, const Term *b, const Loop *loop, Map *steps)
{
    if (a != b)
        return is_same_in_all_trips(a, loop) && is_constant(subtract(a, b));
    if (!map_get(steps, a)) {
        const Term *step = coefficient_of(a, loop->counter);
        map_put(steps, a,
                truth(is_constant(step) && constant_part(step) &&
                      is_same_in_all_trips(substitute(a, loop->counter, constant(0)), loop)));
    }
    return map_get(steps, a) == truth(true);
}

// ---- The dimensions that all the accesses have, from the last to the first ----

typedef struct {
    const Term *length; // NULL for the first
    Terms indices;      // one for each access
} Dimension;

typedef LIST(Dimension) Dimensions;

static bool have_one_shape(const Subscript *a, const Subscript *b)
{
    if (!a || !b || a->start != b->start)
        return false;
    while (a && b && a->stride && a->stride == b->stride && a->length == b->length && (a->length || !a->outer))
        a = a->outer, b = b->outer;
    return !a && !b;
}

static const Term *multiples_of(const Term *term, const Atom *factor)
{
    const Term *part = constant(0);
    for (size_t i = 0; i < term->count; i++)
        if (depends_on(term_of_monomial(term->monomials[i]), factor))
            part = add(part, term_of_monomial(term->monomials[i]));
    return part;
}

// The length of the last dimension of a variable-length array is a factor in the most places. NULL if there is none.
static const Atom *last_extent(Terms indices)
{
    Map seen = {0};
    const Atom *last = NULL;
    size_t most = 0;
    EACH (index, indices)
        for (size_t i = 0; i < index->count; i++)
            for (size_t k = 0; k < MAX_DEGREE && index->monomials[i].atoms[k]; k++) {
                const Atom *atom = index->monomials[i].atoms[k];
                if (atom->kind != ATOM_VARIABLE || atom->spelling->kind != EXPR_VARIABLE ||
                    !atom->spelling->variable->is_extent || map_get(&seen, atom))
                    continue;
                map_put(&seen, atom, atom);
                size_t uses = 0;
                EACH (other, indices)
                    uses += multiples_of(other, atom)->count;
                last = uses > most ? atom : last;
                most = uses > most ? uses : most;
            }
    return last;
}

// Takes `a[i * columns + j]`, which stands for a variable-length array's `a[i][j]`, apart again.
static bool split_first_dimension(Dimensions *dimensions)
{
    const Terms indices = dimensions->items[dimensions->count - 1].indices;
    const Atom *extent = last_extent(indices);
    if (!extent)
        return false;
    Dimension rows = {0}, columns = {.length = term_of(extent)};
    EACH (index, indices) {
        const Term *multiples = multiples_of(index, extent), *row = exact_quotient(multiples, columns.length);
        if (!row)
            return false;
        PUSH(rows.indices, row);
        PUSH(columns.indices, subtract(index, multiples));
    }
    dimensions->items[dimensions->count - 1] = columns;
    PUSH(*dimensions, rows);
    return true;
}

// None if the accesses do not subscript one array alike.
static Dimensions dimensions_of(Accesses accesses, const Loop *loop)
{
    Dimensions dimensions = {0};
    EACH (access, accesses) {
        if (!have_one_shape(access->subscript, accesses.items[0]->subscript) || access->place->kind == PLACE_LINKED ||
            !access->is_definite || !is_same_in_all_trips(access->subscript->start, loop))
            return (Dimensions){0};
        size_t at = 0;
        for (const Subscript *subscript = access->subscript; subscript; subscript = subscript->outer, at++) {
            if (!subscript->index)
                return (Dimensions){0};
            if (at == dimensions.count)
                PUSH(dimensions, (Dimension){.length = subscript->outer ? constant(subscript->length) : NULL});
            PUSH(dimensions.items[at].indices, subscript->index);
        }
    }
    while (dimensions.count && split_first_dimension(&dimensions))
        continue;
    return dimensions;
}

// ---- The test ----

static const Condition *stays_within(Dimension dimension, Accesses accesses)
{
    const Term *least = NULL, *most = NULL;
    EACH (index, dimension.indices) {
        const Facts *facts = facts_on(accesses.items[index_at]->path);
        const Term *low = lower_bound(index, facts), *high = upper_bound(index, facts);
        if (!low || !high)
            return truth(false);
        least = least ? extreme(ATOM_MIN, least, low, NULL) : low;
        most = most ? extreme(ATOM_MAX, most, high, NULL) : high;
    }
    return both(nonnegative(least), nonnegative(plus(subtract(dimension.length, most), -1)));
}

const Condition *separation_by_subscripts(Accesses accesses, const Loop *loop)
{
    Dimensions dimensions = dimensions_of(accesses, loop);
    Map steps = {0};
    if (dimensions.count < 2)
        return truth(false);
    EACH (write, accesses)
        for (size_t other = 0; write->writes && other < accesses.count; other++) {
            bool are_apart = false;
            EACH (dimension, dimensions)
                are_apart = are_apart || tells_apart(dimension.indices.items[write_at], dimension.indices.items[other],
                                                     loop, &steps);
            if (!are_apart)
                return truth(false);
        }
    const Condition *within = truth(true);
    EACH (dimension, dimensions)
        if (dimension.length)
            within = both(within, stays_within(dimension, accesses));
    return within;
}

bool reach_neighbouring_rows(Accesses accesses, const Loop *loop)
{
    Dimensions dimensions = dimensions_of(accesses, loop);
    EACH (write, accesses)
        for (size_t other = 0; write->writes && dimensions.count > 1 && other < accesses.count; other++) {
            size_t differences = 0, shifts = 0;
            EACH (dimension, dimensions) {
                const Term *a = dimension.indices.items[write_at], *b = dimension.indices.items[other];
                const Term *step = coefficient_of(a, loop->counter), *gap = subtract(a, b);
                differences += a != b;
                shifts += a != b && is_constant(gap) && is_constant(step) && constant_part(step) &&
                          constant_part(gap) % constant_part(step) == 0;
            }
            if (differences == 1 && shifts == 1)
                return true;
        }
    return false;
}
