// Each factor is multiplied by the ratio of the two parts of the loss's gradient: the one that pulls it up, and the one
// that pushes it down.
#include "nmf.h"

#include "../common/allocate.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static float pull(Loss loss, float v, float model)
{
    return loss == EUCLIDEAN ? v : v / model;
}

static float push(Loss loss, float model)
{
    return loss == EUCLIDEAN ? model : 1;
}

// The floor keeps the model positive.
static float updated(float old, float up, float down)
{
    return fmaxf(old * up / fmaxf(down, FLT_MIN), 1e-15F);
}

static void multiply(Factors f, float *model)
{
#pragma gpu parallel
    for (long i = 0; i < f.rows; i++)
        for (long j = 0; j < f.columns; j++) {
            float sum = 0;
            for (long k = 0; k < f.rank; k++)
                sum += f.w[i * f.rank + k] * f.h[k * f.columns + j];
            model[i * f.columns + j] = sum;
        }
}

static void update_w(const float *v, const float *model, Factors f, Loss loss)
{
#pragma gpu parallel
    for (long i = 0; i < f.rows; i++)
        for (long k = 0; k < f.rank; k++) {
            float up = 0;
            float down = 0;
            for (long j = 0; j < f.columns; j++) {
                up += pull(loss, v[i * f.columns + j], model[i * f.columns + j]) * f.h[k * f.columns + j];
                down += push(loss, model[i * f.columns + j]) * f.h[k * f.columns + j];
            }
            f.w[i * f.rank + k] = updated(f.w[i * f.rank + k], up, down);
        }
}

static void update_h(const float *v, const float *model, Factors f, Loss loss)
{
#pragma gpu parallel
    for (long k = 0; k < f.rank; k++)
        for (long j = 0; j < f.columns; j++) {
            float up = 0;
            float down = 0;
            for (long i = 0; i < f.rows; i++) {
                up += f.w[i * f.rank + k] * pull(loss, v[i * f.columns + j], model[i * f.columns + j]);
                down += f.w[i * f.rank + k] * push(loss, model[i * f.columns + j]);
            }
            f.h[k * f.columns + j] = updated(f.h[k * f.columns + j], up, down);
        }
}

static double twice_the_loss(Loss loss, double v, double model)
{
    return loss == EUCLIDEAN ? (v - model) * (v - model) : 2 * ((v > 0 ? v * log(v / model) : 0) - v + model);
}

double factor(const float *v, Factors f, Loss loss, int steps)
{
    long cells = f.rows * f.columns;
    float *model = allocate(cells, sizeof *model);
    double sum = 0;
#pragma gpu data create(model[0 : cells])
    {
        multiply(f, model);
        for (int step = 0; step < steps; step++) {
            update_w(v, model, f, loss);
            multiply(f, model);
            update_h(v, model, f, loss);
            multiply(f, model);
        }
#pragma gpu parallel
        for (long i = 0; i < cells; i++)
            sum += twice_the_loss(loss, v[i], model[i]);
    }
    free(model);
    return sqrt(fmax(sum, 0));
}
