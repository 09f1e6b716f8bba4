// What --suggest prints.
#ifndef GPUCC_EMIT_PATCH_H
#define GPUCC_EMIT_PATCH_H

#include "plan/kernel.h"

// A unified diff that puts a directive before each of these loops. Empty if there are none.
const char *print_patch(KernelPlan *const *plans, size_t count);

#endif
