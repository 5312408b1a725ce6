#include "onnx/rewrite/graph.h"

#include <stdio.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"

/* Past these, the copies and the searches made here would cost what they save. */
#define MOST_FILE_SIZE (256 << 20)
#define MOST_PARTS 5000

static bool same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

void *onnx_take(onnx_graph *graph, size_t size)
{
    return graph_alloc(&graph->parts, size, 1);
}

bool onnx_append(onnx_graph *graph, void *array, size_t *count, void *item)
{
    void **old, **all = item ? onnx_take(graph, (*count + 1) * sizeof *all) : NULL;
    if (!all)
        return false;
    memcpy(&old, array, sizeof old);
    if (*count > 0)
        memcpy(all, old, *count * sizeof *all);
    memcpy(all + (*count)++, &item, sizeof item);
    memcpy(array, &all, sizeof all);
    return true;
}

char *onnx_new_name(onnx_graph *graph)
{
    enum { SIZE = 24 };
    char *name = onnx_take(graph, SIZE);
    if (name)
        snprintf(name, SIZE, "ocrprep/%u", ++graph->parts.serial);
    return name;
}

onnx_constant *onnx_add_constant(onnx_graph *graph, ocrprep_type type, size_t count, const void *values)
{
    size_t size = count * ocrprep_type_size(type);
    onnx_constant *added = onnx_take(graph, sizeof *added);
    char *name = onnx_new_name(graph);
    int64_t *dims = onnx_take(graph, sizeof *dims);
    uint8_t *bytes = onnx_take(graph, size);
    if (!added || !name || !dims || !bytes ||
        !onnx_append(graph, &graph->net->initializer, &graph->net->n_initializer, added))
        return NULL;
    onnx__tensor_proto__init(added);
    added->name = name;
    added->has_data_type = added->has_raw_data = true;
    added->data_type = (int32_t)type;
    added->n_dims = 1;
    added->dims = dims;
    *dims = (int64_t)count;
    added->raw_data = (ProtobufCBinaryData){size, values ? memcpy(bytes, values, size) : bytes};
    return added;
}

char *onnx_add_node(onnx_graph *graph, const char *type, char *first, char *second, char *output)
{
    struct {
        onnx_node node;
        char *inputs[2], *output;
    } *made = onnx_take(graph, sizeof *made);
    output = output ? output : onnx_new_name(graph);
    if (!made || !first || !second || !output || !onnx_append(graph, &graph->net->node, &graph->net->n_node, made))
        return NULL;
    *made = (__typeof__(*made)){ONNX__NODE_PROTO__INIT, {first, second}, output};
    made->node.op_type = (char *)type;
    made->node.n_input = 2;
    made->node.input = made->inputs;
    made->node.n_output = 1;
    made->node.output = &made->output;
    return output;
}

void onnx_clear(onnx_graph *graph)
{
    graph_free(&graph->parts);
}

bool node_has_type(const onnx_node *node, const char *type)
{
    return same(node->op_type, type) && (!node->domain || !node->domain[0]) && node->n_output == 1;
}

const Onnx__AttributeProto *node_attribute(const onnx_node *node, const char *name)
{
    for (size_t i = 0; i < node->n_attribute; i++)
        if (same(node->attribute[i]->name, name))
            return node->attribute[i];
    return NULL;
}

int64_t node_integer(const onnx_node *node, const char *name, int64_t fallback)
{
    const Onnx__AttributeProto *found = node_attribute(node, name);
    return found ? found->i : fallback;
}

bool node_says(const onnx_node *node, const char *name, const char *text)
{
    const Onnx__AttributeProto *found = node_attribute(node, name);
    return found && found->s.len == strlen(text) && memcmp(found->s.data, text, found->s.len) == 0;
}

const char *node_other_input(const onnx_node *node, const char *value)
{
    if (node->n_input != 2)
        return NULL;
    return same(node->input[0], value) ? node->input[1] : same(node->input[1], value) ? node->input[0] : NULL;
}

void node_drop(onnx_node *node)
{
    node->n_input = node->n_output = 0;
}

const onnx_constant *onnx_floats(const onnx_graph *graph, const char *name)
{
    for (size_t i = 0; i < graph->net->n_initializer; i++) {
        const onnx_constant *constant = graph->net->initializer[i];
        if (!same(constant->name, name))
            continue;
        size_t size = sizeof(float);
        bool fits = constant->data_type == ONNX__TENSOR_PROTO__DATA_TYPE__FLOAT;
        for (size_t k = 0; fits && k < constant->n_dims; k++)
            fits = constant->dims[k] > 0 && size_multiply(size, (size_t)constant->dims[k], &size);
        return fits && size == constant->raw_data.len ? constant : NULL;
    }
    return NULL;
}

const onnx_constant *conv_kernel(const onnx_graph *graph, const onnx_node *conv)
{
    const onnx_constant *kernel =
        node_is(conv, "Conv") && conv->n_input > 1 ? onnx_floats(graph, conv->input[1]) : NULL;
    return kernel && kernel->n_dims == 4 ? kernel : NULL;
}

static size_t count_names(char *const *names, size_t count, const char *name)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += same(names[i], name);
    return found;
}

static bool lists(Onnx__ValueInfoProto *const *values, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (same(values[i]->name, name))
            return true;
    return false;
}

bool onnx_gives(const onnx_graph *graph, const char *value)
{
    return lists(graph->net->output, graph->net->n_output, value);
}

