// Places, and loading from and storing to them. Scalars in variables are followed exactly, as cells. Of other memory
// the tracer knows only where the pointers in it lead, and whether the code writes it.
#include "analysis/tracer.h"

#include <limits.h>

#include "ir/build.h"
#include "ir/walk.h"
#include "support/text.h"

enum { MAX_LEAVES = 32, MAX_LISTED_ELEMENTS = 8 };

// ---- Places ----

const void *key_of(const void *a, const void *b, const void *c)
{
    const void *parts[] = {a, b, c};
    return intern_bytes((const void *)parts, sizeof parts);
}

static Place *find_place(Tracer *tracer, const void *key, Place pattern)
{
    Place *place = map_get(&tracer->known, key);
    if (!place) {
        place = arena_copy(&pattern, sizeof pattern);
        map_put(&tracer->known, key, place);
    }
    if (is_shared(place))
        PUSH_UNIQUE(tracer->trace->places, place);
    return place;
}

static const void *local_key(const Tracer *tracer, const Var *variable)
{
    return key_of(variable, tracer->activation->frame, NULL);
}

Place *place_of(Tracer *tracer, Var *variable)
{
    Place *place = map_get(&tracer->known, local_key(tracer, variable));
    if (place)
        return place;
    if (!map_get(&tracer->known, variable)) {
        PlaceKind kind = CONTAINS(tracer->options->privates, variable) ? PLACE_LOCAL : PLACE_VARIABLE;
        Expr *name = make_variable(variable);
        return find_place(
            tracer, variable,
            (Place){variable->kind == VAR_CONSTANT ? PLACE_CONSTANT : kind, variable->name, variable,
                    variable->type->kind == TYPE_ARRAY ? convert(decayed(variable->type), name) : make_address(name),
                    innermost_element(variable->type),
                    .table = variable->kind == VAR_CONSTANT ? variable->value : NULL});
    }
    return find_place(tracer, variable, (Place){0});
}

Place *constant_place(Tracer *tracer)
{
    return find_place(tracer, &char_type, (Place){PLACE_CONSTANT, "a string", .element = &char_type});
}

Place *unknown_place(Tracer *tracer)
{
    return find_place(tracer, &void_type, (Place){PLACE_UNKNOWN, "memory", .element = &char_type});
}

Value pointer_into(Place *place)
{
    Value value = {.term = constant(0)};
    PUSH(value.places, place);
    return value;
}

Places union_of(Places a, Places b)
{
    a.capacity = a.count; // Values share their lists, so a push must copy.
    EACH (place, b)
        PUSH_UNIQUE(a, place);
    return a;
}

Places stored_in(Place *place)
{
    place->is_stored_read = true;
    return place->stored;
}

static bool is_data_pointer(const Type *type)
{
    return type->kind == TYPE_POINTER && holds_pointers(type);
}

static Atom with_range(Atom atom, const Type *type)
{
    if (is_integer(type) && type->size < int_type.size) {
        long long count = type->kind == TYPE_BOOL ? 2 : 1LL << CHAR_BIT * type->size;
        atom.low = constant(type->is_signed ? -count / 2 : 0);
        atom.high = plus(atom.low, count - 1);
    } else if (is_integer(type) && !type->is_signed) {
        atom.low = constant(0);
    }
    return atom;
}

// ---- Structs as lists of scalars ----

static void list_leaves(Value *list, Leaf part)
{
    const Type *type = part.type;
    if (list->leaves.count >= MAX_LEAVES && !holds_pointers(type))
        return;
    if (type->kind == TYPE_RECORD) {
        EACH (field, type->record->fields)
            if (!field->bit_width)
                list_leaves(
                    list,
                    (Leaf){part.offset < 0 ? -1 : part.offset + field->bit_offset / 8, field->type, type, field, {0}});
    } else if (type->kind == TYPE_ARRAY) {
        bool is_short = type->length >= 0 && type->length <= MAX_LISTED_ELEMENTS && part.offset >= 0;
        for (long long i = 0; i < (is_short ? type->length : holds_pointers(type)); i++)
            list_leaves(
                list,
                (Leaf){is_short ? part.offset + i * type->element->size : -1, type->element, type->element, NULL, {0}});
    } else if (is_data_pointer(type) || (is_integer(type) && part.offset >= 0)) {
        PUSH(list->leaves, part);
    }
}

