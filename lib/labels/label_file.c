#include "labels/label_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "labels/syntax/json.h"

void label_item_free(label_item *item)
{
    if (!item)
        return;
    ocrprep_page_free(item->page);
    buffer_free(&item->embedded);
    free(item->name);
    free(item->missing);
    free(item->file);
    free(item->notes.items);
    free(item);
}

ocrprep_status label_file_add_page(label_file *file, const char *image, label_item **item, ocrprep_error *error)
{
    label_item *added = alloc_zeroed(1, sizeof *added);
    if (!added || !array_reserve(&file->pages.items, &file->pages.capacity, file->pages.count + 1, sizeof(void *))) {
        free(added);
        return FAIL_MEMORY(error);
    }
    *item = file->pages.items[file->pages.count++] = added;

    const char *own_name = path_name(file->path);
    added->stem_only = !image || !*image;
    added->name = added->stem_only ? strndup(own_name, path_extension(own_name) - own_name) : strdup(image);
    added->file = strdup(file->path);
    if (!added->name || !added->file)
        return FAIL_MEMORY(error);
    return ocrprep_page_new(added->name, 1, &added->page, error);
}

void label_file_clear(label_file *file)
{
    for (size_t i = 0; i < file->pages.count; i++)
        label_item_free(file->pages.items[i]);
    free(file->pages.items);
    memset(&file->pages, 0, sizeof file->pages);
}

ocrprep_status label_add_region(const label_file *file, label_item *item, shape_start start, ocrprep_region **region,
                                ocrprep_error *error)
{
    label_note *note = LIST_ADD(&item->notes);
    *region = note ? page_add_region(item->page) : NULL;
    if (!*region)
        return FAIL_MEMORY(error);
    *note = (label_note){.line = file->line, .any_corner = start == STARTS_ANYWHERE};
    return OCRPREP_OK;
}

bool label_wants_words(const label_file *file)
{
    return file->settings->search.level == LEVEL_WORD;
}

ocrprep_status label_set_box(ocrprep_region *region, double left, double top, double right, double bottom,
                             ocrprep_error *error)
{
    float x0 = fmin(left, right), x1 = fmax(left, right), y0 = fmin(top, bottom), y1 = fmax(top, bottom);
    return polygon_set(&region->outline, (const ocrprep_point[]){{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}}, 4, error);
}

ocrprep_status label_set_text(ocrprep_region *region, const char *text, ocrprep_error *error)
{
    if (!text || !*text)
        return OCRPREP_OK;
    TRY(text_replace(&region->text, text, error));
    return text_replace(&region->text_origin, ORIGIN_LABELS, error);
}

ocrprep_status label_set_read_text(ocrprep_region *region, const char *text, double confidence, ocrprep_error *error)
{
    TRY(label_set_text(region, text, error));
    if (!region->text || isnan(confidence))
        return OCRPREP_OK;
    region->text_score = CLAMP(confidence, 0, 1);
    return text_replace(&region->text_origin, ORIGIN_MODEL, error);
}

ocrprep_status label_set_marked_text(ocrprep_region *region, const char *text, ocrprep_error *error)
{
    if (!text || strcmp(text, IGNORE_MARK) != 0)
        return label_set_text(region, text, error);
    region->ignore = true;
    return OCRPREP_OK;
}

ocrprep_status label_set_type(ocrprep_region *region, const char *type, ocrprep_error *error)
{
    if (!type || !*type || strcasecmp(type, DEFAULT_TYPE) == 0)
        return OCRPREP_OK;
    return text_replace(&region->type, type, error);
}

void label_set_size(label_item *item, double width, double height)
{
    if (width >= 1 && height >= 1 && width < 1e9 && height < 1e9) {
        item->page->width = lround(width);
        item->page->height = lround(height);
    }
}

char *label_next_line(label_file *file, char **cursor)
{
    while (**cursor) {
        char *line = *cursor, *end = line + strcspn(line, "\r\n");
        *cursor = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != 0);
        *end = 0;
        file->line++;
        if (*skip_space(line))
            return line;
    }
    return NULL;
}

ocrprep_status label_file_read_json(label_file *file, json_reader *read, ocrprep_error *error)
{
    json_t *root;
    TRY(json_parse(file->text, file->size, &root, &file->line, error));
    ocrprep_status status = read(file, root, error);
    json_decref(root);
    return status;
}

ocrprep_status label_place(ocrprep_status status, const char *what, size_t index, ocrprep_error *error)
{
    if (status != OCRPREP_OK)
        error_prefix(error, "%s %zu", what, index + 1);
    return status;
}
