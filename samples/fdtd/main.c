// fdtd's command line, and its two experiments: a beam on a surface, and a pulse in a box.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/plot.h"
#include "../common/stopwatch.h"
#include "fdtd.h"
#include "surface.h"

#include <math.h>
#include <stdlib.h>

enum { SCATTER, PULSE };
enum { DEGREES = 180, RAMP_PERIODS = 4 };

typedef struct {
    double angle, permittivity, rms, correlation;
    bool is_metal;
    int length, surfaces, resolution, periods, layer, width, height, steps;
    TableOptions table;
    const char *output, *picture;
} Options;

static Scene empty_scene(long width, long height, int layer)
{
    Scene scene = {width, height, layer, allocate(width * height, sizeof(float))};
    for (long i = 0; i < width * height; i++)
        scene.inverse_permittivity[i] = 1;
    return scene;
}

static void draw_field(const char *path, Scene scene, const float *field)
{
    plot_heat_map(
        path, (Labels){"The electric field", "cells", NULL},
        (HeatMap){.rows = (int)scene.height, .columns = (int)scene.width, .values = field, .is_signed = true});
}

// A cell that the surface cuts has the mean permittivity. The ground goes on, level, through the absorbing layer.
static void lay_ground(Scene scene, Surface surface, double level, const Options *options)
{
    for (long y = 0; y < scene.height; y++)
        for (long x = 0; x < scene.width; x++) {
            long at = x < scene.layer ? 0 : x - scene.layer < surface.count ? x - scene.layer : surface.count - 1;
            double filled = fmin(fmax(level + surface.heights[at] * options->resolution - (double)y + 0.5, 0), 1);
            scene.inverse_permittivity[y * scene.width + x] =
                options->is_metal ? (float)(filled < 0.5) : (float)(1 / (1 + filled * (options->permittivity - 1)));
        }
}

// A sheet of current that fades towards its ends sends one beam down, and its mirror image up to the probe.
static Experiment beam_over(Scene scene, long surface_cells, const Options *options)
{
    int period = (int)((float)options->resolution / TIME_STEP);
    long crossing = surface_cells / options->resolution + 4 * scene.height / options->resolution + RAMP_PERIODS;
    Experiment e = {.source_row = scene.height - scene.layer - 5,
                    .probe_row = scene.height - scene.layer - 3,
                    .steps = period * (options->periods ? options->periods : (int)crossing),
                    .kept = period};
    e.profile = allocate_zeroed(scene.width, sizeof *e.profile);
    for (long x = scene.layer + 1; x < scene.width - scene.layer - 1; x++) {
        double from_middle = (double)x - (double)scene.width / 2;
        double phase = 2 * M_PI * from_middle / options->resolution * sin(options->angle * M_PI / DEGREES);
        e.profile[x] = (float complex)cexp(I * phase - pow(5 * from_middle / (double)surface_cells, 2));
    }
    e.drive = allocate(e.steps, sizeof *e.drive);
    for (int step = 0; step < e.steps; step++) {
        double periods = (double)step / period;
        e.drive[step] =
            (float complex)(pow(sin(M_PI / 2 * fmin(periods / RAMP_PERIODS, 1)), 2) * cexp(-2 * M_PI * I * periods));
    }
    return e;
}

// Adds the power in each degree, and returns all of it. A long surface has lobes that are narrower than that.
static double add_power(long width, int period, const float *history, double *degrees)
{
    int parts = 1 + (int)(width / period / 5);
    double *power = allocate((size_t)DEGREES * parts, sizeof *power);
    far_field(width, period, history, DEGREES * parts, power);
    double total = 0;
    for (int a = 0; a < DEGREES * parts; a++) {
        degrees[a / parts] += power[a];
        total += power[a];
    }
    free(power);
    return total;
}

static void scatter(const char *path, const Options *options, FILE *out)
{
    if (options->layer < 4)
        fail("scatter needs a --layer of at least 4");
    int resolution = options->resolution;
    Surface given = {(long)options->length * resolution, NULL};
    if (path)
        given = surface_read(path, options->table, resolution);
    double low = path ? 0 : -4 * options->rms;
    double high = -low;
    for (long i = 0; path && i < given.count; i++) {
        low = fmin(low, given.heights[i]);
        high = fmax(high, given.heights[i]);
    }
    double level = round(options->layer + (0.5 - low) * resolution);
    Scene scene = empty_scene(given.count + 2L * options->layer,
                              (long)(level + (high + 1) * resolution) + options->layer, options->layer);
    Experiment beam = beam_over(scene, given.count, options);
    float *incident = allocate(beam.kept * scene.width, sizeof *incident);
    float *history = allocate(beam.kept * scene.width, sizeof *history);
    float *field = allocate(scene.width * scene.height, sizeof *field);
    double scattered[DEGREES] = {0};
    int surfaces = path ? 1 : options->surfaces;

    stopwatch_start();
    run(scene, beam, incident, field);
    double incoming = surfaces * add_power(scene.width, beam.kept, incident, (double[DEGREES]){0});
    double outgoing = 0;
    for (int s = 0; s < surfaces; s++) {
        Surface surface =
            path ? given : surface_random(given.count, options->rms, options->correlation * resolution, s);
        lay_ground(scene, surface, level, options);
        run(scene, beam, history, field);
        for (long i = 0; i < beam.kept * scene.width; i++)
            history[i] -= incident[i];
        outgoing += add_power(scene.width, beam.kept, history, scattered);
        free(surface.heights);
    }
    stopwatch_stop();

    fprintf(out, "reflectivity: %.5f\ndegrees,bistatic coefficient\n", outgoing / incoming);
    for (int a = 0; a < DEGREES; a++)
        fprintf(out, "%.1f,%.4e\n", a - 89.5, scattered[a] / incoming * DEGREES / M_PI);
    if (options->picture)
        draw_field(options->picture, scene, field);
    free(incident);
    free(history);
    free(field);
    free(beam.profile);
    free(beam.drive);
    free(scene.inverse_permittivity);
}

