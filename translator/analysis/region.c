#include "analysis/region.h"

#include "analysis/inner_directives.h"
#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

static bool is_plain_arithmetic(Expr *expr, const Var *counter)
{
    Exprs parts = subexpressions(expr);
    EACH (part, parts) {
        if (part->kind == EXPR_VARIABLE && part->variable == counter)
            return false;
        if (part->kind == EXPR_CALL || part->kind == EXPR_INDEX || part->kind == EXPR_MEMBER ||
            part->kind == EXPR_DEREFERENCE || part->type->kind == TYPE_HOST_ONLY)
            return false;
    }
    return true;
}

Expr *evaluated_on_host(Region *region, Expr *expr, const char *name)
{
    if (is_plain_arithmetic(expr, region->written.counter))
        return expr;
    const Expr *source = without_implicit_casts(expr);
    Var *variable =
        new_local(source->kind == EXPR_MEMBER ? source->member.field->name : name, with_const(expr->type, false));
    PUSH(region->host_values, (HostValue){variable, expr});
    Expr *use = make_variable(variable);
    use->where = expr->where;
    return use;
}

// The header is evaluated once here, and not once a trip, so it must give the same every time.
static bool check_header(const CountedLoop *loop)
{
    Exprs header = exprs_in(
        make_block(STMTS(make_statement(loop->first), make_statement(loop->bound), make_statement(loop->step))));
    EACH (node, header) {
        const Function *callee = direct_callee(node);
        const LibraryFunction *library = callee ? library_function(callee) : NULL;
        if (callee && (library || callee->body) && !is_pure(node)) {
            error_at(node->where, "the loop's start, bound or step calls '%s', which has effects", callee->name);
            advise(node->where, "compute it before the directive");
            return false;
        }
    }
    Exprs limits = exprs_in(make_block(STMTS(make_statement(loop->bound), make_statement(loop->step))));
    Exprs body = exprs_in(loop->loop->loop.body);
    EACH (node, body)
        EACH (limit, limits)
            if (node->kind == EXPR_ASSIGN && same_expression(node->assign.target, limit)) {
                error_at(node->where, "the body changes '%s', on which the loop's count depends",
                         location_text(limit->where));
                return false;
            }
    return true;
}

bool is_private_section(const Operand *operand)
{
    const Var *buffer = named_variable(operand->base);
    return operand->clause->kind == CLAUSE_PRIVATE &&
           (!buffer || (operand->ranges.count && buffer->type->kind != TYPE_ARRAY));
}

void declare_private_section(const Operand *operand, Bounds bounds, Stmts *declarations, Map *renamed)
{
    Var *buffer = named_variable(operand->base);
    Type *type = arena_copy(array_of(buffer->type->element, -1), sizeof(Type));
    type->extent = new_local(format("%s_length", buffer->name), &long_long_type);
    Var *storage = new_local(format("%s_storage", buffer->name), type), *alias = new_local(buffer->name, buffer->type);
    Expr *start = convert(buffer->type, convert(decayed(type), make_variable(storage)));
    if (bounds.lower && !(bounds.lower->kind == EXPR_INTEGER && bounds.lower->constant.integer == 0))
        start = make_binary(OP_SUBTRACT, start, copy_expr(bounds.lower, NULL));
    PUSH(*declarations, make_declaration(type->extent, copy_expr(bounds.length, NULL)));
    PUSH(*declarations, make_declaration(storage, NULL));
    if (operand->clause->modifiers & MODIFIER_FIRST) {
        Var *at = new_local("element", &long_long_type);
        Expr *from =
            bounds.lower ? make_binary(OP_ADD, copy_expr(bounds.lower, NULL), make_variable(at)) : make_variable(at);
        Expr *copy = make_assign(OP_NONE, make_index(convert(decayed(type), make_variable(storage)), make_variable(at)),
                                 make_index(make_variable(buffer), from));
        PUSH(*declarations, make_for(make_declaration(at, make_integer(0)),
                                     make_binary(OP_LESS, make_variable(at), make_variable(type->extent)),
                                     make_increment(make_variable(at)), make_statement(copy)));
    }
    PUSH(*declarations, make_declaration(alias, start));
    map_put(renamed, buffer, alias);
}

static Stmt *with_private_sections(Region *region, Stmt *body)
{
    Stmts statements = {0};
    Map renamed = {0};
    EACH (operand, region->construct->operands) {
        if (!is_private_section(&operand))
            continue;
        Bounds bounds = operand.ranges.items[0];
        bounds.lower = bounds.lower ? evaluated_on_host(region, bounds.lower, "lower") : NULL;
        bounds.length = evaluated_on_host(region, bounds.length, "length");
        declare_private_section(&operand, bounds, &statements, &renamed);
    }
    if (!statements.count)
        return body;
    Stmts rest = statements_of(copy_stmt(body, &renamed));
    EACH (stmt, rest)
        PUSH(statements, stmt);
    return make_block(statements);
}

static Stmt *start_counter(const CountedLoop *loop, Expr *value)
{
    return loop->is_declared ? make_declaration(loop->counter, value)
                             : make_statement(make_assign(OP_NONE, make_variable(loop->counter), value));
}

