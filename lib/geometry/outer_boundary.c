/* Walks round the outside of a tangled path, taking the leftmost turn at every crossing. Paths on a pixel grid overlap
 * and touch themselves all the time, so positions are exact fractions: no tolerance could sort those cases out. */
#include "geometry/outer_boundary.h"

#include "core/error.h"
#include "core/memory.h"
#include "geometry/measure.h"

#include <math.h>
#include <stdlib.h>

#define WORK_LIMIT 100000000 /* boxes compared in one walk: about a second */
#define MOST_WALKS 4

typedef struct vector {
    int64_t x, y;
} vector;

typedef struct fraction {
    int64_t above, below; /* below > 0 */
} fraction;

/* A segment taken in one direction, and a place on it: start + way x at. */
typedef struct course {
    vector start, way;
    fraction at;
} course;

typedef struct walker {
    const polygon *path;
    bounds *boxes; /* a binary tree: node i has children 2i and 2i + 1, and segment s is node count + s */
    size_t work;
    course now;
    bounds reach;  /* of the segment that it is on */
    fraction stop; /* the nearest junction ahead, so far */
    course next;   /* the leftmost way on from there, so far */
    bool rounded;
} walker;

static vector vertex(const polygon *path, size_t index)
{
    ocrprep_point point = path->items[index == path->count ? 0 : index];
    return (vector){(int64_t)point.x, (int64_t)point.y};
}

static vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y};
}

static int64_t cross(vector a, vector b)
{
    return a.x * b.y - a.y * b.x;
}

static int64_t dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y;
}

static int compare(fraction a, fraction b)
{
    __int128 difference = (__int128)a.above * b.below - (__int128)b.above * a.below;
    return (difference > 0) - (difference < 0);
}

/* 0 for a left turn, 1 for straight on, 2 for a right turn, 3 for turning back. */
static int turn_class(vector heading, vector way)
{
    int64_t side = cross(heading, way);
    if (side != 0)
        return side < 0 ? 0 : 2;
    return dot(heading, way) > 0 ? 1 : 3;
}

static void offer_course(walker *walk, course offered)
{
    if (offered.at.above == offered.at.below)
        return;
    int offered_class = turn_class(walk->now.way, offered.way), held_class = turn_class(walk->now.way, walk->next.way);
    if (offered_class < held_class || (offered_class == held_class && cross(walk->next.way, offered.way) < 0))
        walk->next = offered;
}

static course reversed(course forward)
{
    vector end = {forward.start.x + forward.way.x, forward.start.y + forward.way.y};
    return (course){end, {-forward.way.x, -forward.way.y}, {forward.at.below - forward.at.above, forward.at.below}};
}

/* Notes where the segment meets the present one, if that is ahead and no further than the nearest junction so far. */
static void meet(walker *walk, size_t segment)
{
    course other = {vertex(walk->path, segment)};
    other.way = minus(vertex(walk->path, segment + 1), other.start);
    vector way = walk->now.way, gap = minus(other.start, walk->now.start);
    int64_t slant = cross(way, other.way), sign = slant < 0 ? -1 : 1;
    fraction here = {1, 1};
    if (slant != 0) {
        here = (fraction){sign * cross(gap, other.way), sign * slant};
        other.at = (fraction){sign * cross(gap, way), sign * slant};
    } else if (cross(gap, way) == 0) { /* one on the same line matters only where the present one ends */
        other.at = (fraction){dot(minus(way, gap), other.way), dot(other.way, other.way)};
    } else {
        return;
    }
    if (other.at.above < 0 || other.at.above > other.at.below || compare(here, walk->now.at) <= 0)
        return;
    int order = compare(here, walk->stop);
    if (order < 0) {
        walk->stop = here;
        walk->next = (course){walk->now.start, way, here};
    }
    if (order <= 0) {
        offer_course(walk, other);
        offer_course(walk, reversed(other));
    }
}

static void search(walker *walk, size_t node)
{
    bounds box = walk->boxes[node], reach = walk->reach;
    walk->work++;
    if (box.right < reach.left || box.left > reach.right || box.bottom < reach.top || box.top > reach.bottom)
        return;
    if (node >= walk->path->count) {
        meet(walk, node - walk->path->count);
        return;
    }
    search(walk, 2 * node);
    search(walk, 2 * node + 1);
}

