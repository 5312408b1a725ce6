#include "detect/text/ink.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/page.h"
#include "detect/text/evidence.h"

/* Lengths are in text heights. */
#define READ_ABOVE 0.4f
#define READ_BESIDE 1.4f
#define ACCENT_REACH 0.15f
#define SIGN_REACH 0.7f     /* from a line's end to a sign or a character that the network left out */
#define WORD_REACH 0.15f    /* the same for a word */
#define MOST_ROOM 0.12f     /* kept above and below the ink, besides the margin */
#define VISIBLE_DRIFT 0.07f /* of a baseline, from one end of its box to the other */
#define SPECK 0.004f        /* an area, in square heights */

#define PLAIN 0.7f /* the least plainness of print's ground */
#define VERY_PLAIN 0.88f
#define OWN_SHARE 0.9f /* the least part of the ink in a box that must be whole marks of its own */

typedef struct box_result {
    text_box text;
    bounds_list pieces; /* in its frame */
} box_result;

typedef struct reading {
    const ocrprep_settings *settings;
    ocrprep_view page;
    text_boxes *boxes;
    bounds_index index;
    box_result *results; /* by box */
} reading;

typedef struct box_ink {
    const reading *job;
    const text_box *text, *original;
    ink_marks marks;
    bool *own; /* by mark */
    bounds extent;
} box_ink;

static bool is_free(const box_ink *ink, const ink_mark *mark)
{
    ocrprep_point centre = box_to_page(&ink->text->box, mark_centre(mark).x, mark_centre(mark).y);
    return !mark->cut && !text_boxes_claim(ink->job->boxes, &ink->job->index, ink->original, centre);
}

/* Takes the marks that lie in the box. Returns their share of the ink there. */
static float take_letters(box_ink *ink)
{
    bounds box = box_extent(&ink->text->box), body = {box.left, box.top / 2, box.right, box.bottom / 2};
    float height = ink->text->height, whole = 0, all = 0;
    for (size_t i = 0; i < ink->marks.count; i++) {
        const ink_mark *mark = &ink->marks.items[i];
        ocrprep_point centre = mark_centre(mark);
        bool inside = centre.x > box.left && centre.x < box.right && fabsf(centre.y) < 0.8f * box.bottom;
        bool is_rule = mark->cut && mark_width(mark) < 0.25f * height;
        if (is_rule || mark->size < SPECK * height * height || !(bounds_meet(mark->area, body) || inside))
            continue;
        /* A neighbour's letter may reach into the box's end. */
        if ((centre.x <= box.left || centre.x >= box.right) && !mark->cut && !is_free(ink, mark))
            continue;
        bounds area = mark->area;
        if (mark->cut)
            area = (bounds){fmaxf(area.left, box.left), fmaxf(area.top, box.top), fminf(area.right, box.right),
                            fminf(area.bottom, box.bottom)};
        ink->marks.items[i].area = area;
        ink->own[i] = true;
        ink->extent = all > 0 ? bounds_union(ink->extent, area) : area;
        all += mark->size;
        whole += mark->cut ? 0 : mark->size;
    }
    return all > 0 ? whole / all : 0;
}

static void take_mark(box_ink *ink, size_t i)
{
    ink->own[i] = true;
    ink->extent = bounds_union(ink->extent, ink->marks.items[i].area);
}

static void take_accents(box_ink *ink)
{
    float height = ink->text->height, reach = ACCENT_REACH * height;
    for (size_t i = 0; i < ink->marks.count; i++) {
        const ink_mark *mark = &ink->marks.items[i];
        if (ink->own[i] || mark_height(mark) > 0.35f * height || mark_width(mark) > 0.6f * height)
            continue;
        bounds near = {mark->area.left, mark->area.top - reach, mark->area.right, mark->area.bottom + reach};
        bool on_letter = false;
        for (size_t j = i > 4 ? i - 4 : 0; j < MIN(i + 5, ink->marks.count); j++)
            on_letter |= ink->own[j] && mark_height(&ink->marks.items[j]) > 0.35f * height &&
                         bounds_meet(near, ink->marks.items[j].area);
        if (on_letter && is_free(ink, mark))
            take_mark(ink, i);
    }
}

static void take_sign(box_ink *ink, size_t i)
{
    const ink_mark *mark = &ink->marks.items[i];
    float height = ink->text->height;
    float gap = fmaxf(ink->extent.left - mark->area.right, mark->area.left - ink->extent.right);
    bool small = fmaxf(mark_width(mark), mark_height(mark)) < 0.22f * height;
    float reach = small || ink->job->settings->search.level == LEVEL_WORD ? WORD_REACH : SIGN_REACH;
    bool level = mark->area.top > ink->extent.top - height / 4 && mark->area.bottom < ink->extent.bottom + height / 4 &&
                 mark_centre(mark).y > ink->extent.top && mark_centre(mark).y < ink->extent.bottom + height / 10;
    if (!ink->own[i] && level && gap < reach * height && mark->size > SPECK * height * height && is_free(ink, mark))
        take_mark(ink, i);
}

