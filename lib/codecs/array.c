/* Pixels that a caller holds in memory, in the forms that other libraries use, as a page. */
#include "codecs/deep.h"
#include "codecs/display.h"
#include "core/page.h"
#include "settings/settings.h"

#include <math.h>

/* Resampling leaves real samples up to this share of their range outside it. */
#define OVERSHOOT 0.25
/* Samples that reach past 1 but stay under this are neither 0 to 1 nor 0 to 255: they were most likely normalised. */
#define LEAST_BRIGHTEST 16

static double real_at(const void *samples, ocrprep_type type, size_t index)
{
    return type == OCRPREP_FLOAT32 ? ((const float *)samples)[index] : ((const double *)samples)[index];
}

static ocrprep_status take_reals(const void *samples, ocrprep_type type, ocrprep_image *image, ocrprep_error *error)
{
    const size_t count = image->stride * image->height;
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double value = real_at(samples, type, i);
        if (isnan(value))
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "the pixels hold NaN");
        least = MIN(least, value);
        most = MAX(most, value);
    }
    const double white = most >= LEAST_BRIGHTEST ? 255 : 1;
    if (least < -OVERSHOOT * white || most > (1 + OVERSHOOT) * white)
        return FAIL(
            error, OCRPREP_BAD_ARGUMENT,
            "the pixels run from %g to %g; real ones must run from 0 to 1 or from 0 to 255 (undo any normalising)",
            least, most);
    for (size_t i = 0; i < count; i++) {
        double level = real_at(samples, type, i) * (255 / white);
        image->pixels[i] = (uint8_t)(CLAMP(level, 0, 255) + 0.5);
    }
    return OCRPREP_OK;
}

static ocrprep_status take_samples(const void *samples, ocrprep_type type, int channels, stored_page *page,
                                   ocrprep_error *error)
{
    if (type == OCRPREP_UINT16)
        return page_from_deep(page, samples, channels, UINT16_MAX, error);
    if (type != OCRPREP_UINT8 && type != OCRPREP_FLOAT32 && type != OCRPREP_FLOAT64)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "pixels are uint8, uint16, float32 or float64, not %s",
                    ocrprep_type_name(type) ? ocrprep_type_name(type) : "of an unknown type");
    TRY(page_allocate(page, channels, error));
    if (type != OCRPREP_UINT8)
        return take_reals(samples, type, page->image, error);
    memcpy(page->image->pixels, samples, page->image->stride * page->image->height);
    return OCRPREP_OK;
}

ocrprep_status ocrprep_image_from_array(const ocrprep_array *array, const ocrprep_settings *settings,
                                        ocrprep_image **image, ocrprep_page *record, ocrprep_error *error)
{
    *image = NULL;
    TRY(view_check((ocrprep_view){array->samples, array->width, array->height, array->channels, SIZE_MAX}, error));
    stored_page page = {.facts = {array->width, array->height, array->width, array->height}};
    ocrprep_status status = take_samples(array->samples, array->type, array->channels, &page, error);
    if (status == OCRPREP_OK) {
        if (array->is_bgr)
            image_swap_red_blue(page.image);
        page_flatten(&page, settings ? settings->input.background : BACKGROUND_AUTO);
        if (record)
            status = record_take_facts(record, &page.facts, error);
    }
    if (status == OCRPREP_OK)
        *image = page.image;
    else
        ocrprep_image_free(page.image);
    return status;
}
