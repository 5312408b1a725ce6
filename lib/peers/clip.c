#include "peers/clip.h"

#include "core/memory.h"
#include "detect/clip.h"
#include "geometry/measure.h"
#include "geometry/quad.h"

#include <math.h>

#define PADDLE_LEAST_SIDE 4 /* page pixels */

/* A peer rounds the result, so its way of multiplying decides which way a half goes. */
static float to_page(clip_rule rule, float value, double scale, double offset, int map_side)
{
    if (rule == CLIP_EDGE)
        return value * scale + offset;
    if (rule == CLIP_CLAMP)
        return rintf(value * (float)scale + (float)offset);
    return rintf(value / (float)map_side * (float)(scale * map_side) + (float)offset);
}

static void resize_points(clip_rule rule, const ocrprep_maps *maps, polygon *points)
{
    const page_mapping *mapping = &maps->to_page;
    for (size_t i = 0; i < points->count; i++) {
        ocrprep_point *point = &points->items[i];
        point->x = to_page(rule, point->x, mapping->x_scale, mapping->x_offset, maps->text.width);
        point->y = to_page(rule, point->y, mapping->y_scale, mapping->y_offset, maps->text.height);
    }
}

static bool keep_paddle_quad(clip_rule rule, polygon *quad, int width, int height)
{
    (rule == CLIP_RAPIDOCR ? quad_order_by_x : quad_order_by_diagonal)(quad->items);
    clamp_points(quad, width - 1, height - 1);
    return point_distance(quad->items[0], quad->items[1]) >= PADDLE_LEAST_SIDE &&
           point_distance(quad->items[0], quad->items[3]) >= PADDLE_LEAST_SIDE;
}

/* False if the shape is to be dropped. */
static bool clip_shape(const shape_settings *settings, text_shape *shape, int width, int height)
{
    clip_rule rule = settings->clip;
    polygon *outline = &shape->outline;
    int inset = rule == CLIP_CLAMP;
    clamp_points(outline, width - inset, height - inset);
    if (fit_gives_outlines(settings->fit))
        outline->count = polygon_drop_repeats(outline->items, outline->count);
    else if (rule == CLIP_PADDLEOCR || rule == CLIP_RAPIDOCR)
        return outline->count == 4 && keep_paddle_quad(rule, outline, width, height);
    return polygon_area(outline->items, outline->count) > 0;
}

void clip_like_peer(const shape_settings *settings, const ocrprep_maps *maps, ocrprep_polygons *polygons)
{
    if (settings->clip == CLIP_KEEP) {
        clip_to_page(maps, polygons);
        return;
    }
    const page_mapping *mapping = &maps->to_page;
    polygons->x_step = mapping->x_scale;
    polygons->y_step = mapping->y_scale;
    for (size_t i = 0; i < polygons->count; i++) {
        text_shape *shape = &polygons->items[i];
        resize_points(settings->clip, maps, &shape->outline);
        if (!clip_shape(settings, shape, mapping->page_width, mapping->page_height))
            shape->outline.count = 0;
    }
    polygons_drop_empty(polygons);
}
