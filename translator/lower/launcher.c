// The host function that stands in for a loop: it moves the data, picks a kernel and launches it.
#include "lower/lowering.h"

#include "analysis/liveness.h"
#include "analysis/operations.h"
#include "analysis/spell.h"
#include "ir/walk.h"
#include "support/text.h"

enum { LONGEST_QUOTED_HEADER = 80 };

// "blur.c:12  for (int y = 0; y < height; y++)"
static const char *source_reference(const Region *region)
{
    const Stmt *loop = region->written.loop;
    if (region->construct->is_serial)
        return format("%s:%u", base_name(region->construct->file), region->construct->line);
    Location header = loop->where, line = header.file ? source_line(header.file, location_line(header)) : header;
    if (location_contains(header, loop->loop.body->where))
        header.end = loop->loop.body->where.offset;
    header.end = header.end < line.end ? header.end : line.end;
    while (header.end > header.offset && header.file->text[header.end - 1] == ' ')
        header.end--;
    return format("%s:%u  %s", base_name(region->construct->file), region->construct->line,
                  header.end - header.offset <= LONGEST_QUOTED_HEADER ? location_text(header) : "");
}

static Stmts launch(Lowering *lowering, OpenKernel kernel)
{
    add_results(lowering, &kernel);
    Exprs values = {0};
    Function *function = close_kernel(lowering, &kernel, &values);
    function->comment = format("%s\n%s", source_reference(&lowering->plan->region), kernel.comment);
    merge_device_functions(lowering->unit, function);
    PUSH(lowering->unit->module.functions, function);
    Exprs arguments = EXPRS(make_variable(lowering->region), make_function(function), make_variable(kernel.grid),
                            make_variable(kernel.block), kernel.shared_bytes);
    EACH (value, values)
        PUSH(arguments, value);
    PUSH(kernel.host, make_statement(make_builtin(&void_type, "GPUCC_LAUNCH", arguments)));
    return kernel.host;
}

static Stmt *decline_if(const Lowering *lowering, Expr *condition, const char *reason)
{
    return make_if(condition,
                   make_return(make_builtin(&int_type, "gpucc_decline",
                                            EXPRS(make_variable(lowering->region), make_string(reason)))),
                   NULL);
}

// A filter that is given one array as both input and output reads its own results.
static Stmts refuse_in_place(const Lowering *lowering)
{
    const KernelPlan *plan = lowering->plan;
    Stmts tests = {0};
    EACH (read, plan->data.transfers)
        EACH (written, plan->data.transfers) {
            bool has_halo = false;
            for (size_t i = 0; plan->window && i < plan->window->patches.count; i++)
                for (size_t axis = 0; axis < plan->window->levels.count; axis++) {
                    const Patch *patch = &plan->window->patches.items[i];
                    has_halo |= transfer_of(&plan->data, patch->place, NULL) == read &&
                                plan->window->level_on[axis] == 0 && patch->size[axis] != patch->pace[axis];
                }
            if (!has_halo || !written->is_written || !written->place ||
                (read->place->kind == PLACE_VARIABLE && written->place->kind == PLACE_VARIABLE))
                continue;
            const Type *any = pointer_to(with_const(&void_type, true));
            Expr *is_same = make_binary(OP_EQUAL, make_cast(any, copy_expr(read->pointer, NULL)),
                                        make_cast(any, copy_expr(written->pointer, NULL)));
            Expr *overlaps =
                make_builtin(&int_type, "gpucc_overlap",
                             EXPRS(array_of_transfer(lowering, written), array_of_transfer(lowering, read)));
            PUSH(tests, decline_if(lowering, make_conjunction(is_same, overlaps),
                                   format("'%s' and '%s' are the same array, so its iterations depend on each other",
                                          read->name, written->name)));
        }
    return tests;
}

static const Condition *unless_given(const Condition *condition, const Facts *given)
{
    if (condition->kind == CONDITION_AND) {
        const Condition *first = unless_given(condition->a, given);
        return both(first, unless_given(condition->b, assuming(given, first)));
    }
    return condition->kind == CONDITION_NONNEGATIVE && proves_nonnegative(condition->term, given) ? truth(true)
                                                                                                  : condition;
}

