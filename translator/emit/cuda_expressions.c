// Spells expressions, with the parentheses that precedence needs and those that gcc's -Wparentheses asks for.
#include <ctype.h>
#include <string.h>

#include "emit/printer.h"
#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

#define X(name, spelling, precedence) [OP_##name] = (precedence),
static const int precedences[] = {BINARY_OPERATORS(X)};
#undef X

static Spelling postfix(const char *text, const Type *type)
{
    return (Spelling){text, type, PRECEDENCE_POSTFIX, OP_NONE};
}

static Spelling prefix(const char *op, Spelling operand, const Type *type)
{
    const char *text = at_precedence(operand, PRECEDENCE_UNARY);
    bool would_join = strchr("+-&", *op) && *text == *op;
    return (Spelling){format(would_join ? "%s(%s)" : "%s%s", op, text), type, PRECEDENCE_UNARY, OP_NONE};
}

const char *at_precedence(Spelling spelling, int precedence)
{
    const char *text = spelling.op ? format(GROUP "%s" END_GROUP, spelling.text) : spelling.text;
    return spelling.precedence < precedence ? format("(%s)", text) : text;
}

static bool is_shift(Operator op)
{
    return op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
}

static bool is_easily_misread(Operator op, Spelling operand, bool is_left)
{
    bool is_bitwise = op == OP_BIT_AND || op == OP_BIT_XOR || op == OP_BIT_OR;
    if (!operand.op)
        return is_left && *operand.text == '!' && (is_comparison(op) || is_bitwise);
    return (op == OP_OR && operand.op == OP_AND) || (is_comparison(op) && is_comparison(operand.op)) ||
           ((is_bitwise || is_shift(op)) && operand.op != op);
}

static Spelling infix(Operator op, Spelling left, Spelling right, const Type *type)
{
    const int precedence = precedences[op];
    // A chain such as a + b - c is one group, whose pieces line up.
    const char *left_text = is_easily_misread(op, left, true) ? at_precedence(left, PRECEDENCE_POSTFIX)
                            : left.precedence == precedence   ? left.text
                                                              : at_precedence(left, precedence);
    bool is_associative = op == right.op && (op == OP_AND || op == OP_OR || op == OP_COMMA);
    const char *right_text = is_easily_misread(op, right, false) ? at_precedence(right, PRECEDENCE_POSTFIX)
                             : is_associative                    ? right.text
                                                                 : at_precedence(right, precedence + 1);
    return (Spelling){
        format("%s%s%s" BREAK "%s", left_text, op == OP_COMMA ? "" : " ", operator_spelling(op), right_text), type,
        precedence, op};
}

static const Type *truth_type(const Printer *printer)
{
    return spells_c(printer) ? &int_type : &bool_type;
}

static bool points_to_void(const Type *type)
{
    return type->kind == TYPE_POINTER && type->element->kind == TYPE_VOID;
}

// GNU C counts bytes from a void *, and C++ does not.
static Spelling spell_stepped_pointer(Printer *printer, Expr *pointer)
{
    Spelling spelling = spell_expression(printer, pointer);
    spelling.type = decayed(spelling.type);
    if (!points_to_void(spelling.type))
        return spelling;
    Type *bytes = arena_copy(pointer_to(with_const(&char_type, spelling.type->element->is_const)), sizeof *bytes);
    bytes->space = pointer->type->space;
    return cast_to(printer, bytes, spelling);
}

static Spelling spell_pointer_arithmetic(Printer *printer, Expr *expr)
{
    Expr *const sides[] = {expr->binary.left, expr->binary.right};
    Spelling spellings[2];
    const Type *type = expr->type;
    for (size_t i = 0; i < 2; i++) {
        spellings[i] =
            is_integer(sides[i]->type) ? spell_count(printer, sides[i]) : spell_stepped_pointer(printer, sides[i]);
        if (spellings[i].type->kind == TYPE_POINTER && type->kind == TYPE_POINTER)
            type = spellings[i].type;
    }
    if (is_integer(type) && !pointer_converts_silently(spellings[0].type, spellings[1].type) &&
        !pointer_converts_silently(spellings[1].type, spellings[0].type))
        spellings[1] = cast_to(printer, printer->library ? sides[0]->type : spellings[0].type, spellings[1]);
    return infix(expr->binary.op, spellings[0], spellings[1], type);
}

