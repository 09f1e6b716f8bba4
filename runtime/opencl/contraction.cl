// Contractions, with the tiles of gpucc_contraction.h, gpucc_cells.h and gpucc_sweep.h. A work-group copies a few steps
// of 128 rows and $COLUMN_LENGTH columns to local memory, and each work-item keeps a patch of the totals in registers.
//
// The snippets for one side are given its bindings without their prefix: it has $LENGTH places, of which a work-item
// uses $EACH, in runs of $RUN. Each brings $N values of type $T to a step.

$snippet gpucc_tile_place
// A work-item's places come in runs, each one load from local memory, and its neighbour's runs follow its own.
GPUCC_INLINE int gpucc_tile_place(int sharer, int i)
{
    return (i / $RUN * ($LENGTH / $EACH) + sharer) * $RUN + i % $RUN;
}

$snippet gpucc_loads
enum { gpucc_loads = ($LENGTH * $STEPS + $THREADS - 1) / $THREADS };

$snippet gpucc_loaded
// The place and the step of a work-item's load. Those that load side by side find their values side by side.
GPUCC_INLINE int2 gpucc_loaded(int load)
{
    const uint item = get_local_id(0);
$if ADJOIN
    return (int2)(item / $STEPS + load * ($THREADS / $STEPS), item % $STEPS);
$else
    return (int2)(item % $LENGTH, item / $LENGTH + load * ($THREADS / $LENGTH));
$end
}

$snippet gpucc_fetch
// Beyond the last place or step, it repeats that one, so that no load needs a branch.
GPUCC_INLINE void gpucc_fetch($T (*held)[$N], int first, int last, int first_step, int last_step)
{
    GPUCC_UNROLL
    for (int load = 0; load < gpucc_loads; load++)
        $values(min(first + gpucc_loaded(load).x, last), min(first_step + gpucc_loaded(load).y, last_step), held[load]);
}

$snippet gpucc_staged_run
typedef union {
    ${T}$RUN vector;
    $T at[$RUN];
} gpucc_staged_run;

$snippet gpucc_staged
__local gpucc_staged_run gpucc_staged[$STEPS][$N][$LENGTH / $RUN + 1]; // for the $SIDE

$snippet gpucc_stage
// The spare run of each step puts the same place of neighbouring steps in different banks.
GPUCC_INLINE void gpucc_stage($T (*held)[$N])
{
    GPUCC_UNROLL
    for (int i = 0; i < gpucc_loads * $N; i++) {
        const int2 at = gpucc_loaded(i / $N);
        if ($LENGTH * $STEPS >= $THREADS || get_local_id(0) < $LENGTH * $STEPS)
            gpucc_staged[at.y][i % $N][at.x / $RUN].at[at.x % $RUN] = held[i / $N][i % $N];
    }
}

$snippet gpucc_read_staged
GPUCC_INLINE void gpucc_read_staged($T (*own)[$N], int step, int sharer)
{
    GPUCC_UNROLL
    for (int i = 0; i < $EACH / $RUN * $N; i++) {
        const gpucc_staged_run run = {gpucc_staged[step][i % $N][i / $N * ($LENGTH / $EACH) + sharer].vector};
        GPUCC_UNROLL
        for (int lane = 0; lane < $RUN; lane++)
            own[i / $N * $RUN + lane][i % $N] = run.at[lane];
    }
}

$snippet gpucc_patch_row
// Where totals[i][j] lies in the tile.
GPUCC_INLINE int gpucc_patch_row(int i)
{
    return gpucc_tile_place<ROW_*>((uint)get_local_id(0) / ($COLUMN_LENGTH / $COLUMN_EACH), i);
}

$snippet gpucc_patch_column
GPUCC_INLINE int gpucc_patch_column(int j)
{
    return gpucc_tile_place<COLUMN_*>((uint)get_local_id(0) % ($COLUMN_LENGTH / $COLUMN_EACH), j);
}

$snippet gpucc_patch
typedef struct {
    $TOTAL totals[$ROW_EACH * $COLUMN_EACH][$TOTALS];
    $CELL_T fixed[$ROW_EACH * $COLUMN_EACH][$CELL_N]; // what is the same at every step
} gpucc_patch;

