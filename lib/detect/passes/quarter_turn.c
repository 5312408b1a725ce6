/* The box of a character or two is much the same whether they stand or lie on their side. So it is turned where
 * its ink and its neighbours both show that it lies or, if its ink shows nothing, where nearly all of the page runs
 * across it. */
#include "detect/passes/passes.h"

#include <stdlib.h>

#include "core/error.h"
#include "detect/ink/marks.h"
#include "detect/layout/neighbours.h"

#define ENOUGH_LINES 700 /* a vote's weight: one long line, or six short ones */
#define OUTVOTED 9       /* the ratio of two directions' votes */
#define OUTNUMBERED 2    /* that of their boxes */
#define PARALLEL 0.95f   /* a cosine */
#define FRAGMENT 0.35f   /* of the largest mark's area: a dot or an accent has less */
#define CLEARLY 1.08f    /* the ratio of a character's sides from which on it is not square */

/* How the text is in its box. */
typedef enum stance { LIES, UNKNOWN, STANDS } stance;

typedef struct page_quarters {
    const text_boxes *boxes;
    const bounds_index *index;
    axis_votes words, lines; /* of the boxes that are not short; of those that are at least LINE_BOX */
    axis_votes heads;        /* one for each box */
    stance *stances;         /* by box */
} page_quarters;

static bool is_in_box(const ink_mark *mark, const oriented_box *box)
{
    return !mark->cut && fabsf(mark_centre(mark).x) < box->length / 2 && fabsf(mark_centre(mark).y) < box->height / 2;
}

/* Characters follow each other along the line, and one alone is mostly higher than wide. */
static stance stance_of_marks(const ink_marks *marks, const oriented_box *box)
{
    const ink_mark *largest = NULL, *end = marks->items + marks->count;
    for (const ink_mark *mark = marks->items; mark < end; mark++)
        if (is_in_box(mark, box) && (!largest || mark->size > largest->size))
            largest = mark;
    if (!largest || marks->plainness < PLAIN_GROUND)
        return UNKNOWN;
    float along = 0, across = 0;
    for (const ink_mark *mark = marks->items; mark < end; mark++) {
        if (is_in_box(mark, box) && mark->size > FRAGMENT * largest->size) {
            along += fabsf(mark_centre(mark).x - mark_centre(largest).x);
            across += fabsf(mark_centre(mark).y - mark_centre(largest).y);
        }
    }
    float ratio = along + across > 0 ? along / fmaxf(across, 1) : mark_height(largest) / mark_width(largest);
    return ratio > CLEARLY ? STANDS : ratio < 1 / CLEARLY ? LIES : UNKNOWN;
}

static float votes_across(const axis_votes *votes, const text_box *text)
{
    return axis_votes_for(votes, quarter_turned(text->box.axis));
}

static bool is_sideways(const text_box *text)
{
    return fabsf(text->box.axis.y) > fabsf(text->box.axis.x);
}

static bool is_outvoted(const page_quarters *page, const text_box *text)
{
    float across = votes_across(&page->words, text);
    /* Across a level page, a short word may well be set sideways. */
    return stretch_of(text) < (is_sideways(text) ? SHORT_BOX : LINE_BOX) && across >= ENOUGH_LINES &&
           across >= OUTVOTED * axis_votes_for(&page->words, text->box.axis);
}

/* By their number too: a table of lone digits is not turned by the sideways headings above it. */
static bool is_outnumbered(const page_quarters *page, const text_box *text)
{
    return is_outvoted(page, text) &&
           votes_across(&page->heads, text) > OUTNUMBERED * axis_votes_for(&page->heads, text->box.axis);
}

static bool has_lines_along(const page_quarters *page, const text_box *text)
{
    return axis_votes_for(&page->lines, text->box.axis) > 0;
}

static ocrprep_status read_stance(ocrprep_view image, const page_quarters *page, size_t at, ink_marks *marks,
                                  ocrprep_error *error)
{
    const text_box *text = &page->boxes->items[at];
    bool runs_as_page = has_lines_along(page, text) && votes_across(&page->lines, text) == 0 &&
                        votes_across(&page->heads, text) < axis_votes_for(&page->heads, text->box.axis);
    bool is_beyond_doubt = stretch_of(text) >= LINE_BOX || runs_as_page;
    page->stances[at] = STANDS;
    if (is_beyond_doubt || is_curved(text))
        return OCRPREP_OK;
    float size = fminf(fmaxf(text->box.length, text->box.height), SHORT_BOX * thickness_of(text));
    oriented_box around = box_grown(&text->box, size / 4, size / 4);
    TRY(marks_find(image, &text->box, box_extent(&around), size, NULL, marks, error));
    page->stances[at] = stance_of_marks(marks, &text->box);
    return OCRPREP_OK;
}

