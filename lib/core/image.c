#include "core/image.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"

static ocrprep_status check_shape(int width, int height, int channels, ocrprep_error *error)
{
    if (width < 1 || height < 1 || channels < 1 || channels > 4)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "an image cannot be %d x %d with %d channels", width, height,
                    channels);
    return OCRPREP_OK;
}

ocrprep_status view_check(ocrprep_view view, ocrprep_error *error)
{
    TRY(check_shape(view.width, view.height, view.channels, error));
    if (!view.pixels)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the image has no pixels");
    if (view.stride < (size_t)view.width * view.channels)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a stride of %zu bytes is shorter than a row", view.stride);
    return OCRPREP_OK;
}

ocrprep_status image_adopt(uint8_t *pixels, int width, int height, int channels, ocrprep_image **image,
                           ocrprep_error *error)
{
    *image = pixels ? malloc(sizeof **image) : NULL;
    if (!*image) {
        free(pixels);
        return FAIL(error, OCRPREP_NO_MEMORY, "out of memory for an image of %d x %d", width, height);
    }
    **image = (ocrprep_image){pixels, width, height, channels, (size_t)width * channels};
    return OCRPREP_OK;
}

ocrprep_status ocrprep_image_new(int width, int height, int channels, ocrprep_image **image, ocrprep_error *error)
{
    *image = NULL;
    TRY(check_shape(width, height, channels, error));
    return image_adopt(alloc_array((size_t)width * channels, height), width, height, channels, image, error);
}

ocrprep_status image_copy(ocrprep_view source, ocrprep_image **image, ocrprep_error *error)
{
    TRY(ocrprep_image_new(source.width, source.height, source.channels, image, error));
    for (int y = 0; y < source.height; y++)
        memcpy(image_row(*image, y), view_row(source, y), (*image)->stride);
    return OCRPREP_OK;
}

ocrprep_view ocrprep_image_view(const ocrprep_image *image)
{
    return (ocrprep_view){image->pixels, image->width, image->height, image->channels, image->stride};
}

uint8_t *ocrprep_image_pixels(ocrprep_image *image)
{
    return image->pixels;
}

void ocrprep_image_free(ocrprep_image *image)
{
    if (image)
        free(image->pixels);
    free(image);
}
