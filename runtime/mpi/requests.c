/* The buffers of requests. A kernel that runs between a receive's start and its end may take the buffer's old bytes to
 * the device along with those around them, so the buffer is touched again by each call that names the request. */
#include "calls.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1021 };

struct request {
    Word handle;
    struct buffers buffers;
    Word slot; /* where the call that is under way has the handle, or 0 */
    struct request *next_in_bucket, *next_touched;
};

static struct request *buckets[BUCKETS];

extern const char ompi_request_null[] __attribute__((weak));

/* A handle is a pointer in Open MPI, and an int in MPICH. */
static size_t handle_size(void)
{
    return ompi_request_null ? sizeof(void *) : sizeof(int);
}

static Word handle_at(Word slot)
{
    Word handle = 0;
    memcpy(&handle, gpucc_pointer(slot), handle_size());
    return handle;
}

void gpucc_mpi_add_writer(const struct buffers *buffers)
{
    gpucc_lock(NULL);
    gpucc_state->mpi_writers++;
    if (buffers->unbounded)
        gpucc_ranges_add(&gpucc_state->mpi_buffers, 0, UINTPTR_MAX);
    for (size_t i = 0; i < buffers->count; i++)
        gpucc_ranges_add(&gpucc_state->mpi_buffers, buffers->items[i].start, buffers->items[i].end);
    gpucc_unlock();
}

void gpucc_mpi_drop_writer(void)
{
    gpucc_lock(NULL);
    if (--gpucc_state->mpi_writers == 0)
        gpucc_ranges_clear(&gpucc_state->mpi_buffers);
    gpucc_unlock();
}

void gpucc_mpi_add_request(Word slot, struct buffers buffers)
{
    gpucc_lock(NULL);
    struct request *request = gpucc_allocate(sizeof *request), **bucket = &buckets[handle_at(slot) % BUCKETS];
    *request = (struct request){handle_at(slot), buffers, .next_in_bucket = *bucket};
    *bucket = request;
    gpucc_mpi_add_writer(&buffers);
    gpucc_unlock();
}

struct request *gpucc_mpi_touch_requests(Word slots, int count)
{
    struct request *touched = NULL;
    gpucc_lock(NULL);
    for (Word slot = slots; slots && count-- > 0; slot += handle_size()) {
        const Word handle = handle_at(slot);
        for (struct request *request = buckets[handle % BUCKETS]; request; request = request->next_in_bucket) {
            if (request->handle != handle)
                continue;
            gpucc_mpi_touch(&request->buffers);
            if (request->slot) /* Requests that were complete from the start may share a handle. */
                continue;
            request->slot = slot;
            request->next_touched = touched;
            touched = request;
        }
    }
    gpucc_unlock();
    return touched;
}

static void drop(struct request *request)
{
    struct request **link = &buckets[request->handle % BUCKETS];
    while (*link != request)
        link = &(*link)->next_in_bucket;
    *link = request->next_in_bucket;
    free(request);
    gpucc_mpi_drop_writer();
}

/* MPI puts MPI_REQUEST_NULL in the place of a request that is no more. */
void gpucc_mpi_drop_finished(struct request *touched)
{
    if (!touched)
        return;
    gpucc_lock(NULL);
    for (struct request *next; touched; touched = next) {
        next = touched->next_touched;
        if (handle_at(touched->slot) == touched->handle)
            touched->slot = 0;
        else
            drop(touched);
    }
    gpucc_unlock();
}
