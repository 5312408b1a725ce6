#include "detect/clip.h"

#include <math.h>

#include "core/memory.h"
#include "geometry/measure.h"

#define STRAIGHT_DRIFT 0.15 /* how far a straight box's sides may stray from the page's axes, in its own heights */

void clamp_points(polygon *points, int right, int bottom)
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

/* False if the shape lies off the page. */
static bool clip_shape(text_shape *shape, int width, int height)
{
    polygon *outline = &shape->outline;
    bounds box = polygon_bounds(outline->items, outline->count);
    if (box.left >= 0 && box.top >= 0 && box.right <= width && box.bottom <= height)
        return true;
    const ocrprep_point page[4] = {{0, 0}, {width, 0}, {width, height}, {0, height}};
    if (polygon_overlap(outline->items, outline->count, page, 4) < 1)
        return false;
    if (outline->count == 4 && !is_curved(&shape->text))
        clip_if_straight(outline->items, width, height);
    return true;
}

static void resize_points(const ocrprep_maps *maps, polygon *points)
{
    for (size_t i = 0; i < points->count; i++)
        points->items[i] = ocrprep_maps_to_page(maps, points->items[i]);
}

void clip_to_page(const ocrprep_maps *maps, ocrprep_polygons *polygons)
{
    const page_mapping *to_page = &maps->to_page;
    polygons->x_step = to_page->x_scale;
    polygons->y_step = to_page->y_scale;
    for (size_t i = 0; i < polygons->count; i++) {
        text_shape *shape = &polygons->items[i];
        resize_points(maps, &shape->outline);
        resize_points(maps, &shape->text.band);
        shape->text.height *= sqrt(to_page->x_scale * to_page->y_scale);
        if (!clip_shape(shape, to_page->page_width, to_page->page_height))
            shape->outline.count = 0;
    }
    polygons_drop_empty(polygons);
}
