// The grammar of `#pragma gpu`, `acc` and `omp`. It gives a directive its shape and delimits the C expressions in it;
// rules.c and standards.c say which clauses and how many arguments each directive takes.
%require "3.6"
%define api.pure full
%define api.prefix {pragma_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%locations
%expect 0
%param {void *scanner}
%parse-param {ParseState *state}

%code requires {
#include "pragmas/parse_state.h"
}

%code {
int pragma_lex(PRAGMA_STYPE *value, Span *span, void *scanner);
static void pragma_error(const Span *span, void *scanner, ParseState *state, const char *message);
static void reject_token(ParseState *state, Span span);

#define YYLLOC_DEFAULT(span, parts, count) \
    ((span) = (Span){(count) ? YYRHSLOC(parts, 1).start : YYRHSLOC(parts, 0).end, YYRHSLOC(parts, count).end})
#define TEXT(span) snippet_of(state, span)
#define CLAUSE LAST(state->directive->clauses)
}

%initial-action { @$ = (Span){0, 0}; }

%token GPU ENTER_OR_EXIT WAIT
%token STANDARD  // stands for the name of an `acc` or `omp` directive
%token MODIFIERS // an opening parenthesis, words and a colon
%token ITEMS_CLAUSE REDUCTION_CLAUSE VALUES_CLAUSE STEPPED_CLAUSE ANY_CLAUSE
%token WORD LITERAL OPERATOR MEMBER
%type <ClauseItem> item section
%type <SectionRange> range
%type <Snippet> length

%%

pragma
    : GPU directive clauses     { if (!end_directive(state)) YYABORT; }
    | GPU wait queue clauses
    | STANDARD clauses          { end_standard_directive(state); }
    ;

directive
    : WORD                      { if (!begin_directive(state, TEXT(@1), TEXT(@1).text)) YYABORT; }
    | ENTER_OR_EXIT WORD        { const char *name = format("%s %s", TEXT(@1).text, TEXT(@2).text);
                                  if (!begin_directive(state, TEXT(@$), name)) YYABORT; }
    ;

wait: WAIT                      { if (!begin_directive(state, TEXT(@1), "wait")) YYABORT; }
    ;

queue
    : %empty
    | '('                       { if (!begin_clause(state, state->directive->keyword)) YYABORT; }
      values ')'                { if (!end_clause(state)) YYABORT; }
    ;

clauses
    : %empty
    | clauses comma clause      { if (!end_clause(state)) YYABORT; }
    ;

comma: %empty | ',' ;

clause
    : items_keyword open items ')'
    | reduction_keyword '(' reduction_operator ':' items ')'
    | values_keyword
    | values_keyword open values ')'
    | stepped_keyword '(' items step ')'
    | any_keyword
    | any_keyword '(' anything ')' { CLAUSE.word = TEXT(@3); }
    ;

open
    : '('
    | MODIFIERS                 { if (!set_modifiers(state, TEXT(((Span){@1.start + 1, @1.end - 1})))) YYABORT; }
    ;

step: %empty | ':' expression ;
anything: any_piece | anything any_piece ;
any_piece: atom | group | ',' | ':' | '?' ;

stepped_keyword: STEPPED_CLAUSE { if (!begin_clause(state, TEXT(@1))) YYABORT; } ;
any_keyword: ANY_CLAUSE         { if (!begin_clause(state, TEXT(@1))) YYABORT; } ;
items_keyword: ITEMS_CLAUSE     { if (!begin_clause(state, TEXT(@1))) YYABORT; } ;
reduction_keyword: REDUCTION_CLAUSE { if (!begin_clause(state, TEXT(@1))) YYABORT; } ;
// A plain WORD here is an unknown clause, which begin_clause reports.
values_keyword: values_word     { if (!begin_clause(state, TEXT(@1))) YYABORT; } ;
values_word: VALUES_CLAUSE | WORD ;

reduction_operator: atom        { if (!set_reduction_operator(state, TEXT(@1))) YYABORT; } ;

values
    : expression                { PUSH(CLAUSE.arguments, TEXT(@1)); }
    | values ',' expression     { PUSH(CLAUSE.arguments, TEXT(@3)); }
    ;

// ---- Variables and array sections ----

items
    : item                      { $1.whole = TEXT(@1); PUSH(CLAUSE.items, $1); }
    | items ',' item            { $3.whole = TEXT(@3); PUSH(CLAUSE.items, $3); }
    ;

item
    : dereference               { $$ = (ClauseItem){.base = TEXT(@1)}; }
    | section
    ;

section
    : object range              { $$ = (ClauseItem){.base = TEXT(@1)}; PUSH($$.ranges, $2); }
    | section range             { $$ = $1; PUSH($$.ranges, $2); }
    ;

range
    : '[' expression ':' length { $$ = (SectionRange){TEXT(@2), $4}; }
    | '[' ':' length            { $$ = (SectionRange){.length = $3}; }
    ;

length
    : expression ']'            { $$ = TEXT(@1); }
    | ']'                       { $$ = (Snippet){0};
                                  if (!state->parts) { reject_token(state, @1); YYABORT; } }
    ;

dereference: object | '*' dereference ;

object
    : WORD
    | '(' expression ')'
    | object MEMBER WORD
    | object '[' expression ']'
    | object '(' balanced ')'
    ;

// ---- C expressions. One ends at a comma or colon that is outside its brackets and belongs to no `?`. ----

expression: piece | expression piece ;
piece: atom | group | '?' if_true ':' ;
if_true: %empty | if_true piece | if_true ',' ;
group: '(' balanced ')' | '[' balanced ']' | '{' balanced '}' ;
balanced: %empty | balanced atom | balanced group | balanced ',' | balanced ':' | balanced '?' ;
atom: WORD | LITERAL | OPERATOR | MEMBER | '*' ;

%%

static bool expects(const yypcontext_t *context, yysymbol_kind_t symbol)
{
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    for (int i = 0; i < count; i++)
        if (expected[i] == symbol)
            return true;
    return false;
}

static void reject_token(ParseState *state, Span span)
{
    reject(state, span, format("unexpected '%s' in '%s'", TEXT(span).text, CLAUSE.keyword.text), clause_usage(state));
}

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, ParseState *state)
{
    (void)scanner;
    Span span = *yypcontext_location(context);
    yysymbol_kind_t token = yypcontext_token(context);
    const char *found = format("before '%s'", TEXT(span).text);
    if (token == YYSYMBOL_YYEOF) {
        found = "at the end of the line";
        for (span.end = state->size; span.end > 0 && state->text[span.end - 1] == BLANK;)
            span.end--;
        span.start = span.end;
    }
    bool in_brackets = state->depth > (unsigned)(state->text[span.start] == '(') || state->text[span.start] == ')';

    if (expects(context, YYSYMBOL_GPU))
        reject(state, span, format("expected 'gpu' %s", found), NULL);
    else if (!state->directive && !expects(context, YYSYMBOL_WAIT))
        reject(state, span, format("expected 'data' %s", found), NULL);
    else if (!state->directive)
        reject(state, span, format("expected the name of a directive %s", found),
               "to run a loop on the GPU, write '#pragma gpu parallel'");
    else if (expects(context, YYSYMBOL_YYEOF) || expects(context, YYSYMBOL_VALUES_CLAUSE))
        reject(state, span, format("expected a clause %s", found), NULL);
    else if (!in_brackets)
        reject(state, span, format("expected '(' after '%s'", CLAUSE.keyword.text), clause_usage(state));
    else
        reject_token(state, span);
    return 0;
}

// With custom syntax errors, Bison calls this only when its stack is full.
static void pragma_error(const Span *span, void *scanner, ParseState *state, const char *message)
{
    (void)scanner;
    (void)message;
    reject(state, *span, "this expression is nested too deeply", NULL);
}
