#include "detect/text_fit.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "detect/text/axis.h"
#include "detect/text/kernel.h"
#include "geometry/bounds_index.h"
#include "geometry/fill.h"

#define LEAST_AREA 6    /* map pixels */
#define NEAR_MISS 0.25  /* how far below the least score a kernel still prompts a closer look */
#define SHORT_STRETCH 3 /* below this, a kernel's own axis says little about the text's */
#define LONG_STRETCH 8  /* above this, it says all */
#define SURE_HEADING 0.6f

static bool is_accepted(const shape_settings *settings, const text_kernel *kernel)
{
    return kernel->score >= settings->min_score && kernel->area >= MAX(LEAST_AREA, settings->min_area);
}

/* The way that most of the text runs. */
static ocrprep_point page_axis(const shape_settings *settings, const kernel_list *kernels)
{
    axis_votes votes = {0};
    for (const text_kernel *kernel = kernels->items; kernel < kernels->items + kernels->count; kernel++)
        if (is_accepted(settings, kernel) && kernel->stretch >= SHORT_STRETCH)
            axis_votes_add(&votes, kernel->along, kernel->stretch);
    ocrprep_point axis;
    axis_votes_take(&votes, &axis);
    return axis;
}

/* A long kernel gives its own axis, and a short one takes the network's heading where that is sure. Either yields to
 * the page's axis unless it clearly differs. */
static ocrprep_point text_axis(const text_kernel *kernel, ocrprep_point page)
{
    ocrprep_point along = kernel->along, heading = kernel->heading;
    float sureness = sqrtf(dot(heading, heading));
    bool is_short = kernel->stretch < SHORT_STRETCH;
    if (kernel->stretch <= LONG_STRETCH && sureness > SURE_HEADING &&
        (is_short || fabsf(dot(along, heading)) < sureness / 2))
        along = (ocrprep_point){heading.x / sureness, heading.y / sureness};
    else if (is_short)
        return page;
    float doubt = AXIS_DOUBT / fmaxf(kernel->stretch, 2);
    return fabsf(dot(along, page)) > cosf(doubt * (float)M_PI / 180) ? page : along;
}

static ocrprep_status add_shape(const shape_settings *settings, const text_kernel *kernel, ocrprep_point page,
                                ocrprep_polygons *polygons, ocrprep_error *error)
{
    if (kernel->area < 2 || kernel->score < settings->min_score - NEAR_MISS)
        return OCRPREP_OK;
    oriented_box core = kernel_box(kernel, rightwards(text_axis(kernel, page)));
    float growth = kernel_growth(kernel, core.length, settings->expand);
    oriented_box box = box_grown(&core, growth, growth);
    ocrprep_point corners[4];
    box_corners(&box, corners);
    TRY(polygons_add(polygons, corners, 4, error));

    text_shape *shape = &polygons->items[polygons->count - 1];
    shape->score = kernel->score;
    shape->height = kernel->area / core.length + 2 * growth;
    shape->letters_across = fabsf(core.axis.x * kernel->heading.y - core.axis.y * kernel->heading.x) > 0.25f;
    shape->rejected = !is_accepted(settings, kernel);
    return shape->rejected ? OCRPREP_OK : kernel_band(kernel, &core, settings->expand, &shape->band, error);
}

static ocrprep_status kernels_of_contours(const shape_settings *settings, const ocrprep_maps *maps,
                                          const ocrprep_polygons *contours, kernel_list *kernels, ocrprep_error *error)
{
    span_list pixels = {0};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < contours->count && status == OCRPREP_OK; i++) {
        const polygon *contour = &contours->items[i].outline;
        status = polygon_fill(contour->items, contour->count, maps->text.width, maps->text.height, &pixels, error);
        if (status == OCRPREP_OK)
            status = kernels_find(maps, &pixels, settings->threshold, settings->expand, kernels, error);
    }
    spans_free(&pixels);
    return status;
}

static ocrprep_status kernels_of_other_level(const shape_settings *settings, const ocrprep_maps *maps,
                                             kernel_list *kernels, ocrprep_error *error)
{
    ocrprep_maps swapped = *maps;
    swapped.text = maps->other;
    swapped.other = maps->text;
    span_list pixels = {0};
    ocrprep_status status = score_plane_spans(&maps->other, settings->threshold, &pixels, error);
    if (status == OCRPREP_OK)
        status = kernels_find(&swapped, &pixels, settings->threshold, settings->expand, kernels, error);
    spans_free(&pixels);
    return status;
}

static float covered_share(const ocrprep_polygons *polygons, const bounds_index *index, const text_kernel *kernel)
{
    oriented_box core = kernel_box(kernel, kernel->along);
    float covered = 0;
    size_t id;
    for (bounds_query near = {index, box_bounds(&core)}; bounds_query_next(&near, &id);) {
        oriented_box other = box_of_corners(polygons->items[id].outline.items);
        covered += box_overlap(&core, &other);
    }
    return covered / box_area(&core);
}

/* Each map finds text that the other misses: a lone digit is a poor line, and tiny print has no gaps between words. */
static ocrprep_status add_missed(const shape_settings *settings, const ocrprep_maps *maps, ocrprep_point page,
                                 ocrprep_polygons *polygons, ocrprep_error *error)
{
    kernel_list others = {0};
    bounds_index index = {0};
    ocrprep_status status = kernels_of_other_level(settings, maps, &others, error);
    for (size_t i = 0; i < polygons->count && status == OCRPREP_OK; i++)
        if (!polygons->items[i].rejected)
            status = bounds_index_add(&index, polygon_bounds(polygons->items[i].outline.items, 4), i, error);
    bounds_index_build(&index);
    for (size_t i = 0; i < others.count && status == OCRPREP_OK; i++) {
        const text_kernel *kernel = &others.items[i];
        if (is_accepted(settings, kernel) && covered_share(polygons, &index, kernel) < 0.4f)
            status = add_shape(settings, kernel, page, polygons, error);
    }
    bounds_index_free(&index);
    kernel_list_free(&others);
    return status;
}

ocrprep_status text_fit(const ocrprep_settings *settings, const ocrprep_maps *maps, ocrprep_polygons *polygons,
                        ocrprep_error *error)
{
    kernel_list kernels = {0};
    ocrprep_status status = kernels_of_contours(&settings->shape, maps, polygons, &kernels, error);
    for (size_t i = 0; i < polygons->count; i++)
        polygons->items[i].outline.count = 0;
    polygons_drop_empty(polygons);

    ocrprep_point page = page_axis(&settings->shape, &kernels);
    for (size_t i = 0; i < kernels.count && status == OCRPREP_OK; i++)
        status = add_shape(&settings->shape, &kernels.items[i], page, polygons, error);
    kernel_list_free(&kernels);
    if (status == OCRPREP_OK && maps->other.logits)
        status = add_missed(&settings->shape, maps, page, polygons, error);
    return status;
}