Value unknown_value(const Type *type, Places places)
{
    Atom range = with_range((Atom){0}, type);
    Value value = {unknown_term(range.low, range.high), .places = places};
    if (type->kind != TYPE_RECORD && type->kind != TYPE_ARRAY)
        return value;
    list_leaves(&value, (Leaf){0, type, type, NULL, {0}});
    for (size_t i = 0; i < value.leaves.count; i++)
        value.leaves.items[i].value = unknown_value(value.leaves.items[i].type, places);
    return value;
}

static Address address_of_leaf(Address whole, const Leaf *leaf)
{
    whole.pointer.term = leaf->offset < 0 ? unknown_term(NULL, NULL) : plus(whole.pointer.term, leaf->offset);
    whole.type = leaf->type;
    whole.holder = leaf->holder;
    whole.field = leaf->field;
    return whole;
}

// ---- Recording ----

static void record(Tracer *tracer, Address address, const Term *size, bool writes, bool is_exact, const Term *stored)
{
    if (tracer->rehearsing)
        return;
    bool is_bit_field = address.field && address.field->bit_width;
    const Update *update =
        tracer->update && same_expression(tracer->update->target, address.expr) ? tracer->update : NULL;
    Places places = address.pointer.places.count ? address.pointer.places : pointer_into(unknown_place(tracer)).places;
    EACH (place, places)
        if (is_shared(place) || (place->kind == PLACE_LOCAL && (!is_scalar_variable(place) || update)))
            PUSH(tracer->trace->accesses, NEW(Access, place, address.expr, writes, address.pointer.term,
                                              is_bit_field ? constant(address.holder->size) : size,
                                              is_exact && places.count == 1 && !is_bit_field, stored, address.element,
                                              address.element_offset, update, tracer->state.path, tracer->loop,
                                              tracer->activation->frame, tracer->is_atomic, address.subscript));
}

static void add_link(Tracer *tracer, Link link)
{
    EACH (known, tracer->trace->links)
        if (known->from == link.from && known->to == link.to && known->field == link.field &&
            known->is_stored == link.is_stored && same_type(known->holder, link.holder))
            return;
    PUSH(tracer->trace->links, arena_copy(&link, sizeof link));
}

// ---- Loading ----

Value initial_value(Tracer *tracer, Place *place)
{
    Var *variable = place->variable;
    if (!is_data_pointer(variable->type))
        return (Value){.term = variable_term(variable)};
    return pointer_into(find_place(tracer, key_of(variable, variable, NULL),
                                   (Place){PLACE_POINTEE, variable->name, variable, make_variable(variable),
                                           innermost_element(variable->type->element), .parent = NULL}));
}

static void widen_to_table(const Expr *value, Atom *atom)
{
    const Expr *number = without_implicit_casts((Expr *)value);
    bool is_negated = number->kind == EXPR_UNARY && number->unary.op == OP_NEGATE && value->type->is_signed;
    number = is_negated ? without_implicit_casts(number->unary.operand) : number;
    if (value->kind == EXPR_INITIALIZER) {
        EACH (item, value->initializer)
            widen_to_table(item.value, atom);
    } else if (number->kind == EXPR_INTEGER && number->constant.integer >= -SCHAR_MAX &&
               number->constant.integer <= SCHAR_MAX && (number->constant.integer >= 0 || value->type->is_signed)) {
        const Term *term = constant(is_negated ? -number->constant.integer : number->constant.integer);
        atom->low = combine(ATOM_MIN, atom->low, term);
        atom->high = combine(ATOM_MAX, atom->high, term);
    } else {
        atom->low = atom->high = NULL;
    }
}

// A table of small integers, such as the offsets of a pixel's neighbours, bounds what is read from it.
static Value load_from_table(Tracer *tracer, Place *place, Address address)
{
    if (!is_integer(address.type) || !place->table || !same_type(address.type, place->element))
        return unknown_value(address.type,
                             is_data_pointer(address.type) ? pointer_into(constant_place(tracer)).places : (Places){0});
    const Expr *table = without_implicit_casts((Expr *)place->table);
    if (table->kind == EXPR_INTEGER && same_type(table->type, address.type))
        return (Value){.term = constant(table->constant.integer)};
    Atom atom = {ATOM_LOAD, .a = address.pointer.term, .spelling = address.expr, .low = constant(0),
                 .high = constant(0)};
    widen_to_table(place->table, &atom);
    if (!atom.low || is_invariant(atom.a))
        return atom.low ? (Value){.term = unknown_term(atom.low, atom.high)} : unknown_value(address.type, (Places){0});
    return (Value){.term = atom_like(atom, place)};
}

