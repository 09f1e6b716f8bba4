// A function that leads to a directive announces each access of its own before making it, and in return asks the
// runtime to keep data after each launch. Loops that launch nothing are announced as a whole; everything else is taken
// apart down to single statements, so that a branch that is not taken costs nothing.
//
// Where a macro leaves no place for an announcement, the plan fails upwards to the nearest statement that has a place.
// Nothing is kept across that statement, and resident data go back to the host around each launch inside it.
#include "plan/residency.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "plan/residency_planner.h"
#include "support/diagnostics.h"

static bool plan_statement(Planner *planner, Stmt *stmt, Spot place);

// ---- Directives ----

static void add_evaluation(Stmts *code, Expr *expr)
{
    if (expr)
        PUSH(*code, make_statement(expr));
}

// The launcher may stand for several loops, and the host runs those.
static HostEffects effects_of_loop(Planner *planner, const Construct *construct)
{
    Stmt *code = construct->fused.count ? make_block(construct->fused) : construct->statement->construct.body;
    code->where = construct->statement->where;
    return effects_of(planner, code);
}

static bool is_condition(ClauseKind kind)
{
    return kind == CLAUSE_IF || kind == CLAUSE_ON_HOST || kind == CLAUSE_DEVICE_NUMBER;
}

static void plan_directive(Planner *planner, const Construct *construct)
{
    Stmts condition = {0}, clauses = {0}, arguments = {0};
    EACH (argument, construct->arguments)
        add_evaluation(is_condition(argument.clause->kind) ? &condition : &clauses, argument.value);
    EACH (operand, construct->operands) {
        add_evaluation(&clauses, operand.base->type->kind == TYPE_POINTER ? operand.base : make_address(operand.base));
        EACH (range, operand.ranges) {
            add_evaluation(&clauses, range.lower);
            add_evaluation(&clauses, range.length);
        }
    }
    const Launch *launch = map_get(&planner->launches, construct);
    for (size_t i = 0; launch && i < launch->arguments.count; i++)
        add_evaluation(&arguments, launch->arguments.items[i]);

    Directions touched = planner->touched;
    ConstructResidency *residency = NEW(ConstructResidency, .launch.keeps = launch != NULL);
    residency->condition.effects = effects_of(planner, make_block(condition));
    residency->clauses.effects = effects_of(planner, make_block(clauses));
    residency->launch.effects = effects_of(planner, make_block(arguments));
    planner->touched = touched;
    if (launch && construct->is_weighed)
        residency->declined.effects = effects_of_loop(planner, construct);
    map_put(&planner->plan.constructs, construct, residency);
    PUSH(planner->constructs, residency);
    planner->is_flushed &= !launch;
    planner->follows_work = true;
}

// What one thread has kept, another would not know to bring back.
static bool plan_threads(Planner *planner, Stmt *stmt, Spot place)
{
    const Construct *team = construct_of(stmt);
    Stmt *body = stmt->construct.body;
    Mark start = mark(planner);
    bool is_planned =
        plan_statement(planner, body, team->is_left_to_host ? place : place_of_substatement(body, team->where));
    if (team->is_left_to_host && outline_of(planner, stmt)->reaches_runtime && place.kind) {
        copy_across(planner, stmt, place, start, "several of the host's threads run it");
        is_planned = true;
    }
    return release(planner, start, is_planned);
}

static bool plan_construct(Planner *planner, Stmt *stmt, Spot place)
{
    const Construct *construct = stmt->construct.construct;
    Stmt *body = stmt->construct.body;
    if (construct->directive->kind == DIRECTIVE_THREADS)
        return plan_threads(planner, stmt, place);
    if (!is_host_directive(construct))
        return !body || plan_statement(planner, body, place);
    plan_directive(planner, construct);
    if (!body || map_get(&planner->launches, construct))
        return true;
    if (is_entered_by_jump(outline_of(planner, stmt))) {
        error_at(construct->where, "a jump leads into the statement of this directive");
        advise(construct->where, "use 'enter data' and 'exit data', whose lifetime need not be a block");
    }
    planner->data_statements++;
    // Its start changes which copy the host sees, and its end may leave data on the device.
    bool is_offload = construct->directive->kind == DIRECTIVE_OFFLOAD;
    planner->is_flushed &= !is_offload;
    bool is_planned = plan_statement(planner, body, place_of_substatement(body, construct->where));
    planner->is_flushed &= !is_offload;
    planner->data_statements--;
    return is_planned;
}

