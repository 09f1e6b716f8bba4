#include "ranks.h"

#include "device.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Slurm comes last, as the ranks of an mpirun inherit the variables of the step that started its daemon. */
static const struct launcher {
    const char *rank, *count, *local_rank, *local_count;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", NULL},
};

static int number_in(const char *variable, int otherwise)
{
    const char *text = variable ? getenv(variable) : NULL;
    if (!text || !*text)
        return otherwise;
    char *end;
    const long number = strtol(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || number > INT_MAX)
        gpucc_error("%s is '%s'; expected a number", variable, text);
    return (int)number;
}

/* NULL outside a job. */
static const struct launcher *find_launcher(void)
{
    for (size_t i = 0; i < sizeof launchers / sizeof launchers[0]; i++)
        if (number_in(launchers[i].count, 0) > 0 && number_in(launchers[i].local_rank, -1) >= 0)
            return &launchers[i];
    return NULL;
}

struct rank gpucc_rank(void)
{
    const struct launcher *launcher = find_launcher();
    return launcher ? (struct rank){number_in(launcher->rank, 0), number_in(launcher->count, 1)} : (struct rank){0, 1};
}

/* 0 for a list that is not well formed, which its reader will report. */
static int count_items(const char *list)
{
    for (int count = 1;; count++) {
        const size_t digits = strspn(list, "0123456789");
        if (digits == 0 || list[digits] != ',')
            return digits > 0 && !list[digits] ? count : 0;
        list += digits + 1;
    }
}

static void print_item(FILE *out, const char *list, int index)
{
    while (index-- > 0)
        list = strchr(list, ',') + 1;
    fwrite(list, 1, strcspn(list, ","), out);
}

/* This is where the GPU's driver starts. */
static int count_devices(const gpucc_backend *backend)
{
    if (!backend || !backend->count)
        return 0;
    const double before = gpucc_now();
    const int count = backend->count();
    gpucc_state->start_seconds += gpucc_now() - before;
    return count;
}

const char *gpucc_devices_of_rank(const char *named, const gpucc_backend *backend)
{
    static char *own; /* lasts until the next call */
    const struct launcher *launcher = find_launcher();
    /* Where the launcher does not say how many ranks are here, all may be. */
    const int ranks = launcher ? number_in(launcher->local_count, number_in(launcher->count, 1)) : 1;
    const int devices = ranks < 2 ? 0 : named ? count_items(named) : count_devices(backend);
    if (devices == 0)
        return named;
    size_t size;
    free(own);
    FILE *out = open_memstream(&own, &size);
    for (long at = number_in(launcher->local_rank, 0) % devices; out && at < devices; at += ranks) {
        if (named)
            print_item(out, named, (int)at);
        else
            fprintf(out, "%ld", at);
        if (at + ranks < devices)
            fputc(',', out);
    }
    if (!out || fclose(out) != 0)
        gpucc_error("out of host memory");
    return own;
}

char *gpucc_path_for_rank(char *path)
{
    const struct rank rank = gpucc_rank();
    struct stat old;
    /* /dev/stderr may lead to a regular file. */
    if (rank.count == 1 || strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
        (stat(path, &old) == 0 && !S_ISREG(old.st_mode)))
        return path;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    const char *suffix = dot && dot > name ? dot : strchr(name, '\0');
    char *own;
    if (asprintf(&own, "%.*s.rank%d%s", (int)(suffix - path), path, rank.number, suffix) < 0)
        gpucc_error("out of host memory");
    free(path);
    return own;
}
