#include "labels/texts/ink_map.h"

#include <math.h>

#include "core/memory.h"

#define CELLS_ACROSS 48 /* at most, over the box's height */
#define MOST_CELLS 4e6
#define LEAST_CONTRAST 24
/* A run of ink that is this many box heights long is no part of a letter. An em dash is shorter than the first.
 * Nor is a run across the whole map of a short box. */
#define LEVEL_RULE 2.5F
#define UPRIGHT_RULE 1.5F

enum { PAPER, INK, RULE };

/* -1 off the image. */
static int grey_at(ocrprep_view image, ocrprep_point point)
{
    if (!(point.x >= 0 && point.y >= 0 && point.x < image.width && point.y < image.height))
        return -1;
    const uint8_t *pixel = view_row(image, (int)point.y) + (size_t)point.x * image.channels;
    return image.channels < 3 ? pixel[0] : (pixel[0] + 2 * pixel[1] + pixel[2]) / 4;
}

bool has_ink(ocrprep_view image, const oriented_box *box)
{
    enum { MOST_STEPS = 64 };
    oriented_box around = box_grown(box, 1, 1);
    float step = fmaxf(1, fmaxf(around.length, around.height) / MOST_STEPS);
    int darkest = 255, lightest = 0;
    for (int y = 0; y <= around.height / step; y++) {
        for (int x = 0; x <= around.length / step; x++) {
            int grey = grey_at(image, box_to_page(&around, x * step - around.length / 2, y * step - around.height / 2));
            darkest = grey < 0 ? darkest : MIN(darkest, grey);
            lightest = MAX(lightest, grey);
            if (lightest - darkest >= LEAST_CONTRAST)
                return true;
        }
    }
    return false;
}

/* Otsu's split. Ink is the smaller part: the levels from *darkest to *lightest, which may be none. */
static void find_ink_levels(const size_t histogram[256], int *darkest, int *lightest)
{
    double count = 0, sum = 0, dark_count = 0, dark_sum = 0, best = 0;
    for (int level = 0; level < 256; level++) {
        count += histogram[level];
        sum += (double)level * histogram[level];
    }
    *darkest = 256;
    *lightest = -1;
    for (int level = 0; level < 255; level++) {
        dark_count += histogram[level];
        dark_sum += (double)level * histogram[level];
        if (dark_count == 0 || dark_count == count)
            continue;
        double contrast = (sum - dark_sum) / (count - dark_count) - dark_sum / dark_count;
        double spread = dark_count * (count - dark_count) * contrast * contrast;
        if (spread > best && contrast >= LEAST_CONTRAST) {
            best = spread;
            *darkest = 2 * dark_count <= count ? 0 : level + 1;
            *lightest = 2 * dark_count <= count ? level : 255;
        }
    }
}

static void mark_long_runs(uint8_t *cells, int count, size_t stride, float shortest)
{
    for (int end = 0, start = 0; end <= count; end++) {
        if (end < count && cells[end * stride] != PAPER)
            continue;
        for (int i = start; end - start >= shortest && i < end; i++)
            cells[i * stride] = RULE;
        start = end + 1;
    }
}

static void erase_rules(ink_map *map)
{
    float across = map->frame.height / map->step;
    for (int y = 0; y < map->height; y++)
        mark_long_runs(map->cells + (size_t)y * map->width, map->width, 1, fminf(LEVEL_RULE * across, map->width));
    for (int x = 0; x < map->width; x++)
        mark_long_runs(map->cells + x, map->height, map->width, UPRIGHT_RULE * across);
    for (size_t i = 0; i < (size_t)map->width * map->height; i++)
        map->cells[i] = map->cells[i] == INK;
}

ocrprep_status ink_map_make(ocrprep_view image, const oriented_box *box, float border, ink_map *map,
                            ocrprep_error *error)
{
    float length = box->length + 2 * border, height = box->height + 2 * border;
    float step = fmaxf(fmaxf(1, fminf(box->height, box->length) / CELLS_ACROSS), sqrt(length * height / MOST_CELLS));
    *map = (ink_map){*box, -length / 2, -height / 2, step, 1 + (int)(length / step), 1 + (int)(height / step)};
    map->cells = alloc_zeroed(map->width, map->height);
    if (!map->cells)
        return FAIL_MEMORY(error);

    size_t histogram[256] = {0};
    int darkest, lightest, edge = border / step;
    for (int y = edge; y < map->height - edge; y++) {
        for (int x = edge; x < map->width - edge; x++) {
            ocrprep_point place = ink_map_place(map, x, y);
            int grey = grey_at(image, box_to_page(box, place.x, place.y));
            histogram[MAX(grey, 0)] += grey >= 0;
        }
    }
    find_ink_levels(histogram, &darkest, &lightest);
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            ocrprep_point place = ink_map_place(map, x, y);
            int grey = grey_at(image, box_to_page(box, place.x, place.y));
            map->cells[(size_t)y * map->width + x] = grey >= darkest && grey <= lightest;
        }
    }
    erase_rules(map);
    return OCRPREP_OK;
}
