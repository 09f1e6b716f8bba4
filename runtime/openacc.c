/* OpenACC's runtime library. The program sees one GPU, number 0, whichever the environment has chosen. */
#define GPUCC_IN_RUNTIME
#include "include/openacc.h"

#include "device.h"
#include "separate.h"

#include <string.h>
#include <unistd.h>

static _Thread_local int default_queue;

/* ---- The device ---- */

static bool means_gpu(acc_device_t type)
{
    return type == acc_device_default || type == acc_device_not_host || type == acc_device_nvidia ||
           (type == acc_device_current && !gpucc_prefers_host());
}

static bool uses_gpu(void)
{
    const bool does = gpucc_lock_for_routine();
    if (does)
        gpucc_unlock();
    return does;
}

int acc_get_num_devices(acc_device_t type)
{
    return type == acc_device_host || (means_gpu(type) && gpucc_has_gpu());
}

void acc_set_device_type(acc_device_t type)
{
    if (type == acc_device_host || means_gpu(type))
        gpucc_prefer_host(type == acc_device_host);
}

acc_device_t acc_get_device_type(void)
{
    return uses_gpu() ? acc_device_nvidia : acc_device_host;
}

static void check_number(const gpucc_site *site, int number)
{
    if (number > 0)
        gpucc_fail(site, "the program asks for a device other than number 0, which is the only one that it has; choose "
                         "the GPU with ACC_DEVICE_NUM or GPUCC_DEVICES");
}

void acc_set_device_num(int number, acc_device_t type)
{
    check_number(gpucc_routine_site(), number);
    acc_set_device_type(type);
}

int acc_get_device_num(acc_device_t type)
{
    return acc_get_num_devices(type) ? 0 : -1;
}

/* What was free at first, so that each allocation shows, however the driver rounds it. */
static size_t memory_for_program(void)
{
    static size_t size;
    if (!size)
        size = gpucc_free_memory() + gpucc_state->devices[0].bytes_in_use;
    if (size > PTRDIFF_MAX)
        size = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return size;
}

size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property)
{
    if (number != 0 || !means_gpu(type) || !gpucc_lock_for_routine())
        return 0;
    const size_t used = gpucc_state->devices[0].bytes_in_use, total = memory_for_program();
    const size_t value = property == acc_property_memory        ? total
                         : property == acc_property_free_memory ? total - gpucc_min(total, used)
                                                                : 0;
    gpucc_unlock();
    return value;
}

const char *acc_get_property_string(int number, acc_device_t type, acc_device_property_t property)
{
    if (number != 0 || !means_gpu(type) || !gpucc_lock_for_routine())
        return NULL;
    const gpucc_backend *backend = gpucc_state->backend;
    const char *name = property == acc_property_name ? backend->name() : NULL;
    gpucc_unlock();
    if (property == acc_property_vendor)
        return backend->emulated ? "gpu-cc" : backend->is_opencl ? "OpenCL" : "NVIDIA";
    return property == acc_property_driver ? "gpu-cc" : name;
}

void acc_init(acc_device_t type)
{
    acc_set_device_type(type);
    uses_gpu();
}

void acc_init_device(int number, acc_device_t type)
{
    check_number(gpucc_routine_site(), number);
    acc_init(type);
}

/* The device stays started, so that what is still mapped keeps its value. */
void acc_shutdown(acc_device_t type)
{
    if (means_gpu(type))
        acc_wait_all();
}

void acc_shutdown_device(int number, acc_device_t type)
{
    check_number(gpucc_routine_site(), number);
    acc_shutdown(type);
}

int acc_on_device(acc_device_t type)
{
    if (gpucc_is_offloading())
        return type == acc_device_not_host || type == acc_device_nvidia;
    return type == acc_device_host;
}

static acc_device_t type_named(const char *name)
{
    if (!name)
        return acc_device_current;
    if (strstr(name, "nvidia") || strstr(name, "default") || strchr(name, '*'))
        return acc_device_default;
    return strstr(name, "host") || strstr(name, "multicore") ? acc_device_host : acc_device_none;
}

void gpucc_start_device(const gpucc_site *site, const char *type, int number)
{
    check_number(site, number);
    acc_init(type_named(type));
}

void gpucc_stop_device(const gpucc_site *site, const char *type, int number)
{
    check_number(site, number);
    acc_shutdown(type_named(type));
}

void gpucc_set_device(const gpucc_site *site, const char *type, int number)
{
    check_number(site, number);
    acc_set_device_type(type_named(type));
}

/* ---- Queues ---- */

void acc_wait_all(void)
{
    gpucc_wait(gpucc_routine_site());
}

void acc_wait(int queue)
{
    (void)queue;
    acc_wait_all();
}

int acc_async_test_all(void)
{
    acc_wait_all();
    return 1;
}

int acc_async_test(int queue)
{
    (void)queue;
    return acc_async_test_all();
}

void acc_async_wait(int queue) __attribute__((alias("acc_wait")));
void acc_async_wait_all(void) __attribute__((alias("acc_wait_all")));

/* Later work follows earlier work in any case. */
void acc_wait_async(int awaited, int queue)
{
    if (queue == acc_async_sync)
        acc_wait(awaited);
}