static Expr *either_of(Expr *a, Expr *b)
{
    return a && b ? make_binary(OP_OR, a, b) : a ? a : b;
}

// The objects that variables stand in for are not declared to the runtime, so it cannot count them as overlaps.
static Expr *stand_in_overlaps(const Lowering *lowering)
{
    const KernelPlan *plan = lowering->plan;
    Expr *any = NULL;
    EACH (stand_in, plan->region.stand_ins) {
        Exprs arrays = plan->data.links.count ? EXPRS(make_symbol(pointer_to(&void_type), "nullptr")) : (Exprs){0};
        EACH (transfer, plan->data.transfers)
            if (transfer->place && !same_expression(transfer->pointer, stand_in.pointer))
                PUSH(arrays, array_of_transfer(lowering, transfer));
        EACH (array, arrays)
            any = either_of(any, make_builtin(&int_type, "gpucc_reaches",
                                              EXPRS(make_variable(lowering->region), array,
                                                    make_address(make_variable(stand_in.variable)),
                                                    make_integer(stand_in.variable->type->size))));
        EACH (other, plan->region.stand_ins)
            if (other_at < stand_in_at && !same_expression(other.pointer, stand_in.pointer))
                any = either_of(
                    any, make_binary(OP_EQUAL,
                                     make_cast(pointer_to(&void_type), make_address(make_variable(stand_in.variable))),
                                     make_cast(pointer_to(&void_type), make_address(make_variable(other.variable)))));
    }
    return any;
}

// Where the order of the iterations is known to matter, or is not known not to, the host runs the loop. Returns whether
// that covers arrays that overlap.
static bool decline_unless_proven(const Lowering *lowering, Stmts *code)
{
    const KernelPlan *plan = lowering->plan;
    const Scan *scan = scan_in(plan->sharings);
    bool is_inferred = plan->region.construct->is_inferred;
    bool cannot_stay_in_order = (scan || needs_runs(plan)) && plan->nest.levels.count > plan->nest.promised;
    bool needs_apart = is_inferred || cannot_stay_in_order || (scan && scan->needs_separate);
    Expr *overlap = needs_apart
                        ? either_of(arrays_overlap(lowering, NULL), is_inferred ? stand_in_overlaps(lowering) : NULL)
                        : NULL;
    if (overlap)
        PUSH(*code, decline_if(lowering, overlap, "an array that it writes overlaps another"));
    const Condition *needs = both(plan->nest.outer_needs, cannot_stay_in_order ? plan->nest.proof_needs : truth(true));
    if (needs != truth(true))
        PUSH(*code, decline_if(lowering, spell_condition(negation(needs)),
                               "with these sizes, its iterations may touch the same elements"));
    if (scan && scan->compacted)
        PUSH(*code, decline_if(lowering,
                               make_binary(OP_GREATER, make_cast(&long_long_type, make_variable(scan->kept)),
                                           spell_term(scan->reads_from)),
                               format("it stores in '%s' ahead of where it reads", scan->compacted->name)));
    return needs_apart;
}

static OpenKernel lower_without_teams(Lowering *lowering, Expr *must_not_spread)
{
    if (scan_in(lowering->plan->sharings))
        return lower_scan(lowering);
    return needs_runs(lowering->plan) ? lower_runs(lowering) : lower_plain(lowering, must_not_spread);
}

// The kernels that may run, best first. The last has no condition.
typedef struct {
    Expr *condition;
    Stmts launch;
} Candidate;

typedef struct {
    Lowering *lowering;
    Var *is_separate; // NULL if that is sure, or no kernel needs it
    Stmts code;       // that comes before the choice
    LIST(Candidate) candidates;
} Chooser;

static bool is_chosen(const Chooser *chooser)
{
    return chooser->candidates.count && !LAST(chooser->candidates).condition;
}

static void offer(Chooser *chooser, OpenKernel kernel, Expr *condition)
{
    PUSH(chooser->candidates, (Candidate){condition, launch(chooser->lowering, kernel)});
}

