// Meshes of tetrahedra, and VTK's legacy text files of them.
#ifndef TISSUE_MESH_H
#define TISSUE_MESH_H

#include "../common/geometry.h"

typedef struct {
    int nodes, elements;
    double (*points)[3];
    int (*corners)[4];
} Mesh;

// Cells of fewer dimensions, which meshers add, are passed over.
Mesh mesh_read(const char *path);
// A cube of 0.1 m, cut into so many small ones along each side, and each of those into six tetrahedra.
Mesh mesh_cube(int cells);
void mesh_write(const char *path, Mesh mesh, const Vector *displacement);
void mesh_free(Mesh mesh);

#endif
