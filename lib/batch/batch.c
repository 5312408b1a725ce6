#include "batch/batch.h"

#include <stdlib.h>
#include <string.h>

#include "batch/ordered.h"
#include "batch/read/read_run.h"
#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "dataset/page/filters.h"

ocrprep_status ocrprep_batch_new(const ocrprep_settings *settings, const ocrprep_batch_callbacks *callbacks,
                                 ocrprep_batch **batch, ocrprep_error *error)
{
    *batch = NULL;
    ocrprep_batch made = {.calm = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP};
    if (callbacks && callbacks->size < offsetof(ocrprep_batch_callbacks, page))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the callbacks' size is not set");
    if (callbacks)
        memcpy(&made.callbacks, callbacks, MIN(callbacks->size, sizeof made.callbacks));
    TRY(settings_copy(settings, &made.given, error));
    *batch = malloc(sizeof made);
    if (!*batch) {
        ocrprep_settings_free(made.given);
        return FAIL_MEMORY(error);
    }
    memcpy(*batch, &made, sizeof made);
    return OCRPREP_OK;
}

void ocrprep_batch_free(ocrprep_batch *batch)
{
    if (!batch)
        return;
    ocrprep_settings_free(batch->given);
    text_list_free(&batch->operands);
    text_list_free(&batch->messages);
    tally_free(&batch->counted);
    free(batch);
}

ocrprep_status ocrprep_batch_add(ocrprep_batch *batch, const char *path, ocrprep_error *error)
{
    return text_list_add(&batch->operands, path, error);
}

void ocrprep_batch_stop(ocrprep_batch *batch)
{
    batch->stop = true;
}

static ocrprep_status check_stop(const ocrprep_batch *batch, ocrprep_error *error)
{
    return batch->stop ? FAIL(error, OCRPREP_CANCELLED, "stopped") : OCRPREP_OK;
}

static ocrprep_status next_input(void *context, void **item, ocrprep_error *error)
{
    ocrprep_batch *batch = context;
    input *source;
    TRY(check_stop(batch, error));
    TRY(feed_next(&batch->inputs, &source, error));
    *item = source;
    return OCRPREP_OK;
}

static ocrprep_status open_input(void *batch, void *item, size_t *page_count, ocrprep_error *error)
{
    input *source = item;
    TRY(worker_open(batch, source, error));
    *page_count = source->pages.count;
    return OCRPREP_OK;
}

static ocrprep_status do_page(void *batch, void *item, size_t index, void **result, ocrprep_error *error)
{
    input *source = item;
    TRY(check_stop(batch, error));
    *result = calloc(1, sizeof(page_result));
    return *result ? worker_do_page(batch, source, source->pages.items[index], *result, error) : FAIL_MEMORY(error);
}

static ocrprep_status deliver(void *batch, void *source, void *result, ocrprep_error *error)
{
    /* The signal that stopped us may also have ended a decoder's child process, which is no fault of the page. */
    if (result && ((page_result *)result)->page->error)
        TRY(check_stop(batch, error));
    return result ? report_page(batch, source, result, error) : report_input(batch, source, error);
}

static void close_input(void *source)
{
    input_close(source);
}

static void free_input(void *source)
{
    input_free(source);
}

static void free_result(void *result)
{
    page_result_free(result);
}

static ocrprep_status check_settings(const ocrprep_settings *settings, ocrprep_error *error)
{
    const char *needs_folder = settings->run.resume                               ? "resume"
                               : settings->output.tensors                         ? "tensors"
                               : settings->dataset.copies                         ? "copies"
                               : settings->dataset.dedupe                         ? "dedupe"
                               : settings_rank(settings, "layout") == RANK_CALLER ? "layout"
                                                                                  : NULL;
    if (needs_folder && !settings->output.folder)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "--%s needs an output folder (-o DIR)", needs_folder);
    TRY(label_format_check(settings->output.format, error));
    if (settings->run.shard && settings->output.folder && label_format_needs_folder(settings->output.format))
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "shards could write over each other's %s files (merge them, and then convert the manifest)",
                    settings->output.format);
    if (settings->output.overwrite && settings->run.resume)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "--overwrite and --resume exclude each other");
    if (settings->output.overwrite && settings->run.shard)
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "with --overwrite, shards would remove each other's results (remove the folder before they start)");
    TRY(filters_check(&settings->dataset, error));
    return OCRPREP_OK;
}

