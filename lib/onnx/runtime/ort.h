/* ONNX Runtime itself, which is opened when the first model is, and then stays for the life of the process. */
#ifndef ONNX_RUNTIME_ORT_H
#define ONNX_RUNTIME_ORT_H

#include "core/text.h"
#include "onnx/runtime/ort_functions.h"
#include "onnx/runtime/tensor_form.h"

typedef struct OrtAllocator OrtAllocator;
typedef struct OrtApi OrtApi;
typedef struct OrtCUDAProviderOptionsV2 OrtCUDAProviderOptionsV2;
typedef struct OrtCustomOp OrtCustomOp;
typedef struct OrtCustomOpDomain OrtCustomOpDomain;
typedef struct OrtEnv OrtEnv;
typedef struct OrtKernelContext OrtKernelContext;
typedef struct OrtKernelInfo OrtKernelInfo;
typedef struct OrtMemoryInfo OrtMemoryInfo;
typedef struct OrtModelMetadata OrtModelMetadata;
typedef struct OrtRunOptions OrtRunOptions;
typedef struct OrtSession OrtSession;
typedef struct OrtSessionOptions OrtSessionOptions;
typedef struct OrtShapeInferContext OrtShapeInferContext;
typedef struct OrtStatus OrtStatus;
typedef struct OrtTensorRTProviderOptionsV2 OrtTensorRTProviderOptionsV2;
typedef struct OrtTensorTypeAndShapeInfo OrtTensorTypeAndShapeInfo;
typedef struct OrtTypeInfo OrtTypeInfo;
typedef struct OrtValue OrtValue;

#define ORT_DECLARE(place, result, name, ...) result (*name)(__VA_ARGS__); /* NOLINT(bugprone-macro-parentheses) */

/* An OrtAllocator and an OrtCustomOp, as far as they went in the version that they name. */
typedef struct ort_allocator {
    uint32_t version;
    ORT_ALLOCATOR_FUNCTIONS(ORT_DECLARE)
} ort_allocator;

typedef struct ort_operator {
    uint32_t version;
    ORT_OPERATOR_FUNCTIONS(ORT_DECLARE)
} ort_operator;

typedef struct ort_runtime {
    ORT_FUNCTIONS(ORT_DECLARE)
    const char *version;
    OrtEnv *environment;
    OrtMemoryInfo *cpu_memory;
    OrtAllocator *strings; /* for the names and the metadata that it hands out */
} ort_runtime;

/* Valid once ort_open() has succeeded. */
extern ort_runtime ort;

/* OCRPREP_MISSING, with the way to install it, if it is not found. */
ocrprep_status ort_open(ocrprep_error *error);
/* Frees a call's result, and turns a failure into ours. */
ocrprep_status ort_check(OrtStatus *result, ocrprep_error *error);
/* `info` is NULL for what is not a tensor, and that is refused. */
ocrprep_status ort_read_form(const OrtTensorTypeAndShapeInfo *info, tensor_form *form, ocrprep_error *error);
ocrprep_status ort_value_form(const OrtValue *value, tensor_form *form, ocrprep_error *error);

/* Fails unless this build of the runtime has the provider, whose name is in any case. */
ocrprep_status ort_check_provider(const char *name, ocrprep_error *error);
/* `options` are KEY=VALUE. */
ocrprep_status ort_add_provider(OrtSessionOptions *session, const char *name, const text_list *options,
                                ocrprep_error *error);
bool ort_provider_is_cpu(const char *name);

#endif
