// What moves. Each device gets half of `a` and a row, and keeps its halves. A later step exchanges two rows.
// RUN: %cc %s -o %t.cc
// RUN: %gpu-cc --backend=emu %s -o %t
// RUN: %S/Inputs/same %t GPUCC_DEVICES=0,1 | FileCheck %s --check-prefix=HALOS
// HALOS: "launches": 40, {{.*}}"devices": 2,
// HALOS: "bytes_to_device": 161600, "bytes_to_host": 160000, {{.*}}"peak_device_bytes": {{16[0-9][0-9][0-9][0-9]}},
// HALOS: "bytes_between_devices": 30400,
//
// Under a limit, a table that every iteration reads goes in once, and an output that is written in full not at all.
// RUN: %S/Inputs/same %t GPUCC_MEMORY_LIMIT=64K -- | FileCheck %s --check-prefix=TABLE
// TABLE: "bytes_to_device": 200000, "bytes_to_host": 160000,
//
// A table that does not fit is an error.
// RUN: not env GPUCC_MEMORY_LIMIT=32K %t -- 2>&1 | FileCheck %s --check-prefix=FULL
// RUN: not env GPUCC_DEVICES=0,1 %t -- none 2>&1 | FileCheck %s --check-prefix=NONE
#include "../run/parts/support.h"

enum { SIDE = 200, TABLE = 10000 };

static void diffuse(int width, int height)
{
    int *a = new_ints((size_t)width * height), *b = malloc((size_t)width * height * sizeof *b);
#pragma gpu data copy(a[0 : width * height]) create(b[0 : width * height])
    for (int step = 0; step < 20; step++) {
#pragma gpu window devices(all)
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                b[y * width + x] =
                    (a[(y > 0 ? y - 1 : 0) * width + x] + a[(y < height - 1 ? y + 1 : y) * width + x]) / 2 + step;
        int *swap = a;
        a = b;
        b = swap;
    }
    print_ints("diffused", a, (size_t)width * height);
}

static void look_up(int n, int devices) // NOLINT(misc-unused-parameters): the directive reads it
{
    int *table = new_ints(TABLE), *in = new_ints(n), *out = new_ints(n);
// FULL: traffic.c:[[@LINE+3]]: error: out of device memory: 'table' needs 40000 bytes at once
// FULL-SAME: the limit is 32768 bytes
// NONE: traffic.c:[[@LINE+1]]: error: 'devices' is 0; it must be 1 or more
#pragma gpu parallel devices(devices)
    for (int i = 0; i < n; i++)
        out[i] = table[in[i]];
    print_ints("looked up", out, n);
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        look_up(SIDE * SIDE, 3 - argc);
    else
        diffuse(SIDE, SIDE);
    return 0;
}
