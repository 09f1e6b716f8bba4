// Matrix Market files: coordinate or array; real, integer or pattern; general, symmetric or skew-symmetric.
// On an error these functions stop the program, naming the file and the line.
#ifndef SAMPLES_MATRIX_MARKET_H
#define SAMPLES_MATRIX_MARKET_H

typedef struct {
    int row, column; // from 0
    double value;
} Entry;

// Both triangles of a symmetric matrix are here. Entries at one place add up.
typedef struct {
    int rows, columns, count;
    Entry *entries; // for free()
} Entries;

Entries read_matrix(const char *path);

// A row or a column of this length, for free(). A null path gives `otherwise` throughout.
double *read_vector(const char *path, int length, double otherwise);

// As a column, with so many significant digits. A null path means standard output.
void write_vector(const char *path, int length, const double *values, int digits);

#endif
