/* The data clauses of OpenACC and OpenMP: what is mapped, and for how long.
 *
 * Where the standards would stop at a section that is partly mapped, the rest is mapped beside it. */
#define GPUCC_IN_RUNTIME
#include "separate.h"

#include "check.h"
#include "extents.h"
#include "include/gpucc_offload.h"
#include "table.h"

#include <stdlib.h>

enum { LARGEST_SCALAR = 32 };

static gpucc_clause kind_of(struct section section)
{
    return section.clause % GPUCC_SEPARATE;
}

static bool copies_in(gpucc_clause kind)
{
    return kind == GPUCC_COPY || kind == GPUCC_COPYIN;
}

static bool copies_out(gpucc_clause kind)
{
    return kind == GPUCC_COPY || kind == GPUCC_COPYOUT || kind == GPUCC_UPDATE_HOST;
}

static struct mapped *add_mapped(uintptr_t start, uintptr_t end, gpucc_clause kind)
{
    struct mapped *mapped = gpucc_allocate(sizeof *mapped);
    *mapped = (struct mapped){.start = start, .end = end};
    gpucc_leave_other_devices(start, end);
    gpucc_write_back(start, end);
    gpucc_hold((struct section){start, end, kind});
    gpucc_ranges_erase(&gpucc_state->bank->shadowed, start, end);
    gpucc_ranges_put(&gpucc_state->separate.mapped, start, end, (uintptr_t)mapped);
    gpucc_ranges_add(&gpucc_state->separate.apart, start, end);
    return mapped;
}

struct mapped *gpucc_new_mapped(uintptr_t start, uintptr_t end)
{
    return add_mapped(start, end, GPUCC_CREATE);
}

void gpucc_unmap(struct mapped *mapped)
{
    struct separate_memory *separate = &gpucc_state->separate;
    struct table *table = &gpucc_state->table;
    struct ranges *const maps[] = {&separate->mapped,  &separate->apart, &separate->lent,   &separate->saved,
                                   &separate->scalars, &table->created,  &table->copied_out};
    gpucc_hide_addresses(mapped);
    for (size_t i = 0; i < sizeof maps / sizeof maps[0]; i++)
        gpucc_ranges_erase(maps[i], mapped->start, mapped->end);
    if (gpucc_state->checker)
        gpucc_state->checker->host_writes(mapped->start, mapped->end);
    gpucc_let_go(mapped->start, mapped->end);
    gpucc_forget(mapped->start, mapped->end);
    free(mapped->aside);
    free(mapped);
}

/* ---- When a directive begins ---- */

/* While a statement is offloaded, the host does not look at its own copy. So two copies differ from one only if
 * something is written that is not to come back. With one, the data can stay on the device for the next statement. */
static bool needs_two_copies(const gpucc_scope *scope, struct section section)
{
    if (kind_of(section) == GPUCC_PRESENT || kind_of(section) == GPUCC_IF_MAPPED)
        return false;
    return scope->directive != GPUCC_OFFLOAD || section.clause & GPUCC_ZERO ||
           (section.clause & GPUCC_WRITTEN && !copies_out(kind_of(section)));
}

static void map_gaps(gpucc_scope *scope, const char *name, struct section section)
{
    struct separate_memory *separate = &gpucc_state->separate;
    for (struct range gap = {.end = section.start}; gpucc_ranges_next_gap(&separate->mapped, &gap, section.end);) {
        if (gpucc_state->checker)
            gpucc_state->checker->section_held(scope->site, name, gap.start, gap.end);
        struct mapped *mapped = add_mapped(gap.start, gap.end, kind_of(section));
        mapped->opener = scope;
        if (section.clause & GPUCC_ZERO)
            gpucc_fill_with_zeros(mapped);
        if (scope->directive == GPUCC_WHOLE_RUN && gap.end - gap.start <= LARGEST_SCALAR)
            gpucc_ranges_put(&separate->scalars, gap.start, gap.end, 0);
    }
}