static Cell *find_cell(State *state, const Place *place, const Term *offset, const Type *type)
{
    for (size_t i = 0; is_constant(offset) && i < state->cells.count; i++) {
        Cell *cell = &state->cells.items[i];
        if (cell->place == place && cell->offset == constant_part(offset) && same_type(cell->type, type))
            return cell;
    }
    return NULL;
}

Cell *whole_cell(State *state, Place *place)
{
    return find_cell(state, place, constant(0), place->variable->type);
}

static void note_read(Tracer *tracer, Place *place)
{
    const Cell *cell = is_scalar_variable(place) ? whole_cell(&tracer->state, place) : NULL;
    for (Loop *loop = tracer->loop; cell && loop; loop = loop->outer)
        if (cell->stale >> loop->depth % 64 & 1)
            PUSH_UNIQUE(loop->carried, place);
}

static Value load_from_variable(Tracer *tracer, Place *place, Address address)
{
    note_read(tracer, place);
    const Cell *cell = find_cell(&tracer->state, place, address.pointer.term, address.type);
    if (cell)
        return cell->value;
    if (place->kind == PLACE_VARIABLE && same_type(address.type, place->variable->type) &&
        !whole_cell(&tracer->state, place))
        return initial_value(tracer, place);
    if (place->table && is_integer(address.type))
        return load_from_table(tracer, place, address);
    return unknown_value(address.type,
                         address.type->size == (long long)sizeof(void *) ? stored_in(place) : (Places){0});
}

static bool may_be_written(Tracer *tracer, Place *place, Address address)
{
    place->is_relied_on = true;
    if (place->is_written_whole ||
        (address.field ? CONTAINS(place->written_fields, address.field) : place->written_fields.count))
        return true;
    return tracer->options->is_host && (CONTAINS(tracer->written_fields, address.field) ||
                                        (tracer->writes_pointers && is_data_pointer(address.type)));
}

// A recursive type leads back to the place that the same field first led to.
static Place *linked_place(Tracer *tracer, Place *from, Address address)
{
    const Type *target = innermost_element(address.type->element);
    Place *to = from;
    while (to && !(to->kind == PLACE_LINKED && to->field == address.field && same_type(to->element, target)))
        to = to->parent;
    if (!to) {
        const char *name =
            address.field ? format("%s->%s", from->name, address.field->name) : format("%s[]", from->name);
        const void *shape = address.field ? (const void *)address.field : constant(target->size);
        to = find_place(tracer, key_of(from, shape, from),
                        (Place){PLACE_LINKED, name, .element = target, .parent = from, .field = address.field});
    }
    add_link(tracer, (Link){from, to, address.holder, address.field, false});
    return to;
}

static const char *name_of_object(const Expr *object)
{
    object = without_implicit_casts((Expr *)object);
    if (object->kind == EXPR_MEMBER && object->member.object->kind == EXPR_DEREFERENCE)
        return format("%s->%s", name_of_object(object->member.object->unary.operand), object->member.field->name);
    if (object->kind == EXPR_MEMBER)
        return format("%s.%s", name_of_object(object->member.object), object->member.field->name);
    if (object->kind == EXPR_INDEX)
        return format("%s[]", name_of_object(object->binary.left));
    return object->kind == EXPR_VARIABLE ? object->variable->name : name_of_object(object->unary.operand);
}

// After `if (k < count)`, rows[k] may not exist, so the host must not read it before the loop.
static bool is_subscript_tested(const Tracer *tracer, const Term *offset)
{
    for (const Path *path = tracer->state.path; path && is_invariant(offset); path = path->before) {
        const Term *test =
            path->kind == STEP_GUARD && path->condition->kind == CONDITION_NONNEGATIVE ? path->condition->term : NULL;
        for (size_t i = 0; is_invariant(test) && i < offset->count; i++)
            if (offset->monomials[i].atoms[0] && depends_on(test, offset->monomials[i].atoms[0]))
                return true;
    }
    return false;
}

