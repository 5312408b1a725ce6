/* Score maps that were made elsewhere. */
#ifndef DETECT_SUPPLIED_MAP_H
#define DETECT_SUPPLIED_MAP_H

#include "detect/detector.h"

/* Each fills a zeroed plane, which the caller frees even after a failure. A tensor holds floats from 0 to 1 or uint8,
 * and any side but its height and width is 1. 8-bit values run to 255, unless all are 0 or 1. */
ocrprep_status plane_of_tensor(const ocrprep_tensor *tensor, score_plane *plane, ocrprep_error *error);
ocrprep_status plane_of_image(const ocrprep_image *image, score_plane *plane, ocrprep_error *error);

/* Makes `maps->text`, of any size, cover what the input shows: its image, its tensor, or else the whole page. */
void maps_cover_input(ocrprep_maps *maps, const ocrprep_input *input);

/* A detector that gives this map for any page. It borrows the tensor. */
text_detector supplied_map_detector(const ocrprep_tensor *scores);

#endif
