#include "batch/folders.h"

#include <stdlib.h>
#include <string.h>

#include "batch/inputs/option_files.h"
#include "core/file.h"
#include "labels/own_folder.h"
#include "store/content.h"
#include "store/place.h"

#define LABELS_FOLDER "labels"
/* What the list of types is made from, in the record: it belongs to no one input. */
#define WHOLE_RUN 1

enum { STORE_COUNT = 3 };

/* NULL for one that the batch does not have. */
static ocrprep_store *store_at(const ocrprep_batch *batch, int index)
{
    ocrprep_store *stores[STORE_COUNT] = {batch->folder ? batch->folder->files.store : NULL, batch->label_files,
                                          batch->drawings};
    return stores[index];
}

static ocrprep_status protect(ocrprep_batch *batch, const char *path, ocrprep_error *error)
{
    for (int i = 0; i < STORE_COUNT; i++)
        if (store_at(batch, i))
            TRY(ocrprep_store_protect(store_at(batch, i), path, error));
    return OCRPREP_OK;
}

/* Whether a file or folder lies where the batch writes. */
static ocrprep_status lies_in_destination(const ocrprep_batch *batch, const char *path, bool *inside,
                                          ocrprep_error *error)
{
    char *place = place_of_folder(path); /* which follows a link to its end */
    if (!place)
        return FAIL_MEMORY(error);
    *inside = (batch->folder && place_is_within(batch->folder->place, place)) ||
              (batch->drawings && place_is_within(store_place(batch->drawings), place));
    free(place);
    return OCRPREP_OK;
}

/* Only those in danger are remembered, so that memory does not grow with the batch. */
ocrprep_status folders_protect(void *context, input *source, ocrprep_error *error)
{
    ocrprep_batch *batch = context;
    bool inside = source->file.kind == FOUND_STANDARD_INPUT;
    TRY(batch_check_stop(batch, error));
    if (!inside && (batch->folder || batch->drawings))
        TRY(lies_in_destination(batch, source->file.path, &inside, error));
    if (inside && source->file.kind == FOUND_IN_FOLDER) /* any other file there is passed over */
        TRY(input_is_image(source, &inside, error));
    return inside ? protect(batch, source->file.path, error) : OCRPREP_OK;
}

/* The label files, and the files that options name. */
static ocrprep_status protect_named_files(ocrprep_batch *batch, ocrprep_error *error)
{
    const text_list *labels = batch->inputs.labels ? label_reader_files(batch->inputs.labels) : &(text_list){0};
    for (size_t i = 0; i < labels->count; i++)
        TRY(protect(batch, labels->items[i], error));
    for (int i = 0; i < STORE_COUNT; i++)
        if (store_at(batch, i))
            TRY(option_files_protect(batch->settings, store_at(batch, i), error));
    return OCRPREP_OK;
}

static bool writes_label_files(const ocrprep_batch *batch)
{
    return batch->folder && label_format_needs_folder(batch->settings->output.format);
}

/* Format 1 kept no record of its label files. They are left as they are, since any of them may have been edited. */
static ocrprep_status adopt_label_files(ocrprep_batch *batch, ocrprep_error *error)
{
    int format;
    TRY(output_folder_format(batch->folder->path, &format, error));
    bool goes_on = batch->settings->run.resume || batch->settings->output.overwrite;
    text_list names = {0};
    ocrprep_status status =
        format == 1 && goes_on ? folder_list(store_folder(batch->label_files), &names, error) : OCRPREP_OK;
    for (size_t i = 0; i < names.count && status == OCRPREP_OK; i++)
        if (label_writer_could_name(batch->printer, names.items[i]) &&
            !store_has_recorded(batch->label_files, names.items[i]))
            status = store_adopt(batch->label_files, names.items[i], CONTENT_UNKNOWN, error);
    text_list_free(&names);
    return status;
}

static ocrprep_status open_stores(ocrprep_batch *batch, ocrprep_error *error)
{
    const output_settings *settings = &batch->settings->output;
    unsigned flags = STORE_FOR_BATCH | (settings->overwrite ? OCRPREP_STORE_OVERWRITE : 0);
    if (settings->draw) /* a source keeps its name, and so its drawing's, when it moves */
        TRY(store_open(settings->draw, flags | STORE_COPIES | (batch->settings->run.resume ? STORE_ANY_SOURCE : 0),
                       &batch->drawings, error));
    if (!settings->folder)
        return OCRPREP_OK;
    TRY(output_new(settings->folder, batch->settings, &batch->folder, error));
    if (!writes_label_files(batch) && !settings->overwrite)
        return OCRPREP_OK;
    char *path = path_join(settings->folder, LABELS_FOLDER);
    /* The output folder's last pass waits for the disk. */
    ocrprep_status status =
        path ? store_open(path, flags | STORE_NO_SYNC, &batch->label_files, error) : FAIL_MEMORY(error);
    free(path);
    return status;
}

/* A format that has a file for each page goes to labels/ in the output folder, where there is one. */
static ocrprep_status open_printer(ocrprep_batch *batch, ocrprep_error *error)
{
    const output_settings *settings = &batch->settings->output;
    label_output output = {batch->callbacks.print, batch->callbacks.context, .crop_folder = settings->folder};
    if (batch->folder && batch->folder->layout->write_page == samples_pack)
        output.crop_folder = NULL; /* these crops are no files */
    if (writes_label_files(batch))
        output = (label_output){.folder = store_folder(batch->label_files),
                                .store = batch->label_files,
                                .adds_to_folder = batch->settings->run.resume};
    if (!output.sink && !output.folder)
        return OCRPREP_OK;
    return label_writer_new(settings->format, batch->settings, output, &batch->printer, error);
}

