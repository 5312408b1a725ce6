#include "onnx/models/detector.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/os.h"
#include "detect/prehandle.h"
#include "detect/supplied_map.h"
#include "onnx/runtime/tensor_memory.h"
#include "pipeline/pipeline.h"
#include "pipeline/prehandle.h"

/* A run takes hundreds of megabytes, so a few threads share each page, and other pages wait. */
#define THREADS_PER_PAGE 4
#define DOCTR_SIDE 1024
#define LARGEST_INPUT 8192 /* pixels a side; a model that asks for more is refused, since its tiles do not fit it */
#define PROBE_SIDE (2 * TILE_STEP)
#define ROUNDING 0.01F /* by which a probability may stray from 0 to 1 */

ocrprep_status onnx_detector_open(const models_settings *settings, int threads, onnx_detector **detector,
                                  ocrprep_error *error)
{
    *detector = calloc(1, sizeof **detector);
    if (!*detector)
        return FAIL_MEMORY(error);
    sem_init(&(*detector)->turns, 0, (threads + THREADS_PER_PAGE - 1) / THREADS_PER_PAGE);
    return onnx_model_open(settings->model, MODEL_DETECTOR, settings, threads, &(*detector)->model, error);
}

void onnx_detector_free(onnx_detector *detector)
{
    if (!detector)
        return;
    onnx_model_free(detector->model);
    sem_destroy(&detector->turns);
    free(detector);
}

/* Waits until few enough pages have an input tensor. */
static void take_turn(void *network)
{
    onnx_detector *detector = network;
    TEMP_FAILURE_RETRY(sem_wait(&detector->turns));
    release_free_heap(); /* what earlier pages left in the heap would come on top of the peak */
}

static void end_turn(void *network)
{
    onnx_detector *detector = network;
    sem_post(&detector->turns);
}

static bool is_doctr(const onnx_model *model)
{
    if (model->config)
        return pipeline_facts(model->config)->is_doctr;
    return strcmp(model->output_name, "logits") == 0 ||
           (model->input.shape[2] == DOCTR_SIDE && model->input.shape[3] == DOCTR_SIDE);
}

const char *onnx_detector_pipeline(const onnx_detector *detector)
{
    return is_doctr(detector->model) ? "doctr" : "paddleocr";
}

const char *onnx_detector_threshold(const onnx_detector *detector)
{
    const onnx_model *model = detector->model;
    const model_method *method = !model->config && is_doctr(model) ? doctr_method_in(path_name(model->path)) : NULL;
    return method ? method->threshold : NULL;
}

void onnx_detector_use_tiles(onnx_detector *detector, const ocrprep_pipeline *steps, tile_size stated)
{
    const int64_t *shape = detector->model->input.shape, *sides = shape + (shape[3] == 1 || shape[3] == 3 ? 1 : 2);
    detector->steps = steps;
    detector->tile.height = sides[0] > 0 ? (int)MIN(sides[0], LARGEST_INPUT) : MIN(stated.height, LARGEST_INPUT);
    detector->tile.width = sides[1] > 0 ? (int)MIN(sides[1], LARGEST_INPUT) : MIN(stated.width, LARGEST_INPUT);
}

static ocrprep_status check_one_map(const onnx_model *model, const tensor_form *output, ocrprep_error *error)
{
    if (output->rank == 0 || output->shape[1] < 0 || output->shape[1] == 1 || output->shape[3] == 1)
        return OCRPREP_OK;
    char found[FORM_TEXT_SIZE];
    return FAIL(error, OCRPREP_BAD_ARGUMENT,
                "%s: a detector gives one map, [pages, 1, height, width], but this model gives %s", model->path,
                form_text(output, found));
}

static ocrprep_status check_input(const onnx_model *model, const ocrprep_pipeline *steps, const ocrprep_tensor *input,
                                  ocrprep_error *error)
{
    char wanted[FORM_TEXT_SIZE], made[FORM_TEXT_SIZE];
    tensor_form form = form_of_tensor(input);
    if (!form_admits(&model->input, input))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s takes %s, but the pipeline '%s' makes such as %s (see --pipeline)",
                    model->path, form_text(&model->input, wanted), steps->path, form_text(&form, made));
    if (model->output.rank > 0)
        return check_one_map(model, &model->output, error);
    model_output output; /* the model does not say what it gives, so it has to show it */
    TRY(onnx_model_run(model, input, &output, error));
    ocrprep_status status = check_one_map(model, &output.form, error);
    model_output_clear(&output);
    return status;
}

