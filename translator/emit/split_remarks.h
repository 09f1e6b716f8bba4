// What --explain says of a loop with a `devices` clause.
#ifndef GPUCC_EMIT_SPLIT_REMARKS_H
#define GPUCC_EMIT_SPLIT_REMARKS_H

#include "plan/plan.h"

void explain_split(const KernelPlan *plan);

#endif
