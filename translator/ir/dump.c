#include "ir/dump.h"

#include "ir/program.h"
#include "ir/walk.h"
#include "support/text.h"

typedef struct {
    FILE *stream;
    int depth;
} Dump;

static const char *describe_type(const Type *type);

static const char *describe_unqualified(const Type *type)
{
    switch (type->kind) {
    case TYPE_POINTER:
        return format("*%s", describe_type(type->element));
    case TYPE_ARRAY:
        if (type->length >= 0)
            return format("[%lld]%s", type->length, describe_type(type->element));
        return format("[%s]%s", type->extent ? type->extent->name : "", describe_type(type->element));
    case TYPE_RECORD:
        return format("%s %s", type->record->is_union ? "union" : "struct",
                      type->record->name ? type->record->name : "(unnamed)");
    case TYPE_FUNCTION: {
        Strings parameters = {0};
        EACH (parameter, type->parameters)
            PUSH(parameters, describe_type(parameter));
        if (type->is_variadic)
            PUSH(parameters, "...");
        return format("(%s) -> %s", join(parameters, ", "), describe_type(type->element));
    }
    case TYPE_RUNTIME:
        return type->element ? format("%s<%s>", type->name, describe_type(type->element)) : type->name;
    default:
        return type->name;
    }
}

// Read from left to right: `*[4]int` is a pointer to four ints.
static const char *describe_type(const Type *type)
{
    return format("%s%s%s", type->is_const ? "const " : "", type->is_volatile ? "volatile " : "",
                  describe_unqualified(type));
}

static const char *describe_initializer(const Expr *expr)
{
    Strings places = {0};
    EACH (item, expr->initializer)
        PUSH(places, item.field ? format(".%s", item.field->name) : format("[%lld]", item.index));
    return format("initializer %s", join(places, " "));
}

static const char *describe_expression(const Expr *expr)
{
    static const char *const forms[] = {
        [ASSIGN_PLAIN] = "", [ASSIGN_PREFIX] = " (prefix)", [ASSIGN_POSTFIX] = " (postfix)"};
    static const char *const plain[] = {
        [EXPR_CONDITIONAL] = "?:",        [EXPR_ADDRESS] = "address", [EXPR_DEREFERENCE] = "dereference",
        [EXPR_INDEX] = "index",           [EXPR_CALL] = "call",       [EXPR_COMPOUND_LITERAL] = "compound literal",
        [EXPR_STATEMENTS] = "statements", [EXPR_LAMBDA] = "lambda"};
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOAT: {
        const char *value =
            expr->kind == EXPR_FLOAT ? format("%.17g", expr->constant.real) : format("%lld", expr->constant.integer);
        return expr->constant.name ? format("%s (%s)", value, expr->constant.name) : value;
    }
    case EXPR_STRING:
        return quote_bytes(expr->string.bytes, expr->string.size);
    case EXPR_VARIABLE:
        return expr->variable->name;
    case EXPR_FUNCTION:
        return format("function %s", expr->function->name);
    case EXPR_SYMBOL:
        return format("symbol %s", expr->symbol);
    case EXPR_UNARY:
        return operator_spelling(expr->unary.op);
    case EXPR_BINARY:
        return operator_spelling(expr->binary.op);
    case EXPR_ASSIGN:
        return format("%s=%s", expr->assign.op == OP_NONE ? "" : operator_spelling(expr->assign.op),
                      forms[expr->assign.form]);
    case EXPR_CAST:
        return expr->unary.is_implicit ? "convert" : "cast";
    case EXPR_MEMBER:
        return format(".%s", expr->member.field->name);
    case EXPR_BUILTIN:
        return format("builtin %s", expr->call.name);
    case EXPR_INITIALIZER:
        return describe_initializer(expr);
    case EXPR_OPAQUE:
        return format("opaque (%s)", expr->opaque);
    default:
        return plain[expr->kind];
    }
}

static const char *describe_variable(const Var *variable)
{
    return format("%s : %s%s%s", variable->name, describe_type(variable->type), variable->is_shared ? ", shared" : "",
                  variable->is_address_taken ? ", address taken" : "");
}

static const char *describe_statement(const Stmt *stmt)
{
    static const char *const plain[] = {
        [STMT_BLOCK] = "block", [STMT_EXPRESSION] = "evaluate", [STMT_IF] = "if",
        [STMT_WHILE] = "while", [STMT_DO] = "do-while",         [STMT_SWITCH] = "switch",
        [STMT_BREAK] = "break", [STMT_CONTINUE] = "continue",   [STMT_RETURN] = "return"};
    switch (stmt->kind) {
    case STMT_DECLARATION:
        return format("declare %s", describe_variable(stmt->declaration.variable));
    case STMT_FOR:
        return format("for (%s;%s;%s)", stmt->loop.start.count ? "start" : "", stmt->loop.condition ? " condition" : "",
                      stmt->loop.step ? " step" : "");
    case STMT_CASE:
        return stmt->match.first ? "case" : "default";
    case STMT_LABEL:
        return format("label %s", stmt->label);
    case STMT_GOTO:
        return format("goto %s", stmt->label);
    case STMT_CONSTRUCT:
        return format("#pragma %s", stmt->construct.construct->directive->name);
    default:
        return plain[stmt->kind];
    }
}

static bool enter_expression(Expr *expr, void *context)
{
    Dump *dump = context;
    fprintf(dump->stream, "%*s%s : %s\n", 2 * dump->depth++, "", describe_expression(expr), describe_type(expr->type));
    return true;
}

static bool enter_statement(Stmt *stmt, void *context)
{
    Dump *dump = context;
    fprintf(dump->stream, "%*s%s%s\n", 2 * dump->depth++, "", describe_statement(stmt),
            stmt->where.file ? format("  (line %u)", location_line(stmt->where)) : "");
    return true;
}

static void leave_expression(Expr *expr, void *context)
{
    (void)expr;
    ((Dump *)context)->depth--;
}

static void leave_statement(Stmt *stmt, void *context)
{
    (void)stmt;
    ((Dump *)context)->depth--;
}

void dump_function(FILE *stream, const Function *function)
{
    fprintf(stream, "%s %s -> %s\n", function->kind == FUNCTION_KERNEL ? "kernel" : "function", function->name,
            describe_type(function->type->element));
    EACH (parameter, function->parameters)
        fprintf(stream, "  parameter %s\n", describe_variable(parameter));
    Dump dump = {stream, 1};
    walk_stmt(function->body, &(Visitor){enter_expression, enter_statement, leave_expression, leave_statement, &dump});
}
