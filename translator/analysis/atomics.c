#include "analysis/atomics.h"

#include "analysis/updates.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

// target = target op operand, or operand op target; with no operator, target = operand.
typedef struct {
    Expr *node, *target, *operand;
    Operator op;
    bool is_reversed;
} Change;

// What one directive asks for.
typedef struct {
    Stmt *statement;
    Change change; // without a node, it only reads `target`
    Expr *capture; // in the block form, the `v = target`
    bool captures_old;
} Atomic;

static const char *operator_object(Operator op)
{
    static const char *const names[OP_IMAGINARY + 1] = {[OP_NONE] = ATOMIC_REPLACEMENT,
                                                        [OP_ADD] = "gpucc_sum",
                                                        [OP_SUBTRACT] = "gpucc_difference",
                                                        [OP_MULTIPLY] = "gpucc_product",
                                                        [OP_DIVIDE] = "gpucc_quotient",
                                                        [OP_REMAINDER] = "gpucc_remainder",
                                                        [OP_SHIFT_LEFT] = "gpucc_shifted_left",
                                                        [OP_SHIFT_RIGHT] = "gpucc_shifted_right",
                                                        [OP_BIT_AND] = "gpucc_bit_and",
                                                        [OP_BIT_OR] = "gpucc_bit_or",
                                                        [OP_BIT_XOR] = "gpucc_bit_xor",
                                                        [OP_AND] = "gpucc_all",
                                                        [OP_OR] = "gpucc_any"};
    return names[op];
}

// False, with the change as a plain store, unless the new value comes from the old.
static bool match_change(Expr *assign, Change *change)
{
    *change = (Change){assign, assign->assign.target, assign->assign.value, assign->assign.op, false};
    Expr *value = without_implicit_casts(assign->assign.value);
    if (change->op || value->kind != EXPR_BINARY || !operator_object(value->binary.op))
        return change->op;
    bool is_left = same_expression(without_implicit_casts(value->binary.left), change->target);
    if (is_left || same_expression(without_implicit_casts(value->binary.right), change->target)) {
        change->op = value->binary.op;
        change->operand = is_left ? value->binary.right : value->binary.left;
        change->is_reversed = !is_left;
        return true;
    }
    // As in `x = x + a - b`.
    const Update *update = match_update(make_statement(assign));
    if (update && (update->fold == FOLD_SUM || update->fold == FOLD_PRODUCT))
        *change =
            (Change){assign, update->target, update->operand, update->fold == FOLD_SUM ? OP_ADD : OP_MULTIPLY, false};
    return change->op;
}

static Expr *assignment_in(const Stmt *stmt)
{
    return stmt->kind == STMT_EXPRESSION && stmt->expression->kind == EXPR_ASSIGN ? stmt->expression : NULL;
}

static bool is_capture_of(Expr *capture, const Expr *change)
{
    return capture->assign.op == OP_NONE &&
           same_expression(without_implicit_casts(capture->assign.value), change->assign.target);
}

static bool match_block(Stmts block, Atomic *atomic)
{
    Expr *first = block.count == 2 ? assignment_in(block.items[0]) : NULL;
    Expr *second = first ? assignment_in(block.items[1]) : NULL;
    if (!second || (!is_capture_of(first, second) && !is_capture_of(second, first)))
        return false;
    atomic->captures_old = is_capture_of(first, second);
    atomic->capture = atomic->captures_old ? first : second;
    match_change(atomic->captures_old ? second : first, &atomic->change);
    return true;
}

static bool match_atomic(Stmt *stmt, Atomic *atomic)
{
    Stmt *body = stmt->construct.body;
    while (body->kind == STMT_BLOCK && body->block.count == 1)
        body = body->block.items[0];
    stmt->construct.body = body;
    *atomic = (Atomic){.statement = stmt};
    if (body->kind == STMT_BLOCK)
        return match_block(body->block, atomic);
    Expr *whole = assignment_in(body);
    if (find_clause(stmt->construct.construct->directive, CLAUSE_READ)) {
        atomic->change.target = whole ? without_implicit_casts(whole->assign.value) : NULL;
        return whole;
    }
    // The update may lie anywhere in the statement, as it does in `queue[count++] = i`.
    Exprs nodes = body->kind == STMT_EXPRESSION || body->kind == STMT_DECLARATION ? exprs_in(body) : (Exprs){0};
    EACH (node, nodes)
        if (node->kind == EXPR_ASSIGN && match_change(node, &atomic->change))
            return true;
    const Update *update = match_update(body);
    if (update)
        atomic->change = (Change){whole, update->target, update->operand, OP_NONE, false};
    else if (whole)
        match_change(whole, &atomic->change);
    return update || (whole && !holds_expression(whole->assign.value, whole->assign.target));
}

