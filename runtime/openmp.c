/* OpenMP's device routines, which take the place of the host library's. The GPU is device 0, and the host comes next.
 */
#define GPUCC_IN_RUNTIME
#include "include/gpucc_offload.h"
#include "separate.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

/* As omp.h has them. That header comes with the host compiler, so the runtime builds without it. */
int omp_get_num_devices(void);
int omp_get_initial_device(void);
int omp_get_device_num(void);
int omp_is_initial_device(void);
int omp_get_default_device(void);
void omp_set_default_device(int number);
void *omp_target_alloc(size_t size, int number);
void omp_target_free(void *device, int number);
int omp_target_is_present(const void *host, int number);
int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset, size_t from_offset, int to_number,
                      int from_number);
int omp_target_memcpy_rect(void *to, const void *from, size_t element_size, int rank, const size_t *volume,
                           const size_t *to_offsets, const size_t *from_offsets, const size_t *to_sides,
                           const size_t *from_sides, int to_number, int from_number);
int omp_target_associate_ptr(const void *host, const void *device, size_t size, size_t offset, int number);
int omp_target_disassociate_ptr(const void *host, int number);

enum { NOT_CHOSEN = INT_MIN, INITIAL_DEVICE = -1 };

static _Thread_local int default_device = NOT_CHOSEN;

int omp_get_num_devices(void)
{
    return gpucc_has_gpu();
}

int omp_get_initial_device(void)
{
    return omp_get_num_devices();
}

int omp_is_initial_device(void)
{
    return !gpucc_is_offloading();
}

int omp_get_device_num(void)
{
    return gpucc_is_offloading() ? 0 : omp_get_initial_device();
}

int omp_get_default_device(void)
{
    const char *setting = default_device == NOT_CHOSEN ? getenv("OMP_DEFAULT_DEVICE") : NULL;
    if (default_device == NOT_CHOSEN)
        default_device = setting ? (int)strtol(setting, NULL, 10) : 0;
    return default_device;
}

void omp_set_default_device(int number)
{
    default_device = number;
    gpucc_prefer_host(!gpucc_is_gpu_number(gpucc_routine_site(), number));
}

int gpucc_is_gpu_number(const gpucc_site *site, int number)
{
    if (number > 1 || number < INITIAL_DEVICE)
        gpucc_fail(site, "there is no device with that number: 0 is the GPU, and 1 the host; GPUCC_DEVICES chooses the "
                         "GPU");
    return number == 0;
}

static bool is_gpu(int number)
{
    return gpucc_is_gpu_number(gpucc_routine_site(), number);
}

void *omp_target_alloc(size_t size, int number)
{
    return is_gpu(number) ? gpucc_allocate_on_device(size) : malloc(size);
}

void omp_target_free(void *device, int number)
{
    if (is_gpu(number))
        gpucc_free_on_device(device);
    else
        free(device);
}

int omp_target_is_present(const void *host, int number)
{
    return !is_gpu(number) || gpucc_is_mapped(host, 1);
}

int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset, size_t from_offset, int to_number,
                      int from_number)
{
    gpucc_copy_between((char *)to + to_offset, is_gpu(to_number), (const char *)from + from_offset, is_gpu(from_number),
                       size);
    return 0;
}

int omp_target_memcpy_rect(void *to, const void *from, size_t element_size, int rank, const size_t *volume,
                           const size_t *to_offsets, const size_t *from_offsets, const size_t *to_sides,
                           const size_t *from_sides, int to_number, int from_number)
{
    if (!to && !from) /* asks for the highest rank */
        return INT_MAX;
    if (rank < 1)
        return EINVAL;
    size_t to_step = element_size, from_step = element_size;
    for (int side = 1; side < rank; side++) {
        to_step *= to_sides[side];
        from_step *= from_sides[side];
    }
    if (rank == 1)
        return omp_target_memcpy(to, from, volume[0] * element_size, to_offsets[0] * to_step,
                                 from_offsets[0] * from_step, to_number, from_number);
    for (size_t i = 0; i < volume[0]; i++)
        omp_target_memcpy_rect((char *)to + (to_offsets[0] + i) * to_step,
                               (const char *)from + (from_offsets[0] + i) * from_step, element_size, rank - 1,
                               volume + 1, to_offsets + 1, from_offsets + 1, to_sides + 1, from_sides + 1, to_number,
                               from_number);
    return 0;
}

int omp_target_associate_ptr(const void *host, const void *device, size_t size, size_t offset, int number)
{
    return is_gpu(number) && gpucc_associate(host, (const char *)device + offset, size) ? 0 : EINVAL;
}

int omp_target_disassociate_ptr(const void *host, int number)
{
    return is_gpu(number) && gpucc_disassociate(host) ? 0 : EINVAL;
}
