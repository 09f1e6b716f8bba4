// Tells from a pragma's first words whether it is ours, was meant to be, or belongs to someone else.
#include <string.h>
#include <strings.h>

#include "pragmas/parse_state.h"

static const char *skip_blanks(const char *text)
{
    for (;;) {
        const char *comment_end = starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
        size_t length = comment_end ? (size_t)(comment_end + 2 - text) : continuation_length(text);
        length += strspn(text + length, " \t\f\v");
        if (length == 0)
            return text;
        text += length;
    }
}

const char *take_word(const char **text)
{
    Text word = {0};
    const char *at = skip_blanks(*text);
    while (is_identifier_byte(*at) || continuation_length(at)) {
        if (*at == '\\')
            at += continuation_length(at);
        else
            text_append(&word, at++, 1);
    }
    *text = at;
    return text_string(&word);
}

static unsigned reading;

void set_reading(unsigned chosen)
{
    reading = chosen;
}

unsigned current_reading(void)
{
    return reading;
}

bool is_directive(const char *text)
{
    const char *first = take_word(&text);
    return equal(first, "gpu") || (equal(first, "acc") && reading & READS_OPENACC) ||
           (equal(first, "omp") && reading & READS_OPENMP);
}

bool needs_translation(const char *text)
{
    DirectiveError error;
    if (!is_directive(text))
        return false;
    const Directive *directive = parse_directive(text, &error);
    if (!directive || !(directive->traits & TRAIT_HOSTS_OWN))
        return true;
    bool is_for_threads = directive->kind != DIRECTIVE_OTHER && directive->kind != DIRECTIVE_ATOMIC &&
                          !(directive->traits & TRAIT_NO_PROMISE);
    return reading & OFFLOADS_HOST_OPENMP && (is_for_threads || directive->problem);
}

// Other compilers have pragmas named loop, data and the like, so those count only with one of our clauses.
static bool lacks_only_prefix(const char *text, const char *first)
{
    if (is_one_of(first, "parallel window kernels"))
        return true;
    DirectiveError error;
    const Directive *directive = parse_directive(format("gpu %s", text), &error);
    return directive && directive->clauses.count > 0;
}

static bool is_misspelt_prefix(const char *first, const char *second)
{
    static const char *const prefix[] = {"gpu"};
    bool begins_well = strncasecmp(first, "gpu", 3) == 0;
    if (nearest_word(first, prefix, 1))
        return begins_well || nearest_directive(second);
    return begins_well && nearest_directive(first + 3 + (first[3] == '_'));
}

const char *near_miss_warning(const char *text)
{
    const char *rest = text;
    const char *first = take_word(&rest);
    const char *second = take_word(&rest);
    if (!*first || is_directive(text))
        return NULL;
    if (equal(first, "acc"))
        return "'#pragma acc' is ignored; -fopenacc reads OpenACC";
    if (equal(first, "omp") && equal(second, "target"))
        return "'#pragma omp target' is ignored; -fopenmp reads it";
    if (reading & READS_OPENACC && (strcasecmp(first, "acc") == 0 || strcasecmp(first, "openacc") == 0))
        return format("'#pragma %s' is ignored; did you mean '#pragma acc'?", first);
    if (reading & READS_OPENMP && (strcasecmp(first, "omp") == 0 || strcasecmp(first, "openmp") == 0))
        return format("'#pragma %s' is ignored; did you mean '#pragma omp'?", first);
    if (lacks_only_prefix(text, first))
        return format("'#pragma %s' is ignored; did you mean '#pragma gpu %s'?", first, nearest_directive(first));
    if (is_misspelt_prefix(first, second))
        return format("'#pragma %s' is ignored; did you mean '#pragma gpu'?", first);
    return NULL;
}
