#include "decode.h"

#include "../common/allocate.h"
#include "../common/random.h"

#include <stdbool.h>
#include <stdlib.h>

enum { SUREST = 127 };

// A check tells each bit the sign that would satisfy it, with 7/8 of the least certainty among its other bits.
static void update_checks(Code code, long words, const bool *is_open, const int16_t *belief, int8_t *message,
                          bool *fails)
{
#pragma gpu parallel collapse(2)
    for (int check = 0; check < code.checks; check++)
        for (long w = 0; w < words; w++) {
            if (!is_open[w])
                continue;
            int least = SUREST;
            int second = SUREST;
            bool is_negative = false;
            bool is_odd = false;
            for (int edge = code.first_edge[check]; edge < code.first_edge[check + 1]; edge++) {
                int total = belief[code.bit[edge] * words + w];
                int heard = total - message[edge * words + w];
                int larger = abs(heard) > least ? abs(heard) : least;
                second = larger < second ? larger : second;
                least = abs(heard) < least ? abs(heard) : least;
                is_negative ^= heard < 0;
                is_odd ^= total < 0;
            }
            for (int edge = code.first_edge[check]; edge < code.first_edge[check + 1]; edge++) {
                int heard = belief[code.bit[edge] * words + w] - message[edge * words + w];
                int size = (abs(heard) == least ? second : least) * 7 / 8;
                message[edge * words + w] = (int8_t)(is_negative != (heard < 0) ? -size : size);
            }
            if (is_odd)
                fails[w] = true;
        }
}

static void update_bits(Code code, long words, const bool *is_open, const int8_t *channel, const int8_t *message,
                        int16_t *belief)
{
#pragma gpu parallel
    for (int bit = 0; bit < code.bits; bit++)
        for (long w = 0; w < words; w++) {
            if (!is_open[w])
                continue;
            int sum = (int)channel[bit * words + w];
            for (int use = code.first_use[bit]; use < code.first_use[bit + 1]; use++)
                sum += message[code.uses[use] * words + w];
            belief[bit * words + w] = (int16_t)(sum != 0 ? sum : channel[bit * words + w] < 0 ? -1 : 1);
        }
}

long decode(Code code, long words, const int8_t *channel, int iterations, int16_t *belief)
{
    int8_t *message = allocate(code.edges * words, sizeof *message); // from checks to bits
    bool *is_open = allocate(words, sizeof *is_open);
    bool *fails = allocate_zeroed(words, sizeof *fails);
    for (long w = 0; w < words; w++)
        is_open[w] = true;
#pragma gpu parallel
    for (long i = 0; i < code.edges * words; i++)
        message[i] = 0;
#pragma gpu parallel
    for (long i = 0; i < code.bits * words; i++)
        belief[i] = (int16_t)channel[i];

    long open = 0;
    for (int iteration = 0;; iteration++) {
        update_checks(code, words, is_open, belief, message, fails);
        open = 0;
#pragma gpu parallel
        for (long w = 0; w < words; w++) {
            is_open[w] = fails[w];
            open += fails[w];
            fails[w] = false;
        }
        if (open == 0 || iteration == iterations)
            break;
        update_bits(code, words, is_open, channel, message, belief);
    }
    free(message);
    free(is_open);
    free(fails);
    return open;
}

Errors count_errors(Code code, double decibels, long first_word, long words, int iterations)
{
    double rate = 1 - (double)code.checks / code.bits;
    float sigma = (float)sqrt(1 / (2 * rate * pow(10, decibels / 10)));
    int8_t *channel = allocate(code.bits * words, sizeof *channel);
    int16_t *belief = allocate(code.bits * words, sizeof *belief);
    Errors errors = {0, 0};
#pragma gpu data create(channel[0 : code.bits * words], belief[0 : code.bits * words])
    {
#pragma gpu parallel
        for (int bit = 0; bit < code.bits; bit++)
            for (long w = 0; w < words; w++)
                channel[bit * words + w] =
                    quantised(2 * (1 + sigma * random_normal(first_word + w, bit)) / (sigma * sigma));
        decode(code, words, channel, iterations, belief);
#pragma gpu parallel
        for (long w = 0; w < words; w++) {
            int wrong = 0;
            for (int bit = 0; bit < code.bits; bit++)
                wrong += belief[bit * words + w] < 0;
            errors.bits += wrong;
            errors.words += wrong > 0;
        }
    }
    free(channel);
    free(belief);
    return errors;
}
