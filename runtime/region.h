/* One run of an annotated loop, from gpucc_begin to gpucc_end. */
#ifndef GPUCC_REGION_H
#define GPUCC_REGION_H

#include "state.h"

#pragma GCC visibility push(hidden)

/* Bits of a need's `how`, beside the public ones. */
enum {
    WRITES = GPUCC_WRITE | GPUCC_OVERWRITE,
    ACCESSES = GPUCC_READ | WRITES,
    COARSE = 1 << 8,       /* as for an extent */
    WHOLE_OBJECT = 1 << 9, /* not from subscripts */
    LINKED = 1 << 10       /* reached by deep copy */
};

/* Host bytes that the kernel may access. */
struct need {
    uintptr_t start, end;
    unsigned how;
    const gpucc_array *array; /* NULL if it is LINKED */
};

/* Host addresses that must lie in one mirror. */
struct span {
    uintptr_t start, end;
    uintptr_t aligned;
    const char *name;
    bool linked, is_on_host;
};

/* A pointer in memory that the kernel loads or stores. */
struct slot {
    uintptr_t address, value;
    uintptr_t target; /* an address in the mirror that the value leads to; 0 if it is not followed */
    size_t target_size;
    bool stored, coarse;
};

struct gpucc_array {
    gpucc_region *region;
    gpucc_array *next;
    gpucc_array *same_object; /* leads to the array that speaks for the group, whose own is NULL */
    const char *name;
    uintptr_t pointer;
    size_t element_size;
    uintptr_t start, end; /* around all its ranges; after the upload, the group's */
    bool followed;
    int kind;
    uintptr_t shift; /* device address minus host address */
    const struct mirror *mirror;

    /* For a loop in pieces. */
    const gpucc_array *running; /* stands for it in the piece that is being launched; if there are none, itself */
    gpucc_array *copy;          /* in the piece that was made last */
    unsigned traits;            /* of all its subscripts */
    bool is_streamed;           /* Each piece brings its own part of it. */
    bool is_on_host;            /* It stays in host memory. */

    /* For --check. */
    size_t named_size;   /* of the elements that findings count in */
    struct range object; /* or if that is not known, all its ranges */
    bool is_object_known, has_section;
};

struct attachment {
    const gpucc_array *array;
    uintptr_t slot;
};

struct result {
    void *variable;
    size_t size;
    bool is_pointer;
    const void *device;
    void *value;
};

struct gpucc_region {
    const gpucc_site *site;
    bool keep, async, surveyed, uploaded;
    bool is_tight; /* Its mirrors may take no more room than they need. */
    gpucc_array *arrays, **last_array;
    const gpucc_link *links;
    int link_count;

    LIST(struct need) needs;
    LIST(struct span) spans;
    LIST(struct slot) slots;
    LIST(struct attachment) attachments;
    LIST(struct result) results;
    LIST(struct block) blocks; /* freed at the end */
    const int *veto;           /* the variable of a result */
    const char *veto_reason;
    size_t tickets;
    double operations;
    struct rehearsal *rehearsal; /* for --check */
    void (*replay)(int call, const gpucc_argument *arguments);
    LIST(struct recorded_calls *) calls;

    gpucc_index trips;     /* that gpucc_next_piece has yet to give, if there is no split */
    struct split *split;   /* NULL unless it runs in pieces, which are regions too */
    gpucc_region *running; /* the piece that is being launched */
    gpucc_region *whole;   /* of a piece */
    size_t halo;           /* of a piece: room that a new mirror gets on each side, in bytes */
    struct ranges watched; /* of a piece: bytes of which only changes may come back */

    /* The needs as sets of bytes, from the upload on. */
    struct ranges used, written, overwritten;
    struct ranges small;       /* what is written of these comes back at once */
    struct ranges transient;   /* forgotten at the end */
    struct ranges displaced;   /* mapped, but the kernel is to have the host's copy */
    struct ranges device_view; /* device addresses of the region's mirrors, to their shifts; made on demand */
};

/* The address of pointer[index], held within the address space. */
uintptr_t gpucc_element(uintptr_t pointer, gpucc_index index, size_t element_size);
void gpucc_widen(gpucc_array *array, uintptr_t start, uintptr_t end);
gpucc_array *gpucc_speaker_of(gpucc_array *array);
void gpucc_region_free(gpucc_region *region);

/* What owns the scratch memory and the results of the launch that is being made. */
static inline gpucc_region *gpucc_running_piece(gpucc_region *region)
{
    region = region->whole ? region->whole : region;
    return region->running ? region->running : region;
}

/* Follows the links, and finds the spans. */
void gpucc_survey(gpucc_region *region);
/* Steps through the spans as they will share mirrors, from a zeroed index. */
bool gpucc_next_span(const gpucc_region *region, size_t *index, struct span *joined);
/* The table learns that the selected bank has what the kernel uses; and then, that the kernel has written it there. */
void gpucc_note_uses(gpucc_region *region);
void gpucc_note_writes(gpucc_region *region);
/* Copies the results, and the calls that were recorded, into the region. */
void gpucc_fetch_results(gpucc_region *region);

/* Uses up this thread's gpucc_keep. Needs no lock. */
bool gpucc_take_keep(void);
/* Tells the compute directive's scope, if it has one, whether its data may stay. */
void gpucc_clauses_may_keep(bool keep);

/* Adds the needs, spans and slots that the links lead to. */
void gpucc_walk_links(gpucc_region *region);

/* The shift of the region's mirror that the host pointer lies in or at the end of. */
bool gpucc_shift_near(uintptr_t pointer, uintptr_t *shift);
/* Updates the table's patches for this launch, and adds the slots that must go in again to `upload`. */
void gpucc_patch_slots(gpucc_region *region, struct ranges *upload);
/* The host's version of a pointer that the kernel made. */
uintptr_t gpucc_host_pointer(gpucc_region *region, uintptr_t device, size_t target_size);
void gpucc_fetch_stored_pointers(gpucc_region *region);

size_t gpucc_journal_bytes(void);
/* What a kernel recorded, in host memory; NULL if nothing. */
struct recorded_calls *gpucc_fetch_journal(gpucc_region *region);
/* Makes the calls and frees them. The lock must not be held. */
void gpucc_replay(struct recorded_calls *calls);

#pragma GCC visibility pop

#endif
