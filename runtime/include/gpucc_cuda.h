// The one header that generated CUDA includes, whether nvcc compiles it or a C++ compiler does for the emulator.
#ifndef GPUCC_CUDA_H
#define GPUCC_CUDA_H

#include "gpucc_platform.h" // CUDA or the emulator, and C's math.h, limits.h, float.h and stdint.h

#include "gpucc_atomic.h"    // indivisible updates
#include "gpucc_bins.h"      // histograms and array reductions
#include "gpucc_box_count.h" // histograms of windows
#include "gpucc_box_fold.h"  // minima and sums of windows
#include "gpucc_box_rank.h"  // medians of windows
#include "gpucc_cells.h"     // matrix products and their kin
#include "gpucc_check.h"     // the host's rehearsal of a loop, for --check
#include "gpucc_integers.h"  // arithmetic on loop bounds
#include "gpucc_launch.h"    // grids and GPUCC_LAUNCH
#include "gpucc_operators.h" // gpucc_sum and the other ways to combine two values
#include "gpucc_pack.h"      // loads and stores of 16 bytes
#include "gpucc_pieces.h"    // loops that do not fit, or run on several devices
#include "gpucc_record.h"    // printf, exit and other calls that the host makes on a kernel's behalf
#include "gpucc_reduce.h"    // one value from all the threads of a grid
#include "gpucc_scan.h"      // running totals
#include "gpucc_sort.h"      // sorting networks
#include "gpucc_sweep.h"     // the same, where a thread visits a row's results in order
#include "gpucc_team.h"      // several threads for one iteration
#include "gpucc_transpose.h" // reads down the columns of an array

// The parts of C that CUDA lacks.
#include "gpucc_builtins.h"
#include "gpucc_complex.h"
#include "gpucc_complex_math.h"
#include "gpucc_ctype.h"
#include "gpucc_stdlib.h"
#include "gpucc_string.h"
#include "gpucc_suffixes.h"

#endif
