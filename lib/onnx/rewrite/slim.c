#include "onnx/rewrite/slim.h"

#include <string.h>

/* The least number of channels of a value that is made before node `end`; 0 if that is not plain to see. */
static int64_t channels_of(const onnx_graph *graph, size_t end, const char *value)
{
    while (end-- > 0) {
        const onnx_node *node = graph->net->node[end];
        if (node->n_output != 1 || strcmp(node->output[0], value) != 0)
            continue;
        if (!node_is(node, "Relu") && !node_is(node, "MaxPool") && !node_is(node, "Add"))
            return conv_kernel(graph, node) ? conv_kernel(graph, node)->dims[0] : 0;
        value = node->input[0];
    }
    return 0;
}

/* The one node that takes this one's result, if that is its input number `place`. */
static onnx_node *next_at(const onnx_graph *graph, const onnx_node *node, size_t place)
{
    onnx_node *user = onnx_next(graph, node);
    return user && place < user->n_input && strcmp(user->input[place], node->output[0]) == 0 ? user : NULL;
}

static char *name_of(const onnx_constant *constant)
{
    return constant ? constant->name : NULL;
}

/* Adds the kernel's weights for `count` input channels from `first` on, and returns their name. */
static char *add_kernel_part(onnx_graph *graph, const onnx_constant *kernel, int64_t first, int64_t count)
{
    size_t filters = (size_t)kernel->dims[0], taps = (size_t)(kernel->dims[2] * kernel->dims[3]);
    int64_t *dims = onnx_take(graph, 4 * sizeof *dims);
    onnx_constant *part = dims ? onnx_add_constant(graph, OCRPREP_FLOAT32, filters * count * taps, NULL) : NULL;
    if (!part)
        return NULL;
    size_t plane = taps * sizeof(float);
    for (size_t i = 0; i < filters; i++)
        memcpy(part->raw_data.data + i * count * plane, kernel->raw_data.data + (i * kernel->dims[1] + first) * plane,
               count * plane);
    part->n_dims = 4;
    part->dims = memcpy(dims, kernel->dims, 4 * sizeof *dims);
    part->dims[1] = count;
    return part->name;
}

/* The Concat becomes the convolution of its first part, and the Conv takes the second. */
static void split(onnx_graph *graph, onnx_node *join, onnx_node *conv, int64_t first_count)
{
    const onnx_constant *kernel = conv_kernel(graph, conv);
    char *first_kernel = add_kernel_part(graph, kernel, 0, first_count);
    char *second_kernel = add_kernel_part(graph, kernel, first_count, kernel->dims[1] - first_count);
    char *second_part = onnx_new_name(graph);
    if (!first_kernel || !second_kernel || !onnx_add_node(graph, "Add", join->output[0], second_part, conv->output[0]))
        return;
    conv->output[0] = second_part;
    conv->input[0] = join->input[1];
    conv->input[1] = second_kernel;
    join->op_type = conv->op_type;
    join->input[1] = first_kernel;
    join->n_attribute = conv->n_attribute;
    join->attribute = conv->attribute;
}

static void split_joined_conv(onnx_graph *graph, size_t at)
{
    onnx_node *join = graph->net->node[at];
    if (!node_is(join, "Concat") || join->n_input != 2 || node_integer(join, "axis", 0) != 1)
        return;
    onnx_node *conv = next_at(graph, join, 0);
    const onnx_constant *kernel = conv_kernel(graph, conv);
    int64_t first = channels_of(graph, at, join->input[0]), second = channels_of(graph, at, join->input[1]);
    if (kernel && node_integer(conv, "group", 1) == 1 && first && second && first + second == kernel->dims[1])
        split(graph, join, conv, first);
}

static void factor_gate(onnx_graph *graph, size_t at)
{
    onnx_node *product = graph->net->node[at];
    onnx_node *sum = node_is(product, "Mul") && product->n_input == 2 ? next_at(graph, product, 1) : NULL;
    if (!node_is(sum, "Add") || strcmp(sum->input[0], product->input[0]) != 0 ||
        channels_of(graph, at, product->input[0]) == 0) /* and so perhaps not of floats */
        return;
    onnx_constant *one = onnx_add_constant(graph, OCRPREP_FLOAT32, 1, &(float){1});
    if (!one)
        return;
    product->input[0] = one->name;
    product->op_type = "Add";
    sum->op_type = "Mul";
}

static bool repeats_pixels(const onnx_graph *graph, const onnx_node *node)
{
    static const float twice[] = {1, 1, 2, 2};
    const onnx_constant *scales =
        node_is(node, "Resize") && node->n_input == 3 ? onnx_floats(graph, node->input[2]) : NULL;
    return scales && scales->raw_data.len == sizeof twice &&
           memcmp(scales->raw_data.data, (const uint8_t *)twice, sizeof twice) == 0 && !node_attribute(node, "axes") &&
           node_says(node, "mode", "nearest") && node_says(node, "nearest_mode", "floor") &&
           node_says(node, "coordinate_transformation_mode", "asymmetric");
}

/* Whether this is a map times its gate, and so no single pixel that a sum would spread. */
static bool is_gated_map(const onnx_graph *graph, const char *value)
{
    const onnx_node *product = onnx_maker(graph, value);
    return node_is(product, "Mul") && node_is(onnx_user(graph, product->input[0]), "GlobalAveragePool");
}

/* A side of 0 stays as it is, and one of -1 takes the rest. */
static char *reshape(onnx_graph *graph, char *value, size_t rank, const int64_t *sides, char *output)
{
    return onnx_add_node(graph, "Reshape", value, name_of(onnx_add_constant(graph, OCRPREP_INT64, rank, sides)),
                         output);
}

static void spread_rows_in_sum(onnx_graph *graph, size_t at)
{
    static const float wider[] = {1, 1, 1, 2};
    static const int64_t rows[] = {0, 0, 0, 1, -1}, pairs[] = {0, 0, -1, 2, 0}, singles[] = {0, 0, -1, 1, 0},
                         image[] = {0, 0, 0, -1};
    onnx_node *resize = graph->net->node[at], *sum = repeats_pixels(graph, resize) ? next_at(graph, resize, 1) : NULL;
    if (!node_is(sum, "Add") || !is_gated_map(graph, sum->input[0]))
        return;
    char *scales = name_of(onnx_add_constant(graph, OCRPREP_FLOAT32, 4, wider)), *total = onnx_new_name(graph);
    char *map = reshape(graph, reshape(graph, sum->input[0], 5, rows, NULL), 5, pairs, NULL);
    char *term = reshape(graph, sum->input[1], 5, rows, NULL);
    reshape(graph, reshape(graph, total, 5, singles, NULL), 4, image, sum->output[0]);
    if (graph->parts.failed)
        return;
    resize->input[2] = scales;
    sum->input[0] = map;
    sum->input[1] = term;
    sum->output[0] = total;
}

void onnx_slim(onnx_graph *graph)
{
    for (size_t at = 0; at < graph->net->n_node; at++) {
        split_joined_conv(graph, at);
        factor_gate(graph, at);
        spread_rows_in_sum(graph, at);
    }
}
