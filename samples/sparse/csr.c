#include "csr.h"

#include "../common/allocate.h"
#include "../common/fail.h"
#include "../common/matrix_market.h"

#include <math.h>
#include <stdlib.h>

static Csr csr_new(int rows, int columns, size_t room)
{
    return (Csr){rows, columns, allocate_zeroed(rows + 1, sizeof(int)), allocate(room, sizeof(int)),
                 allocate(room, sizeof(double))};
}

void csr_free(Csr a)
{
    free(a.start);
    free(a.column);
    free(a.value);
}

static int by_place(const void *one, const void *other)
{
    const Entry *a = one;
    const Entry *b = other;
    return a->row != b->row ? a->row - b->row : a->column - b->column;
}

Csr csr_read(const char *path, bool transposed)
{
    Entries file = read_matrix(path);
    Entry *end = file.entries + file.count;
    for (Entry *entry = file.entries; transposed && entry < end; entry++)
        *entry = (Entry){entry->column, entry->row, entry->value};
    qsort(file.entries, file.count, sizeof(Entry), by_place);
    Csr a = csr_new(transposed ? file.columns : file.rows, transposed ? file.rows : file.columns, file.count);
    int count = 0;
    for (Entry *entry = file.entries; entry < end; entry++) {
        if (entry + 1 < end && by_place(entry, entry + 1) == 0) {
            entry[1].value += entry->value;
        } else if (entry->value != 0) {
            a.start[entry->row + 1]++;
            a.column[count] = entry->column;
            a.value[count++] = entry->value;
        }
    }
    for (int i = 0; i < a.rows; i++)
        a.start[i + 1] += a.start[i];
    free(file.entries);
    return a;
}

Csr csr_poisson(int side)
{
    int n = side * side;
    Csr a = csr_new(n, n, 5 * (size_t)n);
    int count = 0;
    for (int i = 0; i < n; i++) {
        const int columns[] = {i - side, i % side > 0 ? i - 1 : -1, i, i % side < side - 1 ? i + 1 : -1, i + side};
        for (int k = 0; k < 5; k++)
            if (columns[k] >= 0 && columns[k] < n) {
                a.column[count] = columns[k];
                a.value[count++] = columns[k] == i ? 4 : -1;
            }
        a.start[i + 1] = count;
    }
    return a;
}

static int by_number(const void *one, const void *other)
{
    return *(const int *)one - *(const int *)other;
}

void csr_require_symmetry(Csr a, const char *path)
{
    for (int i = 0; i < a.rows; i++)
        for (int k = a.start[i]; k < a.start[i + 1]; k++) {
            int j = a.column[k];
            const int *twin = bsearch(&i, a.column + a.start[j], a.start[j + 1] - a.start[j], sizeof i, by_number);
            if (!twin || fabs(a.value[twin - a.column] - a.value[k]) > 1e-10 * fabs(a.value[k]))
                fail("%s: conjugate gradients need a symmetric matrix, and entries (%d, %d) and (%d, %d) differ", path,
                     i + 1, j + 1, j + 1, i + 1);
        }
}
