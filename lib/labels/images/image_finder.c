#include "labels/images/image_finder.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "codecs/document.h"
#include "core/file.h"
#include "core/memory.h"
#include "labels/format.h"

/* One page's search. It ends with the first match, good or ambiguous. */
typedef struct search {
    image_finder *finder;
    label_item *item;
    char *folder, *parent; /* of the label file; "" is the working folder */
    name_match match;
} search;

ocrprep_status image_finder_offer(image_finder *finder, const char *path, ocrprep_error *error)
{
    for (size_t i = 0; label_formats[i]; i++)
        if (label_format_has_extension(label_formats[i], path))
            return OCRPREP_OK;
    return name_index_add(&finder->offered, (file_name){path}, error);
}

void image_finder_free(image_finder *finder)
{
    name_index_free(&finder->offered);
    for (int i = 0; i < NEARBY_FOLDERS; i++) {
        free(finder->nearby[i].path);
        name_index_free(&finder->nearby[i].images);
    }
}

static ocrprep_status accept_path(search *look, const char *path, ocrprep_error *error)
{
    look->match = MATCH_ONE;
    return text_replace(&look->item->page->source, path, error);
}

static ocrprep_status try_recorded_path(search *look, const char *name, ocrprep_error *error)
{
    const char *starts[] = {look->item->from_here ? "" : look->folder, look->folder, "", look->parent};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < COUNT_OF(starts) && look->match == MATCH_NONE; i++) {
        char *path = path_join(starts[i], name);
        if (!path)
            return FAIL_MEMORY(error);
        struct stat facts;
        if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode))
            status = accept_path(look, path, error);
        free(path);
    }
    return status;
}

static ocrprep_status try_index(search *look, const name_index *index, file_name name, ocrprep_error *error)
{
    size_t position;
    look->match = name_index_find(index, name, &position);
    if (look->match != MATCH_ONE)
        return OCRPREP_OK;
    const char *path = index->paths.items[position];
    if (!name.stem_only && strcasecmp(path_name(path), path_name(name.path)) != 0)
        TRY(page_warn(look->item->page, error, "the labels name %s, which was not found", name.path));
    return accept_path(look, path, error);
}

/* Takes `path`, which may be NULL for lack of memory. */
static ocrprep_status list_images(struct nearby_folder *folder, char *path, ocrprep_error *error)
{
    if (!path)
        return FAIL_MEMORY(error);
    bool is_listed = folder->path && strcmp(folder->path, path) == 0;
    free(folder->path);
    folder->path = path;
    if (is_listed)
        return OCRPREP_OK;
    name_index_free(&folder->images);
    text_list names = {0};
    ocrprep_status status = folder_list(*path ? path : ".", &names, error);
    for (size_t i = 0; i < names.count && status == OCRPREP_OK; i++) {
        if (!path_has_image_extension(names.items[i]))
            continue;
        char *image = path_join(path, names.items[i]);
        status = image ? name_index_add(&folder->images, (file_name){image}, error) : FAIL_MEMORY(error);
        free(image);
    }
    text_list_free(&names);
    return status;
}

/* YOLO pairs labels/train with images/train. */
static char *yolo_image_folder(const char *folder)
{
    char *paired = strdup(folder), *last = NULL;
    for (char *at = paired; at && (at = strstr(at, "labels/")); at++)
        if (at == paired || at[-1] == '/')
            last = at;
    for (size_t i = 0; last && i < strlen("images"); i++)
        last[i] = "images"[i];
    return paired;
}

static char *nearby_path(const search *look, int index)
{
    const char *const places[NEARBY_FOLDERS][2] = {{look->folder, ""},       {NULL, NULL},
                                                   {look->folder, "images"}, {look->parent, ""},
                                                   {look->parent, "images"}, {look->parent, "img"}};
    return places[index][0] ? path_join(places[index][0], places[index][1]) : yolo_image_folder(look->folder);
}

