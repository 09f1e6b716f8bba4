// The commands `render` and `pose`.
#include "../common/allocate.h"
#include "../common/draw.h"
#include "../common/fail.h"
#include "../common/stopwatch.h"
#include "options.h"
#include "pose.h"

#include <stdio.h>
#include <stdlib.h>

enum { LEVELS_A_UNIT = 5000, SMALLEST_SIDE = 16 }; // A 16-bit image holds the integrals times the first.

static const float water = 0.02F; // its attenuation per millimetre
static const Pose planted = {{3.3F, -4.4F, 2.7F}, {5.5F, 0, -3.1F}};

typedef struct {
    Volume volume;
    Camera camera;
    Field field;
} Scene;

static Pose parse_pose(const char *text)
{
    float parts[6] = {0};
    const char *at = text;
    for (int i = 0; text && i < 6; i++) {
        char *end = NULL;
        parts[i] = strtof(at, &end);
        if (end == at || *end != (i < 5 ? ',' : '\0') || !(fabsf(parts[i]) <= 1e6F))
            fail("--pose must be three angles and three shifts, such as 0,5,0,-2,0,0, not '%s'", text);
        at = end + 1;
    }
    return (Pose){{parts[0], parts[1], parts[2]}, {parts[3], parts[4], parts[5]}};
}

// The field serves turns of up to about 10 degrees.
static Scene set_up(const char *path, int width, int height, const Options *options)
{
    Volume volume = path ? volume_read(path) : volume_phantom(options->voxels);
    for (int i = 0; i < volume.nx * volume.ny * volume.nz; i++)
        volume.values[i] = volume.values[i] > -1000 ? water * (1 + volume.values[i] / 1000) : 0;
    Vector size = volume_size(volume);
    float extent = 1.1F * fmaxf(size.x, size.z);
    float distance = (float)options->distance;
    Camera camera = {width, height, options->pixel > 0 ? (float)options->pixel : extent / (float)width, distance};
    Field field = {options->sources, options->targets, 0.2F * distance, 0.6F * extent, distance, NULL};
    field.integrals = allocate((size_t)field.sources * field.sources * field.targets * field.targets, sizeof(float));
    return (Scene){volume, camera, field};
}

static void tear_down(Scene scene)
{
    free(scene.volume.values);
    free(scene.field.integrals);
}

static void write_radiograph(const char *path, Camera camera, const float *integrals)
{
    Image image = image_new_wide(path, camera.width, camera.height, 1);
    for (int i = 0; i < camera.width * camera.height; i++)
        image.wide_pixels[i] = (uint16_t)(clamped(integrals[i] * LEVELS_A_UNIT, 0, UINT16_MAX) + 0.5F);
    image_write(&image, path, image_format_of(path));
    image_free(&image);
}

static float *read_radiograph(const char *path, int *width, int *height)
{
    Image image = image_read(path);
    if (image.width < SMALLEST_SIDE || image.height < SMALLEST_SIDE)
        fail("%s: a radiograph must be at least %d x %d", path, SMALLEST_SIDE, SMALLEST_SIDE);
    *width = image.width;
    *height = image.height;
    float *integrals = allocate((size_t)image.width * image.height, sizeof *integrals);
    for (long i = 0; i < (long)image.width * image.height; i++) {
        long green = i * image.channels + image.channels / 2;
        integrals[i] =
            (float)(image.wide_pixels ? image.wide_pixels[green] : 257 * image.pixels[green]) / LEVELS_A_UNIT;
    }
    image_free(&image);
    return integrals;
}

static float shade_of(const float *image, int count)
{
    float top = 1e-20F;
    for (int i = 0; i < count; i++)
        top = fmaxf(top, image[i]);
    return UINT8_MAX / top;
}

// One image is green and the other magenta, so that they are grey where they agree.
static void draw_overlay(const char *path, Camera camera, const float *green, const float *magenta)
{
    int count = camera.width * camera.height;
    float green_shade = shade_of(green, count);
    float magenta_shade = shade_of(magenta, count);
    Image canvas = canvas_new(camera.width, camera.height, BLACK);
    for (int i = 0; i < count; i++) {
        unsigned char level = (unsigned char)(magenta[i] * magenta_shade);
        draw_point(&canvas, i % camera.width, i / camera.width,
                   (Colour){level, (unsigned char)(green[i] * green_shade), level});
    }
    image_write(&canvas, path, image_format_of(path));
    image_free(&canvas);
}

void run_render(const char *volume_path, const Options *options)
{
    Pose pose = parse_pose(options->pose);
    if (!options->output && !options->picture)
        fail("render needs --output or --picture");
    Scene scene = set_up(volume_path, options->size, options->size, options);
    float *image = allocate((size_t)options->size * options->size, sizeof *image);
    stopwatch_start();
    fill_field(scene.volume, scene.field);
    render(scene.volume, scene.field, scene.camera, pose, image);
    stopwatch_stop();
    if (options->output)
        write_radiograph(options->output, scene.camera, image);
    if (options->picture)
        draw_overlay(options->picture, scene.camera, image, image);
    free(image);
    tear_down(scene);
}

void run_pose(const char *volume_path, const char *radiograph_path, const Options *options)
{
    Pose start = parse_pose(options->pose);
    int width = options->size;
    int height = options->size;
    float *given = radiograph_path ? read_radiograph(radiograph_path, &width, &height)
                                   : allocate((size_t)width * height, sizeof *given);
    Scene scene = set_up(volume_path, width, height, options);
    float *image = allocate((size_t)width * height, sizeof *image);
    stopwatch_start();
    if (!radiograph_path)
        render(scene.volume, (Field){0}, scene.camera, planted, given);
    Fit fit = find_pose(scene.volume, scene.field, scene.camera, given, options->measure, start, image);
    stopwatch_stop();
    printf("degrees: %.2f %.2f %.2f\nshift: %.2f %.2f %.2f\nsimilarity: %.6g, after %d radiographs\n",
           fit.pose.degrees.x, fit.pose.degrees.y, fit.pose.degrees.z, fit.pose.shift.x, fit.pose.shift.y,
           fit.pose.shift.z, fit.similarity, fit.renderings);
    if (options->output)
        write_radiograph(options->output, scene.camera, image);
    if (options->picture)
        draw_overlay(options->picture, scene.camera, given, image);
    free(image);
    free(given);
    tear_down(scene);
}
