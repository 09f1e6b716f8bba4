// How many bytes move, and when: flat arrays, kept data, directives and results.
// RUN: %if valgrind %{ valgrind -q --error-exitcode=1 %build/test/unit/runtime_table %}
#include "runtime_support.h"

#include <sys/mman.h>

enum { N = 4096, BYTES = N * sizeof(int) };

static int a[N];

static gpucc_scope *hold(gpucc_directive directive, gpucc_clause clause)
{
    gpucc_scope *scope = gpucc_open(&site, directive, 1);
    gpucc_section(scope, clause, "a", a, 0, N, sizeof(int));
    return scope;
}

static void stand_alone(gpucc_directive directive, gpucc_clause clause)
{
    gpucc_scope *scope = hold(directive, clause);
    gpucc_close(&scope);
}

static void only_written_ranges_come_back(void)
{
    int *in = new_ints(N), *out = new_ints(N);
    gpucc_region *region = begin(false);
    const gpucc_array *from = use(region, in, GPUCC_READ, 0, N), *to = use(region, out, GPUCC_OVERWRITE, 100, 200);
    const gpucc_array *end = use(region, in + N, 0, 0, 0), *elsewhere = use(region, a, 0, 0, 0);
    gpucc_upload(region);
    CHECK((uintptr_t)gpucc_device(from) % GPUCC_DEVICE_ALIGNMENT == 0 && gpucc_device(from) != in);
    CHECK((int *)gpucc_device(end) - (int *)gpucc_device(from) == N && gpucc_device(elsewhere) == a);
    CHECK(gpucc_first(to) == 100 && gpucc_limit(to) == 200 && !gpucc_overlap(to, from));
    memcpy((int *)gpucc_device(to) + 100, gpucc_device(from), 400);
    gpucc_end(region);
    CHECK(moved(BYTES, 400) && counts_from(out, 100, 0) && counts_from(out + 100, 100, 0) && out[200] == 200);
    free(in);
    free(out);
}

static void pointers_keep_their_distance(void)
{
    gpucc_region *region = begin(false);
    gpucc_array *low = use(region, a, GPUCC_WRITE, 0, 50), *alias = use(region, a + 40, GPUCC_READ, 0, 50);
    gpucc_array *high = use(region, a + 1000, GPUCC_READ, 0, 50), *far = use(region, a + 3000, 0, 0, 0);
    gpucc_same_object(far, high);
    gpucc_same_object(low, high);
    gpucc_upload(region);
    const uintptr_t base = (uintptr_t)gpucc_device(low);
    CHECK((uintptr_t)gpucc_device(alias) == base + 160 && (uintptr_t)gpucc_device(high) == base + 4000);
    CHECK((uintptr_t)gpucc_device(far) == base + 12000);
    CHECK(gpucc_overlap(low, alias) && !gpucc_overlap(low, high) && !gpucc_overlap(alias, low));
    gpucc_end(region);
    CHECK(moved(560, 200));
}

static void kept_data_cross_once(void)
{
    count_up(a, N);
    increment(true, a, 1, N - 1);
    increment(true, a, 0, 1);
    increment(true, a, N - 1, N);
    for (int step = 0; step < 9; step++)
        increment(true, a, 0, N);
    CHECK(moved(BYTES + 8, 8)); // the two small ranges came back at once
    gpucc_host_access(a, GPUCC_READ, 400, 404);
    CHECK(a[100] == 110 && moved(0, 4));
    gpucc_host_access(a, GPUCC_OVERWRITE, 800, 804);
    a[200] = 210;
    increment(false, a, 0, N);
    CHECK(moved(4, BYTES) && counts_from(a, N, 11));
}

static void many_small_reads_take_few_copies(void)
{
    increment(true, count_up(a, N), 0, N);
    traffic();
    for (int i = 0; i < N; i++)
        CHECK(*(const int *)gpucc_current(&a[i], sizeof(int)) == i + 1);
    CHECK(traffic().copies <= 12);
    CHECK(*(const int *)gpucc_current(gpucc_pointer(8), sizeof(int)) == 0);
}

