/* Makes lines of the pieces whose gaps are only spaces, and words of those whose gaps are less. */
#include "detect/text/rows.h"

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
    line->walls[1] = piece->walls[1];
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

static ocrprep_status join(ocrprep_view page, text_boxes *boxes, void (*decide)(const piece_rows *),
                           ocrprep_error *error)
{
    piece_rows job = {boxes, .gaps = alloc_array(boxes->count, sizeof *job.gaps), .page = page};
    ocrprep_status status = job.gaps ? text_boxes_index(boxes, &job.index, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK) {
        rows_link(&job);
        decide(&job);
        merge_rows(&job);
    }
    free(job.gaps);
    bounds_index_free(&job.index);
    return status;
}

ocrprep_status lines_join(ocrprep_view page, text_boxes *boxes, ocrprep_error *error)
{
    TRY(join(page, boxes, gaps_decide_by_width, error));
    /* The second round learns from the lines that the first has made whole. */
    return join(page, boxes, gaps_decide_by_columns, error);
}

ocrprep_status words_join(ocrprep_view page, text_boxes *boxes, ocrprep_error *error)
{
    return join(page, boxes, gaps_decide_in_words, error);
}
