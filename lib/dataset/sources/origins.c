#include "dataset/sources/origins.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/text_file.h"
#include "labels/record.h"

#define LARGEST_LIST (1 << 30)
#define HASH_DIGITS 10

ocrprep_status origin_name(const ocrprep_page *origin, source_name *name, ocrprep_error *error)
{
    TRY(source_name_of_path(origin->source ? origin->source : "", name, error));
    size_t length = strlen(name->text);
    snprintf(name->text + length, sizeof name->text - length, "-p%d", origin->number);
    return OCRPREP_OK;
}

void origin_write(buffer *out, const ocrprep_page *origin)
{
    record_write(out, &(ocrprep_page){.source = origin->source, .number = origin->number, .scale = NAN});
    buffer_add_char(out, '\n');
}

static ocrprep_status add_line(origins *known, const char *line, size_t size, ocrprep_error *error)
{
    ocrprep_page *origin;
    source_name name;
    TRY(record_read(line, size, &origin, error));
    ocrprep_status status = origin_name(origin, &name, error);
    ocrprep_page_free(origin);
    if (status == OCRPREP_OK && json_object_set_new(known->records, name.text, json_stringn(line, size)) != 0)
        return FAIL_MEMORY(error);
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

bool origins_have(const origins *known, const source_name *name)
{
    return json_object_get(known->records, name->text) != NULL;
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
    ocrprep_status status = access(path, F_OK) == 0 ? origins_read(known, path, error) : OCRPREP_OK;
    free(path);
    return status;
}

bool looks_reviewed(const char *image)
{
    const char *name = path_name(image), *page = strrchr(name, '-');
    if (!page || page - name <= HASH_DIGITS || page[-HASH_DIGITS - 1] != '-' || page[1] != 'p')
        return false;
    size_t digits = strspn(page + 2, "0123456789");
    return strspn(page - HASH_DIGITS, "0123456789abcdef") == HASH_DIGITS && digits > 0 &&
           (strcmp(page + 2 + digits, ".png") == 0 || strcmp(page + 2 + digits, ".jpg") == 0);
}

ocrprep_page origin_of(const ocrprep_page *page)
{
    ocrprep_page origin = {.source = page->document ? page->document : page->source, .number = page->number};
    if (page->document && looks_reviewed(page->source))
        origin.number = (int)strtol(strrchr(page->source, '-') + 2, NULL, 10);
    return origin;
}

ocrprep_status origins_find(origins *known, const char *image, ocrprep_page **origin, ocrprep_error *error)
{
    *origin = NULL;
    if (!looks_reviewed(image))
        return OCRPREP_OK;
    TRY(enter_folder(known, image, error));
    const char *name = path_name(image);
    const json_t *record = json_object_getn(known->records, name, (size_t)(path_extension(name) - name));
    return record ? record_read(json_string_value(record), json_string_length(record), origin, error) : OCRPREP_OK;
}

void origins_free(origins *known)
{
    free(known->folder);
    json_decref(known->records);
    *known = (origins){0};
}
