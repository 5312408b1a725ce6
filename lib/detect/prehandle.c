#include "detect/prehandle.h"

#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "image/resize.h"

#define AREA_BELOW 0.7  /* below this scale, linear sampling would miss thin strokes */
#define ROWS_AVERAGED 4 /* at least, for each row of the input; below a scale of 1/8, the others are skipped */
#define FRAME 8         /* pixels of background around the input: the network misses text that touches its edge */

/* The median of the image's outermost pixels, channel by channel. */
static void edge_colour(raster image, uint8_t colour[3])
{
    for (int c = 0; c < image.channels; c++) {
        size_t counts[256] = {0};
        const uint8_t *top = raster_row(image, 0), *bottom = raster_row(image, image.height - 1);
        for (int x = 0; x < image.width; x++) {
            counts[top[x * image.channels + c]]++;
            counts[bottom[x * image.channels + c]]++;
        }
        for (int y = 0; y < image.height; y++) {
            const uint8_t *row = raster_row(image, y);
            counts[row[c]]++;
            counts[row[(image.width - 1) * image.channels + c]]++;
        }
        int level = 0;
        for (size_t below = counts[0]; below < (size_t)image.width + image.height; below += counts[level])
            level++;
        colour[c] = (uint8_t)level;
    }
}

static void fill_frame(ocrprep_image *image, const uint8_t colour[3])
{
    for (int y = 0; y < image->height; y++) {
        bool whole_row = y < FRAME || y >= image->height - FRAME;
        for (int x = 0; x < image->width; x = !whole_row && x == FRAME - 1 ? image->width - FRAME : x + 1)
            memcpy(image_row(image, y) + (size_t)x * image->channels, colour, image->channels);
    }
}

/* One row in every `step`, spread evenly about the middle. */
static raster thinned(raster image, int step)
{
    const int count = (image.height + step / 2) / step;
    image = raster_part(image, 0, (image.height - 1 - (count - 1) * step) / 2, image.width, count);
    image.stride *= step;
    return image;
}

ocrprep_status prehandle_by_scale(const void *steps, const ocrprep_look *look, thread_pool *pool, ocrprep_input *input,
                                  ocrprep_error *error)
{
    (void)steps;
    pixel_area part = look->part;
    raster source = raster_part(raster_of_view(look->page), part.x, part.y, part.width, part.height);
    source = thinned(source, (int)CLAMP(1 / (look->scale * ROWS_AVERAGED), 1, part.height));
    resize_spec spec = {
        .source_width = source.width,
        .source_height = source.height,
        .width = CLAMP(resize_side(part.width, look->scale), 1, INT32_MAX - 2 * FRAME),
        .height = CLAMP(resize_side(part.height, look->scale), 1, INT32_MAX - 2 * FRAME),
        .channels = look->page.channels,
        .type = OCRPREP_UINT8,
        .filter = look->scale < AREA_BELOW ? FILTER_AREA : FILTER_LINEAR,
    };
    TRY(ocrprep_image_new(spec.width + 2 * FRAME, spec.height + 2 * FRAME, spec.channels, &input->image, error));
    raster inner = raster_part(raster_of_image(input->image), FRAME, FRAME, spec.width, spec.height);
    TRY(resize_whole(&spec, source, inner, pool, error));
    uint8_t colour[3];
    edge_colour(inner, colour);
    fill_frame(input->image, colour);

    page_mapping *back = &input->to_page;
    back->x_scale = (double)part.width / spec.width;
    back->y_scale = (double)part.height / spec.height;
    back->x_offset = part.x - FRAME * back->x_scale;
    back->y_offset = part.y - FRAME * back->y_scale;
    return OCRPREP_OK;
}
