/* Gathers what the looks at one page find. A peer's profile, a score map and a fixed scale get one look. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "detect/polygons.h"
#include "detect/text/looks.h"
#include "detect/text/regions.h"
#include "peers/prepared_page.h"

/* A pipeline limits the long side, which leaves a long page too narrow for its text. At a limit of 960, A4 keeps 679
 * pixels of its short side and a phone's screen 432, and neither falls to a tenth at 600 dpi or 50 megapixels. */
#define NARROW_PIXELS 400
#define SHRUNK_SCALE 0.5
#define TINY_SCALE 0.1

struct ocrprep_search {
    const ocrprep_engine *engine;
    ocrprep_page *page;
    prepared_page prepared;
    ocrprep_look look;
    look_plan plan;
    size_t taken; /* of the plan's looks */
    bool looks_once;
    text_boxes found;
};

static ocrprep_status start(ocrprep_search *search, ocrprep_view image, ocrprep_error *error)
{
    const ocrprep_engine *engine = search->engine;
    const search_settings *settings = &engine->settings->search;
    TRY(prepare_for_detection(engine, image, &search->prepared, error));
    search->look = (ocrprep_look){search->prepared.view, search->page};
    TRY(plan_first_look(search->look.page, settings->size, &search->plan, error));

    bool sized_elsewhere = settings->score_map || (engine->pipeline && pipeline_has_steps(engine->pipeline));
    if (sized_elsewhere || settings->scale > 0)
        search->plan.items[0].scale = sized_elsewhere ? 0 : settings->scale;
    search->looks_once = sized_elsewhere || settings->scale > 0 || engine->settings->shape.fit != FIT_KERNEL;
    search->page->width = image.width;
    search->page->height = image.height;
    return OCRPREP_OK;
}

ocrprep_status ocrprep_search_new(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                  ocrprep_search **search, ocrprep_error *error)
{
    *search = NULL;
    TRY(view_check(image, error));
    if (image.channels != 1 && image.channels != 3)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a page has 1 or 3 channels, not %d", image.channels);
    ocrprep_search *made = malloc(sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    *made = (ocrprep_search){engine, page};
    ocrprep_status status = start(made, image, error);
    if (status == OCRPREP_OK)
        *search = made;
    else
        ocrprep_search_free(made);
    return status;
}

const ocrprep_look *ocrprep_search_next(ocrprep_search *search)
{
    if (search->taken == search->plan.count)
        return NULL;
    const planned_look *next = &search->plan.items[search->taken++];
    search->look.part = next->part;
    search->look.scale = next->scale;
    if (next->scale > 0 && next->kind != LOOK_DETAIL && next->kind != LOOK_PROBE)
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
            .letters_across = shape->letters_across,
            .rejected = shape->rejected,
        };
        TRY(text_boxes_add(boxes, &box, error));
        TRY(polygon_set(&boxes->items[boxes->count - 1].band, shape->band.items, shape->band.count, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status warn_if_shrunk(const ocrprep_settings *settings, ocrprep_page *page, ocrprep_error *error)
{
    bool is_narrow = page->scale < SHRUNK_SCALE && page->scale * (float)MIN(page->width, page->height) < NARROW_PIXELS;
    if (settings->search.score_map || !(is_narrow || page->scale < TINY_SCALE))
        return OCRPREP_OK;
    const char *options = !settings->models.model     ? "--pipeline"
                          : settings->search.pipeline ? "--model and --pipeline"
                                                      : "--model";
    return page_warn(page, error,
                     "the pipeline shrank the page to %.0f%% of its size, so text may be lost (cut it into shorter "
                     "pieces, or leave out %s: the built-in detector suits its scale to the text)",
                     100.0 * page->scale, options);
}

ocrprep_status ocrprep_search_add(ocrprep_search *search, const ocrprep_polygons *polygons, ocrprep_error *error)
{
    if (search->taken == 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "no look has been taken yet");
    for (size_t i = 0; i < polygons->warnings.count; i++)
        TRY(text_list_add(&search->page->warnings, polygons->warnings.items[i], error));
    if (search->look.scale == 0 && polygons->x_step > 0) { /* the pipeline or the score map chose the size */
        const double *to_page = search->prepared.to_page.m;
        search->page->scale = 1 / fmax(polygons->x_step * to_page[0], polygons->y_step * to_page[4]);
        TRY(warn_if_shrunk(search->engine->settings, search->page, error));
    }
    shape_fit fit = search->engine->settings->shape.fit;
    if (fit != FIT_KERNEL)
        return add_regions(fit, polygons, search->page, error);

    const planned_look *look = &search->plan.items[search->taken - 1];
    text_boxes fresh = {0};
    ocrprep_status status = boxes_of_shapes(polygons, look->scale, &fresh, error);
    if (status == OCRPREP_OK && look->kind == LOOK_PROBE)
        status = plan_learn_from_probe(&fresh, &search->plan, error);
    else if (status == OCRPREP_OK)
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
    prepared_regions_to_page(&search->prepared, search->engine->settings->shape.clip, search->page);
    return status;
}

void ocrprep_search_free(ocrprep_search *search)
{
    if (!search)
        return;
    text_boxes_free(&search->found);
    ocrprep_image_free(search->prepared.pixels);
    free(search->plan.items);
    free(search);
}
