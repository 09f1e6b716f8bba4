// The launcher's description of its arrays to the runtime.
#include "lower/lowering.h"

#include <string.h>

#include "analysis/spell.h"
#include "ir/walk.h"
#include "support/text.h"

const Transfer *transfer_of(const DataPlan *data, const Place *place, const Var *variable)
{
    // A window has a trace of its own, so its places are known by their pointers.
    EACH (transfer, data->transfers)
        if (place ? transfer->place && same_expression(transfer->pointer, place->pointer)
                  : transfer->variable == variable)
            return transfer;
    return NULL;
}

Expr *array_of_transfer(const Lowering *lowering, const Transfer *transfer)
{
    return make_variable(map_get(&lowering->arrays, transfer));
}

Expr *device_pointer(const Lowering *lowering, const Transfer *transfer, const Type *type)
{
    return make_cast(with_const(type, false), make_builtin(pointer_to(&void_type), "gpucc_device",
                                                           EXPRS(array_of_transfer(lowering, transfer))));
}

Expr *with_flag(Expr *flags, bool is_set, const char *name)
{
    Expr *flag = make_symbol(&unsigned_type, name);
    if (!is_set)
        return flags;
    return flags ? make_binary(OP_BIT_OR, flags, flag) : flag;
}

static bool is_call_of(const Expr *expr, const char *name)
{
    return expr->kind == EXPR_BUILTIN && strcmp(expr->call.name, name) == 0;
}

// Makes min(a, b, c) of min(min(a, b), c), and counts the calls.
static bool flatten_extremes(Expr *expr, void *calls)
{
    if (!is_call_of(expr, "gpucc_min") && !is_call_of(expr, "gpucc_max"))
        return true;
    Exprs operands = {0}, pending = EXPRS(expr);
    while (pending.count) {
        Expr *next = pending.items[--pending.count];
        if (!is_call_of(next, expr->call.name))
            PUSH(operands, next);
        else
            for (size_t i = next->call.arguments.count; i-- > 0;)
                PUSH(pending, next->call.arguments.items[i]);
    }
    expr->call.arguments = operands;
    *(size_t *)calls += operands.count - 1;
    return true;
}

// A long bound gets a name and a line of its own.
static Expr *spell_bound(Stmts *code, const char *name, const Term *term)
{
    Expr *bound = spell_term(term);
    size_t choices = 0;
    walk_expr(bound, &(Visitor){.expr = flatten_extremes, .context = &choices});
    return choices > 1 ? make_variable(define(code, NULL, name, &long_long_type, bound)) : bound;
}

static Stmt *describe_range(Expr *array, Range range)
{
    Expr *how = with_flag(NULL, range.reads, "GPUCC_READ");
    how = with_flag(how, range.writes, range.overwrites ? "GPUCC_OVERWRITE" : "GPUCC_WRITE");
    how = with_flag(how, range.is_bound, "GPUCC_AT_MOST");
    Stmts code = {0};
    Stmt *access = call_builtin("gpucc_access_object", EXPRS(array, how));
    if (range.end) {
        Expr *first = spell_bound(&code, "first", range.first);
        access = call_builtin("gpucc_access", EXPRS(array, how, first, spell_bound(&code, "end", range.end)));
    }
    if (code.count) {
        PUSH(code, access);
        access = make_block(code);
    }
    return range.when == truth(true) ? access : make_if(spell_condition(range.when), access, NULL);
}

static Expr *initializer_of(const Type *type, Exprs values)
{
    Expr *initializer = NEW(Expr, .kind = EXPR_INITIALIZER, .type = type);
    EACH (value, values)
        PUSH(initializer->initializer, (InitialValue){(long long)value_at, NULL, value});
    return initializer;
}

Stmt *declare_static(const char *name, const Type *type, Exprs values)
{
    Var *variable = new_local(name, with_const(type, true));
    variable->kind = VAR_STATIC_LOCAL;
    return make_declaration(variable, initializer_of(type, values));
}

static Stmt *declare_links(const DataPlan *data)
{
    const Type *type = runtime_type("gpucc_link", NULL);
    Exprs rows = {0};
    EACH (link, data->links) {
        Expr *how = with_flag(with_flag(with_flag(NULL, link.reads, "GPUCC_READ"), link.writes, "GPUCC_WRITE"),
                              link.is_stored, "GPUCC_POINTER_STORED");
        PUSH(rows, initializer_of(type, EXPRS(make_string(link.name), make_integer(link.holder),
                                              make_integer(link.holder_size), make_integer(link.offset),
                                              make_integer(link.count), make_integer(link.stride),
                                              make_integer(link.target), make_integer(link.target_size), how)));
    }
    return commented("The pointers that the kernel follows or stores; gpucc.h describes the columns.",
                     declare_static("links", array_of(type, (long long)rows.count), rows));
}

