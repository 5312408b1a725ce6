/* The two Ascend operators that prepare crops: for a language classifier, and for recognisers. */
#include "operators/ascend/packed.h"

#include "core/memory.h"
#include "pipeline/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

ocrprep_status ocrprep_op_identify_prehandle(const ocrprep_packed *imgs, int height, int width, bool keep_ratio,
                                             ocrprep_data_format data_format, ocrprep_tensor **resized_imgs,
                                             ocrprep_error *error)
{
    *resized_imgs = NULL;
    size_t count = 0;
    TRY(packed_images_check(imgs, data_format, &count, error));
    TRY(packed_check_sides("size (w x h)", width, height, error));
    ocrprep_tensor *stack = NULL;
    TRY(packed_stack_new((double)count, width, height, data_format, &stack, error));
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < count && status == OCRPREP_OK; i++) {
        packed_image line = packed_image_at(imgs, data_format, i);
        ocrprep_image *scaled = NULL;
        int used = line_width(line.view, (line_slot){width, height, !keep_ratio});
        status = packed_image_resize(line, used, height, &scaled, error);
        if (status == OCRPREP_OK)
            packed_image_write(ocrprep_image_view(scaled), data_format, width,
                               (uint8_t *)stack->data + i * (stack->count / count));
        ocrprep_image_free(scaled);
    }
    if (status == OCRPREP_OK)
        *resized_imgs = stack;
    else
        ocrprep_tensor_free(stack);
    return status;
}

static const ocrprep_piece_options default_options = {
    sizeof default_options, 8, OCRPREP_NHWC, OCRPREP_PAD_REPLICATE, 0.5F, 64, 512, -1};

void ocrprep_piece_options_init(ocrprep_piece_options *options, size_t size)
{
    memcpy(options, &default_options, MIN(size, sizeof *options));
    options->size = size;
}

void ocrprep_pieces_free(ocrprep_pieces *pieces)
{
    if (!pieces)
        return;
    ocrprep_tensor_free(pieces->imgs);
    ocrprep_tensor_free(pieces->imgs_relation);
    ocrprep_tensor_free(pieces->imgs_lang);
    ocrprep_tensor_free(pieces->imgs_piece_fillers);
    *pieces = (ocrprep_pieces){0};
}

typedef struct piece_job {
    const ocrprep_packed *imgs;
    ocrprep_piece_options options;
    piece_rule rule;
    planned_line *lines;
    size_t count;
    ocrprep_pieces *pieces;
    size_t written; /* pieces so far */
} piece_job;

static ocrprep_status read_options(const ocrprep_piece_options *given, piece_job *job, ocrprep_error *error)
{
    ocrprep_piece_options *options = &job->options;
    *options = default_options;
    if (given)
        memcpy(options, given, MIN(given->size, sizeof *options));
    if (options->batch_size < 1)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "batch_size is %d; it must be at least 1", options->batch_size);
    if (options->pad_mode != OCRPREP_PAD_REPLICATE && options->pad_mode != OCRPREP_PAD_ZERO)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%d is no pad_mode", options->pad_mode);
    TRY(packed_check_sides("a piece", options->piece_width, options->piece_height, error));
    int most = options->piece_width / 2;
    int overlap = options->overlap == -1 ? MIN(2 * options->piece_height, most) : options->overlap;
    if (overlap < 0 || overlap > most)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "overlap is %d; it must be from 0 to %d", overlap, most);
    job->rule = (piece_rule){options->piece_width, options->piece_height, overlap};
    return OCRPREP_OK;
}

static float from_half(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent == 0 ? ldexpf(fraction, -24) : ldexpf(1024 + fraction, exponent - 25);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static ocrprep_status read_lines(piece_job *job, const ocrprep_tensor *langs, const ocrprep_tensor *scores,
                                 ocrprep_error *error)
{
    const int64_t shape[] = {(int64_t)job->count};
    if (!scores)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "langs_score is missing");
    bool half = scores->type == OCRPREP_FLOAT16;
    TRY(tensor_expect(langs, "langs", OCRPREP_INT32, 1, shape, error));
    TRY(tensor_expect(scores, "langs_score", half ? OCRPREP_FLOAT16 : OCRPREP_FLOAT32, 1, shape, error));
    for (size_t i = 0; i < job->count; i++) {
        planned_line *line = &job->lines[i];
        *line =
            (planned_line){i, ((const int32_t *)langs->data)[i],
                           half ? from_half(((const uint16_t *)scores->data)[i]) : ((const float *)scores->data)[i]};
        if (line->language < 0)
            return FAIL(error, OCRPREP_BAD_DATA, "line %zu has the language %d; ids start at 0", i, line->language);
        ocrprep_view view = packed_image_at(job->imgs, job->options.data_format, i).view;
        TRY(pieces_plan(view, job->rule, &line->scaled_width, &line->piece_count, error));
    }
    return OCRPREP_OK;
}

