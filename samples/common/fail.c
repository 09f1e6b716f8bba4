#include "fail.h"

#include "progress.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    progress_clear();
    vwarnx(format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void fail_on_line(const char *path, long line, const char *format, va_list arguments)
{
    char message[400];
    vsnprintf(message, sizeof message, format, arguments);
    fail("%s:%ld: %s", path, line, message);
}
