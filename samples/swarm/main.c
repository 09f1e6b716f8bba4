// swarm's command line: tune a mesh, or minimise a test function.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/plot.h"
#include "../common/stopwatch.h"
#include "mesh.h"

#include <stdlib.h>

typedef struct {
    int particles, steps, seed, nodes, dimensions;
    double price;
    TableOptions table;
    const char *output, *picture;
} Options;

static void print_links(FILE *out, Mesh mesh, Problem problem, const double *position)
{
    fputs("node,sends to,mW,degrees,Mb/s\n", out);
    for (long link = 0; link < problem.links; link++)
        fprintf(out, "%ld,%ld,%.4f,%.4f,%.2f\n", link + 2, mesh.parent[link + 1] + 1, milliwatts(position[2 * link]),
                degrees_wide(position[2 * link + 1]), link_rate(problem, position, link));
}

static void print_point(FILE *out, Problem problem, const double *position)
{
    fputs("at:", out);
    for (long k = 0; k < problem.dimensions; k++)
        fprintf(out, " %.6f", test_coordinate(position[k]));
    fputc('\n', out);
}

int main(int argc, char **argv)
{
    Options options = {.particles = 128, .steps = 200, .nodes = 25, .dimensions = 4, .price = 0.005};
    const Option known[] = {
        INTEGER_OPTION("--particles N", &options.particles, 2, 1e8, "in the swarm"),
        INTEGER_OPTION("--steps N", &options.steps, 1, 1e8, "that it takes"),
        INTEGER_OPTION("--seed N", &options.seed, 0, 1e9, "of its random numbers"),
        REAL_OPTION("--price P", &options.price, 0, 1e3, "of a milliwatt, against the logarithm of a rate"),
        INTEGER_OPTION("--nodes N", &options.nodes, 2, MOST_NODES, "of the built-in mesh"),
        INTEGER_OPTION("--dimensions N", &options.dimensions, 2, 1e5, "of a test function"),
        TEXT_OPTION("--columns LIST", &options.table.columns, "those of x and y, counting from 1, such as 2,3"),
        INTEGER_OPTION("--skip N", &options.table.skip, 0, 1e9, "lines at the top of the table"),
        OUTPUT_OPTION("--output FILE", &options.output, "write to FILE, not to standard output"),
        PICTURE_OPTION(&options.picture, "draw the beams, or the cost at each step"),
        END_OF_OPTIONS};
    Usage usage = {
        "usage: swarm mesh [NODES.csv]      chooses each node's power and beam width\n"
        "       swarm sphere|rosenbrock     minimises that function\n\n"
        "A row has a node's x and y in metres, and the first is the gateway. Without a file, they are random.",
        "mesh|sphere|rosenbrock", 1};
    CommandLine line = read_command_line(argc, argv, usage, known);
    if (line.command != MESH && line.files[0])
        fail("a test function takes no file");
    Mesh mesh = {0};
    Problem problem = {.objective = line.command, .dimensions = options.dimensions};
    if (line.command == MESH) {
        mesh = line.files[0] ? mesh_read(line.files[0], options.table) : mesh_random(options.nodes);
        problem = mesh_problem(mesh, options.price);
    }
    double *position = allocate(problem.dimensions, sizeof *position);
    double *costs = allocate(options.steps, sizeof *costs);
    stopwatch_start();
    search(problem, options.particles, options.steps, options.seed, position, costs);
    stopwatch_stop();

    Output output;
    output_open(&output, options.output);
    fprintf(output.stream, "cost: %.9g, from %.9g\n", costs[options.steps - 1], costs[0]);
    if (line.command == MESH)
        print_links(output.stream, mesh, problem, position);
    else
        print_point(output.stream, problem, position);
    output_close(&output);
    if (options.picture && line.command == MESH)
        mesh_draw(mesh, position, options.picture);
    else if (options.picture)
        plot_series(options.picture, (Labels){"The swarm's best", "step", "cost"},
                    &(Series){.count = options.steps, .y = costs}, 1, true);
    if (line.time)
        stopwatch_report();
    free(position);
    free(costs);
    free(problem.length);
    free(problem.loss);
    free(problem.angle);
    mesh_free(mesh);
    return EXIT_SUCCESS;
}
