// kernels: 2
#include "../parts/support.h"

int main(void)
{
    int side = 20, reach = 9, width = 40;
    int *image = new_ints(width * width), *scores = new_ints(reach * reach);
    // Neighbouring shifts read neighbouring pixels, so a thread for each is as good as a team.
// EXPLAIN: _teams' has a team of threads for each iteration, when the launch finds too few
#pragma gpu parallel
    for (int shift = 0; shift < reach * reach; shift++) {
        int sum = 0;
        for (int x = 0; x < side; x++)
            sum += image[shift / reach * width + shift % reach + x] % 100;
        scores[shift] = sum;
    }
    print_ints("along", scores, reach * reach);
    // Here they are a row apart.
// EXPLAIN: _teams' has a team of threads for each iteration, sized at the launch so that it reads along memory
#pragma gpu parallel
    for (int shift = 0; shift < reach * reach; shift++) {
        int sum = 0;
        for (int x = 0; x < side; x++)
            sum += image[shift % reach * width + shift / reach + x] % 100;
        scores[shift] = sum;
    }
    print_ints("across", scores, reach * reach);
}
