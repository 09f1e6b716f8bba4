// Evaluates expressions on symbols.
#include "analysis/tracer.h"

#include "ir/build.h"
#include "ir/walk.h"

static Address evaluate_address(Tracer *tracer, Expr *expr);

static Address address_at(Expr *expr, Value pointer)
{
    return (Address){pointer, expr->type, expr->type, NULL, expr, expr, pointer.term, NULL};
}

static Address address_of_member(Tracer *tracer, Expr *expr)
{
    Address address = evaluate_address(tracer, expr->member.object);
    const Field *field = expr->member.field;
    if (!field->bit_width)
        address.pointer.term = plus(address.pointer.term, field->bit_offset / 8);
    address.holder = expr->member.object->type;
    address.type = expr->type;
    address.field = field;
    address.expr = expr;
    return address;
}

static Address address_of_element(Tracer *tracer, Expr *expr)
{
    Expr *base = expr->binary.left, *array = without_implicit_casts(base);
    // Subscripting an array does not let its address escape.
    Address whole = array->type->kind == TYPE_ARRAY ? evaluate_address(tracer, array)
                                                    : (Address){.pointer = evaluate(tracer, base)};
    Value index = evaluate(tracer, expr->binary.right);
    Address element = address_at(
        expr, apply_binary(tracer, expr, OP_ADD, base->type, whole.pointer, expr->binary.right->type, index));
    const Subscript *outer = array->kind == EXPR_INDEX ? whole.subscript : NULL;
    element.subscript = NEW(Subscript, index.term, outer, outer && array->type->length > 0 ? array->type->length : 0,
                            expr->type->size, outer ? outer->start : whole.pointer.term);
    return element;
}

// A struct that a call returns, or a compound literal, is put in a variable of its own.
static Address address_of_temporary(Tracer *tracer, Expr *expr)
{
    Var *temporary = map_get(&tracer->known, expr);
    if (!temporary) {
        temporary = new_local("a temporary", expr->type);
        map_put(&tracer->known, expr, temporary);
    }
    Value value = evaluate(tracer, expr->kind == EXPR_COMPOUND_LITERAL ? expr->unary.operand : expr);
    declare(tracer, temporary, &value);
    return address_at(expr, pointer_into(place_of(tracer, temporary)));
}

static Address evaluate_address(Tracer *tracer, Expr *expr)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return address_at(expr, pointer_into(place_of(tracer, expr->variable)));
    case EXPR_STRING:
        return address_at(expr, pointer_into(constant_place(tracer)));
    case EXPR_DEREFERENCE:
        return address_at(expr, evaluate(tracer, expr->unary.operand));
    case EXPR_INDEX:
        return address_of_element(tracer, expr);
    case EXPR_MEMBER:
        return address_of_member(tracer, expr);
    case EXPR_UNARY: {
        Address whole = evaluate_address(tracer, expr->unary.operand);
        whole.pointer.term = plus(whole.pointer.term, expr->unary.op == OP_IMAGINARY ? expr->type->size : 0);
        return address_at(expr, whole.pointer);
    }
    default:
        return address_of_temporary(tracer, expr);
    }
}

static Value take_address(Tracer *tracer, Expr *object)
{
    Value pointer = evaluate_address(tracer, object).pointer;
    EACH (place, pointer.places)
        place->is_escaped = true;
    return pointer;
}

const Condition *evaluate_condition(Tracer *tracer, Expr *expr)
{
    const Condition *condition = as_condition(tracer, expr->type, evaluate(tracer, expr));
    bool is_settled = condition == truth(true) || condition == truth(false);
    note_value(tracer, &tracer->trace->settled, expr, is_settled ? condition : NULL);
    return condition;
}

static Value evaluate_logical(Tracer *tracer, Expr *expr)
{
    bool is_and = expr->binary.op == OP_AND;
    const Condition *left = evaluate_condition(tracer, expr->binary.left), *right = truth(is_and);
    State skipped = copy_state(tracer->state);
    take_step(&skipped, STEP_GUARD, is_and ? negation(left) : left);
    take_step(&tracer->state, STEP_GUARD, is_and ? left : negation(left));
    if (tracer->state.is_reached)
        right = evaluate_condition(tracer, expr->binary.right);
    merge(tracer, &tracer->state, skipped, NULL, (Value){0});
    return (Value){.term = choice(is_and ? both(left, right) : either(left, right), constant(1), constant(0))};
}

