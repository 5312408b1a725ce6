/* Ascend's operators on packed lists whose data, offsets and sizes are all the input's. */
#include "core/image.h"
#include "ocrprep/operators.h"

#include <stdlib.h>

typedef struct reader {
    const uint8_t *bytes;
    size_t left;
} reader;

static int next_byte(reader *in)
{
    if (in->left == 0)
        return 0;
    in->left--;
    return *in->bytes++;
}

/* Mostly small, so that many lists are valid; now and then at an extreme. */
static int32_t next_number(reader *in)
{
    static const int32_t extremes[] = {-1, -40, INT32_MIN, INT32_MAX, INT32_MAX - 1, 1 << 24, -(1 << 24), 90};
    int byte = next_byte(in);
    return byte < 248 ? byte % 62 : extremes[byte - 248];
}

/* [rows], or [rows, columns] if there are columns. */
static ocrprep_tensor *next_tensor(reader *in, ocrprep_type type, int rows, int columns)
{
    ocrprep_tensor *tensor = NULL;
    if (ocrprep_tensor_new(type, columns > 0 ? 2 : 1, (const int64_t[]){rows, columns}, &tensor, NULL) != OCRPREP_OK)
        abort();
    for (size_t i = 0; i < tensor->count && type == OCRPREP_INT32; i++)
        ((int32_t *)tensor->data)[i] = next_number(in);
    for (size_t i = 0; i < tensor->count && type == OCRPREP_FLOAT16; i++)
        ((uint16_t *)tensor->data)[i] = next_byte(in) * 257;
    return tensor;
}

static void run_on_polygons(reader *in, int count, ocrprep_data_format format)
{
    ocrprep_packed polys, made;
    polys.offset = next_tensor(in, OCRPREP_INT32, count, 0);
    polys.size = next_tensor(in, OCRPREP_INT32, count, 0);
    float scale = next_number(in) / 8.0F;
    polys.data = next_tensor(in, OCRPREP_INT32, next_byte(in), 0);
    ocrprep_tensor *score = next_tensor(in, OCRPREP_FLOAT32, 20, 30), *rect_points = NULL;
    ocrprep_op_batch_dilate_polys(&polys, score, 0, 0, 0, scale, &made, NULL);
    ocrprep_packed_free(&made);
    int32_t left = 0;
    ocrprep_op_resize_and_clip_polys(&polys, next_number(in), next_number(in), scale, 1, &made, &left, NULL);
    ocrprep_packed_free(&made);
    const ocrprep_tensor img = {(uint8_t[3 * 5 * 3]){0}, OCRPREP_UINT8, 3, {3, 5, 3}, 45};
    /* Large crops are valid, and only slow. */
    for (int32_t *value = polys.data->data, i = 0; (size_t)i < polys.data->count; i++)
        value[i] /= value[i] > -100 && value[i] < 100 ? 8 : 1;
    ocrprep_op_detection_posthandle(&img, &polys, format, &made, &rect_points, NULL);
    ocrprep_packed_free(&made);
    ocrprep_tensor_free(rect_points);
    ocrprep_tensor_free(score);
    ocrprep_packed_free(&polys);
}

static void run_on_images(reader *in, int count, ocrprep_data_format format)
{
    ocrprep_packed imgs;
    imgs.offset = next_tensor(in, OCRPREP_INT32, count, 0);
    imgs.size = next_tensor(in, OCRPREP_INT32, count, 3);
    imgs.data = next_tensor(in, OCRPREP_UINT8, 15 * next_byte(in), 0);
    ocrprep_piece_options options = {.size = sizeof options, .data_format = format, .lang_thresh = 0.5F};
    options.batch_size = next_byte(in) % 9;
    options.pad_mode = next_byte(in) % 3;
    options.piece_height = next_byte(in) % 9;
    options.piece_width = next_byte(in) % 24;
    options.overlap = next_number(in);
    ocrprep_tensor *langs = next_tensor(in, OCRPREP_INT32, count, 0);
    ocrprep_tensor *scores = next_tensor(in, OCRPREP_FLOAT16, count, 0), *resized = NULL;
    ocrprep_op_identify_prehandle(&imgs, options.piece_height, options.piece_width, count % 2, format, &resized, NULL);
    ocrprep_pieces pieces;
    ocrprep_op_recognition_prehandle(&imgs, langs, scores, &options, &pieces, NULL);
    ocrprep_pieces_free(&pieces);
    ocrprep_tensor_free(resized);
    ocrprep_tensor_free(scores);
    ocrprep_tensor_free(langs);
    ocrprep_packed_free(&imgs);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    reader in = {bytes, size};
    int choices = next_byte(&in);
    (choices & 1 ? run_on_images : run_on_polygons)(&in, choices >> 2 & 3, choices >> 1 & 1);
    return 0;
}
