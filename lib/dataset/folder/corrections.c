#include "dataset/folder/corrections.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/text_file.h"
#include "dataset/folder/ledger.h"
#include "dataset/layouts/label_order.h"
#include "dataset/layouts/layout.h"
#include "dataset/splits/splits.h"
#include "labels/label_file.h"
#include "labels/own_folder.h"
#include "labels/record.h"
#include "labels/syntax/json.h"

#define LARGEST_FILE ((size_t)1 << 34)

/* What is known while the edited files are compared with the summary. */
typedef struct comparison {
    corrections *known;
    const index_files *pass;
    ledger published;
    json_t *by_crop;   /* the texts in the layout's lists, by their crops' names there */
    json_t *by_box;    /* those in the manifest, by source, page and corners */
    label_order order; /* of the page in hand */
    buffer lines, scratch;
} comparison;

static const char *box_key(buffer *key, const char *source, int page, const ocrprep_region *region)
{
    buffer_truncate(key, 0);
    buffer_printf(key, "%s-p%d ", source ? source : "", page);
    json_add_coordinates(key, region->points, 4);
    return buffer_text(key);
}

/* The text that a correction gives the region, or NULL. */
static const char *find_correction(corrections *known, const source_name *source, int page,
                                   const ocrprep_region *region)
{
    box_key(&known->key, source->text, page, region);
    buffer_printf(&known->key, " %s", region->text ? region->text : "");
    return json_text_at(known->texts, buffer_text(&known->key));
}

static ocrprep_status add_correction(void *context, const json_t *line, ocrprep_error *error)
{
    corrections *known = context;
    const char *box = json_text_at(line, "box"), *was = json_text_at(line, "was"), *text = json_text_at(line, "text");
    if (!box || !was || !text)
        return FAIL(error, OCRPREP_BAD_DATA, "a correction needs \"box\", \"was\" and \"text\"");
    buffer_truncate(&known->key, 0);
    buffer_printf(&known->key, "%s %s", box, was);
    TRY(buffer_status(&known->key, error));
    return texts_set(&known->texts, known->key.data, text, error);
}

/* A line that is not understood is an error: to pass over it would undo a correction without a word. */
static ocrprep_status read_list(corrections *known, const char *folder, ocrprep_error *error)
{
    if (!folder_holds(folder, CORRECTIONS_FILE, NULL))
        return OCRPREP_OK;
    char *path = path_join(folder, CORRECTIONS_FILE);
    if (!path)
        return FAIL_MEMORY(error);
    buffer text = {0};
    ocrprep_status status = text_file_read(path, NULL, LARGEST_FILE, &text, error);
    if (status == OCRPREP_OK)
        status = json_lines_visit(buffer_text(&text), add_correction, known, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "%s", path);
    buffer_free(&text);
    free(path);
    return status;
}

static ocrprep_status add_record(void *context, const json_t *line, ocrprep_error *error)
{
    comparison *job = context;
    ocrprep_page *page;
    TRY(record_from_json(line, &page, error));
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < page->regions.count && status == OCRPREP_OK; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        const char *key = box_key(&job->scratch, page->source, page->number, region);
        /* Where two boxes are alike, nothing tells whose text was changed. */
        const char *text = region->text && !json_object_get(job->by_box, key) ? region->text : "";
        status = job->scratch.failed ? FAIL_MEMORY(error) : texts_set(&job->by_box, key, text, error);
    }
    ocrprep_page_free(page);
    return status;
}

static ocrprep_status read_edits(comparison *job, const char *name, const char *path, ocrprep_error *error)
{
    buffer text = {0};
    ocrprep_status status = text_file_read(path, NULL, LARGEST_FILE, &text, error);
    if (status == OCRPREP_OK && text.size > 0)
        status = strcmp(name, MANIFEST_FILE) == 0 ? json_lines_visit(text.data, add_record, job, error)
                                                  : job->pass->layout->read_texts(text.data, &job->by_crop, error);
    buffer_free(&text);
    return status;
}

/* A file that cannot be understood is only a warning, so that one that was cut short can be made again. */
static ocrprep_status read_if_edited(comparison *job, const char *name, ocrprep_error *error)
{
    found_state found;
    TRY(store_inspect(job->pass->page_files->store, name, &found, error));
    if (found.state != FILE_EDITED)
        return OCRPREP_OK;
    char *path = path_join(job->pass->folder, name);
    if (!path)
        return FAIL_MEMORY(error);
    ocrprep_error fault;
    ocrprep_status status = read_edits(job, name, path, &fault);
    if (status == OCRPREP_NO_MEMORY || status == OCRPREP_IO)
        status = FAIL(error, status, "%s: %s", path, fault.message);
    else if (status != OCRPREP_OK)
        status = text_list_printf(job->pass->messages, error, "not all of your edits could be taken up from %s: %s",
                                  path, fault.message);
    free(path);
    return status;
}

/* The text that an edited file has for the region in place of `written`, or NULL. */
static const char *find_edit(comparison *job, const ocrprep_page *page, const ocrprep_region *region,
                             const char *written)
{
    const char *forbidden = job->pass->layout->forbidden;
    buffer_truncate(&job->scratch, 0);
    if (forbidden)
        text_add_plain(&job->scratch, written, forbidden);
    for (size_t k = 0; k <= region->copies.count; k++) {
        const char *crop = k == 0 ? region->crop : region->copies.items[k - 1].crop;
        const char *text = !crop ? NULL : json_text_at(job->by_crop, crop);
        text = text || !crop ? text : json_text_at(job->by_crop, path_name(crop));
        const char *listed = forbidden ? buffer_text(&job->scratch) : written;
        if (text && label_from_layout(&job->order, listed, &text, NULL) != OCRPREP_OK)
            job->scratch.failed = true;
        if (text && *text && strcmp(text, listed) != 0)
            return text;
    }
    const char *text = json_text_at(job->by_box, box_key(&job->scratch, page->source, page->number, region));
    return text && *text && strcmp(text, written) != 0 ? text : NULL;
}

