#include "analysis/sharing.h"

#include "analysis/footprint.h"
#include "analysis/liveness.h"
#include "analysis/scratch.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

enum { LARGEST_ARGUMENT = 256 };

const Sharing *sharing_of(Sharings sharings, const Var *variable)
{
    EACH (sharing, sharings)
        if (sharing->variable == variable)
            return sharing;
    return NULL;
}

Vars carried_variables(Sharings sharings)
{
    Vars carried = {0};
    EACH (sharing, sharings)
        if (sharing->is_carried)
            PUSH(carried, sharing->variable);
    return carried;
}

const Scan *scan_in(Sharings sharings)
{
    EACH (sharing, sharings)
        if (sharing->scan)
            return sharing->scan;
    return NULL;
}

bool has_ordered_reduction(Sharings sharings)
{
    EACH (sharing, sharings)
        if (sharing->fold == FOLD_FUNCTION)
            return true;
    return false;
}

bool leads_selection(const Sharing *sharing)
{
    return sharing->selection && sharing->selection->variables.items[0] == sharing->variable;
}

static const Operand *clause_for(const Construct *construct, const Var *variable, ClauseKind kind)
{
    for (size_t i = 0; i < construct->operands.count; i++) {
        const Operand *operand = &construct->operands.items[i];
        if (operand->clause->kind == kind && named_variable(operand->base) == variable)
            return operand;
    }
    return NULL;
}

static Place *place_named(const Trace *trace, const Var *variable)
{
    EACH (place, trace->places)
        if (place->kind == PLACE_VARIABLE && place->variable == variable)
            return place;
    return NULL;
}

static const Access *first_access(Accesses accesses, bool writes, bool is_update)
{
    EACH (access, accesses)
        if (access->writes == writes && (access->update != NULL) == is_update)
            return access;
    return NULL;
}

static void report_carried(const Construct *construct, const Var *variable, Accesses accesses, Objection no_scan)
{
    const Access *read = first_access(accesses, false, false), *write = first_access(accesses, true, false);
    read = read ? read : first_access(accesses, false, true);
    write = write ? write : first_access(accesses, true, true);
    error_at(read ? read->expr->where : construct->where, "iterations of this loop depend on each other through '%s'",
             variable->name);
    if (write)
        note_at(write->expr->where, "it is read there after an earlier iteration has written it here");
    note_at(no_scan.where.file ? no_scan.where : construct->where, "%s", no_scan.message);
    advise(construct->where,
           "if each iteration sets '%s' before using it, add 'private(%s)'; otherwise write it as a "
           "reduction, a selection or a scan, or remove this directive",
           variable->name, variable->name);
}

// Whether the accesses are all to updates of the whole variable with one fold. They are then collected.
static bool read_reduction(Accesses accesses, Sharing *sharing)
{
    EACH (access, accesses)
        if (!is_same_fold(access->update, accesses.items[0]->update) ||
            !same_type(access->update->target->type, sharing->variable->type) ||
            (access->update->fold == FOLD_FUNCTION && !named_variable(access->update->target)) ||
            (!is_scalar(sharing->variable->type) && holds_pointers(sharing->variable->type)))
            return false;
    EACH (access, accesses)
        if (access->writes) {
            sharing->role = REDUCTION;
            sharing->fold = access->update->fold;
            PUSH(sharing->updates, access->update);
        }
    return sharing->role == REDUCTION;
}

static void check_operator(const Operand *clause, const Sharing *sharing, Accesses accesses)
{
    const char *spelling = clause->clause->word.text;
    EACH (access, accesses)
        if (access->update && fold_named(spelling) && !equal(fold_spelling(access->update->fold), spelling))
            error_at(access->update->statement->where,
                     "'%s' is declared as a '%s' reduction, but is updated with another operator",
                     sharing->variable->name, spelling);
}

static void share_scalar(const Region *region, const Trace *trace, const Loop *outer, Place *place, Sharing *sharing)
{
    const Construct *construct = region->construct;
    Var *variable = sharing->variable;
    Accesses accesses = accesses_to(trace, place);
    const Operand *reduction = clause_for(construct, variable, CLAUSE_REDUCTION);
    int modifiers = private_modifiers(construct, variable);
    bool is_counter = variable == region->written.counter, is_private = modifiers >= 0 && !(modifiers & MODIFIER_FIRST);
    if (!CONTAINS(outer->assigned, place) && !is_counter)
        return;
    if (construct->is_serial && is_arithmetic(variable->type) &&
        (CONTAINS(outer->carried, place) || is_needed_after(region, variable))) {
        sharing->role = SHARED_MEMORY;
        return;
    }
    EACH (access, accesses)
        if (access->is_atomic && !is_private) {
            sharing->role = SHARED_MEMORY;
            return;
        }
    if (reduction)
        check_operator(reduction, sharing, accesses);
    if (!construct->is_serial && read_reduction(accesses, sharing)) {
        sharing->is_declared = reduction;
        if (is_private && is_needed_after(region, variable))
            error_at(construct->where, "'%s' is declared private, but the loop accumulates into it", variable->name);
        return;
    }
    sharing->role = PRIVATE;
    sharing->is_declared = is_private;
    sharing->keeps_last = !is_counter && is_needed_after(region, variable);
    sharing->is_carried = CONTAINS(outer->carried, place) && !is_counter && !is_private;
    EACH (loop, trace->loops)
        if (CONTAINS(loop->assigned, place) && !CONTAINS(loop->sometimes_kept, place))
            PUSH(sharing->always_assigned_in, loop->statement);
    EACH (access, accesses)
        if (access->writes)
            PUSH(sharing->writes, access);
}