ocrprep_status onnx_detector_check(const onnx_detector *detector, const ocrprep_pipeline *steps, ocrprep_error *error)
{
    const tile_size size = {detector->tile.width ? detector->tile.width : PROBE_SIDE,
                            detector->tile.height ? detector->tile.height : PROBE_SIDE};
    uint8_t *blank = alloc_zeroed(size.width, size.height);
    ocrprep_tensor *input;
    pipeline_map map;
    ocrprep_status status =
        blank ? pipeline_detector_tensor(steps, (ocrprep_view){blank, size.width, size.height, 1, size.width}, NULL,
                                         &input, &map, error)
              : FAIL_MEMORY(error);
    free(blank);
    TRY(status);
    status = check_input(detector->model, steps, input, error);
    ocrprep_tensor_free(input);
    return status;
}

/* PP-OCR's models give probabilities and docTR's give logits, whose background lies far below 0. */
static ocrprep_status read_map(const model_output *output, score_plane *plane, ocrprep_error *error)
{
    const int64_t *sides = output->form.shape + (output->form.shape[1] == 1 ? 2 : 1);
    *plane = (score_plane){(int)sides[1], (int)sides[0]};
    size_t count = (size_t)plane->width * plane->height;
    tensor_memory_trim(2 * count * sizeof(float)); /* or this map and what is made of it come on top of the peak */
    plane->probabilities = alloc_array(count, sizeof(float));
    if (!plane->probabilities)
        return FAIL_MEMORY(error);
    int are_logits = 0, are_broken = 0;
    for (size_t i = 0; i < count; i++) {
        float value = plane->probabilities[i] = output->values[i];
        are_logits |= (value < -ROUNDING) | (value > 1 + ROUNDING);
        are_broken |= isnan(value);
    }
    for (size_t i = 0; are_logits && i < count; i++)
        plane->probabilities[i] = 1 / (1 + expf(-plane->probabilities[i]));
    return are_broken ? FAIL(error, OCRPREP_BAD_DATA, "the detector gave NaN") : OCRPREP_OK;
}

static ocrprep_status run_tensor(const onnx_model *model, const ocrprep_tensor *input, score_plane *plane,
                                 ocrprep_error *error)
{
    model_output output;
    ocrprep_status status = onnx_model_run(model, input, &output, error);
    if (status == OCRPREP_OK)
        status = check_one_map(model, &output.form, error);
    if (status == OCRPREP_OK)
        status = read_map(&output, plane, error);
    model_output_clear(&output);
    return status;
}

static ocrprep_status run_tile(void *network, ocrprep_view tile, score_plane *plane, ocrprep_error *error)
{
    const onnx_detector *detector = network;
    ocrprep_tensor *input;
    pipeline_map unused;
    TRY(pipeline_detector_tensor(detector->steps, tile, NULL, &input, &unused, error));
    ocrprep_status status = run_tensor(detector->model, input, plane, error);
    ocrprep_tensor_free(input);
    return status;
}

static ocrprep_status run_model(void *network, const ocrprep_input *input, thread_pool *pool, ocrprep_maps *maps,
                                ocrprep_error *error)
{
    (void)pool; /* the runtime has threads of its own */
    onnx_detector *detector = network;
    if (detector->steps)
        return run_in_tiles(ocrprep_image_view(input->image), detector->tile, run_tile, detector, maps, error);
    TRY(run_tensor(detector->model, input->tensor, &maps->text, error));
    maps_cover_input(maps, input);
    return OCRPREP_OK;
}

text_detector onnx_text_detector(onnx_detector *detector)
{
    return (text_detector){prehandle_by_scale, .run = run_model, .network = detector, .enter = take_turn,
                           .leave = end_turn};
}
