/* Score maps that another program made: a .npy file or a grey image that covers the whole page, at any size. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/page.h"
#include "engine/detector.h"
#include "ocrprep/codecs.h"

/* In a folder, the map of scans/a.tif is a.npy or a.png, and that of its page 2 is a-p2.npy. */
static ocrprep_status find_map(const char *folder, const ocrprep_page *record, char **path, ocrprep_error *error)
{
    static const char *const endings[] = {"npy", "png", "pgm", "tif", "tiff", "bmp", "webp", "jpg", "jpeg"};
    const char *name = path_name(record->source ? record->source : "");
    int stem = (int)(path_extension(name) - name);
    for (int numbered = 1; numbered >= (record->number > 1); numbered--) {
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            *path = numbered ? text_format("%s/%.*s-p%d.%s", folder, stem, name, record->number, endings[i])
                             : text_format("%s/%.*s.%s", folder, stem, name, endings[i]);
            if (!*path)
                return FAIL_MEMORY(error);
            if (access(*path, F_OK) == 0)
                return OCRPREP_OK;
            free(*path);
        }
    }
    *path = NULL;
    return FAIL(error, OCRPREP_IO, "%s holds no score map named %.*s%s%.0d.npy or .png", folder, stem, name,
                record->number > 1 ? "-p" : "", record->number > 1 ? record->number : 0);
}

static ocrprep_status plane_new(score_plane *plane, int64_t width, int64_t height, ocrprep_error *error)
{
    if (width < 1 || height < 1 || width > INT32_MAX || height > INT32_MAX)
        return FAIL(error, OCRPREP_BAD_DATA, "a score map cannot be %lld x %lld", (long long)width, (long long)height);
    *plane = (score_plane){(int)width, (int)height, .probabilities = alloc_array(width * height, sizeof(float))};
    return plane->probabilities ? OCRPREP_OK : FAIL_MEMORY(error);
}

/* 8-bit maps run from 0 to 255, unless they are masks of 0 and 1. */
static void scale_bytes(const uint8_t *bytes, size_t count, float *probabilities)
{
    uint8_t all = 0;
    for (size_t i = 0; i < count; i++)
        all |= bytes[i];
    for (size_t i = 0; i < count; i++)
        probabilities[i] = bytes[i] / (all > 1 ? 255.0f : 1.0f);
}

static float from_half(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent == 0 ? ldexpf(fraction, -24) : ldexpf(fraction + 1024, exponent - 25);
    return bits >> 15 ? -size : size;
}

static ocrprep_status plane_of_tensor(const ocrprep_tensor *tensor, score_plane *plane, ocrprep_error *error)
{
    int last = tensor->rank - 1;
    if (last >= 2 && tensor->shape[last] == 1)
        last--;
    if (last < 1 || tensor->count != (size_t)tensor->shape[last] * tensor->shape[last - 1])
        return FAIL(error, OCRPREP_BAD_DATA, "a score map has a height and a width, and any other side is 1");
    TRY(plane_new(plane, tensor->shape[last], tensor->shape[last - 1], error));
    if (tensor->type == OCRPREP_UINT8) {
        scale_bytes(tensor->data, tensor->count, plane->probabilities);
        return OCRPREP_OK;
    }
    if (tensor->type != OCRPREP_FLOAT16 && tensor->type != OCRPREP_FLOAT32 && tensor->type != OCRPREP_FLOAT64)
        return FAIL(error, OCRPREP_BAD_DATA, "a score map holds floats or uint8, not %s",
                    ocrprep_type_name(tensor->type));
    for (size_t i = 0; i < tensor->count; i++) {
        double value = tensor->type == OCRPREP_FLOAT16   ? from_half(((uint16_t *)tensor->data)[i])
                       : tensor->type == OCRPREP_FLOAT32 ? ((float *)tensor->data)[i]
                                                         : ((double *)tensor->data)[i];
        /* Resampling leaves values a little outside. */
        if (!(value >= -0.25 && value <= 1.25))
            return FAIL(error, OCRPREP_BAD_DATA, "%g is no probability (apply a sigmoid to logits)", value);
        plane->probabilities[i] = (float)CLAMP(value, 0, 1);
    }
    return OCRPREP_OK;
}

static ocrprep_status plane_of_image(const ocrprep_image *image, score_plane *plane, ocrprep_error *error)
{
    if (image->channels != 1)
        return FAIL(error, OCRPREP_BAD_DATA, "a score map is grey, and this image has colour");
    TRY(plane_new(plane, image->width, image->height, error));
    scale_bytes(image->pixels, image->stride * image->height, plane->probabilities);
    return OCRPREP_OK;
}

static ocrprep_status read_plane(const char *path, score_plane *plane, ocrprep_error *error)
{
    ocrprep_tensor *tensor = NULL;
    ocrprep_image *image = NULL;
    ocrprep_status status = ocrprep_tensor_load(path, &tensor, error);
    if (status == OCRPREP_NOT_IMAGE)
        status = ocrprep_image_load(path, NULL, &image, error);
    if (status == OCRPREP_OK)
        status = image ? plane_of_image(image, plane, error) : plane_of_tensor(tensor, plane, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "score map %s", path);
    ocrprep_tensor_free(tensor);
    ocrprep_image_free(image);
    return status == OCRPREP_NOT_IMAGE ? OCRPREP_BAD_DATA : status;
}

ocrprep_status detector_score_map(const ocrprep_engine *engine, const ocrprep_input *input, ocrprep_maps *maps,
                                  ocrprep_error *error)
{
    const char *given = engine->settings->search.score_map;
    char *found = NULL;
    if (path_is_folder(given))
        TRY(find_map(given, input->record, &found, error));
    ocrprep_status status = read_plane(found ? found : given, &maps->text, error);
    free(found);
    TRY(status);
    maps->to_page.x_scale = (double)maps->to_page.page_width / maps->text.width;
    maps->to_page.y_scale = (double)maps->to_page.page_height / maps->text.height;
    return OCRPREP_OK;
}
