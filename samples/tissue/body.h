// What the solver works out once from a mesh.
#ifndef TISSUE_BODY_H
#define TISSUE_BODY_H

#include "mesh.h"
#include "tled.h"

// The body is scaled to a height of 1, and `height` gets the mesh's. The plates hold the nodes within `grip` of its
// ends. `path` names the mesh in messages.
Body body_of(Mesh mesh, double grip, const char *path, double *height);
void body_free(Body body);

// A stable step, damping that suits the slowest motion, and enough steps for that to die away.
Clock clock_for(Body body, Material material);

// The nodes, seen from a corner and coloured by how far they have moved.
void body_draw(Body body, const Vector *displacement, const char *path);

#endif
