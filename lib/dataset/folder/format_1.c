#include "dataset/folder/format_1.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "codecs/document.h"
#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "dataset/folder/run_file.h"
#include "dataset/page/characters.h"
#include "dataset/splits/duplicates.h"
#include "dataset/splits/leaks.h"
#include "dataset/splits/splits.h"
#include "labels/own_folder.h"
#include "labels/syntax/json.h"
#include "store/content.h"
#include "store/place.h"

#define SIZES_NOTE "sizes"
#define MOST_REPEATS 1000 /* of one page in the labels */

typedef struct image_visit {
    stored_image_visitor *visit;
    void *context;
} image_visit;

/* From `bytes` if there are any, and otherwise from the file. */
static ocrprep_status visit_image(const image_visit *job, const char *folder, const char *name, const sample *packed,
                                  size_t index, ocrprep_error *error)
{
    ocrprep_image *image = NULL;
    char *path = page_file_path(folder, name);
    ocrprep_error fault;
    ocrprep_status status = !path                     ? FAIL_MEMORY(&fault)
                            : packed && packed->bytes ? image_decode(packed->bytes, packed->size, &image, &fault)
                            : path_exists(path)       ? ocrprep_image_load(path, NULL, &image, &fault)
                                                      : OCRPREP_MISSING;
    free(path);
    if (status == OCRPREP_NO_MEMORY || status == OCRPREP_IO)
        return FAIL(error, status, "%s/%s: %s", folder, name, fault.message);
    status = image ? job->visit(job->context, index, image, error) : OCRPREP_OK;
    ocrprep_image_free(image);
    return status;
}

static ocrprep_status visit_sample(void *job, index_files *pass, const sample *item, ocrprep_error *error)
{
    if (item->crop != &item->region->crop || !name_is_inside(*item->crop))
        return OCRPREP_OK;
    return visit_image(job, pass->folder, *item->crop, item, (size_t)(item->region - item->page->regions.items), error);
}

ocrprep_status stored_images_visit(const char *folder, ocrprep_page *page, const json_t *notes,
                                   stored_image_visitor *visit, void *context, ocrprep_error *error)
{
    image_visit job = {visit, context};
    const char *image = json_text_at(notes, PAGE_IMAGE_NOTE), *pack = json_text_at(notes, PACK_NOTE);
    if (image)
        return name_is_inside(image) ? visit_image(&job, folder, image, NULL, PAGE_IMAGE, error) : OCRPREP_OK;
    if (pack && !folder_holds(folder, pack, NULL))
        return OCRPREP_OK;
    ocrprep_status status = samples_visit(&(index_files){.folder = folder}, page, notes, visit_sample, &job, error);
    return status == OCRPREP_BAD_DATA ? OCRPREP_OK : status;
}

typedef struct upgrade {
    output_folder *folder;
    const ocrprep_settings *settings; /* the folder's own */
    ledger pages;
    journal_reader reader;
    text_list lists; /* those that the journals say were made */
    buffer lines, text;
    ocrprep_page *page; /* the record that goes with the line in hand, and its notes */
    json_t *notes;
} upgrade;

static ocrprep_status recall(upgrade *job, const ledger_page *stored, ocrprep_error *error)
{
    ocrprep_page_free(job->page);
    json_decref(job->notes);
    job->page = NULL;
    job->notes = NULL;
    return stored->state == ENTRY_DONE ? ledger_record(&job->pages, stored, &job->page, &job->notes, error)
                                       : OCRPREP_OK;
}

/* Whether the input's key is that of this name, or of one of its repeats, which `facts` then gets. */
static bool match_name(const source_name *name, const journal_entry *entry, int page, source_facts *facts)
{
    for (int repeat = 1; repeat <= MOST_REPEATS; repeat++) {
        facts->name = source_name_of_repeat(name, repeat);
        facts->is_repeat = repeat > 1;
        if (input_key(&facts->name, 0) == entry->key || input_key(&facts->name, page) == entry->key)
            return true;
    }
    return false;
}

