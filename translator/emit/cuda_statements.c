// Writes statements and functions, with braces only where they hold something together.
#include <string.h>

#include "emit/printer.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "prepare/jumps.h"
#include "support/diagnostics.h"

static void write_statement(Printer *printer, Stmt *stmt);

static bool is_label(const Stmt *stmt)
{
    return stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE;
}

static bool declares(Stmts statements)
{
    EACH (stmt, statements)
        if (stmt->kind == STMT_DECLARATION)
            return true;
    return false;
}

static const char *joined_comments(const char *first, const char *second)
{
    return first && second ? format("%s\n%s", first, second) : first ? first : second;
}

// The statements that will show. Blocks that declare nothing are opened.
static void flatten(const Printer *printer, Stmts statements, Stmts *flat)
{
    EACH (stmt, statements) {
        if (stmt->kind == STMT_LABEL && !map_get(&printer->is_target, stmt->label))
            stmt = commented(stmt->comment, make_block((Stmts){0}));
        if (stmt->kind != STMT_BLOCK || declares(stmt->block)) {
            PUSH(*flat, stmt);
            continue;
        }
        const size_t first = flat->count;
        flatten(printer, stmt->block, flat);
        const char *comment = joined_comments(stmt->comment, stmt->trailing_comment);
        if (comment && flat->count == first)
            PUSH(*flat, make_block((Stmts){0}));
        if (comment) {
            flat->items[first] = arena_copy(flat->items[first], sizeof(Stmt));
            flat->items[first]->comment = joined_comments(comment, flat->items[first]->comment);
        }
    }
}

static Stmts shown_in(const Printer *printer, Stmt *body)
{
    Stmts flat = {0};
    flatten(printer, STMTS(body), &flat);
    if (flat.count != 1 || flat.items[0]->kind != STMT_BLOCK || !flat.items[0]->block.count)
        return flat;
    // One block is the body's own scope.
    Stmt *block = flat.items[0];
    Stmts inner = shown_in(
        printer, block->block.count == 1 && block->block.items[0]->kind == STMT_BLOCK ? block->block.items[0] : NULL);
    if (!inner.count)
        flatten(printer, block->block, &inner);
    if (block->comment) {
        inner.items[0] = arena_copy(inner.items[0], sizeof(Stmt));
        inner.items[0]->comment = joined_comments(block->comment, inner.items[0]->comment);
    }
    return inner;
}

void write_statements(Printer *printer, Stmts statements)
{
    Stmts flat = {0};
    flatten(printer, statements, &flat);
    bool ends_in_label = false;
    const Location outer = printer->out->origin;
    EACH (stmt, flat) {
        printer->out->origin = statement_origin(printer->function, stmt);
        if (stmt->comment) {
            if (!ends_in_label)
                blank_line(printer->out);
            write_comment(printer->out, stmt->comment);
        }
        if (stmt->kind != STMT_BLOCK || stmt->block.count) {
            if (ends_in_label && printer->library && stmt->kind == STMT_DECLARATION) // C labels no declaration.
                write_line(printer->out, ";");
            write_statement(printer, stmt);
            ends_in_label = is_label(stmt);
        }
    }
    printer->out->origin = outer;
    if (ends_in_label)
        write_line(printer->out, ";");
}

static void write_scope(Printer *printer, Stmts statements)
{
    const size_t outer = printer->scope.count;
    indent(printer->out);
    write_statements(printer, statements);
    outdent(printer->out);
    end_scope(printer, outer);
}

// Whether a body needs braces. Under an `if`, so does one that could take its `else`, or seem to.
static bool needs_braces(const Printer *printer, Stmts body, bool is_under_if)
{
    if (body.count != 1)
        return true;
    const Stmt *only = body.items[0];
    if (only->comment || is_label(only) || only->kind == STMT_DECLARATION || only->kind == STMT_BLOCK ||
        only->kind == STMT_SWITCH)
        return true;
    if (only->kind == STMT_IF)
        return is_under_if || only->branch.otherwise ||
               needs_braces(printer, shown_in(printer, only->branch.then), true);
    return is_loop(only) && (only->loop.unroll || only->loop.start.count > 1 || only->kind == STMT_DO ||
                             needs_braces(printer, shown_in(printer, only->loop.body), is_under_if));
}

