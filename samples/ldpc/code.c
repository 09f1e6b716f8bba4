#include "code.h"

#include "../common/allocate.h"
#include "../common/random.h"
#include "../common/text_file.h"

#include <stdlib.h>

// On entry, `uses` has checks in place of edges.
static void number_edges(Code *code)
{
    code->edges = code->first_use[code->bits];
    code->first_edge = allocate_zeroed(code->checks + 1, sizeof(int));
    code->bit = allocate(code->edges, sizeof(int));
    for (int use = 0; use < code->edges; use++)
        code->first_edge[code->uses[use]]++;
    for (int check = 0; check < code->checks; check++)
        code->first_edge[check + 1] += code->first_edge[check];
    for (int bit = code->bits - 1; bit >= 0; bit--)
        for (int use = code->first_use[bit]; use < code->first_use[bit + 1]; use++) {
            code->uses[use] = --code->first_edge[code->uses[use]];
            code->bit[code->uses[use]] = bit;
        }
}

static bool holds(const int *list, int first, int end, int wanted)
{
    while (first < end && list[first] != wanted)
        first++;
    return first < end;
}

// Appends so many numbers, counted from 0.
static void read_list(TextFile *file, const char *what, int most, int *list, int first, int end)
{
    for (int at = first; at < end;) {
        int number = (int)text_integer(file, what, 0, most) - 1;
        if (holds(list, first, at, number))
            text_fail(file, "%d comes twice in this list", number + 1);
        if (number >= 0)
            list[at++] = number;
    }
}

// The second half of the file must say what the first did.
static void verify_checks(TextFile *file, Code code, const int *weights)
{
    int *listed = allocate(code.bits, sizeof *listed);
    for (int check = 0; check < code.checks; check++) {
        read_list(file, "a bit's number", code.bits, listed, 0, weights[check]);
        bool agrees = weights[check] == code.first_edge[check + 1] - code.first_edge[check];
        for (int i = 0; i < weights[check]; i++)
            agrees &= holds(code.bit, code.first_edge[check], code.first_edge[check + 1], listed[i]);
        if (!agrees)
            text_fail(file, "the list of check %d disagrees with the lists of the bits", check + 1);
    }
    while (text_has_word(file))
        text_integer(file, "the padding after the last list", 0, 0);
    free(listed);
}

Code code_read(const char *path)
{
    TextFile file = text_open(path, "#");
    file.flows = true;
    Code code = {.bits = (int)text_integer(&file, "the number of bits", 2, MOST_BITS)};
    code.checks = (int)text_integer(&file, "the number of checks", 1, code.bits - 1);
    long bit_weight = text_integer(&file, "the most checks of a bit", 1, MOST_CHECKS_A_BIT);
    long check_weight = text_integer(&file, "the most bits of a check", 1, code.bits);
    code.first_use = allocate_zeroed(code.bits + 1, sizeof(int));
    for (int bit = 0; bit < code.bits; bit++)
        code.first_use[bit + 1] = code.first_use[bit] + (int)text_integer(&file, "a bit's weight", 0, bit_weight);
    int *weights = allocate(code.checks, sizeof *weights);
    for (int check = 0; check < code.checks; check++)
        weights[check] = (int)text_integer(&file, "a check's weight", 0, check_weight);
    code.uses = allocate_zeroed(code.first_use[code.bits], sizeof(int));
    for (int bit = 0; bit < code.bits; bit++)
        read_list(&file, "a check's number", code.checks, code.uses, code.first_use[bit], code.first_use[bit + 1]);
    number_edges(&code);
    verify_checks(&file, code, weights);
    free(weights);
    text_close(&file);
    return code;
}

Code code_random(int bits)
{
    enum { HEAVY = 8, LIGHT = 3, SOCKETS_A_CHECK = 5 };
    Code code = {.bits = bits, .checks = bits / 2};
    code.first_use = allocate_zeroed(bits + 1, sizeof(int));
    code.uses = allocate_zeroed((size_t)bits * HEAVY, sizeof(int));
    int left = SOCKETS_A_CHECK * code.checks;
    int *sockets = allocate(left, sizeof *sockets);
    for (int i = 0; i < left; i++)
        sockets[i] = i % code.checks;
    int message_bits = bits - code.checks;
    int count = 0;
    for (int bit = 0; bit < message_bits; bit++) {
        for (int k = 0; k < (bit < message_bits * 2 / 5 ? HEAVY : LIGHT) && left > 0; k++) {
            int at = random_below(0, left, left);
            for (int tried = 1; tried < left && holds(code.uses, code.first_use[bit], count, sockets[at]); tried++)
                at = (at + 1) % left;
            if (!holds(code.uses, code.first_use[bit], count, sockets[at]))
                code.uses[count++] = sockets[at];
            sockets[at] = sockets[--left];
        }
        code.first_use[bit + 1] = count;
    }
    for (int check = 0; check < code.checks; check++) {
        code.uses[count++] = check;
        if (check + 1 < code.checks)
            code.uses[count++] = check + 1;
        code.first_use[message_bits + check + 1] = count;
    }
    free(sockets);
    number_edges(&code);
    return code;
}

void code_free(Code code)
{
    free(code.first_edge);
    free(code.bit);
    free(code.first_use);
    free(code.uses);
}
