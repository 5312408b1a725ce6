#include "detect/layout/join.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"

#define MOST_GROWTH 1.3f /* the height of a joined box, over that of its highest piece */
#define LEAST_INK 0.9f   /* a piece counts as at least this high, in text heights, even with no ascenders or tails */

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
    float highest = fmaxf(fmaxf(line->box.height, piece->box.height), LEAST_INK * fmaxf(line->height, piece->height));
    if (both.height > MOST_GROWTH * highest)
        return false;
    float share = piece->box.length / (line->box.length + piece->box.length);
    line->box = both;
    line->score += share * (piece->score - line->score);
    line->height += share * (piece->height - line->height);
    line->padding = fminf(line->padding, piece->padding);
    line->walls[1] = piece->walls[1];
    line->is_clean &= piece->is_clean;
    return true;
}

static void merge_rows(const piece_rows *job)
{
    for (size_t first = 0; first < job->page->boxes.count; first++) {
        size_t before = job->gaps[first].previous;
        if (before != NO_PIECE && job->gaps[before].joins)
            continue;
        text_box *line = &job->page->boxes.items[first];
        for (size_t at = first; job->gaps[at].joins; at = job->gaps[at].next) {
            text_box *piece = &job->page->boxes.items[job->gaps[at].next];
            if (absorb(line, piece))
                piece->state = BOX_REMOVED;
            else
                line = piece;
        }
    }
}

ocrprep_status join_pieces(text_page *page, gap_decider *decide, ocrprep_error *error)
{
    piece_rows job = {page, alloc_array(page->boxes.count, sizeof *job.gaps)};
    if (!job.gaps)
        return FAIL_MEMORY(error);
    rows_link(&job);
    ocrprep_status status = decide(&job, error);
    if (status == OCRPREP_OK)
        merge_rows(&job);
    free(job.gaps);
    return status;
}
