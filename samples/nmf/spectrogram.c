#include "spectrogram.h"

#include "../common/fft.h"

#include <stdlib.h>

enum { OVERLAP = 4 };

Framing framing_for(long length, int size)
{
    // Every sample lies in OVERLAP frames.
    return (Framing){
        length, size, size / OVERLAP, (length - 1) / (size / OVERLAP) + OVERLAP, size / 2 + 1, fft_twiddles(size)};
}

static long frame_start(Framing s, long frame)
{
    return (frame + 1) * s.hop - s.size;
}

static void transform(Framing s, const float *sound, float complex *spectra)
{
#pragma gpu parallel
    for (long t = 0; t < s.frames; t++) {
#pragma gpu loop
        for (int i = 0; i < s.size; i++) {
            long at = frame_start(s, t) + i;
            spectra[t * s.size + fft_place(i, s.size)] = at >= 0 && at < s.length ? hann(i, s.size) * sound[at] : 0;
        }
        fft(s.size, s.twiddles, spectra + t * s.size);
    }
}

void analyse(Framing s, const float *sound, float *magnitudes)
{
    float complex *spectra = allocate(s.frames * s.size, sizeof *spectra);
#pragma gpu data create(spectra[0 : s.frames * s.size])
    {
        transform(s, sound, spectra);
#pragma gpu parallel
        for (long t = 0; t < s.frames; t++)
            for (long bin = 0; bin < s.bins; bin++)
                magnitudes[t * s.bins + bin] = cabsf(spectra[t * s.size + bin]);
    }
    free(spectra);
}

static float share_of(Factors f, long component, long t, long bin)
{
    float all = 0;
    for (long k = 0; k < f.rank; k++)
        all += f.w[t * f.rank + k] * f.h[k * f.columns + bin];
    return f.w[t * f.rank + component] * f.h[component * f.columns + bin] / all;
}

void extract(Framing s, const float *sound, Factors f, long component, float *part)
{
    long cells = s.frames * s.size;
    float complex *spectra = allocate(cells, sizeof *spectra);
    float complex *waves = allocate(cells, sizeof *waves);
#pragma gpu data create(spectra[0 : cells], waves[0 : cells])
    {
        transform(s, sound, spectra);
        // The forward transform of the conjugate is the conjugate of the inverse.
#pragma gpu parallel
        for (long t = 0; t < s.frames; t++) {
#pragma gpu loop
            for (int i = 0; i < s.size; i++)
                waves[t * s.size + fft_place(i, s.size)] =
                    conjf(spectra[t * s.size + i]) * share_of(f, component, t, i < s.bins ? i : s.size - i);
            fft(s.size, s.twiddles, waves + t * s.size);
        }
        // The squares of the windows add up to 3/2.
#pragma gpu parallel
        for (long at = 0; at < s.length; at++) {
            float sum = 0;
            for (int k = 0; k < OVERLAP; k++) {
                long t = at / s.hop + k;
                int i = (int)(at - frame_start(s, t));
                sum += hann(i, s.size) * crealf(waves[t * s.size + i]);
            }
            part[at] = sum / (1.5F * (float)s.size);
        }
    }
    free(spectra);
    free(waves);
}