static ocrprep_status try_name(search *look, file_name name, ocrprep_error *error)
{
    image_finder *finder = look->finder;
    if (look->match == MATCH_NONE)
        TRY(try_index(look, &finder->offered, name, error));
    for (int i = 0; i < NEARBY_FOLDERS && look->match == MATCH_NONE; i++) {
        TRY(list_images(&finder->nearby[i], nearby_path(look, i), error));
        TRY(try_index(look, &finder->nearby[i].images, name, error));
    }
    return OCRPREP_OK;
}

/* Takes a label file's stem, with a folder that may tell one image of that name from another. */
static ocrprep_status try_stem(search *look, const char *stem, size_t length, ocrprep_error *error)
{
    char *path = text_format("%s%.*s", look->folder, (int)length, stem);
    ocrprep_status status = path ? try_name(look, (file_name){path, true}, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK && path_has_image_extension(path)) /* as in page.png.txt */
        status = try_name(look, (file_name){path, false}, error);
    free(path);
    return status;
}

static ocrprep_status try_label_name(search *look, ocrprep_error *error)
{
    label_item *item = look->item;
    const char *stem = item->name;
    if (strncasecmp(stem, "gt_", 3) == 0 || strncasecmp(stem, "res_", 4) == 0)
        stem = strchr(stem, '_') + 1;
    TRY(text_replace(&item->page->source, stem, error));
    TRY(try_stem(look, stem, strlen(stem), error));
    TRY(try_stem(look, item->name, strlen(item->name), error));

    /* We name the file for a document's third page NAME_p3. */
    const char *mark = strrchr(stem, '_');
    int64_t number;
    if (look->match != MATCH_NONE || !mark || mark[1] != 'p' || !text_to_integer(mark + 2, &number) || number < 2 ||
        number > INT32_MAX)
        return OCRPREP_OK;
    TRY(try_stem(look, stem, mark - stem, error));
    if (look->match == MATCH_ONE)
        item->page->number = number;
    return OCRPREP_OK;
}

static ocrprep_status try_image_name(search *look, ocrprep_error *error)
{
    label_item *item = look->item;
    TRY(try_recorded_path(look, item->name, error));
    if (look->match != MATCH_NONE)
        return OCRPREP_OK;
    use_forward_slashes(item->name);
    TRY(text_replace(&item->page->source, item->name, error));
    TRY(try_recorded_path(look, item->name, error));
    return try_name(look, (file_name){item->name}, error);
}

static ocrprep_status run_search(search *look, ocrprep_error *error)
{
    label_item *item = look->item;
    const name_index *offered = &look->finder->offered;
    bool is_unnamed = item->stem_only || strcmp(item->name, "-") == 0;
    if (is_unnamed && look->finder->one_label_file && offered->paths.count == 1)
        TRY(accept_path(look, offered->paths.items[0], error));
    else
        TRY(item->stem_only ? try_label_name(look, error) : try_image_name(look, error));
    if (look->match == MATCH_ONE || item->embedded.size)
        return OCRPREP_OK;
    item->missing =
        look->match == MATCH_NONE
            ? text_format("the image for %s was not found: give it, or its folder, as an input", item->file)
            : text_format("several images could be the one for %s: give the right one as an input", item->file);
    return item->missing ? OCRPREP_OK : FAIL_MEMORY(error);
}

/* `folder` is empty or ends in a slash, and so does the result. */
static char *parent_folder(const char *folder)
{
    size_t end = strlen(folder), start = end ? end - 1 : 0;
    while (start && folder[start - 1] != '/')
        start--;
    return !end || folder[start] == '.' || folder[start] == '/' ? text_format("%s../", folder) : strndup(folder, start);
}

ocrprep_status image_finder_find(image_finder *finder, label_item *item, ocrprep_error *error)
{
    const char *file = item->file + (strncmp(item->file, "./", 2) == 0 ? 2 : 0);
    search look = {finder, item, strndup(file, path_name(file) - file)};
    look.parent = look.folder ? parent_folder(look.folder) : NULL;
    ocrprep_status status = look.parent ? run_search(&look, error) : FAIL_MEMORY(error);
    free(look.folder);
    free(look.parent);
    return status;
}
