/* What the runtime's tests share. They make the calls that generated code makes, on the emulator's memory; a "kernel"
 * is plain C that works on the device pointers. */
#ifndef RUNTIME_SUPPORT_H
#define RUNTIME_SUPPORT_H

/* A test that needs the tracker defines TRACKED. RUN lines that link one of its archives define TRACKER_LINKED. */
#if defined TRACKED && !defined TRACKER_LINKED
#ifdef __SANITIZE_ADDRESS__
#include "runtime/track_asan.c" // NOLINT(bugprone-suspicious-include)
#else
#include "runtime/track.c" // NOLINT(bugprone-suspicious-include)
#endif
#endif

#include "runtime/include/gpucc.h"
#include "runtime/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)

static inline void check(bool holds, const char *condition, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
        abort();
    }
}

static gpucc_site site = {&gpucc_emu_backend, "user.c", 12};

static inline gpucc_region *begin(bool keep)
{
    if (keep)
        gpucc_keep();
    gpucc_region *region = gpucc_begin(&site);
    CHECK(region != NULL);
    return region;
}

static inline gpucc_array *use(gpucc_region *region, const int *pointer, unsigned how, gpucc_index first,
                               gpucc_index end)
{
    gpucc_array *array = gpucc_declare(region, "a", pointer, sizeof *pointer);
    gpucc_access(array, how, first, end);
    return array;
}

/* A whole loop: a[i] += 1 for i in [first, end). */
static inline void increment(bool keep, int *a, int first, int end)
{
    gpucc_region *region = begin(keep);
    const gpucc_array *array = use(region, a, GPUCC_READ | GPUCC_WRITE, first, end);
    gpucc_upload(region);
    gpucc_launching(region, "increment", end - first);
    int *device = gpucc_device(array);
    for (int i = first; i < end; i++)
        device[i]++;
    gpucc_launched(region);
    gpucc_end(region);
}

static inline int *count_up(int *a, int n)
{
    CHECK(a != NULL);
    for (int i = 0; i < n; i++)
        a[i] = i;
    return a;
}

static inline int *new_ints(int n)
{
    return count_up(malloc((size_t)n * sizeof(int)), n);
}

static inline bool counts_from(const int *a, int n, int first)
{
    for (int i = 0; i < n; i++)
        if (a[i] != first + i)
            return false;
    return true;
}

struct traffic {
    unsigned long long in, out, copies;
};

/* Since the last call. */
static inline struct traffic traffic(void)
{
    static struct traffic seen;
    const struct traffic before = seen;
    seen = (struct traffic){gpucc_state->bytes_to_device, gpucc_state->bytes_to_host, gpucc_state->copies};
    return (struct traffic){seen.in - before.in, seen.out - before.out, seen.copies - before.copies};
}

static inline bool moved(unsigned long long in, unsigned long long out)
{
    const struct traffic since = traffic();
    if (since.in != in || since.out != out)
        fprintf(stderr, "%llu bytes went in and %llu came out\n", since.in, since.out);
    return since.in == in && since.out == out;
}

static inline bool table_is_empty(void)
{
    const struct table *table = &gpucc_state->table;
    EACH_BANK (bank)
        if (bank->mirrors.root || bank->held.root || bank->shadowed.root || bank->patches.root)
            return false;
    return !gpucc_holds_data() && !table->current.root && !table->stale.root && !table->kept.root &&
           !table->writable.root && !table->files.root && !table->sections.root && !table->created.root &&
           !table->copied_out.root && !table->owed.root;
}

/* Runs one case, which must leave nothing behind. */
static inline void run(void (*test)(void))
{
    traffic();
    test();
    gpucc_host_unknown();
    CHECK(table_is_empty());
}

static uint64_t random_state = 1;

static inline int random_below(int limit)
{
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((random_state >> 33) % (unsigned)limit);
}

#endif
