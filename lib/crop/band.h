/* Straightening curved text. A band is n points along the text's top, then n back along its bottom; n is 2 or more.
 * Each top point and the bottom point opposite make a rung. */
#ifndef CROP_BAND_H
#define CROP_BAND_H

#include "core/polygon.h"
#include "image/warp.h"

/* The length of the centre line, and the rungs' mean length along it. */
void band_measure(const polygon *band, double *length, double *height);

/* The point that lies `at.x` of the way along the centre line, and `at.y` of the way down its rung. */
ocrprep_point band_point(const polygon *band, ocrprep_point at);

/* Fills the crop, whose columns are evenly spaced along the centre line. The centre of the source's first pixel is at
 * `origin` in the band's coordinates. */
ocrprep_status band_cut(ocrprep_view source, ocrprep_point origin, const polygon *band, const warp_options *sampling,
                        ocrprep_image *crop, ocrprep_error *error);

#endif
