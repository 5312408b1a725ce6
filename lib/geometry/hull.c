#include "geometry/hull.h"

#include "core/error.h"
#include "core/memory.h"
#include "geometry/measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_points(const void *first, const void *second)
{
    const ocrprep_point *a = first, *b = second;
    if (a->x != b->x)
        return a->x < b->x ? -1 : 1;
    return (a->y > b->y) - (a->y < b->y);
}

/* Adds a point to a chain, first removing those past `keep` that would not turn clockwise. Returns the new count. */
static size_t extend_chain(ocrprep_point *chain, size_t count, size_t keep, ocrprep_point point)
{
    while (count > keep && point_turn(chain[count - 2], chain[count - 1], point) <= 0)
        count--;
    chain[count] = point;
    return count + 1;
}

/* Andrew's monotone chain. */
ocrprep_status convex_hull(const ocrprep_point *points, size_t count, polygon *hull, ocrprep_error *error)
{
    if (count < 2)
        return polygon_set(hull, points, count, error);
    if (!array_reserve(&hull->items, &hull->capacity, 3 * count, sizeof *points))
        return FAIL_MEMORY(error);
    ocrprep_point *chain = hull->items, *sorted = hull->items + 2 * count;
    memcpy(sorted, points, count * sizeof *points);
    qsort(sorted, count, sizeof *sorted, compare_points);

    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size = extend_chain(chain, size, 1, sorted[i]);
    size_t top = size;
    for (size_t i = count - 1; i-- > 0;)
        size = extend_chain(chain, size, top, sorted[i]);
    hull->count = point_equal(chain[0], chain[1]) ? 1 : size - 1;
    return OCRPREP_OK;
}

/* The rest rounds as OpenCV's minAreaRect and boxPoints do, operation by operation, in floats. The peers truncate the
 * corners, so a 416 that OpenCV gives as 415.99997 moves their box by a pixel; exact corners would miss 4% of them. */

enum { TOP, RIGHT, BOTTOM, LEFT, JAWS };

/* Four jaws at right angles, each touching the hull. They start level, and end a quarter turn clockwise. */
typedef struct calipers {
    size_t touching[JAWS];
    ocrprep_point along; /* the top jaw's unit vector */
    float width, height;
} calipers;

static size_t after(const polygon *hull, size_t index)
{
    return index + 1 == hull->count ? 0 : index + 1;
}

static calipers level_calipers(const polygon *hull)
{
    const ocrprep_point *points = hull->items;
    size_t at = 0;
    for (size_t i = 1; i < hull->count; i++)
        if (points[i].y < points[at].y)
            at = i;
    at = after(hull, at); /* where OpenCV's hull starts, which settles ties */
    calipers jaws = {{at, at, at, at}};
    size_t *touching = jaws.touching;
    for (size_t i = 1; i < hull->count; i++) {
        at = after(hull, at);
        touching[TOP] = points[at].y < points[touching[TOP]].y ? at : touching[TOP];
        touching[RIGHT] = points[at].x > points[touching[RIGHT]].x ? at : touching[RIGHT];
        touching[BOTTOM] = points[at].y > points[touching[BOTTOM]].y ? at : touching[BOTTOM];
        touching[LEFT] = points[at].x < points[touching[LEFT]].x ? at : touching[LEFT];
    }
    return jaws;
}

static ocrprep_point difference(const polygon *hull, size_t to, size_t from)
{
    return (ocrprep_point){hull->items[to].x - hull->items[from].x, hull->items[to].y - hull->items[from].y};
}

/* Turns the calipers until a jaw lies along its next edge. */
static void turn_calipers(const polygon *hull, calipers *jaws)
{
    const ocrprep_point origin = {0, 0};
    ocrprep_point nearest = origin;
    int chosen = TOP;
    for (int jaw = TOP; jaw < JAWS; jaw++) {
        ocrprep_point edge = difference(hull, after(hull, jaws->touching[jaw]), jaws->touching[jaw]);
        for (int quarter = TOP; quarter < jaw; quarter++) /* to where the top jaw would point */
            edge = (ocrprep_point){edge.y, -edge.x};
        if (jaw == TOP || point_turn(origin, edge, nearest) > 0) {
            nearest = edge;
            chosen = jaw;
        }
    }
    jaws->touching[chosen] = after(hull, jaws->touching[chosen]);
    float inverse = (float)(1 / point_distance(origin, nearest));
    ocrprep_point along = jaws->along = (ocrprep_point){nearest.x * inverse, nearest.y * inverse};
    ocrprep_point across = difference(hull, jaws->touching[RIGHT], jaws->touching[LEFT]);
    ocrprep_point down = difference(hull, jaws->touching[BOTTOM], jaws->touching[TOP]);
    jaws->width = across.x * along.x + across.y * along.y;
    jaws->height = down.y * along.x - down.x * along.y;
}

static rectangle rectangle_round(ocrprep_point centre, float width, float height, float degrees)
{
    float c = (float)cos(degrees * M_PI / 180) / 2, s = (float)sin(degrees * M_PI / 180) / 2;
    rectangle box = {.length = MAX(width, height), .thickness = MIN(width, height)};
    for (int i = 0; i < 4; i++) {
        float u = i < 2 ? -width : width, v = i == 1 || i == 2 ? -height : height;
        box.corners[i] = (ocrprep_point){centre.x - s * v + c * u, centre.y + c * v + s * u};
    }
    return box;
}

static rectangle calipers_rectangle(const polygon *hull, calipers jaws)
{
    float c = jaws.along.x, s = jaws.along.y, inverse = 1 / (c * c + s * s);
    ocrprep_point on_left = hull->items[jaws.touching[LEFT]], on_top = hull->items[jaws.touching[TOP]];
    float left = c * on_left.x + s * on_left.y, top = c * on_top.y - s * on_top.x;
    ocrprep_point across = {c * jaws.width, s * jaws.width}, down = {-s * jaws.height, c * jaws.height},
                  origin = {0, 0};
    ocrprep_point centre = {(left * c - top * s) * inverse + (across.x + down.x) / 2,
                            (top * c + left * s) * inverse + (across.y + down.y) / 2};
    float width = point_distance(origin, across), height = point_distance(origin, down);
    if (across.x == 0)
        return rectangle_round(centre, width, height, -90);
    return rectangle_round(centre, height, width, -atan2((double)across.x, (double)across.y) * 180 / M_PI);
}

static rectangle hull_rectangle(const polygon *hull)
{
    if (hull->count < 3) {
        ocrprep_point first = hull->items[0], last = hull->items[hull->count - 1];
        return (rectangle){{first, last, last, first}, point_distance(first, last), 0};
    }
    calipers jaws = level_calipers(hull), best = jaws;
    for (size_t i = 0; i < hull->count; i++) {
        turn_calipers(hull, &jaws);
        if (i == 0 || jaws.width * jaws.height <= best.width * best.height)
            best = jaws;
    }
    return calipers_rectangle(hull, best);
}

ocrprep_status min_area_rectangle(const ocrprep_point *points, size_t count, rectangle *box, ocrprep_error *error)
{
    polygon hull = {0};
    ocrprep_status status = convex_hull(points, count, &hull, error);
    *box = status == OCRPREP_OK && hull.count > 0 ? hull_rectangle(&hull) : (rectangle){0};
    polygon_free(&hull);
    return status;
}
