/* Passing a batch's results and messages to the caller. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "batch/batch.h"
#include "batch/folders.h"
#include "batch/read/read_run.h"

uint64_t ocrprep_batch_count(const ocrprep_batch *batch, ocrprep_count what)
{
    return (size_t)what < COUNT_KINDS ? batch->counted.counts[what] : 0;
}

const char *ocrprep_batch_reason(const ocrprep_batch *batch, ocrprep_count what, size_t index, uint64_t *count)
{
    if ((size_t)what >= COUNT_KINDS || index >= batch->counted.reasons[what].count)
        return NULL;
    *count = batch->counted.reasons[what].items[index].count;
    return batch->counted.reasons[what].items[index].reason;
}

ocrprep_status report_folder(ocrprep_batch *batch, tally *in_folder, ocrprep_error *error)
{
    if (tally_pages(in_folder) != tally_pages(&batch->counted))
        return text_list_printf(batch_summaries(batch), error,
                                "with what earlier runs added, %s holds %" PRIu64 " pages and %" PRIu64 " boxes",
                                batch->folder->path, tally_pages(in_folder), in_folder->counts[OCRPREP_BOXES_KEPT]);
    /* The last pass may skip more boxes, such as duplicates, and the closing count has to agree with the manifest. */
    tally own = batch->counted;
    batch->counted = *in_folder;
    batch->counted.counts[OCRPREP_PAGES_REUSED] = own.counts[OCRPREP_PAGES_REUSED];
    batch->counted.counts[OCRPREP_FILES_PASSED_OVER] = own.counts[OCRPREP_FILES_PASSED_OVER];
    *in_folder = own;
    return OCRPREP_OK;
}

text_list *batch_summaries(ocrprep_batch *batch)
{
    return batch->given->run.quiet ? &batch->silenced : &batch->messages;
}

void report_messages(ocrprep_batch *batch)
{
    for (size_t i = 0; i < batch->messages.count && batch->callbacks.message; i++)
        batch->callbacks.message(batch->callbacks.context, batch->messages.items[i]);
    text_list_free(&batch->messages);
}

/* `number` is 0 where the file says enough. */
static ocrprep_status report_on_file(const ocrprep_batch *batch, const char *path, int number, const char *text,
                                     ocrprep_error *error)
{
    if (!batch->callbacks.message)
        return OCRPREP_OK;
    char *line = number > 0 ? text_format("%s: page %d: %s", path, number, text) : text_format("%s: %s", path, text);
    if (!line)
        return FAIL_MEMORY(error);
    batch->callbacks.message(batch->callbacks.context, line);
    free(line);
    return OCRPREP_OK;
}

ocrprep_status report_failure(ocrprep_batch *batch, const ocrprep_page *page, bool numbered, ocrprep_error *error)
{
    return page->error ? report_on_file(batch, page->source, numbered ? page->number : 0, page->error, error)
                       : OCRPREP_OK;
}

static void show_progress(const ocrprep_batch *batch, double inputs_done)
{
    if (batch->callbacks.progress)
        batch->callbacks.progress(batch->callbacks.context,
                                  batch->input_count > 0 ? fmin(inputs_done / (double)batch->input_count, 1) : NAN);
}

ocrprep_status report_page(ocrprep_batch *batch, input *source, const page_result *result, ocrprep_error *error)
{
    const ocrprep_page *page = result->page;
    if (batch->reading)
        TRY(read_run_add_page(batch, source, result, error));
    TRY(tally_page(&batch->counted, page, result->notes, error));
    batch->counted.counts[OCRPREP_PAGES_REUSED] += result->reused;
    bool numbered = source->pages.count > 1 || page->number > 1;
    for (size_t i = 0; i < page->warnings.count; i++)
        TRY(report_on_file(batch, source->file.path, numbered ? page->number : 0, page->warnings.items[i], error));
    TRY(report_failure(batch, page, numbered, error));
    if (batch->callbacks.page)
        TRY(batch->callbacks.page(batch->callbacks.context, page, error));
    folders_begin_page(batch, source, page->number);
    if (batch->printer)
        TRY(label_writer_add(batch->printer, page, NULL, error));
    show_progress(batch, (double)source->position + (double)++source->delivered / (double)source->pages.count);
    return OCRPREP_OK;
}

ocrprep_status report_input(ocrprep_batch *batch, const input *source, ocrprep_error *error)
{
    if (batch->reading)
        TRY(read_run_end_input(batch, error));
    batch->counted.counts[OCRPREP_FILES_PASSED_OVER] += source->passed_over;
    if (source->passed_over)
        show_progress(batch, (double)source->position + 1);
    batch->inputs_replaced += source->replaced;
    if (source->replaced)
        TRY(report_on_file(batch, source->file.path, 0,
                           source->labels || stamp_has_other_files(&batch->stamps)
                               ? "its earlier results were replaced: the file, its labels or its texts have changed"
                               : "its earlier results were replaced: the file has changed",
                           error));
    return source->remark ? report_on_file(batch, source->file.path, 0, source->remark, error) : OCRPREP_OK;
}

ocrprep_status report_replaced(ocrprep_batch *batch, ocrprep_error *error)
{
    if (batch->inputs_replaced == 0)
        return OCRPREP_OK;
    return text_list_printf(&batch->messages, error, "earlier results were replaced for %" PRIu64 " changed input%s",
                            batch->inputs_replaced, batch->inputs_replaced == 1 ? "" : "s");
}

ocrprep_status report_other_scripts(ocrprep_batch *batch, ocrprep_error *error)
{
    uint64_t count;
    const char *reason;
    for (size_t i = 0; (reason = ocrprep_batch_reason(batch, OCRPREP_BOXES_IN_DOUBT, i, &count)); i++)
        if (strcmp(reason, DOUBT_OTHER_SCRIPT) == 0)
            return text_list_printf(
                &batch->messages, error,
                "%" PRIu64 " line%s in a script that the built-in reader does not know, and got no text "
                "(name a model for that script with --recognizer; PP-OCR's are at https://huggingface.co/PaddlePaddle)",
                count, count == 1 ? " is" : "s are");
    return OCRPREP_OK;
}
