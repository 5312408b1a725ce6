#include "onnx/models/recognizer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "image/resize.h"
#include "onnx/models/alphabet.h"
#include "onnx/models/pieces.h"
#include "pipeline/prehandle.h"
#include "read/words.h"

#define DOCTR_HEIGHT 32
#define DOCTR_WIDTH 128
#define PROBE_WIDTH 64
/* Attention takes memory by the square of the width, so a longer line is cut even where the width is open. */
#define LONGEST_WHOLE 16384
#define LONG_PIECE 2048

typedef struct onnx_recognizer {
    line_model lines;
    recognize_settings input; /* with this model's own height */
    int piece_width;          /* 0 unless lines are cut to a fixed width */
    text_list classes;
    int blank;
    bool scores_least; /* a score is the least of all frames', not the mean of the characters' */
} onnx_recognizer;

/* What the model's own file says; all zero if it has none. */
static const model_facts *facts_of(const onnx_model *model)
{
    static const model_facts none;
    return model->config ? pipeline_facts(model->config) : &none;
}

static normalize_rule doctr_rule(const model_facts *facts)
{
    const float *mean = facts->is_doctr ? facts->mean : doctr_line_mean;
    const float *deviation = facts->is_doctr ? facts->std : doctr_line_std;
    normalize_rule rule = lines_unit_rule(TENSOR_RGB);
    for (int c = 0; c < 3; c++) {
        rule.mean[c] = 255 * mean[c];
        rule.alpha[c] = 1 / (255 * deviation[c]);
    }
    return rule;
}

/* Each recogniser has a file of its own, so they cannot share the engine's settings. */
static ocrprep_status read_input_settings(onnx_recognizer *self, const ocrprep_settings *settings, ocrprep_error *error)
{
    const onnx_model *model = self->lines.model;
    ocrprep_settings *own;
    TRY(settings_copy(settings, &own, error));
    ocrprep_status status = model->config ? pipeline_apply_settings(model->config, own, RANK_MODEL, error) : OCRPREP_OK;
    self->input = own->recognize;
    ocrprep_settings_free(own);
    TRY(status);
    TRY(line_model_init(&self->lines, self->input.height, self->input.batch_size, error));
    if (self->lines.height != self->input.height && settings_rank(settings, "height") == RANK_CALLER)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "--height is %d, but %s takes lines that are %d high",
                    self->input.height, model->path, self->lines.height);
    self->input.height = self->lines.height;

    int asked = settings->models.piece_width, fixed = self->lines.fixed_width;
    if (asked > 0 && fixed > 0 && asked != fixed)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "--piece-width is %d, but %s takes lines that are %d wide", asked,
                    model->path, fixed);
    if (asked > 0 && asked < 2 * self->input.height)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "--piece-width is %d; it must be at least twice the height, %d", asked,
                    self->input.height);
    /* A model that was trained on lines stretched to one size gets them so, however long they are. */
    self->lines.steps = model->config && !pipeline_keeps_line_ratio(model->config) ? model->config : NULL;
    self->piece_width = self->lines.steps ? asked : MAX(asked, fixed);
    return OCRPREP_OK;
}

/* By the option, else by the model's own file, else by its shape. */
static bool is_doctr_family(const line_model *lines, const models_settings *settings)
{
    const onnx_model *model = lines->model;
    if (settings->family != FAMILY_AUTO)
        return settings->family == FAMILY_DOCTR;
    if (facts_of(model)->method || (model->config && pipeline_has_steps(model->config)))
        return facts_of(model)->is_doctr;
    return lines->height == DOCTR_HEIGHT && lines->fixed_width == DOCTR_WIDTH;
}

/* OnnxTR's downloads have no config.json, but are named after their architecture. */
static ocrprep_status check_file_name(const onnx_model *model, ocrprep_error *error)
{
    const model_method *method = doctr_method_in(path_name(model->path));
    model_facts named = {.is_doctr = true};
    if (method && !facts_of(model)->method)
        model_facts_set_method(&named, method->name);
    ocrprep_status status = model_facts_check(&named, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "%s, by its name", model->path);
    return status;
}

