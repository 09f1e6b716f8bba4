/* Copies between the host and an NVIDIA GPU.
 *
 * Pageable memory copies at a fraction of the bus's speed, so a large copy goes through pinned buffers, a chunk at a
 * time. One core cannot keep the bus busy, so several threads share the chunks. Each has two buffers: it fills or
 * empties one while the other crosses the bus. They share one stream for each direction, as a change of stream or of
 * direction leaves the bus idle. The program's own memory is never pinned, as it may
 * be freed or remapped out of sight. */
#include "cuda_copies.h"

#include "cudart.h"
#include "state.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

/* Larger chunks were slower, and so were 12 workers, or 16 on 16 cores. */
enum { CHUNK_BYTES = 1 << 20, LEAST_BYTES_A_WORKER = 4 << 20, MOST_WORKERS = 14 };

struct batch {
    int ordinal;
    struct CUevent_st *after; /* NULL if it follows nothing */
    bool has_waited[2];       /* the stream of that direction has, for `after` */
    size_t bytes_left;
    unsigned error;
};

struct copy {
    struct batch *batch;
    char *to;
    const char *from;
    size_t size;
    bool goes_in;
    struct copy *next;
};

struct worker {
    bool prefers_in; /* so that both directions of the bus are at work */
    int ordinal;
    void *buffers;
    struct CUevent_st *crossed[MAX_DEVICES][2]; /* for each buffer */
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_news;
    struct copy *queues[2]; /* by `goes_in`, as are the streams */
    struct CUstream_st *streams[MAX_DEVICES][2];
    size_t bytes_queued, started, running;
    struct worker workers[MOST_WORKERS];
} pool = {
    .lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER, .has_news = PTHREAD_COND_INITIALIZER};

/* ---- A worker ---- */

static unsigned prepare(struct worker *worker, int ordinal)
{
    unsigned error = worker->ordinal == ordinal ? 0 : cudaSetDevice(ordinal);
    worker->ordinal = ordinal;
    if (!error && !worker->buffers)
        error = cudaMallocHost(&worker->buffers, (size_t)2 * CHUNK_BYTES);
    for (size_t i = 0; i < 2; i++)
        if (!error && !worker->crossed[ordinal][i])
            error = cudaEventCreateWithFlags(&worker->crossed[ordinal][i], CUDART_EVENT_DISABLE_TIMING);
    return error;
}

static unsigned start_crossing(struct worker *worker, const struct copy *chunk, size_t side)
{
    const struct batch *batch = chunk->batch;
    struct CUstream_st *stream = pool.streams[batch->ordinal][chunk->goes_in];
    unsigned error = prepare(worker, batch->ordinal);
    if (error)
        return error;
    char *pinned = (char *)worker->buffers + side * CHUNK_BYTES;
    if (chunk->goes_in)
        memcpy(pinned, chunk->from, chunk->size);
    error = cudaMemcpyAsync(chunk->goes_in ? chunk->to : pinned, chunk->goes_in ? pinned : chunk->from, chunk->size,
                            CUDART_BY_ADDRESS, stream);
    return error ? error : cudaEventRecord(worker->crossed[batch->ordinal][side], stream);
}

static unsigned finish_crossing(struct worker *worker, const struct copy *chunk, size_t side)
{
    const unsigned error = cudaEventSynchronize(worker->crossed[chunk->batch->ordinal][side]);
    if (!error && !chunk->goes_in)
        memcpy(chunk->to, (char *)worker->buffers + side * CHUNK_BYTES, chunk->size);
    return error;
}

/* Not sooner, or the chunks of earlier batches would wait too. This and the next two need the pool's lock. */
static void follow_work(struct batch *batch, bool goes_in)
{
    if (batch->after && !batch->has_waited[goes_in] && !batch->error)
        batch->error = cudaStreamWaitEvent(pool.streams[batch->ordinal][goes_in], batch->after, 0);
    batch->has_waited[goes_in] = true;
}

/* One of no size if there is none. */
static struct copy take_chunk(const struct worker *worker)
{
    struct copy **queue = &pool.queues[pool.queues[worker->prefers_in] ? worker->prefers_in : !worker->prefers_in];
    struct copy *copy = *queue;
    if (!copy)
        return (struct copy){0};
    follow_work(copy->batch, copy->goes_in);
    struct copy chunk = *copy;
    chunk.size = gpucc_min(chunk.size, CHUNK_BYTES);
    copy->to += chunk.size;
    copy->from += chunk.size;
    copy->size -= chunk.size;
    pool.bytes_queued -= chunk.size;
    if (copy->size == 0) {
        *queue = copy->next;
        free(copy);
    }
    return chunk;
}

