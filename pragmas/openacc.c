// OpenACC 2.7, and the additions of 3.x that change no meaning, in terms of our own directives.
#include <string.h>

#include "pragmas/standards.h"

enum {
    PARALLEL = 1 << 0,
    KERNELS = 1 << 1,
    LOOP = 1 << 2,
    DATA = 1 << 3,
    ENTER = 1 << 4,
    EXIT = 1 << 5,
    UPDATE = 1 << 6,
    HOST_DATA = 1 << 7,
    DECLARE = 1 << 8,
    ROUTINE = 1 << 9,
    ATOMIC = 1 << 10,
    WAIT = 1 << 11,
    SET = 1 << 12,
    COMPUTE = PARALLEL | KERNELS,
    HOLDING = COMPUTE | DATA | DECLARE,
    QUEUED = COMPUTE | DATA | ENTER | EXIT | UPDATE | WAIT,
    AS_KERNELS = TRAIT_NO_PROMISE | TRAIT_KEEPS_SCALARS,
};

static const DirectiveRow directives[] = {
    {"parallel", DIRECTIVE_OFFLOAD, .parts = PARALLEL},
    {"parallel loop", DIRECTIVE_OFFLOAD, PARALLEL | LOOP, .traits = TRAIT_WITH_LOOP},
    {"serial", DIRECTIVE_OFFLOAD, PARALLEL, .traits = TRAIT_SERIAL},
    {"serial loop", DIRECTIVE_OFFLOAD, PARALLEL | LOOP, .traits = TRAIT_SERIAL | TRAIT_WITH_LOOP},
    {"kernels", DIRECTIVE_OFFLOAD, KERNELS, .traits = AS_KERNELS},
    {"kernels loop", DIRECTIVE_OFFLOAD, KERNELS | LOOP, .traits = AS_KERNELS | TRAIT_WITH_LOOP},
    {"loop", DIRECTIVE_LOOP, .parts = LOOP},
    {"data", DIRECTIVE_DATA, DATA, .traits = TRAIT_EXPOSES_SCALARS},
    {"enter data", DIRECTIVE_ENTER_DATA, .parts = ENTER},
    {"exit data", DIRECTIVE_EXIT_DATA, .parts = EXIT},
    {"update", DIRECTIVE_UPDATE, .parts = UPDATE},
    {"host_data", DIRECTIVE_DATA, .parts = HOST_DATA},
    {"declare", DIRECTIVE_DECLARE, .parts = DECLARE},
    {"routine", DIRECTIVE_ROUTINE, .parts = ROUTINE},
    {"atomic", DIRECTIVE_ATOMIC, .parts = ATOMIC},
    {"wait", DIRECTIVE_WAIT, .parts = WAIT},
    {"set", DIRECTIVE_SET, .parts = SET},
    {"init", DIRECTIVE_SET, SET, .traits = TRAIT_STARTS},
    {"shutdown", DIRECTIVE_SET, SET, .traits = TRAIT_STOPS},
    {"cache", .kind = DIRECTIVE_OTHER},
    {0},
};

