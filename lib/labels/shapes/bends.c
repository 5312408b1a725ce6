/* Bands for outlines that bend. A spine runs along the text: its baseline, or the middle of its outline. The band is
 * the strip of even thickness beside that spine that just holds the outline. */
#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "geometry/oriented_box.h"
#include "geometry/quad.h"
#include "geometry/simplify.h"
#include "labels/reader.h"

#define MOST_SPINE_POINTS 48
/* Every pair of edges is tried as the outline's two ends, so it is first simplified to this many points. */
#define MOST_SEARCHED_POINTS 28
#define SEARCH_STEPS 12
/* A band must be thinner than this share of the straight box. A spine found from an outline follows its ascenders and
 * descenders too, and must gain more. */
#define BASELINE_GAIN 0.9F
#define OUTLINE_GAIN 0.75F

typedef struct spine {
    ocrprep_point points[MOST_SPINE_POINTS];
    size_t count;
} spine;

/* Points of a closed outline, or of an open line, from `first` onwards. */
typedef struct chain {
    const polygon *shape;
    size_t first, count;
} chain;

static ocrprep_point chain_point(chain line, size_t index)
{
    return line.shape->items[(line.first + index) % line.shape->count];
}

static double chain_length(chain line)
{
    double length = 0;
    for (size_t i = 1; i < line.count; i++)
        length += point_distance(chain_point(line, i - 1), chain_point(line, i));
    return length;
}

/* `count` points at even distances along a chain of at least two. */
static spine resample(chain line, size_t count)
{
    spine even = {.count = count};
    double length = chain_length(line), passed = 0;
    size_t edge = 0;
    for (size_t i = 0; i < count; i++) {
        double wanted = length * i / (count - 1), step;
        while (passed + (step = point_distance(chain_point(line, edge), chain_point(line, edge + 1))) < wanted &&
               edge + 2 < line.count) {
            passed += step;
            edge++;
        }
        even.points[i] = point_between(chain_point(line, edge), chain_point(line, edge + 1),
                                       step > 0 ? (wanted - passed) / step : 0);
    }
    return even;
}

/* The middle between the outline's two sides, if one side is `side`. Returns the sum of the gaps between them. */
static double find_middle(chain side, size_t count, spine *middle)
{
    spine back = resample((chain){side.shape, side.first + side.count, side.shape->count - side.count}, count);
    *middle = resample(side, count);
    double gaps = 0;
    for (size_t i = 0; i < count; i++) {
        gaps += point_distance(middle->points[i], back.points[count - 1 - i]);
        middle->points[i] = point_between(middle->points[i], back.points[count - 1 - i], 0.5F);
    }
    return gaps;
}

/* Of all ways to part the outline into two sides, the one that has them closest together. */
static chain find_side(const polygon *shape)
{
    chain best = {shape, 0, 2};
    double least = INFINITY;
    for (size_t first = 0; first < shape->count; first++) {
        for (size_t count = 2; count + 2 <= shape->count && first + count < shape->count; count++) {
            spine middle;
            double gaps = find_middle((chain){shape, first, count}, SEARCH_STEPS, &middle);
            if (gaps < least) {
                least = gaps;
                best = (chain){shape, first, count};
            }
        }
    }
    return best;
}

static size_t spine_size(double length, const polygon *outline)
{
    double thickness = polygon_area(outline->items, outline->count) / fmax(length, 1);
    return CLAMP(1 + 1.5 * length / fmax(thickness, 1), 3, MOST_SPINE_POINTS);
}

/* The spine is left empty if the outline is too plain to bend. */
static ocrprep_status spine_of_outline(const polygon *outline, spine *middle, ocrprep_error *error)
{
    polygon plain = {0};
    ocrprep_status status = polygon_set(&plain, outline->items, outline->count, error);
    for (int doubling = 0; status == OCRPREP_OK && plain.count > MOST_SEARCHED_POINTS && doubling < 20; doubling++)
        status = polygon_simplify(&plain, ldexp(0.5, doubling), error);
    if (status == OCRPREP_OK && plain.count > 4 && plain.count <= MOST_SEARCHED_POINTS) {
        chain side = find_side(&plain);
        find_middle(side, spine_size(chain_length(side), outline), middle);
    }
    polygon_free(&plain);
    return status;
}

