/* What the formats' writers share. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "geometry/measure.h"
#include "labels/format.h"

/* Where a Latin line's baseline lies, as a share of its box's height from the top. */
#define BASELINE_DEPTH 0.78F

const ocrprep_point *region_shape(const ocrprep_region *region, size_t *count)
{
    *count = region->mask.count;
    return *count ? region->mask.items : ocrprep_region_outline(region, count);
}

int whole_pixel(float coordinate, int most)
{
    return lroundf(CLAMP(coordinate, 0, (float)most));
}

static pixel_box box_around(const ocrprep_point *points, size_t count, const ocrprep_page *page)
{
    bounds box = polygon_bounds(points, count);
    return (pixel_box){whole_pixel(box.left, page->width), whole_pixel(box.top, page->height),
                       whole_pixel(box.right, page->width), whole_pixel(box.bottom, page->height)};
}

pixel_box region_box(const ocrprep_region *region, const ocrprep_page *page)
{
    size_t count;
    const ocrprep_point *points = region_shape(region, &count);
    return box_around(points, count, page);
}

pixel_box word_box(const region_word *word, const ocrprep_page *page)
{
    return box_around(word->points, 4, page);
}

typedef struct sorted_region {
    ocrprep_region region;
    size_t position;
} sorted_region;

static int compare_places(const void *a, const void *b)
{
    const sorted_region *first = a, *second = b;
    if (first->region.block != second->region.block)
        return ORDER(first->region.block, second->region.block);
    return first->region.row != second->region.row ? ORDER(first->region.row, second->region.row)
                                                   : ORDER(first->position, second->position);
}

bool sort_by_block(ocrprep_page *page)
{
    size_t count = page->regions.count;
    for (size_t i = 0; i < count; i++)
        if (!page->regions.items[i].block)
            return true;
    sorted_region *sorted = alloc_array(count, sizeof *sorted);
    if (!sorted)
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] = (sorted_region){page->regions.items[i], i};
    qsort(sorted, count, sizeof *sorted, compare_places);
    for (size_t i = 0; i < count; i++)
        page->regions.items[i] = sorted[i].region;
    free(sorted);
    return true;
}

size_t block_end(const ocrprep_page *page, size_t first)
{
    const ocrprep_region *regions = page->regions.items;
    size_t end = first + 1;
    while (regions[first].block && end < page->regions.count && regions[end].block == regions[first].block)
        end++;
    return end;
}

pixel_box block_box(const ocrprep_page *page, size_t first, size_t end)
{
    pixel_box all = region_box(&page->regions.items[first], page);
    for (size_t i = first + 1; i < end; i++) {
        pixel_box box = region_box(&page->regions.items[i], page);
        all = (pixel_box){MIN(all.left, box.left), MIN(all.top, box.top), MAX(all.right, box.right),
                          MAX(all.bottom, box.bottom)};
    }
    return all;
}

const char *block_type(const ocrprep_page *page, size_t first, size_t end)
{
    const char *type = page->regions.items[first].type;
    for (size_t i = first + 1; type && i < end; i++)
        if (!page->regions.items[i].type || strcmp(page->regions.items[i].type, type) != 0)
            return NULL;
    return type;
}

bool region_is_level_box(const ocrprep_region *region)
{
    const ocrprep_point *p = region->points;
    return p[0].y == p[1].y && p[1].x == p[2].x && p[2].y == p[3].y && p[3].x == p[0].x && p[0].x < p[1].x;
}

static void add_pixel(label_draft *draft, size_t index, ocrprep_point point, const ocrprep_page *page)
{
    buffer_printf(&draft->out, "%s%d,%d", index ? " " : "", whole_pixel(point.x, page->width - 1),
                  whole_pixel(point.y, page->height - 1));
}

void draft_add_points(label_draft *draft, const ocrprep_point *points, size_t count, const ocrprep_page *page)
{
    for (size_t i = 0; i < count; i++)
        add_pixel(draft, i, points[i], page);
}

void draft_add_outline(label_draft *draft, const ocrprep_region *region, const ocrprep_page *page)
{
    size_t count;
    const ocrprep_point *points = region_shape(region, &count);
    draft_add_points(draft, points, count, page);
}

void draft_add_baseline(label_draft *draft, const ocrprep_region *region, const ocrprep_page *page)
{
    if (region->baseline.count >= 2) {
        draft_add_points(draft, region->baseline.items, region->baseline.count, page);
        return;
    }
    bool is_band = (region->flags & REGION_CURVED) && region->outline.count >= 4;
    const ocrprep_point *band = is_band ? region->outline.items : region->points;
    size_t count = is_band ? region->outline.count : 4;
    for (size_t i = 0; i < count / 2; i++)
        add_pixel(draft, i, point_between(band[i], band[count - 1 - i], BASELINE_DEPTH), page);
}

static const char *clean_text(label_draft *draft, const char *text, const char *forbidden, bool only_words)
{
    buffer *clean = &draft->scratch;
    buffer_truncate(clean, 0);
    for (const char *next = text; *next;) {
        const char *start = next;
        int32_t character = utf8_next(&next);
        if (character < 0)
            buffer_add_text(clean, UTF8_REPLACEMENT);
        else if (!strchr(forbidden, *start))
            buffer_add(clean, start, next - start);
        else if (!only_words || (clean->size && *next && !strchr(forbidden, *next)))
            buffer_add_char(clean, ' ');
    }
    draft->lost[FACT_CHARACTER] += strcmp(buffer_text(clean), text) != 0;
    return buffer_text(clean);
}

const char *draft_plain_text(label_draft *draft, const char *text, const char *forbidden)
{
    return clean_text(draft, text, forbidden, false);
}

const char *draft_words(label_draft *draft, const char *text)
{
    return clean_text(draft, text, SPACES, true);
}

const char *draft_marked_text(label_draft *draft, const ocrprep_region *region, const char *absent)
{
    if (region->ignore) {
        draft->lost[FACT_TEXT] += region->text && *region->text && strcmp(region->text, IGNORE_MARK) != 0;
        return IGNORE_MARK;
    }
    if (!region->text || !*region->text)
        return absent;
    draft->lost[FACT_MARK] += is_ignore_mark(region->text) || strcmp(region->text, absent) == 0;
    return region->text;
}

size_t draft_type_number(label_draft *draft, const char *type)
{
    if (!draft->types.count)
        draft->failed |= text_list_add(&draft->types, DEFAULT_TYPE, NULL) != OCRPREP_OK;
    for (size_t i = 0; i < draft->types.count; i++)
        if (!type || strcmp(draft->types.items[i], type) == 0)
            return i;
    draft->failed |= text_list_add(&draft->types, type ? type : DEFAULT_TYPE, NULL) != OCRPREP_OK;
    return draft->types.count - 1;
}
