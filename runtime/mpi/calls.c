/* Stands in front of the calls of MPI 3.1 that move data, as the standard's profiling interface allows. The definitions
 * are weak, so that a program may have its own. */
#include "calls.h"

#include "../device.h"

#include <dlfcn.h>
#include <string.h>

typedef void Function(void);

static atomic_int windows;
static const struct buffers on_window = {.unbounded = "a call while there is an MPI window"};

/* A preloaded profiler still sees the call. A static program has no next definition. */
static Function *next_definition(Function *_Atomic *known, const char *name, Function *otherwise)
{
    Function *function = *known;
    if (function)
        return function;
    void *found = dlsym(RTLD_NEXT, name);
    memcpy((void *)&function, (const void *)&found, sizeof found);
    return *known = function ? function : otherwise;
}

struct under_way {
    struct buffers buffers;
    struct request *requests;
};

static struct under_way begin_call(const struct call *call)
{
    struct under_way begun = {0};
    if (gpucc_holds_data() || strpbrk(call->roles, "qp"))
        begun.buffers = gpucc_mpi_find_buffers(call);
    gpucc_mpi_touch(windows ? &on_window : &begun.buffers);
    const char *role = strpbrk(call->roles, "hHg");
    if (role) {
        const Word *argument = &call->arguments[role - call->roles];
        begun.requests = gpucc_mpi_touch_requests(*role == 'g' ? (Word)argument : *argument,
                                                  *role == 'H' ? (int)call->arguments[0] : 1);
    }
    return begun;
}

static bool writes(const struct buffers *buffers)
{
    bool found = buffers->unbounded;
    for (size_t i = 0; i < buffers->count; i++)
        found |= buffers->items[i].how == GPUCC_WRITE;
    return found;
}

static int end_call(const struct call *call, const struct under_way *begun, int error)
{
    const size_t last = strlen(call->roles) - 1;
    const char role = call->roles[last];
    gpucc_mpi_drop_finished(begun->requests);
    if (!error && (role == 'p' || (role == 'q' && writes(&begun->buffers))))
        gpucc_mpi_add_request(call->arguments[last], begun->buffers);
    if (!error && role == 'o') {
        windows++;
        gpucc_mpi_add_writer(&on_window);
    } else if (!error && role == 'x') {
        windows--;
        gpucc_mpi_drop_writer();
    }
    return error;
}

#define EACH_1(X) X(0)
#define EACH_2(X) EACH_1(X), X(1)
#define EACH_3(X) EACH_2(X), X(2)
#define EACH_4(X) EACH_3(X), X(3)
#define EACH_5(X) EACH_4(X), X(4)
#define EACH_6(X) EACH_5(X), X(5)
#define EACH_7(X) EACH_6(X), X(6)
#define EACH_8(X) EACH_7(X), X(7)
#define EACH_9(X) EACH_8(X), X(8)
#define EACH_10(X) EACH_9(X), X(9)
#define EACH_11(X) EACH_10(X), X(10)
#define EACH_12(X) EACH_11(X), X(11)
#define EACH_13(X) EACH_12(X), X(12)
#define PARAMETER(i) Word word_##i
#define ARGUMENT(i) word_##i

/* Defines MPI_name, whose body calls NEXT(name, count). */
#define DEFINE(name, count)                   \
    int PMPI_##name(EACH_##count(PARAMETER)); \
    static Function *_Atomic next_##name;     \
    __attribute__((weak)) int MPI_##name(EACH_##count(PARAMETER))