static void scattered_writes_take_few_copies(void)
{
    increment(true, count_up(a, N), 0, N);
    for (int i = 0; i < N; i += 2) {
        gpucc_host_access(&a[i], GPUCC_OVERWRITE, 0, sizeof(int));
        a[i] = i + 1;
    }
    traffic();
    increment(false, a, 0, N);
    CHECK(traffic().copies == 3 && counts_from(a, N, 2));
}

static void keep_is_used_up_or_cancelled(void)
{
    gpucc_keep();
    gpucc_host_touches_all(GPUCC_READ);
    increment(false, count_up(a, N), 0, N);
    CHECK(table_is_empty());

    gpucc_keep();
    const int outer = gpucc_enter(), inner = gpucc_enter();
    increment(true, a, 0, N);
    gpucc_leave(&outer);
    CHECK(a[0] == 1);
    gpucc_leave(&inner);
    CHECK(a[0] == 2);
}

static void small_resident_data_are_always_fresh(void)
{
    int scalar = 5;
    gpucc_scope *scope = gpucc_open(&site, GPUCC_DATA, 1);
    gpucc_section(scope, GPUCC_CREATE, "scalar", &scalar, 0, 1, sizeof scalar);
    increment(true, &scalar, 0, 1);
    scalar *= 10;
    increment(true, &scalar, 0, 1);
    CHECK(scalar == 61);
    gpucc_close(&scope);
}

static void copyin_drops_only_its_own_writes(void)
{
    gpucc_scope *scope = hold(GPUCC_DATA, GPUCC_COPYIN);
    increment(false, count_up(a, N), 0, N);
    gpucc_close(&scope);
    CHECK(moved(BYTES, 0) && a[0] == 0);

    increment(true, a, 0, N);
    stand_alone(GPUCC_DATA, GPUCC_COPYIN);
    CHECK(moved(BYTES, BYTES) && counts_from(a, N, 1));

    scope = hold(GPUCC_DATA, GPUCC_COPYIN); // an alias in the same directive asks for it back
    gpucc_section(scope, GPUCC_COPYOUT, "alias", a, 0, N, sizeof(int));
    increment(false, a, 0, N);
    gpucc_close(&scope);
    CHECK(counts_from(a, N, 2));
}

static void fill_object(void)
{
    gpucc_region *region = begin(false);
    gpucc_array *array = gpucc_declare(region, "a", a + 7, sizeof(int));
    gpucc_access_object(array, GPUCC_WRITE);
    gpucc_upload(region);
    count_up((int *)gpucc_device(array) - 7, N);
    gpucc_end(region);
}

static void copyout_and_create_put_nothing_in(void)
{
    memset(a, 0, sizeof a);
    gpucc_scope *scope = hold(GPUCC_DATA, GPUCC_COPYOUT);
    fill_object();
    gpucc_close(&scope);
    CHECK(moved(0, BYTES) && counts_from(a, N, 0));

    scope = hold(GPUCC_DATA, GPUCC_CREATE);
    gpucc_host_access(a, GPUCC_OVERWRITE, 0, 40);
    increment(false, a, 0, N);
    gpucc_close(&scope);
    CHECK(moved(40, 0));
}

static void clauses_keep_only_after_keep(void)
{
    count_up(a, N);
    for (int step = 0; step < 3; step++) {
        gpucc_scope *scope = hold(GPUCC_CLAUSES, GPUCC_COPY);
        increment(step < 2, a, 0, N);
        gpucc_close(&scope);
    }
    CHECK(moved(BYTES, BYTES) && counts_from(a, N, 3) && table_is_empty());
    stand_alone(GPUCC_CLAUSES, GPUCC_COPY); // zero trips
    CHECK(moved(0, 0));
}

static void entries_are_counted(void)
{
    stand_alone(GPUCC_EXIT_DATA, GPUCC_COPYOUT);
    stand_alone(GPUCC_UPDATE, GPUCC_UPDATE_DEVICE);
    stand_alone(GPUCC_ENTER_DATA, GPUCC_COPYIN);
    stand_alone(GPUCC_ENTER_DATA, GPUCC_COPYIN);
    increment(false, count_up(a, N), 0, N);
    stand_alone(GPUCC_EXIT_DATA, GPUCC_DELETE);
    stand_alone(GPUCC_DATA, GPUCC_PRESENT);
    CHECK(moved(BYTES, 0));
    stand_alone(GPUCC_EXIT_DATA, GPUCC_COPYOUT);
    CHECK(moved(0, BYTES) && counts_from(a, N, 1));
    CHECK(gpucc_open(&site, GPUCC_DATA, 0) == NULL);
}

