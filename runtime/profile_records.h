/* What a profile holds: shared by the files that gather it and those that print it. */
#ifndef GPUCC_PROFILE_RECORDS_H
#define GPUCC_PROFILE_RECORDS_H

#include "profile.h"
#include "sent_bytes.h"

#include <stdio.h>

#pragma GCC visibility push(hidden)

enum { PROFILE_BUCKETS = 1024, MAX_EVENTS = 10000 };

struct kernel_record {
    const gpucc_site *site;
    const char *name;
    unsigned long long launches, threads, bytes;
    uint64_t devices; /* a bit for each that has run it */
    double seconds, operations;
    size_t next_in_bucket; /* an index plus 1, or 0 */
};

struct array_record {
    const gpucc_site *site; /* the first loop that used it by this name */
    const char *name;
    gpucc_index first, end;              /* around the elements that loops used; equal if no section can name them */
    unsigned long long bytes[2], copies; /* the bytes by direction */
    double seconds;
    unsigned long long needless_bytes[2]; /* that went in unchanged, and that came back only to do so */
    struct ranges needless;               /* where those are */
    size_t next_in_bucket;
};

struct event {
    const char *kind, *name;
    const gpucc_site *site;
    double start, seconds; /* by the host's clock */
    unsigned long long bytes;
};

/* A launch whose time is not yet known. */
struct timing {
    size_t kernel;
    struct event event;
    void *start, *stop;
};

/* One load or store instruction of an emulated kernel; after gpucc_locate_accesses, those of one line. */
struct access_record {
    size_t kernel;
    uintptr_t instruction;
    const char *array; /* "" if it has no name */
    bool is_shared, is_store;
    unsigned long long requests, transactions, least;
    const char *file;
    int line;
};

struct profile {
    bool is_wanted; /* If not, it serves NVTX alone. */
    bool abandoned;
    char *path; /* NULL for the table */
    const char *device;
    bool emulated;
    double peak_bytes_per_second, peak_operations_per_second;
    struct nvtx *nvtx; /* NULL unless a tool listens */

    LIST(struct kernel_record) kernels;
    size_t kernel_buckets[PROFILE_BUCKETS];
    LIST(struct timing) pending;
    const gpucc_region *launching;
    unsigned long long charged_region; /* the count of the last region whose work a kernel was charged with */

    LIST(struct array_record) arrays;
    size_t array_buckets[PROFILE_BUCKETS];
    struct ranges names;    /* host bytes, to an index in `arrays` */
    struct ranges returned; /* those whose last copy was to the host, to the same */
    struct ranges written;  /* by any kernel */
    struct sent_bytes sent;
    struct {
        enum direction direction;
        size_t array;
        struct event event;
    } copy; /* the latest */

    LIST(struct event) events;
    double last_end;
    LIST(struct access_record) accesses;
};

/* NULL if nothing is to be recorded. */
static inline struct profile *gpucc_active_profile(void)
{
    return gpucc_state->profile && !gpucc_state->profile->abandoned ? gpucc_state->profile : NULL;
}

void gpucc_add_event(struct profile *profile, struct event event);
/* Gives the accesses their lines, and joins those of one line. */
void gpucc_locate_accesses(struct profile *profile);

/* The data clause that would save the array's needless copies, from malloc; or NULL. */
char *gpucc_saving_clause(struct profile *profile, struct array_record *array);

void gpucc_print_profile_table(FILE *out, struct profile *profile);
void gpucc_print_profile_json(FILE *out, struct profile *profile);

#pragma GCC visibility pop

#endif
