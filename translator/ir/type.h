// C's types, with the host's layout. Typedefs are resolved, and an enum is its integer type.
#ifndef GPUCC_IR_TYPE_H
#define GPUCC_IR_TYPE_H

#include "support/source.h"

typedef struct Type Type;
typedef struct Var Var;

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_COMPLEX,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_FUNCTION,
    TYPE_RUNTIME,  // from our own headers: `name`, or `name<element>`
    TYPE_HOST_ONLY // long double, vectors, _Atomic, va_list: `name` says which
} TypeKind;

// The memory that a pointer leads to, in OpenCL C. One that is unknown is taken to be global.
typedef enum { SPACE_UNKNOWN, SPACE_GLOBAL, SPACE_PRIVATE, SPACE_LOCAL, SPACE_CONSTANT } AddressSpace;

typedef struct {
    const char *name; // An anonymous member is given one, and accesses spell it out.
    const Type *type;
    long long bit_offset;
    int bit_width; // 0 unless it is a bit-field
} Field;

// One for each struct or union in the whole program. Without a size in its Type, it is incomplete.
typedef struct {
    const char *name; // its tag, else its typedef's name, else NULL
    bool is_union, is_typedef_name;
    LIST(const Field *) fields;
} Record;

struct Type {
    TypeKind kind;
    const char *name;      // of a scalar: "unsigned char", or a standard typedef such as "size_t" or "uint8_t"
    long long size, align; // The size is 0 if it is unknown or varies.
    bool is_signed, is_const, is_volatile;
    const Type *element; // of a pointer, array or complex; a function's result
    long long length;    // of an array; -1 if it is unknown or varies
    Var *extent;         // holds the length of a variable-length array
    const Record *record;
    LIST(const Type *) parameters;
    bool is_variadic;
    bool is_space_inferred;
    AddressSpace space; // of a pointer
};

extern const Type void_type, bool_type, char_type, int_type, unsigned_type, long_long_type, double_type, size_type;

const Type *pointer_to(const Type *element);
const Type *array_of(const Type *element, long long length);
const Type *runtime_type(const char *name, const Type *argument);
const Type *with_const(const Type *type, bool is_const);
// An array's pointer type; any other type itself.
const Type *decayed(const Type *type);
// What is left when all array dimensions are taken off.
const Type *innermost_element(const Type *type);

bool is_integer(const Type *type); // _Bool too
bool is_arithmetic(const Type *type);
bool is_scalar(const Type *type);
bool holds_pointers(const Type *type); // to data: it is one, or has one among its elements or fields
// Equal apart from qualifiers and spelling.
bool same_type(const Type *a, const Type *b);
// C's usual arithmetic conversions.
const Type *common_type(const Type *a, const Type *b);

#endif