static Spelling spell_for_effect(Printer *printer, Expr *expr);

static Spelling spell_binary(Printer *printer, Expr *expr)
{
    const Operator op = expr->binary.op;
    Expr *left = expr->binary.left, *right = expr->binary.right;
    if (op == OP_COMMA) {
        Spelling first = spell_for_effect(printer, left), last = spell_expression(printer, right);
        return infix(op, first, last, last.type);
    }
    if (op == OP_AND || op == OP_OR) {
        Spelling first = spell_truth(printer, left);
        return infix(op, first, spell_truth(printer, right), truth_type(printer));
    }
    if (is_shift(op)) {
        Spelling shifted = spell_promoted(printer, left);
        return infix(op, shifted, spell_count(printer, right), expr->type);
    }
    if (!is_comparison(op) && (decayed(left->type)->kind == TYPE_POINTER || decayed(right->type)->kind == TYPE_POINTER))
        return spell_pointer_arithmetic(printer, expr);
    Spelling sides[2];
    spell_balanced(printer, left, right, sides);
    return infix(op, sides[0], sides[1], is_comparison(op) ? truth_type(printer) : expr->type);
}

static Spelling spell_unary(Printer *printer, Expr *expr)
{
    const Operator op = expr->unary.op;
    if (op == OP_NOT)
        return prefix("!", spell_truth(printer, expr->unary.operand), truth_type(printer));
    Spelling operand = spell_promoted(printer, expr->unary.operand);
    const bool is_complex = operand.type->kind == TYPE_COMPLEX, is_part = op == OP_REAL || op == OP_IMAGINARY;
    if (printer->is_host)
        return prefix(format("%s%s", operator_spelling(op), is_part ? " " : ""), operand, expr->type);
    if (is_part && is_complex)
        return postfix(format("%s.%s", at_precedence(operand, PRECEDENCE_POSTFIX), op == OP_REAL ? "real" : "imag"),
                       expr->type);
    if (op == OP_REAL)
        return operand;
    if (op == OP_IMAGINARY)
        return spell_expression(printer,
                                make_binary(OP_COMMA, expr->unary.operand, convert(expr->type, make_integer(0))));
    if (op == OP_COMPLEMENT && is_complex)
        return postfix(format("gpucc_conj(%s)", at_precedence(operand, PRECEDENCE_ASSIGN)), expr->type);
    if (op == OP_COMPLEMENT && operand.type->kind == TYPE_BOOL)
        operand = cast_to(printer, &int_type, operand);
    return prefix(operator_spelling(op), operand, expr->type);
}

static bool has_effects(Expr *expr)
{
    Exprs parts = subexpressions(expr);
    EACH (part, parts)
        if (part->kind == EXPR_ASSIGN || part->kind == EXPR_CALL || part->kind == EXPR_BUILTIN ||
            part->kind == EXPR_STATEMENTS || part->type->is_volatile)
            return true;
    return false;
}