static ocrprep_status open_model(onnx_recognizer *self, const ocrprep_settings *settings, size_t language,
                                 ocrprep_error *error)
{
    const models_settings *models = &settings->models;
    line_model *lines = &self->lines;
    TRY(onnx_model_open(models->recognizers.items[language], MODEL_RECOGNIZER, models, 1, &lines->model, error));
    TRY(read_input_settings(self, settings, error));
    bool is_doctr = is_doctr_family(lines, models);
    if (is_doctr)
        TRY(check_file_name(lines->model, error));
    bool is_grey = lines->model->input.shape[1] == 1;
    lines->rule = is_doctr && !is_grey ? doctr_rule(facts_of(lines->model))
                                       : lines_unit_rule(is_grey ? TENSOR_GREY : self->input.channels);
    lines->pads_black = is_doctr;
    if (lines->model->input.shape[1] == 3 && lines->rule.channels == 1)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "--batch-channels is grey, but %s takes 3 channels",
                    lines->model->path);
    TRY(line_model_probe(lines, self->piece_width ? self->piece_width : PROBE_WIDTH, error));

    const text_list *files = &models->characters;
    const char *file = files->count > 0 && files->items[language][0] ? files->items[language] : NULL;
    TRY(alphabet_read(lines->model, file, lines->class_count, is_doctr, &self->classes, error));
    for (size_t i = 0; file && i < self->classes.count; i++)
        lines->model->fingerprint =
            hash_bytes(self->classes.items[i], strlen(self->classes.items[i]), lines->model->fingerprint);
    self->blank = is_doctr ? (int)lines->class_count - 1 : 0;
    self->scores_least = is_doctr;
    return OCRPREP_OK;
}

typedef struct planned {
    text_line *line;
    piece_rule rule;
    ocrprep_image *scaled; /* of a line that is cut */
    size_t first_job, job_count;
} planned;

typedef struct reading {
    onnx_recognizer *owner;
    planned *lines;
    ocrprep_view *views;
    size_t *order, count;
    struct {
        line_job *items;
        size_t count, capacity;
    } jobs;
} reading;

static ocrprep_status add_job(reading *work, planned *line, ocrprep_view pixels, int width, ocrprep_error *error)
{
    line_job *job = LIST_ADD(&work->jobs);
    if (!job)
        return FAIL_MEMORY(error);
    job->pixels = pixels;
    job->width = width;
    line->first_job = work->jobs.count - ++line->job_count;
    return OCRPREP_OK;
}

static ocrprep_status add_pieces(reading *work, planned *line, int width, ocrprep_error *error)
{
    int height = work->owner->input.height, scaled_width, count;
    line->rule = (piece_rule){width, height, MIN(2 * height, width / 2)};
    if (pieces_plan(line->line->pixels, line->rule, &scaled_width, &count, NULL) != OCRPREP_OK) {
        line->line->reading.doubt = DOUBT_TOO_LONG;
        return OCRPREP_OK;
    }
    TRY(image_resize(line->line->pixels, scaled_width, height, FILTER_LINEAR, &line->scaled, error));
    for (int i = 0; i < count; i++)
        TRY(add_job(work, line, piece_of(ocrprep_image_view(line->scaled), line->rule, i), width, error));
    return OCRPREP_OK;
}

/* The width of its pieces, or 0 for a line that is read whole. */
static int piece_width_of(const onnx_recognizer *self, ocrprep_view line)
{
    bool is_squeezed = self->input.max_width > 0 && self->input.max_width <= LONGEST_WHOLE;
    bool is_long = !is_squeezed && (double)line.width / line.height * self->input.height > LONGEST_WHOLE;
    return self->piece_width > 0 ? self->piece_width : is_long ? LONG_PIECE : 0;
}

/* Runs of lines of like shape are padded to one width, as PaddleOCR pads its batches: the padding sways the text. */
static ocrprep_status plan_jobs(reading *work, text_line *const *lines, ocrprep_error *error)
{
    const onnx_recognizer *self = work->owner;
    for (size_t i = 0; i < work->count; i++)
        work->views[i] = lines[i]->pixels;
    ocrprep_order_lines(work->views, work->count, work->order);
    size_t whole = 0, run = (size_t)self->input.batch_size;
    for (size_t i = 0; i < work->count; i++) {
        work->lines[i].line = lines[work->order[i]];
        work->views[i] = work->lines[i].line->pixels;
        whole += piece_width_of(self, work->views[i]) == 0;
    }
    line_slot slot = {0};
    for (size_t i = 0; i < whole; i++) {
        if (i % run == 0)
            TRY(lines_slot(&self->input, work->views + i, MIN(run, whole - i), &slot, error));
        TRY(add_job(work, &work->lines[i], work->views[i], slot.width, error));
    }
    for (size_t i = whole; i < work->count; i++)
        TRY(add_pieces(work, &work->lines[i], piece_width_of(self, work->views[i]), error));
    return OCRPREP_OK;
}

