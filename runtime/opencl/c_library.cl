// The parts of C's library that OpenCL C lacks. $SPACE and $SECOND_SPACE are those of the pointers, in order.

// ---- math.h, and GCC's builtins ----

$snippet gpucc_abs
// OpenCL's own abs is unsigned.
GPUCC_INLINE $T gpucc_abs($T value)
{
    return abs(value);
}

$snippet gpucc_sincos
GPUCC_INLINE void gpucc_sincos($T angle, $SPACE $T *sine, $SECOND_SPACE $T *cosine)
{
    *sine = sin(angle);
    *cosine = cos(angle);
}

$snippet gpucc_scalbln
GPUCC_INLINE $T gpucc_scalbln($T x, long exponent)
{
    return ldexp(x, convert_int_sat(exponent));
}

$snippet gpucc_isinf_sign
GPUCC_INLINE int gpucc_isinf_sign($T x)
{
    return !isinf(x) ? 0 : x < 0 ? -1 : 1;
}

$snippet gpucc_fpclassify
GPUCC_INLINE int gpucc_fpclassify(int is_nan, int infinite, int normal, int subnormal, int zero, $LAST x)
{
    return isnan(x) ? is_nan : isinf(x) ? infinite : isnormal(x) ? normal : x == 0 ? zero : subnormal;
}

$snippet gpucc_popcount
GPUCC_INLINE int gpucc_popcount($T bits)
{
    return popcount(bits);
}

$snippet gpucc_parity
GPUCC_INLINE int gpucc_parity($T bits)
{
    return popcount(bits) & 1;
}

$snippet gpucc_clz
GPUCC_INLINE int gpucc_clz($T bits)
{
    return clz(bits);
}

$snippet gpucc_ctz
GPUCC_INLINE int gpucc_ctz($T bits)
{
    return popcount(~bits & (bits - 1));
}

$snippet gpucc_ffs
GPUCC_INLINE int gpucc_ffs($T bits)
{
    return bits == 0 ? 0 : gpucc_ctz<T=ulong>(bits) + 1;
}

$snippet gpucc_bswap16
GPUCC_INLINE ushort gpucc_bswap16(ushort bits)
{
    return as_ushort(as_uchar2(bits).s10);
}

$snippet gpucc_bswap32
GPUCC_INLINE uint gpucc_bswap32(uint bits)
{
    return as_uint(as_uchar4(bits).s3210);
}

$snippet gpucc_bswap64
GPUCC_INLINE ulong gpucc_bswap64(ulong bits)
{
    return as_ulong(as_uchar8(bits).s76543210);
}

// ---- ctype.h, in the C locale, with the values that glibc's macros have ----

$snippet gpucc_isdigit
GPUCC_INLINE int gpucc_isdigit(int c)
{
    return c >= '0' && c <= '9' ? 0x800 : 0;
}

$snippet gpucc_islower
GPUCC_INLINE int gpucc_islower(int c)
{
    return c >= 'a' && c <= 'z' ? 0x200 : 0;
}

$snippet gpucc_isupper
GPUCC_INLINE int gpucc_isupper(int c)
{
    return c >= 'A' && c <= 'Z' ? 0x100 : 0;
}

$snippet gpucc_isalpha
GPUCC_INLINE int gpucc_isalpha(int c)
{
    return gpucc_islower(c) || gpucc_isupper(c) ? 0x400 : 0;
}

$snippet gpucc_isalnum
GPUCC_INLINE int gpucc_isalnum(int c)
{
    return gpucc_isalpha(c) || gpucc_isdigit(c) ? 0x8 : 0;
}

$snippet gpucc_isxdigit
GPUCC_INLINE int gpucc_isxdigit(int c)
{
    return gpucc_isdigit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f') ? 0x1000 : 0;
}

$snippet gpucc_isblank
GPUCC_INLINE int gpucc_isblank(int c)
{
    return c == ' ' || c == '\t' ? 0x1 : 0;
}

