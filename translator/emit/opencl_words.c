// The names that OpenCL C has taken.
#include <string.h>

#include "emit/printer.h"

static const char keywords[] =
    "global local constant private generic kernel read_only write_only read_write uniform pipe half quad uchar ushort "
    "uint ulong complex imaginary sampler_t event_t queue_t ndrange_t clk_event_t reserve_id_t image1d_t image2d_t "
    "image3d_t image1d_array_t image2d_array_t image1d_buffer_t vec_step restrict MAXFLOAT";

static const char functions[] =
    "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh atanpi barrier "
    "bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot erf erfc exp exp10 exp2 "
    "expm1 fabs fdim floor fma fmax fmin fmod fract frexp hadd hypot ilogb isequal isnotequal isordered ldexp length "
    "lgamma lgamma_r log log10 log1p log2 logb mad mad24 mad_hi mad_sat max maxmag mem_fence min minmag mix modf "
    "mul24 mul_hi nan nextafter normalize popcount pow pown powr prefetch printf radians remainder remquo rhadd rint "
    "rootn rotate round rsqrt select shuffle shuffle2 sign sin sincos sinh sinpi smoothstep sqrt step sub_sat tan tanh "
    "tanpi tgamma trunc upsample wait_group_events";

static bool starts_with_one_of(const char *name, const char *prefixes)
{
    for (char *rest = format("%s", prefixes); rest;)
        if (starts_with(name, strsep(&rest, " ")))
            return true;
    return false;
}

bool is_opencl_keyword(const char *name)
{
    const size_t letters = strcspn(name, "0123456789");
    const bool is_vector = is_one_of(name + letters, "2 3 4 8 16") &&
                           is_one_of(substring(name, letters), "bool char uchar short ushort int uint long ulong half "
                                                               "float double quad");
    return is_vector || is_one_of(name, keywords) || starts_with_one_of(name, "CL_ CLK_ cl_ HALF_ POCL_ CLANG_ LLVM_");
}

bool is_opencl_function(const char *name)
{
    return is_one_of(name, functions) ||
           starts_with_one_of(name,
                              "as_ async_ atom_ atomic_ convert_ fast_ get_ half_ native_ read_ write_ sub_group_ "
                              "to_ vload vstore work_group_");
}
