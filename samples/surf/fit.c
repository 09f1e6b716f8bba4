#include "fit.h"

#include "../common/random.h"

enum { TRIALS = 500, MOST_VOTERS = 500, REFINEMENTS = 2 };

static double square_of(double complex z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

bool agrees(Similarity similarity, Pair pair)
{
    return square_of(similarity.factor * pair.from + similarity.shift - pair.to) < 9;
}

static Similarity refined(Similarity rough, const Pair *pairs, long count)
{
    double n = 0;
    double squares = 0;
    Pair sum = {0, 0};
    double complex products = 0;
    for (long i = 0; i < count; i++)
        if (agrees(rough, pairs[i])) {
            n++;
            sum = (Pair){sum.from + pairs[i].from, sum.to + pairs[i].to};
            squares += square_of(pairs[i].from);
            products += conj(pairs[i].from) * pairs[i].to;
        }
    if (n < 3)
        return rough;
    double complex factor = (n * products - conj(sum.from) * sum.to) / (n * squares - square_of(sum.from));
    return (Similarity){factor, (sum.to - factor * sum.from) / n};
}

Similarity fit_similarity(const Pair *pairs, long count)
{
    Similarity best = {1, 0};
    long most = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Pair a = pairs[random_below(0, trial, (int)count)];
        Pair b = pairs[random_below(1, trial, (int)count)];
        if (square_of(a.from - b.from) < 100 || square_of(a.to - b.to) < 100)
            continue;
        double complex factor = (a.to - b.to) / (a.from - b.from);
        Similarity guess = {factor, a.to - factor * a.from};
        long votes = 0;
        for (long i = 0; i < count; i += 1 + count / MOST_VOTERS)
            votes += agrees(guess, pairs[i]);
        if (votes > most) {
            most = votes;
            best = guess;
        }
    }
    for (int i = 0; i < REFINEMENTS; i++)
        best = refined(best, pairs, count);
    return best;
}
