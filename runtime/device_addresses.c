/* Device addresses in the program's hands. Each range of them is mapped to itself, so a kernel takes such a pointer as
 * it takes any other. No host memory has the same address, on a GPU as on the emulator. */
#define GPUCC_IN_RUNTIME
#include "separate.h"

#include "device.h"
#include "include/gpucc_offload.h"
#include "table.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* The mapped memory now lies at that device address, with whatever value is there. */
static void settle_at(struct mapped *mapped, uintptr_t device)
{
    struct table *table = &gpucc_state->table;
    mapped->device = device;
    gpucc_mirror_at(mapped->start)->pins++;
    gpucc_set_current(mapped->start, mapped->end, true);
    gpucc_ranges_erase(&table->created, mapped->start, mapped->end);
    gpucc_ranges_erase(&table->copied_out, mapped->start, mapped->end);
    gpucc_ranges_erase(&gpucc_state->separate.saved, mapped->start, mapped->end);
}

static struct mapped *map_onto(uintptr_t start, size_t size, uintptr_t device)
{
    gpucc_adopt(start, start + size, device);
    struct mapped *mapped = gpucc_new_mapped(start, start + size);
    mapped->is_device_only = start == device;
    settle_at(mapped, device);
    gpucc_ranges_put(&gpucc_state->separate.exposed, device, device + size, (uintptr_t)mapped);
    return mapped;
}

bool gpucc_is_device_address(uintptr_t address)
{
    const struct mapped *mapped = gpucc_ranges_empty(&gpucc_state->separate.exposed) ? NULL : gpucc_mapped_at(address);
    return mapped && mapped->is_device_only;
}

void gpucc_hide_addresses(struct mapped *mapped)
{
    struct ranges *exposed = &gpucc_state->separate.exposed;
    if (!mapped->device)
        return;
    if (mapped->alias)
        gpucc_unmap(mapped->alias);
    gpucc_ranges_erase(exposed, mapped->device, mapped->device + (mapped->end - mapped->start));
    const struct mapped *owner = mapped->is_device_only ? NULL : gpucc_mapped_at(mapped->device);
    if (owner)
        gpucc_ranges_put(exposed, mapped->device, mapped->device + (mapped->end - mapped->start), (uintptr_t)owner);
    gpucc_mirror_at(mapped->start)->pins--;
    if (mapped->block.address)
        gpucc_block_release(mapped->block);
}

static void expose(struct mapped *mapped)
{
    struct ranges waiting = {0};
    for (struct range part = {.end = mapped->start};
         gpucc_ranges_next(&gpucc_state->separate.saved, &part, mapped->end);)
        gpucc_ranges_add(&waiting, part.start, part.end);
    gpucc_place(mapped->start, mapped->end, mapped->start / 16 * 16, false, "a mapped array");
    const uintptr_t device = mapped->device = mapped->start + gpucc_mirror_at(mapped->start)->shift;
    gpucc_lend_all(&waiting);
    gpucc_give_back(mapped->start, mapped->end);
    gpucc_ranges_clear(&waiting);
    settle_at(mapped, device);
    mapped->alias = map_onto(device, mapped->end - mapped->start, device);
    mapped->alias->is_permanent = true;
    gpucc_ranges_put(&gpucc_state->separate.exposed, device, mapped->alias->end, (uintptr_t)mapped);
}

static void *device_address_of(uintptr_t host)
{
    struct mapped *mapped = gpucc_mapped_at(host);
    if (mapped && !mapped->device)
        expose(mapped);
    return mapped ? gpucc_pointer(mapped->device + (host - mapped->start)) : NULL;
}

void *gpucc_expose_mapped(const void *host)
{
    if (!gpucc_lock_for_routine())
        return gpucc_pointer((uintptr_t)host);
    void *device = device_address_of((uintptr_t)host);
    gpucc_unlock();
    return device;
}

void *gpucc_device_address(gpucc_scope *scope, const char *name, const volatile void *pointer)
{
    void *device = NULL;
    if (scope) {
        gpucc_lock(scope->site);
        device = device_address_of((uintptr_t)pointer);
        if (!device && pointer && name)
            gpucc_error("'%s' is not present on the device; name a section of it in an enclosing 'data' or an earlier "
                        "'enter data'",
                        name);
        if (!device)
            gpucc_host_access_object(pointer, GPUCC_READ | GPUCC_WRITE);
        gpucc_unlock();
    }
    return device ? device : gpucc_pointer((uintptr_t)pointer);
}

