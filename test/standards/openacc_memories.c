// The host and the device each have their own copy of what OpenACC maps, and the routines of openacc.h agree.
// RUN: %gpu-cc -fopenacc -Wall -Werror %s -o %t && %t | FileCheck %s --match-full-lines
// RUN: not %t absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: env GPUCC_DEVICE=auto ACC_DEVICE_TYPE=host %t device | FileCheck %s --check-prefix=HOST
// RUN: %gpu-cc -acc -gpu=cc90,managed %s -o %t.managed && %t.managed | FileCheck %s --check-prefix=MANAGED
#include <openacc.h>
#include <stdio.h>
#include <string.h>

enum { N = 100 };

static int a[N], b[N];

static void fill(int *values, int first)
{
    for (int i = 0; i < N; i++)
        values[i] = first + i;
}

static void add(int *values, int amount)
{
#pragma acc parallel loop present(values[0 : N])
    for (int i = 0; i < N; i++) // ABSENT: openacc_memories.c:[[@LINE-1]]: error: {{.*}}values
        values[i] += amount;
}

static void copies_differ(void)
{
    fill(a, 0);
#pragma acc data copyin(a)
    {
        a[1] = -1;
        add(a, 10);
        printf("apart %d %d\n", a[1], a[2]); // CHECK: apart -1 2
                                             // MANAGED: apart 9 12
#pragma acc update self(a[1 : 1])
        printf("updated %d %d\n", a[1], a[2]); // CHECK-NEXT: updated 11 2
    }
    printf("not copied out %d\n", a[2]); // CHECK-NEXT: not copied out 2
}

static void references_are_counted(void)
{
    fill(a, 0);
    acc_copyin(a, sizeof a);
#pragma acc enter data copyin(a)
#pragma acc data copy(a)
    add(a, 1);
#pragma acc exit data copyout(a)
    printf("held %d %d\n", a[0], acc_is_present(a, sizeof a)); // CHECK-NEXT: held 0 1
#pragma acc enter data create(a)
#pragma acc exit data copyout(a) finalize
    printf("released %d %d\n", a[0], acc_is_present(a, sizeof a)); // CHECK-NEXT: released 1 0
#pragma acc update self(a) if_present
    // The standard would stop at a section that is partly present.
#pragma acc data copyin(a[0 : 10])
#pragma acc data copyin(a[5 : 10])
    printf("extended %d\n", acc_is_present(a + 14, sizeof *a)); // CHECK-NEXT: extended 1
}

static void scalars_are_firstprivate(void)
{
    int own = 1, copied = 1, in_kernels = 1;
#pragma acc parallel copy(copied)
    {
        own = 2;
        copied = own;
    }
#pragma acc kernels
    in_kernels = 2;
    printf("scalars %d %d %d\n", own, copied, in_kernels); // CHECK-NEXT: scalars 1 2 2
}

static void device_addresses(void)
{
    int *memory = acc_malloc(sizeof a), *seen = NULL;
    fill(a, 5);
    acc_memcpy_to_device(memory, a, sizeof a);
#pragma acc parallel loop deviceptr(memory)
    for (int i = 0; i < N; i++)
        memory[i] *= 2;
    acc_map_data(b, memory, sizeof b);
    add(b, 1);
    int *pointer = b;
#pragma acc host_data use_device(pointer)
    seen = pointer;
    printf("addresses %d %d\n", seen == memory, acc_hostptr(memory + 3) == b + 3); // CHECK-NEXT: addresses 1 1
    acc_unmap_data(b);
    acc_memcpy_from_device(a, memory, sizeof a);
    acc_free(memory);
    printf("mapped %d %d\n", a[1], b[1]); // CHECK-NEXT: mapped 13 0
}

static void which_device(void)
{
    int there = -1, declined = -1;
#pragma acc serial copyout(there)
    there = acc_on_device(acc_device_not_host);
#pragma acc serial if (0) copyout(declined)
    declined = acc_on_device(acc_device_not_host);
    printf("device %d %d %d\n", there, declined, _OPENACC); // CHECK-NEXT: device 1 0 201811
                                                            // HOST: device 0 0
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "absent") == 0)
        add(a, 1);
    if (argc == 1) {
        copies_differ();
        references_are_counted();
        scalars_are_firstprivate();
        device_addresses();
    }
    which_device();
    return 0;
}
