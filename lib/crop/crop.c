#include "crop/crop.h"

#include "core/memory.h"
#include "crop/band.h"
#include "crop/mask.h"
#include "geometry/measure.h"
#include "geometry/quad.h"
#include "image/color.h"
#include "image/orient.h"
#include "image/resize.h"
#include "image/warp.h"

#include <math.h>
#include <string.h>

#define TALL 1.5                /* height / width from which PaddleOCR turns a crop */
#define MOST_PAGES 4            /* a crop may have this many times its page's pixels, */
#define SPARE_PIXELS 4194304.0  /* and this many more, which a box round a very small page needs */
#define MOST_COORDINATE 0x1p24F /* past this, floats skip pixels */

static const warp_options sampling = {FILTER_CUBIC, BORDER_REPLICATE};

static bool straightens(const crop_settings *settings, const ocrprep_region *region)
{
    size_t count = region->outline.count;
    return settings->curves == CURVES_STRAIGHTEN && (region->flags & REGION_CURVED) && count >= 4 && count % 2 == 0;
}

/* Corners that run the wrong way round would give a mirrored crop. */
static void clockwise_corners(const ocrprep_region *region, ocrprep_point quad[4])
{
    memcpy(quad, region->points, sizeof region->points);
    if (polygon_signed_area(quad, 4) < 0)
        polygon_reverse(quad + 1, 3);
}

crop_size crop_cut_size(const crop_settings *settings, const ocrprep_region *region)
{
    crop_size size;
    if (straightens(settings, region)) {
        band_measure(&region->outline, &size.width, &size.height);
    } else {
        ocrprep_point quad[4];
        clockwise_corners(region, quad);
        if (polygon_area(quad, 4) == 0)
            return (crop_size){1, 1};
        size.width = (float)fmax(point_distance(quad[0], quad[1]), point_distance(quad[3], quad[2]));
        size.height = (float)fmax(point_distance(quad[0], quad[3]), point_distance(quad[1], quad[2]));
    }
    double half = settings->cut == CUT_EXACT ? 0.5 : 0;
    return (crop_size){fmax(1, floor(size.width + half)), fmax(1, floor(size.height + half))};
}

bool crop_is_turned(const crop_settings *settings, const ocrprep_region *region)
{
    if (settings->turn != TURN_TALL)
        return settings->turn == TURN_VERTICAL && (region->flags & REGION_VERTICAL);
    crop_size size = crop_cut_size(settings, region);
    return size.height >= TALL * size.width;
}

ocrprep_status crop_check_size(ocrprep_view page, crop_size size, ocrprep_error *error)
{
    double most = fmin(MOST_PAGES * (double)page.width * page.height + SPARE_PIXELS, INT32_MAX);
    if (size.width * size.height > most)
        return FAIL(error, OCRPREP_TOO_LARGE, "its crop would be %.0f x %.0f; the limit on this page is %.0f pixels",
                    size.width, size.height, most);
    return OCRPREP_OK;
}

static ocrprep_status check_points(const ocrprep_point *points, size_t count, ocrprep_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(points[i].x) <= MOST_COORDINATE && fabsf(points[i].y) <= MOST_COORDINATE))
            return FAIL(error, OCRPREP_TOO_LARGE, "a coordinate is past the limit of %.0f", MOST_COORDINATE);
    return OCRPREP_OK;
}

/* The peers cut whatever they are given, so only our own rule refuses a shape. */
static ocrprep_status check_shape(const crop_settings *settings, ocrprep_view page, const ocrprep_region *region,
                                  ocrprep_error *error)
{
    TRY(check_points(region->points, 4, error));
    TRY(check_points(region->outline.items, region->outline.count, error));
    if (settings->cut != CUT_EXACT)
        return OCRPREP_OK;
    if (!straightens(settings, region) && !quad_is_convex(region->points))
        return FAIL(error, OCRPREP_BAD_DATA, "its corners do not make a convex box");
    const ocrprep_point sheet[4] = {{0, 0}, {page.width, 0}, {page.width, page.height}, {0, page.height}};
    if (polygon_overlap(region->points, 4, sheet, 4) < 1e-3)
        return FAIL(error, OCRPREP_BAD_DATA, "it lies off the page, which is %d x %d", page.width, page.height);
    return OCRPREP_OK;
}

/* Sampling a level box whose corners are whole pixels would give those pixels, at far more cost. `corner` is where the
 * source's own top left lies. False for any other box. */
static bool copy_if_whole(ocrprep_view source, ocrprep_point corner, const ocrprep_point quad[4], ocrprep_image *crop)
{
    const float left = quad[0].x, top = quad[0].y, right = left + crop->width, bottom = top + crop->height;
    const ocrprep_point whole[4] = {{floorf(left), floorf(top)}, {right, top}, {right, bottom}, {left, bottom}};
    for (int i = 0; i < 4; i++)
        if (quad[i].x != whole[i].x || quad[i].y != whole[i].y)
            return false;
    if (left < corner.x || top < corner.y || right - corner.x > source.width || bottom - corner.y > source.height)
        return false;
    source = view_part(source, (int)(left - corner.x), (int)(top - corner.y), crop->width, crop->height);
    for (int y = 0; y < crop->height; y++)
        memcpy(image_row(crop, y), view_row(source, y), (size_t)crop->width * crop->channels);
    return true;
}

