/* The outline of curved text. */
#ifndef DETECT_BLOBS_BAND_H
#define DETECT_BLOBS_BAND_H

#include "core/polygon.h"
#include "detect/blobs/blob.h"

/* If the blob bends, fills an empty `band`: n points along the top of its text, then n back along the bottom. */
ocrprep_status blob_band(const text_blob *blob, const oriented_box *box, double expand, polygon *band,
                         ocrprep_error *error);

#endif
