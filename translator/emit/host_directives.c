// The C that takes a directive's place. The user's statement stays where it is, and runs when the launcher declines.
// Where a macro hides the statement's end, everything has to be said before it, in a statement expression.
#include "emit/cuda.h"
#include "emit/host_parts.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

// ---- Launchers ----

// Spelt without typedefs, because prototypes come before the user's includes.
static const char *builtin_type(const Type *type)
{
    if (type->kind == TYPE_BOOL)
        return "_Bool";
    if (type->kind == TYPE_COMPLEX)
        return format("%s _Complex", builtin_type(type->element));
    if (type->kind == TYPE_FLOAT)
        return type->size == sizeof(float) ? "float" : "double";
    const char *name = "__int128";
    if (type->size == sizeof(char))
        return type->is_signed ? "signed char" : "unsigned char";
    if (type->size == sizeof(short))
        name = "short";
    else if (type->size == sizeof(int))
        name = "int";
    else if (type->size == sizeof(long))
        name = "long";
    return type->is_signed ? name : format("unsigned %s", name);
}

// GCC would warn about passing an uninitialised output as const, so those that are sure not to be const are not.
static bool is_plain_pointer(Expr *argument)
{
    Expr *value = without_implicit_casts(argument);
    if (is_arithmetic(value->type))
        return true;
    // A member or an element may owe its const to what it is a part of.
    const Expr *object = value->kind == EXPR_ADDRESS ? value->unary.operand : value;
    bool is_address = value->kind == EXPR_ADDRESS || value->type->kind == TYPE_ARRAY;
    const Type *target = innermost_element(is_address ? object->type : value->type->element);
    return (!is_address || object->kind == EXPR_VARIABLE) && !target->is_const && !target->is_volatile;
}

static const char *parameter_type(Expr *argument)
{
    if (is_arithmetic(argument->type))
        return builtin_type(argument->type);
    return is_plain_pointer(argument) ? "void *" : "const volatile void *";
}

const char *launcher_prototype(const Launch *launch)
{
    Strings parameters = {0};
    bool is_c89 = true;
    EACH (argument, launch->arguments) {
        PUSH(parameters, parameter_type(argument));
        const Type *type = argument->type;
        is_c89 &=
            type->kind != TYPE_BOOL && type->kind != TYPE_COMPLEX && (type->kind != TYPE_INTEGER || type->size <= 8);
    }
    return format("%sint %s(%s);", is_c89 ? "" : "__extension__ ", launch->symbol,
                  parameters.count ? join(parameters, ", ") : "void");
}

static const char *launcher_argument(Expr *argument)
{
    if (is_arithmetic(argument->type))
        return print_host_expression(argument);
    Expr *value = without_implicit_casts(argument);
    if (is_arithmetic(value->type))
        return "0";
    const char *text = print_host_expression(value);
    TypeKind target = innermost_element(decayed(value->type)->element)->kind;
    if (target == TYPE_FUNCTION)
        return format("__extension__ (%s)%s", parameter_type(argument), enclosed(text));
    // What it points to may be restrict or _Atomic.
    if (target == TYPE_POINTER || target == TYPE_HOST_ONLY)
        return format("(%s)%s", parameter_type(argument), enclosed(text));
    return text;
}

static const char *launcher_call(const Launch *launch)
{
    Strings arguments = {0};
    EACH (argument, launch->arguments)
        PUSH(arguments, launcher_argument(argument));
    return format("%s(%s)", launch->symbol, join(arguments, ", "));
}

// ---- Pieces ----

void add_lines(Strings *lines, const char *indent, Strings more)
{
    EACH (line, more)
        PUSH(*lines, format("%s%s", indent, line));
}

void add_block(Strings *lines, const char *opener, Strings inside, const char *closer)
{
    PUSH(*lines, opener);
    add_lines(lines, "    ", inside);
    if (closer)
        PUSH(*lines, closer);
}

