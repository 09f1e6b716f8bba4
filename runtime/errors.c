/* Run-time diagnostics, in the compiler's form: `file:line: error: ...`. */
#include "state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void report(const char *severity, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

static void report(const char *severity, const char *format, va_list arguments)
{
    const gpucc_site *site = gpucc_state ? gpucc_state->site : NULL;
    /* The line is one write, so that those of a job's ranks do not mix. */
    char message[BUFSIZ];
    vsnprintf(message, sizeof message, format, arguments);
    if (site && !site->line)
        fprintf(stderr, "%s: %s: %s\n", site->file, severity, message);
    else if (site)
        fprintf(stderr, "%s:%d: %s: %s\n", site->file, site->line, severity, message);
    else
        fprintf(stderr, "gpu-cc: %s: %s\n", severity, message);
}

void gpucc_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("warning", format, arguments);
    va_end(arguments);
}

bool gpucc_first_warning_at(const gpucc_site *site)
{
    for (size_t i = 0; i < gpucc_state->warned.count; i++)
        if (gpucc_state->warned.items[i] == site)
            return false;
    APPEND(gpucc_state->warned, site);
    return true;
}

void gpucc_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("error", format, arguments);
    va_end(arguments);
    gpucc_exit_failed();
}

void gpucc_exit_failed(void)
{
    /* Calling exit from one of its own handlers is undefined. */
    if (!gpucc_state || gpucc_state->failed || gpucc_state->exiting) {
        fflush(NULL);
        _exit(1);
    }
    gpucc_state->failed = true;
    exit(1);
}

void gpucc_fail(const gpucc_site *site, const char *message)
{
    gpucc_lock(site);
    gpucc_error("%s", message);
}

/* A fault surfaces in whichever call next waits for the device. */
static _Noreturn void blame_kernel(const struct running_kernel *kernel, const char *cause)
{
    char arrays[512] = "";
    size_t length = 0;
    for (size_t i = 0; i < kernel->array_count && i < NAMED_ARRAYS; i++)
        length += (size_t)snprintf(arrays + length, sizeof arrays - length, "%s'%.48s'", i ? ", " : "; it uses ",
                                   kernel->arrays[i]);
    gpucc_state->site = kernel->site;
    gpucc_error("kernel '%s' failed: %s%s%s%s", kernel->name, cause, arrays,
                kernel->array_count > NAMED_ARRAYS ? " and more" : "",
                kernel->follows_another ? " (or an earlier kernel did: set CUDA_LAUNCH_BLOCKING=1 to tell)" : "");
}

void gpucc_check(int error, const char *action)
{
    if (!error)
        return;
    const gpucc_backend *backend = gpucc_state->backend;
    if (gpucc_state->running.site)
        blame_kernel(&gpucc_state->running, backend->error_text(error));
    gpucc_error("cannot %s: %s", action, backend->error_text(error));
}
