#include "automaton.h"

#include "../common/allocate.h"
#include "../common/fail.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

// Returns the patterns' total length.
static long choose_letters(Automaton *a, char *const *patterns, int count, bool ignores_case)
{
    long total = 0;
    a->letter = allocate_zeroed(UCHAR_MAX + 1, 1);
    for (int p = 0; p < count; p++) {
        long length = (long)strlen(patterns[p]);
        total += length;
        a->longest = length > a->longest ? length : a->longest;
        for (const unsigned char *byte = (unsigned char *)patterns[p]; *byte; byte++) {
            if (a->letter[*byte])
                continue;
            a->letter[*byte] = (unsigned char)a->letters++;
            if (ignores_case)
                a->letter[tolower(*byte)] = a->letter[toupper(*byte)] = a->letter[*byte];
        }
    }
    return total;
}

// Level by level, each state takes what it lacks from the longest of its ends that is a state too.
static void complete(Automaton a)
{
    int *queue = allocate_zeroed(a.states, sizeof *queue);
    int *fallback = allocate_zeroed(a.states, sizeof *fallback);
    for (int head = 0, tail = 1; head < tail; head++) {
        int state = queue[head];
        int *last = &a.match[state];
        while (*last >= 0)
            last = &a.shorter[*last];
        *last = a.match[fallback[state]];
        for (int letter = 0; letter < a.letters; letter++) {
            int *next = &a.next[state * a.letters + letter];
            int otherwise = state ? a.next[fallback[state] * a.letters + letter] : 0;
            if (*next) {
                fallback[*next] = otherwise;
                queue[tail++] = *next;
            } else {
                *next = otherwise;
            }
        }
    }
    free(queue);
    free(fallback);
}

Automaton automaton_build(char *const *patterns, int count, bool ignores_case)
{
    Automaton a = {.states = 1, .letters = 1};
    long room = 1 + choose_letters(&a, patterns, count, ignores_case);
    if (room * a.letters > INT_MAX)
        fail("the patterns are too many: %ld bytes, of %d kinds", room - 1, a.letters - 1);
    a.next = allocate_zeroed(room * a.letters, sizeof(int));
    a.match = memset(allocate(room, sizeof(int)), -1, room * sizeof(int));
    a.shorter = allocate(count, sizeof(int));
    for (int p = count - 1; p >= 0; p--) {
        int state = 0;
        for (const unsigned char *byte = (unsigned char *)patterns[p]; *byte; byte++) {
            int *next = &a.next[state * a.letters + a.letter[*byte]];
            if (!*next)
                *next = a.states++;
            state = *next;
        }
        a.shorter[p] = a.match[state];
        a.match[state] = p;
    }
    a.next = reallocate(a.next, (size_t)a.states * a.letters, sizeof(int));
    complete(a);
    return a;
}

void automaton_free(Automaton automaton)
{
    free(automaton.letter);
    free(automaton.next);
    free(automaton.match);
    free(automaton.shorter);
}
