// Non-rigid alignment of two grey images of one size, by matching blocks.
#ifndef REGISTER_BLOCKS_H
#define REGISTER_BLOCKS_H

#include "../common/image.h"

typedef struct {
    float x, y;
} Shift;

// What is at the middle of a block of the fixed image is that far away in the moving one.
typedef struct {
    int side, columns, rows;
    Shift *shifts;
} Blocks;

// Each pass warps the moving image by the shifts so far, and seeks each block within `radius` pixels.
void align(Image fixed, Image moving, Blocks blocks, int radius, int passes);

// `warped` is larger than the image by `margin` on each side.
void warp(Image moving, Blocks blocks, int margin, Image warped);

#endif
