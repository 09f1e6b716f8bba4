// Tells the runtime how a loop can be cut into pieces. gpucc.h has the notation of subscripts.
#ifndef GPUCC_PIECES_H
#define GPUCC_PIECES_H

#include "gpucc_platform.h"

template <class... Values> void gpucc_subscript(gpucc_array *array, unsigned how, const char *formula, Values... values)
{
    const gpucc_index all[] = {static_cast<gpucc_index>(values)..., 0};
    gpucc_add_subscript(array, how, formula, all);
}

template <class T, class Op> void gpucc_join_by(void *total, const void *part)
{
    T a, b;
    memcpy(&a, total, sizeof a);
    memcpy(&b, part, sizeof b);
    a = T(Op()(a, b));
    memcpy(total, &a, sizeof a);
}

// Each device but the first starts from the identity, and the host combines their results.
template <class T, class Op> void gpucc_join_variable(gpucc_region *region, const T *variable, T identity, Op)
{
    gpucc_add_variable_join(region, variable, sizeof(T), &identity, gpucc_join_by<T, Op>);
}

template <class T, class Op> void gpucc_join_elements(gpucc_array *array, T identity, Op)
{
    gpucc_add_array_join(array, sizeof(T), &identity, gpucc_join_by<T, Op>);
}

#endif
