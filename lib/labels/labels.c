/* The public reader and writer, which work without decoding any image. */
#include "labels/labels.h"

#include <stdlib.h>
#include <string.h>

#include "codecs/document.h"
#include "core/file.h"
#include "core/memory.h"
#include "labels/format.h"
#include "labels/writer.h"

struct ocrprep_label_writer {
    ocrprep_settings *settings;
    label_writer *writer;
    int descriptor;
    char *path, *folder;
    text_list losses;
};

ocrprep_status ocrprep_labels_open(const char *path, const ocrprep_settings *settings, ocrprep_labels **labels,
                                   ocrprep_error *error)
{
    *labels = alloc_zeroed(1, sizeof **labels);
    ocrprep_status status = *labels ? settings_copy(settings, &(*labels)->settings, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = label_reader_new(path, (*labels)->settings, &(*labels)->reader, error);
    if (status != OCRPREP_OK) {
        ocrprep_labels_free(*labels);
        *labels = NULL;
    }
    return status;
}

void ocrprep_labels_free(ocrprep_labels *labels)
{
    if (!labels)
        return;
    label_item_free(labels->latest);
    label_reader_free(labels->reader);
    ocrprep_settings_free(labels->settings);
    free(labels);
}

ocrprep_status ocrprep_labels_add_images(ocrprep_labels *labels, const char *path, ocrprep_error *error)
{
    return label_reader_offer_all(labels->reader, path, error);
}

static ocrprep_status probe_image(const label_item *item, const ocrprep_settings *settings, page_facts *facts,
                                  ocrprep_error *error)
{
    const ocrprep_page *page = item->page;
    ocrprep_document *document;
    /* A PDF has no size in pixels of its own, so the one that the labels state stands. */
    if (item->missing || (page->width && strcasecmp(path_extension(page->source), ".pdf") == 0))
        return OCRPREP_OK;
    TRY(item->embedded.size
            ? ocrprep_document_open_memory(item->embedded.data, item->embedded.size, settings, &document, error)
            : ocrprep_document_open(page->source, settings, &document, error));
    ocrprep_status status = document_probe(document, page->number, facts, error);
    ocrprep_document_free(document);
    return status;
}

static ocrprep_status settle(label_item *item, const ocrprep_settings *settings, ocrprep_error *error)
{
    page_facts facts = {0};
    ocrprep_error fault;
    if (probe_image(item, settings, &facts, &fault) != OCRPREP_OK) {
        facts = (page_facts){0};
        TRY(page_warn(item->page, error, "its size could not be read: %s", fault.message));
    }
    if (!facts.width && settings->labels.frame == FRAME_STORED)
        return FAIL(error, OCRPREP_BAD_DATA, "--label-frame stored needs the image, to know how it is turned");
    return label_settle(item, settings, facts.width, facts.height, facts.orientation, error);
}

ocrprep_status ocrprep_labels_next(ocrprep_labels *labels, ocrprep_page **page, ocrprep_error *error)
{
    *page = NULL;
    label_item_free(labels->latest);
    TRY(label_reader_next(labels->reader, &labels->latest, error));
    label_item *item = labels->latest;
    ocrprep_error fault;
    if (!item->page->error && settle(item, labels->settings, &fault) != OCRPREP_OK) {
        TRY(text_replace(&item->page->error, fault.message, error));
        while (item->page->regions.count)
            region_clear(&item->page->regions.items[--item->page->regions.count]);
    }
    labels->faults += item->faults + (item->page->error != NULL);
    *page = item->page;
    item->page = NULL;
    return OCRPREP_OK;
}

const char *ocrprep_labels_image_name(const ocrprep_labels *labels)
{
    return labels->latest && !labels->latest->stem_only ? labels->latest->name : NULL;
}

size_t ocrprep_labels_fault_count(const ocrprep_labels *labels)
{
    return labels->faults;
}

static const char *text_at(const text_list *list, size_t index)
{
    return index < list->count ? list->items[index] : NULL;
}

const char *ocrprep_labels_warning(const ocrprep_labels *labels, size_t index)
{
    return text_at(label_reader_warnings(labels->reader), index);
}

file_name labels_latest_name(const ocrprep_labels *labels, const ocrprep_page *page)
{
    return (file_name){page->source, labels->latest->stem_only && labels->latest->missing, page->number};
}

ocrprep_status page_set_read(page_set *pages, ocrprep_labels *labels, ocrprep_error *error)
{
    for (;;) {
        if (!array_reserve(&pages->items, &pages->capacity, pages->count + 1, sizeof(void *)))
            return FAIL_MEMORY(error);
        ocrprep_status status = ocrprep_labels_next(labels, &pages->items[pages->count], error);
        if (status != OCRPREP_OK)
            return status == OCRPREP_END ? OCRPREP_OK : status;
        const ocrprep_page *page = pages->items[pages->count++];
        pages->unnamed += labels->latest->stem_only;
        if (labels->latest->unreadable && !pages->first_failure)
            pages->first_failure = page;
        TRY(name_index_add(&pages->names, labels_latest_name(labels, page), error));
    }
}

void page_set_free(page_set *pages)
{
    for (size_t i = 0; i < pages->count; i++)
        ocrprep_page_free(pages->items[i]);
    free(pages->items);
    name_index_free(&pages->names);
}

static ocrprep_status write_to_descriptor(void *context, const void *bytes, size_t size, ocrprep_error *error)
{
    const ocrprep_label_writer *writer = context;
    return file_write_descriptor(writer->descriptor, "the labels", bytes, size, error);
}

static ocrprep_status start_writer(ocrprep_label_writer *writer, const char *name, const char *path,
                                   ocrprep_error *error)
{
    label_output output = {.sink = path ? NULL : write_to_descriptor, .context = writer, .converts = true};
    const label_format *format;
    TRY(label_format_find(name, &format, error));
    TRY(text_replace(&writer->path, path, error));
    output.folder = writer->path;
    if (path && label_format_has_extension(format, path) && !path_is_folder(path)) {
        output.folder = writer->folder = path_folder(path);
        output.file = path_name(writer->path);
        if (!output.folder)
            return FAIL_MEMORY(error);
    }
    return label_writer_new(name, writer->settings, output, &writer->writer, error);
}

ocrprep_status ocrprep_label_writer_new(const char *format, const ocrprep_settings *settings, const char *path,
                                        int descriptor, ocrprep_label_writer **writer, ocrprep_error *error)
{
    *writer = alloc_zeroed(1, sizeof **writer);
    if (!*writer)
        return FAIL_MEMORY(error);
    (*writer)->descriptor = descriptor;
    ocrprep_status status = settings_copy(settings, &(*writer)->settings, error);
    if (status == OCRPREP_OK)
        status = start_writer(*writer, format, path, error);
    if (status != OCRPREP_OK) {
        ocrprep_label_writer_free(*writer);
        *writer = NULL;
    }
    return status;
}

ocrprep_status ocrprep_label_writer_add(ocrprep_label_writer *writer, const ocrprep_page *page, const char *image_name,
                                        ocrprep_error *error)
{
    return label_writer_add(writer->writer, page, image_name, error);
}

ocrprep_status ocrprep_label_writer_finish(ocrprep_label_writer *writer, ocrprep_error *error)
{
    return label_writer_finish(writer->writer, &writer->losses, error);
}

const char *ocrprep_label_writer_loss(const ocrprep_label_writer *writer, size_t index)
{
    return text_at(&writer->losses, index);
}

void ocrprep_label_writer_free(ocrprep_label_writer *writer)
{
    if (!writer)
        return;
    label_writer_free(writer->writer);
    ocrprep_settings_free(writer->settings);
    text_list_free(&writer->losses);
    free(writer->path);
    free(writer->folder);
    free(writer);
}