/* Above 0 if they run along the box, and below if across it. */
static float neighbours_vote(const page_quarters *page, const text_box *text)
{
    float along = 0;
    size_t id;
    for (bounds_query near = neighbours_of(page->index, text); bounds_query_next(&near, &id);) {
        const text_box *other = &page->boxes->items[id];
        /* Bold letters that have run together seem to lie, so only those that stand count. */
        bool stands = page->stances[id] == STANDS && !is_outnumbered(page, other);
        float weight = stands ? neighbour_weight(text, other) : 0;
        along += fabsf(dot(text->box.axis, other->box.axis)) > PARALLEL                   ? weight
                 : fabsf(dot(quarter_turned(text->box.axis), other->box.axis)) > PARALLEL ? -weight
                                                                                          : 0;
    }
    return along;
}

/* By its neighbours; with none, by the page; with no lines there either, text is level. */
static bool others_run_across(const page_quarters *page, const text_box *text)
{
    float along = neighbours_vote(page, text);
    if (along == 0)
        along = axis_votes_for(&page->words, text->box.axis) - votes_across(&page->words, text);
    return along == 0 ? is_sideways(text) : along < 0;
}

static bool needs_turn(const page_quarters *page, size_t at)
{
    const text_box *text = &page->boxes->items[at];
    if (is_curved(text))
        return false;
    stance own = page->stances[at];
    if (own == LIES)
        return others_run_across(page, text);
    if (own == UNKNOWN)
        return is_outvoted(page, text);
    /* A page number may belong to the one line that runs its way. */
    return is_outnumbered(page, text) && (!has_lines_along(page, text) || neighbours_vote(page, text) < 0);
}

static void count_votes(page_quarters *page)
{
    for (const text_box *text = page->boxes->items; text < page->boxes->items + page->boxes->count; text++) {
        float stretch = text->box.length / MAX(text->box.height, 1);
        if (!is_kept(text) || is_curved(text))
            continue;
        axis_votes_add(&page->heads, text->box.axis, 1);
        if (stretch >= SHORT_BOX)
            axis_votes_add(&page->words, text->box.axis, BLOB_STRETCH * stretch);
        if (stretch >= LINE_BOX)
            axis_votes_add(&page->lines, text->box.axis, BLOB_STRETCH * stretch);
    }
}

/* A piece of a wrong, slanted line has that slant. So it takes the axis of the nearest text that runs its new way. */
static ocrprep_point turned_axis(const page_quarters *page, const text_box *text)
{
    ocrprep_point square = rightwards(quarter_turned(text->box.axis)), axis = square;
    float most = 0;
    size_t id;
    for (bounds_query near = neighbours_of(page->index, text); bounds_query_next(&near, &id);) {
        const text_box *other = &page->boxes->items[id];
        float weight = neighbour_weight(text, other);
        if (weight > most && page->stances[id] == STANDS && dot(other->box.axis, square) > PARALLEL) {
            most = weight;
            axis = other->box.axis;
        }
    }
    return axis;
}

static void turn(const page_quarters *page, text_box *text)
{
    oriented_box box = text->box;
    text->box = (oriented_box){box.centre, turned_axis(page, text), box.height, box.length};
    text->height = text->box.height;
    text->walls[0] = text->walls[1] = (wall){0};
}

ocrprep_status turn_short_boxes(text_page *page, ocrprep_error *error)
{
    text_boxes *boxes = &page->boxes;
    page_quarters job = {boxes, &page->index, .stances = alloc_array(boxes->count, sizeof *job.stances)};
    bool *turns = alloc_zeroed(boxes->count, sizeof *turns);
    ocrprep_status status = job.stances && turns ? OCRPREP_OK : FAIL_MEMORY(error);
    count_votes(&job);
    ink_marks marks = {0};
    for (size_t i = 0; i < boxes->count && status == OCRPREP_OK; i++)
        status = read_stance(page->pixels, &job, i, &marks, error);
    free(marks.items);
    for (size_t i = 0; i < boxes->count && status == OCRPREP_OK; i++)
        turns[i] = needs_turn(&job, i);
    for (size_t i = 0; i < boxes->count && status == OCRPREP_OK; i++)
        if (turns[i])
            turn(&job, &boxes->items[i]);
    free(turns);
    free(job.stances);
    return status;
}