/* Describes the source as far as the record of one of its pages can. The name stays empty for a pipe. */
static ocrprep_status describe_source(const upgrade *job, const journal_entry *entry, source_facts *facts,
                                      ocrprep_error *error)
{
    page_origin document = origin_of_record(job->page);
    source_name own, shown;
    TRY(source_name_of_path(job->page->source, &own, error));
    TRY(origin_usual_name(&document, &shown, error));
    *facts = (source_facts){.content = CONTENT_UNKNOWN, .format_1_input = entry->key};
    facts->split_hash = facts->name_hash = split_hash_by_name(&job->settings->dataset, &document);
    if (job->page->document && match_name(&shown, entry, job->page->number, facts))
        facts->shows = ORIGIN_UNSURE;
    else if (!match_name(&own, entry, job->page->number, facts))
        facts->name = (source_name){0};
    facts->document = document_key(facts->shows ? &shown : &own);
    return OCRPREP_OK;
}

static ocrprep_status upgrade_input(upgrade *job, journal_entry *entry, ocrprep_error *error)
{
    int last_page;
    ledger_page stored = {0};
    TRY(ledger_last_page(&job->pages, entry->key, &last_page, error));
    for (int number = 1; number <= last_page && stored.state != ENTRY_DONE; number++)
        TRY(ledger_find(&job->pages, entry->key, number, &stored, error));
    TRY(recall(job, &stored, error));
    source_facts facts = {0};
    if (job->page && job->page->source && !*entry->text)
        TRY(describe_source(job, entry, &facts, error));
    if (!*facts.name.text)
        return OCRPREP_OK;
    journal_entry source;
    TRY(source_entry(&facts, "", job->page->source, &job->text, &source, error));
    journal_format(&source, &job->lines);
    buffer_truncate(&job->text, 0);
    buffer_add_text(&job->text, facts.name.text);
    entry->text = buffer_text(&job->text);
    return OCRPREP_OK;
}

/* The content that a crop's text file had: its region's text on one line. */
static ocrprep_status content_of_text(const upgrade *job, const char *name, uint64_t *content, ocrprep_error *error)
{
    *content = CONTENT_OTHER;
    for (size_t i = 0; i < job->page->regions.count; i++) {
        const ocrprep_region *region = &job->page->regions.items[i];
        size_t stem = region->crop ? (size_t)(path_extension(region->crop) - region->crop) : 0;
        if (!stem || !region->text || strncmp(name, region->crop, stem) != 0 || !strchr(".-", name[stem]))
            continue;
        buffer text = {0};
        text_add_plain(&text, region->text, "\r\n");
        buffer_add_char(&text, '\n');
        *content = content_of_bytes(text.data, text.size);
        ocrprep_status status = buffer_status(&text, error);
        buffer_free(&text);
        return status;
    }
    return OCRPREP_OK;
}

/* An image that has the size that it was written with is taken to be unchanged, since editing one all but never keeps
 * its size. A file of a page that was not finished is taken as it is. */
static ocrprep_status upgrade_file(upgrade *job, const char *name, const json_t *size, ocrprep_error *error)
{
    struct stat facts = {0};
    uint64_t content = CONTENT_OTHER;
    char *path = page_file_path(job->folder->path, name),
         *leftover = text_format("%s/%s.part", job->folder->path, name);
    ocrprep_status status = path && leftover ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK && !job->page)
        status = disk_remove(leftover, error);
    if (status == OCRPREP_OK && job->page && strcmp(path_extension(name), ".txt") == 0)
        status = content_of_text(job, name, &content, error);
    else if (status == OCRPREP_OK && stat(path, &facts) == 0 && (!size || facts.st_size == json_integer_value(size)))
        status = content_of_file(path, &content, error);
    file_list_add(&job->text, name, size ? json_integer_value(size) : facts.st_size, content);
    free(path);
    free(leftover);
    return status;
}

