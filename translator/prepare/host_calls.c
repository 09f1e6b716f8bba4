// A call that prints, or that ends the program, gives the kernel nothing back. So the kernel only records its
// arguments, and the host makes the real call afterwards, in the order of the iterations.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "prepare/passes.h"

enum { MOST_RECORDED_ARGUMENTS = 64 };

typedef struct {
    Preparation *preparation;
    const Part *part;
    Map is_discarded; // expressions whose values are not used
    Map is_result;    // the last statements of ({ ... })
} Recording;

// ---- Which calls are recorded ----

static bool ends_program(Function *function);

static bool always_ends_program(Stmt *stmt)
{
    if (stmt->kind == STMT_BLOCK) {
        EACH (inner, stmt->block)
            if (always_ends_program(inner))
                return true;
    }
    if (stmt->kind == STMT_IF)
        return stmt->branch.otherwise && always_ends_program(stmt->branch.then) &&
               always_ends_program(stmt->branch.otherwise);
    return stmt->kind == STMT_EXPRESSION && direct_callee(stmt->expression) &&
           ends_program(direct_callee(stmt->expression));
}

// These do not return either, but the program goes on.
static bool jumps_away(Function *function)
{
    if (!function->body)
        return strstr(function->name, "longjmp") || is_one_of(function->name, "pthread_exit thrd_exit");
    Functions reached = functions_reached(function->body);
    PUSH(reached, function);
    EACH (caller, reached) {
        Exprs all = exprs_in(caller->body);
        EACH (expr, all)
            if (expr->kind == EXPR_FUNCTION && !expr->function->body && jumps_away(expr->function))
                return true;
    }
    return false;
}

static bool is_exit(const Function *function)
{
    return !function->body && is_one_of(function->name, "exit _Exit quick_exit abort __assert_fail");
}

static bool has_no_way_back(Stmt *body)
{
    Stmts all = stmts_in(body);
    EACH (stmt, all)
        if (stmt->kind == STMT_RETURN || stmt->kind == STMT_GOTO)
            return false;
    return always_ends_program(body);
}

static bool ends_program(Function *function)
{
    static Map is_known, does_end;
    if (!map_get(&is_known, function)) {
        map_put(&is_known, function, function);
        bool never_returns = is_exit(function) || function->is_noreturn ||
                             (function->body && function->where.file && has_no_way_back(function->body));
        if (never_returns && !jumps_away(function))
            map_put(&does_end, function, function);
    }
    return map_get(&does_end, function);
}

static bool is_output(const Function *function)
{
    return library_function(function) && library_function(function)->kind == LIBRARY_OUTPUT;
}

// A variadic function that prints its arguments, and changes nothing that a kernel could see.
static bool only_prints(const Function *function)
{
    if (!function->body || !function->type->is_variadic)
        return false;
    bool forwards = false;
    Exprs all = exprs_in(function->body);
    EACH (expr, all) {
        const char *name = system_callee_name(expr);
        const Var *target = expr->kind == EXPR_ASSIGN ? enclosing_variable(expr->assign.target) : NULL;
        const bool is_forwarding = is_one_of(name, "vprintf vfprintf");
        forwards |= is_forwarding;
        if ((expr->kind == EXPR_CALL && !is_forwarding && !starts_with(name, "va_") &&
             !is_output(direct_callee(expr))) ||
            (expr->kind == EXPR_ASSIGN && (!target || target->kind != VAR_LOCAL)) ||
            (expr->kind == EXPR_OPAQUE && !strstr(expr->opaque, "va_")))
            return false;
    }
    return forwards;
}

static bool is_text(const Type *type)
{
    return type->kind == TYPE_POINTER && type->element->kind == TYPE_INTEGER && equal(type->element->name, "char");
}

bool is_stream(const Type *type)
{
    const Type *file = type->kind == TYPE_POINTER ? type->element : type;
    const char *name = file->kind == TYPE_RECORD ? file->record->name : file->name;
    return name && is_one_of(name, "FILE _IO_FILE");
}