/* Finds the next junction and the way on from it, and returns that point. */
static ocrprep_point look_ahead(walker *walk)
{
    vector start = walk->now.start, way = walk->now.way;
    walk->reach = polygon_bounds((ocrprep_point[]){{start.x, start.y}, {start.x + way.x, start.y + way.y}}, 2);
    walk->stop = (fraction){1, 1};
    walk->next = reversed((course){start, way, walk->stop});
    search(walk, 1);
    double share = (double)walk->stop.above / walk->stop.below;
    double x = start.x + way.x * share, y = start.y + way.y * share;
    walk->rounded |= fabs(x - round(x)) + fabs(y - round(y)) > 1e-7;
    return (ocrprep_point){round(x), round(y)};
}

static void build_boxes(const polygon *path, bounds *boxes)
{
    for (size_t i = 0; i < path->count; i++)
        boxes[path->count + i] =
            polygon_bounds((ocrprep_point[]){path->items[i], path->items[(i + 1) % path->count]}, 2);
    for (size_t node = path->count - 1; node > 0; node--)
        boxes[node] = bounds_union(boxes[2 * node], boxes[2 * node + 1]);
}

static bool same_course(course a, course b)
{
    return a.start.x == b.start.x && a.start.y == b.start.y && a.at.above == 0 && b.at.above == 0 &&
           turn_class(a.way, b.way) == 1;
}

static ocrprep_status walk_round(walker *walk, polygon *outline, ocrprep_error *error)
{
    vector leftmost = vertex(walk->path, 0);
    for (size_t i = 1; i < walk->path->count; i++) {
        vector other = vertex(walk->path, i);
        if (other.x < leftmost.x || (other.x == leftmost.x && other.y < leftmost.y))
            leftmost = other;
    }
    walk->now = (course){{leftmost.x - 1, leftmost.y}, {1, 0}, {0, 1}}; /* arrive from outside */
    look_ahead(walk);
    course first = walk->next;
    do {
        walk->now = walk->next;
        TRY(polygon_add(outline, look_ahead(walk), error));
        if (walk->work > WORK_LIMIT)
            return FAIL(error, OCRPREP_TOO_LARGE, "an outline of %zu points crosses itself too often to untangle",
                        walk->path->count);
    } while (!same_course(walk->next, first));
    return OCRPREP_OK;
}

/* Drops each point that is in line with its neighbours, and so spikes of no width too. */
static void drop_straight_points(polygon *shape)
{
    ocrprep_point *points = shape->items;
    size_t start = 0, end = 0;
    for (size_t i = 0; i < shape->count; i++) {
        while (end >= 2 && point_turn(points[end - 2], points[end - 1], points[i]) == 0)
            end--;
        points[end++] = points[i];
    }
    while (end - start >= 3) {
        if (point_turn(points[end - 2], points[end - 1], points[start]) == 0)
            end--;
        else if (point_turn(points[end - 1], points[start], points[start + 1]) == 0)
            start++;
        else
            break;
    }
    shape->count = end - start >= 3 ? end - start : 0;
    for (size_t i = 0; i < shape->count; i++)
        points[i] = points[start + i];
}

static ocrprep_status untangle(polygon *path, bool *rounded, ocrprep_error *error)
{
    walker walk = {path, alloc_array(path->count, 2 * sizeof(bounds))};
    if (!walk.boxes)
        return FAIL_MEMORY(error);
    build_boxes(path, walk.boxes);
    polygon outline = {0};
    ocrprep_status status = walk_round(&walk, &outline, error);
    free(walk.boxes);
    polygon_free(path);
    *path = outline;
    drop_straight_points(path);
    *rounded = walk.rounded;
    return status;
}

ocrprep_status keep_outer_boundary(polygon *path, ocrprep_error *error)
{
    path->count = polygon_drop_repeats(path->items, path->count);
    if (path->count < 3)
        path->count = 0;
    /* Rounding a crossing bends two edges, which can make a new, tiny loop. */
    bool rounded = true;
    for (int walks = 0; walks < MOST_WALKS && rounded && path->count > 0; walks++)
        TRY(untangle(path, &rounded, error));
    return OCRPREP_OK;
}
