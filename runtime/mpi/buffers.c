/* Works out the bytes that an MPI call's buffers span, and makes the host's copy of them current. */
#include "calls.h"

#include <stddef.h>
#include <string.h>

int PMPI_Comm_rank(Word communicator, int *rank);
int PMPI_Comm_size(Word communicator, int *size);
int PMPI_Comm_test_inter(Word communicator, int *is_inter);
int PMPI_Type_get_extent(Word type, ptrdiff_t *lower, ptrdiff_t *extent);
int PMPI_Type_get_true_extent(Word type, ptrdiff_t *lower, ptrdiff_t *extent);

/* MPI_IN_PLACE is 1 in Open MPI, and -1 in MPICH. */
static bool is_in_place(Word buffer)
{
    return buffer == 1 || buffer == UINTPTR_MAX;
}

static Word argument(const struct call *call, const char *role)
{
    return call->arguments[role - call->roles];
}

/* A kernel may have computed the counts. */
static const int *read_ints(Word array, int count)
{
    gpucc_host_access(gpucc_pointer(array), GPUCC_READ, 0, count * (gpucc_index)sizeof(int));
    return gpucc_pointer(array);
}

struct elements {
    gpucc_index first, end;
};

static struct elements displaced_elements(const int *counts, const int *displacements, int ranks)
{
    struct elements hull = {INTPTR_MAX, INTPTR_MIN};
    for (int rank = 0; rank < ranks; rank++) {
        const gpucc_index first = displacements[rank], end = first + counts[rank];
        if (first < end)
            hull = (struct elements){first < hull.first ? first : hull.first, end > hull.end ? end : hull.end};
    }
    return hull;
}

static struct elements count_elements(const struct call *call, const char *role, int ranks)
{
    const Word count = argument(call, role);
    if (*role == 'v')
        return displaced_elements(read_ints(count, ranks), read_ints(argument(call, role + 1), ranks), ranks);
    if (*role != 'V')
        return (struct elements){0, (gpucc_index)(int)count * (*role == 'N' ? ranks : 1)};
    struct elements all = {0};
    const int *counts = read_ints(count, ranks);
    for (int rank = 0; rank < ranks; rank++)
        all.end += counts[rank];
    return all;
}

/* From the first byte to the last, with any gaps. MPI_BOTTOM is 0, so its absolute addresses need no care. */
static void add_buffer(struct buffers *buffers, const struct call *call, const char *role, unsigned how, int ranks)
{
    const char *count = strpbrk(role, "nNvVs");
    const struct elements elements = count_elements(call, count, ranks);
    if (elements.first >= elements.end)
        return;
    ptrdiff_t lower = 0, step = 1, size = 1;
    if (*count != 's') {
        const Word type = argument(call, strchr(count, 't'));
        PMPI_Type_get_extent(type, &lower, &step);
        PMPI_Type_get_true_extent(type, &lower, &size);
    }
    const uintptr_t origin = argument(call, role) + (uintptr_t)lower;
    const uintptr_t first = origin + (uintptr_t)elements.first * (uintptr_t)step;
    const uintptr_t last = origin + (uintptr_t)(elements.end - 1) * (uintptr_t)step;
    buffers->items[buffers->count++] =
        (struct buffer){step < 0 ? last : first, (step < 0 ? first : last) + (uintptr_t)size, how};
}

struct buffers gpucc_mpi_find_buffers(const struct call *call)
{
    const char *communicator = strchr(call->roles, 'c'), *root = strchr(call->roles, '@');
    int is_inter = 0, rank = 0, ranks = 1;
    if (communicator) {
        PMPI_Comm_test_inter(argument(call, communicator), &is_inter);
        PMPI_Comm_rank(argument(call, communicator), &rank);
        PMPI_Comm_size(argument(call, communicator), &ranks);
    }
    if (is_inter || strchr(call->roles, '?'))
        return (struct buffers){.unbounded = call->name};

    const bool is_root = root && (int)argument(call, root) == rank;
    struct buffers buffers = {0};
    for (const char *role = call->roles; *role; role++) {
        if (!strchr(is_root ? "rwbRW" : "rwb", *role) || is_in_place(argument(call, role)))
            continue;
        const bool only_reads = *role == 'r' || *role == 'R' || (*role == 'b' && is_root);
        add_buffer(&buffers, call, role, only_reads ? GPUCC_READ : GPUCC_WRITE, ranks);
    }
    return buffers;
}

static void touch_everything(const char *name)
{
    static bool has_warned;
    gpucc_lock(NULL);
    if (!has_warned && !gpucc_ranges_empty(&gpucc_state->table.resident)) {
        has_warned = true;
        gpucc_state->site = NULL;
        gpucc_warning("cannot tell which memory %s touches, so every array leaves the GPU for it", name);
    }
    gpucc_host_touches_all(GPUCC_WRITE);
    gpucc_unlock();
}

void gpucc_mpi_touch(const struct buffers *buffers)
{
    if (buffers->unbounded && gpucc_holds_data())
        touch_everything(buffers->unbounded);
    for (const struct buffer *buffer = buffers->items; buffer < buffers->items + buffers->count; buffer++)
        gpucc_host_access(gpucc_pointer(buffer->start), buffer->how, 0, (gpucc_index)(buffer->end - buffer->start));
}
