#include "analysis/loops.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "support/text.h"

static bool object(Objection *objection, Location where, const char *message, const char *advice)
{
    *objection = (Objection){where, message, advice};
    return false;
}

static bool match_step(Expr *step, CountedLoop *counted)
{
    if (!step || step->kind != EXPR_ASSIGN || step->assign.target->kind != EXPR_VARIABLE)
        return false;
    counted->counter = step->assign.target->variable;
    Operator op = step->assign.op;
    counted->step = step->assign.value;
    if (op == OP_NONE) {
        Expr *sum = without_implicit_casts(step->assign.value);
        if (sum->kind != EXPR_BINARY)
            return false;
        op = sum->binary.op;
        if (named_variable(sum->binary.left) == counted->counter)
            counted->step = sum->binary.right;
        else if (op == OP_ADD && named_variable(sum->binary.right) == counted->counter)
            counted->step = sum->binary.left;
        else
            return false;
    }
    counted->step = without_implicit_casts(counted->step);
    counted->steps_down = op == OP_SUBTRACT;
    return (op == OP_ADD || op == OP_SUBTRACT) && is_integer(counted->step->type) &&
           !mentions(counted->step, counted->counter);
}

static bool match_start(Stmts start, CountedLoop *counted)
{
    counted->first = make_variable(counted->counter);
    if (start.count != 1)
        return start.count == 0;
    Stmt *only = start.items[0];
    counted->is_declared = only->kind == STMT_DECLARATION;
    if (counted->is_declared) {
        counted->first = only->declaration.value;
        return only->declaration.variable == counted->counter && counted->first;
    }
    Expr *assign = only->expression;
    if (only->kind != STMT_EXPRESSION || assign->kind != EXPR_ASSIGN || assign->assign.op != OP_NONE)
        return false;
    counted->first = assign->assign.value;
    return named_variable(assign->assign.target) == counted->counter;
}

// Sees through casts that lose nothing, as in `(size_t)i < n`.
static bool is_counter(Expr *expr, const Var *counter)
{
    while (expr->kind == EXPR_CAST && (expr->unary.is_implicit || expr->type->size >= expr->unary.operand->type->size))
        expr = expr->unary.operand;
    return expr->kind == EXPR_VARIABLE && expr->variable == counter;
}

static bool match_condition(Expr *condition, CountedLoop *counted)
{
    static const Operator mirrored[] = {[OP_LESS] = OP_GREATER,
                                        [OP_GREATER] = OP_LESS,
                                        [OP_LESS_EQUAL] = OP_GREATER_EQUAL,
                                        [OP_GREATER_EQUAL] = OP_LESS_EQUAL,
                                        [OP_NOT_EQUAL] = OP_NOT_EQUAL};
    if (condition && named_variable(condition) == counted->counter && is_integer(counted->counter->type))
        condition = make_binary(OP_NOT_EQUAL, condition, make_integer(0));
    if (!condition || condition->kind != EXPR_BINARY || !is_comparison(condition->binary.op) ||
        condition->binary.op == OP_EQUAL)
        return false;
    Expr *left = condition->binary.left, *right = condition->binary.right;
    bool is_mirrored = mentions(right, counted->counter);
    counted->comparison = is_mirrored ? mirrored[condition->binary.op] : condition->binary.op;
    counted->bound = is_mirrored ? left : right;
    Expr *moving = is_mirrored ? right : left;
    // In `i + 3 < n`, the bound is n - 3.
    Expr *sum = without_implicit_casts(moving);
    if (sum->kind == EXPR_BINARY && (sum->binary.op == OP_ADD || sum->binary.op == OP_SUBTRACT) &&
        is_integer(counted->bound->type) && !mentions(sum->binary.right, counted->counter)) {
        counted->bound =
            make_binary(sum->binary.op == OP_ADD ? OP_SUBTRACT : OP_ADD, make_cast(&long_long_type, counted->bound),
                        make_cast(&long_long_type, sum->binary.right));
        moving = sum->binary.left;
    }
    return is_counter(moving, counted->counter) && !mentions(counted->bound, counted->counter);
}

