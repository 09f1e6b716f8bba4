// What the parts of the front end share. A unit is parsed three times:
//   1. as it is, to find the user's files and the sites of directives in them (sites.c);
//   2. with each site overwritten by a macro that reports its expansions (directives.c);
//   3. with each macro expanding to `if (probe(clause expressions)); else`, so that Clang types the clauses and C's
//      grammar binds the statement (probes.c). This is the parse that is lowered.
// Overwriting keeps every length, so Clang's offsets are offsets in the user's text.
#ifndef GPUCC_FRONT_READER_H
#define GPUCC_FRONT_READER_H

#include "front/cursors.h"
#include "ir/build.h"
#include "ir/program.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

typedef struct {
    unsigned offset, end;
    bool is_comment;
    bool starts_line; // Only comments come before it on its logical line.
    bool is_in_directive;
} Token;

typedef struct {
    UserFile user;
    bool is_user;
    const char *clang_name;
    LIST(Token) tokens; // of a user's file
    char *rewritten;    // the text that Clang is given, if it differs
    Map macro_ends;     // from the offset of a macro's use to its end
    Map macro_end_set;
} File;

// A site, or a pragma that looks meant to be one, and the macro that overwrites it.
typedef struct {
    Site *site;
    const char *macro;
    Location text;         // of a line: what follows the word `pragma`
    const char *tokens;    // the same on one line, if it can be a macro's argument
    const char *near_miss; // the warning, if it is no site
} Marker;

// What is known of an instance until it is bound.
typedef struct {
    Instance instance;
    const Marker *marker;
    Location text;   // where the directive's text is written, if it is
    bool is_dropped; // for an error, which was reported
    bool is_bound;
} Probe;

// A macro whose body is one token or one parenthesis.
typedef struct {
    const char *name;
    bool is_system;
} Macro;

// What joins the units of a program.
typedef struct {
    Map functions, variables;    // of external linkage, by name
    Map builtins;                // by name and type
    Map implicit_functions;      // those that were called with no declaration
    Map records, records_by_tag; // the first by layout
    Map complete_records;        // from a Record to a Type with its size
    Map incomplete_uses;         // from a Record to the Types that still lack its size
    Exprs direct_calls;
    Exprs unsized_references; // to arrays whose length a later declaration may give
} Linker;

// The function that is being lowered.
typedef struct {
    Function *function;
    CXCursor cursor;
    Stmts temporaries; // declarations that the current statement needs before it
    bool has_nested_functions;
    Map nested_functions;
    Map labels; // from a label's place to its name, and the names in use
    bool is_printed;
    Map printed; // from a `for` or a _Generic to its printed text
} Scope;

typedef struct {
    Linker *linker;
    Unit *unit;
    CXIndex index;
    Strings flags;
    Map files_by_path, files_by_source;
    LIST(File *) user_files;
    LIST(Marker *) markers;
    LIST(Probe *) probes;
    Probe *next_routine;          // waits for its function
    LIST(Probe *) open_routines;  // wait for their ends
    LIST(Operand) bracketed;      // what has been declared inside those
    LIST(Location) nested_bodies; // of GNU's nested functions, which are blanked out

    // These belong to the current parse.
    CXTranslationUnit parse;
    Map files_by_handle;
    Cursors declarations; // at file scope
    Map constant_macros;  // from the place of a body's first token to its Macro
    Map macro_aliases;    // from a macro's name to the one word of its body
    Map typedefs;         // at file scope, by name
    Map types, fields, symbols, variable_typedefs;
    Map broken_functions;  // to Clang's message
    Cursors unlowered;     // definitions in system headers that are referred to
    Scope *scope;          // NULL in the initialiser of a variable with static storage
    Location clause_place; // of everything in the clause expression that is being lowered
    unsigned depth;
} Reader;

// files.c
// Replaces the current parse. False, after an error, if Clang gave none.
bool parse_unit(Reader *reader, const char *prelude, unsigned options);
File *file_of(Reader *reader, CXFile handle);
File *file_at(const Reader *reader, Location where);
void read_tokens(Reader *reader, File *file, CXFile handle);
// The index of the first token that starts at `offset` or later.
size_t token_index(const File *file, unsigned offset);
bool token_is(const File *file, size_t index, const char *spelling);
// The first token from `index` on, or the last before `index`, that is no comment or directive; or the count.
size_t next_code_token(const File *file, size_t index);
size_t previous_code_token(const File *file, size_t index);
// The index of the bracket that closes the one at `index`; or the count.
size_t closing_token(const File *file, size_t index);
// Reads the declarations and macros of the current parse.
void index_parse(Reader *reader);
// The token or the outermost use of a macro at this place.
Location expansion_at(Reader *reader, CXSourceLocation place);
Location whole_use(const Reader *reader, Location start);
// A node's text, with any macro at its ends in full; and the same, but narrowed if it lies in a macro's arguments.
Location outer_location(Reader *reader, CXCursor cursor);
Location location_of(Reader *reader, CXCursor cursor);
Location name_location(Reader *reader, CXCursor declaration);