static Expr *if_separate(const Chooser *chooser, const Condition *needs, const Facts *given)
{
    return make_conjunction(chooser->is_separate ? make_variable(chooser->is_separate) : NULL,
                            spell_condition(unless_given(needs, given)));
}

// For a kernel that changes the order within an iteration.
static Expr *if_all_separate(const Chooser *chooser, const Condition *needs)
{
    return make_conjunction(if_separate(chooser, needs, NULL), twins_differ(chooser->lowering));
}

static bool has_proven_levels(const KernelPlan *plan)
{
    return plan->nest.levels.count > plan->nest.promised;
}

static void offer_teams(Chooser *chooser)
{
    Lowering *lowering = chooser->lowering;
    const Teams *teams = lowering->plan->teams;
    Expr *is_worthwhile = NULL;
    OpenKernel kernel = lower_teams(lowering, &chooser->code, &is_worthwhile);
    Expr *can_share = has_proven_levels(lowering->plan) || teams->is_inferred
                          ? if_separate(chooser, teams->needs, NULL)
                          : spell_condition(unless_given(teams->needs, NULL));
    const char *message = "its arrays overlap, or its rows do, so its inner loops run in order";
    if (can_share && is_worthwhile)
        PUSH(chooser->code,
             make_if(make_conjunction(copy_expr(is_worthwhile, NULL), make_unary(OP_NOT, copy_expr(can_share, NULL))),
                     call_builtin("gpucc_notice", EXPRS(make_variable(lowering->region), make_string(message))), NULL));
    offer(chooser, kernel, can_share || teams->is_inferred ? make_conjunction(can_share, is_worthwhile) : NULL);
}

static void offer_kernels(Chooser *chooser)
{
    Lowering *lowering = chooser->lowering;
    const KernelPlan *plan = lowering->plan;
    Expr *suits = NULL;
    if (plan->contraction) {
        OpenKernel kernel = lower_contraction(lowering, &suits);
        offer(chooser, kernel, make_conjunction(if_all_separate(chooser, plan->contraction->needs), suits));
    }
    for (size_t i = 0; plan->boxes && i < plan->boxes->variants.count; i++) {
        OpenKernel kernel = lower_box(lowering, &plan->boxes->variants.items[i], &suits);
        offer(chooser, kernel, make_conjunction(if_separate(chooser, plan->boxes->needs, NULL), suits));
    }
    if (has_tiled_kernel(plan))
        offer(chooser, lower_tiled(lowering), if_separate(chooser, tiles_fit(plan), plan->window->facts));
    if (plan->teams)
        offer_teams(chooser);
    if (plan->transposition) {
        OpenKernel kernel = lower_transposition(lowering, &suits);
        offer(chooser, kernel, make_conjunction(if_all_separate(chooser, truth(true)), suits));
    }
    if (plan->packing)
        offer(chooser, lower_packed(lowering),
              plan->packing->needs_separate ? if_all_separate(chooser, truth(true))
              : packs_need_separate(plan)   ? if_separate(chooser, truth(true), NULL)
                                            : NULL);
    if (is_chosen(chooser))
        return;
    bool may_have_to_wait = chooser->is_separate && has_proven_levels(plan);
    offer(chooser,
          lower_without_teams(lowering,
                              may_have_to_wait ? make_unary(OP_NOT, make_variable(chooser->is_separate)) : NULL),
          NULL);
}

static Var *declare_site(Stmts *code, const char *name, const Construct *construct, unsigned line)
{
    PUSH(*code, declare_static(name, runtime_type("gpucc_site", NULL),
                               EXPRS(make_symbol(pointer_to(&void_type), "GPUCC_BACKEND"), make_string(construct->file),
                                     make_integer(line))));
    return LAST(*code)->declaration.variable;
}

static Stmts list_fused_loops(const Construct *construct)
{
    Stmts code = {0};
    EACH (loop, construct->fused) {
        unsigned line = construct->line + location_line(loop->where) - location_line(construct->where);
        if (line == construct->line || construct->is_serial)
            continue;
        Var *site = declare_site(&code, "fused_site", construct, line);
        PUSH(code, call_builtin("gpucc_ran_fused", EXPRS(make_address(make_variable(site)))));
        code.items[0]->comment = "The profile lists each loop that the kernel runs.";
    }
    return code;
}

