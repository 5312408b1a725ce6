/* The crop stage under an engine, whose pipeline may prepare the page. */
#include "engine/crop_page.h"

#include "core/image.h"
#include "crop/crop.h"

ocrprep_status prepare_for_crops(const ocrprep_engine *engine, ocrprep_view image, prepared_page *prepared,
                                 ocrprep_error *error)
{
    const ocrprep_pipeline *steps = engine->settings->crop.cut == CUT_EXACT ? NULL : engine->pipeline;
    return prepare_page(steps, engine->pool, image, prepared, error);
}

static ocrprep_status warn_if_scaled(const prepared_page *prepared, ocrprep_view image, ocrprep_page *page,
                                     ocrprep_error *error)
{
    const double *m = prepared->to_page.m;
    if (page->regions.count == 0 || (m[0] == 1 && m[4] == 1))
        return OCRPREP_OK;
    return page_warn(page, error,
                     "crops are cut from the page scaled to %.0f x %.0f, as RapidOCR's are; --cut exact keeps its size",
                     image.width / m[0], image.height / m[4]);
}

static ocrprep_status move_polygon(const pipeline_map *to_page, const polygon *given, polygon *moved,
                                   ocrprep_error *error)
{
    for (size_t i = 0; i < given->count; i++)
        TRY(polygon_add(moved, point_on_prepared_page(to_page, given->items[i]), error));
    return OCRPREP_OK;
}

ocrprep_status prepared_crop(const crop_settings *settings, const prepared_page *prepared, const ocrprep_region *region,
                             ocrprep_image **crop, bool *turned, ocrprep_error *error)
{
    *crop = NULL;
    ocrprep_region moved = {.flags = region->flags};
    ocrprep_status status = OCRPREP_OK;
    if (prepared->pixels) {
        for (int i = 0; i < 4; i++)
            moved.points[i] = point_on_prepared_page(&prepared->to_page, region->points[i]);
        status = move_polygon(&prepared->to_page, &region->outline, &moved.outline, error);
        if (status == OCRPREP_OK)
            status = move_polygon(&prepared->to_page, &region->mask, &moved.mask, error);
        region = &moved;
    }
    if (status == OCRPREP_OK)
        status = crop_region(settings, prepared->view, region, crop, error);
    *turned = status == OCRPREP_OK && crop_is_turned(settings, region);
    region_clear(&moved);
    return status;
}

typedef struct page_cutter {
    const crop_settings *settings;
    prepared_page prepared;
    ocrprep_page *page;
    parallel_task *then;
    void *context;
} page_cutter;

static ocrprep_status cut_crop(void *context, size_t index, ocrprep_error *error)
{
    const page_cutter *job = context;
    ocrprep_region *region = &job->page->regions.items[index];
    if (region->skipped)
        return OCRPREP_OK;
    ocrprep_image_free(region->pixels);
    bool turned = false;
    ocrprep_status status = prepared_crop(job->settings, &job->prepared, region, &region->pixels, &turned, error);
    if (status == OCRPREP_BAD_DATA || status == OCRPREP_TOO_LARGE)
        return text_replace(&region->skipped, status == OCRPREP_TOO_LARGE ? "too large to cut" : "cannot be cut",
                            error);
    region->flags = turned ? region->flags | REGION_TURNED : region->flags & ~REGION_TURNED;
    return status == OCRPREP_OK && job->then ? job->then(job->context, index, error) : status;
}

ocrprep_status crop_page(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page, parallel_task *then,
                         void *context, ocrprep_error *error)
{
    page_cutter job = {.settings = &engine->settings->crop, .page = page, .then = then, .context = context};
    TRY(view_check(image, error));
    TRY(prepare_for_crops(engine, image, &job.prepared, error));
    ocrprep_status status = warn_if_scaled(&job.prepared, image, page, error);
    if (status == OCRPREP_OK)
        status = parallel_for(engine->pool, page->regions.count, cut_crop, &job, error);
    ocrprep_image_free(job.prepared.pixels);
    return status;
}

ocrprep_status ocrprep_crop(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page, ocrprep_error *error)
{
    return crop_page(engine, image, page, NULL, NULL, error);
}
