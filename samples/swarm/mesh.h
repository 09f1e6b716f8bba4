// Where a mesh's nodes stand, and who sends to whom.
#ifndef SWARM_MESH_H
#define SWARM_MESH_H

#include "../common/table.h"
#include "swarm.h"

enum { MOST_NODES = 4096 };

// Node 0 is the gateway. Link i goes from node i + 1 to its parent in the shortest tree that joins them all.
typedef struct {
    long nodes;
    double (*place)[2]; // in metres
    long *parent;
} Mesh;

Mesh mesh_read(const char *path, TableOptions options);
Mesh mesh_random(long nodes);
void mesh_free(Mesh mesh);

Problem mesh_problem(Mesh mesh, double price);

// Each beam as a wedge, coloured by its power.
void mesh_draw(Mesh mesh, const double *position, const char *path);

#endif
