// usage: median-in-pieces [--small]
// Times a 5x5 median of an image that is far larger than GPUCC_MEMORY_LIMIT, beside its kernel and the bus, and
// compares it with the result under no limit. The limit is read once, so a child process does the unlimited work.
#include "pinned.h"

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { REPEATS = 7 };

void median5(const uint8_t *in, uint8_t *out, int width, int height);

typedef struct {
    int width, height;
    size_t size;
    uint8_t *in, *out;
} Job;

// What the child found.
typedef struct {
    double whole, kernel, pinned_in, pinned_out, pinned_both;
    uint8_t pixels[];
} Unlimited;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double seconds_once(const Job *job)
{
    const double before = now();
    median5(job->in, job->out, job->width, job->height);
    return now() - before;
}

static double median_seconds(const Job *job)
{
    double seconds[REPEATS];
    for (int i = 0; i < REPEATS; i++)
        seconds[i] = seconds_once(job);
    qsort(seconds, REPEATS, sizeof *seconds, by_value);
    return seconds[REPEATS / 2];
}

static void fill_with_noise(uint8_t *bytes, size_t size)
{
    uint64_t state = 1;
    for (size_t at = 0; at < size; at += sizeof state) {
        state = (state ^ state >> 29) * UINT64_C(6364136223846793005) + 1;
        memcpy(bytes + at, &state, size - at < sizeof state ? size - at : sizeof state);
    }
}

static void run_unlimited(const Job *job, Unlimited *found)
{
    unsetenv("GPUCC_MEMORY_LIMIT");
    found->whole = median_seconds(job);
    memcpy(found->pixels, job->out, job->size);
#pragma gpu data copyin(job->in[0 : job->size]) create(job -> out[0 : job->size])
    found->kernel = median_seconds(job);
    if (pinned_seconds) {
        found->pinned_in = pinned_seconds(job->size, true, false);
        found->pinned_out = pinned_seconds(job->size, false, true);
        found->pinned_both = pinned_seconds(job->size, true, true);
    }
}

static void print_time(const Job *job, const char *what, double seconds)
{
    if (seconds > 0)
        printf("  %-40s %8.1f ms %7.1f Gpixel/s\n", what, 1e3 * seconds, 1e-9 * (double)job->size / seconds);
}

int main(int argc, char **argv)
{
    const bool is_small = argc == 2 && strcmp(argv[1], "--small") == 0;
    if (argc > 1 + is_small)
        errx(2, "the only option is --small");
    const char *limit = is_small ? "16K" : "256M";
    Job job = {.width = is_small ? 70 : 23000, .height = is_small ? 200 : 62000};
    job.size = (size_t)job.width * (size_t)job.height;
    job.in = malloc(job.size);
    job.out = malloc(job.size);
    Unlimited *unlimited =
        mmap(NULL, sizeof *unlimited + job.size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!job.in || !job.out || unlimited == MAP_FAILED)
        errx(1, "out of memory");
    fill_with_noise(job.in, job.size);
    setenv("GPUCC_DEVICE", "gpu", 1);

    int status;
    const pid_t child = fork();
    if (child == 0) {
        run_unlimited(&job, unlimited);
        _exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        errx(1, "the run without a limit failed");

    setenv("GPUCC_MEMORY_LIMIT", limit, 1);
    memset(job.out, 1, job.size);
    const double limited = median_seconds(&job);
    if (memcmp(job.out, unlimited->pixels, job.size) != 0)
        errx(1, "wrong answer: the pieces differ from the whole");

    printf("A 5x5 median of %d x %d bytes is the same under a limit of %s.\n", job.width, job.height, limit);
    print_time(&job, "in pieces", limited);
    print_time(&job, "with no limit", unlimited->whole);
    print_time(&job, "the kernel alone", unlimited->kernel);
    print_time(&job, "pinned memory, in", unlimited->pinned_in);
    print_time(&job, "pinned memory, out", unlimited->pinned_out);
    print_time(&job, "pinned memory, both ways at once", unlimited->pinned_both);
    const double slower = unlimited->kernel > unlimited->pinned_both ? unlimited->kernel : unlimited->pinned_both;
    printf("The pieces run at %.0f%% of the slower of the kernel and the bus.\n", 100 * slower / limited);
    free(job.in);
    free(job.out);
    return 0;
}
