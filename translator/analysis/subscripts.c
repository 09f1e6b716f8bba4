#include "analysis/subscripts.h"

static bool is_same_in_all_trips(const Term *term, const Loop *loop)
{
    return term && term->origin.newest < loop->counter->serial;
}

// `steps` remembers which subscripts have another value in each trip.
static bool tells_apart(const Term *a, const Term *b, const Loop *loop, Map *steps)
{
    if (!a || !b)
        return false;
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

static bool are_apart(const Subscript *a, const Subscript *b, const Loop *loop, Map *steps)
{
    bool are = false;
    if (a->start != b->start || !is_same_in_all_trips(a->start, loop))
        return false;
    for (; a && b && a->stride && a->stride == b->stride && a->length == b->length; a = a->outer, b = b->outer)
        are = are || tells_apart(a->index, b->index, loop, steps);
    return are && !a && !b;
}

typedef struct {
    const Term *least, *most;
    long long length;
} Dimension;

typedef LIST(Dimension) Dimensions;

// False if some subscript has no bounds.
static bool widen_dimensions(Dimensions *dimensions, const Access *access)
{
    const Facts *facts = facts_on(access->path);
    size_t at = 0;
    for (const Subscript *subscript = access->subscript; subscript->outer; subscript = subscript->outer, at++) {
        Dimension own = {lower_bound(subscript->index, facts), upper_bound(subscript->index, facts), subscript->length};
        if (!own.least || !own.most || !own.length)
            return false;
        if (at == dimensions->count)
            PUSH(*dimensions, own);
        Dimension *all = &dimensions->items[at];
        if (all->length != own.length)
            return false;
        all->least = extreme(ATOM_MIN, all->least, own.least, NULL);
        all->most = extreme(ATOM_MAX, all->most, own.most, NULL);
    }
    return true;
}

const Condition *separation_by_subscripts(Accesses accesses, const Loop *loop)
{
    Dimensions dimensions = {0};
    Map steps = {0};
    EACH (access, accesses)
        if (!access->subscript || !access->subscript->outer || access->place->kind == PLACE_LINKED ||
            !access->is_definite)
            return truth(false);
    EACH (write, accesses)
        EACH (other, accesses)
            if (write->writes && !are_apart(write->subscript, other->subscript, loop, &steps))
                return truth(false);
    EACH (access, accesses)
        if (!widen_dimensions(&dimensions, access))
            return truth(false);
    const Condition *within = truth(true);
    EACH (dimension, dimensions)
        within = both(within, both(nonnegative(dimension.least),
                                   nonnegative(plus(times(dimension.most, -1), dimension.length - 1))));
    return within;
}
