/* Samples of more than 8 bits. Cameras and scanners often put their 10, 12 or 14 bits into 16 without shifting them up,
 * and such a page would be nearly black if it were scaled by the depth that its file states. */
#ifndef CODECS_DEEP_H
#define CODECS_DEEP_H

#include "codecs/format.h"

/* All of a page's samples, interleaved, in the machine's byte order. */
typedef struct deep_samples {
    const uint16_t *values;
    int step;       /* samples in a pixel */
    int colours;    /* the first so many of them */
    bool has_alpha; /* in the sample after those */
    uint32_t most;  /* the largest value that the file's depth allows */
} deep_samples;

/* The value that is to become 255: `most`, or with a warning the top of the fewer bits that an admitted page uses. */
uint32_t deep_full_scale(const deep_samples *samples, stored_page *page);

/* Gives an admitted page its image, from samples of 1 to 4 channels that run from 0 to `most`. */
ocrprep_status page_from_deep(stored_page *page, const uint16_t *values, int channels, uint32_t most,
                              ocrprep_error *error);

#endif
