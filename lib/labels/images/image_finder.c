#include "labels/images/image_finder.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "codecs/document.h"
#include "core/file.h"
#include "core/memory.h"
#include "labels/format.h"
#include "store/content.h"
#include "store/place.h"

/* One page's search. It ends with the first match, good or ambiguous. */
typedef struct search {
    image_finder *finder;
    label_item *item;
    char *folder, *parent; /* of the label file; "" is the working folder */
    name_match match;
    uint64_t content;  /* that the image had when these labels were made; CONTENT_NONE if that is not known */
    const char *doubt; /* what to say if no image is found after all, or NULL */
} search;

ocrprep_status image_finder_start(image_finder *finder, const char *labels, const ocrprep_settings *settings,
                                  text_list *warnings, ocrprep_error *error)
{
    struct stat facts;
    bool exists = stat(labels, &facts) == 0;
    finder->settings = settings;
    finder->warnings = warnings;
    finder->one_label_file = !exists || !S_ISDIR(facts.st_mode);
    if (!exists || (finder->one_label_file && !S_ISREG(facts.st_mode))) /* a pipe cannot be read twice */
        finder->wanted_state = WANTED_UNLISTABLE;
    return text_replace(&finder->labels, labels, error);
}

ocrprep_status image_finder_offer(image_finder *finder, const char *path, bool is_named, ocrprep_error *error)
{
    if (is_named)
        TRY(name_roots_add(&finder->roots, path, error));
    if (is_named && path_is_folder(path))
        return OCRPREP_OK;
    for (size_t i = 0; label_formats[i]; i++)
        if (label_format_has_extension(label_formats[i], path))
            return OCRPREP_OK;
    return name_index_add(&finder->offered, (file_name){path, .root_length = name_root_length(&finder->roots, path)},
                          error);
}

