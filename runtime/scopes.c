/* Data directives and clauses. They decide which bytes are resident, and what becomes of them afterwards; they copy
 * nothing in, since a kernel's upload does that. Bytes are counted one by one, so sections may overlap freely. */
#include "region.h"

#include "check.h"
#include "device.h"
#include "extents.h"
#include "separate.h"
#include "table.h"

#include <stdlib.h>
#include <string.h>

/* A value in table.resident counts scopes in its low half, and `enter data` in its high half. */
static const uintptr_t one_scope = 1, one_entry = (uintptr_t)1 << 32;

static _Thread_local gpucc_scope *innermost_clauses;

void gpucc_clauses_may_keep(bool keep)
{
    if (innermost_clauses)
        innermost_clauses->keep = keep;
}

static bool is_for_kernels(gpucc_directive directive)
{
    return directive == GPUCC_CLAUSES || directive == GPUCC_OFFLOAD;
}

gpucc_scope *gpucc_open(const gpucc_site *site, gpucc_directive directive, int condition)
{
    if (directive == GPUCC_WHOLE_RUN)
        gpucc_lock(site);
    else if (!condition || !gpucc_lock_device(site))
        return NULL;
    gpucc_scope *scope = gpucc_allocate(sizeof *scope);
    scope->site = site;
    scope->directive = directive;
    if (is_for_kernels(directive)) {
        scope->outer_clauses = innermost_clauses;
        innermost_clauses = scope;
    }
    gpucc_unlock();
    return scope;
}

static void become_resident(struct range bytes, gpucc_clause clause)
{
    struct table *table = &gpucc_state->table;
    gpucc_take_over(bytes.start, bytes.end);
    gpucc_ranges_erase(&table->kept, bytes.start, bytes.end);
    for (struct range stale = {.end = bytes.start}; gpucc_ranges_next(&table->stale, &stale, bytes.end);)
        gpucc_ranges_add(&table->owed, stale.start, stale.end);
    if (clause == GPUCC_CREATE || clause == GPUCC_COPYOUT)
        for (struct range blank = {.end = bytes.start}; gpucc_ranges_next_gap(&table->current, &blank, bytes.end);)
            gpucc_ranges_add(clause == GPUCC_CREATE ? &table->created : &table->copied_out, blank.start, blank.end);
}

static void hold(struct section section, uintptr_t unit)
{
    struct table *table = &gpucc_state->table;
    for (struct range held = {.end = section.start}; gpucc_ranges_next(&table->resident, &held, section.end);)
        gpucc_ranges_join(&table->resident, held.start, held.end, held.value + unit);
    for (struct range gap = {.end = section.start}; gpucc_ranges_next_gap(&table->resident, &gap, section.end);) {
        become_resident(gap, section.clause);
        gpucc_ranges_join(&table->resident, gap.start, gap.end, unit);
    }
    gpucc_ranges_absorb(&table->sections, section.start, section.end);
    if (section.clause == GPUCC_COPY || section.clause == GPUCC_COPYIN) {
        gpucc_ranges_erase(&table->created, section.start, section.end);
        gpucc_ranges_erase(&table->copied_out, section.start, section.end);
    }
}

void gpucc_hold(struct section section)
{
    hold(section, one_scope);
}

static bool holds(const gpucc_scope *scope)
{
    return scope->directive != GPUCC_EXIT_DATA && scope->directive != GPUCC_UPDATE;
}

static _Noreturn void absent(const char *name)
{
    gpucc_error("'%s' is not present on the device; name it in an enclosing 'data' or an earlier 'enter data', or "
                "use 'copy' in place of 'present'",
                name);
}

static void add_section(gpucc_scope *scope, const char *name, struct section section)
{
    if (section.clause & GPUCC_SEPARATE && gpucc_map_section(scope, name, section))
        return;
    section.clause %= GPUCC_SEPARATE;
    if (section.clause == GPUCC_PRESENT &&
        !gpucc_ranges_overlap(&gpucc_state->table.resident, section.start, section.end))
        absent(name);
    if (holds(scope) && gpucc_state->checker)
        gpucc_state->checker->section_held(scope->site, name, section.start, section.end);
    if (holds(scope))
        hold(section, scope->directive == GPUCC_ENTER_DATA ? one_entry : one_scope);
    if (scope->directive != GPUCC_ENTER_DATA)
        APPEND(scope->sections, section);
}

