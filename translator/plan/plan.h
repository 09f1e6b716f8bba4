// Plans the kernels of a unit.
#ifndef GPUCC_PLAN_PLAN_H
#define GPUCC_PLAN_PLAN_H

#include "ir/program.h"
#include "plan/tuning.h"

typedef struct KernelPlan KernelPlan;

// Reports directives and clauses that stand in the wrong place, or that are parsed but not built.
bool check_construct(const Construct *construct);
// Warns of `loop` directives that no kernel can reach.
void check_idle_loops(const Program *program);
bool is_compute(const Construct *construct);
// Whether it stands inside a kernel of its own function.
bool is_in_kernel(const Construct *construct);

// NULL after errors.
KernelPlan *plan_kernel(const Program *program, const Construct *construct, Tuning tuning);

#endif