static Stmts launch_kernels(Lowering *lowering)
{
    const KernelPlan *plan = lowering->plan;
    Chooser chooser = {lowering, .code = refuse_in_place(lowering)};
    bool is_known_apart = decline_unless_proven(lowering, &chooser.code);
    if (lowering->rehearsal && !lowering->rehearsal->comes_first)
        append_statements(&chooser.code, lowering->rehearsal->run);
    bool has_proven_loops = has_proven_levels(plan) || (plan->teams && plan->teams->is_inferred);
    Expr *overlap = !is_known_apart && (has_proven_loops || plan->window || plan->contraction || plan->transposition ||
                                        packs_need_separate(plan))
                        ? arrays_overlap(lowering, NULL)
                        : NULL;
    bool has_tested_levels = scan_in(plan->sharings) || needs_runs(plan);
    Expr *is_separate =
        make_conjunction(overlap ? make_unary(OP_NOT, overlap) : NULL,
                         has_tested_levels ? NULL : spell_condition(unless_given(plan->nest.proof_needs, NULL)));
    const char *comment =
        has_proven_loops ? "The inner loops are parallel only if what they write is apart from the rest." : NULL;
    chooser.is_separate = is_separate ? define(&chooser.code, comment, "is_separate", &bool_type, is_separate) : NULL;

    Stmts before = chooser.code;
    chooser.code = (Stmts){0};
    offer_kernels(&chooser);
    Stmts choice = LAST(chooser.candidates).launch;
    for (size_t at = chooser.candidates.count - 1; at-- > 0;)
        choice = STMTS(make_if(chooser.candidates.items[at].condition, make_block(chooser.candidates.items[at].launch),
                               make_block(choice)));
    append_statements(&chooser.code, choice);
    append_statements(&chooser.code, list_fused_loops(plan->region.construct));
    append_statements(&before, for_each_piece(lowering, chooser.code));
    return before;
}

// ---- Values that the launcher reads from memory ----

typedef struct {
    Stmts declarations;
    Exprs loads;
} HostReads;

static const char *name_for(const Expr *load)
{
    load = without_implicit_casts((Expr *)load);
    if (load->kind == EXPR_MEMBER)
        return format("%s_%s", name_for(load->member.object), load->member.field->name);
    if (load->kind == EXPR_INDEX)
        return format("%s_element", name_for(load->binary.left));
    return load->kind == EXPR_VARIABLE ? load->variable->name : name_for(load->unary.operand);
}

static bool read_on_host(Expr *expr, void *context);

// Reads the pointers and subscripts on the way to an object, but not the object.
static void read_on_the_way(Expr *object, HostReads *reads)
{
    const Visitor visitor = {.expr = read_on_host, .context = reads};
    if (object->kind == EXPR_MEMBER) {
        read_on_the_way(object->member.object, reads);
    } else if (object->kind == EXPR_INDEX) {
        walk_expr(object->binary.left, &visitor);
        walk_expr(object->binary.right, &visitor);
    } else if (object->kind == EXPR_DEREFERENCE) {
        walk_expr(object->unary.operand, &visitor);
    }
}

// The device may hold a newer value, and the loop may never have reached the load, so it goes through the runtime.
static bool read_on_host(Expr *expr, void *context)
{
    HostReads *reads = context;
    if (expr->kind == EXPR_BUILTIN && equal(expr->call.name, "sizeof"))
        return false;
    bool is_object = expr->kind == EXPR_MEMBER || expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE;
    bool is_launchers_own = expr->kind == EXPR_MEMBER && expr->member.object->type->kind == TYPE_RUNTIME;
    if ((!is_object && expr->kind != EXPR_ADDRESS) || is_launchers_own)
        return true;
    read_on_the_way(is_object ? expr : expr->unary.operand, reads);
    if (!is_object || !is_scalar(expr->type))
        return false;
    size_t at = 0;
    while (at < reads->loads.count && !same_expression(reads->loads.items[at], expr))
        at++;
    if (at == reads->loads.count) {
        PUSH(reads->loads, copy_expr(expr, NULL));
        define(&reads->declarations, NULL, name_for(expr), with_const(expr->type, false),
               make_builtin(expr->type, "gpucc_host_value", EXPRS(copy_expr(expr, NULL))));
    }
    *expr = *make_variable(reads->declarations.items[at]->declaration.variable);
    return false;
}

