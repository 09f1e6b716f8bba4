#include "matrix_market.h"

#include "allocate.h"
#include "fail.h"
#include "output.h"
#include "table_cell.h"
#include "text_file.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_ENTRIES = INT_MAX / 2 };

typedef struct {
    bool is_array, is_pattern;
    int mirror; // the sign of an entry's twin across the diagonal, or 0
} Banner;

static int keyword(TextFile *file, const char *what, const char *const *known)
{
    const char *word = text_word(file, what);
    for (int i = 0; known[i]; i++)
        if (strcasecmp(word, known[i]) == 0)
            return i;
    text_fail(file, "expected %s, not '%s'", what, cell_excerpt(word));
}

static Banner read_banner(TextFile *file)
{
    text_need_line(file, "%%MatrixMarket");
    keyword(file, "%%MatrixMarket", (const char *[]){"%%MatrixMarket", NULL});
    keyword(file, "matrix", (const char *[]){"matrix", NULL});
    int format = keyword(file, "coordinate or array", (const char *[]){"coordinate", "array", NULL});
    int field = keyword(file, "real, integer or pattern", (const char *[]){"pattern", "real", "integer", NULL});
    int symmetry = keyword(file, "general, symmetric or skew-symmetric",
                           (const char *[]){"skew-symmetric", "general", "symmetric", NULL});
    Banner banner = {format == 1, field == 0, symmetry - 1};
    if (banner.is_array && banner.is_pattern)
        text_fail(file, "an array cannot be a pattern");
    file->comment_marks = "%";
    return banner;
}

static void add_entry(Entries *matrix, Banner banner, Entry entry)
{
    matrix->entries[matrix->count++] = entry;
    if (banner.mirror && entry.row != entry.column)
        matrix->entries[matrix->count++] = (Entry){entry.column, entry.row, banner.mirror * entry.value};
}

static void read_coordinates(TextFile *file, Banner banner, Entries *matrix)
{
    long count = text_integer(file, "the number of entries", 0, MOST_ENTRIES);
    text_end(file);
    matrix->entries = allocate(banner.mirror ? 2 * count : count, sizeof(Entry));
    bool has_side[2] = {false, false};
    for (long i = 0; i < count; i++) {
        text_need_line(file, "its last entry");
        int row = (int)text_integer(file, "the row", 1, matrix->rows) - 1;
        int column = (int)text_integer(file, "the column", 1, matrix->columns) - 1;
        has_side[row < column] |= row != column;
        if (banner.mirror && has_side[0] && has_side[1])
            text_fail(file, "a symmetric file holds one triangle, and this has entries in both; call it general");
        add_entry(matrix, banner, (Entry){row, column, banner.is_pattern ? 1 : text_real(file, "the value")});
        text_end(file);
    }
}

static void read_array(TextFile *file, Banner banner, Entries *matrix)
{
    text_end(file);
    long count = (long)matrix->rows * matrix->columns;
    if (count > MOST_ENTRIES)
        text_fail(file, "there are %ld entries, and the limit is %d", count, MOST_ENTRIES);
    matrix->entries = allocate(count, sizeof(Entry));
    file->flows = true;
    for (int column = 0; column < matrix->columns; column++)
        for (int row = banner.mirror ? column + (banner.mirror < 0) : 0; row < matrix->rows; row++)
            add_entry(matrix, banner, (Entry){row, column, text_real(file, "an entry")});
}

Entries read_matrix(const char *path)
{
    TextFile file = text_open(path, "");
    Banner banner = read_banner(&file);
    text_need_line(&file, "the size");
    Entries matrix = {0};
    matrix.rows = (int)text_integer(&file, "the number of rows", 1, MOST_ENTRIES);
    matrix.columns = (int)text_integer(&file, "the number of columns", 1, MOST_ENTRIES);
    if (banner.mirror && matrix.rows != matrix.columns)
        text_fail(&file, "a symmetric matrix must be square");
    (banner.is_array ? read_array : read_coordinates)(&file, banner, &matrix);
    if (text_has_word(&file) || text_next_line(&file))
        text_fail(&file, "there are more entries than the size line says");
    text_close(&file);
    return matrix;
}

double *read_vector(const char *path, int length, double otherwise)
{
    double *values = allocate(length, sizeof *values);
    for (int i = 0; i < length; i++)
        values[i] = path ? 0 : otherwise;
    if (!path)
        return values;
    Entries vector = read_matrix(path);
    if ((vector.rows != 1 && vector.columns != 1) || vector.rows * vector.columns != length)
        fail("%s: this is %d x %d, and should be a vector of %d", path, vector.rows, vector.columns, length);
    for (int i = 0; i < vector.count; i++)
        values[vector.entries[i].row + vector.entries[i].column] += vector.entries[i].value;
    free(vector.entries);
    return values;
}

void write_vector(const char *path, int length, const double *values, int digits)
{
    Output output;
    output_open(&output, path);
    fprintf(output.stream, "%%%%MatrixMarket matrix array real general\n%d 1\n", length);
    for (int i = 0; i < length; i++) {
        if (!isfinite(values[i]))
            fail("element %d of the result overflows; scale the numbers down", i + 1);
        fprintf(output.stream, "%.*g\n", digits, values[i]);
    }
    output_close(&output);
}
