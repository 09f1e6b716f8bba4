// register's command line.
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/image.h"
#include "../common/stopwatch.h"
#include "options.h"

#include <stdlib.h>

enum { POSE, RENDER, SLIDES };

int main(int argc, char **argv)
{
    Options options = {
        .size = 96, .voxels = 48, .targets = 128, .distance = 800, .block = 32, .radius = 8, .passes = 3};
    const Option known[] = {
        CHOICE_OPTION("--measure ncc|ssd|mi|pi|gd|gc", &options.measure, "of similarity"),
        TEXT_OPTION("--pose LIST", &options.pose, "degrees about x, y and z, then millimetres; a search starts there"),
        REAL_OPTION("--distance MM", &options.distance, 1e-3, 1e6, "from the source to the volume's middle"),
        REAL_OPTION("--pixel MM", &options.pixel, 1e-6, 1e6, "its side at that distance (default: to fit the volume)"),
        INTEGER_OPTION("--field N", &options.sources, 2, 256, "render from an attenuation field of N x N sources"),
        INTEGER_OPTION("--field-size N", &options.targets, 2, 4096, "with N x N rays from each"),
        INTEGER_OPTION("--size N", &options.size, 16, 16384, "of a rendered or built-in image"),
        INTEGER_OPTION("--voxels N", &options.voxels, 2, 1024, "along each side of the built-in volume"),
        INTEGER_OPTION("--block N", &options.block, 4, 128, "pixels along each side of a slide's block"),
        INTEGER_OPTION("--radius N", &options.radius, 1, 256, "within which a pass seeks it"),
        INTEGER_OPTION("--passes N", &options.passes, 1, 1000, "of block matching"),
        OUTPUT_OPTION("--output IMAGE", &options.output, "the radiograph in 16 bits, or the aligned slide"),
        PICTURE_OPTION(&options.picture, "draw the radiograph over the given one, or the blocks' shifts"),
        END_OF_OPTIONS};
    Usage usage = {"usage: register pose [CT.mha [RADIOGRAPH]]    finds the pose in which the volume looks so\n"
                   "       register render [CT.mha] -o IMAGE      makes a radiograph\n"
                   "       register slides [FIXED MOVING]         prints how far each block has moved\n\n"
                   "Without files, the volume is a phantom head, its radiograph is at 3.3,-4.4,2.7,5.5,0,-3.1,\n"
                   "and the slides are a pattern and a rippled copy.",
                   "pose|render|slides", 2};
    CommandLine line = read_command_line(argc, argv, usage, known);
    if (options.output)
        image_format_of(options.output);
    if (line.command == RENDER && line.files[1])
        fail("render takes one file");
    if (line.command == POSE)
        run_pose(line.files[0], line.files[1], &options);
    else if (line.command == RENDER)
        run_render(line.files[0], &options);
    else
        run_slides(line.files[0], line.files[1], &options);
    if (line.time)
        stopwatch_report();
    return EXIT_SUCCESS;
}
