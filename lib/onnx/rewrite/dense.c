#include "onnx/rewrite/dense.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"

/* With fewer inputs or outputs, rounding and copying take a lone layer what its product saves. */
#define LEAST_LONE_CHANNELS 96
#define MOST_CLASSES (1 << 24) /* a class's number travels as a float */

/* A row of nodes, which grows into a block. Each node that joins it is dropped. */
typedef struct chain {
    onnx_graph *graph;
    dense_block *block;
    onnx_node *start;
    char *result; /* of the last node so far */
} chain;

static const float *values_of(const onnx_constant *constant)
{
    return (const float *)constant->raw_data.data;
}

/* The node that takes the result, if nothing else uses it. */
static onnx_node *next_node(const chain *row)
{
    return onnx_uses(row->graph, row->result) == 1 ? onnx_user(row->graph, row->result) : NULL;
}

static void join(chain *row, onnx_node *node)
{
    row->result = node->output[0];
    node_drop(node);
}

static bool attribute_is_all(const onnx_node *node, const char *name, int64_t wanted)
{
    const Onnx__AttributeProto *list = node_attribute(node, name);
    for (size_t i = 0; list && i < list->n_ints; i++)
        if (list->ints[i] != wanted)
            return false;
    return true;
}

/* The weights of a plain 1 x 1 convolution, whose bias, if it has one, is a constant too. NULL for any other node. */
static const onnx_constant *pointwise_weights(const onnx_graph *graph, const onnx_node *conv)
{
    const onnx_constant *weights = conv ? conv_kernel(graph, conv) : NULL;
    if (!weights || weights->dims[2] != 1 || weights->dims[3] != 1 || node_integer(conv, "group", 1) != 1 ||
        !attribute_is_all(conv, "strides", 1) || !attribute_is_all(conv, "pads", 0))
        return NULL;
    const onnx_constant *bias = conv->n_input > 2 ? onnx_floats(graph, conv->input[2]) : NULL;
    return conv->n_input == 2 || (bias && bias->n_dims == 1 && bias->dims[0] == weights->dims[0]) ? weights : NULL;
}

/* Whether the constant is one number, or one for each channel, on the axis that has `later_axes` after it. */
static bool is_by_channel(const onnx_constant *constant, size_t channels, size_t later_axes)
{
    size_t count = constant->raw_data.len / sizeof(float), rank = constant->n_dims;
    return rank <= later_axes + 2 && (count == 1 || (count == channels && rank > later_axes &&
                                                     constant->dims[rank - 1 - later_axes] == (int64_t)count));
}

static void fold_constants(chain *row, dense_layer *layer, size_t later_axes)
{
    for (onnx_node *node; node = next_node(row), node_is(node, "Add") || node_is(node, "Mul"); join(row, node)) {
        const onnx_constant *constant = onnx_floats(row->graph, node_other_input(node, row->result));
        if (!constant || !is_by_channel(constant, layer->outputs, later_axes))
            return;
        bool adds = node_is(node, "Add");
        for (size_t i = 0; i < layer->outputs; i++) {
            float value = values_of(constant)[constant->raw_data.len > sizeof(float) ? i : 0];
            layer->bias[i] = adds ? layer->bias[i] + value : layer->bias[i] * value;
            layer->units[i] *= adds ? 1 : value;
        }
    }
}

static bool add_convolution(chain *row, onnx_node *conv, dense_layer *layer)
{
    const onnx_constant *weights = conv_kernel(row->graph, conv);
    *layer = (dense_layer){(size_t)weights->dims[1], (size_t)weights->dims[0]};
    if (!dense_layer_init(layer, values_of(weights), 1, layer->inputs))
        return false;
    if (conv->n_input > 2)
        memcpy(layer->bias, values_of(onnx_floats(row->graph, conv->input[2])), layer->outputs * sizeof(float));
    join(row, conv);
    fold_constants(row, layer, 2);
    return true;
}