void acc_wait_all_async(int queue)
{
    acc_wait_async(queue, queue);
}

int acc_wait_any(int count, int *queues) // NOLINT(readability-non-const-parameter): the standard's prototype
{
    acc_wait_all();
    for (int i = 0; i < count; i++)
        if (queues[i] != acc_async_sync)
            return i;
    return -1;
}

int acc_get_default_async(void)
{
    return default_queue;
}

void acc_set_default_async(int queue)
{
    default_queue = queue == acc_async_default ? 0 : queue;
}

void gpucc_set_default_queue(int queue) __attribute__((alias("acc_set_default_async")));

void *acc_get_cuda_stream(int queue)
{
    (void)queue;
    return NULL;
}

/* ---- Mapped data ---- */

#define CLAUSE_ROUTINE(name, directive, clause)             \
    void name##_async(void *host, size_t bytes, int queue)  \
    {                                                       \
        (void)queue;                                        \
        gpucc_apply_clause(directive, clause, host, bytes); \
    }

#define ENTERING_ROUTINE(name, clause, old_name, older_name)                \
    CLAUSE_ROUTINE(name, GPUCC_ENTER_DATA, clause)                          \
    void *name(void *host, size_t bytes)                                    \
    {                                                                       \
        name##_async(host, bytes, acc_async_sync);                          \
        return gpucc_expose_mapped(host);                                   \
    }                                                                       \
    void *old_name(void *host, size_t bytes) __attribute__((alias(#name))); \
    void *older_name(void *host, size_t bytes) __attribute__((alias(#name)));

#define OTHER_ROUTINE(name, directive, clause)     \
    CLAUSE_ROUTINE(name, directive, clause)        \
    void name(void *host, size_t bytes)            \
    {                                              \
        name##_async(host, bytes, acc_async_sync); \
    }

ENTERING_ROUTINE(acc_copyin, GPUCC_COPYIN, acc_pcopyin, acc_present_or_copyin)
ENTERING_ROUTINE(acc_create, GPUCC_CREATE, acc_pcreate, acc_present_or_create)
OTHER_ROUTINE(acc_copyout, GPUCC_EXIT_DATA, GPUCC_COPYOUT)
OTHER_ROUTINE(acc_copyout_finalize, GPUCC_EXIT_DATA, GPUCC_COPYOUT | GPUCC_FINALIZE)
OTHER_ROUTINE(acc_delete, GPUCC_EXIT_DATA, GPUCC_DELETE)
OTHER_ROUTINE(acc_delete_finalize, GPUCC_EXIT_DATA, GPUCC_DELETE | GPUCC_FINALIZE)
OTHER_ROUTINE(acc_update_device, GPUCC_UPDATE, GPUCC_UPDATE_DEVICE)
OTHER_ROUTINE(acc_update_self, GPUCC_UPDATE, GPUCC_UPDATE_HOST)

/* Each launch translates the pointers that it follows, so there is nothing to undo. */
void acc_attach(void **slot)
{
    acc_update_device((void *)slot, sizeof *slot);
}

void acc_attach_async(void **slot, int queue)
{
    (void)queue;
    acc_attach(slot);
}

void acc_detach(void **slot) __attribute__((alias("acc_attach")));
void acc_detach_finalize(void **slot) __attribute__((alias("acc_attach")));
void acc_detach_async(void **slot, int queue) __attribute__((alias("acc_attach_async")));
void acc_detach_finalize_async(void **slot, int queue) __attribute__((alias("acc_attach_async")));

int acc_is_present(void *host, size_t bytes)
{
    return gpucc_is_mapped(host, bytes);
}

/* ---- Device addresses ---- */

void *acc_malloc(size_t bytes)
{
    return gpucc_allocate_on_device(bytes);
}

void acc_free(void *device)
{
    gpucc_free_on_device(device);
}

void acc_map_data(void *host, void *device, size_t bytes)
{
    if (!gpucc_associate(host, device, bytes))
        gpucc_fail(gpucc_routine_site(), "acc_map_data was given nothing, or memory that is mapped already");
}

void acc_unmap_data(void *host)
{
    if (!gpucc_disassociate(host))
        gpucc_fail(gpucc_routine_site(), "acc_unmap_data was given memory that acc_map_data has not mapped");
}

void *acc_deviceptr(void *host)
{
    return gpucc_expose_mapped(host);
}

void *acc_hostptr(void *device)
{
    return gpucc_host_address(device);
}

#define COPYING_ROUTINE(name, to_device, from_device)                \
    void name(void *to, void *from, size_t bytes)                    \
    {                                                                \
        gpucc_copy_between(to, to_device, from, from_device, bytes); \
    }                                                                \
    void name##_async(void *to, void *from, size_t bytes, int queue) \
    {                                                                \
        (void)queue;                                                 \
        name(to, from, bytes);                                       \
    }

COPYING_ROUTINE(acc_memcpy_to_device, true, false)
COPYING_ROUTINE(acc_memcpy_from_device, false, true)
COPYING_ROUTINE(acc_memcpy_device, true, true)