void folders_begin_page(ocrprep_batch *batch, const input *source, int page)
{
    if (batch->printer)
        label_writer_set_sources(batch->printer, WHOLE_RUN, input_key(&source->name, page));
}

static char *drawing_name(const input *source, int page)
{
    return text_format("%s-p%d.png", source->name.text, page);
}

ocrprep_status folders_write_drawing(ocrprep_batch *batch, const input *source, int page, const buffer *png,
                                     ocrprep_error *error)
{
    char *name = drawing_name(source, page);
    ocrprep_status status =
        name ? ocrprep_store_write(batch->drawings, name, source->file.path, png->data, png->size, error)
             : FAIL_MEMORY(error);
    free(name);
    return status;
}

static bool checks_labels(const ocrprep_batch *batch)
{
    return writes_label_files(batch) && path_exists(store_folder(batch->label_files));
}

/* A run that resumes draws only the pages that it does, and which those are is not known yet. */
static bool checks_drawings(const ocrprep_batch *batch)
{
    return batch->drawings && !batch->settings->run.resume && path_exists(store_folder(batch->drawings));
}

/* By the input's first page, since its file is not opened yet. */
static ocrprep_status check_input(void *context, input *source, ocrprep_error *error)
{
    ocrprep_batch *batch = context;
    int page = source->labels ? source->labels->page->number : 1;
    bool is_image = false;
    TRY(folders_protect(batch, source, error));
    if (!batch->settings->output.overwrite)
        TRY(input_is_image(source, &is_image, error));
    if (is_image && checks_labels(batch)) {
        folders_begin_page(batch, source, page);
        TRY(label_writer_check(batch->printer, source->file.path, page, error));
    }
    if (!is_image || !checks_drawings(batch))
        return OCRPREP_OK;
    char *name = drawing_name(source, page);
    ocrprep_status status =
        name ? ocrprep_store_check(batch->drawings, name, source->file.path, error) : FAIL_MEMORY(error);
    free(name);
    return status;
}

static ocrprep_status check_for_losses(ocrprep_batch *batch, ocrprep_error *error)
{
    bool removes = batch->folder && batch->settings->output.overwrite && path_exists(batch->folder->path);
    TRY(protect_named_files(batch, error));
    TRY(overwrite_check(batch, error));
    if (checks_labels(batch)) {
        TRY(adopt_label_files(batch, error));
        label_writer_set_sources(batch->printer, WHOLE_RUN, 0);
        TRY(label_writer_check(batch->printer, NULL, 0, error));
    }
    if (removes || checks_labels(batch) || checks_drawings(batch))
        TRY(feed_preview(&batch->inputs, !batch->settings->run.resume && (removes || checks_labels(batch)), check_input,
                         batch, error));
    return removes ? store_check_removal(batch->label_files, error) : OCRPREP_OK;
}

static ocrprep_status clear_label_files(ocrprep_batch *batch, ocrprep_error *error)
{
    if (!folder_holds(store_folder(batch->label_files), FILE_RECORD, NULL))
        return OCRPREP_OK;
    TRY(store_remove(batch->label_files, NULL, NULL, error));
    TRY(ocrprep_store_finish(batch->label_files, error));
    disk_remove_if_empty(store_folder(batch->label_files));
    return OCRPREP_OK;
}

ocrprep_status folders_open(ocrprep_batch *batch, ocrprep_error *error)
{
    TRY(open_stores(batch, error));
    if (!batch->reading)
        TRY(open_printer(batch, error));
    TRY(check_for_losses(batch, error));
    if (batch->folder)
        TRY(output_open(batch->folder, batch->engine->fingerprint, &batch->messages, error));
    if (batch->folder && batch->settings->output.overwrite)
        TRY(clear_label_files(batch, error));
    if (writes_label_files(batch))
        TRY(folder_make(store_folder(batch->label_files), error));
    return batch->drawings ? folder_make(store_folder(batch->drawings), error) : OCRPREP_OK;
}

ocrprep_status folders_finish(ocrprep_batch *batch, ocrprep_error *error)
{
    if (batch->printer)
        TRY(label_writer_finish(batch->printer, &batch->messages, error));
    if (batch->drawings)
        TRY(ocrprep_store_finish(batch->drawings, error));
    if (!writes_label_files(batch))
        return OCRPREP_OK;
    TRY(ocrprep_store_finish(batch->label_files, error));
    return text_list_printf(batch_summaries(batch), error, "the %s labels are in %s", batch->settings->output.format,
                            store_folder(batch->label_files));
}

ocrprep_status folders_report(ocrprep_batch *batch, ocrprep_error *error)
{
    if (batch->label_files)
        TRY(store_take_messages(batch->label_files, &batch->messages, error));
    if (batch->drawings)
        TRY(store_take_messages(batch->drawings, &batch->messages, error));
    return output_report(batch->folder, &batch->messages, error);
}

void folders_free(ocrprep_batch *batch)
{
    label_writer_free(batch->printer);
    ocrprep_store_free(batch->label_files);
    ocrprep_store_free(batch->drawings);
    output_free(batch->folder);
}
