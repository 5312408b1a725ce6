/* Gathers what the looks at one page find. A peer's profile, a score map and a fixed scale get one look. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "ocr/polygons.h"
#include "ocr/text/looks.h"
#include "ocr/text/regions.h"
#include "pipeline/prehandle.h"

struct ocrprep_search {
    const ocrprep_engine *engine;
    ocrprep_page *page;
    ocrprep_look look;
    look_plan plan;
    size_t taken; /* of the plan's looks */
    bool looks_once;
    text_boxes found;
};

ocrprep_status ocrprep_search_new(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                  ocrprep_search **search, ocrprep_error *error)
{
    *search = NULL;
    TRY(view_check(image, error));
    if (image.channels != 1 && image.channels != 3)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a page has 1 or 3 channels, not %d", image.channels);
    const search_settings *settings = &engine->settings->search;
    look_plan plan = {0};
    TRY(plan_first_look(image, settings->size, &plan, error));

    bool sized_elsewhere = settings->score_map || (engine->pipeline && pipeline_has_steps(engine->pipeline));
    if (sized_elsewhere || settings->scale > 0)
        plan.items[0].scale = sized_elsewhere ? 0 : settings->scale;
    *search = malloc(sizeof **search);
    if (!*search) {
        free(plan.items);
        return FAIL_MEMORY(error);
    }
    bool looks_once = sized_elsewhere || settings->scale > 0 || engine->settings->shape.fit != FIT_KERNEL;
    **search = (ocrprep_search){engine, page, {image, page}, plan, .looks_once = looks_once};
    page->width = image.width;
    page->height = image.height;
    return OCRPREP_OK;
}

const ocrprep_look *ocrprep_search_next(ocrprep_search *search)
{
    if (search->taken == search->plan.count)
        return NULL;
    const planned_look *next = &search->plan.items[search->taken++];
    search->look.part = next->part;
    search->look.scale = next->scale;
    if (next->scale > 0 && next->kind != LOOK_DETAIL)
        search->page->scale = fmax(search->page->scale, next->scale);
    return &search->look;
}

/* A peer's shapes become regions as they are. */
static ocrprep_status add_regions(shape_fit fit, const ocrprep_polygons *polygons, ocrprep_page *page,
                                  ocrprep_error *error)
{
    for (const text_shape *shape = polygons->items; shape < polygons->items + polygons->count; shape++) {
        ocrprep_region *region = page_add_region(page);
        if (!region)
            return FAIL_MEMORY(error);
        region->score = shape->score;
        if (fit_gives_outlines(fit) || shape->outline.count != 4) {
            TRY(contour_corners(&shape->outline, region->points, error));
            TRY(polygon_set(&region->outline, shape->outline.items, shape->outline.count, error));
        } else {
            memcpy(region->points, shape->outline.items, sizeof region->points);
        }
        region_round(region);
    }
    return OCRPREP_OK;
}

static ocrprep_status boxes_of_shapes(const ocrprep_polygons *polygons, double scale, text_boxes *boxes,
                                      ocrprep_error *error)
{
    for (const text_shape *shape = polygons->items; shape < polygons->items + polygons->count; shape++) {
        if (shape->outline.count != 4)
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "the polygons have not been dilated");
        text_box box = {
            .box = box_of_corners(shape->outline.items),
            .height = shape->height,
            .score = shape->score,
            .seen_at = scale,
            .rejected = shape->rejected,
        };
        TRY(text_boxes_add(boxes, &box, error));
        TRY(polygon_set(&boxes->items[boxes->count - 1].band, shape->band.items, shape->band.count, error));
    }
    return OCRPREP_OK;
}

ocrprep_status ocrprep_search_add(ocrprep_search *search, const ocrprep_polygons *polygons, ocrprep_error *error)
{
    if (search->taken == 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "no look has been taken yet");
    for (size_t i = 0; i < polygons->warnings.count; i++)
        TRY(text_list_add(&search->page->warnings, polygons->warnings.items[i], error));
    shape_fit fit = search->engine->settings->shape.fit;
    if (fit != FIT_KERNEL)
        return add_regions(fit, polygons, search->page, error);

    const planned_look *look = &search->plan.items[search->taken - 1];
    text_boxes fresh = {0};
    ocrprep_status status = boxes_of_shapes(polygons, look->scale, &fresh, error);
    if (status == OCRPREP_OK)
        status = merge_look(search->look.page, look, &fresh, &search->found, error);
    text_boxes_free(&fresh);
    if (status != OCRPREP_OK || search->looks_once || search->taken < search->plan.count)
        return status;
    return plan_more_looks(search->look.page, &search->found, search->engine->pool, &search->plan, error);
}

ocrprep_status ocrprep_search_finish(ocrprep_search *search, ocrprep_error *error)
{
    ocrprep_status status = text_regions(search->engine, search->look.page, &search->found, search->page, error);
    text_boxes_free(&search->found);
    return status;
}

void ocrprep_search_free(ocrprep_search *search)
{
    if (!search)
        return;
    text_boxes_free(&search->found);
    free(search->plan.items);
    free(search);
}
