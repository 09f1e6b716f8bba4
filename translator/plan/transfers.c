#include "plan/transfers.h"

#include "analysis/nest.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

// ---- Ranges ----

static bool has_flexible_end(const Type *type)
{
    return type->kind == TYPE_RECORD && type->record->fields.count &&
           LAST(type->record->fields)->type->kind == TYPE_ARRAY && LAST(type->record->fields)->type->length <= 1;
}

static bool is_part_of(const Condition *part, const Condition *whole)
{
    return part == whole || part == truth(true) ||
           (whole->kind == CONDITION_AND && (is_part_of(part, whole->a) || is_part_of(part, whole->b)));
}

// Adds the terms, rounded down to units, of which this one is the least or the greatest. It leaves out those that
// others beat.
static void add_candidates(Terms *candidates, AtomKind kind, const Term *term, const Term *unit)
{
    const Atom *atom = sole_atom(plus(term, -constant_part(term)));
    if (atom && atom->kind == kind) {
        add_candidates(candidates, kind, plus(atom->a, constant_part(term)), unit);
        add_candidates(candidates, kind, plus(atom->b, constant_part(term)), unit);
        return;
    }
    term = combine(ATOM_FLOOR_DIVIDE, term, unit);
    for (size_t i = 0; i < candidates->count; i++)
        if (is_constant(subtract(term, candidates->items[i]))) {
            candidates->items[i] = combine(kind, candidates->items[i], term);
            return;
        }
    PUSH(*candidates, term);
}

static const Term *bound_in_units(AtomKind kind, const Term *bytes, const Term *unit)
{
    Terms candidates = {0};
    add_candidates(&candidates, kind, bytes, unit);
    const Term *bound = candidates.items[0];
    for (size_t i = 1; i < candidates.count; i++)
        bound = combine(kind, bound, candidates.items[i]);
    return bound;
}

// Ranges of whole elements read better than ranges of bytes, and a struct that is partly used is there in full.
static void count_in_elements(Transfer *transfer, const Type *element)
{
    transfer->unit = element->size && !has_flexible_end(element) ? element->size : 1;
    const Term *unit = constant(transfer->unit);
    EACH (range, transfer->ranges)
        if (range.end && element->kind != TYPE_RECORD &&
            (!exact_quotient(range.first, unit) || !exact_quotient(range.end, unit)))
            transfer->unit = 1;
    unit = constant(transfer->unit);
    Ranges counted = {0};
    EACH (range, transfer->ranges) {
        if (range.end) {
            range.overwrites &= exact_quotient(range.first, unit) && exact_quotient(range.end, unit);
            range.first = bound_in_units(ATOM_MIN, range.first, unit);
            range.end = bound_in_units(ATOM_MAX, plus(range.end, transfer->unit - 1), unit);
        }
        bool is_repeated = false;
        for (size_t i = 0; i < counted.count && !is_repeated; i++) {
            Range *known = &counted.items[i];
            is_repeated = known->first == range.first && known->end == range.end && known->is_bound == range.is_bound &&
                          (known->when == range.when || (is_part_of(known->when, range.when) &&
                                                         known->reads >= range.reads && known->writes >= range.writes));
            known->reads |= is_repeated && range.reads;
            known->writes |= is_repeated && range.writes;
        }
        if (!is_repeated)
            PUSH(counted, range);
    }
    transfer->ranges = counted;
}

// A variable's type gives its extent, with no need to ask at run time.
static void clip_to_variable(Ranges ranges, long long size, const Facts *given)
{
    for (size_t i = 0; i < ranges.count; i++) {
        Range *range = &ranges.items[i];
        if (range->end && !range->is_bound)
            continue;
        bool is_fixed = is_constant(range->first) && is_constant(range->end);
        range->first = is_fixed ? extreme(ATOM_MAX, range->first, constant(0), given) : constant(0);
        range->end = is_fixed ? extreme(ATOM_MIN, range->end, constant(size), given) : constant(size);
        range->is_bound = false;
    }
}

static const Operand *data_clause_for(const Construct *construct, const Expr *pointer)
{
    for (size_t i = 0; i < construct->operands.count; i++) {
        const Operand *operand = &construct->operands.items[i];
        if (operand->clause->kind <= CLAUSE_PRESENT &&
            same_expression(without_implicit_casts(operand->base), without_implicit_casts((Expr *)pointer)))
            return operand;
    }
    return NULL;
}

static Transfer *plan_place(const Region *region, const Trace *trace, const Place *place, DataPlan *plan)
{
    const Facts *given = facts_on(find_loop(trace, region->code.body)->path);
    Transfer *transfer = NEW(Transfer, place, place->variable, place->name, place->pointer, .kind = -1,
                             .ranges = readable_footprint_of(accesses_to(trace, place), given));
    if (place->kind == PLACE_VARIABLE && place->variable->type->size)
        clip_to_variable(transfer->ranges, place->variable->type->size, given);
    count_in_elements(transfer, place->element);
    const Operand *clause = data_clause_for(region->construct, place->pointer);
    EACH (range, transfer->ranges) {
        transfer->is_written |= range.writes;
        plan->needs_tracker |= (!range.end || range.is_bound) && !(clause && clause->ranges.count);
    }
    if (clause && clause->clause->kind == CLAUSE_COPYIN && transfer->is_written) {
        warning_at(clause->where, "the loop writes '%s', but 'copyin' does not bring it back", place->name);
        advise(clause->where, "use 'copy' if the host needs the result");
    }
    return transfer;
}

