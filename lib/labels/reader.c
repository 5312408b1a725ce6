#include "labels/reader.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/text_file.h"
#include "core/utf8.h"
#include "labels/file_tree.h"
#include "labels/format.h"
#include "labels/images/image_finder.h"
#include "labels/own_folder.h"

/* PPOCRLabel's two files. The first wins where both have an image. */
#define CONFIRMED_LABELS "Label.txt"
#define PROPOSED_LABELS "Cache.cach"

/* Files that lie among labels and hold no regions. */
static const char *const companions[] = {"fileState.txt", "rec_gt.txt", "classes.txt", "mets.xml", "metadata.xml"};

struct label_reader {
    const label_format *named; /* by --from, or NULL */
    bool in_folder;
    text_list paths, warnings;
    size_t next_path, next_page;
    text_file stream;
    const label_format *line_format; /* while a file with a page a line is being read */
    label_file file;
    json_t *confirmed; /* the images in the last CONFIRMED_LABELS, as keys */
    image_finder finder;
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
    if (reader->named && !label_format_has_extension(reader->named, MANIFEST_FILE))
        return OCRPREP_OK;
    char *manifest = path_join(path, MANIFEST_FILE);
    bool is_ours = manifest && access(manifest, F_OK) == 0;
    ocrprep_status status = manifest ? OCRPREP_OK : FAIL_MEMORY(error);
    if (is_ours)
        status = text_list_add(&reader->paths, manifest, error);
    free(manifest);
    return is_ours && status == OCRPREP_OK ? OCRPREP_END : status;
}

static ocrprep_status visit_image(void *reader, const char *path, bool is_folder, ocrprep_error *error)
{
    return is_folder ? OCRPREP_OK : label_reader_offer(reader, path, error);
}

static void put_confirmed_first(text_list *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        char *proposed = paths->items[i];
        size_t folder = path_name(proposed) - proposed;
        for (size_t k = i + 1; strcmp(proposed + folder, PROPOSED_LABELS) == 0 && k < paths->count; k++) {
            if (strncmp(paths->items[k], proposed, folder) == 0 &&
                strcmp(paths->items[k] + folder, CONFIRMED_LABELS) == 0) {
                memmove(paths->items + i, paths->items + i + 1, (k - i) * sizeof *paths->items);
                paths->items[k] = proposed;
                break;
            }
        }
    }
}

static ocrprep_status list_folder(label_reader *reader, const char *path, ocrprep_error *error)
{
    TRY(refuse_unfinished_run(path, error));
    TRY(file_tree_visit(path, visit_labels, reader, error));
    put_confirmed_first(&reader->paths);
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
    reader->finder.one_label_file = !reader->in_folder;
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
    text_list_free(&reader->warnings);
    text_file_close(&reader->stream);
    label_file_clear(&reader->file);
    json_decref(reader->confirmed);
    image_finder_free(&reader->finder);
    free(reader);
}

ocrprep_status label_reader_offer(label_reader *reader, const char *image_path, ocrprep_error *error)
{
    return image_finder_offer(&reader->finder, image_path, error);
}

ocrprep_status label_reader_offer_all(label_reader *reader, const char *path, ocrprep_error *error)
{
    return file_tree_visit(path, visit_image, reader, error);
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
    return format->read(file, error);
}

/* Says what stands where labels should start, and the likely cause. */
static ocrprep_status refuse_text(const char *text, ocrprep_error *error)
{
    enum { MOST_SHOWN = 40 }; /* characters */
    if (mentions_key(text, "regions"))
        return FAIL(error, OCRPREP_BAD_DATA, "records must stand one to a line, as jq -c prints them");
    const char *shown = text, *end = text + strcspn(text, "\n");
    for (int i = 0; i < MOST_SHOWN && shown < end; i++)
        utf8_next(&shown);
    const char *tab = memchr(text, '\t', end - text), *advice = "--from can name one";
    if (!tab && memchr(text, ';', end - text))
        advice = "save ICDAR files with commas between the columns and TSV with tabs, not semicolons";
    else if (!tab && *text == '"')
        advice = "save it without quotes around the numbers";
    else if (tab && !strpbrk(text, "[{"))
        advice = "if it lists crops and their texts, it is for --text-from or 'ocrprep check'";
    return FAIL(error, OCRPREP_BAD_DATA, "no label format that ocrprep knows starts with '%.*s%s'; %s",
                (int)(shown - text), text, shown < end ? "..." : "", advice);
}

