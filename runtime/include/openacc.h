/* OpenACC's runtime library, as gpu-cc -fopenacc provides it. Its constants have GCC's values. */
#ifndef GPUCC_OPENACC_H
#define GPUCC_OPENACC_H
#pragma GCC system_header

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#else
#include "gpucc_offload.h"
#endif

typedef enum {
    acc_device_current = -1,
    acc_device_none,
    acc_device_default,
    acc_device_host,
    acc_device_not_host = 4,
    acc_device_nvidia,
    acc_device_radeon = 8
} acc_device_t;

typedef enum {
    acc_property_memory = 1,
    acc_property_free_memory,
    acc_property_shared_memory_support,
    acc_property_name = 0x10001,
    acc_property_vendor,
    acc_property_driver
} acc_device_property_t;

enum { acc_async_noval = -1, acc_async_sync = -2, acc_async_default = -3 };

/* ---- The device ---- */

int acc_get_num_devices(acc_device_t type);
void acc_set_device_type(acc_device_t type);
acc_device_t acc_get_device_type(void);
void acc_set_device_num(int number, acc_device_t type);
int acc_get_device_num(acc_device_t type);
size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property);
const char *acc_get_property_string(int number, acc_device_t type, acc_device_property_t property);
void acc_init(acc_device_t type);
void acc_init_device(int number, acc_device_t type);
void acc_shutdown(acc_device_t type);
void acc_shutdown_device(int number, acc_device_t type);
int acc_on_device(acc_device_t type);

/* ---- Queues. They all share CUDA's default stream. ---- */

int acc_async_test(int queue);
int acc_async_test_all(void);
void acc_wait(int queue);
void acc_wait_all(void);
void acc_async_wait(int queue);
void acc_async_wait_all(void);
void acc_wait_async(int awaited, int queue);
void acc_wait_all_async(int queue);
int acc_wait_any(int count, int *queues);
int acc_get_default_async(void);
void acc_set_default_async(int queue);
void *acc_get_cuda_stream(int queue);

/* ---- Mapped data ---- */

void *acc_copyin(void *host, size_t bytes);
void *acc_pcopyin(void *host, size_t bytes);
void *acc_present_or_copyin(void *host, size_t bytes);
void *acc_create(void *host, size_t bytes);
void *acc_pcreate(void *host, size_t bytes);
void *acc_present_or_create(void *host, size_t bytes);
void acc_copyout(void *host, size_t bytes);
void acc_copyout_finalize(void *host, size_t bytes);
void acc_delete(void *host, size_t bytes);
void acc_delete_finalize(void *host, size_t bytes);
void acc_update_device(void *host, size_t bytes);
void acc_update_self(void *host, size_t bytes);
void acc_attach(void **slot);
void acc_detach(void **slot);
void acc_detach_finalize(void **slot);
int acc_is_present(void *host, size_t bytes);

void acc_copyin_async(void *host, size_t bytes, int queue);
void acc_create_async(void *host, size_t bytes, int queue);
void acc_copyout_async(void *host, size_t bytes, int queue);
void acc_copyout_finalize_async(void *host, size_t bytes, int queue);
void acc_delete_async(void *host, size_t bytes, int queue);
void acc_delete_finalize_async(void *host, size_t bytes, int queue);
void acc_update_device_async(void *host, size_t bytes, int queue);
void acc_update_self_async(void *host, size_t bytes, int queue);
void acc_attach_async(void **slot, int queue);
void acc_detach_async(void **slot, int queue);
void acc_detach_finalize_async(void **slot, int queue);

/* ---- Device addresses ---- */

void *acc_malloc(size_t bytes);
void acc_free(void *device);
void acc_map_data(void *host, void *device, size_t bytes);
void acc_unmap_data(void *host);
void *acc_deviceptr(void *host);
void *acc_hostptr(void *device);
void acc_memcpy_to_device(void *to, void *from, size_t bytes);
void acc_memcpy_from_device(void *to, void *from, size_t bytes);
void acc_memcpy_device(void *to, void *from, size_t bytes);
void acc_memcpy_to_device_async(void *to, void *from, size_t bytes, int queue);
void acc_memcpy_from_device_async(void *to, void *from, size_t bytes, int queue);
void acc_memcpy_device_async(void *to, void *from, size_t bytes, int queue);

#ifdef __cplusplus
}
#endif

#endif
