/* What surrounds the work on a page: opening its file, earlier runs' results, failures, and storing. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "batch/batch.h"
#include "batch/folders.h"
#include "batch/inputs/reviewed_pages.h"
#include "batch/page_work.h"
#include "batch/read/pdf_work.h"
#include "batch/read/read_run.h"
#include "batch/trial.h"
#include "codecs/encode.h"
#include "core/file.h"
#include "core/memory.h"
#include "ocrprep/draw.h"

void page_result_free(page_result *result)
{
    if (!result)
        return;
    ocrprep_page_free(result->page);
    json_decref(result->notes);
    pdf_work_free(result->pdf);
    free(result);
}

static ocrprep_status add_page(input *source, int number, ocrprep_error *error)
{
    int *entry = LIST_ADD(&source->pages);
    if (!entry)
        return FAIL_MEMORY(error);
    *entry = number;
    source->id.page_count = (int)source->pages.count;
    return OCRPREP_OK;
}

static ocrprep_status select_pages(input *source, ocrprep_error *error)
{
    int count = ocrprep_document_page_count(source->document);
    int labelled = source->labels ? source->labels->page->number : 0;
    /* A labelled page that the file lacks has to fail, which it does when it is read. */
    if (labelled > count || (labelled && ocrprep_document_selects(source->document, labelled)))
        TRY(add_page(source, labelled, error));
    for (int number = 1; number <= count && !source->labels; number++)
        if (ocrprep_document_selects(source->document, number))
            TRY(add_page(source, number, error));
    source->passed_over = source->pages.count == 0;
    if (source->passed_over && !source->labels)
        return input_remark(source, error, "passed over: --pages selects none of its %d", count);
    return OCRPREP_OK;
}

static ocrprep_status open_document(ocrprep_batch *batch, input *source, ocrprep_error *error)
{
    TRY(work_begin(batch, source, 0, &source->failure, error));
    source->crashed = source->failure.status != OCRPREP_OK;
    ocrprep_error failure;
    watched_call call = {source->file.path, 0};
    watchdog_enter(batch->watchdog, &call);
    if (!source->crashed && input_open(source, batch->settings, &failure) != OCRPREP_OK)
        source->failure = failure;
    watchdog_leave(batch->watchdog, &call);
    return batch->folder ? output_mark(batch->folder, ENTRY_DROP, &source->id, 0, error) : OCRPREP_OK;
}

/* A folder holds all sorts of files. Only one that is named like an image is worth a word. */
static ocrprep_status settle_failure(input *source, ocrprep_error *error)
{
    const char *path = source->file.path;
    bool is_companion = strncmp(path_name(path), "._", 2) == 0; /* macOS keeps a file's attributes in these */
    bool is_named_image = path_has_image_extension(path) && !is_companion;
    bool leads_nowhere = !is_named_image && access(path, F_OK) != 0 && (errno == ENOENT || errno == ELOOP);
    source->passed_over =
        source->file.kind == FOUND_IN_FOLDER && (source->failure.status == OCRPREP_NOT_IMAGE || leads_nowhere);
    if (!source->passed_over)
        return add_page(source, source->labels ? source->labels->page->number : 1, error);
    return is_named_image ? input_remark(source, error, "passed over: %s", source->failure.message) : OCRPREP_OK;
}

static ocrprep_status open_input(ocrprep_batch *batch, input *source, ocrprep_error *error)
{
    if (batch->folder) {
        TRY(reviewed_page_keep_confirmed(batch->folder, source, error));
        TRY(output_take_up(batch->folder, &source->id, &source->pages, &source->replaced, error));
    }
    if (source->pages.count > 0 && source->id.stamp == 0)
        return input_remark(source, error, "cannot be found now; the results of an earlier run stay");
    if (source->pages.count > 0)
        return OCRPREP_OK;

    if (source->failure.status == OCRPREP_OK)
        TRY(open_document(batch, source, error));
    if (source->document)
        return select_pages(source, error);
    TRY(batch_check_stop(batch, error)); /* the signal that stopped us may be what failed a decoder's child process */
    if (batch->folder)
        TRY(output_forget(batch->folder, &source->id, error));
    return settle_failure(source, error);
}

ocrprep_status worker_open(ocrprep_batch *batch, input *source, ocrprep_error *error)
{
    if (batch->reading && !source->passed_over)
        TRY(read_run_judge(batch, source, error));
    if (source->passed_over)
        return OCRPREP_OK;
    work_enter(batch);
    ocrprep_status status = open_input(batch, source, error);
    work_leave(batch);
    return status;
}

static ocrprep_status encode_drawing(const page_output *output, buffer *drawing, ocrprep_error *error)
{
    ocrprep_image *picture;
    TRY(ocrprep_page_draw(output->page, output->image, &picture, error));
    ocrprep_status status = image_encode(ocrprep_image_view(picture), OCRPREP_PNG, 0, drawing, error);
    ocrprep_image_free(picture);
    return status;
}

static ocrprep_status decode(watchdog *dog, page_work *work, ocrprep_image **image, ocrprep_error *error)
{
    ocrprep_document *document = work->source->document;
    watched_call call = {work->source->file.path, work->output.page->number};
    dog = document_is_pdf(document) ? NULL : dog; /* poppler runs apart, under --pdf-timeout */
    watchdog_enter(dog, &call);
    ocrprep_status status = document_read(document, call.page, image, &work->facts, error);
    watchdog_leave(dog, &call);
    return status;
}

