#include "detect/ink/column.h"

#include <math.h>

#include "core/error.h"
#include "detect/layout/axis.h"

/* In character sizes. */
#define READ_BESIDE 1.1f
#define HALF_WIDTH 0.72f /* within which a column's marks lie */
#define CLOSE_GAP 0.5f
#define WIDEST_GAP 0.9f
#define STOP 0.45f /* the most that a comma or a full stop takes of its square; the rest adds to a gap beside it */
#define LEAST_SQUARE 0.7f
#define MOST_SQUARE 1.2f
#define SPECK 0.003f /* an area */

#define PLAIN 0.8f /* the least plainness of a column's ground */

typedef struct mark_run {
    const ink_mark *first, *end;
    bounds extent;
    int count; /* of those on the column */
} mark_run;

static bool is_on_column(const ink_mark *mark, float size)
{
    return mark->area.top < HALF_WIDTH * size && mark->area.bottom > -HALF_WIDTH * size &&
           mark->size > SPECK * size * size;
}

/* The marks from `first` on that leave no gap down the column. */
static mark_run unbroken_from(const ink_mark *first, const ink_mark *end, float size)
{
    while (first < end && !is_on_column(first, size))
        first++;
    mark_run run = {first, first, first < end ? first->area : (bounds){0}};
    for (; run.end < end && run.end->area.left <= run.extent.right; run.end++) {
        if (is_on_column(run.end, size)) {
            run.extent = bounds_union(run.extent, run.end->area);
            run.count++;
        }
    }
    return run;
}

/* The marks, with no wide gap, that pass u = 0. */
static mark_run run_through_centre(const ink_marks *marks, float size)
{
    const ink_mark *end = marks->items + marks->count;
    mark_run part = unbroken_from(marks->items, end, size), run = part;
    while (part.end < end) {
        float before = part.extent.right - part.extent.left;
        part = unbroken_from(part.end, end, size);
        bool is_stop = fminf(before, part.extent.right - part.extent.left) < STOP * size;
        bool goes_on = part.extent.left - run.extent.right < (WIDEST_GAP + (is_stop ? STOP : 0)) * size;
        if (part.first == end || (!goes_on && run.extent.right > 0))
            break;
        run = goes_on ? (mark_run){run.first, part.end, bounds_union(run.extent, part.extent), run.count + part.count}
                      : part;
    }
    return run;
}

static column_measures measure(const mark_run *run, float size)
{
    column_measures sum = {.whole = run->extent.right - run->extent.left};
    float reached = run->extent.left, width = run->extent.bottom - run->extent.top;
    for (mark_run part = unbroken_from(run->first, run->end, size); part.first < run->end;
         part = unbroken_from(part.end, run->end, size)) {
        float length = part.extent.right - part.extent.left, gap = part.extent.left - reached;
        bool is_square =
            fminf(length, part.extent.bottom - part.extent.top) > LEAST_SQUARE * width && length < MOST_SQUARE * width;
        sum.inked += length;
        sum.close += length + (gap < CLOSE_GAP * width ? gap : 0);
        sum.squares += is_square ? length : 0;
        sum.parts += is_square ? length * (float)part.count : 0;
        reached = part.extent.right;
    }
    for (const ink_mark *mark = run->first; mark < run->end; mark++)
        sum.level_strokes += is_on_column(mark, size) ? mark->rim : 0;
    return sum;
}

ocrprep_status column_follow(column_reader *reader, const oriented_box *start, float reach, ink_column *column,
                             ocrprep_error *error)
{
    float size = start->height;
    bounds strip = {-fminf(reach * size, start->centre.y), -READ_BESIDE * size,
                    fminf(reach * size, reader->page.height - start->centre.y), READ_BESIDE * size};
    *column = (ink_column){0};
    /* Dense characters leave little ground, so that beside them counts too. */
    oriented_box frame = {start->centre, start->axis, size, strip.bottom - strip.top};
    TRY(marks_find(reader->page, &frame, strip, size, &reader->tones, &reader->marks, error));
    if (reader->marks.count == 0 || reader->marks.plainness < PLAIN)
        return OCRPREP_OK;
    mark_run run = run_through_centre(&reader->marks, size);
    if (run.extent.left < 0 && run.extent.right > 0 && fmaxf(-run.extent.top, run.extent.bottom) < HALF_WIDTH * size)
        *column = (ink_column){box_with_extent(start, run.extent), measure(&run, size)};
    return OCRPREP_OK;
}

ocrprep_status column_measure_upright_strokes(column_reader *reader, ink_column *column, ocrprep_error *error)
{
    const oriented_box *box = &column->box;
    oriented_box across = {box->centre, quarter_turned(box->axis), box->height, box->length};
    TRY(marks_find(reader->page, &across, box_extent(&across), box->height, &reader->tones, &reader->marks, error));
    for (size_t i = 0; i < reader->marks.count; i++)
        column->measures.upright_strokes += reader->marks.items[i].rim;
    return OCRPREP_OK;
}
