// ldpc's command line: measure a code's error rates, or decode received words.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/plot.h"
#include "../common/stopwatch.h"
#include "../common/table.h"
#include "decode.h"

#include <stdlib.h>

enum { CURVE, DECODE };
enum { MOST_POINTS = 1000 };

typedef struct {
    int iterations, words, batch, points, bits;
    double from, step;
    const char *output, *picture;
} Options;

static void print_curve(Code code, const Options *options, FILE *out)
{
    double decibels[MOST_POINTS];
    double bit_rate[MOST_POINTS] = {0};
    double word_rate[MOST_POINTS] = {0};
    fputs("Eb/N0 in dB,bit error rate,word error rate\n", out);
    for (int point = 0; point < options->points; point++) {
        decibels[point] = options->from + point * options->step;
        for (long first = 0; first < options->words; first += options->batch) {
            long words = options->words - first < options->batch ? options->words - first : options->batch;
            stopwatch_start();
            Errors errors = count_errors(code, decibels[point], first, words, options->iterations);
            stopwatch_stop();
            bit_rate[point] += (double)errors.bits / code.bits / options->words;
            word_rate[point] += (double)errors.words / options->words;
        }
        fprintf(out, "%g,%.4g,%.4g\n", decibels[point], bit_rate[point], word_rate[point]);
    }
    const Series curves[] = {{"bits", options->points, decibels, bit_rate, false},
                             {"words", options->points, decibels, word_rate, false}};
    if (options->picture)
        plot_series(options->picture, (Labels){"Error rates", "Eb/N0 in dB", NULL}, curves, 2, true);
}

static void print_words(Code code, const char *path, const Options *options, FILE *out)
{
    Table table = table_read(path, (TableOptions){0});
    bool is_one_column = table.columns == 1 && table.rows % code.bits == 0;
    if (table.columns != code.bits && !is_one_column)
        fail("%s: there are %d rows of %d numbers, and the code has %d bits", path, table.rows, table.columns,
             code.bits);
    long words = (long)table.rows * table.columns / code.bits;
    int8_t *channel = allocate(code.bits * words, sizeof *channel);
    int16_t *belief = allocate(code.bits * words, sizeof *belief);
    for (long w = 0; w < words; w++)
        for (int bit = 0; bit < code.bits; bit++)
            channel[bit * words + w] = quantised((float)table.values[w * code.bits + bit]);
    stopwatch_start();
    long failures = decode(code, words, channel, options->iterations, belief);
    stopwatch_stop();
    for (long w = 0; w < words; w++) {
        for (int bit = 0; bit < code.bits; bit++)
            fputc(belief[bit * words + w] < 0 ? '1' : '0', out);
        fputc('\n', out);
    }
    fprintf(stderr, "%ld of %ld words still fail a check\n", failures, words);
    free(channel);
    free(belief);
    table_free(&table);
}

int main(int argc, char **argv)
{
    Options options = {.iterations = 50, .words = 64, .batch = 1024, .points = 6, .bits = 1000, .from = 0, .step = 0.5};
    const Option known[] = {INTEGER_OPTION("--iterations N", &options.iterations, 0, 1e6, "the most for a word"),
                            REAL_OPTION("--from DB", &options.from, -20, 40, "the curve's first Eb/N0"),
                            REAL_OPTION("--step DB", &options.step, 0, 20, "between its points"),
                            INTEGER_OPTION("--points N", &options.points, 1, MOST_POINTS, "on it"),
                            INTEGER_OPTION("--words N", &options.words, 1, 2e9, "to send at each point"),
                            INTEGER_OPTION("--batch N", &options.batch, 1, 1e7, "how many of them are decoded at once"),
                            INTEGER_OPTION("--bits N", &options.bits, 40, MOST_BITS, "of the built-in code"),
                            OUTPUT_OPTION("--output FILE", &options.output, "write to FILE, not to standard output"),
                            PICTURE_OPTION(&options.picture, "plot the curve"),
                            END_OF_OPTIONS};
    Usage usage = {
        "usage: ldpc curve [CODE.alist]               prints the error rates in Gaussian noise\n"
        "       ldpc decode CODE.alist RATIOS.csv     prints a word for each row of log-likelihood ratios\n\n"
        "A positive ratio favours 0. Without a file, the code is a random one of rate 1/2.",
        "curve|decode", 2};
    CommandLine line = read_command_line(argc, argv, usage, known);
    if ((line.command == DECODE) != (line.files[1] != NULL))
        fail("curve takes a code, and decode a code and a table");
    if (line.command == DECODE && options.picture)
        fail("only curve draws a picture");
    Code code = line.files[0] ? code_read(line.files[0]) : code_random(options.bits);
    Output output;
    output_open(&output, options.output);
    if (line.command == CURVE)
        print_curve(code, &options, output.stream);
    else
        print_words(code, line.files[1], &options, output.stream);
    output_close(&output);
    if (line.time)
        stopwatch_report();
    code_free(code);
    return EXIT_SUCCESS;
}