static void describe_array(Lowering *lowering, const Transfer *transfer, Var *links, Stmts *code)
{
    const Type *type = pointer_to(runtime_type("gpucc_array", NULL));
    Expr *pointer = copy_expr(transfer->pointer, NULL);
    Expr *unit = make_integer(transfer->unit);
    if (is_arithmetic(pointer->type->element) && pointer->type->element->size == transfer->unit &&
        named_variable(pointer))
        unit = make_builtin(&size_type, "sizeof", EXPRS(make_dereference(copy_expr(pointer, NULL))));
    if (pointer->type->element->is_volatile || innermost_element(pointer->type->element)->is_volatile)
        pointer = make_cast(pointer_to(with_const(&void_type, true)), pointer);
    Expr *declared = make_builtin(type, "gpucc_declare",
                                  EXPRS(make_variable(lowering->region), make_string(transfer->name), pointer, unit));
    Var *array = define(
        code,
        lowering->arrays.count ? NULL : "Say what the kernel reads and writes, so that the runtime can move just that.",
        format("%s_array", identifier_from(transfer->name)), type, declared);
    map_put(&lowering->arrays, transfer, array);
    EACH (range, transfer->ranges)
        PUSH(*code, describe_range(make_variable(array), range));
    if (transfer->place && transfer->place->kind == PLACE_ATTACHED)
        PUSH(*code, call_builtin("gpucc_attach",
                                 EXPRS(make_variable(array), make_address(copy_expr(transfer->pointer, NULL)))));
    if (transfer->kind >= 0)
        PUSH(*code, call_builtin("gpucc_follow", EXPRS(make_variable(array), make_integer(transfer->kind),
                                                       make_variable(links), make_integer(links->type->length))));
}

Stmts lower_transfers(Lowering *lowering)
{
    const DataPlan *data = &lowering->plan->data;
    Stmts code = {0};
    if (data->needs_tracker || lowering->rehearsal)
        PUSH(code, commented("The subscripts do not give every extent, so the runtime must know what malloc gave.",
                             call_builtin("gpucc_track_allocations", (Exprs){0})));
    if (data->links.count)
        PUSH(code, declare_links(data));
    Var *links = data->links.count ? LAST(code)->declaration.variable : NULL;
    EACH (transfer, data->transfers)
        describe_array(lowering, transfer, links, &code);
    EACH (transfer, data->transfers)
        EACH (other, data->transfers)
            if (transfer->place && CONTAINS(transfer->place->relatives, other->place))
                PUSH(code, call_builtin("gpucc_same_object", EXPRS(array_of_transfer(lowering, transfer),
                                                                   array_of_transfer(lowering, other))));
    if (lowering->account)
        PUSH(code, weigh_copies(lowering));
    if (lowering->rehearsal) {
        EACH (transfer, data->transfers)
            PUSH(code, describe_for_check(lowering, transfer));
        append_statements(&code, lowering->rehearsal->before_upload);
    }
    append_statements(&code, describe_split(lowering));
    PUSH(code, call_builtin("gpucc_upload", EXPRS(make_variable(lowering->region))));
    return code;
}

static bool is_variable(const Transfer *transfer)
{
    return !transfer->place || transfer->place->kind == PLACE_VARIABLE;
}

static Expr *as_address(const Transfer *transfer)
{
    return make_cast(pointer_to(with_const(&void_type, true)), copy_expr(transfer->pointer, NULL));
}

static Expr *differ(const Transfer *a, const Transfer *b)
{
    return same_type(a->pointer->type, b->pointer->type)
               ? make_binary(OP_NOT_EQUAL, copy_expr(a->pointer, NULL), copy_expr(b->pointer, NULL))
               : make_binary(OP_NOT_EQUAL, as_address(a), as_address(b));
}

// Two arrays need one test, not two, if all that is accessed of the first is written.
static bool mirrors_earlier_pair(const Transfer *written, const Transfer *other, bool is_other_earlier)
{
    EACH (range, other->ranges)
        if (!range.writes)
            return false;
    return is_other_earlier && other->is_written && other->place && written->ranges.count &&
           CONTAINS(written->twins, other) == CONTAINS(other->twins, written);
}

Expr *arrays_overlap(const Lowering *lowering, const Transfer *only)
{
    const DataPlan *data = &lowering->plan->data;
    Expr *any = NULL;
    EACH (written, data->transfers) {
        Expr *shared = NULL;
        EACH (other, data->transfers) {
            bool is_for_links = other == written;
            if (!written->is_written || (only && written != only) || !written->place || !other->ranges.count ||
                (is_for_links ? !data->links.count : is_variable(written) && is_variable(other)) ||
                (!only && mirrors_earlier_pair(written, other, other_at < written_at)))
                continue;
            Expr *array =
                is_for_links ? make_symbol(pointer_to(&void_type), "nullptr") : array_of_transfer(lowering, other);
            if (shared && !CONTAINS(written->twins, other)) {
                PUSH(shared->call.arguments, array);
                continue;
            }
            Expr *test = make_builtin(&int_type, "gpucc_overlap", EXPRS(array_of_transfer(lowering, written), array));
            if (CONTAINS(written->twins, other))
                test = make_conjunction(differ(written, other), test);
            else
                shared = test;
            any = any ? make_binary(OP_OR, any, test) : test;
        }
    }
    return any;
}

Expr *twins_differ(const Lowering *lowering)
{
    Expr *all = NULL;
    EACH (written, lowering->plan->data.transfers)
        EACH (other, lowering->plan->data.transfers)
            if (CONTAINS(written->twins, other) && (!is_variable(written) || !is_variable(other)) &&
                !mirrors_earlier_pair(written, other, other_at < written_at))
                all = make_conjunction(all, differ(written, other));
    return all;
}
