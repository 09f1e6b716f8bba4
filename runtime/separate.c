/* Moves the two values of mapped bytes between the host's address, the buffer aside, and the device. */
#include "separate.h"

#include "check.h"
#include "host_memory.h"
#include "table.h"

#include <string.h>

/* So little waits aside until a kernel wants it, when many pieces can share a copy. */
enum { WAITING_BYTES = 64 << 10, SURE_TO_FIT = 1 << 28, PAGE = 4096 };

struct mapped *gpucc_mapped_at(uintptr_t address)
{
    struct range entry;
    return gpucc_ranges_find(&gpucc_state->separate.mapped, address, &entry) ? gpucc_pointer(entry.value) : NULL;
}

struct mapped *gpucc_next_mapped(struct range *piece, uintptr_t limit)
{
    return gpucc_ranges_next(&gpucc_state->separate.mapped, piece, limit) ? gpucc_pointer(piece->value) : NULL;
}

/* Pages of it that stay zero cost no memory. */
static unsigned char *aside_of(struct mapped *mapped, uintptr_t address)
{
    if (!mapped->aside)
        mapped->aside = gpucc_allocate(mapped->end - mapped->start);
    return mapped->aside + (address - mapped->start);
}

static void copy_aside(struct mapped *mapped, struct range bytes)
{
    gpucc_write_differing_pages((uintptr_t)aside_of(mapped, bytes.start), gpucc_pointer(bytes.start),
                                bytes.end - bytes.start);
}

/* Memory that has the same value on both sides is not written, for it may be read-only. */
static void exchange(struct mapped *mapped, struct range bytes)
{
    unsigned char hosts[PAGE];
    for (uintptr_t at = bytes.start, size; at < bytes.end; at += size) {
        size = gpucc_min(PAGE - at % PAGE, bytes.end - at);
        memcpy(hosts, gpucc_pointer(at), size);
        gpucc_write_differing_pages(at, aside_of(mapped, at), size);
        gpucc_write_differing_pages((uintptr_t)aside_of(mapped, at), hosts, size);
    }
}

/* Sorts bytes that are apart by whether the buffer aside has the device's value. */
static void sort_by_whereabouts(struct range bytes, struct ranges *aside, struct ranges *elsewhere)
{
    gpucc_ranges_add(elsewhere, bytes.start, bytes.end);
    gpucc_ranges_add_inside(aside, elsewhere, &gpucc_state->separate.saved);
    gpucc_ranges_subtract(aside, &gpucc_state->table.stale);
    gpucc_ranges_erase_all(elsewhere, aside);
}

typedef void action(struct mapped *mapped, struct range bytes);

/* For each part of the range that is in the set, and that has a host's side. */
static void for_each_part(struct ranges *set, uintptr_t start, uintptr_t end, action *act)
{
    for (struct range bytes = {.end = start}; gpucc_ranges_next(set, &bytes, end);) {
        struct mapped *mapped = gpucc_mapped_at(bytes.start);
        bytes.end = gpucc_min(bytes.end, mapped->end);
        if (!mapped->is_device_only)
            act(mapped, bytes);
    }
}

/* ---- Lending ---- */

static void lend(struct mapped *mapped, struct range bytes)
{
    struct table *table = &gpucc_state->table;
    struct ranges aside = {0}, elsewhere = {0};
    sort_by_whereabouts(bytes, &aside, &elsewhere);
    for (struct range part = {0}; gpucc_ranges_each(&aside, &part);)
        exchange(mapped, part);
    for (struct range part = {0}; gpucc_ranges_each(&elsewhere, &part);)
        copy_aside(mapped, part);
    gpucc_ranges_add_inside(&table->stale, &elsewhere, &table->current);
    gpucc_ranges_erase(&gpucc_state->separate.apart, bytes.start, bytes.end);
    gpucc_ranges_join(&gpucc_state->separate.lent, bytes.start, bytes.end, (uintptr_t)pthread_self());
    gpucc_ranges_clear(&aside);
    gpucc_ranges_clear(&elsewhere);
}

void gpucc_lend(uintptr_t start, uintptr_t end)
{
    for_each_part(&gpucc_state->separate.apart, start, end, lend);
}

void gpucc_lend_all(struct ranges *set)
{
    for (struct range piece = {0}; gpucc_ranges_each(set, &piece);)
        gpucc_lend(piece.start, piece.end);
}

/* From the host's address. */
static void send_missing(struct mapped *mapped, struct range bytes)
{
    struct table *table = &gpucc_state->table;
    struct ranges missing = {0};
    for (struct range gap = {.end = bytes.start}; gpucc_ranges_next_gap(&table->current, &gap, bytes.end);)
        gpucc_ranges_add(&missing, gap.start, gap.end);
    if (!gpucc_ranges_empty(&missing))
        gpucc_place(mapped->start, mapped->end, mapped->start / 16 * 16, false, "a mapped array");
    gpucc_send(&missing, &(struct ranges){0});
    gpucc_ranges_add_all(&table->current, &missing);
    gpucc_ranges_add_all(&gpucc_state->bank->held, &missing);
    gpucc_ranges_clear(&missing);
}