// The host could not use a struct from the journal, nor follow a pointer to a thread's own memory.
static bool can_carry_arguments(const Expr *call)
{
    EACH (argument, call->call.arguments) {
        const Type *type = argument->type;
        if (!is_integer(type) && type->kind != TYPE_FLOAT && type->kind != TYPE_POINTER)
            return false;
        Expr *source = without_casts(argument);
        const Var *object = source->kind == EXPR_ADDRESS       ? enclosing_variable(source->unary.operand)
                            : source->type->kind == TYPE_ARRAY ? enclosing_variable(source)
                                                               : NULL;
        const Function *callee = direct_callee(call);
        if (object && object->kind == VAR_LOCAL && !is_text(type) && callee->body && !callee->type->is_variadic)
            return false;
    }
    return call->call.arguments.count <= MOST_RECORDED_ARGUMENTS;
}

// ---- Formats ----

typedef struct {
    char conversion;         // such as 's'; 0 if no format describes the argument
    long long precision;     // -1 for none
    bool is_precision_given; // by the argument before
} Use;

// Fills in the uses of the arguments from `next` on. False if the format numbers its arguments.
static bool read_format(const char *at, Use *uses, size_t next, size_t count)
{
    while ((at = strchr(at, '%'))) {
        Use use = {.precision = -1};
        at += 1 + strspn(at + 1, "-+ #0'123456789");
        if (*at == '$')
            return false;
        if (*at == '*') {
            at++;
            next++;
        }
        if (*at == '.') {
            use.is_precision_given = *++at == '*';
            next += use.is_precision_given;
            use.precision = use.is_precision_given ? -1 : strtoll(at, NULL, 10);
            at += strspn(at, "*0123456789");
        }
        bool is_wide = *at == 'l' && at[1] == 's';
        at += strspn(at, "hlLqjzt");
        use.conversion = *at;
        if (is_wide)
            use.conversion = 'S';
        if (isalpha((unsigned char)*at) && *at != 'm' && next < count)
            uses[next++] = use;
        at += *at != '\0';
    }
    return true;
}

static Use *uses_of_arguments(const Expr *call)
{
    const Function *callee = direct_callee(call);
    const Exprs arguments = call->call.arguments;
    const LibraryFunction *library = library_function(callee);
    size_t named = callee->type->is_variadic ? callee->type->parameters.count : 0;
    if (library)
        named = strchr(library->arguments, 'p') ? strcspn(library->arguments, "p") : 0;

    Use *uses = arena_allocate((arguments.count + 1) * sizeof *uses);
    const Expr *pattern = named && named <= arguments.count ? without_casts(arguments.items[named - 1]) : NULL;
    if (pattern && pattern->kind == EXPR_STRING &&
        !read_format(substring(pattern->string.bytes, pattern->string.size), uses, named, arguments.count))
        memset(uses, 0, arguments.count * sizeof *uses);
    return uses;
}

// ---- The two halves of a recorded call ----

// What the replay can spell for itself. NULL for anything that has to be recorded.
static Expr *known_on_host(Expr *argument)
{
    const Expr *source = without_casts(argument);
    if (source->kind == EXPR_STRING || source->kind == EXPR_INTEGER || source->kind == EXPR_FLOAT ||
        source->kind == EXPR_SYMBOL)
        return argument;
    if (source->kind == EXPR_VARIABLE && source->variable->kind == VAR_GLOBAL && is_stream(source->type) &&
        is_one_of(source->variable->name, "stdout stderr"))
        return make_symbol(pointer_to(runtime_type("FILE", NULL)), source->variable->name);
    return NULL;
}

