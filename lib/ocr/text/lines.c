/* Decides, for each gap between two pieces of a row, whether the line goes on. Lengths are in text heights. */
#include "ocr/text/ink.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/page.h"

#define NONE SIZE_MAX
#define WIDEST_GAP 5.5f   /* between two words of a letter-spaced heading */
#define WORD_SPACE 0.55f  /* joins pieces that the network saw apart */
#define CELL_GAP 0.75f    /* parts pieces, if it repeats down the page */
#define WIDE_GAP 1.15f    /* parts pieces, unless the line's other spaces are as wide */
#define COLUMN_WIDTH 7    /* the least of running text on each side of a narrow gutter */
#define LOOK_ALONG 9      /* up and down the page, for the rows that share a gap */
#define NEARBY 4.5f       /* three rows */
#define WIDEST_SPACE 3.6f /* in a justified line */
#define FEW_ROWS 2
#define MANY_ROWS 4 /* besides the gap's own */

/* The gap to the right of a piece. */
typedef struct gap {
    size_t next, previous; /* the pieces on either side of this piece, or NONE */
    float width;
    int aligned;    /* other rows that leave it open, and start or end at its edge */
    bool walled;    /* many of them do both */
    bool covered;   /* nearby rows run across both of its edges */
    bool justified; /* as wide as its line's other spaces, so that any rows that share it do so by chance */
    bool joins;
} gap;

typedef struct joining {
    text_boxes *boxes;
    bounds_index index;
    gap *gaps;
} joining;

static bool can_join(const text_box *piece)
{
    return !piece->rejected && piece->band.count == 0 && !(piece->flags & REGION_VERTICAL);
}

static bounds_query around(const joining *job, const text_box *piece, bounds extent)
{
    oriented_box area = box_with_extent(&piece->box, extent);
    return (bounds_query){&job->index, box_bounds(&area)};
}

/* The other box in the piece's frame, as if the two were parallel. */
static bounds beside(const text_box *piece, const text_box *other)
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

static void find_next(const joining *job, size_t at)
{
    const text_box *piece = &job->boxes->items[at];
    gap *own = &job->gaps[at];
    float end = piece->box.length / 2, height = piece->height;
    own->width = WIDEST_GAP * height;
    bounds ahead = {end - height, -height / 4, end + own->width, height / 4};
    size_t id;
    for (bounds_query near = around(job, piece, ahead); bounds_query_next(&near, &id);) {
        const text_box *other = &job->boxes->items[id];
        bounds place = beside(piece, other);
        if (id != at && place.right > end && place.left - end < own->width && is_same_row(piece, other)) {
            own->next = id;
            own->width = place.left - end;
        }
    }
}

static float row_of(bounds place)
{
    return (place.top + place.bottom) / 2;
}

/* Shortens the column, a range of v, to the nearest rows above and below that run across u. */
static bounds open_part(const joining *job, const text_box *piece, bounds column, float u)
{
    size_t id;
    for (bounds_query near = around(job, piece, column); bounds_query_next(&near, &id);) {
        bounds place = beside(piece, &job->boxes->items[id]);
        if (place.left < u && place.right > u && row_of(place) < -piece->height / 2)
            column.top = fmaxf(column.top, row_of(place));
        if (place.left < u && place.right > u && row_of(place) > piece->height / 2)
            column.bottom = fminf(column.bottom, row_of(place));
    }
    return column;
}

/* The other rows within the column that end at u or, with `starting`, start there. */
static int count_aligned(const joining *job, const text_box *piece, bounds column, float u, bool starting)
{
    int count = 0;
    size_t id;
    for (bounds_query near = around(job, piece, column); bounds_query_next(&near, &id);) {
        bounds place = beside(piece, &job->boxes->items[id]);
        float row = row_of(place), edge = starting ? place.left : place.right;
        count += fabsf(row) > piece->height / 2 && row > column.top && row < column.bottom &&
                 fabsf(edge - u) < 0.2f * piece->height;
    }
    return count;
}

/* Looks up and down the page from each edge of the gap, as far as the first row that runs across it. */
static void survey_gap(const joining *job, size_t at)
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

static bool is_repeated(const gap *own)
{
    /* In running text, one edge of a space may line up with others by chance. */
    return own->covered ? own->walled : own->aligned >= MANY_ROWS;
}