/* A format that has a file for each page goes to labels/ in the output folder, where there is one. */
static ocrprep_status open_printer(ocrprep_batch *batch, ocrprep_error *error)
{
    const output_settings *settings = &batch->settings->output;
    label_output output = {batch->callbacks.print, batch->callbacks.context, .crop_folder = settings->folder};
    if (batch->folder && batch->folder->layout->write_page == samples_pack)
        output.crop_folder = NULL; /* these crops are no files */
    if (settings->folder && label_format_needs_folder(settings->format)) {
        char *folder = path_join(settings->folder, "labels");
        unsigned flags = STORE_FOR_BATCH | (settings->overwrite ? OCRPREP_STORE_OVERWRITE : 0);
        ocrprep_status status = folder ? store_open(folder, flags, &batch->label_files, error) : FAIL_MEMORY(error);
        free(folder);
        TRY(status);
        output = (label_output){.folder = store_folder(batch->label_files), .store = batch->label_files};
        TRY(folder_make(output.folder, error));
    }
    if (!output.sink && !output.folder)
        return OCRPREP_OK;
    return label_writer_new(settings->format, batch->settings, output, &batch->printer, error);
}

static ocrprep_status open_texts(ocrprep_batch *batch, ocrprep_error *error)
{
    const ocrprep_settings *settings = batch->settings;
    TRY(text_source_new(settings, &batch->texts, error));
    if (!batch->texts)
        return OCRPREP_OK;
    if (batch->operands.count == 1 && !path_is_folder(batch->operands.items[0]) && !walk_list_name(settings))
        text_source_expect_one_input(batch->texts);
    if (strcmp(settings->labels.text_from, "pdf") != 0 && !path_is_folder(settings->labels.text_from))
        batch->texts_stamp = file_stamp(settings->labels.text_from, 0);
    if (settings->run.labels || !text_source_is_by_crop(batch->texts))
        return OCRPREP_OK;
    return text_list_add(&batch->messages,
                         "crops are numbered as they are found, so texts by crop name fit only if this release and "
                         "these options made those crops ('ocrprep crop --labels DIR' is always right)",
                         error);
}

static ocrprep_status open_dictionary(ocrprep_batch *batch, ocrprep_error *error)
{
    const char *path = batch->settings->dataset.dictionary;
    if (!path)
        return OCRPREP_OK;
    TRY(dictionary_read(path, &batch->dictionary, error));
    batch->texts_stamp = hash_bytes(batch->dictionary, sizeof *batch->dictionary, batch->texts_stamp);
    return OCRPREP_OK;
}

static void report_stuck(void *context, const watched_call *late)
{
    const ocrprep_batch *batch = context;
    batch->callbacks.stuck(batch->callbacks.context, late->path, late->page);
}

static ocrprep_status start(ocrprep_batch *batch, ocrprep_error *error)
{
    TRY(check_settings(batch->given, error));
    TRY(ocrprep_engine_new(batch->given, &batch->engine, error));
    const ocrprep_settings *settings = batch->settings = batch->engine->settings;
    batch->engine->profile = &batch->profile;
    batch->inputs = (feed){&batch->operands, settings};
    TRY(feed_prepare(&batch->inputs, error));
    TRY(open_texts(batch, error));
    TRY(open_dictionary(batch, error));
    if (settings->output.draw)
        TRY(folder_make(settings->output.draw, error));
    if (batch->callbacks.stuck)
        TRY(watchdog_new(settings->run.decode_timeout, report_stuck, batch, &batch->watchdog, error));
    TRY(overwrite_check(batch, error));
    if (settings->output.folder)
        TRY(output_open(settings, batch->engine->fingerprint, &batch->messages, &batch->folder, error));
    report_messages(batch);
    TRY(batch->reading ? read_run_start(batch, error) : open_printer(batch, error));
    if (batch->callbacks.progress)
        batch->input_count = feed_count(&batch->inputs);
    feed_start(&batch->inputs, batch->folder ? batch->folder->journals : NULL);
    if (batch->callbacks.started)
        batch->callbacks.started(batch->callbacks.context,
                                 batch->folder && walk_is_repeatable(&batch->operands, settings));
    return OCRPREP_OK;
}

