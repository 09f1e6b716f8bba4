// The library of OpenCL kernels, in snippets. OpenCL C has no templates, so gpu-cc copies the snippets that a kernel
// uses into its text, with what it knows put in for each $NAME. translator/emit/opencl_library.c has the rules.
//
// This file has what all the others stand on.

$snippet GPUCC_INLINE
#define GPUCC_INLINE static inline __attribute__((always_inline))

$snippet GPUCC_UNROLL
// A CPU gains little from unrolled tiles, and takes long to build them.
#ifdef GPUCC_ON_CPU
#define GPUCC_UNROLL _Pragma("unroll 1")
#else
#define GPUCC_UNROLL _Pragma("unroll")
#endif

$snippet GPUCC_REJOIN
// A compiler for CPUs has to be shown where work-items that took different branches are together again.
#ifdef GPUCC_ON_CPU
#define GPUCC_REJOIN() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define GPUCC_REJOIN()
#endif

$snippet GPUCC_AT
#define GPUCC_AT(buffer, offset) ((__global void *)((__global char *)(buffer) + (offset)))

$snippet GPUCC_EXACTLY_AT
// A pointer that leads to no buffer keeps the value that it has on the host.
#define GPUCC_EXACTLY_AT(buffer, offset) ((__global void *)((size_t)(buffer) + (offset)))

$snippet gpucc_offsets
// Where each pointer lies in its buffer, in bytes.
typedef struct {
    long of[$N];
} gpucc_offsets;

$snippet gpucc_bytes
// A kernel's parameter cannot hold a bool or a pointer.
typedef struct {
    uchar at[sizeof($T)];
} gpucc_bytes;

$snippet gpucc_stack
// The host defines the size when it builds the kernel.
typedef struct {
    ulong2 words[GPUCC_STACK_BYTES / 16];
} gpucc_stack;

$snippet gpucc_shared_after
// Where the next array in local memory starts, after one that ends here.
GPUCC_INLINE __local void *gpucc_shared_after(__local void *end)
{
    return (__local char *)end + (-(size_t)end & 15);
}

$snippet gpucc_group_size
GPUCC_INLINE uint gpucc_group_size(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

$snippet gpucc_item_in_group
GPUCC_INLINE uint gpucc_item_in_group(void)
{
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

$snippet gpucc_group_number
GPUCC_INLINE uint gpucc_group_number(void)
{
    return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
}

// ---- Bit-fields: `width` bits from the struct's `first` on. Only the bytes that hold them are touched. ----

$snippet gpucc_widened_bits
GPUCC_INLINE long gpucc_widened_bits(ulong bits, int width, bool is_signed)
{
    bits <<= 64 - width;
    return is_signed ? (long)bits >> (64 - width) : bits >> (64 - width);
}

$snippet gpucc_bits
GPUCC_INLINE long gpucc_bits(const $SPACE void *whole, int first, int width, bool is_signed)
{
    const $SPACE uchar *bytes = (const $SPACE uchar *)whole + first / 8;
    ulong bits = *bytes >> first % 8;
    for (int done = 8 - first % 8; done < width; done += 8)
        bits |= (ulong)*++bytes << done;
    return gpucc_widened_bits(bits, width, is_signed);
}

$snippet gpucc_set_bits
// Returns the value that they then have.
GPUCC_INLINE long gpucc_set_bits($SPACE void *whole, int first, int width, bool is_signed, ulong value)
{
    $SPACE uchar *bytes = ($SPACE uchar *)whole + first / 8;
    for (int done = 0, skipped = first % 8; done < width; done += 8 - skipped, skipped = 0, bytes++) {
        const int mask = ((1 << min(width - done, 8)) - 1) << skipped;
        *bytes = (*bytes & ~mask) | (value >> done << skipped & mask);
    }
    return gpucc_widened_bits(value, width, is_signed);
}

// ---- Loop bounds. No division here can trap. ----

$snippet gpucc_min
GPUCC_INLINE long gpucc_min(long a, long b)
{
    return min(a, b);
}

$snippet gpucc_max
GPUCC_INLINE long gpucc_max(long a, long b)
{
    return max(a, b);
}

$snippet gpucc_div
GPUCC_INLINE long gpucc_div(long a, long b)
{
    return b == 0 ? 0 : b == -1 ? (long)-(ulong)a : a / b;
}

$snippet gpucc_mod
GPUCC_INLINE long gpucc_mod(long a, long b)
{
    return b == 0 || b == -1 ? 0 : a % b;
}

$snippet gpucc_floor_div
GPUCC_INLINE long gpucc_floor_div(long a, long b)
{
    return gpucc_div(a, b) - (gpucc_mod(a, b) != 0 && (a < 0) != (b < 0));
}

$snippet gpucc_ceil_div
GPUCC_INLINE long gpucc_ceil_div(long a, long b)
{
    return gpucc_div(a, b) + (gpucc_mod(a, b) != 0 && (a < 0) == (b < 0));
}
