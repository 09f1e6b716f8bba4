// Finds the kernels in code where the compiler has a say: which loops they are, or whether a loop becomes one at all.
#ifndef GPUCC_PLAN_INFERRED_H
#define GPUCC_PLAN_INFERRED_H

#include "plan/kernel.h"

typedef struct {
    LIST(KernelPlan *) plans;
    LIST(Objection) remarks; // for --explain, on the loops that are no kernels
} Inferred;

// For a `kernels` directive. Each chosen loop gets a construct of its own, in the tree and in the unit. A `loop`
// directive that no kernel takes in becomes a `parallel` one.
Inferred plan_inferred(const Program *program, Unit *unit, Construct *region, Tuning tuning);
// The same for all of a function that no directive covers.
Inferred plan_automatic(const Program *program, Unit *unit, Function *function, Tuning tuning, bool fuses);
// For OpenACC's compute regions and OpenMP's `target`. What is not parallel runs on one thread of the device.
Inferred plan_offload(const Program *program, Unit *unit, Construct *region, Tuning tuning);
// For the host's OpenMP: a team of threads, or a loop that one shares.
Inferred plan_team(const Program *program, Unit *unit, Construct *team, Tuning tuning);

#endif
