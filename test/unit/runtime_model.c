// Random kernels, host accesses and directives on one buffer, against a copy that the host alone changes.
// The arguments are the first seed and the number of seeds.
// RUN: %build/test/unit/runtime_model 100 20 cached
// RUN: env GPUCC_MEMORY_LIMIT=40K %build/test/unit/runtime_model 200 20
// RUN: %if valgrind %{ valgrind -q --error-exitcode=1 %build/test/unit/runtime_model 300 3 %}
#include "runtime_support.h"

#include <unistd.h>

enum { SIZE = 6000, STEPS = 400, MAX_ARRAYS = 3, MAX_DEPTH = 4 };

static int *memory, model[SIZE];

struct slice {
    int first, end;
};

static struct slice random_slice(void)
{
    static const int longest[] = {3, 12, 100, 1500};
    const int length = 1 + random_below(longest[random_below(4)]), first = random_below(SIZE - length);
    return (struct slice){first, first + length};
}

static void check_slice(struct slice slice)
{
    CHECK(memcmp(memory + slice.first, model + slice.first, (size_t)(slice.end - slice.first) * sizeof(int)) == 0);
}

static void announce(unsigned how, struct slice slice)
{
    gpucc_host_access(memory, how, slice.first * (gpucc_index)sizeof(int), slice.end * (gpucc_index)sizeof(int));
}

static void change(int *values, unsigned how, struct slice slice)
{
    for (int i = slice.first; i < slice.end; i++)
        if ((how & GPUCC_OVERWRITE) || ((how & GPUCC_WRITE) && random_below(3) == 0))
            values[i] = model[i] = random_below(1 << 30);
}

static unsigned random_access(void)
{
    static const unsigned kinds[] = {GPUCC_READ, GPUCC_WRITE, GPUCC_OVERWRITE, GPUCC_READ | GPUCC_WRITE,
                                     GPUCC_READ | GPUCC_OVERWRITE};
    return kinds[random_below(5)];
}

static void kernel(void)
{
    gpucc_region *region = begin(random_below(8) > 0);
    const gpucc_array *arrays[MAX_ARRAYS];
    struct slice slices[MAX_ARRAYS];
    unsigned hows[MAX_ARRAYS];
    const int count = 1 + random_below(MAX_ARRAYS), base = random_below(SIZE);
    for (int k = 0; k < count; k++) {
        slices[k] = random_slice();
        hows[k] = random_access();
        arrays[k] = use(region, memory + base, hows[k], slices[k].first - base, slices[k].end - base);
    }
    gpucc_upload(region);
    if (random_below(40) == 0) {
        gpucc_decline(region, "the test says so");
        check_slice((struct slice){0, SIZE});
        change(memory, GPUCC_WRITE, (struct slice){0, SIZE});
        return;
    }
    for (int k = 0; k < count; k++) {
        const int *device = gpucc_device(arrays[k]);
        CHECK(gpucc_first(arrays[k]) <= slices[k].first - base && gpucc_limit(arrays[k]) >= slices[k].end - base);
        CHECK(((uintptr_t)device - (uintptr_t)(memory + base)) % 16 == 0);
        for (int i = slices[k].first; i < slices[k].end && (hows[k] & GPUCC_READ); i++)
            CHECK(device[i - base] == model[i]);
    }
    for (int k = 0; k < count; k++)
        change((int *)gpucc_device(arrays[k]) - base, hows[k], slices[k]);
    gpucc_end(region);
}

static void host_access(void)
{
    const struct slice slice = random_slice();
    const unsigned how = random_access();
    announce(how, slice);
    if (how & GPUCC_READ)
        check_slice(slice);
    change(memory, how, slice);
}

static void many_small_writes(void)
{
    const struct slice slice = random_slice();
    for (int i = slice.first; i < slice.end; i += 1 + random_below(9)) {
        announce(GPUCC_OVERWRITE, (struct slice){i, i + 1});
        change(memory, GPUCC_OVERWRITE, (struct slice){i, i + 1});
    }
}

static gpucc_scope *open_with(gpucc_directive directive, gpucc_clause clause, struct slice slice)
{
    gpucc_scope *scope = gpucc_open(&site, directive, 1);
    gpucc_section(scope, clause, "memory", memory, slice.first, slice.end - slice.first, sizeof(int));
    return scope;
}

static void stand_alone(gpucc_directive directive, gpucc_clause clause, struct slice slice)
{
    gpucc_scope *scope = open_with(directive, clause, slice);
    gpucc_close(&scope);
}

/* What code that gpu-cc cannot see has to do. */
static void unseen_access(void)
{
    const struct slice slice = random_slice();
    gpucc_host_unknown();
    stand_alone(GPUCC_UPDATE, GPUCC_UPDATE_HOST, slice);
    check_slice(slice);
    change(memory, GPUCC_WRITE, slice);
    stand_alone(GPUCC_UPDATE, GPUCC_UPDATE_DEVICE, slice);
}

static void program(int steps, int depth)
{
    while (steps-- > 0) {
        const int choice = random_below(20);
        const struct slice slice = random_slice();
        if (choice < 8) {
            kernel();
        } else if (choice < 13) {
            host_access();
        } else if (choice == 13) {
            many_small_writes();
        } else if (choice == 14) {
            unseen_access();
        } else if (choice == 15) {
            gpucc_scope *scope = open_with(GPUCC_CLAUSES, random_below(2) ? GPUCC_COPY : GPUCC_COPYOUT, slice);
            kernel();
            gpucc_close(&scope);
        } else if (depth < MAX_DEPTH) {
            const int inner = random_below(steps / 4 + 1);
            gpucc_scope *scope = open_with(choice == 16 ? GPUCC_ENTER_DATA : GPUCC_DATA, GPUCC_COPY, slice);
            if (choice == 16)
                gpucc_close(&scope);
            program(inner, depth + 1);
            gpucc_close(&scope);
            if (choice == 16)
                stand_alone(GPUCC_EXIT_DATA, GPUCC_COPYOUT, slice);
            steps -= inner;
        }
    }
}

static void *idle(void *unused)
{
    pause();
    return unused;
}

int main(int argc, char **argv)
{
    const long first_seed = argc > 2 ? strtol(argv[1], NULL, 10) : 1, seeds = argc > 2 ? strtol(argv[2], NULL, 10) : 40;
    static gpucc_backend with_cache;
    if (argc > 3) { // blocks are rounded and cached, as on a GPU
        with_cache = gpucc_emu_backend;
        with_cache.emulated = false;
        site.backend = &with_cache;
    }
    memory = new_ints(SIZE);
    count_up(model, SIZE);

    pthread_t thread;
    for (long seed = first_seed; seed < first_seed + seeds; seed++) {
        if (seed == first_seed + seeds / 2) // from now on, only changed bytes come back
            CHECK(pthread_create(&thread, NULL, idle, NULL) == 0);
        random_state = (uint64_t)seed;
        program(STEPS, 0);
        gpucc_host_unknown();
        check_slice((struct slice){0, SIZE});
        CHECK(table_is_empty() && gpucc_state->devices[0].bytes_in_use == 0);
    }
    CHECK(gpucc_state->peak_bytes <= gpucc_state->memory_limit);
    free(memory);
    return 0;
}
