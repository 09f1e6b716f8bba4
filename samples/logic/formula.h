// A formula in conjunctive normal form. Variable v has the literals 2v and, negated, 2v + 1.
#ifndef LOGIC_FORMULA_H
#define LOGIC_FORMULA_H

// An edge is one place of a literal in a clause. No clause names a variable twice.
typedef struct {
    int variables, clauses, edges;
    int *first_edge;       // of each clause, and the end
    int *literal, *clause; // of each edge
    int *first_use;        // of each literal in `uses`, and the end
    int *uses;             // edges
} Formula;

// A DIMACS file. Clauses that always hold are left out.
Formula formula_read(const char *path);
// With three literals in each clause.
Formula formula_random(int variables, int clauses);
void formula_free(Formula formula);

#endif