size_t onnx_uses(const onnx_graph *graph, const char *value)
{
    size_t uses = onnx_gives(graph, value);
    for (size_t i = 0; i < graph->net->n_node; i++)
        uses += count_names(graph->net->node[i]->input, graph->net->node[i]->n_input, value);
    return uses;
}

onnx_node *onnx_maker(const onnx_graph *graph, const char *value)
{
    for (size_t i = 0; i < graph->net->n_node; i++)
        if (count_names(graph->net->node[i]->output, graph->net->node[i]->n_output, value) > 0)
            return graph->net->node[i];
    return NULL;
}

onnx_node *onnx_user(const onnx_graph *graph, const char *value)
{
    for (size_t i = 0; i < graph->net->n_node; i++)
        if (count_names(graph->net->node[i]->input, graph->net->node[i]->n_input, value) > 0)
            return graph->net->node[i];
    return NULL;
}

onnx_node *onnx_next(const onnx_graph *graph, const onnx_node *node)
{
    bool is_used_once = node && node->n_output == 1 && onnx_uses(graph, node->output[0]) == 1;
    return is_used_once ? onnx_user(graph, node->output[0]) : NULL;
}

/* Inner graphs use values unseen, weights in other files need the model's path, and before version 4 of the format
 * every constant is an input too. */
static bool is_plain(const Onnx__ModelProto *model)
{
    const Onnx__GraphProto *net = model ? model->graph : NULL;
    bool plain = net && model->ir_version >= 4 && net->n_node <= MOST_PARTS && net->n_initializer <= MOST_PARTS;
    for (size_t i = 0; plain && i < net->n_initializer; i++)
        plain = net->initializer[i]->n_external_data == 0;
    for (size_t i = 0; plain && i < net->n_node; i++)
        for (size_t k = 0; plain && k < net->node[i]->n_attribute; k++) {
            const Onnx__AttributeProto *entry = net->node[i]->attribute[k];
            plain = !entry->g && !(entry->t && entry->t->n_external_data > 0);
        }
    return plain;
}

static void rename_in(char **names, size_t count, const char *old, char *name)
{
    for (size_t i = 0; i < count; i++)
        if (same(names[i], old))
            names[i] = name;
}

/* The graph's outputs keep their names, so an Identity that gives one stays. */
static void drop_identity(onnx_graph *graph, onnx_node *identity)
{
    if (!node_is(identity, "Identity") || onnx_gives(graph, identity->output[0]))
        return;
    node_drop(identity);
    for (size_t i = 0; i < graph->net->n_node; i++)
        rename_in(graph->net->node[i]->input, graph->net->node[i]->n_input, identity->output[0], identity->input[0]);
}

/* Only the nodes stay in the list that were not dropped. */
static void close_gaps(Onnx__GraphProto *net)
{
    size_t kept = 0;
    for (size_t i = 0; i < net->n_node; i++)
        if (net->node[i]->n_output > 0)
            net->node[kept++] = net->node[i];
    net->n_node = kept;
}

static void lift_constants(onnx_graph *graph)
{
    Onnx__GraphProto *net = graph->net;
    onnx_constant **all = onnx_take(graph, (net->n_initializer + net->n_node) * sizeof(onnx_constant *));
    if (!all)
        return;
    for (size_t i = 0; i < net->n_initializer; i++)
        all[i] = net->initializer[i];
    net->initializer = all;
    for (size_t i = 0; i < net->n_node; i++) {
        onnx_node *node = net->node[i];
        const Onnx__AttributeProto *value = node_has_type(node, "Constant") ? node_attribute(node, "value") : NULL;
        if (value && value->t) {
            value->t->name = node->output[0];
            all[net->n_initializer++] = value->t;
            node_drop(node);
        }
    }
    close_gaps(net);
}

static void *take_block(void *graph, size_t size)
{
    return onnx_take(graph, size);
}

static void leave_block(void *graph, void *block)
{
    (void)graph, (void)block;
}

bool onnx_read(onnx_graph *graph, const char *path)
{
    buffer file = {0};
    ProtobufCAllocator allocator = {take_block, leave_block, graph};
    if (file_read(path, MOST_FILE_SIZE, &file, NULL) == OCRPREP_OK)
        graph->model = onnx__model_proto__unpack(&allocator, file.size, (const uint8_t *)file.data);
    buffer_free(&file);
    if (!is_plain(graph->model))
        return false;
    graph->net = graph->model->graph;
    graph->net->n_value_info = 0; /* these notes on inner shapes would no longer hold */
    lift_constants(graph);
    for (size_t i = 0; i < graph->net->n_node; i++)
        drop_identity(graph, graph->net->node[i]);
    close_gaps(graph->net);
    return true;
}

ocrprep_status onnx_write(onnx_graph *graph, buffer *file, ocrprep_error *error)
{
    if (graph->parts.failed)
        return FAIL_MEMORY(error);
    Onnx__GraphProto *net = graph->net;
    close_gaps(net);
    size_t kept = 0;
    for (size_t i = 0; i < net->n_initializer; i++) {
        const char *name = net->initializer[i]->name;
        if (onnx_user(graph, name) || onnx_gives(graph, name) || lists(net->input, net->n_input, name))
            net->initializer[kept++] = net->initializer[i];
    }
    net->n_initializer = kept;
    uint8_t *bytes = buffer_extend(file, onnx__model_proto__get_packed_size(graph->model));
    if (bytes)
        onnx__model_proto__pack(graph->model, bytes);
    return buffer_status(file, error);
}
