// Across objects, a routine is called through an entry with C linkage. The object that defines the routine defines
// the entry, and its callers know nothing but the prototype.
#include "prepare/passes.h"

static Function *new_entry(const Function *routine)
{
    Function *entry = new_function(FUNCTION_ROUTINE, intern(format(ROUTINE_PREFIX "%s", routine->name)),
                                   flat_type(routine->type->element));
    Type *type = arena_copy(entry->type, sizeof *type);
    EACH (declared, routine->type->parameters) {
        const char *name = routine->body ? routine->parameters.items[declared_at]->name : "argument";
        PUSH(entry->parameters, new_local(name, with_const(flat_type(decayed(declared)), false)));
        PUSH(type->parameters, LAST(entry->parameters)->type);
    }
    entry->type = type;
    entry->where = routine->where;
    return entry;
}

// Where the user asked for a kernel, any function of theirs may turn out to be a routine: the link will tell.
static bool may_be_routine(const Preparation *preparation, const Function *function)
{
    const Construct *construct = preparation->construct;
    const bool is_asked_for =
        !construct->is_chosen || (construct->region && !construct->is_inferred && !construct->is_serial &&
                                  construct->region->directive->kind == DIRECTIVE_OFFLOAD);
    if (!preparation->program->has_other_objects || function->body || !function->is_external || function->is_system ||
        function->type->is_variadic || library_function(function))
        return false;
    return function->is_routine || (!preparation->is_trial && is_asked_for);
}

static bool import_routine(Expr *call, void *context)
{
    static Map entries;
    const Function *callee = direct_callee(call);
    if (!callee || callee->kind != FUNCTION_USER || !may_be_routine(context, callee) ||
        call->call.arguments.count != callee->type->parameters.count)
        return true;
    if (!map_get(&entries, callee))
        map_put(&entries, callee, new_entry(callee));
    call->call.callee->function = map_get(&entries, callee);
    return true;
}

void import_routines(Preparation *preparation, const Part *part)
{
    walk_stmt(part->body, &(Visitor){.expr = import_routine, .context = preparation});
}

Function *prepare_routine(const Program *program, const Construct *construct, DeviceCode *code)
{
    Function *routine = construct->function, *entry = new_entry(routine);
    Exprs arguments = {0};
    EACH (parameter, entry->parameters)
        PUSH(arguments, make_variable(parameter));
    Expr *call = make_call(routine, arguments);
    Stmt *body = make_block(STMTS(call->type->kind == TYPE_VOID ? make_statement(call) : make_return(call)));
    if (!prepare_device_code(program, construct, body, code))
        return NULL;
    entry->body = code->body;
    entry->comment = format("Kernels in other files call '%s' through this.", routine->name);
    return entry;
}
