// What --explain says of each kernel.
#ifndef GPUCC_EMIT_REMARKS_H
#define GPUCC_EMIT_REMARKS_H

#include "plan/kernel.h"

void explain_kernel(const KernelPlan *plan);
// Only lowering finds out whether a loop with a tuned kernel needs the plain one too.
void explain_fall_back(const KernelPlan *plan);

#endif
