#include "peers/survey.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "geometry/oriented_box.h"
#include "geometry/quad.h"

/* Thicknesses of a region, margins included, in the model's pixels. */
#define LEAST_TEXT 14 /* only for thinner text is a page enlarged: that also brings out false boxes */
#define GOOD_TEXT 24
#define LARGE_TEXT 100 /* above this, a model may break a line into pieces, and a tile's edge may spoil it */

#define SMALL_SHARE 0.1 /* of a page's regions, which may be thinner than GOOD_TEXT */
#define MOST_ZOOM 1.5
#define ZOOMED_PIXELS 16e6 /* the most in a page that has been enlarged */
#define LEAST_RATIO 1.5    /* of two scales that are both worth their time */

#define SAME_TEXT 0.4F /* the share of the smaller region that two must have in common */
#define PLAINLY_LONG 3 /* a region this many times as long as it is thick runs along its length */

static float thickness(const ocrprep_region *region)
{
    oriented_box box = box_of_corners(region->points);
    return fminf(box.length, box.height);
}

ocrprep_status survey_scales(const ocrprep_page *survey, double least, double scales[MOST_SCALES], size_t *count,
                             ocrprep_error *error)
{
    const size_t found = survey->regions.count;
    scales[0] = least;
    *count = 1;
    if (found == 0)
        return OCRPREP_OK;
    float *sizes = alloc_array(found, sizeof *sizes);
    if (!sizes)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < found; i++)
        sizes[i] = fmaxf(thickness(&survey->regions.items[i]), 1);
    qsort(sizes, found, sizeof *sizes, compare_floats);
    double most = CLAMP(sqrt(ZOOMED_PIXELS / survey->width / survey->height), 1, MOST_ZOOM);
    double small = sizes[(size_t)(SMALL_SHARE * (double)found)];
    double fine = fmax(fmax(fmin(GOOD_TEXT / small, 1), fmin(LEAST_TEXT / small, most)), least);
    if (fine > LEAST_RATIO * least && sizes[found - 1] * fine > LARGE_TEXT)
        *count = 2;
    scales[*count - 1] = fine;
    free(sizes);
    return OCRPREP_OK;
}

/* The share of the smaller region that lies in the other. */
static float common_share(const ocrprep_region *a, const ocrprep_region *b)
{
    if (!bounds_meet(polygon_bounds(a->points, 4), polygon_bounds(b->points, 4)))
        return 0;
    oriented_box one = box_of_corners(a->points), other = box_of_corners(b->points);
    return box_overlap(&one, &other) / fmaxf(fminf(box_area(&one), box_area(&other)), 1);
}

static bool is_plainly_long(const ocrprep_region *region)
{
    oriented_box box = box_of_corners(region->points);
    return fmaxf(box.length, box.height) >= PLAINLY_LONG * fminf(box.length, box.height);
}

/* From afar, a paragraph of small print can pass for one large line. */
static bool holds_lines(const ocrprep_region *large, const ocrprep_region *finer, const ocrprep_region *end)
{
    int lines = 0;
    for (; finer < end; finer++)
        lines +=
            thickness(finer) < thickness(large) / 2 && is_plainly_long(finer) && common_share(large, finer) > SAME_TEXT;
    return lines > 1;
}

void merge_scales(ocrprep_page *page, size_t coarse_count, double fine)
{
    ocrprep_region *first = page->regions.items, *finer = first + coarse_count, *end = first + page->regions.count;
    ocrprep_region *kept = first;
    for (ocrprep_region *region = first; region < finer; region++) {
        if (thickness(region) * fine > LARGE_TEXT && !holds_lines(region, finer, end))
            *kept++ = *region;
        else
            region_clear(region);
    }
    const ocrprep_region *large_end = kept;
    for (ocrprep_region *region = finer; region < end; region++) {
        const ocrprep_region *large = first;
        while (large < large_end && common_share(large, region) <= SAME_TEXT)
            large++;
        if (large == large_end)
            *kept++ = *region;
        else
            region_clear(region);
    }
    page->regions.count = kept - first;
}

static const ocrprep_region *surveyed_as(const ocrprep_page *survey, const ocrprep_region *region)
{
    const ocrprep_region *best = NULL;
    float most = SAME_TEXT;
    for (size_t i = 0; i < survey->regions.count; i++) {
        float share = common_share(region, &survey->regions.items[i]);
        if (share > most) {
            best = &survey->regions.items[i];
            most = share;
        }
    }
    return best;
}

void survey_set_axes(const ocrprep_page *survey, ocrprep_page *page)
{
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        oriented_box box = box_of_corners(region->points);
        bool is_tall = box.height > box.length, is_long = is_plainly_long(region);
        if (is_long && !is_tall)
            continue;
        const ocrprep_region *seen = surveyed_as(survey, region);
        if (seen && seen->flags & REGION_VERTICAL)
            region->flags |= is_tall ? REGION_VERTICAL : 0;
        else if (is_long || (seen && fabsf(dot(box_of_corners(seen->points).axis, box.axis)) < M_SQRT1_2))
            quad_start_at(region->points, 1);
    }
}
