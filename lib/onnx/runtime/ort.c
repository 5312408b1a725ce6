#include "onnx/runtime/ort.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/library.h"
#include "core/memory.h"
#include "onnx/runtime/tensor_memory.h"

#define PATH_VARIABLE "OCRPREP_ONNXRUNTIME"
#define LIBRARY_NAME "libonnxruntime.so"

ort_runtime ort;

typedef struct api_base {
    void (*const *(*get_api)(uint32_t version))(void);
    const char *(*get_version)(void);
} api_base;

typedef struct library_search {
    void *library;
    ocrprep_error fault; /* why the first file that exists would not load */
} library_search;

static void try_file(library_search *search, const char *file)
{
    bool absent;
    ocrprep_error fault;
    if (!search->library && library_open(file, &search->library, &absent, &fault) != OCRPREP_OK && !absent &&
        search->fault.status == OCRPREP_OK)
        search->fault = fault;
}

static void try_pattern(library_search *search, const char *folder, const char *name)
{
    char *path = search->library ? NULL : library_find(folder, name);
    if (path)
        try_file(search, path);
    free(path);
}

/* A folder of libraries, an unpacked release or a conda environment, a Python package, or a Python environment. */
static void try_folder(library_search *search, const char *folder)
{
    static const char *const places[] = {LIBRARY_NAME "*", "lib/" LIBRARY_NAME "*", "capi/" LIBRARY_NAME "*",
                                         "lib*/python3*/*-packages/onnxruntime/capi/" LIBRARY_NAME "*"};
    for (size_t i = 0; folder && i < COUNT_OF(places); i++)
        try_pattern(search, folder, places[i]);
}

static ocrprep_status find_named(library_search *search, const char *named, ocrprep_error *error)
{
    (path_is_folder(named) ? try_folder : try_file)(search, named);
    if (search->library)
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_MISSING, PATH_VARIABLE " is '%s', but %s (to install it: pip install onnxruntime)",
                named, search->fault.status ? search->fault.message : "no " LIBRARY_NAME " is there");
}

static ocrprep_status find_library(library_search *search, ocrprep_error *error)
{
    const char *named = getenv(PATH_VARIABLE);
    if (named && *named)
        return find_named(search, named, error);
    try_file(search, LIBRARY_NAME ".1");
    try_file(search, LIBRARY_NAME);
    /* Where pip installed us, it installs ONNX Runtime too. */
    try_pattern(search, library_own_folder(), "../../onnxruntime/capi/" LIBRARY_NAME "*");
    try_folder(search, getenv("VIRTUAL_ENV"));
    try_folder(search, getenv("CONDA_PREFIX"));
    if (search->library)
        return OCRPREP_OK;
    if (search->fault.status != OCRPREP_OK)
        return FAIL(error, OCRPREP_MISSING, "ONNX Runtime does not load: %s", search->fault.message);
    return FAIL(error, OCRPREP_MISSING,
                "models need ONNX Runtime, which was not found: run 'pip install onnxruntime' in an active Python "
                "environment or 'conda install -c conda-forge onnxruntime-cpp', or set " PATH_VARIABLE
                " to its " LIBRARY_NAME);
}

static ocrprep_status bind_functions(void *library, ocrprep_error *error)
{
    const api_base *(*get_base)(void);
    if (library_bind(library, (void *)&get_base, "OrtGetApiBase\0", error) != OCRPREP_OK) {
        error_prefix(error, "that library is not ONNX Runtime");
        return OCRPREP_MISSING;
    }
    ort.version = get_base()->get_version();
    void (*const *table)(void) = get_base()->get_api(ORT_OLDEST_API);
    if (!table)
        return FAIL(error, OCRPREP_MISSING, "ONNX Runtime is version %s; models need 1.%d or later", ort.version,
                    ORT_OLDEST_API);
#define BIND(place, result, name, ...) ort.name = (__typeof__(ort.name))table[place];
    ORT_FUNCTIONS(BIND)
#undef BIND
    return OCRPREP_OK;
}

