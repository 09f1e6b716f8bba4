// Normalised min-sum decoding of many words at once. Arrays have a row for each bit, and a column for each word.
#ifndef LDPC_DECODE_H
#define LDPC_DECODE_H

#include "code.h"

#include <math.h>
#include <stdint.h>

// A log-likelihood ratio, positive for a 0, in eighths. It is odd, so that the decoder favours neither value.
static inline int8_t quantised(float ratio)
{
    int level = 2 * (int)fminf(4 * fabsf(ratio), 63) + 1;
    return (int8_t)(ratio < 0 ? -level : level);
}

// A bit is 1 where its `belief` is negative. Returns how many words still fail a check.
long decode(Code code, long words, const int8_t *channel, int iterations, int16_t *belief);

typedef struct {
    long bits, words;
} Errors;

// Sends the word of zeros through Gaussian noise. The code is linear, so any other would fare the same.
Errors count_errors(Code code, double decibels, long first_word, long words, int iterations);

#endif
