// OpenMP 4.5, and the additions of 5.x that real programs use, in terms of our own directives. A directive that is not
// listed is left to the host compiler.
#include <string.h>

#include "pragmas/standards.h"

enum {
    TARGET = 1 << 0,
    TEAMS = 1 << 1,
    PARALLEL = 1 << 2,
    LOOP = 1 << 3, // `distribute`, `for`, `simd` or `loop`
    DATA = 1 << 4,
    ENTER = 1 << 5,
    EXIT = 1 << 6,
    UPDATE = 1 << 7,
    DECLARE = 1 << 8,
    ATOMIC = 1 << 9,
    NAMES = 1 << 10,
    CODE = TARGET | TEAMS | PARALLEL | LOOP,
    DEVICE = TARGET | DATA | ENTER | EXIT | UPDATE,
    SHARED_LOOP = TRAIT_WITH_LOOP | TRAIT_SHARES,
    HOSTS = TRAIT_HOSTS_OWN,
    WAITING = TRAIT_HOSTS_OWN | TRAIT_NEEDS_THREADS,
};

#define TARGET_LOOP(name, more) {"target " name, DIRECTIVE_OFFLOAD, TARGET | LOOP | (more), .traits = SHARED_LOOP}
#define TEAM_LOOP(name, more) {name, DIRECTIVE_THREADS, LOOP | (more), .traits = HOSTS | SHARED_LOOP}
#define PLAIN_LOOP(name, more) {name, DIRECTIVE_LOOP, LOOP | (more), .traits = HOSTS | TRAIT_SHARES}

static const DirectiveRow directives[] = {
    {"target", DIRECTIVE_OFFLOAD, .parts = TARGET},
    {"target teams", DIRECTIVE_OFFLOAD, .parts = TARGET | TEAMS},
    {"target parallel", DIRECTIVE_OFFLOAD, .parts = TARGET | PARALLEL},
    TARGET_LOOP("teams distribute", TEAMS),
    TARGET_LOOP("teams distribute simd", TEAMS),
    TARGET_LOOP("teams distribute parallel for", TEAMS | PARALLEL),
    TARGET_LOOP("teams distribute parallel for simd", TEAMS | PARALLEL),
    TARGET_LOOP("teams loop", TEAMS),
    TARGET_LOOP("parallel for", PARALLEL),
    TARGET_LOOP("parallel for simd", PARALLEL),
    TARGET_LOOP("parallel loop", PARALLEL),
    {"target simd", DIRECTIVE_OFFLOAD, TARGET | LOOP, .traits = TRAIT_WITH_LOOP | TRAIT_NO_PROMISE},
    {"target data", DIRECTIVE_DATA, .parts = DATA},
    {"target enter data", DIRECTIVE_ENTER_DATA, .parts = ENTER},
    {"target exit data", DIRECTIVE_EXIT_DATA, EXIT, .traits = TRAIT_ONE_COUNT},
    {"target update", DIRECTIVE_UPDATE, .parts = UPDATE},
    {"declare target", DIRECTIVE_DECLARE, .parts = DECLARE},
    {"begin declare target", DIRECTIVE_DECLARE, .parts = DECLARE},
    {"end declare target", .kind = DIRECTIVE_END_ROUTINES},

    {"teams", DIRECTIVE_THREADS, TEAMS, .traits = WAITING},
    {"parallel", DIRECTIVE_THREADS, PARALLEL, .traits = HOSTS},
    TEAM_LOOP("teams distribute", TEAMS),
    TEAM_LOOP("teams distribute simd", TEAMS),
    TEAM_LOOP("teams distribute parallel for", TEAMS | PARALLEL),
    TEAM_LOOP("teams distribute parallel for simd", TEAMS | PARALLEL),
    TEAM_LOOP("teams loop", TEAMS),
    TEAM_LOOP("parallel for", PARALLEL),
    TEAM_LOOP("parallel for simd", PARALLEL),
    TEAM_LOOP("parallel loop", PARALLEL),
    PLAIN_LOOP("distribute", 0),
    PLAIN_LOOP("distribute simd", 0),
    PLAIN_LOOP("distribute parallel for", PARALLEL),
    PLAIN_LOOP("distribute parallel for simd", PARALLEL),
    PLAIN_LOOP("for", 0),
    PLAIN_LOOP("for simd", 0),
    PLAIN_LOOP("loop", 0),
    // It allows dependences that a vector's lanes keep, and threads would not.
    {"simd", DIRECTIVE_LOOP, LOOP, .traits = HOSTS | TRAIT_NO_PROMISE},
    {"atomic", DIRECTIVE_ATOMIC, ATOMIC, .traits = HOSTS},

    {"critical", DIRECTIVE_OTHER, .traits = HOSTS | TRAIT_ORDERS},
    {"ordered", DIRECTIVE_OTHER, .traits = HOSTS | TRAIT_ORDERS},
    {"scan", DIRECTIVE_OTHER, .traits = HOSTS | TRAIT_ORDERS},
    {"threadprivate", DIRECTIVE_OTHER, NAMES, .traits = HOSTS | TRAIT_PER_THREAD},
    {"barrier", DIRECTIVE_OTHER, .traits = HOSTS},
    {"master", DIRECTIVE_OTHER, .traits = HOSTS},
    {"masked", DIRECTIVE_OTHER, .traits = HOSTS},
    {"single", DIRECTIVE_OTHER, .traits = HOSTS},
    {"declare simd", DIRECTIVE_OTHER, .traits = HOSTS},
    {"task", DIRECTIVE_OTHER, .traits = WAITING | TRAIT_COPIES_UNSEEN},
    {"taskloop", DIRECTIVE_OTHER, .traits = WAITING | TRAIT_COPIES_UNSEEN},
    {"parallel sections", DIRECTIVE_THREADS, .traits = WAITING | TRAIT_COPIES_UNSEEN},
    {"parallel master", DIRECTIVE_THREADS, .traits = WAITING | TRAIT_COPIES_UNSEEN},
    {"parallel masked", DIRECTIVE_THREADS, .traits = WAITING | TRAIT_COPIES_UNSEEN},

    {"declare mapper", .refusal = "name the members in 'map' clauses, or leave them out: gpu-cc follows pointers"},
    {"requires unified_shared_memory",
     .refusal = "remove it, and build with -gpu=managed, under which gpu-cc moves what each loop needs"},
    {"metadirective", .refusal = "choose between the directives with '#if'"},
    {"", DIRECTIVE_OTHER, .traits = WAITING},
    {0},
};

