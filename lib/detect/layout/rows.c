#include "detect/layout/rows.h"

#include <math.h>

#include "core/memory.h"

/* In text heights. */
#define ROW_DRIFT 0.33f /* by which two pieces of a row may be out of line, beyond the difference of their heights */
#define WIDEST_GAP 6.5f /* between two words of a letter-spaced heading */

#define PARALLEL 0.99f    /* a cosine */
#define LIKE_HEIGHT 1.85f /* the largest ratio of text heights within a row */

static bool can_join(const text_box *piece)
{
    return is_kept(piece) && !is_curved(piece);
}

bounds_query rows_near(const piece_rows *job, const text_box *piece, bounds extent)
{
    oriented_box area = box_with_extent(&piece->box, extent);
    return boxes_near(job->page, &area);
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
    if (!can_join(other) || dot(piece->box.axis, other->box.axis) < PARALLEL || high > LIKE_HEIGHT * low)
        return false;
    /* Compared where they meet, since each has a slope of its own. A word with tails sits lower than one without. */
    ocrprep_point start = box_from_page(&piece->box, box_to_page(&other->box, -other->box.length / 2, 0));
    float room = fabsf(piece->box.height - other->box.height) / 2;
    return fabsf(start.y) < room + ROW_DRIFT * low &&
           start.x > fmaxf(piece->box.length / 2 - 2 * high, -piece->box.length / 2);
}

static bool is_walled_off(const text_box *piece, const text_box *next)
{
    return box_from_page(&piece->box, next->box.centre).x > text_box_cell(piece).right ||
           box_from_page(&next->box, piece->box.centre).x < text_box_cell(next).left;
}

static void find_next(const piece_rows *job, size_t at)
{
    const text_box *piece = &job->page->boxes.items[at];
    gap *own = &job->gaps[at];
    float end = piece->box.length / 2, height = piece->height;
    own->width = WIDEST_GAP * height;
    bounds ahead = {end - height, -height / 4, end + own->width, height / 4};
    size_t id;
    for (bounds_query near = rows_near(job, piece, ahead); bounds_query_next(&near, &id);) {
        const text_box *other = &job->page->boxes.items[id];
        bounds place = rows_place(piece, other);
        if (id != at && place.right > end && place.left - end < own->width && is_same_row(piece, other)) {
            own->next = id;
            own->width = place.left - end;
        }
    }
    if (own->next != NO_PIECE && is_walled_off(piece, &job->page->boxes.items[own->next]))
        own->next = NO_PIECE;
}

void rows_link(const piece_rows *job)
{
    size_t count = job->page->boxes.count;
    for (size_t i = 0; i < count; i++)
        job->gaps[i] = (gap){NO_PIECE, NO_PIECE};
    for (size_t i = 0; i < count; i++) {
        if (can_join(&job->page->boxes.items[i]))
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
