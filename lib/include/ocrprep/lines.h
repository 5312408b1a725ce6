/* The recognition pre-handle: from crops to the batches that a recogniser takes. */
#ifndef OCRPREP_LINES_H
#define OCRPREP_LINES_H

#include "stages.h"

/* Fills `order` with the lines' indexes, from the least width / height to the greatest; equal ones keep their order.
 * Runs of it make batches that need little padding. */
OCRPREP_API void ocrprep_order_lines(const ocrprep_view *lines, size_t count, size_t *order);

/* One batch of grey or RGB lines, as float32 [count, channels, height, width]. Each line is scaled to the setting
 * "height", its samples run from -1 to 1, and zeros pad it to the batch's widest. `widths`, unless NULL, gets each
 * line's width before the padding. The settings that start with "batch-" give the channels and the width's limits. */
OCRPREP_API ocrprep_status ocrprep_recognition_prehandle(const ocrprep_engine *engine, const ocrprep_view *lines,
                                                         size_t count, ocrprep_tensor **batch, int *widths,
                                                         ocrprep_error *error);

/* A copy of a crop that looks like a "scan", a "photo" or a "fax", as the setting "degrade" makes them. It has the
 * crop's size, and is grey or RGB as the crop is. The same seed gives the same pixels. */
OCRPREP_API ocrprep_status ocrprep_degrade(ocrprep_view crop, const char *kind, uint64_t seed, ocrprep_image **degraded,
                                           ocrprep_error *error);

#endif
