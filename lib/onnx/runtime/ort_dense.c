#include "onnx/runtime/ort_dense.h"

#include <stdatomic.h>

#include "core/memory.h"
#include "onnx/rewrite/dense.h"

#define PIXELS_PER_TASK ((size_t)8 * DENSE_TILE)

typedef struct block_run {
    const dense_block *block;
    float *in, *out;
    size_t pixels, tasks; /* of each image */
    atomic_bool out_of_memory;
} block_run;

static void run_task(void *context, size_t index)
{
    block_run *run = context;
    size_t before = index / run->tasks * run->pixels, first = index % run->tasks * PIXELS_PER_TASK;
    if (!dense_block_run(run->block, run->in + before * run->block->first.inputs,
                         run->out + before * dense_block_outputs(run->block), run->pixels, first,
                         MIN(PIXELS_PER_TASK, run->pixels - first)))
        run->out_of_memory = true;
}

static ocrprep_status run_block(const dense_block *block, OrtKernelContext *context, ocrprep_error *error)
{
    const OrtValue *input;
    tensor_form form;
    TRY(ort_check(ort.KernelContext_GetInput(context, 0, &input), error));
    TRY(ort_value_form(input, &form, error));
    int axis = block->picks_class ? 2 : 1;
    char found[FORM_TEXT_SIZE];
    if (form.rank != (block->picks_class ? 3 : 4) || form.shape[axis] != (int64_t)block->first.inputs)
        return FAIL(error, OCRPREP_BAD_DATA, "a layer of %zu inputs is given %s", block->first.inputs,
                    form_text(&form, found));
    block_run run = {block, .pixels = (size_t)(block->picks_class ? form.shape[1] : form.shape[2] * form.shape[3])};
    run.tasks = (run.pixels + PIXELS_PER_TASK - 1) / PIXELS_PER_TASK;
    form.shape[axis] = (int64_t)dense_block_outputs(block);
    OrtValue *output;
    TRY(ort_check(ort.KernelContext_GetOutput(context, 0, form.shape, form.rank, &output), error));
    TRY(ort_check(ort.GetTensorMutableData((OrtValue *)input, (void **)&run.in), error));
    TRY(ort_check(ort.GetTensorMutableData(output, (void **)&run.out), error));
    TRY(ort_check(ort.KernelContext_ParallelFor(context, run_task, form.shape[0] * run.tasks, 0, &run), error));
    return run.out_of_memory ? FAIL_MEMORY(error) : OCRPREP_OK;
}

static OrtStatus *compute(void *block, OrtKernelContext *context)
{
    ocrprep_error error;
    return run_block(block, context, &error) == OCRPREP_OK ? NULL : ort.CreateStatus(ORT_FAILURE, error.message);
}

static OrtStatus *find_block(const OrtCustomOp *functions, const OrtApi *api, const OrtKernelInfo *node, void **block)
{
    (void)api;
    const dense_blocks *blocks = &((const dense_operator *)functions)->blocks;
    int64_t index;
    OrtStatus *result = ort.KernelInfoGetAttribute_int64(node, DENSE_ATTRIBUTE, &index);
    if (result || (uint64_t)index >= blocks->count)
        return result ? result : ort.CreateStatus(ORT_FAILURE, "the domain '" DENSE_DOMAIN "' is not for model files");
    *block = &blocks->items[index];
    return NULL;
}

static void leave_block(void *block)
{
    (void)block;
}

static const char *name(const OrtCustomOp *self)
{
    (void)self;
    return DENSE_OPERATOR;
}

static const char *on_cpu(const OrtCustomOp *self)
{
    (void)self;
    return NULL;
}

static size_t one(const OrtCustomOp *self)
{
    (void)self;
    return 1;
}

static unsigned floats(const OrtCustomOp *self, size_t index)
{
    (void)self, (void)index;
    return OCRPREP_FLOAT32;
}

static unsigned required(const OrtCustomOp *self, size_t index)
{
    (void)self, (void)index;
    return ORT_REQUIRED;
}

static int plain_memory(const OrtCustomOp *self, size_t index)
{
    (void)self, (void)index;
    return ORT_PLAIN_MEMORY;
}

ocrprep_status dense_operator_offer(dense_operator *self, OrtSessionOptions *options, ocrprep_error *error)
{
    self->functions = (ort_operator){
        .version = ORT_OLDEST_API,
        .GetName = name,
        .GetExecutionProviderType = on_cpu,
        .GetInputType = floats,
        .GetInputTypeCount = one,
        .GetOutputType = floats,
        .GetOutputTypeCount = one,
        .KernelDestroy = leave_block,
        .GetInputCharacteristic = required,
        .GetOutputCharacteristic = required,
        .GetInputMemoryType = plain_memory,
        .CreateKernelV2 = find_block,
        .KernelComputeV2 = compute,
    };
    TRY(ort_check(ort.CreateCustomOpDomain(DENSE_DOMAIN, &self->domain), error));
    TRY(ort_check(ort.CustomOpDomain_Add(self->domain, (const OrtCustomOp *)&self->functions), error));
    return ort_check(ort.AddCustomOpDomain(options, self->domain), error);
}

void dense_operator_clear(dense_operator *self)
{
    if (self->domain)
        ort.ReleaseCustomOpDomain(self->domain);
    dense_blocks_free(&self->blocks);
}
