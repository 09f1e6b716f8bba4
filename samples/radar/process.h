// The signal processing of a pulse-Doppler radar, for one turn of its antenna.
#ifndef RADAR_PROCESS_H
#define RADAR_PROCESS_H

#include <complex.h>
#include <math.h>
#include <stdint.h>

enum { MOST_PULSES = 128, MOST_DETECTIONS = 1 << 16 };

typedef struct {
    int16_t i, q;
} Sample;

// The pulses of a beam are a power of two. A pulse lasts `chips` samples.
typedef struct {
    int beams, pulses, samples, chips;
    Sample *echoes; // beams x pulses x samples
} Scan;

typedef struct {
    int beam, doppler, range;
    float over_noise; // a ratio of powers
} Detection;

// What is sent: a sweep over four fifths of the band.
static inline float complex chirp(int chip, int chips)
{
    double time = chip - (chips - 1) / 2.0;
    return (float complex)cexp(I * 0.8 * M_PI * time * time / chips);
}

// Those at which a whole echo is heard.
static inline int ranges_of(Scan scan)
{
    return scan.samples - scan.chips + 1;
}

// `power` is beams x Doppler bins x ranges. What stands still is cancelled.
void filter(Scan scan, float *power);

// Lists the peaks that are `threshold` times the mean around them, in any order. Returns how many there are, of which
// the list holds up to MOST_DETECTIONS. `video` gets the strongest bin of each beam and range.
int detect(Scan scan, const float *power, float threshold, Detection *detections, float *video);

#endif