/* The runtime would write through a NULL block. It expects a C++ exception, which only its own allocator can throw. */
static void *take_memory(OrtAllocator *self, size_t size)
{
    (void)self;
    void *block = tensor_memory_take(size);
    return block ? block : ((ort_allocator *)ort.strings)->Alloc(ort.strings, SIZE_MAX / 2);
}

static void give_memory(OrtAllocator *self, void *block)
{
    (void)self;
    tensor_memory_give(block);
}

static const OrtMemoryInfo *describe_memory(const OrtAllocator *self)
{
    (void)self;
    return ort.cpu_memory;
}

static ocrprep_status start(ocrprep_error *error)
{
    static ort_allocator allocator = {ORT_OLDEST_API, take_memory, give_memory, describe_memory};
    /* Microsoft's builds report to Microsoft as they start, before the call below can stop them. */
    if (setenv("ORT_DISABLE_TELEMETRY", "1", 0) != 0)
        return FAIL_MEMORY(error);
    library_search search = {0};
    TRY(find_library(&search, error));
    TRY(bind_functions(search.library, error));
    TRY(ort_check(ort.CreateEnv(ORT_LOG_FATAL_ONLY, "ocrprep", &ort.environment), error));
    TRY(ort_check(ort.DisableTelemetryEvents(ort.environment), error));
    TRY(ort_check(ort.CreateCpuMemoryInfo(ORT_PLAIN_ALLOCATOR, ORT_PLAIN_MEMORY, &ort.cpu_memory), error));
    TRY(ort_check(ort.GetAllocatorWithDefaultOptions(&ort.strings), error));
    /* A process has one environment. This fails if a program that embeds us gave it an allocator, which will do. */
    ort_check(ort.RegisterAllocator(ort.environment, (OrtAllocator *)&allocator), NULL);
    return OCRPREP_OK;
}

ocrprep_status ort_open(ocrprep_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool is_open;
    pthread_mutex_lock(&lock);
    ocrprep_status status = is_open ? OCRPREP_OK : start(error);
    is_open = status == OCRPREP_OK;
    pthread_mutex_unlock(&lock);
    return status;
}

ocrprep_status ort_check(OrtStatus *result, ocrprep_error *error)
{
    if (!result)
        return OCRPREP_OK;
    bool lacks_memory = strstr(ort.GetErrorMessage(result), "bad_alloc") != NULL; /* no error code says so */
    error_set(error, OCRPREP_BAD_DATA, "%s", ort.GetErrorMessage(result));
    ort.ReleaseStatus(result);
    if (lacks_memory)
        return FAIL_MEMORY(error);
    for (char *at = error ? error->message : NULL; at && (at = strchr(at, '\n'));)
        *at = at[1] ? ' ' : '\0';
    return OCRPREP_BAD_DATA;
}

ocrprep_status ort_read_form(const OrtTensorTypeAndShapeInfo *info, tensor_form *form, ocrprep_error *error)
{
    unsigned type;
    size_t rank;
    if (!info)
        return FAIL(error, OCRPREP_UNSUPPORTED, "its input or output is not a tensor");
    TRY(ort_check(ort.GetTensorElementType(info, &type), error));
    TRY(ort_check(ort.GetDimensionsCount(info, &rank), error));
    if (rank > OCRPREP_MAX_RANK)
        return FAIL(error, OCRPREP_UNSUPPORTED, "a tensor has %zu axes; the limit is %d", rank, OCRPREP_MAX_RANK);
    *form = (tensor_form){(ocrprep_type)type, (int)rank};
    return ort_check(ort.GetDimensions(info, form->shape, rank), error);
}

ocrprep_status ort_value_form(const OrtValue *value, tensor_form *form, ocrprep_error *error)
{
    OrtTensorTypeAndShapeInfo *info;
    TRY(ort_check(ort.GetTensorTypeAndShape(value, &info), error));
    ocrprep_status status = ort_read_form(info, form, error);
    ort.ReleaseTensorTypeAndShapeInfo(info);
    return status;
}
