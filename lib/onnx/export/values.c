/* The nodes of the operations that leave pixels where they are. */
#include "onnx/export/flow.h"

static void pick_channels(flow *self, const int *from, int channels, int channels_before)
{
    int64_t indexes[4];
    bool changes = channels != channels_before;
    for (int c = 0; c < channels; c++) {
        indexes[c] = from[c];
        changes |= from[c] != c;
    }
    if (changes)
        self->value = graph_gather(self->onnx, self->value, graph_integers(self->onnx, indexes, channels),
                                   flow_channel_axis(self));
}

static void export_grey(flow *self, const operation *next)
{
    static const float weights[][3] = {[ORDER_RGB] = {0.299F, 0.587F, 0.114F}, [ORDER_BGR] = {0.114F, 0.587F, 0.299F}};
    flow_arrange(self, false, self->batched);
    flow_retype(self, OCRPREP_FLOAT32);
    const char *column = graph_constant(self->onnx, OCRPREP_FLOAT32, 2, (const int64_t[]){3, 1}, weights[next->order]);
    self->value = NODE(self->onnx, "MatMul", self->value, column);
    flow_round(self, &next->result, false);
}

static void export_normalize(flow *self, const normalize_rule *rule)
{
    pick_channels(self, rule->from, rule->channels, rule->channels);
    flow_by_channel(self, "Mul", rule->alpha, rule->channels);
    flow_by_channel(self, "Add", rule->beta, rule->channels);
}

static void export_mean_image(flow *self, const operation *next)
{
    const plan_shape *result = &next->result;
    const int64_t shape[] = {result->channels, result->size.height.value, result->size.width.value};
    flow_arrange(self, true, self->batched);
    flow_retype(self, OCRPREP_FLOAT32);
    const char *mean = graph_constant(self->onnx, OCRPREP_FLOAT32, 3, shape, next->mean.planes);
    self->value = NODE(self->onnx, "Sub", self->value, mean);
    flow_by_channel(self, "Div", next->mean.std, result->channels);
}

static void export_threshold(flow *self, float level)
{
    flow_retype(self, OCRPREP_FLOAT32);
    const char *above = NODE(self->onnx, "Greater", self->value, graph_scalar(self->onnx, OCRPREP_FLOAT32, level));
    self->value = graph_cast(self->onnx, above, OCRPREP_FLOAT32);
}

static void export_dilate(flow *self)
{
    flow_arrange(self, true, true);
    flow_retype(self, OCRPREP_FLOAT32);
    self->value = NODE(self->onnx, "MaxPool", self->value);
    with_integers(self->onnx, "kernel_shape", (const int64_t[]){2, 2}, 2);
    with_integers(self->onnx, "pads", (const int64_t[]){1, 1, 0, 0}, 4);
}

/* ONNX Runtime's ArgMin lacks some types, which a wider one holds exactly. Paddle2ONNX also narrows two. */
static ocrprep_type search_type(ocrprep_type type, bool narrow)
{
    if (type == OCRPREP_INT16 || type == OCRPREP_UINT16 || (narrow && type == OCRPREP_INT64))
        return OCRPREP_INT32;
    if (type == OCRPREP_FLOAT16 || (narrow && type == OCRPREP_FLOAT64))
        return OCRPREP_FLOAT32;
    return type == OCRPREP_UINT32 ? OCRPREP_INT64 : type;
}

static void export_arg_extreme(flow *self, const operation *next, const plan_shape *before)
{
    const arg_extreme_rule *rule = &next->extreme.rule;
    graph_builder *onnx = self->onnx;
    flow_settle(self, before);
    if (rule->flatten)
        self->value = NODE(onnx, "Reshape", self->value, graph_integers(onnx, (const int64_t[]){-1}, 1));
    flow_retype(self, search_type(before->type, next->extreme.narrow));
    self->value = NODE(onnx, rule->greatest ? "ArgMax" : "ArgMin", self->value);
    with_integer(onnx, "axis", rule->axis);
    with_integer(onnx, "keepdims", rule->keepdims);
    if ((rule->flatten || before->reduced_rank == 1) && !rule->keepdims)
        self->value = graph_front_axis(onnx, "Unsqueeze", self->value);
    self->type = OCRPREP_INT64;
}

ocrprep_status export_operation(flow *self, const operation *next, const plan_shape *before, ocrprep_error *error)
{
    switch (next->kind) {
    case OP_RESIZE:
        return export_resize(self, next, before, error);
    case OP_WARP:
        return export_warp(self, next, before, error);
    case OP_CROP:
        export_crop(self, next, before);
        break;
    case OP_PAD:
        export_pad(self, next, before);
        break;
    case OP_REORDER:
        pick_channels(self, next->from, next->result.channels, before->channels);
        break;
    case OP_GREY:
        export_grey(self, next);
        break;
    case OP_NORMALIZE:
        export_normalize(self, &next->rule);
        break;
    case OP_MEAN_IMAGE:
        export_mean_image(self, next);
        break;
    case OP_SIGMOID:
        flow_retype(self, OCRPREP_FLOAT32);
        self->value = NODE(self->onnx, "Sigmoid", self->value);
        break;
    case OP_THRESHOLD:
        export_threshold(self, next->level);
        break;
    case OP_DILATE:
        export_dilate(self);
        break;
    case OP_CAST:
        flow_retype(self, next->result.type);
        break;
    case OP_ARG_EXTREME:
        export_arg_extreme(self, next, before);
        break;
    case OP_PERMUTE:
    case OP_BATCH:
        break; /* left to flow_settle() */
    }
    return OCRPREP_OK;
}