static Value load_from_memory(Tracer *tracer, Place *place, Address address)
{
    const Term *offset = address.pointer.term;
    bool is_steady =
        place->kind != PLACE_UNKNOWN && !address.type->is_volatile && !may_be_written(tracer, place, address);
    Expr *spelling =
        is_steady && !is_subscript_tested(tracer, offset) ? spell_object(place, offset, address.type) : NULL;
    if (spelling && is_data_pointer(address.type))
        return pointer_into(
            find_place(tracer, key_of(place, offset, NULL),
                       (Place){PLACE_ATTACHED, name_of_object(spelling), .pointer = spelling,
                               .element = innermost_element(address.type->element), .parent = place, .slot = offset}));
    Value value = {0};
    if (spelling || (is_steady && !is_invariant(offset))) {
        value.term = atom_like(
            with_range((Atom){ATOM_LOAD, .a = offset, .type = address.type, .spelling = spelling}, address.type),
            place);
    } else {
        Atom *atom = new_source(ATOM_UNKNOWN);
        *atom = with_range(*atom, address.type);
        atom->origin.on_loads = true;
        value.term = term_of(atom);
    }
    if (is_data_pointer(address.type)) {
        Place *target = place->kind == PLACE_UNKNOWN ? place : linked_place(tracer, place, address);
        value.places = union_of(pointer_into(target).places, stored_in(place));
    }
    return value;
}

static bool has_cells(const Place *place)
{
    return place->kind == PLACE_LOCAL || is_scalar_variable(place);
}

static Value load_scalar(Tracer *tracer, Address address)
{
    Value result = {0};
    EACH (place, address.pointer.places) {
        Value value = {0};
        if (place->kind == PLACE_CONSTANT)
            value = load_from_table(tracer, place, address);
        else
            value = (has_cells(place) ? load_from_variable : load_from_memory)(tracer, place, address);
        result = place_at ? (Value){choice(unknown_condition(), result.term, value.term),
                                    .places = union_of(result.places, value.places)}
                          : value;
    }
    return result.term && !(address.field && address.field->bit_width) ? result
                                                                       : unknown_value(address.type, (Places){0});
}

Value load(Tracer *tracer, Address address)
{
    tracer->trace->is_opaque |= address.type->is_volatile && tracer->options->is_host;
    record(tracer, address, constant(address.type->size), false, true, NULL);
    if (address.type->kind != TYPE_RECORD)
        return load_scalar(tracer, address);
    Value value = unknown_value(address.type, (Places){0});
    for (size_t i = 0; i < value.leaves.count; i++)
        value.leaves.items[i].value = load_scalar(tracer, address_of_leaf(address, &value.leaves.items[i]));
    return value;
}

// ---- Storing ----

static void note_stored(Tracer *tracer, Place *place, Places targets)
{
    size_t before = place->stored.count;
    place->stored = union_of(place->stored, targets);
    tracer->has_learnt |= place->stored.count > before && place->is_stored_read;
}

static void note_assigned(Tracer *tracer, Place *place)
{
    tracer->has_learnt |= !place->is_reassigned && tracer->activation->backward_labels.count;
    place->is_reassigned = true;
    for (Loop *loop = tracer->loop; loop && loop->depth > place->loop_depth; loop = loop->outer)
        PUSH_UNIQUE(loop->assigned, place);
    if (place->kind == PLACE_VARIABLE && !whole_cell(&tracer->state, place)) {
        Value first = initial_value(tracer, place);
        note_stored(tracer, place, first.places);
        PUSH(tracer->state.cells, (Cell){place, 0, place->variable->type, first, 0});
    }
}

static void note_written(Tracer *tracer, Place *place, Address address)
{
    bool by_field = address.field && !address.holder->record->is_union && is_scalar(address.type);
    bool is_new = by_field ? !CONTAINS(place->written_fields, address.field) : !place->is_written_whole;
    // An array in a struct does not reach the struct's other fields.
    Expr *object = address.expr->kind == EXPR_INDEX ? without_implicit_casts(address.expr->binary.left) : NULL;
    if (object && object->kind == EXPR_MEMBER && object->type->kind == TYPE_ARRAY && is_scalar(address.type) &&
        !object->member.object->type->record->is_union) {
        by_field = true;
        address.field = object->member.field;
        is_new = !CONTAINS(place->written_fields, address.field);
    }
    if (by_field) {
        PUSH_UNIQUE(place->written_fields, address.field);
        PUSH_UNIQUE(tracer->written_fields, address.field);
    } else {
        place->is_written_whole = true;
        tracer->writes_pointers |= holds_pointers(address.type);
    }
    tracer->has_learnt |= is_new && (place->is_relied_on || tracer->options->is_host);
}

