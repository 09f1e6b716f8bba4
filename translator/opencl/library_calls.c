// Calls of C's library, as OpenCL's own functions or as snippets of runtime/opencl/c_library.cl.
#include "opencl/passes.h"

#include <string.h>

#include "ir/library.h"
#include "ir/walk.h"

// OpenCL has one name for the float's form and the double's.
static const char *overloaded_name(const char *name)
{
    const bool is_float_form = ends_with(name, "f") && !is_one_of(name, "erf modf isinf");
    return is_float_form ? substring(name, strlen(name) - 1) : name;
}

static const char *opencl_name(const LibraryFunction *library)
{
    static const char *const others[][2] = {{"abs labs llabs", "gpucc_abs"},    {"lround llround", "round"},
                                            {"lrint llrint nearbyint", "rint"}, {"scalbn", "ldexp"},
                                            {"scalbln", "gpucc_scalbln"},       {"sincos", "gpucc_sincos"},
                                            {"memcpy", "gpucc_memcpy"},         {"memset", "gpucc_memset"},
                                            {"gpucc_isnormal", "isnormal"}};
    const char *name = library->device_name;
    name = starts_with(name, "gpucc_") ? name : overloaded_name(name);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (is_one_of(name, others[i][0]))
            return others[i][1];
    return name;
}

static Expr *comparison_of(Porting *porting, Expr *argument)
{
    while (argument->kind == EXPR_CAST)
        argument = argument->unary.operand;
    if (argument->kind == EXPR_LAMBDA)
        return argument;
    const Type *element = pointer_to(with_const(&void_type, true));
    Var *a = new_local("a", element), *b = new_local("b", element);
    return new_lambda(porting, (LambdaName){.name = format("gpucc_by_%s", argument->function->name)}, VARS(a, b),
                      STMTS(make_return(make_call(argument->function, EXPRS(make_variable(a), make_variable(b))))));
}

static Expr *passed(Porting *porting, const Expr *call, size_t at)
{
    const LibraryFunction *library = library_function(direct_callee(call));
    const Type *signature = call->call.callee->type->element;
    Expr *argument = call->call.arguments.items[at], *bare = without_implicit_casts(argument);
    if (at < strlen(library->arguments) && library->arguments[at] == 'c')
        return binding("op", comparison_of(porting, argument));
    // The snippets take any pointer, and later passes need to see what it points to.
    if (argument->type->kind == TYPE_POINTER && decayed(bare->type)->kind == TYPE_POINTER && !library->is_one_element)
        return convert(decayed(bare->type), bare);
    const bool has_type = at < signature->parameters.count && is_arithmetic(signature->parameters.items[at]);
    return has_type ? convert(signature->parameters.items[at], argument) : argument;
}

void respell_library_call(Porting *porting, Expr *call)
{
    const LibraryFunction *library = library_function(direct_callee(call));
    const char *name = opencl_name(library);
    Exprs arguments = {0};
    for (size_t at = 0; at < call->call.arguments.count; at++)
        PUSH(arguments, passed(porting, call, at));
    if (equal(name, "nan")) {
        *call = *make_cast(call->type, make_symbol(call->type, "NAN"));
    } else if (is_one_of(name, "round rint") && is_integer(call->type)) {
        *call = *make_cast(call->type, make_builtin(arguments.items[0]->type, name, arguments));
    } else {
        *call = *make_builtin(call->type, name, arguments);
    }
}
