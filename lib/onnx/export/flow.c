#include "onnx/export/flow.h"

#include "core/memory.h"

void flow_retype(flow *self, ocrprep_type type)
{
    if (self->type != type)
        self->value = graph_cast(self->onnx, self->value, type);
    self->type = type;
}

void flow_arrange(flow *self, bool planar, bool batched)
{
    if (self->batched != batched)
        self->value = graph_front_axis(self->onnx, batched ? "Unsqueeze" : "Squeeze", self->value);
    self->batched = batched;
    if (self->planar == planar)
        return;
    static const int64_t orders[2][2][4] = {{{1, 2, 0}, {0, 2, 3, 1}}, {{2, 0, 1}, {0, 3, 1, 2}}};
    self->value = NODE(self->onnx, "Transpose", self->value);
    with_integers(self->onnx, "perm", orders[planar][batched], 3 + batched);
    self->planar = planar;
}

void flow_settle(flow *self, const plan_shape *shape)
{
    if (shape->reduced_rank == 0)
        flow_arrange(self, shape->planar, shape->batched);
    flow_retype(self, shape->type);
}

static const char *add_term(flow *self, const term *formula)
{
    static const struct {
        const char *type;
        int operands, opset;
    } nodes[] = {
        [TERM_ADD] = {"Add", 2},         [TERM_SUBTRACT] = {"Sub", 2},    [TERM_MULTIPLY] = {"Mul", 2},
        [TERM_DIVIDE] = {"Div", 2},      [TERM_MIN] = {"Min", 2},         [TERM_MAX] = {"Max", 2},
        [TERM_FLOOR] = {"Floor", 1},     [TERM_CEIL] = {"Ceil", 1},       [TERM_LESS] = {"Less", 2},
        [TERM_ROUND] = {"Round", 1, 11}, [TERM_CHOOSE] = {"Where", 3, 9},
    };
    graph_builder *onnx = self->onnx;
    if (formula->kind == TERM_WIDTH || formula->kind == TERM_HEIGHT) {
        const char *axis = graph_integers(onnx, (const int64_t[]){formula->kind == TERM_WIDTH}, 1);
        return graph_cast(onnx, graph_gather(onnx, NODE(onnx, "Shape", self->input), axis, 0), OCRPREP_FLOAT64);
    }
    if (formula->kind == TERM_FLOAT32)
        return graph_cast(onnx, graph_cast(onnx, flow_quantity(self, formula->operands[0]), OCRPREP_FLOAT32),
                          OCRPREP_FLOAT64);
    const char *inputs[4] = {0};
    for (int i = 0; i < nodes[formula->kind].operands; i++)
        inputs[i] = flow_quantity(self, formula->operands[i]);
    graph_needs(onnx, nodes[formula->kind].opset);
    return graph_node(onnx, nodes[formula->kind].type, inputs);
}

const char *flow_quantity(flow *self, quantity q)
{
    if (is_known(q))
        return graph_constant(self->onnx, OCRPREP_FLOAT64, 1, (const int64_t[]){1}, &q.value);
    while (self->terms.count <= q.index) {
        if (!LIST_ADD(&self->terms)) {
            self->onnx->failed = true;
            return "";
        }
    }
    if (!self->terms.items[q.index])
        self->terms.items[q.index] = (void *)add_term(self, &q.terms->items[q.index]);
    return self->terms.items[q.index];
}

bool known_integers(const quantity *items, int count, int64_t *values)
{
    bool all = true;
    for (int i = 0; i < count; i++) {
        values[i] = is_known(items[i]) ? (int64_t)items[i].value : -1;
        all &= is_known(items[i]);
    }
    return all;
}

const char *flow_vector(flow *self, const quantity *items, int count, ocrprep_type type)
{
    int64_t integers[8];
    if (known_integers(items, count, integers)) {
        float reals[8];
        for (int i = 0; i < count; i++)
            reals[i] = (float)items[i].value;
        return graph_constant(self->onnx, type, 1, (const int64_t[]){count},
                              type == OCRPREP_INT64 ? (void *)integers : reals);
    }
    const char *inputs[9] = {0};
    for (int i = 0; i < count; i++)
        inputs[i] = flow_quantity(self, items[i]);
    const char *joined = graph_node(self->onnx, "Concat", inputs);
    with_integer(self->onnx, "axis", 0);
    return graph_cast(self->onnx, joined, type);
}

void flow_by_channel(flow *self, const char *type, const float *values, int channels)
{
    flow_retype(self, OCRPREP_FLOAT32);
    const int64_t shape[] = {channels, 1, 1};
    const char *operand = graph_constant(self->onnx, OCRPREP_FLOAT32, self->planar ? 3 : 1, shape, values);
    self->value = NODE(self->onnx, type, self->value, operand);
}

void flow_round(flow *self, const plan_shape *result, bool clip)
{
    if (result->type != OCRPREP_UINT8)
        return;
    graph_builder *onnx = self->onnx;
    graph_needs(onnx, 11);
    self->value = NODE(onnx, "Round", self->value);
    if (!clip)
        return;
    const char *least = graph_scalar(onnx, OCRPREP_FLOAT32, 0), *most = graph_scalar(onnx, OCRPREP_FLOAT32, 255);
    self->value = NODE(onnx, "Clip", self->value, least, most);
}
