// Which pragmas are ours, which get a warning, and which are left in peace.
#include <stdio.h>
#include <string.h>

#include "pragmas/directive.h"
#include "support/text.h"

static const char *const ours[] = {"gpu parallel", "  gpu", "/* */ \\\n gpu\tdata", "gp\\\r\nu(", "gpu nonsense"};

static const struct {
    const char *text, *says;
} near_misses[] = {
    {"parallel for", "'#pragma gpu parallel'"},
    {"window", "'#pragma gpu window'"},
    {"data copy(a[0:n])", "'#pragma gpu data'"},
    {"enter data copyin(a)", "'#pragma gpu enter data'"},
    {"loop reduction(+: s)", "'#pragma gpu loop'"},
    {"GPU parallel", "'#pragma GPU' is ignored"},
    {"gpuu anything", "'#pragma gpuu' is ignored"},
    {"gup parallel", "'#pragma gup' is ignored"},
    {"gpu_parallel", "'#pragma gpu_parallel' is ignored"},
    {"acc kernels", "OpenACC"},
    {"omp  target teams", "omp target"},
};

static const char *const foreign[] = {
    "",
    "once",
    "pack(push, 1)",
    "GCC unroll 4",
    "GCC ivdep",
    "clang loop vectorize(enable)",
    "omp parallel for",
    "omp atomic",
    "STDC FP_CONTRACT ON",
    "loop(hint_parallel(8))",
    "loop count(10)",
    "data_seg(\".x\")",
    "unroll",
    "weak gpu",
    "CPU 68000",
    "GNU extension",
    "gpucc_other",
    "warning(disable: 4996)",
    "mark - window",
    "scop",
};

static int check(bool holds, const char *text)
{
    if (!holds)
        printf("misjudged: %s\n", text);
    return !holds;
}

int main(void)
{
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        failures += check(is_directive(ours[i]) && !near_miss_warning(ours[i]), ours[i]);
    for (size_t i = 0; i < COUNT_OF(near_misses); i++) {
        const char *text = near_misses[i].text, *warning = near_miss_warning(text);
        failures += check(!is_directive(text) && warning && strstr(warning, near_misses[i].says), text);
    }
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        failures += check(!is_directive(foreign[i]) && !near_miss_warning(foreign[i]), foreign[i]);
    return failures != 0;
}
