#include "word_reader.h"

#include "fail.h"

#include <errno.h>
#include <string.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";
enum { MARK_BYTES = sizeof byte_order_mark - 1 };

static void word_reader_start(WordReader *reader, FILE *file, const char *path)
{
    reader->file = file;
    reader->path = path;
    reader->line = 1;
    reader->lookahead = ' ';
}

void word_reader_open(WordReader *reader, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail("cannot read %s: %s", path, strerror(errno));
    word_reader_start(reader, file, path);
}

void word_reader_close(WordReader *reader)
{
    fclose(reader->file);
}

static bool is_space(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static void skip_space(WordReader *reader)
{
    while (is_space(reader->lookahead)) {
        const int byte = reader->lookahead;
        reader->lookahead = getc_unlocked(reader->file);
        reader->line += byte == '\n' || (byte == '\r' && reader->lookahead != '\n');
    }
}

static void take_word(WordReader *reader)
{
    size_t length = 0;
    int byte = reader->lookahead;
    for (; byte != EOF && !is_space(byte); byte = getc_unlocked(reader->file)) {
        if (byte == '\0')
            fail("%s:%lld: a zero byte, as in UTF-16 or a compressed file; save it as plain UTF-8 text", reader->path,
                 reader->line);
        if (length == MAX_WORD_BYTES)
            fail("%s:%lld: a word of over %d bytes; put spaces between the words", reader->path, reader->line,
                 MAX_WORD_BYTES);
        reader->word[length++] = (char)byte;
        // Files that were joined have a mark in the middle too.
        if (length == MARK_BYTES && memcmp(reader->word, byte_order_mark, MARK_BYTES) == 0)
            length = 0;
    }
    if (byte == EOF && ferror(reader->file))
        fail("cannot read %s: %s", reader->path, strerror(errno));
    reader->word[length] = '\0';
    reader->length = length;
    reader->lookahead = byte;
}

bool word_reader_next(WordReader *reader)
{
    do {
        skip_space(reader);
        take_word(reader);
    } while (reader->length == 0 && reader->lookahead != EOF);
    return reader->length > 0;
}