static Value evaluate_conditional(Tracer *tracer, Expr *expr)
{
    const Condition *condition = evaluate_condition(tracer, expr->conditional.condition);
    Value then = {.term = constant(0)}, otherwise = then;
    State before = copy_state(tracer->state);
    take_step(&tracer->state, STEP_GUARD, negation(condition));
    if (tracer->state.is_reached)
        otherwise = evaluate(tracer, expr->conditional.otherwise);
    State after_otherwise = tracer->state;
    tracer->state = before;
    take_step(&tracer->state, STEP_GUARD, condition);
    if (tracer->state.is_reached)
        then = evaluate(tracer, expr->conditional.then);
    merge(tracer, &tracer->state, after_otherwise, &then, otherwise);
    return then;
}

// Arithmetic on counters finds addresses, and that on invariants is done once.
static bool is_data(const Type *type, Value value)
{
    if (!is_arithmetic(type) || !value.term || is_invariant(value.term))
        return false;
    return !is_integer(type) || value.term->origin.on_loads || value.term->origin.on_unknowns;
}

static void count_operation(Tracer *tracer, bool is_on_data)
{
    if (is_on_data && tracer->loop && !tracer->rehearsing)
        tracer->loop->operations++;
}

static Value evaluate_assignment(Tracer *tracer, Expr *expr)
{
    // A short counter that steps by a constant is taken not to wrap around.
    Expr *sum = without_implicit_casts(expr->assign.value);
    bool is_step =
        tracer->loop && tracer->loop->statement->loop.step == expr && is_integer(sum->type) && is_integer(expr->type);
    Value value = evaluate(tracer, is_step && !expr->assign.op && sum->kind == EXPR_BINARY ? sum : expr->assign.value);
    Address target = evaluate_address(tracer, expr->assign.target);
    if (expr->assign.op == OP_NONE) {
        store(tracer, target, value);
        return value;
    }
    Operator op = expr->assign.op;
    const Type *type = target.type, *value_type = expr->assign.value->type;
    if (is_arithmetic(type))
        type = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT ? common_type(type, type) : common_type(type, value_type);
    Value before = load(tracer, target);
    count_operation(tracer, is_data(target.type, before) || is_data(value_type, value));
    value =
        apply_binary(tracer, expr, op, type, apply_conversion(tracer, type, target.type, before), value_type, value);
    value = is_step ? value : apply_conversion(tracer, target.type, type, value);
    store(tracer, target, value);
    if (target.field && target.field->bit_width)
        return unknown_value(target.type, (Places){0});
    return expr->assign.form == ASSIGN_POSTFIX ? before : value;
}

static void gather_leaves(Tracer *tracer, Expr *expr, Leaf part, Value *whole)
{
    if (expr->kind == EXPR_INITIALIZER) {
        EACH (item, expr->initializer) {
            long long offset = item.field ? item.field->bit_offset / 8 : item.index * item.value->type->size;
            gather_leaves(tracer, item.value,
                          (Leaf){part.offset + offset, item.value->type, expr->type, item.field, {0}}, whole);
        }
        return;
    }
    if (expr->kind == EXPR_STRING)
        return;
    part.value = evaluate(tracer, expr);
    bool is_kept = part.value.places.count || (is_integer(part.type) && part.field && !part.field->bit_width);
    if (is_scalar(part.type) && is_kept)
        PUSH(whole->leaves, part);
    EACH (leaf, part.value.leaves) {
        leaf.offset = leaf.offset < 0 ? -1 : leaf.offset + part.offset;
        PUSH(whole->leaves, leaf);
    }
}

