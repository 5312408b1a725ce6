/* From the text pixels of a score map to blobs. */
#ifndef DETECT_BLOBS_FIND_H
#define DETECT_BLOBS_FIND_H

#include "detect/blobs/blob.h"

/* Adds a blob for each connected part of the pixels that lie above the threshold in `maps->text`. Lines that have run
 * together are parted where the map is weakest. */
ocrprep_status blobs_find(const ocrprep_maps *maps, const span_list *pixels, double threshold, double expand,
                          blob_list *blobs, ocrprep_error *error);

#endif
