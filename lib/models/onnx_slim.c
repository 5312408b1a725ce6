#include "models/onnx_slim.h"

#include <onnx.pb-c.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/text.h"

#define MOST_FILE_SIZE (256 << 20) /* past this, the copies made here would cost what they save */

typedef Onnx__GraphProto graph;
typedef Onnx__NodeProto node;
typedef Onnx__TensorProto constant;

/* Everything that the model points to, so that parts can be shared and replaced freely. */
typedef struct store {
    void **items;
    size_t count, capacity;
} store;

static void *keep(store *memory, void *block)
{
    void **place = block ? LIST_ADD(memory) : NULL;
    if (!place)
        free(block);
    return place ? *place = block : NULL;
}

static void *take(void *memory, size_t size)
{
    return keep(memory, alloc_array(size, 1));
}

static void leave(void *memory, void *block)
{
    (void)memory, (void)block;
}

static bool is(const node *step, const char *operator)
{
    return step && step->op_type && strcmp(step->op_type, operator) == 0 && (!step->domain || !step->domain[0]) &&
           step->n_input > 0 && step->n_output == 1;
}

static int64_t attribute(const node *step, const char *name, int64_t fallback)
{
    for (size_t i = 0; i < step->n_attribute; i++)
        if (step->attribute[i]->name && strcmp(step->attribute[i]->name, name) == 0)
            return step->attribute[i]->i;
    return fallback;
}

/* A convolution's weights, if they are floats in the file itself. */
static const constant *kernel_of(const graph *net, const node *conv)
{
    for (size_t i = 0; is(conv, "Conv") && conv->n_input > 1 && i < net->n_initializer; i++) {
        const constant *kernel = net->initializer[i];
        if (!kernel->name || strcmp(kernel->name, conv->input[1]) != 0)
            continue;
        size_t size = sizeof(float);
        bool fits = kernel->data_type == ONNX__TENSOR_PROTO__DATA_TYPE__FLOAT && kernel->n_dims == 4;
        for (size_t k = 0; fits && k < 4; k++)
            fits = kernel->dims[k] > 0 && size_multiply(size, (size_t)kernel->dims[k], &size);
        return fits && size == kernel->raw_data.len ? kernel : NULL;
    }
    return NULL;
}

/* The least number of channels of a value that is made before node `end`; 0 if that is not plain to see. */
static int64_t channels_of(const graph *net, size_t end, const char *value)
{
    while (end-- > 0) {
        const node *step = net->node[end];
        if (step->n_output != 1 || strcmp(step->output[0], value) != 0)
            continue;
        if (!is(step, "Identity") && !is(step, "Relu") && !is(step, "MaxPool") && !is(step, "Add"))
            return kernel_of(net, step) ? kernel_of(net, step)->dims[0] : 0;
        value = step->input[0];
    }
    return 0;
}

/* The node that takes the value, if nothing else uses it. */
static node *only_user(const graph *net, const char *value)
{
    node *user = NULL;
    size_t uses = 0;
    for (size_t i = 0; i < net->n_output; i++)
        uses += net->output[i]->name && strcmp(net->output[i]->name, value) == 0;
    for (size_t i = 0; i < net->n_node; i++)
        for (size_t k = 0; k < net->node[i]->n_input; k++)
            if (strcmp(net->node[i]->input[k], value) == 0) {
                uses++;
                user = net->node[i];
            }
    return uses == 1 ? user : NULL;
}

/* The one node that takes this one's result, past any Identity nodes, if that is its input number `place`. */
static node *next_step(const graph *net, const node *step, size_t place)
{
    node *user = only_user(net, step->output[0]);
    for (size_t steps = 0; is(user, "Identity") && steps < net->n_node; steps++) {
        step = user;
        user = only_user(net, step->output[0]);
    }
    return user && place < user->n_input && strcmp(user->input[place], step->output[0]) == 0 ? user : NULL;
}

/* Adds a float constant for the caller to fill in, named after a value. NULL if memory ran out. */
static constant *add_constant(store *memory, graph *net, const char *owner, int64_t number, size_t size)
{
    constant *added = take(memory, sizeof *added), **all = take(memory, (net->n_initializer + 1) * sizeof(constant *));
    char *name = keep(memory, text_format("%s/constant %d", owner, (int)number));
    uint8_t *bytes = take(memory, size);
    if (!added || !all || !name || !bytes)
        return NULL;
    onnx__tensor_proto__init(added);
    added->name = name;
    added->has_data_type = added->has_raw_data = true;
    added->data_type = ONNX__TENSOR_PROTO__DATA_TYPE__FLOAT;
    added->raw_data = (ProtobufCBinaryData){size, bytes};
    net->initializer = memcpy(all, net->initializer, net->n_initializer * sizeof(constant *));
    return net->initializer[net->n_initializer++] = added;
}

/* Adds the kernel's weights for `count` input channels from `first` on, and returns their name; NULL without memory. */
static char *add_kernel_part(store *memory, graph *net, const constant *kernel, int64_t first, int64_t count,
                             const char *owner)
{
    size_t filters = (size_t)kernel->dims[0], plane = sizeof(float) * kernel->dims[2] * kernel->dims[3];
    int64_t *dims = take(memory, 4 * sizeof *dims);
    constant *part = dims ? add_constant(memory, net, owner, first, filters * count * plane) : NULL;
    if (!part)
        return NULL;
    for (size_t i = 0; i < filters; i++)
        memcpy(part->raw_data.data + i * count * plane, kernel->raw_data.data + (i * kernel->dims[1] + first) * plane,
               count * plane);
    part->n_dims = 4;
    part->dims = memcpy(dims, kernel->dims, 4 * sizeof *dims);
    part->dims[1] = count;
    return part->name;
}

