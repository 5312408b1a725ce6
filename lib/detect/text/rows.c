#include "detect/text/rows.h"

#include <math.h>

#include "core/memory.h"
#include "core/page.h"

#define WIDEST_GAP 5.5f /* between two words of a letter-spaced heading */
#define NEARBY 4.5f     /* three rows */

static bool can_join(const text_box *piece)
{
    return !piece->rejected && piece->band.count == 0 && !(piece->flags & REGION_VERTICAL);
}

bounds_query rows_near(const piece_rows *job, const text_box *piece, bounds extent)
{
    oriented_box area = box_with_extent(&piece->box, extent);
    return (bounds_query){&job->index, box_bounds(&area)};
}

bounds rows_place(const text_box *piece, const text_box *other)
{
    oriented_box parallel = other->box;
    parallel.axis = piece->box.axis;
    return box_extent_of(&piece->box, &parallel);
}

static bool is_same_row(const text_box *piece, const text_box *other)
{
    float low = fminf(piece->height, other->height), high = fmaxf(piece->height, other->height);
    if (!can_join(other) || dot(piece->box.axis, other->box.axis) < 0.99f || high > 1.85f * low)
        return false;
    /* Compared where they meet, since each has a slope of its own. A word with tails sits lower than one without. */
    ocrprep_point start = box_from_page(&piece->box, box_to_page(&other->box, -other->box.length / 2, 0));
    float room = fabsf(piece->box.height - other->box.height) / 2;
    return fabsf(start.y) < room + 0.33f * low &&
           start.x > fmaxf(piece->box.length / 2 - 2 * high, -piece->box.length / 2);
}

static bool is_walled_off(const text_box *piece, const text_box *next)
{
    return box_from_page(&piece->box, next->box.centre).x > text_box_cell(piece).right ||
           box_from_page(&next->box, piece->box.centre).x < text_box_cell(next).left;
}

static void find_next(const piece_rows *job, size_t at)
{
    const text_box *piece = &job->boxes->items[at];
    gap *own = &job->gaps[at];
    float end = piece->box.length / 2, height = piece->height;
    own->width = WIDEST_GAP * height;
    bounds ahead = {end - height, -height / 4, end + own->width, height / 4};
    size_t id;
    for (bounds_query near = rows_near(job, piece, ahead); bounds_query_next(&near, &id);) {
        const text_box *other = &job->boxes->items[id];
        bounds place = rows_place(piece, other);
        if (id != at && place.right > end && place.left - end < own->width && is_same_row(piece, other)) {
            own->next = id;
            own->width = place.left - end;
        }
    }
    if (own->next != NO_PIECE && is_walled_off(piece, &job->boxes->items[own->next]))
        own->next = NO_PIECE;
}

static float row_of(bounds place)
{
    return (place.top + place.bottom) / 2;
}

/* Shortens the column, a range of v, to the nearest rows above and below that run across u. */
static bounds open_part(const piece_rows *job, const text_box *piece, bounds column, float u)
{
    size_t id;
    for (bounds_query near = rows_near(job, piece, column); bounds_query_next(&near, &id);) {
        bounds place = rows_place(piece, &job->boxes->items[id]);
        if (place.left < u && place.right > u && row_of(place) < -piece->height / 2)
            column.top = fmaxf(column.top, row_of(place));
        if (place.left < u && place.right > u && row_of(place) > piece->height / 2)
            column.bottom = fminf(column.bottom, row_of(place));
    }
    return column;
}

/* The other rows within the column that end at u or, with `starting`, start there. */
static int count_aligned(const piece_rows *job, const text_box *piece, bounds column, float u, bool starting)
{
    int count = 0;
    size_t id;
    for (bounds_query near = rows_near(job, piece, column); bounds_query_next(&near, &id);) {
        bounds place = rows_place(piece, &job->boxes->items[id]);
        float row = row_of(place), edge = starting ? place.left : place.right;
        count += fabsf(row) > piece->height / 2 && row > column.top && row < column.bottom &&
                 fabsf(edge - u) < 0.2f * piece->height;
    }
    return count;
}

void rows_survey_gap(const piece_rows *job, size_t at)
{
    const text_box *piece = &job->boxes->items[at];
    gap *own = &job->gaps[at];
    float height = piece->height, left = piece->box.length / 2, right = left + own->width;
    bounds column = {left - height / 2, -LOOK_ALONG * height, right + height / 2, LOOK_ALONG * height};
    bounds by_left = open_part(job, piece, column, left + PIECE_GAP * height / 2);
    bounds by_right = open_part(job, piece, column, right - PIECE_GAP * height / 2);
    int ending = count_aligned(job, piece, by_left, left, false);
    int starting = count_aligned(job, piece, by_right, right, true);
    own->aligned = MAX(ending, starting);

    own->covered = fmaxf(fminf(-by_left.top, by_left.bottom), fminf(-by_right.top, by_right.bottom)) < NEARBY * height;

    column.top = fmaxf(by_left.top, by_right.top);
    column.bottom = fminf(by_left.bottom, by_right.bottom);
    own->walled = MIN(ending, starting) >= MANY_ROWS && count_aligned(job, piece, column, left, false) >= MANY_ROWS &&
                  count_aligned(job, piece, column, right, true) >= MANY_ROWS;
}

void rows_link(const piece_rows *job)
{
    size_t count = job->boxes->count;
    for (size_t i = 0; i < count; i++)
        job->gaps[i] = (gap){NO_PIECE, NO_PIECE};
    for (size_t i = 0; i < count; i++) {
        if (can_join(&job->boxes->items[i]))
            find_next(job, i);
        size_t next = job->gaps[i].next, rival = next == NO_PIECE ? NO_PIECE : job->gaps[next].previous;
        if (next == NO_PIECE)
            continue;
        /* A piece follows only the nearest of those that lead to it. */
        bool nearer = rival == NO_PIECE || job->gaps[i].width < job->gaps[rival].width;
        if (rival != NO_PIECE)
            job->gaps[nearer ? rival : i].next = NO_PIECE;
        job->gaps[next].previous = nearer ? i : rival;
    }
}