static const ClauseRow clauses[] = {
    {"map", TARGET | DATA, CLAUSE_COPY, .form = FORM_ITEMS},
    {"map", ENTER, CLAUSE_COPYIN, .form = FORM_ITEMS},
    {"map", EXIT, CLAUSE_COPYOUT, .form = FORM_ITEMS},
    {"to", UPDATE, CLAUSE_DEVICE, .form = FORM_ITEMS},
    {"from", UPDATE, CLAUSE_HOST, .form = FORM_ITEMS},
    {"target to enter", DECLARE, CLAUSE_COPYIN, .form = FORM_ITEMS},
    {"link", DECLARE, CLAUSE_IF_MAPPED, .form = FORM_ITEMS},
    {"device_type", DECLARE, CLAUSE_HINT, .form = FORM_ANY},
    {"is_device_ptr", TARGET, CLAUSE_DEVICE_POINTER, .form = FORM_ITEMS},
    {"use_device_ptr", DATA, CLAUSE_USE_DEVICE, FORM_ITEMS, .modifiers = MODIFIER_IF_PRESENT},
    {"defaultmap", TARGET, CLAUSE_HINT, .form = FORM_ANY},
    {"device", DEVICE, CLAUSE_DEVICE_NUMBER, .form = FORM_VALUES},
    {"if", DEVICE | PARALLEL | LOOP, CLAUSE_IF, .form = FORM_VALUES},
    {"nowait", TARGET | ENTER | EXIT | UPDATE, CLAUSE_ASYNC, .form = FORM_ANY},
    {"depend", TARGET | ENTER | EXIT | UPDATE, CLAUSE_AFTER_TASKS, .form = FORM_ANY},
    {"reduction", TEAMS | PARALLEL | LOOP, CLAUSE_REDUCTION, .form = FORM_REDUCTION},
    {"private", CODE, CLAUSE_PRIVATE, FORM_ITEMS, .modifiers = MODIFIER_NOT_LAST},
    {"firstprivate", CODE, CLAUSE_PRIVATE, FORM_ITEMS, .modifiers = MODIFIER_FIRST | MODIFIER_NOT_LAST},
    {"lastprivate", LOOP, CLAUSE_PRIVATE, .form = FORM_ITEMS},
    {"linear", LOOP, CLAUSE_LINEAR, .form = FORM_STEPPED_ITEMS},
    {"collapse", LOOP, CLAUSE_COLLAPSE, .form = FORM_VALUES},
    {"shared default", TEAMS | PARALLEL, CLAUSE_HINT, .form = FORM_ANY},
    {"num_teams thread_limit", TARGET | TEAMS, CLAUSE_HINT, .form = FORM_ANY},
    {"num_threads proc_bind copyin", PARALLEL, CLAUSE_HINT, .form = FORM_ANY},
    {"schedule dist_schedule ordered order nowait bind safelen simdlen aligned nontemporal", LOOP, CLAUSE_HINT,
     .form = FORM_ANY},
    {"read", ATOMIC, CLAUSE_READ, .form = FORM_ANY},
    {"write update capture compare seq_cst acq_rel release acquire relaxed hint", ATOMIC, CLAUSE_HINT,
     .form = FORM_ANY},
    {"threadprivate", NAMES, CLAUSE_HINT, .form = FORM_ITEMS},
    {0},
};

