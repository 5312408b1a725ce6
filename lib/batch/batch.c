#include "batch/batch.h"

#include <stdlib.h>
#include <string.h>

#include "batch/folders.h"
#include "batch/ordered.h"
#include "batch/read/read_run.h"
#include "core/file.h"
#include "core/memory.h"
#include "dataset/folder/run_file.h"
#include "dataset/page/filters.h"
#include "read/builtin_recognizer.h"

ocrprep_status ocrprep_batch_new(const ocrprep_settings *settings, const ocrprep_batch_callbacks *callbacks,
                                 ocrprep_batch **batch, ocrprep_error *error)
{
    *batch = NULL;
    ocrprep_batch made = {.work_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP};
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
    text_list_free(&batch->silenced);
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

static ocrprep_status next_input(void *context, void **item, ocrprep_error *error)
{
    ocrprep_batch *batch = context;
    input *source;
    TRY(batch_check_stop(batch, error));
    TRY(feed_next(&batch->inputs, &source, error));
    ocrprep_status status = folders_protect(batch, source, error);
    if (status == OCRPREP_OK && batch->folder)
        status = identities_settle(&batch->known, source, error);
    if (status == OCRPREP_OK)
        *item = source;
    else
        input_free(source);
    return status;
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
    TRY(batch_check_stop(batch, error));
    *result = calloc(1, sizeof(page_result));
    return *result ? worker_do_page(batch, source, source->pages.items[index], *result, error) : FAIL_MEMORY(error);
}

static ocrprep_status deliver(void *batch, void *source, void *result, ocrprep_error *error)
{
    /* The signal that stopped us may also have ended a decoder's child process, which is no fault of the page. */
    if (result && ((page_result *)result)->page->error)
        TRY(batch_check_stop(batch, error));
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

static ocrprep_status open_texts(ocrprep_batch *batch, ocrprep_error *error)
{
    const ocrprep_settings *settings = batch->settings;
    TRY(text_source_new(settings, &batch->texts, error));
    if (!batch->texts)
        return OCRPREP_OK;
    if (batch->operands.count == 1 && !path_is_folder(batch->operands.items[0]) && !walk_list_name(settings))
        text_source_expect_one_input(batch->texts);
    for (size_t i = 0; i < batch->operands.count; i++)
        TRY(text_source_add_input(batch->texts, batch->operands.items[i], error));
    if (settings->run.labels || !text_source_is_by_crop(batch->texts))
        return OCRPREP_OK;
    return text_list_add(&batch->messages,
                         "crops are numbered as they are found, so texts by crop name fit only if this release and "
                         "these options made those crops ('ocrprep crop --labels DIR' is always right)",
                         error);
}

static void report_stuck(void *context, const watched_call *late)
{
    const ocrprep_batch *batch = context;
    batch->callbacks.stuck(batch->callbacks.context, late->path, late->page);
}

/* A folder that was begun with the usual margin goes on with it. */
static ocrprep_status apply_layout_defaults(ocrprep_settings *settings, ocrprep_error *error)
{
    const layout *chosen;
    TRY(layout_find(settings, &chosen, error));
    if (!chosen->margin || settings_rank(settings, "margin") != RANK_DEFAULT)
        return OCRPREP_OK;
    int format = 0;
    ocrprep_settings *recorded = NULL;
    if (settings->output.folder && !settings->output.overwrite)
        TRY(output_folder_format(settings->output.folder, &format, error));
    if (format > 0)
        TRY(run_file_load(settings->output.folder, &recorded, error));
    bool keeps_usual = recorded && settings_rank(recorded, "margin") == RANK_DEFAULT;
    ocrprep_settings_free(recorded);
    return keeps_usual ? OCRPREP_OK : settings_set(settings, NULL, "margin", chosen->margin, RANK_PIPELINE, error);
}

/* Both reading and aligning a transcript need a recogniser, and take the built-in one unless another is named. */
static ocrprep_status choose_recognizer(ocrprep_batch *batch, ocrprep_error *error)
{
    const char *transcript = batch->given->labels.transcript;
    struct stat facts;
    if (transcript && stat(transcript, &facts) != 0)
        return FAIL_ERRNO(error, "--transcript %s", transcript);
    if (transcript && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "--transcript takes a file or a folder, and not a pipe");
    if ((transcript || batch->reading) && batch->given->models.recognizers.count == 0)
        return settings_set(batch->given, NULL, "recognizer", BUILTIN_RECOGNIZER, RANK_CALLER, error);
    return OCRPREP_OK;
}

static ocrprep_status start(ocrprep_batch *batch, ocrprep_error *error)
{
    TRY(check_settings(batch->given, error));
    TRY(apply_layout_defaults(batch->given, error));
    TRY(choose_recognizer(batch, error));
    TRY(ocrprep_engine_new(batch->given, &batch->engine, error));
    const ocrprep_settings *settings = batch->settings = batch->engine->settings;
    batch->engine->profile = &batch->profile;
    batch->inputs = (feed){&batch->operands, settings};
    TRY(feed_prepare(&batch->inputs, error));
    batch->is_repeatable = walk_is_repeatable(&batch->operands, settings);
    TRY(open_texts(batch, error));
    if (settings->dataset.dictionary)
        TRY(dictionary_read(settings->dataset.dictionary, &batch->dictionary, error));
    if (batch->callbacks.stuck)
        TRY(watchdog_new(settings->run.decode_timeout, report_stuck, batch, &batch->watchdog, error));
    if (settings->output.folder || batch->reading)
        TRY(stamp_basis_init(&batch->stamps, settings, batch->texts, batch->dictionary, error));
    TRY(folders_open(batch, error));
    TRY(folders_report(batch, error));
    report_messages(batch);
    if (batch->reading)
        TRY(read_run_start(batch, error));
    batch->known = (identities){&batch->inputs, batch->folder, batch->engine, &batch->stamps};
    if (batch->folder)
        TRY(identities_prepare(&batch->known, folders_protect, batch, error));
    if (batch->callbacks.progress)
        batch->input_count = feed_count(&batch->inputs);
    if (batch->callbacks.started)
        batch->callbacks.started(batch->callbacks.context,
                                 batch->is_repeatable &&
                                     (batch->reading ? read_run_can_resume(batch) : batch->folder != NULL));
    return OCRPREP_OK;
}

static ocrprep_status count_folder_page(void *counted, const ocrprep_page *page, const json_t *notes,
                                        ocrprep_error *error)
{
    return tally_page(counted, page, notes, error);
}

static ocrprep_status finish_folder(ocrprep_batch *batch, ocrprep_error *error)
{
    tally in_folder = {0};
    pass_watcher watcher = {&in_folder, count_folder_page, &batch->messages, &batch->stop, batch->given->run.quiet};
    ocrprep_status status = output_finish(batch->folder, batch->inputs.list_hash, &watcher, error);
    if (status == OCRPREP_OK && !batch->settings->run.shard)
        status = report_folder(batch, &in_folder, error);
    tally_free(&in_folder);
    return status;
}

static ocrprep_status run(ocrprep_batch *batch, ocrprep_error *error)
{
    stopwatch watch = stopwatch_start(&batch->profile);
    TRY(lap(&watch, STAGE_START, start(batch, error)));
    ordered_work work = {batch, next_input, open_input, do_page, close_input, deliver, free_input, free_result};
    TRY(ordered_run(batch->engine->pool, &work, error));
    TRY(batch_check_stop(batch, error));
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
    TRY(folders_finish(batch, error));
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
    ocrprep_status reported = folders_report(batch, status == OCRPREP_OK ? error : NULL);
    report_messages(batch);
    watchdog_free(batch->watchdog);
    identities_free(&batch->known);
    text_source_free(batch->texts);
    free(batch->dictionary);
    feed_free(&batch->inputs);
    folders_free(batch);
    ocrprep_engine_free(batch->engine);
    return status == OCRPREP_OK ? reported : status;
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
    pass_watcher watcher = {batch, count_merged, &batch->messages, &batch->stop, batch->given->run.quiet};
    ocrprep_status status = output_merge(folder, incomplete, &watcher, error);
    report_messages(batch);
    return status;
}
