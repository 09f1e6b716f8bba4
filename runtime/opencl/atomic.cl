// Indivisible updates, and the ways of gpucc_bins.h to need fewer of them. $OPERAND is the type of what is brought to
// an element. $INSTRUCTION gives C's result for a $WORD, if any does.

$snippet gpucc_atomic_update
// Updates *address indivisibly, and returns the old value.
GPUCC_INLINE $T gpucc_atomic_update(volatile $SPACE $T *address, $OPERAND operand)
{
$if !SPACE
    const $T old = *address;
    *address = $op(old, operand);
    return old;
$elif INSTRUCTION
    return $INSTRUCTION((volatile $SPACE $WORD *)address, ($WORD)operand);
$else
    // It stores only if no other work-item has changed the word meanwhile. Bits are compared, as a NaN equals nothing.
    const size_t offset = sizeof($T) < sizeof($WORD) ? (size_t)address % sizeof($WORD) : 0;
    volatile $SPACE $WORD *word = (volatile $SPACE $WORD *)((volatile $SPACE char *)address - offset);
    for ($WORD seen = *word;;) {
        const $WORD expected = seen, old_bits = expected >> 8 * offset;
        union {
            $WORD bits;
            $T value;
        } both = {old_bits};
        const $T old = both.value;
        both.value = $op(old, operand);
        seen = $SWAP(word, expected, expected ^ (old_bits ^ both.bits) << 8 * offset);
        if (seen == expected)
            return old;
    }
$end
}

$snippet gpucc_atomic_read
GPUCC_INLINE $T gpucc_atomic_read(const volatile $SPACE $T *address)
{
    return *address;
}

// ---- Each work-group gathers its updates in local memory ----

$snippet gpucc_bins
typedef struct {
    __global $T *first;
    uint count;  // 0 if they do not fit, and are updated where they are
    uint copies; // of each bin, side by side, so that neighbouring work-items seldom meet
    uint offset; // in the local memory
    __local void *memory;
} gpucc_bins;

$snippet gpucc_local_bins
GPUCC_INLINE __local $T *gpucc_local_bins(gpucc_bins bins)
{
    return (__local $T *)((__local char *)bins.memory + bins.offset);
}

$snippet gpucc_clear_bins
GPUCC_INLINE void gpucc_clear_bins(gpucc_bins bins, $T identity)
{
    for (uint i = gpucc_item_in_group(); i < bins.count * bins.copies; i += gpucc_group_size())
        gpucc_local_bins(bins)[i] = identity;
    barrier(CLK_LOCAL_MEM_FENCE);
}

$snippet gpucc_update_bin
GPUCC_INLINE void gpucc_update_bin(gpucc_bins bins, __global $T *address, $OPERAND operand)
{
    const uint own = (uint)(address - bins.first) * bins.copies + (gpucc_item_in_group() & (bins.copies - 1));
    if (bins.count)
        gpucc_atomic_update<SPACE=__local>(gpucc_local_bins(bins) + own, operand);
    else
        gpucc_atomic_update<SPACE=__global>(address, operand);
}

$snippet gpucc_merge_bins
// A bin that was never updated may be no element at all, and is left alone.
GPUCC_INLINE void gpucc_merge_bins(gpucc_bins bins, $T identity)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = gpucc_item_in_group(); bin < bins.count; bin += gpucc_group_size()) {
        $T value = identity;
        for (uint copy = 0; copy < bins.copies; copy++)
            value = $op(value, gpucc_local_bins(bins)[bin * bins.copies + ((copy + bin) & (bins.copies - 1))]);
        if (value != identity && (value == value || identity == identity))
            gpucc_atomic_update<SPACE=__global>(bins.first + bin, value);
    }
}

// ---- Each work-item gathers its updates for as long as they are to one element ----

$snippet gpucc_running
typedef struct {
    __global $T *address;
    $T value;
} gpucc_running;

$snippet gpucc_flush
GPUCC_INLINE void gpucc_flush(gpucc_running running)
{
    if (running.address)
        gpucc_atomic_update<SPACE=__global, OPERAND=$T>(running.address, running.value);
}

$snippet gpucc_accumulate
GPUCC_INLINE void gpucc_accumulate(gpucc_running *running, __global $T *address, $OPERAND operand, $T identity)
{
    if (address != running->address) {
        gpucc_flush<op=$join>(*running);
        *running = (gpucc_running){address, identity};
    }
    running->value = $op(running->value, operand);
}

// ---- Each work-item has a copy of the whole array, for a function that must meet its operands in order ----

$snippet gpucc_copies
typedef struct {
    __global $T *first;
    __global gpucc_run *runs; // `count` for each work-item
    __global uint *groups_done;
    long count;
} gpucc_copies;

$snippet gpucc_own_copy
GPUCC_INLINE __global gpucc_run *gpucc_own_copy(gpucc_copies copies, const __global $T *address)
{
    const size_t item = get_group_id(0) * gpucc_group_size() + gpucc_item_in_group();
    return copies.runs + item * copies.count + (address - copies.first);
}

$snippet gpucc_merge_copies
// Each work-group joins its work-items' copies, and the last one the groups'.
GPUCC_INLINE void gpucc_merge_copies(gpucc_copies copies)
{
    const size_t items = gpucc_group_size(), for_group = items * copies.count;
    volatile __global gpucc_run *of_group = copies.runs + get_group_id(0) * for_group;
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (long element = gpucc_item_in_group(); element < copies.count; element += items) {
        gpucc_run all = of_group[element];
        for (size_t other = 1; other < items; other++)
            all = gpucc_join_runs(all, of_group[other * copies.count + element]);
        of_group[element] = all;
    }
    const long count = gpucc_is_last_group(copies.groups_done, get_num_groups(0)) ? copies.count : 0;
    for (long element = gpucc_item_in_group(); element < count; element += items)
        for (size_t group = 0; group < get_num_groups(0); group++) {
            const gpucc_run run = ((volatile __global gpucc_run *)copies.runs)[group * for_group + element];
            if (run.is_begun)
                copies.first[element] = $op(copies.first[element], run.value);
        }
}
