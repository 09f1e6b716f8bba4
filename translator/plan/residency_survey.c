#include "plan/residency_survey.h"

#include "ir/walk.h"
#include "plan/residency_places.h"
#include "support/arena.h"

bool is_host_directive(const Construct *construct)
{
    DirectiveKind kind = construct->directive->kind;
    return kind != DIRECTIVE_LOOP && kind != DIRECTIVE_ATOMIC && kind != DIRECTIVE_ROUTINE && kind != DIRECTIVE_THREADS;
}

typedef struct {
    Map referrers; // from each function that was found to the Functions that name it
    Functions found, holders;
    Function *current;
} CallGraph;

static Functions *referrers_of(CallGraph *graph, Function *function)
{
    if (!map_get(&graph->referrers, function)) {
        map_put(&graph->referrers, function, NEW(Functions, 0));
        PUSH(graph->found, function);
    }
    return map_get(&graph->referrers, function);
}

static bool note_reference(Expr *expr, void *context)
{
    CallGraph *graph = context;
    if (expr->kind == EXPR_FUNCTION && expr->function->body) {
        Functions *referrers = referrers_of(graph, expr->function);
        PUSH(*referrers, graph->current);
    }
    return true;
}

static bool note_directive(Stmt *stmt, void *context)
{
    CallGraph *graph = context;
    if (stmt->kind == STMT_CONSTRUCT && is_host_directive(stmt->construct.construct))
        PUSH(graph->holders, graph->current);
    return true;
}

CallSurvey survey_calls(const Unit *unit)
{
    CallGraph graph = {0};
    EACH (function, unit->functions)
        referrers_of(&graph, function);
    EACH (function, graph.found) {
        graph.current = function;
        walk_stmt(function->body, &(Visitor){.expr = note_reference, .stmt = note_directive, .context = &graph});
    }

    CallSurvey survey = {0};
    Functions pending = graph.holders;
    EACH (function, pending) {
        if (map_get(&survey.reaching, function))
            continue;
        map_put(&survey.reaching, function, function);
        if (function->unit && function->unit->constructs.count && has_spelled_braces(function->body)) {
            map_put(&survey.announcing, function, function);
            PUSH(survey.announcers, function);
        }
        const Functions *referrers = referrers_of(&graph, function);
        EACH (referrer, *referrers)
            PUSH(pending, referrer);
    }
    return survey;
}

typedef struct {
    const CallSurvey *calls;
    Map outlines, gotos;            // the second is from a label to an Interval
    LIST(Outline *) open, switches; // those around the node that is being visited
    size_t count;
} Outliner;

void cover(Interval *interval, Interval other)
{
    interval->first = other.first < interval->first ? other.first : interval->first;
    interval->last = other.last > interval->last ? other.last : interval->last;
}

static bool number_goto(Stmt *stmt, void *context)
{
    Outliner *outliner = context;
    size_t at = ++outliner->count;
    if (stmt->kind == STMT_GOTO && stmt->label) {
        if (!map_get(&outliner->gotos, stmt->label))
            map_put(&outliner->gotos, stmt->label, NEW(Interval, at, at));
        cover(map_get(&outliner->gotos, stmt->label), (Interval){at, at});
    }
    return true;
}

static bool open_outline(Stmt *stmt, void *context)
{
    Outliner *outliner = context;
    size_t at = ++outliner->count;
    Outline *outline = NEW(Outline, .statements = {at, at}, .entries = {at, at});
    outline->holds_directive = stmt->kind == STMT_CONSTRUCT && is_host_directive(stmt->construct.construct);
    outline->reaches_runtime = outline->holds_directive;
    if (stmt->kind == STMT_LABEL) {
        // A label that no goto names is for a computed one.
        const Interval *gotos = map_get(&outliner->gotos, stmt->label);
        cover(&outline->entries, gotos ? *gotos : outliner->open.items[0]->statements);
    } else if (stmt->kind == STMT_CASE && outliner->switches.count) {
        cover(&outline->entries, LAST(outliner->switches)->statements);
    } else if (stmt->kind == STMT_SWITCH) {
        PUSH(outliner->switches, outline);
    }
    map_put(&outliner->outlines, stmt, outline);
    PUSH(outliner->open, outline);
    return true;
}

static bool note_call(Expr *expr, void *context)
{
    Outliner *outliner = context;
    if (expr->kind == EXPR_FUNCTION && map_get(&outliner->calls->reaching, expr->function))
        LAST(outliner->open)->reaches_runtime = true;
    return true;
}

static void close_outline(Stmt *stmt, void *context)
{
    Outliner *outliner = context;
    const Outline *outline = LAST(outliner->open);
    outliner->switches.count -= stmt->kind == STMT_SWITCH;
    if (--outliner->open.count == 0)
        return;
    Outline *parent = LAST(outliner->open);
    cover(&parent->statements, outline->statements);
    cover(&parent->entries, outline->entries);
    parent->holds_directive |= outline->holds_directive;
    parent->reaches_runtime |= outline->reaches_runtime;
}

Map outline_function(const Function *function, const CallSurvey *calls)
{
    Outliner outliner = {.calls = calls};
    walk_stmt(function->body, &(Visitor){.stmt = number_goto, .context = &outliner});
    outliner.count = 0;
    walk_stmt(function->body,
              &(Visitor){.expr = note_call, .stmt = open_outline, .after_stmt = close_outline, .context = &outliner});
    return outliner.outlines;
}

bool is_entered_by_jump(const Outline *outline)
{
    return outline->entries.first < outline->statements.first || outline->entries.last > outline->statements.last;
}
