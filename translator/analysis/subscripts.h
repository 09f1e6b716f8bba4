// Tells trips apart by the subscripts of an array with several dimensions, one dimension at a time. That is far cheaper
// than by offsets, and it knows what the offsets do not: how long a row is meant to be.
#ifndef GPUCC_ANALYSIS_SUBSCRIPTS_H
#define GPUCC_ANALYSIS_SUBSCRIPTS_H

#include "analysis/trace.h"

// As `separation`. The condition says that no subscript runs out of its row.
const Condition *separation_by_subscripts(Accesses accesses, const Loop *loop);
// Whether a write and another access differ only by some trips of the loop, as `a[i][j]` and `a[i - 1][j]` do.
bool reach_neighbouring_rows(Accesses accesses, const Loop *loop);

#endif
