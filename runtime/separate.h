/* The separate memories of OpenACC and OpenMP, on top of the table.
 *
 * A mapped byte has two values, the host's and the device's. The table knows only the second, and keeps its hands off
 * the host's address, which holds the first: the byte is "apart". What the table would store at that address goes to a
 * buffer "aside". To "lend" the byte is to swap the two, after which it is ordinary resident memory. So host code in an
 * offloaded statement, eviction, pieces and --check all work on the device's value with no code of their own. */
#ifndef GPUCC_SEPARATE_H
#define GPUCC_SEPARATE_H

#include "region.h"
#include "scopes.h"

#pragma GCC visibility push(hidden)

struct mapped {
    uintptr_t start, end;
    size_t scopes, entries;    /* the two reference counts */
    bool is_permanent;         /* No directive ends it. */
    const gpucc_scope *opener; /* until that closes */
    unsigned char *aside;      /* made on demand */
    uintptr_t device;          /* of `start`, once the program knows it; it then stays there */
    bool is_device_only;       /* The addresses are the device's own. */
    struct block block;        /* that it owns */
    struct mapped *alias;      /* the device-only twin through which kernels can use `device` */
};

/* ---- separate.c: the two values ---- */

struct mapped *gpucc_mapped_at(uintptr_t address);
/* Steps through the mapped parts of a range, as gpucc_ranges_next does. */
struct mapped *gpucc_next_mapped(struct range *piece, uintptr_t limit);
void gpucc_lend(uintptr_t start, uintptr_t end);
void gpucc_lend_all(struct ranges *set);
/* These undo what this thread has borrowed. */
void gpucc_give_back(uintptr_t start, uintptr_t end);
void gpucc_give_back_all(struct ranges *set);
/* The device's value becomes the host's, or the reverse. */
void gpucc_take_from_host(uintptr_t start, uintptr_t end);
void gpucc_show_to_host(uintptr_t start, uintptr_t end);
/* For memory that has only just been mapped, which an earlier kernel may have left on the device. */
void gpucc_fill_from_host(uintptr_t start, uintptr_t end);
void gpucc_fill_with_zeros(struct mapped *mapped);

/* ---- offload.c: which of them a thread sees ---- */

/* Needs no lock. */
bool gpucc_is_offloading(void);
/* These bracket a launch. */
void gpucc_choose_memory(gpucc_region *region);
void gpucc_restore_memory(gpucc_region *region);
void gpucc_end_offload(gpucc_scope *scope);
/* Whether the program has sent this thread's offloaded statements to the host. Needs no lock. */
bool gpucc_prefers_host(void);
void gpucc_prefer_host(bool prefers);
/* What the standards' variables make of GPUCC_DEVICE, or NULL; and of the first of GPUCC_DEVICES, or 0. */
const char *gpucc_standard_choice(void);
int gpucc_standard_ordinal(void);
/* The site of a library routine; its back end is NULL if the program has no directives. Needs no lock. */
const gpucc_site *gpucc_routine_site(void);
/* As gpucc_lock_device, for a routine. */
bool gpucc_lock_for_routine(void);
/* Whether or not the thread prefers the host. Needs no lock. */
bool gpucc_has_gpu(void);

/* ---- presence.c: reference counts ---- */

/* False if the section is left to the table's ordinary residency. */
bool gpucc_map_section(gpucc_scope *scope, const char *name, struct section section);
void gpucc_unmap_sections(gpucc_scope *scope);
/* One clause of `enter data`, `exit data` or `update`. Needs no lock. */
void gpucc_apply_clause(gpucc_directive directive, unsigned clause, const void *host, size_t size);
/* With no counts, and no value on the device. */
struct mapped *gpucc_new_mapped(uintptr_t start, uintptr_t end);
void gpucc_unmap(struct mapped *mapped);
bool gpucc_is_mapped(const void *host, size_t size); /* Needs no lock. */

/* ---- device_addresses.c. All but the first two take the lock themselves, and work on the host if need be. ---- */

void gpucc_hide_addresses(struct mapped *mapped);
bool gpucc_is_device_address(uintptr_t address);
/* NULL if it is not mapped. */
void *gpucc_expose_mapped(const void *host);
void *gpucc_host_address(const void *device);
/* NULL if there is no room. */
void *gpucc_allocate_on_device(size_t size);
void gpucc_free_on_device(void *device);
/* False if the host's memory is mapped already, or was not mapped in this way. */
bool gpucc_associate(const void *host, const void *device, size_t size);
bool gpucc_disassociate(const void *host);
void gpucc_copy_between(void *to, bool to_device, const void *from, bool from_device, size_t size);

#pragma GCC visibility pop

#endif
