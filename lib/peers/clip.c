/* The stage that takes shapes from the score map to the page. */
#include "peers/shapes.h"

#include "core/memory.h"
#include "engine/engine.h"
#include "geometry/measure.h"
#include "geometry/quad.h"

#include <math.h>

#define STRAIGHT_DRIFT 0.15 /* how far a straight box's sides may stray from the page's axes, in its own heights */
#define PADDLE_LEAST_SIDE 4 /* page pixels */

/* A peer rounds the result, so its way of multiplying decides which way a half goes. */
static float to_page(clip_rule rule, float value, double scale, double offset, int map_side)
{
    if (rule == CLIP_KEEP || rule == CLIP_EDGE)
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

static void clamp_points(polygon *points, int right, int bottom)
{
    for (size_t i = 0; i < points->count; i++) {
        points->items[i].x = CLAMP(points->items[i].x, 0, (float)right);
        points->items[i].y = CLAMP(points->items[i].y, 0, (float)bottom);
    }
}

void clip_if_straight(ocrprep_point quad[4], int width, int height)
{
    double thickness = fmin(point_distance(quad[0], quad[1]), point_distance(quad[1], quad[2]));
    for (int i = 0; i < 4; i++) {
        ocrprep_point from = quad[i], to = quad[(i + 1) % 4];
        if (fminf(fabsf(to.x - from.x), fabsf(to.y - from.y)) > STRAIGHT_DRIFT * thickness)
            return;
    }
    clamp_points(&(polygon){quad, 4}, width, height);
}

static bool keep_shape(text_shape *shape, int width, int height)
{
    polygon *outline = &shape->outline;
    bounds box = polygon_bounds(outline->items, outline->count);
    if (box.left >= 0 && box.top >= 0 && box.right <= width && box.bottom <= height)
        return true;
    const ocrprep_point page[4] = {{0, 0}, {width, 0}, {width, height}, {0, height}};
    if (polygon_overlap(outline->items, outline->count, page, 4) < 1)
        return false;
    if (outline->count == 4 && shape->band.count == 0)
        clip_if_straight(outline->items, width, height);
    return true;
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
    if (rule == CLIP_KEEP)
        return keep_shape(shape, width, height);
    polygon *outline = &shape->outline;
    int inset = rule == CLIP_CLAMP;
    clamp_points(outline, width - inset, height - inset);
    if (fit_gives_outlines(settings->fit))
        outline->count = polygon_drop_repeats(outline->items, outline->count);
    else if (rule == CLIP_PADDLEOCR || rule == CLIP_RAPIDOCR)
        return outline->count == 4 && keep_paddle_quad(rule, outline, width, height);
    return polygon_area(outline->items, outline->count) > 0;
}

void resize_and_clip(const shape_settings *settings, const ocrprep_maps *maps, ocrprep_polygons *polygons)
{
    const page_mapping *mapping = &maps->to_page;
    polygons->x_step = mapping->x_scale;
    polygons->y_step = mapping->y_scale;
    for (size_t i = 0; i < polygons->count; i++) {
        text_shape *shape = &polygons->items[i];
        resize_points(settings->clip, maps, &shape->outline);
        resize_points(CLIP_KEEP, maps, &shape->band);
        shape->height *= sqrt(mapping->x_scale * mapping->y_scale);
        if (!clip_shape(settings, shape, mapping->page_width, mapping->page_height))
            shape->outline.count = 0;
    }
    polygons_drop_empty(polygons);
}

ocrprep_status ocrprep_resize_and_clip(const ocrprep_engine *engine, const ocrprep_maps *maps,
                                       ocrprep_polygons *polygons, ocrprep_error *error)
{
    (void)error;
    resize_and_clip(&engine->settings->shape, maps, polygons);
    return OCRPREP_OK;
}
