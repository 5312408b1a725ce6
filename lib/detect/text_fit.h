/* The default way from contours to boxes: a rectangle along the text, of its kernel's mean thickness. */
#ifndef DETECT_TEXT_FIT_H
#define DETECT_TEXT_FIT_H

#include "detect/polygons.h"
#include "detect/score_maps.h"
#include "settings/settings.h"

/* Replaces outermost contours (pixel centres at whole numbers) with boxes ((0, 0) at the map's outer corner). */
ocrprep_status text_fit(const ocrprep_settings *settings, const ocrprep_maps *maps, ocrprep_polygons *polygons,
                        ocrprep_error *error);

#endif