$snippet gpucc_isspace
GPUCC_INLINE int gpucc_isspace(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') ? 0x2000 : 0;
}

$snippet gpucc_iscntrl
GPUCC_INLINE int gpucc_iscntrl(int c)
{
    return (c >= 0 && c < ' ') || c == 127 ? 0x2 : 0;
}

$snippet gpucc_isprint
GPUCC_INLINE int gpucc_isprint(int c)
{
    return c >= ' ' && c < 127 ? 0x4000 : 0;
}

$snippet gpucc_isgraph
GPUCC_INLINE int gpucc_isgraph(int c)
{
    return c > ' ' && c < 127 ? 0x8000 : 0;
}

$snippet gpucc_ispunct
GPUCC_INLINE int gpucc_ispunct(int c)
{
    return gpucc_isgraph(c) && !gpucc_isalnum(c) ? 0x4 : 0;
}

$snippet gpucc_tolower
GPUCC_INLINE int gpucc_tolower(int c)
{
    return gpucc_isupper(c) ? c + 32 : c < -1 && c >= -128 ? c + 256 : c;
}

$snippet gpucc_toupper
GPUCC_INLINE int gpucc_toupper(int c)
{
    return gpucc_islower(c) ? c - 32 : c < -1 && c >= -128 ? c + 256 : c;
}

// ---- string.h ----

$snippet gpucc_memcpy
GPUCC_INLINE $SPACE void *gpucc_memcpy($SPACE void *to, const $SECOND_SPACE void *from, ulong size)
{
    for (ulong i = 0; i < size; i++)
        (($SPACE uchar *)to)[i] = ((const $SECOND_SPACE uchar *)from)[i];
    return to;
}

$snippet gpucc_memmove
static $SPACE void *gpucc_memmove($SPACE void *to, const $SECOND_SPACE void *from, ulong size)
{
    if ((size_t)to <= (size_t)from)
        return gpucc_memcpy(to, from, size);
    while (size-- > 0)
        (($SPACE uchar *)to)[size] = ((const $SECOND_SPACE uchar *)from)[size];
    return to;
}

$snippet gpucc_memset
GPUCC_INLINE $SPACE void *gpucc_memset($SPACE void *to, int byte, ulong size)
{
    for (ulong i = 0; i < size; i++)
        (($SPACE uchar *)to)[i] = byte;
    return to;
}

$snippet gpucc_memcmp
static int gpucc_memcmp(const $SPACE void *a, const $SECOND_SPACE void *b, ulong size)
{
    int order = 0;
    for (ulong i = 0; i < size && !order; i++)
        order = ((const $SPACE uchar *)a)[i] - ((const $SECOND_SPACE uchar *)b)[i];
    return order;
}

$snippet gpucc_memchr
static $SPACE void *gpucc_memchr(const $SPACE void *bytes, int byte, ulong size)
{
    for ($SPACE uchar *at = ($SPACE uchar *)bytes; size-- > 0; at++)
        if (*at == (uchar)byte)
            return at;
    return 0;
}

$snippet gpucc_strnlen
static ulong gpucc_strnlen(const $SPACE void *text, ulong most)
{
    ulong count = 0;
    while (count < most && ((const $SPACE char *)text)[count])
        count++;
    return count;
}

$snippet gpucc_strlen
GPUCC_INLINE ulong gpucc_strlen(const $SPACE void *text)
{
    return gpucc_strnlen(text, ULONG_MAX);
}

$snippet gpucc_compare_texts
static int gpucc_compare_texts(const $SPACE void *a, const $SECOND_SPACE void *b, ulong most, bool ignores_case)
{
    for (ulong i = 0; i < most; i++) {
        const int x = ((const $SPACE uchar *)a)[i], y = ((const $SECOND_SPACE uchar *)b)[i];
        const int order = ignores_case ? gpucc_tolower(x) - gpucc_tolower(y) : x - y;
        if (order || !x)
            return order;
    }
    return 0;
}

