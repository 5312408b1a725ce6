#include "onnx/runtime/model.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <pmmintrin.h>
#endif

#include "core/memory.h"
#include "onnx/rewrite/dense.h"
#include "onnx/rewrite/slim.h"
#include "onnx/runtime/files.h"
#include "onnx/runtime/ort.h"
#include "onnx/runtime/tensor_memory.h"
#include "pipeline/prehandle.h"

static const struct {
    const char *name, *output, *option;
    model_task task;
} kinds[] = {
    [MODEL_CLASSIFIER] = {"classifier", "[lines, classes]", "--classifier", TASK_CLASSIFY},
    [MODEL_RECOGNIZER] = {"recogniser", "[lines, frames, classes]", "--recognizer", TASK_RECOGNIZE},
    [MODEL_DETECTOR] = {"detector", "[pages, 1, height, width]", "--model", TASK_DETECT},
};

/* Puts a copy of a string of the runtime's, which may be NULL, in its place. */
static ocrprep_status adopt_string(char **text, ocrprep_error *error)
{
    char *theirs = *text;
    if (!theirs)
        return OCRPREP_OK;
    *text = strdup(theirs);
    TRY(ort_check(ort.AllocatorFree(ort.strings, theirs), error));
    return *text ? OCRPREP_OK : FAIL_MEMORY(error);
}

static ocrprep_status describe(OrtSession *session, bool input, char **name, tensor_form *form, ocrprep_error *error)
{
    TRY(ort_check((input ? ort.SessionGetInputName : ort.SessionGetOutputName)(session, 0, ort.strings, name), error));
    TRY(adopt_string(name, error));
    OrtTypeInfo *type;
    TRY(ort_check((input ? ort.SessionGetInputTypeInfo : ort.SessionGetOutputTypeInfo)(session, 0, &type), error));
    const OrtTensorTypeAndShapeInfo *info;
    ocrprep_status status = ort_check(ort.CastTypeInfoToTensorInfo(type, &info), error);
    if (status == OCRPREP_OK)
        status = ort_read_form(info, form, error);
    ort.ReleaseTypeInfo(type);
    return status;
}

static ocrprep_status check_output(model_kind kind, const tensor_form *output, ocrprep_error *error)
{
    if (output->type == OCRPREP_FLOAT32 && output->rank == (int)kind)
        return OCRPREP_OK;
    char found[FORM_TEXT_SIZE], hint[80] = "";
    if (output->rank != (int)kind && output->rank >= MODEL_CLASSIFIER && output->rank <= MODEL_DETECTOR)
        snprintf(hint, sizeof hint, ", as a %s does (name that with %s)", kinds[output->rank].name,
                 kinds[output->rank].option);
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "a %s gives float32 %s, but this model gives %s%s", kinds[kind].name,
                kinds[kind].output, form_text(output, found), hint);
}

static ocrprep_status inspect(onnx_model *model, ocrprep_error *error)
{
    size_t inputs;
    TRY(ort_check(ort.SessionGetInputCount(model->session, &inputs), error));
    if (inputs != 1)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a %s has one input, an image, but this model has %zu",
                    kinds[model->kind].name, inputs);
    TRY(describe(model->session, true, &model->input_name, &model->input, error));
    TRY(describe(model->session, false, &model->output_name, &model->output, error));
    char found[FORM_TEXT_SIZE];
    if (model->input.rank != 4)
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "a %s takes [images, channels, height, width], but this model takes %s", kinds[model->kind].name,
                    form_text(&model->input, found));
    return model->output.rank == 0 ? OCRPREP_OK : check_output(model->kind, &model->output, error);
}

/* PP-OCR's weights hold many denormal numbers, on which some x86 processors are a hundred times slower. Returns the
 * thread's floating-point state from before, to be put back. */
static fenv_t flush_denormals(void)
{
    fenv_t before;
    fegetenv(&before);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    return before;
}

