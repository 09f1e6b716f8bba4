/* Starts the profile, counts and times launches, and writes the profile at exit. */
#include "profile_records.h"

#include "device.h"
#include "nvtx.h"
#include "ranks.h"
#include "region.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PENDING = 1024 };

/* Of the copies of the runtime in a process, the one that began the profile writes it. */
static bool started_here;

void gpucc_profile_start(const char *destination)
{
    const bool is_wanted = destination && strcmp(destination, "0") != 0;
    struct nvtx *nvtx = gpucc_nvtx_attach();
    if (!is_wanted && !nvtx)
        return;
    struct profile *profile = gpucc_allocate(sizeof *profile);
    profile->is_wanted = is_wanted;
    profile->nvtx = nvtx;
    profile->device = "host";
    if (is_wanted && strcmp(destination, "1") != 0) {
        /* The program may change its directory later. */
        char *directory = destination[0] == '/' ? NULL : get_current_dir_name();
        if (asprintf(&profile->path, "%s%s%s", directory ? directory : "", directory ? "/" : "", destination) < 0)
            gpucc_error("out of host memory");
        free(directory);
        profile->path = gpucc_path_for_rank(profile->path);
    }
    gpucc_state->profile = profile;
    started_here = is_wanted;
}

void gpucc_profile_device(const gpucc_backend *backend)
{
    struct profile *profile = gpucc_active_profile();
    if (!profile)
        return;
    profile->device = backend->name();
    profile->emulated = backend->emulated;
    if (backend->peak_rates)
        backend->peak_rates(&profile->peak_bytes_per_second, &profile->peak_operations_per_second);
}

void gpucc_profile_abandon(void)
{
    if (gpucc_state->profile)
        gpucc_state->profile->abandoned = true;
}

/* A static function in a header has a site in each file that includes it, and they count as one. */
static size_t find_kernel(struct profile *profile, const gpucc_site *site, const char *name)
{
    size_t *bucket = &profile->kernel_buckets[(unsigned)site->line % PROFILE_BUCKETS];
    for (size_t at = *bucket; at; at = profile->kernels.items[at - 1].next_in_bucket) {
        const struct kernel_record *kernel = &profile->kernels.items[at - 1];
        if (kernel->site->line == site->line && strcmp(kernel->name, name) == 0 &&
            strcmp(kernel->site->file, site->file) == 0)
            return at - 1;
    }
    APPEND(profile->kernels, (struct kernel_record){.site = site, .name = name, .next_in_bucket = *bucket});
    *bucket = profile->kernels.count;
    return profile->kernels.count - 1;
}

/* Each byte counts once if it is read, and once if it is written. */
static unsigned long long bytes_accessed(const gpucc_region *region, unsigned how)
{
    struct ranges set = {0};
    unsigned long long bytes = 0;
    for (size_t i = 0; i < region->needs.count; i++)
        if (region->needs.items[i].how & how)
            gpucc_ranges_add(&set, region->needs.items[i].start, region->needs.items[i].end);
    for (struct range piece = {0}; gpucc_ranges_each(&set, &piece);)
        bytes += piece.end - piece.start;
    gpucc_ranges_clear(&set);
    return bytes;
}

static void start_timing(struct profile *profile, const gpucc_region *region, const char *name, gpucc_index threads)
{
    if (profile->pending.count == MAX_PENDING)
        gpucc_profile_collect();
    struct timing timing = {.kernel = find_kernel(profile, region->site, name),
                            .event = {.kind = "kernel", .name = name, .site = region->site}};
    struct kernel_record *kernel = &profile->kernels.items[timing.kernel];
    kernel->launches++;
    kernel->devices |= UINT64_C(1) << (gpucc_state->bank->device - gpucc_state->devices);
    kernel->threads = gpucc_max(kernel->threads, (uintptr_t)threads);
    if (profile->charged_region != gpucc_state->table.region) { /* Of a loop's kernels, the first does the work. */
        profile->charged_region = gpucc_state->table.region;
        timing.event.bytes = bytes_accessed(region, GPUCC_READ) + bytes_accessed(region, WRITES);
        kernel->bytes += timing.event.bytes;
        kernel->operations += region->operations > 0 ? region->operations : 0;
    }
    profile->launching = region;
    timing.event.start = gpucc_now();
    gpucc_check(gpucc_state->backend->mark_time(&timing.start), "time a kernel");
    APPEND(profile->pending, timing);
}

