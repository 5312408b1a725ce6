#include "dataset/page/crop_files.h"

#include <pthread.h>
#include <stdlib.h>

#include "codecs/encode.h"
#include "core/hash.h"
#include "core/memory.h"
#include "engine/crop_page.h"

const char *crop_extension(const ocrprep_settings *settings)
{
    return settings->output.crop_format == CROP_JPEG ? "jpg" : "png";
}

ocrprep_status crop_encode(const output_settings *settings, ocrprep_view image, buffer *out, ocrprep_error *error)
{
    return image_encode(image, settings->crop_format == CROP_JPEG ? OCRPREP_JPEG : OCRPREP_PNG, settings->quality, out,
                        error);
}

bool settings_compare_pixels(const dataset_settings *settings)
{
    return settings->dedupe == DUPLICATES_IMAGE || settings->split;
}

uint64_t pixels_hash(ocrprep_view image)
{
    return hash_bytes(image.pixels, image.stride * image.height, (uint64_t)image.width);
}

typedef struct cutting_work {
    page_output *output;
    pthread_t owner; /* the thread that has the page in hand, and whose time is counted */
    stopwatch *watch;
} cutting_work;

static ocrprep_status encode_fresh_crop(void *context, size_t index, ocrprep_error *error)
{
    const cutting_work *work = context;
    ocrprep_region *region = &work->output->page->regions.items[index];
    stopwatch *watch = pthread_equal(pthread_self(), work->owner) ? work->watch : &(stopwatch){0};
    lap(watch, STAGE_CUT, OCRPREP_OK);
    ocrprep_status status = crop_encode(&work->output->settings->output, ocrprep_image_view(region->pixels),
                                        &work->output->encoded.items[index], error);
    if (status == OCRPREP_UNSUPPORTED)
        return OCRPREP_OK; /* too large for the format, which matters only if no filter leaves it out */
    if (work->output->encoded.pixel_hashes)
        work->output->encoded.pixel_hashes[index] = pixels_hash(ocrprep_image_view(region->pixels));
    ocrprep_image_free(region->pixels);
    region->pixels = NULL;
    return lap(watch, STAGE_ENCODE, status);
}

ocrprep_status crop_files_cut(const ocrprep_engine *engine, page_output *output, stopwatch *watch, ocrprep_error *error)
{
    size_t count = output->page->regions.count;
    if (!(output->encoded.items = alloc_zeroed(count, sizeof(buffer))))
        return FAIL_MEMORY(error);
    output->encoded.count = count;
    if (settings_compare_pixels(&output->settings->dataset) &&
        !(output->encoded.pixel_hashes = alloc_zeroed(count, sizeof(uint64_t))))
        return FAIL_MEMORY(error);
    cutting_work work = {output, pthread_self(), watch};
    return crop_page(engine, output->image, output->page, encode_fresh_crop, &work, error);
}

typedef struct waiting_crop {
    const ocrprep_image *pixels;
    size_t file; /* its index in the output */
} waiting_crop;

typedef struct encoding_work {
    page_output *output;
    waiting_crop *items;
    size_t count, capacity;
} encoding_work;

static ocrprep_status encode_waiting_crop(void *context, size_t index, ocrprep_error *error)
{
    const encoding_work *work = context;
    waiting_crop crop = work->items[index];
    return crop_encode(&work->output->settings->output, ocrprep_image_view(crop.pixels),
                       &work->output->files.items[crop.file].bytes, error);
}

static ocrprep_status add_waiting(encoding_work *work, const char *path, const ocrprep_image *pixels,
                                  ocrprep_error *error)
{
    if (!path || !pixels)
        return OCRPREP_OK;
    waiting_crop *crop = LIST_ADD(work);
    if (!crop)
        return FAIL_MEMORY(error);
    *crop = (waiting_crop){pixels, work->output->files.count};
    buffer *bytes;
    return page_output_add(work->output, path, &bytes, error);
}

static ocrprep_status add_encoded(page_output *output, const char *path, size_t index, ocrprep_error *error)
{
    if (!path || index >= output->encoded.count || output->encoded.items[index].size == 0)
        return OCRPREP_OK;
    buffer *bytes;
    TRY(page_output_add(output, path, &bytes, error));
    *bytes = output->encoded.items[index];
    output->encoded.items[index] = (buffer){0};
    return OCRPREP_OK;
}

static ocrprep_status add_files(encoding_work *work, ocrprep_error *error)
{
    const ocrprep_page *page = work->output->page;
    for (size_t i = 0; i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        TRY(add_encoded(work->output, region->crop, i, error));
        TRY(add_waiting(work, region->crop, region->pixels, error));
        for (size_t k = 0; k < region->copies.count; k++)
            TRY(add_waiting(work, region->copies.items[k].crop, region->copies.items[k].pixels, error));
    }
    return OCRPREP_OK;
}

ocrprep_status crop_files_add(page_output *output, ocrprep_error *error)
{
    encoding_work work = {output};
    ocrprep_status status = add_files(&work, error);
    if (status == OCRPREP_OK)
        status = parallel_for(output->pool, work.count, encode_waiting_crop, &work, error);
    free(work.items);
    return status;
}
