#include "image/orient.h"

#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "kernels/inline.h"

/* A turn reads down the source's columns, so it goes in squares that stay in the cache. */
enum { TILE = 32 };

/* The source of the target's first pixel, and the bytes to the source of the next across and the next down. */
typedef struct walk {
    const uint8_t *start;
    ptrdiff_t across, down;
} walk;

static walk walk_of(raster source, reorientation how)
{
    const bool from_right = how == ORIENT_FLIP_LEFT_RIGHT || how == ORIENT_HALF_TURN || how >= ORIENT_TRANSVERSE;
    const bool from_bottom = how == ORIENT_HALF_TURN || how == ORIENT_FLIP_TOP_BOTTOM || how == ORIENT_TURN_CLOCKWISE ||
                             how == ORIENT_TRANSVERSE;
    const raster corner =
        raster_part(source, from_right ? source.width - 1 : 0, from_bottom ? source.height - 1 : 0, 1, 1);
    const ptrdiff_t column = (from_right ? -1 : 1) * (ptrdiff_t)raster_pixel_size(source);
    const ptrdiff_t row = (from_bottom ? -1 : 1) * (ptrdiff_t)source.stride;
    return how >= ORIENT_TRANSPOSE ? (walk){corner.data, row, column} : (walk){corner.data, column, row};
}

SPECIALISED void copy_tiles(walk from, raster target, size_t pixel_size)
{
    for (int top = 0; top < target.height; top += TILE) {
        for (int left = 0; left < target.width; left += TILE) {
            const int right = MIN(left + TILE, target.width), bottom = MIN(top + TILE, target.height);
            for (int y = top; y < bottom; y++) {
                uint8_t *out = raster_row(target, y);
                for (int x = left; x < right; x++)
                    memcpy(out + x * pixel_size, from.start + y * from.down + x * from.across, pixel_size);
            }
        }
    }
}

static void reorient(raster source, reorientation how, raster target)
{
    const size_t pixel_size = raster_pixel_size(source);
    if (pixel_size == 1)
        copy_tiles(walk_of(source, how), target, 1);
    else if (pixel_size == 3)
        copy_tiles(walk_of(source, how), target, 3);
    else
        copy_tiles(walk_of(source, how), target, pixel_size);
}

ocrprep_status image_reorient(ocrprep_view source, reorientation how, ocrprep_image **image, ocrprep_error *error)
{
    const bool swaps = how >= ORIENT_TRANSPOSE;
    TRY(ocrprep_image_new(swaps ? source.height : source.width, swaps ? source.width : source.height, source.channels,
                          image, error));
    reorient(raster_of_view(source), how, raster_of_image(*image));
    return OCRPREP_OK;
}

ocrprep_status image_turn(ocrprep_view source, int quarters, ocrprep_image **image, ocrprep_error *error)
{
    static const reorientation turns[4] = {ORIENT_KEEP, ORIENT_TURN_CLOCKWISE, ORIENT_HALF_TURN,
                                           ORIENT_TURN_ANTICLOCKWISE};
    return image_reorient(source, turns[(quarters % 4 + 4) % 4], image, error);
}
