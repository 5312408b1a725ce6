#include "dataset/splits/duplicates.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/image.h"
#include "dataset/folder/stored_files.h"
#include "store/disk_table.h"

/* A hash for each region. */
#define NOTE "pixels"

typedef struct remover {
    disk_table seen;
    const layout *layout;
} remover;

static uint64_t hash_image(const ocrprep_image *image)
{
    return image ? hash_bytes(image->pixels, image->stride * image->height, (uint64_t)image->width) : 0;
}

ocrprep_status duplicates_note(page_output *output, ocrprep_error *error)
{
    if (output->settings->dataset.dedupe != DUPLICATES_IMAGE)
        return OCRPREP_OK;
    json_t *hashes = json_array();
    TRY(page_output_note(output, NOTE, hashes, error));
    for (size_t i = 0; i < output->page->regions.count; i++)
        if (json_array_append_new(hashes, json_integer((json_int_t)hash_image(output->page->regions.items[i].pixels))))
            return FAIL_MEMORY(error);
    return OCRPREP_OK;
}

/* A duplicate's files are only renamed, because a later run may drop or change the page that it repeats. */
static ocrprep_status place_file(const char *folder, const char *crop, const char *extension, bool aside,
                                 ocrprep_error *error)
{
    if (!stored_name_is_inside(crop))
        return OCRPREP_OK;
    char *usual = text_format("%s/%.*s%s", folder, (int)(path_extension(crop) - crop), crop, extension);
    char *other = usual ? text_format("%s" DUPLICATE_SUFFIX, usual) : NULL;
    ocrprep_status status = other ? OCRPREP_OK : FAIL_MEMORY(error);
    if (other && rename(aside ? usual : other, aside ? other : usual) != 0 && errno != ENOENT)
        status = FAIL_ERRNO(error, "cannot rename %s", aside ? usual : other);
    free(usual);
    free(other);
    return status;
}

static ocrprep_status place_files(const remover *state, const ocrprep_region *region, bool aside, ocrprep_error *error)
{
    for (size_t k = 0; k <= region->copies.count; k++) {
        const char *crop = k == 0 ? region->crop : region->copies.items[k - 1].crop;
        if (crop)
            TRY(place_file(state->seen.folder, crop, path_extension(crop), aside, error));
        if (crop && state->layout->text_extension)
            TRY(place_file(state->seen.folder, crop, state->layout->text_extension, aside, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status judge(remover *state, ocrprep_region *region, uint64_t key, ocrprep_error *error)
{
    bool repeated;
    TRY(disk_table_get(&state->seen, key, &repeated, error));
    TRY(place_files(state, region, repeated, error));
    if (!repeated)
        return disk_table_put(&state->seen, key, &(bool){true}, error);
    region_forget_crops(region);
    return text_replace(&region->skipped, "duplicate", error);
}

static ocrprep_status begin(void *context, index_files *pass, ocrprep_error *error)
{
    remover *state = context;
    state->seen = (disk_table){pass->folder, sizeof(bool)};
    return layout_find(pass->settings, &state->layout, error);
}

static ocrprep_status add(void *state, index_files *pass, ocrprep_page *page, const json_t *notes, ocrprep_error *error)
{
    duplicate_rule rule = pass->settings->dataset.dedupe;
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        /* A crop with no label must not push out its twin that has one. */
        bool is_labelled = region_is_sample(region) && region_has_text(region);
        if (rule == DUPLICATES_TEXT && is_labelled)
            TRY(judge(state, region, hash_bytes(region->text, strlen(region->text), 0), error));
        if (region->crop && rule == DUPLICATES_IMAGE) {
            json_int_t pixels = json_integer_value(json_array_get(json_object_get(notes, NOTE), i));
            TRY(judge(state, region, hash_bytes(&pixels, sizeof pixels, is_labelled), error));
        }
    }
    return OCRPREP_OK;
}

static void release(void *state)
{
    disk_table_free(&((remover *)state)->seen);
}

const indexer duplicate_remover = {sizeof(remover), begin, add, .release = release};
