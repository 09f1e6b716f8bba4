/* Splits a directive into tokens, and checks that its brackets and quotes balance. Words are keywords only outside
 * brackets, so any of them can be a C name in a clause's arguments. */
%option reentrant bison-bridge bison-locations prefix="pragma_" extra-type="ParseState *"
%option 8bit never-interactive nodefault noinput nounput noyywrap warn

%{
#include "pragmas/parse_state.h"

#include "grammar.h"

#define YYSTYPE PRAGMA_STYPE
#define YYLTYPE PRAGMA_LTYPE
#define YY_USER_ACTION *yylloc = advance(yyextra, (unsigned)yyleng);

static Span advance(ParseState *state, unsigned length)
{
    state->position += length;
    return (Span){state->position - length, state->position};
}

static int fail(ParseState *state, Span span, const char *message, const char *advice)
{
    reject(state, span, message, advice);
    return PRAGMA_error;
}

static char closer_of(char opener)
{
    return opener == '(' ? ')' : opener == '[' ? ']' : '}';
}

static int open_bracket(ParseState *state, Span span)
{
    if (state->depth == MAX_CLAUSE_NESTING)
        return fail(state, span, format("brackets are nested more than %d deep", MAX_CLAUSE_NESTING),
                    "compute the value in a variable before the directive");
    state->open_brackets[state->depth++] = span.start;
    return state->text[span.start];
}

static int close_bracket(ParseState *state, Span span)
{
    char closer = state->text[span.start];
    if (state->depth == 0)
        return fail(state, span, format("'%c' closes no bracket", closer), NULL);
    char opener = state->text[state->open_brackets[--state->depth]];
    if (closer != closer_of(opener))
        return fail(state, span, format("expected '%c' to close '%c', not '%c'", closer_of(opener), opener, closer),
                    NULL);
    return closer;
}

static int end_of_text(ParseState *state)
{
    if (state->depth == 0)
        return PRAGMA_EOF;
    unsigned at = state->open_brackets[state->depth - 1];
    return fail(state, (Span){at, at + 1}, format("this '%c' is never closed", state->text[at]),
                format("add the missing '%c'", closer_of(state->text[at])));
}

static int clause_token(const ParseState *state, const char *word)
{
    static const int tokens[] = {[FORM_ITEMS] = ITEMS_CLAUSE, [FORM_REDUCTION] = REDUCTION_CLAUSE,
                                 [FORM_VALUES] = VALUES_CLAUSE, [FORM_STEPPED_ITEMS] = STEPPED_CLAUSE,
                                 [FORM_ANY] = ANY_CLAUSE};
    ClauseForm form;
    return clause_form(state, word, &form) ? tokens[form] : WORD;
}
%}

/* After the word gpu comes the directive's name, and then its clauses. A standard's clause may begin with modifiers. */
%s NAME CLAUSES KEYWORD

word    [A-Za-z_$\x80-\xff][A-Za-z0-9_$\x80-\xff]*
number  \.?[0-9]([A-Za-z0-9_.]|[eEpP][+-])*
string  \"([^"\\\r\n]|\\[^\r\n])*\"|'([^'\\\r\n]|\\[^\r\n])*'
comment "/*"([^*]|"*"+[^*/])*"*"+"/"|"//"[^\r\n]*

%%

%{
    if (yyextra->parts && !yyextra->has_begun) {
        yyextra->has_begun = true;
        BEGIN(CLAUSES);
        return STANDARD;
    }
%}

[ \t\f\v\r\n]+|{comment}  memset(yyextra->text + yylloc->start, BLANK, (size_t)yyleng);
"/*"                      return fail(yyextra, *yylloc, "this comment is never closed", NULL);

<INITIAL>"gpu"            { BEGIN(NAME); return GPU; }
<NAME>"enter"|"exit"      return ENTER_OR_EXIT;
<NAME>"wait"              { BEGIN(CLAUSES); return WAIT; }
<NAME>{word}              { BEGIN(CLAUSES); return WORD; }
<CLAUSES,KEYWORD>{word}   {
                              int token = yyextra->depth ? WORD : clause_token(yyextra, yytext);
                              bool takes_modifiers = token == ITEMS_CLAUSE || token == VALUES_CLAUSE;
                              BEGIN(yyextra->parts && takes_modifiers ? KEYWORD : CLAUSES);
                              return token;
                          }
<KEYWORD>"("[ \t]*({word}[ \t,]+)*{word}[ \t]*":" { BEGIN(CLAUSES); open_bracket(yyextra, *yylloc); return MODIFIERS; }
<KEYWORD>"("              { BEGIN(CLAUSES); return open_bracket(yyextra, *yylloc); }
{word}                    return WORD;

[(\[{]                    return open_bracket(yyextra, *yylloc);
[)\]}]                    return close_bracket(yyextra, *yylloc);
[,:?*]                    return yytext[0];
"."|"->"                  return MEMBER;
{number}|{string}         return LITERAL;
"&&"|"||"|[-+/%&|^~!<>=]  return OPERATOR;
["']                      return fail(yyextra, *yylloc, "this quotation mark is never closed", NULL);
";"                       return fail(yyextra, *yylloc, "unexpected ';' in a directive", "remove it");
.                         return fail(yyextra, *yylloc, format("stray %s in a directive", quote(yytext)), NULL);
<<EOF>>                   return end_of_text(yyextra);

%%

void run_parser(ParseState *state)
{
    yyscan_t scanner;
    if (yylex_init_extra(state, &scanner))
        yy_fatal_error("out of memory", NULL);
    yy_scan_bytes(state->text + state->position, (int)(state->size - state->position), scanner);
    pragma_parse(scanner, state);
    yylex_destroy(scanner);
}
