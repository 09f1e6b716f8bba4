/* The profile as tables for people: the kernels, the arrays, the copies to save, and the emulator's counts. */
#include "profile_records.h"

#include <stdlib.h>
#include <string.h>

static double percent(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

static unsigned long long both_ways(const unsigned long long bytes[2])
{
    return bytes[TO_DEVICE] + bytes[TO_HOST];
}

/* A record, by its index, with what it is sorted by. */
struct row {
    size_t index;
    double weight;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

static void print_kernels(FILE *out, const struct profile *profile, double all_seconds)
{
    const size_t count = profile->kernels.count;
    struct row *rows = gpucc_allocate(count * sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = (struct row){i, profile->kernels.items[i].seconds};
    qsort(rows, count, sizeof *rows, heaviest_first);

    fprintf(out, "\n%6s %11s %9s %12s  %s\n", "share", "seconds", "launches", "threads", "kernel");
    for (size_t i = 0; i < count; i++) {
        const struct kernel_record *kernel = &profile->kernels.items[rows[i].index];
        fprintf(out, "%5.1f%% %11.6f %9llu %12llu  %s (%s:%d)\n", percent(kernel->seconds, all_seconds),
                kernel->seconds, kernel->launches, kernel->threads, kernel->name, kernel->site->file,
                kernel->site->line);
    }
    free(rows);
}

static void print_arrays(FILE *out, const struct profile *profile)
{
    const size_t count = profile->arrays.count;
    const double all_bytes = (double)(gpucc_state->bytes_to_device + gpucc_state->bytes_to_host);
    struct row *rows = gpucc_allocate(count * sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = (struct row){i, (double)both_ways(profile->arrays.items[i].bytes)};
    qsort(rows, count, sizeof *rows, heaviest_first);

    fprintf(out, "\n%6s %11s %9s %12s %12s  %s\n", "share", "seconds", "copies", "bytes in", "bytes back", "array");
    for (size_t i = 0; i < count && rows[i].weight > 0; i++) {
        const struct array_record *array = &profile->arrays.items[rows[i].index];
        fprintf(out, "%5.1f%% %11.6f %9llu %12llu %12llu  %s (%s:%d)\n", percent(rows[i].weight, all_bytes),
                array->seconds, array->copies, array->bytes[TO_DEVICE], array->bytes[TO_HOST], array->name,
                array->site->file, array->site->line);
    }
    free(rows);
}

static bool is_same_site(const gpucc_site *a, const gpucc_site *b)
{
    return a->line == b->line && strcmp(a->file, b->file) == 0;
}

/* Prints one directive for the arrays of the first one's loop, and uses up their clauses. */
static void print_saving(FILE *out, const struct profile *profile, char **clauses, size_t first)
{
    const struct array_record *arrays = profile->arrays.items;
    const gpucc_site *site = arrays[first].site;
    unsigned long long bytes = 0;
    for (size_t i = first; i < profile->arrays.count; i++)
        if (clauses[i] && is_same_site(arrays[i].site, site))
            bytes += both_ways(arrays[i].needless_bytes);
    fprintf(out,
            "\n%s:%d: %llu bytes (%.0f%% of the copying) only gave the device what it had before.\n"
            "  Around the code that runs this loop again, or the next loop that uses its arrays, write\n"
            "    #pragma gpu data",
            site->file, site->line, bytes,
            percent((double)bytes, (double)(gpucc_state->bytes_to_device + gpucc_state->bytes_to_host)));
    for (size_t i = first; i < profile->arrays.count; i++)
        if (clauses[i] && is_same_site(arrays[i].site, site)) {
            fprintf(out, " %s", clauses[i]);
            free(clauses[i]);
            clauses[i] = NULL;
        }
    fputc('\n', out);
}

static void print_savings(FILE *out, struct profile *profile)
{
    char **clauses = (char **)gpucc_allocate(profile->arrays.count * sizeof *clauses);
    bool has_any = false;
    for (size_t i = 0; i < profile->arrays.count; i++)
        clauses[i] = gpucc_saving_clause(profile, &profile->arrays.items[i]);
    for (size_t i = 0; i < profile->arrays.count; i++)
        if (clauses[i]) {
            print_saving(out, profile, clauses, i);
            has_any = true;
        }
    if (has_any)
        fputs("The names are the loop's, and the lengths this run's. Inside 'data', a file without directives needs\n"
              "'update host' before it reads such an array, and 'update device' after it writes one.\n",
              out);
    free((void *)clauses);
}

static void print_accesses(FILE *out, const struct profile *profile)
{
    for (size_t i = 0; i < profile->accesses.count; i++) {
        const struct access_record *access = &profile->accesses.items[i];
        if (i == 0 || access->kernel != access[-1].kernel)
            fprintf(out, "\n%12s %13s %12s %6s  memory accesses of %s\n", "requests", "transactions", "least", "ratio",
                    profile->kernels.items[access->kernel].name);
        const char *memory = access->is_shared ? "shared memory" : *access->array ? access->array : "global memory";
        fprintf(out, "%12llu %13llu %12llu %6.1f  %s %s (%s:%d)\n", access->requests, access->transactions,
                access->least, (double)access->transactions / (double)access->least,
                access->is_store ? "store to" : "load from", memory, access->file, access->line);
    }
    if (profile->accesses.count > 0)
        fputs("A request is one warp's access. A transaction is a 32-byte sector of global memory, or a pass through\n"
              "the banks of shared memory. A ratio over 1 means scattered accesses, or bank conflicts.\n",
              out);
}

void gpucc_print_profile_table(FILE *out, struct profile *profile)
{
    const struct state *state = gpucc_state;
    double in_kernels = 0, in_copies = 0;
    for (size_t i = 0; i < profile->kernels.count; i++)
        in_kernels += profile->kernels.items[i].seconds;
    for (size_t i = 0; i < profile->arrays.count; i++)
        in_copies += profile->arrays.items[i].seconds;

    fprintf(out, "gpu-cc profile on %s%s\n", profile->device,
            profile->emulated ? " (times are the CPU's, not a GPU's)" : "");
    if (profile->kernels.count == 0 && state->copies == 0) {
        fputs("No loop ran as a kernel. To run kernels without a GPU, build with --backend=emu.\n", out);
        return;
    }
    fprintf(out, "%.6f %sseconds in kernels (%.0f%%), and %.6f in copies (%.0f%%)\n", in_kernels,
            profile->emulated ? "emulated " : "", percent(in_kernels, in_kernels + in_copies), in_copies,
            percent(in_copies, in_kernels + in_copies));
    print_kernels(out, profile, in_kernels);
    fprintf(out, "%llu bytes to the device and %llu to the host, in %llu copies; at most %llu bytes on the device\n",
            state->bytes_to_device, state->bytes_to_host, state->copies, state->peak_bytes);
    if (state->bytes_between_devices > 0)
        fprintf(out, "%llu bytes went from one device to another\n", state->bytes_between_devices);
    if (state->copies > 0)
        print_arrays(out, profile);
    print_savings(out, profile);
    print_accesses(out, profile);
}
