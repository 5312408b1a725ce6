#include "geometry/simplify.h"

#include "core/error.h"
#include "core/memory.h"
#include "geometry/measure.h"

#include <stdlib.h>

static double squared_distance(ocrprep_point a, ocrprep_point b)
{
    double dx = (double)b.x - a.x, dy = (double)b.y - a.y;
    return dx * dx + dy * dy;
}

/* Positive where the path a, b, c turns by less than a right angle. */
static double onward(ocrprep_point a, ocrprep_point b, ocrprep_point c)
{
    return ((double)b.x - a.x) * ((double)c.x - b.x) + ((double)b.y - a.y) * ((double)c.y - b.y);
}

static double squared_distance_to_segment(ocrprep_point point, ocrprep_point from, ocrprep_point to)
{
    if (onward(point, from, to) >= 0)
        return squared_distance(point, from);
    if (onward(from, to, point) > 0)
        return squared_distance(point, to);
    double turn = point_turn(from, to, point);
    return turn * turn / squared_distance(from, to);
}

/* The point after `from` and before `to` that is furthest from the segment between them; `to` if none is further than
 * the root of `least`. Indexes wrap round. */
static size_t furthest(const polygon *shape, size_t from, size_t to, double least)
{
    size_t count = shape->count, best = to;
    for (size_t i = from + 1; i < to; i++) {
        double distance =
            squared_distance_to_segment(shape->items[i % count], shape->items[from % count], shape->items[to % count]);
        if (distance > least) {
            least = distance;
            best = i;
        }
    }
    return best;
}

/* `ends` is room for a stack of the shape's count + 1 indexes. */
static ocrprep_status split(const polygon *shape, double squared_tolerance, size_t *ends, polygon *kept,
                            ocrprep_error *error)
{
    size_t count = shape->count, start = 0;
    for (int hop = 0; hop < 2; hop++) /* to one end of a long diagonal */
        start = furthest(shape, start, start + count, 0) % count;
    size_t depth = 0;
    ends[depth++] = start + count;
    while (depth > 0) {
        size_t end = ends[depth - 1], middle = furthest(shape, start, end, squared_tolerance);
        if (middle != end) {
            ends[depth++] = middle;
            continue;
        }
        TRY(polygon_add(kept, shape->items[start % count], error));
        start = ends[--depth];
    }
    return OCRPREP_OK;
}

/* Splitting can keep a point that its final neighbours make needless. This drops such points, but never two in a row,
 * nor one between neighbours that share a row or a column. */
static void drop_shallow_corners(polygon *shape, double squared_tolerance)
{
    ocrprep_point *points = shape->items, before = points[shape->count - 1];
    size_t count = shape->count, kept = 0;
    bool dropped = false;
    for (size_t i = 0; i < count; i++) {
        ocrprep_point point = points[i], after = points[(i + 1) % count];
        double turn = point_turn(before, after, point);
        dropped = !dropped && kept + count - i > 2 && before.x != after.x && before.y != after.y &&
                  turn * turn <= squared_tolerance / 2 * squared_distance(before, after) &&
                  onward(before, point, after) >= 0;
        if (!dropped)
            before = points[kept++] = point;
    }
    shape->count = kept;
}

ocrprep_status polygon_simplify(polygon *shape, double tolerance, ocrprep_error *error)
{
    if (shape->count < 2)
        return OCRPREP_OK;
    size_t *ends = alloc_array(shape->count + 1, sizeof *ends);
    if (!ends)
        return FAIL_MEMORY(error);
    polygon kept = {0};
    ocrprep_status status = split(shape, tolerance * tolerance, ends, &kept, error);
    if (status == OCRPREP_OK) {
        drop_shallow_corners(&kept, tolerance * tolerance);
        status = polygon_set(shape, kept.items, kept.count, error);
    }
    polygon_free(&kept);
    free(ends);
    return status;
}
