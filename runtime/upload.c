/* gpucc_upload: gives a region's needs their mirrors, and works out which bytes have to go in. */
#include "region.h"

#include "device.h"
#include "extents.h"
#include "profile.h"
#include "separate.h"
#include "table.h"

#include <stdlib.h>

/* The compiler does not announce the host's accesses to scalar variables, so nothing of this size outlasts a kernel. */
enum { SMALL_BYTES = 32 };

/* A device address keeps this much of the host's alignment: that of the widest access that a GPU makes. */
enum { ACCESS_ALIGNMENT = 16 };

static int by_start(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void add_array_spans(gpucc_region *region)
{
    for (gpucc_array *array = region->arrays; array; array = array->next)
        if (array->same_object && array->start < array->end)
            gpucc_widen(gpucc_speaker_of(array), array->start, array->end);
    for (gpucc_array *array = region->arrays; array; array = array->next) {
        const gpucc_array *speaker = gpucc_speaker_of(array);
        array->start = speaker->start;
        array->end = speaker->end;
        /* malloc puts a large array 16 bytes into a page; on the device it is better off at the start of a line. */
        if (array == speaker && array->start < array->end)
            APPEND(region->spans,
                   (struct span){array->start, array->end, array->pointer / ACCESS_ALIGNMENT * ACCESS_ALIGNMENT,
                                 array->name, false, array->is_on_host});
    }
}

/* A later kernel will probably want the rest of a section. */
static struct span with_sections(const gpucc_region *region, struct span span)
{
    struct range section;
    if (gpucc_state->memory_limit != SIZE_MAX || region->is_tight)
        return span;
    if (gpucc_ranges_find(&gpucc_state->table.sections, span.start, &section))
        span.start = section.start;
    if (gpucc_ranges_find(&gpucc_state->table.sections, span.end - 1, &section))
        span.end = section.end;
    return span;
}

void gpucc_survey(gpucc_region *region)
{
    if (region->surveyed)
        return;
    region->surveyed = true;
    gpucc_walk_links(region);
    add_array_spans(region);
    if (region->spans.count > 1)
        qsort(region->spans.items, region->spans.count, sizeof *region->spans.items, by_start);
}

/* Plain arrays share a block only if they overlap, so that the emulator can catch a run from one into the next. */
bool gpucc_next_span(const gpucc_region *region, size_t *index, struct span *joined)
{
    const struct span *spans = region->spans.items;
    const size_t count = region->spans.count;
    const bool may_move_all = gpucc_ranges_empty(&gpucc_state->separate.exposed);
    const size_t nearby =
        count < MANY_PIECES || !may_move_all ? 0 : gpucc_min(NEARBY_BYTES, gpucc_state->memory_limit / count / 4);
    if (*index == count)
        return false;
    for (*joined = with_sections(region, spans[(*index)++]); *index < count; ++*index) {
        const struct span next = spans[*index];
        const bool may_bridge = nearby > 0 && joined->linked && next.linked;
        if (next.start >= joined->end + (may_bridge ? nearby : 0))
            break;
        joined->end = gpucc_max(joined->end, with_sections(region, next).end);
        joined->linked |= next.linked;
        joined->is_on_host |= next.is_on_host;
    }
    return true;
}

/* What a step of a time loop writes, the next reads with a halo. That room must not make it join another mirror. */
static struct span with_halo(const gpucc_region *region, struct span span, size_t next)
{
    struct ranges *mirrors = &gpucc_state->bank->mirrors;
    const size_t halo = region->halo;
    if (halo == 0 || span.start < halo || gpucc_ranges_overlap(mirrors, span.start, span.end))
        return span;
    if (!gpucc_ranges_overlap(mirrors, span.start - halo, span.start))
        span.start -= halo;
    if (!gpucc_ranges_overlap(mirrors, span.end, span.end + halo) &&
        (next == region->spans.count || span.end + halo <= region->spans.items[next].start))
        span.end += halo;
    return span;
}

static void place_spans(gpucc_region *region)
{
    struct span span;
    for (size_t index = 0; gpucc_next_span(region, &index, &span);) {
        span = with_halo(region, span, index);
        gpucc_place(span.start, span.end, span.linked ? 0 : span.aligned, span.is_on_host, span.name);
    }
}

static void find_shifts(gpucc_region *region)
{
    for (gpucc_array *array = region->arrays; array; array = array->next) {
        gpucc_array *speaker = gpucc_speaker_of(array);
        array->mirror = array->start < array->end ? gpucc_mirror_at(array->start) : NULL;
        if (array->mirror)
            speaker->shift = array->mirror->shift;
        else if (!speaker->shift)
            gpucc_shift_near(array->pointer, &speaker->shift);
    }
    for (gpucc_array *array = region->arrays; array; array = array->next)
        array->shift = gpucc_speaker_of(array)->shift;
}

/* The needs, sorted by what they mean for the copy in. */
struct demands {
    struct ranges sure;          /* exact, and not small */
    struct ranges coarse;        /* and not also sure */
    struct ranges values;        /* the kernel needs the host's values */
    struct ranges object_writes; /* so it does here, unless `copyout` promises otherwise */
    struct ranges guessed;       /* written, but perhaps not an object of the user's at all */
};

static void sort_needs(gpucc_region *region, struct demands *demands)
{
    for (size_t i = 0; i < region->needs.count; i++) {
        const struct need need = region->needs.items[i];
        const bool coarse = need.how & COARSE, small = !coarse && need.end - need.start <= SMALL_BYTES;
        gpucc_ranges_add(&region->used, need.start, need.end);
        gpucc_ranges_add(coarse ? &demands->coarse : small ? &region->small : &demands->sure, need.start, need.end);
        if (need.how & WRITES)
            gpucc_ranges_add(&region->written, need.start, need.end);
        if (need.how & GPUCC_OVERWRITE)
            gpucc_ranges_add(&region->overwritten, need.start, need.end);
        if ((need.how & WRITES) && (need.how & (COARSE | LINKED)))
            gpucc_ranges_add(&demands->guessed, need.start, need.end);
        if (!small && (need.how & WHOLE_OBJECT) && !(need.how & GPUCC_READ))
            gpucc_ranges_add(&demands->object_writes, need.start, need.end);
        else if ((need.how & GPUCC_READ) || !(need.how & GPUCC_OVERWRITE))
            gpucc_ranges_add(&demands->values, need.start, need.end);
    }
    gpucc_ranges_subtract(&region->small, &demands->sure);
    gpucc_ranges_subtract(&demands->coarse, &demands->sure);
}

/* Drops what this launch cannot trust of the table. */
static void claim(gpucc_region *region)
{
    struct table *table = &gpucc_state->table;
    struct ranges doubted = {0};
    for (struct range used = {0}; gpucc_ranges_each(&region->used, &used);) {
        gpucc_check_cached_files(used.start, used.end);
        for (struct range piece = {.end = used.start}; gpucc_ranges_next(&table->kept, &piece, used.end);)
            if (piece.value != (uintptr_t)pthread_self())
                gpucc_ranges_add(&doubted, piece.start, piece.end);
    }
    gpucc_ranges_add_inside(&doubted, &region->written, &table->files);
    gpucc_write_back_all(&doubted);
    gpucc_forget_all(&doubted);
    gpucc_ranges_clear(&doubted);
}

static void find_missing(gpucc_region *region, struct demands *demands, struct ranges *upload)
{
    struct table *table = &gpucc_state->table;
    struct ranges wanted = {0};
    gpucc_ranges_add_outside(&wanted, &demands->object_writes, &table->copied_out);
    gpucc_ranges_add_inside(&wanted, &demands->coarse, &demands->object_writes);
    gpucc_ranges_add_all(&wanted, &demands->values);
    gpucc_ranges_subtract(&wanted, &table->created);
    gpucc_ranges_add_inside(&wanted, &region->small, &demands->values);
    gpucc_ranges_add_outside(upload, &wanted, &gpucc_state->bank->held);
    gpucc_ranges_clear(&wanted);
    gpucc_pass_on(upload);

    for (struct range piece = {0}; gpucc_ranges_each(upload, &piece);)
        if (!gpucc_ranges_overlap(&region->written, piece.start, piece.end))
            gpucc_cache_file(piece.start, piece.end);
}

/* What this launch brings in must leave with it, unless the host will announce its accesses there. */
static void find_transient(gpucc_region *region, struct demands *demands)
{
    struct table *table = &gpucc_state->table;
    gpucc_ranges_add_all(&region->transient, &demands->coarse);
    for (struct range coarse = {0}; gpucc_ranges_each(&demands->coarse, &coarse);)
        for (struct range piece = {.end = coarse.start}; gpucc_ranges_next(&table->sections, &piece, coarse.end);)
            if (piece.end - piece.start > SMALL_BYTES)
                gpucc_ranges_erase(&region->transient, piece.start, piece.end);
    gpucc_ranges_add_all(&region->transient, &region->small);
    gpucc_ranges_subtract(&region->transient, &table->current);
    gpucc_ranges_subtract(&region->transient, &table->files);
}

/* Where others may write the bytes that the kernel leaves alone, only changes may come back. Telling them takes a
 * shadow of what went in, so bytes that are already there without one go in again. */
static void add_shadows(gpucc_region *region, struct demands *demands, struct ranges *upload)
{
    struct table *table = &gpucc_state->table;
    struct ranges bare = {0}, wanted = {0}, again = {0};
    gpucc_ranges_add_outside(&bare, &region->written, &region->overwritten);
    gpucc_ranges_subtract(&bare, &table->stale);
    gpucc_ranges_subtract(&bare, &gpucc_state->bank->shadowed);
    gpucc_ranges_subtract(&bare, &gpucc_state->separate.apart);
    if (!gpucc_ranges_empty(&bare)) {
        gpucc_ranges_add_inside(&wanted, &bare, gpucc_program_has_threads() ? &region->written : &demands->guessed);
        gpucc_ranges_add_all(&wanted, &region->watched);
        gpucc_ranges_add_inside(&again, &wanted, &gpucc_state->bank->held);
        gpucc_ranges_add_all(upload, &again);
        gpucc_ranges_add_inside(&gpucc_state->bank->shadowed, &wanted, upload);
    }
    gpucc_ranges_clear(&bare);
    gpucc_ranges_clear(&wanted);
    gpucc_ranges_clear(&again);
}

/* The device's value of mapped bytes may be waiting aside. */
static void send(struct ranges *upload, struct ranges *foreign)
{
    struct ranges waiting = {0}, apart = {0};
    gpucc_ranges_add_inside(&apart, upload, &gpucc_state->separate.apart);
    gpucc_ranges_add_inside(&waiting, &apart, &gpucc_state->separate.saved);
    gpucc_lend_all(&waiting);
    gpucc_send(upload, foreign);
    gpucc_ranges_add_all(&gpucc_state->table.current, upload);
    gpucc_ranges_add_all(&gpucc_state->bank->held, upload);
    gpucc_give_back_all(&waiting);
    gpucc_ranges_clear(&waiting);
    gpucc_ranges_clear(&apart);
}

static void bring_in(gpucc_region *region, struct demands *demands)
{
    struct ranges upload = {0};
    place_spans(region);
    find_shifts(region);
    find_missing(region, demands, &upload);
    if (!region->whole)
        find_transient(region, demands);
    add_shadows(region, demands, &upload);
    gpucc_patch_slots(region, &upload);
    send(&upload, &demands->coarse);
    gpucc_ranges_clear(&upload);
}

void gpucc_upload(gpucc_region *region)
{
    struct demands demands = {0};
    if (region->uploaded)
        return;
    region->uploaded = true;

    gpucc_survey(region);
    sort_needs(region, &demands);
    if (!region->whole)
        gpucc_choose_memory(region);
    claim(region);
    if (gpucc_state->profile && !region->whole)
        gpucc_profile_region(region);
    if (region->split) /* Its pieces bring the data in. */
        find_transient(region, &demands);
    else
        bring_in(region, &demands);

    struct ranges *const sets[] = {&demands.sure, &demands.coarse, &demands.values, &demands.object_writes,
                                   &demands.guessed};
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++)
        gpucc_ranges_clear(sets[i]);
}