/* The length of the row from this piece up to the next repeated gap, in one direction. */
static float reach_from(const joining *job, size_t at, bool forwards)
{
    float enough = 2 * COLUMN_WIDTH * job->boxes->items[at].height, length = 0;
    for (int steps = 0; at != NONE && length < enough && steps < 64; steps++) {
        length += job->boxes->items[at].box.length;
        size_t beyond = forwards ? job->gaps[at].next : job->gaps[at].previous;
        const gap *between = &job->gaps[forwards || beyond == NONE ? at : beyond];
        if (beyond == NONE || (between->walled && !between->justified) ||
            between->width > 3 * job->boxes->items[at].height)
            break;
        length += between->width;
        at = beyond;
    }
    return length;
}

static bool is_letter(const text_box *piece)
{
    return piece->is_print && piece->box.length < 1.3f * piece->box.height;
}

/* Counts the gaps near this one whose width is within these shares of its own; with `letters`, between single letters.
 */
static int count_alike(const joining *job, size_t at, float least, bool letters)
{
    int alike = 0;
    for (int forwards = 0; forwards < 2; forwards++) {
        size_t other = at;
        for (int steps = 0; steps < 4; steps++) {
            other = forwards ? job->gaps[other].next : job->gaps[other].previous;
            if (other == NONE || job->gaps[other].next == NONE)
                break;
            const gap *there = &job->gaps[other];
            if (letters && !(is_letter(&job->boxes->items[other]) && is_letter(&job->boxes->items[there->next])))
                break;
            float share = there->width / job->gaps[at].width;
            alike += share > least && share < 1.25f &&
                     (!letters || there->width < 2.9f * job->boxes->items[other].height) && !is_repeated(there) &&
                     (letters || there->covered);
        }
    }
    return alike;
}

/* Running text on its left tells a gutter from the gap after a list's numbers. Between walls that is enough. */
static bool is_gutter(const joining *job, size_t at, float height)
{
    const gap *own = &job->gaps[at];
    if (!is_repeated(own) || reach_from(job, at, false) < COLUMN_WIDTH * height)
        return false;
    return (own->walled && own->aligned >= 2 * MANY_ROWS) || reach_from(job, own->next, true) >= COLUMN_WIDTH * height;
}

static bool line_goes_on(const joining *job, size_t at)
{
    const gap *own = &job->gaps[at];
    const text_box *piece = &job->boxes->items[at], *next = &job->boxes->items[own->next];
    float height = fmaxf(piece->height, next->height), width = own->width / height;
    if (width > PIECE_GAP * 0.9f && is_gutter(job, at, height))
        return false;
    if (own->justified && !is_letter(piece) && !is_letter(next))
        return true;
    if (own->aligned >= FEW_ROWS && width > CELL_GAP)
        return false;
    /* A box that was not fitted to its ink reaches about a quarter of its height beyond it. */
    width += 0.25f * (!piece->is_print + !next->is_print);
    /* In running text, and most of all in handwriting, a space may be much wider. */
    bool seen_as_one = piece->line != 0 && piece->line == next->line;
    bool in_prose = (own->covered || count_alike(job, at, 0.45f, false) >= 2) && own->aligned < FEW_ROWS &&
                    reach_from(job, at, false) + reach_from(job, own->next, true) > 1.5f * COLUMN_WIDTH * height;
    if (width < (seen_as_one ? WIDE_GAP : WORD_SPACE) * (in_prose ? 2 : 1))
        return true;
    return own->justified || (is_letter(piece) && is_letter(next) && count_alike(job, at, 0.35f, true) >= 3);
}

/* Whether the row, followed from this piece across spaces alone, ends at u in the piece's frame. */
static bool row_ends_at(const joining *job, size_t at, bool forwards, float u)
{
    const text_box *piece = &job->boxes->items[at];
    for (int steps = 0; steps < 16; steps++) {
        bounds place = beside(piece, &job->boxes->items[at]);
        float short_by = forwards ? u - place.right : place.left - u;
        size_t beyond = forwards ? job->gaps[at].next : job->gaps[at].previous;
        if (short_by < 0.4f * piece->height)
            return short_by > -0.4f * piece->height;
        if (beyond == NONE || job->gaps[forwards ? at : beyond].width > WIDEST_SPACE * piece->height)
            break;
        at = beyond;
    }
    return false;
}

