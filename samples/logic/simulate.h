// Levelised logic simulation, with a pattern in each bit of a word.
#ifndef LOGIC_SIMULATE_H
#define LOGIC_SIMULATE_H

#include "netlist.h"

#include <stdint.h>

// `values` has a row of so many words for each net. Those of the inputs are given.
void simulate(Netlist circuit, long words, uint64_t *values);

// Adds up how often each output is 1 over 64 * `words` random patterns, of which it holds `batch` words at a time.
void count_ones(Netlist circuit, long words, long batch, long *ones);

#endif
