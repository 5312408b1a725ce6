#include "labels/losses.h"

#include <math.h>
#include <string.h>

#include "labels/fields/origin.h"

static const char *const loss_wordings[FACT_COUNT][2] = {
    [FACT_TEXT] = {"transcriptions", "left out"},
    [FACT_SCORE] = {"the scores of regions", "left out"},
    [FACT_TEXT_SCORE] = {"the scores of transcriptions", "left out"},
    [FACT_TYPE] = {"region types", "left out"},
    [FACT_IGNORE] = {"regions marked to be ignored", "left out"},
    [FACT_OUTLINE] = {"polygons", "written as their boxes"},
    [FACT_BASELINE] = {"baselines", "left out"},
    [FACT_TILT] = {"tilted boxes", "written level"},
    [FACT_FRACTION] = {"fractions of a pixel", "regions rounded"},
    [FACT_OVERHANG] = {"points off the page", "regions cut at its edge"},
    [FACT_PAGE_NUMBER] = {"page numbers", "pages name only their document"},
    [FACT_EMPTY_PAGE] = {"pages without text", "left out"},
    [FACT_SKIPPED] = {"skipped regions", "left out"},
    [FACT_ORIGIN] = {"the origins of texts", "read by OCR will pass for people's"},
    [FACT_DOUBT] = {"doubts about texts", "left out"},
    [FACT_BLOCK] = {"the grouping of lines in blocks", "regions written without it"},
    [FACT_WORDS] = {"the boxes of a line's words", "lines written without them"},
    [FACT_CHARACTER] = {"some characters or spacing", "texts changed"},
    [FACT_MARK] = {"texts that equal its own marks, such as ###", "will be read as marks"},
    [FACT_NAME] = {"image names with control characters or bytes that are not UTF-8", "changed"},
    [FACT_SAME_NAME] = {"two pages under one name", "given a number"},
};

static unsigned shape_facts(const ocrprep_region *region, const ocrprep_page *page)
{
    unsigned facts = 0;
    size_t count;
    const ocrprep_point *points = region_shape(region, &count);
    for (size_t i = 0; i < count; i++) {
        ocrprep_point p = points[i];
        if (p.x != rintf(p.x) || p.y != rintf(p.y))
            facts |= HOLDS(FRACTION);
        if (p.x < 0 || p.y < 0 || (page->width && (p.x > page->width || p.y > page->height)))
            facts |= HOLDS(OVERHANG);
    }
    return facts | (region->outline.count ? HOLDS(OUTLINE) : 0) | (region->baseline.count ? HOLDS(BASELINE) : 0) |
           (region_is_level_box(region) ? 0 : HOLDS(TILT));
}

static unsigned region_facts(unsigned holds, const ocrprep_region *region, const ocrprep_page *page)
{
    unsigned facts = shape_facts(region, page) | (isnan(region->score) ? 0 : HOLDS(SCORE)) |
                     (isnan(region->text_score) ? 0 : HOLDS(TEXT_SCORE)) | (region->type ? HOLDS(TYPE) : 0) |
                     (region->block ? HOLDS(BLOCK) : 0) | (region->words.count ? HOLDS(WORDS) : 0);
    if (!region->text || !*region->text)
        return facts;
    unsigned of_text =
        (origin_is_guess(region_origin(region)) ? HOLDS(ORIGIN) : 0) | (region->doubt ? HOLDS(DOUBT) : 0);
    return facts | HOLDS(TEXT) | (holds & HOLDS(TEXT) ? of_text : 0);
}

bool losses_count(label_draft *draft, unsigned holds, unsigned facts)
{
    facts &= ~holds;
    for (int fact = 0; fact < FACT_COUNT; fact++)
        draft->lost[fact] += (facts >> fact) & 1;
    return facts != 0;
}

void losses_keep_regions(label_draft *draft, unsigned holds, const ocrprep_page *page, ocrprep_page *kept)
{
    kept->regions.count = 0;
    for (size_t i = 0; i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        bool only_ignored = region->ignore && (!region->skipped || strcmp(region->skipped, SKIPPED_IGNORE) == 0);
        if (losses_count(draft, holds, only_ignored ? HOLDS(IGNORE) : region->skipped ? HOLDS(SKIPPED) : 0))
            continue;
        losses_count(draft, holds, region_facts(holds, region, page));
        kept->regions.items[kept->regions.count++] = *region;
    }
}

ocrprep_status losses_report(const label_draft *draft, const char *format, text_list *lines, ocrprep_error *error)
{
    for (int fact = 0; fact < FACT_COUNT; fact++) {
        if (draft->lost[fact])
            TRY(text_list_printf(lines, error, "%s cannot hold %s: %zu %s", format, loss_wordings[fact][0],
                                 draft->lost[fact], loss_wordings[fact][1]));
    }
    return OCRPREP_OK;
}
