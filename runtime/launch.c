/* The second half of a region: what a kernel needs beside its arrays, its launch, and bringing its work back. */
#include "region.h"

#include "check.h"
#include "device.h"
#include "profile.h"
#include "separate.h"
#include "table.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_TICKETS = 64, MAX_BLOCKS_PER_MULTIPROCESSOR = 16 };

/* How much a launch needs is known only after its arrays have taken their room. */
void *gpucc_scratch(gpucc_region *region, const char *name, gpucc_size size)
{
    struct block block =
        gpucc_state->backend->allocate_mapped ? gpucc_block_by_evicting(size) : gpucc_block_for(name, size);
    if (!block.address && gpucc_first_warning_at(region->site))
        gpucc_warning("the device has no room left for the %zu bytes of %s, so the kernel reaches them in the host's "
                      "memory, which is slower",
                      size, name);
    if (!block.address)
        block = gpucc_host_block(name, size);
    APPEND(gpucc_running_piece(region)->blocks, block);
    return block.address;
}

void *gpucc_result(gpucc_region *region, void *variable, gpucc_size size, int is_pointer)
{
    void *device = gpucc_scratch(region, "a result", size);
    APPEND(gpucc_running_piece(region)->results,
           (struct result){variable, size, is_pointer && size == sizeof(void *), device, NULL});
    return device;
}

static void *zeroed(void *device, size_t size)
{
    gpucc_check(gpucc_state->backend->fill(device, 0, size), "clear memory on the device");
    return device;
}

void *gpucc_zeroed_scratch(gpucc_region *region, const char *name, gpucc_size size)
{
    return zeroed(gpucc_scratch(region, name, size), size);
}

void *gpucc_snapshot(const gpucc_array *array)
{
    array = array->running;
    if (array->start >= array->end)
        return gpucc_device(array);
    const size_t size = array->end - array->start, lead = array->start % 256; /* which keeps the alignment */
    char *copy = (char *)gpucc_scratch(array->region, array->name, lead + size) + lead;
    gpucc_check(gpucc_state->backend->copy_on_device(copy, gpucc_pointer(array->start + array->shift), size),
                "copy an array on the device");
    return gpucc_pointer((uintptr_t)copy + (array->pointer - array->start));
}

/* Counters end as they began, so they are cleared only when there are to be more of them. */
unsigned *gpucc_tickets(gpucc_region *region, gpucc_size count)
{
    struct block *tickets = &gpucc_state->bank->device->tickets;
    region = gpucc_running_piece(region);
    const size_t needed = (region->tickets + count) * sizeof(unsigned);
    if (needed > tickets->size) {
        if (tickets->address)
            APPEND(region->blocks, *tickets);
        *tickets = (struct block){0};
        *tickets = gpucc_block_for("counters", gpucc_max(needed, FEWEST_TICKETS * sizeof(unsigned)));
        zeroed(tickets->address, tickets->size);
    }
    region->tickets += count;
    return (unsigned *)tickets->address + region->tickets - count;
}

void gpucc_decline_if_set(gpucc_region *region, const int *result, const char *reason)
{
    region->veto = result;
    region->veto_reason = reason;
}

void gpucc_need_stack(gpucc_region *region, gpucc_size bytes)
{
    struct state *state = gpucc_state;
    (void)region;
    if (bytes <= state->bank->device->stack_limit)
        return;
    if (state->running.site)
        gpucc_synchronize();
    const int error = state->backend->set_stack_limit(bytes);
    if (error)
        gpucc_error("cannot give each thread %zu bytes of stack: %s", bytes, state->backend->error_text(error));
    state->bank->device->stack_limit = bytes;
}

unsigned gpucc_blocks_to_fill(const gpucc_region *region, unsigned threads_per_block)
{
    const gpucc_backend *backend = gpucc_state->backend;
    const size_t fit = backend->threads_per_multiprocessor() / gpucc_max(threads_per_block, 1);
    (void)region;
    return backend->multiprocessors() * (unsigned)gpucc_max(gpucc_min(fit, MAX_BLOCKS_PER_MULTIPROCESSOR), 1);
}

unsigned gpucc_multiprocessors(const gpucc_region *region)
{
    (void)region;
    return gpucc_state->backend->multiprocessors();
}

gpucc_size gpucc_shared_limit(const gpucc_region *region)
{
    return region->site->backend->shared_limit();
}

void gpucc_profile_operations(gpucc_region *region, double count)
{
    region->operations = count;
}

void gpucc_launching(gpucc_region *region, const char *kernel_name, gpucc_index threads)
{
    struct running_kernel *kernel = &gpucc_state->running;
    if (gpucc_state->profile)
        gpucc_profile_launching(region, kernel_name, threads);
    kernel->follows_another = kernel->site && kernel->site != region->site;
    kernel->is_awaited = (kernel->site && kernel->is_awaited) || !region->async;
    kernel->site = region->site;
    kernel->name = kernel_name;
    kernel->array_count = 0;
    for (const gpucc_array *array = region->arrays; array; array = array->next, kernel->array_count++)
        if (kernel->array_count < NAMED_ARRAYS)
            kernel->arrays[kernel->array_count] = array->name;
}

