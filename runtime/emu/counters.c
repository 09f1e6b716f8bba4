/* Counts what a GPU's memory would make of a kernel's loads and stores.
 *
 * A GPU runs an instruction for a warp's lanes at once, and the emulator runs lane after lane. So the addresses are
 * listed until another warp has its turn, and each lane's nth use of an instruction is taken as one request. */
#include "../profile_records.h"
#include "../region.h"

#include <link.h>
#include <string.h>

#pragma GCC visibility push(hidden)
#include "../include/gpucc_emu_scheduler.h"
#pragma GCC visibility pop

enum { LANES = GPUCC_EMU_WARP_SIZE, SECTOR = 32, BANKS = 32, BANK_WIDTH = 4, BUCKETS = 4096 };

/* An instruction that reaches both kinds of memory, or runs in several kernels, has one of these for each. */
struct instruction {
    size_t record, size;
    LIST(uintptr_t) addresses[LANES];
    size_t requests; /* the length of the longest list */
    struct instruction *next_in_bucket, *next_used;
};

static struct {
    size_t kernel;
    const void *static_shared;
    size_t static_shared_size, dynamic_shared_size;
    gpucc_emu_xyz block;
    unsigned warp;
    struct instruction *buckets[BUCKETS], *used;
} counter;

/* Set while a kernel runs. Other threads may be in launchers meanwhile, which have the same hooks. */
static _Thread_local struct profile *profile;

/* The units of memory that sorted accesses of one size touch. With `banks`, each is also counted in its bank. */
static size_t count_units(const uintptr_t *addresses, size_t count, size_t size, size_t unit, size_t *banks)
{
    size_t units = 0;
    uintptr_t next = 0;
    for (size_t i = 0; i < count; i++) {
        const uintptr_t first = gpucc_max(next, addresses[i] / unit);
        next = (addresses[i] + size - 1) / unit + 1;
        units += next - first;
        for (uintptr_t at = first; banks && at < next; at++)
            banks[at % BANKS]++;
    }
    return units;
}

static void count_request(struct access_record *record, const uintptr_t *addresses, size_t count, size_t size)
{
    record->requests++;
    if (!record->is_shared) {
        record->transactions += count_units(addresses, count, size, SECTOR, NULL);
        record->least += (count_units(addresses, count, size, 1, NULL) + SECTOR - 1) / SECTOR;
        return;
    }
    /* A bank gives one word in a pass, to all the lanes that want it. */
    size_t banks[BANKS] = {0}, passes = 0;
    record->least += (count_units(addresses, count, size, BANK_WIDTH, banks) + BANKS - 1) / BANKS;
    for (size_t bank = 0; bank < BANKS; bank++)
        passes = gpucc_max(passes, banks[bank]);
    record->transactions += passes;
}

/* Insertion suits them, as they are few and mostly in order. */
static size_t sorted_addresses(const struct instruction *instruction, size_t request, uintptr_t *addresses)
{
    size_t count = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        if (request >= instruction->addresses[lane].count)
            continue;
        const uintptr_t address = instruction->addresses[lane].items[request];
        size_t at = count++;
        for (; at > 0 && addresses[at - 1] > address; at--)
            addresses[at] = addresses[at - 1];
        addresses[at] = address;
    }
    return count;
}

static void finish_warp(void)
{
    for (; counter.used; counter.used = counter.used->next_used) {
        struct instruction *instruction = counter.used;
        for (size_t request = 0; request < instruction->requests; request++) {
            uintptr_t addresses[LANES];
            const size_t count = sorted_addresses(instruction, request, addresses);
            count_request(&profile->accesses.items[instruction->record], addresses, count, instruction->size);
        }
        instruction->requests = 0;
        for (size_t lane = 0; lane < LANES; lane++)
            instruction->addresses[lane].count = 0;
    }
}

static const char *array_at(uintptr_t address)
{
    for (const gpucc_array *array = profile->launching->arrays; array; array = array->next)
        if (address - (array->running->start + array->running->shift) < array->running->end - array->running->start)
            return array->name;
    return "";
}

static struct instruction *find_instruction(uintptr_t code, uintptr_t address, size_t size, bool is_shared,
                                            bool is_store)
{
    struct instruction **bucket = &counter.buckets[code % BUCKETS];
    for (struct instruction *known = *bucket; known; known = known->next_in_bucket) {
        const struct access_record *record = &profile->accesses.items[known->record];
        if (record->instruction == code && record->kernel == counter.kernel && record->is_shared == is_shared &&
            known->size == size)
            return known;
    }
    APPEND(profile->accesses, (struct access_record){.kernel = counter.kernel,
                                                     .instruction = code,
                                                     .array = array_at(address),
                                                     .is_shared = is_shared,
                                                     .is_store = is_store});
    struct instruction *added = gpucc_allocate(sizeof *added);
    *added = (struct instruction){.record = profile->accesses.count - 1, .size = size, .next_in_bucket = *bucket};
    return *bucket = added;
}

static bool lies_in(const void *address, const void *start, size_t size)
{
    return (uintptr_t)address - (uintptr_t)start < size;
}

void gpucc_emu_count_access(const void *code, const void *address, size_t size, bool is_store)
{
    if (!profile || size == 0 || lies_in(address, &gpucc_emu, sizeof gpucc_emu))
        return;
    const bool is_shared = lies_in(address, counter.static_shared, counter.static_shared_size) ||
                           lies_in(address, gpucc_emu.dynamic_shared, counter.dynamic_shared_size);
    if (!is_shared && !gpucc_state->backend->is_device_memory(address))
        return;

    const gpucc_emu_xyz at = gpucc_emu.thread, shape = gpucc_emu.block_size;
    const unsigned thread = (at.z * shape.y + at.y) * shape.x + at.x;
    if (thread / LANES != counter.warp || memcmp(&counter.block, &gpucc_emu.block, sizeof counter.block) != 0) {
        finish_warp();
        counter.warp = thread / LANES;
        counter.block = gpucc_emu.block;
    }
    struct instruction *instruction = find_instruction((uintptr_t)code, (uintptr_t)address, size, is_shared, is_store);
    if (instruction->requests == 0) {
        instruction->next_used = counter.used;
        counter.used = instruction;
    }
    APPEND(instruction->addresses[thread % LANES], (uintptr_t)address);
    instruction->requests = gpucc_max(instruction->requests, instruction->addresses[thread % LANES].count);
}

/* The __shared__ variables are among this module's thread-local ones. */
static int find_static_shared(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_TLS && lies_in((const void *)&profile, module->dlpi_tls_data, segment->p_memsz)) {
            counter.static_shared = module->dlpi_tls_data;
            counter.static_shared_size = segment->p_memsz;
            return 1;
        }
    }
    return 0;
}

void gpucc_emu_run_counted(const gpucc_emu_launch *launch)
{
    struct profile *active = gpucc_active_profile();
    if (active && active->launching) {
        profile = active;
        dl_iterate_phdr(find_static_shared, NULL);
        counter.dynamic_shared_size = launch->dynamic_shared_bytes;
        counter.kernel = active->pending.items[active->pending.count - 1].kernel;
    }
    gpucc_emu_run(launch);
    finish_warp();
    profile = NULL;
}
