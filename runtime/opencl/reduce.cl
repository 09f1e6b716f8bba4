// Reductions and scans, within a work-group and across the grid. They have the tree of gpucc_reduce.h, through local
// memory: operands keep their order, and floats give the same bits on every run.
//
// Every barrier here is reached at least once. PoCL copies all the code that follows one that may be skipped.

// ---- Within a work-group ----

$snippet gpucc_slot_count
enum { gpucc_slot_count = sizeof($T) <= 16 ? 256 : 4096 / sizeof($T) + 1 };

$snippet gpucc_slots
__local $T gpucc_slots[gpucc_slot_count];

$snippet gpucc_notice
__local uint gpucc_notice[1];

$snippet gpucc_group_combine
// All the work-items of a group call this. The first `count` have values, and each gets the result.
GPUCC_INLINE $T gpucc_group_combine($T value, uint count)
{
    const uint item = gpucc_item_in_group();
    const uint sharers = (count - 1) / gpucc_slot_count + 1, used = (count - 1) / sharers + 1;
    uint turn = 0, distance = 1;
    do {
        if (item < count && item % sharers == turn)
            gpucc_slots[item / sharers] = turn ? $op(gpucc_slots[item / sharers], value) : value;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (++turn < sharers);
    do {
        const uint first = 2 * distance * item;
        if (first + distance < used)
            gpucc_slots[first] = $op(gpucc_slots[first], gpucc_slots[first + distance]);
        barrier(CLK_LOCAL_MEM_FENCE);
    } while ((distance *= 2) < used);
    const $T result = gpucc_slots[0];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return result;
}

$snippet gpucc_group_scan
// Leaves each work-item's place in `sums` with its value combined with those before it.
GPUCC_INLINE void gpucc_group_scan($T value, __local $T *sums)
{
    const uint item = get_local_id(0);
    uint distance = 1;
    sums[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    do {
        const $T through_mine = item >= distance ? $op(sums[item - distance], sums[item]) : sums[item];
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] = through_mine;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while ((distance *= 2) < get_local_size(0));
}

// ---- Across the grid ----

$snippet gpucc_fence
// Other work-groups see what was written before this no later than what is written after it.
GPUCC_INLINE void gpucc_fence(void)
{
#if GPUCC_NVIDIA // There mem_fence reaches only the work-group.
    __asm__ volatile("membar.gl;" ::: "memory");
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

$snippet gpucc_is_last_group
// True in the work-group that comes here last, whose volatile reads then see what the others wrote. It leaves the
// count at 0.
GPUCC_INLINE bool gpucc_is_last_group(volatile __global uint *done, uint groups)
{
    gpucc_fence();
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (gpucc_item_in_group() == 0) {
        gpucc_notice[0] = atomic_inc(done) == groups - 1;
        if (gpucc_notice[0])
            atomic_xchg(done, 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    gpucc_fence();
    return gpucc_notice[0];
}

$snippet gpucc_combine_groups
// All the work-items of the grid call this. It returns true in just one, whose `value` is then the result.
GPUCC_INLINE bool gpucc_combine_groups(volatile __global $T *of_group, __global uint *done, $T *value, uint place)
{
    const uint item = gpucc_item_in_group();
    const uint groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
    $T mine = gpucc_group_combine(*value, gpucc_group_size());
    if (item == 0)
        of_group[place] = mine;
    const bool is_last = gpucc_is_last_group(done, groups);

    // Each work-item of the last group takes a run of the groups' values.
    const uint run = (groups - 1) / gpucc_group_size() + 1, runs = (groups - 1) / run + 1;
    if (is_last && item < runs) {
        mine = of_group[item * run];
        for (uint group = item * run + 1; group < min(item * run + run, groups); group++)
            mine = $op(mine, of_group[group]);
    }
    *value = gpucc_group_combine(mine, is_last ? runs : 1);
    return is_last && item == 0;
}

$snippet gpucc_partials
typedef struct {
    __global $T *of_group;
    __global uint *groups_done;
} gpucc_partials;

$snippet gpucc_grid_combine
GPUCC_INLINE bool gpucc_grid_combine(gpucc_partials partials, $T *value)
{
    return gpucc_combine_groups(partials.of_group, partials.groups_done, value, gpucc_group_number());
}

$snippet gpucc_reduction
typedef struct {
    $T initial; // the variable's value before the loop
    __global $T *result, *of_group;
    __global uint *groups_done;
} gpucc_reduction;

$snippet gpucc_reduce
GPUCC_INLINE void gpucc_reduce(gpucc_reduction reduction, $T mine, uint place)
{
    if (gpucc_combine_groups(reduction.of_group, reduction.groups_done, &mine, place))
        *reduction.result = $op(reduction.initial, mine);
}

// ---- By a function that has no identity ----

$snippet gpucc_run
// The result for a run of consecutive iterations, which may have had no values.
typedef struct {
    uchar is_begun;
    $T value;
} gpucc_run;

$snippet gpucc_extend
GPUCC_INLINE void gpucc_extend($SPACE gpucc_run *run, $T next)
{
    run->value = run->is_begun ? $op(run->value, next) : next;
    run->is_begun = true;
}

$snippet gpucc_join_runs
GPUCC_INLINE gpucc_run gpucc_join_runs(gpucc_run run, gpucc_run next)
{
    if (next.is_begun)
        gpucc_extend<SPACE=>(&run, next.value);
    return run;
}

$snippet gpucc_run_reduction
typedef struct {
    $T initial;
    __global $T *result;
    __global gpucc_run *of_group;
    __global uint *groups_done;
} gpucc_run_reduction;

$snippet gpucc_reduce_runs
GPUCC_INLINE void gpucc_reduce_runs(gpucc_run_reduction reduction, gpucc_run mine)
{
    if (gpucc_combine_groups<T=gpucc_run, op=gpucc_join_runs>(reduction.of_group, reduction.groups_done, &mine,
            gpucc_group_number()))
        *reduction.result = mine.is_begun ? $op(reduction.initial, mine.value) : reduction.initial;
}

// ---- A variable that only some iterations assign ----

$snippet gpucc_latest
typedef struct {
    long iteration; // -1 if none has assigned it
    $T value;
} gpucc_latest;

$snippet gpucc_later
GPUCC_INLINE gpucc_latest gpucc_later(gpucc_latest a, gpucc_latest b)
{
    return b.iteration > a.iteration ? b : a;
}

$snippet gpucc_latest_reduction
typedef struct {
    $T initial;
    __global $T *result;
    __global gpucc_latest *of_group;
    __global uint *groups_done;
} gpucc_latest_reduction;

$snippet gpucc_reduce_latest
GPUCC_INLINE void gpucc_reduce_latest(gpucc_latest_reduction reduction, long iteration, $T value)
{
    gpucc_latest latest = {iteration, value};
    if (gpucc_combine_groups<T=gpucc_latest, op=gpucc_later>(reduction.of_group, reduction.groups_done, &latest,
            gpucc_group_number()))
        *reduction.result = latest.iteration < 0 ? reduction.initial : latest.value;
}

// ---- Teams. Each is a whole work-group. ----

$snippet gpucc_team_reduce
GPUCC_INLINE $T gpucc_team_reduce($T value)
{
    return gpucc_group_combine(value, get_local_size(0));
}

$snippet gpucc_team_join_runs
GPUCC_INLINE gpucc_run gpucc_team_join_runs(gpucc_run run)
{
    return gpucc_group_combine<T=gpucc_run, op=gpucc_join_runs>(run, get_local_size(0));
}

$snippet gpucc_team_share
// Gives every member the leader's values.
GPUCC_INLINE void gpucc_team_share($SPACE $T *values, int count)
{
    int at = 0;
    do {
        if (get_local_id(0) == 0)
            gpucc_slots[0] = values[at];
        barrier(CLK_LOCAL_MEM_FENCE);
        values[at] = gpucc_slots[0];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    } while (++at < count);
}

$snippet gpucc_team_sums
__local ulong gpucc_team_sums[1024];

$snippet gpucc_team_scan
// Gives each member the total with the earlier members' amounts, and adds all the amounts to the total.
GPUCC_INLINE $T gpucc_team_scan($SPACE $T *total, $T amount)
{
    __local $T *sums = (__local $T *)gpucc_team_sums;
    gpucc_group_scan(amount, sums);
    const $T before = get_local_id(0) ? $op(*total, sums[get_local_id(0) - 1]) : *total;
    *total = $op(*total, sums[get_local_size(0) - 1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return before;
}

$snippet gpucc_team_memory
typedef struct {
    __global char *first;
    long bytes; // for one team
} gpucc_team_memory;

$snippet gpucc_memory_of_team
GPUCC_INLINE __global void *gpucc_memory_of_team(gpucc_team_memory memory)
{
    return memory.first + memory.bytes * get_group_id(0);
}

// ---- Scans in one pass, as in gpucc_scan.h ----

$snippet gpucc_scan_threads
enum { gpucc_scan_threads = 256 };

$snippet gpucc_scan_rounds
enum { gpucc_scan_rounds = 8 };

$snippet gpucc_scan_state
typedef struct {
    $T initial;
    __global $T *result;
    volatile __global $T *published; // of the last tile in 256, the total so far; of any other, its own sum
    volatile __global uint *is_ready;
} gpucc_scan_state;

$snippet gpucc_take_tile
// Tiles are handed out as work-groups start, so one waits only for those that are already running.
GPUCC_INLINE uint gpucc_take_tile(volatile __global uint *tiles_taken)
{
    if (get_local_id(0) == 0) {
        gpucc_notice[0] = atomic_inc(tiles_taken);
        if (gpucc_notice[0] == get_num_groups(0) - 1)
            atomic_xchg(tiles_taken, 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return gpucc_notice[0];
}

$snippet gpucc_publish
GPUCC_INLINE void gpucc_publish(gpucc_scan_state scan, uint tile, $T value)
{
    scan.published[tile] = value;
    gpucc_fence();
    atomic_xchg(&scan.is_ready[tile], 1);
}

$snippet gpucc_scan_room
__local ulong gpucc_scan_room[gpucc_scan_threads * (gpucc_scan_rounds + 2)];

$snippet gpucc_scan
// Each amount, the tile's (round * work-items + work-item)th, is replaced by the total before its iteration.
GPUCC_INLINE void gpucc_scan(gpucc_scan_state scan, uint tile, $T *amounts, $T identity)
{
    // A work-item adds up a run of neighbours. The spare place after each run puts them in different banks.
    const uint item = get_local_id(0), pitch = gpucc_scan_rounds + 1;
    __local $T *sums = (__local $T *)gpucc_scan_room, *all = sums + gpucc_scan_threads, *run = all + item * pitch;
    for (uint turn = 0; turn < gpucc_scan_rounds; turn++)
        all[(turn * gpucc_scan_threads + item) * pitch / gpucc_scan_rounds] = amounts[turn];
    barrier(CLK_LOCAL_MEM_FENCE);
    $T sum = identity;
    for (uint i = 0; i < gpucc_scan_rounds; i++) {
        const $T amount = run[i];
        run[i] = sum;
        sum = $op(sum, amount);
    }
    gpucc_group_scan(sum, sums);

    // Work-item 0 takes the total up to this band of tiles, and the next ones take the band's earlier tiles.
    const uint band = gpucc_scan_threads, count = tile % band + 1;
    if (item == 0 && count < band)
        gpucc_publish(scan, tile, sums[gpucc_scan_threads - 1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    $T earlier = scan.initial;
    if (item < count && (item > 0 || tile >= band)) {
        while (!atomic_or(&scan.is_ready[tile - count + item], 0)) {
        }
        gpucc_fence();
        earlier = scan.published[tile - count + item];
    }
    earlier = gpucc_group_combine(earlier, count);
    if (item == 0 && count == band)
        gpucc_publish(scan, tile, $op(earlier, sums[gpucc_scan_threads - 1]));
    if (item == 0 && tile == get_num_groups(0) - 1)
        *scan.result = $op(earlier, sums[gpucc_scan_threads - 1]);
    for (uint turn = 0; turn < gpucc_scan_rounds; turn++) {
        const uint place = turn * gpucc_scan_threads + item, runs_before = place / gpucc_scan_rounds;
        amounts[turn] = $op(runs_before ? $op(earlier, sums[runs_before - 1]) : earlier, all[place + runs_before]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}
