#include "swarm.h"

#include "../common/allocate.h"
#include "../common/random.h"

#include <stdlib.h>

// Clerc and Kennedy's constants.
static const double inertia = 0.7298, attraction = 1.496;

// A Gaussian main lobe over flat side lobes.
static double antenna_gain(double width, double angle)
{
    double narrowness = 1 / width;
    return 360 * narrowness * exp(-2.77 * angle * angle * narrowness * narrowness) + 0.05;
}

double link_rate(Problem problem, const double *position, long link)
{
    double interference = 0;
    for (long j = 0; j < problem.links; j++)
        interference += milliwatts(position[2 * j]) * problem.loss[j * problem.links + link] *
                        antenna_gain(degrees_wide(position[2 * j + 1]), problem.angle[j * problem.links + link]);
    double power = milliwatts(position[2 * link]);
    double width = degrees_wide(position[2 * link + 1]);
    double metres = problem.length[link];
    // The antenna is aimed 5 degrees off. The laser spreads by a milliradian for each 10 degrees, and sways by one.
    double radio = power * antenna_gain(width, 5) * radio_loss(metres) / (1 + interference);
    double spread = width / 10;
    double light = 3000 * power * exp(-metres / 1000) / (spread * spread * metres * metres);
    double on_target = 1 - exp(-spread * spread / 2);
    return 100 * (log1p(radio) + on_target * log1p(light * light)) / M_LN2;
}

// For a mesh, the logarithms make it fair: no link is starved for another's sake.
static double cost_of(Problem problem, const double *position)
{
    double cost = 0;
    if (problem.objective == MESH) {
#pragma gpu loop
        for (long link = 0; link < problem.links; link++)
            cost += problem.price * milliwatts(position[2 * link]) - log(link_rate(problem, position, link));
        return cost;
    }
    for (long k = 0; k < problem.dimensions; k++) {
        double x = test_coordinate(position[k]);
        if (problem.objective == SPHERE) {
            cost += x * x;
        } else if (k + 1 < problem.dimensions) {
            double off_valley = test_coordinate(position[k + 1]) - x * x;
            cost += 100 * off_valley * off_valley + (1 - x) * (1 - x);
        }
    }
    return cost;
}

void search(Problem problem, long particles, int steps, int seed, double *position, double *costs)
{
    long d = problem.dimensions;
    double *x = allocate(particles * d, sizeof *x);
    double *v = allocate(particles * d, sizeof *v);
    double *best = allocate(particles * d, sizeof *best); // each particle's own
    double *best_cost = allocate(particles, sizeof *best_cost);
    long leader = 0;
    for (int step = 0; step < steps; step++) {
        uint64_t stream = 2 * ((uint64_t)seed << 32 | step);
#pragma gpu parallel
        for (long p = 0; p < particles; p++)
            for (long k = 0; k < d; k++) {
                long i = p * d + k;
                double r1 = random_uniform(stream, i);
                double r2 = random_uniform(stream + 1, i);
                if (step == 0) {
                    x[i] = r1;
                    v[i] = (r2 - r1) / 2;
                } else {
                    double speed =
                        inertia * v[i] + attraction * (r1 * (best[i] - x[i]) + r2 * (best[leader * d + k] - x[i]));
                    double moved = fmin(fmax(x[i] + speed, 0), 1);
                    v[i] = moved - x[i];
                    x[i] = moved;
                }
            }

        double least = INFINITY;
#pragma gpu parallel
        for (long p = 0; p < particles; p++) {
            double cost = cost_of(problem, x + p * d);
            if (step == 0 || cost < best_cost[p]) {
                best_cost[p] = cost;
                for (long k = 0; k < d; k++)
                    best[p * d + k] = x[p * d + k];
            }
        }
#pragma gpu parallel
        for (long p = 0; p < particles; p++)
            if (best_cost[p] < least) {
                least = best_cost[p];
                leader = p;
            }
        costs[step] = least;
    }
    for (long k = 0; k < d; k++)
        position[k] = best[leader * d + k];
    free(x);
    free(v);
    free(best);
    free(best_cost);
}
