#include "command_line.h"

#include "allocate.h"
#include "fail.h"
#include "image.h"
#include "option_values.h"
#include "whole_file.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SPELLING_WIDTH = 22, TIME = 256, FIRST_OF_TABLE };

static const char *choices_of(const Option *option)
{
    return strchr(option->spelling, ' ') + 1;
}

static int choose(const char *name, const char *choices, const char *word)
{
    const char *choice = choices;
    for (int index = 0;; index++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(word) && strncmp(choice, word, length) == 0)
            return index;
        if (!choice[length])
            fail("%s must be one of %s, not '%s'", name, choices, word);
        choice += length + 1;
    }
}

static void print_default(const Option *option)
{
    if (option->integer || option->real) {
        double value = option->integer ? *option->integer : *option->real;
        if (value >= option->least && value <= option->most)
            printf(" (default: %.10g)", value);
    } else if (option->choice) {
        const char *choice = choices_of(option);
        for (int index = 0; index < *option->choice; index++)
            choice += strcspn(choice, "|") + 1;
        printf(" (default: %.*s)", (int)strcspn(choice, "|"), choice);
    }
}

// 0 if it has none.
static char short_form(const Option *option)
{
    if (strcmp(option->spelling, "--verbose") == 0)
        return 'v';
    return strncmp(option->spelling, "--output ", strlen("--output ")) == 0 ? 'o' : '\0';
}

static void print_help(Usage usage, const Option *options)
{
    printf("%s\n\n", usage.text);
    for (const Option *option = options; option->spelling; option++) {
        int width = short_form(option) ? printf("  -%c, %s", short_form(option), option->spelling) - 2
                                       : printf("  %s", option->spelling) - 2;
        if (width >= SPELLING_WIDTH)
            printf("\n  ");
        printf("%*s%s", width >= SPELLING_WIDTH ? SPELLING_WIDTH : SPELLING_WIDTH - width, "", option->help);
        print_default(option);
        putchar('\n');
    }
    printf("  %-*sprint the seconds of computing on standard error\n", SPELLING_WIDTH, "--time");
    printf("  %-*sthis text\n", SPELLING_WIDTH, "--help");
}

static void take(const Option *option, const char *name, const char *text)
{
    if (option->flag) {
        *option->flag = true;
    } else if (option->integer) {
        *option->integer = integer_option(name, text, (int)option->least, (int)option->most);
    } else if (option->real) {
        *option->real = real_option(name, text, option->least, option->most);
    } else if (option->choice) {
        *option->choice = choose(name, choices_of(option), text);
    } else if (option->input) {
        *option->input = text;
    } else {
        if (option->picture)
            image_format_of(text);
        check_writable(text);
        *(option->picture ? option->picture : option->output) = text;
    }
}

CommandLine read_command_line(int argc, char **argv, Usage usage, const Option *options)
{
    int count = 0;
    while (options[count].spelling)
        count++;
    char(*names)[32] = allocate(count, sizeof *names);
    struct option *known = allocate_zeroed(count + 3, sizeof *known);
    int output = -1, verbose = -1;
    for (int i = 0; i < count; i++) {
        snprintf(names[i], sizeof names[i], "%.*s", (int)strcspn(options[i].spelling, " "), options[i].spelling);
        known[i] =
            (struct option){names[i] + 2, options[i].flag ? no_argument : required_argument, NULL, FIRST_OF_TABLE + i};
        output = short_form(&options[i]) == 'o' ? i : output;
        verbose = short_form(&options[i]) == 'v' ? i : verbose;
    }
    known[count] = (struct option){"time", no_argument, NULL, TIME};
    known[count + 1] = (struct option){"help", no_argument, NULL, 'h'};

    char letters[sizeof "ho:v"];
    snprintf(letters, sizeof letters, "h%s%s", output < 0 ? "" : "o:", verbose < 0 ? "" : "v");
    CommandLine line = {0};
    for (int found = 0; (found = getopt_long(argc, argv, letters, known, NULL)) != -1;) {
        int index = found == 'o' ? output : found == 'v' ? verbose : found - FIRST_OF_TABLE;
        if (index >= 0) {
            take(&options[index], names[index], optarg);
        } else if (found == TIME) {
            line.time = true;
        } else if (found == 'h') {
            print_help(usage, options);
            exit(EXIT_SUCCESS);
        } else { // getopt_long has said what is wrong
            exit(EXIT_FAILURE);
        }
    }
    if (usage.commands && optind < argc)
        line.command = choose("the command", usage.commands, argv[optind++]);
    if (argc - optind > usage.most_files)
        fail("'%s' is one file too many; --help says more", argv[optind + usage.most_files]);
    for (int i = 0; optind + i < argc; i++)
        line.files[i] = argv[optind + i];
    free(known);
    free(names);
    return line;
}