static void add_announcement(Strings *lines, Announcement announcement)
{
    Strings calls = announcement_calls(announcement);
    EACH (call, calls)
        PUSH(*lines, format("%s;", call));
}

static const Clause *clause_of(const HostDirective *directive, ClauseKind kind)
{
    return find_clause(directive->construct->directive, kind);
}

static const char *argument_of(const Clause *clause)
{
    return clause->arguments.count ? on_one_line(clause->arguments.items[0].text) : "1";
}

bool is_conditional(const Construct *construct)
{
    const Directive *directive = construct->directive;
    return find_clause(directive, CLAUSE_IF) || find_clause(directive, CLAUSE_ON_HOST) ||
           find_clause(directive, CLAUSE_DEVICE_NUMBER);
}

// It comes after the announcement of what it reads.
const char *condition_of(const HostDirective *directive)
{
    const Construct *construct = directive->construct;
    Strings tests = {0};
    EACH (clause, construct->directive->clauses)
        if (clause.kind == CLAUSE_IF)
            PUSH(tests, argument_of(&clause));
        else if (clause.kind == CLAUSE_ON_HOST)
            PUSH(tests, format("!%s", enclosed(argument_of(&clause))));
        else if (clause.kind == CLAUSE_DEVICE_NUMBER && construct->directive->kind != DIRECTIVE_SET)
            PUSH(tests, format("gpucc_is_gpu_number(&gpucc_site_%zu, %s)", directive->number, argument_of(&clause)));
    if (directive->launch && construct->may_meet_team)
        return format("gpucc_is_alone(&gpucc_site_%zu)", directive->number);
    if (!tests.count)
        return directive->region_scope;
    Strings parts = announcement_calls(directive->residency.condition);
    PUSH(parts, tests.count == 1 ? tests.items[0] : format("(%s)", join(tests, ") && (")));
    return join(parts, ", ");
}

void add_site(Strings *lines, const HostDirective *directive)
{
    PUSH(*lines, format("static const gpucc_site gpucc_site_%zu = {GPUCC_BACKEND, %s, %u};", directive->number,
                        quote(directive->construct->file), directive->construct->line));
}

static const char *opening(const HostDirective *directive, const char *kind, const char *condition)
{
    return format("gpucc_open(&gpucc_site_%zu, %s, %s)", directive->number, kind,
                  condition ? format("!!%s", enclosed(condition)) : "1");
}

// What the clauses ask for, apart from `if`. All queues are one, so their numbers are only evaluated.
static Strings clause_lines(const HostDirective *directive, const char *scope)
{
    Strings lines = {0};
    add_announcement(&lines, directive->residency.clauses);
    EACH (clause, directive->construct->directive->clauses)
        if (clause.kind == CLAUSE_ASYNC || clause.kind == CLAUSE_WAIT)
            EACH (queue, clause.arguments)
                PUSH(lines, format("(void)%s;", enclosed(on_one_line(queue.text))));
    // Work that is queued follows all earlier work in any case.
    if ((clause_of(directive, CLAUSE_WAIT) || directive->construct->directive->kind == DIRECTIVE_WAIT) &&
        !clause_of(directive, CLAUSE_ASYNC))
        PUSH(lines, format("gpucc_wait(&gpucc_site_%zu);", directive->number));
    add_lines(&lines, "", section_lines(directive->construct, scope));
    if (directive->construct->directive->kind == DIRECTIVE_OFFLOAD)
        PUSH(lines, format("gpucc_start_offload(%s);", scope));
    return lines;
}

// ---- Compute directives ----

// Up to the launch itself.
static Strings launch_lines(const HostDirective *directive)
{
    Strings lines = {0};
    const char *scope = format("gpucc_scope_%zu", directive->number);
    if (has_sections(directive->construct) || clause_of(directive, CLAUSE_WAIT))
        add_site(&lines, directive);
    if (has_sections(directive->construct))
        PUSH(lines, format("GPUCC_SCOPE(%s) = %s;", scope, opening(directive, "GPUCC_CLAUSES", NULL)));
    add_lines(&lines, "", clause_lines(directive, scope));
    if (clause_of(directive, CLAUSE_ASYNC))
        PUSH(lines, "gpucc_async();");
    add_announcement(&lines, directive->residency.launch);
    return lines;
}

