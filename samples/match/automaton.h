// Aho and Corasick's automaton. A state is the longest end of the text so far that starts a pattern; state 0 is none.
#ifndef MATCH_AUTOMATON_H
#define MATCH_AUTOMATON_H

#include <stdbool.h>

typedef struct {
    int states, letters;
    long longest;          // of the patterns
    unsigned char *letter; // of each byte; those in no pattern share one
    int *next;             // states x letters
    int *match;            // the longest pattern that ends in each state, or -1
    int *shorter;          // for each pattern, the next longest that ends where it does, or -1
} Automaton;

// The patterns must not be empty.
Automaton automaton_build(char *const *patterns, int count, bool ignores_case);
void automaton_free(Automaton automaton);

#endif
