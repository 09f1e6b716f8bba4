#include "process.h"

#include "../common/fft.h"

#include <stdbool.h>
#include <stdlib.h>

enum { GUARD = 3, TRAINING = 16 }; // cells on each side

// The matched filter gathers each long echo into one range. Its taper keeps the side lobes low.
static void compress(Scan scan, const float complex *taps, float complex *compressed)
{
    long ranges = ranges_of(scan);
#pragma gpu window
    for (long pulse = 0; pulse < (long)scan.beams * scan.pulses; pulse++)
        for (long range = 0; range < ranges; range++) {
            float real = 0;
            float imaginary = 0;
            for (int chip = 0; chip < scan.chips; chip++) {
                Sample echo = scan.echoes[pulse * scan.samples + range + chip];
                real += (float)echo.i * crealf(taps[chip]) - (float)echo.q * cimagf(taps[chip]);
                imaginary += (float)echo.i * cimagf(taps[chip]) + (float)echo.q * crealf(taps[chip]);
            }
            compressed[pulse * ranges + range] = real + imaginary * I;
        }
}

// Each pulse less the one before, under a window, goes into a Fourier transform.
static void split_by_speed(Scan scan, const float complex *compressed, const float complex *twiddles, float *power)
{
    long ranges = ranges_of(scan);
    int n = scan.pulses;
#pragma gpu parallel
    for (long beam = 0; beam < scan.beams; beam++)
        for (long range = 0; range < ranges; range++) {
            const float complex *heard = compressed + beam * n * ranges + range;
            float complex bins[MOST_PULSES];
#pragma gpu loop
            for (int p = 0; p < n; p++)
                bins[fft_place(p, n)] = p > 0 ? hann(p, n) * (heard[p * ranges] - heard[(p - 1) * ranges]) : 0;
            fft(n, twiddles, bins);
            for (int d = 0; d < n; d++)
                power[(beam * n + d) * ranges + range] =
                    crealf(bins[d]) * crealf(bins[d]) + cimagf(bins[d]) * cimagf(bins[d]);
        }
}

void filter(Scan scan, float *power)
{
    float complex *twiddles = fft_twiddles(scan.pulses);
    float complex *taps = allocate(scan.chips, sizeof *taps);
    for (int chip = 0; chip < scan.chips; chip++)
        taps[chip] = hann(chip + 1, scan.chips + 1) * conjf(chirp(chip, scan.chips));
    float complex *compressed = allocate((size_t)scan.beams * scan.pulses * ranges_of(scan), sizeof *compressed);
    compress(scan, taps, compressed);
    split_by_speed(scan, compressed, twiddles, power);
    free(compressed);
    free(taps);
    free(twiddles);
}

// Of its neighbours in range, Doppler and azimuth. The last two go round.
static bool is_greatest(Scan scan, const float *power, int beam, int doppler, int range)
{
    long ranges = ranges_of(scan);
    float own = power[((long)beam * scan.pulses + doppler) * ranges + range];
    bool is = true;
    for (int k = 0; k < 27; k++) {
        long other_beam = (beam + k / 9 - 1 + scan.beams) % scan.beams;
        int other_doppler = (doppler + k / 3 % 3 - 1 + scan.pulses) % scan.pulses;
        int other_range = range + k % 3 - 1;
        if (other_range >= 0 && other_range < ranges)
            is &= own >= power[(other_beam * scan.pulses + other_doppler) * ranges + other_range];
    }
    return is;
}

// The threshold follows the mean of the cells nearby, so that the rate of false alarms is constant.
int detect(Scan scan, const float *power, float threshold, Detection *detections, float *video)
{
    int ranges = ranges_of(scan);
    int count = 0;
#pragma gpu parallel collapse(2)
    for (long row = 0; row < (long)scan.beams * scan.pulses; row++)
        for (int range = 0; range < ranges; range++) {
            const float *cells = power + row * ranges;
            float sum = 0;
            int used = 0;
            for (int k = GUARD + 1; k <= GUARD + TRAINING; k++) {
                sum += (range - k >= 0 ? cells[range - k] : 0) + (range + k < ranges ? cells[range + k] : 0);
                used += (range - k >= 0) + (range + k < ranges);
            }
            float noise = sum / (float)used + 1;
            int beam = (int)(row / scan.pulses);
            int doppler = (int)(row % scan.pulses);
            if (cells[range] > threshold * noise && is_greatest(scan, power, beam, doppler, range)) {
                int slot = 0;
#pragma gpu atomic
                slot = count++;
                if (slot < MOST_DETECTIONS)
                    detections[slot] = (Detection){beam, doppler, range, cells[range] / noise};
            }
        }
#pragma gpu parallel
    for (long beam = 0; beam < scan.beams; beam++)
        for (int range = 0; range < ranges; range++) {
            float strongest = 0;
            for (int d = 0; d < scan.pulses; d++)
                strongest = fmaxf(strongest, power[(beam * scan.pulses + d) * ranges + range]);
            video[beam * ranges + range] = strongest;
        }
    return count;
}