static void report(const struct copy *chunk, unsigned error)
{
    struct batch *batch = chunk->batch;
    batch->error = batch->error ? batch->error : error;
    batch->bytes_left -= chunk->size;
    if (batch->bytes_left == 0)
        pthread_cond_broadcast(&pool.has_news);
}

/* The name tells threads.c that it is not one of the program's. */
static void *work(void *argument)
{
    struct worker *worker = argument;
    struct copy crossing = {0};
    unsigned crossing_error = 0;
    prctl(PR_SET_NAME, "cuda-copies");
    pthread_mutex_lock(&pool.lock);
    pool.running++;
    pthread_cond_broadcast(&pool.has_news);
    for (size_t side = 0;; side ^= 1) {
        while (!crossing.size && !pool.bytes_queued)
            pthread_cond_wait(&pool.has_work, &pool.lock);
        const struct copy next = take_chunk(worker);
        pthread_mutex_unlock(&pool.lock);
        const unsigned next_error = next.size ? start_crossing(worker, &next, side) : 0;
        if (crossing.size && !crossing_error)
            crossing_error = finish_crossing(worker, &crossing, side ^ 1);
        pthread_mutex_lock(&pool.lock);
        if (crossing.size)
            report(&crossing, crossing_error);
        crossing = next;
        crossing_error = next_error;
    }
    return NULL;
}

/* ---- Batches ---- */

static size_t most_workers(void)
{
    cpu_set_t allowed;
    return gpucc_min(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1,
                     MOST_WORKERS);
}

/* They last as long as the process. The program's signals are not for them. */
static void start_workers(size_t count)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (pthread_t thread; pool.started < count; pool.started++) {
        struct worker *worker = &pool.workers[pool.started];
        worker->prefers_in = pool.started % 2;
        worker->ordinal = -1;
        if (pthread_create(&thread, NULL, work, worker) != 0)
            break;
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    while (pool.running < pool.started)
        pthread_cond_wait(&pool.has_news, &pool.lock);
}

int gpucc_cuda_open_batch(void **batch, bool follows_work)
{
    struct batch *opened = *batch = gpucc_allocate(sizeof *opened);
    unsigned error = cudaGetDevice(&opened->ordinal);
    if (!error && follows_work)
        error = cudaEventCreateWithFlags(&opened->after, CUDART_EVENT_DISABLE_TIMING);
    return (int)(error || !follows_work ? error : cudaEventRecord(opened->after, NULL));
}

int gpucc_cuda_add_copy(void *batch, void *to, const void *from, size_t size, bool goes_in)
{
    static size_t most;
    most = most ? most : most_workers();
    const int ordinal = ((struct batch *)batch)->ordinal;
    if (ordinal >= MAX_DEVICES)
        return (int)cudaMemcpy(to, from, size, CUDART_BY_ADDRESS);
    struct CUstream_st **stream = &pool.streams[ordinal][goes_in];
    const unsigned error = *stream ? 0 : cudaStreamCreateWithFlags(stream, CUDART_STREAM_NON_BLOCKING);
    if (error)
        return (int)error;
    pthread_mutex_lock(&pool.lock);
    const size_t wanted = gpucc_min((pool.bytes_queued + size - 1) / LEAST_BYTES_A_WORKER + 1, most);
    if (pool.started < wanted)
        start_workers(wanted);
    if (pool.started == 0) {
        pthread_mutex_unlock(&pool.lock);
        return (int)cudaMemcpy(to, from, size, CUDART_BY_ADDRESS);
    }
    struct copy **last = &pool.queues[goes_in];
    while (*last)
        last = &(*last)->next;
    *last = gpucc_allocate(sizeof **last);
    **last = (struct copy){batch, to, from, size, goes_in, NULL};
    (*last)->batch->bytes_left += size;
    pool.bytes_queued += size;
    pthread_cond_broadcast(&pool.has_work);
    pthread_mutex_unlock(&pool.lock);
    return 0;
}

int gpucc_cuda_finish_batch(void *batch)
{
    struct batch *finished = batch;
    pthread_mutex_lock(&pool.lock);
    while (finished->bytes_left > 0)
        pthread_cond_wait(&pool.has_news, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
    unsigned error = finished->error;
    if (!error && finished->after)
        error = cudaEventSynchronize(finished->after);
    if (!error && finished->after)
        error = cudaEventDestroy(finished->after);
    free(finished);
    return (int)error;
}

int gpucc_cuda_copy(void *to, const void *from, size_t size, bool goes_in)
{
    void *batch;
    if (size < LEAST_BYTES_A_WORKER)
        return (int)cudaMemcpy(to, from, size, CUDART_BY_ADDRESS);
    int error = gpucc_cuda_open_batch(&batch, true);
    if (!error)
        error = gpucc_cuda_add_copy(batch, to, from, size, goes_in);
    const int later_error = gpucc_cuda_finish_batch(batch);
    return error ? error : later_error;
}
