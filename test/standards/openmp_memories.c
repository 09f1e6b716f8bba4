// OpenMP's maps, their one count of references, and its device routines.
// RUN: %gpu-cc -fopenmp -Wall -Werror %s -o %t && %t | FileCheck %s --match-full-lines
// RUN: env GPUCC_DEVICE=auto OMP_TARGET_OFFLOAD=disabled %t | FileCheck %s --check-prefix=HOST
#include <omp.h>
#include <stdio.h>

enum { N = 100 };

static int a[N];

static void add(int amount)
{
#pragma omp target teams distribute parallel for map(tofrom : a)
    for (int i = 0; i < N; i++)
        a[i] += amount;
}

int main(void)
{
    int device = omp_get_default_device(), host = omp_get_initial_device(), is_initial = -1, own = 1, threads = 0;
#pragma omp target map(from : is_initial)
    {
        is_initial = omp_is_initial_device();
        own = 2;
    }
    printf("devices %d %d %d\n", omp_get_num_devices(), is_initial, own); // CHECK: devices 1 0 1
                                                                          // HOST: devices 0 1 1
#pragma omp target enter data map(to : a)
    add(1);
    printf("apart %d %d\n", a[0], omp_target_is_present(a, device)); // CHECK-NEXT: apart 0 1
                                                                     // HOST-NEXT: apart 1
#pragma omp target map(always, from : a)
    a[0] += 10;
    printf("always %d %d\n", a[0], a[1]); // CHECK-NEXT: always 11 1
#pragma omp target data map(tofrom : a)
    {
        add(1);
#pragma omp target exit data map(delete : a)
    }
    printf("deleted %d\n", a[1]); // CHECK-NEXT: deleted 1

    int *memory = omp_target_alloc(sizeof a, device);
    omp_target_memcpy(memory, a, sizeof a, 0, 0, device, host);
#pragma omp target teams distribute parallel for is_device_ptr(memory)
    for (int i = 0; i < N; i++)
        memory[i] += i;
    omp_target_memcpy(a, memory, sizeof(int), 0, 7 * sizeof(int), host, device);
    omp_target_free(memory, device);
    printf("allocated %d\n", a[0]); // CHECK-NEXT: allocated 8

#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads += omp_get_thread_num();
    printf("host threads %d\n", threads); // CHECK-NEXT: host threads 3
    return 0;
}