static ocrprep_status count_gathered(void *counted, const ocrprep_page *page, const json_t *notes, ocrprep_error *error)
{
    return tally_page(counted, page, notes, error);
}

static ocrprep_status finish_folder(ocrprep_batch *batch, ocrprep_error *error)
{
    tally gathered = {0};
    pass_watcher watcher = {&gathered, count_gathered, &batch->messages, &batch->stop};
    ocrprep_status status = output_finish(batch->folder, batch->inputs.list_hash, &watcher, error);
    if (status == OCRPREP_OK && !batch->settings->run.shard)
        status = report_folder(batch, &gathered, error);
    tally_free(&gathered);
    return status;
}

static ocrprep_status run(ocrprep_batch *batch, ocrprep_error *error)
{
    stopwatch watch = stopwatch_start(&batch->profile);
    TRY(lap(&watch, STAGE_START, start(batch, error)));
    ordered_work work = {batch, next_input, open_input, do_page, close_input, deliver, free_input, free_result};
    TRY(ordered_run(batch->engine->pool, &work, error));
    TRY(check_stop(batch, error));
    const text_list *warnings = batch->inputs.labels ? label_reader_warnings(batch->inputs.labels) : &(text_list){0};
    for (size_t i = 0; i < warnings->count; i++)
        TRY(text_list_add(&batch->messages, warnings->items[i], error));
    TRY(report_replaced(batch, error));
    if (tally_pages(&batch->counted) == 0 && !batch->settings->run.shard &&
        !(batch->reading && read_run_has_resumed(batch)))
        return FAIL(error, OCRPREP_NOT_IMAGE, "there are no pages among the inputs");
    TRY(report_other_scripts(batch, error));
    if (batch->reading)
        TRY(read_run_finish(batch, error));
    if (batch->printer)
        TRY(label_writer_finish(batch->printer, &batch->messages, error));
    if (batch->label_files)
        TRY(ocrprep_store_finish(batch->label_files, error));
    if (batch->label_files)
        TRY(text_list_printf(&batch->messages, error, "the %s labels are in %s", batch->settings->output.format,
                             store_folder(batch->label_files)));
    watch = stopwatch_start(&batch->profile);
    if (batch->folder)
        TRY(lap(&watch, STAGE_LAST_PASS, finish_folder(batch, error)));
    if (batch->settings->run.stats)
        TRY(profile_describe(&batch->profile, tally_pages(&batch->counted), &batch->messages, error));
    return OCRPREP_OK;
}

ocrprep_status batch_use_up(ocrprep_batch *batch, ocrprep_error *error)
{
    if (batch->has_run)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "this batch has run already");
    batch->has_run = true;
    return OCRPREP_OK;
}

ocrprep_status ocrprep_batch_run(ocrprep_batch *batch, ocrprep_error *error)
{
    TRY(batch_use_up(batch, error));
    ocrprep_status status = run(batch, error);
    if (status == OCRPREP_OK && !batch->settings->run.shard && !batch->counted.counts[OCRPREP_PAGES_REUSED])
        status = text_source_finish(batch->texts, &batch->messages, error);
    report_messages(batch);
    watchdog_free(batch->watchdog);
    label_writer_free(batch->printer);
    ocrprep_store_free(batch->label_files);
    text_source_free(batch->texts);
    free(batch->dictionary);
    feed_free(&batch->inputs);
    output_free(batch->folder);
    ocrprep_engine_free(batch->engine);
    return status;
}

static ocrprep_status count_merged(void *context, const ocrprep_page *page, const json_t *notes, ocrprep_error *error)
{
    ocrprep_batch *batch = context;
    TRY(report_failure(batch, page, page->number > 1, error));
    return tally_page(&batch->counted, page, notes, error);
}

ocrprep_status ocrprep_batch_merge(ocrprep_batch *batch, const char *folder, bool incomplete, ocrprep_error *error)
{
    TRY(batch_use_up(batch, error));
    pass_watcher watcher = {batch, count_merged, &batch->messages, &batch->stop};
    ocrprep_status status = output_merge(folder, incomplete, &watcher, error);
    report_messages(batch);
    return status;
}
