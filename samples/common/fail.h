// How a sample stops on bad input: one line on standard error, and status 1.
#ifndef SAMPLES_FAIL_H
#define SAMPLES_FAIL_H

#include <stdarg.h>

// Prints the program's name, the message and a newline.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The same, after "path:line: ".
_Noreturn void fail_on_line(const char *path, long line, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

#endif
