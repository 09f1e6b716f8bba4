#include "text_file.h"

#include "allocate.h"
#include "fail.h"
#include "table_cell.h"
#include "whole_file.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

TextFile text_open(const char *path, const char *comment_marks)
{
    size_t size = 0;
    char *text = (char *)read_whole_file(path, &size);
    return text_adopt(text, size, path, comment_marks);
}

TextFile text_adopt(char *text, size_t size, const char *path, const char *comment_marks)
{
    if (memchr(text, '\0', size))
        fail("%s: a zero byte, as in UTF-16, a binary or a compressed file; save it as plain UTF-8 text", path);
    text = reallocate(text, size + 1, 1);
    text[size] = '\0';
    size_t mark = strlen(byte_order_mark);
    return (TextFile){.comment_marks = comment_marks,
                      .separators = " \t",
                      .path = path,
                      .rest = text + size,
                      .text = text,
                      .next_line = text + (strncmp(text, byte_order_mark, mark) == 0 ? mark : 0)};
}

void text_close(TextFile *file)
{
    free(file->text);
}

void text_fail(const TextFile *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_on_line(file->path, file->line ? file->line : 1, format, arguments);
}

bool text_next_line(TextFile *file)
{
    while (*file->next_line) {
        file->rest = file->next_line;
        char *end = file->rest + strcspn(file->rest, "\r\n");
        file->next_line = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        *end = '\0';
        file->line++;
        char first = file->rest[strspn(file->rest, " \t")];
        if (first && !strchr(file->comment_marks, first))
            return true;
    }
    file->rest = file->next_line;
    return false;
}

void text_need_line(TextFile *file, const char *what)
{
    if (!text_next_line(file))
        text_fail(file, "the file ends before %s", what);
}

bool text_has_word(TextFile *file)
{
    do
        file->rest += strspn(file->rest, file->separators);
    while (!*file->rest && file->flows && text_next_line(file));
    return *file->rest != '\0';
}

const char *text_word(TextFile *file, const char *what)
{
    if (!text_has_word(file))
        text_fail(file, "the %s ends before %s", file->flows ? "file" : "line", what);
    const char *word = file->rest;
    file->rest += strcspn(word, file->separators);
    if (*file->rest)
        *file->rest++ = '\0';
    return word;
}

long text_integer(TextFile *file, const char *what, long least, long most)
{
    const char *word = text_word(file, what);
    char *end = NULL;
    errno = 0;
    long value = strtol(word, &end, 10);
    if (*end || errno || value < least || value > most)
        text_fail(file, "%s must be a whole number from %ld to %ld, not '%s'", what, least, most, cell_excerpt(word));
    return value;
}

double text_real(TextFile *file, const char *what)
{
    const char *word = text_word(file, what);
    char *end = NULL;
    double value = strtod(word, &end);
    if (*end || !isfinite(value))
        text_fail(file, "%s must be a finite number, not '%s'", what, cell_excerpt(word));
    return value;
}

void text_end(TextFile *file)
{
    if (text_has_word(file))
        text_fail(file, "'%s' is more than should be here", cell_excerpt(text_word(file, "a word")));
}
