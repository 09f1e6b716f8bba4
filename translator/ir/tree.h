// The typed tree. It keeps the user's structure, names and comments, with a location on each node, and spells out
// every conversion. Host code lowers to it too, where what is not understood is an opaque node.
#ifndef GPUCC_IR_TREE_H
#define GPUCC_IR_TREE_H

#include "ir/type.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Function Function;
typedef struct Construct Construct;
typedef struct Unit Unit;

typedef LIST(Expr *) Exprs;
typedef LIST(Stmt *) Stmts;
typedef LIST(Var *) Vars;
typedef LIST(Function *) Functions;

typedef enum {
    VAR_LOCAL, // parameters too
    VAR_STATIC_LOCAL,
    VAR_GLOBAL,  // one Var for the whole program if its linkage is external
    VAR_CONSTANT // in device code: a named constant, or a table that never changes, printed once with its `value`
} VarKind;

// Variables are told apart by address. The printer makes their names distinct.
struct Var {
    VarKind kind;
    const char *name;
    const Type *type; // A parameter's is decayed.
    Location where;
    Expr *value;                // the initialiser of a variable with static storage, if it is in sight
    const Type *declared_array; // of a parameter that was written as an array with a length
    Unit *unit;                 // for a global: a file at whose end its name means this variable
    bool is_external;           // Other files may name it.
    bool is_address_taken;      // anywhere, by `&` or by an array's decay other than to be subscripted
    bool is_register, is_restrict, is_shared;
    bool is_extent;            // the length of a dimension of a variable-length array
    bool is_on_host;           // of a constant: only host functions use it
    const char *host_spelling; // for the extent of a variable-length array: host C for its value
    Function *address_of;      // for a global of our own: it holds the host address of this function
};

// Spelling and precedence; a higher one binds tighter.
#define BINARY_OPERATORS(X)    \
    X(MULTIPLY, "*", 13)       \
    X(DIVIDE, "/", 13)         \
    X(REMAINDER, "%", 13)      \
    X(ADD, "+", 12)            \
    X(SUBTRACT, "-", 12)       \
    X(SHIFT_LEFT, "<<", 11)    \
    X(SHIFT_RIGHT, ">>", 11)   \
    X(LESS, "<", 10)           \
    X(GREATER, ">", 10)        \
    X(LESS_EQUAL, "<=", 10)    \
    X(GREATER_EQUAL, ">=", 10) \
    X(EQUAL, "==", 9)          \
    X(NOT_EQUAL, "!=", 9)      \
    X(BIT_AND, "&", 8)         \
    X(BIT_XOR, "^", 7)         \
    X(BIT_OR, "|", 6)          \
    X(AND, "&&", 5)            \
    X(OR, "||", 4)             \
    X(COMMA, ",", 1)

#define X(name, spelling, precedence) OP_##name,
typedef enum { OP_NONE, BINARY_OPERATORS(X) OP_NEGATE, OP_NOT, OP_COMPLEMENT, OP_REAL, OP_IMAGINARY } Operator;
#undef X

typedef enum {
    EXPR_INTEGER,
    EXPR_FLOAT,  // of a complex type, it is imaginary
    EXPR_STRING, // of array type
    EXPR_VARIABLE,
    EXPR_FUNCTION, // a function's address; of pointer type
    EXPR_SYMBOL,   // a name from CUDA's or our headers, such as threadIdx.x
    EXPR_UNARY,
    EXPR_BINARY,
    EXPR_ASSIGN,
    EXPR_CONDITIONAL,
    EXPR_CAST, // also an array's decay, and 0 as a null pointer
    EXPR_ADDRESS,
    EXPR_DEREFERENCE,
    EXPR_INDEX,  // The base comes first, and is a pointer: an array is decayed by a cast.
    EXPR_MEMBER, // `p->x` is the member of a dereference.
    EXPR_CALL,
    EXPR_BUILTIN, // a call to a function or macro of CUDA's or our headers
    EXPR_INITIALIZER,
    EXPR_COMPOUND_LITERAL,
    EXPR_STATEMENTS, // GNU's ({ ... })
    EXPR_LAMBDA,     // of a function type; its statements start with a declaration for each parameter
    EXPR_OPAQUE      // may do anything
} ExprKind;

typedef enum { ASSIGN_PLAIN, ASSIGN_PREFIX, ASSIGN_POSTFIX } AssignForm;

