// The text is cut into chunks. Each reports the matches that end in it, and starts early enough to see them whole.
#include "search.h"

#include "../common/allocate.h"

#include <stdlib.h>

static long chunk_size(Automaton a)
{
    return 256 + 4 * a.longest;
}

static int step(Automaton a, int state, unsigned char byte)
{
    return a.next[state * a.letters + a.letter[byte]];
}

static int state_before(Automaton a, Text text, long start)
{
    int state = 0;
    for (long i = start < a.longest ? 0 : start - a.longest + 1; i < start; i++)
        state = step(a, state, text.bytes[i]);
    return state;
}

void count_matches(Automaton a, Text text, long *counts)
{
    long size = chunk_size(a);
#pragma gpu parallel
    for (long start = 0; start < text.size; start += size) {
        int state = state_before(a, text, start);
        for (long i = start; i < start + size && i < text.size; i++) {
            state = step(a, state, text.bytes[i]);
            for (int pattern = a.match[state]; pattern >= 0; pattern = a.shorter[pattern])
                counts[pattern]++;
        }
    }
}

// Returns how many there are. With no list, it only counts them.
static long scan_chunk(Automaton a, Text text, long start, long size, Match *list)
{
    long found = 0;
    int state = state_before(a, text, start);
    for (long i = start; i < start + size && i < text.size; i++) {
        state = step(a, state, text.bytes[i]);
        for (int pattern = a.match[state]; pattern >= 0; pattern = a.shorter[pattern], found++)
            if (list)
                list[found] = (Match){i + 1, pattern};
    }
    return found;
}

Match *list_matches(Automaton a, Text text, long *count)
{
    long size = chunk_size(a);
    long chunks = (text.size + size - 1) / size;
    long *first = allocate(chunks, sizeof *first);
    long total = 0;
#pragma gpu parallel
    for (long chunk = 0; chunk < chunks; chunk++) {
        first[chunk] = total;
        total += scan_chunk(a, text, chunk * size, size, NULL);
    }
    Match *list = allocate(total, sizeof *list);
#pragma gpu parallel
    for (long chunk = 0; chunk < chunks; chunk++)
        scan_chunk(a, text, chunk * size, size, list + first[chunk]);
    free(first);
    *count = total;
    return list;
}
