// Ways to come by a matrix in compressed rows.
#ifndef SPARSE_CSR_H
#define SPARSE_CSR_H

#include "sparse.h"

#include <stdbool.h>

// A Matrix Market file, or its transpose. Entries at one place are added, and zeros are left out.
Csr csr_read(const char *path, bool transposed);

// Poisson's equation by five points, on a square grid with zero around it.
Csr csr_poisson(int side);

// Stops the program, naming an entry that differs from its twin.
void csr_require_symmetry(Csr a, const char *path);

void csr_free(Csr a);

#endif
