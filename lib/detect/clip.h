/* Resize and clip: from the score map's pixels to the page's. */
#ifndef DETECT_CLIP_H
#define DETECT_CLIP_H

#include "detect/polygons.h"
#include "detect/score_maps.h"

/* In place. Shapes that lie off the page are dropped. Of the maps, it reads only the way to the page. */
void clip_to_page(const ocrprep_maps *maps, ocrprep_polygons *polygons);

/* Moves each point to the nearest place from (0, 0) to (right, bottom). */
void clamp_points(polygon *points, int right, int bottom);
/* Cuts a box at the page's edges if it would stay a rectangle; a turned one would be sheared, and is left as it is. */
void clip_if_straight(ocrprep_point quad[4], int width, int height);

#endif
