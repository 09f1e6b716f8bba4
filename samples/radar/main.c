// radar's command line: read or make up a scan, list its moving targets, and draw the display.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/random.h"
#include "../common/stopwatch.h"
#include "../common/whole_file.h"
#include "display.h"

#include <stdlib.h>

enum { TARGETS = 12, FEWEST_RANGES = 40 };

typedef struct {
    double threshold, sample_rate, pulse_rate, wavelength;
    const char *output, *map, *picture;
} Options;

static void read_scan(const char *path, Scan *scan)
{
    size_t size = 0;
    scan->echoes = (Sample *)read_whole_file(path, &size);
    size_t beam = (size_t)scan->pulses * scan->samples * sizeof(Sample);
    if (size == 0 || size % beam != 0)
        fail("%s: its %zu bytes are not whole beams of %zu; set --pulses and --samples", path, size, beam);
    if (size / beam * scan->samples > INT32_MAX)
        fail("%s: there are too many beams, %zu", path, size / beam);
    scan->beams = (int)(size / beam);
}

static void add_echo(Scan scan, int beam, int range, double turns_a_pulse, double amplitude)
{
    for (int pulse = 0; pulse < scan.pulses; pulse++)
        for (int chip = 0; chip < scan.chips; chip++) {
            double complex echo = amplitude * chirp(chip, scan.chips) * cexp(2 * M_PI * I * turns_a_pulse * pulse);
            Sample *sample = &scan.echoes[((long)beam * scan.pulses + pulse) * scan.samples + range + chip];
            *sample = (Sample){(int16_t)(sample->i + creal(echo)), (int16_t)(sample->q + cimag(echo))};
        }
}

// The sum of four bytes is close to Gaussian.
static int noise_from(uint32_t bits)
{
    return (int)((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24)) - 510;
}

// Noise, strong clutter in the nearest third, and targets evenly round the compass.
static void make_up_scan(Scan *scan)
{
    long pulses = (long)scan->beams * scan->pulses;
    scan->echoes = allocate(pulses * scan->samples, sizeof(Sample));
    for (long pulse = 0; pulse < pulses; pulse++)
        for (int k = 0; k < scan->samples; k++) {
            uint64_t noise = random_bits(pulse, k);
            int clutter = k < scan->samples / 3 ? 30 * noise_from(random_bits(~(pulse / scan->pulses), k)) : 0;
            scan->echoes[pulse * scan->samples + k] =
                (Sample){(int16_t)(noise_from(noise) + clutter), (int16_t)noise_from(noise >> 32)};
        }
    double amplitude = 8000 / sqrt(scan->pulses * scan->chips);
    for (int t = 0; t < TARGETS; t++) {
        int range = (int)(ranges_of(*scan) * (0.2 + 0.7 * fmod(0.618 * t, 1)));
        add_echo(*scan, (2 * t + 1) * scan->beams / (2 * TARGETS), range, (t % 2 ? 1 : -1) * (0.15 + 0.02 * t),
                 amplitude);
    }
}

static int in_order(const void *one, const void *other)
{
    const Detection *a = one;
    const Detection *b = other;
    return a->beam != b->beam     ? a->beam - b->beam
           : a->range != b->range ? a->range - b->range
                                  : a->doppler - b->doppler;
}

static void write_map(const char *path, Scan scan, const float *power)
{
    Output output;
    output_open(&output, path);
    for (long i = 0; i < (long)scan.pulses * ranges_of(scan); i++)
        fprintf(output.stream, "%.7g%c", power[i], (i + 1) % ranges_of(scan) ? ',' : '\n');
    output_close(&output);
}

// Of the powers, only the first beam's come back.
static int process(Scan scan, float threshold, float *power, Detection *detections, float *video)
{
    int count = 0;
#pragma gpu data create(power[0 : (long)scan.beams * scan.pulses * ranges_of(scan)])
    {
        filter(scan, power);
        count = detect(scan, power, threshold, detections, video);
#pragma gpu update host(power[0 : scan.pulses * ranges_of(scan)])
    }
    if (count > MOST_DETECTIONS)
        fail("there are %d detections, and the limit is %d; raise --threshold", count, MOST_DETECTIONS);
    qsort(detections, count, sizeof *detections, in_order);
    return count;
}

