#include "walksat.h"

#include "../common/allocate.h"
#include "../common/random.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

static const double noise = 0.55;

typedef struct {
    Formula f;
    signed char *value;
    bool *is_fixed;
    int *true_literals; // of each clause
    int *broken;        // the clauses that have none
    int *place;         // of a clause in that list
    int broken_count;
    uint64_t draws;
} Search;

static void note_broken(Search *search, int clause)
{
    search->place[clause] = search->broken_count;
    search->broken[search->broken_count++] = clause;
}

static void make_true(Search *search, int literal)
{
    Formula f = search->f;
    search->value[literal / 2] = literal % 2 ? -1 : 1;
    for (int use = f.first_use[literal]; use < f.first_use[literal + 1]; use++) {
        int clause = f.clause[f.uses[use]];
        if (search->true_literals[clause]++ == 0) {
            int last = search->broken[--search->broken_count];
            search->broken[search->place[clause]] = last;
            search->place[last] = search->place[clause];
        }
    }
}

static void make_false(Search *search, int literal)
{
    Formula f = search->f;
    for (int use = f.first_use[literal]; use < f.first_use[literal + 1]; use++)
        if (--search->true_literals[f.clause[f.uses[use]]] == 0)
            note_broken(search, f.clause[f.uses[use]]);
}

// The clauses that rest on this literal alone.
static int dependants(const Search *search, int literal)
{
    int count = 0;
    for (int use = search->f.first_use[literal]; use < search->f.first_use[literal + 1]; use++)
        count += search->true_literals[search->f.clause[search->f.uses[use]]] == 1;
    return count;
}

// A literal that breaks nothing; else now any and now one that breaks least. -1 if all are barred.
static int choose(Search *search, int clause, bool bars_fixed)
{
    bool is_noisy = random_uniform(2, search->draws++) < noise;
    int chosen = -1;
    int least = INT_MAX;
    int ties = 0;
    for (int edge = search->f.first_edge[clause]; edge < search->f.first_edge[clause + 1]; edge++) {
        int literal = search->f.literal[edge];
        if (bars_fixed && search->is_fixed[literal / 2])
            continue;
        int breaks = dependants(search, literal ^ 1);
        int cost = is_noisy ? breaks > 0 : breaks;
        ties = cost < least ? 1 : ties + (cost == least);
        if (cost <= least && random_below(2, search->draws++, ties) == 0) {
            least = cost;
            chosen = literal;
        }
    }
    return chosen;
}

int walksat(Formula f, long flips, signed char *value)
{
    Search search = {.f = f,
                     .value = value,
                     .is_fixed = allocate(f.variables, sizeof(bool)),
                     .true_literals = allocate_zeroed(f.clauses, sizeof(int)),
                     .broken = allocate_zeroed(f.clauses, sizeof(int)),
                     .place = allocate_zeroed(f.clauses, sizeof(int))};
    for (int clause = 0; clause < f.clauses; clause++)
        note_broken(&search, clause);
    for (int v = 0; v < f.variables; v++) {
        search.is_fixed[v] = value[v] != 0;
        make_true(&search, 2 * v + (value[v] ? value[v] < 0 : random_below(3, v, 2)));
    }
    for (long flip = 0; flip < flips && search.broken_count > 0; flip++) {
        int clause = search.broken[random_below(2, search.draws++, search.broken_count)];
        int literal = choose(&search, clause, flip < flips / 2);
        if (literal < 0)
            literal = choose(&search, clause, false);
        make_true(&search, literal);
        make_false(&search, literal ^ 1);
    }
    free(search.is_fixed);
    free(search.true_literals);
    free(search.broken);
    free(search.place);
    return search.broken_count;
}
