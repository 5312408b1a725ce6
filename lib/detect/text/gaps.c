/* Decides, for each gap between two pieces of a row, whether the line goes on. Lengths are in text heights. */
#include "detect/text/rows.h"

#include <math.h>

#define WORD_SPACE 0.55f  /* joins pieces that the network saw apart */
#define CELL_GAP 0.75f    /* parts pieces, if it repeats down the page */
#define WIDE_GAP 1.15f    /* parts pieces, unless the line's other spaces are as wide */
#define COLUMN_WIDTH 7    /* the least of running text on each side of a narrow gutter */
#define WIDEST_SPACE 3.6f /* in a justified line */
#define FEW_ROWS 2        /* a count */

static bool is_repeated(const gap *own)
{
    /* In running text, one edge of a space may line up with others by chance. */
    return own->covered ? own->walled : own->aligned >= MANY_ROWS;
}

/* The length of the row from this piece up to the next repeated gap, in one direction. */
static float reach_from(const piece_rows *job, size_t at, bool forwards)
{
    float enough = 2 * COLUMN_WIDTH * job->boxes->items[at].height, length = 0;
    for (int steps = 0; at != NO_PIECE && length < enough && steps < 64; steps++) {
        length += job->boxes->items[at].box.length;
        size_t beyond = forwards ? job->gaps[at].next : job->gaps[at].previous;
        const gap *between = &job->gaps[forwards || beyond == NO_PIECE ? at : beyond];
        if (beyond == NO_PIECE || (between->walled && !between->justified) ||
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
static int count_alike(const piece_rows *job, size_t at, float least, bool letters)
{
    int alike = 0;
    for (int forwards = 0; forwards < 2; forwards++) {
        size_t other = at;
        for (int steps = 0; steps < 4; steps++) {
            other = forwards ? job->gaps[other].next : job->gaps[other].previous;
            if (other == NO_PIECE || job->gaps[other].next == NO_PIECE)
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
static bool is_gutter(const piece_rows *job, size_t at, float height)
{
    const gap *own = &job->gaps[at];
    if (!is_repeated(own) || reach_from(job, at, false) < COLUMN_WIDTH * height)
        return false;
    return (own->walled && own->aligned >= 2 * MANY_ROWS) || reach_from(job, own->next, true) >= COLUMN_WIDTH * height;
}

static bool line_goes_on(const piece_rows *job, size_t at)
{
    const gap *own = &job->gaps[at];
    const text_box *piece = &job->boxes->items[at], *next = &job->boxes->items[own->next];
    float height = fmaxf(piece->height, next->height), width = own->width / height;
    if (width > PIECE_GAP * 0.9f && is_gutter(job, at, height))
        return false;
    if (own->justified && !is_letter(piece) && !is_letter(next))
        return true;
    bool between_letters = is_letter(piece) && is_letter(next);
    if (own->aligned >= (between_letters ? 1 : FEW_ROWS) && width > CELL_GAP)
        return false;
    /* A box that was not fitted to its ink reaches about a quarter of its height beyond it. */
    width += 0.25f * (!piece->is_print + !next->is_print);
    /* In running text, and most of all in handwriting, a space may be much wider. */
    bool seen_as_one = piece->line != 0 && piece->line == next->line;
    bool in_prose = !between_letters && (own->covered || count_alike(job, at, 0.45f, false) >= 2) &&
                    own->aligned < FEW_ROWS &&
                    reach_from(job, at, false) + reach_from(job, own->next, true) > 1.5f * COLUMN_WIDTH * height;
    if (width < (seen_as_one ? WIDE_GAP : WORD_SPACE) * (in_prose ? 2 : 1))
        return true;
    return own->justified || (between_letters && count_alike(job, at, 0.35f, true) >= 3);
}

/* Whether the row, followed from this piece across spaces alone, ends at u in the piece's frame. */
static bool row_ends_at(const piece_rows *job, size_t at, bool forwards, float u)
{
    const text_box *piece = &job->boxes->items[at];
    for (int steps = 0; steps < 16; steps++) {
        bounds place = rows_place(piece, &job->boxes->items[at]);
        float short_by = forwards ? u - place.right : place.left - u;
        size_t beyond = forwards ? job->gaps[at].next : job->gaps[at].previous;
        if (short_by < 0.4f * piece->height)
            return short_by > -0.4f * piece->height;
        if (beyond == NO_PIECE || job->gaps[forwards ? at : beyond].width > WIDEST_SPACE * piece->height)
            break;
        at = beyond;
    }
    return false;
}

/* In a justified column, pieces that together are just as wide as the whole lines near them are a line too. */
static bool fills_column(const piece_rows *job, size_t at)
{
    const text_box *piece = &job->boxes->items[at];
    float height = piece->height, left = piece->box.length / 2, right = left + job->gaps[at].width;
    int models = 0;
    size_t id;
    bounds column = {left, -LOOK_ALONG * height, fmaxf(right, left), LOOK_ALONG * height};
    for (bounds_query near = rows_near(job, piece, column); bounds_query_next(&near, &id);) {
        bounds place = rows_place(piece, &job->boxes->items[id]);
        models += place.left < left && place.right > right + height / 2 &&
                  place.right - place.left > 1.5f * COLUMN_WIDTH * height && row_ends_at(job, at, false, place.left) &&
                  row_ends_at(job, at, true, place.right);
    }
    return models >= 3;
}

void gaps_decide_by_width(const piece_rows *job)
{
    size_t count = job->boxes->count;
    for (size_t i = 0; i < count; i++)
        if (job->gaps[i].next != NO_PIECE && job->gaps[i].width > 0)
            rows_survey_gap(job, i);
    for (size_t i = 0; i < count; i++) {
        gap *own = &job->gaps[i];
        bool may_be_space =
            own->next != NO_PIECE && own->width > 0 && own->width < WIDEST_SPACE * job->boxes->items[i].height;
        own->justified = may_be_space && count_alike(job, i, 0.8f, false) >= 3;
    }
    for (size_t i = 0; i < count; i++)
        job->gaps[i].joins = job->gaps[i].next != NO_PIECE && line_goes_on(job, i);
}

void gaps_decide_by_columns(const piece_rows *job)
{
    for (size_t i = 0; i < job->boxes->count; i++)
        job->gaps[i].joins = job->gaps[i].next != NO_PIECE && fills_column(job, i);
}
