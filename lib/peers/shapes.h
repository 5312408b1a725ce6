/* The three stages from a score map to shapes on the page, without an engine, as the packed operators call them. */
#ifndef PEERS_SHAPES_H
#define PEERS_SHAPES_H

#include "detect/polygons.h"
#include "detect/score_maps.h"
#include "settings/settings.h"

/* Contours come in OpenCV's order, from the bottom of the mask up. */
ocrprep_status find_mask_contours(const shape_settings *settings, const span_list *mask, ocrprep_polygons **polygons,
                                  ocrprep_error *error);
ocrprep_status find_contours(const shape_settings *settings, const score_plane *plane, ocrprep_polygons **polygons,
                             ocrprep_error *error);

/* For every fit but FIT_KERNEL, which is text_fit(). */
ocrprep_status dilate_like_peer(const shape_settings *settings, const score_plane *plane, ocrprep_polygons *polygons,
                                ocrprep_error *error);

/* Of the maps it reads only the size and the way to the page. */
void resize_and_clip(const shape_settings *settings, const ocrprep_maps *maps, ocrprep_polygons *polygons);
/* Cuts a box at the page's edges if it would stay a rectangle; a turned one would be sheared, and is left as it is. */
void clip_if_straight(ocrprep_point quad[4], int width, int height);

#endif
