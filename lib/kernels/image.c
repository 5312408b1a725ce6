#include "kernels/image.h"

#define KERNELS_OF(level)                                                                                   \
    {                                                                                                       \
        .pick_row = pick_row_##level, .filter_rows = filter_rows_##level, .blend_taps = blend_taps_##level, \
        .blend_linear = blend_linear_##level, .project = project_##level, .sample = sample_##level,         \
        .to_grey = to_grey_##level, .reorder = reorder_##level, .confine = confine_##level,                 \
        .yuv_row = yuv_row_##level, .normalize = normalize_##level,                                         \
    }

const image_kernels *image_kernels_for(cpu_level level)
{
    static const image_kernels scalar = KERNELS_OF(scalar);
#if defined(__x86_64__)
    static const image_kernels vector = KERNELS_OF(avx2);
#else
    static const image_kernels vector = KERNELS_OF(scalar);
#endif
    return level == CPU_SCALAR ? &scalar : &vector;
}
