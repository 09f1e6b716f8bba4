// What a loop in pieces is set against: copies from and to pinned memory, with nothing else to do.
#include <err.h>

#include <algorithm>
#include <chrono>

#include "../pieces/pinned.h"

static void check(cudaError_t status)
{
    if (status != cudaSuccess)
        errx(1, "%s", cudaGetErrorString(status));
}

double pinned_seconds(size_t size, bool goes_in, bool comes_out)
{
    constexpr size_t part = 256 << 20;
    static void *host[2], *device[2];
    static cudaStream_t streams[2];
    for (int i = 0; i < 2 && !host[i]; i++) {
        check(cudaMallocHost(&host[i], part));
        check(cudaMalloc(&device[i], part));
        check(cudaStreamCreate(&streams[i]));
    }
    double least = 1e9;
    for (int repeat = 0; repeat < 3; repeat++) {
        const auto before = std::chrono::steady_clock::now();
        for (size_t done = 0; done < size; done += part) {
            const size_t count = std::min(part, size - done);
            if (goes_in)
                check(cudaMemcpyAsync(device[0], host[0], count, cudaMemcpyHostToDevice, streams[0]));
            if (comes_out)
                check(cudaMemcpyAsync(host[1], device[1], count, cudaMemcpyDeviceToHost, streams[1]));
        }
        check(cudaDeviceSynchronize());
        least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count());
    }
    return least;
}
