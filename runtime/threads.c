/* Tells the program's threads from CUDA's and MPI's. Another thread may write the bytes that a kernel leaves alone, so
 * with one about, write-back has to be limited to the bytes that changed. */
#include "device.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_SIZE = 32 };

/* 0 if unknown. */
static size_t count_threads(void)
{
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > 2 ? tasks.st_nlink - 2 : 0;
}

static void read_name(const char *path, char name[NAME_SIZE])
{
    FILE *file = fopen(path, "re");
    if (!file || !fgets(name, NAME_SIZE, file))
        name[0] = '\0';
    if (file)
        fclose(file);
}

/* The id of the next thread in /proc/self/task, or 0. */
static long next_thread(DIR *tasks)
{
    for (const struct dirent *task; (task = readdir(tasks));)
        if (task->d_name[0] != '.')
            return strtol(task->d_name, NULL, 10);
    return 0;
}

void gpucc_note_mpi_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return;
    for (long thread; (thread = next_thread(tasks));)
        if (thread != gettid())
            APPEND(gpucc_state->mpi_threads, thread);
    closedir(tasks);
}

static bool is_mpis(long thread)
{
    for (size_t i = 0; i < gpucc_state->mpi_threads.count; i++)
        if (gpucc_state->mpi_threads.items[i] == thread)
            return true;
    return false;
}

/* The driver names its threads cuda-EvtHandlr and the like. The program's inherit its name, whatever that is. */
static bool all_but_one_are_libraries(void)
{
    char program[NAME_SIZE], name[NAME_SIZE], path[64];
    size_t others = 0;
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return false;
    read_name("/proc/self/comm", program);
    for (long thread; others < 2 && (thread = next_thread(tasks));) {
        if (is_mpis(thread))
            continue;
        snprintf(path, sizeof path, "/proc/self/task/%ld/comm", thread);
        read_name(path, name);
        others += strncmp(name, "cuda", 4) != 0 || strcmp(name, program) == 0;
    }
    closedir(tasks);
    return others == 1;
}

void gpucc_discount_threads(void)
{
    gpucc_state->threads_without_users = count_threads();
}

bool gpucc_program_has_threads(void)
{
    if (gpucc_state->mpi_writers > 0)
        return true;
    if (__libc_single_threaded)
        return false;
    const size_t count = count_threads();
    if (count > 0 && count == gpucc_state->threads_without_users)
        return false;
    if (!all_but_one_are_libraries())
        return true;
    gpucc_state->threads_without_users = count;
    return false;
}
