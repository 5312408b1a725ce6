#include "onnx/models/line_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "pipeline/arg_extreme.h"
#include "pipeline/prehandle.h"

#define MOST_HEIGHT 1024

/* The jobs of one call. */
typedef struct job_group {
    line_model *owner;
    line_job *jobs;
    size_t waiting;        /* under the owner's lock, */
    ocrprep_error failure; /* as is this */
} job_group;

ocrprep_status line_model_init(line_model *self, int height, int batch_size, ocrprep_error *error)
{
    const onnx_model *model = self->model;
    const int64_t *shape = model->input.shape;
    char found[FORM_TEXT_SIZE];
    if (model->input.type != OCRPREP_FLOAT32 || (shape[1] >= 0 && shape[1] != 1 && shape[1] != 3) ||
        shape[0] > MOST_BATCH_SIZE || shape[2] > MOST_HEIGHT || shape[3] > MOST_LINE_WIDTH || !shape[0] || !shape[2] ||
        !shape[3])
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "%s: lines are given as float32 [up to %d, 1 or 3, up to %d, width], but this model takes %s",
                    model->path, MOST_BATCH_SIZE, MOST_HEIGHT, form_text(&model->input, found));
    self->height = shape[2] > 0 ? (int)shape[2] : height;
    self->fixed_width = (int)MAX(shape[3], 0);
    /* On a CPU, one line at a time stays in the cache and is the faster way. */
    self->rows = shape[0] > 0 ? (size_t)shape[0] : model->on_cpu ? 1 : (size_t)batch_size;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->finished, NULL);
    return ocrprep_queues_new(&self->queues, error);
}

void line_model_clear(line_model *self)
{
    onnx_model_free(self->model);
    ocrprep_queues_free(self->queues);
}

static ocrprep_status make_row(const line_model *self, const line_job *job, ocrprep_tensor **row, ocrprep_error *error)
{
    pipeline_map unused;
    if (self->steps)
        return pipeline_detector_tensor(self->steps, job->pixels, NULL, row, &unused, error);
    line_slot slot = {job->width, self->height};
    TRY(lines_to_floats(&job->pixels, 1, slot, &self->rule, row, error));
    int used = line_width(job->pixels, slot);
    for (int y = 0; self->pads_black && y < self->rule.channels * slot.height; y++)
        for (int x = used; x < slot.width; x++)
            ((float *)(*row)->data)[(size_t)y * slot.width + x] = normalize_value(&self->rule, y / slot.height, 0);
    return OCRPREP_OK;
}

static ocrprep_status copy_row(const line_model *self, const ocrprep_tensor *row, size_t index, size_t rows,
                               ocrprep_tensor **batch, ocrprep_error *error)
{
    const int64_t shape[] = {(int64_t)rows, row->shape[1], row->shape[2], row->shape[3]};
    if (!*batch)
        TRY(ocrprep_tensor_new(OCRPREP_FLOAT32, 4, shape, batch, error));
    tensor_form form = form_of_tensor(row);
    char made[FORM_TEXT_SIZE], wanted[FORM_TEXT_SIZE];
    if (row->type != OCRPREP_FLOAT32 || row->count * rows != (*batch)->count ||
        !form_admits(&self->model->input, *batch))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s takes %s, but its %s makes %s", self->model->path,
                    form_text(&self->model->input, wanted), self->steps ? self->model->config_name : "input",
                    form_text(&form, made));
    memcpy((float *)(*batch)->data + index * row->count, row->data, row->count * sizeof(float));
    return OCRPREP_OK;
}

/* Rows of zeros complete a batch of fixed size. */
static ocrprep_status make_batch(const line_model *self, const line_job *first, size_t count, ocrprep_tensor **batch,
                                 ocrprep_error *error)
{
    size_t rows = self->model->input.shape[0] > 0 ? self->rows : count, index = 0;
    ocrprep_status status = OCRPREP_OK;
    for (const line_job *job = first; job && status == OCRPREP_OK; job = (const line_job *)job->link.next) {
        ocrprep_tensor *row = NULL;
        status = make_row(self, job, &row, error);
        if (status == OCRPREP_OK)
            status = copy_row(self, row, index++, rows, batch, error);
        ocrprep_tensor_free(row);
    }
    return status;
}

static bool are_probabilities(const float *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (values[i] < 0)
            return false;
        sum += values[i];
    }
    return fabs(sum - 1) < 0.02;
}

static frame best_of(const float *values, size_t count, bool logits)
{
    size_t best = argmax_floats(values, count);
    double sum = 0;
    for (size_t i = 0; logits && i < count; i++)
        sum += expf(values[i] - values[best]);
    return (frame){(int)best, logits ? (float)(1 / sum) : fminf(values[best], 1)};
}

static size_t classes_of(const onnx_model *model, const model_output *output)
{
    return model->picked_from > 0 ? model->picked_from : (size_t)output->form.shape[output->form.rank - 1];
}

