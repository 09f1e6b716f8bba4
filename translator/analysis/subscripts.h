// Tells trips apart by the subscripts of an array with several dimensions, one dimension at a time. That is far cheaper
// than by offsets, and it knows what the offsets do not: how long a row is meant to be.
#ifndef GPUCC_ANALYSIS_SUBSCRIPTS_H
#define GPUCC_ANALYSIS_SUBSCRIPTS_H

#include "analysis/trace.h"

// As `separation`. The condition says that no subscript runs out of its row.
const Condition *separation_by_subscripts(Accesses accesses, const Loop *loop);

#endif
