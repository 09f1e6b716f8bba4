// The table is written in families of functions that behave alike, and is indexed on first use. What it leaves out is
// opaque: all that synchronises threads, jumps, ends the program, keeps a pointer or calls code that it is not given.
#include "ir/library.h"

#include <string.h>

#include "support/arena.h"
#include "support/map.h"
#include "support/text.h"

typedef enum { HOST_ALONE, SAME_NAME, OUR_VERSION } OnDevice; // Our version of strlen is gpucc_strlen.
typedef enum { ONE_FORM, FLOAT_FORMS, INTEGER_FORMS } Forms;  // sin, sinf and sinl; clz, clzl and clzll

typedef struct {
    const char *names;
    OnDevice on_device;
    Forms forms;
    LibraryFunction effects;
} Family;

#define PURE(...) {.kind = LIBRARY_PURE, .arguments = __VA_ARGS__}
#define OUTPUT(...) {.kind = LIBRARY_OUTPUT, .arguments = __VA_ARGS__}
#define STATEFUL(...) {.kind = LIBRARY_STATEFUL, .arguments = __VA_ARGS__}
#define CLOCK(...) STATEFUL(__VA_ARGS__, .reads_clock = true)
#define ONE_ELEMENT .is_one_element = true, .is_exact = true

static const Family families[] = {
    // math.h and complex.h
    {"acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim "
     "floor fma fmax fmin fmod hypot ilogb j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint "
     "lround nearbyint nextafter pow remainder rint round scalbln scalbn sin sinh sqrt tan tanh tgamma trunc y0 y1 yn",
     SAME_NAME, FLOAT_FORMS, PURE("-*")},
    {"frexp modf", SAME_NAME, FLOAT_FORMS, PURE("-w", ONE_ELEMENT)},
    {"remquo", SAME_NAME, FLOAT_FORMS, PURE("--w", ONE_ELEMENT)},
    {"sincos", SAME_NAME, FLOAT_FORMS, PURE("-ww", ONE_ELEMENT)},
    {"nan", SAME_NAME, FLOAT_FORMS, PURE("r")},
    {"nexttoward", HOST_ALONE, FLOAT_FORMS, PURE("-*")},
    {"isnan isinf isfinite signbit", SAME_NAME, ONE_FORM, PURE("-")},
    {"isinf_sign fpclassify isnormal", OUR_VERSION, ONE_FORM, PURE("-*")},
    {"isgreater isgreaterequal isless islessequal islessgreater isunordered", HOST_ALONE, ONE_FORM, PURE("--")},
    {"cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog conj cpow cproj creal csin csinh "
     "csqrt ctan ctanh",
     OUR_VERSION, FLOAT_FORMS, PURE("-*")},

    // Integers and characters
    {"abs labs llabs", SAME_NAME, ONE_FORM, PURE("-")},
    {"popcount clz ctz ffs parity", OUR_VERSION, INTEGER_FORMS, PURE("-")},
    {"bswap16 bswap32 bswap64", OUR_VERSION, ONE_FORM, PURE("-")},
    {"isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower toupper",
     OUR_VERSION, ONE_FORM, PURE("-")},
    {"div ldiv lldiv imaxabs htonl htons ntohl ntohs difftime prefetch", HOST_ALONE, ONE_FORM, PURE("-*")},

    // string.h
    {"memcpy", SAME_NAME, ONE_FORM, PURE("wr-", .size_argument = 3, .is_exact = true, .result_argument = 1)},
    {"memmove", OUR_VERSION, ONE_FORM, PURE("wr-", .size_argument = 3, .is_exact = true, .result_argument = 1)},
    {"memset", SAME_NAME, ONE_FORM, PURE("w--", .size_argument = 3, .is_exact = true, .result_argument = 1)},
    {"bzero", HOST_ALONE, ONE_FORM, PURE("w-", .size_argument = 2, .is_exact = true)},
    {"memcmp strncmp strncasecmp", OUR_VERSION, ONE_FORM, PURE("rr-", .size_argument = 3)},
    {"memchr", OUR_VERSION, ONE_FORM, PURE("r--", .size_argument = 3, .result_argument = 1)},
    {"strlen", OUR_VERSION, ONE_FORM, PURE("r")},
    {"strnlen", OUR_VERSION, ONE_FORM, PURE("r-", .size_argument = 2)},
    {"strcmp strcasecmp strspn strcspn", OUR_VERSION, ONE_FORM, PURE("rr")},
    {"strchr strrchr", OUR_VERSION, ONE_FORM, PURE("r-", .result_argument = 1)},
    {"strstr strpbrk", OUR_VERSION, ONE_FORM, PURE("rr", .result_argument = 1)},
    {"strcpy", OUR_VERSION, ONE_FORM, PURE("wr", .result_argument = 1)},
    {"strncpy", OUR_VERSION, ONE_FORM, PURE("wr-", .size_argument = 3, .result_argument = 1)},
    {"strcat", OUR_VERSION, ONE_FORM, PURE("ur", .result_argument = 1)},
    {"strncat", OUR_VERSION, ONE_FORM, PURE("ur-", .result_argument = 1)},
    {"strdup", HOST_ALONE, ONE_FORM, STATEFUL("r")},
    {"strndup", HOST_ALONE, ONE_FORM, STATEFUL("r-", .size_argument = 2)},
    {"strerror", HOST_ALONE, ONE_FORM, STATEFUL("-")},

    // stdlib.h
    {"qsort", OUR_VERSION, ONE_FORM, PURE("u--c", .size_argument = 3, .count_argument = 2)},
    {"bsearch", OUR_VERSION, ONE_FORM, PURE("rr--c", .result_argument = 2)},
    {"atoi atol", OUR_VERSION, ONE_FORM, PURE("r")},
    {"atoll atof", HOST_ALONE, ONE_FORM, PURE("r")},
    {"strtol strtoll strtoul strtoull strtod strtof strtold", HOST_ALONE, ONE_FORM, PURE("rw-")},
    {"malloc calloc aligned_alloc alloca rand srand random srandom drand48 lrand48 mrand48 srand48", HOST_ALONE,
     ONE_FORM, STATEFUL("-*")},
    {"rand_r", HOST_ALONE, ONE_FORM, STATEFUL("u", ONE_ELEMENT)},
    {"posix_memalign", HOST_ALONE, ONE_FORM, STATEFUL("w--", .is_one_element = true)},
    {"free", HOST_ALONE, ONE_FORM, STATEFUL("f")},
    {"getenv", HOST_ALONE, ONE_FORM, STATEFUL("r")},

    // stdio.h. A stream is the library's own memory.
    {"printf", HOST_ALONE, ONE_FORM, OUTPUT("rp*")},
    {"fprintf dprintf", HOST_ALONE, ONE_FORM, OUTPUT("-rp*")},
    {"puts perror", HOST_ALONE, ONE_FORM, OUTPUT("r")},
    {"fputs", HOST_ALONE, ONE_FORM, OUTPUT("r-")},
    {"putchar fputc putc fflush", HOST_ALONE, ONE_FORM, OUTPUT("-*")},
    {"sprintf", HOST_ALONE, ONE_FORM, PURE("wrp*")},
    {"snprintf", HOST_ALONE, ONE_FORM, PURE("w-rp*")},
    {"sscanf", HOST_ALONE, ONE_FORM, PURE("rrw*")},
    {"scanf", HOST_ALONE, ONE_FORM, STATEFUL("rw*")},
    {"fscanf", HOST_ALONE, ONE_FORM, STATEFUL("-rw*")},
    {"fopen rename", HOST_ALONE, ONE_FORM, STATEFUL("rr")},
    {"remove unlink", HOST_ALONE, ONE_FORM, STATEFUL("r")},
    {"fclose feof ferror clearerr fileno fgetc getc getchar ungetc fseek ftell rewind", HOST_ALONE, ONE_FORM,
     STATEFUL("-*")},
    {"fgets", HOST_ALONE, ONE_FORM, STATEFUL("w--", .size_argument = 2, .result_argument = 1)},
    {"fread", HOST_ALONE, ONE_FORM, STATEFUL("w---", .size_argument = 2, .count_argument = 3)},
    {"fwrite", HOST_ALONE, ONE_FORM, STATEFUL("r---", .size_argument = 2, .count_argument = 3)},

    // time.h, POSIX, OpenMP and OpenACC
    {"clock omp_get_wtime", HOST_ALONE, ONE_FORM, CLOCK("-*")},
    {"omp_get_wtick omp_get_thread_num omp_get_num_threads omp_get_max_threads omp_get_num_procs omp_set_num_threads "
     "omp_in_parallel omp_get_team_num omp_get_num_teams omp_get_num_devices omp_is_initial_device acc_on_device "
     "acc_wait acc_wait_all acc_async_test acc_async_test_all",
     HOST_ALONE, ONE_FORM, STATEFUL("-*")},
    {"time", HOST_ALONE, ONE_FORM, CLOCK("w", .is_one_element = true)},
    {"timespec_get", HOST_ALONE, ONE_FORM, CLOCK("w-", .is_one_element = true)},
    {"gettimeofday", HOST_ALONE, ONE_FORM, CLOCK("ww")},
    {"clock_gettime getrusage", HOST_ALONE, ONE_FORM, CLOCK("-w", .is_one_element = true)},
    {"getpid sysconf close lseek isatty", HOST_ALONE, ONE_FORM, STATEFUL("-*")},
    {"clock_getres fstat", HOST_ALONE, ONE_FORM, STATEFUL("-w", .is_one_element = true)},
    {"open", HOST_ALONE, ONE_FORM, STATEFUL("r-*")},
    {"read pread", HOST_ALONE, ONE_FORM, STATEFUL("-w-*", .size_argument = 3)},
    {"write pwrite", HOST_ALONE, ONE_FORM, STATEFUL("-r-*", .size_argument = 3)},
};

