#include "dataset/sources/origins.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/text_file.h"
#include "labels/record.h"
#include "labels/syntax/json.h"
#include "store/content.h"
#include "store/place.h"

#define LARGEST_LIST (1 << 30)

ocrprep_status origin_usual_name(const page_origin *page, source_name *name, ocrprep_error *error)
{
    TRY(source_name_of_path(page->source, name, error));
    size_t length = strlen(name->text);
    snprintf(name->text + length, sizeof name->text - length, "-p%d", page->page);
    return OCRPREP_OK;
}

/* As "scan.png", "./scan.png" and "../scan.png" do. */
static bool hides_folder(const char *path)
{
    size_t size;
    const char *name = folder_name_in(path, &size);
    return size <= 2 && strspn(name, ".") >= size;
}

ocrprep_status origin_set(page_origin *page, const char *source, int number, ocrprep_error *error)
{
    page->page = number;
    TRY(text_replace(&page->source, source, error));
    if (hides_folder(source)) {
        char *place = place_of_file(source);
        if (!place)
            return FAIL_MEMORY(error);
        *strrchr(place, '/') = '\0';
        snprintf(page->folder, sizeof page->folder, "%s", path_name(place));
        free(place);
    }
    return origin_usual_name(page, &page->name, error);
}

static uint64_t file_name_key(const page_origin *page)
{
    return hash_bytes(path_name(page->source), strlen(path_name(page->source)), (uint64_t)page->page);
}

uint64_t origin_key(const page_origin *page)
{
    if (page->content <= CONTENT_OTHER)
        return ORIGIN_UNSURE;
    return hash_bytes(&page->content, sizeof page->content, file_name_key(page));
}

void origin_write(buffer *out, const page_origin *page)
{
    record_write(out, &(ocrprep_page){.source = page->source, .number = page->page, .scale = NAN});
    if (out->failed)
        return;
    buffer_truncate(out, out->size - 1); /* the record's closing brace */
    if (page->content > CONTENT_OTHER) {
        json_add_text_field(out, "name", page->name.text);
        buffer_printf(out, ", \"content\": \"%016" PRIx64 "\"", page->content);
    }
    json_add_text_field(out, "folder", *page->folder ? page->folder : NULL);
    buffer_add_text(out, "}\n");
}

void origin_free(page_origin *page)
{
    free(page->source);
    *page = (page_origin){0};
}

page_origin origin_of_record(const ocrprep_page *record)
{
    page_origin page = {record->document ? record->document : record->source, record->number};
    if (record->document && is_named_as_page_image(record->source))
        page.page = (int)strtol(strrchr(record->source, '-') + 2, NULL, 10);
    return page;
}

static ocrprep_status read_members(const json_t *object, page_origin *page, ocrprep_error *error)
{
    ocrprep_page *record;
    TRY(record_from_json(object, &record, error));
    page->page = record->number;
    ocrprep_status status = text_replace(&page->source, record->source ? record->source : "", error);
    ocrprep_page_free(record);
    TRY(status);
    const char *name = json_text_at(object, "name"), *content = json_text_at(object, "content");
    const char *folder = json_text_at(object, "folder");
    page->content = content ? strtoull(content, NULL, 16) : 0;
    snprintf(page->folder, sizeof page->folder, "%s", folder ? folder : "");
    if (!name || !source_name_is_valid(name, strlen(name)))
        return origin_usual_name(page, &page->name, error);
    snprintf(page->name.text, sizeof page->name.text, "%s", name);
    return OCRPREP_OK;
}

static ocrprep_status read_line(const char *line, size_t size, page_origin *page, ocrprep_error *error)
{
    json_t *object;
    TRY(json_parse(line, size, &object, NULL, error));
    ocrprep_status status = read_members(object, page, error);
    json_decref(object);
    return status;
}

static ocrprep_status add_line(origins *known, const char *line, size_t size, ocrprep_error *error)
{
    page_origin page = {0};
    ocrprep_status status = read_line(line, size, &page, error);
    if (status == OCRPREP_OK && json_object_set_new(known->records, page.name.text, json_stringn(line, size)) != 0)
        status = FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = key_map_put(&known->pages, file_name_key(&page), true, error);
    if (status == OCRPREP_OK)
        status =
            key_map_put(&known->pages, page.content ? origin_key(&page) : source_name_key(&page.name), true, error);
    origin_free(&page);
    return status;
}

ocrprep_status origins_read(origins *known, const char *path, ocrprep_error *error)
{
    if (!known->records && !(known->records = json_object()))
        return FAIL_MEMORY(error);
    buffer text = {0};
    ocrprep_status status = text_file_read(path, NULL, LARGEST_LIST, &text, error);
    const char *line = buffer_text(&text);
    for (size_t size; status == OCRPREP_OK && *(line += strspn(line, "\r\n")); line += size) {
        size = strcspn(line, "\r\n");
        status = add_line(known, line, size, error);
    }
    buffer_free(&text);
    if (status != OCRPREP_OK)
        error_prefix(error, "%s", path);
    return status;
}

ocrprep_status origins_have(const origins *known, page_origin *page, bool *have, ocrprep_error *error)
{
    *have = key_map_get(&known->pages, source_name_key(&page->name));
    if (*have || !key_map_get(&known->pages, file_name_key(page)))
        return OCRPREP_OK;
    if (!page->content)
        TRY(content_of_file(page->source, &page->content, error));
    *have = page->content > CONTENT_OTHER ? key_map_get(&known->pages, origin_key(page)) != 0
                                          : json_object_get(known->records, page->name.text) != NULL;
    return OCRPREP_OK;
}

static ocrprep_status enter_folder(origins *known, const char *image, ocrprep_error *error)
{
    char *folder = path_folder(image);
    if (folder && known->folder && strcmp(folder, known->folder) == 0) {
        free(folder);
        return OCRPREP_OK;
    }
    origins_free(known);
    known->folder = folder;
    char *path = folder ? path_join(folder, ORIGINS_FILE) : NULL;
    if (!path)
        return FAIL_MEMORY(error);
    ocrprep_status status = folder_holds(folder, ORIGINS_FILE, NULL) ? origins_read(known, path, error) : OCRPREP_OK;
    free(path);
    return status;
}

ocrprep_status origins_find(origins *known, const char *image, page_origin *found, ocrprep_error *error)
{
    if (!is_named_as_page_image(image))
        return OCRPREP_OK;
    TRY(enter_folder(known, image, error));
    const char *name = path_name(image);
    const json_t *line = json_object_getn(known->records, name, (size_t)(path_extension(name) - name));
    return line ? read_line(json_string_value(line), json_string_length(line), found, error) : OCRPREP_OK;
}

void origins_free(origins *known)
{
    free(known->folder);
    json_decref(known->records);
    key_map_free(&known->pages);
    *known = (origins){0};
}

const char *folder_name_in(const char *path, size_t *size)
{
    const char *end = path_name(path);
    while (end > path && end[-1] == '/')
        end--;
    const char *start = end;
    while (start > path && start[-1] != '/')
        start--;
    *size = (size_t)(end - start);
    return start;
}