static ocrprep_status set_options(OrtSessionOptions *options, const models_settings *settings, int threads,
                                  ocrprep_error *error)
{
    TRY(ort_check(ort.SetIntraOpNumThreads(options, threads), error));
    /* Our own workers need the cores that its idle threads would spin on. */
    TRY(ort_check(ort.AddSessionConfigEntry(options, "session.intra_op.allow_spinning", "0"), error));
    /* It would keep a plan for each shape, and nearly every input has a new one. */
    TRY(ort_check(ort.DisableMemPattern(options), error));
    TRY(ort_check(ort.AddSessionConfigEntry(options, "session.use_env_allocators", "1"), error));
    TRY(ort_check(ort.AddSessionConfigEntry(options, "session.set_denormal_as_zero", "1"), error));
    return ort_add_provider(options, settings->provider, &settings->provider_options, error);
}

/* Writes a form of the model that a CPU runs faster and in less memory. It stays empty if there is none. */
static ocrprep_status rewrite(onnx_model *model, const models_settings *settings, buffer *file, ocrprep_error *error)
{
    bool may_round = settings->arithmetic == ARITHMETIC_AUTO && model->kind != MODEL_CLASSIFIER;
    const dense_kernels *kernels = may_round ? dense_kernels_for(cpu_level_in_use()) : NULL;
    onnx_graph graph = {0};
    ocrprep_status status = OCRPREP_OK;
    if (model->on_cpu && (kernels || model->kind == MODEL_DETECTOR) && onnx_read(&graph, model->path)) {
        if (model->kind == MODEL_DETECTOR)
            onnx_slim(&graph);
        if (kernels)
            onnx_dense_convolutions(&graph, kernels, &model->dense.blocks);
        if (kernels && model->kind == MODEL_RECOGNIZER)
            model->picked_from = onnx_dense_ending(&graph, kernels, &model->dense.blocks);
        model->fingerprint += model->dense.blocks.count; /* another processor may have none */
        status = onnx_write(&graph, file, error);
    }
    onnx_clear(&graph);
    return status;
}

static ocrprep_status load(onnx_model *model, const buffer *file, OrtSessionOptions *options, ocrprep_error *error)
{
    if (model->dense.blocks.count > 0)
        TRY(dense_operator_offer(&model->dense, options, error));
    OrtStatus *result =
        file->size > 0 ? ort.CreateSessionFromArray(ort.environment, file->data, file->size, options, &model->session)
                       : ort.CreateSession(ort.environment, model->path, options, &model->session);
    ocrprep_status status = ort_check(result, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "%s is not an ONNX model that ONNX Runtime %s can load", model->path, ort.version);
    return status;
}

static ocrprep_status start_session(onnx_model *model, const models_settings *settings, int threads,
                                    ocrprep_error *error)
{
    OrtSessionOptions *options;
    TRY(ort_check(ort.CreateSessionOptions(&options), error));
    fenv_t before = flush_denormals();
    buffer file = {0};
    ocrprep_status status = set_options(options, settings, threads, error);
    if (status == OCRPREP_OK)
        status = rewrite(model, settings, &file, error);
    if (status == OCRPREP_OK)
        status = load(model, &file, options, error);
    fesetenv(&before);
    buffer_free(&file);
    ort.ReleaseSessionOptions(options);
    return status;
}

static ocrprep_status check_config(const onnx_model *model, ocrprep_error *error)
{
    const model_facts *facts = pipeline_facts(model->config);
    TRY(model_facts_check(facts, error));
    for (model_kind kind = MODEL_CLASSIFIER; kind <= MODEL_DETECTOR; kind++)
        if (kind != model->kind && facts->task == kinds[kind].task)
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "its %s is that of a %s (name that with %s), not of a %s",
                        model->config_name, kinds[kind].name, kinds[kind].option, kinds[model->kind].name);
    return OCRPREP_OK;
}

