/* The devices after the first, which only a loop with a `devices` clause brings into use. */
#include "device.h"

static void find_devices(void)
{
    struct state *state = gpucc_state;
    const gpucc_backend *backend = state->backend;
    if (!backend->select)
        state->device_count = 1;
    for (size_t i = 1; i < state->device_count; i++)
        if (!backend->can_join(state->devices[i].ordinal))
            gpucc_error("GPUCC_DEVICES names device %d, which is missing, or of another kind than device %d",
                        state->devices[i].ordinal, state->devices[0].ordinal);
    if (!backend->select || backend->emulated || !state->takes_all_devices)
        return;
    for (int ordinal = 0; ordinal < MAX_DEVICES; ordinal++)
        if (ordinal != state->devices[0].ordinal && backend->can_join(ordinal))
            state->devices[state->device_count++].ordinal = ordinal;
}

size_t gpucc_count_devices(void)
{
    if (!gpucc_state->knows_devices)
        find_devices();
    gpucc_state->knows_devices = true;
    return gpucc_state->device_count;
}

struct bank *gpucc_bank_of(size_t device)
{
    struct bank *bank = &gpucc_state->devices[device].bank;
    if (!bank->device) {
        struct bank *before = gpucc_bank_of(device - 1);
        *bank = (struct bank){.device = &gpucc_state->devices[device], .next = before->next};
        before->next = bank;
    }
    return bank;
}

struct bank *gpucc_select(struct bank *bank)
{
    struct bank *before = gpucc_state->bank;
    gpucc_state->bank = bank;
    if (bank->device->ordinal != before->device->ordinal)
        gpucc_check(gpucc_state->backend->select(bank->device->ordinal), "select a device");
    return before;
}

size_t gpucc_capacity(void)
{
    const struct state *state = gpucc_state;
    const struct device *device = state->bank->device;
    size_t capacity = SIZE_MAX;
    if (state->backend->free_memory) {
        size_t names = 0; /* A GPU that is named twice has no more memory for that. */
        for (size_t i = 0; i < state->device_count; i++)
            names += state->devices[i].ordinal == device->ordinal && state->devices[i].bank.device;
        gpucc_check(state->backend->free_memory(&capacity), "ask for the device's free memory");
        /* The driver rounds each block up, and needs some memory for a kernel that it loads. */
        capacity = (capacity - capacity / 32) / gpucc_max(names, 1) + device->bytes_cached + device->bytes_in_use;
    }
    return gpucc_min(capacity, state->memory_limit) - device->tickets.size - device->journal.size;
}
