/* Runs the built-in network. A large input is cut into overlapping tiles, and it is their maps that are joined, before
 * any box exists, so no line is cut or doubled at a seam. */
#include "detect/builtin_detector.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "detect/prehandle.h"

_Static_assert(LOGIT_STEPS == BUILTIN_LOGIT_STEPS && DIRECTION_STEPS == BUILTIN_DIRECTION_STEPS &&
                   DIRECTION_SHRINK == DETECTOR_SQUARE,
               "the network writes its planes as score maps are read");

/* In pixels, and multiples of the network's stride. Its work memory grows with the width alone. */
#define TILE_WIDTH 2560
#define TILE_HEIGHT 8192
#define OVERLAP 192 /* on each side: about as far as the network sees */

/* Along one axis: what a tile sees, and the part of that which it answers for. */
typedef struct tile_range {
    int first, count;
    int own_first, own_count;
} tile_range;

static tile_range range_from(int own_first, int tile_side, int side)
{
    int first = MAX(own_first - OVERLAP, 0);
    int count = MIN(tile_side, side - first);
    int own_end = first + count == side ? side : first + count - OVERLAP;
    return (tile_range){first, count, own_first, own_end - own_first};
}

static int squares(int pixels)
{
    return (pixels + DIRECTION_SHRINK - 1) / DIRECTION_SHRINK;
}

static ocrprep_status planes_new(int width, int height, builtin_maps *planes, ocrprep_error *error)
{
    *planes = (builtin_maps){
        .lines = alloc_array(width, height),
        .words = alloc_array(width, height),
        .stride = width,
        .direction = alloc_array(2 * (size_t)squares(width), squares(height)),
        .direction_stride = 2 * (size_t)squares(width),
    };
    return planes->lines && planes->words && planes->direction ? OCRPREP_OK : FAIL_MEMORY(error);
}

static void copy_own_part(const builtin_maps *tile, tile_range x, tile_range y, const builtin_maps *whole)
{
    for (int row = y.own_first; row < y.own_first + y.own_count; row++) {
        size_t from = (row - y.first) * tile->stride + x.own_first - x.first, to = row * whole->stride + x.own_first;
        memcpy(whole->lines + to, tile->lines + from, x.own_count);
        memcpy(whole->words + to, tile->words + from, x.own_count);
        if (row % DIRECTION_SHRINK == 0) {
            from = squares(row - y.first) * tile->direction_stride + 2 * (size_t)squares(x.own_first - x.first);
            to = squares(row) * whole->direction_stride + 2 * (size_t)squares(x.own_first);
            memcpy(whole->direction + to, tile->direction + from, 2 * (size_t)squares(x.own_count));
        }
    }
}

static ocrprep_status run_tiles(builtin *net, thread_pool *pool, ocrprep_view image, const builtin_maps *whole,
                                ocrprep_error *error)
{
    builtin_maps tile;
    ocrprep_status status = planes_new(MIN(image.width, TILE_WIDTH), MIN(image.height, TILE_HEIGHT), &tile, error);
    tile_range x, y;
    for (int top = 0; top < image.height && status == OCRPREP_OK; top += y.own_count) {
        y = range_from(top, TILE_HEIGHT, image.height);
        for (int left = 0; left < image.width && status == OCRPREP_OK; left += x.own_count) {
            x = range_from(left, TILE_WIDTH, image.width);
            ocrprep_view part = view_part(image, x.first, y.first, x.count, y.count);
            status = builtin_detect(net, pool, part, &tile, error);
            if (status == OCRPREP_OK)
                copy_own_part(&tile, x, y, whole);
        }
    }
    free(tile.lines);
    free(tile.words);
    free(tile.direction);
    return status;
}

static ocrprep_status run_network(void *net, const ocrprep_input *input, thread_pool *pool, ocrprep_maps *maps,
                                  ocrprep_error *error)
{
    ocrprep_view image = ocrprep_image_view(input->image);
    builtin_maps planes;
    ocrprep_status status = planes_new(image.width, image.height, &planes, error);
    maps->text = (score_plane){image.width, image.height, .logits = planes.lines};
    maps->other = (score_plane){image.width, image.height, .logits = planes.words};
    maps->direction = planes.direction;
    maps->direction_width = squares(image.width);
    maps->direction_doubled = builtin_doubles_angle(net);
    if (status != OCRPREP_OK)
        return status;
    if (image.width <= TILE_WIDTH && image.height <= TILE_HEIGHT)
        return builtin_detect(net, pool, image, &planes, error);
    return run_tiles(net, pool, image, &planes, error);
}

text_detector builtin_detector(builtin *net)
{
    return (text_detector){.prehandle = prehandle_by_scale, .run = run_network, .network = net};
}