void *gpucc_host_address(const void *device)
{
    struct range entry;
    if (!gpucc_lock_for_routine())
        return gpucc_pointer((uintptr_t)device);
    const struct mapped *mapped = gpucc_ranges_find(&gpucc_state->separate.exposed, (uintptr_t)device, &entry)
                                      ? gpucc_pointer(entry.value)
                                      : NULL;
    void *host =
        mapped && !mapped->is_device_only ? gpucc_pointer(mapped->start + ((uintptr_t)device - mapped->device)) : NULL;
    gpucc_unlock();
    return host;
}

/* The driver is loaded by now, and knows the extent of each allocation, whoever made it. */
static bool find_allocation(uintptr_t address, uintptr_t *start, size_t *size)
{
    int (*address_range)(unsigned long long *, size_t *, unsigned long long) = NULL;
    void *driver = gpucc_state->backend->emulated ? NULL : gpucc_open_module("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    void *symbol = driver ? dlsym(driver, "cuMemGetAddressRange_v2") : NULL;
    unsigned long long base = 0;
    memcpy((void *)&address_range, (const void *)&symbol, sizeof symbol);
    const bool is_found = address_range && address_range(&base, size, address) == 0;
    *start = base;
    return is_found;
}

void gpucc_device_pointer(gpucc_scope *scope, const volatile void *pointer)
{
    uintptr_t start = 0;
    size_t size = 0;
    if (!scope || !pointer)
        return;
    gpucc_lock(scope->site);
    if (!gpucc_mapped_at((uintptr_t)pointer) && find_allocation((uintptr_t)pointer, &start, &size) &&
        !gpucc_ranges_overlap(&gpucc_state->separate.mapped, start, start + size)) {
        map_onto(start, size, start)->scopes = 1;
        APPEND(scope->mapped_sections, (struct section){start, start + size, GPUCC_DELETE});
    }
    gpucc_unlock();
}

void *gpucc_allocate_on_device(size_t size)
{
    if (!gpucc_lock_for_routine())
        return malloc(size);
    const struct block block = size ? gpucc_block_try(size) : (struct block){0};
    if (block.address) {
        struct mapped *mapped = map_onto((uintptr_t)block.address, size, (uintptr_t)block.address);
        mapped->block = block;
        mapped->is_permanent = true;
    }
    gpucc_unlock();
    return block.address;
}

void gpucc_free_on_device(void *device)
{
    if (!gpucc_lock_for_routine()) {
        free(device);
        return;
    }
    struct mapped *mapped = gpucc_mapped_at((uintptr_t)device);
    if (device && (!mapped || mapped->block.address != device))
        gpucc_error("%p is freed, but is no block that was allocated on the device", device);
    if (mapped)
        gpucc_unmap(mapped);
    gpucc_unlock();
}

bool gpucc_associate(const void *host, const void *device, size_t size)
{
    const uintptr_t start = (uintptr_t)host;
    if (!gpucc_lock_for_routine())
        return true;
    const bool is_free =
        host && device && size && !gpucc_ranges_overlap(&gpucc_state->separate.mapped, start, start + size);
    if (is_free)
        map_onto(start, size, (uintptr_t)device)->is_permanent = true;
    gpucc_unlock();
    return is_free;
}

bool gpucc_disassociate(const void *host)
{
    if (!gpucc_lock_for_routine())
        return true;
    struct mapped *mapped = gpucc_mapped_at((uintptr_t)host);
    const bool was_associated = mapped && mapped->device && !mapped->alias && !mapped->is_device_only;
    if (was_associated)
        gpucc_unmap(mapped);
    gpucc_unlock();
    return was_associated;
}

void gpucc_copy_between(void *to, bool to_device, const void *from, bool from_device, size_t size)
{
    if (!from_device)
        gpucc_host_access(from, GPUCC_READ, 0, (gpucc_index)size);
    if (!to_device)
        gpucc_host_access(to, GPUCC_OVERWRITE, 0, (gpucc_index)size);
    if ((!to_device && !from_device) || !gpucc_lock_for_routine()) {
        memmove(to, from, size);
        return;
    }
    if (to_device && from_device)
        gpucc_check(gpucc_state->backend->copy_on_device(to, from, size), "copy on the device");
    else if (to_device)
        gpucc_copy_in(to, from, size, "a block");
    else
        gpucc_copy_out(to, from, size, "a block");
    gpucc_unlock();
}
