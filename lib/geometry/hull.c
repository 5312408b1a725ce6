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

/* A hull edge's frame. (dx, dy) is not normalised, so whole coordinates give exact products. */
typedef struct edge_frame {
    ocrprep_point origin;
    double dx, dy;
    double back, front, depth; /* the hull's reach along the edge and across it, times the edge's length */
} edge_frame;

static double reach(ocrprep_point origin, double dx, double dy, ocrprep_point point)
{
    return dx * ((double)point.x - origin.x) + dy * ((double)point.y - origin.y);
}

/* Moves *at round the hull to the point that reaches furthest along (dx, dy), and returns that reach. */
static double advance(const polygon *hull, size_t *at, ocrprep_point origin, double dx, double dy)
{
    double best = reach(origin, dx, dy, hull->items[*at]);
    for (;;) {
        size_t next = *at + 1 == hull->count ? 0 : *at + 1;
        double further = reach(origin, dx, dy, hull->items[next]);
        if (!(further > best))
            return best;
        best = further;
        *at = next;
    }
}

/* Rotating calipers, for a hull of two points or more. */
static edge_frame best_edge(const polygon *hull)
{
    edge_frame best = {0};
    double least = INFINITY;
    size_t front = 0, far = 0, back = 0;
    for (size_t i = 0; i < hull->count; i++) {
        ocrprep_point from = hull->items[i], to = hull->items[(i + 1) % hull->count];
        edge_frame edge = {from, (double)to.x - from.x, (double)to.y - from.y};
        edge.front = advance(hull, &front, from, edge.dx, edge.dy);
        if (i == 0)
            far = front;
        edge.depth = advance(hull, &far, from, -edge.dy, edge.dx);
        if (i == 0)
            back = far;
        edge.back = -advance(hull, &back, from, -edge.dx, -edge.dy);
        double area = (edge.front - edge.back) * edge.depth / (edge.dx * edge.dx + edge.dy * edge.dy);
        if (area < least) {
            least = area;
            best = edge;
        }
    }
    return best;
}

static rectangle edge_rectangle(edge_frame edge)
{
    double squared = edge.dx * edge.dx + edge.dy * edge.dy;
    double along = (edge.front - edge.back) / sqrt(squared), across = edge.depth / sqrt(squared);
    rectangle box = {.length = MAX(along, across), .thickness = MIN(along, across)};
    for (int i = 0; i < 4; i++) {
        double u = i == 1 || i == 2 ? edge.front : edge.back, v = i < 2 ? 0 : edge.depth;
        box.corners[i].x = edge.origin.x + (u * edge.dx - v * edge.dy) / squared;
        box.corners[i].y = edge.origin.y + (u * edge.dy + v * edge.dx) / squared;
    }
    return box;
}

ocrprep_status min_area_rectangle(const ocrprep_point *points, size_t count, rectangle *box, ocrprep_error *error)
{
    *box = (rectangle){0};
    polygon hull = {0};
    ocrprep_status status = convex_hull(points, count, &hull, error);
    if (status == OCRPREP_OK && hull.count > 1)
        *box = edge_rectangle(best_edge(&hull));
    else if (status == OCRPREP_OK && hull.count == 1)
        *box = (rectangle){{points[0], points[0], points[0], points[0]}};
    polygon_free(&hull);
    return status;
}
