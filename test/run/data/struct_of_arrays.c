// kernels: 6
#include "../parts/support.h"

typedef struct {
    int width, height;
    float *cells;
} Grid;

typedef struct {
    Grid grid;
    float gain;
    int *counts;
} Scene;

static float cell(Grid grid, int x, int y)
{
    return grid.cells[y * grid.width + x];
}

static float pair(Grid grid, int x, int y)
{
    return cell(grid, x, y) + cell(grid, grid.width - 1 - x, y);
}

// Its members are arguments, also for the helpers, and the struct itself stays on the host.
// PLAIN: float cell(int x, int y, float *scene_grid_cells, int scene_grid_width)
// PLAIN: __global__ void mirror_{{[0-9]+}}({{[[:space:][:alnum:]_,*]*}}float scene_gain
// PLAIN-NOT: gpucc_attach
// PLAIN: return 1;
// EXPLAIN: scene.grid.cells[{{.*}}] goes in
static void mirror(Scene scene, float *out)
{
#pragma gpu parallel
    for (int y = 0; y < scene.grid.height; y++)
        for (int x = 0; x < scene.grid.width; x++)
            out[y * scene.grid.width + x] = scene.gain * pair(scene.grid, x, y);
}

// The helper is given two structs.
static void subtract(Grid a, Grid b, float *out)
{
#pragma gpu parallel
    for (int x = 0; x < a.width; x++)
        out[x] = cell(a, x, 0) - cell(b, x, 1);
}

static float next_row(Grid grid, int x)
{
    grid.cells += grid.width;
    return grid.cells[x];
}

// The helper changes its copy.
static void second_row(Grid grid, float *out)
{
#pragma gpu parallel
    for (int x = 0; x < grid.width; x++)
        out[x] = next_row(grid, x) + grid.cells[x];
}

// A kernel changes the struct.
static void total_then_scale(Scene scene)
{
#pragma gpu parallel
    for (int x = 0; x < scene.grid.width; x++)
        scene.gain += (float)(scene.counts[x] % 7);
#pragma gpu parallel
    for (int x = 0; x < scene.grid.width; x++)
        scene.grid.cells[x] *= scene.gain;
}

// The host changes it between launches.
static void swap_and_halve(Grid from, Grid to)
{
    for (int step = 0; step < 3; step++) {
#pragma gpu parallel
        for (int i = 0; i < from.width * from.height; i++)
            to.cells[i] = from.cells[i] / 2 + (float)step;
        Grid spare = from;
        from = to;
        to = spare;
    }
}

int main(void)
{
    enum { WIDTH = 37, HEIGHT = 9, CELLS = WIDTH * HEIGHT };
    Scene scene = {{WIDTH, HEIGHT, new_floats(CELLS)}, 1.5f, new_ints(WIDTH)};
    Grid other = {WIDTH, HEIGHT, new_floats(CELLS)};
    float *out = new_floats(CELLS);
    mirror(scene, out);
    print_floats("mirrored", out, CELLS);
    subtract(scene.grid, other, out);
    print_floats("subtracted", out, WIDTH);
    second_row(other, out);
    print_floats("second row", out, WIDTH);
    total_then_scale(scene);
    swap_and_halve(scene.grid, other);
    print_floats("halved", other.cells, CELLS);
}
