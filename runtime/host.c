/* What host code announces between kernels. While the table is empty, none of this takes the lock. */
#include "region.h"

#include "check.h"
#include "device.h"
#include "extents.h"
#include "separate.h"
#include "split.h"
#include "table.h"

#include <malloc.h>

enum { MAX_CURRENT_BYTES = 16 };

static _Thread_local bool may_keep;

void gpucc_keep(void)
{
    may_keep = true;
}

bool gpucc_take_keep(void)
{
    const bool keep = may_keep;
    may_keep = false;
    return keep;
}

int gpucc_enter(void)
{
    return gpucc_take_keep();
}

void gpucc_leave(const int *entered)
{
    may_keep = false;
    if (!*entered)
        gpucc_host_unknown();
}

/* Cancels gpucc_keep, and takes the lock if the table holds anything. */
static bool lock_if_needed(void)
{
    may_keep = false;
    if (!gpucc_holds_data())
        return false;
    gpucc_lock(NULL);
    return true;
}

void gpucc_host_access(const volatile void *pointer, unsigned how, gpucc_index first, gpucc_index end)
{
    if (!lock_if_needed())
        return;
    if (how & GPUCC_AT_MOST && how & GPUCC_OVERWRITE)
        how |= GPUCC_WRITE;
    if (first < end)
        gpucc_touch(gpucc_element((uintptr_t)pointer, first, 1), gpucc_element((uintptr_t)pointer, end, 1), how);
    gpucc_unlock();
}

void gpucc_host_reads(const char *file, int line, const volatile void *pointer, gpucc_index first, gpucc_index end)
{
    if (!gpucc_holds_data() || !gpucc_state->checker)
        return;
    gpucc_lock(NULL);
    gpucc_state->checker->host_reads(&(gpucc_site){NULL, file, line}, gpucc_element((uintptr_t)pointer, first, 1),
                                     gpucc_element((uintptr_t)pointer, end, 1));
    gpucc_unlock();
}

/* The element's size is not known, so a pointer may be 1-based into whatever starts soon after it. */
static void touch_object(uintptr_t pointer, unsigned how)
{
    enum { LARGEST_LIKELY_ELEMENT = 256 };
    const struct candidates found = gpucc_find_known_objects(pointer, 0);
    const struct extent *object = &found.items[0];
    if (found.count == 0 || pointer >= object->end ||
        (pointer != object->start && object->end - pointer < LARGEST_LIKELY_ELEMENT &&
         gpucc_ranges_overlap(&gpucc_state->table.current, object->end, pointer + LARGEST_LIKELY_ELEMENT))) {
        gpucc_touch_everything(how);
        return;
    }
    for (size_t i = 0; i < found.count; i++)
        gpucc_touch(found.items[i].start, found.items[i].end, how);
}

void gpucc_host_access_object(const volatile void *pointer, unsigned how)
{
    if (!lock_if_needed())
        return;
    if (pointer)
        touch_object((uintptr_t)pointer, how & WRITES ? GPUCC_WRITE : GPUCC_READ);
    gpucc_unlock();
}

void gpucc_host_touches_all(unsigned how)
{
    if (!lock_if_needed())
        return;
    gpucc_touch_everything(how);
    gpucc_unlock();
}

static void await_kernels(void)
{
    if (gpucc_state->running.site && gpucc_state->running.is_awaited)
        gpucc_synchronize();
}

void gpucc_host_reads_clock(void)
{
    if (!lock_if_needed())
        return;
    await_kernels();
    gpucc_unlock();
}

void gpucc_host_unknown(void)
{
    if (!lock_if_needed())
        return;
    await_kernels();
    gpucc_release_kept();
    if (gpucc_is_offloading())
        gpucc_touch_everything(GPUCC_READ | GPUCC_WRITE);
    gpucc_unlock();
}

void gpucc_host_frees(const volatile void *pointer)
{
    if (!lock_if_needed())
        return;
    const uintptr_t start = (uintptr_t)pointer;
    if (pointer)
        gpucc_discard(start, start + malloc_usable_size(gpucc_pointer(start)));
    gpucc_unlock();
}

void gpucc_local_ends(const gpucc_local *local)
{
    if (!gpucc_holds_data())
        return;
    gpucc_lock(NULL);
    gpucc_discard((uintptr_t)local->address, (uintptr_t)local->address + local->size);
    gpucc_unlock();
}

static const void *current(const void *address, size_t size, bool wants_hosts_own)
{
    static const _Alignas(MAX_CURRENT_BYTES) char zeros[MAX_CURRENT_BYTES];
    static _Thread_local _Alignas(MAX_CURRENT_BYTES) char fetched[MAX_CURRENT_BYTES];
    const uintptr_t start = (uintptr_t)address;
    if (start < NULL_PAGE)
        return zeros;
    const void *carried = gpucc_carried_value(start);
    if (carried)
        return carried;
    if (!gpucc_holds_data())
        return address;
    gpucc_lock(NULL);
    if (gpucc_is_device_address(start)) {
        gpucc_copy_out(fetched, address, size, "a value");
        address = fetched;
    } else if (!wants_hosts_own || !gpucc_ranges_cover(&gpucc_state->separate.apart, start, start + size)) {
        gpucc_touch(start, start + size, GPUCC_READ);
    }
    gpucc_unlock();
    return address;
}

const void *gpucc_current(const void *address, gpucc_size size)
{
    return current(address, size, false);
}

const void *gpucc_current_pointer(const void *address)
{
    return current(address, sizeof(void *), true);
}