static const ModifierRow modifiers[] = {
    {"map", "to", .sets_kind = true, .kind = CLAUSE_COPYIN},
    {"map", "from", .sets_kind = true, .kind = CLAUSE_COPYOUT},
    {"map", "tofrom", .sets_kind = true, .kind = CLAUSE_COPY},
    {"map", "alloc", .sets_kind = true, .kind = CLAUSE_CREATE},
    {"map", "release", .sets_kind = true, .kind = CLAUSE_DELETE},
    {"map", "delete", MODIFIER_FINALIZE, .sets_kind = true, .kind = CLAUSE_DELETE},
    {"map", "always", .modifiers = MODIFIER_ALWAYS},
    {"map", .words = "close present"},
    {"to from", .words = "present"},
    {"lastprivate", .words = "conditional"},
    {"if", .words = "target enter exit data update parallel simd"},
    {0},
};

static bool suits_directive(ClauseKind kind, unsigned parts)
{
    if (parts & ENTER)
        return kind == CLAUSE_COPYIN || kind == CLAUSE_CREATE;
    if (parts & EXIT)
        return kind == CLAUSE_COPYOUT || kind == CLAUSE_DELETE;
    return kind != CLAUSE_DELETE;
}

static bool finish_clause(ParseState *state, Clause *clause)
{
    Directive *directive = state->directive;
    const char *name = clause->keyword.text, *word = clause->word.text ? clause->word.text : "";
    if (equal(name, "map") && !suits_directive(clause->kind, state->parts))
        return reject_snippet(state, clause->keyword, format("'%s' does not take this type of 'map'", directive->name),
                              state->parts & ENTER  ? "use 'to' or 'alloc'"
                              : state->parts & EXIT ? "use 'from', 'release' or 'delete'"
                                                    : "use 'to', 'from', 'tofrom' or 'alloc'");
    if (equal(name, "default") && !is_one_of(word, "shared none"))
        return reject_snippet(state, clause->keyword, format("'default(%s)' is not supported", word),
                              "list the variables in a clause of that name");
    if (equal(name, "copyin"))
        directive->traits |= TRAIT_COPIES_UNSEEN;
    if (equal(name, "defaultmap") && strstr(word, "from") && (!strchr(word, ':') || strstr(word, "scalar")))
        directive->traits |= TRAIT_KEEPS_SCALARS;
    // One thread gives the same results, so only a condition on the device, or on the host's own team, counts.
    bool is_for_team = strstr(word, "parallel") || strstr(word, "simd");
    if (clause->kind == CLAUSE_IF && (state->parts & DEVICE ? is_for_team : directive->kind != DIRECTIVE_THREADS))
        *clause = (Clause){CLAUSE_HINT, .keyword = clause->keyword};
    return true;
}

const Standard openmp = {"omp", directives, clauses, modifiers, finish_clause};
