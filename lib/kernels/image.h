/* The image kernels of each processor level. */
#ifndef KERNELS_IMAGE_H
#define KERNELS_IMAGE_H

#include "kernels/color.h"
#include "kernels/cpu.h"
#include "kernels/normalize.h"
#include "kernels/resize.h"
#include "kernels/resize_floats.h"
#include "kernels/sample.h"

typedef struct image_kernels {
    pick_row_kernel *pick_row;
    filter_rows_kernel *filter_rows;
    blend_kernel *blend_taps, *blend_linear;
    halve_kernel *halve_rows;
    project_kernel *project;
    confine_kernel *confine;
    sample_kernel *sample;
    to_grey_kernel *to_grey;
    reorder_kernel *reorder;
    yuv_row_kernel *yuv_row;
    normalize_kernel *normalize;
    filter_floats_kernel *filter_floats;
    blend_floats_kernel *blend_floats;
} image_kernels;

#define IMAGE_KERNELS(form)                                                                                \
    {                                                                                                      \
        pick_row_##form, filter_rows_##form, blend_taps_##form, blend_linear_##form, halve_rows_##form,    \
            project_##form, confine_##form, sample_##form, to_grey_##form, reorder_##form, yuv_row_##form, \
            normalize_##form, filter_floats_##form, blend_floats_##form,                                   \
    }

extern const image_kernels image_avx2, image_avx512, image_avx512vbmi, image_neon;

const image_kernels *image_kernels_for(cpu_level level);

static inline const image_kernels *image_kernels_in_use(void)
{
    return image_kernels_for(cpu_level_in_use());
}

#endif