static void give_back(struct mapped *mapped, struct range bytes)
{
    struct separate_memory *separate = &gpucc_state->separate;
    if (bytes.value != (uintptr_t)pthread_self())
        return;
    /* Whoever has the device's address may read or write there unseen. */
    if (mapped->device) {
        send_missing(mapped, bytes);
        gpucc_ranges_add(&gpucc_state->table.stale, bytes.start, bytes.end);
    }
    exchange(mapped, bytes);
    gpucc_ranges_erase(&gpucc_state->bank->shadowed, bytes.start, bytes.end);
    gpucc_ranges_erase(&separate->lent, bytes.start, bytes.end);
    gpucc_ranges_add(&separate->saved, bytes.start, bytes.end);
    gpucc_ranges_add(&separate->apart, bytes.start, bytes.end);
}

void gpucc_give_back(uintptr_t start, uintptr_t end)
{
    for_each_part(&gpucc_state->separate.lent, start, end, give_back);
}

void gpucc_give_back_all(struct ranges *set)
{
    for (struct range piece = {0}; gpucc_ranges_each(set, &piece);)
        gpucc_give_back(piece.start, piece.end);
}

/* ---- Copies that the program asks for ---- */

static bool goes_at_once(const struct mapped *mapped, size_t size)
{
    const size_t whole = mapped->end - mapped->start;
    if (mapped->device)
        return true;
    return size > WAITING_BYTES && gpucc_state->mode == ON_DEVICE && gpucc_state->memory_limit == SIZE_MAX &&
           (whole < SURE_TO_FIT || gpucc_mirror_at(mapped->start) || whole < gpucc_free_memory());
}

static bool is_saved_as_it_is(struct mapped *mapped, struct range bytes)
{
    return gpucc_ranges_cover(&gpucc_state->separate.saved, bytes.start, bytes.end) &&
           !gpucc_ranges_overlap(&gpucc_state->table.stale, bytes.start, bytes.end) &&
           memcmp(aside_of(mapped, bytes.start), gpucc_pointer(bytes.start), bytes.end - bytes.start) == 0;
}

static void copy_hosts_value(struct mapped *mapped, struct range bytes)
{
    struct separate_memory *separate = &gpucc_state->separate;
    struct table *table = &gpucc_state->table;
    gpucc_ranges_erase(&table->created, bytes.start, bytes.end);
    gpucc_ranges_erase(&table->copied_out, bytes.start, bytes.end);
    if (gpucc_state->checker)
        gpucc_state->checker->host_writes(bytes.start, bytes.end);
    if (goes_at_once(mapped, bytes.end - bytes.start)) {
        send_missing(mapped, bytes);
        gpucc_ranges_erase(&separate->saved, bytes.start, bytes.end);
    } else {
        copy_aside(mapped, bytes);
        gpucc_ranges_add(&separate->saved, bytes.start, bytes.end);
    }
}

static void take_from_host(struct mapped *mapped, struct range bytes)
{
    if (mapped->device || !is_saved_as_it_is(mapped, bytes)) {
        gpucc_set_current(bytes.start, bytes.end, false);
        gpucc_ranges_erase(&gpucc_state->table.stale, bytes.start, bytes.end);
        copy_hosts_value(mapped, bytes);
    }
}

void gpucc_fill_from_host(uintptr_t start, uintptr_t end)
{
    for_each_part(&gpucc_state->separate.apart, start, end, copy_hosts_value);
}

void gpucc_take_from_host(uintptr_t start, uintptr_t end)
{
    for_each_part(&gpucc_state->separate.apart, start, end, take_from_host);
}

void gpucc_fill_with_zeros(struct mapped *mapped)
{
    struct table *table = &gpucc_state->table;
    aside_of(mapped, mapped->start);
    gpucc_ranges_add(&gpucc_state->separate.saved, mapped->start, mapped->end);
    gpucc_set_current(mapped->start, mapped->end, false);
    gpucc_ranges_erase(&table->created, mapped->start, mapped->end);
    gpucc_ranges_erase(&table->copied_out, mapped->start, mapped->end);
}

/* Bytes that have no value on the device leave the host's alone. */
void gpucc_show_to_host(uintptr_t start, uintptr_t end)
{
    struct separate_memory *separate = &gpucc_state->separate;
    struct table *table = &gpucc_state->table;
    struct ranges fetched = {0};
    for (struct range bytes = {.end = start}; gpucc_ranges_next(&separate->apart, &bytes, end);) {
        struct mapped *mapped = gpucc_mapped_at(bytes.start);
        struct ranges aside = {0}, elsewhere = {0};
        bytes.end = gpucc_min(bytes.end, mapped->end);
        if (mapped->is_device_only)
            continue;
        sort_by_whereabouts(bytes, &aside, &elsewhere);
        for (struct range part = {0}; gpucc_ranges_each(&aside, &part);)
            gpucc_write_differing_pages(part.start, aside_of(mapped, part.start), part.end - part.start);
        gpucc_ranges_add_inside(&fetched, &elsewhere, &table->current);
        gpucc_ranges_clear(&aside);
        gpucc_ranges_clear(&elsewhere);
    }
    gpucc_ranges_erase_all(&separate->saved, &fetched);
    gpucc_ranges_erase_all(&separate->apart, &fetched);
    gpucc_ranges_add_all(&table->stale, &fetched);
    gpucc_write_back_all(&fetched);
    gpucc_ranges_add_all(&separate->apart, &fetched);
    gpucc_ranges_clear(&fetched);
}
