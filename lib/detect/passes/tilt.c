/* Snaps each box to one of the directions in which the page's lines run, if its own axis is too unsure to differ.
 * Directions that are square to each other count as one here. */
#include "detect/passes/passes.h"

#include <stdlib.h>

#include "core/error.h"
#include "detect/layout/neighbours.h"

#define MOST_DIRECTIONS 6 /* a count */
#define LEAST_VOTES 100   /* for a direction: a line of ten letters, or a few words */
#define IN_LINE 0.2f      /* the most by which the boxes of a row or a column stray, in text heights */
#define COMMON 5          /* boxes, from which on a direction is followed even from afar */
#define WORD_DOUBT \
    1.5f /* a word's angle is this much less sure than its blob's: dilating may have snapped it wrongly */
#define NONE (-1)

typedef struct page_tilts {
    const text_boxes *boxes;
    const bounds_index *index;
    ocrprep_point directions[MOST_DIRECTIONS];
    int count;
    unsigned *possible; /* by box: a bit for each direction that it may have */
} page_tilts;

/* The direction, or the one square to it, whichever is nearer to the axis. */
static ocrprep_point nearest_side(ocrprep_point direction, ocrprep_point axis)
{
    ocrprep_point square = quarter_turned(direction);
    return rightwards(fabsf(dot(axis, direction)) >= fabsf(dot(axis, square)) ? direction : square);
}

static float degrees_off(ocrprep_point direction, ocrprep_point axis)
{
    return acosf(fminf(fabsf(dot(axis, nearest_side(direction, axis))), 1)) * HALF_TURN / (float)M_PI;
}

static float doubt_of(const text_box *text)
{
    return AXIS_DOUBT / (BLOB_STRETCH * stretch_of(text));
}

static void add_direction(page_tilts *page, ocrprep_point direction)
{
    for (int i = 0; i < page->count; i++)
        if (degrees_off(page->directions[i], direction) < AXIS_SPREAD)
            return;
    page->directions[page->count++] = direction;
}

/* Those of the lines, heaviest first, and level: a table of short numbers has no line to show it. */
static void find_directions(page_tilts *page)
{
    axis_votes votes = {0};
    for (const text_box *text = page->boxes->items; text < page->boxes->items + page->boxes->count; text++)
        if (is_kept(text) && !is_curved(text) && !is_short(text))
            axis_votes_add(&votes, text->box.axis, BLOB_STRETCH * text->box.length / MAX(text->box.height, 1));
    for (ocrprep_point axis; page->count < MOST_DIRECTIONS - 1 && axis_votes_take(&votes, &axis) >= LEAST_VOTES;)
        add_direction(page, axis);
    add_direction(page, (ocrprep_point){1, 0});
}

static unsigned possible_directions(const page_tilts *page, const text_box *text)
{
    float doubt = (stretch_of(text) < LINE_BOX ? WORD_DOUBT : 1) * doubt_of(text);
    unsigned possible = 0;
    for (int i = 0; i < page->count && !is_curved(text); i++)
        if (is_short(text) || degrees_off(page->directions[i], text->box.axis) < doubt)
            possible |= 1u << i;
    return possible;
}

static bool are_several(unsigned possible)
{
    return possible & (possible - 1);
}

/* In a row, or in a column that is centred or flush on one side. */
static bool lines_up(const text_box *text, const text_box *other, ocrprep_point direction)
{
    oriented_box frame = {text->box.centre, nearest_side(direction, text->box.axis)};
    ocrprep_point at = box_from_page(&frame, other->box.centre);
    float flush = fabsf(fabsf(at.x) - fabsf(text->box.length - other->box.length) / 2);
    return fminf(fabsf(at.y), fminf(fabsf(at.x), flush)) < IN_LINE * size_of(text);
}

/* A neighbour votes for the way that it runs or, if it is in doubt too, for the way that the two line up. */
static int direction_nearby(const page_tilts *page, size_t at)
{
    const text_box *text = &page->boxes->items[at];
    float votes[MOST_DIRECTIONS] = {0}, most = 0;
    size_t id;
    for (bounds_query near = neighbours_of(page->index, text); bounds_query_next(&near, &id);) {
        const text_box *other = &page->boxes->items[id];
        float weight = neighbour_weight(text, other);
        for (int i = 0; i < page->count && weight > 0; i++)
            if (page->possible[at] & page->possible[id] & 1u << i &&
                (!are_several(page->possible[id]) || lines_up(text, other, page->directions[i])))
                votes[i] += weight;
    }
    int best = NONE;
    for (int i = 0; i < page->count; i++) {
        if (votes[i] > most) {
            most = votes[i];
            best = i;
        }
    }
    return best;
}

static int direction_of_its_own(const page_tilts *page, const text_box *text)
{
    for (int i = 0; i < page->count && !is_curved(text); i++)
        if (degrees_off(page->directions[i], text->box.axis) < doubt_of(text))
            return i;
    return NONE;
}

static void choose_directions(const page_tilts *page, int *chosen)
{
    const text_boxes *boxes = page->boxes;
    size_t followers[MOST_DIRECTIONS] = {0};
    int commonest = 0;
    for (size_t i = 0; i < boxes->count; i++) {
        chosen[i] =
            are_several(page->possible[i]) ? direction_nearby(page, i) : direction_of_its_own(page, &boxes->items[i]);
        if (chosen[i] != NONE && is_kept(&boxes->items[i]) && ++followers[chosen[i]] > followers[commonest])
            commonest = chosen[i];
    }
    for (size_t i = 0; i < boxes->count; i++) {
        bool follows = followers[commonest] >= COMMON && page->possible[i] & 1u << commonest;
        if (chosen[i] == NONE)
            chosen[i] = follows ? commonest : direction_of_its_own(page, &boxes->items[i]);
    }
}

static void tilt(text_box *text, ocrprep_point direction)
{
    text->box.axis = nearest_side(direction, text->box.axis);
    text->is_level = axis_is_level(direction);
}

ocrprep_status snap_tilts(text_page *found, ocrprep_error *error)
{
    text_boxes *boxes = &found->boxes;
    page_tilts page = {boxes, &found->index, .possible = alloc_array(boxes->count, sizeof *page.possible)};
    int *chosen = alloc_array(boxes->count, sizeof *chosen);
    ocrprep_status status = page.possible && chosen ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK) {
        find_directions(&page);
        for (size_t i = 0; i < boxes->count; i++)
            page.possible[i] = possible_directions(&page, &boxes->items[i]);
        choose_directions(&page, chosen);
        for (size_t i = 0; i < boxes->count; i++)
            if (chosen[i] != NONE)
                tilt(&boxes->items[i], page.directions[chosen[i]]);
    }
    free(chosen);
    free(page.possible);
    return status;
}
