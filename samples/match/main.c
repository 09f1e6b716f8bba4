// match's command line: count or list the patterns' matches in a file.
#include "../common/allocate.h"
#include "../common/command_line.h"
#include "../common/fail.h"
#include "../common/output.h"
#include "../common/plot.h"
#include "../common/random.h"
#include "../common/stopwatch.h"
#include "../common/text_file.h"
#include "../common/whole_file.h"
#include "search.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char **texts;
    int count;
} Patterns;

static void add_pattern(Patterns *patterns, const char *text)
{
    if ((patterns->count & (patterns->count - 1)) == 0)
        patterns->texts = reallocate(patterns->texts, 2 * (size_t)patterns->count + 1, sizeof(char *));
    patterns->texts[patterns->count++] = memcpy(allocate(strlen(text) + 1, 1), text, strlen(text) + 1);
}

static Patterns read_patterns(const char *path)
{
    Patterns patterns = {0};
    TextFile file = text_open(path, "");
    while (text_next_line(&file))
        add_pattern(&patterns, file.rest);
    if (!patterns.count)
        fail("%s: there is no pattern", path);
    text_close(&file);
    return patterns;
}

// Where some restriction enzymes cut.
static Patterns built_in_patterns(void)
{
    static const char *const sites[] = {"GATC", "GGCC", "GAATTC", "GGATCC", "AAGCTT", "CTGCAG", "GCGGCCGC"};
    Patterns patterns = {0};
    for (size_t i = 0; i < sizeof sites / sizeof *sites; i++)
        add_pattern(&patterns, sites[i]);
    return patterns;
}

static unsigned char *random_genome(size_t size)
{
    unsigned char *bases = allocate(size, 1);
    for (size_t i = 0; i < size; i++)
        bases[i] = "ACGT"[random_below(0, i, 4)];
    return bases;
}

static void print_counts(Automaton automaton, Patterns patterns, Text text, FILE *out)
{
    long *counts = allocate_zeroed(patterns.count, sizeof *counts);
    stopwatch_start();
    count_matches(automaton, text, counts);
    stopwatch_stop();
    for (int p = 0; p < patterns.count; p++)
        fprintf(out, "%ld\t%s\n", counts[p], patterns.texts[p]);
    free(counts);
}

static void draw_matches(const char *path, const Match *list, long count, int patterns, long size)
{
    enum { COLUMNS = 120 };
    float *cells = allocate_zeroed((size_t)patterns * COLUMNS, sizeof *cells);
    for (long i = 0; i < count; i++)
        cells[(long)list[i].pattern * COLUMNS + (list[i].end - 1) * COLUMNS / size]++;
    plot_heat_map(path, (Labels){"Matches", "byte", "pattern"},
                  (HeatMap){patterns, COLUMNS, cells, .right = (double)size, .bottom = 0.5, .top = patterns + 0.5});
    free(cells);
}

int main(int argc, char **argv)
{
    bool ignores_case = false;
    bool lists = false;
    const char *output_path = NULL;
    const char *picture = NULL;
    const Option known[] = {FLAG_OPTION("--ignore-case", &ignores_case, "of ASCII letters"),
                            FLAG_OPTION("--offsets", &lists, "print each match as OFFSET:PATTERN, in bytes from 0"),
                            OUTPUT_OPTION("--output FILE", &output_path, "write to FILE, not to standard output"),
                            PICTURE_OPTION(&picture, "draw where in the file each pattern is"), END_OF_OPTIONS};
    Usage usage = {"usage: match [PATTERNS FILE]\n\n"
                   "Prints how often each line of PATTERNS occurs in FILE, overlaps included.\n"
                   "Without files, it seeks restriction sites in random DNA.",
                   NULL, 2};
    CommandLine line = read_command_line(argc, argv, usage, known);
    if (line.files[0] && !line.files[1])
        fail("expected a file of patterns and a file to search");
    Patterns patterns = line.files[0] ? read_patterns(line.files[0]) : built_in_patterns();
    size_t size = 100000;
    unsigned char *bytes = line.files[1] ? read_whole_file(line.files[1], &size) : random_genome(size);
    Text text = {bytes, (long)size};
    stopwatch_start();
    Automaton automaton = automaton_build(patterns.texts, patterns.count, ignores_case);
    long count = 0;
    Match *list = lists || picture ? list_matches(automaton, text, &count) : NULL;
    stopwatch_stop();

    Output output;
    output_open(&output, output_path);
    for (long i = 0; lists && i < count; i++) {
        const char *pattern = patterns.texts[list[i].pattern];
        fprintf(output.stream, "%ld:%s\n", list[i].end - (long)strlen(pattern), pattern);
    }
    if (!lists)
        print_counts(automaton, patterns, text, output.stream);
    output_close(&output);
    if (picture)
        draw_matches(picture, list, count, patterns.count, text.size);
    if (line.time)
        stopwatch_report();
    for (int p = 0; p < patterns.count; p++)
        free(patterns.texts[p]);
    free(patterns.texts);
    free(list);
    free(bytes);
    automaton_free(automaton);
    return EXIT_SUCCESS;
}