static void compare_page(comparison *job, const source_name *source, const ocrprep_page *page)
{
    for (size_t i = 0; i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        const char *was = region->text ? region->text : "";
        const char *corrected = find_correction(job->known, source, page->number, region);
        const char *edit = find_edit(job, page, region, corrected ? corrected : was);
        if (!edit)
            continue;
        buffer_add_text(&job->lines, "{\"box\": ");
        json_add_string(&job->lines, box_key(&job->scratch, source->text, page->number, region));
        json_add_text_field(&job->lines, "was", was);
        json_add_text_field(&job->lines, "text", edit);
        buffer_add_text(&job->lines, "}\n");
    }
}

static ocrprep_status visit_page(void *context, uint64_t key, int number, const ledger_page *stored,
                                 ocrprep_error *error)
{
    (void)number;
    comparison *job = context;
    known_source source;
    ocrprep_page *page;
    json_t *notes;
    TRY(ledger_source(&job->published, key, &source, error));
    if (stored->state != ENTRY_DONE || !source_exists(&source))
        return OCRPREP_OK;
    TRY(ledger_record(&job->published, stored, &page, &notes, error));
    job->order = label_order_of(job->pass->layout, page);
    compare_page(job, &source.facts.name, page);
    buffer_free(&job->order.text);
    ocrprep_page_free(page);
    json_decref(notes);
    return job->scratch.failed || job->known->key.failed ? FAIL_MEMORY(error) : OCRPREP_OK;
}

/* The list is written anew, so that a failed write leaves no half line. The last pass holds the folder's lock. */
static ocrprep_status add_to_list(const char *folder, const buffer *lines, ocrprep_error *error)
{
    char *path = path_join(folder, CORRECTIONS_FILE);
    if (!path)
        return FAIL_MEMORY(error);
    buffer list = {0};
    bool is_new = !folder_holds(folder, CORRECTIONS_FILE, NULL) && errno_is_absence();
    ocrprep_status status = is_new ? OCRPREP_OK : text_file_read(path, NULL, LARGEST_FILE, &list, error);
    if (list.size > 0 && list.data[list.size - 1] != '\n')
        buffer_add_char(&list, '\n');
    buffer_add_text(&list, lines->data);
    if (status == OCRPREP_OK)
        status = buffer_status(&list, error);
    if (status == OCRPREP_OK)
        status = disk_replace(path, list.data, list.size, error);
    if (status == OCRPREP_OK)
        status = disk_sync(path, error);
    buffer_free(&list);
    free(path);
    return status;
}

static ocrprep_status compare(comparison *job, const char *journals, const journal_list *list, ocrprep_error *error)
{
    const layout *chosen = job->pass->layout;
    TRY(read_if_edited(job, MANIFEST_FILE, error));
    for (split_part part = 0; part < SPLIT_COUNT && chosen->read_texts; part++)
        TRY(read_if_edited(job, chosen->lists[part], error));
    if (!job->by_box && !job->by_crop)
        return OCRPREP_OK;
    journal_list summary = journal_list_summary(list);
    TRY(ledger_load(&job->published, journals, &summary, error));
    TRY(ledger_walk(&job->published, visit_page, job, error));
    TRY(buffer_status(&job->lines, error));
    if (job->lines.size == 0)
        return OCRPREP_OK;
    TRY(add_to_list(job->pass->folder, &job->lines, error));
    return json_lines_visit(job->lines.data, add_correction, job->known, error);
}

ocrprep_status corrections_load(corrections *known, index_files *pass, const char *journals, const journal_list *list,
                                ocrprep_error *error)
{
    if (pass->layout->text_extension) /* such a layout's texts are in files of their own, which the pass leaves alone */
        return OCRPREP_OK;
    TRY(read_list(known, pass->folder, error));
    comparison job = {known, pass};
    ocrprep_status status = compare(&job, journals, list, error);
    ledger_free(&job.published);
    json_decref(job.by_crop);
    json_decref(job.by_box);
    buffer_free(&job.lines);
    buffer_free(&job.scratch);
    return status;
}

ocrprep_status corrections_apply(corrections *known, const source_name *source, ocrprep_page *page,
                                 ocrprep_error *error)
{
    for (size_t i = 0; i < page->regions.count && known->texts; i++) {
        ocrprep_region *region = &page->regions.items[i];
        const char *text = find_correction(known, source, page->number, region);
        if (!text || !*skip_space(text) || (region->text && strcmp(text, region->text) == 0))
            continue;
        known->applied++;
        region_clear_words(region);
        region->text_score = NAN;
        TRY(text_replace(&region->text, text, error));
        TRY(text_replace(&region->text_origin, ORIGIN_LABELS, error));
        TRY(text_replace(&region->doubt, NULL, error));
    }
    return buffer_status(&known->key, error);
}

void corrections_free(corrections *known)
{
    json_decref(known->texts);
    buffer_free(&known->key);
}
