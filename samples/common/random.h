// Random numbers that depend only on a stream and an index, so that a loop may draw them in any order.
#ifndef SAMPLES_RANDOM_H
#define SAMPLES_RANDOM_H

#include <math.h>
#include <stdint.h>

// SplitMix64's output for this position.
static inline uint64_t split_mix(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline uint64_t random_bits(uint64_t stream, uint64_t index)
{
    return split_mix(split_mix(0, stream), index);
}

// From 0 up to, but without, 1.
static inline double random_uniform(uint64_t stream, uint64_t index)
{
    return (double)(int64_t)(random_bits(stream, index) >> 11) * 0x1p-53;
}

static inline int random_below(uint64_t stream, uint64_t index, int limit)
{
    return (int)((random_bits(stream, index) >> 32) * (uint64_t)limit >> 32);
}

// With a mean of 0 and a variance of 1, by Box and Muller's method.
static inline float random_normal(uint64_t stream, uint64_t index)
{
    uint64_t bits = random_bits(stream, index);
    float radius = sqrtf(-2 * logf(((float)(uint32_t)(bits >> 32) + 1) * 0x1p-32F));
    return radius * cosf((float)(uint32_t)bits * (float)(2 * M_PI * 0x1p-32));
}

#endif
