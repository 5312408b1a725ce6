#include "labels/texts/crop_texts.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "codecs/document.h"
#include "core/file.h"
#include "labels/texts/pairing.h"

#define KEY_SIZE (2 * NAME_MAX + 2)

/* The part of a crop's path that tells it from all others, wherever its folder now is. A name such as p1-0001 recurs in
 * every document, so its folder is joined to it, as flat layouts do. False if it needs a folder and has none. */
static bool make_key(const char *path, char key[KEY_SIZE])
{
    const char *name = path_name(path), *end = path_has_image_extension(name) ? path_extension(name) : strchr(name, 0);
    bool recurs = name[0] == 'p' && name + 1 + strspn(name + 1, "0123456789-") == end && memchr(name, '-', end - name);
    const char *start = recurs && name > path ? name - 1 : name;
    while (start > path && start[-1] != '/')
        start--;
    snprintf(key, KEY_SIZE, "%.*s", (int)(end - start), start);
    char *slash = strchr(key, '/');
    if (slash)
        *slash = '-';
    return !recurs || slash;
}

static ocrprep_status read_line(char *line, json_t *texts, ocrprep_error *error)
{
    char *fields[3];
    double score = -1;
    size_t count = split_row(line, fields, 3);
    if (count < 2)
        return FAIL(error, OCRPREP_BAD_DATA, "there is no tab between the crop's name and its text");
    if (count == 3 && *trim(fields[2]) && (!text_to_real(trim(fields[2]), &score) || score < 0 || score > 1))
        return FAIL(error, OCRPREP_BAD_DATA, "the third column is not a score from 0 to 1");
    if (*fields[0] && strchr(fields[0], '\0')[-1] == '"')
        return FAIL(error, OCRPREP_BAD_DATA, "a quoted text from an earlier line ends here; keep each to one line");
    use_forward_slashes(fields[0]);
    char key[KEY_SIZE];
    if (!make_key(trim(fields[0]), key))
        return FAIL(error, OCRPREP_BAD_DATA, "%s could be a crop of any document: give its folder too", fields[0]);

    const char *text = trim(fields[1]);
    const char *earlier = json_string_value(json_array_get(json_object_get(texts, key), 0));
    if (earlier && strcmp(earlier, text) != 0)
        return FAIL(error, OCRPREP_BAD_DATA, "an earlier line gives %s another text", fields[0]);
    return json_object_set_new_nocheck(texts, key, json_pack("[sf]", text, score)) ? FAIL_MEMORY(error) : OCRPREP_OK;
}

ocrprep_status crop_texts_read(label_file *file, json_t *texts, ocrprep_error *error)
{
    for (char *cursor = file->text, *line; (line = label_next_line(file, &cursor));)
        TRY(read_line(line, texts, error));
    return OCRPREP_OK;
}

ocrprep_status crop_texts_apply(const json_t *texts, ocrprep_page *page, ocrprep_error *error)
{
    size_t unlisted = 0;
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        if (region->skipped)
            continue;
        char key[KEY_SIZE];
        make_key(region->crop ? region->crop : "", key);
        const json_t *entry = json_object_get(texts, key);
        const char *text = json_string_value(json_array_get(entry, 0));
        double score = json_number_value(json_array_get(entry, 1));
        unlisted += !entry && region->text;
        TRY(region_give_text(region, text && *text ? text : NULL, score < 0 ? NAN : score, ORIGIN_MODEL,
                             entry ? "nothing was read" : "not in the list of texts", error));
    }
    return unlisted
               ? page_warn(page, error, "crops that are not in the list of texts, and keep their own: %zu", unlisted)
               : OCRPREP_OK;
}
