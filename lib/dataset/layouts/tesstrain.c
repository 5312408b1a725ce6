/* Tesseract's training data: a text file beside each line's image, and the lists that lstmtraining takes. */
#include <stdlib.h>

#include "core/file.h"
#include "dataset/layouts/layout.h"

#define FORBIDDEN "\r\n"
#define TEXT_EXTENSION ".gt.txt"

static ocrprep_status check(const ocrprep_settings *settings, ocrprep_error *error)
{
    if (settings->output.crop_format == CROP_PNG)
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "tesstrain does not read JPEG: leave out --crop-format");
}

static char *name_crop(const page_output *output, size_t index)
{
    return flat_crop_name(output, index, "ground-truth/", "/");
}

static int stem_length(const char *crop)
{
    return (int)(path_extension(crop) - crop);
}

static ocrprep_status add_text_file(page_output *output, const char *crop, const char *text, ocrprep_error *error)
{
    buffer *bytes;
    char *path = text_format("%.*s" TEXT_EXTENSION, stem_length(crop), crop);
    ocrprep_status status = path ? page_output_add(output, path, &bytes, error) : FAIL_MEMORY(error);
    free(path);
    TRY(status);
    text_add_plain(bytes, text, FORBIDDEN);
    buffer_add_char(bytes, '\n');
    return buffer_status(bytes, error);
}

static ocrprep_status write_page(page_output *output, ocrprep_error *error)
{
    /* The images come first, because a text without its image stops tesstrain. */
    TRY(crop_files_add(output, error));
    for (size_t i = 0; i < output->page->regions.count; i++) {
        const ocrprep_region *region = &output->page->regions.items[i];
        if (region_is_sample(region))
            TRY(add_text_file(output, region->crop, region->text, error));
        for (size_t k = 0; k < region->copies.count; k++)
            TRY(add_text_file(output, region->copies.items[k].crop, region->text, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status add_sample(void *state, index_files *pass, const sample *item, ocrprep_error *error)
{
    (void)state;
    buffer_printf(&pass->pending, "%.*s.lstmf\n", stem_length(*item->crop), *item->crop);
    return index_flush(pass, error, "%s", pass->layout->lists[item->split]);
}

const layout tesstrain_layout = {
    .name = "tesstrain",
    .text = TEXT_NEEDED,
    .forbidden = FORBIDDEN,
    .text_extension = TEXT_EXTENSION,
    .margin = "0", /* Tesseract reads stray punctuation into a line's blank ends */
    .lists = {"list.train", "list.eval", "list.test"},
    .check = check,
    .name_crop = name_crop,
    .write_page = write_page,
    .index = {.add_sample = add_sample},
};
