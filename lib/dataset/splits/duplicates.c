#include "dataset/splits/duplicates.h"

#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "store/disk_table.h"

ocrprep_status duplicates_note(page_output *output, ocrprep_error *error)
{
    if (output->settings->dataset.split)
        TRY(page_output_note(output, PAGE_PIXELS_NOTE, json_integer((json_int_t)pixels_hash(output->image)), error));
    if (!settings_compare_pixels(&output->settings->dataset))
        return OCRPREP_OK;
    json_t *hashes = json_array();
    TRY(page_output_note(output, CROP_PIXELS_NOTE, hashes, error));
    for (size_t i = 0; i < output->page->regions.count; i++) {
        const ocrprep_image *pixels = output->page->regions.items[i].pixels;
        uint64_t hash = pixels                         ? pixels_hash(ocrprep_image_view(pixels))
                        : output->encoded.pixel_hashes ? output->encoded.pixel_hashes[i]
                                                       : 0;
        if (json_array_append_new(hashes, json_integer((json_int_t)hash)))
            return FAIL_MEMORY(error);
    }
    return OCRPREP_OK;
}

uint64_t noted_crop_pixels(const json_t *notes, size_t index)
{
    return (uint64_t)json_integer_value(json_array_get(json_object_get(notes, CROP_PIXELS_NOTE), index));
}

uint64_t noted_page_pixels(const json_t *notes)
{
    return (uint64_t)json_integer_value(json_object_get(notes, PAGE_PIXELS_NOTE));
}

static ocrprep_status hide_crop(index_files *pass, const char *crop, bool hidden, ocrprep_error *error)
{
    TRY(page_file_hide(pass->page_files, crop, hidden, error));
    if (!pass->layout->text_extension)
        return OCRPREP_OK;
    char *text = text_format("%.*s%s", (int)(path_extension(crop) - crop), crop, pass->layout->text_extension);
    ocrprep_status status = text ? page_file_hide(pass->page_files, text, hidden, error) : FAIL_MEMORY(error);
    free(text);
    return status;
}

ocrprep_status region_leave_out(index_files *pass, ocrprep_region *region, const char *reason, ocrprep_error *error)
{
    for (size_t k = 0; k <= region->copies.count; k++) {
        const char *crop = k == 0 ? region->crop : region->copies.items[k - 1].crop;
        if (crop)
            TRY(hide_crop(pass, crop, reason != NULL, error));
    }
    if (!reason)
        return OCRPREP_OK;
    region_forget_crops(region);
    return text_replace(&region->skipped, reason, error);
}

static ocrprep_status judge(disk_table *seen, index_files *pass, ocrprep_region *region, uint64_t key,
                            ocrprep_error *error)
{
    bool repeated;
    TRY(disk_table_get(seen, key, &repeated, error));
    TRY(region_leave_out(pass, region, repeated ? "duplicate" : NULL, error));
    return repeated ? OCRPREP_OK : disk_table_put(seen, key, &(bool){true}, error);
}

static ocrprep_status begin(void *seen, index_files *pass, ocrprep_error *error)
{
    (void)error;
    *(disk_table *)seen = (disk_table){pass->folder, sizeof(bool)};
    return OCRPREP_OK;
}

static ocrprep_status add(void *state, index_files *pass, ocrprep_page *page, const json_t *notes, ocrprep_error *error)
{
    duplicate_rule rule = pass->settings->dataset.dedupe;
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        /* A crop with no label must not push out its twin that has one. */
        bool is_labelled = region_is_sample(region) && region_has_text(region);
        if (rule == DUPLICATES_TEXT && is_labelled)
            TRY(judge(state, pass, region, hash_bytes(region->text, strlen(region->text), 0), error));
        if (region->crop && rule == DUPLICATES_IMAGE) {
            uint64_t pixels = noted_crop_pixels(notes, i);
            TRY(judge(state, pass, region, hash_bytes(&pixels, sizeof pixels, is_labelled), error));
        }
    }
    return OCRPREP_OK;
}

static void release(void *state)
{
    disk_table_free(state);
}

const indexer duplicate_remover = {sizeof(disk_table), begin, add, .release = release};
