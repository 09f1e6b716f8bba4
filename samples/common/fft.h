// The fast Fourier transform of a power of two, in place. It is in a header so that kernels can call it.
#ifndef SAMPLES_FFT_H
#define SAMPLES_FFT_H

#include "allocate.h"

#include <complex.h>
#include <math.h>

// The factors that fft needs, for free().
static inline float complex *fft_twiddles(int n)
{
    float complex *twiddles = allocate(n / 2, sizeof *twiddles);
    for (int k = 0; k < n / 2; k++)
        twiddles[k] = (float complex)cexp(-2 * M_PI * I * k / n);
    return twiddles;
}

// Where fft wants element i of its input: at i with its bits reversed.
static inline int fft_place(int i, int n)
{
    int place = 0;
    for (int bit = 1; bit < n; bit *= 2)
        place = 2 * place + ((i & bit) != 0);
    return place;
}

// The forward transform, unscaled. The result is in order.
static inline void fft(int n, const float complex *twiddles, float complex *x)
{
    for (int half = 1, stride = n / 2; half < n; half *= 2, stride /= 2) {
#pragma gpu loop
        for (int pair = 0; pair < n / 2; pair++) {
            int k = pair & (half - 1);
            int i = 2 * pair - k;
            float complex turned = twiddles[(long)k * stride] * x[i + half];
            x[i + half] = x[i] - turned;
            x[i] += turned;
        }
    }
}

// Element i of a periodic Hann window.
static inline float hann(int i, int n)
{
    return 0.5F - 0.5F * cosf((float)(2 * M_PI) * (float)i / (float)n);
}

#endif
