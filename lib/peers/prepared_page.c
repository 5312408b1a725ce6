#include "peers/prepared_page.h"

#include "core/memory.h"

#include <math.h>

ocrprep_status prepare_page(const ocrprep_pipeline *steps, thread_pool *pool, ocrprep_view image,
                            prepared_page *prepared, ocrprep_error *error)
{
    *prepared = (prepared_page){image, NULL, {{1, 0, 0, 0, 1, 0}}};
    if (steps)
        TRY(pipeline_prepare_page(steps, image, pool, &prepared->pixels, &prepared->to_page, error));
    if (prepared->pixels)
        prepared->view = ocrprep_image_view(prepared->pixels);
    return OCRPREP_OK;
}

page_mapping mapping_past_preparation(const prepared_page *prepared, ocrprep_view page, page_mapping inner)
{
    const double *m = prepared->to_page.m;
    return (page_mapping){m[0] * inner.x_scale,         m[4] * inner.y_scale, m[0] * inner.x_offset + m[2],
                          m[4] * inner.y_offset + m[5], page.width,           page.height};
}

static void points_to_page(const pipeline_map *to_page, const ocrprep_page *clamp_to, ocrprep_point *points,
                           size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ocrprep_point point = pipeline_map_point(to_page, points[i]);
        if (clamp_to)
            point = (ocrprep_point){CLAMP(point.x, 0, clamp_to->width), CLAMP(point.y, 0, clamp_to->height)};
        points[i] = point;
    }
}

void prepared_regions_to_page(const prepared_page *prepared, clip_rule clip, ocrprep_page *page)
{
    const ocrprep_page *clamp_to = clip == CLIP_KEEP ? NULL : page;
    for (size_t i = 0; prepared->pixels && i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        points_to_page(&prepared->to_page, clamp_to, region->points, 4);
        points_to_page(&prepared->to_page, clamp_to, region->outline.items, region->outline.count);
        region_round(region);
    }
}

ocrprep_point point_on_prepared_page(const pipeline_map *to_page, ocrprep_point point)
{
    const double *m = to_page->m;
    return (ocrprep_point){rint((point.x - m[2]) / m[0]), rint((point.y - m[5]) / m[4])};
}
