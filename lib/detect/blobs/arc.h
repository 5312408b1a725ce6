/* The outline of text that lies on a circle. */
#ifndef DETECT_BLOBS_ARC_H
#define DETECT_BLOBS_ARC_H

#include "core/polygon.h"
#include "detect/blobs/blob.h"

/* blob_band() for a blob that goes a long way round a circle. Any other leaves `band` empty. */
ocrprep_status blob_arc(const text_blob *blob, ocrprep_point axis, double expand, polygon *band, ocrprep_error *error);

#endif
