#include "plan/split.h"

#include "ir/build.h"
#include "plan/kernel.h"
#include "support/diagnostics.h"

// A pointer that one piece makes may lead outside what that piece has on its device.
static const char *split_obstacle(const KernelPlan *plan)
{
    EACH (link, plan->data.links)
        if (link.is_stored)
            return "it stores pointers";
    EACH (sharing, plan->sharings) {
        bool is_result = sharing->keeps_last || sharing->role == REDUCTION || sharing->role == SELECTED;
        if (is_result && holds_pointers(sharing->variable->type))
            return format("its result '%s' is or holds a pointer", sharing->variable->name);
    }
    return NULL;
}

static bool can_host_join(Fold fold, const Type *type)
{
    return fold != FOLD_FUNCTION && is_arithmetic(type) && type->kind != TYPE_COMPLEX;
}

// A helper's statement is one collision, whichever arrays it is given.
static bool collides(const KernelPlan *plan, const Place *place)
{
    Accesses accesses = accesses_to(plan->trace, place);
    EACH (access, accesses) {
        if (access->is_atomic)
            return true;
        EACH (collision, plan->nest.dependences.collisions)
            if (collision.place == place ||
                (access->update && access->update->statement == collision.update->statement))
                return true;
    }
    return false;
}

static const char *reason_for_turns(const KernelPlan *plan)
{
    if (plan->region.code.recorder)
        return "it prints, or may stop the program";
    EACH (sharing, plan->sharings) {
        const char *name = sharing->variable->name;
        if (sharing->role == SCANNED)
            return format("'%s' is a running total", name);
        if (sharing->role == SELECTED)
            return format("'%s' is chosen from among the iterations", name);
        if (sharing->keeps_last)
            return format("the last value of '%s' is needed", name);
        if (sharing->role == REDUCTION && !can_host_join(sharing->fold, sharing->variable->type))
            return format("the host cannot combine two values of '%s'", name);
    }
    EACH (place, plan->trace->places)
        if (place->kind == PLACE_LINKED && collides(plan, place))
            return format("several iterations update one element of '%s'", place->name);
    return NULL;
}

// The host takes all of the array for elements of one type, and those at the identity for untouched.
static const Update *common_update(Accesses accesses, const Place *place)
{
    const Update *update = accesses.items[0]->update;
    const Type *type = innermost_element(place->element);
    EACH (access, accesses)
        if (!access->update || access->is_atomic || !is_same_fold(access->update, update) ||
            !same_type(access->update->target->type, type) || !exact_quotient(access->offset, constant(type->size)))
            return NULL;
    return can_host_join(update->fold, type) && update->fold != FOLD_ALL && update->fold != FOLD_ANY ? update : NULL;
}

static SplitArray plan_array(const KernelPlan *plan, const Transfer *transfer)
{
    Accesses accesses = accesses_to(plan->trace, transfer->place);
    SplitArray array = {transfer, reaches_of(accesses, plan->nest.levels.items[0].loop, transfer->unit),
                        .collides = collides(plan, transfer->place)};
    bool is_window = plan->window || plan->region.construct->directive->kind == DIRECTIVE_WINDOW;
    const Scan *scan = scan_in(plan->sharings);
    bool is_appended = scan && !scan->compacted && is_appended_to(scan, transfer->place);
    array.is_irregular = !is_appended && (array.reaches.is_indirect || (!array.reaches.is_regular && !is_window));
    array.join = array.collides ? common_update(accesses, transfer->place) : NULL;
    return array;
}

const Split *plan_split(KernelPlan *plan)
{
    const Construct *construct = plan->region.construct;
    const char *obstacle = split_obstacle(plan);
    bool has_devices = find_clause(construct->directive, CLAUSE_DEVICES);
    if (obstacle && has_devices)
        warning_at(construct->where, "this loop runs on one device, as %s", obstacle);
    if (obstacle || construct->is_serial)
        return NULL;

    Split *split = NEW(Split, .in_turns = reason_for_turns(plan));
    Exprs count = clause_arguments(construct, CLAUSE_DEVICES);
    if (has_devices)
        split->devices = count.count ? evaluated_on_host(&plan->region, count.items[0], "devices")
                                     : make_symbol(&int_type, "GPUCC_ALL_DEVICES");
    bool moves = false;
    EACH (transfer, plan->data.transfers)
        if (transfer->place && transfer->ranges.count) {
            PUSH(split->arrays, plan_array(plan, transfer));
            moves |= LAST(split->arrays).reaches.moves;
        }
    return moves || has_devices ? split : NULL;
}
