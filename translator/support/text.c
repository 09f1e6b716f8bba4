#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "support/arena.h"

enum { LONGEST_COMPARED_WORD = 63 };

void text_append(Text *text, const char *bytes, size_t size)
{
    if (text->size + size >= text->capacity) {
        text->capacity = 2 * (text->size + size) + 16;
        char *larger = arena_allocate(text->capacity);
        text->bytes = text->size ? memcpy(larger, text->bytes, text->size) : larger;
    }
    if (size)
        memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    text->bytes[text->size] = '\0';
}

void text_printf(Text *text, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const char *piece = vformat(pattern, arguments);
    va_end(arguments);
    text_append(text, piece, strlen(piece));
}

const char *text_string(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

char *vformat(const char *pattern, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, again) + 1;
    va_end(again);
    char *string = arena_allocate(size);
    vsnprintf(string, size, pattern, arguments);
    return string;
}

char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *string = vformat(pattern, arguments);
    va_end(arguments);
    return string;
}

char *substring(const char *start, size_t size)
{
    return memcpy(arena_allocate(size + 1), start, size);
}

const char *replace_all(const char *string, const char *part, const char *replacement)
{
    Text text = {0};
    for (const char *found; (found = strstr(string, part)); string = found + strlen(part))
        text_printf(&text, "%.*s%s", (int)(found - string), string, replacement);
    text_printf(&text, "%s", string);
    return text_string(&text);
}

const char *join(Strings parts, const char *separator)
{
    Text text = {0};
    EACH (part, parts)
        text_printf(&text, "%s%s", part_at ? separator : "", part);
    return text_string(&text);
}

bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && equal(string + length - suffix_length, suffix);
}

bool is_one_of(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = length ? strstr(words, word) : NULL; at; at = strstr(at + 1, word))
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool is_identifier_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (unsigned char)byte >= 0x80;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *quote_bytes(const char *bytes, size_t size)
{
    Text text = {0};
    text_append(&text, "\"", 1);
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte == '"' || byte == '\\' || (byte == '?' && i && bytes[i - 1] == '?'))
            text_printf(&text, "\\%c", byte);
        else if (byte == '\n' || byte == '\t')
            text_append(&text, byte == '\n' ? "\\n" : "\\t", 2);
        else if (byte < ' ' || byte > '~')
            text_printf(&text, "\\%03o", byte);
        else
            text_append(&text, &bytes[i], 1);
    }
    text_append(&text, "\"", 1);
    return text.bytes;
}

const char *quote(const char *string)
{
    return quote_bytes(string, strlen(string));
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

// Edit distance that ignores case, and counts a swap of neighbours as one edit.
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_COMPARED_WORD), columns = strnlen(b, LONGEST_COMPARED_WORD);
    size_t cost[LONGEST_COMPARED_WORD + 1][LONGEST_COMPARED_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

const char *nearest_word(const char *word, const char *const *candidates, size_t count)
{
    const char *best = NULL;
    size_t least = (strlen(word) + 1) / 3 + 1;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, candidates[i]);
        if (distance < least) {
            least = distance;
            best = candidates[i];
        }
    }
    return best;
}