static void write_body(Printer *printer, const char *head, const char *remark, Stmts body, bool has_braces)
{
    write_line(printer->out, "%s%s", head, has_braces ? " {" : "");
    write_trailing_comment(printer->out, remark);
    write_scope(printer, body);
    if (has_braces)
        write_line(printer->out, "}");
}

static const char *spell_condition(Printer *printer, Expr *condition)
{
    return at_precedence(spell_truth(printer, condition), PRECEDENCE_COMMA);
}

// The `if` that is all of this one's `else`.
static Stmt *else_if(const Printer *printer, const Stmt *stmt)
{
    Stmts otherwise = shown_in(printer, stmt->branch.otherwise);
    bool is_chained = otherwise.count == 1 && otherwise.items[0]->kind == STMT_IF && !otherwise.items[0]->comment;
    return is_chained ? otherwise.items[0] : NULL;
}

static void write_if(Printer *printer, Stmt *first)
{
    bool has_braces = false;
    Stmts last_else = {0};
    for (Stmt *link = first; link; link = else_if(printer, link)) {
        has_braces |= needs_braces(printer, shown_in(printer, link->branch.then), true);
        last_else = shown_in(printer, link->branch.otherwise);
    }
    has_braces |= last_else.count && needs_braces(printer, last_else, true);

    for (Stmt *link = first; link; link = else_if(printer, link)) {
        const char *head =
            format("%sif (%s)", link == first ? "" : "else ", spell_condition(printer, link->branch.condition));
        if (link != first && has_braces)
            continue_line(printer->out);
        printer->out->origin = statement_origin(printer->function, link);
        write_body(printer, head, link->trailing_comment, shown_in(printer, link->branch.then), has_braces);
    }
    if (last_else.count && has_braces)
        continue_line(printer->out);
    if (last_else.count)
        write_body(printer, "else", NULL, last_else, has_braces);
}

static const char *with_restrict(const Printer *printer, const Var *variable, const char *name)
{
    if (!variable->is_restrict || variable->type->kind != TYPE_POINTER)
        return name;
    return format("%s %s", printer->library ? "restrict" : "__restrict__", name);
}

static const char *unused_mark(const Printer *printer, const Var *variable)
{
    return printer->library || map_get(&printer->is_read, variable) ? "" : "[[maybe_unused]] ";
}

static const char *spell_initial_value(Printer *printer, const Var *variable, Expr *value)
{
    if (!value)
        return "";
    if (variable->type->kind == TYPE_ARRAY || value->kind == EXPR_INITIALIZER || value->kind == EXPR_COMPOUND_LITERAL)
        return format(" = %s", spell_initializer(printer, variable->type, value));
    return format(" = %s",
                  at_precedence(spell_as(printer, variable->type, value, CONVERT_BY_ASSIGNMENT), PRECEDENCE_ASSIGN));
}

static const char *spell_local(Printer *printer, const Stmt *stmt)
{
    const Var *variable = stmt->declaration.variable;
    const Type *type = variable->type;
    const char *name = with_restrict(printer, variable, name_local(printer, variable));
    const char *use = unused_mark(printer, variable);
    bool is_sized_at_run_time = type->kind == TYPE_ARRAY && type->extent && type->extent->kind != VAR_CONSTANT;
    // The host's compiler frees such an array with its block, which a long loop needs.
    if (is_sized_at_run_time && printer->function->kind == FUNCTION_HOST_HELPER)
        return format(
            "%s%s", use,
            spell_declaration(printer, type->element, format("%s[%s]", name, variable_name(printer, type->extent))));
    if (is_sized_at_run_time)
        return format("%s%s = (%s)gpucc_alloca(%s * sizeof *%s)", use, spell_declaration(printer, decayed(type), name),
                      spell_type(printer, decayed(type)), variable_name(printer, type->extent), name);

    // C++ wants a value for everything that is const.
    Expr *value = stmt->declaration.value;
    const char *shared = printer->library ? "__local " : "__shared__ ";
    const char *storage = variable->is_shared ? shared : variable->kind == VAR_STATIC_LOCAL ? "static " : "";
    if (!value && variable->kind == VAR_STATIC_LOCAL)
        value = variable->value;
    return format("%s%s%s%s", use, storage, spell_declaration(printer, value ? type : with_const(type, false), name),
                  spell_initial_value(printer, variable, value));
}

