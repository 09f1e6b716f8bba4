#include "mesh.h"

#include "../common/allocate.h"
#include "../common/output.h"
#include "../common/text_file.h"

#include <stdlib.h>
#include <strings.h>

enum { MOST = 1 << 28, TETRAHEDRON = 10, LAST_FLAT_TYPE = 9 };

// Cell i has the points from first[i] up to first[i + 1].
typedef struct {
    long count, *first;
    int *points;
} Cells;

static void seek(TextFile *file, const char *keyword)
{
    while (strcasecmp(text_word(file, keyword), keyword) != 0) {
    }
}

static int read_point(TextFile *file, int nodes)
{
    return (int)text_integer(file, "a point's number", 0, nodes - 1);
}

// From version 5 on, the sizes of the cells have a list of their own.
static Cells read_cells(TextFile *file, int nodes)
{
    seek(file, "CELLS");
    Cells cells = {.count = text_integer(file, "the number of cells", 1, MOST)};
    long size = text_integer(file, "the size of their list", 1, 5L * MOST);
    cells.first = allocate_zeroed(cells.count + 1, sizeof(long));
    cells.points = allocate_zeroed(size, sizeof(int));
    if (text_has_word(file) && strncasecmp(file->rest, "OFFSETS", 7) == 0) {
        text_word(file, "OFFSETS");
        text_word(file, "their type");
        for (long i = 0; i < cells.count; i++)
            cells.first[i] = text_integer(file, "an offset", i ? cells.first[i - 1] : 0, size);
        cells.count--;
        seek(file, "CONNECTIVITY");
        text_word(file, "its type");
        for (long i = 0; i < size; i++)
            cells.points[i] = read_point(file, nodes);
        return cells;
    }
    for (long i = 0; i < cells.count; i++) {
        cells.first[i + 1] = cells.first[i] + text_integer(file, "a cell's size", 0, size - cells.first[i]);
        for (long k = cells.first[i]; k < cells.first[i + 1]; k++)
            cells.points[k] = read_point(file, nodes);
    }
    return cells;
}

Mesh mesh_read(const char *path)
{
    TextFile file = text_open(path, "");
    text_need_line(&file, "'# vtk DataFile'");
    if (strncasecmp(file.rest, "# vtk DataFile", 14) != 0)
        text_fail(&file, "this is not a legacy VTK file: it does not start with '# vtk DataFile'");
    do
        text_need_line(&file, "DATASET");
    while (strncasecmp(file.rest, "DATASET ", 8) != 0);
    file.flows = true;
    seek(&file, "UNSTRUCTURED_GRID");
    seek(&file, "POINTS");
    Mesh mesh = {.nodes = (int)text_integer(&file, "the number of points", 4, MOST)};
    text_word(&file, "their type");
    mesh.points = allocate(mesh.nodes, sizeof *mesh.points);
    for (int i = 0; i < 3 * mesh.nodes; i++)
        mesh.points[i / 3][i % 3] = text_real(&file, "a coordinate");

    Cells cells = read_cells(&file, mesh.nodes);
    mesh.corners = allocate(cells.count, sizeof *mesh.corners);
    seek(&file, "CELL_TYPES");
    text_integer(&file, "the number of types", cells.count, cells.count);
    for (long i = 0; i < cells.count; i++) {
        long type = text_integer(&file, "a cell's type", 0, 100);
        if (type <= LAST_FLAT_TYPE)
            continue;
        if (type != TETRAHEDRON || cells.first[i + 1] - cells.first[i] != 4)
            text_fail(&file, "cell %ld is of type %ld, and no tetrahedron of four points", i, type);
        for (int k = 0; k < 4; k++)
            mesh.corners[mesh.elements][k] = cells.points[cells.first[i] + k];
        mesh.elements++;
    }
    if (!mesh.elements)
        text_fail(&file, "there is no tetrahedron");
    free(cells.first);
    free(cells.points);
    text_close(&file);
    return mesh;
}

Mesh mesh_cube(int cells)
{
    int side = cells + 1;
    Mesh mesh = {.nodes = side * side * side};
    mesh.points = allocate(mesh.nodes, sizeof *mesh.points);
    mesh.corners = allocate((size_t)6 * cells * cells * cells, sizeof *mesh.corners);
    const int strides[3] = {1, side, side * side};
    for (int n = 0; n < mesh.nodes; n++) {
        bool starts_a_cell = true;
        for (int axis = 0; axis < 3; axis++) {
            int index = n / strides[axis] % side;
            mesh.points[n][axis] = 0.1 * index / cells;
            starts_a_cell &= index < cells;
        }
        // Each is a way along three edges to the opposite corner.
        for (int way = 0; way < 6 && starts_a_cell; way++) {
            int *corners = mesh.corners[mesh.elements++];
            corners[0] = n;
            corners[1 + way % 2] = n + strides[way / 2];
            corners[2 - way % 2] = n + strides[way / 2] + strides[(way / 2 + 1 + way % 2) % 3];
            corners[3] = n + strides[0] + strides[1] + strides[2];
        }
    }
    return mesh;
}

void mesh_write(const char *path, Mesh mesh, const Vector *displacement)
{
    Output output;
    output_open(&output, path);
    FILE *out = output.stream;
    fprintf(out, "# vtk DataFile Version 2.0\ntissue\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS %d double\n",
            mesh.nodes);
    for (int n = 0; n < mesh.nodes; n++)
        fprintf(out, "%.15g %.15g %.15g\n", mesh.points[n][0], mesh.points[n][1], mesh.points[n][2]);
    fprintf(out, "CELLS %d %ld\n", mesh.elements, 5L * mesh.elements);
    for (int i = 0; i < mesh.elements; i++)
        fprintf(out, "4 %d %d %d %d\n", mesh.corners[i][0], mesh.corners[i][1], mesh.corners[i][2], mesh.corners[i][3]);
    fprintf(out, "CELL_TYPES %d\n", mesh.elements);
    for (int i = 0; i < mesh.elements; i++)
        fprintf(out, "%d\n", TETRAHEDRON);
    fprintf(out, "POINT_DATA %d\nVECTORS displacement float\n", mesh.nodes);
    for (int n = 0; n < mesh.nodes; n++)
        fprintf(out, "%.7g %.7g %.7g\n", displacement[n].x, displacement[n].y, displacement[n].z);
    output_close(&output);
}

void mesh_free(Mesh mesh)
{
    free(mesh.points);
    free(mesh.corners);
}
