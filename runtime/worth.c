/* Guesses whether a launch would beat the host, for loops that --auto has chosen.
 *
 * Starting the device and copying the data pay only over many launches, and nobody knows how many will come. So the
 * host runs the loop until the time that the device would have saved covers the cost. That loses at most as much again
 * as knowing the future would. */
#include "device.h"
#include "region.h"

#include <stdlib.h>
#include <string.h>

/* In seconds, and in operations or bytes a second. */
static const double device_start = 0.35, launch = 8e-6, copy_start = 15e-6;
static const double host_operations = 3e9, host_bytes = 12e9, copied_bytes = 8e9;
static const double thread_operations = 1e8, device_operations = 2e12;

enum { MOST_DOUBTS = 10, MOST_SKIPS = 1 << 16 };

static bool launches_all(const gpucc_site *site)
{
    static _Thread_local int is_required = -1;
    if (is_required < 0) {
        const char *choice = getenv("GPUCC_DEVICE");
        is_required = choice && strcmp(choice, "gpu") == 0;
    }
    return is_required || site->backend->emulated;
}

int gpucc_is_too_small(const gpucc_site *site, gpucc_account *account, double operations, double threads)
{
    static _Thread_local double start_credit;
    if (launches_all(site))
        return 0;
    const double rate = threads * thread_operations;
    account->saving = (operations + threads) / host_operations - launch -
                      operations / (rate < device_operations ? rate : device_operations);
    if (start_credit < device_start && !gpucc_holds_data()) {
        start_credit += account->saving > 0 ? account->saving : 0;
        return start_credit < device_start;
    }
    /* A short loop may still be better off where its data are, but it must not ask every time. */
    if (account->saving > 0)
        return 0;
    if (!gpucc_holds_data() || account->skipped++ < account->skips)
        return 1;
    account->skipped = 0;
    return 0;
}

static double bytes_in(struct ranges *set)
{
    double bytes = 0;
    for (struct range piece = {0}; gpucc_ranges_each(set, &piece);)
        bytes += (double)(piece.end - piece.start);
    return bytes;
}

/* Empties the set. */
static double seconds_to_copy(struct ranges *set)
{
    const double bytes = bytes_in(set);
    gpucc_ranges_clear(set);
    return bytes > 0 ? copy_start + bytes / copied_bytes : 0;
}

/* The seconds that a launch would gain on the host, and those of the copies that it would need. */
static void weigh(const gpucc_region *region, double *gain, double *cost)
{
    struct table *table = &gpucc_state->table;
    struct ranges used = {0}, read = {0}, written = {0}, set = {0};
    for (const struct need *need = region->needs.items; need < region->needs.items + region->needs.count; need++) {
        gpucc_ranges_add(&used, need->start, need->end);
        if (need->how & (GPUCC_READ | GPUCC_WRITE))
            gpucc_ranges_add(&read, need->start, need->end);
        if (need->how & WRITES)
            gpucc_ranges_add(&written, need->start, need->end);
    }
    gpucc_ranges_add_outside(&set, &read, &table->current);
    gpucc_ranges_add_inside(&set, &used, &gpucc_state->separate.apart);
    *cost = seconds_to_copy(&set);
    gpucc_ranges_add_outside(&set, &written, &table->stale);
    *cost += seconds_to_copy(&set);
    gpucc_ranges_add_inside(&set, &used, &table->stale);
    gpucc_ranges_subtract(&set, &gpucc_state->separate.apart);
    *gain = seconds_to_copy(&set) + bytes_in(&used) / host_bytes / 2;
    gpucc_ranges_clear(&used);
    gpucc_ranges_clear(&read);
    gpucc_ranges_clear(&written);
}

/* Data that did not stay after the last launch make the next one wait twice as long. */
static bool is_paid_for(gpucc_account *account, double gain, double cost)
{
    if (gain >= cost) {
        account->doubts = 0;
        return true;
    }
    account->credit += gain > 0 ? gain : 0;
    if (account->credit < cost * (double)(1U << account->doubts))
        return false;
    account->credit = 0;
    account->doubts += account->doubts < MOST_DOUBTS;
    return true;
}

int gpucc_is_too_costly(gpucc_region *region, gpucc_account *account)
{
    double gain = 0, cost = 0;
    if (launches_all(region->site))
        return 0;
    weigh(region, &gain, &cost);
    const bool is_worthwhile = is_paid_for(account, gain + account->saving, cost);
    account->skips = is_worthwhile ? 0 : (unsigned)gpucc_min(2 * (uintptr_t)account->skips + 1, MOST_SKIPS);
    if (is_worthwhile)
        return 0;
    gpucc_state->table.in_region = false;
    gpucc_region_free(region);
    gpucc_unlock();
    return 1;
}