// Whether the first clause of a `for` can hold these.
static bool fits_in_for(const Printer *printer, Stmts start)
{
    if (start.count <= 1)
        return !start.count || start.items[0]->kind == STMT_DECLARATION || start.items[0]->kind == STMT_EXPRESSION;
    EACH (stmt, start) {
        if (stmt->kind != STMT_DECLARATION)
            return false;
        const Var *variable = stmt->declaration.variable;
        const Type *first = start.items[0]->declaration.variable->type;
        if (!is_arithmetic(variable->type) || !map_get(&printer->is_read, variable) ||
            !equal(spell_type(printer, variable->type), spell_type(printer, first)))
            return false;
    }
    return true;
}

static const char *spell_for_start(Printer *printer, Stmts start)
{
    Strings parts = {0};
    EACH (stmt, start) {
        if (stmt->kind == STMT_EXPRESSION) {
            PUSH(parts, spell_discarded(printer, stmt->expression));
        } else if (stmt_at == 0) {
            PUSH(parts, spell_local(printer, stmt));
        } else {
            const char *name = name_local(printer, stmt->declaration.variable);
            PUSH(parts, format("%s%s", name,
                               spell_initial_value(printer, stmt->declaration.variable, stmt->declaration.value)));
        }
    }
    return comma_list(parts);
}

static void write_unroll(Printer *printer, const Stmt *loop)
{
    if (loop->loop.unroll > 0)
        write_line(printer->out, "#pragma unroll %d", loop->loop.unroll);
    else if (loop->loop.unroll < 0)
        write_line(printer->out, "#pragma unroll");
}

static void write_for(Printer *printer, Stmt *stmt)
{
    if (!fits_in_for(printer, stmt->loop.start)) {
        Stmts parts = stmts_from(stmt->loop.start.items, stmt->loop.start.count);
        Stmt *rest = commented(NULL, arena_copy(stmt, sizeof *stmt));
        rest->loop.start = (Stmts){0};
        PUSH(parts, rest);
        write_statement(printer, make_block(parts));
        return;
    }
    const size_t outer = printer->scope.count;
    const char *start = spell_for_start(printer, stmt->loop.start);
    const char *condition =
        stmt->loop.condition ? format(BREAK "%s", spell_condition(printer, stmt->loop.condition)) : "";
    const char *step = stmt->loop.step ? format(BREAK "%s", spell_discarded(printer, stmt->loop.step)) : "";
    Stmts body = shown_in(printer, stmt->loop.body);
    write_unroll(printer, stmt);
    write_body(printer, format("for (" GROUP "%s;%s;%s" END_GROUP ")", start, condition, step), stmt->trailing_comment,
               body, needs_braces(printer, body, false));
    end_scope(printer, outer);
}

static void write_while(Printer *printer, Stmt *stmt)
{
    Stmts body = shown_in(printer, stmt->loop.body);
    const char *test = format("while (%s)", spell_condition(printer, stmt->loop.condition));
    write_unroll(printer, stmt);
    if (stmt->kind == STMT_WHILE) {
        write_body(printer, test, stmt->trailing_comment, body, needs_braces(printer, body, false));
        return;
    }
    write_body(printer, "do", stmt->trailing_comment, body, true);
    continue_line(printer->out);
    write_line(printer->out, "%s;", test);
}

static bool collect_range(Stmt *stmt, void *ranges)
{
    if (stmt->kind == STMT_CASE && stmt->match.last)
        PUSH(*(Stmts *)ranges, stmt);
    return stmt->kind != STMT_SWITCH;
}

