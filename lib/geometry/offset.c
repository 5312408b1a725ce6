#include "geometry/offset.h"

#include "core/error.h"
#include "core/memory.h"
#include "geometry/measure.h"
#include "geometry/outer_boundary.h"

#include <math.h>

#define ARC_TOLERANCE 0.25 /* pixels by which a chord may fall short of its arc */

typedef struct vector {
    double x, y;
} vector;

typedef struct offsetter {
    double distance;
    double steps_per_radian;
    vector step; /* the cosine and sine of one step round an arc */
    polygon *path;
} offsetter;

static ocrprep_status whole_clockwise(const ocrprep_point *points, size_t count, double distance, polygon *shape,
                                      ocrprep_error *error)
{
    for (size_t i = 0; i < count; i++) {
        ocrprep_point point = {truncf(points[i].x), truncf(points[i].y)};
        if (!(fabsf(point.x) + distance < OFFSET_LIMIT && fabsf(point.y) + distance < OFFSET_LIMIT))
            return FAIL(error, OCRPREP_TOO_LARGE, "a polygon would grow past the limit of %d pixels", OFFSET_LIMIT);
        TRY(polygon_add(shape, point, error));
    }
    shape->count = polygon_drop_repeats(shape->items, shape->count);
    if (polygon_signed_area(shape->items, shape->count) < 0)
        polygon_reverse(shape->items, shape->count);
    return OCRPREP_OK;
}

static vector outward_normal(ocrprep_point from, ocrprep_point to)
{
    double inverse = 1 / point_distance(from, to);
    return (vector){((double)to.y - from.y) * inverse, ((double)from.x - to.x) * inverse};
}

static float round_away(double value)
{
    return (float)(int)(value < 0 ? value - 0.5 : value + 0.5);
}

static ocrprep_status emit(const offsetter *job, ocrprep_point corner, vector normal, ocrprep_error *error)
{
    ocrprep_point point = {round_away(corner.x + normal.x * job->distance),
                           round_away(corner.y + normal.y * job->distance)};
    return polygon_add(job->path, point, error);
}

/* Turns *normal to `next` round the corner, unless the two are less than a pixel apart. */
static ocrprep_status join(const offsetter *job, ocrprep_point corner, vector *normal, vector next,
                           ocrprep_error *error)
{
    vector arm = *normal;
    double sine = arm.x * next.y - next.x * arm.y, cosine = arm.x * next.x + arm.y * next.y;
    TRY(emit(job, corner, arm, error));
    if (fabs(sine * job->distance) < 1 && cosine > 0)
        return OCRPREP_OK;
    if (sine < 0) {
        TRY(polygon_add(job->path, corner, error));
    } else {
        int steps = (int)round_away(job->steps_per_radian * fabs(atan2(sine, cosine)));
        for (int i = 1; i < steps; i++) {
            arm = (vector){arm.x * job->step.x - job->step.y * arm.y, arm.x * job->step.y + arm.y * job->step.x};
            TRY(emit(job, corner, arm, error));
        }
    }
    *normal = next;
    return emit(job, corner, next, error);
}

static ocrprep_status add_joins(const polygon *shape, double distance, polygon *path, ocrprep_error *error)
{
    if (distance < 1e-20)
        return polygon_set(path, shape->items, shape->count, error);
    double steps = MIN(M_PI / acos(1 - MIN(ARC_TOLERANCE, distance * ARC_TOLERANCE) / distance), distance * M_PI);
    offsetter job = {distance, steps / (2 * M_PI), {cos(2 * M_PI / steps), sin(2 * M_PI / steps)}, path};
    const ocrprep_point *corners = shape->items;
    vector normal = outward_normal(corners[shape->count - 1], corners[0]);
    for (size_t i = 0; i < shape->count; i++)
        TRY(join(&job, corners[i], &normal, outward_normal(corners[i], corners[(i + 1) % shape->count]), error));
    return OCRPREP_OK;
}

ocrprep_status polygon_offset_path(const ocrprep_point *points, size_t count, double distance, polygon *path,
                                   ocrprep_error *error)
{
    polygon shape = {0};
    ocrprep_status status = whole_clockwise(points, count, distance, &shape, error);
    path->count = 0;
    if (status == OCRPREP_OK && count >= 3 && shape.count >= 3)
        status = add_joins(&shape, distance, path, error);
    polygon_free(&shape);
    return status;
}

ocrprep_status polygon_offset(const ocrprep_point *points, size_t count, double distance, polygon *grown,
                              ocrprep_error *error)
{
    TRY(polygon_offset_path(points, count, distance, grown, error));
    return keep_outer_boundary(grown, error);
}
