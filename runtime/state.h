/* The runtime's one state, its lock, and its errors.
 *
 * The program and each shared library link a copy of this code of their own, with hidden symbols; the copies share
 * one `struct state`. Unless a comment says otherwise, an internal function needs the lock. */
#ifndef GPUCC_STATE_H
#define GPUCC_STATE_H

#include "ranges.h"

#include <pthread.h>
#include <stdatomic.h>

#pragma GCC visibility push(hidden)

enum { NULL_PAGE = 4096 };

#include "backend.h"

/* A growing array; zeroed, it is empty. */
#define LIST(type)              \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }
#define APPEND(list, ...)                                                                                \
    ((list).items = gpucc_make_room((list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     (void)((list).items[(list).count++] = (__VA_ARGS__)))

/* Device memory. */
struct block {
    char *address;
    size_t size;
    struct device *device; /* NULL for host memory that kernels reach over the bus */
};

/* Mirrors on one device, with at most one for each host byte. A device has a bank of its own, and so has each piece of
 * a loop that passes through it. Every map is keyed by host address. */
struct bank {
    struct device *device;
    struct bank *next;      /* The first device's own leads to all the others. */
    struct ranges mirrors;  /* to the struct mirror that has room for the byte */
    struct mirror *newest;  /* all mirrors, in order of use */
    struct ranges held;     /* the mirror has the right value */
    struct ranges shadowed; /* held, and the mirror's shadow has what the host had when the two last agreed */
    struct ranges patches;  /* pointer slots, to the value that the mirror has in place of the host's */
};

/* One entry of GPUCC_DEVICES. */
struct device {
    int ordinal;
    struct bank bank; /* Its `device` is NULL until the first use. */
    size_t bytes_in_use, bytes_cached;
    LIST(struct block) cached_blocks;
    struct block tickets, journal;
    bool journal_is_blank;
    size_t stack_limit;
};

enum { MAX_DEVICES = 64 };

/* Where each host byte is, whichever bank has it. Every map is keyed by host address. */
struct table {
    struct ranges current;     /* some bank holds it */
    struct ranges stale;       /* current, and the host may not have it */
    struct ranges kept;        /* current, but neither resident nor a cached file: to the pthread_t that left it */
    struct ranges writable;    /* current, and sure not to lie in a read-only page */
    struct ranges files;       /* current, in a read-only file mapping: to an index in cached_files */
    struct ranges resident;    /* to the count of directives that hold it */
    struct ranges sections;    /* the same bytes, an entry for each group of overlapping sections */
    struct ranges created;     /* resident by `create`, with no value yet */
    struct ranges copied_out;  /* the same by `copyout` */
    struct ranges owed;        /* was stale when it became resident, so no clause may drop it */
    struct ranges lost;        /* under --check: the end of a directive has left the host with a wrong value */
    unsigned long long region; /* counts regions; mirrors that carry the count are in use while `in_region` */
    bool in_region, in_pieces;
    bool clause_had_no_effect;   /* for want of an extent, so `present` cannot be sure that the user is wrong */
    unsigned long long unknowns; /* counts the times that unseen host code may have run */
    unsigned host_misses;        /* small host accesses since the last kernel that needed a copy */
};

/* What OpenACC and OpenMP have mapped; separate.h explains it. */
struct separate_memory {
    struct ranges mapped;   /* to the struct mapped */
    struct ranges apart;    /* mapped, and the host's address holds the host's own copy */
    struct ranges lent;     /* mapped, and it holds the device's: to the pthread_t that borrowed it */
    struct ranges saved;    /* apart, and unless it is stale, the device's copy is in `aside` too */
    struct ranges exposed;  /* device addresses that the program knows, to the struct mapped that they belong to */
    struct ranges pointers; /* pointer variables that `enter data` has named bare, to how often */
    struct ranges scalars;  /* small variables that are mapped for the whole run */
};

enum { NAMED_ARRAYS = 8 };

/* The last kernel that nobody has waited for, to blame for a fault. */
struct running_kernel {
    const gpucc_site *site;
    const char *name;
    const char *arrays[NAMED_ARRAYS];
    size_t array_count;
    bool follows_another; /* that nobody has waited for */
    bool is_awaited;      /* It, or one of those, lacks `async`. */
};

enum mode { NOT_STARTED, ON_DEVICE, ON_HOST, DEVICE_LOST };

struct state {
    atomic_bool holds_data; /* read without the lock */
    pthread_mutex_t lock;
    unsigned lock_depth;
    uintptr_t users_frames; /* the lock holder's stack, from here up */
    int users_errno;        /* put back when the lock is released */
    const gpucc_site *site; /* the latest, for errors */
    bool failed, exiting;

    enum mode mode;
    const char *why_lost;
    bool device_required;
    const gpucc_backend *backend;
    double start_seconds;
    struct running_kernel running;
    LIST(const gpucc_site *) warned;

    struct device devices[MAX_DEVICES];
    size_t device_count;
    bool knows_devices; /* Those after the first are looked for when a loop first asks for them. */
    bool takes_all_devices;
    struct bank *bank; /* that calls work on: the first device's, but for the pieces of a loop */
    void *batch;       /* the back end's, which plain copies join instead of being waited for; or NULL */

    size_t memory_limit, journal_size, object_limit;
    bool waits_for_each_kernel;
    unsigned char *staging;

    struct table table;
    struct separate_memory separate;
    LIST(struct cached_file) cached_files;

    bool (*tracker)(uintptr_t address, struct range *object);
    struct ranges symbols, code, modules_read;
    unsigned long long modules_unloaded;
    LIST(struct mapping) mappings; /* a snapshot that lasts until the lock is released */
    bool mappings_known;
    size_t threads_without_users; /* a count of threads at which none but the first was the program's */
    LIST(long) mpi_threads;       /* the ids of those that MPI_Init started */
    int mpi_writers;              /* requests and windows, through which MPI may write memory at any time */
    struct ranges mpi_buffers;    /* holds all of that memory */

    struct checker *checker; /* NULL without --check */
    struct profile *profile;
    unsigned long long bytes_to_device, bytes_to_host, bytes_between_devices, copies, peak_bytes;
};

/* Set before main, and by the first gpucc_lock. */
extern struct state *gpucc_state;

#define EACH_BANK(name) for (struct bank *name = &gpucc_state->devices[0].bank; name; name = name->next)

/* The lock is recursive. The site may be NULL. */
void gpucc_lock(const gpucc_site *site);
void gpucc_unlock(void);
void gpucc_reset_lock(void);

/* Needs no lock. */
static inline bool gpucc_holds_data(void)
{
    return gpucc_state && atomic_load_explicit(&gpucc_state->holds_data, memory_order_acquire);
}

/* These report at the latest site. */
void gpucc_error(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
void gpucc_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Ends the program after an error has been printed. */
_Noreturn void gpucc_exit_failed(void);
/* True once for each site. */
bool gpucc_first_warning_at(const gpucc_site *site);
/* Fails unless a back end's call gave 0. `action` completes "cannot ...". */
void gpucc_check(int error, const char *action);

/* As dlopen, whose name would make every -static link warn. Needs no lock. */
void *gpucc_open_module(const char *path, int flags);

/* Zeroed host memory, or an error. */
void *gpucc_allocate(size_t size);
void *gpucc_make_room(void *items, size_t count, size_t *capacity, size_t item_size);

/* The table does its arithmetic on integers. */
static inline void *gpucc_pointer(uintptr_t address)
{
    return (void *)address;
}

#pragma GCC visibility pop

#endif