// ---- Links ----

typedef struct {
    const Link *link;
    DataPlan *plan;
} SlotSearch;

// Adds a row for each run of the link's pointers in an object of this type.
static void find_slots(const SlotSearch *search, const Type *type, const Field *field, FollowedLink row)
{
    const Link *link = search->link;
    if (type->kind == TYPE_POINTER && (link->field ? field == link->field : same_type(type, link->holder))) {
        PUSH(search->plan->links, row);
    } else if (type->kind == TYPE_RECORD) {
        long long start = row.offset;
        EACH (member, type->record->fields) {
            row.offset = start + member->bit_offset / 8;
            find_slots(search, member->type, member, row);
        }
    } else if (type->kind == TYPE_ARRAY && holds_pointers(type) && row.count == 1) {
        row.count = type->length < 0 ? 0 : type->length;
        row.stride = type->element->size;
        find_slots(search, type->element, NULL, row);
    } else if (type->kind == TYPE_ARRAY && holds_pointers(type)) {
        for (long long i = 0; i < type->length; i++, row.offset += type->element->size)
            find_slots(search, type->element, NULL, row);
    }
}

static int kind_of(Places *kinds, Place *place)
{
    PUSH_UNIQUE(*kinds, place);
    EACH (known, *kinds)
        if (known == place)
            return (int)known_at;
    return -1;
}

static void plan_link(const Trace *trace, const Link *link, Places *kinds, DataPlan *plan)
{
    FollowedLink row = {link->to ? link->to->name : link->from->name, .count = 1, .stride = sizeof(void *),
                        .is_stored = link->is_stored};
    Accesses accesses = link->to ? accesses_to(trace, link->to) : (Accesses){0};
    EACH (access, accesses)
        *(access->writes ? &row.writes : &row.reads) = true;
    row.reads |= link->to && link->to->is_compared;
    if (!row.reads && !row.writes && !row.is_stored)
        return;
    row.holder = kind_of(kinds, link->from);
    row.target = link->to ? kind_of(kinds, link->to) : row.holder;
    row.target_size = link->to && link->to->element->size ? link->to->element->size : 1;
    plan->needs_tracker |= link->to != NULL;
    // Where the pointer was cast, the memory has the type that it was read with.
    const Type *types[] = {link->from->element, link->holder};
    for (size_t i = 0, before = plan->links.count; i < COUNT_OF(types) && plan->links.count == before; i++) {
        row.holder_size = types[i]->size;
        find_slots(&(SlotSearch){link, plan}, types[i], NULL, row);
    }
}

// ---- The whole plan ----

static Transfer *plan_outer_copy(const Sharing *sharing)
{
    Var *variable = sharing->variable;
    Expr *name = make_variable(variable);
    Transfer *transfer =
        NEW(Transfer, NULL, variable, variable->name,
            variable->type->kind == TYPE_ARRAY ? convert(decayed(variable->type), name) : make_address(name),
            .kind = -1, .is_written = sharing->keeps_last);
    PUSH(transfer->ranges, (Range){true, sharing->keeps_last, .when = truth(true), .first = constant(0),
                                   .end = constant(variable->type->size)});
    count_in_elements(transfer, innermost_element(variable->type));
    return transfer;
}

static bool is_stored_anywhere(const Trace *trace, Place *place)
{
    EACH (holder, trace->places)
        if (CONTAINS(holder->stored, place))
            return true;
    return false;
}

DataPlan plan_transfers(const Region *region, Sharings sharings, const Trace *trace)
{
    DataPlan plan = {0};
    Places places = memory_places(sharings, trace), kinds = {0};
    EACH (link, trace->links)
        plan_link(trace, link, &kinds, &plan);
    EACH (place, places) {
        Accesses accesses = accesses_to(trace, place);
        // In an offloaded statement, such a number can only be a device address.
        const Construct *around = region->construct->region;
        if (place->kind == PLACE_UNKNOWN && accesses.count &&
            !(around && around->directive->kind == DIRECTIVE_OFFLOAD)) {
            error_at(accesses.items[0]->expr->where, "gpu-cc cannot tell what this pointer points into");
            advise(region->construct->where, "derive it from a pointer, not from an integer");
        }
        if (!place->pointer || (!accesses.count && !place->is_compared && !is_stored_anywhere(trace, place)))
            continue;
        Transfer *transfer = plan_place(region, trace, place, &plan);
        transfer->kind = CONTAINS(kinds, place) ? kind_of(&kinds, place) : -1;
        PUSH(plan.transfers, transfer);
    }
    EACH (sharing, sharings)
        if (sharing->role == PRIVATE && !is_scalar(sharing->variable->type) &&
            (sharing->keeps_last || sharing->starts_as_outer))
            PUSH(plan.transfers, plan_outer_copy(sharing));
    return plan;
}
