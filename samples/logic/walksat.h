// WalkSAT, which finishes on the host what the surveys leave.
#ifndef LOGIC_WALKSAT_H
#define LOGIC_WALKSAT_H

#include "formula.h"

// Gives each variable a value, 1 or -1, and returns how many clauses are still false. Those that had a value keep it
// for the first half of the flips, unless a clause has no others.
int walksat(Formula f, long flips, signed char *value);

#endif