static Stmts with_host_reads(Stmts code)
{
    HostReads reads = {0};
    Stmt *copy = copy_stmt(make_block(code), NULL);
    walk_stmt(copy, &(Visitor){.expr = read_on_host, .context = &reads});
    append_statements(&reads.declarations, copy->block);
    return reads.declarations;
}

// ---- The whole launcher ----

static Stmts with_stand_ins_replaced(const Region *region, Stmts code)
{
    Stmt *copy = copy_stmt(make_block(code), NULL);
    EACH (stand_in, region->stand_ins)
        replace_variable(copy, stand_in.variable, stand_in.object);
    return copy->block;
}

static Stmts end_region(const Lowering *lowering, Var *site)
{
    Expr *end = make_builtin(&int_type, "gpucc_end", EXPRS(make_variable(lowering->region)));
    const char *comment = "Bring back what the host will need, waiting for the kernel if it must.";
    const char *problem = "a minimum or maximum met a NaN, or a selection lost its holder, so that the result depends "
                          "on the order of the iterations";
    if (lowering->met_nan && !has_lasting_effects(lowering->plan))
        return STMTS(call_builtin("gpucc_decline_if_set",
                                  EXPRS(make_variable(lowering->region), make_address(make_variable(lowering->met_nan)),
                                        make_string(problem))),
                     commented(comment, make_if(make_unary(OP_NOT, end), make_return(make_integer(0)), NULL)));
    Stmts code = STMTS(commented(comment, make_statement(end)));
    if (lowering->met_nan) {
        Expr *message = make_string(format("%s; write 'e < m ? e : m' or fmin, which skip NaNs", problem));
        PUSH(code, make_if(make_variable(lowering->met_nan),
                           call_builtin("gpucc_fail", EXPRS(make_address(make_variable(site)), message)), NULL));
    }
    return code;
}

static Stmts apply_move(const Region *region, Move move)
{
    Stmts code = {0};
    EACH (stand_in, region->stand_ins)
        if (stand_in.variable == move.variable)
            PUSH(code,
                 call_builtin("gpucc_host_access", EXPRS(make_address(make_variable(move.variable)),
                                                         make_symbol(&unsigned_type, "GPUCC_READ | GPUCC_WRITE"),
                                                         make_integer(0), make_integer(move.variable->type->size))));
    PUSH(code, commented(format("%s ends as the loop would have left it.", move.variable->name),
                         make_statement(make_assign(OP_ADD, make_variable(move.variable), make_variable(move.moved)))));
    return code;
}

static Stmts finish(const Lowering *lowering, Var *site, Expr *trips)
{
    const Region *region = &lowering->plan->region;
    const CountedLoop *loop = &region->written;
    Stmts code = end_region(lowering, site);
    EACH (move, region->moves)
        if (is_needed_after(region, move.variable))
            append_statements(&code, apply_move(region, move));
    if (!loop->is_declared && is_read_later(lowering->plan->region.construct, loop->counter))
        PUSH(code,
             commented("The counter ends as the loop would have left it.",
                       make_statement(make_assign(OP_NONE, make_variable(loop->counter), counter_after(loop, trips)))));
    PUSH(code, make_return(make_integer(1)));
    return code;
}

// Widening changes no comparison with zero.
static Expr *as_written(Expr *count)
{
    Expr *bare = without_implicit_casts(count);
    return is_integer(bare->type) && fits_in(bare->type, count->type) ? bare : count;
}

// It is left out if it needs a value from memory that the launch does not, as that might cost a copy.
static Stmts tell_operations(const Lowering *lowering, Stmts work)
{
    Expr *estimate = estimate_operations(lowering->plan->trace);
    if (!estimate)
        return (Stmts){0};
    Stmt *call = call_builtin("gpucc_profile_operations", EXPRS(make_variable(lowering->region), estimate));
    Stmt *before = make_block(work), *after = make_block(STMTS(before, call));
    return with_host_reads(STMTS(after)).count > with_host_reads(STMTS(before)).count ? (Stmts){0} : STMTS(call);
}

