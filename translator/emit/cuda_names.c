// Keeps the user's names wherever C++ lets it. A name that C++, CUDA or their headers have taken gets an underscore;
// one that would hide or repeat another of ours gets a number.
#include <string.h>

#include "emit/printer.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

static const char cxx_words[] =
    "alignas alignof and and_eq asm bitand bitor bool catch char8_t char16_t char32_t class co_await co_return "
    "co_yield compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export "
    "false friend inline mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
    "reinterpret_cast requires static_assert static_cast template this thread_local throw true try typeid typename "
    "typeof using virtual wchar_t xor xor_eq std main "
    // CUDA's own, and the types that are printed by name
    "blockDim blockIdx dim3 gridDim threadIdx warpSize size_t ptrdiff_t intptr_t uintptr_t int8_t int16_t int32_t "
    "int64_t uint8_t uint16_t uint32_t uint64_t gpucc_complex memcpy";

static const char macros[] =
    "BIG_ENDIAN BOOL_MAX BOOL_WIDTH BUFSIZ BYTE_ORDER CHARCLASS_NAME_MAX CHAR_BIT CHAR_MAX CHAR_MIN CHAR_WIDTH "
    "CLOCKS_PER_SEC COLL_WEIGHTS_MAX DECIMAL_DIG DELAYTIMER_MAX EOF EXIT_FAILURE EXIT_SUCCESS EXPR_NEST_MAX "
    "FILENAME_MAX FOPEN_MAX HOST_NAME_MAX INFINITY IOV_MAX LINE_MAX LITTLE_ENDIAN LOGIN_NAME_MAX L_ctermid L_cuserid "
    "L_tmpnam MATH_ERREXCEPT MATH_ERRNO MAXFLOAT MAX_CANON MAX_INPUT MB_CUR_MAX MB_LEN_MAX MQ_PRIO_MAX NAME_MAX NAN "
    "NDEBUG NFDBITS NGROUPS_MAX NULL NZERO PATH_MAX PDP_ENDIAN PIPE_BUF P_tmpdir RAND_MAX RE_DUP_MAX RTSIG_MAX "
    "SEM_VALUE_MAX SIZE_MAX SIZE_WIDTH SSIZE_MAX TIMER_ABSTIME TIME_UTC TMP_MAX TTY_NAME_MAX WCONTINUED WEXITED "
    "WEXITSTATUS WIFCONTINUED WIFEXITED WIFSIGNALED WIFSTOPPED WNOHANG WNOWAIT WORD_BIT WSTOPPED WSTOPSIG WTERMSIG "
    "WUNTRACED alloca assert assert_perror be16toh be32toh be64toh errno htobe16 htobe32 htobe64 htole16 htole32 "
    "htole64 isalnum_l isalpha_l isascii isascii_l isblank_l iscntrl_l isdigit_l isgraph_l islower_l isprint_l "
    "ispunct_l isspace_l issubnormal isupper_l isxdigit_l le16toh le32toh le64toh linux math_errhandling offsetof "
    "stderr stdin stdout strdupa strndupa toascii toascii_l unix va_arg va_copy va_end va_start _tolower _toupper "
    "fpclassify gpucc_alloca isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal "
    "isunordered signbit";

static const char *const macro_prefixes[] = {
    "ADJ_",   "AIO_",   "BC_",     "CLOCK_",   "CUDA",     "CU_",    "DBL_",  "FD_",    "FLT_",   "FP_",
    "GPUCC_", "HUGE_V", "INT8_",   "INT16_",   "INT32_",   "INT64_", "INT_",  "INTMAX", "INTPTR", "LDBL_",
    "LLONG_", "LONG_",  "MOD_",    "M_1_PI",   "M_2_",     "M_E",    "M_LN",  "M_LOG",  "M_PI",   "M_SQRT",
    "NL_",    "SCHAR_", "RENAME_", "PTHREAD_", "PTRDIFF_", "SEEK_",  "SHRT_", "SNAN",   "STA_",   "SIG_ATOMIC_",
    "UCHAR_", "UINT",   "ULLONG_", "ULONG_",   "USHRT_",   "WCHAR_", "WINT_", "XATTR_", "cuda"};

// `__x` and `_X` are the implementation's, and anything might be defined as one.
static bool is_implementations(const char *name)
{
    return name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'));
}

static bool is_reserved(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(macro_prefixes); i++)
        if (starts_with(name, macro_prefixes[i]))
            return true;
    return is_one_of(name, cxx_words) || is_one_of(name, macros);
}

static const char *legal_name(const Printer *printer, const char *name)
{
    const char *dot = strchr(name, '.'); // of a struct's member that travels alone
    if (dot)
        return legal_name(printer, format("%.*s_%s", (int)(dot - name), name, dot + 1));
    if (is_implementations(name))
        return format("c_%s_", name + strspn(name, "_"));
    return is_reserved(name) || (printer->library && is_opencl_keyword(name)) ? format("%s_", name) : name;
}

static const char *free_name(const Printer *printer, const Map *taken, const char *wanted, int first_number)
{
    const char *stem = legal_name(printer, wanted);
    if (stem == wanted && map_get(&printer->inventory.words, intern(wanted)))
        stem = format("%s_", wanted);
    const char *name = intern(stem);
    for (int number = first_number; map_get(taken, name) || map_get(&printer->inventory.words, name); number++)
        name = intern(format("%s%s%d", stem, ends_with(stem, "_") ? "" : "_", number));
    return name;
}

