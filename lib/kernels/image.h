/* The image kernels of each processor level. */
#ifndef KERNELS_IMAGE_H
#define KERNELS_IMAGE_H

#include "kernels/color.h"
#include "kernels/cpu.h"
#include "kernels/normalize.h"
#include "kernels/resize.h"
#include "kernels/sample.h"

typedef struct image_kernels {
    pick_row_kernel *pick_row;
    filter_rows_kernel *filter_rows;
    blend_kernel *blend_taps, *blend_linear;
    project_kernel *project;
    confine_kernel *confine;
    sample_kernel *sample;
    to_grey_kernel *to_grey;
    reorder_kernel *reorder;
    yuv_row_kernel *yuv_row;
    normalize_kernel *normalize;
} image_kernels;

const image_kernels *image_kernels_for(cpu_level level);

static inline const image_kernels *image_kernels_in_use(void)
{
    return image_kernels_for(cpu_level_in_use());
}

#endif
