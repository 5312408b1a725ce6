#include "batch/read/read_run.h"

#include <stdlib.h>
#include <string.h>

#include "batch/read/destination.h"
#include "batch/read/options_hash.h"
#include "batch/read/pdf_work.h"
#include "core/file.h"
#include "core/memory.h"
#include "read/layout.h"
#include "searchable/pdf_writer.h"

struct read_run {
    ocrprep_read_options options;
    destination to;
    atomic_size_t resumed, read_again; /* inputs */
    size_t left_alone;                 /* pages */

    /* The file that is being written. */
    bool is_begun, lacks_pages;
    size_t pages, blank_pages_due; /* of text */
    label_writer *labels;
    pdf_writer *pdf;
    bool pdf_has_pages;
    ocrprep_error refusal; /* why the current input's own pages are not in the PDF */
};

ocrprep_status ocrprep_batch_read(ocrprep_batch *batch, const ocrprep_read_options *options, ocrprep_error *error)
{
    if (options->size < offsetof(ocrprep_read_options, format))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the options' size is not set");
    if (batch->given->output.folder || batch->given->run.labels)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "reading takes neither the setting \"output\" nor \"labels\"");
    read_run run = {.to = {.operands = &batch->operands,
                           .print = batch->callbacks.print,
                           .print_context = batch->callbacks.context}};
    memcpy(&run.options, options, MIN(options->size, sizeof run.options));
    batch->reading = &run;
    ocrprep_status status = ocrprep_batch_run(batch, error);
    batch->reading = NULL;
    label_writer_free(run.labels);
    pdf_writer_free(run.pdf);
    destination_clear(&run.to);
    return status;
}

ocrprep_status read_run_start(ocrprep_batch *batch, ocrprep_error *error)
{
    read_run *run = batch->reading;
    TRY(options_hash(batch, &run->options, &run->to.options, error));
    run->to.texts = batch->stamps.texts;
    TRY(destination_open(&run->to, &run->options, batch->settings, error));
    if (run->options.complete_pdf && run->to.kind != RESULT_PDF)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "--complete-pdf needs the format pdf");
    if (batch->settings->run.shard && run->to.place == PLACE_LABEL_FOLDER)
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "shards could write over each other's %s files (read to jsonl, and convert that)", run->to.format);
    return run->to.kind == RESULT_PDF ? qpdf_load(error) : OCRPREP_OK;
}

ocrprep_status read_run_judge(ocrprep_batch *batch, input *source, ocrprep_error *error)
{
    input_verdict verdict;
    TRY(destination_judge(&batch->reading->to, &source->file, &verdict, error));
    source->passed_over = verdict == INPUT_IS_RESULT || verdict == INPUT_IS_DONE;
    batch->reading->read_again += verdict == INPUT_HAD_OTHER_OPTIONS;
    batch->reading->resumed += verdict == INPUT_IS_DONE;
    return OCRPREP_OK;
}

ocrprep_status read_run_begin_page(const ocrprep_batch *batch, page_work *work, bool *is_needed, ocrprep_error *error)
{
    const read_run *run = batch->reading;
    work->sorts_for_reading = true;
    work->wants_baselines = label_format_wants_baselines(run->to.format);
    if (run->to.store)
        TRY(ocrprep_store_protect(run->to.store, work->source->file.path, error));
    if (run->to.kind != RESULT_PDF)
        return OCRPREP_OK;
    TRY(pdf_work_begin(work, run->options.complete_pdf, &work->pdf, error));
    *is_needed = !work->pdf->is_left_alone;
    return OCRPREP_OK;
}

ocrprep_status read_run_end_page(page_work *work, ocrprep_error *error)
{
    stopwatch watch = stopwatch_start(work->engine->profile);
    return work->pdf ? lap(&watch, STAGE_ENCODE, pdf_work_end(work, work->pdf, error)) : OCRPREP_OK;
}

/* Files */

static const char *scratch_folder(const destination *to)
{
    const char *temporary = getenv("TMPDIR");
    return to->store ? store_folder(to->store) : temporary && temporary[0] ? temporary : "/tmp";
}

static ocrprep_status begin_file(ocrprep_batch *batch, const input *source, ocrprep_error *error)
{
    read_run *run = batch->reading;
    destination *to = &run->to;
    if (run->is_begun)
        return OCRPREP_OK;
    TRY(destination_begin(to, &source->file, error));
    run->is_begun = true;
    run->pages = 0;
    run->pdf_has_pages = false;
    if (to->kind == RESULT_PDF)
        return pdf_writer_new(scratch_folder(to), &run->pdf, error);
    if (to->kind != RESULT_LABELS)
        return OCRPREP_OK;
    label_output output = {destination_write, to, .folder = to->store ? store_folder(to->store) : NULL};
    if (to->place == PLACE_LABEL_FOLDER) {
        output = (label_output){.folder = output.folder, .store = to->store};
        TRY(folder_make(output.folder, error));
    }
    return label_writer_new(to->format, batch->settings, output, &run->labels, error);
}

/* A file is begun by the first page that it has something of, so an input that fails has none. */
static ocrprep_status end_file(ocrprep_batch *batch, ocrprep_error *error)
{
    read_run *run = batch->reading;
    bool has_content = run->is_begun && (!run->pdf || run->pdf_has_pages);
    bool lacks_pages = run->lacks_pages;
    run->is_begun = run->lacks_pages = false;
    run->blank_pages_due = 0;
    if (has_content && run->labels)
        TRY(label_writer_finish(run->labels, &batch->messages, error));
    if (has_content && run->pdf)
        TRY(pdf_writer_finish(run->pdf, destination_write, &run->to, error));
    label_writer_free(run->labels);
    pdf_writer_free(run->pdf);
    run->labels = NULL;
    run->pdf = NULL;
    return has_content ? destination_end(&run->to, lacks_pages, error) : OCRPREP_OK;
}