static void write_switch(Printer *printer, Stmt *stmt)
{
    Spelling value = spell_expression(printer, stmt->loop.condition);
    const Type *outer = printer->switch_type;
    printer->switch_type = common_type(stmt->loop.condition->type, stmt->loop.condition->type);
    if (value.type->kind == TYPE_BOOL)
        value = cast_to(printer, &int_type, value);
    Stmts ranges = {0};
    if (!printer->library)
        walk_stmt(stmt->loop.body, &(Visitor){.stmt = collect_range, .context = &ranges});
    EACH (range, ranges)
        value = (Spelling){format("gpucc_first_if_within<%s>(%s, %s, %s)", spell_type(printer, printer->switch_type),
                                  at_precedence(value, PRECEDENCE_ASSIGN),
                                  spell_initializer(printer, printer->switch_type, range->match.first),
                                  spell_initializer(printer, printer->switch_type, range->match.last)),
                           printer->switch_type, PRECEDENCE_POSTFIX, OP_NONE};
    write_body(printer, format("switch (%s)", at_precedence(value, PRECEDENCE_COMMA)), stmt->trailing_comment,
               shown_in(printer, stmt->loop.body), true);
    printer->switch_type = outer;
}

static void write_label(Printer *printer, Stmt *stmt)
{
    outdent(printer->out);
    if (stmt->kind == STMT_LABEL)
        write_line(printer->out, "%s:", label_name(printer, stmt->label));
    else if (stmt->match.last && printer->library)
        write_line(printer->out, "case %s ... %s:", spell_initializer(printer, printer->switch_type, stmt->match.first),
                   spell_initializer(printer, printer->switch_type, stmt->match.last));
    else if (stmt->match.first)
        write_line(printer->out, "case %s:", spell_initializer(printer, printer->switch_type, stmt->match.first));
    else
        write_line(printer->out, "default:");
    indent(printer->out);
}

static void write_return(Printer *printer, Expr *value)
{
    const Type *result = printer->function->type->element;
    if (value && result->kind == TYPE_VOID && value->type->kind != TYPE_VOID)
        value = make_cast(&void_type, value);
    if (value)
        write_line(printer->out, "return %s;",
                   at_precedence(spell_as(printer, result, value, CONVERT_BY_ASSIGNMENT), PRECEDENCE_COMMA));
    else if (printer->library && result->kind != TYPE_VOID)
        write_line(printer->out, "return %s;",
                   is_scalar(result) ? "0" : format("(%s){0}", spell_type(printer, result)));
    else
        write_line(printer->out, "return%s;", result->kind == TYPE_VOID ? "" : " {}");
}

static void write_lambda(Printer *printer, const Var *variable, const Expr *lambda)
{
    const char *name = name_local(printer, variable);
    const size_t outer = printer->scope.count, count = lambda->type->parameters.count;
    Stmts statements = lambda->statements->block;
    Strings parameters = {0};
    for (size_t i = 0; i < count; i++) {
        const Var *parameter = statements.items[i]->declaration.variable;
        PUSH(parameters,
             spell_declaration(printer, parameter->type,
                               map_get(&printer->is_read, parameter) ? name_local(printer, parameter) : ""));
    }
    const Function *around = printer->function;
    printer->function = &(Function){around->kind, around->name, lambda->type, .where = around->where};
    write_line(printer->out, "const auto %s = [&](%s) {", name, comma_list(parameters));
    write_scope(printer, stmts_from(statements.items + count, statements.count - count));
    write_line(printer->out, "};");
    printer->function = around;
    end_scope(printer, outer);
}

static void write_statement(Printer *printer, Stmt *stmt)
{
    Writer *out = printer->out;
    switch (stmt->kind) {
    case STMT_IF:
        write_if(printer, stmt);
        return;
    case STMT_FOR:
        write_for(printer, stmt);
        return;
    case STMT_WHILE:
    case STMT_DO:
        write_while(printer, stmt);
        return;
    case STMT_SWITCH:
        write_switch(printer, stmt);
        return;
    case STMT_BLOCK:
        write_line(out, "{");
        write_trailing_comment(out, stmt->trailing_comment);
        write_scope(printer, stmt->block);
        write_line(out, "}");
        return;
    case STMT_EXPRESSION:
        write_line(out, "%s;", spell_discarded(printer, stmt->expression));
        break;
    case STMT_DECLARATION:
        if (stmt->declaration.variable->kind == VAR_CONSTANT)
            return;
        if (stmt->declaration.value && stmt->declaration.value->kind == EXPR_LAMBDA)
            write_lambda(printer, stmt->declaration.variable, stmt->declaration.value);
        else
            write_line(out, "%s;", spell_local(printer, stmt));
        break;
    case STMT_CASE:
    case STMT_LABEL:
        write_label(printer, stmt);
        break;
    case STMT_GOTO:
        write_line(out, "goto %s;", label_name(printer, stmt->label));
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
        write_line(out, stmt->kind == STMT_BREAK ? "break;" : "continue;");
        break;
    case STMT_RETURN:
        write_return(printer, stmt->expression);
        break;
    case STMT_CONSTRUCT:
        internal_error("a directive was left in '%s'", printer->function->name);
    }
    write_trailing_comment(out, stmt->trailing_comment);
}

