#include "body.h"

#include "../common/allocate.h"
#include "../common/draw.h"
#include "../common/fail.h"

#include <stdlib.h>
#include <string.h>

static void list_uses(Mesh mesh, Body body)
{
    for (int i = 0; i < 4 * mesh.elements; i++)
        body.first_use[mesh.corners[i / 4][i % 4]]++;
    for (int n = 0; n < mesh.nodes; n++)
        body.first_use[n + 1] += body.first_use[n];
    for (int i = 4 * mesh.elements - 1; i >= 0; i--)
        body.uses[--body.first_use[mesh.corners[i / 4][i % 4]]] = i;
}

static Element element_of(const Vector *place, const int *corners)
{
    Vector first = place[corners[0]];
    Matrix3 edges = {minus(place[corners[1]], first), minus(place[corners[2]], first), minus(place[corners[3]], first)};
    Matrix3 normals = cofactors(edges);
    float determinant = dot(edges.x, normals.x);
    Element element = {.volume = fabsf(determinant) / 6};
    element.gradients = (Matrix3){scaled(1 / determinant, normals.x), scaled(1 / determinant, normals.y),
                                  scaled(1 / determinant, normals.z)};
    memcpy(element.corners, corners, sizeof element.corners);
    return element;
}

Body body_of(Mesh mesh, double grip, const char *path, double *height)
{
    Body body = {mesh.nodes,
                 mesh.elements,
                 allocate(mesh.nodes, sizeof(Vector)),
                 allocate(mesh.elements, sizeof(Element)),
                 allocate_zeroed(mesh.nodes, sizeof(float)),
                 allocate(mesh.nodes, 1),
                 allocate_zeroed(mesh.nodes + 1, sizeof(int)),
                 allocate(4L * mesh.elements, sizeof(int))};
    list_uses(mesh, body);
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int n = 0; n < mesh.nodes; n++)
        for (int axis = 0; axis < 3 && body.first_use[n] < body.first_use[n + 1]; axis++) {
            low[axis] = fmin(low[axis], mesh.points[n][axis]);
            high[axis] = fmax(high[axis], mesh.points[n][axis]);
        }
    *height = high[2] - low[2];
    for (int n = 0; n < mesh.nodes; n++) {
        const double *point = mesh.points[n];
        double z = (point[2] - low[2]) / *height;
        body.place[n] = (Vector){(float)((point[0] - (low[0] + high[0]) / 2) / *height),
                                 (float)((point[1] - (low[1] + high[1]) / 2) / *height), (float)z};
        body.grip[n] = z <= grip ? ON_BOTTOM : z >= 1 - grip ? ON_TOP : FREE;
        if (body.first_use[n] == body.first_use[n + 1]) // Nothing moves a node that no element has.
            body.node_volume[n] = 1;
    }
    for (int i = 0; i < mesh.elements; i++) {
        body.element[i] = element_of(body.place, mesh.corners[i]);
        if (!(body.element[i].volume > 1e-18F))
            fail("%s: tetrahedron %d, counting from 0, is flat", path, i);
        for (int k = 0; k < 4; k++)
            body.node_volume[mesh.corners[i][k]] += body.element[i].volume / 4;
    }
    return body;
}

void body_free(Body body)
{
    free(body.place);
    free(body.element);
    free(body.node_volume);
    free(body.grip);
    free(body.first_use);
    free(body.uses);
}

Clock clock_for(Body body, Material material)
{
    float steepest = 0;
    for (int i = 0; i < body.elements; i++) {
        Matrix3 g = body.element[i].gradients;
        Vector first = plus(plus(g.x, g.y), g.z);
        float squares = dot(g.x, g.x) + dot(g.y, g.y) + dot(g.z, g.z) + dot(first, first);
        steepest = squares > steepest ? squares : steepest;
    }
    float fastest = sqrtf(4 * steepest * (material.bulk + 4 * material.shear / 3));
    float slowest = 2.5F * sqrtf(material.shear);
    float step = 0.6F * 2 / fastest;
    return (Clock){(int)fminf(24 / (slowest * step), 1e9F), step, 2 * slowest};
}

typedef struct {
    Vector seen;
    float moved;
} Dot;

static int farthest_first(const void *one, const void *other)
{
    float a = ((const Dot *)one)->seen.y;
    float b = ((const Dot *)other)->seen.y;
    return (a < b) - (a > b);
}

void body_draw(Body body, const Vector *displacement, const char *path)
{
    enum { SIDE = 600 };
    Dot *dots = allocate(body.nodes, sizeof *dots);
    float reach = 0;
    float most = 1e-20F;
    for (int n = 0; n < body.nodes; n++) {
        Vector place = minus(plus(body.place[n], displacement[n]), (Vector){0, 0, 0.6F});
        dots[n] = (Dot){times(rotation((Vector){20, 0, 0}), times(rotation((Vector){0, 0, 25}), place)),
                        sqrtf(dot(displacement[n], displacement[n]))};
        reach = fmaxf(reach, fmaxf(fabsf(dots[n].seen.x), fabsf(dots[n].seen.z)));
        most = fmaxf(most, dots[n].moved);
    }
    qsort(dots, body.nodes, sizeof *dots, farthest_first);
    Image canvas = canvas_new(SIDE, SIDE, WHITE);
    double scale = 0.45 * SIDE / reach;
    double radius = fmin(12, 0.2 * SIDE / cbrt(body.nodes));
    for (const Dot *dot = dots; dot < dots + body.nodes; dot++) {
        double x = SIDE / 2.0 + scale * dot->seen.x;
        double y = SIDE / 2.0 - scale * dot->seen.z;
        draw_disc(&canvas, x, y, radius + 1, BLACK);
        draw_disc(&canvas, x, y, radius, heat_colour(0.15 + 0.85 * dot->moved / most));
    }
    image_write(&canvas, path, image_format_of(path));
    image_free(&canvas);
    free(dots);
}