static const Var *root_of(Expr *target)
{
    Exprs parts = subexpressions(target);
    EACH (part, parts)
        if (part->kind == EXPR_VARIABLE)
            return part->variable;
    return NULL;
}

// How the statement folds into its target, or FOLD_NONE for a store to a variable; -1 if it is neither.
static int plain_kind(const Atomic *atomic)
{
    const Update *update = match_update(atomic->statement->construct.body);
    if (update)
        return (int)update->fold;
    bool is_store = atomic->change.node && !atomic->change.op && !atomic->capture;
    return is_store && atomic->change.target->kind == EXPR_VARIABLE ? FOLD_NONE : -1;
}

static Expr *call_update(const Change *change, Expr *operand, const char *object)
{
    object = change->is_reversed ? format("gpucc_reversed<%s>", object) : object;
    Expr *call = make_builtin(
        with_const(change->target->type, false), ATOMIC_UPDATE,
        EXPRS(make_address(change->target), operand, make_builtin(runtime_type(object, NULL), object, (Exprs){0})));
    call->where = change->target->where;
    return call;
}

// The target's value before the change, or after it.
static Expr *indivisible_change(Change change, bool gives_old, Stmts *before)
{
    if (!gives_old && !is_pure(change.operand)) {
        Var *operand = new_local("operand", with_const(change.operand->type, true));
        PUSH(*before, make_declaration(operand, change.operand));
        change.operand = make_variable(operand);
    }
    Expr *old = call_update(&change, copy_expr(change.operand, NULL), operator_object(change.op));
    if (gives_old)
        return old;
    Expr *after = !change.op           ? make_binary(OP_COMMA, old, change.operand)
                  : change.is_reversed ? make_binary(change.op, change.operand, old)
                                       : make_binary(change.op, old, change.operand);
    return convert(old->type, after);
}

static Stmt *indivisible(const Atomic *atomic)
{
    Stmt *body = atomic->statement->construct.body;
    Change change = atomic->change;
    const Update *update = match_update(body);
    if (update && !change.op)
        return make_statement(call_update(&change, update->operand, fold_device_name(update->fold)));
    if (!change.node) {
        Expr *target = arena_copy(change.target, sizeof(Expr));
        *change.target = *make_builtin(with_const(target->type, false), ATOMIC_READ, EXPRS(make_address(target)));
        change.target->where = target->where;
        return body;
    }
    Stmts code = {0};
    if (atomic->capture) {
        Expr *value = indivisible_change(change, atomic->captures_old, &code);
        body = make_statement(make_assign(OP_NONE, atomic->capture->assign.target, value));
    } else {
        bool gives_old = change.node->assign.form == ASSIGN_POSTFIX || change.node == assignment_in(body);
        *change.node = *indivisible_change(change, gives_old, &code);
    }
    PUSH(code, body);
    return code.count == 1 ? body : make_block(code);
}

static bool check_target(const Expr *target)
{
    bool is_bit_field = target->kind == EXPR_MEMBER && target->member.field->bit_width;
    if (is_arithmetic(target->type) && !is_bit_field)
        return true;
    error_at(target->where, "'atomic' takes a number, not a %s", is_bit_field ? "bit-field" : "pointer or a struct");
    return false;
}

void take_atomics(Stmt *code, bool leaves_updates)
{
    LIST(Atomic) atomics = {0};
    Stmts all = stmts_in(code);
    EACH (stmt, all) {
        if (stmt->kind != STMT_CONSTRUCT || stmt->construct.construct->directive->kind != DIRECTIVE_ATOMIC)
            continue;
        Atomic atomic = {0};
        if (!match_atomic(stmt, &atomic)) {
            error_at(stmt->construct.body->where, "this statement is not one update");
            advise(stmt->construct.construct->where,
                   "'atomic' takes forms such as 'x += e', 'x = x * e' and 'v = x++'");
        } else if (check_target(atomic.change.target)) {
            PUSH(atomics, atomic);
        }
    }
    Stmts replacements = {0};
    EACH (atomic, atomics) {
        bool is_left = leaves_updates && plain_kind(&atomic) >= 0;
        EACH (other, atomics)
            is_left &= root_of(other.change.target) != root_of(atomic.change.target) ||
                       plain_kind(&other) == plain_kind(&atomic);
        PUSH(replacements, is_left ? atomic.statement->construct.body : NULL);
    }
    EACH (atomic, atomics) {
        const char *comment = atomic.statement->comment;
        *atomic.statement = replacements.items[atomic_at] ? *replacements.items[atomic_at] : *indivisible(&atomic);
        atomic.statement->comment = atomic.statement->comment ? atomic.statement->comment : comment;
    }
}