void gpucc_section(gpucc_scope *scope, gpucc_clause clause, const char *name, const volatile void *pointer,
                   gpucc_index first, gpucc_index count, gpucc_size element_size)
{
    if (!scope || !pointer || count == 0 || element_size == 0)
        return;
    gpucc_lock(scope->site);
    const uintptr_t start = gpucc_element((uintptr_t)pointer, first, element_size);
    const uintptr_t end = gpucc_element(start, count, element_size);
    if (count < 0 || start == 0 || end == INTPTR_MAX)
        gpucc_error("the section %s[%lld:%lld] %s", name, first, count,
                    count < 0 ? "has a negative length" : "lies outside the address space");
    if (gpucc_state->mode == ON_DEVICE || scope->directive == GPUCC_WHOLE_RUN)
        add_section(scope, name, (struct section){start, end, clause});
    gpucc_unlock();
}

/* Only an exact object can be resident: the host's accesses to the rest of a stack or a mapping go unannounced. */
static void add_object(gpucc_scope *scope, gpucc_clause clause, const char *name, uintptr_t pointer)
{
    struct ranges *sections = &gpucc_state->table.sections;
    struct range section;
    if (gpucc_ranges_find(sections, pointer, &section)) {
        add_section(scope, name, (struct section){section.start, section.end, clause});
        return;
    }
    /* The element's size is not known here, so a 1-based pointer is tried with the common ones. */
    struct candidates found = {0};
    for (size_t size = 1; size <= 16 && found.count == 0; size *= 2)
        found = gpucc_find_extents(pointer, size);
    for (size_t i = 0; i < found.count; i++)
        if (!found.items[i].coarse) {
            add_section(scope, name, (struct section){found.items[i].start, found.items[i].end, clause});
            return;
        }
    if (!holds(scope))
        return;
    if (clause == GPUCC_PRESENT && (found.count == 0 || !gpucc_state->table.clause_had_no_effect))
        absent(name);
    if (found.count == 0)
        gpucc_error("cannot find the extent of what '%s' points to (%p); if it is valid, write %s[0:n], with its "
                    "length for n",
                    name, gpucc_pointer(pointer), name);
    /* A kernel copies what it needs in any case, so only a directive that outlasts one loses anything. */
    if (scope->directive == GPUCC_CLAUSES || clause == GPUCC_PRESENT)
        return;
    gpucc_state->table.clause_had_no_effect = true;
    if (gpucc_first_warning_at(scope->site))
        gpucc_warning("the exact extent of '%s' is unknown, so it cannot stay on the device; write %s[0:n], with its "
                      "length for n",
                      name, name);
}

void gpucc_section_object(gpucc_scope *scope, gpucc_clause clause, const char *name, const volatile void *pointer)
{
    if (!scope || !pointer)
        return;
    gpucc_lock(scope->site);
    if (gpucc_state->mode == ON_DEVICE)
        add_object(scope, clause, name, (uintptr_t)pointer);
    gpucc_unlock();
}

/* Lowers the counts, and collects the bytes that nothing holds any more. */
static void let_go(struct section section, uintptr_t unit, struct ranges *ended)
{
    struct ranges *resident = &gpucc_state->table.resident;
    for (struct range held = {.end = section.start}; gpucc_ranges_next(resident, &held, section.end);) {
        if (held.value / unit % one_entry == 0)
            continue;
        if (held.value == unit) {
            gpucc_ranges_erase(resident, held.start, held.end);
            gpucc_ranges_add(ended, held.start, held.end);
        } else {
            gpucc_ranges_join(resident, held.start, held.end, held.value - unit);
        }
    }
}

void gpucc_let_go(uintptr_t start, uintptr_t end)
{
    struct table *table = &gpucc_state->table;
    struct ranges ended = {0};
    let_go((struct section){start, end, GPUCC_DELETE}, one_scope, &ended);
    gpucc_ranges_erase_all(&table->sections, &ended);
    gpucc_ranges_erase_all(&table->owed, &ended);
    gpucc_ranges_clear(&ended);
}

