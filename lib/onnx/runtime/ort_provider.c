/* Execution providers: where ONNX Runtime runs a model. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/buffer.h"
#include "core/memory.h"
#include "onnx/runtime/ort.h"

#define SUFFIX "ExecutionProvider"
#define MOST_OPTIONS 32

static bool is_named(const char *name, const char *provider)
{
    size_t length = strlen(name);
    return strncasecmp(provider, name, length) == 0 && (!provider[length] || strcmp(provider + length, SUFFIX) == 0);
}

bool ort_provider_is_cpu(const char *name)
{
    return is_named(name, "CPU" SUFFIX);
}

ocrprep_status ort_check_provider(const char *name, ocrprep_error *error)
{
    char **providers;
    int count;
    TRY(ort_check(ort.GetAvailableProviders(&providers, &count), error));
    buffer names = {0};
    bool found = false;
    for (int i = 0; i < count; i++) {
        found |= is_named(name, providers[i]);
        buffer_add_text(&names, i > 0 ? ", " : "");
        for (const char *at = providers[i]; *at && strcmp(at, SUFFIX) != 0; at++)
            buffer_add_char(&names, (char)tolower((unsigned char)*at));
    }
    ocrprep_status status = ort_check(ort.ReleaseAvailableProviders(providers, count), error);
    if (!found)
        status = FAIL(error, OCRPREP_MISSING, "this ONNX Runtime (%s) has no provider '%s', only %s", ort.version, name,
                      buffer_text(&names));
    buffer_free(&names);
    return status;
}

typedef struct option_pairs {
    const char *keys[MOST_OPTIONS], *values[MOST_OPTIONS];
    size_t count;
} option_pairs;

static ocrprep_status add_cuda(OrtSessionOptions *session, const option_pairs *pairs, ocrprep_error *error)
{
    OrtCUDAProviderOptionsV2 *options;
    TRY(ort_check(ort.CreateCUDAProviderOptions(&options), error));
    OrtStatus *result = ort.UpdateCUDAProviderOptions(options, pairs->keys, pairs->values, pairs->count);
    if (!result)
        result = ort.SessionOptionsAppendExecutionProvider_CUDA_V2(session, options);
    ort.ReleaseCUDAProviderOptions(options);
    return ort_check(result, error);
}

/* What TensorRT cannot take goes to CUDA, and so stays on the GPU. */
static ocrprep_status add_tensorrt(OrtSessionOptions *session, const option_pairs *pairs, ocrprep_error *error)
{
    OrtTensorRTProviderOptionsV2 *options;
    TRY(ort_check(ort.CreateTensorRTProviderOptions(&options), error));
    OrtStatus *result = ort.UpdateTensorRTProviderOptions(options, pairs->keys, pairs->values, pairs->count);
    if (!result)
        result = ort.SessionOptionsAppendExecutionProvider_TensorRT_V2(session, options);
    ort.ReleaseTensorRTProviderOptions(options);
    TRY(ort_check(result, error));
    return add_cuda(session, &(option_pairs){0}, error);
}

static ocrprep_status add_by_name(OrtSessionOptions *session, const char *name, const option_pairs *pairs,
                                  ocrprep_error *error)
{
    if (is_named(name, "CUDA" SUFFIX))
        return add_cuda(session, pairs, error);
    if (is_named(name, "Tensorrt" SUFFIX))
        return add_tensorrt(session, pairs, error);
    static const char *const spellings[] = {"OpenVINO", "XNNPACK", "CoreML", "QNN", "WebGPU", "VitisAI", "MIGraphX"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strncasecmp(name, spellings[i], strlen(spellings[i])) == 0)
            name = spellings[i];
    return ort_check(ort.SessionOptionsAppendExecutionProvider(session, name, pairs->keys, pairs->values, pairs->count),
                     error);
}

static ocrprep_status split_options(const text_list *options, text_list *copies, option_pairs *pairs,
                                    ocrprep_error *error)
{
    if (options->count > MOST_OPTIONS)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "it has %zu options; the limit is %d", options->count, MOST_OPTIONS);
    for (size_t i = 0; i < options->count; i++) {
        TRY(text_list_add(copies, options->items[i], error));
        char *value = copies->items[i];
        pairs->keys[i] = strsep(&value, "=");
        pairs->values[pairs->count++] = value ? value : "";
    }
    return OCRPREP_OK;
}

ocrprep_status ort_add_provider(OrtSessionOptions *session, const char *name, const text_list *options,
                                ocrprep_error *error)
{
    if (ort_provider_is_cpu(name))
        return OCRPREP_OK;
    text_list copies = {0};
    option_pairs pairs = {0};
    ocrprep_status status = split_options(options, &copies, &pairs, error);
    if (status == OCRPREP_OK)
        status = add_by_name(session, name, &pairs, error);
    text_list_free(&copies);
    if (status != OCRPREP_OK)
        error_prefix(error, "the provider '%s' does not start", name);
    return status;
}