static float least_probability(const frame *frames, size_t first, size_t end)
{
    float least = 1;
    for (size_t i = first; i < end; i++)
        least = fminf(least, frames[i].probability);
    return least;
}

static float mean_probability(const line_reading *result, word_span span)
{
    double sum = 0;
    for (size_t i = span.first; i < span.end; i++)
        sum += result->items[i].probability;
    return span.end > span.first ? (float)(sum / (double)(span.end - span.first)) : 0;
}

static void score_reading(const onnx_recognizer *self, const frame_list *frames, line_reading *result)
{
    read_character *items = result->items;
    result->score = self->scores_least ? least_probability(frames->items, 0, frames->count)
                                       : mean_probability(result, (word_span){0, result->count});
    for (word_span word = {0}; reading_next_word(result, &word);) {
        float score = self->scores_least ? least_probability(frames->items, items[word.first].first_frame,
                                                             items[word.end - 1].last_frame + 1)
                                         : mean_probability(result, word);
        for (size_t i = word.first; i < word.end; i++)
            items[i].word_score = score;
    }
}

static ocrprep_status decode_line(const reading *work, const planned *line, ocrprep_error *error)
{
    const onnx_recognizer *self = work->owner;
    const line_job *jobs = work->jobs.items + line->first_job;
    int width = line->scaled
                    ? line->scaled->width
                    : line_width(jobs->pixels, (line_slot){jobs->width, self->input.height, self->lines.steps});
    frame_list frames = {0};
    ocrprep_status status = pieces_join(jobs, line->job_count, line->rule, width, self->blank, &frames, error);
    if (status == OCRPREP_OK)
        status = ctc_decode(frames.items, frames.count, &self->classes, self->blank, &line->line->reading, error);
    if (status == OCRPREP_OK) {
        score_reading(self, &frames, &line->line->reading);
        status = reading_place_words(&line->line->reading, line->line->pixels, error);
    }
    free(frames.items);
    return status;
}

static ocrprep_status read_lines(reading *work, thread_pool *pool, text_line *const *lines, ocrprep_error *error)
{
    if (!work->lines || !work->views || !work->order)
        return FAIL_MEMORY(error);
    TRY(plan_jobs(work, lines, error));
    TRY(line_model_run(&work->owner->lines, pool, work->jobs.items, work->jobs.count, error));
    for (size_t i = 0; i < work->count; i++)
        if (work->lines[i].job_count > 0)
            TRY(decode_line(work, &work->lines[i], error));
    return OCRPREP_OK;
}

static ocrprep_status read_page_lines(void *self, thread_pool *pool, ocrprep_view page, text_line *const *lines,
                                      size_t count, ocrprep_error *error)
{
    (void)page;
    reading work = {self, alloc_zeroed(count, sizeof(planned)), alloc_array(count, sizeof(ocrprep_view)),
                    alloc_array(count, sizeof(size_t)), count};
    ocrprep_status status = read_lines(&work, pool, lines, error);
    line_jobs_free(work.jobs.items, work.jobs.count);
    for (size_t i = 0; work.lines && i < count; i++)
        ocrprep_image_free(work.lines[i].scaled);
    free(work.lines);
    free(work.views);
    free(work.order);
    return status;
}

static void free_model(void *state)
{
    onnx_recognizer *self = state;
    line_model_clear(&self->lines);
    text_list_free(&self->classes);
    free(self);
}

ocrprep_status onnx_recognizer_open(const ocrprep_settings *settings, size_t language, recognizer *opened,
                                    ocrprep_error *error)
{
    onnx_recognizer *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL_MEMORY(error);
    *opened = (recognizer){self, .read = read_page_lines, .free = free_model};
    TRY(open_model(self, settings, language, error));
    opened->fingerprint = self->lines.model->fingerprint;
    return OCRPREP_OK;
}
