#include "peers/dilate.h"

#include "core/error.h"
#include "geometry/fill.h"
#include "geometry/hull.h"
#include "geometry/measure.h"
#include "geometry/offset.h"
#include "geometry/quad.h"
#include "geometry/simplify.h"

#define SIMPLIFY_SHARE 0.002 /* PaddleOCR's tolerance, as a share of the perimeter */
#define ROUNDING 1e-4        /* pixels by which a rectangle's side may fall short of its true length */
#define LEAST_GROWTH 2       /* pixels of thickness that PaddleOCR asks of a grown shape, beyond the least before */

typedef struct dilation {
    const shape_settings *settings;
    const score_plane *plane;
    span_list pixels;
    polygon path;
} dilation;

/* Replaces a contour with its grown shape, or with no points to drop it. */
typedef ocrprep_status fit_function(dilation *job, text_shape *shape, ocrprep_error *error);

static ocrprep_status drop(text_shape *shape)
{
    shape->outline.count = 0;
    return OCRPREP_OK;
}

/* Scores the shape by the pixels under these points, and drops it if that is too low. */
static ocrprep_status score(dilation *job, const ocrprep_point *points, size_t count, text_shape *shape,
                            ocrprep_error *error)
{
    TRY(polygon_fill(points, count, job->plane->width, job->plane->height, &job->pixels, error));
    double mean = score_plane_mean(job->plane, &job->pixels);
    shape->text.score = mean;
    return mean >= job->settings->min_score ? OCRPREP_OK : drop(shape);
}

static double growth(const dilation *job, const ocrprep_point *points, size_t count)
{
    double perimeter = polygon_perimeter(points, count);
    return perimeter > 0 ? polygon_area(points, count) * job->settings->expand / perimeter : 0;
}

static ocrprep_status score_and_grow_outline(dilation *job, text_shape *shape, ocrprep_error *error)
{
    polygon *outline = &shape->outline;
    TRY(score(job, outline->items, outline->count, shape, error));
    if (job->settings->expand == 0)
        return OCRPREP_OK;
    return polygon_offset(outline->items, outline->count, growth(job, outline->items, outline->count), outline, error);
}

/* Makes the shape the rectangle around a grown quad, unless that is thinner than `least`. */
static ocrprep_status grow_quad(dilation *job, const ocrprep_point quad[4], double distance, double least,
                                text_shape *shape, ocrprep_error *error)
{
    rectangle box;
    TRY(polygon_offset_path(quad, 4, distance, &job->path, error));
    TRY(min_area_rectangle(job->path.items, job->path.count, &box, error));
    if (job->path.count == 0 || box.thickness < least)
        return drop(shape);
    quad_order_by_x(box.corners);
    return polygon_set(&shape->outline, box.corners, 4, error);
}

static ocrprep_status fit_contour(dilation *job, text_shape *shape, ocrprep_error *error)
{
    const polygon *contour = &shape->outline;
    rectangle box;
    TRY(min_area_rectangle(contour->items, contour->count, &box, error));
    if (polygon_area(contour->items, contour->count) == 0 || box.thickness + ROUNDING < job->settings->min_thickness)
        return drop(shape);
    return score_and_grow_outline(job, shape, error);
}

static ocrprep_status fit_min_area(dilation *job, text_shape *shape, ocrprep_error *error)
{
    const polygon *contour = &shape->outline;
    rectangle box;
    TRY(min_area_rectangle(contour->items, contour->count, &box, error));
    if (box.thickness < job->settings->min_thickness)
        return drop(shape);
    quad_order_by_x(box.corners);
    if (job->settings->score_mode == SCORE_FAST)
        TRY(score(job, box.corners, 4, shape, error));
    else
        TRY(score(job, contour->items, contour->count, shape, error));
    if (contour->count == 0)
        return OCRPREP_OK;
    double least = (double)job->settings->min_thickness + LEAST_GROWTH;
    return grow_quad(job, box.corners, growth(job, box.corners, 4), least, shape, error);
}

static ocrprep_status fit_polygon(dilation *job, text_shape *shape, ocrprep_error *error)
{
    polygon *outline = &shape->outline;
    TRY(polygon_simplify(outline, SIMPLIFY_SHARE * polygon_perimeter(outline->items, outline->count), error));
    if (outline->count < 4)
        return drop(shape);
    TRY(score_and_grow_outline(job, shape, error));
    rectangle box;
    TRY(min_area_rectangle(outline->items, outline->count, &box, error));
    return box.thickness < (double)job->settings->min_thickness + LEAST_GROWTH ? drop(shape) : OCRPREP_OK;
}

/* The upright box round the pixels that the points name. */
static void pixel_box(const polygon *points, ocrprep_point quad[4])
{
    bounds box = polygon_bounds(points->items, points->count);
    quad[0] = (ocrprep_point){box.left, box.top};
    quad[1] = (ocrprep_point){box.right + 1, box.top};
    quad[2] = (ocrprep_point){box.right + 1, box.bottom + 1};
    quad[3] = (ocrprep_point){box.left, box.bottom + 1};
}

static ocrprep_status fit_doctr(dilation *job, text_shape *shape, ocrprep_error *error)
{
    const polygon *contour = &shape->outline;
    ocrprep_point quad[4];
    pixel_box(contour, quad);
    if (quad[2].x - quad[0].x < job->settings->min_thickness || quad[2].y - quad[0].y < job->settings->min_thickness)
        return drop(shape);
    bool rotated = job->settings->fit == FIT_DOCTR_ROTATED;
    TRY(score(job, rotated ? contour->items : quad, rotated ? contour->count : 4, shape, error));
    if (contour->count == 0)
        return OCRPREP_OK;
    if (rotated) {
        rectangle box;
        TRY(min_area_rectangle(contour->items, contour->count, &box, error));
        double area = (box.length + 1.0) * (box.thickness + 1.0), perimeter = 2.0 * (box.length + box.thickness) + 2;
        return grow_quad(job, box.corners, area * job->settings->expand / perimeter, 0, shape, error);
    }
    TRY(polygon_offset_path(quad, 4, growth(job, quad, 4), &job->path, error));
    pixel_box(&job->path, quad);
    return polygon_set(&shape->outline, quad, 4, error);
}

static fit_function *const fits[] = {
    [FIT_CONTOUR] = fit_contour, [FIT_MIN_AREA] = fit_min_area,   [FIT_POLYGON] = fit_polygon,
    [FIT_DOCTR] = fit_doctr,     [FIT_DOCTR_ROTATED] = fit_doctr,
};

ocrprep_status dilate_like_peer(const shape_settings *settings, const score_plane *plane, ocrprep_polygons *polygons,
                                ocrprep_error *error)
{
    dilation job = {settings, plane};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < polygons->count && status == OCRPREP_OK; i++) {
        text_shape *shape = &polygons->items[i];
        bool small =
            settings->min_area > 0 && polygon_area(shape->outline.items, shape->outline.count) < settings->min_area;
        status = small ? drop(shape) : fits[settings->fit](&job, shape, error);
    }
    polygons_drop_empty(polygons);
    spans_free(&job.pixels);
    polygon_free(&job.path);
    return status;
}