static ocrprep_status read_row(const line_model *self, const model_output *output, size_t row, line_job *job,
                               ocrprep_error *error)
{
    size_t classes = classes_of(self->model, output);
    if (self->class_count > 0 && classes != self->class_count)
        return FAIL(error, OCRPREP_BAD_DATA,
                    "%s gave %zu classes for one line and %zu for another; classes must be "
                    "the last axis",
                    self->model->path, self->class_count, classes);
    job->frame_count = output->form.rank == MODEL_RECOGNIZER ? (size_t)output->form.shape[1] : 1;
    job->frames = alloc_array(job->frame_count, sizeof *job->frames);
    if (!job->frames)
        return FAIL_MEMORY(error);
    bool is_picked = self->model->picked_from > 0;
    size_t step = is_picked ? PICKED_VALUES : classes;
    const float *values = output->values + row * job->frame_count * step;
    bool logits = !is_picked && !are_probabilities(values, classes);
    for (size_t i = 0; i < job->frame_count; i++, values += step) {
        job->frames[i] = is_picked ? (frame){(int)values[PICKED_CLASS], values[PICKED_PROBABILITY]}
                                   : best_of(values, classes, logits);
        if (isnan(job->frames[i].probability))
            return FAIL(error, OCRPREP_BAD_DATA, "%s gave NaN", self->model->path);
    }
    return OCRPREP_OK;
}

/* Runs a chain of `count` jobs. */
static ocrprep_status run_chain(const line_model *self, line_job *first, size_t count, model_output *output,
                                ocrprep_error *error)
{
    ocrprep_tensor *batch = NULL;
    ocrprep_status status = make_batch(self, first, count, &batch, error);
    if (status == OCRPREP_OK)
        status = onnx_model_run(self->model, batch, output, error);
    ocrprep_tensor_free(batch);
    size_t row = 0;
    for (line_job *job = first; job && status == OCRPREP_OK; job = (line_job *)job->link.next)
        status = read_row(self, output, row++, job, error);
    return status;
}

ocrprep_status line_model_probe(line_model *self, int width, ocrprep_error *error)
{
    static const uint8_t blank[8][8];
    line_job job = {.pixels = {blank[0], 8, 8, 1, 8}, .width = width};
    model_output output = {0};
    ocrprep_status status = run_chain(self, &job, 1, &output, error);
    if (status == OCRPREP_OK)
        self->class_count = classes_of(self->model, &output);
    model_output_clear(&output);
    free(job.frames);
    return status;
}

static void finish_chain(line_model *self, line_job *first, const ocrprep_error *failure)
{
    pthread_mutex_lock(&self->lock);
    for (line_job *job = first; job; job = (line_job *)job->link.next) {
        job->group->waiting--;
        if (failure->status != OCRPREP_OK)
            job->group->failure = *failure;
    }
    pthread_cond_broadcast(&self->finished);
    pthread_mutex_unlock(&self->lock);
}

/* False if the queue was empty. */
static bool run_next_batch(line_model *self, ocrprep_queue *queue)
{
    queue_item head = {0}, *last = &head;
    size_t count = 0;
    for (queue_item *item; count < self->rows && queue_take(queue, NULL, NULL, 0, &item, NULL) == OCRPREP_OK; count++) {
        ((line_job *)item)->taken = true;
        item->next = NULL;
        last = last->next = item;
    }
    if (count == 0)
        return false;
    model_output output = {0};
    ocrprep_error failure;
    failure.status = run_chain(self, (line_job *)head.next, count, &output, &failure);
    model_output_clear(&output);
    finish_chain(self, (line_job *)head.next, &failure);
    return true;
}

/* Works through the queue, other pages' lines included, until this job has left it. */
static ocrprep_status serve_job(void *context, size_t index, ocrprep_error *error)
{
    (void)error;
    job_group *group = context;
    const line_job *job = &group->jobs[index];
    while (!job->taken && run_next_batch(group->owner, job->queue))
        continue;
    return OCRPREP_OK;
}

ocrprep_status line_model_run(line_model *self, thread_pool *pool, line_job *jobs, size_t count, ocrprep_error *error)
{
    job_group group = {self, jobs, count};
    for (line_job *job = jobs; job < jobs + count; job++) {
        job->group = &group;
        TRY(ocrprep_queues_get(self->queues, NULL, (uint32_t)job->width, &job->queue, error));
    }
    /* None of this can fail: the queues stay open, and the pages in progress are what bounds them. */
    for (line_job *job = jobs; job < jobs + count; job++)
        queue_put(job->queue, &job->link, SIZE_MAX, 0, NULL);
    parallel_for(pool, count, serve_job, &group, NULL);

    pthread_mutex_lock(&self->lock);
    while (group.waiting > 0)
        pthread_cond_wait(&self->finished, &self->lock);
    pthread_mutex_unlock(&self->lock);
    if (group.failure.status != OCRPREP_OK)
        return FAIL(error, group.failure.status, "%s", group.failure.message);
    return OCRPREP_OK;
}

void line_jobs_free(line_job *jobs, size_t count)
{
    for (size_t i = 0; jobs && i < count; i++)
        free(jobs[i].frames);
    free(jobs);
}