/* Whether the node is of this type, and its second input is this number. */
static bool takes_number(const onnx_graph *graph, const onnx_node *node, const char *type, double number)
{
    const onnx_constant *constant =
        node_is(node, type) && node->n_input == 2 ? onnx_floats(graph, node->input[1]) : NULL;
    return constant && is_by_channel(constant, 1, 2) && fabs(*values_of(constant) - number) < 1e-6;
}

/* x * (erf(x / sqrt(2)) + 1) * 0.5, as Paddle and PyTorch export a GELU. */
enum { GELU_NODES = 5 };

static bool find_gelu(const onnx_graph *graph, const char *x, onnx_node *nodes[GELU_NODES])
{
    nodes[0] = onnx_user(graph, x);
    if (onnx_uses(graph, x) != 2 || !takes_number(graph, nodes[0], "Div", M_SQRT2))
        return false;
    for (size_t i = 1; i < GELU_NODES; i++)
        nodes[i] = onnx_next(graph, nodes[i - 1]);
    return node_is(nodes[1], "Erf") && takes_number(graph, nodes[2], "Add", 1) && node_is(nodes[3], "Mul") &&
           node_other_input(nodes[3], x) && takes_number(graph, nodes[4], "Mul", 0.5);
}

/* The 1 x 1 convolution that follows `x`, of so many channels, after a GELU; or NULL. */
static onnx_node *find_second(const onnx_graph *graph, const char *x, int64_t channels, onnx_node *gelu[GELU_NODES])
{
    onnx_node *conv = find_gelu(graph, x, gelu) ? onnx_next(graph, gelu[GELU_NODES - 1]) : NULL;
    const onnx_constant *weights = pointwise_weights(graph, conv);
    return weights && weights->dims[1] == channels ? conv : NULL;
}

static bool is_worth_a_block(const onnx_graph *graph, const onnx_node *conv)
{
    const onnx_constant *weights = pointwise_weights(graph, conv);
    if (!weights || MIN(weights->dims[0], weights->dims[1]) >= LEAST_LONE_CHANNELS)
        return weights != NULL;
    const onnx_node *bias = onnx_next(graph, conv), *last = node_is(bias, "Add") ? bias : conv;
    onnx_node *gelu[GELU_NODES];
    return find_second(graph, last->output[0], weights->dims[0], gelu) != NULL;
}

static bool grow_convolutions(chain *row)
{
    dense_block *block = row->block;
    if (!add_convolution(row, row->start, &block->first))
        return false;
    onnx_node *gelu[GELU_NODES], *second = find_second(row->graph, row->result, (int64_t)block->first.outputs, gelu);
    for (size_t i = 0; second && i < GELU_NODES; i++)
        join(row, gelu[i]);
    if (second && !add_convolution(row, second, &block->second))
        return false;
    onnx_node *sum = next_node(row);
    block->adds_input = node_is(sum, "Add") && node_other_input(sum, row->start->input[0]) &&
                        dense_block_outputs(block) == block->first.inputs;
    if (block->adds_input)
        join(row, sum);
    return true;
}

/* An open side gets no name, since the runtime takes sides of one name for equal. */
static Onnx__ValueInfoProto *describe(onnx_graph *graph, const char *value, int rank, const int64_t *shape)
{
    static const char *const no_names[4];
    return graph_value_info(&graph->parts, value, OCRPREP_FLOAT32, rank, shape, no_names);
}

/* The runtime knows nothing of our operator's result, and chooses its faster layouts by the number of channels. */
static void note_channels(onnx_graph *graph, const char *value, size_t channels)
{
    onnx_append(graph, &graph->net->value_info, &graph->net->n_value_info,
                describe(graph, value, 4, (int64_t[]){-1, (int64_t)channels, -1, -1}));
}

/* False if memory ran out. */
static bool begin(chain *row, const dense_kernels *kernels, dense_blocks *blocks)
{
    row->block = LIST_ADD(blocks);
    if (row->block)
        row->block->kernels = kernels;
    return row->block != NULL;
}