static Replacement replace_compute(const HostDirective *directive)
{
    const char *condition = condition_of(directive), *ran = launcher_call(directive->launch);
    const Construct *construct = directive->construct;
    Strings steps = launch_lines(directive), after = {0}, declined = {0};
    add_announcement(&declined, directive->residency.declined);
    if (declined.count)
        add_block(&after, format("if (!gpucc_ran_%zu) {", directive->number), declined, "}");
    add_announcement(&after, directive->residency.after);
    if (condition || has_sections(directive->construct) || after.count) {
        Strings launch = steps;
        PUSH(launch, format("gpucc_ran_%zu = %s;", directive->number, ran));
        ran = format("gpucc_ran_%zu", directive->number);
        steps = (Strings){0};
        if (construct->may_meet_team)
            add_site(&steps, directive);
        PUSH(steps, format("int %s = 0;", ran));
        if (!condition && !has_sections(directive->construct) && !clause_of(directive, CLAUSE_WAIT)) {
            add_lines(&steps, "", launch);
        } else if (!condition) {
            add_block(&steps, "{", launch, "}");
        } else {
            add_block(&steps, format("if (%s) {", condition), launch, NULL);
            PUSH(steps, "} else {");
            PUSH(steps, "    gpucc_host_touches_all(GPUCC_READ | GPUCC_WRITE);");
            PUSH(steps, "}");
        }
        add_lines(&steps, "", after);
    }

    Replacement replacement = {.closer = directive->can_close ? " }" : NULL};
    if (directive->can_close && steps.count <= 1) {
        PUSH(replacement.lines, format("{ %s%sif (!%s)", join(steps, ""), steps.count ? " " : "", ran));
    } else if (directive->can_close) {
        PUSH(steps, format("if (!%s)", ran));
        add_block(&replacement.lines, "{", steps, NULL);
    } else {
        // A switch cannot take the user's `else`, and a loop keeps its `break` to itself.
        bool is_switch = is_loop(directive->construct->statement->construct.body);
        PUSH(steps, format("%s;", ran));
        add_block(&replacement.lines, is_switch ? "switch (__extension__({" : "if (__extension__({", steps,
                  is_switch ? "})) case 0:" : "})) {} else");
    }
    if (has_trait(construct->region, TRAIT_HOSTS_OWN) && construct->directive->text)
        PUSH(replacement.lines, as_pragma(construct->directive->text));
    if (directive->construct->fused.count) {
        PUSH(replacement.lines, "{");
        replacement.closer = " } }";
    }
    return replacement;
}

// ---- Data directives ----

Strings data_lines(const HostDirective *directive, const char *kind, const char *scope, const char *declarator)
{
    Strings lines = {0};
    const char *condition = condition_of(directive);
    add_site(&lines, directive);
    if (clause_of(directive, CLAUSE_AFTER_TASKS))
        PUSH(lines, format("const int gpucc_waited_%zu __attribute__((__unused__)) = __extension__({ %s 0; });",
                           directive->number, as_pragma("omp taskwait")));
    PUSH(lines, format("%s = %s;", declarator, opening(directive, kind, condition)));
    if (condition)
        add_block(&lines, format("if (%s) {", scope), clause_lines(directive, scope), "}");
    else
        add_lines(&lines, "", clause_lines(directive, scope));
    add_announcement(&lines, directive->residency.after);
    return lines;
}

static Strings scoped_data_lines(const HostDirective *directive, const char *kind)
{
    const char *scope = format("gpucc_scope_%zu", directive->number);
    return data_lines(directive, kind, scope, format("GPUCC_SCOPE(%s)", scope));
}

typedef struct {
    int switches;
    bool is_left;
} Exits;

