/* A new handle uses the default stream, and keeps full precision: it takes TF32 only if it is asked to. */
#include "cublas.h"

#include "state.h"

#include <dlfcn.h>
#include <string.h>

typedef int Create(void **handle);
/* The transposes are CUBLAS_OP_N, which is 0, and CUBLAS_OP_T, which is 1. */
typedef int Gemm(void *handle, int transpose_a, int transpose_b, int m, int n, int k, const void *alpha, const void *a,
                 int leading_a, const void *b, int leading_b, const void *beta, void *c, int leading_c);

static struct {
    bool is_tried;
    const char *obstacle;
    Create *create;
    void *handles[MAX_DEVICES]; /* A handle belongs to the device that was current when it was made. */
    Gemm *of_floats, *of_doubles;
} cublas;

/* ISO C has no cast from dlsym's pointer to a function's. */
static bool find(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

static const char *load(void)
{
    void *library = dlopen("libcublas.so.13", RTLD_LAZY);
    library = library ? library : dlopen("libcublas.so.12", RTLD_LAZY);
    if (!library || !find(library, "cublasCreate_v2", (void *)&cublas.create) ||
        !find(library, "cublasSgemm_v2", (void *)&cublas.of_floats) ||
        !find(library, "cublasDgemm_v2", (void *)&cublas.of_doubles))
        return "libcublas.so.13 and libcublas.so.12 cannot be loaded";
    return NULL;
}

const char *gpucc_cublas_multiply(size_t element_size, int m, int n, int k, gpucc_blas_matrix a, gpucc_blas_matrix b,
                                  void *product)
{
    static const float floats[] = {0, 1};
    static const double doubles[] = {0, 1};
    if (!cublas.is_tried)
        cublas.obstacle = load();
    cublas.is_tried = true;
    if (cublas.obstacle)
        return cublas.obstacle;
    void **handle = &cublas.handles[gpucc_state->bank->device - gpucc_state->devices];
    if (!*handle && cublas.create(handle))
        return cublas.obstacle = "cuBLAS does not start";
    const bool is_float = element_size == sizeof(float);
    const void *zero = is_float ? (const void *)floats : doubles, *one = (const char *)zero + element_size;
    return (is_float ? cublas.of_floats : cublas.of_doubles)(*handle, a.is_transposed, b.is_transposed, m, n, k, one,
                                                             a.first, a.leading, b.first, b.leading, zero, product, m)
               ? "cuBLAS refuses it"
               : NULL;
}
