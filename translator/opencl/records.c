// Calls that the host makes on a kernel's behalf. OpenCL C has no variadic functions, so each is written out; and a
// work-item cannot end itself, so after a call that does not return it finds its way out of the functions.
#include "opencl/passes.h"

#include "ir/walk.h"

// It stands where a work-item is to leave, until the way out is known.
#define LEAVE "gpucc_leave"

// ---- Writing an entry ----

static Stmt *enter_value(Stmts *code, Var *entry, long long index, Expr *value)
{
    const bool is_real = value->type->kind == TYPE_FLOAT, is_pointer = value->type->kind == TYPE_POINTER;
    Expr *bits = is_real ? make_builtin(&size_type, "as_ulong", EXPRS(convert(&double_type, value)))
                         : make_cast(&long_long_type, value);
    Var *held = define(code, NULL, format("argument_%lld", index), bits->type, bits);
    return call_builtin(is_pointer ? "gpucc_enter_pointer" : "gpucc_enter_number",
                        EXPRS(make_variable(entry), make_integer(index), make_variable(held)));
}

// Adds its size to `sizes`.
static Stmt *enter_text(Stmts *code, Var *entry, long long index, Exprs string, Expr **sizes)
{
    Var *text = define(code, NULL, format("text_%lld", index), string.items[0]->type, string.items[0]);
    Var *size = define(code, NULL, format("size_%lld", index), &size_type,
                       make_builtin(&size_type, "gpucc_text_size",
                                    EXPRS(make_variable(text), string.count > 1 ? string.items[1] : make_integer(-1))));
    Expr *before = *sizes ? copy_expr(*sizes, NULL) : make_integer(0);
    *sizes = *sizes ? make_binary(OP_ADD, *sizes, make_variable(size)) : make_variable(size);
    return call_builtin("gpucc_enter_text", EXPRS(make_variable(text), make_variable(entry), make_integer(index),
                                                  before, make_variable(size)));
}

void respell_record(Porting *porting, Expr *call)
{
    const bool stops = is_builtin(call, "gpucc_record_and_stop");
    Exprs arguments = call->call.arguments;
    Var *entry = new_local("entry", pointer_in(SPACE_GLOBAL, runtime_type("gpucc_entry", NULL)));
    Stmts code = {0}, entries = {0};
    Expr *sizes = NULL;
    for (size_t at = 2; at < arguments.count; at++) {
        Expr *value = arguments.items[at];
        const long long index = (long long)entries.count;
        if (is_data_pointer(value->type) && !is_stream(value->type)) // The host must tell what it points to.
            note_need(porting->kernel, NEED_SVM, value->where);
        PUSH(entries, is_builtin(value, "gpucc_string") ? enter_text(&code, entry, index, value->call.arguments, &sizes)
                                                        : enter_value(&code, entry, index, value));
    }
    Expr *begin = make_builtin(entry->type, "gpucc_begin_entry",
                               EXPRS(arguments.items[0], arguments.items[1], make_typed_integer(&bool_type, stops),
                                     make_integer((long long)entries.count), sizes ? sizes : make_integer(0)));
    if (entries.count)
        APPEND(code, make_declaration(entry, begin), make_if(make_variable(entry), make_block(entries), NULL));
    else
        PUSH(code, make_statement(begin));
    if (stops)
        PUSH(code, call_builtin(LEAVE, (Exprs){0}));
    note_need(porting->kernel, NEED_WIDE_ATOMICS, call->where);
    *call = *statement_expression(&void_type, code);
}

// ---- Leaving ----

static bool may_stop_in(const Expr *call, const Map *may_stop)
{
    bool may = direct_callee(call) && map_get(may_stop, direct_callee(call));
    for (size_t i = 0; call->kind == EXPR_BUILTIN && i < call->call.arguments.count; i++) {
        const Expr *argument = call->call.arguments.items[i];
        may |= is_binding(argument) && may_stop_in(argument->call.arguments.items[0], may_stop);
    }
    return may;
}