void gpucc_profile_launching(const gpucc_region *region, const char *name, gpucc_index threads)
{
    struct profile *profile = gpucc_active_profile();
    if (!profile)
        return;
    gpucc_nvtx_push(profile->nvtx, name, "", region->site);
    if (profile->is_wanted)
        start_timing(profile, region, name, threads);
}

void gpucc_profile_fused(const gpucc_site *site)
{
    struct profile *profile = gpucc_active_profile();
    if (!profile || !profile->is_wanted)
        return;
    const struct kernel_record last = profile->kernels.items[profile->pending.items[profile->pending.count - 1].kernel];
    const size_t at = find_kernel(profile, site, last.name);
    profile->kernels.items[at].launches++;
    profile->kernels.items[at].threads = last.threads;
    profile->kernels.items[at].devices = last.devices;
}

void gpucc_profile_launched(void)
{
    struct profile *profile = gpucc_active_profile();
    if (!profile)
        return;
    if (profile->is_wanted)
        gpucc_check(gpucc_state->backend->mark_time(&profile->pending.items[profile->pending.count - 1].stop),
                    "time a kernel");
    profile->launching = NULL;
    gpucc_nvtx_pop(profile->nvtx);
}

/* The device does one thing at a time, so work that was queued starts when the work before it ends. */
void gpucc_add_event(struct profile *profile, struct event event)
{
    if (event.start < profile->last_end)
        event.start = profile->last_end;
    profile->last_end = event.start + event.seconds;
    if (profile->events.count < MAX_EVENTS)
        APPEND(profile->events, event);
}

void gpucc_profile_collect(void)
{
    struct profile *profile = gpucc_active_profile();
    if (!profile)
        return;
    const size_t count = profile->pending.count;
    profile->pending.count = 0; /* A failure below exits, and must not come back to these. */
    for (size_t i = 0; i < count; i++) {
        struct timing timing = profile->pending.items[i];
        gpucc_check(gpucc_state->backend->seconds_between(timing.start, timing.stop, &timing.event.seconds),
                    "time a kernel");
        profile->kernels.items[timing.kernel].seconds += timing.event.seconds;
        gpucc_add_event(profile, timing.event);
    }
}

static bool write_json(const char *path, const char *mode, struct profile *profile)
{
    FILE *out = fopen(path, mode);
    if (!out)
        return false;
    gpucc_print_profile_json(out, profile);
    const bool written = !ferror(out);
    return fclose(out) == 0 && written;
}

/* A regular file appears whole or not at all. A link, a pipe or a device must not be replaced. */
static bool save(struct profile *profile)
{
    struct stat old;
    char *partial;
    if (lstat(profile->path, &old) == 0 && !S_ISREG(old.st_mode))
        return write_json(profile->path, "we", profile);
    if (asprintf(&partial, "%s.%ld.partial", profile->path, (long)getpid()) < 0)
        return false;
    const bool saved = write_json(partial, "wxe", profile) && rename(partial, profile->path) == 0;
    const int cause = errno;
    if (!saved)
        unlink(partial);
    free(partial);
    errno = cause;
    return saved;
}

/* A rank's table goes out in one piece, as the others print theirs at the same moment. */
static void print_table(struct profile *profile)
{
    const struct rank rank = gpucc_rank();
    char *text = NULL;
    size_t size = 0;
    FILE *whole = rank.count > 1 ? open_memstream(&text, &size) : NULL;
    if (whole)
        fprintf(whole, "rank %d of %d: ", rank.number, rank.count);
    gpucc_print_profile_table(whole ? whole : stderr, profile);
    if (whole && fclose(whole) == 0)
        fwrite(text, 1, size, stderr);
    free(text);
}

/* The program may have chosen a locale with a decimal comma. */
static void write_in_c_locale(struct profile *profile)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), users = uselocale(plain);
    if (!profile->path)
        print_table(profile);
    else if (!save(profile))
        gpucc_error("cannot write the profile to '%s': %s", profile->path, strerror(errno));
    uselocale(users);
    if (plain)
        freelocale(plain);
}

/* A destructor runs after the program's atexit handlers, which may launch kernels. It does not call the device. */
__attribute__((destructor(101))) static void write_profile(void)
{
    if (!started_here)
        return;
    gpucc_lock(NULL);
    struct profile *profile = gpucc_active_profile();
    gpucc_state->exiting = true;
    gpucc_state->site = NULL;
    if (profile) {
        gpucc_locate_accesses(profile);
        write_in_c_locale(profile);
    }
    gpucc_unlock();
}
