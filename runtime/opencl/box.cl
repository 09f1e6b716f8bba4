// Windows that are used whole, with the tiles of 64 by 64 iterations that gpucc_box.h and its kin describe. $T is the
// type of a pixel.

$snippet gpucc_span
// The trips of one loop, and those of them for which every border test goes the same way.
typedef struct {
    int trips, first, end;
} gpucc_span;

$snippet gpucc_boxes
typedef struct {
    gpucc_span x, y;             // the tiles cover these
    gpucc_span clear_x, clear_y; // the interior
    uint planes, frame_blocks, tiles_across, tiles_down;
    long frame; // its iterations
    uint grid[3];
} gpucc_boxes;

$snippet gpucc_box_plane
GPUCC_INLINE int gpucc_box_plane(gpucc_boxes boxes)
{
    return (uint)get_group_id(0) % boxes.planes;
}

$snippet gpucc_image
// The top left pixel of the first iteration's box, and the distances between pixels.
typedef struct {
    const __global $T *corner;
    int x_stride, y_stride;
} gpucc_image;

$snippet gpucc_image_at
GPUCC_INLINE gpucc_image gpucc_image_at(const __global $T *corner, long x_stride, long y_stride)
{
    return (gpucc_image){corner, x_stride, y_stride};
}

$snippet gpucc_place_in_frame
// This work-item's iteration in the frame around the tiles, if it has one. The frame's work-groups come first.
GPUCC_INLINE bool gpucc_place_in_frame(gpucc_boxes boxes, int *x, int *y)
{
    const long item = (long)((uint)get_group_id(0) / boxes.planes) * get_local_size(0) + get_local_id(0);
    const int width = boxes.x.end - boxes.x.first, height = boxes.y.end - boxes.y.first;
    const long in_whole_rows = (long)(boxes.y.trips - height) * boxes.x.trips;
    if (item >= boxes.frame)
        return false;
    const bool is_whole = item < in_whole_rows;
    const long place = is_whole ? item : item - in_whole_rows;
    const int across = is_whole ? boxes.x.trips : boxes.x.trips - width;
    *y = place / across;
    *x = place - (long)*y * across;
    *y += !is_whole ? boxes.y.first : *y >= boxes.y.first ? height : 0;
    *x += !is_whole && *x >= boxes.x.first ? width : 0;
    return true;
}

$snippet gpucc_run_frame
GPUCC_INLINE void gpucc_run_frame(gpucc_boxes boxes)
{
    int x, y;
    if (gpucc_place_in_frame(boxes, &x, &y))
        $as_written(x, y);
}

$snippet gpucc_tile
typedef struct {
    int x, y, width, height; // A work-group of the frame has no rows.
    bool overhangs;          // the border
} gpucc_tile;

$snippet gpucc_own_tile
// The outermost tiles may overhang the border, and then take longest. So the last row of them comes second.
GPUCC_INLINE gpucc_tile gpucc_own_tile(gpucc_boxes boxes)
{
    const uint block = (uint)get_group_id(0) / boxes.planes, number = block - boxes.frame_blocks;
    if (block < boxes.frame_blocks)
        return (gpucc_tile){0};
    const uint row = number / boxes.tiles_across;
    const int x = boxes.x.first + number % boxes.tiles_across * 64;
    const int y = boxes.y.first + (row == 0 ? 0 : row == 1 ? boxes.tiles_down - 1 : row - 1) * 64;
    const int width = min(boxes.x.end - x, 64), height = min(boxes.y.end - y, 64);
    return (gpucc_tile){x, y, width, height,
                        x < boxes.clear_x.first || x + width > boxes.clear_x.end || y < boxes.clear_y.first ||
                            y + height > boxes.clear_y.end};
}

