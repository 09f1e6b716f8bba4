// The command `slides`.
#include "../common/allocate.h"
#include "../common/draw.h"
#include "../common/fail.h"
#include "../common/grey.h"
#include "../common/stopwatch.h"
#include "blocks.h"
#include "options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void ripple(const void *context, double *x, double *y)
{
    (void)context;
    double across = 4 * sin(*y / 60);
    *y += 3 * cos(*x / 50);
    *x += across;
}

static double middle_of(int index, int side)
{
    return (index + 0.5) * side - 0.5;
}

static void draw_shifts(const char *path, Image fixed, Blocks blocks)
{
    enum { ENLARGED = 3 };
    Image canvas = canvas_new(fixed.width, fixed.height, BLACK);
    draw_image(&canvas, 0, 0, &fixed);
    for (int i = 0; i < blocks.rows * blocks.columns; i++) {
        double x = middle_of(i % blocks.columns, blocks.side);
        double y = middle_of(i / blocks.columns, blocks.side);
        draw_disc(&canvas, x, y, 2, category_colour(3));
        draw_line(&canvas, x, y, x + ENLARGED * blocks.shifts[i].x, y + ENLARGED * blocks.shifts[i].y,
                  category_colour(3));
    }
    image_write(&canvas, path, image_format_of(path));
    image_free(&canvas);
}

void run_slides(const char *fixed_path, const char *moving_path, const Options *options)
{
    if (fixed_path && !moving_path)
        fail("slides takes two images");
    Image fixed = fixed_path ? grey_read(fixed_path) : grey_discs(options->size, NULL, NULL, 1);
    Image moving = moving_path ? grey_read(moving_path) : grey_discs(options->size, ripple, NULL, 1);
    if (moving.width != fixed.width || moving.height != fixed.height)
        fail("%s is %d x %d, and %s is %d x %d; they must be the same", fixed_path, fixed.width, fixed.height,
             moving_path, moving.width, moving.height);
    Blocks blocks = {options->block, fixed.width / options->block, fixed.height / options->block, NULL};
    if (!blocks.columns || !blocks.rows)
        fail("the images are smaller than a --block of %d", options->block);
    blocks.shifts = allocate_zeroed((size_t)blocks.rows * blocks.columns, sizeof(Shift));
    Image aligned = image_like("the aligned image", &fixed, 1);
    stopwatch_start();
    align(fixed, moving, blocks, options->radius, options->passes);
    if (options->output)
        warp(moving, blocks, 0, aligned);
    stopwatch_stop();

    puts("x,y,shift x,shift y");
    for (int i = 0; i < blocks.rows * blocks.columns; i++)
        printf("%g,%g,%.2f,%.2f\n", middle_of(i % blocks.columns, blocks.side),
               middle_of(i / blocks.columns, blocks.side), blocks.shifts[i].x, blocks.shifts[i].y);
    if (options->output)
        image_write(&aligned, options->output, image_format_of(options->output));
    if (options->picture)
        draw_shifts(options->picture, fixed, blocks);
    free(blocks.shifts);
    image_free(&fixed);
    image_free(&moving);
    image_free(&aligned);
}
