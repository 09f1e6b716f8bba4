// One walk numbers a function's events in the order of the text. Each read is paired with the nearest assignment that
// every path to it must pass. Only a store between that assignment and the read, or the end of a loop that brings
// control back to the read, can be seen by it.
#include "analysis/liveness.h"

#include "ir/walk.h"
#include "support/arena.h"
#include "support/text.h"

typedef struct {
    size_t start, end;
} Span;

typedef struct {
    size_t at, assigned_at;
    const Span *loop; // the outermost one that holds the read but not the assignment, or NULL
} Read;
typedef LIST(Read) Reads;

typedef struct {
    Reads reads;
    Span mentions, passed; // from the first to the last; `passed` is for its address as an argument
    bool has_escaped;
    size_t assigned_at; // during the walk
} Uses;

typedef struct {
    Uses *uses;
    size_t earlier;
} Assignment;

typedef struct {
    Map uses, spans;     // by Var; by Construct and by statement
    LIST(size_t) labels; // where control may arrive from anywhere
    Reads opaque;        // of any variable

    size_t now;
    LIST(Span *) loops;
    LIST(Assignment) assignments; // those that every path to here has passed
} Survey;

static void survey_expr(Survey *survey, Expr *expr);
static void survey_stmt(Survey *survey, Stmt *stmt);

static void extend(Span *span, size_t at)
{
    *span = (Span){span->start ? span->start : at, at};
}

static Uses *uses_of(Survey *survey, const Var *variable)
{
    if (!map_get(&survey->uses, variable))
        map_put(&survey->uses, variable, NEW(Uses, 0));
    return map_get(&survey->uses, variable);
}

static Uses *mention(Survey *survey, const Var *variable)
{
    Uses *uses = uses_of(survey, variable);
    extend(&uses->mentions, ++survey->now);
    return uses;
}

static Read read_here(Survey *survey, size_t assigned_at)
{
    Read read = {++survey->now, assigned_at, NULL};
    for (size_t i = survey->loops.count; i > 0 && survey->loops.items[i - 1]->start > assigned_at; i--)
        read.loop = survey->loops.items[i - 1];
    return read;
}

static void assign(Survey *survey, Uses *uses)
{
    PUSH(survey->assignments, (Assignment){uses, uses->assigned_at});
    uses->assigned_at = ++survey->now;
}

static void forget_assignments(Survey *survey, size_t kept)
{
    for (; survey->assignments.count > kept; survey->assignments.count--)
        LAST(survey->assignments).uses->assigned_at = LAST(survey->assignments).earlier;
}

// For code that may be skipped.
static void survey_optional(Survey *survey, Expr *expr, Stmt *stmt)
{
    size_t kept = survey->assignments.count;
    survey_expr(survey, expr);
    survey_stmt(survey, stmt);
    forget_assignments(survey, kept);
}

// Surveys the subscripts of a part of a variable.
static void survey_path(Survey *survey, Expr *lvalue)
{
    if (lvalue->kind == EXPR_INDEX) {
        survey_path(survey, without_implicit_casts(lvalue->binary.left));
        survey_expr(survey, lvalue->binary.right);
    } else if (lvalue->kind != EXPR_VARIABLE) {
        survey_path(survey, lvalue->kind == EXPR_MEMBER ? lvalue->member.object : lvalue->unary.operand);
    }
}

// The part of a variable whose address this is, or NULL.
static Expr *addressed_part(Expr *expr)
{
    bool is_address =
        expr->kind == EXPR_ADDRESS || (expr->kind == EXPR_CAST && expr->unary.operand->type->kind == TYPE_ARRAY);
    return is_address && enclosing_variable(expr->unary.operand) ? expr->unary.operand : NULL;
}

static void survey_argument(Survey *survey, Expr *argument)
{
    Expr *part = addressed_part(argument);
    if (part) {
        survey_path(survey, part);
        Uses *uses = mention(survey, enclosing_variable(part));
        extend(&uses->passed, survey->now);
    } else if (argument->kind == EXPR_CAST && argument->type->kind == TYPE_POINTER) {
        survey_argument(survey, argument->unary.operand);
    } else if (argument->kind == EXPR_BINARY && argument->binary.op == OP_ADD) {
        survey_argument(survey, argument->binary.left);
        survey_argument(survey, argument->binary.right);
    } else {
        survey_expr(survey, argument);
    }
}