// An update that C++ has no operator for, as `target = target op value`, with the target evaluated once.
static Spelling spell_update_in_full(Printer *printer, Expr *expr, bool is_value_used)
{
    const bool needs_old_value = is_value_used && expr->assign.form == ASSIGN_POSTFIX;
    const bool needs_lambda = needs_old_value || has_effects(expr->assign.target);
    Expr *target = expr->assign.target, *bound = target;
    // A reference cannot bind to a bit-field or a packed member, so the lambda takes the struct.
    if (needs_lambda && target->kind == EXPR_MEMBER) {
        bound = target->member.object;
        target = make_member(make_symbol(bound->type, "gpucc_target"), target->member.field);
    } else if (needs_lambda) {
        target = make_symbol(expr->type, "gpucc_target");
    }
    Expr *result =
        NEW(Expr, .kind = EXPR_BINARY, .binary = {expr->assign.op, target, expr->assign.value},
            .type = is_arithmetic(target->type) ? common_type(target->type, expr->assign.value->type) : target->type);
    Spelling update = spell_expression(printer, make_assign(OP_NONE, target, result));
    if (!needs_lambda)
        return update;
    update.text = unwrapped(update.text);
    const char *body = needs_old_value ? format("auto gpucc_old = %s; %s; return gpucc_old;",
                                                spell_expression(printer, target).text, update.text)
                                       : format("return %s;", update.text);
    return postfix(format("[&](auto &gpucc_target) { %s }(%s)", body, spell_expression(printer, bound).text),
                   expr->type);
}

static bool cxx_lacks_update(const Expr *expr)
{
    const Type *type = expr->assign.target->type;
    const Type *value = expr->assign.value->type;
    if (expr->assign.op == OP_NONE)
        return false;
    if (type->kind == TYPE_COMPLEX)
        return expr->assign.form != ASSIGN_PLAIN || !(same_type(value, type) || same_type(value, type->element));
    return points_to_void(type) || value->kind == TYPE_COMPLEX ||
           (type->kind == TYPE_BOOL && expr->assign.form != ASSIGN_PLAIN);
}

static Spelling spell_assignment(Printer *printer, Expr *expr, bool is_value_used)
{
    if (!spells_c(printer) && cxx_lacks_update(expr))
        return spell_update_in_full(printer, expr, is_value_used);
    const Operator op = expr->assign.op;
    Spelling target = without_volatile(printer, spell_expression(printer, expr->assign.target));
    const char *step = op == OP_ADD ? "++" : "--";
    if (expr->assign.form == ASSIGN_PREFIX)
        return prefix(step, target, target.type);
    if (expr->assign.form == ASSIGN_POSTFIX)
        return postfix(format("%s%s", at_precedence(target, PRECEDENCE_POSTFIX), step), expr->type);

    Expr *source = expr->assign.value;
    const Type *type = target.type->kind == TYPE_POINTER ? target.type : expr->assign.target->type;
    Spelling value = op == OP_NONE ? spell_as(printer, type, source, CONVERT_BY_ASSIGNMENT)
                     : is_shift(op) || type->kind == TYPE_POINTER ? spell_count(printer, source)
                                                                  : spell_beside(printer, target.type, source);
    return (Spelling){format("%s %s= %s", at_precedence(target, PRECEDENCE_UNARY), operator_spelling(op),
                             at_precedence(value, PRECEDENCE_ASSIGN)),
                      target.type, PRECEDENCE_ASSIGN, OP_NONE};
}

static bool names_bit_field(Expr *expr)
{
    expr = without_implicit_casts(expr);
    if (expr->kind == EXPR_ASSIGN)
        return names_bit_field(expr->assign.target);
    if (expr->kind == EXPR_BINARY && expr->binary.op == OP_COMMA)
        return names_bit_field(expr->binary.right);
    return expr->kind == EXPR_MEMBER && expr->member.field->bit_width;
}

