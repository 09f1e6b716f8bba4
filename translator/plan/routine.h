// Functions that kernels in separately compiled files call.
#ifndef GPUCC_PLAN_ROUTINE_H
#define GPUCC_PLAN_ROUTINE_H

#include "ir/program.h"
#include "support/diagnostics.h"

// The entry for a `routine` directive. NULL after errors, and where this unit has none to define.
Function *plan_routine(const Program *program, const Unit *unit, const Construct *construct, Objection *refusal);

#endif
