#include "plan/search.h"

#include <string.h>

#include "ir/build.h"
#include "ir/walk.h"
#include "plan/nesting.h"
#include "plan/plan.h"
#include "plan/supplied.h"
#include "rewrite/rewrite.h"
#include "support/arena.h"
#include "support/text.h"

enum { MOST_FUSED = 6 };

// ---- One kernel ----

static bool is_inherited(ClauseKind kind)
{
    return kind == CLAUSE_BLOCK || kind == CLAUSE_TILE || kind == CLAUSE_UNROLL || kind == CLAUSE_NAME;
}

static void make_parallel(const Construct *region, Construct *construct)
{
    Directive *directive = arena_copy(construct->directive, sizeof(Directive));
    directive->kind = DIRECTIVE_PARALLEL;
    directive->clauses.capacity = directive->clauses.count;
    EACH (clause, region->directive->clauses)
        if (is_inherited(clause.kind))
            PUSH(directive->clauses, clause);
        else if (clause.kind == CLAUSE_ASYNC && region->directive->kind == DIRECTIVE_OFFLOAD)
            PUSH(directive->clauses, (Clause){CLAUSE_ASYNC, .keyword = clause.keyword});
    EACH (argument, region->arguments)
        if (is_inherited(argument.clause->kind))
            PUSH(construct->arguments, argument);
    construct->directive = directive;
    construct->region = region;
}

// The host reads the loop's bounds just once.
static const char *changed_bound(const KernelPlan *plan)
{
    EACH (host_value, plan->region.host_values) {
        Stmt *code = with_callees(make_statement(host_value.value));
        bool is_member = without_implicit_casts(host_value.value)->kind == EXPR_MEMBER;
        EACH (transfer, plan->data.transfers)
            if (transfer->is_written && !is_member && transfer->variable && count_mentions(code, transfer->variable))
                return format("it writes '%s', on which its count depends", transfer->name);
        EACH (sharing, plan->sharings)
            if (sharing->role >= PRIVATE && count_mentions(code, sharing->variable))
                return format("it changes '%s', on which its count depends", sharing->variable->name);
    }
    return NULL;
}

// A launch must not come between a loop and a pragma that the host compiler applies to it.
static bool follows_pragma(const Search *search, const Stmt *loop)
{
    Location line = source_line(loop->where.file, location_line(loop->where) > 1 ? location_line(loop->where) - 1 : 1);
    const char *above = location_text(line);
    above += strspn(above, " \t");
    const char *words = *above == '#' ? strstr(above, "pragma") : NULL;
    if (!words)
        return false;
    words += strlen("pragma") + strspn(words + strlen("pragma"), " \t");
    const char *first = substring(words, strcspn(words, " \t("));
    return is_one_of(first, "GCC clang unroll nounroll") ||
           (equal(first, "omp") && search->region->directive->kind != DIRECTIVE_OFFLOAD);
}

static const char *obstacle_in_text(const Search *search, Stmt *loop, bool is_at_site)
{
    if (!is_at_site && !loop->is_spelled)
        return "a macro or a repeated #include leaves no place for its launch";
    if (!is_at_site && follows_pragma(search, loop))
        return "another pragma applies to it";
    return NULL;
}

static const char *obstacle_to_inference(Stmt *loop)
{
    Exprs nodes = exprs_in(with_callees(loop));
    EACH (node, nodes)
        if (node->type->is_volatile)
            return "it accesses something volatile";
    return NULL;
}

static const char *obstacle_in_plan(const KernelPlan *plan)
{
    const Construct *construct = plan->region.construct;
    Vars assigned = variables_assigned_in(construct->statement);
    EACH (operand, construct->operands)
        if (operand.clause->kind == CLAUSE_LINEAR && !CONTAINS(assigned, named_variable(operand.base)))
            return format("'%s' is declared linear, but the loop does not step it", operand.item->whole.text);
    if (construct->is_weighed && plan->region.code.recorder &&
        !calls_builtin(with_callees(plan->region.code.body), "gpucc_record_and_stop"))
        return "it prints";
    return construct->is_inferred ? changed_bound(plan) : NULL;
}

