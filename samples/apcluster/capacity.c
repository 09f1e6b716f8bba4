#include "capacity.h"

#include "../common/fail.h"
#include "../common/ranks.h"
#include "propagate.h"

#include <math.h>
#include <unistd.h>

#ifdef __GPUCC__
size_t gpucc_free_memory(void);
#endif

static double memory_size(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
#ifdef __GPUCC__
    bytes = fmin(bytes, (double)gpucc_free_memory());
#endif
    return bytes;
}

int largest_block(int dimensions, int sharers)
{
    // A tenth is left for the vectors, and for rounding up.
    double room = 0.9 * memory_size() / sharers;
    double point = (double)sizeof(double) * dimensions;
    // The root of BYTES_PER_PAIR * n * n + point * n = room.
    int n = (int)((sqrt(point * point + 4 * BYTES_PER_PAIR * room) - point) / (2 * BYTES_PER_PAIR));
    if (n < 2)
        fail("not enough memory for two points of %d numbers", dimensions);
    return (int)ranks_least(n);
}