// Drops what is known of these bytes; with no size, of the whole place.
static void blur_cells(Tracer *tracer, Place *place, const Term *offset, long long size)
{
    size_t kept = 0;
    EACH (cell, tracer->state.cells) {
        bool is_hit =
            cell.place == place &&
            (!size || !is_constant(offset) ||
             (constant_part(offset) < cell.offset + cell.type->size && cell.offset < constant_part(offset) + size));
        if (is_hit && is_scalar_variable(place))
            cell.value = unknown_value(cell.type, stored_in(place));
        if (!is_hit || is_scalar_variable(place))
            tracer->state.cells.items[kept++] = cell;
    }
    tracer->state.cells.count = kept;
}

void forget(Tracer *tracer, Place *place)
{
    note_assigned(tracer, place);
    blur_cells(tracer, place, NULL, 0);
}

void forget_escaped(Tracer *tracer)
{
    State before = copy_state(tracer->state);
    EACH (cell, before.cells)
        if (cell.place->is_escaped) {
            note_read(tracer, cell.place);
            forget(tracer, cell.place);
        }
}

static void set_cell(Tracer *tracer, Place *place, Address address, Value value)
{
    if (address.pointer.places.count > 1 || !is_constant(address.pointer.term) ||
        (address.field && address.field->bit_width))
        return;
    Cell cell = {place, constant_part(address.pointer.term), address.type, value, 0};
    Cell *known = find_cell(&tracer->state, place, address.pointer.term, address.type);
    if (known)
        *known = cell;
    else if (place->kind == PLACE_LOCAL && (is_scalar_variable(place) ? same_type(address.type, place->variable->type)
                                                                      : address.type->kind != TYPE_FLOAT))
        PUSH(tracer->state.cells, cell);
}

static void store_scalar(Tracer *tracer, Place *place, Address address, Value value)
{
    note_stored(tracer, place, value.places);
    if (has_cells(place))
        set_cell(tracer, place, address, value);
    else if (is_data_pointer(address.type))
        add_link(tracer, (Link){place, NULL, address.holder, address.field, true});
}

static void store_into(Tracer *tracer, Place *place, Address address, Value value)
{
    if (is_scalar(address.type))
        store_scalar(tracer, place, address, value);
    EACH (leaf, value.leaves)
        store_scalar(tracer, place, address_of_leaf(address, &leaf), leaf.value);
}

static void overwrite(Tracer *tracer, Place *place, Address address, long long size)
{
    if (has_cells(place)) {
        note_assigned(tracer, place);
        blur_cells(tracer, place, address.pointer.term, address.field && address.field->bit_width ? 0 : size);
    } else {
        note_written(tracer, place, address);
    }
}

void store(Tracer *tracer, Address address, Value value)
{
    tracer->trace->is_opaque |= address.type->is_volatile && tracer->options->is_host;
    record(tracer, address, constant(address.type->size), true, true, value.term);
    EACH (place, address.pointer.places) {
        overwrite(tracer, place, address, address.type->size);
        store_into(tracer, place, address, value);
    }
}

void touch(Tracer *tracer, Expr *call, Value pointer, const Term *size, bool writes, bool is_exact)
{
    Address address = {pointer, &char_type, &char_type, .expr = call};
    if (!pointer.places.count && !pointer.term->count)
        return;
    record(tracer, address, size, writes, is_exact, NULL);
    EACH (place, pointer.places) {
        if (!writes) {
            note_read(tracer, place);
            continue;
        }
        overwrite(tracer, place, address, 0);
        Cell *cell = is_scalar_variable(place) ? whole_cell(&tracer->state, place) : NULL;
        if (cell && is_exact && pointer.places.count == 1 && size == constant(cell->type->size))
            cell->stale = 0;
    }
}

void leave_scope(Tracer *tracer, Var *variable)
{
    const Place *place = map_get(&tracer->known, local_key(tracer, variable));
    size_t kept = 0;
    EACH (cell, tracer->state.cells)
        if (cell.place != place)
            tracer->state.cells.items[kept++] = cell;
    tracer->state.cells.count = kept;
}

void declare(Tracer *tracer, Var *variable, const Value *value)
{
    Place *place =
        find_place(tracer, local_key(tracer, variable),
                   (Place){PLACE_LOCAL, variable->name, variable, .element = innermost_element(variable->type)});
    place->loop_depth = tracer->loop ? tracer->loop->depth : 0;
    leave_scope(tracer, variable);
    Address address = {pointer_into(place), variable->type, variable->type, .expr = NULL};
    if (value || is_scalar(variable->type))
        store_into(tracer, place, address, value ? *value : unknown_value(variable->type, (Places){0}));
}
