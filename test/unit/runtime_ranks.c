// The device that a rank starts, on a machine with four, and the name of its profile.
// RUN: %build/test/unit/runtime_ranks
#include "runtime_support.h"

#include "runtime/ranks.h"

#include <sys/wait.h>
#include <unistd.h>

static int count_four(void)
{
    return 4;
}

static const char *exit_with_ordinal(int ordinal)
{
    _exit(ordinal + 10);
}

static gpucc_backend four_devices = {.probe = exit_with_ordinal, .count = count_four};

static void join_job(const char *local_rank, const char *local_count)
{
    setenv("OMPI_COMM_WORLD_RANK", "17", 1);
    setenv("OMPI_COMM_WORLD_SIZE", "32", 1);
    setenv("OMPI_COMM_WORLD_LOCAL_RANK", local_rank, 1);
    setenv("OMPI_COMM_WORLD_LOCAL_SIZE", local_count, 1);
}

static bool starts(int ordinal)
{
    int status;
    const pid_t child = fork();
    if (child == 0) {
        site.backend = &four_devices;
        _exit(gpucc_begin(&site) != NULL);
    }
    return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == ordinal + 10;
}

static bool is_given(const char *named, const char *wanted)
{
    return strcmp(gpucc_devices_of_rank(named, &four_devices), wanted) == 0;
}

static bool writes_to(const char *given, const char *wanted)
{
    char *path = gpucc_path_for_rank(strdup(given));
    const bool is_same = strcmp(path, wanted) == 0;
    free(path);
    return is_same;
}

int main(void)
{
    clearenv();
    CHECK(starts(0) && !gpucc_devices_of_rank(NULL, &four_devices) && writes_to("run.json", "run.json"));
    setenv("SLURM_LOCALID", "3", 1); // A batch script is no job step.
    CHECK(starts(0));
    setenv("SLURM_STEP_NUM_TASKS", "4", 1);
    CHECK(starts(3));

    join_job("1", "2");
    CHECK(starts(1) && is_given(NULL, "1,3") && is_given("7,12,5", "12") && is_given("2", "2") &&
          is_given("1,,x", "1,,x"));
    join_job("6", "8");
    CHECK(starts(2) && is_given(NULL, "2"));
    setenv("GPUCC_DEVICES", "3,1", 1);
    CHECK(starts(3));
    join_job("0", "1");
    CHECK(is_given("3,1", "3,1"));

    CHECK(writes_to("a.b/run.json", "a.b/run.rank17.json") && writes_to("a.b/run", "a.b/run.rank17"));
    CHECK(writes_to("/dev/null", "/dev/null") && writes_to("/dev/stderr", "/dev/stderr"));
    return 0;
}
