// Text formats, read by lines and words. A line ends with LF, CRLF or CR, and a byte order mark is passed over.
// On an error these functions stop the program, naming the file and the line.
#ifndef SAMPLES_TEXT_FILE_H
#define SAMPLES_TEXT_FILE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    // The caller may set these at any time.
    const char *comment_marks; // a line that starts with one of them is passed over
    const char *separators;    // of words
    bool flows;                // words and numbers are sought on later lines too

    const char *path;
    long line;
    char *rest; // of the current line
    char *text, *next_line;
} TextFile;

TextFile text_open(const char *path, const char *comment_marks);
// The same for bytes from malloc, which it takes over.
TextFile text_adopt(char *text, size_t size, const char *path, const char *comment_marks);
void text_close(TextFile *file);

// Moves to the next line that is neither blank nor a comment. False at the end.
bool text_next_line(TextFile *file);
// The same, where the end is an error. `what` names what should come, as in "the size".
void text_need_line(TextFile *file, const char *what);

// Whether a word is left.
bool text_has_word(TextFile *file);
// A word lasts until the file is closed.
const char *text_word(TextFile *file, const char *what);
long text_integer(TextFile *file, const char *what, long least, long most);
double text_real(TextFile *file, const char *what); // finite
// Makes sure that no word is left.
void text_end(TextFile *file);

_Noreturn void text_fail(const TextFile *file, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
