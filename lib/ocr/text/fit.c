#include "ocr/text_fit.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "geometry/fill.h"
#include "ocr/text/kernel.h"

#define LEAST_AREA 6    /* map pixels */
#define NEAR_MISS 0.25  /* how far below the least score a kernel still prompts a closer look */
#define SHORT_STRETCH 3 /* below this, a kernel's own axis says little about the text's */
#define LONG_STRETCH 8  /* above this, it says all */
#define SURE_HEADING 0.6f

typedef struct kernel_list {
    text_kernel *items;
    size_t count, capacity;
} kernel_list;

static bool is_accepted(const shape_settings *settings, const text_kernel *kernel)
{
    return kernel->score >= settings->min_score && kernel->area >= LEAST_AREA;
}

/* The axis of the longest kernels: a mean of doubled angles, so that opposite directions agree. */
static ocrprep_point page_axis(const shape_settings *settings, const kernel_list *kernels)
{
    double x = 0, y = 0;
    for (const text_kernel *kernel = kernels->items; kernel < kernels->items + kernels->count; kernel++) {
        double weight = is_accepted(settings, kernel) ? pow(fmin(kernel->stretch, 30), 2) : 0;
        x += weight * (kernel->along.x * kernel->along.x - kernel->along.y * kernel->along.y);
        y += weight * 2 * kernel->along.x * kernel->along.y;
    }
    double angle = atan2(y, x) / 2;
    return (ocrprep_point){cos(angle), sin(angle)};
}

/* A long kernel gives its own axis. A short one takes the network's heading where that is sure, or the page's axis. */
static ocrprep_point text_axis(const text_kernel *kernel, ocrprep_point page)
{
    ocrprep_point along = kernel->along, heading = kernel->heading;
    if (kernel->stretch > LONG_STRETCH)
        return along;
    float sureness = sqrtf(dot(heading, heading));
    bool is_short = kernel->stretch < SHORT_STRETCH;
    if (sureness > SURE_HEADING && (is_short || fabsf(dot(along, heading)) < sureness / 2))
        along = (ocrprep_point){heading.x / sureness, heading.y / sureness};
    else if (is_short)
        return page;
    float doubt = 25 / fmaxf(kernel->stretch, 2); /* degrees */
    return fabsf(dot(along, page)) > cosf(doubt * (float)M_PI / 180) ? page : along;
}

/* Of the axis's two directions, the one that reads rightwards; near the vertical, downwards. */
static ocrprep_point rightwards(ocrprep_point axis)
{
    return axis.x + 0.2f * axis.y > 0 ? axis : (ocrprep_point){-axis.x, -axis.y};
}

static ocrprep_status add_shape(const shape_settings *settings, const text_kernel *kernel, ocrprep_point page,
                                ocrprep_polygons *polygons, ocrprep_error *error)
{
    oriented_box core = kernel_box(kernel, rightwards(text_axis(kernel, page)));
    float growth = kernel_growth(kernel, core.length, settings->expand);
    oriented_box box = box_grown(&core, growth, growth);
    ocrprep_point corners[4];
    box_corners(&box, corners);
    TRY(polygons_add(polygons, corners, 4, error));

    text_shape *shape = &polygons->items[polygons->count - 1];
    shape->score = kernel->score;
    shape->height = kernel->area / core.length + 2 * growth;
    shape->rejected = !is_accepted(settings, kernel);
    return shape->rejected ? OCRPREP_OK : kernel_band(kernel, &core, settings->expand, &shape->band, error);
}

static ocrprep_status add_kernel(const shape_settings *settings, const ocrprep_maps *maps, const polygon *contour,
                                 kernel_list *kernels, ocrprep_error *error)
{
    text_kernel *kernel = LIST_ADD(kernels);
    if (!kernel)
        return FAIL_MEMORY(error);
    TRY(polygon_fill(contour->items, contour->count, maps->text.width, maps->text.height, &kernel->pixels, error));
    if (kernel->pixels.count > 0)
        kernel_measure(maps, kernel);
    if (kernel->area < MAX(2, settings->min_area) || kernel->score < settings->min_score - NEAR_MISS) {
        spans_free(&kernel->pixels);
        kernels->count--;
    }
    return OCRPREP_OK;
}

ocrprep_status text_fit(const ocrprep_settings *settings, const ocrprep_maps *maps, ocrprep_polygons *polygons,
                        ocrprep_error *error)
{
    kernel_list kernels = {0};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < polygons->count && status == OCRPREP_OK; i++) {
        status = add_kernel(&settings->shape, maps, &polygons->items[i].outline, &kernels, error);
        polygons->items[i].outline.count = 0;
    }
    polygons_drop_empty(polygons);

    ocrprep_point page = page_axis(&settings->shape, &kernels);
    for (size_t i = 0; i < kernels.count; i++) {
        if (status == OCRPREP_OK)
            status = add_shape(&settings->shape, &kernels.items[i], page, polygons, error);
        spans_free(&kernels.items[i].pixels);
    }
    free(kernels.items);
    return status;
}