$snippet gpucc_strcmp
GPUCC_INLINE int gpucc_strcmp(const $SPACE void *a, const $SECOND_SPACE void *b)
{
    return gpucc_compare_texts(a, b, ULONG_MAX, false);
}

$snippet gpucc_strncmp
GPUCC_INLINE int gpucc_strncmp(const $SPACE void *a, const $SECOND_SPACE void *b, ulong most)
{
    return gpucc_compare_texts(a, b, most, false);
}

$snippet gpucc_strcasecmp
GPUCC_INLINE int gpucc_strcasecmp(const $SPACE void *a, const $SECOND_SPACE void *b)
{
    return gpucc_compare_texts(a, b, ULONG_MAX, true);
}

$snippet gpucc_strncasecmp
GPUCC_INLINE int gpucc_strncasecmp(const $SPACE void *a, const $SECOND_SPACE void *b, ulong most)
{
    return gpucc_compare_texts(a, b, most, true);
}

$snippet gpucc_strchr
GPUCC_INLINE $SPACE char *gpucc_strchr(const $SPACE void *text, int c)
{
    return gpucc_memchr(text, c, gpucc_strlen(text) + 1);
}

$snippet gpucc_strrchr
static $SPACE char *gpucc_strrchr(const $SPACE void *text, int c)
{
    for (ulong i = gpucc_strlen(text) + 1; i-- > 0;)
        if (((const $SPACE char *)text)[i] == (char)c)
            return ($SPACE char *)text + i;
    return 0;
}

$snippet gpucc_leading
// How many of the first characters are in the set, or are not.
static ulong gpucc_leading(const $SPACE char *text, const $SECOND_SPACE void *set, bool are_in)
{
    ulong count = 0;
    while (text[count] && (gpucc_strchr<SPACE=$SECOND_SPACE>(set, text[count]) != 0) == are_in)
        count++;
    return count;
}

$snippet gpucc_strspn
GPUCC_INLINE ulong gpucc_strspn(const $SPACE void *text, const $SECOND_SPACE void *set)
{
    return gpucc_leading(text, set, true);
}

$snippet gpucc_strcspn
GPUCC_INLINE ulong gpucc_strcspn(const $SPACE void *text, const $SECOND_SPACE void *set)
{
    return gpucc_leading(text, set, false);
}

$snippet gpucc_strpbrk
GPUCC_INLINE $SPACE char *gpucc_strpbrk(const $SPACE void *text, const $SECOND_SPACE void *set)
{
    $SPACE char *found = ($SPACE char *)text + gpucc_leading(text, set, false);
    return *found ? found : 0;
}

$snippet gpucc_strstr
static $SPACE char *gpucc_strstr(const $SPACE void *text, const $SECOND_SPACE void *part)
{
    const ulong size = gpucc_strlen<SPACE=$SECOND_SPACE>(part);
    $SPACE char *at = ($SPACE char *)text;
    while (gpucc_strncmp(at, part, size) != 0)
        if (!*at++)
            return 0;
    return at;
}

$snippet gpucc_strcpy
GPUCC_INLINE $SPACE char *gpucc_strcpy($SPACE void *to, const $SECOND_SPACE void *from)
{
    return gpucc_memcpy(to, from, gpucc_strlen<SPACE=$SECOND_SPACE>(from) + 1);
}

$snippet gpucc_strncpy
static $SPACE char *gpucc_strncpy($SPACE void *to, const $SECOND_SPACE void *from, ulong size)
{
    const ulong count = gpucc_strnlen<SPACE=$SECOND_SPACE>(from, size);
    gpucc_memset(($SPACE char *)to + count, 0, size - count);
    return gpucc_memcpy(to, from, count);
}

$snippet gpucc_strncat
static $SPACE char *gpucc_strncat($SPACE void *to, const $SECOND_SPACE void *from, ulong most)
{
    const ulong count = gpucc_strnlen<SPACE=$SECOND_SPACE>(from, most);
    $SPACE char *end = gpucc_memcpy(($SPACE char *)to + gpucc_strlen(to), from, count);
    end[count] = 0;
    return to;
}

