// What the parts of the printer share. It spells CUDA, and C where `is_host` or `library` says so.
// Text that they return may hold the writer's marks.
#ifndef GPUCC_EMIT_PRINTER_H
#define GPUCC_EMIT_PRINTER_H

#include "emit/writer.h"
#include "ir/program.h"
#include "support/map.h"

// All that a module's functions need, each before its users.
typedef struct {
    Functions functions;
    Functions prototypes;       // defined later, as in recursion, or in another object
    Exprs named_constants;      // one use of each
    Vars constants;             // VAR_CONSTANT
    LIST(const Type *) records; // all that are named
    LIST(const Type *) defined_records;
    Map is_addressed; // constants that need storage
    Map words;        // what builtins, symbols and library calls are spelt with
    Map spellings;    // of variables, fields and functions, which may hide a record's name
} Inventory;

typedef struct Library Library;

typedef struct {
    bool is_host;        // Spell C for the user's own file.
    Library *library;    // Spell OpenCL C, with these snippets.
    const Map *programs; // Spell launchers alone, with these initialisers in the place of their kernels.
    Inventory inventory;
    Map names;        // of Vars, Functions, Records, Fields and named constants
    Map module_names; // those that are taken in the namespace
    Map name_counts;  // how many things there wanted each name

    // About the function that is being printed:
    const Function *function;
    Map visible;   // names that a new local may not take
    Strings scope; // the locals among them, innermost last
    Map is_read;   // Vars
    Map is_target; // labels
    const Type *switch_type;
    const char *storage;  // in OpenCL C, what comes before its result
    Strings local_arrays; // the declarations that its snippets need
    Writer *out;
} Printer;

static inline bool spells_c(const Printer *printer)
{
    return printer->is_host || printer->library;
}

enum { PRECEDENCE_COMMA = 1, PRECEDENCE_ASSIGN, PRECEDENCE_CONDITIONAL, PRECEDENCE_UNARY = 14, PRECEDENCE_POSTFIX };

typedef struct {
    const char *text;
    const Type *type; // as C++ sees the text: a comparison is a bool, and a dropped conversion has not happened
    int precedence;
    Operator op; // the outermost one, if it is binary
} Spelling;

// cuda.c
// Each kernel has its own copies of its callees. One that comes out like an earlier one gets that one's name.
bool repeats_another(Printer *printer, const Function *function, Map *by_text);
const char *print_launchers(const Module *module, const Map *programs);

// opencl_library.c
Library *open_library(const char *text);
// These bring in the snippets that they name. Any other name is OpenCL's own.
const char *library_name(const Printer *printer, const char *name);
const char *library_type(const Printer *printer, const Type *type);
const char *spell_library_call(Printer *printer, const Expr *call);
void write_new_snippets(Printer *printer);

// opencl_words.c
bool is_opencl_keyword(const char *name);
bool is_opencl_function(const char *name);

// cuda_inventory.c
Inventory take_inventory(const Module *module);
// Equal for uses of one named constant. NULL if the expression is to be printed without a definition of its own.
const void *constant_key(const Expr *expr);

// cuda_names.c
void name_module(Printer *printer);
void begin_function_names(Printer *printer, const Function *function);
const char *name_local(Printer *printer, const Var *variable);
void end_scope(Printer *printer, size_t outer_count);
const char *variable_name(const Printer *printer, const Var *variable);
const char *function_name(const Printer *printer, const Function *function);
const char *field_name(const Printer *printer, const Field *field);
const char *label_name(const Printer *printer, const char *label);
// With `struct` or `union` if something hides the bare name.
const char *record_name(const Printer *printer, const Record *record);

// cuda_types.c
const char *spell_declaration(const Printer *printer, const Type *type, const char *name);
const char *declaration_in(const Printer *printer, const char *space, const Type *type, const char *name);
const char *spell_type(const Printer *printer, const Type *type);
// C++ tells long from long long, and char from signed char. The outermost qualifiers do not count.
bool same_cxx_type(const Type *a, const Type *b);
bool pointer_converts_silently(const Type *to, const Type *from);
bool is_long_long(const Type *type);
const char *space_keyword(AddressSpace space);
// Whether only its bytes are printed, as the device has no such type.
bool is_opaque_type(const Printer *printer, const Type *type);

// cuda_records.c
void write_records(Printer *printer);

// cuda_literals.c
// NULL if the constant is to be spelt by its value.
const char *constant_name(const Printer *printer, const Expr *constant);
Spelling spell_value(const Printer *printer, const Expr *constant);
const char *spell_initializer(Printer *printer, const Type *type, Expr *value);

// cuda_conversions.c
typedef enum {
    CONVERT_BY_ASSIGNMENT, // The context converts as `=` does.
    CONVERT_IN_BRACES,     // the same, but it does not narrow
    CONVERT_EXACTLY        // Overloads and templates look at the type.
} Conversion;
Spelling spell_as(Printer *printer, const Type *type, Expr *expr, Conversion conversion);
Spelling spell_cast(Printer *printer, Expr *cast);
Spelling cast_to(const Printer *printer, const Type *type, Spelling operand);
// Two operands that C++ brings to the type that C does.
void spell_balanced(Printer *printer, Expr *left, Expr *right, Spelling spellings[2]);
// The right side of `+=` and kin, whose left side has that type.
Spelling spell_beside(Printer *printer, const Type *other, Expr *expr);
// An operand that C++ promotes as C does.
Spelling spell_promoted(Printer *printer, Expr *expr);
// A subscript or shift count, of which only the value matters.
Spelling spell_count(Printer *printer, Expr *expr);
Spelling spell_truth(Printer *printer, Expr *expr);
Spelling without_volatile(const Printer *printer, Spelling object);

// cuda_expressions.c
Spelling spell_expression(Printer *printer, Expr *expr);
// The text, in parentheses if it binds less tightly than that.
const char *at_precedence(Spelling spelling, int precedence);
// For its effects alone.
const char *spell_discarded(Printer *printer, Expr *expr);

// cuda_origins.c: the user's text that printed lines stand for
Location function_origin(const Function *function);
Location statement_origin(const Function *function, Stmt *stmt);

// cuda_statements.c
void write_statements(Printer *printer, Stmts statements);
void write_function(Printer *printer, const Function *function);
void write_prototype(Printer *printer, const Function *function);

#endif