static Spelling spell_conditional(Printer *printer, Expr *expr)
{
    Spelling condition = spell_truth(printer, expr->conditional.condition), sides[2];
    Expr *then = expr->conditional.then, *otherwise = expr->conditional.otherwise;
    const Type *type = expr->type;
    if (type->kind == TYPE_VOID) {
        sides[0] = spell_expression(printer, then->type->kind == TYPE_VOID ? then : make_cast(type, then));
        sides[1] =
            spell_expression(printer, otherwise->type->kind == TYPE_VOID ? otherwise : make_cast(type, otherwise));
    } else {
        spell_balanced(printer, convert(type, then), convert(type, otherwise), sides);
    }

    // C++ promotes neither a bit-field here, nor two sides of one type.
    Expr *const branches[] = {then, otherwise};
    for (size_t i = 0; i < 2 && !spells_c(printer); i++)
        if (is_integer(sides[i].type) && names_bit_field(branches[i]))
            sides[i] = cast_to(printer, sides[i].type, sides[i]);
    if (type->kind == TYPE_POINTER || (is_integer(type) && same_type(sides[0].type, sides[1].type)))
        type = sides[0].type;
    return (Spelling){
        format(GROUP "%s ? %s :" BREAK "%s" END_GROUP, at_precedence(condition, PRECEDENCE_CONDITIONAL + 1),
               at_precedence(sides[0], PRECEDENCE_CONDITIONAL + 1), at_precedence(sides[1], PRECEDENCE_CONDITIONAL)),
        type, PRECEDENCE_CONDITIONAL, OP_NONE};
}

static const Type *pointee(Spelling pointer, const Expr *access)
{
    const Type *type = decayed(pointer.type);
    return type->kind == TYPE_POINTER ? type->element : access->type;
}

// A member has its object's qualifiers, and not its own const, which records are printed without.
static const Type *member_type(const Type *field, const Type *object)
{
    Type *type = arena_copy(field, sizeof *type);
    if (field->kind == TYPE_ARRAY) {
        type->element = member_type(field->element, object);
    } else {
        type->is_const = object->is_const;
        type->is_volatile |= object->is_volatile;
    }
    return type;
}

// The front end calls such members anonymous0, anonymous1 and so on. Host C knows them by no name.
static bool is_anonymous(const Field *field)
{
    return field->type->kind == TYPE_RECORD && starts_with(field->name, "anonymous") &&
           isdigit((unsigned char)field->name[strlen("anonymous")]);
}

static Spelling spell_member(Printer *printer, Expr *expr)
{
    const Field *field = expr->member.field;
    Expr *object = expr->member.object;
    while (printer->is_host && object->kind == EXPR_MEMBER && is_anonymous(object->member.field))
        object = object->member.object;
    const bool is_arrow = object->kind == EXPR_DEREFERENCE;
    Spelling base = spell_expression(printer, is_arrow ? object->unary.operand : object);
    const Type *type = member_type(field->type, is_arrow ? pointee(base, object) : base.type);
    if (field->bit_width && field->bit_width < 32 && type->kind == TYPE_INTEGER)
        type = &int_type; // as both languages promote it
    return postfix(
        format("%s%s%s", at_precedence(base, PRECEDENCE_POSTFIX), is_arrow ? "->" : ".", field_name(printer, field)),
        type);
}

static Spelling spell_address(Printer *printer, Expr *expr)
{
    Spelling object = spell_expression(printer, expr->unary.operand);
    return prefix("&", object, pointer_to(object.type));
}

static Spelling spell_argument(Printer *printer, const Expr *call, Expr *argument, size_t index)
{
    const Function *callee = direct_callee(call);
    const Type *signature = call->kind == EXPR_CALL ? call->call.callee->type->element : &void_type;
    const LibraryFunction *library = library_function(callee);
    const Type *type = decayed(argument->type);
    if (callee && !library && index < callee->parameters.count)
        type = callee->parameters.items[index]->type;
    else if (index < signature->parameters.count)
        type = signature->parameters.items[index];
    else if (!library)
        return without_volatile(printer, spell_expression(printer, argument));
    if (argument->kind == EXPR_BUILTIN && equal(argument->call.name, "gpucc_comparator"))
        return spell_expression(printer, argument);
    if (library && without_implicit_casts(argument)->kind == EXPR_FUNCTION)
        return spell_expression(printer, without_implicit_casts(argument));
    // C++ overloads math.h and abs by the types of the arguments.
    bool is_overloaded = library && is_arithmetic(type) && (library->arguments[0] == '-' || type->kind != TYPE_INTEGER);
    return spell_as(printer, type, argument, is_overloaded ? CONVERT_EXACTLY : CONVERT_BY_ASSIGNMENT);
}

