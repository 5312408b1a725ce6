/* The entries of ONNX Runtime's C API that we call: each one's place in the table, which only ever grows, and its type.
 * An enum is written as the integer that it is passed as. A test holds this list against the real header. */
#ifndef MODELS_ORT_FUNCTIONS_H
#define MODELS_ORT_FUNCTIONS_H

#define ORT_OLDEST_API 14 /* ONNX Runtime 1.14 has them all */

/* clang-format off */
#define ORT_FUNCTIONS(X) \
    X(2, const char *, GetErrorMessage, const OrtStatus *) \
    X(3, OrtStatus *, CreateEnv, unsigned, const char *, OrtEnv **) \
    X(6, OrtStatus *, DisableTelemetryEvents, const OrtEnv *) \
    X(7, OrtStatus *, CreateSession, const OrtEnv *, const char *, const OrtSessionOptions *, OrtSession **) \
    X(8, OrtStatus *, CreateSessionFromArray, const OrtEnv *, const void *, size_t, const OrtSessionOptions *, \
      OrtSession **) \
    X(9, OrtStatus *, Run, OrtSession *, const OrtRunOptions *, const char *const *, const OrtValue *const *, size_t, \
      const char *const *, size_t, OrtValue **) \
    X(10, OrtStatus *, CreateSessionOptions, OrtSessionOptions **) \
    X(17, OrtStatus *, DisableMemPattern, OrtSessionOptions *) \
    X(24, OrtStatus *, SetIntraOpNumThreads, OrtSessionOptions *, int) \
    X(30, OrtStatus *, SessionGetInputCount, const OrtSession *, size_t *) \
    X(33, OrtStatus *, SessionGetInputTypeInfo, const OrtSession *, size_t, OrtTypeInfo **) \
    X(34, OrtStatus *, SessionGetOutputTypeInfo, const OrtSession *, size_t, OrtTypeInfo **) \
    X(36, OrtStatus *, SessionGetInputName, const OrtSession *, size_t, OrtAllocator *, char **) \
    X(37, OrtStatus *, SessionGetOutputName, const OrtSession *, size_t, OrtAllocator *, char **) \
    X(49, OrtStatus *, CreateTensorWithDataAsOrtValue, const OrtMemoryInfo *, void *, size_t, const int64_t *, size_t, \
      unsigned, OrtValue **) \
    X(51, OrtStatus *, GetTensorMutableData, OrtValue *, void **) \
    X(55, OrtStatus *, CastTypeInfoToTensorInfo, const OrtTypeInfo *, const OrtTensorTypeAndShapeInfo **) \
    X(60, OrtStatus *, GetTensorElementType, const OrtTensorTypeAndShapeInfo *, unsigned *) \
    X(61, OrtStatus *, GetDimensionsCount, const OrtTensorTypeAndShapeInfo *, size_t *) \
    X(62, OrtStatus *, GetDimensions, const OrtTensorTypeAndShapeInfo *, int64_t *, size_t) \
    X(65, OrtStatus *, GetTensorTypeAndShape, const OrtValue *, OrtTensorTypeAndShapeInfo **) \
    X(69, OrtStatus *, CreateCpuMemoryInfo, int, int, OrtMemoryInfo **) \
    X(76, OrtStatus *, AllocatorFree, OrtAllocator *, void *) \
    X(78, OrtStatus *, GetAllocatorWithDefaultOptions, OrtAllocator **) \
    X(93, void, ReleaseStatus, OrtStatus *) \
    X(95, void, ReleaseSession, OrtSession *) \
    X(96, void, ReleaseValue, OrtValue *) \
    X(98, void, ReleaseTypeInfo, OrtTypeInfo *) \
    X(99, void, ReleaseTensorTypeAndShapeInfo, OrtTensorTypeAndShapeInfo *) \
    X(100, void, ReleaseSessionOptions, OrtSessionOptions *) \
    X(111, OrtStatus *, SessionGetModelMetadata, const OrtSession *, OrtModelMetadata **) \
    X(116, OrtStatus *, ModelMetadataLookupCustomMetadataMap, const OrtModelMetadata *, OrtAllocator *, const char *, \
      char **) \
    X(118, void, ReleaseModelMetadata, OrtModelMetadata *) \
    X(125, OrtStatus *, GetAvailableProviders, char ***, int *) \
    X(126, OrtStatus *, ReleaseAvailableProviders, char **, int) \
    X(130, OrtStatus *, AddSessionConfigEntry, OrtSessionOptions *, const char *, const char *) \
    X(170, OrtStatus *, SessionOptionsAppendExecutionProvider_TensorRT_V2, OrtSessionOptions *, \
      const OrtTensorRTProviderOptionsV2 *) \
    X(171, OrtStatus *, CreateTensorRTProviderOptions, OrtTensorRTProviderOptionsV2 **) \
    X(172, OrtStatus *, UpdateTensorRTProviderOptions, OrtTensorRTProviderOptionsV2 *, const char *const *, \
      const char *const *, size_t) \
    X(174, void, ReleaseTensorRTProviderOptions, OrtTensorRTProviderOptionsV2 *) \
    X(176, OrtStatus *, RegisterAllocator, OrtEnv *, OrtAllocator *) \
    X(204, OrtStatus *, SessionOptionsAppendExecutionProvider_CUDA_V2, OrtSessionOptions *, \
      const OrtCUDAProviderOptionsV2 *) \
    X(205, OrtStatus *, CreateCUDAProviderOptions, OrtCUDAProviderOptionsV2 **) \
    X(206, OrtStatus *, UpdateCUDAProviderOptions, OrtCUDAProviderOptionsV2 *, const char *const *, \
      const char *const *, size_t) \
    X(208, void, ReleaseCUDAProviderOptions, OrtCUDAProviderOptionsV2 *) \
    X(216, OrtStatus *, SessionOptionsAppendExecutionProvider, OrtSessionOptions *, const char *, const char *const *, \
      const char *const *, size_t)
/* clang-format on */

/* The values of its enums that we pass. */
#define ORT_LOG_FATAL_ONLY 4
#define ORT_PLAIN_ALLOCATOR 0
#define ORT_PLAIN_MEMORY 0

#endif
