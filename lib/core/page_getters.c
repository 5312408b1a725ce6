/* The public, read-only view of a page's record. */
#include <math.h>
#include <string.h>

#include "core/page.h"

const char *ocrprep_page_source(const ocrprep_page *page)
{
    return page->source;
}

int ocrprep_page_number(const ocrprep_page *page)
{
    return page->number;
}

int ocrprep_page_width(const ocrprep_page *page)
{
    return page->width;
}

int ocrprep_page_height(const ocrprep_page *page)
{
    return page->height;
}

const char *ocrprep_page_error(const ocrprep_page *page)
{
    return page->error;
}

const char *ocrprep_page_warning(const ocrprep_page *page, size_t index)
{
    return text_list_at(&page->warnings, index);
}

const ocrprep_region *ocrprep_page_region(const ocrprep_page *page, size_t index)
{
    return index < page->regions.count ? &page->regions.items[index] : NULL;
}

size_t ocrprep_page_region_count(const ocrprep_page *page)
{
    return page->regions.count;
}

const ocrprep_point *ocrprep_region_points(const ocrprep_region *region)
{
    return region->points;
}

const ocrprep_point *ocrprep_region_outline(const ocrprep_region *region, size_t *count)
{
    *count = region->outline.count ? region->outline.count : 4;
    return region->outline.count ? region->outline.items : region->points;
}

float ocrprep_region_score(const ocrprep_region *region)
{
    return region->score;
}

const char *ocrprep_region_text(const ocrprep_region *region)
{
    return region->text;
}

int ocrprep_region_block(const ocrprep_region *region)
{
    return region->block;
}

int ocrprep_region_row(const ocrprep_region *region)
{
    return region->row;
}

const char *ocrprep_region_word(const ocrprep_region *region, size_t index, ocrprep_point corners[4], float *score)
{
    if (index >= region->words.count)
        return NULL;
    const region_word *word = &region->words.items[index];
    if (corners)
        memcpy(corners, word->points, sizeof word->points);
    if (score)
        *score = word->text_score;
    return word->text;
}

const char *ocrprep_region_crop(const ocrprep_region *region)
{
    return region->crop;
}

const ocrprep_image *ocrprep_region_image(const ocrprep_region *region)
{
    return region->pixels;
}

const char *ocrprep_region_skipped(const ocrprep_region *region)
{
    return region->skipped;
}

float ocrprep_page_scale(const ocrprep_page *page)
{
    return page->scale;
}

const char *ocrprep_page_document(const ocrprep_page *page)
{
    return page->document;
}

const char *ocrprep_page_split(const ocrprep_page *page)
{
    return page->split;
}

bool ocrprep_page_is_right_to_left(const ocrprep_page *page)
{
    return page->right_to_left;
}

int ocrprep_page_low_scores(const ocrprep_page *page)
{
    return page->low_scores;
}

float ocrprep_region_angle(const ocrprep_region *region)
{
    return region->angle;
}

unsigned ocrprep_region_flags(const ocrprep_region *region)
{
    return region->flags;
}

float ocrprep_region_text_score(const ocrprep_region *region)
{
    return region->text_score;
}

const char *ocrprep_region_text_origin(const ocrprep_region *region)
{
    return region->text_origin;
}

const char *ocrprep_region_doubt(const ocrprep_region *region)
{
    return region->doubt;
}

const char *ocrprep_region_type(const ocrprep_region *region)
{
    return region->type;
}

const char *ocrprep_region_dropped_by(const ocrprep_region *region)
{
    return region->dropped_by;
}

int ocrprep_region_language(const ocrprep_region *region)
{
    return region->language;
}

bool ocrprep_region_is_ignored(const ocrprep_region *region)
{
    return region->ignore;
}

const ocrprep_point *ocrprep_region_baseline(const ocrprep_region *region, size_t *count)
{
    *count = region->baseline.count;
    return *count ? region->baseline.items : NULL;
}

const ocrprep_point *ocrprep_region_mask(const ocrprep_region *region, size_t *count)
{
    *count = region->mask.count;
    return *count ? region->mask.items : NULL;
}

const ocrprep_point *ocrprep_region_copy(const ocrprep_region *region, size_t index, const char **crop)
{
    const region_copy *copy = index < region->copies.count ? &region->copies.items[index] : NULL;
    if (crop)
        *crop = copy ? copy->crop : NULL;
    return copy ? copy->points : NULL;
}

size_t ocrprep_page_boxes(const ocrprep_page *page, ocrprep_point *corners, float *scores, float *angles,
                          unsigned *flags, bool *kept)
{
    for (size_t i = 0; i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        if (corners)
            memcpy(corners + 4 * i, region->points, sizeof region->points);
        if (scores)
            scores[i] = region->score;
        if (angles)
            angles[i] = region->angle;
        if (flags)
            flags[i] = region->flags;
        if (kept)
            kept[i] = !region->skipped;
    }
    return page->regions.count;
}