/* `origin` is where the centre of the source's first pixel lies among the region's coordinates. */
static void cut_quad(ocrprep_view source, ocrprep_point origin, double centre, const ocrprep_region *region,
                     ocrprep_image *crop)
{
    ocrprep_point quad[4];
    clockwise_corners(region, quad);
    if (copy_if_whole(source, (ocrprep_point){origin.x - (float)centre, origin.y - (float)centre}, quad, crop))
        return;
    homography to_page, to_centres = homography_shift(centre, centre),
                        to_source = homography_shift(-origin.x, -origin.y);
    if (polygon_area(quad, 4) == 0 || !homography_from_rectangle(crop->width, crop->height, quad, &to_page))
        to_page = (homography){{0, 0, quad[0].x, 0, 0, quad[0].y, 0, 0, 1}};
    to_page = homography_then(&to_centres, &to_page);
    to_source = homography_then(&to_page, &to_source);
    warp(raster_of_view(source), &to_source, &sampling, raster_of_image(crop), 0);
}

static ocrprep_status cut(const crop_settings *settings, ocrprep_view page, const ocrprep_region *region,
                          ocrprep_image *crop, ocrprep_error *error)
{
    float centre = settings->cut == CUT_EXACT ? 0.5F : 0;
    ocrprep_point origin = {centre, centre};
    masked_part masked = {0};
    const polygon *mask = region->mask.count ? &region->mask : &region->outline;
    if (settings->mask && mask->count >= 3) {
        TRY(mask_outside(page, region, mask, &masked, error));
        page = ocrprep_image_view(masked.pixels);
        origin = (ocrprep_point){centre + masked.left, centre + masked.top};
    }
    ocrprep_status status = OCRPREP_OK;
    if (straightens(settings, region))
        status = band_cut(page, origin, &region->outline, &sampling, crop, error);
    else
        cut_quad(page, origin, centre, region, crop);
    ocrprep_image_free(masked.pixels);
    return status;
}

/* Frees *crop and puts *made there. */
static ocrprep_status replace(ocrprep_image **crop, ocrprep_image *const *made, ocrprep_status status)
{
    if (status == OCRPREP_OK) {
        ocrprep_image_free(*crop);
        *crop = *made;
    }
    return status;
}

static ocrprep_status finish(const crop_settings *settings, ocrprep_view page, int quarters, ocrprep_image **crop,
                             ocrprep_error *error)
{
    ocrprep_image *made = NULL;
    if (quarters != 0)
        TRY(replace(crop, &made, image_turn(ocrprep_image_view(*crop), quarters, &made, error)));
    ocrprep_view own = ocrprep_image_view(*crop);
    if (settings->height == 0 || settings->height == own.height)
        return OCRPREP_OK;
    crop_size size = {fmax(1, round((double)own.width * settings->height / own.height)), settings->height};
    TRY(crop_check_size(page, size, error));
    image_filter filter = settings->height < own.height ? FILTER_AREA : FILTER_CUBIC;
    return replace(crop, &made, image_resize(own, (int)size.width, settings->height, filter, &made, error));
}

/* Leaves no crop after a failure. */
static ocrprep_status settle(ocrprep_image **crop, ocrprep_status status)
{
    if (status != OCRPREP_OK) {
        ocrprep_image_free(*crop);
        *crop = NULL;
    }
    return status;
}

ocrprep_status crop_region_at(const crop_settings *settings, ocrprep_view page, const ocrprep_region *region,
                              crop_size size, ocrprep_image **crop, ocrprep_error *error)
{
    *crop = NULL;
    TRY(view_check(page, error));
    TRY(check_shape(settings, page, region, error));
    TRY(crop_check_size(page, size, error));
    TRY(ocrprep_image_new((int)size.width, (int)size.height, page.channels, crop, error));
    ocrprep_status status = cut(settings, page, region, *crop, error);
    ocrprep_image *grey = NULL;
    if (status == OCRPREP_OK && settings->grey && page.channels != 1)
        status = replace(crop, &grey, image_with_channels(ocrprep_image_view(*crop), 1, &grey, error));
    return settle(crop, status);
}

ocrprep_status crop_region(const crop_settings *settings, ocrprep_view page, const ocrprep_region *region,
                           ocrprep_image **crop, ocrprep_error *error)
{
    TRY(crop_region_at(settings, page, region, crop_cut_size(settings, region), crop, error));
    int quarters = (region->flags & REGION_UPSIDE_DOWN ? 2 : 0) - crop_is_turned(settings, region);
    return settle(crop, finish(settings, page, quarters, crop, error));
}

/* `at` is in shares of the crop's width and height, as it was cut. */
static ocrprep_point point_on_page(const crop_settings *settings, const ocrprep_region *region, ocrprep_point at)
{
    if (straightens(settings, region))
        return band_point(&region->outline, at);
    ocrprep_point quad[4];
    clockwise_corners(region, quad);
    homography to_page;
    if (!homography_from_rectangle(1, 1, quad, &to_page))
        return quad[0];
    const double *m = to_page.m, depth = m[6] * at.x + m[7] * at.y + m[8];
    if (!(depth > 0)) /* only a peer cuts a quad that is not convex */
        return quad[0];
    return (ocrprep_point){(float)((m[0] * at.x + m[1] * at.y + m[2]) / depth),
                           (float)((m[3] * at.x + m[4] * at.y + m[5]) / depth)};
}

void crop_locate(const crop_settings *settings, const ocrprep_region *region, int quarters, float from, float to,
                 ocrprep_point corners[4])
{
    int turns = (quarters % 4 + 4) % 4;
    bool backwards = turns == 1 || turns == 2;
    float first = backwards ? 1 - to : from, last = backwards ? 1 - from : to;
    const ocrprep_point along_x[] = {{first, 0}, {last, 0}, {last, 1}, {first, 1}};
    const ocrprep_point along_y[] = {{0, first}, {1, first}, {1, last}, {0, last}};
    for (int i = 0; i < 4; i++)
        corners[i] = point_on_page(settings, region, turns % 2 ? along_y[i] : along_x[i]);
}
