// voxels's command line: turn a volume once round, and write or draw the frames.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/draw.h"
#include "../common/fail.h"
#include "../common/stopwatch.h"
#include "../common/whole_file.h"
#include "resample.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int side, frames, samples, axis, voxels;
    double zoom, low, high, gamma;
    const char *output, *picture;
} Options;

static Cube cube_for(Volume volume, const Options *options)
{
    float least = INFINITY;
    float greatest = -INFINITY;
    for (int i = 0; i < volume.nx * volume.ny * volume.nz; i++) {
        least = volume.values[i] < least ? volume.values[i] : least;
        greatest = volume.values[i] > greatest ? volume.values[i] : greatest;
    }
    Vector size = volume_size(volume);
    Cube cube = {options->side,
                 options->samples,
                 fmaxf(fmaxf(size.x, size.y), size.z) / (float)(options->zoom * options->side),
                 isnan(options->low) ? least : (float)options->low,
                 isnan(options->high) ? greatest : (float)options->high,
                 (float)options->gamma};
    if (cube.low == cube.high)
        fail("dark and fully lit are both %g; set --low and --high apart", cube.low);
    return cube;
}

// From a corner, the far LEDs first.
static void draw_frame(Image *canvas, int left, int top, int size, Cube cube, const unsigned char *levels)
{
    int n = cube.side;
    double pitch = size / (1.55 * n);
    for (int y = n - 1; y >= 0; y--)
        for (int z = 0; z < n; z++)
            for (int x = 0; x < n; x++) {
                double level = pow(levels[(z * n + y) * n + x] / 255.0, 1.0 / cube.gamma);
                draw_disc(canvas, left + 0.06 * size + pitch * (x + 0.37 * y),
                          top + 0.92 * size - pitch * (z + 0.29 * y), level > 0.1 ? 0.4 * pitch * level : 0,
                          level > 0.1 ? heat_colour(0.2 + level) : (Colour){40, 44, 60});
            }
}

static void draw_frames(const char *path, Cube cube, int frames, const unsigned char *levels)
{
    enum { SIZE = 360, ACROSS = 2, MOST = 4 };
    int shown = frames < MOST ? frames : MOST;
    Image canvas =
        canvas_new(SIZE * (shown < ACROSS ? shown : ACROSS), SIZE * ((shown + 1) / ACROSS), (Colour){8, 8, 16});
    for (int i = 0; i < shown; i++)
        draw_frame(&canvas, i % ACROSS * SIZE, i / ACROSS * SIZE, SIZE, cube,
                   levels + (long)i * frames / shown * cube.side * cube.side * cube.side);
    image_write(&canvas, path, image_format_of(path));
    image_free(&canvas);
}

int main(int argc, char **argv)
{
    Options options = {.side = 16,
                       .frames = 24,
                       .samples = 3,
                       .axis = 2,
                       .voxels = 48,
                       .zoom = 1,
                       .low = NAN,
                       .high = NAN,
                       .gamma = 2.2};
    const Option known[] = {
        INTEGER_OPTION("--side N", &options.side, 1, 512, "LEDs along each side of the cube"),
        INTEGER_OPTION("--frames N", &options.frames, 1, 1e6, "in the one turn"),
        CHOICE_OPTION("--axis x|y|z", &options.axis, "about which it turns"),
        INTEGER_OPTION("--samples N", &options.samples, 1, 64, "along each side of an LED's box"),
        REAL_OPTION("--zoom Z", &options.zoom, 0.01, 100, "1 fits the volume's longest side"),
        REAL_OPTION("--low V", &options.low, -1e30, 1e30, "the value that is dark (default: the least)"),
        REAL_OPTION("--high V", &options.high, -1e30, 1e30, "the value that is fully lit (default: the greatest)"),
        REAL_OPTION("--gamma G", &options.gamma, 0.1, 10, "a level is the brightness to this power"),
        INTEGER_OPTION("--voxels N", &options.voxels, 2, 1024, "along each side of the built-in volume"),
        OUTPUT_OPTION("--output FILE", &options.output, "write a byte for each frame, z, y and x"),
        PICTURE_OPTION(&options.picture, "draw four of the frames"),
        END_OF_OPTIONS};
    Usage usage = {
        "usage: voxels [VOLUME.mha] -o FRAMES\n\n"
        "Turns a volume once round in a cube of LEDs, and prints each frame's load: the number of fully lit LEDs\n"
        "that would draw the same current. Without a file, the volume is a phantom head.",
        NULL, 1};
    CommandLine line = read_command_line(argc, argv, usage, known);
    Volume volume = line.files[0] ? volume_read(line.files[0]) : volume_phantom(options.voxels);
    Cube cube = cube_for(volume, &options);
    Matrix3 *turns = allocate(options.frames, sizeof *turns);
    for (int frame = 0; frame < options.frames; frame++) {
        float degrees[3] = {0};
        degrees[options.axis] = (float)(360.0 * frame / options.frames);
        turns[frame] = rotation((Vector){degrees[0], degrees[1], degrees[2]});
    }
    size_t leds = (size_t)cube.side * cube.side * cube.side;
    unsigned char *levels = allocate(options.frames, leds);

    stopwatch_start();
    resample(volume, cube, options.frames, turns, levels);
    stopwatch_stop();

    if (options.output)
        write_whole_file(options.output, levels, options.frames * leds);
    if (options.picture)
        draw_frames(options.picture, cube, options.frames, levels);
    puts("frame,load");
    for (int frame = 0; frame < options.frames; frame++) {
        long sum = 0;
        for (size_t led = 0; led < leds; led++)
            sum += levels[frame * leds + led];
        printf("%d,%.2f\n", frame, (double)sum / 255);
    }
    if (line.time)
        stopwatch_report();
    free(levels);
    free(turns);
    free(volume.values);
    return EXIT_SUCCESS;
}