// One element or field of an initialiser. They are in order, each at most once, with all braces; the rest are zero.
typedef struct {
    long long index;
    const Field *field;
    Expr *value;
} InitialValue;

struct Expr {
    ExprKind kind;
    const Type *type;
    Location where; // In a macro's body, the whole use of the macro.
    union {
        struct {
            long long integer; // sign- or zero-extended from its type
            double real;
            const char *spelling; // as the user wrote it, such as 0x10u or 'a'; or NULL
            const char *name;     // of the enumerator or macro that stands for exactly this value; or NULL
            bool is_system_name;  // The name comes from a system header.
        } constant;
        struct {
            const char *bytes;
            size_t size; // without the final NUL
        } string;
        Var *variable;
        Function *function;
        const char *symbol;
        struct { // unary operators, casts, &, * and compound literals
            Operator op;
            Expr *operand;
            bool is_implicit;
        } unary;
        struct { // binary operators and subscripts
            Operator op;
            Expr *left, *right;
        } binary;
        struct { // `=` has OP_NONE; `++` is `+= 1` with another form
            Operator op;
            AssignForm form;
            Expr *target, *value; // For `+=` and kin, the value has the type that the arithmetic is done in.
        } assign;
        struct {
            Expr *condition, *then, *otherwise;
        } conditional;
        struct {
            Expr *object;
            const Field *field;
        } member;
        struct {
            Expr *callee;     // EXPR_FUNCTION if the call is direct; NULL for a builtin
            const char *name; // of a builtin; `name<>` is a template, of the element type of its result
            Exprs arguments;
        } call;
        LIST(InitialValue) initializer;
        Stmt *statements;
        const char *opaque; // what it is, for a message: "inline assembly"
    };
};

typedef enum {
    STMT_BLOCK, // also the empty statement
    STMT_EXPRESSION,
    STMT_DECLARATION, // of one local variable; the extents of its type are declared before it
    STMT_IF,
    STMT_FOR,
    STMT_WHILE,
    STMT_DO,
    STMT_SWITCH,
    STMT_CASE,  // a label that stands alone in its block; `default` has no value
    STMT_LABEL, // likewise
    STMT_GOTO,
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,
    STMT_CONSTRUCT // a directive, with its statement if it has one
} StmtKind;

struct Stmt {
    StmtKind kind;
    Location where;  // with the final semicolon
    bool is_spelled; // Text put before and after `where` lands before and after this statement alone, once.
    const char *comment, *trailing_comment; // without their delimiters; lines end in \n but for the last
    union {
        Stmts block;
        Expr *expression; // also what is returned, or NULL
        struct {
            Var *variable;
            Expr *value;
        } declaration;
        struct {
            Expr *condition;
            Stmt *then, *otherwise;
        } branch;
        struct {         // the loops and switch; all but the body may be absent
            Stmts start; // declarations, or an expression
            Expr *condition, *step;
            Stmt *body;
            int unroll;                 // -1 for all the way
            const Construct *directive; // in device code: the `loop` that stood before it, or that collapses it
        } loop;
        struct {
            Expr *first, *last; // `last` is for GNU's ranges
        } match;
        const char *label; // interned
        struct {
            Construct *construct;
            Stmt *body;
        } construct;
    };
};

typedef enum {
    FUNCTION_USER,
    FUNCTION_KERNEL,
    FUNCTION_LAUNCHER,
    FUNCTION_HOST_HELPER,
    FUNCTION_ROUTINE // the entry that other objects call, named with ROUTINE_PREFIX; they have it without a body
} FunctionKind;

#define ROUTINE_PREFIX "gpucc_routine_"

// One for the whole program if its linkage is external.
struct Function {
    FunctionKind kind;
    const char *name;
    const Type *type;
    Location where;
    const char *comment;
    Vars parameters;
    Stmt *body; // a block; NULL if it is not in sight, or lies in a system header and is a known library function
    Unit *unit; // a file at whose end its name means this function
    bool is_external, is_address_taken, is_noreturn;
    bool is_system; // declared in a system header, implicitly, or as a compiler builtin
    bool is_routine;
    Function *on_device; // what kernels call in its place, or NULL
    bool is_combiner;    // A reduction clause names it, so it is associative.
    bool is_inlined;     // in OpenCL C: its arrays stay in registers only if the device's compiler inlines it
    int launch_bound;    // of a kernel: its most threads in a block, or 0
};

const char *operator_spelling(Operator op);
bool is_comparison(Operator op);

#endif