/* The Concat at `at` becomes the convolution of its first part, and the Identity nodes after it hand that on. The Conv
 * takes the second part, and an Add at the end of the list sums the two: the runtime sorts the nodes itself. */
static bool split(store *memory, graph *net, size_t at, node *conv, int64_t first_count)
{
    const constant *kernel = kernel_of(net, conv);
    node *join = net->node[at], *sum = take(memory, sizeof *sum);
    node **all = take(memory, (net->n_node + 1) * sizeof(node *));
    char **terms = take(memory, 2 * sizeof *terms), *result = conv->output[0];
    char *first_kernel = add_kernel_part(memory, net, kernel, 0, first_count, result);
    char *second_kernel = add_kernel_part(memory, net, kernel, first_count, kernel->dims[1] - first_count, result);
    if (!sum || !all || !terms || !first_kernel || !second_kernel ||
        !(terms[1] = keep(memory, text_format("%s/second part", result))))
        return false;
    terms[0] = conv->input[0];
    onnx__node_proto__init(sum);
    sum->op_type = "Add";
    sum->n_input = 2;
    sum->input = terms;
    sum->n_output = 1;
    sum->output = conv->output;

    conv->output = &terms[1];
    conv->input[0] = join->input[1];
    conv->input[1] = second_kernel;
    join->op_type = conv->op_type;
    join->input[1] = first_kernel;
    join->n_attribute = conv->n_attribute;
    join->attribute = conv->attribute;
    net->node = memcpy(all, net->node, net->n_node * sizeof(node *));
    net->node[net->n_node++] = sum;
    return true;
}

/* These two leave a node alone unless it starts their pattern. They are false if memory ran out. */

static bool split_joined_conv(store *memory, graph *net, size_t at)
{
    const node *join = net->node[at];
    if (!is(join, "Concat") || join->n_input != 2 || attribute(join, "axis", 0) != 1)
        return true;
    node *conv = next_step(net, join, 0);
    const constant *kernel = kernel_of(net, conv);
    int64_t first = channels_of(net, at, join->input[0]), second = channels_of(net, at, join->input[1]);
    if (!kernel || attribute(conv, "group", 1) != 1 || !first || !second || first + second != kernel->dims[1])
        return true;
    return split(memory, net, at, conv, first);
}

static bool factor_gate(store *memory, graph *net, size_t at)
{
    node *product = net->node[at];
    node *sum = is(product, "Mul") && product->n_input == 2 ? next_step(net, product, 1) : NULL;
    bool is_of_floats = sum && channels_of(net, at, product->input[0]) > 0;
    if (!is_of_floats || !is(sum, "Add") || strcmp(sum->input[0], product->input[0]) != 0)
        return true;
    constant *one = add_constant(memory, net, product->output[0], 1, sizeof(float));
    if (!one)
        return false;
    memcpy(one->raw_data.data, &(float){1}, sizeof(float));
    product->input[0] = one->name;
    product->op_type = "Add";
    sum->op_type = "Mul";
    return true;
}

/* Inner graphs use values unseen, weights in other files need the model's path, and before version 4 of the format
 * every constant is an input too. */
static bool is_plain(const Onnx__ModelProto *model)
{
    const graph *net = model ? model->graph : NULL;
    bool plain = net && model->ir_version >= 4;
    for (size_t i = 0; plain && i < net->n_initializer; i++)
        plain = net->initializer[i]->n_external_data == 0;
    for (size_t i = 0; plain && i < net->n_node; i++)
        for (size_t k = 0; plain && k < net->node[i]->n_attribute; k++) {
            const Onnx__AttributeProto *entry = net->node[i]->attribute[k];
            plain = !entry->g && !(entry->t && entry->t->n_external_data > 0);
        }
    return plain;
}

static ocrprep_status rewrite(store *memory, Onnx__ModelProto *model, buffer *slim, ocrprep_error *error)
{
    graph *net = model->graph;
    size_t constants = net->n_initializer;
    for (size_t at = 0; at < net->n_node; at++)
        if (!split_joined_conv(memory, net, at) || !factor_gate(memory, net, at))
            return FAIL_MEMORY(error);
    if (net->n_initializer == constants) /* each change adds one */
        return OCRPREP_OK;
    net->n_value_info = 0; /* these notes on inner shapes no longer hold */
    uint8_t *bytes = buffer_extend(slim, onnx__model_proto__get_packed_size(model));
    if (bytes)
        onnx__model_proto__pack(model, bytes);
    return buffer_status(slim, error);
}

ocrprep_status onnx_slim(const char *path, buffer *slim, ocrprep_error *error)
{
    buffer file = {0};
    store memory = {0};
    ProtobufCAllocator allocator = {take, leave, &memory};
    Onnx__ModelProto *model = NULL;
    if (file_read(path, MOST_FILE_SIZE, &file, NULL) == OCRPREP_OK)
        model = onnx__model_proto__unpack(&allocator, file.size, (const uint8_t *)file.data);
    buffer_free(&file);
    ocrprep_status status = is_plain(model) ? rewrite(&memory, model, slim, error) : OCRPREP_OK;
    while (memory.count > 0)
        free(memory.items[--memory.count]);
    free(memory.items);
    return status;
}
