#include "geometry/fill.h"

#include "core/error.h"
#include "core/memory.h"

#include <math.h>
#include <stdlib.h>

#define COORDINATE_LIMIT 0x1p29F /* so that products of differences fit 64 bits */

typedef struct edge {
    int x, y;   /* its left end, from which it is drawn */
    int dx, dy; /* both made positive */
    int top, bottom;
    int first, last; /* its pixels in the current row */
} edge;

static int whole(float coordinate)
{
    return (int)floorf(coordinate > -COORDINATE_LIMIT ? MIN(coordinate, COORDINATE_LIMIT) : -COORDINATE_LIMIT);
}

static edge edge_between(ocrprep_point a, ocrprep_point b)
{
    int ax = whole(a.x), ay = whole(a.y), bx = whole(b.x), by = whole(b.y);
    return (edge){MIN(ax, bx), ax <= bx ? ay : by, abs(bx - ax), abs(by - ay), MIN(ay, by), MAX(ay, by)};
}

/* How far along x a shallow line is when it enters its row number `row`. */
static int row_entry(const edge *line, int64_t row)
{
    if (row == 0)
        return 0;
    if (row > line->dy)
        return line->dx + 1;
    return (int)((line->dx * (2 * row - 1)) / (2 * (int64_t)line->dy)) + 1;
}

static void edge_enter_row(edge *line, int y)
{
    int64_t row = abs(y - line->y);
    if (line->dx == 0) {
        line->first = line->last = line->x;
    } else if (line->dy > line->dx) {
        line->first = line->last = line->x + (int)((2 * row * line->dx + line->dy - 1) / (2 * (int64_t)line->dy));
    } else {
        line->first = line->x + row_entry(line, row);
        line->last = line->x + row_entry(line, row + 1) - 1;
    }
}

static int compare_tops(const void *a, const void *b)
{
    return ((const edge *)a)->top - ((const edge *)b)->top;
}

static int compare_firsts(const void *a, const void *b)
{
    return ((const edge *)a)->first - ((const edge *)b)->first;
}

/* An edge crosses a row within its own pixels there, so the gaps between the drawn edges are wholly in or out. */
static ocrprep_status fill_row(edge *active, size_t count, int y, int width, span_list *spans, ocrprep_error *error)
{
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        edge_enter_row(&active[i], y);
        sorted = sorted && (i == 0 || active[i - 1].first <= active[i].first);
    }
    if (!sorted)
        qsort(active, count, sizeof *active, compare_firsts);

    bool inside = false;
    for (size_t i = 0; i < count; i++) {
        int first = inside ? active[i - 1].first : active[i].first;
        span piece = {y, MAX(first, 0), MIN(active[i].last, width - 1)};
        if (piece.first <= piece.last)
            TRY(spans_add(spans, piece, error));
        inside ^= y < active[i].bottom;
    }
    return OCRPREP_OK;
}

/* The edges that meet the current row are kept at the front of the array; those still to come stay sorted behind. */
static ocrprep_status fill_edges(edge *edges, size_t count, int width, int height, span_list *spans,
                                 ocrprep_error *error)
{
    qsort(edges, count, sizeof *edges, compare_tops);
    size_t active = 0, next = 0;
    for (int y = MAX(edges[0].top, 0); y < height && (active > 0 || next < count); y++) {
        while (next < count && edges[next].top <= y)
            edges[active++] = edges[next++];
        size_t kept = 0;
        for (size_t i = 0; i < active; i++)
            if (edges[i].bottom >= y)
                edges[kept++] = edges[i];
        active = kept;
        TRY(fill_row(edges, active, y, width, spans, error));
    }
    return OCRPREP_OK;
}

ocrprep_status polygon_fill(const ocrprep_point *points, size_t count, int width, int height, span_list *spans,
                            ocrprep_error *error)
{
    spans->count = 0;
    if (count == 0)
        return OCRPREP_OK;
    edge *edges = alloc_array(count, sizeof *edges);
    if (!edges)
        return FAIL_MEMORY(error);
    for (size_t i = 0, before = count - 1; i < count; before = i++)
        edges[i] = edge_between(points[before], points[i]);
    ocrprep_status status = fill_edges(edges, count, width, height, spans, error);
    free(edges);
    return status;
}