typedef struct {
    const Var *counter;
    Strings labels;
    int breakable_depth;
    Objection objection;
} BodyCheck;

static bool check_expr(Expr *expr, void *context)
{
    BodyCheck *check = context;
    if (expr->kind == EXPR_ASSIGN && named_variable(expr->assign.target) == check->counter)
        object(&check->objection, expr->where,
               format("the counter '%s' is changed in the body of the loop", check->counter->name),
               "change a copy of it instead");
    return true;
}

static bool enter_stmt(Stmt *stmt, void *context)
{
    BodyCheck *check = context;
    check->breakable_depth += is_loop(stmt) || stmt->kind == STMT_SWITCH;
    const char *word = NULL;
    if (stmt->kind == STMT_BREAK && !check->breakable_depth)
        word = "break";
    else if (stmt->kind == STMT_RETURN)
        word = "return";
    else if (stmt->kind == STMT_GOTO && !CONTAINS(check->labels, stmt->label))
        word = "goto";
    if (word)
        object(&check->objection, stmt->where,
               format("'%s' leaves the parallel loop, so later iterations depend on this one", word),
               "let every iteration run, and set a flag or take a minimum instead");
    return true;
}

static void leave_stmt(Stmt *stmt, void *context)
{
    ((BodyCheck *)context)->breakable_depth -= is_loop(stmt) || stmt->kind == STMT_SWITCH;
}

static bool has_assignment(Expr *expr)
{
    Exprs parts = subexpressions(expr);
    EACH (part, parts)
        if (part->kind == EXPR_ASSIGN || part->kind == EXPR_STATEMENTS || part->kind == EXPR_OPAQUE)
            return true;
    return false;
}

bool match_counted_loop(Stmt *loop, CountedLoop *counted, Objection *objection)
{
    static const char *const form = "write it as 'for (i = first; i < bound; i += step)', with any comparison but ==";
    *counted = (CountedLoop){.loop = loop};
    if (loop->kind != STMT_FOR)
        return object(objection, loop->where,
                      is_loop(loop) ? "a 'while' loop has no count of iterations to share out"
                                    : "a 'for' loop must come straight after the directive",
                      is_loop(loop) ? form : "move the directive down to the loop");
    if (!match_step(loop->loop.step, counted))
        return object(objection, loop->where, "the loop does not add a fixed step to one counter", form);
    const Type *type = counted->counter->type;
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_POINTER)
        return object(objection, loop->where,
                      format("the counter '%s' is neither an integer nor a pointer", counted->counter->name),
                      "count with an integer, and compute this value from it");
    if (!match_start(loop->loop.start, counted))
        return object(objection, loop->where, "the loop must start by setting its counter, and nothing else",
                      "move the rest before the directive");
    if (!match_condition(loop->loop.condition, counted))
        return object(objection, loop->where,
                      format("the loop does not compare '%s' with a fixed bound", counted->counter->name), form);
    if (has_assignment(counted->first) || has_assignment(counted->bound) || has_assignment(counted->step))
        return object(objection, loop->where, "the loop's start, bound or step changes a variable",
                      "compute it before the directive");
    BodyCheck check = {.counter = counted->counter};
    Stmts inside = stmts_in(loop->loop.body);
    EACH (stmt, inside)
        if (stmt->kind == STMT_LABEL)
            PUSH(check.labels, stmt->label);
    walk_stmt(loop->loop.body,
              &(Visitor){.expr = check_expr, .stmt = enter_stmt, .after_stmt = leave_stmt, .context = &check});
    *objection = check.objection;
    return !check.objection.message;
}

static bool is_literal(Expr *expr, long long value)
{
    expr = without_implicit_casts(expr);
    return expr->kind == EXPR_INTEGER && expr->constant.integer == value;
}

bool is_simple_loop(const CountedLoop *loop)
{
    return is_integer(loop->counter->type) && loop->counter->type->size >= int_type.size &&
           is_integer(loop->bound->type) && is_literal(loop->step, 1) && !loop->steps_down &&
           (loop->comparison == OP_LESS || loop->comparison == OP_LESS_EQUAL);
}