static ocrprep_status upgrade_files(upgrade *job, journal_entry *entry, ocrprep_error *error)
{
    if (strchr(entry->text, ':'))
        return OCRPREP_OK;
    listed_file file;
    for (size_t i = 0; file_list_next(&entry->text, &file); i++)
        TRY(upgrade_file(job, file.name, json_array_get(json_object_get(job->notes, SIZES_NOTE), i), error));
    entry->text = buffer_text(&job->text);
    return OCRPREP_OK;
}

static ocrprep_status note_pixels(void *notes, size_t index, const ocrprep_image *image, ocrprep_error *error)
{
    json_t *hash = json_integer((json_int_t)pixels_hash(ocrprep_image_view(image)));
    int failed = index == PAGE_IMAGE ? json_object_set_new(notes, PAGE_PIXELS_NOTE, hash)
                                     : json_array_set_new(json_object_get(notes, CROP_PIXELS_NOTE), index, hash);
    return failed ? FAIL_MEMORY(error) : OCRPREP_OK;
}

static ocrprep_status upgrade_record(upgrade *job, journal_entry *entry, ocrprep_error *error)
{
    if (json_object_get(job->notes, FORMAT_1_NOTE))
        return OCRPREP_OK;
    json_t *notes = job->notes = job->notes ? job->notes : json_object();
    size_t files = json_array_size(json_object_get(notes, SIZES_NOTE));
    json_object_del(notes, SIZES_NOTE);
    bool failed = json_object_set_new(notes, FORMAT_1_NOTE, json_true());
    failed |= files > 0 && json_object_set_new(notes, FILE_COUNT_NOTE, json_integer((json_int_t)files));
    bool needs_pixels = job->settings->dataset.split && !json_object_get(notes, CROP_PIXELS_NOTE);
    failed |= needs_pixels && json_object_set_new(notes, CROP_PIXELS_NOTE, json_array());
    for (size_t i = 0; needs_pixels && i < job->page->regions.count; i++)
        failed |= json_array_append_new(json_object_get(notes, CROP_PIXELS_NOTE), json_integer(0));
    TRY(failed ? FAIL_MEMORY(error) : OCRPREP_OK);
    if (needs_pixels)
        TRY(stored_images_visit(job->folder->path, job->page, notes, note_pixels, notes, error));
    ledger_format_record(&job->text, job->page, notes);
    entry->text = buffer_text(&job->text);
    return OCRPREP_OK;
}

/* Lines that later ones have voided, and those that have been upgraded, are copied as they are. */
static ocrprep_status upgrade_line(upgrade *job, journal_entry *entry, int64_t at, ocrprep_error *error)
{
    ledger_page stored = {0};
    if (entry->kind == ENTRY_GATHERED && name_is_inside(entry->text))
        return text_list_add(&job->lists, entry->text, error);
    if (entry->kind == ENTRY_INPUT)
        return upgrade_input(job, entry, error);
    if (entry->kind == ENTRY_FILES || entry->kind == ENTRY_DONE)
        TRY(ledger_find(&job->pages, entry->key, (int)entry->number, &stored, error));
    if (stored.journal != job->reader.number || at == 0 || (at != stored.files_at && at != stored.record_at))
        return OCRPREP_OK;
    TRY(recall(job, &stored, error));
    return entry->kind == ENTRY_FILES ? upgrade_files(job, entry, error) : upgrade_record(job, entry, error);
}

static ocrprep_status upgrade_journal(upgrade *job, int number, partial_file *file, ocrprep_error *error)
{
    char *path = journal_path(job->folder->journals, number);
    ocrprep_status status = path ? partial_open(file, path, 1, error) : FAIL_MEMORY(error);
    free(path);
    TRY(status);
    TRY(journal_seek(&job->reader, number, 0, error));
    journal_entry entry;
    for (int64_t at = 0; (status = journal_read(&job->reader, &entry, error)) == OCRPREP_OK; at = job->reader.offset) {
        buffer_truncate(&job->text, 0);
        buffer_truncate(&job->lines, 0);
        TRY(upgrade_line(job, &entry, at, error));
        journal_format(&entry, &job->lines);
        TRY(job->text.failed || job->lines.failed ? FAIL_MEMORY(error) : OCRPREP_OK);
        TRY(partial_append(file, job->lines.data, job->lines.size, error));
    }
    TRY(status == OCRPREP_END ? partial_close(file, NULL, 0, error) : status);
    return disk_sync(file->partial, error);
}

