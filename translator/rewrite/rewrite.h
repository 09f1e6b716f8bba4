// Changes to device code that keep its meaning, and that leave analysis fewer ways of saying the same.
#ifndef GPUCC_REWRITE_REWRITE_H
#define GPUCC_REWRITE_REWRITE_H

#include "analysis/region.h"
#include "analysis/window.h"

// Removes the branches, jumps and variables that folding and inlining have left without a use.
void tidy(Stmt *code);

// Spells what the body does to things outside it as plain updates and branches, without `?:`, `continue`, commas and
// temporaries in the way. The variables in `own` count as inside.
void respell(Stmt *body, Vars own);

// The members of a local struct with pointers, which no kernel changes, become values that the host passes.
void unpack_structs(Region *region);

// Makes `X = e; total += X;` go through a variable, where X is in memory.
void forward_stores(Stmt *body, Vars totals);

// A variable that a loop carries and moves by a fixed step, such as the `p` of `*p++`, is computed from the counter
// instead. These return whether they changed anything. The first is for an inner loop.
bool compute_steppers(const Trace *trace, const Loop *loop);
bool compute_region_steppers(Region *region, const Trace *trace, Vars carried);

// A pointer that only some iterations advance becomes an integer offset from its first value.
bool count_pointer_moves(Region *region, Vars carried);

// An object in memory that all iterations share, such as `*sum` or `list->count`, gets a variable that stands for it.
bool promote_shared_objects(Region *region, const Trace *trace, Sharings sharings);

// The same for what an inner loop only accumulates into, such as `y[i]`. It assumes that no arrays overlap.
bool promote_accumulators(const Trace *trace, const Loop *loop);

bool have_same_range(const CountedLoop *a, const CountedLoop *b);
// Adds the body of one nest to that of another, and gives their depth; or 0, and then both are of no use. This keeps
// the meaning only if all the levels then prove parallel, and no variable passes a value from one body to the other.
size_t fuse_loops(Stmt *into, Stmt *next);

// Leaves the level with one loop in its body, which was two deep in it: the loop that was around that goes inside, and
// loops beside it over the same range are fused with it. This keeps the meaning only if that loop then proves parallel.
// After false, the code is of no use.
bool sink_middle_loop(Stmt *level, const Trace *trace, const TraceOptions *options);

// Puts the helpers that hold loops, have effects or use privates into a copy of the region's loop.
void inline_working_helpers(const Region *region, Stmt *copy);

// Computes the steppers, and promotes the accumulators, of the loops inside the levels. Gives the new trace.
const Trace *simplify_inner_loops(const Trace *trace, const TraceOptions *options, size_t levels);

// Replaces sorts of small private arrays. The trace must have the privates as locals.
// A network for floats is right only if none is a NaN or -0.
bool use_sorting_networks(Region *region, const Trace *trace, bool takes_floats);

// Puts what the oracle settled into the window's loop, or into a copy of it.
void fold_settled(const Window *window);
Stmt *settled_copy(const Window *window);

// All of the above, but for networks, that the region's loop needs. Gives the trace of the result, with the privates
// still outside.
const Trace *normalize_region(Region *region);

#endif