static bool note_reads(Expr *expr, void *context)
{
    Printer *printer = context;
    if (expr->kind == EXPR_VARIABLE)
        map_put(&printer->is_read, expr->variable, expr);
    if (expr->kind != EXPR_ASSIGN || expr->assign.op != OP_NONE || !enclosing_variable(expr->assign.target))
        return true;
    // Storing into a variable does not read it, though its subscripts are read.
    const Visitor visitor = {.expr = note_reads, .context = printer};
    for (Expr *part = expr->assign.target; part->kind != EXPR_VARIABLE;) {
        if (part->kind == EXPR_INDEX)
            walk_expr(part->binary.right, &visitor);
        part = part->kind == EXPR_INDEX    ? part->binary.left
               : part->kind == EXPR_MEMBER ? part->member.object
                                           : part->unary.operand;
    }
    walk_expr(expr->assign.value, &visitor);
    return false;
}

static bool note_uses(Stmt *stmt, void *context)
{
    Printer *printer = context;
    if (stmt->kind == STMT_GOTO)
        map_put(&printer->is_target, stmt->label, stmt);
    if (stmt->kind == STMT_DECLARATION && stmt->declaration.variable->type->extent)
        map_put(&printer->is_read, stmt->declaration.variable->type->extent, stmt);
    return true;
}

static const char *spell_signature(Printer *printer, const Function *function)
{
    printer->function = function;
    printer->is_read = printer->is_target = (Map){0};
    walk_stmt(function->body, &(Visitor){.expr = note_reads, .stmt = note_uses, .context = printer});
    begin_function_names(printer, function);

    Strings parameters = {0};
    EACH (parameter, function->parameters) {
        const char *name = function->body ? with_restrict(printer, parameter, name_local(printer, parameter)) : "";
        PUSH(parameters, format("%s%s", function->body ? unused_mark(printer, parameter) : "",
                                spell_declaration(printer, parameter->type, name)));
    }
    static const char *const storage[] = {[FUNCTION_USER] = "static __device__",
                                          [FUNCTION_KERNEL] = "static __global__",
                                          [FUNCTION_LAUNCHER] = "extern \"C\"",
                                          [FUNCTION_HOST_HELPER] = "static",
                                          [FUNCTION_ROUTINE] = "extern \"C\" __device__"};
    const char *bound =
        function->launch_bound && !printer->library ? format("__launch_bounds__(%d) ", function->launch_bound) : "";
    const char *declarator = format("%s%s(%s)", bound, function_name(printer, function), comma_list(parameters));
    return format("%s%s", printer->library ? printer->storage : format("%s ", storage[function->kind]),
                  spell_declaration(printer, with_const(function->type->element, false), declarator));
}

void write_prototype(Printer *printer, const Function *function)
{
    write_line(printer->out, "%s;", spell_signature(printer, function));
}

void write_function(Printer *printer, const Function *function)
{
    Writer *out = printer->out;
    blank_line(out);
    if (function->comment)
        write_comment(out, function->comment);
    write_line(out, "%s", spell_signature(printer, function));
    write_line(out, "{");
    for (size_t i = 0; function->kind == FUNCTION_KERNEL && i < printer->local_arrays.count; i++)
        write_line(out, "    %s;", printer->local_arrays.items[i]);
    Stmts body = shown_in(printer, function->body);
    // In C this is harmless if the value goes unused. In C++ it never is.
    if (function->type->element->kind != TYPE_VOID && may_complete(function->body))
        PUSH(body, make_return(NULL));
    write_scope(printer, body);
    write_line(out, "}");
}
