/* Translates pointers between the host's addresses and the device's.
 *
 * A slot is patched in the device's copy alone. The table remembers each patch, so a structure that stays on the
 * device costs no copy until a target moves, and the host's pointer is never overwritten. */
#include "region.h"

#include "host_memory.h"
#include "table.h"

#include <string.h>

static bool of_this_region(const struct mirror *mirror)
{
    return mirror && mirror->region == gpucc_state->table.region;
}

bool gpucc_shift_near(uintptr_t pointer, uintptr_t *shift)
{
    const struct mirror *mirror = gpucc_mirror_at(pointer);
    if (!of_this_region(mirror))
        mirror = gpucc_mirror_at(pointer - 1);
    if (!pointer || !of_this_region(mirror))
        return false;
    *shift = mirror->shift;
    return true;
}

static void want(struct ranges *wanted, uintptr_t slot, uintptr_t value)
{
    gpucc_ranges_put(wanted, slot, slot + sizeof(void *), value);
}

/* Where two links name one slot, the one that follows it wins; an attached array wins over both. */
static void list_patches(gpucc_region *region, struct ranges *wanted)
{
    for (size_t i = 0; i < region->slots.count; i++) {
        const struct slot *slot = &region->slots.items[i];
        uintptr_t shift = 0;
        /* One that is only compared or copied must still agree with the kernel's other pointers. */
        if (!slot->target && (gpucc_shift_near(slot->value, &shift) || slot->stored))
            want(wanted, slot->address, slot->value + shift);
    }
    for (size_t i = 0; i < region->slots.count; i++) {
        const struct slot *slot = &region->slots.items[i];
        if (slot->target)
            want(wanted, slot->address, slot->value + gpucc_mirror_at(slot->target)->shift);
    }
    for (size_t i = 0; i < region->attachments.count; i++) {
        const struct attachment *attachment = &region->attachments.items[i];
        if (gpucc_ranges_cover(&region->used, attachment->slot, attachment->slot + sizeof(void *)))
            want(wanted, attachment->slot, (uintptr_t)gpucc_device(attachment->array));
    }
}

static bool has_patch(struct ranges *patches, struct range slot)
{
    struct range found;
    return gpucc_ranges_find(patches, slot.start, &found) && memcmp(&found, &slot, sizeof slot) == 0;
}

void gpucc_patch_slots(gpucc_region *region, struct ranges *upload)
{
    struct ranges *patches = &gpucc_state->bank->patches, wanted = {0};
    list_patches(region, &wanted);
    for (struct range used = {0}; !gpucc_ranges_empty(patches) && gpucc_ranges_each(&region->used, &used);)
        for (struct range piece = {.end = used.start}; gpucc_ranges_next(patches, &piece, used.end);) {
            struct range slot = piece;
            gpucc_ranges_find(patches, piece.start, &slot);
            if (!has_patch(&wanted, slot)) {
                gpucc_ranges_erase(patches, slot.start, slot.end);
                gpucc_ranges_add(upload, slot.start, slot.end);
            }
        }
    /* Scans of an arena at different phases may cut one another's slots. */
    for (struct range slot = {0}; gpucc_ranges_each(&wanted, &slot);)
        if (slot.end - slot.start == sizeof(void *) && !has_patch(patches, slot)) {
            gpucc_ranges_put(patches, slot.start, slot.end, slot.value);
            gpucc_ranges_add(upload, slot.start, slot.end);
        }
    gpucc_ranges_clear(&wanted);
}

static bool find_on_device(gpucc_region *region, uintptr_t device, uintptr_t *shift)
{
    struct range entry;
    if (gpucc_ranges_empty(&region->device_view))
        for (const struct mirror *mirror = gpucc_state->bank->newest; of_this_region(mirror); mirror = mirror->older)
            gpucc_ranges_put(&region->device_view, mirror->start + mirror->shift, mirror->end + mirror->shift,
                             mirror->shift);
    if (!gpucc_ranges_find(&region->device_view, device, &entry))
        return false;
    *shift = entry.value;
    return true;
}

uintptr_t gpucc_host_pointer(gpucc_region *region, uintptr_t device, size_t target_size)
{
    uintptr_t shift = 0;
    if (!device || find_on_device(region, device, &shift) || find_on_device(region, device - 1, &shift))
        return device - shift;
    for (const gpucc_array *array = region->arrays; array; array = array->next)
        if (device == (uintptr_t)gpucc_device(array))
            return array->pointer;
    if (target_size > 0 && find_on_device(region, device + target_size, &shift))
        return device - shift;
    for (const gpucc_array *array = region->arrays; array; array = array->next)
        if (array->start < array->end && device + array->element_size == array->start + array->shift)
            return device - array->shift;
    return device;
}

struct stored_slots {
    gpucc_region *region;
    struct ranges index; /* to positions in region->slots */
};

static void store_pointer(gpucc_region *region, const struct slot *slot, uintptr_t device)
{
    struct ranges *patches = &gpucc_state->bank->patches;
    struct range patch;
    uintptr_t host, shift = 0;
    if (!gpucc_ranges_find(patches, slot->address, &patch) || patch.start != slot->address)
        return;
    if (device != patch.value)
        host = gpucc_host_pointer(region, device, slot->target_size);
    else if (!slot->coarse && device == slot->value && find_on_device(region, device, &shift))
        host = device - shift; /* uninitialised memory happened to hold the very address that was stored */
    else
        return;
    memcpy(gpucc_pointer(slot->address), &host, sizeof host);
    gpucc_ranges_put(patches, patch.start, patch.end, device);
}

static void receive_pointers(struct mirror *mirror, struct range piece, const unsigned char *bytes, void *context)
{
    struct stored_slots *stored = context;
    (void)mirror;
    for (struct range slot = {.end = piece.start}; gpucc_ranges_next(&stored->index, &slot, piece.end);)
        if (slot.end - slot.start == sizeof(void *))
            store_pointer(stored->region, &stored->region->slots.items[slot.value],
                          gpucc_read_word(bytes + (slot.start - piece.start)));
}

void gpucc_fetch_stored_pointers(gpucc_region *region)
{
    struct stored_slots stored = {.region = region};
    struct ranges bytes = {0};
    for (size_t i = 0; i < region->slots.count; i++)
        if (region->slots.items[i].stored)
            want(&stored.index, region->slots.items[i].address, i);
    gpucc_ranges_add_all(&bytes, &stored.index);
    gpucc_fetch(&bytes, receive_pointers, &stored);
    gpucc_ranges_erase_all(&gpucc_state->table.stale, &bytes);
    gpucc_ranges_clear(&bytes);
    gpucc_ranges_clear(&stored.index);
}