static Value evaluate_initializer(Tracer *tracer, Expr *expr)
{
    if (is_scalar(expr->type))
        return expr->initializer.count ? evaluate(tracer, expr->initializer.items[0].value)
                                       : (Value){.term = constant(0)};
    Value whole = {.term = unknown_term(NULL, NULL)};
    gather_leaves(tracer, expr, (Leaf){0, expr->type, expr->type, NULL, {0}}, &whole);
    return whole;
}

static Value evaluate_statements(Tracer *tracer, Expr *expr)
{
    Stmts statements = statements_of(expr->statements);
    EACH (stmt, statements) {
        if (stmt_at + 1 == statements.count && stmt->kind == STMT_EXPRESSION && tracer->state.is_reached)
            return evaluate(tracer, stmt->expression);
        execute(tracer, stmt);
    }
    return unknown_value(expr->type, (Places){0});
}

static Value evaluate_cast(Tracer *tracer, Expr *expr)
{
    Expr *operand = expr->unary.operand;
    if (operand->type->kind == TYPE_ARRAY)
        return take_address(tracer, operand);
    Value value = evaluate(tracer, operand);
    return expr == tracer->options->lossless ? value : apply_conversion(tracer, expr->type, operand->type, value);
}

Value evaluate(Tracer *tracer, Expr *expr)
{
    tracer->steps++;
    switch (expr->kind) {
    case EXPR_INTEGER:
        return (Value){.term = constant(expr->constant.integer)};
    case EXPR_FLOAT:
    case EXPR_FUNCTION:
    case EXPR_SYMBOL:
        return (Value){.term = atom_like((Atom){ATOM_VARIABLE, .spelling = expr}, expr)};
    case EXPR_STRING:
    case EXPR_VARIABLE:
    case EXPR_DEREFERENCE:
    case EXPR_INDEX:
    case EXPR_MEMBER:
    case EXPR_COMPOUND_LITERAL:
        if (expr->type->kind == TYPE_ARRAY || expr->type->kind == TYPE_FUNCTION || expr->type->kind == TYPE_VOID)
            return take_address(tracer, expr);
        return load(tracer, evaluate_address(tracer, expr));
    case EXPR_UNARY:
        if (expr->unary.op == OP_NOT)
            return (Value){.term = choice(evaluate_condition(tracer, expr->unary.operand), constant(0), constant(1))};
        return apply_unary(expr->unary.op, expr->type, evaluate(tracer, expr->unary.operand));
    case EXPR_BINARY: {
        if (expr->binary.op == OP_AND || expr->binary.op == OP_OR)
            return evaluate_logical(tracer, expr);
        Value left = evaluate(tracer, expr->binary.left), right = evaluate(tracer, expr->binary.right);
        const Expr *cast = expr->binary.left;
        if ((expr->binary.op == OP_REMAINDER || expr->binary.op == OP_BIT_AND) && cast->kind == EXPR_CAST &&
            cast->type->size < cast->unary.operand->type->size)
            left = narrow_exactly(cast->type, left);
        if (expr->binary.op == OP_COMMA)
            return right;
        count_operation(tracer, is_data(expr->binary.left->type, left) || is_data(expr->binary.right->type, right));
        return apply_binary(tracer, expr, expr->binary.op, expr->binary.left->type, left, expr->binary.right->type,
                            right);
    }
    case EXPR_ASSIGN:
        return evaluate_assignment(tracer, expr);
    case EXPR_CONDITIONAL:
        return evaluate_conditional(tracer, expr);
    case EXPR_CAST:
        return evaluate_cast(tracer, expr);
    case EXPR_ADDRESS:
        return take_address(tracer, expr->unary.operand);
    case EXPR_CALL: // A function of the library, such as sqrt, counts as one operation.
        count_operation(tracer, direct_callee(expr) && !direct_callee(expr)->body && expr->type->kind == TYPE_FLOAT);
        return evaluate_call(tracer, expr);
    case EXPR_BUILTIN:
    case EXPR_LAMBDA:
    case EXPR_OPAQUE:
        return evaluate_call(tracer, expr);
    case EXPR_INITIALIZER:
        return evaluate_initializer(tracer, expr);
    case EXPR_STATEMENTS:
        return evaluate_statements(tracer, expr);
    }
    return unknown_value(expr->type, (Places){0});
}