static Expr *widened(Expr *expr)
{
    expr = copy_expr(expr, NULL);
    bool is_wide = expr->type->kind == TYPE_POINTER || (expr->type->size == 8 && expr->type->is_signed);
    return is_wide ? expr : make_cast(&long_long_type, expr);
}

// to - from, which must not overflow or wrap in the operands' own types.
static Expr *distance(Expr *from, Expr *to)
{
    Expr *start = without_implicit_casts(from);
    bool is_small = start->kind == EXPR_INTEGER && start->constant.integer >= 0 && to->type->is_signed;
    if (is_literal(from, 0) && (to->type->is_signed || to->type->size < 8))
        return copy_expr(to, NULL);
    if (is_literal(from, 0))
        return widened(to);
    if (is_small)
        return make_binary(OP_SUBTRACT, copy_expr(to, NULL), copy_expr(start, NULL));
    return make_binary(OP_SUBTRACT, widened(to), from->type->is_signed ? copy_expr(from, NULL) : widened(from));
}

// A bound that is not an integer is rounded so that the comparison means the same.
static Expr *integer_bound(const CountedLoop *loop)
{
    if (loop->bound->type->kind != TYPE_FLOAT)
        return loop->bound;
    bool rounds_up = loop->comparison == OP_LESS || loop->comparison == OP_GREATER_EQUAL;
    Expr *rounded = make_builtin(loop->bound->type, rounds_up ? "ceil" : "floor", EXPRS(loop->bound));
    return make_cast(&long_long_type, rounded);
}

Expr *trip_count(const CountedLoop *loop)
{
    if (loop->piece_size)
        return copy_expr(loop->piece_size, NULL);
    Operator op = loop->comparison;
    bool goes_down = op == OP_NOT_EQUAL ? loop->steps_down : op == OP_GREATER || op == OP_GREATER_EQUAL;
    Expr *bound = integer_bound(loop);
    Expr *first = loop->first, **high = goes_down ? &first : &bound;
    bool is_inclusive = op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL;
    // From 0 to n - 1 are n trips.
    if (is_inclusive && (*high)->kind == EXPR_BINARY && (*high)->binary.op == OP_SUBTRACT && (*high)->type->is_signed &&
        is_integer((*high)->binary.left->type) && is_literal((*high)->binary.right, 1)) {
        *high = (*high)->binary.left;
        is_inclusive = false;
    }
    Expr *span = goes_down ? distance(bound, first) : distance(first, bound);
    if (is_inclusive)
        span = make_binary(OP_ADD, span, make_integer(1));
    if (is_literal(loop->step, 1) && goes_down == loop->steps_down)
        return span;
    Expr *step = copy_expr(loop->step, NULL);
    if (!step->type->is_signed && step->type->size == int_type.size)
        step = make_cast(&int_type, step);
    if (goes_down != loop->steps_down)
        step = make_unary(OP_NEGATE, step->type->is_signed ? step : widened(step));
    // A step that points away from the bound must not turn an empty span into trips.
    if (op != OP_NOT_EQUAL && step->kind != EXPR_INTEGER)
        span = make_builtin(&long_long_type, "gpucc_max", EXPRS(span, make_integer(0)));
    return make_builtin(&long_long_type, "gpucc_ceil_div", EXPRS(span, step));
}

Expr *counter_after(const CountedLoop *loop, Expr *trips)
{
    if (loop->piece_start)
        trips = make_binary(OP_ADD, copy_expr(loop->piece_start, NULL), trips);
    Expr *moved = is_literal(loop->step, 1) ? trips : make_binary(OP_MULTIPLY, trips, copy_expr(loop->step, NULL));
    if (!is_literal(loop->first, 0) || loop->steps_down)
        moved = make_binary(loop->steps_down ? OP_SUBTRACT : OP_ADD, copy_expr(loop->first, NULL), moved);
    return convert(with_const(loop->counter->type, false), moved);
}
