// walsh's command line: transform an image, and invert what thresholds leave of it.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/grey.h"
#include "../common/output.h"
#include "../common/plot.h"
#include "../common/stopwatch.h"
#include "walsh.h"

#include <math.h>
#include <stdlib.h>

enum { SEQUENCY, NATURAL };
enum { MOST_THRESHOLDS = 24 };

static long power_of_two_from(long size)
{
    long power = 1;
    while (power < size)
        power *= 2;
    return power;
}

// The row of Sylvester's matrix that changes its sign so many times: the Gray code, with its bits reversed.
static long natural_index(long changes, long size, int order)
{
    long gray = changes ^ changes >> 1;
    long index = 0;
    for (long bit = 1; bit < size; bit *= 2)
        index = 2 * index + ((gray & bit) != 0);
    return order == NATURAL ? changes : index;
}

static long long coefficient(Spectrum s, long row, long column, int order)
{
    return s.values[natural_index(row, s.height, order) * s.width + natural_index(column, s.width, order)];
}

static void write_coefficients(const char *path, Spectrum s, int order)
{
    Output output;
    output_open(&output, path);
    for (long y = 0; y < s.height; y++)
        for (long x = 0; x < s.width; x++)
            fprintf(output.stream, "%lld%c", coefficient(s, y, x, order), x + 1 < s.width ? ',' : '\n');
    output_close(&output);
}

static void draw_coefficients(const char *path, Spectrum s, int order)
{
    float *sizes = allocate(s.width * s.height, sizeof *sizes);
    float scale = 1 / sqrtf((float)(s.width * s.height));
    for (long y = 0; y < s.height; y++)
        for (long x = 0; x < s.width; x++)
            sizes[y * s.width + x] = log10f(1 + scale * (float)llabs(coefficient(s, y, x, order)));
    plot_heat_map(path, (Labels){"log10(1 + size) of the coefficients", "across", "down"},
                  (HeatMap){.rows = (int)s.height, .columns = (int)s.width, .values = sizes, .high = 3});
    free(sizes);
}

typedef struct {
    double threshold;
    int thresholds, order, size;
    const char *coefficients, *output, *picture;
} Options;

static void transform_and_restore(Image image, Spectrum s, const Options *options, const double *thresholds,
                                  Loss *losses, Image restored)
{
#pragma gpu data copyin(image.pixels[0 : image.width * image.height]) create(s.values[0 : s.width * s.height])
    {
        analyse(image, s);
        restore(s, image, options->thresholds, thresholds, losses, restored);
        if (options->coefficients || options->picture) {
#pragma gpu update host(s.values[0 : s.width * s.height])
        }
    }
}

int main(int argc, char **argv)
{
    Options options = {.threshold = 16, .thresholds = 1, .size = 256};
    const Option known[] = {
        REAL_OPTION("--threshold T", &options.threshold, 0, 1e6, "drop smaller coefficients; 0 gives the image back"),
        INTEGER_OPTION("--thresholds N", &options.thresholds, 1, MOST_THRESHOLDS, "try so many, each twice the last"),
        CHOICE_OPTION("--order sequency|natural", &options.order, "of the coefficients that are written or drawn"),
        INTEGER_OPTION("--size N", &options.size, 1, 32768, "of the built-in image"),
        OUTPUT_OPTION("--coefficients FILE", &options.coefficients, "write them all, unscaled, as CSV"),
        OUTPUT_OPTION("--output IMAGE", &options.output, "write what the last threshold leaves"),
        PICTURE_OPTION(&options.picture, "draw the coefficients"),
        END_OF_OPTIONS};
    Usage usage = {"usage: walsh [IMAGE]\n\n"
                   "Transforms an image in grey, drops its small coefficients, inverts the rest, and prints the loss.",
                   NULL, 1};
    CommandLine line = read_command_line(argc, argv, usage, known);
    ImageFormat format = options.output ? image_format_of(options.output) : IMAGE_PNG;
    Image image = line.files[0] ? grey_read(line.files[0]) : grey_discs(options.size, NULL, NULL, 1);
    Image restored = image_like("the restored image", &image, 1);
    Spectrum spectrum = {power_of_two_from(image.width), power_of_two_from(image.height), NULL};
    spectrum.values = allocate(spectrum.width * spectrum.height, sizeof *spectrum.values);
    double thresholds[MOST_THRESHOLDS];
    for (int t = 0; t < MOST_THRESHOLDS; t++)
        thresholds[t] = ldexp(options.threshold, t);
    Loss losses[MOST_THRESHOLDS];

    stopwatch_start();
    transform_and_restore(image, spectrum, &options, thresholds, losses, restored);
    stopwatch_stop();

    puts("threshold,coefficients kept,RMS error");
    for (int t = 0; t < options.thresholds; t++)
        printf("%g,%ld,%.4f\n", thresholds[t], losses[t].kept,
               sqrt((double)losses[t].squared_error / image.width / image.height));
    if (options.output)
        image_write(&restored, options.output, format);
    if (options.coefficients)
        write_coefficients(options.coefficients, spectrum, options.order);
    if (options.picture)
        draw_coefficients(options.picture, spectrum, options.order);
    if (line.time)
        stopwatch_report();
    free(spectrum.values);
    image_free(&image);
    image_free(&restored);
    return EXIT_SUCCESS;
}