static Expr *replayed_argument(const Preparation *preparation, const Type *type, size_t index, bool is_for_library)
{
    static const Type real_type = {.kind = TYPE_FLOAT, .name = "double", .size = 8, .align = 8};
    const Field *field = type->kind == TYPE_POINTER
                             ? NEW(Field, .name = "pointer", .type = pointer_to(with_const(&void_type, true)))
                         : type->kind == TYPE_FLOAT ? NEW(Field, .name = "real", .type = &real_type)
                                                    : NEW(Field, .name = "integer", .type = &long_long_type);
    if (is_for_library && is_stream(type))
        type = pointer_to(runtime_type("FILE", NULL));
    Expr *slot = make_index(make_variable(preparation->replay_arguments), make_integer((long long)index));
    Expr *value = make_member(slot, field);
    return same_type(type, field->type) ? value : make_cast(type, value);
}

static Expr *recorded_argument(const Recording *recording, const Expr *call, size_t index, Use use)
{
    Expr *argument = call->call.arguments.items[index];
    Expr *precision = use.is_precision_given ? call->call.arguments.items[index - 1] : NULL;
    if (use.conversion == 'n' || use.conversion == 'S')
        refuse(recording->preparation, recording->part, argument->where, "print this after the loop instead",
               "a format's %s cannot be used on the GPU", use.conversion == 'n' ? "%n" : "%ls");
    if (use.conversion ? use.conversion != 's' || argument->type->kind != TYPE_POINTER : !is_text(argument->type))
        return argument;
    if (precision && has_side_effects(precision))
        refuse(recording->preparation, recording->part, precision->where, "put it in a variable first",
               "on the GPU, the precision of a string cannot be a call or have side effects");
    Expr *most = precision                              ? copy_expr(precision, NULL)
                 : use.conversion && use.precision >= 0 ? make_integer(use.precision)
                                                        : NULL;
    return make_builtin(runtime_type("gpucc_recorded", NULL), "gpucc_string",
                        EXPRS(convert(pointer_to(with_const(&char_type, true)), argument), most));
}

static void start_recording(Preparation *preparation)
{
    preparation->recorder =
        NEW(Var, .kind = VAR_GLOBAL, .name = "recorder", .type = pointer_to(runtime_type("gpucc_recorder", NULL)));
    preparation->replay_arguments =
        new_local("arguments", pointer_to(with_const(runtime_type("gpucc_argument", NULL), true)));
}

static Expr *record(const Recording *recording, Expr *call)
{
    Preparation *preparation = recording->preparation;
    if (!preparation->recorder)
        start_recording(preparation);
    Function *callee = direct_callee(call);
    const bool is_by_name = is_output(callee) || is_exit(callee), stops = ends_program(callee);
    const int number = preparation->recorded_call_count++;
    const Use *uses = uses_of_arguments(call);

    Exprs recorded = EXPRS(make_variable(preparation->recorder), make_integer(number)), replayed = {0};
    const size_t first_value = recorded.count;
    EACH (argument, call->call.arguments) {
        Expr *known = known_on_host(argument);
        PUSH(replayed,
             known ? known : replayed_argument(preparation, argument->type, recorded.count - first_value, is_by_name));
        if (!known)
            PUSH(recorded, recorded_argument(recording, call, argument_at, uses[argument_at]));
    }

    Expr *real =
        is_by_name ? make_builtin(&void_type, system_callee_name(call), replayed) : make_call(callee, replayed);
    if (!is_by_name)
        real->call.callee = make_cast(pointer_to(callee->type), host_address(preparation, callee));
    Stmt *label = NEW(Stmt, .kind = STMT_CASE, .match.first = make_integer(number));
    if (call->where.file)
        label->trailing_comment = format("%s:%u", base_name(call->where.file->path), location_line(call->where));
    PUSH(preparation->replay_cases, label);
    PUSH(preparation->replay_cases, make_statement(real));
    if (!is_exit(callee))
        PUSH(preparation->replay_cases, NEW(Stmt, .kind = STMT_BREAK));
    return make_builtin(&void_type, stops ? "gpucc_record_and_stop" : "gpucc_record", recorded);
}

