/* Find contours: from a score map to the borders of its text pixels. */
#ifndef DETECT_CONTOURS_H
#define DETECT_CONTOURS_H

#include "detect/choices.h"
#include "detect/polygons.h"
#include "detect/score_maps.h"

/* Contours come in OpenCV's order, from the bottom of the map up. Pixel centres are at whole numbers. */
ocrprep_status find_contours(const contour_options *options, const score_plane *plane, ocrprep_polygons **polygons,
                             ocrprep_error *error);
/* The same for pixels that are already chosen, so that `threshold` and `morphology` play no part. */
ocrprep_status find_mask_contours(const contour_options *options, const span_list *mask, ocrprep_polygons **polygons,
                                  ocrprep_error *error);

#endif
