// Where a plan does more than OpenMP's clauses ask for.
#ifndef GPUCC_PLAN_SUPPLIED_H
#define GPUCC_PLAN_SUPPLIED_H

#include "plan/kernel.h"

void warn_of_supplied_clauses(const Program *program, const KernelPlan *plan);
// Whether the loop's own rules let iterations update one element here. The kernel copes in any case.
bool may_collide(const KernelPlan *plan, const Access *update);

#endif