$snippet gpucc_read_tile
// Copies what the tile's boxes cover. Past the interior's edge, the last pixel that any box holds is repeated.
GPUCC_INLINE void gpucc_read_tile(gpucc_image image, gpucc_tile tile, int box_width, int box_height,
                                  __local $WORD *words, int pitch)
{
    enum { batch = 5, reach = $PAIRS ? 2 : 3 }; // rows, and runs of 32 columns, whose loads are in flight together
    const int last_row = tile.height + box_height - 2, last_column = tile.width + box_width - 2;
    const int rows = 63 + box_height, columns = ($PAIRS ? 31 : 63) + box_width;
    const __global $T *corner = image.corner + (long)tile.y * image.y_stride + (long)tile.x * image.x_stride;
    for (int top = (uint)get_local_id(0) / 32 * batch; top < rows; top += 8 * batch)
        for (int left = (uint)get_local_id(0) % 32; left < columns; left += 32 * reach) {
            $WORD held[batch * reach];
            GPUCC_UNROLL
            for (int i = 0; i < batch * reach; i++) {
                const __global $T *line = corner + (long)min(top + i / reach, last_row) * image.y_stride;
                const int column = left + i % reach * 32;
                held[i] = line[(long)min(column, last_column) * image.x_stride];
$if PAIRS
                held[i] = (ushort)held[i] | (uint)line[(long)min(column + 32, last_column) * image.x_stride] << 16;
$end
            }
            GPUCC_UNROLL
            for (int i = 0; i < batch * reach; i++)
                if (top + i / reach < rows && left + i % reach * 32 < columns)
                    words[(top + i / reach) * pitch + left + i % reach * 32] = held[i];
        }
}

// ---- Minima and sums: along the rows, and then down the columns ----

$snippet gpucc_pixel_pitch
// An odd number of words, so that the same column of neighbouring rows lies in different banks.
GPUCC_INLINE int gpucc_pixel_pitch(int box_width)
{
    const int in_word = sizeof($T) < 4 ? 4 / sizeof($T) : 1;
    return ((63 + box_width + in_word - 1) / in_word | 1) * in_word;
}

$snippet gpucc_stage_pixels
GPUCC_INLINE void gpucc_stage_pixels(gpucc_image image, gpucc_tile tile, int box_width, int box_height,
                                     __local void *memory)
{
    if (tile.height && !tile.overhangs)
        gpucc_read_tile<WORD=$T, PAIRS=0>(image, tile, box_width, box_height, memory, gpucc_pixel_pitch(box_width));
}

$snippet gpucc_widened
// A NaN must not come first in a comparison.
GPUCC_INLINE $WIDE gpucc_widened($TOTAL amount)
{
    return amount == amount ? amount : $IDENTITY;
}

$snippet gpucc_amount_of
GPUCC_INLINE $WIDE gpucc_amount_of($T pixel)
{
    return gpucc_widened($amount(pixel));
}

$snippet gpucc_as_it_is
GPUCC_INLINE $WIDE gpucc_as_it_is($WIDE total)
{
    return total;
}

$snippet gpucc_slide
// Folds $COUNT neighbouring windows along a line, and what they all hold just once. `size` is at least $COUNT - 1.
GPUCC_INLINE void gpucc_slide($WIDE *totals, int size, const __local $T *line, int stride)
{
    $WIDE running = $IDENTITY;
#pragma unroll 4
    for (int i = $COUNT - 1; i < size; i++)
        running = $op(running, $value(line[i * stride]));
    totals[$COUNT - 1] = running;
    GPUCC_UNROLL
    for (int i = $COUNT - 2; i >= 0; i--)
        totals[i] = running = $op($value(line[i * stride]), running);
    running = $IDENTITY;
    GPUCC_UNROLL
    for (int i = 1; i < $COUNT; i++) {
        running = $op(running, $value(line[(size + i - 1) * stride]));
        totals[i] = $op(totals[i], running);
    }
}

$snippet gpucc_slide_run
GPUCC_INLINE void gpucc_slide_run($WIDE *totals, int size, const __local $T *line, int stride)
{
    if (size >= 7) {
        gpucc_slide<COUNT=8>(totals, size, line, stride);
        return;
    }
    GPUCC_UNROLL
    for (int first = 0; first < 8; first += 2)
        gpucc_slide<COUNT=2>(totals + first, size, line + first * stride, stride);
}

