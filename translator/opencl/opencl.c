// Kernels are lowered once, for CUDA's C++. These passes then do what that compiler would have done and OpenCL's will
// not: they make functions of lambdas, say what each template is given, and find each pointer's address space.
#include "opencl/passes.h"

#include <string.h>

#include "ir/library.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

// ---- Small helpers ----

Expr *binding(const char *name, Expr *value)
{
    return value ? make_builtin(&void_type, format(BINDING_PREFIX "%s", name), EXPRS(value)) : NULL;
}

Expr *type_binding(const char *name, const Type *type)
{
    return binding(name, make_symbol(type, PLACEHOLDER));
}

Expr *number_binding(const char *name, long long value)
{
    return binding(name, make_integer(value));
}

Expr *text_binding(const char *name, const char *text)
{
    return binding(name, make_symbol(&void_type, text));
}

bool is_binding(const Expr *expr)
{
    return expr->kind == EXPR_BUILTIN && starts_with(expr->call.name, BINDING_PREFIX);
}

bool is_builtin(const Expr *expr, const char *name)
{
    return expr && expr->kind == EXPR_BUILTIN && equal(expr->call.name, name);
}

bool holds_builtin(Stmt *code, const char *names)
{
    Exprs nodes = exprs_in(code);
    EACH (node, nodes)
        if (node->kind == EXPR_BUILTIN && is_one_of(node->call.name, names))
            return true;
    return false;
}

const Type *pointer_in(AddressSpace space, const Type *element)
{
    Type *pointer = arena_copy(pointer_to(element), sizeof *pointer);
    pointer->space = space;
    return pointer;
}

bool is_data_pointer(const Type *type)
{
    return type->kind == TYPE_POINTER && type->element->kind != TYPE_FUNCTION;
}

Expr *statement_expression(const Type *type, Stmts statements)
{
    return NEW(Expr, EXPR_STATEMENTS, type, .statements = make_block(statements));
}

Function *inlined_function(const char *name, const Type *result, Vars parameters, Stmts body)
{
    Function *function = new_function(FUNCTION_USER, name, result);
    EACH (parameter, parameters)
        add_parameter(function, parameter);
    function->body = make_block(body);
    function->is_inlined = true;
    return function;
}

Expr *call_with_placeholders(Function *function)
{
    Exprs arguments = {0};
    EACH (parameter, function->parameters)
        PUSH(arguments, make_symbol(parameter->type, PLACEHOLDER));
    return make_call(function, arguments);
}

Expr *local_memory(Porting *porting)
{
    static const Type aligned = {.kind = TYPE_RUNTIME, .name = "ulong2"};
    if (!porting->local_memory)
        porting->local_memory = new_local("local_memory", pointer_in(SPACE_LOCAL, &aligned));
    return make_variable(porting->local_memory);
}

Functions functions_of(const Porting *porting)
{
    Functions all = functions_reached(porting->kernel->function->body);
    PUSH(all, porting->kernel->function);
    return all;
}

// ---- Our comments, in OpenCL's words ----

static const char *in_opencl_words(const char *comment)
{
    static const char *const words[][2] = {{"shared memory", "local memory"}, {"block", "work-group"},
                                           {"thread", "work-item"},           {"Thread", "Work-item"},
                                           {"nvcc", "the compiler"},          {"warp", "band"}};
    Text text = {0};
    for (const char *at = comment; at && *at;) {
        size_t i = at > comment && is_identifier_byte(at[-1]) ? COUNT_OF(words) : 0;
        while (i < COUNT_OF(words) && !starts_with(at, words[i][0]))
            i++;
        text_append(&text, i < COUNT_OF(words) ? words[i][1] : at, i < COUNT_OF(words) ? strlen(words[i][1]) : 1);
        at += i < COUNT_OF(words) ? strlen(words[i][0]) : 1;
    }
    return comment ? text_string(&text) : NULL;
}

static void reword_comments(Function *kernel)
{
    const char *own = strchr(kernel->comment, '\n'); // The first line quotes the loop.
    if (own)
        kernel->comment = format("%.*s%s", (int)(own - kernel->comment), kernel->comment, in_opencl_words(own));
    Stmts all = stmts_in(kernel->body);
    EACH (stmt, all)
        if (!stmt->where.file || (stmt->kind == STMT_EXPRESSION && stmt->expression->kind == EXPR_BUILTIN))
            stmt->comment = in_opencl_words(stmt->comment);
}

// ---- Functions ----

typedef struct {
    Porting *porting;
    Map copies; // of the functions that need only one
} Porter;

static bool passes_pointers(const Function *function)
{
    bool passes = holds_pointers(function->type->element);
    EACH (parameter, function->parameters)
        passes |= holds_pointers(parameter->type) || parameter->type->kind == TYPE_RUNTIME;
    return passes;
}

static void port_function(Porter *porter, Function *function);

// Each call gets a copy of its own, as its pointers may lead to other address spaces. The printer drops the repeats.
static void port_callee(Porter *porter, Expr *name)
{
    Function *original = name->function;
    name->function = passes_pointers(original) ? NULL : map_get(&porter->copies, original);
    if (name->function)
        return;
    name->function = copy_function(original);
    map_put(&porter->copies, original, name->function);
    port_function(porter, name->function);
}

static void port_function(Porter *porter, Function *function)
{
    Vars variables = variables_declared_in(function->body);
    EACH (variable, variables)
        if (variable->type->kind == TYPE_ARRAY && variable->type->extent &&
            variable->type->extent->kind != VAR_CONSTANT)
            error_at(variable->where, "for OpenCL, the length of '%s' needs a bound that is known before the loop",
                     variable->name);
    Exprs nodes = exprs_in(function->body);
    EACH (node, nodes)
        if (node->kind == EXPR_FUNCTION && node->function->body && !library_function(node->function))
            port_callee(porter, node);
    replace_bit_fields(function);
    respell_builtins(porter->porting, function);
    lift_lambdas(porter->porting, function);
}

static Porting *port_kernel(Function *launched)
{
    Function *function = copy_function(launched);
    Porting *porting = NEW(Porting, NEW(OpenclKernel, launched, .function = function),
                           .given = vars_from(function->parameters.items, function->parameters.count));
    reword_comments(function);
    port_function(&(Porter){.porting = porting}, function);
    rejoin_work_items(function);
    unwind_after_stops(porting);
    return porting;
}

OpenclKernels lower_for_opencl(Module *module)
{
    OpenclKernels kernels = {0};
    LIST(Porting *) portings = {0};
    Functions for_host = {0};
    EACH (function, module->functions) {
        // An entry for other objects would have no caller, as their kernels are programs of their own.
        if (function->kind != FUNCTION_ROUTINE)
            PUSH(for_host, function);
        if (function->kind != FUNCTION_KERNEL)
            continue;
        PUSH(portings, port_kernel(function));
        PUSH(kernels, LAST(portings)->kernel);
    }
    module->functions = for_host;
    if (!error_count())
        infer_address_spaces(kernels);
    EACH (porting, portings) {
        if (error_count())
            break;
        hoist_stored_pointers(porting);
        adapt_launches(module, porting);
        find_arithmetic_needs(porting);
        adapt_parameters(porting);
        porting->kernel->launched->body = make_block((Stmts){0});
    }
    return kernels;
}