static ocrprep_status cut_pieces(const box_ink *ink, bounds_list *pieces, ocrprep_error *error)
{
    float gap = ink->job->settings->search.level == LEVEL_LINE ? PIECE_GAP * ink->text->height : INFINITY;
    bounds *piece = NULL;
    for (size_t i = 0; i < ink->marks.count; i++) {
        bounds area = ink->marks.items[i].area;
        if (!ink->own[i])
            continue;
        if (!piece || area.left - piece->right > gap) {
            piece = LIST_ADD(pieces);
            if (!piece)
                return FAIL_MEMORY(error);
            *piece = (bounds){area.left, ink->extent.top, area.right, ink->extent.bottom};
        }
        piece->right = fmaxf(piece->right, area.right);
    }
    return OCRPREP_OK;
}

/* Ink much smaller than the network's box is not all of the text: the rest is fainter, or of another colour. */
static bool fills_box(const box_ink *ink)
{
    bounds box = box_extent(&ink->text->box);
    float height = ink->text->height, slack = (ink->marks.plainness > VERY_PLAIN ? 3.5f : 0.8f) * height;
    return ink->extent.bottom - ink->extent.top > 0.35f * height && ink->extent.left - box.left < slack &&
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

static ocrprep_status read_letters(box_ink *ink, text_box *text, ocrprep_error *error)
{
    oriented_box around = box_grown(&text->box, READ_BESIDE * text->height, READ_ABOVE * text->height);
    TRY(marks_find(ink->job->page, &text->box, box_extent(&around), text->height, NULL, &ink->marks, error));
    keep_to_cell(text, &ink->marks);
    free(ink->own);
    ink->own = alloc_zeroed(ink->marks.count, sizeof *ink->own);
    if (!ink->own)
        return FAIL_MEMORY(error);
    text->tones = ink->marks.tones;
    text->is_print = ink->marks.plainness >= PLAIN && take_letters(ink) >= OWN_SHARE && fills_box(ink);
    return OCRPREP_OK;
}

static ocrprep_status read_text(box_ink *ink, text_box *text, bounds_list *pieces, ocrprep_error *error)
{
    TRY(read_letters(ink, text, error));
    float slope = text->is_print && !text->follows_page ? marks_slope(&ink->marks, ink->own, text->height) : 0;
    if (fabsf(slope) * text->box.length > VISIBLE_DRIFT * text->height) {
        oriented_box turned = {.axis = text->box.axis};
        text->box.axis = box_to_page(&turned, cosf(atanf(slope)), sinf(atanf(slope)));
        TRY(read_letters(ink, text, error));
    }
    if (!text->is_print)
        return OCRPREP_OK;
    take_accents(ink);
    for (size_t i = 0; i < ink->marks.count; i++)
        take_sign(ink, i);
    for (size_t i = ink->marks.count; i-- > 0;)
        take_sign(ink, i);
    return cut_pieces(ink, pieces, error);
}

static bool is_flat(const bounds_list *pieces)
{
    const bounds *piece = pieces->items;
    return pieces->count == 1 && piece->right - piece->left > 1.6f * (piece->bottom - piece->top);
}

/* It works on a copy, since other threads are reading the boxes as the network left them. */
static ocrprep_status read_box(void *context, size_t index, ocrprep_error *error)
{
    const reading *job = context;
    box_result *result = &job->results[index];
    result->text = job->boxes->items[index];
    if (result->text.band.count > 0)
        return OCRPREP_OK;
    box_ink ink = {job, &result->text, &job->boxes->items[index]};
    ocrprep_status status = read_text(&ink, &result->text, &result->pieces, error);
    result->text.is_flat = is_flat(&result->pieces);
    free(ink.own);
    free(ink.marks.items);
    return status;
}

static ocrprep_status replace_by_pieces(const reading *job, ocrprep_error *error)
{
    size_t count = job->boxes->count;
    float margin = job->settings->shape.margin;
    for (size_t i = 0; i < count; i++) {
        text_box whole = job->boxes->items[i];
        const bounds_list *pieces = &job->results[i].pieces;
        if (whole.rejected || whole.dropped || pieces->count == 0)
            continue;
        job->boxes->items[i].dropped = true;
        for (size_t j = 0; j < pieces->count; j++) {
            text_box piece = whole;
            piece.box = box_with_extent(&whole.box, pieces->items[j]);
            piece.height = CLAMP(1.3f * piece.box.height, 0.72f * whole.height, whole.height);
            piece.room = CLAMP((whole.box.height - piece.box.height) / 2, -0.7f * margin * piece.height,
                               MOST_ROOM * piece.height);
            piece.line = i + 1;
            TRY(text_boxes_add(job->boxes, &piece, error));
        }
    }
    return OCRPREP_OK;
}

ocrprep_status ink_read(const ocrprep_engine *engine, ocrprep_view page, text_boxes *boxes, ocrprep_error *error)
{
    size_t count = boxes->count;
    reading job = {engine->settings, page, boxes, .results = alloc_zeroed(count, sizeof *job.results)};
    if (!job.results)
        return FAIL_MEMORY(error);
    ocrprep_status status = text_boxes_index(boxes, &job.index, error);
    if (status == OCRPREP_OK)
        status = parallel_for(engine->pool, count, read_box, &job, error);
    if (status == OCRPREP_OK) {
        for (size_t i = 0; i < count; i++)
            boxes->items[i] = job.results[i].text;
        status = evidence_weigh(engine, page, boxes, &job.index, error);
    }
    if (status == OCRPREP_OK)
        status = replace_by_pieces(&job, error);
    for (size_t i = 0; i < count; i++)
        free(job.results[i].pieces.items);
    free(job.results);
    bounds_index_free(&job.index);
    return status;
}
