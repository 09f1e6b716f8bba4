// Directives that are refused. In each text, « and » enclose what the error must point at.
#include <stdio.h>
#include <string.h>

#include "pragmas/directive.h"
#include "support/size_limits.h"
#include "support/text.h"

static const struct {
    const char *marked, *message, *advice;
} cases[] = {
    {"«cpu» parallel", "expected 'gpu'", ""},
    {"gpu«» // nothing", "expected the name of a directive at the end", "parallel"},
    {"gpu «paralel» copy(a[0:", "unknown directive 'paralel'", "did you mean 'parallel'?"},
    {"gpu «offload»", "unknown directive 'offload'", "'wait' and 'atomic'"},
    {"gpu enter«»", "expected 'data'", ""},
    {"gpu «exit dta» delete(a)", "unknown directive 'exit dta'", "'exit data'"},
    {"gpu parallel \\\r\n «reducton»(+: s)", "unknown clause 'reducton'", "did you mean 'reduction'?"},
    {"gpu parallel «for»", "unknown clause 'for'", "remove it"},
    {"gpu loop «gang»", "unknown clause 'gang'", "'seq' and 'unroll'"},
    {"gpu atomic «capture»", "unknown clause 'capture'", "takes no clauses"},
    {"gpu data «reduction»(+: s)", "'data' does not take the clause 'reduction'", "'window' and 'loop'"},
    {"gpu parallel «delete»(a)", "does not take the clause 'delete'", "'exit data'"},
    {"gpu enter data «copyout»(a)", "does not take the clause 'copyout'", ""},
    {"gpu parallel «wait»(1)", "is a directive", "line of its own"},
    {"gpu wait «wait»(1)", "is a directive", ""},
    {"gpu parallel if(a) «if»(b)", "'if' appears twice", ""},
    {"gpu parallel «collapse»", "'collapse' needs an argument", "collapse(2)"},
    {"gpu parallel collapse(«)»", "unexpected ')' in 'collapse'", "collapse(2)"},
    {"gpu parallel collapse(1, «2»)", "takes one argument", ""},
    {"gpu parallel block(1, 2, 3, «4»)", "at most 3 arguments", ""},
    {"gpu loop seq(«1»)", "takes no arguments", ""},
    {"gpu wait(1, «2»)", "takes one argument", ""},
    {"gpu parallel per(«wrap»)", "'wrap'", "did you mean 'warp'?"},
    {"gpu parallel name(«2d»)", "takes an identifier", ""},
    {"gpu parallel reduction(«-»: s)", "'-' is not a reduction operator", "'+'"},
    {"gpu parallel reduction(sum«)»", "unexpected ')' in 'reduction'", "reduction(+: "},
    {"gpu «data» if(a)", "'data' names no data", "copyin"},
    {"gpu «update»", "'update' names no data", "host"},
    {"gpu data copy«»", "expected '(' after 'copy'", ""},
    {"gpu data copy «a»", "expected '(' after 'copy'", ""},
    {"gpu data copy(«)»", "unexpected ')' in 'copy'", ""},
    {"gpu data copy(a «b»)", "unexpected 'b' in 'copy'", ""},
    {"gpu data copy(a[0:«]»)", "unexpected ']'", "first:length"},
    {"gpu data copy(a[0:n«:»2])", "unexpected ':'", ""},
    {"gpu data copy(a[0:n]«.»x)", "unexpected '.'", ""},
    {"gpu data copy(a),«»", "expected a clause at the end", ""},
    {"gpu parallel «3»", "expected a clause before '3'", ""},
    {"gpu parallel copy«(»a[0:n] // )", "'(' is never closed", "')'"},
    {"gpu parallel copy(a[0:n«)»", "expected ']'", ""},
    {"gpu parallel copy(a)«)»", "closes no bracket", ""},
    {"gpu parallel if(«\"»a)", "quotation mark is never closed", ""},
    {"gpu parallel «/*» a", "comment is never closed", ""},
    {"gpu parallel«;»", "unexpected ';'", ""},
    {"gpu parallel if(«@»)", "stray \"@\"", ""},
};

static bool is_refused(const char *marked, const char *message, const char *advice)
{
    const char *open = strstr(marked, "«"), *inside = open + strlen("«"), *close = strstr(marked, "»");
    size_t offset = (size_t)(open - marked), length = (size_t)(close - inside);
    const char *text = format("%s%s%s", substring(marked, offset), substring(inside, length), close + strlen("»"));
    DirectiveError error = {.message = "no error"};
    if (!parse_directive(text, &error) && error.offset == offset && error.length == length &&
        strstr(error.message, message) && strstr(error.advice ? error.advice : "", advice))
        return true;
    printf("%.200s\n  got %u+%u: %s (%s)\n", marked, error.offset, error.length, error.message,
           error.advice ? error.advice : "no advice");
    return false;
}

static const char *repeat(const char *piece, size_t count)
{
    Text text = {0};
    while (count--)
        text_append(&text, piece, strlen(piece));
    return text_string(&text);
}

static bool limits_are_exact(void)
{
    DirectiveError error;
    const char *longest = format("gpu parallel%s", repeat(" ", MAX_DIRECTIVE_BYTES - strlen("gpu parallel")));
    const char *opening = repeat("(", MAX_CLAUSE_NESTING), *closing = repeat(")", MAX_CLAUSE_NESTING);
    return parse_directive(longest, &error) && is_refused(format("«»%s ", longest), "longer than", "") &&
           parse_directive(format("gpu parallel if%s1%s", opening, closing), &error) &&
           is_refused(format("gpu parallel if%s«(»1)%s", opening, closing), "nested more than", "") &&
           !parse_directive(format("gpu parallel if(%s)", repeat("?", 16000)), &error) &&
           strstr(error.message, "nested too deeply");
}

int main(void)
{
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        failures += !is_refused(cases[i].marked, cases[i].message, cases[i].advice);
    if (!limits_are_exact()) {
        puts("a limit is not where size_limits.h says");
        failures++;
    }
    return failures != 0;
}
