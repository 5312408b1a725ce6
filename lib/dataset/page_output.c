#include "dataset/page_output.h"

#include <stdlib.h>
#include <string.h>

#include "codecs/encode.h"
#include "core/memory.h"

ocrprep_status page_output_add(page_output *output, const char *path, buffer **bytes, ocrprep_error *error)
{
    page_file *file = LIST_ADD(&output->files);
    if (!file)
        return FAIL_MEMORY(error);
    *bytes = &file->bytes;
    return text_replace(&file->path, path, error);
}

const char *crop_extension(const ocrprep_settings *settings)
{
    return settings->output.crop_format == CROP_JPEG ? "jpg" : "png";
}

ocrprep_status crop_encode(const output_settings *settings, ocrprep_view image, buffer *out, ocrprep_error *error)
{
    return image_encode(image, settings->crop_format == CROP_JPEG ? OCRPREP_JPEG : OCRPREP_PNG, settings->quality, out,
                        error);
}

typedef struct encoding_work {
    const output_settings *settings;
    page_file *files;
    struct {
        ocrprep_view *items;
        size_t count, capacity;
    } views;
} encoding_work;

static ocrprep_status encode_crop(void *context, size_t index, ocrprep_error *error)
{
    const encoding_work *work = context;
    return crop_encode(work->settings, work->views.items[index], &work->files[index].bytes, error);
}

static ocrprep_status plan_crop(page_output *output, encoding_work *work, const char *path, const ocrprep_image *pixels,
                                ocrprep_error *error)
{
    if (!path || !pixels)
        return OCRPREP_OK;
    ocrprep_view *view = LIST_ADD(&work->views);
    if (!view)
        return FAIL_MEMORY(error);
    *view = ocrprep_image_view(pixels);
    buffer *bytes;
    return page_output_add(output, path, &bytes, error);
}

static ocrprep_status plan_crops(page_output *output, encoding_work *work, ocrprep_error *error)
{
    for (size_t i = 0; i < output->page->regions.count; i++) {
        const ocrprep_region *region = &output->page->regions.items[i];
        TRY(plan_crop(output, work, region->crop, region->pixels, error));
        for (size_t k = 0; k < region->copies.count; k++)
            TRY(plan_crop(output, work, region->copies.items[k].crop, region->copies.items[k].pixels, error));
    }
    return OCRPREP_OK;
}

ocrprep_status page_output_add_crops(page_output *output, ocrprep_error *error)
{
    size_t first = output->files.count;
    encoding_work work = {&output->settings->output};
    ocrprep_status status = plan_crops(output, &work, error);
    if (status == OCRPREP_OK && work.views.count > 0) {
        work.files = output->files.items + first;
        status = parallel_for(output->pool, work.views.count, encode_crop, &work, error);
    }
    free(work.views.items);
    return status;
}

ocrprep_status page_output_note(page_output *output, const char *key, json_t *value, ocrprep_error *error)
{
    if (!output->notes)
        output->notes = json_object();
    return json_object_set_new(output->notes, key, value) == 0 ? OCRPREP_OK : FAIL_MEMORY(error);
}

void page_output_clear(page_output *output)
{
    for (size_t i = 0; i < output->files.count; i++) {
        free(output->files.items[i].path);
        buffer_free(&output->files.items[i].bytes);
    }
    free(output->files.items);
    memset(&output->files, 0, sizeof output->files);
    json_decref(output->notes);
    output->notes = NULL;
}
