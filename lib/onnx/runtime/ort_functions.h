/* The entries of ONNX Runtime's C API that we call: each one's place in the table, which only ever grows, and its type.
 * An enum is written as the integer that it is passed as. A test holds this list against the real header. */
#ifndef ONNX_RUNTIME_ORT_FUNCTIONS_H
#define ONNX_RUNTIME_ORT_FUNCTIONS_H

#define ORT_OLDEST_API 17 /* ONNX Runtime 1.17 has them all */

/* clang-format off */
#define ORT_FUNCTIONS(X) \
    X(0, OrtStatus *, CreateStatus, unsigned, const char *) \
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
    X(26, OrtStatus *, CreateCustomOpDomain, const char *, OrtCustomOpDomain **) \
    X(27, OrtStatus *, CustomOpDomain_Add, OrtCustomOpDomain *, const OrtCustomOp *) \
    X(28, OrtStatus *, AddCustomOpDomain, OrtSessionOptions *, OrtCustomOpDomain *) \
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
    X(86, OrtStatus *, KernelInfoGetAttribute_int64, const OrtKernelInfo *, const char *, int64_t *) \
    X(90, OrtStatus *, KernelContext_GetInput, const OrtKernelContext *, size_t, const OrtValue **) \
    X(91, OrtStatus *, KernelContext_GetOutput, OrtKernelContext *, size_t, const int64_t *, size_t, OrtValue **) \
    X(93, void, ReleaseStatus, OrtStatus *) \
    X(95, void, ReleaseSession, OrtSession *) \
    X(96, void, ReleaseValue, OrtValue *) \
    X(98, void, ReleaseTypeInfo, OrtTypeInfo *) \
    X(99, void, ReleaseTensorTypeAndShapeInfo, OrtTensorTypeAndShapeInfo *) \
    X(100, void, ReleaseSessionOptions, OrtSessionOptions *) \
    X(101, void, ReleaseCustomOpDomain, OrtCustomOpDomain *) \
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
      const char *const *, size_t) \
    X(274, OrtStatus *, KernelContext_ParallelFor, const OrtKernelContext *, void (*)(void *, size_t), size_t, size_t, \
      void *)

/* What it calls of ours: all the members, after `version`, of OrtAllocator and of OrtCustomOp. */
#define ORT_ALLOCATOR_FUNCTIONS(X) \
    X(1, void *, Alloc, OrtAllocator *, size_t) \
    X(2, void, Free, OrtAllocator *, void *) \
    X(3, const OrtMemoryInfo *, Info, const OrtAllocator *)

#define ORT_OPERATOR_FUNCTIONS(X) \
    X(1, void *, CreateKernel, const OrtCustomOp *, const OrtApi *, const OrtKernelInfo *) \
    X(2, const char *, GetName, const OrtCustomOp *) \
    X(3, const char *, GetExecutionProviderType, const OrtCustomOp *) \
    X(4, unsigned, GetInputType, const OrtCustomOp *, size_t) \
    X(5, size_t, GetInputTypeCount, const OrtCustomOp *) \
    X(6, unsigned, GetOutputType, const OrtCustomOp *, size_t) \
    X(7, size_t, GetOutputTypeCount, const OrtCustomOp *) \
    X(8, void, KernelCompute, void *, OrtKernelContext *) \
    X(9, void, KernelDestroy, void *) \
    X(10, unsigned, GetInputCharacteristic, const OrtCustomOp *, size_t) \
    X(11, unsigned, GetOutputCharacteristic, const OrtCustomOp *, size_t) \
    X(12, int, GetInputMemoryType, const OrtCustomOp *, size_t) \
    X(13, int, GetVariadicInputMinArity, const OrtCustomOp *) \
    X(14, int, GetVariadicInputHomogeneity, const OrtCustomOp *) \
    X(15, int, GetVariadicOutputMinArity, const OrtCustomOp *) \
    X(16, int, GetVariadicOutputHomogeneity, const OrtCustomOp *) \
    X(17, OrtStatus *, CreateKernelV2, const OrtCustomOp *, const OrtApi *, const OrtKernelInfo *, void **) \
    X(18, OrtStatus *, KernelComputeV2, void *, OrtKernelContext *) \
    X(19, OrtStatus *, InferOutputShapeFn, const OrtCustomOp *, OrtShapeInferContext *) \
    X(20, int, GetStartVersion, const OrtCustomOp *) \
    X(21, int, GetEndVersion, const OrtCustomOp *)
/* clang-format on */

/* The values of its enums that we pass. */
#define ORT_FAILURE 1
#define ORT_LOG_FATAL_ONLY 4
#define ORT_PLAIN_ALLOCATOR 0
#define ORT_PLAIN_MEMORY 0
#define ORT_REQUIRED 0

#endif