#define NEXT(name, count)                                                                             \
    ((__typeof__(&PMPI_##name))next_definition(&next_##name, "MPI_" #name, (Function *)PMPI_##name))( \
        EACH_##count(ARGUMENT))

#define CALL(name, count, roles)                                                          \
    DEFINE(name, count)                                                                   \
    {                                                                                     \
        _Static_assert(sizeof roles == count + 1, "a role for each argument");            \
        const struct call call = {"MPI_" #name, roles, (Word[]){EACH_##count(ARGUMENT)}}; \
        const struct under_way begun = begin_call(&call);                                 \
        return end_call(&call, &begun, NEXT(name, count));                                \
    }
#define COLLECTIVE(name, nonblocking, count, one_more, roles) \
    CALL(name, count, roles) CALL(nonblocking, one_more, roles "q")

static bool is_alone(void)
{
    gpucc_lock(NULL);
    const bool alone = !gpucc_program_has_threads();
    gpucc_unlock();
    return alone;
}

/* MPI's own threads write the program's memory only for a request or a window. */
static int note_threads(bool was_alone, int error)
{
    gpucc_lock(NULL);
    if (was_alone)
        gpucc_note_mpi_threads();
    gpucc_unlock();
    return error;
}

DEFINE(Init, 2)
{
    const bool was_alone = is_alone();
    return note_threads(was_alone, NEXT(Init, 2));
}

DEFINE(Init_thread, 4)
{
    const bool was_alone = is_alone();
    return note_threads(was_alone, NEXT(Init_thread, 4));
}

int PMPI_Finalize(void);

/* Its threads end here, so the count at which the program had none of its own no longer holds. */
__attribute__((weak)) int MPI_Finalize(void)
{
    static Function *_Atomic next;
    const int error = ((int (*)(void))next_definition(&next, "MPI_Finalize", (Function *)PMPI_Finalize))();
    gpucc_lock(NULL);
    gpucc_state->mpi_threads.count = gpucc_state->threads_without_users = 0;
    gpucc_unlock();
    return error;
}

/* Point to point */
CALL(Send, 6, "rnt---")
CALL(Isend, 7, "rnt---q")
CALL(Send_init, 7, "rnt---p")
CALL(Bsend, 6, "rnt---")
CALL(Ibsend, 7, "rnt---q")
CALL(Bsend_init, 7, "rnt---p")
CALL(Rsend, 6, "rnt---")
CALL(Irsend, 7, "rnt---q")
CALL(Rsend_init, 7, "rnt---p")
CALL(Ssend, 6, "rnt---")
CALL(Issend, 7, "rnt---q")
CALL(Ssend_init, 7, "rnt---p")
CALL(Recv, 7, "wnt----")
CALL(Irecv, 7, "wnt---q")
CALL(Recv_init, 7, "wnt---p")
CALL(Mrecv, 5, "wnt--")
CALL(Imrecv, 5, "wnt-q")
CALL(Sendrecv, 12, "rnt--wnt----")
CALL(Sendrecv_replace, 9, "wnt------")
CALL(Pack, 7, "rntws--")
CALL(Unpack, 7, "rs-wnt-")
CALL(Pack_external, 7, "-?--?--")
CALL(Unpack_external, 7, "-?--?--")

/* Requests */
CALL(Start, 1, "h")
CALL(Startall, 2, "-H")
CALL(Test, 3, "h--")
CALL(Testall, 4, "-H--")
CALL(Testany, 5, "-H---")
CALL(Testsome, 5, "-H---")
CALL(Wait, 2, "h-")
CALL(Waitall, 3, "-H-")
CALL(Waitany, 4, "-H--")
CALL(Waitsome, 5, "-H---")
CALL(Request_free, 1, "h")
CALL(Request_get_status, 3, "g--")

/* Collectives */
COLLECTIVE(Barrier, Ibarrier, 1, 2, "-")
COLLECTIVE(Bcast, Ibcast, 5, 6, "bnt@c")
COLLECTIVE(Gather, Igather, 8, 9, "rntWNt@c")
COLLECTIVE(Gatherv, Igatherv, 9, 10, "rntWvdt@c")
COLLECTIVE(Scatter, Iscatter, 8, 9, "RNtwnt@c")
COLLECTIVE(Scatterv, Iscatterv, 9, 10, "Rvdtwnt@c")
COLLECTIVE(Allgather, Iallgather, 7, 8, "rntwNtc")
COLLECTIVE(Allgatherv, Iallgatherv, 8, 9, "rntwvdtc")
COLLECTIVE(Alltoall, Ialltoall, 7, 8, "rNtwNtc")
COLLECTIVE(Alltoallv, Ialltoallv, 9, 10, "rvdtwvdtc")
COLLECTIVE(Alltoallw, Ialltoallw, 9, 10, "?---?----")
COLLECTIVE(Reduce, Ireduce, 7, 8, "rWnt-@c")
COLLECTIVE(Allreduce, Iallreduce, 6, 7, "rwnt--")
COLLECTIVE(Reduce_scatter, Ireduce_scatter, 6, 7, "rwVt-c")
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, 6, 7, "rwNt-c")
COLLECTIVE(Scan, Iscan, 6, 7, "rwnt--")
COLLECTIVE(Exscan, Iexscan, 6, 7, "rwnt--")
COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, 7, 8, "?--?---")
COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, 8, 9, "?--?----")
COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, 7, 8, "?--?---")
COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, 9, 10, "?---?----")
COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, 9, 10, "?---?----")
CALL(Reduce_local, 5, "rwnt-")

