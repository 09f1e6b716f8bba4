/* The table that owns device memory (struct table), and the copies that keep it true. */
#ifndef GPUCC_TABLE_H
#define GPUCC_TABLE_H

#include "state.h"

#pragma GCC visibility push(hidden)

/* Device room for a range of host addresses. It may span gaps between objects, which are never touched on the host. */
struct mirror {
    uintptr_t start, end;
    uintptr_t shift; /* device address minus host address */
    struct bank *bank;
    struct block block;
    unsigned char *shadow;     /* host memory of the same size, or NULL */
    unsigned long long region; /* the last that used it */
    unsigned growths;
    unsigned pins; /* While the program knows addresses in it, it stays where it is. */
    struct mirror *newer, *older;
};

/* Pieces this close share a block and a copy, where there are many: the gap moves faster than a copy starts. */
enum { NEARBY_BYTES = 64 << 10, MANY_PIECES = 8 };

/* These four work on the selected bank. */
struct mirror *gpucc_mirror_at(uintptr_t address);
/* Gives the range one mirror, in use by this region, by merging those that it overlaps. `aligned` is the host address
 * that a new mirror should put on a GPUCC_DEVICE_ALIGNMENT boundary: a multiple of 16. `is_on_host` asks for host
 * memory. */
void gpucc_place(uintptr_t start, uintptr_t end, uintptr_t aligned, bool is_on_host, const char *name);
/* Gives the range a mirror in device memory that someone else owns. */
void gpucc_adopt(uintptr_t start, uintptr_t end, uintptr_t device);
/* Device memory, for which idle mirrors may be evicted; or an error that names it. */
struct block gpucc_block_for(const char *name, size_t size);
/* The same, with a null address in place of the error. */
struct block gpucc_block_by_evicting(size_t size);
/* Brings back what it has, and frees it. */
void gpucc_evict(struct mirror *mirror);
/* A kernel has written these bytes in the selected bank, so the others' copies no longer count. */
void gpucc_outdate_others(struct ranges *set);
/* Whether the selected bank has the right value of bytes that no other holds. */
void gpucc_set_current(uintptr_t start, uintptr_t end, bool is_current);
/* Brings back and forgets what devices other than the first hold of this range. */
void gpucc_leave_other_devices(uintptr_t start, uintptr_t end);

/* No device's copy counts any longer, even if the host's is stale. Frees mirrors that are left with nothing. Like
 * the calls that bring bytes back, it passes over those that are apart (separate.h). */
void gpucc_forget(uintptr_t start, uintptr_t end);
void gpucc_forget_all(struct ranges *set);
/* Brings back and forgets what this thread has kept. */
void gpucc_release_kept(void);
/* The same for what other threads have kept of this range. */
void gpucc_take_over(uintptr_t start, uintptr_t end);
/* Brings everything back; with a write, forgets it too. */
void gpucc_touch_everything(unsigned how);
/* Prepares these bytes for the host's access. */
void gpucc_touch(uintptr_t start, uintptr_t end, unsigned how);
/* The memory ceases to exist, whatever directives hold it. */
void gpucc_discard(uintptr_t start, uintptr_t end);
/* Empties the table without calling the device. */
void gpucc_table_abandon(void);

/* Copies that the profile counts. `what` completes "cannot copy ...". */
void gpucc_copy_in(void *device, const void *host, size_t size, const char *what);
void gpucc_copy_out(void *host, const void *device, size_t size, const char *what);

/* Copies these mirrored bytes in, with their patches and shadows. Those in `foreign` may belong to no live object. */
void gpucc_send(struct ranges *set, struct ranges *foreign);
/* Takes out of the set the bytes that are stale on the host, and copies them from the banks that hold them. */
void gpucc_pass_on(struct ranges *set);
/* Shows `receive` the device's version of these mirrored bytes, a piece at a time. */
typedef void gpucc_receiver(struct mirror *mirror, struct range piece, const unsigned char *bytes, void *context);
void gpucc_fetch(struct ranges *set, gpucc_receiver *receive, void *context);
/* Copies these mirrored bytes to the host, stale or not. Of those that are shadowed, only changes are stored. */
void gpucc_bring_back(struct ranges *set);
/* Brings back what is stale of these bytes. They stay current on the device. */
void gpucc_write_back(uintptr_t start, uintptr_t end);
void gpucc_write_back_all(struct ranges *set);

#pragma GCC visibility pop

#endif