static void add_function(Map *index, const Family *family, const char *stem, const char *suffix, OnDevice on_device)
{
    LibraryFunction *function = arena_copy(&family->effects, sizeof *function);
    function->name = intern(format("%s%s", stem, suffix));
    if (on_device != HOST_ALONE) // One template of ours serves all the forms.
        function->device_name = on_device == SAME_NAME ? function->name : format("gpucc_%s", stem);
    map_put(index, function->name, function);
}

static void add_family(Map *index, const Family *family)
{
    for (const char *at = family->names; *at; at += strspn(at, " ")) {
        const char *name = substring(at, strcspn(at, " "));
        at += strlen(name);
        add_function(index, family, name, "", family->on_device);
        if (family->forms == FLOAT_FORMS) {
            add_function(index, family, name, "f", family->on_device);
            add_function(index, family, name, "l", HOST_ALONE);
        } else if (family->forms == INTEGER_FORMS) {
            add_function(index, family, name, "l", family->on_device);
            add_function(index, family, name, "ll", family->on_device);
        }
    }
}

// These are builtins or macros. A function of such a name that the user declares is the user's own.
static bool is_compilers(const char *name)
{
    return is_one_of(name, "isinf_sign prefetch") || starts_with(name, "popcount") || starts_with(name, "clz") ||
           starts_with(name, "ctz") || starts_with(name, "parity") || starts_with(name, "bswap");
}

const LibraryFunction *library_function(const Function *function)
{
    static Map index;
    if (!index.count)
        for (size_t i = 0; i < COUNT_OF(families); i++)
            add_family(&index, &families[i]);

    if (!function || function->kind != FUNCTION_USER || (function->body && !function->is_system))
        return NULL;
    return !function->is_system && is_compilers(function->name) ? NULL : map_get(&index, intern(function->name));
}
