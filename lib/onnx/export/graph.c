#include "onnx/export/graph.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

#define MAX_ATTRIBUTES 6
#define NAME_SIZE 64

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a constant's raw data is little-endian");

void graph_append(graph_builder *self, pointer_list *list, void *item)
{
    void **added = item ? LIST_ADD(list) : NULL;
    if (added)
        *added = item;
    else
        self->failed = true;
}

void *graph_alloc(graph_builder *self, size_t count, size_t item_size)
{
    void *memory = self->failed ? NULL : alloc_zeroed(count, item_size);
    graph_append(self, &self->memory, memory);
    if (!self->failed)
        return memory;
    free(memory);
    return NULL;
}

static void *graph_copy(graph_builder *self, const void *items, size_t count, size_t item_size)
{
    void *copy = graph_alloc(self, count, item_size);
    return copy && count > 0 ? memcpy(copy, items, count * item_size) : copy;
}

void graph_free(graph_builder *self)
{
    for (size_t i = 0; i < self->memory.count; i++)
        free(self->memory.items[i]);
    free(self->memory.items);
    free(self->nodes.items);
    free(self->constants.items);
}

static bool is_named(const char *name, const char *wanted)
{
    return name && strcmp(name, wanted) == 0;
}

static bool has_name(const Onnx__GraphProto *other, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < other->n_input; i++)
        found |= is_named(other->input[i]->name, name);
    for (size_t i = 0; i < other->n_initializer; i++)
        found |= is_named(other->initializer[i]->name, name);
    for (size_t i = 0; i < other->n_node; i++) {
        found |= is_named(other->node[i]->name, name);
        for (size_t output = 0; output < other->node[i]->n_output; output++)
            found |= is_named(other->node[i]->output[output], name);
    }
    return found;
}

char *graph_name(graph_builder *self, const char *wanted)
{
    char *name = graph_alloc(self, NAME_SIZE, 1);
    if (!name)
        return "";
    snprintf(name, NAME_SIZE, "%s", wanted);
    for (unsigned number = 2; self->other && has_name(self->other, name); number++)
        snprintf(name, NAME_SIZE, "%s_%u", wanted, number);
    return name;
}

static char *next_name(graph_builder *self, const char *kind)
{
    char wanted[NAME_SIZE];
    snprintf(wanted, sizeof wanted, "pipeline_%u_%s", ++self->serial, kind);
    return graph_name(self, wanted);
}

void graph_needs(graph_builder *self, int opset)
{
    self->least_opset = MAX(self->least_opset, opset);
}

const char *graph_node(graph_builder *self, const char *type, const char *const *inputs)
{
    Onnx__NodeProto node = ONNX__NODE_PROTO__INIT;
    while (inputs[node.n_input])
        node.n_input++;
    node.op_type = (char *)type;
    node.name = next_name(self, type);
    node.input = graph_copy(self, inputs, node.n_input, sizeof *inputs);
    node.output = graph_copy(self, &node.name, 1, sizeof node.name);
    node.n_output = 1;
    node.attribute = graph_alloc(self, MAX_ATTRIBUTES, sizeof(Onnx__AttributeProto *));
    graph_append(self, &self->nodes, graph_copy(self, &node, 1, sizeof node));
    return node.name;
}

static Onnx__AttributeProto attribute_of(const char *name, Onnx__AttributeProto__AttributeType type)
{
    Onnx__AttributeProto attribute = ONNX__ATTRIBUTE_PROTO__INIT;
    attribute.name = (char *)name;
    attribute.has_type = true;
    attribute.type = type;
    return attribute;
}

static void attach(graph_builder *self, const Onnx__AttributeProto *attribute)
{
    Onnx__AttributeProto *copy = graph_copy(self, attribute, 1, sizeof *attribute);
    if (!copy)
        return;
    Onnx__NodeProto *node = self->nodes.items[self->nodes.count - 1];
    node->attribute[node->n_attribute++] = copy;
}

void with_integer(graph_builder *self, const char *name, int64_t value)
{
    Onnx__AttributeProto attribute = attribute_of(name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INT);
    attribute.has_i = true;
    attribute.i = value;
    attach(self, &attribute);
}

void with_integers(graph_builder *self, const char *name, const int64_t *values, size_t count)
{
    Onnx__AttributeProto attribute = attribute_of(name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INTS);
    attribute.n_ints = count;
    attribute.ints = graph_copy(self, values, count, sizeof *values);
    attach(self, &attribute);
}

