/* Offloaded statements. Their kernels, and what host code they have, see the device's copy of what is mapped. */
#define GPUCC_IN_RUNTIME
#include "separate.h"

#include "device.h"
#include "include/gpucc_offload.h"
#include "table.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LARGEST_UNANNOUNCED = 32 }; /* The compiler does not announce the host's accesses to variables this small. */

extern int omp_get_num_threads(void) __attribute__((weak));

static _Thread_local unsigned open_statements;
static _Thread_local bool prefers_host;

bool gpucc_is_offloading(void)
{
    return open_statements > 0;
}

/* Few of them differ, and those that the statement assigns are among its sections. */
static void lend_declared_scalars(void)
{
    struct separate_memory *separate = &gpucc_state->separate;
    for (struct range scalar = {0}; gpucc_ranges_each(&separate->scalars, &scalar);) {
        const struct mapped *mapped = gpucc_mapped_at(scalar.start);
        if (!gpucc_ranges_cover(&separate->saved, scalar.start, scalar.end) ||
            gpucc_ranges_overlap(&gpucc_state->table.stale, scalar.start, scalar.end) ||
            memcmp(mapped->aside, gpucc_pointer(scalar.start), scalar.end - scalar.start) != 0)
            gpucc_touch(scalar.start, scalar.end, GPUCC_READ);
    }
}

void gpucc_start_offload(gpucc_scope *scope)
{
    if (!scope)
        return;
    gpucc_lock(scope->site);
    scope->has_started = true;
    open_statements++;
    for (size_t i = 0; i < scope->mapped_sections.count; i++) {
        const struct section section = scope->mapped_sections.items[i];
        if (section.end - section.start <= LARGEST_UNANNOUNCED && section.clause & GPUCC_BY_NAME)
            gpucc_touch(section.start, section.end, section.clause & GPUCC_WRITTEN ? GPUCC_WRITE : GPUCC_READ);
    }
    lend_declared_scalars();
    gpucc_unlock();
}

void gpucc_end_offload(gpucc_scope *scope)
{
    if (scope->has_started && --open_statements == 0)
        gpucc_give_back(0, UINTPTR_MAX);
}

gpucc_scope *gpucc_preserve(const volatile void *variable, gpucc_size size)
{
    gpucc_scope *scope = gpucc_allocate(sizeof *scope + size);
    scope->variable = (struct range){(uintptr_t)variable, (uintptr_t)variable + size, 0};
    memcpy(scope->value, gpucc_pointer(scope->variable.start), size);
    return scope;
}

/* ---- Kernels ---- */

/* Any other kernel stands for host code, so the device's copy makes way for the host's while it runs. */
void gpucc_choose_memory(gpucc_region *region)
{
    struct separate_memory *separate = &gpucc_state->separate;
    struct ranges apart = {0};
    if (gpucc_ranges_empty(&separate->apart) || (gpucc_is_offloading() && !gpucc_state->checker && !region->split))
        return;
    gpucc_ranges_add_inside(&apart, &region->used, &separate->apart);
    gpucc_lend_all(&apart);
    if (gpucc_state->checker && !gpucc_state->backend->emulated)
        for (struct range piece = {0}; gpucc_ranges_each(&apart, &piece);)
            if (gpucc_ranges_overlap(&separate->apart, piece.start, piece.end))
                gpucc_error("--check cannot follow device addresses on a GPU; build with --backend=emu");
    if (!gpucc_is_offloading()) {
        gpucc_ranges_add_outside(&region->displaced, &apart, &separate->apart);
        gpucc_write_back_all(&region->displaced);
        gpucc_give_back_all(&region->displaced);
        gpucc_ranges_erase_all(&separate->apart, &region->displaced);
        for (struct range piece = {0}; gpucc_ranges_each(&region->displaced, &piece);)
            gpucc_touch(piece.start, piece.end, GPUCC_OVERWRITE);
    }
    gpucc_ranges_clear(&apart);
}

void gpucc_restore_memory(gpucc_region *region)
{
    if (gpucc_ranges_empty(&region->displaced))
        return;
    gpucc_write_back_all(&region->displaced);
    gpucc_forget_all(&region->displaced);
    gpucc_ranges_add_all(&gpucc_state->separate.apart, &region->displaced);
    /* This sends what has an address that the program knows. */
    gpucc_lend_all(&region->displaced);
    gpucc_give_back_all(&region->displaced);
    gpucc_ranges_clear(&region->displaced);
}

/* ---- The choice of a device ---- */

/* A program that has no OpenACC or OpenMP of ours leaves these to whatever else it links. */
static const char *standard_setting(const char *name)
{
    const char *value = &gpucc_programs_backend ? getenv(name) : NULL;
    return value && *value ? value : NULL;
}

const char *gpucc_standard_choice(void)
{
    const char *type = standard_setting("ACC_DEVICE_TYPE"), *offload = standard_setting("OMP_TARGET_OFFLOAD");
    if (type && (strcasecmp(type, "host") == 0 || strcasecmp(type, "multicore") == 0))
        return "host";
    if (type && strcasecmp(type, "nvidia") != 0 && strcasecmp(type, "not_host") != 0 &&
        strcasecmp(type, "default") != 0)
        gpucc_error("ACC_DEVICE_TYPE is '%s'; expected nvidia or host", type);
    const char *number = standard_setting("OMP_DEFAULT_DEVICE");
    if ((offload && strcasecmp(offload, "disabled") == 0) || (number && strcmp(number, "1") == 0))
        return "host";
    return (type && strcasecmp(type, "default") != 0) || (offload && strcasecmp(offload, "mandatory") == 0) ? "gpu"
                                                                                                            : NULL;
}

int gpucc_standard_ordinal(void)
{
    const char *text = standard_setting("ACC_DEVICE_NUM");
    char *end = NULL;
    const long ordinal = text ? strtol(text, &end, 10) : 0;
    if (text && (*end || ordinal < 0 || ordinal > INT_MAX))
        gpucc_error("ACC_DEVICE_NUM is '%s'; expected a device's number", text);
    return (int)ordinal;
}

bool gpucc_prefers_host(void)
{
    return prefers_host;
}

void gpucc_prefer_host(bool prefers)
{
    if (prefers)
        gpucc_host_touches_all(GPUCC_READ | GPUCC_WRITE);
    prefers_host = prefers;
}

const gpucc_site *gpucc_routine_site(void)
{
    static const gpucc_site none = {NULL, "gpu-cc", 0};
    static gpucc_site site;
    if (!&gpucc_programs_backend)
        return &none;
    gpucc_lock(NULL);
    if (!site.backend)
        site = (gpucc_site){gpucc_programs_backend, none.file, 0};
    gpucc_unlock();
    return &site;
}

bool gpucc_lock_for_routine(void)
{
    const gpucc_site *site = gpucc_routine_site();
    return site->backend && gpucc_lock_device(site);
}

bool gpucc_has_gpu(void)
{
    const bool preferred_host = prefers_host;
    prefers_host = false;
    const bool has = gpucc_lock_for_routine();
    if (has)
        gpucc_unlock();
    prefers_host = preferred_host;
    return has;
}

int gpucc_is_alone(const gpucc_site *site)
{
    if (!omp_get_num_threads || omp_get_num_threads() == 1)
        return 1;
    gpucc_lock(site);
    if (gpucc_first_warning_at(site))
        gpucc_warning("running this loop on the host: a team of threads has reached it, from a 'parallel' that could "
                      "not be seen to lead here");
    gpucc_unlock();
    return 0;
}