void image_finder_free(image_finder *finder)
{
    free(finder->labels);
    free(finder->last_hashed.path);
    name_index_free(&finder->offered);
    name_index_free(&finder->wanted);
    key_map_free(&finder->roots);
    manifest_sources_free(&finder->recorded);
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

static bool is_file(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* Accepts a file that the user did not offer, unless it is known not to be the one that the labels were made for. */
static ocrprep_status accept_if_unchanged(search *look, const char *path, ocrprep_error *error)
{
    image_finder *finder = look->finder;
    if (look->content && (!finder->last_hashed.path || strcmp(finder->last_hashed.path, path) != 0)) {
        TRY(text_replace(&finder->last_hashed.path, NULL, error));
        TRY(content_of_file(path, &finder->last_hashed.content, error));
        TRY(text_replace(&finder->last_hashed.path, path, error));
    }
    if (!look->content || look->content == finder->last_hashed.content)
        return accept_path(look, path, error);
    look->match = MATCH_NONE;
    look->doubt = "the file of this name is not the one that was read for";
    return OCRPREP_OK;
}

static ocrprep_status try_own_record(search *look, ocrprep_error *error)
{
    const ocrprep_settings *settings = look->finder->settings;
    manifest_sources *recorded = &look->finder->recorded;
    TRY(manifest_sources_enter(recorded, look->item->file, error));
    if (!(look->content = manifest_source_content(recorded, look->item->name)))
        return OCRPREP_OK;
    char *path = manifest_source_path(recorded, look->item->name);
    if (!path)
        return FAIL_MEMORY(error);
    /* Reading every image in full is worth it only where pixels are cut from them. */
    bool uses_pixels = settings->run.labels || settings->output.folder;
    ocrprep_status status = !is_file(path) ? OCRPREP_OK
                            : uses_pixels  ? accept_if_unchanged(look, path, error)
                                           : accept_path(look, path, error);
    free(path);
    return status;
}

/* Our own records start at the working folder of their run, which may as well have been the labels' folder. */
static ocrprep_status is_in_doubt(search *look, const char *name, bool *in_doubt, ocrprep_error *error)
{
    char *beside = path_join(look->folder, name);
    uint64_t contents[2] = {0};
    ocrprep_status status = beside ? OCRPREP_OK : FAIL_MEMORY(error);
    bool are_two = beside && is_file(name) && is_file(beside) && !same_file(name, beside);
    for (int i = 0; i < 2 && are_two && status == OCRPREP_OK; i++)
        status = content_of_file(i ? beside : name, &contents[i], error);
    free(beside);
    *in_doubt = contents[0] != contents[1];
    return status;
}

static ocrprep_status try_recorded_path(search *look, const char *name, ocrprep_error *error)
{
    const char *starts[] = {look->item->from_here ? "" : look->folder, look->folder, "", look->parent};
    bool in_doubt = false;
    if (look->item->from_here && !look->content && look->match == MATCH_NONE)
        TRY(is_in_doubt(look, name, &in_doubt, error));
    if (in_doubt)
        look->doubt = "the working folder and the labels' folder each have an image of this name for";
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < COUNT_OF(starts) && look->match == MATCH_NONE && !in_doubt && status == OCRPREP_OK; i++) {
        char *path = path_join(starts[i], name);
        if (!path)
            return FAIL_MEMORY(error);
        if (is_file(path))
            status = accept_if_unchanged(look, path, error);
        free(path);
    }
    return status;
}

static ocrprep_status list_wanted(image_finder *finder, ocrprep_error *error)
{
    label_reader *again;
    TRY(label_reader_new(finder->labels, finder->settings, &again, error));
    label_reader_finder(again)->wanted_state = WANTED_UNLISTABLE;
    finder->wanted_state = WANTED_LISTED;
    ocrprep_status status;
    for (label_item *item; (status = label_reader_next(again, &item, error)) == OCRPREP_OK;) {
        status = item->wanted.path ? name_index_add(&finder->wanted, item->wanted, error) : OCRPREP_OK;
        label_item_free(item);
        if (status != OCRPREP_OK)
            break;
    }
    label_reader_free(again);
    return status == OCRPREP_END ? OCRPREP_OK : status;
}

/* An image in a folder of another name may be the one only if no other labels fit it as well. */
static ocrprep_status check_loose_match(search *look, file_name image, bool warns, ocrprep_error *error)
{
    image_finder *finder = look->finder;
    if (finder->wanted_state == WANTED_UNLISTED)
        TRY(list_wanted(finder, error));
    size_t position;
    name_match back = name_index_find(&finder->wanted, image, &position);
    const char *own = look->item->wanted.path;
    const char *best = back == MATCH_ONE || back == MATCH_LOOSE ? finder->wanted.names.items[position].path : own;
    size_t folder_length = (size_t)(path_name(own) - own);
    bool is_best =
        back != MATCH_SEVERAL && path_name(best) == best + folder_length && strncmp(best, own, folder_length) == 0;
    look->match = is_best ? MATCH_ONE : MATCH_NONE;
    if (!is_best || !warns || finder->has_warned)
        return OCRPREP_OK;
    finder->has_warned = true;
    return text_list_printf(finder->warnings, error,
                            "images were taken from folders of other names than the labels give, such as %s for %s",
                            image.path, own);
}

/* A PDF often shares its stem with an image that was made from it, or with an unrelated one. */
static bool is_pdf(const char *path)
{
    return strcasecmp(path_extension(path), ".pdf") == 0;
}

static ocrprep_status try_index(search *look, const name_index *index, file_name name, ocrprep_error *error)
{
    size_t position;
    look->match = name_index_find(index, name, &position);
    if (look->match != MATCH_ONE && look->match != MATCH_LOOSE)
        return OCRPREP_OK;
    file_name image = index->names.items[position];
    bool is_offered = index == &look->finder->offered;
    /* A folder that holds both labels and images has merely been renamed, which is worth no warning. */
    bool is_beside = index == &look->finder->nearby[0].images;
    if (look->match == MATCH_LOOSE && name_has_own_folder(name))
        TRY(check_loose_match(look, image, !is_beside, error));
    if (look->match != MATCH_NONE)
        TRY(is_offered ? accept_path(look, image.path, error) : accept_if_unchanged(look, image.path, error));
    if (look->match == MATCH_ONE && name.stem_only && !is_offered && !is_beside && is_pdf(image.path))
        TRY(page_warn(look->item->page, error, "taken for %s by its name alone; if that is wrong, give the right image",
                      look->item->file));
    if (look->match == MATCH_ONE && !name.stem_only && strcasecmp(path_name(image.path), path_name(name.path)) != 0)
        TRY(page_warn(look->item->page, error, "the labels name %s, which was not found", look->item->name));
    return OCRPREP_OK;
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
        status = image ? name_index_add(&folder->images, (file_name){image, .root_length = strlen(path)}, error)
                       : FAIL_MEMORY(error);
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
    for (int i = 0; i < NEARBY_FOLDERS && look->match == MATCH_NONE && !look->doubt; i++) {
        TRY(list_images(&finder->nearby[i], nearby_path(look, i), error));
        TRY(try_index(look, &finder->nearby[i].images, name, error));
    }
    return OCRPREP_OK;
}

/* A name that has no folder of its own is in the label file's. The folders above the labels that the user named may
 * have been called anything. */
static ocrprep_status set_wanted(search *look, const char *name, ocrprep_error *error)
{
    const image_finder *finder = look->finder;
    file_name wanted = {name, look->item->stem_only};
    const char *folder = *name == '/' || name_has_own_folder(wanted) ? "" : look->folder;
    size_t left_off = strlen(look->item->file) - strlen(look->folder) - strlen(path_name(look->item->file));
    size_t named = strlen(finder->labels) - MIN(left_off, strlen(finder->labels));
    wanted.root_length = finder->one_label_file ? strlen(folder) : MIN(named, strlen(folder));
    wanted.path = text_format("%s%s", folder, name);
    free((char *)look->item->wanted.path);
    look->item->wanted = wanted;
    return wanted.path ? OCRPREP_OK : FAIL_MEMORY(error);
}

/* Takes a label file's stem, with a folder that may tell one image of that name from another. */
static ocrprep_status try_stem(search *look, const char *stem, size_t length, ocrprep_error *error)
{
    size_t root_length = look->item->wanted.root_length;
    char *path = text_format("%s%.*s", look->folder, (int)length, stem);
    ocrprep_status status =
        path ? try_name(look, (file_name){path, true, .root_length = root_length}, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK && path_has_image_extension(path)) /* as in page.png.txt */
        status = try_name(look, (file_name){path, .root_length = root_length}, error);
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
    TRY(set_wanted(look, stem, error));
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
    TRY(try_own_record(look, error));
    TRY(try_recorded_path(look, item->name, error));
    if (look->match == MATCH_NONE)
        use_forward_slashes(item->name);
    TRY(set_wanted(look, item->name, error));
    if (look->match != MATCH_NONE)
        return OCRPREP_OK;
    TRY(text_replace(&item->page->source, item->name, error));
    TRY(try_recorded_path(look, item->name, error));
    return try_name(look, item->wanted, error);
}

static ocrprep_status run_search(search *look, ocrprep_error *error)
{
    label_item *item = look->item;
    const name_index *offered = &look->finder->offered;
    bool is_unnamed = item->stem_only || strcmp(item->name, "-") == 0;
    if (is_unnamed && look->finder->one_label_file && offered->names.count == 1)
        TRY(accept_path(look, offered->names.items[0].path, error));
    else
        TRY(item->stem_only ? try_label_name(look, error) : try_image_name(look, error));
    if (look->match == MATCH_ONE || item->embedded.size)
        return OCRPREP_OK;
    item->missing =
        look->doubt ? text_format("%s %s: give the right image, or its folder, as an input", look->doubt, item->file)
        : look->match == MATCH_NONE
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
