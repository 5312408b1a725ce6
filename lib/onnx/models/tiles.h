/* Runs a detector on an image of any size, in overlapping tiles, and joins their maps. Boxes are made from the joined
 * map, so a line that crosses tiles stays one. */
#ifndef ONNX_MODELS_TILES_H
#define ONNX_MODELS_TILES_H

#include "core/error.h"
#include "detect/score_maps.h"

/* A side of 0 is open: the model takes any multiple of TILE_STEP. */
typedef struct tile_size {
    int width, height;
} tile_size;

/* Detectors halve their input five times. */
#define TILE_STEP 32

/* Gives the probabilities for one tile, at any resolution. */
typedef ocrprep_status tile_function(void *context, ocrprep_view tile, score_plane *plane, ocrprep_error *error);

/* Fills `maps->text`, and makes `maps->to_page`, which was the image's, the map's. What a tile has beyond the image
 * gets the colour of the image's first pixel, which is part of its frame. */
ocrprep_status run_in_tiles(ocrprep_view image, tile_size fixed, tile_function *run, void *context, ocrprep_maps *maps,
                            ocrprep_error *error);

#endif