$snippet gpucc_strcat
GPUCC_INLINE $SPACE char *gpucc_strcat($SPACE void *to, const $SECOND_SPACE void *from)
{
    return gpucc_strncat(to, from, ULONG_MAX);
}

// ---- stdlib.h ----

$snippet gpucc_atol
// As in glibc, a number that is out of range gives the nearest long.
static long gpucc_atol(const $SPACE void *start)
{
    const $SPACE char *text = start;
    while (gpucc_isspace(*text))
        text++;
    const bool is_negative = *text == '-';
    const ulong most = (ulong)LONG_MAX + is_negative;
    ulong magnitude = 0;
    for (text += is_negative || *text == '+'; gpucc_isdigit(*text); text++)
        magnitude = magnitude > (most - (*text - '0')) / 10 ? most : magnitude * 10 + (*text - '0');
    return is_negative ? -magnitude : magnitude;
}

$snippet gpucc_atoi
GPUCC_INLINE int gpucc_atoi(const $SPACE void *text)
{
    return gpucc_atol(text);
}

$snippet gpucc_bsearch
// It probes where glibc's does, and so finds the same one of several equal elements.
static $SECOND_SPACE void *gpucc_bsearch(const $SPACE void *key, const $SECOND_SPACE void *base, ulong count,
    ulong size)
{
    for (ulong first = 0, end = count; first < end;) {
        const ulong middle = (first + end) / 2;
        $SECOND_SPACE char *element = ($SECOND_SPACE char *)base + middle * size;
        const int order = $op(key, element);
        if (order == 0)
            return element;
        if (order < 0)
            end = middle;
        else
            first = middle + 1;
    }
    return 0;
}

$snippet gpucc_reverse
static void gpucc_reverse($SPACE char *first, $SPACE char *end)
{
    while (first + 1 < end) {
        const char held = *first;
        *first++ = *--end;
        *end = held;
    }
}

$snippet gpucc_qsort
// The merge sort of gpucc_stdlib.h, in place: equal elements keep their order, as they do in glibc's.
static void gpucc_qsort($SPACE void *start, ulong count, ulong size)
{
    $SPACE char *base = start;
    ulong waiting[40][3]; // two sorted runs each: the first, the middle and the end
    for (ulong run = 1; run < count; run *= 2)
        for (ulong pair = 0; pair + run < count; pair += 2 * run) {
            vstore3((ulong3)(pair, pair + run, min(pair + 2 * run, count)), 0, waiting[0]);
            for (int pending = 1; pending-- > 0;) {
                const ulong first = waiting[pending][0], middle = waiting[pending][1], end = waiting[pending][2];
                if (first == middle || middle == end || $op(base + (middle - 1) * size, base + middle * size) <= 0)
                    continue;

                // Cut the longer run in half and the other at the same value, and exchange the two inner parts.
                const bool cuts_left = middle - first >= end - middle;
                const ulong cut = cuts_left ? (first + middle) / 2 : (middle + end) / 2;
                ulong low = cuts_left ? middle : first, high = cuts_left ? end : middle;
                while (low < high) {
                    const ulong probe = (low + high) / 2;
                    if (($op(base + min(cut, probe) * size, base + max(cut, probe) * size) > 0) != cuts_left)
                        high = probe;
                    else
                        low = probe + 1;
                }
                const ulong left = min(cut, low), right = max(cut, low), border = left + (right - middle);
                gpucc_reverse(base + left * size, base + middle * size);
                gpucc_reverse(base + middle * size, base + right * size);
                gpucc_reverse(base + left * size, base + right * size);
                const bool low_is_smaller = border - first < end - border; // which is done first
                vstore3((ulong3)(first, left, border), pending + low_is_smaller, waiting[0]);
                vstore3((ulong3)(border, right, end), pending + !low_is_smaller, waiting[0]);
                pending += 2;
            }
        }
}
