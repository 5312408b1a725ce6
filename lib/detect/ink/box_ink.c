#include "detect/ink/box_ink.h"

#include <math.h>

#include "core/error.h"

/* In text heights. */
#define READ_ABOVE 0.4f
#define READ_BESIDE 1.4f
#define RULING_WIDTH 0.25f /* a narrower mark that runs out of what was read is a ruled line */
#define BARE_END 0.8f      /* the most that a clean box may have, at either end, with no ink */
#define TWO_WORDS 4        /* the length from which a word may be two that the network ran together */
#define WORD_GAP 0.33f     /* at which it is then cut */
#define VERY_PLAIN_BARE_END 3.5f

#define VERY_PLAIN 0.88f /* a plainness */
#define OWN_SHARE 0.9f   /* the least part of the ink in a clean box that is whole marks of its own */
#define MIDDLE 0.8f      /* the share of a box's height within which the centres of its own marks lie */

bool box_ink_is_free(const text_page *page, const text_box *text, const ink_mark *mark)
{
    ocrprep_point centre = box_to_page(&text->ink->frame, mark_centre(mark).x, mark_centre(mark).y);
    return !mark->cut && !is_in_other_box(page, text, centre);
}

void box_ink_take(box_ink *ink, ink_mark *mark)
{
    mark->own = true;
    ink->extent = bounds_union(ink->extent, mark->area);
}

/* Takes the marks that lie in the box. Returns the share of their ink that is in whole marks. */
static float take_letters(const text_page *page, const text_box *text)
{
    box_ink *ink = text->ink;
    bounds box = box_extent(&ink->frame), body = {box.left, box.top / 2, box.right, box.bottom / 2};
    float height = text->height, whole = 0, all = 0;
    for (size_t i = 0; i < ink->marks.count; i++) {
        ink_mark *mark = &ink->marks.items[i];
        ocrprep_point centre = mark_centre(mark);
        bool is_between_ends = centre.x > box.left && centre.x < box.right;
        bool is_inside = is_between_ends && fabsf(centre.y) < MIDDLE * box.bottom;
        bool is_ruling = mark->cut && mark_width(mark) < RULING_WIDTH * height;
        if (is_ruling || mark->size < SPECK * height * height || !(bounds_meet(mark->area, body) || is_inside))
            continue;
        /* A neighbour's letter may reach into the box's end. */
        if (!is_between_ends && !mark->cut && !box_ink_is_free(page, text, mark))
            continue;
        if (mark->cut)
            mark->area = (bounds){fmaxf(mark->area.left, box.left), fmaxf(mark->area.top, box.top),
                                  fminf(mark->area.right, box.right), fminf(mark->area.bottom, box.bottom)};
        if (all == 0)
            ink->extent = mark->area;
        box_ink_take(ink, mark);
        all += mark->size;
        whole += mark->cut ? 0 : mark->size;
    }
    return all > 0 ? whole / all : 0;
}

/* Ink much smaller than the network's box is not all of the text: the rest is fainter, or of another colour. */
static bool fills_box(const box_ink *ink, float height)
{
    bounds box = box_extent(&ink->frame);
    float slack = (ink->marks.plainness > VERY_PLAIN ? VERY_PLAIN_BARE_END : BARE_END) * height;
    return ink->extent.bottom - ink->extent.top > LETTER * height && ink->extent.left - box.left < slack &&
           box.right - ink->extent.right < slack;
}

/* Leaves out the box's walls, and what lies beyond them. */
static void keep_to_cell(const text_box *text, ink_marks *marks)
{
    bounds cell = text_box_cell(text);
    size_t kept = 0;
    for (size_t i = 0; i < marks->count; i++) {
        ink_mark mark = marks->items[i];
        if (mark_centre(&mark).x < cell.left || mark_centre(&mark).x > cell.right)
            continue;
        mark.area.left = fmaxf(mark.area.left, cell.left);
        mark.area.right = fminf(mark.area.right, cell.right);
        marks->items[kept++] = mark;
    }
    marks->count = kept;
}

ocrprep_status box_ink_read(const text_page *page, const text_box *text, ocrprep_point axis, ocrprep_error *error)
{
    box_ink *ink = text->ink;
    text_box turned = *text;
    turned.box.axis = axis;
    ink->frame = turned.box;
    oriented_box around = box_grown(&ink->frame, READ_BESIDE * text->height, READ_ABOVE * text->height);
    TRY(marks_find(page->pixels, &ink->frame, box_extent(&around), text->height, NULL, &ink->marks, error));
    keep_to_cell(&turned, &ink->marks);
    ink->is_clean =
        ink->marks.plainness >= PLAIN_GROUND && take_letters(page, text) >= OWN_SHARE && fills_box(ink, text->height);
    return OCRPREP_OK;
}

void box_ink_apply(text_box *text)
{
    text->box.axis = text->ink->frame.axis;
    text->tones = text->ink->marks.tones;
    text->is_clean = text->ink->is_clean;
}

bool box_ink_next_piece(const text_page *page, const text_box *text, size_t *at, bounds *piece)
{
    const box_ink *ink = text->ink;
    float word_gap = text->box.length > TWO_WORDS * text->height ? WORD_GAP : INFINITY;
    float gap = (page->options->level == LEVEL_LINE ? PIECE_GAP : word_gap) * text->height;
    bool has_begun = false;
    for (; *at < ink->marks.count; ++*at) {
        const ink_mark *mark = &ink->marks.items[*at];
        if (!mark->own)
            continue;
        if (!has_begun)
            *piece = (bounds){mark->area.left, ink->extent.top, mark->area.right, ink->extent.bottom};
        else if (mark->area.left - piece->right > gap)
            break;
        piece->right = fmaxf(piece->right, mark->area.right);
        has_begun = true;
    }
    return has_begun;
}
