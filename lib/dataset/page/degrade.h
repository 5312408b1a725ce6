/* Making a clean crop look as if it had been printed and then scanned, photographed or faxed. */
#ifndef DATASET_PAGE_DEGRADE_H
#define DATASET_PAGE_DEGRADE_H

#include "core/error.h"
#include "core/image.h"
#include "settings/dataset.h"

/* Changes the pixels of a grey or RGB crop, and keeps its size. The same seed gives the same pixels. Every change is
 * scaled to the crop's height and to the width of its strokes, so that the text stays legible. */
ocrprep_status degrade_crop(ocrprep_image *crop, degrade_kind kind, uint64_t seed, ocrprep_error *error);

#endif
