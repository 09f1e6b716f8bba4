// Programs keep their sizes and arrays together in structs. Left as it is, such a struct is copied to the device at
// each launch, and a kernel loads its members again after every store. Taken apart, it is a few arguments.
#include "rewrite/rewrite.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/text.h"

// The `v` of `v`, `v.a` or `v.a.b`.
static Var *root_of(const Expr *path)
{
    while (path->kind == EXPR_MEMBER && !path->type->is_volatile && !path->member.field->bit_width)
        path = path->member.object;
    return path->kind == EXPR_VARIABLE ? path->variable : NULL;
}

static const char *name_of(const Expr *path)
{
    return path->kind == EXPR_MEMBER ? format("%s.%s", name_of(path->member.object), path->member.field->name)
                                     : path->variable->name;
}

static bool is_changed_in(Stmt *code, Var *variable)
{
    Vars assigned = variables_assigned_in(code), addressed = variables_addressed_in(code);
    return CONTAINS(assigned, variable) || CONTAINS(addressed, variable);
}

// No kernel changes it, and no clause gives it a copy of its own.
static bool is_the_hosts(const Construct *construct, Var *variable)
{
    Stmts all = stmts_in(construct->function->body);
    EACH (stmt, all) {
        if (stmt->kind == STMT_FOR && is_changed_in(stmt, variable)) {
            Stmts inside = stmts_in(stmt);
            if (construct->is_inferred || !CONTAINS(inside, construct->statement))
                return false;
        }
        const Construct *other = construct_of(stmt);
        if (other && other->directive->kind != DIRECTIVE_DATA && is_changed_in(stmt, variable))
            return false;
        for (size_t i = 0; other && i < other->operands.count; i++) {
            Expr *base = without_implicit_casts(other->operands.items[i].base);
            if (root_of(base) == variable && (other == construct || base->type->kind != TYPE_POINTER))
                return false;
        }
    }
    return true;
}

static bool can_unpack(const Region *region, Var *variable)
{
    if (variable->kind != VAR_LOCAL || variable->type->kind != TYPE_RECORD || variable->type->is_volatile ||
        variable->is_address_taken || !holds_pointers(variable->type))
        return false;
    // A kernel that calls the function it stands in has the variable twice.
    Functions callees = functions_reached(region->code.body);
    EACH (callee, callees) {
        Vars own = variables_declared_in(callee->body);
        if (CONTAINS(own, variable) || CONTAINS(callee->parameters, variable))
            return false;
    }
    return is_the_hosts(region->construct, variable);
}

// ---- Helpers that are given the struct ----

// None if the function is also passed as a value.
static Exprs calls_of(Stmt *code, const Function *function)
{
    Exprs nodes = exprs_in(code), calls = {0};
    size_t mentions = 0;
    EACH (node, nodes) {
        mentions += node->kind == EXPR_FUNCTION && node->function == function;
        if (direct_callee(node) == function)
            PUSH(calls, node);
    }
    return mentions == calls.count ? calls : (Exprs){0};
}

// The part of the struct that every call passes, or NULL.
static Expr *common_argument(Exprs calls, size_t at, const Var *variable)
{
    Expr *common = NULL;
    EACH (call, calls) {
        Expr *argument =
            at < call->call.arguments.count ? without_implicit_casts(call->call.arguments.items[at]) : NULL;
        if (!argument || root_of(argument) != variable || (common && !same_expression(common, argument)))
            return NULL;
        common = argument;
    }
    return common;
}

static void remove_parameter(Function *function, Exprs calls, size_t at)
{
    Type *type = arena_copy(function->type, sizeof *type);
    Vars kept = {0};
    type->parameters = (__typeof__(type->parameters)){0};
    EACH (parameter, function->parameters)
        if (parameter_at != at) {
            PUSH(kept, parameter);
            PUSH(type->parameters, parameter->type);
        }
    function->type = type;
    function->parameters = kept;
    EACH (call, calls) {
        Exprs arguments = {0};
        EACH (argument, call->call.arguments)
            if (argument_at != at)
                PUSH(arguments, argument);
        call->call.arguments = arguments;
    }
}

// A helper that is always given the same part of the struct, and leaves it alone, comes to name that part itself.
static bool bind_one_parameter(const Region *region, const Var *variable)
{
    Functions callees = functions_reached(region->code.body);
    EACH (callee, callees)
        EACH (parameter, callee->parameters) {
            if (parameter->type->kind != TYPE_RECORD || callee->is_combiner || is_changed_in(callee->body, parameter))
                continue;
            Exprs calls = calls_of(with_callees(region->code.body), callee);
            Expr *part = common_argument(calls, parameter_at, variable);
            if (part) {
                replace_variable(callee->body, parameter, part);
                remove_parameter(callee, calls, parameter_at);
                return true;
            }
        }
    return false;
}

// ---- Members ----

static Var *host_value_for(Region *region, Expr *member)
{
    const Type *type = with_const(member->type, false);
    EACH (known, region->host_values)
        if (same_expression(without_implicit_casts(known.value), member) && same_type(known.variable->type, type))
            return known.variable;
    PUSH(region->host_values, (HostValue){new_local(name_of(member), type), copy_expr(member, NULL)});
    return LAST(region->host_values).variable;
}

static void replace_members(Region *region, const Var *variable)
{
    Stmt *code = with_callees(region->code.body);
    Exprs nodes = exprs_in(code), members = {0};
    EACH (node, nodes)
        if (node->kind == EXPR_MEMBER && is_scalar(node->type) && node->type->kind != TYPE_COMPLEX &&
            root_of(node) == variable)
            PUSH(members, node);
    if (members.count < count_mentions(code, variable))
        return;
    EACH (member, members) {
        Location where = member->where;
        *member = *make_variable(host_value_for(region, member));
        member->where = where;
    }
}

void unpack_structs(Region *region)
{
    Vars outside = outside_variables(region->code.body);
    EACH (variable, outside) {
        if (!can_unpack(region, variable))
            continue;
        while (bind_one_parameter(region, variable)) {
        }
        replace_members(region, variable);
    }
}
