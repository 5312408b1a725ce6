/* Columns are found by cutting the page into bands at level gaps, joining the bands that share a gutter, and cutting
 * those at the gutter. A heading that spans the gutter ends such a run, so it is read in its place. */
#include "geometry/reading_order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"

/* Gaps are in box heights. A narrow one may be a space between words, unless it runs down many rows. */
#define WIDE_GUTTER 1.0f
#define NARROW_GUTTER 0.05f
#define NARROW_GUTTER_ROWS 5

typedef struct interval {
    float from, to;
} interval;

static float height_of(const read_box *box)
{
    return box->area.bottom - box->area.top;
}

static float middle_of(const read_box *box)
{
    return (box->area.top + box->area.bottom) / 2;
}

/* Neighbouring lines' boxes overlap, but not their middle halves. */
static interval body_of(const read_box *box)
{
    return (interval){box->area.top + height_of(box) / 4, box->area.bottom - height_of(box) / 4};
}

static int compare_middles(const void *first, const void *second)
{
    const read_box *a = first, *b = second;
    return middle_of(a) != middle_of(b) ? ORDER(middle_of(a), middle_of(b)) : ORDER(a->id, b->id);
}

static int compare_tops(const void *first, const void *second)
{
    const read_box *a = first, *b = second;
    return body_of(a).from != body_of(b).from ? ORDER(body_of(a).from, body_of(b).from) : ORDER(a->id, b->id);
}

static int compare_lefts(const void *first, const void *second)
{
    const read_box *a = first, *b = second;
    return a->area.left != b->area.left ? ORDER(a->area.left, b->area.left) : ORDER(a->id, b->id);
}

void order_by_rows(read_box *boxes, size_t count)
{
    if (count > 1)
        qsort(boxes, count, sizeof *boxes, compare_middles);
    for (size_t first = 0, end; first < count; first = end) {
        float middles = middle_of(&boxes[first]), heights = height_of(&boxes[first]);
        for (end = first + 1; end < count; end++) {
            float reach = MIN(heights / (end - first), height_of(&boxes[end])) / 2;
            if (middle_of(&boxes[end]) - middles / (end - first) > reach)
                break;
            middles += middle_of(&boxes[end]);
            heights += height_of(&boxes[end]);
        }
        qsort(boxes + first, end - first, sizeof *boxes, compare_lefts);
    }
}

/* The boxes are sorted by their tops. Returns the end of the band that starts at `first`. */
static size_t band_end(const read_box *boxes, size_t count, size_t first)
{
    float bottom = body_of(&boxes[first]).to;
    size_t end = first + 1;
    for (; end < count && body_of(&boxes[end]).from < bottom; end++)
        bottom = MAX(bottom, body_of(&boxes[end]).to);
    return end;
}

/* Takes the box out of the gaps, which have room for one more. Returns their new count. */
static size_t close_gaps(interval *gaps, size_t count, const read_box *box)
{
    float clearance = NARROW_GUTTER * height_of(box) / 2;
    interval taken = {box->area.left - clearance, box->area.right + clearance};
    for (size_t i = count; i-- > 0;) {
        interval gap = gaps[i];
        if (gap.to <= taken.from || gap.from >= taken.to)
            continue;
        gaps[i] = gaps[--count];
        if (gap.from < taken.from)
            gaps[count++] = (interval){gap.from, taken.from};
        if (gap.to > taken.to)
            gaps[count++] = (interval){taken.to, gap.to};
    }
    return count;
}

/* How much of a gutter the gap is: 0 if it is none, else its width. */
static float gutter_width(const read_box *boxes, size_t count, interval gap)
{
    float width = gap.to - gap.from, heights = 0;
    size_t beside[2] = {0, 0}; /* boxes that end or start near the gap */
    for (size_t i = 0; i < count; i++) {
        heights += height_of(&boxes[i]);
        beside[0] += fabsf(boxes[i].area.right - gap.from) < height_of(&boxes[i]);
        beside[1] += fabsf(boxes[i].area.left - gap.to) < height_of(&boxes[i]);
    }
    bool repeats = MIN(beside[0], beside[1]) >= NARROW_GUTTER_ROWS;
    return repeats || width >= WIDE_GUTTER * heights / count ? width : 0;
}

/* Follows the gaps of the first band down the page for as long as one stays open. Returns the end of that run of
 * bands, and in *cut the middle of its widest gutter, or NAN if it has none. */
static size_t find_columns(const read_box *boxes, size_t count, interval *gaps, interval *trial, float *cut)
{
    size_t end = 0, gap_count = 1;
    gaps[0] = (interval){-INFINITY, INFINITY};
    while (end < count) {
        size_t next = band_end(boxes, count, end), trial_count = gap_count, inner = 0;
        memcpy(trial, gaps, gap_count * sizeof *gaps);
        for (size_t i = end; i < next; i++)
            trial_count = close_gaps(trial, trial_count, &boxes[i]);
        for (size_t i = 0; i < trial_count; i++)
            inner += isfinite(trial[i].to - trial[i].from);
        /* Two gaps are the page's margins: a run of nothing else has not met its second column yet. */
        if (inner == 0 && gap_count > 2)
            break;
        memcpy(gaps, trial, trial_count * sizeof *gaps);
        gap_count = trial_count;
        end = next;
        if (inner == 0)
            break;
    }
    float widest = 0;
    *cut = NAN;
    for (size_t i = 0; i < gap_count; i++) {
        float width = isfinite(gaps[i].to - gaps[i].from) ? gutter_width(boxes, end, gaps[i]) : 0;
        if (width > widest) {
            widest = width;
            *cut = (gaps[i].from + gaps[i].to) / 2;
        }
    }
    return end;
}

static void order_block(read_box *boxes, size_t count, interval *gaps, interval *trial)
{
    qsort(boxes, count, sizeof *boxes, compare_tops);
    while (count > 0) {
        float cut;
        size_t end = find_columns(boxes, count, gaps, trial, &cut);
        if (isnan(cut)) {
            end = band_end(boxes, count, 0);
            order_by_rows(boxes, end);
        } else {
            qsort(boxes, end, sizeof *boxes, compare_lefts);
            size_t left = 0;
            while (boxes[left].area.left < cut)
                left++;
            order_block(boxes, left, gaps, trial);
            order_block(boxes + left, end - left, gaps, trial);
        }
        boxes += end;
        count -= end;
    }
}

ocrprep_status order_by_columns(read_box *boxes, size_t count, ocrprep_error *error)
{
    if (count < 2)
        return OCRPREP_OK;
    interval *gaps = alloc_array(2 * (count + 2), sizeof *gaps);
    if (!gaps)
        return FAIL_MEMORY(error);
    order_block(boxes, count, gaps, gaps + count + 2);
    free(gaps);
    return OCRPREP_OK;
}