static Stmts launcher_body(Lowering *lowering)
{
    const KernelPlan *plan = lowering->plan;
    const Construct *construct = plan->region.construct;
    Stmts code = {0};
    Var *site = declare_site(&code, "site", construct, construct->line);
    Expr *trips = trip_count(&plan->region.written);
    if (plan->region.trips) {
        PUSH(code, make_declaration(plan->region.trips, trips));
        trips = make_variable(plan->region.trips);
    }
    if (!construct->is_serial)
        PUSH(code, make_if(make_binary(OP_LESS_EQUAL, as_written(trips), make_integer(0)), make_return(make_integer(0)),
                           NULL));
    if (construct->is_weighed)
        append_statements(&code, with_host_reads(with_stand_ins_replaced(&plan->region, weigh_work(lowering, site))));
    APPEND(code,
           make_declaration(lowering->region, make_builtin(lowering->region->type, "gpucc_begin",
                                                           EXPRS(make_address(make_variable(site))))),
           make_if(make_unary(OP_NOT, make_variable(lowering->region)), make_return(make_integer(0)), NULL),
           lowering->met_nan ? make_declaration(lowering->met_nan, make_integer(0)) : NULL);

    Stmts work = {0};
    EACH (move, plan->region.moves)
        if (!move.is_final || is_needed_after(&plan->region, move.variable))
            PUSH(work, make_declaration(move.moved, move.value));
    bool rehearses_first = lowering->rehearsal && lowering->rehearsal->comes_first;
    if (rehearses_first) {
        append_statements(&work, lower_transfers(lowering));
        append_statements(&work, lowering->rehearsal->run);
    }
    EACH (hazard, plan->nest.dependences.hazards)
        PUSH(work, decline_if(lowering, spell_condition(hazard.when) ? spell_condition(hazard.when) : make_integer(1),
                              format("its iterations depend on each other through '%s'", hazard.place->name)));
    if (!rehearses_first)
        append_statements(&work, lower_transfers(lowering));
    append_statements(&work, tell_operations(lowering, work));
    append_statements(&work, launch_kernels(lowering));
    append_statements(&code, with_host_reads(with_stand_ins_replaced(&plan->region, work)));
    append_statements(&code, with_stand_ins_replaced(&plan->region, finish(lowering, site, copy_expr(trips, NULL))));
    return code;
}

// A macro or a header may put several loops on one line.
static const char *unique_symbol(LoweredUnit *unit, const char *name)
{
    const char *symbol = intern(format("gpucc_%s_%s", name, unit->module.unit->tag));
    for (int repeat = 2; map_get(&unit->symbols, symbol); repeat++)
        symbol = intern(format("gpucc_%s_%d_%s", name, repeat, unit->module.unit->tag));
    map_put(&unit->symbols, symbol, symbol);
    return symbol;
}

void lower_kernel(KernelPlan *plan, LoweredUnit *unit)
{
    Lowering lowering = {plan, unit, .region = new_local("region", pointer_to(runtime_type("gpucc_region", NULL)))};
    Function *replay = plan->region.code.replay;
    if (replay) {
        close_host_helper(&lowering, replay);
        PUSH(unit->module.functions, replay);
    }
    if (unit->module.unit->is_checked)
        lowering.rehearsal = lower_rehearsal(&lowering);
    prepare_results(&lowering);
    close_callees(&lowering);
    EACH (choice, lowering.choices)
        close_function(&lowering, choice.choose);
    narrow_to_piece(&lowering);
    Launch call = {plan->region.construct, unique_symbol(unit, plan->name), {0}};
    Function *launcher = close_launcher(&lowering, call.symbol, launcher_body(&lowering), &call.arguments);
    launcher->comment = "The host calls this in place of the loop. If it returns 0, the host runs the loop itself.";
    PUSH(unit->module.functions, launcher);
    PUSH(unit->launches, call);
}
