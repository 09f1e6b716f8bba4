/* Which elements a run of trips may reach through one subscript. gpucc.h has the notation. */
#ifndef GPUCC_FORMULA_H
#define GPUCC_FORMULA_H

#include "state.h"

#pragma GCC visibility push(hidden)

/* Both ends belong to it. */
struct interval {
    gpucc_index low, high;
};

struct formula *gpucc_read_formula(const char *text, const gpucc_index *values);
void gpucc_formula_free(struct formula *formula);

/* Calls `found` with intervals that hold all the values that it may have in these trips. They may overlap. */
void gpucc_cover_formula(struct formula *formula, struct interval trips,
                         void (*found)(struct interval elements, void *context), void *context);

#pragma GCC visibility pop

#endif