static Expr *has_stopped(const Function *function)
{
    Exprs nodes = exprs_in(function->body);
    EACH (node, nodes) {
        const Type *element = node->type->kind == TYPE_POINTER ? node->type->element : &void_type;
        if (node->kind == EXPR_VARIABLE && element->kind == TYPE_RUNTIME && equal(element->name, "gpucc_recorder"))
            return make_member(make_dereference(make_variable(node->variable)),
                               NEW(Field, .name = "has_stopped", .type = &bool_type));
    }
    return NULL;
}

typedef struct {
    const Function *function;
    const Map *may_stop;
    Map is_bound; // the calls that only name a function for a snippet
} Unwinder;

static bool note_bound(Expr *expr, void *context)
{
    Unwinder *unwinder = context;
    if (is_binding(expr))
        map_put(&unwinder->is_bound, expr->call.arguments.items[0], expr);
    return true;
}

static void test_after_call(Expr *expr, void *context)
{
    const Unwinder *unwinder = context;
    if (map_get(&unwinder->is_bound, expr) || !may_stop_in(expr, unwinder->may_stop))
        return;
    Expr *call = arena_copy(expr, sizeof *expr);
    Stmts code = {0};
    Var *result = expr->type->kind == TYPE_VOID ? NULL : define(&code, NULL, "result", expr->type, call);
    APPEND(code, result ? NULL : make_statement(call),
           make_if(has_stopped(unwinder->function), call_builtin(LEAVE, (Exprs){0}), NULL),
           result ? make_statement(make_variable(result)) : NULL);
    *expr = *statement_expression(expr->type, code);
}

// Returns whether the code had a way out to fill in.
static bool leave_by(Stmt *code, const Stmt *jump)
{
    Stmts all = stmts_in(code);
    bool leaves = false;
    EACH (stmt, all)
        if (stmt->kind == STMT_EXPRESSION && is_builtin(stmt->expression, LEAVE)) {
            *stmt = *jump;
            leaves = true;
        }
    return leaves;
}

// A work-item that stops must still come to the barriers after its loop.
static Stmt *with_ways_out(Stmt *code, size_t *labels)
{
    Stmts statements = statements_of(code), body = {0};
    EACH (stmt, statements) {
        const char *label = intern(format("gpucc_stopped_%zu", *labels));
        PUSH(body, stmt);
        if (stmt->kind == STMT_IF && holds_builtin(stmt, REJOIN)) {
            stmt->branch.then = with_ways_out(stmt->branch.then, labels);
            stmt->branch.otherwise = with_ways_out(stmt->branch.otherwise, labels);
        } else if (leave_by(stmt, NEW(Stmt, STMT_GOTO, .label = label))) {
            PUSH(body, NEW(Stmt, STMT_LABEL, .label = label));
            ++*labels;
        }
    }
    return make_block(body);
}

static void unwind(Function *function, Map *is_done, Map *may_stop)
{
    map_put(is_done, function, function);
    Exprs nodes = exprs_in(function->body);
    EACH (node, nodes)
        if (direct_callee(node) && !map_get(is_done, direct_callee(node)))
            unwind(direct_callee(node), is_done, may_stop);
    walk_stmt(function->body, &(Visitor){.expr = note_bound,
                                         .after_expr = test_after_call,
                                         .context = &(Unwinder){function, .may_stop = may_stop}});
    if (holds_builtin(function->body,
                      "gpucc_reduce gpucc_reduce_runs gpucc_reduce_latest gpucc_grid_combine gpucc_scan "
                      "gpucc_merge_bins gpucc_merge_copies"))
        function->body = with_ways_out(function->body, &(size_t){1});
    else if (leave_by(function->body, make_return(NULL)))
        map_put(may_stop, function, function);
}

void unwind_after_stops(const Porting *porting)
{
    unwind(porting->kernel->function, &(Map){0}, &(Map){0});
}
