#include "crop/mask.h"

#include "core/image.h"
#include "core/memory.h"
#include "geometry/fill.h"
#include "geometry/measure.h"

#include <string.h>

#define FILTER_REACH 3 /* pixels beyond a box that its crop is sampled from */

static void median_colour(ocrprep_view page, const span_list *inside, uint8_t colour[4])
{
    size_t counts[4][256] = {{0}}, total = 0;
    for (size_t i = 0; i < inside->count; i++) {
        span own = inside->items[i];
        for (size_t x = own.first; x <= (size_t)own.last; x++, total++)
            for (int c = 0; c < page.channels; c++)
                counts[c][view_row(page, own.y)[x * page.channels + c]]++;
    }
    for (int c = 0; c < page.channels; c++) {
        int level = 255;
        for (size_t brighter = counts[c][level]; 2 * brighter < total;)
            brighter += counts[c][--level];
        colour[c] = level;
    }
}

static void paint(ocrprep_view page, const span_list *inside, const masked_part *part)
{
    uint8_t colour[4];
    median_colour(page, inside, colour);
    ocrprep_image *image = part->pixels;
    size_t channels = page.channels;
    for (size_t i = 0; i < image->stride * image->height; i += channels)
        memcpy(image->pixels + i, colour, channels);
    for (size_t i = 0; i < inside->count; i++) {
        span own = inside->items[i];
        int first = MAX(own.first, part->left), last = MIN(own.last, part->left + image->width - 1);
        if (own.y >= part->top && own.y < part->top + image->height && first <= last)
            memcpy(image_row(image, own.y - part->top) + (first - part->left) * channels,
                   view_row(page, own.y) + first * channels, (last - first + 1) * channels);
    }
}

ocrprep_status mask_outside(ocrprep_view page, const ocrprep_region *region, const polygon *mask, masked_part *part,
                            ocrprep_error *error)
{
    bounds box = polygon_bounds(region->points, 4);
    if (region->outline.count > 0)
        box = bounds_union(box, polygon_bounds(region->outline.items, region->outline.count));
    part->left = CLAMP((int)box.left - FILTER_REACH, 0, page.width - 1);
    part->top = CLAMP((int)box.top - FILTER_REACH, 0, page.height - 1);
    int right = CLAMP((int)box.right + FILTER_REACH, 0, page.width - 1);
    int bottom = CLAMP((int)box.bottom + FILTER_REACH, 0, page.height - 1);

    span_list inside = {0};
    ocrprep_status status = polygon_fill(mask->items, mask->count, page.width, page.height, &inside, error);
    if (status == OCRPREP_OK)
        status = ocrprep_image_new(right - part->left + 1, bottom - part->top + 1, page.channels, &part->pixels, error);
    if (status == OCRPREP_OK)
        paint(page, &inside, part);
    spans_free(&inside);
    return status;
}