Construct *new_construct(const Search *search, Stmt *body)
{
    const Construct *region = search->region;
    bool is_in_same_file = body->where.file == region->where.file;
    Construct *construct =
        NEW(Construct,
            NEW(Directive, .name = region->directive->name, .traits = region->directive->traits & TRAIT_STANDARD),
            body->where, is_in_same_file ? region->file : body->where.file->path,
            location_line(body->where) + (is_in_same_file ? region->line - location_line(region->where) : 0),
            region->function, .is_inferred = true, .has_no_site = true, .is_weighed = region->is_weighed);
    construct->statement = NEW(Stmt, STMT_CONSTRUCT, body->where, body->is_spelled, .construct = {construct, body});
    return construct;
}

KernelPlan *plan_on_trial(const Search *search, Construct *construct, bool is_at_site, const char **reason)
{
    Stmt *body = construct->statement->construct.body;
    *reason = obstacle_in_text(search, body, is_at_site);
    *reason = !*reason && construct->is_inferred ? obstacle_to_inference(body) : *reason;
    if (*reason)
        return NULL;
    const Construct written = *construct;
    make_parallel(search->region, construct);
    construct->is_chosen = true;
    construct->arguments.count =
        construct->is_inferred && has_trait(construct, TRAIT_STANDARD) ? 0 : construct->arguments.count;
    begin_trial();
    KernelPlan *trial = check_construct(construct) ? plan_kernel(search->program, construct, search->tuning) : NULL;
    if (trial)
        trial->messages = held_messages();
    Objection objection = end_trial();
    bool is_elsewhere = objection.where.file && location_line(objection.where) != location_line(body->where);
    *reason = trial          ? obstacle_in_plan(trial)
              : is_elsewhere ? format("%s (line %u)", objection.message, location_line(objection.where))
                             : objection.message;
    if (*reason)
        *construct = written;
    return *reason ? NULL : trial;
}

Stmt *adopt(Search *search, KernelPlan *plan)
{
    Construct *construct = construct_of(plan->region.construct->statement);
    release_messages(plan->messages);
    PUSH(search->found.plans, plan);
    if (has_trait(construct, TRAIT_SHARES))
        warn_of_supplied_clauses(search->program, plan);
    PUSH_UNIQUE(search->unit->constructs, construct);
    construct->is_left_to_host = false;
    return construct->statement;
}

static bool try_kernel(Search *search, Stmt **slot)
{
    const char *reason = NULL;
    KernelPlan *plan = plan_on_trial(search, new_construct(search, *slot), slot == search->at_site, &reason);
    if (plan)
        *slot = adopt(search, plan);
    else
        PUSH(search->refusals, (Refusal){*slot, .reason = reason});
    return plan;
}

// The fault may be that of an inner loop's promise, and the loop runs as well without those.
static KernelPlan *plan_without_inner_promises(const Search *search, Construct *loop)
{
    Stmts all = stmts_in(loop->statement->construct.body);
    LIST(Construct *) doubted = {0};
    const char *reason = NULL;
    EACH (stmt, all) {
        Construct *inner = construct_of(stmt);
        if (inner && inner->directive->kind == DIRECTIVE_LOOP && !inner->is_inferred) {
            inner->is_inferred = true;
            PUSH(doubted, inner);
        }
    }
    KernelPlan *plan = doubted.count ? plan_on_trial(search, loop, true, &reason) : NULL;
    EACH (inner, doubted)
        inner->is_inferred = plan;
    return plan;
}

static bool try_declared(Search *search, Construct *loop)
{
    const Construct *waiting = search->region->directive->kind == DIRECTIVE_THREADS
                                   ? other_directive_in(search->program, loop->statement, TRAIT_NEEDS_THREADS)
                                   : NULL;
    const char *reason =
        waiting ? format("it holds '#pragma %s' (line %u)", waiting->directive->name, waiting->line) : NULL;
    KernelPlan *plan = waiting ? NULL : plan_on_trial(search, loop, true, &reason);
    plan = plan || waiting ? plan : plan_without_inner_promises(search, loop);
    if (plan && reason)
        warning_at(loop->where, "the directives of the loops inside this one are ignored: %s", reason);
    if (plan)
        return adopt(search, plan);
    PUSH(search->refusals, (Refusal){loop->statement->construct.body, reason, loop, !loop->is_inferred});
    loop->is_inferred = true;
    return false;
}