static ocrprep_status open_model(onnx_model *model, const char *path, const models_settings *settings, int threads,
                                 ocrprep_error *error)
{
    TRY(onnx_files_find(path, model, error));
    TRY(ort_open(error));
    TRY(ort_check_provider(settings->provider, error));
    model->on_cpu = ort_provider_is_cpu(settings->provider);
    TRY(start_session(model, settings, threads, error));
    ocrprep_status status = model->config ? check_config(model, error) : OCRPREP_OK;
    if (status == OCRPREP_OK)
        status = inspect(model, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "%s", model->path);
    return status;
}

ocrprep_status onnx_model_open(const char *path, model_kind kind, const models_settings *settings, int threads,
                               onnx_model **model, ocrprep_error *error)
{
    *model = calloc(1, sizeof **model);
    if (!*model)
        return FAIL_MEMORY(error);
    (*model)->kind = kind;
    ocrprep_status status = open_model(*model, path, settings, threads, error);
    if (status != OCRPREP_OK) {
        onnx_model_free(*model);
        *model = NULL;
    }
    return status;
}

void onnx_model_free(onnx_model *model)
{
    if (!model)
        return;
    if (model->session)
        ort.ReleaseSession(model->session);
    dense_operator_clear(&model->dense);
    tensor_memory_trim(SIZE_MAX);
    ocrprep_pipeline_free(model->config);
    free(model->input_name);
    free(model->output_name);
    free(model->path);
    free(model);
}

ocrprep_status onnx_model_metadata(const onnx_model *model, const char *key, char **value, ocrprep_error *error)
{
    *value = NULL;
    OrtModelMetadata *metadata;
    TRY(ort_check(ort.SessionGetModelMetadata(model->session, &metadata), error));
    OrtStatus *result = ort.ModelMetadataLookupCustomMetadataMap(metadata, ort.strings, key, value);
    ort.ReleaseModelMetadata(metadata);
    TRY(ort_check(result, error));
    return adopt_string(value, error);
}

static ocrprep_status read_output(const onnx_model *model, int64_t rows, model_output *output, ocrprep_error *error)
{
    TRY(ort_value_form(output->owner, &output->form, error));
    TRY(check_output(model->kind, &output->form, error));
    bool fits = output->form.shape[0] == rows;
    for (int i = 1; i < output->form.rank; i++)
        fits = fits && output->form.shape[i] > 0 && output->form.shape[i] <= INT32_MAX;
    char found[FORM_TEXT_SIZE];
    if (!fits)
        return FAIL(error, OCRPREP_BAD_DATA, "a %s gives %s, but for a batch of %" PRId64 " this model gives %s",
                    kinds[model->kind].name, kinds[model->kind].output, rows, form_text(&output->form, found));
    return ort_check(ort.GetTensorMutableData(output->owner, (void **)&output->values), error);
}

ocrprep_status onnx_model_run(const onnx_model *model, const ocrprep_tensor *input, model_output *output,
                              ocrprep_error *error)
{
    *output = (model_output){0};
    OrtValue *value;
    size_t size = input->count * ocrprep_type_size(input->type);
    TRY(ort_check(ort.CreateTensorWithDataAsOrtValue(ort.cpu_memory, input->data, size, input->shape, input->rank,
                                                     input->type, &value),
                  error));
    const char *input_name = model->input_name, *output_name = model->output_name;
    const OrtValue *given = value;
    fenv_t before = flush_denormals();
    ocrprep_status status =
        ort_check(ort.Run(model->session, NULL, &input_name, &given, 1, &output_name, 1, &output->owner), error);
    fesetenv(&before);
    ort.ReleaseValue(value);
    if (status == OCRPREP_OK)
        status = read_output(model, input->shape[0], output, error);
    if (status != OCRPREP_OK) {
        model_output_clear(output);
        error_prefix(error, "%s", model->path);
    }
    return status;
}

void model_output_clear(model_output *output)
{
    if (output->owner)
        ort.ReleaseValue(output->owner);
    *output = (model_output){0};
}