/* All are written before one is replaced, since a line may need a record from another journal. */
static ocrprep_status upgrade_journals(upgrade *job, ocrprep_error *error)
{
    const journal_list *list = &job->folder->list;
    TRY(ledger_load(&job->pages, job->folder->journals, list, error));
    partial_file *files = alloc_zeroed(list->count, sizeof *files);
    ocrprep_status status = files ? OCRPREP_OK : FAIL_MEMORY(error);
    for (size_t i = 0; i < list->count && status == OCRPREP_OK; i++)
        status = upgrade_journal(job, list->items[i].number, &files[i], error);
    for (size_t i = 0; i < list->count && status == OCRPREP_OK; i++)
        status = partial_rename(&files[i], error);
    for (size_t i = 0; files && i < list->count; i++)
        partial_free(&files[i]);
    free(files);
    return status;
}

/* The lists are made once more from the summary, to learn what they held. One that differs from that counts as edited,
 * and so does every list if that cannot be done. */
static ocrprep_status adopt_lists(upgrade *job, ocrprep_error *error)
{
    static atomic_bool never;
    output_folder *folder = job->folder;
    journal_list summary = journal_list_summary(&folder->list);
    text_list unheard = {0};
    ocrprep_status status = OCRPREP_MISSING;
    if (summary.count > 0)
        status = last_pass_run(&folder->files, folder->journals, &summary, job->settings, PASS_ADOPT,
                               &(pass_watcher){.messages = &unheard, .stop = &never}, error);
    text_list_free(&unheard);
    if (status != OCRPREP_MISSING && status != OCRPREP_BAD_DATA)
        TRY(status);
    for (size_t i = 0; i < job->lists.count; i++)
        TRY(store_adopt_as_edited(folder->files.store, job->lists.items[i], error));
    const layout *chosen;
    TRY(layout_find(job->settings, &chosen, error));
    for (split_part part = 0; part < SPLIT_COUNT && status != OCRPREP_OK; part++)
        if (chosen->lists[part])
            TRY(store_adopt_as_edited(folder->files.store, chosen->lists[part], error));
    if (status != OCRPREP_OK && !job->settings->dataset.dictionary)
        TRY(store_adopt_as_edited(folder->files.store, DICTIONARY_FILE, error));
    return store_adopt_as_edited(folder->files.store, MANIFEST_FILE, error);
}

static ocrprep_status run(upgrade *job, int format, bool lacks_record, ocrprep_error *error)
{
    if (format == 1)
        TRY(upgrade_journals(job, error));
    if (lacks_record)
        TRY(adopt_lists(job, error));
    return format == 1 ? run_file_upgrade(job->folder->path, error) : OCRPREP_OK;
}

ocrprep_status output_upgrade(output_folder *folder, ocrprep_error *error)
{
    int format;
    TRY(output_folder_format(folder->path, &format, error));
    bool lacks_record =
        folder_holds(folder->path, MANIFEST_FILE, NULL) && !store_has_recorded(folder->files.store, MANIFEST_FILE);
    if (format == 0 || folder->list.count == 0 || (format != 1 && !lacks_record))
        return OCRPREP_OK;
    ocrprep_settings *settings;
    TRY(run_file_load(folder->path, &settings, error));
    upgrade job = {folder, settings, .reader = {folder->journals}};
    ocrprep_status status = run(&job, format, lacks_record, error);
    recall(&job, &(ledger_page){ENTRY_DROP}, NULL);
    ledger_free(&job.pages);
    journal_reader_free(&job.reader);
    text_list_free(&job.lists);
    buffer_free(&job.lines);
    buffer_free(&job.text);
    ocrprep_settings_free(settings);
    return status;
}
