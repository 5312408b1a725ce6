/* Which source pixels make each output pixel along one axis, and with what weights. */
#ifndef IMAGE_RESIZE_AXIS_H
#define IMAGE_RESIZE_AXIS_H

#include "core/memory.h"
#include "kernels/resize.h"

typedef enum axis_rule {
    AXIS_NEAREST,
    AXIS_LINEAR,
    AXIS_CUBIC,
    AXIS_AREA,
    AXIS_AREA_GROWING,
    AXIS_TRIANGLE,
} axis_rule;

typedef struct resize_axis {
    axis_rule rule;
    int source_length, length;
    int taps;       /* 1 for nearest; otherwise even */
    int32_t *first; /* [output], never falling. A tap beyond an end stands for the pixel at that end. */
    float *weights; /* [output][tap] */
} resize_axis;

static inline bool axis_is_linear(axis_rule rule)
{
    return rule == AXIS_LINEAR || rule == AXIS_AREA_GROWING;
}

/* The source index of an output's tap. */
static inline int resize_axis_tap(const resize_axis *axis, int output, int tap)
{
    return CLAMP(axis->first[output] + tap, 0, axis->source_length - 1);
}

/* Those that allocate are false if memory ran out, and leave something to free in any case. */
bool resize_axis_init(resize_axis *axis, axis_rule rule, int source_length, int length, double factor);
void resize_axis_free(resize_axis *axis);

/* One output's weights in the fixed point of the blend kernels. */
void resize_axis_fixed(const resize_axis *axis, int index, int16_t *weights);
/* The axis as a filter along rows whose pixels have this many bytes. */
bool resize_axis_row_filter(const resize_axis *axis, int pixel_size, row_filter *filter);

#endif
