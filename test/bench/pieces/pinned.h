// The time that the bus takes for pinned memory, from ../peers/pinned.cu.
#ifndef PINNED_H
#define PINNED_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// The least seconds of a few tries, for so many bytes each way at once. Weak, as the emulator's build lacks it.
__attribute__((weak)) double pinned_seconds(size_t size, bool goes_in, bool comes_out);

#ifdef __cplusplus
}
#endif

#endif
