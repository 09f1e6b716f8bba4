// The kernels that are a header and a few lambdas, as calls of the library's tiles. Where C++ passes any number of
// values, these pass an array.
#include "opencl/passes.h"

#include <stdlib.h>
#include <string.h>

#include "ir/walk.h"

enum { TILE_ROWS = 128, PATCH_ROWS = 8, STAGED_BYTES = 16 << 10, BOX_TILE = 64, BOX_RUN = 8 }; // as in the headers

static void append_exprs(Exprs *list, Exprs more)
{
    EACH (expr, more)
        PUSH(*list, expr);
}

// ---- Lambdas that give or take arrays ----

// Takes off the final `return gpucc_values(...)`.
static Exprs returned_values(Lambda *lambda)
{
    return lambda->body.items[--lambda->body.count]->expression->call.arguments;
}

static Expr *element_of(Var *array, size_t index)
{
    return make_index(make_variable(array), make_integer((long long)index));
}

// Makes the lambda store its values, and returns the type of an array for them.
static const Type *give_values(Expr *lambda)
{
    Lambda parts = open_lambda(lambda);
    Exprs values = returned_values(&parts);
    const Type *type = with_const(values.items[0]->type, false);
    PUSH(parts.parameters, new_local("values", pointer_in(SPACE_PRIVATE, type)));
    EACH (value, values)
        PUSH(parts.body, make_statement(make_assign(OP_NONE, element_of(LAST(parts.parameters), value_at), value)));
    replace_lambda(lambda, parts);
    return array_of(type, (long long)values.count);
}

// Puts one pointer in the place of the parameters that the array is to hold.
static void take_values(Lambda *lambda, size_t first, const char *name, AddressSpace space, const Type *array)
{
    Var *values = new_local(name, pointer_in(space, with_const(array->element, true)));
    Lambda changed = {.parameters = vars_from(lambda->parameters.items, first)};
    PUSH(changed.parameters, values);
    for (size_t at = first; at < lambda->parameters.count; at++) {
        if (at - first < (size_t)array->length)
            PUSH(changed.body, make_declaration(lambda->parameters.items[at], element_of(values, at - first)));
        else
            PUSH(changed.parameters, lambda->parameters.items[at]);
    }
    append_statements(&changed.body, lambda->body);
    *lambda = changed;
}

// For an iteration, whose first two parameters say which it is.
static Expr *taking_values(Expr *iteration, const char *name, AddressSpace space, const Type *array)
{
    Lambda parts = open_lambda(iteration);
    take_values(&parts, 2, name, space, array);
    replace_lambda(iteration, parts);
    return iteration;
}

static Exprs array_bindings(const char *prefix, const Type *array)
{
    return EXPRS(type_binding(format("%sT", prefix), array->element),
                 number_binding(format("%sN", prefix), array->length ? array->length : 1));
}

static void turn_tile(Expr *call)
{
    Expr **arguments = call->call.arguments.items;
    const Type *values = give_values(arguments[1]);
    call->call.arguments = EXPRS(arguments[0], binding("read", arguments[1]),
                                 binding("iteration", taking_values(arguments[2], "values", SPACE_LOCAL, values)),
                                 number_binding("SIDE", values->size <= 4 ? 64 : 32));
    append_exprs(&call->call.arguments, array_bindings("", values));
}

// ---- Contractions ----

static Exprs side_bindings(const char *prefix, const Expr *side, const Type *values, int length, int each)
{
    Exprs bindings =
        EXPRS(binding(format("%svalues", prefix), side->call.arguments.items[0]),
              number_binding(format("%sADJOIN", prefix), is_builtin(side, "gpucc_steps_adjoin")),
              number_binding(format("%sLENGTH", prefix), length), number_binding(format("%sEACH", prefix), each),
              number_binding(format("%sRUN", prefix), each < 4 ? each : 4),
              text_binding(format("%sSIDE", prefix), *prefix == 'R' ? "rows" : "columns"));
    append_exprs(&bindings, array_bindings(prefix, values));
    return bindings;
}

// Makes the lambda add its amounts to the totals, and returns the type of those.
static const Type *add_to_totals(Lambda *amount, const Type *total, Expr *op)
{
    Exprs amounts = returned_values(amount);
    Var *totals = new_local("totals", pointer_in(SPACE_PRIVATE, total));
    PUSH(amount->parameters, totals);
    EACH (value, amounts) {
        Expr *sum = make_call(direct_callee(operator_function(op, total, value->type)),
                              EXPRS(element_of(totals, value_at), value));
        // Only within one expression may a product and a sum be fused.
        const bool may_fuse = total->kind == TYPE_FLOAT && is_builtin(op, "gpucc_sum");
        PUSH(amount->body, make_statement(make_assign(may_fuse ? OP_ADD : OP_NONE, element_of(totals, value_at),
                                                      may_fuse ? value : sum)));
    }
    return array_of(total, (long long)amounts.count);
}

