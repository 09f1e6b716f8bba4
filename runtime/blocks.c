/* Device memory, with a cache of free blocks: cudaMalloc and cudaFree cost far more than a launch.
 *
 * Work on the device runs in order, so a block may be handed out again while its last kernel is still running. */
#include "device.h"

#include <string.h>

enum { MAX_CACHED_BLOCKS = 64, ALWAYS_CACHED_BYTES = 64 << 20 };

static void free_on_device(struct block block)
{
    gpucc_check(gpucc_state->backend->release(block.address), "free device memory");
}

static struct block take_cached(struct device *device, size_t index)
{
    struct block *slot = &device->cached_blocks.items[index];
    const struct block block = *slot;
    memmove(slot, slot + 1, (--device->cached_blocks.count - index) * sizeof *slot);
    device->bytes_cached -= block.size;
    return block;
}

/* The newest of the smallest blocks that waste little. Under a limit, the loop's other arrays may need that room. */
static struct block reuse(struct device *device, size_t size)
{
    const struct block *blocks = device->cached_blocks.items;
    const size_t waste = size / (gpucc_state->memory_limit == SIZE_MAX ? 8 : 32);
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < device->cached_blocks.count; i++)
        if (blocks[i].size >= size && blocks[i].size - size <= waste &&
            (best == SIZE_MAX || blocks[i].size <= blocks[best].size))
            best = i;
    return best == SIZE_MAX ? (struct block){0} : take_cached(device, best);
}

static struct block allocate(struct device *device, size_t size)
{
    struct state *state = gpucc_state;
    /* Leave the device's memory to other libraries rather than hoard more than was ever needed at once. */
    while (device->bytes_cached > gpucc_max(state->peak_bytes, ALWAYS_CACHED_BYTES))
        free_on_device(take_cached(device, 0));
    for (;;) {
        if (size <= state->memory_limit - device->bytes_in_use - device->bytes_cached) {
            void *address = NULL;
            const int error = state->backend->allocate(&address, size);
            if (error != GPUCC_OUT_OF_MEMORY) {
                gpucc_check(error, "allocate device memory");
                return (struct block){address, size, device};
            }
        }
        if (device->cached_blocks.count == 0)
            return (struct block){0};
        free_on_device(take_cached(device, 0));
    }
}

struct block gpucc_block_try(size_t size)
{
    struct state *state = gpucc_state;
    struct device *device = state->bank->device;
    if (size > PTRDIFF_MAX)
        return (struct block){0};
    size = gpucc_max(size, 1);
    if (!state->backend->emulated)
        size = (size + GPUCC_DEVICE_ALIGNMENT - 1) / GPUCC_DEVICE_ALIGNMENT * GPUCC_DEVICE_ALIGNMENT;
    struct block block = reuse(device, size);
    if (!block.address)
        block = allocate(device, size);
    device->bytes_in_use += block.size;
    state->peak_bytes = gpucc_max(state->peak_bytes, device->bytes_in_use);
    return block;
}

struct block gpucc_host_block(const char *name, size_t size)
{
    void *address = NULL;
    const int error = gpucc_state->backend->allocate_mapped(&address, size);
    if (error)
        gpucc_error("'%s' does not fit on the device, and the host cannot pin %zu bytes for it: %s", name, size,
                    gpucc_state->backend->error_text(error));
    return (struct block){address, size, NULL};
}

void gpucc_block_release(struct block block)
{
    struct device *device = block.device;
    if (!device) {
        gpucc_check(gpucc_state->backend->release_mapped(block.address), "free pinned memory");
        return;
    }
    device->bytes_in_use -= block.size;
    if (gpucc_state->backend->emulated) {
        free_on_device(block);
        return;
    }
    if (device->cached_blocks.count == MAX_CACHED_BLOCKS)
        free_on_device(take_cached(device, 0));
    APPEND(device->cached_blocks, block);
    device->bytes_cached += block.size;
}