$snippet gpucc_take_step
GPUCC_INLINE void gpucc_take_step(gpucc_patch *patch, int step)
{
    $ROW_T of_row[$ROW_EACH][$ROW_N];
    $COLUMN_T of_column[$COLUMN_EACH][$COLUMN_N];
    gpucc_read_staged<ROW_*>(of_row, step, (uint)get_local_id(0) / ($COLUMN_LENGTH / $COLUMN_EACH));
    gpucc_read_staged<COLUMN_*>(of_column, step, (uint)get_local_id(0) % ($COLUMN_LENGTH / $COLUMN_EACH));
    GPUCC_UNROLL
    for (int i = 0; i < $ROW_EACH * $COLUMN_EACH; i++)
        $amount(of_row[i / $COLUMN_EACH], of_column[i % $COLUMN_EACH], patch->fixed[i], patch->totals[i]);
}

$snippet gpucc_compute_tile
// All the work-items of the group call this. While it works on some steps, the loads for the next ones are under way.
GPUCC_INLINE void gpucc_compute_tile(gpucc_patch *patch, int first_row, int last_row, int first_column,
                                     int last_column, int first_step, int last_step)
{
    GPUCC_UNROLL
    for (int i = 0; i < $ROW_EACH * $COLUMN_EACH * $TOTALS; i++)
        patch->totals[i / $TOTALS][i % $TOTALS] = $IDENTITY;
$if CELL_values
    GPUCC_UNROLL
    for (int i = 0; i < $ROW_EACH * $COLUMN_EACH; i++)
        $CELL_values(min(first_row + gpucc_patch_row(i / $COLUMN_EACH), last_row),
                     min(first_column + gpucc_patch_column(i % $COLUMN_EACH), last_column), patch->fixed[i]);
$end
    $ROW_T held_rows[gpucc_loads<ROW_*>][$ROW_N];
    $COLUMN_T held_columns[gpucc_loads<COLUMN_*>][$COLUMN_N];
    gpucc_fetch<ROW_*>(held_rows, first_row, last_row, first_step, last_step);
    gpucc_fetch<COLUMN_*>(held_columns, first_column, last_column, first_step, last_step);
    for (int next = first_step + $STEPS;; next += $STEPS) {
        barrier(CLK_LOCAL_MEM_FENCE); // the earlier steps have been read
        gpucc_stage<ROW_*>(held_rows);
        gpucc_stage<COLUMN_*>(held_columns);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (next > last_step)
            break;
        gpucc_fetch<ROW_*>(held_rows, first_row, last_row, next, last_step);
        gpucc_fetch<COLUMN_*>(held_columns, first_column, last_column, next, last_step);
        GPUCC_UNROLL
        for (int step = 0; step < $STEPS; step++)
            gpucc_take_step(patch, step);
    }
#pragma unroll 1
    for (int step = 0; step <= (last_step - first_step) % $STEPS; step++)
        gpucc_take_step(patch, step);
}

// ---- Each cell of the table is an iteration ----

$snippet gpucc_cells
typedef struct {
    __global void *parts; // Where tiles are too few for the device, several work-groups share the steps of each.
    __global uint *parts_done;
    int rows, columns, steps;
    uint tiles_across, tiles; // in one table of a batch
    int steps_in_part;
} gpucc_cells;

$snippet gpucc_table_of_cells
GPUCC_INLINE int gpucc_table_of_cells(gpucc_cells cells)
{
    return (uint)get_group_id(0) / cells.tiles;
}

