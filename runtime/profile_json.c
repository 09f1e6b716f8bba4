/* The profile as JSON. docs/profiling.md lists the fields. */
#include "profile_records.h"

#include <stdlib.h>

/* The length of the well-formed UTF-8 sequence of several bytes that starts here, or 0. */
static size_t utf8_length(const unsigned char *text)
{
    const unsigned lead = text[0],
                   low = lead == 0xe0   ? 0xa0
                         : lead == 0xf0 ? 0x90
                                        : 0x80,
                   high = lead == 0xed   ? 0x9f
                          : lead == 0xf4 ? 0x8f
                                         : 0xbf;
    const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc2 || lead > 0xf4 || text[1] < low || text[1] > high)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

/* A file's name may be any bytes; those that are not UTF-8 are taken as Latin-1. */
static void print_string(FILE *out, const char *string)
{
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        const size_t length = utf8_length(at);
        if (length > 0)
            at += fwrite(at, 1, length, out) ? length : 1;
        else if (*at < 0x20 || *at >= 0x7f)
            fprintf(out, "\\u%04x", *at++);
        else if (*at == '"' || *at == '\\')
            fprintf(out, "\\%c", *at++);
        else
            fputc(*at++, out);
    }
    fputc('"', out);
}

static void print_field(FILE *out, const char *field, const char *string)
{
    fprintf(out, ", \"%s\": ", field);
    print_string(out, string);
}

/* Opens an item of a list, with the fields that all have. */
static void start_item(FILE *out, size_t index, const char *name, const char *file, int line)
{
    fputs(index ? ",\n  {\"name\": " : "\n  {\"name\": ", out);
    print_string(out, name);
    print_field(out, "file", file);
    fprintf(out, ", \"line\": %d", line);
}

/* The shares of one loop may suit different kernels. */
static int devices_of(const struct profile *profile, const struct kernel_record *kernel)
{
    uint64_t devices = 0;
    for (size_t at = profile->kernel_buckets[(unsigned)kernel->site->line % PROFILE_BUCKETS]; at;
         at = profile->kernels.items[at - 1].next_in_bucket)
        devices |= profile->kernels.items[at - 1].site == kernel->site ? profile->kernels.items[at - 1].devices : 0;
    return __builtin_popcountll(devices);
}

static void print_kernels(FILE *out, const struct profile *profile)
{
    for (size_t i = 0; i < profile->kernels.count; i++) {
        const struct kernel_record *kernel = &profile->kernels.items[i];
        start_item(out, i, kernel->name, kernel->site->file, kernel->site->line);
        fprintf(out,
                ", \"launches\": %llu, \"threads\": %llu, \"devices\": %d, \"seconds\": %.9f, \"bytes\": %llu, "
                "\"operations\": %.0f}",
                kernel->launches, kernel->threads, devices_of(profile, kernel), kernel->seconds, kernel->bytes,
                kernel->operations);
    }
}

static void print_arrays(FILE *out, struct profile *profile)
{
    for (size_t i = 0, printed = 0; i < profile->arrays.count; i++) {
        struct array_record *array = &profile->arrays.items[i];
        if (array->copies == 0)
            continue;
        start_item(out, printed++, array->name, array->site->file, array->site->line);
        fprintf(out, ", \"bytes_to_device\": %llu, \"bytes_to_host\": %llu, \"copies\": %llu, \"seconds\": %.9f",
                array->bytes[TO_DEVICE], array->bytes[TO_HOST], array->copies, array->seconds);
        fprintf(out, ", \"needless_bytes\": %llu", array->needless_bytes[TO_DEVICE] + array->needless_bytes[TO_HOST]);
        char *clause = gpucc_saving_clause(profile, array);
        if (clause)
            print_field(out, "clause", clause);
        free(clause);
        fputc('}', out);
    }
}

static void print_accesses(FILE *out, const struct profile *profile)
{
    for (size_t i = 0; i < profile->accesses.count; i++) {
        const struct access_record *access = &profile->accesses.items[i];
        start_item(out, i, access->array, access->file, access->line);
        print_field(out, "kernel", profile->kernels.items[access->kernel].name);
        print_field(out, "memory", access->is_shared ? "shared" : "global");
        print_field(out, "kind", access->is_store ? "store" : "load");
        fprintf(out, ", \"requests\": %llu, \"transactions\": %llu, \"least\": %llu}", access->requests,
                access->transactions, access->least);
    }
}

static void print_events(FILE *out, const struct profile *profile)
{
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        start_item(out, i, event->name, event->site->file, event->site->line);
        print_field(out, "kind", event->kind);
        fprintf(out, ", \"start\": %.9f, \"seconds\": %.9f, \"bytes\": %llu}",
                event->start - profile->events.items[0].start, event->seconds, event->bytes);
    }
}

void gpucc_print_profile_json(FILE *out, struct profile *profile)
{
    const struct state *state = gpucc_state;
    fputs("{\"device\": ", out);
    print_string(out, profile->device);
    fputs(",\n \"kernels\": [", out);
    print_kernels(out, profile);
    fprintf(out,
            "],\n \"bytes_to_device\": %llu, \"bytes_to_host\": %llu, \"copies\": %llu, \"peak_device_bytes\": %llu",
            state->bytes_to_device, state->bytes_to_host, state->copies, state->peak_bytes);
    fprintf(out, ",\n \"emulated\": %s, \"peak_bytes_per_second\": %.0f, \"peak_operations_per_second\": %.0f",
            profile->emulated ? "true" : "false", profile->peak_bytes_per_second, profile->peak_operations_per_second);
    fprintf(out, ", \"bytes_between_devices\": %llu", state->bytes_between_devices);
    fputs(",\n \"arrays\": [", out);
    print_arrays(out, profile);
    fputs("],\n \"accesses\": [", out);
    print_accesses(out, profile);
    fputs("],\n \"events\": [", out);
    print_events(out, profile);
    fputs("]}\n", out);
}
