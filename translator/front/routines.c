// Finds the functions and variables that directives at file scope are about.
#include <string.h>

#include "front/reader.h"

static Operand operand_for(Expr *base, const char *name, Location where)
{
    static const Clause copyin = {CLAUSE_COPYIN, .keyword = {"declare target"}};
    return (Operand){&copyin, NEW(ClauseItem, .whole = {name}, .base = {name}), where, .base = base};
}

static void note_probe(Reader *reader, Probe *probe)
{
    Construct *construct = probe->instance.construct;
    DirectiveKind kind = construct->directive->kind;
    reader->next_routine = kind == DIRECTIVE_ROUTINE && !probe->is_bound ? probe : NULL;
    if (kind == DIRECTIVE_ROUTINES) {
        PUSH(reader->open_routines, probe);
    } else if (kind == DIRECTIVE_END_ROUTINES && reader->open_routines.count) {
        reader->open_routines.items[--reader->open_routines.count]->is_bound = probe->is_bound = true;
        EACH (operand, reader->bracketed)
            PUSH(construct->operands, operand);
        reader->bracketed.count = 0;
    }
}

void note_declaration(Reader *reader, Probe *probe, Function *function, Var *variable)
{
    if (probe) {
        note_probe(reader, probe);
        return;
    }
    if (function && reader->next_routine) {
        reader->next_routine->is_bound = true;
        reader->next_routine->instance.construct->function = function;
    }
    reader->next_routine = NULL;
    if (function && reader->open_routines.count)
        PUSH(reader->bracketed, operand_for(make_function(function), function->name, function->where));
    if (variable && reader->open_routines.count && !(current_reading() & HAS_ONE_MEMORY))
        PUSH(reader->bracketed, operand_for(make_variable(variable), variable->name, variable->where));
}

static void split_off_functions(Unit *unit, Construct *list)
{
    size_t kept = 0;
    EACH (operand, list->operands) {
        if (operand.base->kind != EXPR_FUNCTION) {
            list->operands.items[kept++] = operand;
            continue;
        }
        const Directive *routine =
            NEW(Directive, DIRECTIVE_ROUTINE, .name = list->directive->name, .traits = TRAIT_STANDARD);
        PUSH(unit->constructs, NEW(Construct, routine, operand.where, list->file, list->line, operand.base->function,
                                   .has_no_site = true));
    }
    list->operands.count = kept;
}

static void bind_name(const Reader *reader, const Construct *routine, const char *word)
{
    const char *name = *word == '"' && word[1] ? substring(word + 1, strlen(word) - 2) : word;
    Function *found = map_get(&reader->linker->functions, intern(name));
    EACH (function, reader->unit->functions)
        found = equal(function->name, name) ? function : found;
    if (!found || !same_type(found->type, routine->function->type))
        error_at(routine->where, "'bind' needs a C function of this file with the type of '%s', and '%s' is none",
                 routine->function->name, name);
    else
        routine->function->on_device = found;
}

void finish_routines(Reader *reader)
{
    EACH (construct, reader->unit->constructs) {
        const Clause *bind = find_clause(construct->directive, CLAUSE_BIND);
        if (construct->directive->kind == DIRECTIVE_ROUTINE)
            construct->function->is_routine = true;
        else if (may_stand_at_file_scope(construct->directive))
            split_off_functions(reader->unit, construct);
        if (bind)
            bind_name(reader, construct, bind->word.text);
    }
}
