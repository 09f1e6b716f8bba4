// Finds every match of every pattern, also those that overlap.
#ifndef MATCH_SEARCH_H
#define MATCH_SEARCH_H

#include "automaton.h"

typedef struct {
    const unsigned char *bytes;
    long size;
} Text;

typedef struct {
    long end; // just after its last byte
    int pattern;
} Match;

// Adds to each pattern's count.
void count_matches(Automaton a, Text text, long *counts);

// In the order of their ends, and longer ones first. The list is for free().
Match *list_matches(Automaton a, Text text, long *count);

#endif
