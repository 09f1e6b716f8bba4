// Which clauses each `gpu` directive takes, and with what arguments. The grammar calls these as it goes, so the error
// that is reported is the leftmost one.
#include <ctype.h>

#include "pragmas/parse_state.h"
#include "support/arena.h"

#define X(kind, spelling) spelling,
static const char *const directive_names[] = {DIRECTIVE_KINDS(X)};
static const char *const clause_names[] = {CLAUSE_KINDS(X)};
#undef X

// Sets of directives.
#define X(kind, spelling) ON_##kind = 1U << DIRECTIVE_##kind,
enum {
    DIRECTIVE_KINDS(X) ON_COMPUTE = ON_PARALLEL | ON_WINDOW | ON_KERNELS,
    ON_ANY_LOOP = ON_PARALLEL | ON_WINDOW | ON_LOOP,
    ON_ANY_DATA = ON_DATA | ON_ENTER_DATA | ON_EXIT_DATA | ON_UPDATE,
};
#undef X

typedef struct {
    unsigned directives;
    ClauseForm form; // A clause of values may stand once in a directive, and the others any number of times.
    unsigned fewest, most;
    const char *example;
} ClauseRule;

static const ClauseRule rules[] = {
    [CLAUSE_COPYIN] = {ON_COMPUTE | ON_DATA | ON_ENTER_DATA, FORM_ITEMS, 0, 0, "copyin(a, b[first:length])"},
    [CLAUSE_COPYOUT] = {ON_COMPUTE | ON_DATA | ON_EXIT_DATA, FORM_ITEMS, 0, 0, "copyout(a, b[first:length])"},
    [CLAUSE_COPY] = {ON_COMPUTE | ON_DATA, FORM_ITEMS, 0, 0, "copy(a, b[first:length])"},
    [CLAUSE_CREATE] = {ON_COMPUTE | ON_DATA | ON_ENTER_DATA, FORM_ITEMS, 0, 0, "create(a, b[first:length])"},
    [CLAUSE_PRESENT] = {ON_COMPUTE | ON_DATA, FORM_ITEMS, 0, 0, "present(a, b[first:length])"},
    [CLAUSE_DELETE] = {ON_EXIT_DATA, FORM_ITEMS, 0, 0, "delete(a, b[first:length])"},
    [CLAUSE_HOST] = {ON_UPDATE, FORM_ITEMS, 0, 0, "host(a, b[first:length])"},
    [CLAUSE_DEVICE] = {ON_UPDATE, FORM_ITEMS, 0, 0, "device(a, b[first:length])"},
    [CLAUSE_REDUCTION] = {ON_ANY_LOOP, FORM_REDUCTION, 0, 0, "reduction(+: sum, bins[first:length])"},
    [CLAUSE_PRIVATE] = {ON_ANY_LOOP, FORM_ITEMS, 0, 0, "private(t, scratch[first:length])"},
    [CLAUSE_COLLAPSE] = {ON_PARALLEL | ON_LOOP, FORM_VALUES, 1, 1, "collapse(2)"},
    [CLAUSE_SEQ] = {ON_LOOP, FORM_VALUES, 0, 0, "seq"},
    [CLAUSE_PER] = {ON_PARALLEL, FORM_VALUES, 1, 1, "per(thread), per(warp) or per(block)"},
    [CLAUSE_BLOCK] = {ON_COMPUTE, FORM_VALUES, 1, 3, "block(256) or block(32, 8)"},
    [CLAUSE_TILE] = {ON_COMPUTE, FORM_VALUES, 1, 3, "tile(8, 32)"},
    [CLAUSE_UNROLL] = {ON_COMPUTE | ON_LOOP, FORM_VALUES, 1, 1, "unroll(4)"},
    [CLAUSE_IF] = {ON_COMPUTE | ON_ANY_DATA, FORM_VALUES, 1, 1, "if(n > 1000)"},
    [CLAUSE_ASYNC] = {ON_COMPUTE | ON_UPDATE, FORM_VALUES, 0, 1, "async or async(queue)"},
    [CLAUSE_DEVICES] = {ON_PARALLEL | ON_WINDOW, FORM_VALUES, 1, 1, "devices(2) or devices(all)"},
    [CLAUSE_NAME] = {ON_COMPUTE, FORM_VALUES, 1, 1, "name(my_kernel)"},
    [CLAUSE_WAIT] = {ON_WAIT, FORM_VALUES, 1, 1, "wait(queue)"},
};
_Static_assert(COUNT_OF(rules) == COUNT_OF(clause_names), "each clause has a rule");

