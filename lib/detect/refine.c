#include "detect/refine.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/profile.h"

const text_pass detector_pass = {"detector"};

int pass_row(const text_pass *passes, const char *name, size_t length)
{
    for (int row = 0; passes[row].name; row++)
        if (strlen(passes[row].name) == length && memcmp(passes[row].name, name, length) == 0)
            return row;
    return -1;
}

/* The pass that takes a score across the limit gets the credit, not the one that later applies the limit. */
static bool is_accepted(const text_page *page, const text_box *text)
{
    return is_kept(text) && text->score >= page->options->min_score;
}

/* `were_accepted` covers the `count` boxes that were there before the pass. */
static void note_decisions(text_page *page, const text_pass *pass, const bool *were_accepted, size_t count)
{
    for (size_t i = 0; i < page->boxes.count; i++) {
        text_box *text = &page->boxes.items[i];
        bool has_changed = i < count && is_accepted(page, text) != were_accepted[i];
        if (has_changed || text->state == BOX_REMOVED || !text->decided_by)
            text->decided_by = pass;
    }
}

static ocrprep_status set_aside_dropped(text_page *page, const bool *were_accepted, size_t count, ocrprep_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (were_accepted[i] && page->boxes.items[i].state == BOX_REMOVED)
            TRY(text_boxes_add(&page->dropped, &page->boxes.items[i], error));
    return OCRPREP_OK;
}

static ocrprep_status run_pass(text_page *page, const text_pass *pass, bool *were_accepted, const tracer *trace,
                               ocrprep_error *error)
{
    double start = clock_seconds();
    size_t count = page->boxes.count;
    for (size_t i = 0; i < count; i++)
        were_accepted[i] = is_accepted(page, &page->boxes.items[i]);
    TRY(text_boxes_index(&page->boxes, &page->index, error));
    TRY(pass->run(page, error));
    note_decisions(page, pass, were_accepted, count);
    if (trace->boxes)
        TRY(trace->boxes(trace->self, pass, clock_seconds() - start, &page->boxes, error));
    if (pass->reason && page->options->keep_rejected)
        TRY(set_aside_dropped(page, were_accepted, count, error));
    text_boxes_sweep(&page->boxes);
    return OCRPREP_OK;
}

ocrprep_status refine(text_page *page, const text_pass *passes, const tracer *trace, ocrprep_error *error)
{
    for (size_t i = 0; i < page->boxes.count; i++)
        page->boxes.items[i].decided_by = &detector_pass;
    if (trace->boxes)
        TRY(trace->boxes(trace->self, &detector_pass, 0, &page->boxes, error));

    for (size_t row = 0; passes[row].name && page->boxes.count > 0; row++) {
        if (!(passes[row].levels & 1U << page->options->level) || page->options->skipped_passes & 1U << row)
            continue;
        bool *were_accepted = alloc_array(page->boxes.count, sizeof *were_accepted);
        if (!were_accepted)
            return FAIL_MEMORY(error);
        ocrprep_status status = run_pass(page, &passes[row], were_accepted, trace, error);
        free(were_accepted);
        TRY(status);
    }
    return OCRPREP_OK;
}
