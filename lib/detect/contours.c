#include "detect/contours.h"

#include "core/memory.h"
#include "geometry/contours.h"

#include <stdio.h>

static ocrprep_status add_contour(void *polygons, const ocrprep_point *points, size_t count, ocrprep_error *error)
{
    return polygons_add(polygons, points, count, error);
}

static void reverse_shapes(ocrprep_polygons *polygons)
{
    for (size_t front = 0, back = polygons->count; front + 1 < back; front++, back--) {
        text_shape held = polygons->items[front];
        polygons->items[front] = polygons->items[back - 1];
        polygons->items[back - 1] = held;
    }
}

static ocrprep_status keep_first(ocrprep_polygons *polygons, size_t limit, ocrprep_error *error)
{
    char warning[160];
    snprintf(warning, sizeof warning,
             "%zu of %zu contours, at the top of the page, were dropped by --max-candidates %zu",
             polygons->count - limit, polygons->count, limit);
    while (polygons->count > limit)
        text_shape_free(&polygons->items[--polygons->count]);
    return text_list_add(&polygons->warnings, warning, error);
}

ocrprep_status find_mask_contours(const contour_options *options, const span_list *mask, ocrprep_polygons **polygons,
                                  ocrprep_error *error)
{
    *polygons = NULL;
    ocrprep_polygons *found = alloc_zeroed(1, sizeof *found);
    if (!found)
        return FAIL_MEMORY(error);
    ocrprep_status status =
        contours_trace(mask, options->holes ? CONTOURS_ALL : CONTOURS_OUTERMOST, add_contour, found, error);
    reverse_shapes(found);
    if (status == OCRPREP_OK && options->max_candidates > 0 && found->count > (size_t)options->max_candidates)
        status = keep_first(found, options->max_candidates, error);
    if (status == OCRPREP_OK)
        *polygons = found;
    else
        ocrprep_polygons_free(found);
    return status;
}

ocrprep_status find_contours(const contour_options *options, const score_plane *plane, ocrprep_polygons **polygons,
                             ocrprep_error *error)
{
    *polygons = NULL;
    span_list mask = {0};
    ocrprep_status status = score_plane_spans(plane, options->threshold, &mask, error);
    if (status == OCRPREP_OK && options->morphology == MASK_DILATE)
        status = spans_dilate(&mask, 0, 1, plane->width, plane->height, error);
    if (status == OCRPREP_OK && options->morphology == MASK_OPEN)
        status = spans_open(&mask, plane->width, plane->height, error);
    if (status == OCRPREP_OK)
        status = find_mask_contours(options, &mask, polygons, error);
    spans_free(&mask);
    return status;
}