const char *directive_spelling(DirectiveKind kind)
{
    return directive_names[kind];
}

const char *clause_spelling(ClauseKind kind)
{
    return clause_names[kind];
}

bool is_data_clause(ClauseKind kind)
{
    return kind <= CLAUSE_DEVICE || kind == CLAUSE_IF_MAPPED;
}

const char *nearest_directive(const char *word)
{
    if (is_one_of(word, "enter exit"))
        return format("%s data", word);
    return nearest_word(word, directive_names, COUNT_OF(directive_names));
}

// `count` if the word is absent.
static size_t index_of(const char *word, const char *const *words, size_t count)
{
    size_t index = 0;
    while (index < count && !equal(word, words[index]))
        index++;
    return index;
}

// 'a', 'b' and 'c'
static const char *in_prose(Strings words)
{
    Text text = {0};
    EACH (word, words)
        text_printf(&text, "%s'%s'", word_at == 0 ? "" : word_at + 1 < words.count ? ", " : " and ", word);
    return text_string(&text);
}

static Strings directives_in(unsigned set)
{
    Strings names = {0};
    for (size_t kind = 0; kind < COUNT_OF(directive_names); kind++)
        if (set & 1U << kind)
            PUSH(names, directive_names[kind]);
    return names;
}

// Without CLAUSE_WAIT, which users do not write as a clause.
static Strings clauses_of(DirectiveKind directive)
{
    Strings names = {0};
    for (size_t kind = 0; kind < COUNT_OF(rules); kind++)
        if (rules[kind].directives & 1U << directive && kind != CLAUSE_WAIT)
            PUSH(names, clause_names[kind]);
    return names;
}

static bool is_identifier(const char *text)
{
    const char *end = text;
    while (is_identifier_byte(*end))
        end++;
    return !*end && !isdigit((unsigned char)*text);
}

bool clause_form(const ParseState *state, const char *word, ClauseForm *form)
{
    if (state->parts)
        return standard_clause_form(state, word, form);
    size_t kind = index_of(word, clause_names, COUNT_OF(clause_names));
    if (kind == COUNT_OF(clause_names))
        return false;
    *form = rules[kind].form;
    return true;
}

const char *clause_usage(const ParseState *state)
{
    if (state->parts)
        return standard_clause_usage(state);
    return format("write it like %s", rules[LAST(state->directive->clauses).kind].example);
}

bool begin_directive(ParseState *state, Snippet keyword, const char *name)
{
    size_t kind = index_of(name, directive_names, COUNT_OF(directive_names));
    if (kind < COUNT_OF(directive_names)) {
        state->directive =
            NEW(Directive, .kind = (DirectiveKind)kind, .keyword = keyword, .name = format("gpu %s", name));
        return true;
    }
    const char *meant = nearest_directive(name);
    return reject_snippet(state, keyword, format("unknown directive '%s'", name),
                          meant ? format("did you mean '%s'?", meant)
                                : format("the directives are %s", in_prose(directives_in(~0U))));
}

static const char *unknown_clause_advice(DirectiveKind directive, const char *word)
{
    Strings allowed = clauses_of(directive);
    if (allowed.count == 0)
        return format("'%s' takes no clauses", directive_spelling(directive));
    if (is_one_of(word, "for loop"))
        return format("remove it: '%s' applies to the code that follows", directive_spelling(directive));
    const char *meant = nearest_word(word, allowed.items, allowed.count);
    return meant ? format("did you mean '%s'?", meant)
                 : format("'%s' takes %s", directive_spelling(directive), in_prose(allowed));
}