// sites.c
void find_sites(Reader *reader);
// Overwrites the text with `start`, then blanks. Line ends stay.
void overwrite(File *file, Location where, const char *start);

// directives.c
bool find_instances(Reader *reader);
Location snippet_location(const Probe *probe, unsigned offset, size_t length);
// The C expressions of a directive, in the order in which the probe passes them.
typedef LIST(Snippet) Snippets;
Snippets directive_snippets(const Directive *directive);
bool names_function(const Clause *clause);

// probes.c
const char *probe_prelude(const Reader *reader);
bool takes_statement(const Directive *directive);
bool may_stand_at_file_scope(const Directive *directive);
// NULL unless this `if` statement is a probe.
Stmt *lower_probe(Reader *reader, CXCursor statement, bool is_in_block);
// The probe that this declaration stands for, or NULL. A directive that may stand at file scope has such a one.
Probe *declared_probe(const Reader *reader, CXCursor declaration);
// Reads its clauses. Gives the statement that it is in a function, if any.
Stmt *lower_declared_probe(Reader *reader, Probe *probe, CXCursor declaration);
void finish_constructs(Reader *reader);

// routines.c
// For each declaration at file scope, in order. One of the three is not NULL, or all are for a typedef.
void note_declaration(Reader *reader, Probe *probe, Function *function, Var *variable);
// Once all is lowered: gives each function that a directive lists a `routine` construct, and binds names.
void finish_routines(Reader *reader);

// clang_errors.c
// Reports and drops faulty directives, and hides nested functions. True if the unit is to be parsed again.
bool repair_parse(Reader *reader);
// Notes the functions that cannot be lowered. False if any error matters, which is reported.
bool report_clang_errors(Reader *reader);

// types.c
// Variable-length arrays get no extents here.
const Type *lower_type(Reader *reader, CXType type);
// Takes off one typedef or other spelling; the type itself if it has none.
CXType desugared(CXType type);
const Field *field_of(Reader *reader, CXCursor declaration);
typedef LIST(const Field *) Fields;
// The anonymous members that lead to a field, and the field. Empty if it is not in the record.
Fields path_to_field(const Record *record, const Field *field);
const Type *qualified(const Type *type, bool is_const, bool is_volatile);

// extents.c
bool is_variably_modified(const Type *type);
// Completes the type of a conversion that Clang made for a store into `target`.
Expr *with_extents_of(const Type *target, Expr *value);
// The type of a variable, parameter or typedef. Its extents' declarations are added to `out`.
const Type *declared_type(Reader *reader, CXCursor declaration, Stmts *out);
Expr *lower_cast(Reader *reader, CXCursor cursor);
Expr *lower_size_query(Reader *reader, CXCursor cursor);

// symbols.c
Function *function_of(Reader *reader, CXCursor declaration);
Var *variable_of(Reader *reader, CXCursor declaration);
void lower_local_declaration(Reader *reader, CXCursor declaration, Stmts *out);
void lower_unit(Reader *reader);

// expressions.c
Expr *lower_expression(Reader *reader, CXCursor cursor);
// The type of an expression that is no array or function.
const Type *value_type(Reader *reader, CXCursor cursor);
// Stands for a node that is not understood. What it names counts as having its address taken.
Expr *opaque_expression(Reader *reader, CXCursor cursor, const char *description);
Var *new_temporary(Reader *reader, const char *name, const Type *type);
bool has_effects(Expr *expr);

// constants.c
Expr *lower_literal(Reader *reader, CXCursor cursor);
Expr *lower_string(Reader *reader, CXCursor cursor);
// The array's characters one by one.
Expr *string_initializer(CXCursor literal, const Type *type);
Expr *make_real(const Type *type, double value);
// Clang's value for the cursor, whatever its operands; or NULL.
Expr *evaluated(Reader *reader, CXCursor cursor);
// One constant if `lowered` is arithmetic on constants alone; else `lowered`.
Expr *folded(Reader *reader, CXCursor cursor, Expr *lowered);
// The same, with a name, if the literal or parenthesis is the whole body of a macro.
Expr *named_after_macro(Reader *reader, CXCursor cursor, Expr *lowered);

// calls.c
Expr *lower_call(Reader *reader, CXCursor cursor);
// Fits the calls that were made without a prototype to the definitions, once all files are read.
void convert_arguments(const Linker *linker);

// initializers.c
Expr *lower_initializer(Reader *reader, CXCursor cursor, const Type *type);

// statements.c
Stmt *lower_block(Reader *reader, CXCursor cursor);
// The statement that a directive stands before.
Stmt *lower_bound_statement(Reader *reader, CXCursor cursor);

// printed.c
typedef struct {
    bool is_known, has_start, has_condition, has_step;
} ForParts;
ForParts printed_for_parts(Reader *reader, CXCursor loop);
// The association that a _Generic selects, counted from 1; or 0 if that cannot be told.
size_t printed_generic_choice(Reader *reader, CXCursor selection, CXType controlling);

// placement.c
// The branch or body that a statement ends with, or NULL.
const Stmt *final_statement(const Stmt *statement);
// Sets `is_spelled` and the comments throughout a function.
void place_function(const Reader *reader, Function *function, Location whole);

#endif