// `sharers` work-items lie side by side along the columns.
static const Type *bind_contraction(Exprs *bindings, const Expr *contraction, int sharers, int steps)
{
    Exprs parts = contraction->call.arguments;
    Expr *identity = parts.items[3], *op = parts.items[4], *of_cell = parts.count > 5 ? parts.items[5] : NULL;
    const Type *rows = give_values(parts.items[0]->call.arguments.items[0]);
    const Type *columns = give_values(parts.items[1]->call.arguments.items[0]);
    const Type *fixed = of_cell ? give_values(of_cell) : array_of(&char_type, 0);
    Lambda amount = open_lambda(parts.items[2]);
    take_values(&amount, 0, "of_row", SPACE_PRIVATE, rows);
    take_values(&amount, 1, "of_column", SPACE_PRIVATE, columns);
    take_values(&amount, 2, "of_cell", SPACE_PRIVATE, fixed);
    const Type *totals = add_to_totals(&amount, with_const(identity->type, false), op);
    replace_lambda(parts.items[2], amount);

    const long long cell_bytes = totals->size + fixed->size;
    const int each = cell_bytes <= 4 ? 8 : cell_bytes <= 8 ? 4 : 2;
    while (steps * (TILE_ROWS * rows->size + columns->size * sharers * each) > STAGED_BYTES)
        steps /= 2;
    append_exprs(bindings, side_bindings("ROW_", parts.items[0], rows, TILE_ROWS, PATCH_ROWS));
    append_exprs(bindings, side_bindings("COLUMN_", parts.items[1], columns, sharers * each, each));
    append_exprs(bindings, array_bindings("CELL_", fixed));
    append_exprs(bindings, EXPRS(binding("CELL_values", of_cell), binding("amount", parts.items[2]),
                                 binding("IDENTITY", identity), type_binding("TOTAL", totals->element),
                                 number_binding("TOTALS", totals->length), number_binding("STEPS", steps),
                                 number_binding("THREADS", (long long)TILE_ROWS / PATCH_ROWS * sharers)));
    return totals;
}

static void fill_cells(Expr *call)
{
    Expr **arguments = call->call.arguments.items, *op = arguments[1]->call.arguments.items[4];
    call->call.arguments = EXPRS(arguments[0]);
    const Type *totals = bind_contraction(&call->call.arguments, arguments[1], 16, 16);
    append_exprs(&call->call.arguments,
                 EXPRS(binding("op", operator_function(op, totals->element, totals->element)),
                       binding("finish", taking_values(arguments[2], "totals", SPACE_PRIVATE, totals))));
}

static void next_totals(const Porting *porting, Expr *call)
{
    call->call.arguments = EXPRS(make_address(call->call.arguments.items[0]));
    const Type *totals = bind_contraction(&call->call.arguments, porting->contraction, 8, 8);
    call->type = pointer_in(SPACE_LOCAL, with_const(totals->element, true));
}

// ---- Boxes ----

static Stmt *fold_tile(Porting *porting, Exprs arguments, const Expr *fold, Var *tile, Var *totals)
{
    Exprs parts = fold->call.arguments;
    const Type *wide = totals->type->element;
    return call_builtin("gpucc_fold_tile",
                        EXPRS(convert(decayed(totals->type), make_variable(totals)), make_variable(tile),
                              copy_expr(arguments.items[2], NULL), copy_expr(arguments.items[3], NULL),
                              local_memory(porting), type_binding("T", arguments.items[1]->type->element),
                              type_binding("TOTAL", parts.items[1]->type), type_binding("WIDE", wide),
                              binding("amount", parts.items[0]), binding("IDENTITY", parts.items[1]),
                              binding("op", operator_function(parts.items[2], wide, wide)),
                              binding("amount_at", parts.count > 3 ? parts.items[3] : NULL)));
}