bool begin_clause(ParseState *state, Snippet keyword)
{
    if (state->parts)
        return begin_standard_clause(state, keyword);
    Directive *directive = state->directive;
    size_t kind = index_of(keyword.text, clause_names, COUNT_OF(clause_names));
    if (kind == COUNT_OF(clause_names))
        return reject_snippet(state, keyword, format("unknown clause '%s'", keyword.text),
                              unknown_clause_advice(directive->kind, keyword.text));
    if (kind == CLAUSE_WAIT && keyword.offset != directive->keyword.offset)
        return reject_snippet(state, keyword, "'wait' is a directive, not a clause",
                              "write '#pragma gpu wait' on a line of its own");
    if (!(rules[kind].directives & 1U << directive->kind))
        return reject_snippet(
            state, keyword,
            format("'%s' does not take the clause '%s'", directive_spelling(directive->kind), keyword.text),
            format("'%s' is for %s", keyword.text, in_prose(directives_in(rules[kind].directives))));
    if (rules[kind].form == FORM_VALUES && find_clause(directive, (ClauseKind)kind))
        return reject_snippet(state, keyword, format("'%s' appears twice in this directive", keyword.text),
                              "remove one of them");
    PUSH(directive->clauses, (Clause){.kind = (ClauseKind)kind, .keyword = keyword});
    return true;
}

bool set_reduction_operator(ParseState *state, Snippet word)
{
    if (state->parts)
        return set_standard_operator(state, word);
    if (!is_identifier(word.text) && !is_one_of(word.text, "+ * & | ^ && ||"))
        return reject_snippet(state, word, format("'%s' is not a reduction operator", word.text),
                              equal(word.text, "-") ? "use '+', which covers subtraction"
                                                    : "use one of + * min max & | ^ && ||, or a function's name");
    LAST(state->directive->clauses).word = word;
    return true;
}

static bool check_argument_count(ParseState *state, const Clause *clause)
{
    const ClauseRule *rule = &rules[clause->kind];
    const char *name = clause->keyword.text;
    if (clause->arguments.count < rule->fewest)
        return reject_snippet(state, clause->keyword, format("'%s' needs an argument", name), clause_usage(state));
    if (clause->arguments.count <= rule->most)
        return true;
    const char *limit = rule->most == 0   ? "no arguments"
                        : rule->most == 1 ? "one argument"
                                          : format("at most %u arguments", rule->most);
    return reject_snippet(state, clause->arguments.items[rule->most], format("'%s' takes %s", name, limit),
                          clause_usage(state));
}

bool end_clause(ParseState *state)
{
    static const char *const units[] = {"thread", "warp", "block"};
    if (state->parts)
        return end_standard_clause(state);
    Clause *clause = &LAST(state->directive->clauses);
    if (!check_argument_count(state, clause))
        return false;
    if (clause->arguments.count == 0)
        return true;

    Snippet first = clause->arguments.items[0];
    if (clause->kind == CLAUSE_PER && index_of(first.text, units, COUNT_OF(units)) == COUNT_OF(units)) {
        const char *meant = nearest_word(first.text, units, COUNT_OF(units));
        return reject_snippet(state, first, format("'per' does not take '%s'", first.text),
                              meant ? format("did you mean '%s'?", meant) : clause_usage(state));
    }
    if (clause->kind == CLAUSE_NAME && !is_identifier(first.text))
        return reject_snippet(state, first, format("'name' takes an identifier, not '%s'", first.text),
                              clause_usage(state));
    if (clause->kind == CLAUSE_PER || clause->kind == CLAUSE_NAME ||
        (clause->kind == CLAUSE_DEVICES && equal(first.text, "all"))) {
        clause->word = first;
        clause->arguments.count = 0;
    }
    return true;
}

bool end_directive(ParseState *state)
{
    const Directive *directive = state->directive;
    if (!(ON_ANY_DATA & 1U << directive->kind))
        return true;
    EACH (clause, directive->clauses)
        if (clause.items.count > 0)
            return true;
    return reject_snippet(state, directive->keyword, format("'%s' names no data", directive_spelling(directive->kind)),
                          format("add a clause such as %s(a[0:n])", clauses_of(directive->kind).items[0]));
}