/* In a justified column, pieces that together are just as wide as the whole lines near them are a line too. */
static bool fills_column(const joining *job, size_t at)
{
    const text_box *piece = &job->boxes->items[at];
    float height = piece->height, left = piece->box.length / 2, right = left + job->gaps[at].width;
    int models = 0;
    size_t id;
    bounds column = {left, -LOOK_ALONG * height, fmaxf(right, left), LOOK_ALONG * height};
    for (bounds_query near = around(job, piece, column); bounds_query_next(&near, &id);) {
        bounds place = beside(piece, &job->boxes->items[id]);
        models += place.left < left && place.right > right + height / 2 &&
                  place.right - place.left > 1.5f * COLUMN_WIDTH * height && row_ends_at(job, at, false, place.left) &&
                  row_ends_at(job, at, true, place.right);
    }
    return models >= 3;
}

static void link_rows(const joining *job)
{
    size_t count = job->boxes->count;
    for (size_t i = 0; i < count; i++)
        job->gaps[i] = (gap){NONE, NONE};
    for (size_t i = 0; i < count; i++) {
        if (can_join(&job->boxes->items[i]))
            find_next(job, i);
        size_t next = job->gaps[i].next, rival = next == NONE ? NONE : job->gaps[next].previous;
        if (next == NONE)
            continue;
        /* A piece follows only the nearest of those that lead to it. */
        bool nearer = rival == NONE || job->gaps[i].width < job->gaps[rival].width;
        if (rival != NONE)
            job->gaps[nearer ? rival : i].next = NONE;
        job->gaps[next].previous = nearer ? i : rival;
    }
}

static void decide_by_gaps(const joining *job)
{
    size_t count = job->boxes->count;
    for (size_t i = 0; i < count; i++)
        if (job->gaps[i].next != NONE && job->gaps[i].width > 0)
            survey_gap(job, i);
    for (size_t i = 0; i < count; i++) {
        gap *own = &job->gaps[i];
        bool may_be_space =
            own->next != NONE && own->width > 0 && own->width < WIDEST_SPACE * job->boxes->items[i].height;
        own->justified = may_be_space && count_alike(job, i, 0.8f, false) >= 3;
    }
    for (size_t i = 0; i < count; i++)
        job->gaps[i].joins = job->gaps[i].next != NONE && line_goes_on(job, i);
}

static void decide_by_columns(const joining *job)
{
    for (size_t i = 0; i < job->boxes->count; i++)
        job->gaps[i].joins = job->gaps[i].next != NONE && fills_column(job, i);
}

/* Along the first one's axis. */
static oriented_box box_around_both(const oriented_box *a, const oriented_box *b)
{
    return box_with_extent(a, bounds_union(box_extent(a), box_extent_of(a, b)));
}

/* False, with nothing changed, if one straight box around both would be much higher than either. */
static bool absorb(text_box *line, const text_box *piece)
{
    oriented_box first = box_around_both(&line->box, &piece->box), second = box_around_both(&piece->box, &line->box);
    oriented_box both = first.height <= second.height ? first : second;
    float highest = fmaxf(fmaxf(line->box.height, piece->box.height), 0.9f * fmaxf(line->height, piece->height));
    if (both.height > 1.3f * highest)
        return false;
    float share = piece->box.length / (line->box.length + piece->box.length);
    line->box = both;
    line->score += share * (piece->score - line->score);
    line->height += share * (piece->height - line->height);
    line->room = fminf(line->room, piece->room);
    line->is_print &= piece->is_print;
    return true;
}

static void merge_rows(const joining *job)
{
    for (size_t first = 0; first < job->boxes->count; first++) {
        size_t before = job->gaps[first].previous;
        if (before != NONE && job->gaps[before].joins)
            continue;
        text_box *line = &job->boxes->items[first];
        for (size_t at = first; job->gaps[at].joins; at = job->gaps[at].next) {
            text_box *piece = &job->boxes->items[job->gaps[at].next];
            piece->dropped = absorb(line, piece);
            if (!piece->dropped)
                line = piece;
        }
    }
    text_boxes_sweep(job->boxes);
}

ocrprep_status lines_join(text_boxes *boxes, ocrprep_error *error)
{
    /* The second round learns from the lines that the first has made whole. */
    static void (*const rounds[])(const joining *) = {decide_by_gaps, decide_by_columns};
    joining job = {boxes, .gaps = alloc_array(boxes->count, sizeof *job.gaps)};
    ocrprep_status status = job.gaps ? OCRPREP_OK : FAIL_MEMORY(error);
    for (size_t round = 0; round < COUNT_OF(rounds) && status == OCRPREP_OK; round++) {
        status = text_boxes_index(boxes, &job.index, error);
        if (status == OCRPREP_OK) {
            link_rows(&job);
            rounds[round](&job);
            merge_rows(&job);
        }
    }
    free(job.gaps);
    bounds_index_free(&job.index);
    return status;
}