/* Files */
CALL(File_read, 5, "-wnt-")
CALL(File_iread, 5, "-wntq")
CALL(File_read_all, 5, "-wnt-")
CALL(File_iread_all, 5, "-wntq")
CALL(File_read_shared, 5, "-wnt-")
CALL(File_iread_shared, 5, "-wntq")
CALL(File_read_at, 6, "--wnt-")
CALL(File_iread_at, 6, "--wntq")
CALL(File_read_at_all, 6, "--wnt-")
CALL(File_iread_at_all, 6, "--wntq")
CALL(File_read_ordered, 5, "-wnt-")
CALL(File_read_all_begin, 4, "-wnt")
CALL(File_read_all_end, 3, "-?-")
CALL(File_read_at_all_begin, 5, "--wnt")
CALL(File_read_at_all_end, 3, "-?-")
CALL(File_read_ordered_begin, 4, "-wnt")
CALL(File_read_ordered_end, 3, "-?-")
CALL(File_write, 5, "-rnt-")
CALL(File_iwrite, 5, "-rntq")
CALL(File_write_all, 5, "-rnt-")
CALL(File_iwrite_all, 5, "-rntq")
CALL(File_write_shared, 5, "-rnt-")
CALL(File_iwrite_shared, 5, "-rntq")
CALL(File_write_at, 6, "--rnt-")
CALL(File_iwrite_at, 6, "--rntq")
CALL(File_write_at_all, 6, "--rnt-")
CALL(File_iwrite_at_all, 6, "--rntq")
CALL(File_write_ordered, 5, "-rnt-")
CALL(File_write_all_begin, 4, "-rnt")
CALL(File_write_at_all_begin, 5, "--rnt")
CALL(File_write_ordered_begin, 4, "-rnt")

/* Windows. While there is one, any of the calls in this file may be what lets another rank at it. */
CALL(Win_create, 6, "?----o")
CALL(Win_create_dynamic, 3, "--o")
CALL(Win_allocate, 6, "-----o")
CALL(Win_allocate_shared, 6, "-----o")
CALL(Win_free, 1, "x")
CALL(Win_attach, 3, "-?-")
CALL(Win_detach, 2, "-?")
CALL(Win_fence, 2, "--")
CALL(Win_post, 3, "---")
CALL(Win_start, 3, "---")
CALL(Win_complete, 1, "-")
CALL(Win_wait, 1, "-")
CALL(Win_test, 2, "--")
CALL(Win_lock, 4, "----")
CALL(Win_lock_all, 2, "--")
CALL(Win_unlock, 2, "--")
CALL(Win_unlock_all, 1, "-")
CALL(Win_flush, 2, "--")
CALL(Win_flush_all, 1, "-")
CALL(Win_flush_local, 2, "--")
CALL(Win_flush_local_all, 1, "-")
CALL(Win_sync, 1, "-")
CALL(Put, 8, "?-------")
CALL(Rput, 9, "?-------q")
CALL(Get, 8, "?-------")
CALL(Rget, 9, "?-------q")
CALL(Accumulate, 9, "?--------")
CALL(Raccumulate, 10, "?--------q")
CALL(Get_accumulate, 12, "?--?--------")
CALL(Rget_accumulate, 13, "?--?--------q")
CALL(Fetch_and_op, 7, "?\?-----")
CALL(Compare_and_swap, 7, "?\?\?----")