$snippet gpucc_fold_tile
// Totals for this work-item's 8 rows in its own column, and then in the column half a tile further on.
GPUCC_INLINE void gpucc_fold_tile($WIDE *totals, gpucc_tile tile, int box_width, int box_height, __local void *memory)
{
    enum { total_pitch = 65 };
    const int band = (uint)get_local_id(0) / 32, lane = (uint)get_local_id(0) % 32;
    const int rows = 63 + box_height, pitch = gpucc_pixel_pitch(box_width);
    __local $T *pixels = memory;
    __local $WIDE *of_rows = gpucc_shared_after(pixels + rows * pitch);
$if amount_at

    // On the border, each band of work-items takes a row at a time, whose amounts it keeps where the pixels would be.
    __local $WIDE *line = (__local $WIDE *)memory + band * (63 + box_width);
    int top = 0;
    do {
        const bool has_row = tile.overhangs && top + band < rows;
        const int y = tile.y + min(top + band, tile.height + box_height - 2);
#pragma unroll 1
        for (int column = lane; has_row && column < 63 + box_width; column += 32)
            line[column] = gpucc_widened($amount_at(tile.x + min(column, tile.width + box_width - 2), y));
        barrier(CLK_LOCAL_MEM_FENCE);
        if (has_row) {
            $WIDE pair[2];
            gpucc_slide<COUNT=2, T=$WIDE, value=gpucc_as_it_is>(pair, box_width, line + 2 * lane, 1);
            of_rows[(top + band) * total_pitch + 2 * lane] = pair[0];
            of_rows[(top + band) * total_pitch + 2 * lane + 1] = pair[1];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (tile.overhangs && (top += 8) < rows);
$else
    barrier(CLK_LOCAL_MEM_FENCE); // the pixels are there, and the last fold's totals have been read
$end

    for (int row = lane; tile.height && !tile.overhangs && row < rows; row += 32) {
        gpucc_slide_run<value=gpucc_amount_of>(totals, box_width, pixels + row * pitch + band * 8, 1);
        GPUCC_UNROLL
        for (int i = 0; i < 8; i++)
            of_rows[row * total_pitch + band * 8 + i] = totals[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    GPUCC_UNROLL
    for (int side = 0; side < 2; side++) {
        const __local $WIDE *column = of_rows + band * 8 * total_pitch + side * 32 + lane;
        gpucc_slide_run<T=$WIDE, value=gpucc_as_it_is>(totals + side * 8, box_height, column, total_pitch);
    }
}

$snippet gpucc_finish_folds
// Each iteration is reached through those before it, so what they all load is loaded once.
GPUCC_INLINE void gpucc_finish_folds(gpucc_tile tile)
{
    const int column = (uint)get_local_id(0) % 32, top = (uint)get_local_id(0) / 32 * 8;
    GPUCC_UNROLL
    for (int i = 0; i < 8; i++) {
        if (column >= tile.width || top + i >= tile.height)
            break;
        $iteration(tile.x + column, tile.y + top + i, i);
        if (column + 32 < tile.width)
            $iteration(tile.x + column + 32, tile.y + top + i, 8 + i);
    }
}

// ---- Ranks, by a network. Two boxes of narrow pixels go side by side in a word. ----

$snippet gpucc_of_pairs
// The $CHOICE of each half.
GPUCC_INLINE uint gpucc_of_pairs(uint a, uint b)
{
#if GPUCC_NVIDIA >= 9 // One instruction, which its compiler does not find.
    __asm__("$CHOICE.${SIGN}16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return as_uint($CHOICE(as_${HALF}2(a), as_${HALF}2(b)));
#endif
}

$snippet gpucc_key_columns
enum { gpucc_key_columns = ($PAIRS ? 31 : 63) + $WIDTH };

$snippet gpucc_keys
__local $WORD gpucc_keys[(63 + $HEIGHT) * gpucc_key_columns];

$snippet gpucc_rank_run
// A work-item takes 8 rows of a column, $STRETCH at a time.
GPUCC_INLINE void gpucc_rank_run(gpucc_tile tile, int column)
{
    const int top = (uint)get_local_id(0) / 32 * 8;
#pragma unroll 1
    for (int start = top; start < min(top + 8, tile.height); start += $STRETCH) {
        $WORD ranked[$STRETCH][$N];
        $network(gpucc_keys + start * gpucc_key_columns + column, ranked[0]);
        GPUCC_UNROLL
        for (int box = 0; box < $STRETCH; box++) {
            if (start + box >= tile.height)
                return;
            $T values[2][$N];
            GPUCC_UNROLL
            for (int rank = 0; rank < $N; rank++) {
                values[0][rank] = ranked[box][rank];
$if PAIRS
                values[1][rank] = ranked[box][rank] >> 16;
$end
            }
            $inside(tile.x + column, tile.y + start + box, values[0]);
$if PAIRS
            if (column + 32 < tile.width)
                $inside(tile.x + column + 32, tile.y + start + box, values[1]);
$end
        }
    }
}

$snippet gpucc_rank_boxes
GPUCC_INLINE void gpucc_rank_boxes(gpucc_image image, gpucc_boxes boxes)
{
    const gpucc_tile tile = gpucc_own_tile(boxes);
    const int item = get_local_id(0);
    if (tile.height)
        gpucc_read_tile(image, tile, $WIDTH, $HEIGHT, gpucc_keys, gpucc_key_columns);
$if FLOATS
    // What a sort makes of a NaN, or of zeros of both signs, depends on how it is written.
    if (item == 0)
        gpucc_notice[0] = false;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = item; tile.height && i < (63 + $HEIGHT) * gpucc_key_columns; i += 256)
        if (isnan(gpucc_keys[i]) || (gpucc_keys[i] == 0 && signbit(gpucc_keys[i])))
            atomic_or(gpucc_notice, 1u);
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool is_upset = gpucc_notice[0];
$else
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool is_upset = false;
$end
#pragma unroll 1
    for (int column = item % 32; !is_upset && column < min(tile.width, $PAIRS ? 32 : 64); column += 32)
        gpucc_rank_run(tile, column);
#pragma unroll 1
    for (int turn = 0; turn < (is_upset ? 16 : !tile.height); turn++) {
        int x = tile.x + item % 64, y = tile.y + turn * 4 + item / 64;
        if (is_upset ? x < boxes.x.end && y < boxes.y.end : gpucc_place_in_frame(boxes, &x, &y))
            $as_written(x, y);
    }
}

// ---- Histograms. A work-item goes down a column, taking in one row and dropping another at each step. ----

$snippet gpucc_counts
__local ushort gpucc_counts[$N * 64];

$snippet gpucc_count_row
GPUCC_INLINE void gpucc_count_row(gpucc_image image, int x, int y, int box_width, __local ushort *counts, int by)
{
    const __global $T *line = image.corner + (long)y * image.y_stride + (long)x * image.x_stride;
#pragma unroll 8
    for (int i = 0; i < box_width; i++)
        counts[(int)$level_of(line[(long)i * image.x_stride]) * 64] += by;
}

$snippet gpucc_count_boxes
GPUCC_INLINE void gpucc_count_boxes(gpucc_image image, gpucc_boxes boxes, int box_width, int box_height)
{
    const gpucc_tile tile = gpucc_own_tile(boxes);
    const int column = get_local_id(0);
    gpucc_run_frame(boxes);
    if (column >= tile.width)
        return;

    // The halves of the work-group take the halves of each word, so that the work-items of either have a bank each.
    __local ushort *counts = gpucc_counts + column % 32 * 2 + column / 32;
    for (int level = 0; level < $N; level++)
        counts[level * 64] = 0;
    for (int row = 0; row < box_height - 1; row++)
        gpucc_count_row(image, tile.x + column, tile.y + row, box_width, counts, 1);
    for (int row = 0; row < tile.height; row++) {
        gpucc_count_row(image, tile.x + column, tile.y + row + box_height - 1, box_width, counts, 1);
        $inside(tile.x + column, tile.y + row, counts);
        gpucc_count_row(image, tile.x + column, tile.y + row, box_width, counts, -1);
    }
}