static ocrprep_status pass_over(label_reader *reader, ocrprep_error *error)
{
    TRY(text_file_check(&reader->stream, &reader->file.line, error));
    const char *name = path_name(reader->file.path), *text = reader->stream.text.data;
    if (!reader->in_folder || strncasecmp(name, "gt_", 3) == 0 || strcmp(name, CONFIRMED_LABELS) == 0) {
        reader->file.line = 1 + strspn(text, "\n");
        return refuse_text(skip_space(text), error);
    }
    return text_list_printf(&reader->warnings, error, "%s was not read: it is in no known label format",
                            reader->file.path);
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
    if (reader->in_folder && strcasecmp(path_extension(path), ".xml") != 0 &&
        strcasecmp(path_extension(path), ".json") != 0)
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

static ocrprep_status read_next_file(label_reader *reader, ocrprep_error *error)
{
    const label_format *named = reader->named;
    reader->file.path = reader->paths.items[reader->next_path++];
    if (strcmp(path_name(reader->file.path), PROPOSED_LABELS) != 0)
        json_object_clear(reader->confirmed);
    TRY(text_file_open(&reader->stream, reader->file.path, reader->file.settings->labels.encoding, LABEL_TEXT_LIMIT,
                       error));
    ocrprep_status status = add_text(reader, add_filled_line, error);
    if (status != OCRPREP_OK)
        return status == OCRPREP_END ? read_empty_file(reader, error) : status;

    const label_format *format = label_format_recognise(skip_space(reader->stream.text.data), true);
    if (named ? !named->page_a_line : !format) {
        TRY(add_text(reader, text_file_add_rest, error));
        format = format ? format : label_format_recognise(reader->stream.text.data, false);
    }
    if (named && reader->in_folder && format && !named->recognise(reader->stream.text.data))
        return OCRPREP_OK; /* it is in another format than the one asked for */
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

static ocrprep_status apply_confirmations(label_reader *reader, label_item *item, bool *replaced, ocrprep_error *error)
{
    const char *name = path_name(item->file);
    if (!reader->in_folder || item->unreadable)
        return OCRPREP_OK;
    if (strcmp(name, CONFIRMED_LABELS) == 0 && json_object_set_new_nocheck(reader->confirmed, item->name, json_null()))
        return FAIL_MEMORY(error);
    if (strcmp(name, PROPOSED_LABELS) != 0)
        return OCRPREP_OK;
    *replaced = json_object_get(reader->confirmed, item->name) != NULL;
    return json_object_size(reader->confirmed) ? page_warn(item->page, error, UNCHECKED_WARNING) : OCRPREP_OK;
}

ocrprep_status label_reader_next(label_reader *reader, label_item **item, ocrprep_error *error)
{
    *item = NULL;
    for (bool replaced = true; replaced; reader->next_page++) {
        while (reader->next_page == reader->file.pages.count)
            TRY(read_more(reader, error));
        replaced = false;
        TRY(apply_confirmations(reader, reader->file.pages.items[reader->next_page], &replaced, error));
    }
    label_item **next = &reader->file.pages.items[reader->next_page - 1];
    if (!(*next)->unreadable)
        TRY(image_finder_find(&reader->finder, *next, error));
    *item = *next;
    *next = NULL;
    return OCRPREP_OK;
}
