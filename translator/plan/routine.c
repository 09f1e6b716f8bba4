// A routine's callers plan their launches from its prototype alone. So it may need nothing that the prototype does not
// show, which is checked here, where its body is in sight.
#include "plan/routine.h"

#include "analysis/inner_directives.h"
#include "analysis/region.h"
#include "ir/walk.h"
#include "support/diagnostics.h"
#include "support/text.h"

static void refuse_routine(const Construct *construct, Location where, const char *problem, const char *remedy)
{
    error_at(where.file ? where : construct->where, "the routine '%s' %s", construct->function->name, problem);
    advise(construct->where, "%s; or remove this directive, and give this file on one command line with its callers",
           remedy);
}

static Functions entry_and_callees(Function *entry)
{
    Functions functions = functions_reached(entry->body);
    PUSH(functions, entry);
    return functions;
}

static Location first_use(Function *entry, const Var *variable)
{
    Functions functions = entry_and_callees(entry);
    EACH (function, functions) {
        Exprs nodes = exprs_in(function->body);
        EACH (node, nodes)
            if (node->kind == EXPR_VARIABLE && node->variable == variable && node->where.file)
                return node->where;
    }
    return NOWHERE;
}

static void check_state(const Construct *construct, Function *entry, const DeviceCode *code)
{
    Vars outside = outside_variables(entry->body);
    EACH (variable, outside) {
        Location where = first_use(entry, variable);
        if (variable == code->recorder)
            refuse_routine(construct, where, "prints, asserts or exits, which its callers cannot pass on to the host",
                           "return a status instead");
        else if (variable->address_of)
            refuse_routine(construct, where, "uses a function's address, which its callers cannot supply",
                           "call the function by its name");
        else if (!CONTAINS(entry->parameters, variable))
            refuse_routine(construct, where, format("uses '%s', which its callers cannot see to copy", variable->name),
                           "pass it as an argument, or make it const if it never changes");
    }
    if (code->is_recursive)
        refuse_routine(construct, NOWHERE, "is recursive, and its callers cannot know to reserve the stack",
                       "write it as a loop");
}

static void check_directives(const Construct *construct, Function *entry)
{
    Functions functions = entry_and_callees(entry);
    EACH (function, functions) {
        Stmts all = stmts_in(function->body);
        EACH (stmt, all) {
            if (stmt->kind == STMT_CONSTRUCT)
                refuse_routine(construct, stmt->construct.construct->where,
                               "holds a directive, which its callers cannot plan for", "remove that one");
            if (is_loop(stmt) && is_declared_parallel(stmt))
                warning_at(stmt->where, "callers in separately compiled files run this loop in order");
        }
    }
}

static void check_memory(const Construct *construct, const Trace *trace)
{
    EACH (array, trace->sized_at_run_time)
        refuse_routine(construct, array->place->variable->where,
                       format("sizes '%s' at run time, and its callers cannot reserve the stack", array->place->name),
                       "give the array a constant length");
    EACH (place, trace->places) {
        Accesses accesses = accesses_to(trace, place);
        EACH (access, accesses) {
            if (place->kind == PLACE_UNKNOWN)
                refuse_routine(construct, access->expr->where, "uses a pointer that it made from an integer",
                               "pass the pointer as an argument");
            else if (access->writes && place->element->is_const)
                refuse_routine(construct, access->expr->where,
                               format("writes through '%s', which its callers take to be const", place->name),
                               "declare the pointer without const");
            else
                continue;
            break;
        }
    }
    EACH (link, trace->links)
        if (!holds_pointers(link->from->element))
            refuse_routine(construct, NOWHERE,
                           format("finds pointers in '%s', whose type shows its callers none", link->from->name),
                           "declare it with the type that it has");
}

// Any file that calls a function of a header has the definition too.
static bool is_defined_in_source(const Unit *unit, const Function *function)
{
    const SourceFile *file = function->where.file;
    return function->body && function->unit == unit && (file == unit->file || (file && ends_with(file->path, ".c")));
}

static Function *checked_entry(const Program *program, const Construct *construct)
{
    unsigned errors = error_count();
    DeviceCode code;
    Function *entry = prepare_routine(program, construct, &code);
    if (!entry)
        return NULL;
    take_inner_directives(entry->body, false);
    check_state(construct, entry, &code);
    check_directives(construct, entry);
    if (error_count() == errors)
        check_memory(construct, trace_code(entry->body, &(TraceOptions){0}));
    return error_count() == errors ? entry : NULL;
}

Function *plan_routine(const Program *program, const Unit *unit, const Construct *construct, Objection *refusal)
{
    static Map is_planned; // Both a prototype and the definition may be marked.
    Function *routine = construct->function;
    if (!program->has_other_objects || !routine || !routine->is_external || !is_defined_in_source(unit, routine) ||
        map_get(&is_planned, routine))
        return NULL;
    map_put(&is_planned, routine, routine);
    if (!has_trait(construct, TRAIT_STANDARD))
        return checked_entry(program, construct);
    // The standards ask for the directive even if all the callers are in this file. The link tells if one is not.
    begin_trial();
    Function *entry = checked_entry(program, construct);
    *refusal = end_trial();
    return entry;
}