bool holds_kernel(Stmt *stmt)
{
    Stmts all = stmts_in(stmt);
    EACH (part, all)
        if (construct_of(part) && is_compute(construct_of(part)))
            return true;
    return false;
}

// ---- Neighbouring loops as one kernel ----

Location place_of_neighbours(Stmts neighbours)
{
    Location where = neighbours.items[0]->where;
    EACH (stmt, neighbours)
        if (!stmt->is_spelled || stmt->where.file != where.file)
            return NOWHERE;
    where.end = LAST(neighbours)->where.end;
    for (const char *at = strchr(location_text(where), '#'); at; at = strchr(at + 1, '#'))
        if (!starts_with(at + 1 + strspn(at + 1, " \t"), "pragma"))
            return NOWHERE;
    return where;
}

void replace_neighbours(Stmt *block, const Construct *construct)
{
    Stmts kept = {0};
    EACH (stmt, block->block)
        if (stmt == construct->fused.items[0] || !CONTAINS(construct->fused, stmt))
            PUSH(kept, stmt == construct->fused.items[0] ? construct->statement : stmt);
    block->block = kept;
}

// Whether the loops meet only in arrays, where the plan has proven that each iteration keeps to its own elements.
static bool meet_only_in_arrays(const KernelPlan *plan, Stmts loops)
{
    EACH (sharing, plan->sharings) {
        size_t users = 0;
        EACH (loop, loops)
            users += count_mentions(with_callees(loop), sharing->variable) > 0;
        bool is_counter = sharing->variable == plan->region.written.counter;
        EACH (level, plan->nest.levels)
            is_counter |= level.counted.counter == sharing->variable;
        if (sharing->role >= PRIVATE && !is_counter &&
            (users > 1 || sharing->variable->is_address_taken || sharing->variable->kind != VAR_LOCAL))
            return false;
    }
    return has_free_order(plan) && !plan->region.stand_ins.count && !plan->region.moves.count &&
           !plan->data.links.count;
}

static KernelPlan *plan_fused(const Search *search, Stmts loops)
{
    Stmt *fused = copy_stmt(loops.items[0], NULL);
    size_t depth = 0;
    EACH (loop, loops) {
        depth = loop_at ? fuse_loops(fused, copy_stmt(loop, NULL)) : 1;
        if (!depth || obstacle_in_text(search, loop, false))
            return NULL;
    }
    fused->where = place_of_neighbours(loops);
    if (!fused->where.file)
        return NULL;
    Construct *construct = new_construct(search, fused);
    construct->fused = loops;
    KernelPlan *plan = plan_on_trial(search, construct, false, &(const char *){NULL});
    return plan && plan->nest.levels.count == depth && plan->nest.outer_needs == truth(true) &&
                   plan->nest.proof_needs == truth(true) && !plan->nest.dependences.hazards.count &&
                   meet_only_in_arrays(plan, loops)
               ? plan
               : NULL;
}

// Takes in as many of the loops from the block's statement `first` on as can be one kernel, if that is several.
static bool try_fusion(Search *search, Stmt *block, size_t first)
{
    KernelPlan *best = NULL;
    for (size_t count = 2; count <= MOST_FUSED && first + count <= block->block.count; count++) {
        Stmts loops = stmts_from(block->block.items + first, count);
        KernelPlan *longer =
            loops.items[0]->kind == STMT_FOR && LAST(loops)->kind == STMT_FOR ? plan_fused(search, loops) : NULL;
        if (!longer)
            break;
        best = longer;
    }
    if (!best)
        return false;
    adopt(search, best);
    replace_neighbours(block, best->region.construct);
    return true;
}

// ---- The search ----

Slots parts_of(Stmt *stmt)
{
    Slots parts = {0};
    for (size_t i = 0; stmt->kind == STMT_BLOCK && i < stmt->block.count; i++)
        PUSH(parts, &stmt->block.items[i]);
    if (stmt->kind == STMT_IF)
        PUSH(parts, &stmt->branch.then);
    if (stmt->kind == STMT_IF && stmt->branch.otherwise)
        PUSH(parts, &stmt->branch.otherwise);
    if (is_loop(stmt) || stmt->kind == STMT_SWITCH)
        PUSH(parts, &stmt->loop.body);
    if (stmt->kind == STMT_CONSTRUCT && stmt->construct.body)
        PUSH(parts, &stmt->construct.body);
    return parts;
}

