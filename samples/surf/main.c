// surf's command line: list an image's key points, or find how a second image is turned and scaled.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/draw.h"
#include "../common/fail.h"
#include "../common/grey.h"
#include "../common/output.h"
#include "../common/stopwatch.h"
#include "fit.h"
#include "surf.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_AGREEING = 6, MOST_LINES = 60 };

static const double built_in_degrees = 25, built_in_scale = 1.2;

typedef struct {
    double threshold, ratio;
    int size;
    const char *output, *picture;
} Options;

static void turn_and_enlarge(const void *context, double *x, double *y)
{
    (void)context;
    double complex moved = (*x + I * *y) * built_in_scale * cexp(I * built_in_degrees * M_PI / 180);
    *x = creal(moved);
    *y = cimag(moved);
}

static void draw_features(Image *canvas, int left, Image image, Features features)
{
    draw_image(canvas, left, 0, &image);
    for (const KeyPoint *p = features.points; p < features.points + features.count; p++) {
        double x = left + (double)p->x;
        double radius = 2.5 * p->scale;
        draw_circle(canvas, x, p->y, radius, category_colour(1));
        draw_line(canvas, x, p->y, x + radius * cosf(p->angle), p->y + radius * sinf(p->angle), category_colour(1));
    }
}

static void list_points(Image image, Features features, FILE *out, Image *canvas)
{
    fputs("x,y,scale,degrees,response\n", out);
    for (const KeyPoint *p = features.points; p < features.points + features.count; p++)
        fprintf(out, "%.3f,%.3f,%.3f,%.1f,%.6g\n", p->x, p->y, p->scale, p->angle * 180 / M_PI, p->response);
    if (canvas) {
        *canvas = canvas_new(image.width, image.height, BLACK);
        draw_features(canvas, 0, image, features);
    }
}

static void compare(const Image images[2], const Features features[2], const Options *options, FILE *out, Image *canvas)
{
    long *partner = allocate(features[0].count, sizeof *partner);
    Pair *pairs = allocate(features[0].count, sizeof *pairs);
    long count = 0;
    stopwatch_start();
    match_features(features[0], features[1], (float)options->ratio, partner);
    for (long i = 0; i < features[0].count; i++)
        if (partner[i] >= 0) {
            KeyPoint from = features[0].points[i];
            KeyPoint to = features[1].points[partner[i]];
            pairs[count++] = (Pair){from.x + I * from.y, to.x + I * to.y};
        }
    Similarity fit = count ? fit_similarity(pairs, count) : (Similarity){0, 0};
    stopwatch_stop();
    long agreeing = 0;
    for (long i = 0; i < count; i++)
        if (agrees(fit, pairs[i]))
            pairs[agreeing++] = pairs[i];
    if (agreeing < FEWEST_AGREEING)
        fail("only %ld matches agree, of %ld and %ld key points; if the images show one scene, lower --threshold",
             agreeing, features[0].count, features[1].count);

    fprintf(out, "key points: %ld and %ld\nmatches: %ld, of which %ld agree\n", features[0].count, features[1].count,
            count, agreeing);
    fprintf(out, "rotation: %.3f degrees clockwise\nscale: %.4f\nshift: %.2f %.2f\n", carg(fit.factor) * 180 / M_PI,
            cabs(fit.factor), creal(fit.shift), cimag(fit.shift));
    if (canvas) {
        int left = images[0].width;
        *canvas = canvas_new(left + images[1].width, (int)fmax(images[0].height, images[1].height), BLACK);
        draw_features(canvas, 0, images[0], features[0]);
        draw_features(canvas, left, images[1], features[1]);
        for (long i = 0; i < agreeing; i += 1 + agreeing / MOST_LINES)
            draw_line(canvas, creal(pairs[i].from), cimag(pairs[i].from), left + creal(pairs[i].to), cimag(pairs[i].to),
                      (Colour){60, 255, 120});
    }
    free(pairs);
    free(partner);
}

int main(int argc, char **argv)
{
    Options options = {.threshold = 50, .ratio = 0.7, .size = 256};
    const Option known[] = {
        REAL_OPTION("--threshold T", &options.threshold, 0, 1e9, "the least response of a key point"),
        REAL_OPTION("--ratio R", &options.ratio, 0, 1, "a match must be this much nearer than the next"),
        INTEGER_OPTION("--size N", &options.size, 64, 32768, "of the built-in images"),
        OUTPUT_OPTION("--output FILE", &options.output, "write to FILE, not to standard output"),
        PICTURE_OPTION(&options.picture, "draw the key points, and some of the matches"),
        END_OF_OPTIONS};
    Usage usage = {"usage: surf IMAGE           prints its key points\n"
                   "       surf IMAGE OTHER     prints the rotation, scale and shift from one to the other\n\n"
                   "Without files, it compares a pattern with itself turned by 25 degrees and enlarged by 1.2.",
                   NULL, 2};
    CommandLine line = read_command_line(argc, argv, usage, known);
    int count = line.files[0] && !line.files[1] ? 1 : 2;
    Image images[2];
    Features features[2];
    for (int i = 0; i < count; i++) {
        images[i] = line.files[i] ? grey_read(line.files[i])
                                  : grey_discs(options.size, i ? turn_and_enlarge : NULL, NULL, i ? built_in_scale : 1);
        stopwatch_start();
        features[i] = find_features(images[i], (float)options.threshold);
        stopwatch_stop();
    }

    Image canvas = {0};
    Output output;
    output_open(&output, options.output);
    if (count == 1)
        list_points(images[0], features[0], output.stream, options.picture ? &canvas : NULL);
    else
        compare(images, features, &options, output.stream, options.picture ? &canvas : NULL);
    output_close(&output);
    if (options.picture)
        image_write(&canvas, options.picture, image_format_of(options.picture));
    if (line.time)
        stopwatch_report();
    image_free(&canvas);
    for (int i = 0; i < count; i++) {
        image_free(&images[i]);
        free(features[i].points);
        free(features[i].descriptors);
    }
    return EXIT_SUCCESS;
}
