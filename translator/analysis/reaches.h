// Where the accesses to a place lie in any one trip of a loop, as formulas that the runtime can work out for a run of
// trips. gpucc.h has their notation.
#ifndef GPUCC_ANALYSIS_REACHES_H
#define GPUCC_ANALYSIS_REACHES_H

#include "analysis/trace.h"

typedef struct {
    bool reads, writes;
    const char *text;
    Terms values; // of the names in it, as they first appear
} Formula;

typedef struct {
    LIST(Formula) subscripts;
    bool moves, all_move; // with the trip
    bool is_regular;      // Each is affine, or has a border's rule.
    bool is_indirect;
} Reaches;

// The formulas count in units of so many bytes.
Reaches reaches_of(Accesses accesses, const Loop *loop, long long unit);

#endif
