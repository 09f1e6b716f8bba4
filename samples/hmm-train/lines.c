#include "lines.h"

#include "../common/allocate.h"
#include "../common/fail.h"
#include "../common/whole_file.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\f\v"

void *grown(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : reallocate(array, count ? 2 * count : 1, size);
}

Lines lines_of(const char *path, const void *bytes, size_t size)
{
    if (memchr(bytes, '\0', size))
        fail("%s: this is binary, or UTF-16; it must be plain text", path);
    char *text = memcpy(allocate_zeroed(size + 1, 1), bytes, size);
    return (Lines){path, text, strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text, 0};
}

Lines lines_read(const char *path)
{
    size_t size = 0;
    unsigned char *bytes = read_whole_file(path, &size);
    Lines lines = lines_of(path, bytes, size);
    free(bytes);
    return lines;
}

void lines_free(Lines *lines)
{
    free(lines->text);
    lines->text = lines->rest = NULL;
}

char *next_line(Lines *lines)
{
    while (*lines->rest) {
        char *start = lines->rest + strspn(lines->rest, BLANKS), *end = start + strcspn(start, "\r\n");
        lines->rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        lines->line++;
        while (end > start && strchr(BLANKS, end[-1]))
            end--;
        *end = '\0';
        if (*start)
            return start;
    }
    return NULL;
}

char *next_word(const Lines *lines, char **line)
{
    char *word = *line + strspn(*line, BLANKS), *from = word, *to = word;
    if (!*word)
        return NULL;
    const char *ends = *word == '"' ? "\"" : BLANKS;
    for (from += *word == '"'; !strchr(ends, *from); from++) {
        // HTK writes a byte that is not ASCII as a backslash and three octal digits.
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to++ = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
            from += 3;
        } else {
            from += *from == '\\' && from[1] && strchr("\\\"'", from[1]);
            *to++ = *from;
        }
    }
    if (*ends == '"' && !*from)
        fail_at(lines, "a quotation mark is not closed");
    *line = from + (*from != '\0');
    *to = '\0';
    return word;
}

void fail_at(const Lines *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_on_line(lines->path, lines->line, format, arguments);
}