// ---- Statements that hold others ----

static bool recover(Planner *planner, Stmt *stmt, Spot place, Mark start, bool reaches_runtime)
{
    if (reaches_runtime) {
        copy_across(planner, stmt, place, start, "a macro or a jump leaves no place to follow the host's accesses");
        return true;
    }
    take_back(planner, start);
    return plan_code(planner, stmt, place);
}

// Plans an item with a place together with those after it that have none.
static bool plan_run(Planner *planner, const Stmt *block, size_t *index)
{
    Spot place = place_in_block(block, *index);
    Mark start = mark(planner);
    Stmt *run = make_block((Stmts){0});
    Outline whole = *outline_of(planner, block->block.items[*index]);
    bool is_planned = true;
    do {
        Stmt *item = block->block.items[(*index)++];
        is_planned &= plan_statement(planner, item, run->block.count ? (Spot){0} : place);
        PUSH(run->block, item);
        const Outline *outline = outline_of(planner, item);
        cover(&whole.statements, outline->statements);
        cover(&whole.entries, outline->entries);
        whole.reaches_runtime |= outline->reaches_runtime;
        if (item->kind == STMT_CONSTRUCT && !item->construct.body && *index < block->block.count) {
            ConstructResidency *residency = map_get(&planner->plan.constructs, item->construct.construct);
            if (residency)
                residency->precedes_declaration = block->block.items[*index]->kind == STMT_DECLARATION;
        }
    } while (*index < block->block.count && !starts_own_text(block, *index) &&
             block->block.items[*index]->kind != STMT_CASE && block->block.items[*index]->kind != STMT_LABEL);
    run->where = run->block.items[0]->where;
    if (!is_planned && place.kind && !is_entered_by_jump(&whole))
        is_planned = recover(planner, run, place, start, whole.reaches_runtime);
    return release(planner, start, is_planned);
}

static bool plan_block(Planner *planner, const Stmt *block)
{
    plan_guards(planner, block);
    bool is_planned = true;
    for (size_t index = 0; index < block->block.count;)
        is_planned &= plan_run(planner, block, &index);
    return is_planned;
}

static bool plan_branch(Planner *planner, Stmt *branch, Location head, bool is_flushed)
{
    planner->is_flushed = is_flushed;
    return !branch || plan_statement(planner, branch, place_of_substatement(branch, head));
}

static bool plan_if(Planner *planner, Stmt *stmt, Spot place)
{
    bool is_planned = plan_expression(planner, stmt->branch.condition, place), was_flushed = planner->is_flushed;
    is_planned &= plan_branch(planner, stmt->branch.then, stmt->branch.condition->where, was_flushed);
    bool is_flushed = planner->is_flushed;
    is_planned &= plan_branch(planner, stmt->branch.otherwise, stmt->branch.then->where, was_flushed);
    planner->is_flushed &= is_flushed;
    return is_planned;
}

static Location start_of(const Stmt *stmt)
{
    return (Location){stmt->where.file, stmt->where.offset, stmt->where.offset};
}

