// logic's command line: a formula to satisfy, or a circuit to simulate.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/plot.h"
#include "../common/stopwatch.h"
#include "../common/text_file.h"
#include "simulate.h"
#include "surveys.h"
#include "walksat.h"

#include <stdlib.h>
#include <string.h>

enum { SOLVE, SIMULATE };
enum { WORD_BITS = 64, VALUES_A_LINE = 16 };

typedef struct {
    int variables, flips, bits, patterns, batch;
    double ratio, share;
    const char *vectors, *output, *picture;
} Options;

static void solve(const char *path, const Options *options, FILE *out)
{
    Formula f =
        path ? formula_read(path) : formula_random(options->variables, (int)(options->ratio * options->variables));
    signed char *value = allocate_zeroed(f.variables, 1);
    Decimation *history = allocate_zeroed(1, sizeof *history);
    stopwatch_start();
    decimate(f, options->share, value, history);
    if (options->flips == 0) // What follows then only counts the false clauses.
        stopwatch_stop();
    int broken = walksat(f, options->flips, value);
    if (options->flips > 0)
        stopwatch_stop();

    fprintf(out, "c fixed by surveys: %d of %d variables, in %d sweeps\n", history->fixed, f.variables,
            history->sweeps);
    fprintf(out, "c false clauses: %d\ns %s\n", broken, broken ? "UNKNOWN" : "SATISFIABLE");
    for (int v = 0; v <= f.variables && !broken; v++)
        fprintf(out, "%s %d%s", v % VALUES_A_LINE ? "" : "v", v < f.variables ? value[v] * (v + 1) : 0,
                v == f.variables || (v + 1) % VALUES_A_LINE == 0 ? "\n" : "");
    if (options->picture)
        plot_series(options->picture, (Labels){"Decimation", "share of the variables fixed", "bias left, a variable"},
                    &(Series){NULL, history->rounds, history->fixed_share, history->mean_bias, true}, 1, false);
    free(history);
    free(value);
    formula_free(f);
}

// A digit for each input, one vector after another.
static char *read_vectors(const char *path, int inputs, long *count)
{
    TextFile file = text_open(path, "#");
    char *digits = allocate(strlen(file.next_line), 1);
    long length = 0;
    for (*count = 0; text_next_line(&file); ++*count) {
        for (const char *at = file.rest; *at; at++)
            if (*at == '0' || *at == '1')
                digits[length++] = *at;
            else if (!strchr(" \t,;", *at))
                text_fail(&file, "a vector holds only 0 and 1");
        if (length != (*count + 1) * inputs)
            text_fail(&file, "there are %ld digits, and the circuit has %d inputs", length - *count * inputs, inputs);
    }
    if (*count == 0)
        fail("%s: there is no vector", path);
    text_close(&file);
    return digits;
}

static void apply_vectors(Netlist circuit, const char *path, FILE *out, double *shares)
{
    long count = 0;
    char *digits = read_vectors(path, circuit.input_count, &count);
    long words = (count + WORD_BITS - 1) / WORD_BITS;
    uint64_t *values = allocate_zeroed(circuit.nets * words, sizeof *values);
    for (long v = 0; v < count; v++)
        for (int i = 0; i < circuit.input_count; i++)
            values[circuit.inputs[i] * words + v / WORD_BITS] |= (uint64_t)(digits[v * circuit.input_count + i] == '1')
                                                                 << v % WORD_BITS;
    stopwatch_start();
    simulate(circuit, words, values);
    stopwatch_stop();
    for (long v = 0; v < count; v++) {
        for (int i = 0; i < circuit.output_count; i++) {
            int bit = (int)(values[circuit.outputs[i] * words + v / WORD_BITS] >> v % WORD_BITS & 1);
            fputc('0' + bit, out);
            shares[i] += bit / (double)count;
        }
        fputc('\n', out);
    }
    free(values);
    free(digits);
}

static void apply_random_patterns(Netlist circuit, const Options *options, FILE *out, double *shares)
{
    long words = ((long)options->patterns + WORD_BITS - 1) / WORD_BITS;
    long batch = options->batch / WORD_BITS;
    long *ones = allocate_zeroed(circuit.output_count, sizeof *ones);
    stopwatch_start();
    count_ones(circuit, words, batch < words ? batch : words, ones);
    stopwatch_stop();
    for (int i = 0; i < circuit.output_count; i++) {
        shares[i] = (double)ones[i] / (double)(words * WORD_BITS);
        fprintf(out, "%s: %.6f\n", circuit.names.words[circuit.outputs[i]].text, shares[i]);
    }
    free(ones);
}

static void run_circuit(const char *path, const Options *options, FILE *out)
{
    Netlist circuit = path ? netlist_read(path) : netlist_multiplier(options->bits);
    double *shares = allocate_zeroed(circuit.output_count, sizeof *shares);
    if (options->vectors)
        apply_vectors(circuit, options->vectors, out, shares);
    else
        apply_random_patterns(circuit, options, out, shares);
    if (options->picture)
        plot_series(options->picture, (Labels){"Signal probabilities", "output", "share of ones"},
                    &(Series){.count = circuit.output_count, .y = shares, .dots = true}, 1, false);
    free(shares);
    netlist_free(circuit);
}

int main(int argc, char **argv)
{
    Options options = {.variables = 2000,
                       .ratio = 4.15,
                       .share = 0.01,
                       .flips = 100000000,
                       .bits = 8,
                       .patterns = 65536,
                       .batch = 65536};
    const Option known[] = {
        REAL_OPTION("--share S", &options.share, 0, 1, "of the variables, that each round fixes"),
        INTEGER_OPTION("--flips N", &options.flips, 0, 2e9, "the most that WalkSAT makes afterwards"),
        INTEGER_OPTION("--variables N", &options.variables, 3, 1e7, "of the built-in formula"),
        REAL_OPTION("--ratio R", &options.ratio, 0, 8, "its clauses for each variable"),
        TEXT_OPTION("--vectors FILE", &options.vectors, "print the outputs for each line of input digits"),
        INTEGER_OPTION("--patterns N", &options.patterns, 1, 2e9, "random ones, rounded up to a multiple of 64"),
        INTEGER_OPTION("--batch N", &options.batch, 64, 1e9, "how many of them are held at once"),
        INTEGER_OPTION("--bits N", &options.bits, 1, 1024, "of each factor of the built-in multiplier"),
        OUTPUT_OPTION("--output FILE", &options.output, "write to FILE, not to standard output"),
        PICTURE_OPTION(&options.picture, "plot the decimation, or how often each output is 1"),
        END_OF_OPTIONS};
    Usage usage = {"usage: logic solve [FORMULA.cnf]         seeks values that satisfy a DIMACS formula\n"
                   "       logic simulate [CIRCUIT.bench]    prints how often each output is 1 on random inputs\n\n"
                   "Without a file, the formula is random 3-SAT, and the circuit is a multiplier.",
                   "solve|simulate", 1};
    CommandLine line = read_command_line(argc, argv, usage, known);
    Output output;
    output_open(&output, options.output);
    (line.command == SOLVE ? solve : run_circuit)(line.files[0], &options, output.stream);
    output_close(&output);
    if (line.time)
        stopwatch_report();
    return EXIT_SUCCESS;
}