static void search_loop_directive(Search *search, Construct *construct)
{
    Stmt *loop = construct->statement->construct.body;
    DirectiveKind around = search->region->directive->kind;
    bool is_standard = has_trait(construct, TRAIT_STANDARD);
    // What only asks for vectors is the host's business.
    bool is_candidate =
        around == DIRECTIVE_OFFLOAD || (around == DIRECTIVE_THREADS && has_trait(construct, TRAIT_SHARES));
    if (!is_standard && search->region->is_weighed)
        return;
    if (!find_clause(construct->directive, CLAUSE_SEQ)) {
        if (!is_standard) {
            make_parallel(search->region, construct);
            return;
        }
        if (is_candidate ? try_declared(search, construct) : construct->is_left_to_host)
            return;
    }
    if (is_loop(loop))
        search_statement(search, &loop->loop.body);
}

static void search_construct(Search *search, Construct *construct)
{
    DirectiveKind kind = construct->directive->kind;
    bool is_in_offload = search->region->directive->kind == DIRECTIVE_OFFLOAD;
    if (kind == DIRECTIVE_LOOP) {
        search_loop_directive(search, construct);
    } else if (kind == DIRECTIVE_DATA || (kind == DIRECTIVE_THREADS && is_in_offload)) {
        search->at_site = has_trait(construct, TRAIT_STANDARD) ? &construct->statement->construct.body : NULL;
        search_statement(search, &construct->statement->construct.body);
    }
}

void search_statement(Search *search, Stmt **slot)
{
    Stmt *stmt = *slot;
    if (is_loop(stmt) && search->infers && try_kernel(search, slot))
        return;
    if (stmt->kind == STMT_CONSTRUCT) {
        search_construct(search, construct_of(stmt));
    } else if (stmt->kind == STMT_BLOCK) {
        for (size_t i = 0; i < stmt->block.count; i++)
            if (!search->fuses || search->tuning == TUNING_NONE || !try_fusion(search, stmt, i))
                search_statement(search, &stmt->block.items[i]);
    } else {
        Slots parts = parts_of(stmt);
        EACH (part, parts)
            search_statement(search, part);
    }
}

static Inferred with_refusals(Search *search)
{
    EACH (refusal, search->refusals)
        PUSH(search->found.remarks,
             (Objection){refusal.loop->where, format("this loop stays on the host: %s", refusal.reason), NULL});
    return search->found;
}

Inferred plan_inferred(const Program *program, Unit *unit, Construct *region, Tuning tuning)
{
    Search search = {program, unit, region, tuning, .infers = true, .fuses = true};
    size_t written = 0;
    Stmts all = stmts_in(with_callees(region->statement->construct.body));
    search_statement(&search, &region->statement->construct.body);
    EACH (stmt, all)
        written += stmt->kind == STMT_CONSTRUCT && (is_compute(stmt->construct.construct) ||
                                                    stmt->construct.construct->directive->kind == DIRECTIVE_KERNELS);
    if (search.found.plans.count || written)
        return with_refusals(&search);
    warning_at(region->where, "no loop here is proven parallel, so all of this runs on the host");
    EACH (refusal, search.refusals)
        advise(refusal.loop->where, "%s", refusal.reason);
    return with_refusals(&search);
}

Inferred plan_automatic(const Program *program, Unit *unit, Function *function, Tuning tuning, bool fuses)
{
    static const Directive everywhere = {DIRECTIVE_KERNELS, .name = "gpu kernels"};
    if (!function->where.file)
        return (Inferred){0};
    const Construct *region = NEW(Construct, &everywhere, function->where, function->where.file->path,
                                  location_line(function->where), function, .is_weighed = true);
    Search search = {program, unit, region, tuning, .infers = true, .fuses = fuses};
    search_statement(&search, &function->body);
    return with_refusals(&search);
}