static bool brings_back(gpucc_clause clause)
{
    return clause == GPUCC_COPY || clause == GPUCC_COPYOUT || clause == GPUCC_PRESENT;
}

/* `created` collects bytes that may never have had a value. */
static void sort_ended(const gpucc_scope *scope, struct ranges *ended, struct ranges *returning, struct ranges *created)
{
    gpucc_ranges_add_inside(returning, ended, &gpucc_state->table.owed);
    for (size_t i = 0; i < scope->sections.count; i++) {
        const struct section section = scope->sections.items[i];
        if (brings_back(section.clause) || section.clause == GPUCC_CREATE)
            for (struct range piece = {.end = section.start}; gpucc_ranges_next(ended, &piece, section.end);)
                gpucc_ranges_add(brings_back(section.clause) ? returning : created, piece.start, piece.end);
    }
}

static void end_residency(const gpucc_scope *scope)
{
    struct table *table = &gpucc_state->table;
    struct ranges ended = {0}, returning = {0}, dropped = {0}, staying = {0};
    for (size_t i = 0; i < scope->sections.count; i++)
        let_go(scope->sections.items[i], scope->directive == GPUCC_EXIT_DATA ? one_entry : one_scope, &ended);
    sort_ended(scope, &ended, &returning, &dropped);
    if (gpucc_state->checker)
        gpucc_state->checker->sections_ended(&ended, &returning, scope->keep || !is_for_kernels(scope->directive));
    gpucc_ranges_erase_all(&table->sections, &ended);
    gpucc_ranges_erase_all(&table->created, &ended);
    gpucc_ranges_erase_all(&table->copied_out, &ended);
    gpucc_ranges_erase_all(&table->owed, &ended);
    gpucc_ranges_subtract(&ended, &table->files);

    if (scope->keep) {
        gpucc_ranges_add_inside(&dropped, &ended, &table->stale);
        gpucc_ranges_subtract(&dropped, &returning);
        gpucc_forget_all(&dropped);
        gpucc_ranges_add_inside(&staying, &ended, &table->current);
        for (struct range piece = {0}; gpucc_ranges_each(&staying, &piece);)
            gpucc_ranges_join(&table->kept, piece.start, piece.end, (uintptr_t)pthread_self());
    } else {
        gpucc_write_back_all(&returning);
        gpucc_forget_all(&ended);
    }
    gpucc_ranges_clear(&ended);
    gpucc_ranges_clear(&returning);
    gpucc_ranges_clear(&dropped);
    gpucc_ranges_clear(&staying);
}

/* On bytes that are merely kept, `update device` must lose nothing, as the program cannot know that they are there. */
static void update(const gpucc_scope *scope)
{
    struct ranges to_host = {0}, to_device = {0};
    for (size_t i = 0; i < scope->sections.count; i++) {
        const struct section section = scope->sections.items[i];
        gpucc_ranges_add(section.clause == GPUCC_UPDATE_DEVICE ? &to_device : &to_host, section.start, section.end);
    }
    gpucc_ranges_add_outside(&to_host, &to_device, &gpucc_state->table.resident);
    gpucc_write_back_all(&to_host);
    for (struct range piece = {0}; gpucc_ranges_each(&to_device, &piece);)
        gpucc_touch(piece.start, piece.end, GPUCC_OVERWRITE);
    gpucc_ranges_clear(&to_host);
    gpucc_ranges_clear(&to_device);
}

void gpucc_close(gpucc_scope **scope)
{
    gpucc_scope *closing = *scope;
    if (!closing)
        return;
    *scope = NULL;
    if (!closing->site) {
        memcpy(gpucc_pointer(closing->variable.start), closing->value, closing->variable.end - closing->variable.start);
        free(closing);
        return;
    }
    gpucc_lock(closing->site);
    if (is_for_kernels(closing->directive))
        innermost_clauses = closing->outer_clauses;
    gpucc_end_offload(closing);
    gpucc_unmap_sections(closing);
    if (closing->directive == GPUCC_UPDATE)
        update(closing);
    else
        end_residency(closing);
    free(closing->sections.items);
    free(closing->mapped_sections.items);
    free(closing);
    gpucc_unlock();
}
