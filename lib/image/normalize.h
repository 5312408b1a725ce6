/* From samples to the floats that a network takes. */
#ifndef IMAGE_NORMALIZE_H
#define IMAGE_NORMALIZE_H

#include "image/raster.h"
#include "kernels/normalize.h"

/* Each writes `rule->channels` floats for every source pixel; both give the same bits. Strides count floats. */
void normalize_interleaved(raster source, const normalize_rule *rule, float *target, size_t row_stride);
void normalize_planar(raster source, const normalize_rule *rule, float *target, size_t row_stride, size_t plane_stride);

/* Channel c becomes (sample - means[c][y][x]) / scales[c]. A mean is source.width wide, or NULL for zeros. The target
 * is interleaved if `plane_stride` is 0, and may then be the source itself. */
void normalize_mean_image(raster source, const float *const means[4], const float scales[4], float *target,
                          size_t row_stride, size_t plane_stride);

#endif
