// Strings in the arena.
#ifndef GPUCC_SUPPORT_TEXT_H
#define GPUCC_SUPPORT_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "support/list.h"

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

// A growing string. A zeroed one is empty.
typedef struct {
    char *bytes;
    size_t size, capacity;
} Text;

void text_append(Text *text, const char *bytes, size_t size);
void text_printf(Text *text, const char *pattern, ...) PRINTF_LIKE(2);
const char *text_string(const Text *text);

char *format(const char *pattern, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *vformat(const char *pattern, va_list arguments) __attribute__((format(printf, 1, 0), returns_nonnull));
char *substring(const char *start, size_t size);
const char *replace_all(const char *string, const char *part, const char *replacement);
const char *join(Strings parts, const char *separator);

bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
// Whether `word` is one of the space-separated `words`.
bool is_one_of(const char *word, const char *words);
bool is_identifier_byte(char byte);
const char *base_name(const char *path);

// A C string literal, with its quotes, that stands for these bytes.
const char *quote_bytes(const char *bytes, size_t size);
const char *quote(const char *string);

// The candidate that `word` is most likely a misspelling of, or NULL if none is near.
const char *nearest_word(const char *word, const char *const *candidates, size_t count);

#endif