static bool plan_loop(Planner *planner, Stmt *loop, Spot place)
{
    EACH (start, loop->loop.start)
        if (start->kind == STMT_DECLARATION && needs_guard(planner, start->declaration.variable))
            keep_nothing(planner, start->where, "a loop's header declares an array or a struct");
    Stmt *start = loop->loop.start.count == 1 ? loop->loop.start.items[0] : make_block(loop->loop.start);
    bool is_planned = plan_code(planner, start, place);

    // A pragma such as OpenMP's needs the header as it is.
    bool has_pragma = place.kind && place.where.offset != loop->where.offset;
    bool launches = outline_of(planner, loop)->reaches_runtime;
    planner->launching_loops += launches;
    planner->follows_work |= launches;
    planner->is_flushed = false;
    is_planned &= plan_expression(planner, loop->loop.condition, has_pragma ? (Spot){0} : place_of_condition(loop));
    planner->is_flushed = false;
    is_planned &= plan_expression(planner, loop->loop.step, has_pragma ? (Spot){0} : place_of_step(loop));
    is_planned &= plan_branch(planner, loop->loop.body, start_of(loop), false);
    planner->is_flushed = false;
    planner->launching_loops -= launches;
    return is_planned;
}

// Plans the directives inside statement expressions, whose surroundings cannot be followed.
static bool plan_hidden_directive(Stmt *stmt, void *planner)
{
    if (stmt->kind == STMT_CONSTRUCT && is_host_directive(stmt->construct.construct))
        plan_directive(planner, stmt->construct.construct);
    return true;
}

static bool note_hidden_directive(Expr *expr, void *context)
{
    Planner *planner = context;
    if (expr->kind != EXPR_STATEMENTS || !outline_of(planner, expr->statements)->holds_directive)
        return true;
    walk_stmt(expr->statements, &(Visitor){.stmt = plan_hidden_directive, .context = planner});
    planner->touched = (Directions){true, true};
    return false;
}

// Whether the statement's own expressions hold directives. If so, they have been planned.
static bool hides_directives(Planner *planner, Stmt *stmt)
{
    if (!outline_of(planner, stmt)->holds_directive || stmt->kind == STMT_BLOCK || stmt->kind == STMT_CONSTRUCT)
        return false;
    Stmt head = *stmt;
    if (stmt->kind == STMT_IF)
        head.branch.then = head.branch.otherwise = NULL;
    else if (is_loop(stmt) || stmt->kind == STMT_SWITCH)
        head.loop.body = NULL;
    size_t before = planner->constructs.count;
    walk_stmt(&head, &(Visitor){.expr = note_hidden_directive, .context = planner});
    return planner->constructs.count > before;
}

static bool plan_parts(Planner *planner, Stmt *stmt, Spot place)
{
    switch (stmt->kind) {
    case STMT_BLOCK:
        return plan_block(planner, stmt);
    case STMT_IF:
        return plan_if(planner, stmt, place);
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO:
        if (outline_of(planner, stmt)->reaches_runtime || is_entered_by_jump(outline_of(planner, stmt)))
            return plan_loop(planner, stmt, place);
        return plan_code(planner, stmt, place);
    case STMT_SWITCH: {
        bool is_planned = plan_expression(planner, stmt->loop.condition, place);
        is_planned &= plan_branch(planner, stmt->loop.body, stmt->loop.condition->where, false);
        planner->is_flushed = false;
        return is_planned;
    }
    case STMT_CASE:
    case STMT_LABEL:
        planner->is_flushed = false;
        return true;
    case STMT_CONSTRUCT:
        return plan_construct(planner, stmt, place);
    case STMT_EXPRESSION:
    case STMT_DECLARATION:
    case STMT_RETURN:
        return plan_code(planner, stmt, place);
    default:
        return true;
    }
}

// False if some access in the statement is left unannounced.
static bool plan_statement(Planner *planner, Stmt *stmt, Spot place)
{
    const Outline *outline = outline_of(planner, stmt);
    Mark start = mark(planner);
    bool is_planned = !hides_directives(planner, stmt);
    is_planned &= plan_parts(planner, stmt, place);
    if (!is_planned && place.kind && !is_entered_by_jump(outline))
        is_planned = recover(planner, stmt, place, start, outline->reaches_runtime);
    return release(planner, start, is_planned);
}