static void freed_memory_is_forgotten(void)
{
    int *block = new_ints(N), local[100];
    gpucc_scope *scope = gpucc_open(&site, GPUCC_DATA, 1);
    gpucc_section(scope, GPUCC_COPY, "block", block, 0, N, sizeof(int));
    increment(true, block, 0, N);
    increment(true, count_up(local, 100), 0, 100);
    gpucc_host_frees(block);
    free(block);
    gpucc_local_ends(&(gpucc_local){local, sizeof local});
    CHECK(table_is_empty());
    gpucc_close(&scope);
    CHECK(moved(BYTES + sizeof local, 0));
}

static void read_only_pages_are_not_written(void)
{
    int *pages = count_up(mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), N);
    CHECK(mprotect(pages, BYTES, PROT_READ) == 0);
    gpucc_region *region = begin(false);
    use(region, pages, GPUCC_WRITE, 0, N);
    gpucc_upload(region);
    gpucc_end(region);
    CHECK(moved(BYTES, BYTES));
    munmap(pages, BYTES);
}

static void results_and_tickets(void)
{
    int *found = NULL;
    gpucc_region *region = begin(true);
    const gpucc_array *array = use(region, count_up(a, N), GPUCC_READ | GPUCC_WRITE, 0, N);
    gpucc_upload(region);
    *(int **)gpucc_result(region, (void *)&found, sizeof found, 1) = (int *)gpucc_device(array) + N;
    *(int *)gpucc_result(region, &a[5], sizeof(int), 0) = -5;
    for (int k = 0; k < 100; k++) {
        unsigned *ticket = gpucc_tickets(region, 1);
        CHECK((*ticket)++ == 0); // so each is another
    }
    gpucc_end(region);
    gpucc_host_unknown();
    CHECK(found == a + N && a[5] == -5 && a[6] == 6);
}

static void a_sliding_window_is_not_copied_at_each_step(void)
{
    const void *last = NULL;
    int moves = 0;
    for (int first = 0; first + 20 <= N; first += 10) {
        gpucc_region *region = begin(true);
        const gpucc_array *array = use(region, a, GPUCC_READ, first, first + 20);
        gpucc_upload(region);
        moves += gpucc_device(array) != last;
        last = gpucc_device(array);
        gpucc_end(region);
    }
    CHECK(moves < 20);
}

static void idle_data_make_room(void)
{
    int *resident = new_ints(N), *kept = new_ints(N);
    gpucc_state->memory_limit = gpucc_state->devices[0].bytes_in_use + 2 * (size_t)BYTES + 1000;
    gpucc_scope *scope = gpucc_open(&site, GPUCC_DATA, 1);
    gpucc_section(scope, GPUCC_COPY, "resident", resident, 0, N, sizeof(int));
    increment(true, resident, 0, N);
    increment(true, kept, 0, N);
    increment(true, a, 0, N);
    CHECK(kept[0] == 1 && resident[0] == 0);
    gpucc_close(&scope);
    gpucc_state->memory_limit = SIZE_MAX;
    free(resident);
    free(kept);
}

int main(void)
{
    run(only_written_ranges_come_back);
    run(pointers_keep_their_distance);
    run(kept_data_cross_once);
    run(many_small_reads_take_few_copies);
    run(scattered_writes_take_few_copies);
    run(keep_is_used_up_or_cancelled);
    run(small_resident_data_are_always_fresh);
    run(copyin_drops_only_its_own_writes);
    run(copyout_and_create_put_nothing_in);
    run(clauses_keep_only_after_keep);
    run(entries_are_counted);
    run(freed_memory_is_forgotten);
    run(read_only_pages_are_not_written);
    run(results_and_tickets);
    run(a_sliding_window_is_not_copied_at_each_step);
    run(idle_data_make_room);
    return 0;
}
