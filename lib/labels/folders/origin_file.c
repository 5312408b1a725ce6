#include "labels/folders/origin_file.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/file.h"
#include "core/text_file.h"
#include "labels/fields/origin.h"
#include "store/place.h"

char *origin_file_path(const char *label_path)
{
    const char *name = path_name(label_path);
    char *path;
    return asprintf(&path, "%.*s.%s.origins", (int)(name - label_path), label_path, name) < 0 ? NULL : path;
}

static ocrprep_status read_tags(const char *path, json_t *tags, ocrprep_error *error)
{
    text_file lines = {0};
    ocrprep_status status = text_file_open(&lines, path, NULL, LABEL_TEXT_LIMIT, error);
    while (status == OCRPREP_OK && (status = text_file_next_line(&lines, error)) == OCRPREP_OK)
        if (json_object_set_new_nocheck(tags, buffer_text(&lines.text), json_null()))
            status = FAIL_MEMORY(error);
    if (status != OCRPREP_END)
        error_prefix(error, "%s", path);
    text_file_close(&lines);
    return status == OCRPREP_END ? OCRPREP_OK : status;
}

/* If one text is listed with several origins, a guess wins. */
static ocrprep_status apply_tags(const json_t *tags, ocrprep_page *page, ocrprep_error *error)
{
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        const char *found = NULL;
        for (const char *const *origin = origin_names; region->text && *origin; origin++)
            if ((!found || origin_is_guess(*origin)) &&
                json_object_get(tags, origin_tag_make(*origin, region->text, &(origin_tag){0})))
                found = *origin;
        if (found)
            TRY(text_replace(&region->text_origin, found, error));
    }
    return OCRPREP_OK;
}

ocrprep_status origin_file_apply(label_file *file, ocrprep_error *error)
{
    char *path = origin_file_path(file->path);
    json_t *tags = json_object();
    ocrprep_status status = path && tags ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK && path_exists(path))
        status = read_tags(path, tags, error);
    for (size_t i = 0; i < file->pages.count && json_object_size(tags) && status == OCRPREP_OK; i++)
        status = apply_tags(tags, file->pages.items[i]->page, error);
    json_decref(tags);
    free(path);
    return status;
}