static bool visit_expr(Expr *expr, void *context)
{
    Survey *survey = context;
    Expr *part = addressed_part(expr);
    if (part) {
        survey_path(survey, part);
        mention(survey, enclosing_variable(part))->has_escaped = true;
    } else if (enclosing_variable(expr)) {
        survey_path(survey, expr);
        Uses *uses = mention(survey, enclosing_variable(expr));
        PUSH(uses->reads, read_here(survey, uses->assigned_at));
    } else if (expr->kind == EXPR_ASSIGN && expr->assign.op == OP_NONE && enclosing_variable(expr->assign.target)) {
        survey_expr(survey, expr->assign.value);
        survey_path(survey, expr->assign.target);
        Uses *uses = mention(survey, enclosing_variable(expr->assign.target));
        if (expr->assign.target->kind == EXPR_VARIABLE)
            assign(survey, uses);
    } else if (expr->kind == EXPR_BINARY && (expr->binary.op == OP_AND || expr->binary.op == OP_OR)) {
        survey_expr(survey, expr->binary.left);
        survey_optional(survey, expr->binary.right, NULL);
    } else if (expr->kind == EXPR_CONDITIONAL) {
        survey_expr(survey, expr->conditional.condition);
        survey_optional(survey, expr->conditional.then, NULL);
        survey_optional(survey, expr->conditional.otherwise, NULL);
    } else if (direct_callee(expr)) {
        EACH (argument, expr->call.arguments)
            survey_argument(survey, argument);
        if (ends_with(direct_callee(expr)->name, "setjmp"))
            PUSH(survey->labels, ++survey->now);
    } else if (expr->kind == EXPR_STATEMENTS) {
        survey_optional(survey, NULL, expr->statements);
    } else {
        if (expr->kind == EXPR_OPAQUE)
            PUSH(survey->opaque, read_here(survey, 0));
        return true;
    }
    return false;
}

static void survey_expr(Survey *survey, Expr *expr)
{
    walk_expr(expr, &(Visitor){.expr = visit_expr, .context = survey});
}

static void survey_loop(Survey *survey, Stmt *loop)
{
    EACH (start, loop->loop.start)
        survey_stmt(survey, start);
    Span *span = NEW(Span, .start = ++survey->now);
    PUSH(survey->loops, span);
    if (loop->kind == STMT_DO)
        survey_optional(survey, loop->loop.condition, NULL);
    else
        survey_expr(survey, loop->loop.condition);
    survey_optional(survey, loop->loop.step, NULL);
    survey_optional(survey, NULL, loop->loop.body);
    survey->loops.count--;
    span->end = ++survey->now;
}

static void survey_switch(Survey *survey, Stmt *stmt)
{
    survey_expr(survey, stmt->loop.condition);
    size_t kept = survey->assignments.count;
    Stmts body = statements_of(stmt->loop.body);
    EACH (item, body) {
        if (item->kind == STMT_CASE)
            forget_assignments(survey, kept);
        else
            survey_stmt(survey, item);
    }
    forget_assignments(survey, kept);
}

static void survey_construct(Survey *survey, Stmt *stmt)
{
    const Construct *construct = stmt->construct.construct;
    Span *span = NEW(Span, .start = ++survey->now);
    map_put(&survey->spans, construct, span);
    EACH (argument, construct->arguments)
        survey_optional(survey, argument.value, NULL);
    EACH (operand, construct->operands) {
        if (operand.ranges.count || operand.base->kind != EXPR_VARIABLE)
            survey_optional(survey, operand.base, NULL);
        EACH (range, operand.ranges) {
            survey_optional(survey, range.lower, NULL);
            survey_optional(survey, range.length, NULL);
        }
    }
    survey_stmt(survey, stmt->construct.body);
    span->end = ++survey->now;
}