static bool ends_language(const piece_job *job, size_t i)
{
    return i + 1 == job->count || job->lines[i + 1].language != job->lines[i].language;
}

static ocrprep_status make_outputs(const piece_job *job, ocrprep_error *error)
{
    int64_t slots = 0, batch_size = job->options.batch_size;
    for (size_t i = 0; i < job->count && slots <= INT32_MAX; i++) {
        slots += job->lines[i].piece_count;
        if (ends_language(job, i))
            slots = (slots + batch_size - 1) / batch_size * batch_size;
    }
    ocrprep_pieces *pieces = job->pieces;
    TRY(packed_stack_new((double)slots, job->rule.width, job->rule.height, job->options.data_format, &pieces->imgs,
                         error));
    TRY(ocrprep_tensor_new(OCRPREP_INT32, 1, &slots, &pieces->imgs_relation, error));
    TRY(ocrprep_tensor_new(OCRPREP_INT32, 1, &slots, &pieces->imgs_piece_fillers, error));
    return ocrprep_tensor_new(OCRPREP_INT32, 1, (const int64_t[]){slots / batch_size}, &pieces->imgs_lang, error);
}

static size_t piece_bytes(const piece_job *job)
{
    return 3 * (size_t)job->rule.width * job->rule.height;
}

/* Records the next piece, and returns where its pixels go. */
static uint8_t *add_piece(piece_job *job, int32_t relation, int32_t language, int32_t fillers)
{
    size_t slot = job->written++;
    ((int32_t *)job->pieces->imgs_relation->data)[slot] = relation;
    ((int32_t *)job->pieces->imgs_piece_fillers->data)[slot] = fillers;
    ((int32_t *)job->pieces->imgs_lang->data)[slot / job->options.batch_size] = language;
    return (uint8_t *)job->pieces->imgs->data + slot * piece_bytes(job);
}

static ocrprep_status cut_line(piece_job *job, const planned_line *line, ocrprep_error *error)
{
    ocrprep_data_format format = job->options.data_format;
    ocrprep_image *scaled = NULL;
    TRY(packed_image_resize(packed_image_at(job->imgs, format, line->index), line->scaled_width, job->rule.height,
                            &scaled, error));
    for (int k = 0; k < line->piece_count; k++) {
        ocrprep_view piece = piece_of(ocrprep_image_view(scaled), job->rule, k);
        uint8_t *pixels = add_piece(job, (int32_t)line->index, line->language, job->rule.width - piece.width);
        packed_image_write(piece, format, job->rule.width, pixels);
    }
    ocrprep_image_free(scaled);
    return OCRPREP_OK;
}

static ocrprep_status cut_lines(piece_job *job, ocrprep_error *error)
{
    lines_settle_languages(job->lines, job->count, job->options.lang_thresh);
    TRY(make_outputs(job, error));
    for (size_t i = 0; i < job->count; i++) {
        TRY(cut_line(job, &job->lines[i], error));
        while (ends_language(job, i) && job->written % job->options.batch_size != 0) {
            uint8_t *pixels = add_piece(job, -1, job->lines[i].language, job->rule.width);
            if (job->options.pad_mode == OCRPREP_PAD_REPLICATE)
                memcpy(pixels, pixels - piece_bytes(job), piece_bytes(job));
        }
    }
    return OCRPREP_OK;
}

ocrprep_status ocrprep_op_recognition_prehandle(const ocrprep_packed *imgs, const ocrprep_tensor *langs,
                                                const ocrprep_tensor *langs_score, const ocrprep_piece_options *options,
                                                ocrprep_pieces *pieces, ocrprep_error *error)
{
    *pieces = (ocrprep_pieces){0};
    piece_job job = {.imgs = imgs, .pieces = pieces};
    TRY(read_options(options, &job, error));
    TRY(packed_images_check(imgs, job.options.data_format, &job.count, error));
    job.lines = alloc_array(job.count, sizeof *job.lines);
    ocrprep_status status = job.lines ? read_lines(&job, langs, langs_score, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = cut_lines(&job, error);
    if (status != OCRPREP_OK)
        ocrprep_pieces_free(pieces);
    free(job.lines);
    return status;
}
