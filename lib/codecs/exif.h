/* The two things that we need from EXIF. */
#ifndef CODECS_EXIF_H
#define CODECS_EXIF_H

#include "codecs/format.h"

#define EXIF_PREFIX "Exif\0\0"

/* Each is 0 if the block does not say. */
typedef struct exif_facts {
    int orientation; /* 1 to 8 */
    double dpi;
} exif_facts;

/* From a block with or without EXIF_PREFIX. As in viewers, a block that cannot be read says nothing. */
exif_facts exif_read(const uint8_t *block, size_t size);
/* Before page_admit(). */
void page_take_exif(stored_page *page, exif_facts exif);

#endif
