// tissue's command line. The solver's units are the body's height and its shear modulus.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/stopwatch.h"
#include "body.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double young, poisson, stretch, twist, turn, grip;
    bool is_slippery;
    int steps, cells;
    const char *output, *picture;
} Options;

static void report(Body body, const Vector *force, double newtons, float least_volume, int steps)
{
    double pull[3] = {0};
    double unbalanced = 0;
    for (int n = 0; n < body.nodes; n++)
        if (body.grip[n] == ON_TOP) {
            pull[0] -= force[n].x;
            pull[1] -= force[n].y;
            pull[2] -= force[n].z;
        } else if (body.grip[n] == FREE) {
            unbalanced += sqrtf(dot(force[n], force[n]));
        }
    if (!(least_volume > 0) || !isfinite(unbalanced + pull[0] + pull[1] + pull[2]))
        fail("an element has turned inside out; apply less, or give it more --steps");
    printf("force of the top plate: %.6g %.6g %.6g N\n", newtons * pull[0], newtons * pull[1], newtons * pull[2]);
    printf("unbalanced forces: %.3g N, after %d steps\nleast volume ratio: %.5f\n", newtons * unbalanced, steps,
           least_volume);
}

int main(int argc, char **argv)
{
    Options options = {.young = 3000, .poisson = 0.45, .stretch = 1.2, .grip = 0.001, .cells = 8};
    const Option known[] = {
        REAL_OPTION("--stretch RATIO", &options.stretch, 0.1, 10, "of the distance between the plates"),
        REAL_OPTION("--twist DEGREES", &options.twist, -720, 720, "of the top plate, about z"),
        REAL_OPTION("--turn DEGREES", &options.turn, -360, 360, "of both plates together, about y"),
        FLAG_OPTION("--slippery", &options.is_slippery, "the plates hold only z"),
        REAL_OPTION("--grip SHARE", &options.grip, 0, 0.4, "of the height, within which a plate holds nodes"),
        REAL_OPTION("--young PASCALS", &options.young, 1e-6, 1e15, "Young's modulus"),
        REAL_OPTION("--poisson RATIO", &options.poisson, 0, 0.499, "Poisson's ratio"),
        INTEGER_OPTION("--steps N", &options.steps, 1, 1e9, "of time (default: enough for a compact body to rest)"),
        INTEGER_OPTION("--cells N", &options.cells, 1, 300, "along each side of the built-in cube"),
        OUTPUT_OPTION("--output FILE.vtk", &options.output, "write the mesh with its displacements"),
        PICTURE_OPTION(&options.picture, "draw the deformed body"),
        END_OF_OPTIONS};
    Usage usage = {
        "usage: tissue [MESH.vtk]\n\n"
        "Deforms a soft body between plates at its lowest and highest z, and prints the force that this takes.\n"
        "The mesh is in metres. Without a file, it is a cube of 0.1 m.",
        NULL, 1};
    CommandLine line = read_command_line(argc, argv, usage, known);
    if (options.is_slippery && (options.twist != 0 || options.turn != 0))
        fail("--slippery plates cannot --twist or --turn");
    Mesh mesh = line.files[0] ? mesh_read(line.files[0]) : mesh_cube(options.cells);
    double height = 0;
    Body body = body_of(mesh, options.grip, line.files[0] ? line.files[0] : "the cube", &height);
    Material material = {1, (float)(2 * (1 + options.poisson) / (3 * (1 - 2 * options.poisson)))};
    Load load = {(float)options.stretch - 1, (float)options.twist, (float)options.turn, options.is_slippery};
    Clock clock = clock_for(body, material);
    clock.steps = options.steps ? options.steps : clock.steps;
    Vector *displacement = allocate_zeroed(body.nodes, sizeof *displacement);
    Vector *force = allocate(body.nodes, sizeof *force);

    stopwatch_start();
    float least_volume = relax(body, material, load, clock, displacement, force);
    stopwatch_stop();

    report(body, force, options.young / (2 * (1 + options.poisson)) * height * height, least_volume, clock.steps);
    if (options.picture)
        body_draw(body, displacement, options.picture);
    for (int n = 0; n < body.nodes; n++)
        displacement[n] = scaled((float)height, displacement[n]);
    if (options.output)
        mesh_write(options.output, mesh, displacement);
    if (line.time)
        stopwatch_report();
    free(displacement);
    free(force);
    body_free(body);
    mesh_free(mesh);
    return EXIT_SUCCESS;
}
