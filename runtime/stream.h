/* A loop whose data do not fit. What every trip needs is "common", and stays on the device for the whole loop. The rest
 * is streamed: while one piece runs, the next one's data go in and the last one's come out. */
#ifndef GPUCC_STREAM_H
#define GPUCC_STREAM_H

#include "split.h"

#pragma GCC visibility push(hidden)

enum { PIECES_IN_FLIGHT = 3 };

struct stream {
    size_t room, scratch;     /* on each device: for the pieces' mirrors, and for their scratch memory */
    gpucc_index fewest_trips; /* that are worth a piece */
    gpucc_index share;        /* of the trips, for each device; no piece crosses from one share into the next */
    bool writes_common;       /* Each device then runs its own share, in turn. */
    gpucc_index next_start, last_size;
    size_t pieces_cut;

    gpucc_region *common[MAX_DEVICES]; /* NULL while it is not on that device */
    LIST(struct piece *) launched;     /* and still on their devices, the oldest first */
    struct piece *next;
};

/* NULL when there are no more trips. Fails if the next ones cannot fit. */
struct piece *gpucc_cut_next_piece(struct split *split);

#pragma GCC visibility pop

#endif