static Spelling spell_call(Printer *printer, Expr *expr)
{
    if (printer->library && expr->kind == EXPR_BUILTIN)
        return postfix(spell_library_call(printer, expr), expr->type);
    const char *name = expr->kind == EXPR_BUILTIN
                           ? expr->call.name
                           : at_precedence(spell_expression(printer, expr->call.callee), PRECEDENCE_POSTFIX);
    if (expr->kind == EXPR_BUILTIN && equal(name, "gpucc_comparator"))
        return postfix(format("[&](const void *gpucc_a, const void *gpucc_b) { return %s; }",
                              unwrapped(spell_expression(printer, expr->call.arguments.items[0]).text)),
                       expr->type);
    if (expr->kind == EXPR_BUILTIN && equal(name, "gpucc_combiner"))
        return postfix(format("[&](%s gpucc_a, %s gpucc_b) { return %s; }", spell_type(printer, expr->type->element),
                              spell_type(printer, expr->type->element),
                              unwrapped(spell_expression(printer, expr->call.arguments.items[0]).text)),
                       expr->type);
    if (expr->kind == EXPR_BUILTIN && ends_with(name, "<>"))
        name = format("%.*s%s>", (int)strlen(name) - 1, name, spell_type(printer, expr->type->element));
    Strings arguments = {0};
    EACH (argument, expr->call.arguments)
        PUSH(arguments, at_precedence(spell_argument(printer, expr, argument, argument_at), PRECEDENCE_ASSIGN));
    // These give a bool in C++.
    bool is_test = direct_callee(expr) && is_one_of(name, "isnan isinf isfinite signbit");
    return postfix(format("%s(%s)", name, comma_list(arguments)), is_test ? truth_type(printer) : expr->type);
}

static Spelling spell_compound_literal(Printer *printer, Expr *expr)
{
    const Type *type = with_const(expr->type, false);
    const char *name = spell_type(printer, type), *value = spell_initializer(printer, type, expr);
    if (*value != '{')
        return (Spelling){format("(%s)(%s)", name, value), type, PRECEDENCE_UNARY, OP_NONE};
    return postfix(format(spells_c(printer) || strchr(name, ' ') ? "(%s)%s" : "%s%s", name, value), type);
}

static Spelling spell_statements(Printer *printer, Expr *expr)
{
    if (printer->is_host)
        return postfix("({ ... })", expr->type);
    Stmts statements = statements_of(expr->statements);
    Stmts leading = {statements.items, statements.count, statements.count};
    Writer *outer = printer->out, inner = {0};
    const size_t outer_scope = printer->scope.count;
    const bool has_value =
        expr->type->kind != TYPE_VOID && statements.count && LAST(statements)->kind == STMT_EXPRESSION;
    leading.count -= has_value;

    printer->out = &inner;
    indent(&inner);
    write_statements(printer, leading);
    if (has_value)
        write_line(&inner, "%s;", spell_as(printer, expr->type, LAST(statements)->expression, CONVERT_EXACTLY).text);
    end_scope(printer, outer_scope);
    printer->out = outer;
    return postfix(format("({\n%s})", text_string(&inner.text)), expr->type);
}

static Spelling spell_variable(Printer *printer, const Var *variable)
{
    if (printer->is_host && variable->kind == VAR_CONSTANT && variable->value && is_arithmetic(variable->type))
        return spell_as(printer, variable->type, variable->value, CONVERT_EXACTLY);
    const char *name = variable_name(printer, variable);
    bool is_compound = false;
    for (const char *at = name; *at; at++)
        is_compound |= !is_identifier_byte(*at) && *at != '.';
    return (Spelling){name, variable->kind == VAR_CONSTANT ? with_const(variable->type, true) : variable->type,
                      is_compound ? PRECEDENCE_COMMA : PRECEDENCE_POSTFIX, OP_NONE};
}

