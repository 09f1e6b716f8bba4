// Everything that is decided about one parallel loop: its threads, its tiles and its data.
#ifndef GPUCC_PLAN_KERNEL_H
#define GPUCC_PLAN_KERNEL_H

#include "analysis/transposition.h"
#include "plan/boxes.h"
#include "plan/contraction.h"
#include "plan/split.h"
#include "plan/teams.h"
#include "plan/tiling.h"
#include "plan/transfers.h"

// An inner loop that each thread, or each member of a team, runs whole.
typedef struct {
    Location where;
    const char *reason;
    bool is_declared; // parallel, so that the user must be told
} LoopInOrder;

typedef struct KernelPlan {
    Region region;
    const char *name;
    Tuning tuning;
    bool is_for_opencl;
    Sharings sharings;
    const Trace *trace;
    Nest nest;
    size_t axes;               // of the plain kernel's grid
    size_t level_on[MAX_AXES]; // Any other levels run in order.
    Exprs block;               // the user's threads along each axis, if given
    DataPlan data;
    const Window *window; // NULL unless it can be tiled
    Tiling tiling;
    const BoxPlan *boxes;               // NULL unless the window has kernels for its boxes
    const ContractionPlan *contraction; // NULL unless there is a kernel for that
    const Teams *teams;                 // NULL unless there is a kernel with a team for each iteration
    const Transposition *transposition; // NULL unless there is a kernel that turns tiles
    const Packing *packing;             // NULL unless there is one that takes the innermost level in packs
    const Split *split;                 // NULL unless it can run in pieces
    Expr *members;                      // of a team, if the user says how many
    LIST(LoopInOrder) loops_in_order;
    const HeldMessages *messages; // if it was made on trial
    int unroll;                   // as the user asks, or 0
} KernelPlan;

// Whether each thread must take a run of consecutive iterations, for a function that does not commute.
bool needs_runs(const KernelPlan *plan);
// Whether the result may turn out to depend on the order of the iterations, through a NaN.
bool may_meet_nan(const KernelPlan *plan);
// Whether any thread can run any iteration at any time, with nothing to know but its counters.
bool has_free_order(const KernelPlan *plan);
// Whether the kernel with packs is right only if no arrays overlap. If not, it is the only one.
bool packs_need_separate(const KernelPlan *plan);
const char *packed_kernel_name(const KernelPlan *plan);
// Whether there is a tiled kernel, which those for boxes may leave without a use.
bool has_tiled_kernel(const KernelPlan *plan);
// Whether a clause says what the threads or blocks are to be.
bool has_chosen_shape(const KernelPlan *plan);
// Whether the access is to an array outside the kernel, and is in the user's text.
bool is_array_access(const Access *access);
// An array that each iteration reads at several offsets from its own place; or NULL.
const Place *read_as_window(const KernelPlan *plan);
// Whether its user has no way to ask for a window.
bool finds_own_windows(const Construct *construct);
// Whether it does more than set variables.
bool has_lasting_effects(const KernelPlan *plan);

#endif