static ocrprep_status decode_and_work(const ocrprep_batch *batch, page_work *work, buffer *drawing,
                                      ocrprep_error *error)
{
    bool is_needed = true;
    if (batch->reading)
        TRY(read_run_begin_page(batch, work, &is_needed, error));
    if (!is_needed)
        return OCRPREP_OK;
    ocrprep_image *image;
    stopwatch watch = stopwatch_start(work->engine->profile);
    TRY(lap(&watch, STAGE_DECODE, decode(batch->watchdog, work, &image, error)));
    work->output.image = ocrprep_image_view(image);
    ocrprep_status status = page_work_run(work, error);
    if (status == OCRPREP_OK && batch->reading)
        status = read_run_end_page(work, error);
    if (status == OCRPREP_OK && work->output.settings->output.draw)
        status = encode_drawing(&work->output, drawing, error);
    ocrprep_image_free(image);
    return status;
}

/* Labelled boxes stay in the record, so that each one is accounted for. */
static ocrprep_status mark_failed(page_work *work, const ocrprep_error *failure, ocrprep_error *error)
{
    ocrprep_page *page = work->output.page;
    page_output_clear(&work->output);
    while (!work->source->labels && page->regions.count > 0)
        region_clear(&page->regions.items[--page->regions.count]);
    page_work_forget_crops(page);
    for (size_t i = 0; i < page->regions.count; i++)
        TRY(text_replace(&page->regions.items[i].skipped, "page failed", error));
    return text_replace(&page->error, failure->message, error);
}

static void free_pixels(ocrprep_page *page)
{
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        ocrprep_image_free(region->pixels);
        region->pixels = NULL;
        for (size_t k = 0; k < region->copies.count; k++) {
            ocrprep_image_free(region->copies.items[k].pixels);
            region->copies.items[k].pixels = NULL;
        }
    }
}

static ocrprep_status make_page(ocrprep_batch *batch, page_work *work, buffer *drawing, ocrprep_error *error)
{
    const input *source = work->source;
    ocrprep_error failure = source->failure;
    bool crashed = source->crashed;
    if (failure.status == OCRPREP_OK) {
        TRY(work_begin(batch, source, work->output.page->number, &failure, error));
        crashed = failure.status != OCRPREP_OK;
    }
    if (failure.status == OCRPREP_OK)
        failure.status = decode_and_work(batch, work, drawing, &failure);
    free_pixels(work->output.page);

    if (failure.status != OCRPREP_OK)
        TRY(mark_failed(work, &failure, error));
    else if (source->labels && source->labels->faults > 0)
        TRY(page_output_note(&work->output, FAULTS_NOTE, json_integer((json_int_t)source->labels->faults), error));
    if (failure.status == OCRPREP_OK && batch->settings->output.draw)
        TRY(folders_write_drawing(batch, source, work->output.page->number, drawing, error));
    entry_kind outcome = crashed ? ENTRY_CRASHED : failure.status != OCRPREP_OK ? ENTRY_FAILED : ENTRY_DONE;
    if (!batch->folder)
        return OCRPREP_OK;
    stopwatch watch = stopwatch_start(&batch->profile);
    return lap(&watch, STAGE_STORE, output_commit(batch->folder, outcome, &source->id, &work->output, error));
}

/* One map for two pages would give the second the boxes of the first. */
static ocrprep_status check_score_map(ocrprep_batch *batch, ocrprep_error *error)
{
    const char *map = batch->settings->search.score_map;
    if (!map || path_is_folder(map) || atomic_fetch_add(&batch->pages_begun, 1) == 0)
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "--score-map names one file, but there are several pages (name a folder)");
}

ocrprep_status worker_do_page(ocrprep_batch *batch, input *source, int number, page_result *result,
                              ocrprep_error *error)
{
    TRY(check_score_map(batch, error));
    if (batch->folder)
        TRY(output_recall(batch->folder, source->id.key, number, &result->page, &result->notes, NULL, error));
    result->reused = result->page != NULL;
    if (result->reused) /* its file may have moved since */
        return text_replace(&result->page->source, source->file.path, error);
    if (source->labels)
        result->page = source->labels->page;
    else
        TRY(ocrprep_page_new(source->file.path, number, &result->page, error));
    if (source->is_page_image && !source->labels)
        TRY(text_replace(&result->page->document, source->document_page.source, error));

    page_work work = {batch->engine,
                      batch->texts,
                      batch->folder ? batch->folder->layout : NULL,
                      source,
                      batch->dictionary,
                      .output = {batch->settings, batch->engine->pool, source->name.text, result->page,
                                 &source->document_page, source->split_hash}};
    buffer drawing = {0};
    work_enter(batch);
    ocrprep_status status = make_page(batch, &work, &drawing, error);
    work_leave(batch);
    if (source->labels)
        source->labels->page = NULL;
    result->pdf = work.pdf;
    result->notes = json_incref(work.output.notes);
    page_output_clear(&work.output);
    buffer_free(&drawing);
    return status;
}