/* Where a point lies from the spine: y below it, and x before its start (negative) or past its end. */
static ocrprep_point offset_from(const spine *line, ocrprep_point point)
{
    ocrprep_point best = {0, 0};
    float least = INFINITY;
    for (size_t i = 0; i + 1 < line->count; i++) {
        oriented_box frame = {line->points[i], direction_between(line->points[i], line->points[i + 1])};
        ocrprep_point local = box_from_page(&frame, point);
        float length = point_distance(line->points[i], line->points[i + 1]);
        float beyond = local.x - CLAMP(local.x, 0, length), distance = hypotf(beyond, local.y);
        if (distance < least) {
            least = distance;
            best = (ocrprep_point){(beyond < 0 ? i == 0 : i + 2 == line->count) ? beyond : 0, local.y};
        }
    }
    return best;
}

/* Edges count too: a straight one cuts across a spine that curves. */
static bounds reach_of(const spine *line, const polygon *outline)
{
    bounds reach = {0, INFINITY, 0, -INFINITY};
    for (size_t i = 0; i < 2 * outline->count; i++) {
        ocrprep_point next = outline->items[(i / 2 + 1) % outline->count];
        ocrprep_point p = offset_from(line, point_between(outline->items[i / 2], next, i % 2 ? 0.5F : 0));
        reach = bounds_union(reach, (bounds){p.x, p.y, p.x, p.y});
    }
    return reach;
}

/* False if the spine bends so tightly that the band folds over. */
static bool lay_band(const spine *line, bounds reach, ocrprep_point *band)
{
    size_t count = line->count, last = 2 * count - 1;
    for (size_t i = 0; i < count; i++) {
        ocrprep_point axis = direction_between(line->points[i ? i - 1 : 0], line->points[MIN(i + 1, count - 1)]);
        oriented_box frame = {line->points[i], axis};
        float along = i == 0 ? reach.left : i + 1 == count ? reach.right : 0;
        band[i] = box_to_page(&frame, along, reach.top);
        band[last - i] = box_to_page(&frame, along, reach.bottom);
        if (i && !quad_is_convex((const ocrprep_point[]){band[i - 1], band[i], band[last - i], band[last - i + 1]}))
            return false;
    }
    return true;
}

static ocrprep_status make_band(ocrprep_region *region, ocrprep_error *error)
{
    spine line = {0};
    chain baseline = {&region->baseline, 0, region->baseline.count};
    if (baseline.count > 2)
        line = resample(baseline, spine_size(chain_length(baseline), &region->outline));
    else
        TRY(spine_of_outline(&region->outline, &line, error));
    if (!line.count)
        return OCRPREP_OK;
    oriented_box box = box_of_corners(region->points);
    if (dot(direction_between(line.points[0], line.points[line.count - 1]), box.axis) < 0)
        polygon_reverse(line.points, line.count);

    bounds reach = reach_of(&line, &region->outline);
    ocrprep_point band[2 * MOST_SPINE_POINTS];
    float gain = baseline.count > 2 ? BASELINE_GAIN : OUTLINE_GAIN;
    if (reach.bottom - reach.top >= gain * fminf(box.height, box.length) || !lay_band(&line, reach, band))
        return OCRPREP_OK;
    TRY(polygon_set(&region->mask, region->outline.items, region->outline.count, error));
    TRY(polygon_set(&region->outline, band, 2 * line.count, error));
    region->flags |= REGION_CURVED;
    region_round(region);
    return OCRPREP_OK;
}

ocrprep_status label_make_bands(ocrprep_page *page, const ocrprep_settings *settings, ocrprep_error *error)
{
    /* Outlines that a detector found, or that have been cut before, are already as they should be. */
    if (settings->crop.curves != CURVES_STRAIGHTEN || !isnan(page->scale))
        return OCRPREP_OK;
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        if (region->outline.count > 4 && !region->skipped && !region->crop && !(region->flags & REGION_CURVED))
            TRY(make_band(region, error));
    }
    return OCRPREP_OK;
}
