#include "detect/supplied_map.h"

#include <math.h>

#include "core/error.h"
#include "core/memory.h"

#define MOST_CHANNELS 4 /* a tensor whose second side is no longer has its channels there, and else last */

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

ocrprep_status plane_of_tensor(const ocrprep_tensor *tensor, score_plane *plane, ocrprep_error *error)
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

ocrprep_status plane_of_image(const ocrprep_image *image, score_plane *plane, ocrprep_error *error)
{
    if (image->channels != 1)
        return FAIL(error, OCRPREP_BAD_DATA, "a score map is grey, and this image has colour");
    TRY(plane_new(plane, image->width, image->height, error));
    scale_bytes(image->pixels, image->stride * image->height, plane->probabilities);
    return OCRPREP_OK;
}

void maps_cover_input(ocrprep_maps *maps, const ocrprep_input *input)
{
    double width = input->to_page.page_width, height = input->to_page.page_height;
    if (input->image) {
        width = input->image->width;
        height = input->image->height;
    } else if (input->tensor) {
        const int64_t *shape = input->tensor->shape, *sides = shape + (shape[1] <= MOST_CHANNELS ? 2 : 1);
        width = sides[1];
        height = sides[0];
    }
    maps->to_page = input->to_page;
    maps->to_page.x_scale *= width / maps->text.width;
    maps->to_page.y_scale *= height / maps->text.height;
}

static ocrprep_status copy_scores(void *scores, const ocrprep_input *input, thread_pool *pool, ocrprep_maps *maps,
                                  ocrprep_error *error)
{
    (void)pool;
    TRY(plane_of_tensor(scores, &maps->text, error));
    maps_cover_input(maps, input);
    return OCRPREP_OK;
}

text_detector supplied_map_detector(const ocrprep_tensor *scores)
{
    return (text_detector){.run = copy_scores, .network = (void *)scores, .sets_own_scale = true};
}

ocrprep_status ocrprep_maps_new(const ocrprep_input *input, const ocrprep_tensor *scores, ocrprep_maps **maps,
                                ocrprep_error *error)
{
    text_detector detector = supplied_map_detector(scores);
    return detector_run(&detector, input, LEVEL_LINE, NULL, maps, error);
}