static void share_aggregate(const Region *region, const Trace *trace, const Loop *outer, Place *place, Sharing *sharing)
{
    const Construct *construct = region->construct;
    Var *variable = sharing->variable;
    Accesses accesses = accesses_to(trace, place);
    bool is_written = false, is_read = false, is_always_written = false;
    EACH (access, accesses) {
        is_written |= access->writes;
        is_read |= !access->writes;
        is_always_written |= access->writes && is_unguarded(access);
    }
    const Type *type = variable->type;
    if (!is_written) {
        bool is_small =
            type->kind == TYPE_RECORD && type->size <= LARGEST_ARGUMENT && !holds_pointers(type) && !place->is_compared;
        sharing->role = is_small ? SHARED_VALUE : SHARED_MEMORY;
        return;
    }
    if (construct->is_serial || (type->kind == TYPE_RECORD && read_reduction(accesses, sharing)))
        return;
    bool is_needed_outside =
        private_modifiers(construct, variable) != MODIFIER_NOT_LAST && is_used_outside(construct, variable);
    sharing->is_declared = clause_for(construct, variable, CLAUSE_PRIVATE) && type->size;
    if (!sharing->is_declared &&
        !((is_read || is_always_written) && is_scratch(accesses, outer, construct->is_inferred) &&
          !(holds_pointers(type) && is_needed_outside)))
        return;
    sharing->role = PRIVATE;
    sharing->starts_as_outer = is_needed_outside;
    sharing->keeps_last = is_needed_after(region, variable);
    if (sharing->keeps_last && !is_always_written) {
        sharing->keeps_last = false;
        if (!sharing->is_declared) {
            error_at(accesses.items[0]->expr->where,
                     "only some iterations fill the scratch variable '%s', and it may be read after the loop",
                     variable->name);
            advise(construct->where, "if its last contents do not matter, add 'private(%s)'", variable->name);
        }
    }
}

// A selection claims all its variables, whatever each would be by itself.
static void find_selections(const Trace *trace, const Loop *outer, Sharings sharings)
{
    EACH (seed, sharings) {
        Place *place = place_named(trace, seed->variable);
        Accesses accesses = place && !seed->selection ? accesses_to(trace, place) : (Accesses){0};
        bool may_be_held = first_access(accesses, false, false) && first_access(accesses, true, false) &&
                           (CONTAINS(outer->carried, place) || seed->variable->type->kind == TYPE_RECORD);
        const Selection *selection = may_be_held ? match_selection(trace, outer, seed->variable) : NULL;
        EACH (sharing, sharings)
            if (selection && CONTAINS(selection->variables, sharing->variable))
                *sharing = (Sharing){sharing->variable, SELECTED, .selection = selection};
    }
}

// A clause vouches for updates that have no form that we know, such as `s = 2 * (s / 2 + x)`.
static bool take_on_trust(const Construct *construct, Sharing *sharing, Accesses accesses)
{
    const Operand *clause = clause_for(construct, sharing->variable, CLAUSE_REDUCTION);
    if (!clause || !first_access(accesses, true, false))
        return false;
    const char *word = clause->clause->word.text, *name = sharing->variable->name;
    if (!fold_named(word)) {
        error_at(first_access(accesses, true, false)->expr->where,
                 "'%s' is reduced by '%s', but this does something else to it", name, word);
        advise(clause->where, "write each update as '%s = %s(%s, value)'", name, word, name);
    }
    *sharing = (Sharing){sharing->variable, REDUCTION, true, fold_named(word), .is_carried = true};
    return true;
}

static void find_scan(const Region *region, const Trace *trace, const Loop *outer, Sharings sharings)
{
    Vars carried = carried_variables(sharings);
    Objection objection = {0};
    const Scan *scan = carried.count ? match_scan(trace, outer, carried, &objection) : NULL;
    EACH (sharing, sharings) {
        if (!sharing->is_carried)
            continue;
        Accesses accesses = accesses_to(trace, place_named(trace, sharing->variable));
        if (!scan && !take_on_trust(region->construct, sharing, accesses))
            report_carried(region->construct, sharing->variable, accesses, objection);
        for (size_t i = 0; scan && i < scan->totals.count; i++) {
            const Total *total = scan->totals.items[i];
            if (total->variable != sharing->variable)
                continue;
            *sharing = (Sharing){total->variable, SCANNED, .fold = total->fold, .scan = scan, .is_carried = true};
            EACH (update, total->updates)
                PUSH(sharing->updates, update);
        }
    }
}

Sharings find_sharing(const Region *region, const Trace *trace)
{
    const Loop *outer = find_loop(trace, region->code.body);
    Sharings sharings = {0};
    EACH (variable, region->outside)
        PUSH(sharings, NEW(Sharing, variable, .role = is_scalar(variable->type) ? SHARED_VALUE : SHARED_MEMORY));
    if (!outer)
        return sharings;
    if (!region->construct->is_serial)
        find_selections(trace, outer, sharings);
    EACH (sharing, sharings) {
        Place *place = sharing->selection ? NULL : place_named(trace, sharing->variable);
        if (place)
            (is_scalar(sharing->variable->type) ? share_scalar : share_aggregate)(region, trace, outer, place, sharing);
    }
    find_scan(region, trace, outer, sharings);
    return sharings;
}