static bool find_exit(Stmt *stmt, void *context)
{
    Exits *exits = context;
    exits->switches += stmt->kind == STMT_SWITCH;
    exits->is_left |= stmt->kind == STMT_CONTINUE || (stmt->kind == STMT_BREAK && !exits->switches);
    return !is_loop(stmt);
}

static void leave_switch(Stmt *stmt, void *context)
{
    ((Exits *)context)->switches -= stmt->kind == STMT_SWITCH;
}

void add_loop_of_one_trip(Strings *lines, const HostDirective *directive, const char *scope, Strings steps)
{
    const Construct *construct = directive->construct;
    Exits exits = {0};
    walk_stmt(construct->statement->construct.body,
              &(Visitor){.stmt = find_exit, .after_stmt = leave_switch, .context = &exits});
    if (exits.is_left) {
        error_at(construct->where, "'break' or 'continue' cannot leave a 'data' statement that a macro or a repeated "
                                   "#include produces");
        advise(construct->where, "use 'goto', or 'enter data' and 'exit data'");
    }
    add_block(lines, format("for (GPUCC_SCOPE(%s) = __extension__({", scope), steps,
              format("}), **%s_once = &%s; %s_once; %s_once = 0)", scope, scope, scope, scope));
}

static Replacement replace_data(const HostDirective *directive)
{
    Replacement replacement = {.closer = directive->can_close ? " }" : NULL};
    if (directive->can_close) {
        add_block(&replacement.lines, "{", scoped_data_lines(directive, "GPUCC_DATA"), NULL);
    } else {
        Strings steps = data_lines(directive, "GPUCC_DATA", "gpucc_opened", "gpucc_scope *gpucc_opened");
        PUSH(steps, "gpucc_opened;");
        add_loop_of_one_trip(&replacement.lines, directive, format("gpucc_scope_%zu", directive->number), steps);
    }
    use_device_addresses(directive, &replacement);
    return replacement;
}

static Strings wait_lines(const HostDirective *directive)
{
    Strings lines = {0};
    const char *condition = condition_of(directive);
    if (!clause_of(directive, CLAUSE_ASYNC))
        add_site(&lines, directive);
    if (condition)
        add_block(&lines, format("if (%s) {", condition), clause_lines(directive, NULL), "}");
    else
        add_lines(&lines, "", clause_lines(directive, NULL));
    return lines;
}

Replacement stand_alone(const HostDirective *directive, Strings steps)
{
    Replacement replacement = {0};
    if (directive->residency.precedes_declaration)
        add_block(
            &replacement.lines,
            format("const int gpucc_directive_%zu __attribute__((__unused__)) = __extension__({", directive->number),
            steps, "0; });");
    else
        add_block(&replacement.lines, "{", steps, "}");
    return replacement;
}

Replacement replace_directive(const HostDirective *directive)
{
    if (directive->launch)
        return replace_compute(directive);
    switch (directive->construct->directive->kind) {
    case DIRECTIVE_DATA:
    case DIRECTIVE_KERNELS:
        return replace_data(directive);
    case DIRECTIVE_ENTER_DATA:
        return stand_alone(directive, scoped_data_lines(directive, "GPUCC_ENTER_DATA"));
    case DIRECTIVE_EXIT_DATA:
        return stand_alone(directive, scoped_data_lines(directive, "GPUCC_EXIT_DATA"));
    case DIRECTIVE_UPDATE:
        return stand_alone(directive, scoped_data_lines(directive, "GPUCC_UPDATE"));
    case DIRECTIVE_WAIT:
        return stand_alone(directive, wait_lines(directive));
    case DIRECTIVE_OFFLOAD:
    case DIRECTIVE_THREADS:
        return replace_region(directive);
    case DIRECTIVE_DECLARE:
    case DIRECTIVE_END_ROUTINES:
        return replace_declare(directive);
    case DIRECTIVE_SET:
        return replace_set(directive);
    default:
        return (Replacement){0};
    }
}
