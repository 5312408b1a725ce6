/* Quarter turns and flips. */
#ifndef IMAGE_ORIENT_H
#define IMAGE_ORIENT_H

#include "image/raster.h"

/* What is done to the pixels. Each number is the EXIF orientation that this puts upright. */
typedef enum reorientation {
    ORIENT_KEEP = 1,
    ORIENT_FLIP_LEFT_RIGHT,
    ORIENT_HALF_TURN,
    ORIENT_FLIP_TOP_BOTTOM,
    ORIENT_TRANSPOSE,
    ORIENT_TURN_CLOCKWISE,
    ORIENT_TRANSVERSE,
    ORIENT_TURN_ANTICLOCKWISE,
} reorientation;

/* From ORIENT_TRANSPOSE on, the image's width is the source's height. */
ocrprep_status image_reorient(ocrprep_view source, reorientation how, ocrprep_image **image, ocrprep_error *error);
/* Clockwise; `quarters` may be negative. */
ocrprep_status image_turn(ocrprep_view source, int quarters, ocrprep_image **image, ocrprep_error *error);

#endif
