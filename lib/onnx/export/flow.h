/* The image as it flows through an exported graph, and the nodes for each kind of operation. */
#ifndef ONNX_EXPORT_FLOW_H
#define ONNX_EXPORT_FLOW_H

#include "onnx/export/graph.h"
#include "pipeline/plan.h"

/* Layout and type change only when a node needs them to, so they may differ from the plan's until flow_settle().
 * An image that the plan has as uint8 always holds whole numbers from 0 to 255. */
typedef struct flow {
    graph_builder *onnx;
    const char *input, *value;
    ocrprep_type type;
    bool planar, batched;
    pointer_list terms; /* the names of the plan's terms, by index; NULL where there is no node yet */
} flow;

void flow_retype(flow *self, ocrprep_type type);
void flow_arrange(flow *self, bool planar, bool batched);
/* Makes the value what the plan says that it is. */
void flow_settle(flow *self, const plan_shape *shape);

/* The axes of the value as it is now. The width's follows the height's. */
static inline int flow_height_axis(const flow *self)
{
    return self->batched + self->planar;
}

static inline int flow_channel_axis(const flow *self)
{
    return self->batched + (self->planar ? 0 : 2);
}

/* A float64 value of shape [1]. */
const char *flow_quantity(flow *self, quantity q);
/* Up to 8 of them, as one vector of int64 or float32. */
const char *flow_vector(flow *self, const quantity *items, int count, ocrprep_type type);
/* False unless all are known. */
bool known_integers(const quantity *items, int count, int64_t *values);

/* Applies Add, Sub, Mul or Div with one number for each channel, in float32. */
void flow_by_channel(flow *self, const char *type, const float *values, int channels);
/* After arithmetic, if the plan has the image as uint8: rounds it, and clips it if it may have overshot. */
void flow_round(flow *self, const plan_shape *result, bool clip);

/* Adds the nodes of one operation; OCRPREP_UNSUPPORTED if ONNX has none for it. */
ocrprep_status export_operation(flow *self, const operation *next, const plan_shape *before, ocrprep_error *error);

/* Its cases that move pixels. */
ocrprep_status export_resize(flow *self, const operation *next, const plan_shape *before, ocrprep_error *error);
ocrprep_status export_warp(flow *self, const operation *next, const plan_shape *before, ocrprep_error *error);
void export_crop(flow *self, const operation *next, const plan_shape *before);
void export_pad(flow *self, const operation *next, const plan_shape *before);

#endif
