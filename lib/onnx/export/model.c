#include "onnx/export/model.h"

#include <stdlib.h>
#include <string.h>

#include "core/file.h"

/* Protocol Buffers' own limit. */
#define MAX_MODEL_SIZE INT32_MAX

static bool has_initializer(const Onnx__GraphProto *body, const char *name)
{
    for (size_t i = 0; i < body->n_initializer; i++)
        if (body->initializer[i]->name && strcmp(body->initializer[i]->name, name) == 0)
            return true;
    return false;
}

static ocrprep_status inspect(host_model *host, ocrprep_error *error)
{
    const Onnx__ModelProto *model = host->proto;
    for (size_t i = 0; model && i < model->n_opset_import; i++) {
        const Onnx__OperatorSetIdProto *set = model->opset_import[i];
        if ((!set->domain || !*set->domain || strcmp(set->domain, "ai.onnx") == 0) && set->version <= INT16_MAX)
            host->opset = (int)set->version;
    }
    if (!model || !model->graph || host->opset <= 0)
        return FAIL(error, OCRPREP_BAD_DATA, "this is not an ONNX model, or it is damaged");
    const Onnx__GraphProto *body = model->graph;
    for (size_t i = 0; i < body->n_input && !host->input; i++)
        if (body->input[i]->name && !has_initializer(body, body->input[i]->name))
            host->input = body->input[i];
    if (!host->input || !host->input->type || host->input->type->value_case != ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the model's first input is not a tensor");
    for (size_t i = 0; i < body->n_initializer; i++)
        host->has_external_data |= body->initializer[i]->n_external_data > 0;
    return OCRPREP_OK;
}

ocrprep_status host_model_load(const char *path, host_model *host, ocrprep_error *error)
{
    *host = (host_model){0};
    buffer bytes = {0};
    ocrprep_status status = file_read(path, MAX_MODEL_SIZE, &bytes, error);
    if (status == OCRPREP_OK) {
        host->proto = onnx__model_proto__unpack(NULL, bytes.size, (const uint8_t *)buffer_text(&bytes));
        status = inspect(host, error);
    }
    buffer_free(&bytes);
    return status;
}

void host_model_free(host_model *host)
{
    if (host->proto)
        onnx__model_proto__free_unpacked(host->proto, NULL);
}

int host_model_input_rank(const host_model *host)
{
    const Onnx__TensorShapeProto *shape = host->input->type->tensor_type->shape;
    return shape ? (int)shape->n_dim : -1;
}

/* 0 or less where it is open. */
static int64_t host_side(const host_model *host, int axis)
{
    const Onnx__TensorShapeProto__Dimension *side = host->input->type->tensor_type->shape->dim[axis];
    return side->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE ? side->dim_value : 0;
}

static bool input_fits(const host_model *host, const plan_shape *given)
{
    quantity sides[4];
    int rank = plan_shape_sides(given, sides), wanted = host_model_input_rank(host);
    bool fits = host->input->type->tensor_type->elem_type == (int)given->type && (wanted < 0 || wanted == rank);
    for (int axis = 0; fits && axis < wanted; axis++)
        fits = host_side(host, axis) <= 0 || !is_known(sides[axis]) || sides[axis].value == host_side(host, axis);
    return fits;
}

ocrprep_status host_model_check_input(const host_model *host, const plan_shape *given, ocrprep_error *error)
{
    if (input_fits(host, given))
        return OCRPREP_OK;
    const char *type = ocrprep_type_name(host->input->type->tensor_type->elem_type);
    buffer text = {0};
    buffer_printf(&text, "the model takes %s [", type ? type : "another type");
    for (int axis = 0; axis < host_model_input_rank(host); axis++) {
        buffer_add_text(&text, axis > 0 ? ", " : "");
        if (host_side(host, axis) > 0)
            buffer_printf(&text, "%lld", (long long)host_side(host, axis));
        else
            buffer_add_char(&text, '?');
    }
    buffer_add_text(&text, "], but the pipeline gives ");
    plan_shape_describe(given, &text);
    error_set(error, OCRPREP_BAD_ARGUMENT, "%s", buffer_text(&text));
    buffer_free(&text);
    return OCRPREP_BAD_ARGUMENT;
}

/* The file format's version in the release that brought each opset. */
static int ir_version(int opset)
{
    static const int first_opsets[] = {[4] = 9, 10, 11, 12, 15, 19, 21, 23};
    int version = 3;
    while (version < 11 && opset >= first_opsets[version + 1])
        version++;
    return version;
}

/* Version 3 wants every constant listed as an input too. */
static void list_constants(graph_builder *onnx, pointer_list *inputs)
{
    for (size_t i = 0; i < onnx->constants.count; i++) {
        const Onnx__TensorProto *tensor = onnx->constants.items[i];
        graph_append(onnx, inputs,
                     graph_value_info(onnx, tensor->name, tensor->data_type, (int)tensor->n_dims, tensor->dims, NULL));
    }
}

/* `model` and `body` are shallow copies, whose lists are replaced. */
static ocrprep_status pack(graph_builder *onnx, Onnx__ValueInfoProto *input, const Onnx__ValueInfoProto *fed,
                           Onnx__ModelProto model, Onnx__GraphProto body, buffer *out, ocrprep_error *error)
{
    pointer_list inputs = {0};
    graph_append(onnx, &inputs, input);
    for (size_t i = 0; i < body.n_input; i++)
        if (body.input[i] != fed)
            graph_append(onnx, &inputs, body.input[i]);
    if (model.ir_version < 4)
        list_constants(onnx, &inputs);
    for (size_t i = 0; i < body.n_node; i++)
        graph_append(onnx, &onnx->nodes, body.node[i]);
    for (size_t i = 0; i < body.n_initializer; i++)
        graph_append(onnx, &onnx->constants, body.initializer[i]);

    body.input = (Onnx__ValueInfoProto **)inputs.items;
    body.n_input = inputs.count;
    body.node = (Onnx__NodeProto **)onnx->nodes.items;
    body.n_node = onnx->nodes.count;
    body.initializer = (Onnx__TensorProto **)onnx->constants.items;
    body.n_initializer = onnx->constants.count;
    model.graph = &body;
    uint8_t *bytes = onnx->failed ? NULL : buffer_extend(out, onnx__model_proto__get_packed_size(&model));
    if (bytes)
        onnx__model_proto__pack(&model, bytes);
    free(inputs.items);
    return bytes ? OCRPREP_OK : FAIL_MEMORY(error);
}

ocrprep_status export_pack(graph_builder *onnx, Onnx__ValueInfoProto *input, Onnx__ValueInfoProto *output,
                           const host_model *host, buffer *out, ocrprep_error *error)
{
    if (host->proto)
        return pack(onnx, input, host->input, *host->proto, *host->proto->graph, out, error);

    Onnx__OperatorSetIdProto set = ONNX__OPERATOR_SET_ID_PROTO__INIT;
    set.domain = "";
    set.has_version = true;
    set.version = onnx->opset;

    Onnx__ModelProto model = ONNX__MODEL_PROTO__INIT;
    model.has_ir_version = true;
    model.ir_version = ir_version(onnx->opset);
    model.producer_name = "ocrprep";
    model.producer_version = (char *)ocrprep_version();
    model.n_opset_import = 1;
    model.opset_import = (Onnx__OperatorSetIdProto *[]){&set};

    Onnx__GraphProto body = ONNX__GRAPH_PROTO__INIT;
    body.name = "pipeline";
    body.n_output = 1;
    body.output = &output;
    return pack(onnx, input, NULL, model, body, out, error);
}