Function *make_replay(const Preparation *preparation)
{
    const Construct *construct = preparation->construct;
    Function *replay = new_function(FUNCTION_HOST_HELPER,
                                    format("replay_%s_%u", construct->function->name, construct->line), &void_type);
    Var *call = new_local("call", &int_type);
    PUSH(replay->parameters, call);
    PUSH(replay->parameters, preparation->replay_arguments);
    replay->comment = "The host makes the calls that the kernel recorded, in the order of the iterations.";
    replay->body = make_block(
        STMTS(NEW(Stmt, .kind = STMT_SWITCH,
                  .loop = {.condition = make_variable(call), .body = make_block(preparation->replay_cases)})));
    return replay;
}

// ---- Finding the calls ----

static void discard(Recording *recording, Expr *expr)
{
    if (expr)
        map_put(&recording->is_discarded, expr, expr);
}

static bool find_discarded_in_statement(Stmt *stmt, void *context)
{
    Recording *recording = context;
    if (stmt->kind == STMT_EXPRESSION && !map_get(&recording->is_result, stmt))
        discard(recording, stmt->expression);
    else if (stmt->kind == STMT_FOR)
        discard(recording, stmt->loop.step);
    return true;
}

static bool find_discarded_in_expression(Expr *expr, void *context)
{
    Recording *recording = context;
    const bool is_discarded = map_get(&recording->is_discarded, expr);
    if (expr->kind == EXPR_CAST && (is_discarded || expr->type->kind == TYPE_VOID)) {
        discard(recording, expr->unary.operand);
    } else if (expr->kind == EXPR_BINARY) {
        const Operator op = expr->binary.op;
        discard(recording, op == OP_COMMA ? expr->binary.left : NULL);
        discard(recording, is_discarded && (op == OP_COMMA || op == OP_AND || op == OP_OR) ? expr->binary.right : NULL);
    } else if (expr->kind == EXPR_CONDITIONAL && is_discarded) {
        discard(recording, expr->conditional.then);
        discard(recording, expr->conditional.otherwise);
    } else if (expr->kind == EXPR_STATEMENTS && !is_discarded && statements_of(expr->statements).count) {
        map_put(&recording->is_result, LAST(statements_of(expr->statements)), expr);
    }
    return true;
}

static void record_if_possible(Expr *call, void *context)
{
    Recording *recording = context;
    Function *callee = direct_callee(call);
    if (!callee || !(is_scalar(call->type) || call->type->kind == TYPE_VOID))
        return;
    const bool is_unused = call->type->kind == TYPE_VOID || map_get(&recording->is_discarded, call);
    if (!(ends_program(callee) || (is_unused && (is_output(callee) || only_prints(callee)))) ||
        !can_carry_arguments(call))
        return;
    Expr *builtin = record(recording, call);
    builtin->where = call->where;
    if (call->type->kind != TYPE_VOID)
        builtin = make_binary(OP_COMMA, builtin, convert(call->type, make_integer(0)));
    replace_expr(call, builtin);
}

// A whole statement needs no stand-in for the call's value.
static void drop_stand_in(Stmt *stmt, void *context)
{
    const Recording *recording = context;
    if (stmt->kind != STMT_EXPRESSION || map_get(&recording->is_result, stmt))
        return;
    const Expr *expr = without_casts(stmt->expression);
    if (expr->kind == EXPR_BINARY && expr->binary.op == OP_COMMA && expr->binary.left->kind == EXPR_BUILTIN &&
        without_casts(expr->binary.right)->kind == EXPR_INTEGER)
        stmt->expression = expr->binary.left;
}

void record_host_calls(Preparation *preparation, const Part *part)
{
    walk_stmt(part->body, &(Visitor){.expr = find_discarded_in_expression,
                                     .stmt = find_discarded_in_statement,
                                     .after_expr = record_if_possible,
                                     .after_stmt = drop_stand_in,
                                     .context = &(Recording){.preparation = preparation, .part = part}});
}
