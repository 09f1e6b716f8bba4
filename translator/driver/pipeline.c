#include "driver/pipeline.h"

#include <stdio.h>
#include <string.h>

#include "emit/c_lines.h"
#include "emit/cuda.h"
#include "emit/host.h"
#include "emit/opencl.h"
#include "emit/patch.h"
#include "emit/remarks.h"
#include "front/front.h"
#include "ir/dump.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "lower/lower.h"
#include "plan/inferred.h"
#include "plan/nesting.h"
#include "plan/routine.h"
#include "support/arena.h"
#include "support/diagnostics.h"

static void lower_plan(TranslationRequest *request, KernelPlan *plan, LoweredUnit *lowered)
{
    if (!plan)
        return;
    if (request->explain)
        explain_kernel(plan);
    const size_t earlier = lowered->module.functions.count;
    if (!error_count())
        lower_kernel(plan, lowered);
    for (size_t i = earlier; i < lowered->module.functions.count; i++) {
        map_put(&request->plans, lowered->module.functions.items[i], plan);
        if (request->explain && strcmp(lowered->module.functions.items[i]->name, plan->name) == 0)
            explain_fall_back(plan);
    }
}

static void lower_found(TranslationRequest *request, Inferred found, LoweredUnit *lowered)
{
    EACH (plan, found.plans)
        if (request->suggests && plan->region.construct->is_weighed)
            PUSH(request->suggestions, plan);
        else
            lower_plan(request, plan, lowered);
    EACH (decision, found.remarks)
        if (request->explain)
            remark_at(decision.where, "%s", decision.message);
}

static void lower_directive(TranslationRequest *request, const Program *program, Unit *unit, Construct *construct,
                            LoweredUnit *lowered)
{
    DirectiveKind kind = construct->directive->kind;
    if (kind == DIRECTIVE_OFFLOAD)
        lower_found(request, plan_offload(program, unit, construct, request->tuning), lowered);
    if (construct->is_chosen || has_trait(construct, TRAIT_STANDARD) || !check_construct(construct))
        return;
    if (is_compute(construct))
        lower_plan(request, plan_kernel(program, construct, request->tuning), lowered);
    if (kind == DIRECTIVE_KERNELS)
        lower_found(request, plan_inferred(program, unit, construct, request->tuning), lowered);
}

// A team is run by one thread if it leads to a kernel, so loops that have no team in sight come first, in all units.
static void lower_host_openmp(TranslationRequest *request, const Program *program, LoweredUnit *const *units)
{
    for (int takes_teams = 0; takes_teams < 2; takes_teams++)
        EACH (unit, program->units)
            EACH (construct, unit->constructs)
                if (construct->is_left_to_host && !construct->has_no_site &&
                    (takes_teams ? construct->directive->kind == DIRECTIVE_THREADS && !is_in_kernel(construct)
                                 : construct->may_meet_team))
                    lower_found(request, plan_team(program, unit, construct, request->tuning), units[unit_at]);
                else if (!takes_teams && construct->is_left_to_host && construct->directive->kind == DIRECTIVE_OTHER &&
                         construct->directive->problem)
                    remark_at(construct->where, "this stays on the host: %s", construct->directive->problem);
}

static void finish_unit(TranslationRequest *request, const Program *program, Unit *unit, LoweredUnit *lowered)
{
    EACH (function, unit->functions)
        if (request->finds_loops)
            lower_found(request, plan_automatic(program, unit, function, request->tuning, !request->suggests), lowered);
    EACH (construct, unit->constructs) {
        Objection refusal = {0};
        bool is_routine = construct->directive->kind == DIRECTIVE_ROUTINE;
        Function *entry = is_routine ? plan_routine(program, unit, construct, &refusal) : NULL;
        if (entry)
            PUSH(lowered->module.functions, entry);
        if (refusal.message && request->explain)
            remark_at(refusal.where, "kernels in other objects cannot call this: %s", refusal.message);
    }
    EACH (function, lowered->module.functions) {
        if (request->dump_ir)
            dump_function(stderr, function);
        verify_function(function);
    }
}

// The source's own name, unless an earlier file of the command line has it too.
static const char *stem_of(const TranslationRequest *request, size_t at)
{
    const char *name = base_name(request->files.items[at].path), *dot = strrchr(name, '.');
    const char *stem = dot && dot != name ? substring(name, (size_t)(dot - name)) : name;
    for (size_t i = 0; i < at; i++)
        if (starts_with(base_name(request->files.items[i].path), format("%s.", stem)))
            return format("%s-%zu", stem, at + 1);
    return stem;
}