// The source and the probe keep their places about the middle, whatever the box's size.
static void pulse(const Options *options, FILE *out)
{
    Scene scene = empty_scene(options->width + 1 + 2L * options->layer, options->height + 1 + 2L * options->layer,
                              options->layer);
    Experiment e = {scene.height / 2 - 3,
                    scene.height / 2 + 4,
                    options->steps,
                    options->steps,
                    allocate_zeroed(scene.width, sizeof(float complex)),
                    allocate(options->steps, sizeof(float complex))};
    e.profile[scene.width / 2 - 5] = 1;
    for (int step = 0; step < e.steps; step++) {
        double time = (step - 40) / 10.0;
        e.drive[step] = (float)(time * exp(-time * time));
    }
    float *history = allocate(e.steps * scene.width, sizeof *history);
    float *field = allocate(scene.width * scene.height, sizeof *field);
    stopwatch_start();
    run(scene, e, history, field);
    stopwatch_stop();
    fputs("time,field\n", out);
    for (int step = 0; step < e.steps; step++)
        fprintf(out, "%.1f,%.6e\n", (double)TIME_STEP * step, history[step * scene.width + scene.width / 2 + 6]);
    if (options->picture)
        draw_field(options->picture, scene, field);
    free(history);
    free(field);
    free(e.profile);
    free(e.drive);
    free(scene.inverse_permittivity);
}

int main(int argc, char **argv)
{
    Options options = {.angle = 30,
                       .permittivity = 4,
                       .rms = 0.2,
                       .correlation = 0.8,
                       .length = 12,
                       .surfaces = 1,
                       .resolution = 20,
                       .layer = 10,
                       .width = 60,
                       .height = 40,
                       .steps = 120};
    const Option known[] = {
        REAL_OPTION("--angle DEGREES", &options.angle, -80, 80, "of the beam, from the vertical"),
        REAL_OPTION("--permittivity E", &options.permittivity, 1, 100, "of the ground, which has no loss"),
        FLAG_OPTION("--metal", &options.is_metal, "the ground is a perfect conductor"),
        REAL_OPTION("--rms H", &options.rms, 0, 10, "height of a random surface, in wavelengths"),
        REAL_OPTION("--correlation L", &options.correlation, 0.01, 100, "its correlation length, in wavelengths"),
        INTEGER_OPTION("--length N", &options.length, SHORTEST, LONGEST, "its length, in wavelengths"),
        INTEGER_OPTION("--surfaces N", &options.surfaces, 1, 1e6, "random ones to average"),
        INTEGER_OPTION("--resolution N", &options.resolution, 8, 1000, "cells in a wavelength"),
        INTEGER_OPTION("--periods N", &options.periods, 1, 1e5, "to run (default: enough to cross the surface)"),
        INTEGER_OPTION("--layer N", &options.layer, 0, 1000, "cells that absorb, on each side"),
        INTEGER_OPTION("--width N", &options.width, 16, 1e5, "of the pulse's box, in cells"),
        INTEGER_OPTION("--height N", &options.height, 16, 1e5, "of the pulse's box, in cells"),
        INTEGER_OPTION("--steps N", &options.steps, 1, 1e7, "of the pulse, two to a cell's crossing"),
        TEXT_OPTION("--columns LIST", &options.table.columns, "those of x and the height, such as 2,3"),
        INTEGER_OPTION("--skip N", &options.table.skip, 0, 1e9, "lines at the top of the table"),
        OUTPUT_OPTION("--output FILE", &options.output, "write to FILE, not to standard output"),
        PICTURE_OPTION(&options.picture, "draw the last electric field"),
        END_OF_OPTIONS};
    Usage usage = {
        "usage: fdtd scatter [SURFACE.csv]    prints a surface's bistatic scattering coefficients\n"
        "       fdtd pulse                    prints the field at a point of a box; --layer 0 makes it metal\n\n"
        "A row of the table has x and the height, in wavelengths. Without a file, the surface is random.",
        "scatter|pulse", 1};
    CommandLine line = read_command_line(argc, argv, usage, known);
    if (line.command == PULSE && line.files[0])
        fail("pulse takes no file");
    Output output;
    output_open(&output, options.output);
    if (line.command == SCATTER)
        scatter(line.files[0], &options, output.stream);
    else
        pulse(&options, output.stream);
    output_close(&output);
    if (line.time)
        stopwatch_report();
    return EXIT_SUCCESS;
}
