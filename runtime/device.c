/* Reads the environment, starts the device or falls back to the host, and sees the device through fork and exit. */
#include "device.h"

#include "profile.h"
#include "ranks.h"
#include "separate.h"
#include "table.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <time.h>

enum { DEFAULT_JOURNAL_SIZE = 64 << 20, DEFAULT_OBJECT_LIMIT = 10 * 1000 * 1000 };

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static size_t size_setting(const char *name, size_t otherwise)
{
    static const char units[] = "KMG";
    const char *text = setting(name);
    if (!text)
        return otherwise;
    char *end;
    errno = 0;
    const unsigned long long number = strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    const unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (!isdigit((unsigned char)*text) || errno || end[unit ? 1 : 0] || number == 0 || number > SIZE_MAX >> shift)
        gpucc_error("%s is '%s'; expected a positive number, perhaps followed by K, M or G", name, text);
    return (size_t)number << shift;
}

static void read_devices(const char *text)
{
    struct state *state = gpucc_state;
    if (!text) {
        state->devices[state->device_count++].ordinal = gpucc_standard_ordinal();
        state->takes_all_devices = true;
        return;
    }
    for (const char *at = text;;) {
        char *end;
        const long ordinal = strtol(at, &end, 10);
        if (!isdigit((unsigned char)*at) || ordinal > INT_MAX || (*end && *end != ','))
            gpucc_error("GPUCC_DEVICES is '%s'; expected device numbers such as 0 or 0,1", text);
        if (state->device_count == MAX_DEVICES)
            gpucc_error("GPUCC_DEVICES names more than %d devices", MAX_DEVICES);
        state->devices[state->device_count++].ordinal = (int)ordinal;
        if (!*end)
            return;
        at = end + 1;
    }
}

static void fall_back(const char *reason)
{
    if (gpucc_state->device_required)
        gpucc_error("GPUCC_DEVICE is 'gpu', but there is no usable GPU: %s", reason);
    gpucc_warning("no usable GPU (%s); running the loops on the host", reason);
    gpucc_state->mode = ON_HOST;
}

static bool on_real_device(void)
{
    return gpucc_state->mode == ON_DEVICE && !gpucc_state->backend->emulated && !gpucc_state->failed;
}

/* The device can no longer be called, even to free its memory. */
static void lose_device(const char *reason)
{
    gpucc_table_abandon();
    gpucc_state->running.site = NULL;
    gpucc_state->mode = DEVICE_LOST;
    gpucc_state->why_lost = reason;
}

/* A child cannot use its parent's CUDA context, so it must find everything in host memory. */
static void before_fork(void)
{
    gpucc_lock(NULL);
    if (on_real_device())
        gpucc_write_back(0, UINTPTR_MAX);
}

static void in_child(void)
{
    gpucc_reset_lock();
    gpucc_profile_abandon();
    gpucc_state->threads_without_users = 0;
    if (on_real_device())
        lose_device("a forked process cannot use its parent's GPU");
    gpucc_lock(NULL);
    gpucc_unlock();
}

/* Registered after the device has started, so that it runs before CUDA's own teardown. */
static void before_exit(void)
{
    gpucc_lock(NULL);
    gpucc_state->exiting = true;
    if (gpucc_state->mode == ON_DEVICE && !gpucc_state->failed && gpucc_state->running.site)
        gpucc_synchronize();
    gpucc_unlock();
}

double gpucc_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void start(const gpucc_backend *backend)
{
    struct state *state = gpucc_state;
    const char *choice = setting("GPUCC_DEVICE");
    if (!choice || strcmp(choice, "auto") == 0)
        choice = gpucc_standard_choice();
    const bool host = choice && strcmp(choice, "host") == 0;
    state->mode = ON_HOST;
    state->device_required = choice && strcmp(choice, "gpu") == 0;
    if (choice && !host && !state->device_required)
        gpucc_error("GPUCC_DEVICE is '%s'; expected auto, gpu or host", choice);
    state->memory_limit = size_setting("GPUCC_MEMORY_LIMIT", SIZE_MAX);
    state->journal_size = size_setting("GPUCC_JOURNAL_SIZE", gpucc_min(DEFAULT_JOURNAL_SIZE, state->memory_limit / 4));
    state->object_limit = size_setting("GPUCC_OBJECT_LIMIT", DEFAULT_OBJECT_LIMIT);
    read_devices(gpucc_devices_of_rank(setting("GPUCC_DEVICES"), host ? NULL : backend));
    gpucc_profile_start(setting("GPUCC_PROFILE"));

    if (!host) {
        const bool was_alone = __libc_single_threaded;
        const double before = gpucc_now();
        const char *obstacle = backend->probe(state->devices[0].ordinal);
        state->start_seconds += backend->emulated ? 0 : gpucc_now() - before;
        if (obstacle) {
            fall_back(obstacle);
        } else {
            state->backend = backend;
            state->mode = ON_DEVICE;
            state->waits_for_each_kernel = backend->emulated || setting("CUDA_LAUNCH_BLOCKING");
            gpucc_profile_device(backend);
            if (was_alone && !__libc_single_threaded)
                gpucc_discount_threads();
        }
    }
    if (atexit(before_exit) != 0 || pthread_atfork(before_fork, gpucc_unlock, in_child) != 0)
        gpucc_error("out of host memory");
}

bool gpucc_lock_device(const gpucc_site *site)
{
    gpucc_lock(site);
    struct state *state = gpucc_state;
    if (state->mode == NOT_STARTED)
        start(site->backend);
    if (state->exiting && on_real_device() && gpucc_ranges_empty(&state->table.stale) && state->backend->synchronize())
        lose_device("CUDA has shut down, as the program is exiting");
    if (state->mode == DEVICE_LOST)
        fall_back(state->why_lost);
    if (state->mode != ON_DEVICE || gpucc_prefers_host()) {
        gpucc_unlock();
        return false;
    }
    if (site->backend->emulated != state->backend->emulated)
        gpucc_error("this process mixes code built for the emulator with code built for a GPU; "
                    "rebuild all of it with one --backend");
    if (site->backend->is_opencl != state->backend->is_opencl)
        gpucc_error("this process mixes code built for OpenCL with code built for CUDA; "
                    "rebuild all of it with one --backend");
    return true;
}

void gpucc_synchronize(void)
{
    struct bank *selected = gpucc_state->bank;
    for (size_t i = 0; i < gpucc_state->device_count && gpucc_state->devices[i].bank.device; i++) {
        gpucc_select(&gpucc_state->devices[i].bank);
        gpucc_check(gpucc_state->backend->synchronize(), "wait for the device");
    }
    gpucc_select(selected);
    gpucc_state->running.site = NULL;
    if (gpucc_state->profile)
        gpucc_profile_collect();
}

void gpucc_wait(const gpucc_site *site)
{
    gpucc_lock(site);
    if (gpucc_state->running.site)
        gpucc_synchronize();
    gpucc_unlock();
}

double gpucc_start_seconds(void)
{
    gpucc_lock(NULL);
    const double seconds = gpucc_state->start_seconds;
    gpucc_unlock();
    return seconds;
}

size_t gpucc_free_memory(void)
{
    gpucc_lock(NULL);
    const struct state *state = gpucc_state;
    size_t size = SIZE_MAX;
    if (state->mode == ON_DEVICE) {
        if (state->backend->free_memory) {
            gpucc_check(state->backend->free_memory(&size), "ask for the device's free memory");
            size += state->bank->device->bytes_cached;
        }
        size = gpucc_min(size, state->memory_limit - state->bank->device->bytes_in_use);
    }
    gpucc_unlock();
    return size;
}
