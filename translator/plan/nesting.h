// In OpenACC and OpenMP, what a directive means depends on those around it. This settles that, so that each loop's
// construct says all that is promised of it.
#ifndef GPUCC_PLAN_NESTING_H
#define GPUCC_PLAN_NESTING_H

#include "ir/program.h"

// A combined directive becomes two constructs, of which the second has no site.
void settle_nesting(const Program *program, Unit *unit);

// The first directive with this trait that has no place in the tree, in the code or its callees; or NULL.
const Construct *other_directive_in(const Program *program, Stmt *code, Trait trait);

// Whether the code may write the object, or through the pointer.
typedef struct Writes Writes;
const Writes *find_writes(Stmt *code);
bool writes_to(const Writes *writes, Expr *base);

#endif