static void survey_stmt(Survey *survey, Stmt *stmt)
{
    if (!stmt)
        return;
    Span *span = NEW(Span, .start = ++survey->now);
    map_put(&survey->spans, stmt, span);
    switch (stmt->kind) {
    case STMT_BLOCK:
        EACH (item, stmt->block)
            survey_stmt(survey, item);
        break;
    case STMT_EXPRESSION:
    case STMT_RETURN:
        survey_expr(survey, stmt->expression);
        break;
    case STMT_DECLARATION:
        survey_expr(survey, stmt->declaration.value);
        assign(survey, (stmt->declaration.value ? mention : uses_of)(survey, stmt->declaration.variable));
        break;
    case STMT_IF:
        survey_expr(survey, stmt->branch.condition);
        survey_optional(survey, NULL, stmt->branch.then);
        survey_optional(survey, NULL, stmt->branch.otherwise);
        break;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO:
        survey_loop(survey, stmt);
        break;
    case STMT_SWITCH:
        survey_switch(survey, stmt);
        break;
    case STMT_CASE: // deeper than the switch's own block
    case STMT_LABEL:
        PUSH(survey->labels, ++survey->now);
        break;
    case STMT_CONSTRUCT:
        survey_construct(survey, stmt);
        break;
    default:
        break;
    }
    span->end = ++survey->now;
}

static const Survey *survey_of(const Function *function)
{
    static Map by_function;
    Survey *survey = map_get(&by_function, function);
    if (!survey) {
        survey = NEW(Survey, 0);
        map_put(&by_function, function, survey);
        EACH (parameter, function->parameters)
            mention(survey, parameter);
        survey_stmt(survey, function->body);
    }
    return survey;
}

static bool lies_in(Span inner, Span outer)
{
    return !inner.start || (outer.start <= inner.start && inner.end <= outer.end);
}

static bool any_read_sees(const Survey *survey, Reads reads, Span construct)
{
    EACH (read, reads) {
        if (lies_in((Span){read.at, read.at}, construct))
            continue;
        size_t reach = read.loop ? read.loop->end : read.at;
        if (read.assigned_at < construct.end && construct.start < reach)
            return true;
        EACH (label, survey->labels)
            if (read.assigned_at < label && label < reach)
                return true;
    }
    return false;
}

static bool is_read_past(const Survey *survey, const Span *span, const Var *variable)
{
    const Uses *uses = map_get(&survey->uses, variable);
    if (!span || any_read_sees(survey, survey->opaque, *span))
        return true;
    return uses && (uses->has_escaped || !lies_in(uses->passed, *span) || any_read_sees(survey, uses->reads, *span));
}

// A construct that the compiler has made came after the survey.
static const Span *span_of(const Survey *survey, const Construct *construct)
{
    const Span *span = map_get(&survey->spans, construct);
    if (!span && construct->fused.count) {
        const Span *first = map_get(&survey->spans, construct->fused.items[0]),
                   *last = map_get(&survey->spans, LAST(construct->fused));
        return first && last ? NEW(Span, first->start, last->end) : NULL;
    }
    return span ? span : map_get(&survey->spans, construct->statement->construct.body);
}

bool is_read_later(const Construct *construct, const Var *variable)
{
    if (variable->kind != VAR_LOCAL || variable->type->is_volatile)
        return true;
    const Survey *survey = survey_of(construct->function);
    return is_read_past(survey, span_of(survey, construct), variable);
}

bool is_read_after(Stmt *code, const Stmt *loop, const Var *variable)
{
    Survey survey = {0};
    survey_stmt(&survey, code);
    return is_read_past(&survey, map_get(&survey.spans, loop), variable);
}

bool is_used_outside(const Construct *construct, const Var *variable)
{
    if (variable->kind != VAR_LOCAL)
        return true;
    const Survey *survey = survey_of(construct->function);
    const Span *span = span_of(survey, construct);
    const Uses *uses = map_get(&survey->uses, variable);
    if (!span || (uses && !lies_in(uses->mentions, *span)))
        return true;
    EACH (read, survey->opaque)
        if (!lies_in((Span){read.at, read.at}, *span))
            return true;
    return false;
}
