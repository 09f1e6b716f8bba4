#include "mesh.h"

#include "../common/allocate.h"
#include "../common/draw.h"
#include "../common/fail.h"
#include "../common/random.h"

#include <stdbool.h>
#include <stdlib.h>

static double distance(Mesh mesh, long a, long b)
{
    return hypot(mesh.place[a][0] - mesh.place[b][0], mesh.place[a][1] - mesh.place[b][1]);
}

static double bearing(Mesh mesh, long from, long to)
{
    return atan2(mesh.place[to][1] - mesh.place[from][1], mesh.place[to][0] - mesh.place[from][0]) * 180 / M_PI;
}

// Prim's algorithm.
static Mesh joined(long nodes, double (*place)[2])
{
    Mesh mesh = {nodes, place, allocate_zeroed(nodes, sizeof(long))};
    bool *is_joined = allocate_zeroed(nodes, sizeof *is_joined);
    for (long newest = 0; newest >= 0;) {
        is_joined[newest] = true;
        long next = -1;
        for (long i = 0; i < nodes; i++) {
            if (is_joined[i])
                continue;
            if (distance(mesh, i, newest) < distance(mesh, i, mesh.parent[i]))
                mesh.parent[i] = newest;
            if (next < 0 || distance(mesh, i, mesh.parent[i]) < distance(mesh, next, mesh.parent[next]))
                next = i;
        }
        newest = next;
    }
    free(is_joined);
    return mesh;
}

Mesh mesh_read(const char *path, TableOptions options)
{
    Table table = table_read(path, options);
    if (table.columns != 2)
        fail("%s: there are %d columns; choose x and y with --columns", path, table.columns);
    if (table.rows < 2 || table.rows > MOST_NODES)
        fail("%s: there must be from 2 to %d nodes, not %d", path, MOST_NODES, table.rows);
    free(table.file_columns);
    Mesh mesh = joined(table.rows, (double(*)[2])table.values);
    for (long i = 1; i < mesh.nodes; i++) {
        double metres = distance(mesh, i, mesh.parent[i]);
        if (metres < 1 || metres > 1e5)
            fail("%s: nodes %ld and %ld are %g m apart; a link must be from 1 m to 100 km", path, mesh.parent[i] + 1,
                 i + 1, metres);
    }
    return mesh;
}

// One in each square of 100 m.
Mesh mesh_random(long nodes)
{
    double(*place)[2] = allocate(nodes, sizeof *place);
    long side = (long)ceil(sqrt((double)nodes));
    for (long i = 0; i < nodes; i++) {
        long row = i / side;
        place[i][0] = 100 * (double)(i % side) + 80 * random_uniform(0, i);
        place[i][1] = 100 * (double)row + 80 * random_uniform(1, i);
    }
    return joined(nodes, place);
}

void mesh_free(Mesh mesh)
{
    free(mesh.place);
    free(mesh.parent);
}

Problem mesh_problem(Mesh mesh, double price)
{
    long links = mesh.nodes - 1;
    Problem problem = {MESH,
                       2 * links,
                       links,
                       price,
                       allocate(links, sizeof(double)),
                       allocate(links * links, sizeof(double)),
                       allocate(links * links, sizeof(double))};
    for (long j = 0; j < links; j++) {
        long sender = j + 1;
        problem.length[j] = distance(mesh, sender, mesh.parent[sender]);
        for (long i = 0; i < links; i++) {
            long receiver = mesh.parent[i + 1];
            // A node is shielded from its own transmitter.
            problem.loss[j * links + i] =
                i == j || receiver == sender ? 0 : radio_loss(distance(mesh, sender, receiver));
            problem.angle[j * links + i] =
                remainder(bearing(mesh, sender, receiver) - bearing(mesh, sender, mesh.parent[sender]), 360);
        }
    }
    return problem;
}

void mesh_draw(Mesh mesh, const double *position, const char *path)
{
    enum { SIDE = 600, MARGIN = 40, RAYS = 200 };
    double low[2] = {INFINITY, INFINITY};
    double extent = 0;
    for (long i = 0; i < 2 * mesh.nodes; i++)
        low[i % 2] = fmin(low[i % 2], mesh.place[i / 2][i % 2]);
    for (long i = 0; i < 2 * mesh.nodes; i++)
        extent = fmax(extent, mesh.place[i / 2][i % 2] - low[i % 2]);
    double scale = (SIDE - 2 * MARGIN) / extent;
    Image canvas = canvas_new(SIDE, SIDE, (Colour){12, 14, 28});
    for (long i = mesh.nodes - 1; i >= 0; i--) {
        double x = MARGIN + scale * (mesh.place[i][0] - low[0]);
        double y = SIDE - MARGIN - scale * (mesh.place[i][1] - low[1]);
        double reach = scale * distance(mesh, i, mesh.parent[i]) - 6;
        for (int ray = 0; ray <= RAYS && i > 0; ray++) {
            double turn = ((double)ray / RAYS - 0.5) * degrees_wide(position[2 * i - 1]);
            double angle = (bearing(mesh, i, mesh.parent[i]) + turn) * M_PI / 180;
            draw_line(&canvas, x, y, x + reach * cos(angle), y - reach * sin(angle),
                      heat_colour(0.3 + 0.7 * position[2 * i - 2]));
        }
        draw_disc(&canvas, x, y, i ? 4 : 8, WHITE);
    }
    image_write(&canvas, path, image_format_of(path));
    image_free(&canvas);
}
