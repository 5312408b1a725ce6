/* Dilate: from contours to boxes. Each is a rectangle along its text, grown from the blob's mean thickness. */
#ifndef DETECT_DILATE_H
#define DETECT_DILATE_H

#include "detect/options.h"
#include "detect/polygons.h"
#include "detect/score_maps.h"

/* Replaces outermost contours (pixel centres at whole numbers) with boxes ((0, 0) at the map's outer corner). */
ocrprep_status dilate_to_boxes(const detect_options *options, const ocrprep_maps *maps, ocrprep_polygons *polygons,
                               ocrprep_error *error);

#endif
