/* Checks that a caller's buffers hold what their sizes say. Each fills in a stride of 0. */
#ifndef OPERATORS_MNN_FRAME_H
#define OPERATORS_MNN_FRAME_H

#include "kernels/color.h"
#include "ocrprep/image_process.h"

/* Also finds the planes of a 4:2:0 format. */
ocrprep_status frame_check(ocrprep_frame *frame, ocrprep_pixel_format format, yuv_planes *planes, ocrprep_error *error);
/* The surface's channels must be set. */
ocrprep_status surface_check(ocrprep_surface *surface, ocrprep_error *error);

#endif