// ---- Functions ----

static FunctionResidency *begin_function(Planner *planner, const Function *function)
{
    planner->function = NEW(FunctionResidency, 0);
    PUSH(planner->plan.functions, planner->function);
    planner->outlines = outline_function(function, &planner->calls);
    planner->constructs.count = 0;
    planner->is_flushed = planner->follows_work = false;
    planner->touched = (Directions){0};
    return planner->function;
}

// Its callers announce what it touches. If that is only what its kernels touch, they need not.
static void plan_unspelled_function(Planner *planner, Function *function)
{
    FunctionResidency *residency = begin_function(planner, function);
    Mark start = mark(planner);
    plan_statement(planner, function->body, (Spot){0});
    copy_across(planner, function->body, (Spot){0}, start, NULL);
    *residency =
        (FunctionResidency){.reason = "a macro or a repeated #include defines it", .reason_at = function->where};
    if (!planner->touched.reads && !planner->touched.writes)
        PUSH(planner->calls.announcers, function);
}

// A task or a team copies an array that it makes private, where no statement shows that.
static void check_host_directives(Planner *planner, const Function *function)
{
    EACH (construct, function->unit->constructs) {
        if (!construct->is_left_to_host || !location_contains(function->body->where, construct->where))
            continue;
        bool copies = construct->directive->problem || has_trait(construct, TRAIT_COPIES_UNSEEN);
        EACH (operand, construct->operands)
            copies |= !is_scalar(operand.base->type) &&
                      (operand.clause->kind == CLAUSE_REDUCTION || operand.clause->modifiers & MODIFIER_FIRST) &&
                      construct->directive->kind == DIRECTIVE_THREADS && !has_trait(construct, TRAIT_WITH_LOOP);
        if (copies)
            keep_nothing(planner, construct->where, "the host's OpenMP may copy its arrays");
    }
}

static void plan_function(Planner *planner, const Function *function)
{
    Stmt *body = function->body;
    FunctionResidency *residency = begin_function(planner, function);
    residency->function = function;
    Location inside = {body->where.file, body->where.offset + 1, body->where.end};
    EACH (parameter, function->parameters)
        if (needs_guard(planner, parameter))
            PUSH(residency->guards, (Guard){inside, parameter});
    check_host_directives(planner, function);
    walk_stmt(body, &(Visitor){.expr = check_stack_use, .context = planner});
    plan_statement(planner, body, (Spot){SPOT_DECLARATION, inside, NULL});
    if (residency->reason) {
        residency->guards.count = 0;
        for (size_t i = 0; i < residency->announced.count; i++)
            residency->announced.items[i].announcement.keeps = false;
        EACH (construct, planner->constructs)
            construct->launch.keeps = false;
    }
}

static bool note_device_variable(Expr *expr, void *variables)
{
    if (expr->kind == EXPR_VARIABLE)
        map_put(variables, expr->variable, expr->variable);
    return true;
}

ResidencyPlan plan_residency(const Unit *unit, const Launch *launches, size_t launch_count)
{
    if (!unit->constructs.count)
        return (ResidencyPlan){0};
    Planner planner = {.calls = survey_calls(unit), .is_checked = unit->is_checked};
    const Visitor note_variables = {.expr = note_device_variable, .context = &planner.device_variables};
    for (size_t i = 0; i < launch_count; i++) {
        map_put(&planner.launches, launches[i].construct, &launches[i]);
        walk_stmt(launches[i].construct->statement, &note_variables);
    }
    EACH (construct, unit->constructs)
        EACH (operand, construct->operands)
            walk_expr(operand.base, &note_variables);
    EACH (function, unit->functions)
        if (map_get(&planner.calls.reaching, function) && !map_get(&planner.calls.announcing, function))
            plan_unspelled_function(&planner, function);
    EACH (function, unit->functions)
        if (map_get(&planner.calls.announcing, function))
            plan_function(&planner, function);
    return planner.plan;
}
