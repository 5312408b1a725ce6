/* Makes lines of the pieces whose gaps are only spaces. */
#include "ocr/text/rows.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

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

static void merge_rows(const piece_rows *job)
{
    for (size_t first = 0; first < job->boxes->count; first++) {
        size_t before = job->gaps[first].previous;
        if (before != NO_PIECE && job->gaps[before].joins)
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
    static void (*const rounds[])(const piece_rows *) = {gaps_decide_by_width, gaps_decide_by_columns};
    piece_rows job = {boxes, .gaps = alloc_array(boxes->count, sizeof *job.gaps)};
    ocrprep_status status = job.gaps ? OCRPREP_OK : FAIL_MEMORY(error);
    for (size_t round = 0; round < COUNT_OF(rounds) && status == OCRPREP_OK; round++) {
        status = text_boxes_index(boxes, &job.index, error);
        if (status == OCRPREP_OK) {
            rows_link(&job);
            rounds[round](&job);
            merge_rows(&job);
        }
    }
    free(job.gaps);
    bounds_index_free(&job.index);
    return status;
}