void gpucc_ran_fused(const gpucc_site *site)
{
    gpucc_profile_fused(site);
}

void gpucc_launched(gpucc_region *region)
{
    /* Each shared library has a CUDA runtime of its own, and only that one knows of the launch. */
    gpucc_check(region->site->backend->launch_error(), "launch a kernel");
    if (gpucc_state->profile)
        gpucc_profile_launched();
}

void gpucc_note_uses(gpucc_region *region)
{
    struct table *table = &gpucc_state->table;
    struct ranges loose = {0};
    gpucc_ranges_add_all(&table->current, &region->used);
    gpucc_ranges_add_all(&gpucc_state->bank->held, &region->used);
    gpucc_ranges_erase_all(&table->created, &region->used);
    gpucc_ranges_erase_all(&table->copied_out, &region->used);
    table->host_misses = 0;

    gpucc_ranges_add_outside(&loose, &region->used, &table->resident);
    gpucc_ranges_subtract(&loose, &table->files);
    for (struct range piece = {0}; gpucc_ranges_each(&loose, &piece);)
        gpucc_ranges_join(&table->kept, piece.start, piece.end, (uintptr_t)pthread_self());
    gpucc_ranges_clear(&loose);
}

void gpucc_note_writes(gpucc_region *region)
{
    struct table *table = &gpucc_state->table;
    gpucc_ranges_add_all(&table->stale, &region->written);
    gpucc_ranges_add_all(&table->writable, &region->overwritten);
    gpucc_ranges_erase_all(&gpucc_state->bank->shadowed, &region->overwritten);
    gpucc_outdate_others(&region->written);
}

void gpucc_fetch_results(gpucc_region *region)
{
    for (size_t i = 0; i < region->results.count; i++) {
        struct result *result = &region->results.items[i];
        result->value = gpucc_allocate(result->size);
        gpucc_copy_out(result->value, result->device, result->size, "a result");
        if (result->is_pointer) {
            uintptr_t *pointer = result->value;
            *pointer = gpucc_host_pointer(region, *pointer, 0);
        }
    }
    struct recorded_calls *calls = region->replay ? gpucc_fetch_journal(region) : NULL;
    if (calls)
        APPEND((region->whole ? region->whole : region)->calls, calls);
}

/* Last, since a variable may lie in an array that has just come back. */
static void store_results(const gpucc_region *region)
{
    for (size_t i = 0; i < region->results.count; i++) {
        const struct result *result = &region->results.items[i];
        if ((uintptr_t)result->variable < NULL_PAGE) /* The loop must have tested the pointer. */
            continue;
        gpucc_touch((uintptr_t)result->variable, (uintptr_t)result->variable + result->size, GPUCC_OVERWRITE);
        memcpy(result->variable, result->value, result->size);
    }
}

static bool is_vetoed(const gpucc_region *region)
{
    for (size_t i = 0; i < region->results.count; i++)
        if (region->results.items[i].variable == region->veto)
            return region->veto && *(const int *)region->results.items[i].value;
    return false;
}

int gpucc_end(gpucc_region *region)
{
    struct state *state = gpucc_state;
    state->site = region->site;
    gpucc_upload(region);
    if (!region->async && (!region->keep || state->waits_for_each_kernel))
        gpucc_synchronize();
    if (!region->split) {
        gpucc_note_uses(region);
        gpucc_note_writes(region);
        gpucc_fetch_stored_pointers(region);
        gpucc_fetch_results(region);
    }
    if (region->rehearsal)
        state->checker->kernel_ended(region, !is_vetoed(region));

    state->table.in_region = false;
    if (!region->keep)
        gpucc_release_kept();
    gpucc_write_back_all(&region->small);
    gpucc_write_back_all(&region->transient);
    gpucc_forget_all(&region->transient);
    gpucc_restore_memory(region);
    if (is_vetoed(region))
        return gpucc_decline(region, region->veto_reason);
    store_results(region);
    struct recorded_calls **calls = region->calls.items;
    const size_t call_count = region->calls.count;
    region->calls.items = NULL;
    gpucc_region_free(region);
    gpucc_unlock();

    for (size_t i = 0; i < call_count; i++)
        gpucc_replay(calls[i]);
    free((void *)calls);
    return 1;
}

void gpucc_notice(gpucc_region *region, const char *message)
{
    if (gpucc_first_warning_at(region->site))
        gpucc_warning("%s", message);
}

int gpucc_decline(gpucc_region *region, const char *reason)
{
    struct table *table = &gpucc_state->table;
    if (!region)
        return 0;
    gpucc_state->site = region->site;
    if (gpucc_first_warning_at(region->site))
        gpucc_warning("running this loop on the host: %s", reason);
    table->in_region = false;
    gpucc_restore_memory(region);
    for (const gpucc_array *array = region->arrays; array && !gpucc_state->backend->emulated; array = array->next)
        if (gpucc_is_device_address(array->pointer))
            gpucc_error("the host cannot run it after all, as '%s' is a device address", array->name);
    gpucc_touch_everything(GPUCC_READ | GPUCC_WRITE);
    gpucc_region_free(region);
    gpucc_unlock();
    return 0;
}
