/* Shorthands for the host C that gpu-cc generates. Like gpucc.h, it keeps to C89 with GNU extensions. */
#ifndef GPUCC_HOST_H
#define GPUCC_HOST_H
#pragma GCC system_header

#include <gpucc.h>

/* Unlike a static function, this kind may be called from the user's own inline functions. */
#define GPUCC_INLINE extern __inline__ __attribute__((__gnu_inline__, __always_inline__))

/* ---- Declarations that act when their scope ends ---- */

#define GPUCC_ENTER const int gpucc_entered __attribute__((__cleanup__(gpucc_leave), __unused__)) = gpucc_enter()
#define GPUCC_LOCAL(guard, variable)                                                                     \
    __extension__ const gpucc_local guard __attribute__((__cleanup__(gpucc_local_ends), __unused__)) = { \
        gpucc_address((gpucc_size) & variable), sizeof variable}
#define GPUCC_SCOPE(scope) gpucc_scope *scope __attribute__((__cleanup__(gpucc_close), __unused__))

/* Evaluates an expression where C89 allows only a declaration. */
#define GPUCC_DO(name, expression) const int name __attribute__((__unused__)) = (expression, 0)

/* Names the macro for one use of a directive that the preprocessor reaches through a macro, or more than once. If the
 * C compiler counts the uses otherwise than gpu-cc did, there is no such macro and the build fails. */
#define GPUCC_DIRECTIVE(site) GPUCC_EXPAND_USE(site, __COUNTER__)
#define GPUCC_EXPAND_USE(site, use) GPUCC_PASTE_USE(site, use)
#define GPUCC_PASTE_USE(site, use) GPUCC_DIRECTIVE_##site##_USE_##use

#ifdef GPUCC_IGNORE_REGISTER
#define register
#endif

/* ---- Addresses ---- */

/* GCC warns when a pointer to memory that is not yet initialised is passed as const. This hides where it points. */
GPUCC_INLINE const volatile void *gpucc_address(gpucc_size address)
{
    __asm__("" : "+r"(address));
    return (const volatile void *)address;
}

#define gpucc_host_access(pointer, how, first, end) \
    gpucc_host_access(gpucc_address((gpucc_size)(pointer)), how, first, end)
#define gpucc_host_access_object(pointer, how) gpucc_host_access_object(gpucc_address((gpucc_size)(pointer)), how)
#define gpucc_host_reads(file, line, pointer, first, end) \
    gpucc_host_reads(file, line, gpucc_address((gpucc_size)(pointer)), first, end)
#define gpucc_host_frees(pointer) gpucc_host_frees(gpucc_address((gpucc_size)(pointer)))
#define gpucc_section(scope, clause, name, pointer, first, count, element_size) \
    gpucc_section(scope, clause, name, gpucc_address((gpucc_size)(pointer)), first, count, element_size)
#define gpucc_section_object(scope, clause, name, pointer) \
    gpucc_section_object(scope, clause, name, gpucc_address((gpucc_size)(pointer)))

/* ---- Sections of arrays with several dimensions ---- */

/* The bytes from a section's first element to its last, and how many of them belong to it. */
typedef struct {
    gpucc_index first, span, used, element_size;
} gpucc_hull;

GPUCC_INLINE gpucc_hull gpucc_columns(gpucc_index first, gpucc_index count, gpucc_index element_size)
{
    gpucc_hull hull;
    hull.first = first * element_size;
    hull.span = hull.used = count * element_size;
    hull.element_size = element_size;
    return hull;
}

GPUCC_INLINE gpucc_hull gpucc_rows(gpucc_index first, gpucc_index count, gpucc_index row_size, gpucc_hull hull)
{
    hull.first += first * row_size;
    if (hull.span > 0)
        hull.span = count > 0 ? hull.span + (count - 1) * row_size : count * row_size;
    hull.used *= count;
    return hull;
}

/* A clause's promise does not cover the gaps between the rows, so a section with gaps is copied both ways. */
GPUCC_INLINE void gpucc_section_hull(gpucc_scope *scope, gpucc_clause clause, const char *name, gpucc_size address,
                                     gpucc_hull hull)
{
    if (hull.used != hull.span && clause & GPUCC_SEPARATE)
        clause =
            (gpucc_clause)(clause % GPUCC_SEPARATE == GPUCC_COPYOUT ? clause - GPUCC_COPYOUT + GPUCC_COPY : clause);
    else if (hull.used != hull.span && clause != GPUCC_PRESENT)
        clause = GPUCC_COPY;
    gpucc_section(scope, clause, name, address, hull.first / hull.element_size, hull.span / hull.element_size,
                  (gpucc_size)hull.element_size);
}
#define gpucc_section_hull(scope, clause, name, pointer, hull) \
    gpucc_section_hull(scope, clause, name, (gpucc_size)(pointer), hull)

/* ---- Arithmetic on extents, as in gpucc_integers.h. Dividing by 0 gives 0. ---- */

GPUCC_INLINE gpucc_index gpucc_min(gpucc_index a, gpucc_index b)
{
    return b < a ? b : a;
}

GPUCC_INLINE gpucc_index gpucc_max(gpucc_index a, gpucc_index b)
{
    return b > a ? b : a;
}

GPUCC_INLINE gpucc_index gpucc_div(gpucc_index a, gpucc_index b)
{
    if (b == -1) /* The least value divided by -1 would trap. */
        return (gpucc_index)(0 - (gpucc_size)a);
    return b == 0 ? 0 : a / b;
}

GPUCC_INLINE gpucc_index gpucc_mod(gpucc_index a, gpucc_index b)
{
    return b == 0 || b == -1 ? 0 : a % b;
}

GPUCC_INLINE gpucc_index gpucc_floor_div(gpucc_index a, gpucc_index b)
{
    return gpucc_div(a, b) - (gpucc_mod(a, b) != 0 && (a < 0) != (b < 0));
}

GPUCC_INLINE gpucc_index gpucc_ceil_div(gpucc_index a, gpucc_index b)
{
    return gpucc_div(a, b) + (gpucc_mod(a, b) != 0 && (a < 0) == (b < 0));
}

#endif
