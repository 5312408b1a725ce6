/* Scores contours and grows them, in the peers' ways. A detector marks a shrunken core of each line, so that neighbours
 * stay apart; growing by area / perimeter undoes that, whatever the line's length. */
#ifndef PEERS_DILATE_H
#define PEERS_DILATE_H

#include "detect/polygons.h"
#include "detect/score_maps.h"
#include "settings/shape.h"

/* For every fit but FIT_KERNEL. */
ocrprep_status dilate_like_peer(const shape_settings *settings, const score_plane *plane, ocrprep_polygons *polygons,
                                ocrprep_error *error);

#endif
