#include "labels/reader.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/text_file.h"
#include "labels/file_tree.h"
#include "labels/folders/class_names.h"
#include "labels/folders/origin_file.h"
#include "labels/folders/ppocrlabel.h"
#include "labels/folders/stray_file.h"
#include "labels/format.h"
#include "labels/images/image_finder.h"
#include "labels/images/page_number.h"
#include "labels/own_folder.h"
#include "store/place.h"

/* Files that lie among labels and hold no regions. */
static const char *const companions[] = {"rec_gt.txt", CLASS_LIST, "notes.json", "mets.xml", "metadata.xml"};

struct label_reader {
    const label_format *named; /* by --from, or NULL */
    bool in_folder, met_other_format;
    text_list paths, warnings;
    text_list manifests; /* of the output folders below a folder of labels */
    size_t next_path, next_page;
    text_file stream;
    const label_format *line_format; /* while a file with a page a line is being read */
    label_file file;
    json_t *confirmed; /* see folders/ppocrlabel.h */
    image_finder finder;
    page_numberer numberer;
};

static bool may_hold_labels(const label_reader *reader, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(companions); i++)
        if (strcasecmp(name, companions[i]) == 0)
            return false;
    for (size_t i = 0; label_formats[i]; i++)
        if ((!reader->named || reader->named == label_formats[i]) && label_format_has_extension(label_formats[i], name))
            return true;
    return false;
}

/* One of our output folders is read through its manifest alone. */
static ocrprep_status visit_labels(void *context, const char *path, bool is_folder, ocrprep_error *error)
{
    label_reader *reader = context;
    if (!is_folder)
        return may_hold_labels(reader, path_name(path)) ? text_list_add(&reader->paths, path, error) : OCRPREP_OK;
    int format;
    TRY(output_folder_format(path, &format, error));
    if (format == 0 || (reader->named && !label_format_has_extension(reader->named, MANIFEST_FILE)))
        return OCRPREP_OK;
    const char *output = reader->file.settings->output.folder;
    bool is_named = strcmp(path, reader->finder.labels) == 0, is_own = output && same_file(path, output);
    char *manifest = path_join(path, MANIFEST_FILE);
    ocrprep_status status = manifest ? OCRPREP_OK : FAIL_MEMORY(error);
    if (manifest && path_exists(manifest) && (is_named || !is_own))
        status = text_list_add(&reader->manifests, manifest, error);
    free(manifest);
    return status == OCRPREP_OK ? OCRPREP_END : status;
}

