#include "geometry/measure.h"

#include "core/memory.h"

#include <math.h>

double point_distance(ocrprep_point a, ocrprep_point b)
{
    double dx = (double)b.x - a.x, dy = (double)b.y - a.y;
    return sqrt(dx * dx + dy * dy);
}

ocrprep_point direction_between(ocrprep_point from, ocrprep_point to)
{
    double length = point_distance(from, to);
    return length > 0 ? (ocrprep_point){(to.x - from.x) / length, (to.y - from.y) / length} : (ocrprep_point){1, 0};
}

bool bounds_meet(bounds a, bounds b)
{
    return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

bounds bounds_union(bounds a, bounds b)
{
    return (bounds){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right), MAX(a.bottom, b.bottom)};
}

bounds polygon_bounds(const ocrprep_point *points, size_t count)
{
    if (count == 0)
        return (bounds){0};
    bounds box = {points[0].x, points[0].y, points[0].x, points[0].y};
    for (size_t i = 1; i < count; i++) {
        box.left = MIN(box.left, points[i].x);
        box.top = MIN(box.top, points[i].y);
        box.right = MAX(box.right, points[i].x);
        box.bottom = MAX(box.bottom, points[i].y);
    }
    return box;
}

double polygon_signed_area(const ocrprep_point *points, size_t count)
{
    double sum = 0;
    for (size_t i = 2; i < count; i++)
        sum += point_turn(points[0], points[i - 1], points[i]);
    return sum / 2;
}

double polygon_area(const ocrprep_point *points, size_t count)
{
    return fabs(polygon_signed_area(points, count));
}

double polygon_perimeter(const ocrprep_point *points, size_t count)
{
    double sum = 0;
    for (size_t i = 0, before = count - 1; i < count; before = i++)
        sum += point_distance(points[before], points[i]);
    return sum;
}

bool polygon_contains(const ocrprep_point *points, size_t count, ocrprep_point point)
{
    bool inside = false;
    for (size_t i = 0, before = count - 1; i < count; before = i++) {
        ocrprep_point a = points[before], b = points[i];
        if ((a.y > point.y) != (b.y > point.y) && (point_turn(a, b, point) > 0) == (b.y > a.y))
            inside = !inside;
    }
    return inside;
}

static double y_at(ocrprep_point from, ocrprep_point to, double x)
{
    return from.y + ((double)to.y - from.y) * (x - from.x) / ((double)to.x - from.x);
}

/* The integral of the lesser of two edges' y, less `base`, over the x that they share; signed by their directions. */
static double shared_strip(ocrprep_point a0, ocrprep_point a1, ocrprep_point b0, ocrprep_point b1, double base)
{
    double left = fmaxf(fminf(a0.x, a1.x), fminf(b0.x, b1.x)), right = fminf(fmaxf(a0.x, a1.x), fmaxf(b0.x, b1.x));
    if (left >= right)
        return 0;
    double a_left = y_at(a0, a1, left), a_right = y_at(a0, a1, right);
    double b_left = y_at(b0, b1, left), b_right = y_at(b0, b1, right);
    double low_left = MIN(a_left, b_left), low_right = MIN(a_right, b_right);
    double mean = (low_left + low_right) / 2;
    double gap_left = a_left - b_left, gap_right = a_right - b_right;
    if (gap_left * gap_right < 0) {
        double share = gap_left / (gap_left - gap_right), crossing = a_left + (a_right - a_left) * share;
        mean = (share * (low_left + crossing) + (1 - share) * (crossing + low_right)) / 2;
    }
    double area = (mean - base) * (right - left);
    return (a1.x > a0.x) == (b1.x > b0.x) ? area : -area;
}

/* A polygon is the signed sum of the strips between its edges and a base line, so two polygons share the signed sum of
 * what their strips share. Unlike clipping, this has no special cases for touching or concave shapes. */
double polygon_overlap(const ocrprep_point *a, size_t a_count, const ocrprep_point *b, size_t b_count)
{
    bounds a_box = polygon_bounds(a, a_count), b_box = polygon_bounds(b, b_count);
    if (a_box.right <= b_box.left || b_box.right <= a_box.left || a_box.bottom <= b_box.top ||
        b_box.bottom <= a_box.top)
        return 0;
    double sum = 0;
    for (size_t i = 0, a_before = a_count - 1; i < a_count; a_before = i++)
        for (size_t j = 0, b_before = b_count - 1; j < b_count; b_before = j++)
            sum += shared_strip(a[a_before], a[i], b[b_before], b[j], a_box.top);
    return fabs(sum);
}

void polygon_reverse(ocrprep_point *points, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        ocrprep_point held = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = held;
    }
}

size_t polygon_drop_repeats(ocrprep_point *points, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || !point_equal(points[i], points[kept - 1]))
            points[kept++] = points[i];
    return kept > 1 && point_equal(points[0], points[kept - 1]) ? kept - 1 : kept;
}
