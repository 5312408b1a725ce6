/* ImageProcess's pixel formats, and MNN's conversions between them. */
#ifndef OPERATORS_MNN_PIXEL_FORMAT_H
#define OPERATORS_MNN_PIXEL_FORMAT_H

#include "kernels/image.h"
#include "ocrprep/image_process.h"

bool format_is_420(ocrprep_pixel_format format);
/* GRAY, RGB, BGR, RGBA or BGRA. */
bool format_is_plain(ocrprep_pixel_format format);

/* From sampled pixels to the destination's. A 4:2:0 frame is sampled as RGB, or as its Y plane for GRAY. */
typedef struct conversion {
    ocrprep_pixel_format to;
    int channels, out_channels;
    bool only_reorders;
    bool changes_nothing;
    int from[4]; /* a sampled channel for each output; or, unless it only reorders, those of red, green and blue */
} conversion;

/* Refuses a pair that has no conversion. */
ocrprep_status conversion_init(conversion *rule, ocrprep_pixel_format from, ocrprep_pixel_format to,
                               ocrprep_error *error);
void conversion_run(const conversion *rule, const image_kernels *kernels, const uint8_t *pixels, int count,
                    uint8_t *out);

#endif
