/* From samples to the floats that a network takes. */
#ifndef IMAGE_NORMALIZE_H
#define IMAGE_NORMALIZE_H

#include "image/raster.h"
#include "kernels/normalize.h"

/* Each writes `rule->channels` floats for every source pixel; both give the same bits. Strides count floats. */
void normalize_interleaved(raster source, const normalize_rule *rule, float *target, size_t row_stride);
void normalize_planar(raster source, const normalize_rule *rule, float *target, size_t row_stride, size_t plane_stride);

#endif
