// Tables of numbers, as spreadsheets and scripts save them; ../README.md has the rules. On an error these functions
// stop the program, naming the file and the line.
#ifndef SAMPLES_TABLE_H
#define SAMPLES_TABLE_H

#include <limits.h>
#include <stddef.h>

typedef struct {
    const char *columns; // such as "1-4,7". If null, every column that holds anything.
    int skip;            // lines to pass over at the top
} TableOptions;

// There is at least one row and one column, and every value is finite.
typedef struct {
    int rows, columns;
    double *values;    // row by row
    int *file_columns; // where each column is in the file, counting from 1
} Table;

// The path "-" is standard input.
Table table_read(const char *path, TableOptions options);
Table table_parse(const char *text, size_t size, const char *path, TableOptions options);
void table_free(Table *table);

// Rows for a table of command_line.h.
#define TABLE_OPTIONS(target)                                                         \
    TEXT_OPTION("--columns LIST", &(target).columns,                                  \
                "the columns to use, counting from 1, such as 1-4,7 (default: all)"), \
        INTEGER_OPTION("--skip N", &(target).skip, 0, INT_MAX,                        \
                       "pass over the first N lines; titles and headers of text need no option")

#endif