static void count_section(gpucc_scope *scope, struct section section)
{
    struct mapped *mapped;
    for (struct range piece = {.end = section.start}; (mapped = gpucc_next_mapped(&piece, section.end));) {
        ++*(scope->directive == GPUCC_ENTER_DATA ? &mapped->entries : &mapped->scopes);
        mapped->is_permanent |= scope->directive == GPUCC_WHOLE_RUN;
        if (copies_in(kind_of(section)) && mapped->opener == scope)
            gpucc_fill_from_host(piece.start, piece.end);
        else if (copies_in(kind_of(section)) && section.clause & GPUCC_ALWAYS)
            gpucc_take_from_host(piece.start, piece.end);
        APPEND(scope->mapped_sections, (struct section){piece.start, piece.end, section.clause});
    }
}

bool gpucc_map_section(gpucc_scope *scope, const char *name, struct section section)
{
    struct ranges *mapped = &gpucc_state->separate.mapped;
    if (scope->directive == GPUCC_EXIT_DATA || scope->directive == GPUCC_UPDATE) {
        APPEND(scope->mapped_sections, section);
        return scope->directive == GPUCC_EXIT_DATA;
    }
    if (needs_two_copies(scope, section))
        map_gaps(scope, name, section);
    count_section(scope, section);
    if (kind_of(section) == GPUCC_PRESENT)
        return gpucc_ranges_overlap(mapped, section.start, section.end);
    if (kind_of(section) == GPUCC_IF_MAPPED)
        return true;
    /* A scalar that is not mapped travels with each launch. */
    return gpucc_ranges_overlap(mapped, section.start, section.end) || section.end - section.start <= sizeof(double);
}

/* ---- When it ends ---- */

static void lower_counts(const gpucc_scope *scope, struct section section)
{
    struct mapped *mapped;
    for (struct range piece = {.end = section.start}; (mapped = gpucc_next_mapped(&piece, section.end));) {
        mapped->opener = mapped->opener == scope ? NULL : mapped->opener;
        if (scope->directive == GPUCC_EXIT_DATA && section.clause & GPUCC_FINALIZE) {
            mapped->entries = 0;
            mapped->scopes = section.clause & GPUCC_ONE_COUNT ? 0 : mapped->scopes;
        } else if (scope->directive == GPUCC_EXIT_DATA && (mapped->entries || !(section.clause & GPUCC_ONE_COUNT))) {
            mapped->entries -= mapped->entries > 0;
        } else if (scope->directive != GPUCC_ENTER_DATA && scope->directive != GPUCC_UPDATE) {
            mapped->scopes -= mapped->scopes > 0;
        }
    }
}

static bool is_unheld(const struct mapped *mapped)
{
    return !mapped->scopes && !mapped->entries && !mapped->is_permanent;
}

/* Rows that are named one by one move together. */
static void gather_copies(struct section section, struct ranges *to_host, struct ranges *to_device)
{
    const struct mapped *mapped;
    const gpucc_clause kind = kind_of(section);
    for (struct range piece = {.end = section.start}; (mapped = gpucc_next_mapped(&piece, section.end));)
        if (kind == GPUCC_UPDATE_DEVICE)
            gpucc_ranges_add(to_device, piece.start, piece.end);
        else if (copies_out(kind) && (is_unheld(mapped) || kind == GPUCC_UPDATE_HOST || section.clause & GPUCC_ALWAYS))
            gpucc_ranges_add(to_host, piece.start, piece.end);
}

void gpucc_unmap_sections(gpucc_scope *scope)
{
    const struct section *sections = scope->mapped_sections.items;
    const size_t count = scope->mapped_sections.count;
    struct ranges to_host = {0}, to_device = {0};
    struct mapped *mapped;
    for (size_t i = 0; i < count; i++)
        lower_counts(scope, sections[i]);
    for (size_t i = 0; i < count; i++)
        gather_copies(sections[i], &to_host, &to_device);
    for (struct range piece = {0}; gpucc_ranges_each(&to_host, &piece);)
        gpucc_show_to_host(piece.start, piece.end);
    for (struct range piece = {0}; gpucc_ranges_each(&to_device, &piece);)
        gpucc_take_from_host(piece.start, piece.end);
    for (size_t i = 0; i < count; i++)
        for (struct range piece = {.end = sections[i].start}; (mapped = gpucc_next_mapped(&piece, sections[i].end));)
            if (is_unheld(mapped))
                gpucc_unmap(mapped);
    gpucc_ranges_clear(&to_host);
    gpucc_ranges_clear(&to_device);
}

