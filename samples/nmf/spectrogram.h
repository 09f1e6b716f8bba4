// The short-time Fourier transform, with Hann windows that overlap by three quarters, and the way back.
#ifndef NMF_SPECTROGRAM_H
#define NMF_SPECTROGRAM_H

#include "nmf.h"

#include <complex.h>

typedef struct {
    long length;   // of the sound
    int size, hop; // of a window, and from one to the next
    long frames, bins;
    float complex *twiddles;
} Framing;

Framing framing_for(long length, int size);

// `magnitudes` is frames x bins.
void analyse(Framing s, const float *sound, float *magnitudes);

// The part of the sound that one component explains. The parts add up to the sound.
void extract(Framing s, const float *sound, Factors f, long component, float *part);

#endif