int main(int argc, char **argv)
{
    Scan scan = {.beams = 72, .pulses = 16, .samples = 256, .chips = 32};
    Options options = {.threshold = 17, .sample_rate = 1e6, .pulse_rate = 3000, .wavelength = 0.23};
    const Option known[] = {
        INTEGER_OPTION("--pulses N", &scan.pulses, 4, MOST_PULSES, "in a beam, a power of two"),
        INTEGER_OPTION("--samples N", &scan.samples, FEWEST_RANGES, 1e6, "after each pulse"),
        INTEGER_OPTION("--chips N", &scan.chips, 1, 4096, "samples that a pulse lasts"),
        INTEGER_OPTION("--beams N", &scan.beams, 1, 2048, "of the built-in scan"),
        REAL_OPTION("--threshold DB", &options.threshold, 0, 200, "of a target over the cells around it"),
        REAL_OPTION("--sample-rate HZ", &options.sample_rate, 1, 1e12, "which sets the ranges"),
        REAL_OPTION("--pulse-rate HZ", &options.pulse_rate, 1, 1e9, "which sets the speeds"),
        REAL_OPTION("--wavelength M", &options.wavelength, 1e-9, 1e3, "which does too"),
        OUTPUT_OPTION("--output FILE", &options.output, "write to FILE, not to standard output"),
        OUTPUT_OPTION("--map FILE", &options.map, "write the first beam's powers as CSV, a row for each Doppler bin"),
        PICTURE_OPTION(&options.picture, "draw the display"),
        END_OF_OPTIONS};
    Usage usage = {
        "usage: radar [SCAN.sc16]\n\n"
        "Prints the moving targets in one turn of a radar. The file has pairs of 16-bit I and Q samples,\n"
        "pulse after pulse and beam after beam, clockwise from north. Without it, there are 12 made-up targets.",
        NULL, 1};
    CommandLine line = read_command_line(argc, argv, usage, known);
    if (scan.pulses & (scan.pulses - 1))
        fail("--pulses must be a power of two, not %d", scan.pulses);
    if (ranges_of(scan) < FEWEST_RANGES)
        fail("--samples must be at least %d more than --chips", FEWEST_RANGES - 1);
    if (line.files[0])
        read_scan(line.files[0], &scan);
    else
        make_up_scan(&scan);
    Units units = {299792.458 / 2 / options.sample_rate, options.pulse_rate / scan.pulses * options.wavelength / 2};
    float *power = allocate((size_t)scan.beams * scan.pulses * ranges_of(scan), sizeof *power);
    float *video = allocate((size_t)scan.beams * ranges_of(scan), sizeof *video);
    Detection *detections = allocate(MOST_DETECTIONS, sizeof *detections);

    stopwatch_start();
    int count = process(scan, (float)pow(10, options.threshold / 10), power, detections, video);
    Image screen = options.picture ? draw_display(scan, units, video, detections, count) : (Image){0};
    stopwatch_stop();

    Output output;
    output_open(&output, options.output);
    fputs("degrees,km,m/s towards,dB\n", output.stream);
    for (const Detection *d = detections; d < detections + count; d++)
        fprintf(output.stream, "%.2f,%.4f,%.2f,%.1f\n", 360.0 * d->beam / scan.beams, units.kilometres * d->range,
                speed_of(*d, scan, units), 10 * log10f(d->over_noise));
    output_close(&output);
    if (options.map)
        write_map(options.map, scan, power);
    if (options.picture)
        image_write(&screen, options.picture, image_format_of(options.picture));
    if (line.time)
        stopwatch_report();
    image_free(&screen);
    free(detections);
    free(video);
    free(power);
    free(scan.echoes);
    return EXIT_SUCCESS;
}