// A long string may go on in the next line after a semicolon.
static const char *quote_in_parts(const char *bytes, size_t size)
{
    enum { LONGEST_WHOLE = 160 };
    Strings parts = {0};
    size_t start = 0;
    for (size_t at = 2; size > LONGEST_WHOLE && at < size; at++)
        if (bytes[at - 2] == ';' && bytes[at - 1] == ' ') {
            PUSH(parts, quote_bytes(bytes + start, at - start));
            start = at;
        }
    PUSH(parts, quote_bytes(bytes + start, size - start));
    return join(parts, BREAK);
}

Spelling spell_expression(Printer *printer, Expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOAT:
        return constant_name(printer, expr) ? postfix(constant_name(printer, expr), expr->type)
                                            : spell_value(printer, expr);
    case EXPR_STRING:
        return postfix(quote_in_parts(expr->string.bytes, expr->string.size),
                       array_of(with_const(&char_type, !printer->is_host), (long long)expr->string.size + 1));
    case EXPR_VARIABLE:
        return spell_variable(printer, expr->variable);
    case EXPR_FUNCTION:
        return postfix(function_name(printer, expr->function), expr->type);
    case EXPR_SYMBOL:
        return (Spelling){printer->library ? library_name(printer, expr->symbol) : expr->symbol, expr->type,
                          strchr(expr->symbol, '|') ? PRECEDENCE_CONDITIONAL : PRECEDENCE_POSTFIX, OP_NONE};
    case EXPR_UNARY:
        return spell_unary(printer, expr);
    case EXPR_BINARY:
        return spell_binary(printer, expr);
    case EXPR_ASSIGN:
        return spell_assignment(printer, expr, true);
    case EXPR_CONDITIONAL:
        return spell_conditional(printer, expr);
    case EXPR_CAST:
        return spell_cast(printer, expr);
    case EXPR_ADDRESS:
        return spell_address(printer, expr);
    case EXPR_DEREFERENCE: {
        Spelling pointer = spell_expression(printer, expr->unary.operand);
        return prefix("*", pointer, pointee(pointer, expr));
    }
    case EXPR_INDEX: {
        Spelling base = spell_expression(printer, expr->binary.left);
        return postfix(format("%s[%s]", at_precedence(base, PRECEDENCE_POSTFIX),
                              at_precedence(spell_count(printer, expr->binary.right), PRECEDENCE_ASSIGN)),
                       pointee(base, expr));
    }
    case EXPR_MEMBER:
        return spell_member(printer, expr);
    case EXPR_CALL:
    case EXPR_BUILTIN:
        return spell_call(printer, expr);
    case EXPR_INITIALIZER:
        return postfix(spell_initializer(printer, expr->type, expr), expr->type);
    case EXPR_COMPOUND_LITERAL:
        return spell_compound_literal(printer, expr);
    case EXPR_STATEMENTS:
        return spell_statements(printer, expr);
    case EXPR_LAMBDA:
        internal_error("a lambda has no variable of its own");
    case EXPR_OPAQUE:
        break;
    }
    if (!printer->is_host)
        internal_error("%s was left in device code", expr->opaque);
    return postfix("...", expr->type);
}

static Spelling spell_for_effect(Printer *printer, Expr *expr)
{
    if (expr->kind == EXPR_ASSIGN)
        return spell_assignment(printer, expr, false);
    if (expr->kind == EXPR_BINARY && expr->binary.op == OP_COMMA) {
        Spelling first = spell_for_effect(printer, expr->binary.left);
        return infix(OP_COMMA, first, spell_for_effect(printer, expr->binary.right), &void_type);
    }
    Spelling spelling = spell_expression(printer, expr);
    bool is_plainly_an_action = expr->type->kind == TYPE_VOID || expr->kind == EXPR_CALL ||
                                expr->kind == EXPR_BUILTIN || expr->kind == EXPR_SYMBOL;
    return is_plainly_an_action ? spelling : cast_to(printer, &void_type, spelling);
}

const char *spell_discarded(Printer *printer, Expr *expr)
{
    return at_precedence(spell_for_effect(printer, expr), PRECEDENCE_COMMA);
}