/* Pages */

/* A failed page of a longer document is left blank, so that form feeds still count its pages. */
static ocrprep_status add_text(ocrprep_batch *batch, const input *source, const ocrprep_page *page,
                               ocrprep_error *error)
{
    read_run *run = batch->reading;
    if (page->error && (source->pages.count == 1 || !run->is_begun)) {
        run->blank_pages_due += source->pages.count > 1;
        return OCRPREP_OK;
    }
    TRY(begin_file(batch, source, error));
    buffer text = {0};
    for (size_t i = run->pages++ == 0; i <= run->blank_pages_due; i++)
        buffer_add_char(&text, '\f');
    run->blank_pages_due = 0;
    layout_add_text(page, &text);
    ocrprep_status status =
        text.failed ? FAIL_MEMORY(error) : destination_write(&run->to, buffer_text(&text), text.size, error);
    buffer_free(&text);
    return status;
}

static ocrprep_status add_own_pages(read_run *run, const pdf_work *made, ocrprep_error *error)
{
    ocrprep_status status = pdf_writer_add_document(run->pdf, made->descriptor, made->page_count, &run->refusal);
    run->refusal.status = status;
    run->pdf_has_pages |= status == OCRPREP_OK;
    return status == OCRPREP_OK || status == OCRPREP_BAD_DATA ? OCRPREP_OK
                                                              : FAIL(error, status, "%s", run->refusal.message);
}

static ocrprep_status add_pdf_page(ocrprep_batch *batch, const input *source, const page_result *result,
                                   ocrprep_error *error)
{
    read_run *run = batch->reading;
    const pdf_work *made = result->pdf;
    ocrprep_page *page = result->page;
    if (page->number == source->pages.items[0])
        run->refusal = (ocrprep_error){OCRPREP_IO, "the file could not be kept open"};
    if (!made || (page->error && made->descriptor < 0))
        return OCRPREP_OK;
    TRY(begin_file(batch, source, error));
    if (!made->is_from_pdf) {
        run->pdf_has_pages = true;
        return pdf_writer_add_image(run->pdf, &made->page, error);
    }
    if (made->descriptor >= 0)
        TRY(add_own_pages(run, made, error));
    if (run->refusal.status != OCRPREP_OK)
        return text_replace(&page->error, run->refusal.message, error);
    run->left_alone += made->is_left_alone;
    return page->error || !made->page.text.planes ? OCRPREP_OK
                                                  : pdf_writer_add_text(run->pdf, page->number, &made->page, error);
}

static ocrprep_status add_page(ocrprep_batch *batch, const input *source, const page_result *result,
                               ocrprep_error *error)
{
    read_run *run = batch->reading;
    if (run->to.kind == RESULT_TEXT)
        return add_text(batch, source, result->page, error);
    if (run->to.kind == RESULT_PDF)
        return add_pdf_page(batch, source, result, error);
    if (result->page->error && source->pages.count == 1 && run->to.place == PLACE_FILE_PER_INPUT)
        return OCRPREP_OK;
    TRY(begin_file(batch, source, error));
    return label_writer_add(run->labels, result->page, NULL, error);
}

ocrprep_status read_run_add_page(ocrprep_batch *batch, const input *source, const page_result *result,
                                 ocrprep_error *error)
{
    TRY(add_page(batch, source, result, error));
    batch->reading->lacks_pages |= result->page->error != NULL;
    return OCRPREP_OK;
}

ocrprep_status read_run_end_input(ocrprep_batch *batch, ocrprep_error *error)
{
    return batch->reading->to.place == PLACE_FILE_PER_INPUT ? end_file(batch, error) : OCRPREP_OK;
}

bool read_run_can_resume(const ocrprep_batch *batch)
{
    return batch->reading->to.place == PLACE_FILE_PER_INPUT;
}

bool read_run_can_repeat(const ocrprep_batch *batch)
{
    return batch->reading->to.place != PLACE_CALLER && !batch->reading->to.is_stream;
}

bool read_run_has_resumed(const ocrprep_batch *batch)
{
    return batch->reading->resumed > 0;
}

ocrprep_status read_run_finish(ocrprep_batch *batch, ocrprep_error *error)
{
    read_run *run = batch->reading;
    size_t resumed = run->resumed, read_again = run->read_again;
    TRY(end_file(batch, error));
    if (resumed > 0)
        TRY(text_list_printf(batch_summaries(batch), error, "%zu file%s already read by an earlier run", resumed,
                             resumed == 1 ? " was" : "s were"));
    if (read_again > 0)
        TRY(text_list_printf(&batch->messages, error, "%zu file%s read again, since the earlier run had other options",
                             read_again, read_again == 1 ? " was" : "s were"));
    if (run->left_alone > 0)
        TRY(text_list_printf(&batch->messages, error, "%zu page%s had text already, and %s left alone", run->left_alone,
                             run->left_alone == 1 ? "" : "s", run->left_alone == 1 ? "was" : "were"));
    if (!run->to.store)
        return OCRPREP_OK;
    TRY(ocrprep_store_finish(run->to.store, error));
    return store_take_messages(run->to.store, &batch->messages, error);
}
