/* Takes shapes from the score map to the page, with the peers' ways of rounding and clipping. */
#ifndef PEERS_CLIP_H
#define PEERS_CLIP_H

#include "detect/polygons.h"
#include "detect/score_maps.h"
#include "settings/shape.h"

/* Of the maps it reads only the size and the way to the page. */
void clip_like_peer(const shape_settings *settings, const ocrprep_maps *maps, ocrprep_polygons *polygons);

#endif
