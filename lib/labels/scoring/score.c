/* The ICDAR 2015 rule for scoring regions against labels. */
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "geometry/bounds_index.h"
#include "labels/format.h"
#include "labels/public_reader.h"

/* A region with more than this share of its area on one ignored label does not count. */
#define IGNORED_SHARE 0.5

typedef struct candidates {
    const ocrprep_page *page;
    bounds_index index;
    bool *used; /* for each region: matched, or not counted */
} candidates;

static bool is_ignored(const ocrprep_region *label)
{
    return label->skipped && (strcmp(label->skipped, SKIPPED_IGNORE) == 0 || strcmp(label->skipped, SKIPPED_TYPE) == 0);
}

/* Uses up the regions that lie on an ignored label, or the first that matches a counted one. Returns how many. */
static size_t use_regions(candidates *found, const ocrprep_region *label, double threshold)
{
    size_t count, other_count, used = 0, first = SIZE_MAX;
    const ocrprep_point *shape = region_shape(label, &count);
    double label_area = polygon_area(shape, count);
    bounds_query near = {.index = &found->index, .area = polygon_bounds(shape, count)};
    for (size_t i; bounds_query_next(&near, &i);) {
        if (found->used[i])
            continue;
        const ocrprep_point *other = region_shape(&found->page->regions.items[i], &other_count);
        double area = polygon_area(other, other_count), common = polygon_overlap(shape, count, other, other_count);
        if (is_ignored(label) && common > IGNORED_SHARE * area) {
            found->used[i] = true;
            used++;
        } else if (!is_ignored(label) && common > threshold * (area + label_area - common)) {
            first = MIN(first, i);
        }
    }
    if (first != SIZE_MAX)
        found->used[first] = true;
    return used + (first != SIZE_MAX);
}

static ocrprep_status count_matches(candidates *found, double threshold, ocrprep_page_score *score,
                                    ocrprep_error *error)
{
    for (size_t i = 0; found->page && i < found->page->regions.count; i++) {
        size_t count;
        const ocrprep_point *shape = region_shape(&found->page->regions.items[i], &count);
        if (!found->page->regions.items[i].skipped)
            TRY(bounds_index_add(&found->index, polygon_bounds(shape, count), i, error));
    }
    score->regions = found->index.count;
    bounds_index_build(&found->index);

    const ocrprep_region *labels = score->labelled->regions.items;
    for (size_t i = 0; i < score->labelled->regions.count; i++)
        if (is_ignored(&labels[i]))
            score->regions -= use_regions(found, &labels[i], threshold);
    for (size_t i = 0; i < score->labelled->regions.count; i++) {
        if (!labels[i].skipped) {
            score->labels++;
            score->matches += use_regions(found, &labels[i], threshold);
        }
    }
    return OCRPREP_OK;
}

static ocrprep_status score_page(ocrprep_page_score *score, double threshold, ocrprep_error *error)
{
    if (score->labelled->error)
        return OCRPREP_OK;
    candidates found = {score->found,
                        .used = alloc_zeroed(score->found ? score->found->regions.count : 0, sizeof(bool))};
    ocrprep_status status = found.used ? count_matches(&found, threshold, score, error) : FAIL_MEMORY(error);
    bounds_index_free(&found.index);
    free(found.used);
    return status;
}

static ocrprep_status find_partner(const page_set *results, const ocrprep_labels *truth, ocrprep_page *page,
                                   bool *paired, const ocrprep_page **partner, ocrprep_error *error)
{
    size_t position;
    name_match match = name_index_find(&results->names, labels_latest_name(truth, page), &position);
    if (match == MATCH_SEVERAL)
        return FAIL(error, OCRPREP_BAD_DATA, "several pages of the results could be %s", page->source);
    if (match == MATCH_NONE)
        return OCRPREP_OK;
    if (paired[position])
        return FAIL(error, OCRPREP_BAD_DATA, "several labelled pages could be %s", results->items[position]->source);
    paired[position] = true;
    const ocrprep_page *found = *partner = results->items[position];
    if (page->width && found->width && (page->width != found->width || page->height != found->height))
        return page_warn(page, error, "the labels are for %d x %d, but the results for %d x %d", page->width,
                         page->height, found->width, found->height);
    return OCRPREP_OK;
}

static ocrprep_status score_pages(ocrprep_labels *truth, const page_set *results, bool *paired, double threshold,
                                  ocrprep_score_sink *sink, void *context, ocrprep_error *error)
{
    ocrprep_page *page;
    ocrprep_status status;
    while ((status = ocrprep_labels_next(truth, &page, error)) == OCRPREP_OK) {
        ocrprep_page_score score = {.labelled = page};
        status = find_partner(results, truth, page, paired, &score.found, error);
        if (status == OCRPREP_OK)
            status = score_page(&score, threshold, error);
        if (status == OCRPREP_OK)
            sink(context, &score);
        ocrprep_page_free(page);
        TRY(status);
    }
    for (size_t i = 0; status == OCRPREP_END && i < results->count; i++)
        if (!paired[i])
            sink(context, &(ocrprep_page_score){.found = results->items[i]});
    return status == OCRPREP_END ? OCRPREP_OK : status;
}

ocrprep_status ocrprep_labels_score(ocrprep_labels *truth, ocrprep_labels *results, double threshold,
                                    ocrprep_score_sink *sink, void *context, ocrprep_error *error)
{
    if (!(threshold >= 0 && threshold < 1))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the threshold must be from 0 to below 1");
    truth->settings->labels.boxes_only = results->settings->labels.boxes_only = true;
    page_set found = {0};
    ocrprep_status status = page_set_read(&found, results, error);
    bool *paired = alloc_zeroed(found.count, sizeof *paired);
    if (status == OCRPREP_OK)
        status = paired ? score_pages(truth, &found, paired, threshold, sink, context, error) : FAIL_MEMORY(error);
    free(paired);
    page_set_free(&found);
    return status;
}
