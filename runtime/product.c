/* Hands a large matrix product to the back end's BLAS. */
#include "region.h"

#include "device.h"

#include <limits.h>

/* Loading cuBLAS takes as long as a great many smaller products, and its result takes a pass through memory. */
enum { FEWEST_ON_A_SIDE = 256, FEWEST_STEPS = 512, FEWEST_MULTIPLICATIONS = 1 << 30 };

/* The factor as a matrix with a row for each of its own, if its strides allow that. */
static bool as_matrix(gpucc_factor factor, gpucc_index steps, gpucc_blas_matrix *matrix)
{
    const bool is_transposed = factor.stride != 1;
    const gpucc_index leading = is_transposed ? factor.stride : factor.step_stride;
    *matrix = (gpucc_blas_matrix){factor.first, (int)leading, is_transposed};
    return (!is_transposed || factor.step_stride == 1) && leading >= (is_transposed ? steps : factor.count) &&
           leading <= INT_MAX;
}

const void *gpucc_library_product(gpucc_region *region, gpucc_size element_size, gpucc_index steps, gpucc_factor rows,
                                  gpucc_factor columns)
{
    gpucc_blas_matrix a, b;
    if (rows.count < FEWEST_ON_A_SIDE || columns.count < FEWEST_ON_A_SIDE || steps < FEWEST_STEPS ||
        rows.count * columns.count < FEWEST_MULTIPLICATIONS / steps || !as_matrix(columns, steps, &a) ||
        !as_matrix(rows, steps, &b))
        return NULL;
    const struct block product = gpucc_block_try((size_t)(rows.count * columns.count) * element_size);
    if (!product.address)
        return NULL;
    APPEND(gpucc_running_piece(region)->blocks, product);

    /* BLAS stores by columns, so it is asked for the transpose of the product. */
    b.is_transposed = !b.is_transposed;
    gpucc_launching(region, "cublas_gemm", rows.count * columns.count);
    const char *obstacle = region->site->backend->multiply(element_size, (int)columns.count, (int)rows.count,
                                                           (int)steps, a, b, product.address);
    gpucc_launched(region);
    if (obstacle && gpucc_first_warning_at(region->site))
        gpucc_warning("this matrix product runs as a kernel of its own, which is slower, as %s", obstacle);
    return obstacle ? NULL : product.address;
}