void with_real(graph_builder *self, const char *name, float value)
{
    Onnx__AttributeProto attribute = attribute_of(name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__FLOAT);
    attribute.has_f = true;
    attribute.f = value;
    attach(self, &attribute);
}

void with_text(graph_builder *self, const char *name, const char *value)
{
    Onnx__AttributeProto attribute = attribute_of(name, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__STRING);
    attribute.has_s = true;
    attribute.s = (ProtobufCBinaryData){strlen(value), (uint8_t *)value};
    attach(self, &attribute);
}

const char *graph_constant(graph_builder *self, ocrprep_type type, int rank, const int64_t *shape, const void *data)
{
    size_t size = ocrprep_type_size(type);
    for (int axis = 0; axis < rank; axis++)
        size *= (size_t)shape[axis];
    Onnx__TensorProto tensor = ONNX__TENSOR_PROTO__INIT;
    tensor.name = next_name(self, "constant");
    tensor.has_data_type = tensor.has_raw_data = true;
    tensor.data_type = type;
    tensor.n_dims = rank;
    tensor.dims = graph_copy(self, shape, rank, sizeof *shape);
    tensor.raw_data = (ProtobufCBinaryData){size, graph_copy(self, data, size, 1)};
    graph_append(self, &self->constants, graph_copy(self, &tensor, 1, sizeof tensor));
    return tensor.name;
}

const char *graph_integers(graph_builder *self, const int64_t *values, size_t count)
{
    return graph_constant(self, OCRPREP_INT64, 1, (const int64_t[]){(int64_t)count}, values);
}

const char *graph_scalar(graph_builder *self, ocrprep_type type, double value)
{
    if (type == OCRPREP_UINT8)
        return graph_constant(self, type, 0, NULL, &(uint8_t){(uint8_t)value});
    if (type == OCRPREP_FLOAT32)
        return graph_constant(self, type, 0, NULL, &(float){(float)value});
    return graph_constant(self, type, 0, NULL, &value);
}

const char *graph_cast(graph_builder *self, const char *value, ocrprep_type type)
{
    const char *result = NODE(self, "Cast", value);
    with_integer(self, "to", type);
    return result;
}

const char *graph_gather(graph_builder *self, const char *value, const char *indexes, int axis)
{
    const char *result = NODE(self, "Gather", value, indexes);
    with_integer(self, "axis", axis);
    return result;
}

const char *graph_front_axis(graph_builder *self, const char *type, const char *value)
{
    static const int64_t axes[] = {0};
    if (self->opset >= 13)
        return NODE(self, type, value, graph_integers(self, axes, 1));
    const char *result = NODE(self, type, value);
    with_integers(self, "axes", axes, 1);
    return result;
}

static Onnx__TensorShapeProto *shape_of(graph_builder *self, int rank, const int64_t *shape,
                                        const char *const *open_names)
{
    Onnx__TensorShapeProto sides = ONNX__TENSOR_SHAPE_PROTO__INIT;
    sides.n_dim = rank;
    sides.dim = graph_alloc(self, rank, sizeof(Onnx__TensorShapeProto__Dimension *));
    for (int axis = 0; sides.dim && axis < rank; axis++) {
        Onnx__TensorShapeProto__Dimension side = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__INIT;
        if (shape[axis] < 0) {
            side.value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
            side.dim_param = (char *)open_names[axis];
        } else {
            side.value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
            side.dim_value = shape[axis];
        }
        sides.dim[axis] = graph_copy(self, &side, 1, sizeof side);
    }
    return graph_copy(self, &sides, 1, sizeof sides);
}

Onnx__ValueInfoProto *graph_value_info(graph_builder *self, const char *name, int type, int rank, const int64_t *shape,
                                       const char *const *open_names)
{
    Onnx__TypeProto__Tensor tensor = ONNX__TYPE_PROTO__TENSOR__INIT;
    tensor.has_elem_type = true;
    tensor.elem_type = type;
    tensor.shape = shape_of(self, rank, shape, open_names);

    Onnx__TypeProto kind = ONNX__TYPE_PROTO__INIT;
    kind.value_case = ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
    kind.tensor_type = graph_copy(self, &tensor, 1, sizeof tensor);

    Onnx__ValueInfoProto info = ONNX__VALUE_INFO_PROTO__INIT;
    info.name = (char *)name;
    info.type = graph_copy(self, &kind, 1, sizeof kind);
    return graph_copy(self, &info, 1, sizeof info);
}
