// Splits a stream of text into words at ASCII white space. The encoding may be any that extends ASCII.
#ifndef SAMPLES_WORD_READER_H
#define SAMPLES_WORD_READER_H

#include <stdbool.h>
#include <stdio.h>

enum { MAX_WORD_BYTES = 65535 };

typedef struct {
    FILE *file;
    const char *path;
    long long line; // of the word, from 1; a line ends with LF, CRLF or CR
    size_t length;
    char word[MAX_WORD_BYTES + 1];
    int lookahead;
} WordReader;

void word_reader_open(WordReader *reader, const char *path);
void word_reader_close(WordReader *reader);

// Moves on to the next word, or returns false at the end. Stops the program if the file is not text.
bool word_reader_next(WordReader *reader);

#endif
