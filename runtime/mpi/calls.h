/* Tells the memory table what each MPI call reads and writes, as the compiler cannot see into those.
 *
 * This is built without mpi.h, so that one archive serves whichever MPI a program links. On 64-bit Linux every argument
 * of these calls takes one register or stack slot, be it an int, a pointer or a handle, and so travels as a Word. */
#ifndef GPUCC_MPI_CALLS_H
#define GPUCC_MPI_CALLS_H

#include "../state.h"

#pragma GCC visibility push(hidden)

typedef uintptr_t Word;

/* `roles` has a letter for each argument. A buffer is described by the first count and the first type after it.
 *
 *   r w  a buffer that is read; one that is written    n  a count
 *   R W  the same, at the root alone                   N  a count for each rank
 *   b    read at the root, and written elsewhere       v  an array of counts, and then d, one of displacements
 *   ?    a buffer whose extent is not worked out       V  an array of counts that lie end to end
 *   t    a datatype                                    s  a count of bytes, which needs no type
 *   @    the root                                      c  the communicator, where its size or this rank matters
 *   q p  gets a request; gets a persistent one         h  a request to start, test, wait for or free
 *   H    as many of those as the first argument says   g  one that is passed by value
 *   o x  gets a window; frees one                      -  anything else */
struct call {
    const char *name, *roles;
    const Word *arguments;
};

/* The most that a call has is two. */
struct buffers {
    struct buffer {
        uintptr_t start, end;
        unsigned how;
    } items[2];
    size_t count;
    const char *unbounded; /* the name of a call that may touch any memory, or NULL */
};

/* None of these needs the lock. */
struct buffers gpucc_mpi_find_buffers(const struct call *call);
void gpucc_mpi_touch(const struct buffers *buffers);

/* A request or a window begins or ends. While there is one, MPI counts as a thread that writes beside the kernels. */
void gpucc_mpi_add_writer(const struct buffers *buffers);
void gpucc_mpi_drop_writer(void);

/* Remembers what the request that has just been stored at `slot` will touch. */
void gpucc_mpi_add_request(Word slot, struct buffers buffers);
/* Touches the buffers of these requests. After the call, gpucc_mpi_drop_finished takes the result. */
struct request *gpucc_mpi_touch_requests(Word slots, int count);
void gpucc_mpi_drop_finished(struct request *touched);

#pragma GCC visibility pop

#endif
