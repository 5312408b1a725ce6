#include "onnx/models/tiles.h"

#include <stdlib.h>
#include <string.h>

#include "core/image.h"
#include "core/memory.h"

/* In the model's pixels. Half of the overlap is context for each tile, and is then thrown away. */
#define LARGEST_TILE 1280
#define OVERLAP 128

/* How one side of the image is cut. Tile `i` starts at i x stride. */
typedef struct tiling {
    int length, side, stride, count;
} tiling;

static int divide_up(int64_t length, int64_t step)
{
    return (int)((length + step - 1) / step);
}

static tiling plan_side(int length, int fixed)
{
    int side = fixed > 0 ? fixed : LARGEST_TILE, overlap = MIN(OVERLAP, side / 4 / TILE_STEP * TILE_STEP);
    int count = MAX(divide_up(length - overlap, side - overlap), 1);
    if (fixed == 0) /* no larger than it takes */
        side = divide_up(length + (int64_t)(count - 1) * overlap, (int64_t)count * TILE_STEP) * TILE_STEP;
    return (tiling){length, side, side - overlap, count};
}

/* The first pixel of the image that tile `index` answers for. Past the last tile, the image's end. */
static int share_start(const tiling *side, int index)
{
    if (index == 0 || index == side->count)
        return index == 0 ? 0 : side->length;
    return MIN(index * side->stride + (side->side - side->stride) / 2, side->length);
}

static void cut_tile(ocrprep_view image, int left, int top, ocrprep_image *tile)
{
    const size_t channels = image.channels;
    for (int y = 0; y < tile->height; y++) {
        uint8_t *row = image_row(tile, y);
        size_t inside = top + y < image.height ? CLAMP(image.width - left, 0, tile->width) : 0;
        if (inside > 0)
            memcpy(row, view_row(image, top + y) + left * channels, inside * channels);
        for (size_t x = inside; x < (size_t)tile->width; x++)
            memcpy(row + x * channels, image.pixels, channels);
    }
}

typedef struct tiled_run {
    tiling across, down;
    int map_width, map_height; /* of a tile */
    score_plane *joined;
} tiled_run;

/* From the image's pixels to the map's. */
static int in_map(int pixels, const tiling *side, int map_side)
{
    return divide_up((int64_t)pixels * map_side, side->side);
}

static ocrprep_status paste(tiled_run *run, int column, int row, const score_plane *part, ocrprep_error *error)
{
    score_plane *joined = run->joined;
    if (!joined->probabilities) {
        run->map_width = part->width;
        run->map_height = part->height;
        joined->width = in_map(run->across.length, &run->across, part->width);
        joined->height = in_map(run->down.length, &run->down, part->height);
        joined->probabilities = alloc_array((size_t)joined->width * joined->height, sizeof(float));
        if (!joined->probabilities)
            return FAIL_MEMORY(error);
    }
    if (part->width != run->map_width || part->height != run->map_height)
        return FAIL(error, OCRPREP_BAD_DATA, "the detector gave maps of different sizes for inputs of one size");
    int left = in_map(column * run->across.stride, &run->across, part->width);
    int top = in_map(row * run->down.stride, &run->down, part->height);
    int first = in_map(share_start(&run->across, column), &run->across, part->width);
    int end = in_map(share_start(&run->across, column + 1), &run->across, part->width);
    int bottom = in_map(share_start(&run->down, row + 1), &run->down, part->height);
    for (int y = in_map(share_start(&run->down, row), &run->down, part->height); y < bottom; y++)
        memcpy(joined->probabilities + (size_t)y * joined->width + first,
               part->probabilities + (size_t)(y - top) * part->width + (first - left), (end - first) * sizeof(float));
    return OCRPREP_OK;
}

ocrprep_status run_in_tiles(ocrprep_view image, tile_size fixed, tile_function *run, void *context, ocrprep_maps *maps,
                            ocrprep_error *error)
{
    tiled_run tiles = {plan_side(image.width, fixed.width), plan_side(image.height, fixed.height),
                       .joined = &maps->text};
    ocrprep_image *tile;
    TRY(ocrprep_image_new(tiles.across.side, tiles.down.side, image.channels, &tile, error));
    ocrprep_status status = OCRPREP_OK;
    for (int row = 0; row < tiles.down.count; row++) {
        for (int column = 0; column < tiles.across.count && status == OCRPREP_OK; column++) {
            score_plane part = {0};
            cut_tile(image, column * tiles.across.stride, row * tiles.down.stride, tile);
            status = run(context, ocrprep_image_view(tile), &part, error);
            if (status == OCRPREP_OK)
                status = paste(&tiles, column, row, &part, error);
            free(part.probabilities);
        }
    }
    ocrprep_image_free(tile);
    TRY(status);
    maps->to_page.x_scale *= (double)tiles.across.side / tiles.map_width;
    maps->to_page.y_scale *= (double)tiles.down.side / tiles.map_height;
    return OCRPREP_OK;
}
