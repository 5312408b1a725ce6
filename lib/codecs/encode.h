/* Encoding into a buffer, which a caller with many images can reuse. */
#ifndef CODECS_ENCODE_H
#define CODECS_ENCODE_H

#include "core/buffer.h"
#include "ocrprep/codecs.h"

/* ocrprep_image_encode(), appending to `out`. */
ocrprep_status image_encode(ocrprep_view image, ocrprep_encoding encoding, int quality, buffer *out,
                            ocrprep_error *error);

/* The encoders behind it, which expect a checked view. */
ocrprep_status encode_png(ocrprep_view image, buffer *out, ocrprep_error *error);
ocrprep_status encode_jpeg(ocrprep_view image, int quality, buffer *out, ocrprep_error *error);

#endif
