// The host's C for the directives that `gpu` does not have.
#include <string.h>

#include "emit/host_parts.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

const char *as_pragma(const char *text)
{
    Text string = {0};
    for (const char *at = on_one_line(text); *at; at++)
        text_printf(&string, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    return format("_Pragma(\"%s\")", text_string(&string));
}

// ---- Regions ----

static void add_scope(const HostDirective *directive, Strings *lines, const char *scope, const char *value)
{
    Strings steps = {0};
    PUSH(steps, format("%s;", value));
    if (directive->can_close)
        PUSH(*lines, format("GPUCC_SCOPE(%s) = %s;", scope, value));
    else
        add_loop_of_one_trip(lines, directive, scope, steps);
}

static void open_offload(const HostDirective *directive, Strings *lines, const char *scope)
{
    if (directive->can_close) {
        add_lines(lines, "", data_lines(directive, "GPUCC_OFFLOAD", scope, format("GPUCC_SCOPE(%s)", scope)));
        return;
    }
    Strings steps = data_lines(directive, "GPUCC_OFFLOAD", "gpucc_opened", "gpucc_scope *gpucc_opened");
    PUSH(steps, "gpucc_opened;");
    add_loop_of_one_trip(lines, directive, scope, steps);
}

// One thread stands for the team. It is still a team, so that the directives inside do not bind to one further out.
static void open_team(const HostDirective *directive, Strings *lines, const char *scope)
{
    const char *condition = condition_of(directive);
    if (condition)
        add_scope(directive, lines, scope, format("%s ? gpucc_preserve(\"\", 0) : 0", enclosed(condition)));
    if (!has_trait(directive->construct, TRAIT_WITH_LOOP))
        PUSH(*lines, as_pragma("omp parallel num_threads(1)"));
}

static bool is_inside_offload(const Construct *team)
{
    Stmts all = stmts_in(team->function->body);
    EACH (stmt, all)
        if (construct_of(stmt) && construct_of(stmt)->directive->kind == DIRECTIVE_OFFLOAD) {
            Stmts inside = stmts_in(stmt);
            if (CONTAINS(inside, team->statement))
                return true;
        }
    return false;
}

Replacement replace_region(const HostDirective *directive)
{
    const Construct *region = directive->construct;
    const char *scope = format("gpucc_scope_%zu", directive->number);
    Strings lines = {0};
    EACH (variable, region->preserved)
        add_scope(directive, &lines, format("gpucc_%s_%zu", variable->name, directive->number),
                  format("gpucc_preserve(gpucc_address((gpucc_size)&%s), sizeof %s)", variable->name, variable->name));
    if (region->directive->kind == DIRECTIVE_OFFLOAD)
        open_offload(directive, &lines, scope);
    else if (!is_inside_offload(region))
        open_team(directive, &lines, scope);
    if (!directive->can_close || !lines.count)
        return (Replacement){lines, NULL};
    Replacement replacement = {.closer = " }"};
    add_block(&replacement.lines, "{", lines, NULL);
    return replacement;
}

// ---- Data ----

void use_device_addresses(const HostDirective *directive, Replacement *replacement)
{
    Strings addresses = {0}, names = {0};
    EACH (operand, directive->construct->operands) {
        const Var *variable = named_variable(operand.base);
        if (operand.clause->kind != CLAUSE_USE_DEVICE)
            continue;
        if (!variable || decayed(variable->type)->kind != TYPE_POINTER || !directive->can_close) {
            error_at(operand.where,
                     directive->can_close ? "'%s' takes the name of a pointer or an array"
                                          : "'%s' is not supported where a macro hides the statement's end",
                     operand.clause->keyword.text);
            continue;
        }
        const char *name = variable->name, *type = format("__typeof__(((void)0, %s))", name);
        PUSH(addresses,
             format("%s gpucc_device_%s = (%s)gpucc_device_address(gpucc_scope_%zu, %s, %s);", type, name, type,
                    directive->number, operand.clause->modifiers & MODIFIER_IF_PRESENT ? "0" : quote(name), name));
        PUSH(names,
             format("__typeof__(gpucc_device_%s) %s __attribute__((__unused__)) = gpucc_device_%s;", name, name, name));
    }
    if (!names.count)
        return;
    add_block(&replacement->lines, "{", addresses, NULL);
    add_block(&replacement->lines, "{", names, NULL);
    replacement->closer = " } } }";
}

static bool names_only_statics(const Construct *construct)
{
    EACH (operand, construct->operands) {
        const Var *variable = operand.ranges.count ? NULL : named_variable(operand.base);
        if (!variable || variable->kind == VAR_LOCAL || operand.clause->kind == CLAUSE_PRESENT)
            return false;
    }
    return true;
}

Replacement replace_declare(const HostDirective *directive)
{
    const Construct *construct = directive->construct;
    const char *scope = format("gpucc_scope_%zu", directive->number);
    Replacement replacement = {0};
    if (!has_sections(construct))
        return replacement;
    if (!construct->statement) {
        add_block(&replacement.lines,
                  format("__attribute__((__constructor__)) static void gpucc_declare_%zu(void) {", directive->number),
                  data_lines(directive, "GPUCC_WHOLE_RUN", scope, format("GPUCC_SCOPE(%s)", scope)), "}");
        return replacement;
    }
    Strings steps = data_lines(directive, names_only_statics(construct) ? "GPUCC_WHOLE_RUN" : "GPUCC_DATA",
                               "gpucc_opened", "gpucc_scope *gpucc_opened");
    PUSH(steps, "gpucc_opened;");
    add_block(&replacement.lines, format("GPUCC_SCOPE(%s) = __extension__({", scope), steps, "});");
    return replacement;
}

// ---- The device ----

Replacement replace_set(const HostDirective *directive)
{
    const Directive *set = directive->construct->directive;
    const Clause *type = find_clause(set, CLAUSE_DEVICE_TYPE), *number = find_clause(set, CLAUSE_DEVICE_NUMBER),
                 *queue = find_clause(set, CLAUSE_DEFAULT_QUEUE);
    const char *verb = set->traits & TRAIT_STARTS ? "start" : set->traits & TRAIT_STOPS ? "stop" : "set";
    const char *condition = condition_of(directive);
    Strings calls = {0}, lines = {0};
    PUSH(calls,
         format("gpucc_%s_device(&gpucc_site_%zu, %s, %s);", verb, directive->number,
                type ? quote(type->word.text) : "0", number ? on_one_line(number->arguments.items[0].text) : "-1"));
    if (queue)
        PUSH(calls, format("gpucc_set_default_queue(%s);", on_one_line(queue->arguments.items[0].text)));
    add_site(&lines, directive);
    if (condition)
        add_block(&lines, format("if (%s) {", condition), calls, "}");
    else
        add_lines(&lines, "", calls);
    return stand_alone(directive, lines);
}
