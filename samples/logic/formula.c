#include "formula.h"

#include "../common/allocate.h"
#include "../common/random.h"
#include "../common/text_file.h"

#include <stdlib.h>
#include <strings.h>

enum { MOST = 1 << 28 };

static void list_uses(Formula *f)
{
    f->clause = allocate(f->edges, sizeof(int));
    f->uses = allocate(f->edges, sizeof(int));
    f->first_use = allocate_zeroed(2 * f->variables + 1, sizeof(int));
    for (int edge = 0; edge < f->edges; edge++)
        f->first_use[f->literal[edge]]++;
    for (int literal = 0; literal < 2 * f->variables; literal++)
        f->first_use[literal + 1] += f->first_use[literal];
    for (int clause = f->clauses - 1; clause >= 0; clause--)
        for (int edge = f->first_edge[clause]; edge < f->first_edge[clause + 1]; edge++) {
            f->clause[edge] = clause;
            f->uses[--f->first_use[f->literal[edge]]] = edge;
        }
}

// `seen` has, for each literal, the number of the last clause that held it.
static void read_clause(TextFile *file, Formula *f, long number, long *seen, long *room)
{
    bool always_holds = false;
    for (long found = 0; (found = text_integer(file, "a literal", -f->variables, f->variables)) != 0;) {
        int literal = (int)(2 * (labs(found) - 1) + (found < 0));
        if (f->edges == *room) {
            if (*room >= MOST)
                text_fail(file, "there are more than %d literals", MOST);
            f->literal = reallocate(f->literal, *room = 2 * *room + 1024, sizeof(int));
        }
        always_holds |= seen[literal ^ 1] == number;
        if (seen[literal] != number)
            f->literal[f->edges++] = literal;
        seen[literal] = number;
    }
    if (f->edges == f->first_edge[f->clauses])
        text_fail(file, "clause %ld is empty, so nothing satisfies it", number);
    if (always_holds)
        f->edges = f->first_edge[f->clauses];
    else
        f->first_edge[++f->clauses] = f->edges;
}

Formula formula_read(const char *path)
{
    TextFile file = text_open(path, "cC");
    text_need_line(&file, "'p cnf'");
    if (strcasecmp(text_word(&file, "'p cnf'"), "p") != 0 || strcasecmp(text_word(&file, "'cnf'"), "cnf") != 0)
        text_fail(&file, "expected 'p cnf VARIABLES CLAUSES'");
    Formula f = {.variables = (int)text_integer(&file, "the number of variables", 1, MOST)};
    long clauses = text_integer(&file, "the number of clauses", 0, MOST);
    text_end(&file);
    file.flows = true;
    f.first_edge = allocate_zeroed(clauses + 1, sizeof(int));
    long *seen = allocate_zeroed(2 * (size_t)f.variables, sizeof *seen);
    long room = 0;
    for (long number = 1; number <= clauses; number++)
        read_clause(&file, &f, number, seen, &room);
    if (text_has_word(&file) && *file.rest != '%') // SATLIB's files end with that
        text_fail(&file, "there are more than the %ld clauses that 'p cnf' announced", clauses);
    free(seen);
    text_close(&file);
    list_uses(&f);
    return f;
}

Formula formula_random(int variables, int clauses)
{
    Formula f = {.variables = variables, .clauses = clauses};
    f.first_edge = allocate_zeroed(clauses + 1, sizeof(int));
    f.literal = allocate(3 * (size_t)clauses, sizeof(int));
    uint64_t draws = 0;
    for (int clause = 0; clause < clauses; clause++) {
        int *three = f.literal + f.edges;
        do
            for (int k = 0; k < 3; k++)
                three[k] = random_below(0, draws++, 2 * variables);
        while (three[0] / 2 == three[1] / 2 || three[0] / 2 == three[2] / 2 || three[1] / 2 == three[2] / 2);
        f.first_edge[clause + 1] = f.edges += 3;
    }
    list_uses(&f);
    return f;
}

void formula_free(Formula formula)
{
    free(formula.first_edge);
    free(formula.literal);
    free(formula.clause);
    free(formula.first_use);
    free(formula.uses);
}