// The number of trips, if it is a constant; else NULL. Subscripts may be apart only because there are so few.
static Expr *constant_trips(const CountedLoop *loop)
{
    Var *index = new_local("index", &long_long_type);
    Stmt *empty =
        make_for(make_declaration(index, make_integer(0)), make_binary(OP_LESS, make_variable(index), trip_count(loop)),
                 make_increment(make_variable(index)), make_block((Stmts){0}));
    const Loop *traced = find_loop(trace_code(empty, NEW(TraceOptions, .is_host = true)), empty);
    const Term *last = traced ? traced->counter->high : NULL;
    return is_constant(last) && constant_part(last) >= -1 ? make_integer(constant_part(last) + 1) : NULL;
}

static Stmt *counting_up(Region *region, Stmt *body)
{
    const CountedLoop *loop = &region->written;
    if (is_simple_loop(loop))
        return make_for(start_counter(loop, loop->first),
                        make_binary(loop->comparison, make_variable(loop->counter), loop->bound),
                        make_increment(make_variable(loop->counter)), body);
    region->trips = new_local("trips", &long_long_type);
    Var *index = new_local(format("%s_index", loop->counter->name), &long_long_type);
    Stmts statements = STMTS(start_counter(loop, counter_after(loop, make_variable(index)))),
          rest = statements_of(body);
    EACH (stmt, rest)
        PUSH(statements, stmt);
    Expr *trips = constant_trips(loop);
    return make_for(make_declaration(index, make_integer(0)),
                    make_binary(OP_LESS, make_variable(index), trips ? trips : make_variable(region->trips)),
                    make_increment(make_variable(index)), make_block(statements));
}

static void add_outside(Stmt *body, Vars parameters, Vars *outside)
{
    Map declared = {0};
    EACH (parameter, parameters)
        map_put(&declared, parameter, parameter);
    Stmts statements = stmts_in(body);
    EACH (stmt, statements)
        if (stmt->kind == STMT_DECLARATION)
            map_put(&declared, stmt->declaration.variable, stmt);
    Exprs nodes = exprs_in(body);
    EACH (node, nodes)
        if (node->kind == EXPR_VARIABLE && node->variable->kind != VAR_CONSTANT && !map_get(&declared, node->variable))
            PUSH_UNIQUE(*outside, node->variable);
}

Vars outside_variables(Stmt *code)
{
    Vars outside = {0};
    add_outside(code, (Vars){0}, &outside);
    Functions callees = functions_reached(code);
    EACH (callee, callees)
        add_outside(callee->body, callee->parameters, &outside);
    return outside;
}

const Expr *counter_value_in(const Region *region, const Stmt *loop)
{
    if (!region->trips)
        return NULL;
    Stmts body = loop->loop.body->block;
    EACH (stmt, body) {
        if (stmt->kind == STMT_DECLARATION && stmt->declaration.value)
            return stmt->declaration.value;
        if (stmt->kind == STMT_EXPRESSION && stmt->expression->kind == EXPR_ASSIGN)
            return stmt->expression->assign.value;
    }
    return NULL;
}

bool is_needed_after(const Region *region, const Var *variable)
{
    int modifiers = private_modifiers(region->construct, variable);
    return (modifiers < 0 || !(modifiers & MODIFIER_NOT_LAST)) && is_read_later(region->construct, variable);
}

static void mark_combiners(const Construct *construct, Exprs nodes)
{
    EACH (clause, construct->directive->clauses)
        EACH (node, nodes)
            if (clause.kind == CLAUSE_REDUCTION && node->kind == EXPR_FUNCTION && !fold_named(clause.word.text) &&
                equal(node->function->name, clause.word.text) && !is_one_of(clause.word.text, "fmin fminf fmax fmaxf"))
                node->function->is_combiner = true;
}

static void mark_all_combiners(const Region *region)
{
    Stmt *code = with_callees(region->code.body);
    Exprs nodes = exprs_in(code);
    Stmts all = stmts_in(code);
    mark_combiners(region->construct, nodes);
    EACH (stmt, all)
        if (stmt->kind == STMT_CONSTRUCT)
            mark_combiners(stmt->construct.construct, nodes);
}

// A serial statement goes the way of all others, as the body of a loop of one trip.
static Stmt *run_once(Stmt *stmt)
{
    Var *once = new_local("once", &int_type);
    Stmt *loop =
        make_for(make_declaration(once, make_integer(0)), make_binary(OP_LESS, make_variable(once), make_integer(1)),
                 make_increment(make_variable(once)), stmt);
    loop->where = stmt->where;
    return loop;
}

bool read_region(const Program *program, const Construct *construct, Region *region)
{
    *region = (Region){.construct = construct};
    Stmt *body = construct->statement->construct.body, *loop = construct->is_serial ? run_once(body) : body;
    CountedLoop *written = &region->written;
    Objection objection = {0};
    if (!match_counted_loop(loop, written, &objection)) {
        error_at(objection.where, "%s", objection.message);
        advise(construct->where, "%s", objection.advice);
        return false;
    }
    unsigned errors = error_count();
    if (!check_header(written))
        return false;
    written->first = evaluated_on_host(region, written->first, "first");
    written->bound = evaluated_on_host(region, written->bound, "bound");
    written->step = evaluated_on_host(region, written->step, "step");
    Stmt *counted = counting_up(region, with_private_sections(region, loop->loop.body));
    counted->where = loop->where;
    if (!prepare_device_code(program, construct, counted, &region->code) || error_count() > errors)
        return false;
    mark_all_combiners(region);
    take_inner_directives(region->code.body, true);
    if (error_count() > errors)
        return false;
    region->options.lossless = counter_value_in(region, region->code.body);
    region->outside = outside_variables(region->code.body);
    return true;
}
