// Total-Lagrangian explicit dynamics of a neo-Hookean solid between two plates, after Miller, Joldes, Lance and Wittek.
#ifndef TISSUE_TLED_H
#define TISSUE_TLED_H

#include "../common/geometry.h"

#include <stdbool.h>

// The gradients are those of the shape functions of corners 1 to 3, before any deformation.
typedef struct {
    int corners[4];
    Matrix3 gradients;
    float volume;
} Element;

typedef enum { FREE, ON_BOTTOM, ON_TOP } Grip;

typedef struct {
    int nodes, elements;
    Vector *place; // from the middle of the bottom plate
    Element *element;
    float *node_volume; // each node's share
    unsigned char *grip;
    int *first_use; // of each node in `uses`, and the end
    int *uses;      // 4 * element + corner
} Body;

typedef struct {
    float shear, bulk; // the moduli; the density is 1
} Material;

// The top plate rises and twists, and then both turn about y. If they are slippery, they hold only z.
typedef struct {
    float rise, twist, turn;
    bool is_slippery;
} Load;

typedef struct {
    int steps;
    float step, damping;
} Clock;

// Applies the load in the first third of the steps, and lets the body come to rest. `force` gets what the elements
// exert on each node. Returns the least ratio of an element's volume to its first.
float relax(Body body, Material material, Load load, Clock clock, Vector *displacement, Vector *force);

#endif