/* The first node comes back as our own, and gives what the last one gave. */
static void finish(const chain *row, size_t index)
{
    Onnx__AttributeProto *number = onnx_take(row->graph, sizeof *number);
    onnx_node *node = row->start;
    node->n_attribute = 0;
    if (!number || !onnx_append(row->graph, &node->attribute, &node->n_attribute, number))
        return;
    onnx__attribute_proto__init(number);
    number->name = DENSE_ATTRIBUTE;
    number->has_type = number->has_i = true;
    number->type = ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INT;
    number->i = (int64_t)index;
    node->domain = DENSE_DOMAIN;
    node->op_type = DENSE_OPERATOR;
    node->n_input = node->n_output = 1;
    node->output[0] = row->result;
}

void onnx_dense_convolutions(onnx_graph *graph, const dense_kernels *kernels, dense_blocks *blocks)
{
    for (size_t at = 0; at < graph->net->n_node && !graph->parts.failed; at++) {
        chain row = {graph, .start = graph->net->node[at]};
        if (!is_worth_a_block(graph, row.start))
            continue;
        if (!begin(&row, kernels, blocks) || !grow_convolutions(&row)) {
            graph->parts.failed = true;
            return;
        }
        finish(&row, blocks->count - 1);
        if (!onnx_gives(graph, row.result))
            note_channels(graph, row.result, dense_block_outputs(row.block));
    }
}

/* The graph's only output, if it says that it has the three axes of a recogniser's. */
static Onnx__ValueInfoProto *frames_output(const Onnx__GraphProto *net)
{
    const Onnx__TypeProto *type = net->n_output == 1 ? net->output[0]->type : NULL;
    bool is_tensor = type && type->value_case == ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
    return is_tensor && type->tensor_type->shape && type->tensor_type->shape->n_dim == 3 ? net->output[0] : NULL;
}

/* The matrix of a MatMul after which only a bias and the softmax over the last axis remain. NULL for any other node. */
static const onnx_constant *ending_weights(const onnx_graph *graph, const onnx_node *product)
{
    const onnx_constant *weights =
        node_is(product, "MatMul") && product->n_input == 2 ? onnx_floats(graph, product->input[1]) : NULL;
    const onnx_node *sum = weights ? onnx_next(graph, product) : NULL;
    if (!node_is(sum, "Add") || weights->n_dims != 2 || weights->dims[1] > MOST_CLASSES)
        return NULL;
    const onnx_constant *bias = onnx_floats(graph, node_other_input(sum, product->output[0]));
    const onnx_node *softmax = onnx_next(graph, sum), *after = onnx_next(graph, softmax);
    if (!bias || !is_by_channel(bias, (size_t)weights->dims[1], 0) || !node_is(softmax, "Softmax"))
        return NULL;
    const char *result = (node_is(after, "Identity") ? after : softmax)->output[0];
    int64_t axis = node_integer(softmax, "axis", 0);
    return (axis == 2 || axis == -1) && onnx_gives(graph, result) && onnx_uses(graph, result) == 1 ? weights : NULL;
}

static bool grow_ending(chain *row, const onnx_constant *weights)
{
    dense_layer *layer = &row->block->first;
    *layer = (dense_layer){(size_t)weights->dims[0], (size_t)weights->dims[1]};
    if (!dense_layer_init(layer, values_of(weights), layer->outputs, 1))
        return false;
    row->block->picks_class = true;
    join(row, row->start);
    fold_constants(row, layer, 0);
    for (onnx_node *node; (node = next_node(row));)
        join(row, node);
    return true;
}

size_t onnx_dense_ending(onnx_graph *graph, const dense_kernels *kernels, dense_blocks *blocks)
{
    Onnx__ValueInfoProto *output = frames_output(graph->net);
    for (size_t at = 0; output && at < graph->net->n_node; at++) {
        chain row = {graph, .start = graph->net->node[at]};
        const onnx_constant *weights = ending_weights(graph, row.start);
        if (!weights)
            continue;
        if (!begin(&row, kernels, blocks) || !grow_ending(&row, weights)) {
            graph->parts.failed = true;
            return 0;
        }
        finish(&row, blocks->count - 1);
        graph->net->output[0] = describe(graph, output->name, 3, (int64_t[]){-1, -1, PICKED_VALUES});
        return row.block->first.outputs;
    }
    return 0;
}
