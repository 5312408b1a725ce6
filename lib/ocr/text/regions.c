#include "ocr/text/regions.h"

#include <math.h>

#include "core/memory.h"

ocrprep_status text_regions(const ocrprep_engine *engine, ocrprep_view image, text_boxes *boxes, ocrprep_page *page,
                            ocrprep_error *error)
{
    (void)image;
    const ocrprep_settings *settings = engine->settings;
    for (text_box *each = boxes->items; each < boxes->items + boxes->count; each++) {
        if (each->rejected && !settings->search.keep_rejected)
            continue;
        ocrprep_region *region = page_add_region(page);
        if (!region)
            return FAIL_MEMORY(error);
        float margin = settings->shape.margin * each->height;
        oriented_box box = box_grown(&each->box, margin, margin);
        box_corners(&box, region->points);
        region->score = each->score;
        region->flags = each->flags | (each->band.count > 0 ? REGION_CURVED : 0);
        TRY(polygon_set(&region->outline, each->band.items, each->band.count, error));
        TRY(text_replace(&region->skipped, each->rejected ? "low score" : NULL, error));
        region_round(region);
    }
    return OCRPREP_OK;
}