static void list_routines(const Module *module, Translation *file)
{
    Map is_listed = {0};
    EACH (root, module->functions) {
        if (root->kind == FUNCTION_ROUTINE)
            PUSH(file->routines, {root->name + strlen(ROUTINE_PREFIX), NULL});
        Functions callers = functions_reached(root->body);
        PUSH(callers, root);
        EACH (caller, callers) {
            Exprs nodes = exprs_in(caller->body);
            EACH (node, nodes) {
                const Function *callee = direct_callee(node);
                if (!callee || callee->kind != FUNCTION_ROUTINE || map_get(&is_listed, callee))
                    continue;
                map_put(&is_listed, callee, callee);
                Location where = node->where.file ? node->where : callee->where;
                PUSH(file->routines,
                     {callee->name + strlen(ROUTINE_PREFIX), format("%s:%u", where.file->path, location_line(where))});
            }
        }
    }
}

static void print_for_opencl(const TranslationRequest *request, Translation *file, const char *stem, Module module)
{
    OpenclKernels kernels = lower_for_opencl(&module);
    if (error_count() || !kernels.count)
        return;
    const char *launchers = print_opencl_launchers(&module, kernels, request->opencl_library);
    file->cuda = (GeneratedFile){format("%s.launchers.cpp", stem), launchers, strlen(launchers)};
    file->opencl = print_opencl(&module, kernels, request->opencl_library);
}

static void print_unit(TranslationRequest *request, size_t at, const LoweredUnit *lowered)
{
    Translation *file = &request->files.items[at];
    const Unit *unit = lowered->module.unit;
    ResidencyPlan residency = plan_residency(unit, lowered->launches.items, lowered->launches.count);
    if (request->explain)
        explain_residency(&residency);
    HostFiles host =
        print_host(&(HostRequest){unit, lowered->launches.items, lowered->launches.count, lowered->getters->items,
                                  lowered->getters->count, &residency, request->self_contained});
    file->host = (GeneratedFile){format("%s.host.c", stem_of(request, at)), host.text, host.size};
    EACH (header, host.headers)
        PUSH(file->headers, (GeneratedFile){header.name, header.text, header.size});
    if (request->opencl_library) {
        print_for_opencl(request, file, stem_of(request, at), lowered->module);
        return;
    }
    file->listing = lowered->module.functions.count ? print_cuda(&lowered->module) : NULL;
    const char *name = format("%s.cu", stem_of(request, at)), *cuda = file->listing ? file->listing->text : NULL;
    if (cuda && request->has_c_lines)
        cuda = with_c_lines(file->listing, name);
    file->cuda = (GeneratedFile){name, cuda, cuda ? strlen(cuda) : 0};
    list_routines(&lowered->module, file);
}

bool translate(TranslationRequest *request)
{
    LIST(InputFile) inputs = {0};
    EACH (file, request->files)
        PUSH(inputs, (InputFile){file.path, file.has_directives || request->self_contained, request->finds_loops});
    Program *program = read_program(inputs.items, inputs.count, request->parse_flags);
    program->has_other_objects = request->has_other_objects;
    program->is_for_opencl = request->opencl_library;

    // A kernel may need a getter in any unit, so all are lowered before any is printed.
    Getters getters = {0};
    LIST(LoweredUnit *) units = {0};
    EACH (unit, program->units) {
        unit->is_checked = request->check;
        PUSH(units, NEW(LoweredUnit, .module.unit = unit, .getters = &getters));
        settle_nesting(program, unit);
    }
    EACH (unit, program->units)
        EACH (construct, unit->constructs)
            lower_directive(request, program, unit, construct, units.items[unit_at]);
    if (current_reading() & OFFLOADS_HOST_OPENMP)
        lower_host_openmp(request, program, units.items);
    EACH (unit, program->units)
        finish_unit(request, program, unit, units.items[unit_at]);
    check_idle_loops(program);
    if (request->suggests) {
        request->patch = print_patch(request->suggestions.items, request->suggestions.count);
        return !error_count();
    }
    EACH (lowered, units)
        if (!error_count() && lowered->module.unit->file)
            print_unit(request, lowered_at, lowered);
    return !error_count();
}