static const ClauseRow clauses[] = {
    {"copy pcopy present_or_copy", HOLDING, CLAUSE_COPY, .form = FORM_ITEMS},
    {"copyin pcopyin present_or_copyin", HOLDING | ENTER, CLAUSE_COPYIN, .form = FORM_ITEMS},
    {"copyout pcopyout present_or_copyout", HOLDING | EXIT, CLAUSE_COPYOUT, .form = FORM_ITEMS},
    {"create pcreate present_or_create", HOLDING | ENTER, CLAUSE_CREATE, .form = FORM_ITEMS},
    {"device_resident", DECLARE, CLAUSE_CREATE, .form = FORM_ITEMS},
    {"present", HOLDING, CLAUSE_PRESENT, .form = FORM_ITEMS},
    {"no_create", COMPUTE | DATA, CLAUSE_IF_MAPPED, .form = FORM_ITEMS},
    {"link", DECLARE, CLAUSE_IF_MAPPED, .form = FORM_ITEMS},
    {"delete", EXIT, CLAUSE_DELETE, .form = FORM_ITEMS},
    {"deviceptr", HOLDING, CLAUSE_DEVICE_POINTER, .form = FORM_ITEMS},
    {"attach", COMPUTE | DATA | ENTER, CLAUSE_ATTACH, .form = FORM_ITEMS},
    {"detach", EXIT, CLAUSE_ATTACH, .form = FORM_ITEMS},
    {"finalize", EXIT, CLAUSE_HINT, FORM_ANY, .modifiers = MODIFIER_FINALIZE},
    {"host self", UPDATE, CLAUSE_HOST, .form = FORM_ITEMS},
    {"device", UPDATE, CLAUSE_DEVICE, .form = FORM_ITEMS},
    {"use_device", HOST_DATA, CLAUSE_USE_DEVICE, .form = FORM_ITEMS},
    {"if_present", UPDATE | HOST_DATA, CLAUSE_HINT, FORM_ANY, .modifiers = MODIFIER_IF_PRESENT},
    {"reduction", PARALLEL | LOOP, CLAUSE_REDUCTION, .form = FORM_REDUCTION},
    {"private", PARALLEL | LOOP, CLAUSE_PRIVATE, FORM_ITEMS, .modifiers = MODIFIER_NOT_LAST},
    {"firstprivate", PARALLEL, CLAUSE_PRIVATE, FORM_ITEMS, .modifiers = MODIFIER_FIRST | MODIFIER_NOT_LAST},
    {"collapse tile", LOOP, CLAUSE_COLLAPSE, .form = FORM_VALUES},
    {"seq", LOOP | ROUTINE, CLAUSE_SEQ, .form = FORM_ANY},
    {"auto", LOOP, CLAUSE_AUTO, .form = FORM_ANY},
    {"independent", LOOP, CLAUSE_INDEPENDENT, .form = FORM_ANY},
    {"gang", LOOP | ROUTINE, CLAUSE_GANG, .form = FORM_ANY},
    {"worker vector", LOOP | ROUTINE, CLAUSE_WITHIN_GANG, .form = FORM_ANY},
    {"num_gangs num_workers vector_length", COMPUTE, CLAUSE_HINT, .form = FORM_ANY},
    {"default", COMPUTE | DATA, CLAUSE_HINT, .form = FORM_ANY},
    {"if", QUEUED | HOST_DATA | SET, CLAUSE_IF, .form = FORM_VALUES},
    {"self", COMPUTE, CLAUSE_ON_HOST, FORM_VALUES, .may_be_bare = true},
    {"async", QUEUED, CLAUSE_ASYNC, FORM_VALUES, .may_be_bare = true},
    {"wait", QUEUED, CLAUSE_WAIT, .form = FORM_ANY},
    {"device_type dtype", QUEUED | LOOP | ROUTINE | SET, CLAUSE_DEVICE_TYPE, .form = FORM_ANY},
    {"device_num", SET, CLAUSE_DEVICE_NUMBER, .form = FORM_VALUES},
    {"default_async", SET, CLAUSE_DEFAULT_QUEUE, .form = FORM_VALUES},
    {"routine", ROUTINE, CLAUSE_FUNCTION, .form = FORM_VALUES},
    {"bind", ROUTINE, CLAUSE_BIND, .form = FORM_ANY},
    {"nohost", ROUTINE, CLAUSE_HINT, .form = FORM_ANY},
    {"read", ATOMIC, CLAUSE_READ, .form = FORM_ANY},
    {"write update capture", ATOMIC, CLAUSE_HINT, .form = FORM_ANY},
    {0},
};

static const ModifierRow modifiers[] = {
    {"copyin pcopyin present_or_copyin", .words = "readonly"},
    {"copyout create pcopyout pcreate", "zero", .modifiers = MODIFIER_ZERO},
    {"collapse", .words = "force"},
    {0},
};

static bool names_our_device(const char *list)
{
    for (const char *at = list; *at; at += strspn(at, ", "))
        if (*at == '*' || is_one_of(take_word(&at), "nvidia acc_device_nvidia"))
            return true;
        else if (*at && !strchr(", ", *at))
            break;
    return false;
}

static bool finish_clause(ParseState *state, Clause *clause)
{
    bool is_setting = state->directive->kind == DIRECTIVE_SET;
    if ((clause->kind == CLAUSE_DEVICE_TYPE || clause->kind == CLAUSE_BIND) && !clause->word.text)
        return reject_snippet(state, clause->keyword, format("'%s' needs an argument", clause->keyword.text), NULL);
    if (clause->kind == CLAUSE_DEVICE_TYPE && !is_setting) {
        state->is_for_other_device = !names_our_device(clause->word.text);
        clause->kind = CLAUSE_HINT;
    }
    // A tile's loops are all parallel. Its sizes were chosen for another compiler's kernels.
    if (equal(clause->keyword.text, "tile")) {
        clause->arguments.items[0].text = format("%zu", clause->arguments.count);
        clause->arguments.count = 1;
    }
    return true;
}

const Standard openacc = {"acc", directives, clauses, modifiers, finish_clause};
