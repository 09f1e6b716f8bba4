// nmf's command line: factor a sound's spectrogram, or a table.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/plot.h"
#include "../common/random.h"
#include "../common/stopwatch.h"
#include "../common/table.h"
#include "../common/whole_file.h"
#include "spectrogram.h"
#include "wav.h"

#include <limits.h>
#include <stdlib.h>

enum { SEPARATE, FACTOR };

typedef struct {
    int rank, steps, loss, window;
    double seconds;
    TableOptions table;
    const char *prefix, *picture;
} Options;

// The next call overwrites it.
static const char *output_path(const char *prefix, const char *name, long number)
{
    static char path[PATH_MAX];
    int length = number ? snprintf(path, sizeof path, "%s-%ld.%s", prefix, number, name)
                        : snprintf(path, sizeof path, "%s-%s", prefix, name);
    if (length >= (int)sizeof path)
        fail("the --output is too long");
    return path;
}

// Three plucked notes, each in a rhythm of its own.
static Sound built_in_tune(double seconds)
{
    enum { RATE = 16000, NOTES = 3 };
    static const double pitch[NOTES] = {330, 587, 1047};
    static const long period[NOTES] = {12000, 8400, 5200};
    Sound sound = {RATE, (long)(seconds * RATE), NULL};
    sound.samples = allocate_zeroed(sound.length, sizeof(float));
    for (int note = 0; note < NOTES; note++)
        for (long i = 0; i < period[note]; i++) {
            double time = (double)i / RATE;
            double wave = 0;
            for (int harmonic = 1; harmonic <= 6; harmonic++)
                wave += sin(2 * M_PI * harmonic * pitch[note] * time) / harmonic;
            for (long at = i; at < sound.length; at += period[note])
                sound.samples[at] += (float)(0.15 * wave * (1 - exp(-200 * time)) * exp(-12 * time));
        }
    return sound;
}

// The first update mends any scale.
static Factors random_factors(long rows, long columns, long rank)
{
    Factors f = {rows, columns, rank, allocate(rows * rank, sizeof(float)), allocate(rank * columns, sizeof(float))};
    for (long i = 0; i < rows * rank; i++)
        f.w[i] = (float)(0.1 + random_uniform(0, i));
    for (long i = 0; i < rank * columns; i++)
        f.h[i] = (float)(0.1 + random_uniform(1, i));
    return f;
}

static void draw_spectrogram(const char *path, const float *magnitudes, Framing framing, int rate)
{
    float *decibels = allocate(framing.frames * framing.bins, sizeof *decibels);
    float loudest = -INFINITY;
    for (long bin = 0; bin < framing.bins; bin++)
        for (long t = 0; t < framing.frames; t++) {
            decibels[bin * framing.frames + t] = 20 * log10f(magnitudes[t * framing.bins + bin] + 1e-9F);
            loudest = fmaxf(loudest, decibels[bin * framing.frames + t]);
        }
    plot_heat_map(path, (Labels){"The spectrogram, in dB", "seconds", "Hz"},
                  (HeatMap){(int)framing.bins, (int)framing.frames, decibels, .right = (double)framing.length / rate,
                            .top = rate / 2.0, .low = loudest - 60, .high = loudest});
    free(decibels);
}

static void write_sources(const char *prefix, Sound sound, Framing framing, Factors f)
{
    Sound part = {sound.rate, sound.length, allocate(sound.length, sizeof(float))};
    for (long k = 0; k < f.rank; k++) {
        stopwatch_start();
        extract(framing, sound.samples, f, k, part.samples);
        stopwatch_stop();
        wav_write(output_path(prefix, "wav", k + 1), part);
    }
    free(part.samples);
}

