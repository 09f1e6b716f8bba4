// A work-item's $N consecutive trips, whose elements it loads and stores as vectors of up to 16 bytes, as in
// gpucc_pack.h. And tiles that are turned in local memory, as in gpucc_transpose.h.

$snippet gpucc_trips
// The first pack of a loop may start before trip 0, and its last may be short.
typedef struct {
    long first;
    uint lanes; // a bit for each trip that the loop has
} gpucc_trips;

$snippet gpucc_pack_start
// The loop is cut into packs where this array, given at trip 0, has a boundary for vectors.
GPUCC_INLINE long gpucc_pack_start(long pack, const $SPACE $T *array)
{
    return pack * $N - (int)((size_t)array % sizeof($VECTOR) / sizeof($T));
}

$snippet gpucc_trips_from
GPUCC_INLINE gpucc_trips gpucc_trips_from(long first, long trips)
{
    uint lanes = (1u << $N) - 1;
    if (first < 0)
        lanes &= lanes << -first;
    if (trips - first < $N)
        lanes &= (1u << (trips - first)) - 1;
    return (gpucc_trips){first, lanes};
}

$snippet gpucc_for_each
// Nearly all packs are whole, and get code without the tests.
GPUCC_INLINE void gpucc_for_each(gpucc_trips trips)
{
    if (trips.lanes == (1u << $N) - 1) {
        GPUCC_UNROLL
        for (int lane = 0; lane < $N; lane++)
            $trip(lane);
        return;
    }
    GPUCC_UNROLL
    for (int lane = 0; lane < $N; lane++)
        if (trips.lanes >> lane & 1)
            $trip(lane);
}

$snippet gpucc_pack
typedef union {
    $VECTOR vectors[sizeof($T) * $N / sizeof($VECTOR)];
    $T at[$N];
} gpucc_pack;

$snippet gpucc_elements
// An array's elements for a pack of trips.
typedef struct {
    $T at[$N];
    uint changed; // a bit for each lane
} gpucc_elements;

$snippet gpucc_set
GPUCC_INLINE $T *gpucc_set(gpucc_elements *elements, int lane)
{
    elements->changed |= 1u << lane;
    return &elements->at[lane];
}

$snippet gpucc_load
// An array that is out of step with the one that the packs follow goes an element at a time, as a short pack does.
GPUCC_INLINE gpucc_elements gpucc_load(const $SPACE $T *array, gpucc_trips trips)
{
    const $SPACE $T *first = array + trips.first;
    gpucc_elements elements = {{0}};
    if (trips.lanes == (1u << $N) - 1 && (size_t)first % sizeof($VECTOR) == 0) {
        gpucc_pack pack;
        GPUCC_UNROLL
        for (int i = 0; i < sizeof pack / sizeof($VECTOR); i++)
            pack.vectors[i] = ((const $SPACE $VECTOR *)first)[i];
        GPUCC_UNROLL
        for (int lane = 0; lane < $N; lane++)
            elements.at[lane] = pack.at[lane];
        return elements;
    }
    GPUCC_UNROLL
    for (int lane = 0; lane < $N; lane++)
        if (trips.lanes >> lane & 1)
            elements.at[lane] = first[lane];
    return elements;
}

$snippet gpucc_store
// Stores just the elements that were set.
GPUCC_INLINE void gpucc_store($SPACE $T *array, gpucc_trips trips, gpucc_elements elements)
{
    $SPACE $T *first = array + trips.first;
    if (elements.changed == (1u << $N) - 1 && (size_t)first % sizeof($VECTOR) == 0) {
        gpucc_pack pack;
        GPUCC_UNROLL
        for (int lane = 0; lane < $N; lane++)
            pack.at[lane] = elements.at[lane];
        GPUCC_UNROLL
        for (int i = 0; i < sizeof pack / sizeof($VECTOR); i++)
            (($SPACE $VECTOR *)first)[i] = pack.vectors[i];
        return;
    }
    GPUCC_UNROLL
    for (int lane = 0; lane < $N; lane++)
        if (elements.changed >> lane & 1)
            first[lane] = elements.at[lane];
}

// ---- One work-item's walk along a row of its own ----

$snippet gpucc_walk
typedef struct {
    const __global $T *next;
    int unread, ahead;
    $T at[$N]; // from the current one on
} gpucc_walk;

$snippet gpucc_begin_walk
GPUCC_INLINE gpucc_walk gpucc_begin_walk(const __global $T *first, long count)
{
    return (gpucc_walk){first, count};
}

$snippet gpucc_advance
GPUCC_INLINE void gpucc_advance(gpucc_walk *walk)
{
    GPUCC_UNROLL
    for (int i = 1; i < $N; i++)
        walk->at[i - 1] = walk->at[i];
    if (walk->ahead-- > 0)
        return;
    const bool is_wide = walk->unread >= $N && (size_t)walk->next % sizeof($VECTOR) == 0;
    if (is_wide) {
        const gpucc_pack pack = {{*(const __global $VECTOR *)walk->next}};
        GPUCC_UNROLL
        for (int i = 0; i < $N; i++)
            walk->at[i] = pack.at[i];
    } else {
        walk->at[0] = *walk->next;
    }
    const int taken = is_wide ? $N : 1;
    walk->next += taken;
    walk->unread -= taken;
    walk->ahead = taken - 1;
}

// ---- Reading down columns, and writing along rows ----

$snippet gpucc_turns
typedef struct {
    int width, height;
    uint tiles_across, tiles; // in one plane
    uint grid[3];
} gpucc_turns;

$snippet gpucc_turned_plane
GPUCC_INLINE int gpucc_turned_plane(gpucc_turns turns)
{
    return (uint)get_group_id(0) / turns.tiles;
}

$snippet gpucc_turned
__local $T gpucc_turned[$SIDE][$SIDE + 1][$N];

$snippet gpucc_turn_tile
// Neighbouring work-items read neighbouring y, and then run neighbouring x. The tile's spare column puts each row in
// another bank.
GPUCC_INLINE void gpucc_turn_tile(gpucc_turns turns)
{
    enum { side = $SIDE, stride = 256 / side, each = side / stride };
    const uint tile = (uint)get_group_id(0) % turns.tiles;
    const int first_x = tile % turns.tiles_across * side, first_y = tile / turns.tiles_across * side;
    const int along = (uint)get_local_id(0) % side, across = (uint)get_local_id(0) / side;

    // Beyond the edge it repeats the last iteration's read, so that no load needs a branch.
    $T held[each][$N];
    GPUCC_UNROLL
    for (int i = 0; i < each; i++)
        $read(min(first_x + across + i * stride, turns.width - 1), min(first_y + along, turns.height - 1), held[i]);
    GPUCC_UNROLL
    for (int i = 0; i < each * $N; i++)
        gpucc_turned[across + i / $N * stride][along][i % $N] = held[i / $N][i % $N];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
    for (int row = across; row < side; row += stride)
        if (first_x + along < turns.width && first_y + row < turns.height)
            $iteration(first_x + along, first_y + row, gpucc_turned[along][row]);
}