/* Output folders among other labels are most likely what earlier runs made of those, and would double their pages. */
static ocrprep_status settle_manifests(label_reader *reader, ocrprep_error *error)
{
    bool has_others = reader->paths.count > 0;
    for (size_t i = 0; i < reader->manifests.count; i++) {
        const char *manifest = reader->manifests.items[i];
        TRY(has_others ? text_list_printf(&reader->warnings, error,
                                          "%s was not read: ocrprep made it (name it to read it)", manifest)
                       : text_list_add(&reader->paths, manifest, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status visit_image(void *reader, const char *path, bool is_folder, ocrprep_error *error)
{
    return is_folder ? OCRPREP_OK : label_reader_offer(reader, path, false, error);
}

static ocrprep_status list_folder(label_reader *reader, const char *path, ocrprep_error *error)
{
    TRY(refuse_unfinished_run(path, error));
    TRY(file_tree_visit(path, visit_labels, reader, error));
    TRY(settle_manifests(reader, error));
    ppocrlabel_order_files(&reader->paths);
    return reader->paths.count ? OCRPREP_OK : FAIL(error, OCRPREP_BAD_ARGUMENT, "%s has no label files in it", path);
}

static ocrprep_status start_reader(label_reader *reader, const char *path, ocrprep_error *error)
{
    const char *from = reader->file.settings->labels.from;
    if (from)
        TRY(label_format_find(from, &reader->named, error));
    reader->confirmed = json_object();
    if (!reader->confirmed)
        return FAIL_MEMORY(error);
    reader->in_folder = path_is_folder(path);
    TRY(image_finder_start(&reader->finder, path, reader->file.settings, &reader->warnings, error));
    if (reader->in_folder)
        return list_folder(reader, path, error);
    if (strcmp(path, "-") != 0 && access(path, R_OK) != 0)
        return FAIL_ERRNO(error, "cannot read %s", path);
    return text_list_add(&reader->paths, path, error);
}

ocrprep_status label_reader_new(const char *path, const ocrprep_settings *settings, label_reader **reader,
                                ocrprep_error *error)
{
    *reader = alloc_zeroed(1, sizeof **reader);
    if (!*reader)
        return FAIL_MEMORY(error);
    (*reader)->file.settings = settings;
    ocrprep_status status = start_reader(*reader, path, error);
    if (status != OCRPREP_OK) {
        label_reader_free(*reader);
        *reader = NULL;
    }
    return status;
}

void label_reader_free(label_reader *reader)
{
    if (!reader)
        return;
    text_list_free(&reader->paths);
    text_list_free(&reader->manifests);
    text_list_free(&reader->warnings);
    text_file_close(&reader->stream);
    label_file_clear(&reader->file);
    json_decref(reader->confirmed);
    image_finder_free(&reader->finder);
    page_numberer_free(&reader->numberer);
    free(reader);
}

ocrprep_status label_reader_offer(label_reader *reader, const char *image_path, bool is_named, ocrprep_error *error)
{
    return image_finder_offer(&reader->finder, image_path, is_named, error);
}

ocrprep_status label_reader_offer_all(label_reader *reader, const char *path, ocrprep_error *error)
{
    TRY(name_roots_add(&reader->finder.roots, path, error));
    return file_tree_visit(path, visit_image, reader, error);
}

image_finder *label_reader_finder(label_reader *reader)
{
    return &reader->finder;
}

text_list *label_reader_files(label_reader *reader)
{
    return &reader->paths;
}

const text_list *label_reader_warnings(const label_reader *reader)
{
    return &reader->warnings;
}

static ocrprep_status read_text(label_reader *reader, const label_format *format, ocrprep_error *error)
{
    label_file *file = &reader->file;
    file->text = reader->stream.text.data;
    file->size = reader->stream.text.size;
    file->line = format->page_a_line ? reader->stream.line : 0;
    if (format->page_a_line)
        file->size = strlen(file->text = trim(file->text));
    file->is_utf8 = reader->stream.is_known;
    if (!format->declares_encoding || file->is_utf8)
        TRY(text_file_check(&reader->stream, &file->line, error));
    TRY(format->read(file, error));
    return format->has_origin_file ? origin_file_apply(file, error) : OCRPREP_OK;
}

/* Whether the file is named like an image that has no other label file. */
static ocrprep_status is_only_file_of_image(label_reader *reader, bool *is_only, ocrprep_error *error)
{
    label_item *item;
    TRY(label_file_add_page(&reader->file, NULL, &item, error));
    TRY(image_finder_find(&reader->finder, item, error));
    *is_only = !item->missing && !stray_file_has_twin(&reader->paths, reader->next_path - 1);
    label_file_clear(&reader->file);
    return OCRPREP_OK;
}

static ocrprep_status pass_over(label_reader *reader, ocrprep_error *error)
{
    const char *text = reader->stream.text.data;
    bool holds_labels = !reader->in_folder || stray_file_holds_labels(reader->file.path, text);
    if (!holds_labels)
        TRY(is_only_file_of_image(reader, &holds_labels, error));
    if (!holds_labels)
        return text_list_printf(&reader->warnings, error, "%s was not read: it is in no known label format",
                                reader->file.path);
    TRY(text_file_check(&reader->stream, &reader->file.line, error));
    reader->file.line = 1 + strspn(text, "\n");
    return stray_file_refuse(skip_space(text), error);
}

/* An export may hold each page in two formats, of which --from has picked one. One warning does for all. */
static ocrprep_status pass_over_other_format(label_reader *reader, const label_format *format, ocrprep_error *error)
{
    if (reader->met_other_format)
        return OCRPREP_OK;
    reader->met_other_format = true;
    return text_list_printf(&reader->warnings, error, "only %s files were read, and not others such as %s, which is %s",
                            reader->named->name, reader->file.path, format->name);
}

/* ICDAR and YOLO say with an empty file that an image has no text. */
static ocrprep_status read_empty_file(label_reader *reader, ocrprep_error *error)
{
    const char *path = reader->file.path;
    label_item *item;
    if (strcasecmp(path_extension(path), ".txt") == 0 && strcmp(path_name(path), CONFIRMED_LABELS) != 0 &&
        !(reader->named && reader->named->page_a_line)) {
        TRY(label_file_add_page(&reader->file, NULL, &item, error));
        return reader->in_folder ? OCRPREP_OK : page_warn(item->page, error, "%s is empty", path);
    }
    /* A list of pages or of regions may have none. */
    static const char *const lists[] = {".txt", ".cach", ".jsonl", ".ndjson", ".tsv", ".csv"};
    for (size_t i = 0; reader->in_folder && i < COUNT_OF(lists); i++)
        if (strcasecmp(path_extension(path), lists[i]) == 0)
            return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_DATA, "the file is empty");
}

/* Reads up to the end of the next line that is not blank. */
static ocrprep_status add_filled_line(text_file *stream, ocrprep_error *error)
{
    size_t start;
    do {
        start = stream->text.size;
        TRY(text_file_add_line(stream, error));
    } while (!*skip_space(stream->text.data + start));
    return OCRPREP_OK;
}

static ocrprep_status add_text(label_reader *reader, ocrprep_status (*add)(text_file *, ocrprep_error *),
                               ocrprep_error *error)
{
    ocrprep_status status = add(&reader->stream, error);
    if (status != OCRPREP_OK) {
        reader->line_format = NULL;
        reader->file.line = status == OCRPREP_BAD_DATA ? reader->stream.line : 0;
    }
    return status;
}

static ocrprep_status read_confirmed_list(label_reader *reader, ocrprep_error *error)
{
    TRY(add_text(reader, text_file_add_rest, error));
    reader->file.text = reader->stream.text.data;
    return reader->file.text ? ppocrlabel_read_list(reader->confirmed, &reader->file, error) : OCRPREP_OK;
}

static ocrprep_status read_next_file(label_reader *reader, ocrprep_error *error)
{
    const label_format *named = reader->named;
    reader->file.path = reader->paths.items[reader->next_path++];
    TRY(text_file_open(&reader->stream, reader->file.path, reader->file.settings->labels.encoding, LABEL_TEXT_LIMIT,
                       error));
    if (reader->in_folder && strcmp(path_name(reader->file.path), CONFIRMED_LIST) == 0)
        return read_confirmed_list(reader, error);
    ocrprep_status status = add_text(reader, add_filled_line, error);
    if (status != OCRPREP_OK)
        return status == OCRPREP_END ? read_empty_file(reader, error) : status;

    const label_format *format = label_format_recognise(skip_space(reader->stream.text.data), true);
    if (named ? !named->page_a_line : !format) {
        TRY(add_text(reader, text_file_add_rest, error));
        format = format ? format : label_format_recognise(reader->stream.text.data, false);
    }
    /* A damaged first row can make one of ICDAR's formats look like the other. */
    if (named && reader->in_folder && format && !named->recognise(reader->stream.text.data) &&
        !(named->file_prefix && format->file_prefix))
        return pass_over_other_format(reader, format, error);
    format = named ? named : format;
    if (!format)
        return pass_over(reader, error);
    reader->line_format = format->page_a_line ? format : NULL;
    return read_text(reader, format, error);
}

static ocrprep_status read_next_line(label_reader *reader, ocrprep_error *error)
{
    buffer_truncate(&reader->stream.text, 0);
    ocrprep_status status = add_text(reader, add_filled_line, error);
    if (status != OCRPREP_OK)
        return status == OCRPREP_END ? OCRPREP_OK : status;
    return read_text(reader, reader->line_format, error);
}

/* Fills the list of pages from the next line or file. What cannot be read becomes one failed page. */
static ocrprep_status read_more(label_reader *reader, ocrprep_error *error)
{
    label_file *file = &reader->file;
    label_file_clear(file);
    reader->next_page = file->line = 0;
    if (!reader->line_format && reader->next_path == reader->paths.count)
        return FAIL(error, OCRPREP_END, "there are no more labels");
    ocrprep_error fault;
    ocrprep_status status = reader->line_format ? read_next_line(reader, &fault) : read_next_file(reader, &fault);
    if (status == OCRPREP_OK)
        return OCRPREP_OK;
    if (status == OCRPREP_NO_MEMORY)
        return FAIL_MEMORY(error);
    if (file->line)
        error_prefix(&fault, "line %zu", file->line);
    label_item *item;
    label_file_clear(file);
    TRY(label_file_add_page(file, file->path, &item, error));
    item->unreadable = true;
    return text_replace(&item->page->error, fault.message, error);
}

ocrprep_status label_reader_next(label_reader *reader, label_item **item, ocrprep_error *error)
{
    *item = NULL;
    for (bool replaced = true; replaced; reader->next_page++) {
        while (reader->next_page == reader->file.pages.count)
            TRY(read_more(reader, error));
        replaced = false;
        if (reader->in_folder)
            TRY(ppocrlabel_note_page(reader->confirmed, reader->file.pages.items[reader->next_page], &replaced, error));
    }
    label_item **next = &reader->file.pages.items[reader->next_page - 1];
    if (!(*next)->unreadable)
        TRY(image_finder_find(&reader->finder, *next, error));
    TRY(page_number_settle(&reader->numberer, *next, reader->file.settings, error));
    *item = *next;
    *next = NULL;
    return OCRPREP_OK;
}