static double separate(const char *path, const Options *options)
{
    if (options->window & (options->window - 1))
        fail("--window must be a power of two, not %d", options->window);
    for (long k = 0; k < options->rank && options->prefix; k++)
        check_writable(output_path(options->prefix, "wav", k + 1));
    Sound sound = path ? wav_read(path) : built_in_tune(options->seconds);
    Framing framing = framing_for(sound.length, options->window);
    float *magnitudes = allocate(framing.frames * framing.bins, sizeof *magnitudes);
    Factors f = random_factors(framing.frames, framing.bins, options->rank);
    stopwatch_start();
    analyse(framing, sound.samples, magnitudes);
    double residual = factor(magnitudes, f, options->loss, options->steps);
    stopwatch_stop();
    if (options->prefix)
        write_sources(options->prefix, sound, framing, f);
    if (options->picture)
        draw_spectrogram(options->picture, magnitudes, framing, sound.rate);
    free(f.w);
    free(f.h);
    free(magnitudes);
    free(framing.twiddles);
    free(sound.samples);
    return residual;
}

static void write_table(const char *path, const float *values, long rows, long columns)
{
    Output output;
    output_open(&output, path);
    for (long i = 0; i < rows * columns; i++)
        fprintf(output.stream, "%.7g%c", values[i], (i + 1) % columns ? ',' : '\n');
    output_close(&output);
}

static double factor_table(const char *path, const Options *options)
{
    if (!path)
        fail("factor needs a table");
    for (int i = 0; i < 2 && options->prefix; i++)
        check_writable(output_path(options->prefix, i ? "h.csv" : "w.csv", 0));
    Table table = table_read(path, options->table);
    float *v = allocate((size_t)table.rows * table.columns, sizeof *v);
    for (long i = 0; i < (long)table.rows * table.columns; i++) {
        if (table.values[i] < 0 || table.values[i] > 1e12)
            fail("%s: data row %ld has %g in column %d; the numbers must be from 0 to 1e12", path,
                 i / table.columns + 1, table.values[i], table.file_columns[i % table.columns]);
        v[i] = (float)table.values[i];
    }
    Factors f = random_factors(table.rows, table.columns, options->rank);
    stopwatch_start();
    double residual = factor(v, f, options->loss, options->steps);
    stopwatch_stop();
    if (options->prefix) {
        write_table(output_path(options->prefix, "w.csv", 0), f.w, f.rows, f.rank);
        write_table(output_path(options->prefix, "h.csv", 0), f.h, f.rank, f.columns);
    }
    if (options->picture)
        plot_heat_map(options->picture, (Labels){"H", "column", "component"},
                      (HeatMap){.rows = options->rank, .columns = table.columns, .values = f.h});
    free(f.w);
    free(f.h);
    free(v);
    table_free(&table);
    return residual;
}

int main(int argc, char **argv)
{
    Options options = {.rank = 3, .steps = 100, .window = 512, .seconds = 3};
    const Option known[] = {
        INTEGER_OPTION("--rank N", &options.rank, 1, 4096, "the number of components"),
        INTEGER_OPTION("--steps N", &options.steps, 1, 1e6, "of the updates"),
        CHOICE_OPTION("--loss kl|euclidean", &options.loss, "what they make smaller"),
        INTEGER_OPTION("--window N", &options.window, 16, 65536, "samples in a frame, a power of two"),
        REAL_OPTION("--seconds S", &options.seconds, 0.01, 36000, "of the built-in tune"),
        TABLE_OPTIONS(options.table),
        TEXT_OPTION("--output PREFIX", &options.prefix, "write PREFIX-1.wav and so on, or PREFIX-w.csv and -h.csv"),
        PICTURE_OPTION(&options.picture, "draw the spectrogram, or H"),
        END_OF_OPTIONS};
    Usage usage = {"usage: nmf separate [SOUND.wav]    splits a sound into a source for each component\n"
                   "       nmf factor TABLE.csv        factors a table as W H\n\n"
                   "Both print the residual. Without a file, the sound is a tune of three notes.",
                   "separate|factor", 1};
    CommandLine line = read_command_line(argc, argv, usage, known);
    printf("residual: %.7g\n", (line.command == SEPARATE ? separate : factor_table)(line.files[0], &options));
    if (line.time)
        stopwatch_report();
    return EXIT_SUCCESS;
}
