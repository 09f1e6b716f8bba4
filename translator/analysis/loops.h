// The shape of a counted `for` loop.
#ifndef GPUCC_ANALYSIS_LOOPS_H
#define GPUCC_ANALYSIS_LOOPS_H

#include "ir/tree.h"
#include "support/diagnostics.h"

// for (counter = first; counter COMPARISON bound; counter += step), or `-= step`.
typedef struct {
    Stmt *loop;
    Var *counter;
    bool is_declared; // in the loop
    Expr *first;
    Operator comparison;
    Expr *bound; // in the type of the comparison
    Expr *step;
    bool steps_down;
    Expr *piece_start, *piece_size; // in trips, if a kernel is to run only those
} CountedLoop;

// Also checks that the body neither assigns the counter nor leaves the loop. If it fails, says why.
bool match_counted_loop(Stmt *loop, CountedLoop *counted, Objection *objection);

// Whether it counts up by one, over a type as wide as int, to an integer bound.
bool is_simple_loop(const CountedLoop *loop);
// How many trips the loop makes, as a long long; it may be negative when there are none.
Expr *trip_count(const CountedLoop *loop);
// The counter's value after `trips` trips.
Expr *counter_after(const CountedLoop *loop, Expr *trips);

#endif
