// A level deals its points out to blocks, like cards, and clusters each block. The blocks' exemplars are the points of
// the next level, until one block holds them all. The ranks share out the blocks of a level.
#include "cluster.h"

#include "../common/allocate.h"
#include "../common/fail.h"
#include "../common/ranks.h"
#include "assign.h"
#include "capacity.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A level's time grows with the size of its blocks, so blocks that fill a large GPU would be several times slower.
enum { USUAL_BLOCK = 10000 };

// Messages cannot choose among points that are all equally far apart, such as one point, or two.
static bool settle_equidistant(Points points, Settings settings, bool *is_exemplar, Outcome *outcome)
{
    int n = points.count;
    double distance = squared_distance(points.values, points.dimensions, 0, n - 1);
    for (int i = 0; i < n; i++)
        for (int k = 0; k < i; k++)
            if (squared_distance(points.values, points.dimensions, i, k) != distance)
                return false;
    double median = n == 2 ? -distance / 2 : -distance;
    *outcome = (Outcome){isnan(settings.preference) ? median : settings.preference, 0, true};
    for (int k = 0; k < n; k++)
        is_exemplar[k] = k == 0 || outcome->preference > -distance;
    return true;
}

// Returns the number of exemplars. Messages begin with `where`.
static int find_exemplars(Points points, const Plan *plan, const char *where, int *exemplars)
{
    bool *is_exemplar = allocate(points.count, sizeof *is_exemplar);
    Outcome outcome;
    if (!settle_equidistant(points, plan->settings, is_exemplar, &outcome))
        outcome = propagate(points, plan->settings, is_exemplar);
    int count = 0;
    for (int k = 0; k < points.count; k++)
        if (is_exemplar[k])
            exemplars[count++] = k;
    free(is_exemplar);

    if (count == 0)
        fail("%sno exemplar emerged in %d iterations; raise --damping, --max-iter or --preference", where,
             outcome.iterations);
    if (!outcome.converged)
        warnx("%swarning: no convergence in %d iterations, so the clusters may be poor; raise --damping or --max-iter",
              where, outcome.iterations);
    if (plan->verbose)
        fprintf(stderr, "%spoints %d, preference %.9g, iterations %d, clusters %d\n", where, points.count,
                outcome.preference, outcome.iterations, count);
    refine_exemplars(points, exemplars, count);
    return count;
}

// Replaces a list of rows by their blocks' exemplars, and returns how many those are.
static int cluster_level(Points points, const Plan *plan, int level, int *rows, int count)
{
    size_t d = points.dimensions;
    size_t largest = (count - 1) / plan->blocks + 1;
    double *values = allocate(largest * d, sizeof *values);
    int *exemplars = allocate(largest, sizeof *exemplars);
    double *wins = allocate_zeroed(count, sizeof *wins);
    for (int b = rank_number(); b < plan->blocks; b += ranks_in_job()) {
        Points block = {0, points.dimensions, values};
        for (long i = b; i < count; i += plan->blocks)
            memcpy(values + block.count++ * d, points.values + rows[i] * d, d * sizeof *values);
        char where[64] = "";
        if (level > 1 || plan->blocks > 1)
            snprintf(where, sizeof where, "level %d, block %d of %d: ", level, b + 1, plan->blocks);
        int found = find_exemplars(block, plan, where, exemplars);
        for (int e = 0; e < found; e++)
            wins[b + exemplars[e] * plan->blocks] = 1;
    }
    ranks_sum(wins, count);
    int winner_count = 0;
    for (int i = 0; i < count; i++)
        if (wins[i] > 0)
            rows[winner_count++] = rows[i];
    free(values);
    free(exemplars);
    free(wins);
    return winner_count;
}

static int blocks_of(int count, int size)
{
    return (count - 1) / size + 1;
}

// `wanted` may be 0. One block has the memory to itself, and several run side by side on a machine's ranks.
static int choose_blocks(int count, int dimensions, int level, int wanted)
{
    if (wanted <= 1 && count <= largest_block(dimensions, 1))
        return 1;
    int capacity = largest_block(dimensions, ranks_on_this_machine());
    int blocks = blocks_of(count, level == 1 && !wanted && capacity > USUAL_BLOCK ? USUAL_BLOCK : capacity);
    if (blocks <= wanted)
        return wanted > 1 ? wanted : 1;
    if (rank_is_first())
        warnx("the matrices for %d points take %.1f MB, and there is memory for %d points; clustering hierarchically, "
              "in %d blocks",
              count, 1e-6 * BYTES_PER_PAIR * count * count, capacity, blocks);
    return blocks;
}

void cluster(Points points, Plan plan, int *label)
{
    int count = points.count;
    int *rows = allocate(count, sizeof *rows);
    for (int i = 0; i < count; i++)
        rows[i] = i;
    for (int level = 1;; level++) {
        plan.blocks = choose_blocks(count, points.dimensions, level, level == 1 ? plan.blocks : 0);
        int before = count;
        count = cluster_level(points, &plan, level, rows, count);
        if (plan.blocks == 1)
            break;
        int capacity = largest_block(points.dimensions, 1);
        if (count == before && count > capacity)
            fail("each of %d points is its own exemplar, and only %d fit in memory; lower the preference", count,
                 capacity);
        plan.settings.preference = plan.upper_preference;
    }
    if (rank_is_first())
        assign_points(points, rows, count, label);
    free(rows);
}
