/* Splits boxes at the ruled lines of a table, and gives each box its walls. The network reads straight across such a
 * line where the text of two cells comes close to it. */
#include "detect/passes/passes.h"

#include <stdlib.h>

#include "core/error.h"
#include "detect/ink/ruling.h"

/* In text heights. */
#define SLIVER 0.45f /* by which a box overshoots its text at most */
#define BODY 0.25f   /* above and below the middle of a row */

#define MOST 0.6f /* a part with this share of its box is no sliver, however short */

/* On squared paper, lines run through the words, and part nothing where they happen to meet a space. */
#define LEAST_THROUGH 0.5f  /* such lines for each box of the page */
#define THROUGH_SHARE 0.25f /* of all ruled lines that cross its rows */

static bool is_in_surer_box(const text_page *page, const text_box *text, ocrprep_point point)
{
    size_t id;
    for (bounds_query near = {&page->index, {point.x, point.y, point.x, point.y}}; bounds_query_next(&near, &id);)
        if (page->boxes.items[id].score > text->score && box_contains(&page->boxes.items[id].box, point))
            return true;
    return false;
}

/* Whether the part has no ink but that of surer boxes. */
static bool is_blank(const text_page *page, const text_box *whole, const text_box *part)
{
    int darkest = UINT8_MAX, lightest = 0, across = (int)(BODY * part->height), along = (int)(part->box.length / 2) - 1;
    for (int u = -along; u <= along; u++) {
        for (int v = -across; v <= across; v++) {
            ocrprep_point at = box_to_page(&part->box, u, v);
            if (is_in_surer_box(page, whole, at))
                continue;
            int grey = page_grey(page->pixels, at);
            darkest = MIN(darkest, grey);
            lightest = MAX(lightest, grey);
        }
        if (lightest - darkest >= FAINTEST_INK)
            return false;
    }
    return true;
}

static ocrprep_status split_box(text_page *page, size_t at, const bounds_list *ruling, ocrprep_error *error)
{
    const text_box whole = page->boxes.items[at];
    page->boxes.items[at].state = BOX_REMOVED;
    for (size_t i = 0; i <= ruling->count; i++) {
        text_box part = ruling_part(&whole, ruling, i);
        bool is_cut = part.box.length < whole.box.length - 1;
        bool is_most = part.box.length > MOST * whole.box.length;
        if ((!is_most && part.box.length < SLIVER * whole.height) || (is_cut && is_blank(page, &whole, &part)))
            continue;
        if (page->boxes.items[at].state == BOX_REMOVED)
            page->boxes.items[at] = part; /* the first part takes the place of the whole */
        else
            TRY(text_boxes_add(&page->boxes, &part, error));
    }
    return OCRPREP_OK;
}

typedef struct page_ruling {
    const text_page *page;
    row_ruling *rows; /* by box */
} page_ruling;

static ocrprep_status find_row_ruling(void *context, size_t index, ocrprep_error *error)
{
    const page_ruling *job = context;
    const text_box *text = &job->page->boxes.items[index];
    return is_curved(text) ? OCRPREP_OK : ruling_find(job->page->pixels, text, &job->rows[index], error);
}

static bool is_squared_paper(const row_ruling *rows, size_t count)
{
    size_t through = 0, clear = 0;
    for (size_t i = 0; i < count; i++) {
        through += rows[i].through_words;
        clear += rows[i].lines.count;
    }
    return through > LEAST_THROUGH * count && through > THROUGH_SHARE * (through + clear);
}

ocrprep_status split_at_ruling(text_page *page, ocrprep_error *error)
{
    size_t count = page->boxes.count;
    page_ruling job = {page, alloc_zeroed(count, sizeof *job.rows)};
    if (!job.rows)
        return FAIL_MEMORY(error);
    ocrprep_status status = parallel_for(page->pool, count, find_row_ruling, &job, error);
    bool may_be_table = !is_squared_paper(job.rows, count);
    for (size_t i = 0; i < count; i++) {
        if (status == OCRPREP_OK && may_be_table && job.rows[i].lines.count > 0)
            status = split_box(page, i, &job.rows[i].lines, error);
        free(job.rows[i].lines.items);
    }
    free(job.rows);
    return status;
}
