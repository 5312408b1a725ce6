#include "peers/chain.h"

#include <math.h>
#include <string.h>

#include "detect/contours.h"
#include "detect/detect.h"
#include "detect/order.h"
#include "detect/scales/search.h"
#include "detect/upright.h"
#include "peers/clip.h"
#include "peers/dilate.h"

ocrprep_status peer_search_start(peer_search *search, const text_finder *finder, peer_profile peer, ocrprep_view image,
                                 ocrprep_page *page, ocrprep_error *error)
{
    *search = (peer_search){peer, page};
    page->width = image.width;
    page->height = image.height;
    TRY(prepare_page(peer.steps, finder->pool, image, &search->prepared, error));
    search->look = first_look(&finder->options, &finder->detector, search->prepared.view, page);
    search->scales[0] = search->look.scale;
    search->scale_count = 1;
    if (!peer.surveyor)
        return OCRPREP_OK;
    TRY(ocrprep_page_new("", 1, &search->survey, error));
    TRY(detect_text(peer.surveyor, image, search->survey, error));
    if (finder->options.scale > 0)
        return OCRPREP_OK;
    return survey_scales(search->survey, search->look.scale, search->scales, &search->scale_count, error);
}

const ocrprep_look *peer_search_next(peer_search *search)
{
    if (search->taken == search->scale_count)
        return NULL;
    search->look.scale = search->scales[search->taken++];
    search->coarse_count = search->page->regions.count;
    return &search->look;
}

static void move_points(ocrprep_point *points, size_t count, ocrprep_point shift)
{
    for (size_t i = 0; i < count; i++)
        points[i] = (ocrprep_point){points[i].x + shift.x, points[i].y + shift.y};
}

static ocrprep_status add_regions(shape_fit fit, const ocrprep_polygons *polygons, ocrprep_point shift,
                                  ocrprep_page *page, ocrprep_error *error)
{
    for (const text_shape *shape = polygons->items; shape < polygons->items + polygons->count; shape++) {
        ocrprep_region *region = page_add_region(page);
        if (!region)
            return FAIL_MEMORY(error);
        region->score = shape->text.score;
        if (fit_gives_outlines(fit) || shape->outline.count != 4) {
            TRY(contour_corners(&shape->outline, region->points, error));
            TRY(polygon_set(&region->outline, shape->outline.items, shape->outline.count, error));
        } else {
            memcpy(region->points, shape->outline.items, sizeof region->points);
        }
        move_points(region->points, 4, shift);
        move_points(region->outline.items, region->outline.count, shift);
        region_round(region);
    }
    return OCRPREP_OK;
}

ocrprep_status peer_search_add(peer_search *search, const ocrprep_polygons *polygons, ocrprep_error *error)
{
    const double *to_page = search->prepared.to_page.m;
    if (search->look.scale > 0)
        search->page->scale = search->look.scale;
    else if (polygons->x_step > 0)
        search->page->scale = 1 / fmax(polygons->x_step * to_page[0], polygons->y_step * to_page[4]);
    TRY(polygons_pass_warnings(polygons, search->page, error));
    /* The peers take a pixel's index for its place, so their boxes lie half a pixel of the map too high and too far
     * left, and cut descenders. Only a peer's own profile keeps that. docTR's level boxes are right as they are. */
    shape_fit fit = search->peer.shape->fit;
    double half = search->survey && fit != FIT_DOCTR ? 0.5 : 0;
    return add_regions(fit, polygons,
                       (ocrprep_point){(float)(half * polygons->x_step), (float)(half * polygons->y_step)},
                       search->page, error);
}

void peer_search_finish(peer_search *search)
{
    if (search->taken > 1)
        merge_scales(search->page, search->coarse_count, search->look.scale);
    if (search->survey)
        survey_set_axes(search->survey, search->page);
    prepared_regions_to_page(&search->prepared, search->peer.shape->clip, search->page);
}

void peer_search_free(peer_search *search)
{
    ocrprep_image_free(search->prepared.pixels);
    ocrprep_page_free(search->survey);
}

static ocrprep_status find_shapes(const text_finder *finder, const ocrprep_look *look, peer_search *search,
                                  stopwatch *watch, ocrprep_error *error)
{
    ocrprep_maps *maps;
    ocrprep_polygons *shapes = NULL;
    ocrprep_status status = finder_maps(finder, look, watch, &maps, error);
    if (status == OCRPREP_OK)
        status = find_contours(&finder->options.contours, &maps->text, &shapes, error);
    if (status == OCRPREP_OK)
        status = lap(watch, STAGE_BOXES, dilate_like_peer(search->peer.shape, &maps->text, shapes, error));
    if (status == OCRPREP_OK)
        clip_like_peer(search->peer.shape, maps, shapes);
    ocrprep_maps_free(maps);
    if (status == OCRPREP_OK)
        status = lap(watch, STAGE_JOIN, peer_search_add(search, shapes, error));
    ocrprep_polygons_free(shapes);
    return status;
}

ocrprep_status detect_like_peer(const text_finder *finder, peer_profile peer, ocrprep_view image, ocrprep_page *page,
                                ocrprep_error *error)
{
    stopwatch watch = stopwatch_start(finder->profile);
    peer_search search;
    ocrprep_status status = peer_search_start(&search, finder, peer, image, page, error);
    for (const ocrprep_look *look; status == OCRPREP_OK && (look = peer_search_next(&search));)
        status = find_shapes(finder, look, &search, &watch, error);
    if (status == OCRPREP_OK)
        peer_search_finish(&search);
    peer_search_free(&search);
    TRY(status);
    TRY(lap(&watch, STAGE_UPRIGHT, turn_upright(finder, image, page, error)));
    return lap(&watch, STAGE_ORDER, order_regions(finder->options.order, page, error));
}