/* ---- Pointers ---- */

/* Whether `enter data` has named this variable bare, once this directive is counted. */
static bool was_entered(const gpucc_scope *scope, uintptr_t variable)
{
    struct ranges *pointers = &gpucc_state->separate.pointers;
    struct range entry = {0};
    const bool was = gpucc_ranges_find(pointers, variable, &entry);
    const uintptr_t count =
        (was ? entry.value : 0) + (scope->directive == GPUCC_ENTER_DATA) - (was && scope->directive == GPUCC_EXIT_DATA);
    if (count)
        gpucc_ranges_put(pointers, variable, variable + sizeof(void *), count);
    else
        gpucc_ranges_erase(pointers, variable, variable + sizeof(void *));
    return was || count;
}

/* To the standards it means the variable, which kernels get by value in any case. But NVIDIA's compiler lets it stand
 * for what it points into, where that is mapped; and if not, a `data` statement had better keep the object. */
void gpucc_section_pointer(gpucc_scope *scope, gpucc_clause clause, const char *name, const volatile void *variable,
                           const volatile void *pointer)
{
    if (!scope || scope->directive == GPUCC_WHOLE_RUN)
        return;
    gpucc_lock(scope->site);
    const struct mapped *mapped = gpucc_mapped_at((uintptr_t)pointer);
    if (scope->directive == GPUCC_DATA && !mapped && clause % GPUCC_SEPARATE < GPUCC_PRESENT) {
        const struct candidates found = gpucc_find_known_objects((uintptr_t)pointer, 0);
        if (found.count > 0 && !found.items[0].coarse)
            gpucc_section(scope, GPUCC_COPY, name, gpucc_pointer(found.items[0].start), 0,
                          (gpucc_index)(found.items[0].end - found.items[0].start), 1);
    } else if (scope->directive == GPUCC_UPDATE && !mapped) {
        gpucc_section_object(scope, clause % GPUCC_SEPARATE, name, pointer);
    } else if (scope->directive == GPUCC_EXIT_DATA || scope->directive == GPUCC_UPDATE ||
               scope->directive == GPUCC_ENTER_DATA) {
        if (!was_entered(scope, (uintptr_t)variable) && mapped && !mapped->is_device_only)
            APPEND(scope->mapped_sections, (struct section){mapped->start, mapped->end, clause});
    }
    gpucc_unlock();
}

void gpucc_attach_pointer(gpucc_scope *scope, const volatile void *slot)
{
    if (!scope)
        return;
    gpucc_lock(scope->site);
    const uintptr_t start = (uintptr_t)slot;
    gpucc_take_from_host(start, start + sizeof(void *));
    gpucc_unlock();
}

/* ---- For the library routines ---- */

void gpucc_apply_clause(gpucc_directive directive, unsigned clause, const void *host, size_t size)
{
    const gpucc_site *site = gpucc_routine_site();
    gpucc_scope *scope = gpucc_open(site, directive, site->backend != NULL);
    gpucc_section(scope, (gpucc_clause)(clause | GPUCC_SEPARATE), "the argument", host, 0, (gpucc_index)size, 1);
    gpucc_close(&scope);
}

bool gpucc_is_mapped(const void *host, size_t size)
{
    if (!gpucc_lock_for_routine())
        return true;
    const uintptr_t start = (uintptr_t)host;
    const bool is = gpucc_ranges_cover(&gpucc_state->table.resident, start, start + gpucc_max(size, 1));
    gpucc_unlock();
    return is;
}