$snippet gpucc_fill_cells
GPUCC_INLINE void gpucc_fill_cells(gpucc_cells cells)
{
    enum { in_patch = $ROW_EACH * $COLUMN_EACH, in_part = in_patch * $TOTALS * $THREADS };
    const uint tile = (uint)get_group_id(0) % cells.tiles, parts = get_num_groups(1);
    const int first_row = tile / cells.tiles_across * $ROW_LENGTH;
    const int first_column = tile % cells.tiles_across * $COLUMN_LENGTH;
    const int first_step = get_group_id(1) * cells.steps_in_part;
    gpucc_patch patch;
    gpucc_compute_tile(&patch, first_row, cells.rows - 1, first_column, cells.columns - 1, first_step,
                       min(first_step + cells.steps_in_part, cells.steps) - 1);

    // The patch stays in registers only if every subscript is a constant, so the rest works on a copy.
    $TOTAL totals[in_patch][$TOTALS];
    GPUCC_UNROLL
    for (int i = 0; i < in_patch * $TOTALS; i++)
        totals[i / $TOTALS][i % $TOTALS] = patch.totals[i / $TOTALS][i % $TOTALS];
    bool finishes = true;
    if (parts > 1) {
        volatile __global $TOTAL *all =
            (volatile __global $TOTAL *)cells.parts + get_group_id(0) * parts * in_part + get_local_id(0);
        for (int i = 0; i < in_patch * $TOTALS; i++)
            all[get_group_id(1) * in_part + i * $THREADS] = totals[i / $TOTALS][i % $TOTALS];
        finishes = gpucc_is_last_group(&cells.parts_done[get_group_id(0)], parts);
        for (uint part = 0; finishes && part < parts; part++) {
            GPUCC_UNROLL
            for (int i = 0; i < in_patch * $TOTALS; i++) {
                const $TOTAL more = all[(size_t)part * in_part + i * $THREADS];
                totals[i / $TOTALS][i % $TOTALS] = part ? $op(totals[i / $TOTALS][i % $TOTALS], more) : more;
            }
        }
    }
#pragma unroll 1
    for (int i = 0; finishes && i < in_patch; i++) {
        const int row = first_row + gpucc_patch_row(i / $COLUMN_EACH);
        const int column = first_column + gpucc_patch_column(i % $COLUMN_EACH);
        if (row < cells.rows && column < cells.columns)
            $finish(row, column, totals[i]);
    }
}

// ---- Each work-item visits the columns of one row in order ----

$snippet gpucc_sweeps
typedef struct {
    int rows, groups, columns_in_group, steps, groups_in_block;
    uint blocks_down, blocks_in_batch;
    uint grid[3];
} gpucc_sweeps;

$snippet gpucc_table_of_sweeps
GPUCC_INLINE int gpucc_table_of_sweeps(gpucc_sweeps sweeps)
{
    return (uint)get_group_id(0) / sweeps.blocks_in_batch;
}

$snippet gpucc_sweep
typedef struct {
    int steps, first_row, last_row;
    // A work-item beyond the last row repeats that row's work, for the sake of the barriers, but must have no effects.
    int row;
    bool has_row;
    int first_group, end_group, next_column, last_column;
    int unused; // of the columns in local memory
} gpucc_sweep;

$snippet gpucc_begin_sweep
GPUCC_INLINE gpucc_sweep gpucc_begin_sweep(gpucc_sweeps sweeps)
{
    const uint block = (uint)get_group_id(0) % sweeps.blocks_in_batch;
    const int first_row = block % sweeps.blocks_down * get_local_size(0), row = first_row + get_local_id(0);
    const int first_group = block / sweeps.blocks_down * sweeps.groups_in_block;
    const int end_group = min(first_group + sweeps.groups_in_block, sweeps.groups);
    return (gpucc_sweep){sweeps.steps, first_row, sweeps.rows - 1, min(row, sweeps.rows - 1), row < sweeps.rows,
                         first_group, end_group, first_group * sweeps.columns_in_group,
                         end_group * sweeps.columns_in_group - 1, 0};
}

$snippet gpucc_by_column
__local $TOTAL gpucc_by_column[$COLUMN_LENGTH][$ROW_LENGTH + 1][$TOTALS];

$snippet gpucc_next_totals
// The totals for this work-item's row and the next column. All the work-items of the group call this together.
GPUCC_INLINE const __local $TOTAL *gpucc_next_totals(gpucc_sweep *sweep)
{
    if (sweep->unused == 0) {
        gpucc_patch patch;
        gpucc_compute_tile(&patch, sweep->first_row, sweep->last_row, sweep->next_column, sweep->last_column, 0,
                           sweep->steps - 1);
        GPUCC_UNROLL
        for (int i = 0; i < $ROW_EACH * $COLUMN_EACH * $TOTALS; i++) {
            const int cell = i / $TOTALS, column = gpucc_patch_column(cell % $COLUMN_EACH);
            const int row = gpucc_patch_row(cell / $COLUMN_EACH);
            gpucc_by_column[column][row][i % $TOTALS] = patch.totals[cell][i % $TOTALS];
        }
        sweep->next_column += $COLUMN_LENGTH;
        sweep->unused = $COLUMN_LENGTH;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return gpucc_by_column[$COLUMN_LENGTH - sweep->unused--][get_local_id(0)];
}
