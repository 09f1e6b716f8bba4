// Yee's scheme with Gedney's uniaxial perfectly matched layer. The layer's equations hold everywhere, and are Maxwell's
// own where its losses are zero.
#include "fdtd.h"

#include "../common/allocate.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    long width, height;
    float *restrict ez, *restrict dz, *restrict hx, *restrict bx, *restrict hy, *restrict by;
    float *restrict x_loss, *restrict x_half_loss, *restrict y_loss, *restrict y_half_loss;
} Fields;

// Half a step's loss at each cell, or half a cell further on. It grows with the cube of the depth.
static float *losses(long cells, int layer, double offset)
{
    float *loss = allocate(cells, sizeof *loss);
    for (long i = 0; i < cells; i++) {
        double depth = layer - fmin((double)i + offset, (double)(cells - 1 - i) - offset);
        loss[i] = depth > 0 && layer > 0 ? (float)(3.2 * pow(depth / layer, 3) * TIME_STEP / 2) : 0;
    }
    return loss;
}

static float damped(float old, float change, float loss)
{
    return ((1 - loss) * old + change) / (1 + loss);
}

static void advance_magnetic(Fields f)
{
#pragma gpu parallel
    for (long y = 0; y < f.height - 1; y++)
        for (long x = 0; x < f.width - 1; x++) {
            long i = y * f.width + x;
            float bx = damped(f.bx[i], TIME_STEP * (f.ez[i] - f.ez[i + f.width]), f.y_half_loss[y]);
            float by = damped(f.by[i], TIME_STEP * (f.ez[i + 1] - f.ez[i]), f.x_half_loss[x]);
            f.hx[i] += bx - f.bx[i] + f.x_loss[x] * (bx + f.bx[i]);
            f.hy[i] += by - f.by[i] + f.y_loss[y] * (by + f.by[i]);
            f.bx[i] = bx;
            f.by[i] = by;
        }
}

static void advance_electric(Fields f, const float *restrict inverse_permittivity)
{
#pragma gpu parallel
    for (long y = 1; y < f.height - 1; y++)
        for (long x = 1; x < f.width - 1; x++) {
            long i = y * f.width + x;
            float curl = f.hy[i] - f.hy[i - 1] - f.hx[i] + f.hx[i - f.width];
            float dz = damped(f.dz[i], TIME_STEP * curl, f.x_loss[x]);
            f.ez[i] = damped(f.ez[i], inverse_permittivity[i] * (dz - f.dz[i]), f.y_loss[y]);
            f.dz[i] = dz;
        }
}

void run(Scene scene, Experiment e, float *history, float *field)
{
    long width = scene.width;
    long cells = width * scene.height;
    Fields f = {width,
                scene.height,
                allocate_zeroed(cells, sizeof(float)),
                allocate_zeroed(cells, sizeof(float)),
                allocate_zeroed(cells, sizeof(float)),
                allocate_zeroed(cells, sizeof(float)),
                allocate_zeroed(cells, sizeof(float)),
                allocate_zeroed(cells, sizeof(float)),
                losses(width, scene.layer, 0),
                losses(width, scene.layer, 0.5),
                losses(scene.height, scene.layer, 0),
                losses(scene.height, scene.layer, 0.5)};
    for (int step = 0; step < e.steps; step++) {
        advance_magnetic(f);
        advance_electric(f, scene.inverse_permittivity);
        long record = step - (e.steps - e.kept);
#pragma gpu parallel
        for (long x = 0; x < width; x++) {
            f.ez[e.source_row * width + x] += crealf(e.drive[step] * e.profile[x]);
            if (record >= 0)
                history[record * width + x] = f.ez[e.probe_row * width + x];
        }
    }
    for (long i = 0; i < cells; i++)
        field[i] = f.ez[i];
    free(f.ez);
    free(f.dz);
    free(f.hx);
    free(f.bx);
    free(f.hy);
    free(f.by);
    free(f.x_loss);
    free(f.x_half_loss);
    free(f.y_loss);
    free(f.y_half_loss);
}

void far_field(long width, int period, const float *history, int count, double *power)
{
    double complex *phasor = allocate(width, sizeof *phasor);
#pragma gpu parallel
    for (long x = 0; x < width; x++) {
        double complex sum = 0;
        for (int t = 0; t < period; t++)
            sum += history[t * width + x] * cexp(2 * M_PI * I * t / period);
        phasor[x] = sum;
    }
    double wavenumber = 2 * M_PI / (period * (double)TIME_STEP);
#pragma gpu parallel
    for (int a = 0; a < count; a++) {
        double angle = M_PI * ((a + 0.5) / count - 0.5);
        double complex sum = 0;
        for (long x = 0; x < width; x++)
            sum += phasor[x] * cexp(-I * wavenumber * sin(angle) * (double)x);
        power[a] = pow(cabs(sum) * cos(angle), 2);
    }
    free(phasor);
}
