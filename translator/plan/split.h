// Whether a loop can run in pieces of consecutive trips, and what the runtime must know to cut it.
#ifndef GPUCC_PLAN_SPLIT_H
#define GPUCC_PLAN_SPLIT_H

#include "analysis/reaches.h"
#include "plan/plan.h"
#include "plan/transfers.h"

typedef struct {
    const Transfer *transfer;
    Reaches reaches;
    bool is_irregular;  // If it does not fit, the loop fails.
    bool collides;      // Several trips may update one element.
    const Update *join; // They all do so with this operator, and with nothing else.
} SplitArray;

typedef struct {
    Expr *devices;        // the most that it may use; NULL for one
    const char *in_turns; // why a piece must wait for the one before; or NULL
    LIST(SplitArray) arrays;
} Split;

// NULL if it cannot be split, or that would be of no use.
const Split *plan_split(KernelPlan *plan);

#endif
