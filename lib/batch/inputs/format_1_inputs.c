#include "batch/inputs/format_1_inputs.h"

#include <stdlib.h>

#include "dataset/folder/format_1.h"
#include "image/color.h"

/* Two images are the same if no more than this share of their samples are far apart. JPEG leaves hardly any so, while
 * other text in the same place leaves a tenth or more. */
#define MOST_FAR_APART 0.002
#define FAR_APART 64 /* grey levels */

typedef struct comparison {
    const ocrprep_page *page; /* with its regions cut anew */
    ocrprep_view image;
    bool matches;
} comparison;

static bool are_alike(ocrprep_view a, ocrprep_view b)
{
    size_t far_apart = 0, row = (size_t)a.width * a.channels;
    for (int y = 0; y < a.height; y++)
        for (size_t x = 0; x < row; x++)
            far_apart += abs(a.pixels[y * a.stride + x] - b.pixels[y * b.stride + x]) > FAR_APART;
    return (double)far_apart <= MOST_FAR_APART * (double)row * a.height;
}

static ocrprep_status compare_image(void *context, size_t index, const ocrprep_image *image, ocrprep_error *error)
{
    comparison *job = context;
    const ocrprep_image *crop = index == PAGE_IMAGE ? NULL : job->page->regions.items[index].pixels;
    ocrprep_view stored = ocrprep_image_view(image), fresh = crop ? ocrprep_image_view(crop) : job->image;
    job->matches &= stored.width == fresh.width && stored.height == fresh.height;
    if (!job->matches)
        return OCRPREP_OK;
    ocrprep_image *converted;
    TRY(image_with_channels(fresh, stored.channels, &converted, error));
    job->matches = are_alike(stored, ocrprep_image_view(converted));
    ocrprep_image_free(converted);
    return OCRPREP_OK;
}

static ocrprep_status compare_page(const output_folder *folder, const ocrprep_engine *engine, const input *source,
                                   ocrprep_page *page, const json_t *notes, bool *matches, ocrprep_error *error)
{
    ocrprep_document *document = NULL;
    ocrprep_image *image = NULL;
    ocrprep_error fault;
    ocrprep_status status = input_open_document(source, folder->settings, &document, &fault);
    if (status == OCRPREP_OK)
        status = ocrprep_document_read_page(document, page->number, &image, NULL, &fault);
    comparison job = {page, image ? ocrprep_image_view(image) : (ocrprep_view){0}};
    job.matches = image && job.image.width == page->width && job.image.height == page->height;
    if (job.matches && folder->layout->name_crop)
        status = ocrprep_crop(engine, job.image, page, &fault);
    if (job.matches && status == OCRPREP_OK)
        status = stored_images_visit(folder->path, page, notes, compare_image, &job, &fault);
    *matches = job.matches && status == OCRPREP_OK;
    ocrprep_image_free(image);
    ocrprep_document_free(document);
    /* A file that is no such image is another file, but a failure of the system says nothing about it. */
    bool is_passing = status == OCRPREP_NO_MEMORY || status == OCRPREP_IO;
    return is_passing ? FAIL(error, status, "%s: %s", source->file.path, fault.message) : OCRPREP_OK;
}

ocrprep_status format_1_input_matches(output_folder *folder, const ocrprep_engine *engine, const stamp_basis *stamps,
                                      const input *source, input_id id, bool *matches, ocrprep_error *error)
{
    ocrprep_page *page = NULL;
    json_t *notes = NULL;
    uint64_t stamp;
    TRY(output_recall(folder, id.key, 0, &page, &notes, &stamp, error));
    *matches = page && (stamp == id.stamp || stamp == input_format_1_stamp(stamps, source));
    bool is_image = false;
    ocrprep_status status = page && !*matches ? input_is_image(source, &is_image, error) : OCRPREP_OK;
    if (is_image)
        status = compare_page(folder, engine, source, page, notes, matches, error);
    ocrprep_page_free(page);
    json_decref(notes);
    return status;
}
