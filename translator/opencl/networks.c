// The networks of gpucc_sort.h and gpucc_box_rank.h, spelt out, as OpenCL C cannot work one out while it compiles.
#include "opencl/passes.h"

#include "ir/walk.h"

// A value: one that is loaded, or else the lesser or the greater of two others.
typedef struct Wire {
    const struct Wire *a, *b;
    bool is_greater, is_used;
    int place;
    Var *variable;
} Wire;

typedef LIST(Wire *) Wires;

typedef struct {
    Wires all; // each after those that it needs
    const RankRequest *request;
    LIST(Wires) rows;
    Wires results;
} Builder;

// ---- Sorted lists ----

static Wire *new_wire(Builder *builder, Wire wire)
{
    PUSH(builder->all, arena_copy(&wire, sizeof wire));
    return LAST(builder->all);
}

static Wires slice(Wires list, size_t first, size_t end, size_t step)
{
    Wires part = {0};
    for (size_t at = first; at < end; at += step)
        PUSH(part, list.items[at]);
    return part;
}

static void order(Builder *builder, Wires *list, const Wire *a, const Wire *b)
{
    PUSH(*list, new_wire(builder, (Wire){a, b, .is_greater = false}));
    PUSH(*list, new_wire(builder, (Wire){a, b, .is_greater = true}));
}

// Batcher's odd-even merge.
static Wires merge(Builder *builder, Wires a, Wires b)
{
    Wires all = {0};
    if (!a.count || !b.count)
        return a.count ? a : b;
    if (a.count == 1 && b.count == 1) {
        order(builder, &all, a.items[0], b.items[0]);
        return all;
    }
    Wires even = merge(builder, slice(a, 0, a.count, 2), slice(b, 0, b.count, 2));
    Wires odd = merge(builder, slice(a, 1, a.count, 2), slice(b, 1, b.count, 2));
    PUSH(all, even.items[0]);
    for (size_t i = 0; i < (a.count + b.count - 1) / 2; i++)
        order(builder, &all, odd.items[i], even.items[i + 1]);
    if (all.count < a.count + b.count)
        PUSH(all, a.count % 2 ? LAST(even) : LAST(odd));
    return all;
}

static Wires sorted(Builder *builder, int first, int count)
{
    Wires one = {0};
    if (count > 1) {
        Wires earlier = sorted(builder, first, count / 2);
        return merge(builder, earlier, sorted(builder, first + count / 2, count - count / 2));
    }
    PUSH(one, new_wire(builder, (Wire){.place = first}));
    return one;
}

static Wires merged_rows(Builder *builder, int first, int count)
{
    if (count == 1)
        return builder->rows.items[first];
    Wires earlier = merged_rows(builder, first, count / 2);
    return merge(builder, earlier, merged_rows(builder, first + count / 2, count - count / 2));
}

// Finds the rank in `count` boxes from the `first`. `common` has the candidates from the rows that they all hold, and
// `rank` counts from the first of those.
static void select_rank(Builder *builder, Wire **results, int first, int count, int rank, Wires common)
{
    const int unseen = (count - 1) * builder->request->width, half = count / 2, low = rank > unseen ? rank - unseen : 0;
    if (count == 1) {
        results[(size_t)first * builder->request->ranks.count] = common.items[rank];
        return;
    }
    Wires kept = slice(common, (size_t)low, (size_t)rank < common.count ? (size_t)rank + 1 : common.count, 1);
    select_rank(builder, results, first, half, rank - low,
                merge(builder, kept, merged_rows(builder, first + half - 1, half)));
    select_rank(builder, results, first + half, half, rank - low,
                merge(builder, kept, merged_rows(builder, first + builder->request->height, half)));
}

// ---- As code ----

static Expr *chosen(const Wire *wire, const Type *word, const Type *half)
{
    Expr *a = make_variable(wire->a->variable), *b = make_variable(wire->b->variable);
    const char *choice = wire->is_greater ? "max" : "min";
    if (half)
        return make_builtin(word, "gpucc_of_pairs",
                            EXPRS(a, b, text_binding("CHOICE", choice),
                                  text_binding("SIGN", half->is_signed ? "s" : "u"),
                                  text_binding("HALF", half->is_signed ? "short" : "ushort")));
    return make_builtin(word, format("%s%s", word->kind == TYPE_FLOAT ? "f" : "", choice), EXPRS(a, b));
}

// Only the steps that lead to a result are written.
static Stmts spell_network(const Builder *builder, Var *from, Var *to, const Type *word, const Type *half)
{
    EACH (result, builder->results)
        result->is_used = true;
    for (size_t at = builder->all.count; at-- > 0;) {
        const Wire *wire = builder->all.items[at];
        if (wire->is_used && wire->a)
            ((Wire *)wire->a)->is_used = ((Wire *)wire->b)->is_used = true;
    }
    Stmts code = {0};
    EACH (wire, builder->all)
        if (wire->is_used)
            wire->variable =
                define(&code, NULL, format("v%zu", code.count), word,
                       wire->a ? chosen(wire, word, half) : make_index(make_variable(from), make_integer(wire->place)));
    EACH (result, builder->results)
        PUSH(code,
             make_statement(make_assign(OP_NONE, make_index(make_variable(to), make_integer((long long)result_at)),
                                        make_variable(result->variable))));
    return code;
}

Function *ranking_network(const RankRequest *request)
{
    Builder builder = {.request = request};
    for (int row = 0; row < request->boxes + request->height - 1; row++)
        PUSH(builder.rows, sorted(&builder, row * request->pitch, request->width));
    for (size_t i = 0; i < (size_t)request->boxes * request->ranks.count; i++)
        PUSH(builder.results, NULL);
    for (int first = 0; first < request->boxes; first += request->sharing) {
        Wires common = merged_rows(&builder, first + request->sharing - 1, request->height - request->sharing + 1);
        EACH (rank, request->ranks)
            select_rank(&builder, builder.results.items + rank_at, first, request->sharing, rank, common);
    }
    Var *keys = new_local("keys", pointer_in(SPACE_LOCAL, with_const(request->word, true)));
    Var *ranked = new_local("ranked", pointer_in(SPACE_PRIVATE, request->word));
    Function *function =
        inlined_function(format("gpucc_rank_%dx%d", request->width, request->height), &void_type, VARS(keys, ranked),
                         spell_network(&builder, keys, ranked, request->word, request->half));
    function->comment =
        format("The ranks in %d boxes, one below the other. It sorts each row once, merges the rows that "
               "boxes share,\nand keeps just the values that may still have a rank.",
               request->boxes);
    return function;
}

Function *sorting_network(const Type *element, int count, bool is_descending)
{
    Builder builder = {0};
    Wires ascending = sorted(&builder, 0, count);
    EACH (wire, ascending)
        PUSH(builder.results, is_descending ? ascending.items[ascending.count - 1 - wire_at] : wire);
    Var *values = new_local("values", pointer_to(element));
    Function *function = inlined_function(format("gpucc_sort_%d", count), &void_type, VARS(values),
                                          spell_network(&builder, values, values, common_type(element, element), NULL));
    function->comment = "Batcher's odd-even merge sort.";
    return function;
}
