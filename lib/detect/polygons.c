#include "detect/polygons.h"

#include "core/memory.h"
#include "core/page.h"
#include "geometry/hull.h"
#include "geometry/quad.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

ocrprep_status polygons_add(ocrprep_polygons *polygons, const ocrprep_point *points, size_t count, ocrprep_error *error)
{
    text_shape *shape = LIST_ADD(polygons);
    if (!shape)
        return FAIL_MEMORY(error);
    shape->text.score = NAN;
    return polygon_set(&shape->outline, points, count, error);
}

ocrprep_status contour_corners(const polygon *contour, ocrprep_point corners[4], ocrprep_error *error)
{
    if (contour->count == 4 && quad_is_convex(contour->items)) {
        memcpy(corners, contour->items, 4 * sizeof *corners);
    } else {
        rectangle box;
        TRY(min_area_rectangle(contour->items, contour->count, &box, error));
        for (int i = 0; i < 4; i++)
            corners[i] = (ocrprep_point){rintf(box.corners[i].x), rintf(box.corners[i].y)};
    }
    quad_order_by_x(corners);
    return OCRPREP_OK;
}

ocrprep_status polygons_pass_warnings(const ocrprep_polygons *polygons, ocrprep_page *page, ocrprep_error *error)
{
    for (size_t i = 0; i < polygons->warnings.count; i++)
        TRY(text_list_add(&page->warnings, polygons->warnings.items[i], error));
    return OCRPREP_OK;
}

void text_shape_free(text_shape *shape)
{
    polygon_free(&shape->outline);
    polygon_free(&shape->text.band);
}

void polygons_drop_empty(ocrprep_polygons *polygons)
{
    size_t kept = 0;
    for (size_t i = 0; i < polygons->count; i++) {
        if (polygons->items[i].outline.count > 0)
            polygons->items[kept++] = polygons->items[i];
        else
            text_shape_free(&polygons->items[i]);
    }
    polygons->count = kept;
}

size_t ocrprep_polygons_count(const ocrprep_polygons *polygons)
{
    return polygons->count;
}

const ocrprep_point *ocrprep_polygons_points(const ocrprep_polygons *polygons, size_t index, size_t *count)
{
    bool exists = index < polygons->count;
    *count = exists ? polygons->items[index].outline.count : 0;
    return exists ? polygons->items[index].outline.items : NULL;
}

float ocrprep_polygons_score(const ocrprep_polygons *polygons, size_t index)
{
    return index < polygons->count ? polygons->items[index].text.score : NAN;
}

void ocrprep_polygons_free(ocrprep_polygons *polygons)
{
    if (!polygons)
        return;
    for (size_t i = 0; i < polygons->count; i++)
        text_shape_free(&polygons->items[i]);
    text_list_free(&polygons->warnings);
    free(polygons->items);
    free(polygons);
}