static void fold_boxes(Porting *porting, Expr *call, bool has_frame)
{
    Exprs arguments = call->call.arguments;
    Expr *boxes = arguments.items[0], *iteration = arguments.items[4];
    const Type *type = runtime_type("gpucc_tile", NULL);
    Stmts code = {0};
    Var *tile = define(&code, NULL, "tile", type, make_builtin(type, "gpucc_own_tile", EXPRS(boxes)));
    PUSH(code, call_builtin("gpucc_stage_pixels", EXPRS(arguments.items[1], make_variable(tile), arguments.items[2],
                                                        arguments.items[3], local_memory(porting))));
    const Lambda parts = open_lambda(iteration);
    Var *place = new_local("place", &int_type);
    Lambda finish = {.parameters = VARS(parts.parameters.items[0], parts.parameters.items[1], place)};
    for (size_t at = 2; at < parts.parameters.count; at++) {
        Var *result = parts.parameters.items[at];
        Var *totals =
            new_local(format("%s_all", result->name), array_of(common_type(result->type, result->type), 2LL * BOX_RUN));
        APPEND(code, make_declaration(totals, NULL),
               fold_tile(porting, arguments, arguments.items[3 + has_frame + at], tile, totals));
        PUSH(finish.body, make_declaration(result, make_index(make_variable(totals), make_variable(place))));
    }
    append_statements(&finish.body, parts.body);
    replace_lambda(iteration, finish);
    PUSH(code, call_builtin("gpucc_finish_folds", EXPRS(make_variable(tile), binding("iteration", iteration))));
    if (has_frame)
        PUSH(code,
             call_builtin("gpucc_run_frame", EXPRS(copy_expr(boxes, NULL), binding("as_written", arguments.items[5]))));
    *call = *statement_expression(&void_type, code);
}

// `numbers` are the box's width and height, and then the ranks.
static void rank_boxes(Expr *call, const char *numbers)
{
    Expr **arguments = call->call.arguments.items;
    const Type *pixel = arguments[1]->type->element;
    const bool has_pairs = pixel->size <= 2;
    RankRequest request = {has_pairs ? &unsigned_type : pixel, .half = has_pairs ? pixel : NULL};
    char *end = NULL;
    request.width = (int)strtol(numbers, &end, 10);
    request.height = (int)strtol(end + 1, &end, 10);
    while (*end == ',')
        PUSH(request.ranks, (int)strtol(end + 1, &end, 10));
    request.pitch = (has_pairs ? BOX_TILE / 2 : BOX_TILE) + request.width - 1;
    request.sharing = request.height >= 7 ? 4 : request.height >= 2 ? 2 : 1;
    // Small boxes leave registers for a whole run, whose groups then share their sorted rows too.
    request.boxes = request.width * request.height <= 25 ? BOX_RUN : request.sharing;
    const Type *values = array_of(pixel, (long long)request.ranks.count);
    call->call.name = "gpucc_rank_boxes";
    call->call.arguments = EXPRS(
        arguments[1], arguments[0], binding("inside", taking_values(arguments[2], "ranks", SPACE_PRIVATE, values)),
        binding("as_written", arguments[3]), binding("network", call_with_placeholders(ranking_network(&request))),
        type_binding("WORD", request.word), number_binding("N", values->length), number_binding("PAIRS", has_pairs),
        number_binding("FLOATS", pixel->kind == TYPE_FLOAT), number_binding("WIDTH", request.width),
        number_binding("HEIGHT", request.height), number_binding("STRETCH", request.boxes));
}

static void count_boxes(Expr *call, const char *levels)
{
    Expr **arguments = call->call.arguments.items;
    call->call.name = "gpucc_count_boxes";
    call->call.arguments = EXPRS(arguments[1], arguments[0], arguments[2], arguments[3],
                                 binding("inside", arguments[4]), binding("as_written", arguments[5]),
                                 binding("level_of", arguments[6]), number_binding("N", strtol(levels, NULL, 10)));
}

bool respell_tiles(Porting *porting, Expr *call)
{
    const char *name = call->call.name;
    Exprs *arguments = &call->call.arguments;
    if (equal(name, "gpucc_plane")) {
        call->call.name =
            equal(arguments->items[0]->type->name, "gpucc_boxes") ? "gpucc_box_plane" : "gpucc_turned_plane";
    } else if (equal(name, "gpucc_place_in_batch")) {
        call->call.name = format("gpucc_table_of_%s", arguments->items[0]->type->name + strlen("gpucc_"));
    } else if (equal(name, "gpucc_turn_tile")) {
        turn_tile(call);
    } else if (equal(name, "gpucc_fill_cells")) {
        fill_cells(call);
    } else if (equal(name, "gpucc_begin_sweep")) {
        porting->contraction = arguments->items[--arguments->count];
        call->type = runtime_type("gpucc_sweep", NULL);
    } else if (equal(name, "gpucc_next_totals")) {
        next_totals(porting, call);
    } else if (equal(name, "gpucc_image_at")) {
        call->type = runtime_type("gpucc_image", with_const(arguments->items[0]->type->element, false));
    } else if (is_one_of(name, "gpucc_fold_boxes gpucc_fold_all_boxes")) {
        fold_boxes(porting, call, equal(name, "gpucc_fold_boxes"));
    } else if (starts_with(name, "gpucc_rank_boxes<")) {
        rank_boxes(call, strchr(name, '<') + 1);
    } else if (starts_with(name, "gpucc_count_boxes<")) {
        count_boxes(call, strchr(name, '<') + 1);
    } else {
        return false;
    }
    return true;
}