static void name_in_module(Printer *printer, const void *thing, const char *wanted)
{
    wanted = printer->library && is_opencl_function(wanted) ? format("%s_", wanted) : wanted;
    // A thousand kernels may each have a copy of one function, so the search goes on from the last number.
    const uintptr_t earlier = (uintptr_t)map_get(&printer->name_counts, intern(wanted));
    map_put(&printer->name_counts, intern(wanted), (void *)(earlier + 1));
    const char *name = free_name(printer, &printer->module_names, wanted, earlier ? (int)earlier + 1 : 2);
    map_put(&printer->module_names, name, thing);
    map_put(&printer->names, thing, name);
}

static void name_fields(Printer *printer, const Record *record)
{
    Map taken = {0};
    EACH (field, record->fields)
        if (field->name)
            map_put(&taken, intern(field->name), field);
    EACH (field, record->fields) {
        const char *name = field->name ? legal_name(printer, field->name) : NULL;
        while (name != field->name && map_get(&taken, intern(name)))
            name = format("%s_", name);
        map_put(&printer->names, field, name);
    }
}

void name_module(Printer *printer)
{
    const Inventory *inventory = &printer->inventory;
    EACH (function, inventory->functions)
        if (function->kind == FUNCTION_LAUNCHER || function->kind == FUNCTION_ROUTINE) {
            map_put(&printer->module_names, intern(function->name), function);
            map_put(&printer->names, function, intern(function->name));
        }
    EACH (function, inventory->functions)
        if (function->kind == FUNCTION_KERNEL)
            name_in_module(printer, function, function->name);
    EACH (use, inventory->named_constants)
        name_in_module(printer, constant_key(use), use->constant.name);
    EACH (constant, inventory->constants)
        name_in_module(printer, constant, constant->name);
    EACH (function, inventory->functions)
        if (function->kind == FUNCTION_USER || function->kind == FUNCTION_HOST_HELPER)
            name_in_module(printer, function, function->name);

    // As in C, records have a name space of their own.
    Map tags = {0};
    EACH (type, inventory->records) {
        const char *name = free_name(printer, &tags, type->record->name ? type->record->name : "unnamed", 2);
        map_put(&tags, name, type);
        map_put(&printer->names, type->record, name);
        name_fields(printer, type->record);
    }
}

const char *record_name(const Printer *printer, const Record *record)
{
    const char *keyword = record->is_union ? "union" : "struct";
    if (printer->is_host)
        return record->is_typedef_name ? record->name : format("%s %s", keyword, record->name ? record->name : "{...}");
    const char *name = map_get(&printer->names, record);
    // A changed name, such as class_ or node_2, may also be what a variable is changed to.
    bool may_be_hidden = map_get(&printer->inventory.spellings, name) || map_get(&printer->module_names, name) ||
                         !record->name || !equal(name, record->name);
    return may_be_hidden || printer->library ? format("%s %s", keyword, name) : name;
}

static bool keep_visible(Expr *expr, void *context)
{
    Printer *printer = context;
    const void *thing = expr->kind == EXPR_FUNCTION ? (const void *)expr->function : constant_key(expr);
    if (expr->kind == EXPR_VARIABLE && expr->variable->kind == VAR_CONSTANT)
        thing = expr->variable;
    const char *name = thing ? map_get(&printer->names, thing) : NULL;
    if (name)
        map_put(&printer->visible, name, thing);
    return true;
}

void begin_function_names(Printer *printer, const Function *function)
{
    printer->visible = (Map){0};
    printer->scope = (Strings){0};
    walk_stmt(function->body, &(Visitor){.expr = keep_visible, .context = printer});
}

const char *name_local(Printer *printer, const Var *variable)
{
    const char *wanted = variable->name && *variable->name ? variable->name : "unnamed";
    const char *name = free_name(printer, &printer->visible, wanted, 2);
    map_put(&printer->visible, name, variable);
    map_put(&printer->names, variable, name);
    PUSH(printer->scope, name);
    return name;
}

void end_scope(Printer *printer, size_t outer_count)
{
    for (; printer->scope.count > outer_count; printer->scope.count--)
        map_put(&printer->visible, LAST(printer->scope), NULL);
}

const char *variable_name(const Printer *printer, const Var *variable)
{
    if (printer->is_host)
        return variable->host_spelling ? variable->host_spelling : variable->name;
    const char *name = map_get(&printer->names, variable);
    if (!name || (variable->kind != VAR_CONSTANT && map_get(&printer->visible, name) != variable))
        internal_error("'%s' is used in '%s' where it is not declared", variable->name,
                       printer->function ? printer->function->name : "a constant");
    return name;
}

const char *function_name(const Printer *printer, const Function *function)
{
    const char *name = map_get(&printer->names, function);
    const LibraryFunction *library = printer->is_host ? NULL : library_function(function);
    if (library)
        return library->device_name ? library->device_name : library->name;
    return name ? name : function->name;
}

const char *field_name(const Printer *printer, const Field *field)
{
    const char *name = map_get(&printer->names, field);
    return name ? name : field->name;
}

const char *label_name(const Printer *printer, const char *label)
{
    return legal_name(printer, label) == label ? label : format("%slabel", legal_name(printer, label));
}
