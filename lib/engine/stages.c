/* The public functions that find text. Each hands over to our chain or to the peers'. */
#include "ocrprep/stages.h"

#include <math.h>
#include <stdlib.h>

#include "detect/clip.h"
#include "detect/contours.h"
#include "detect/detect.h"
#include "detect/dilate.h"
#include "detect/order.h"
#include "detect/scales/search.h"
#include "detect/supplied_map.h"
#include "detect/upright.h"
#include "engine/detection.h"
#include "engine/trace.h"
#include "peers/chain.h"
#include "peers/clip.h"
#include "peers/dilate.h"
#include "peers/order.h"

/* A pipeline limits the long side, which leaves a long page too narrow for its text. At a limit of 960, A4 keeps 679
 * pixels of its short side and a phone's screen 432, and neither falls to a tenth at 600 dpi or 50 megapixels. */
#define NARROW_PIXELS 400
#define SHRUNK_SCALE 0.5
#define TINY_SCALE 0.1

/* Only one of the two is used. */
struct ocrprep_search {
    const ocrprep_engine *engine;
    scale_search own;
    peer_search peer;
};

static ocrprep_status check_page(ocrprep_view image, ocrprep_error *error)
{
    TRY(view_check(image, error));
    if (image.channels != 1 && image.channels != 3)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a page has 1 or 3 channels, not %d", image.channels);
    return OCRPREP_OK;
}

/* A score map that was made elsewhere covers the page itself, so no steps prepare that. */
static peer_profile peer_of(const ocrprep_engine *engine, const text_finder *finder)
{
    return (peer_profile){&engine->settings->shape, finder->detector.prehandle ? engine->pipeline : NULL,
                          finder->detector.sets_own_scale ? NULL : engine->surveyor};
}

static ocrprep_status warn_if_shrunk(const text_detector *detector, ocrprep_page *page, ocrprep_error *error)
{
    bool is_narrow = page->scale < SHRUNK_SCALE && page->scale * (float)MIN(page->width, page->height) < NARROW_PIXELS;
    if (!detector->prehandle || !detector->sets_own_scale || !(is_narrow || page->scale < TINY_SCALE))
        return OCRPREP_OK;
    return page_warn(page, error,
                     "the pipeline shrank the page to %.0f%% of its size, so text may be lost (cut it into shorter "
                     "pieces, or leave out --pipeline: the scale then suits the text)",
                     100.0 * page->scale);
}

static ocrprep_status order_if_like_peer(const ocrprep_engine *engine, const text_finder *finder, ocrprep_page *page,
                                         ocrprep_error *error)
{
    region_order rule = engine->settings->search.order;
    if (rule != ORDER_PADDLEOCR && rule != ORDER_RAPIDOCR)
        return OCRPREP_OK;
    return order_like_peer(rule, peer_of(engine, finder).steps, page, error);
}

static ocrprep_status detect_with(const ocrprep_engine *engine, text_finder finder, ocrprep_view image,
                                  ocrprep_page *page, ocrprep_error *error)
{
    TRY(check_page(image, error));
    finder.profile = engine->profile;
    const char *trace = engine->settings->search.trace;
    ocrprep_status status = trace ? trace_open(trace, page, image, &finder.trace, error) : OCRPREP_OK;
    if (status == OCRPREP_OK)
        status = uses_peer_chain(engine) ? detect_like_peer(&finder, peer_of(engine, &finder), image, page, error)
                                         : detect_text(&finder, image, page, error);
    if (status == OCRPREP_OK)
        status = order_if_like_peer(engine, &finder, page, error);
    if (status == OCRPREP_OK && trace)
        status = trace_finish(&finder.trace, error);
    trace_free(&finder.trace);
    TRY(status);
    return warn_if_shrunk(&finder.detector, page, error);
}

ocrprep_status ocrprep_detect(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                              ocrprep_error *error)
{
    return detect_with(engine, *engine->finder, image, page, error);
}

ocrprep_status ocrprep_detect_in_map(const ocrprep_engine *engine, ocrprep_view image, const ocrprep_tensor *scores,
                                     ocrprep_page *page, ocrprep_error *error)
{
    text_finder finder = *engine->finder;
    finder.detector = supplied_map_detector(scores);
    finder.options.skipped_passes = ALL_PASSES;
    return detect_with(engine, finder, image, page, error);
}

ocrprep_status ocrprep_score_map(const ocrprep_engine *engine, ocrprep_view image, ocrprep_tensor **scores,
                                 ocrprep_error *error)
{
    *scores = NULL;
    TRY(check_page(image, error));
    const text_finder *finder = engine->finder;
    const ocrprep_page nameless = {.number = 1};
    prepared_page prepared;
    TRY(prepare_page(uses_peer_chain(engine) ? peer_of(engine, finder).steps : NULL, engine->pool, image, &prepared,
                     error));
    ocrprep_look look = first_look(&finder->options, &finder->detector, prepared.view, &nameless);
    stopwatch watch = stopwatch_start(NULL);
    ocrprep_maps *maps;
    ocrprep_status status = finder_maps(finder, &look, &watch, &maps, error);
    if (status == OCRPREP_OK) {
        maps->to_page = mapping_past_preparation(&prepared, image, maps->to_page);
        status = maps_page_scores(maps, scores, error);
    }
    ocrprep_image_free(prepared.pixels);
    ocrprep_maps_free(maps);
    return status;
}

ocrprep_status ocrprep_search_new(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                  ocrprep_search **search, ocrprep_error *error)
{
    *search = NULL;
    TRY(check_page(image, error));
    ocrprep_search *made = malloc(sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    *made = (ocrprep_search){engine};
    const text_finder *finder = engine->finder;
    ocrprep_status status =
        uses_peer_chain(engine)
            ? peer_search_start(&made->peer, finder, peer_of(engine, finder), image, page, error)
            : search_start(&made->own, &finder->options, &finder->detector, finder->pool, image, page, error);
    if (status == OCRPREP_OK)
        *search = made;
    else
        ocrprep_search_free(made);
    return status;
}

const ocrprep_look *ocrprep_search_next(ocrprep_search *search)
{
    return uses_peer_chain(search->engine) ? peer_search_next(&search->peer) : search_next(&search->own);
}

ocrprep_status ocrprep_search_add(ocrprep_search *search, const ocrprep_polygons *polygons, ocrprep_error *error)
{
    if (search->own.taken == 0 && search->peer.taken == 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "no look has been taken yet");
    return uses_peer_chain(search->engine) ? peer_search_add(&search->peer, polygons, error)
                                           : search_add(&search->own, polygons, error);
}

ocrprep_status ocrprep_search_finish(ocrprep_search *search, ocrprep_error *error)
{
    const ocrprep_engine *engine = search->engine;
    ocrprep_page *page = uses_peer_chain(engine) ? search->peer.page : search->own.page;
    if (uses_peer_chain(engine))
        peer_search_finish(&search->peer);
    else
        TRY(refine_to_regions(engine->finder, search->own.look.page, &search->own.found, page, error));
    return warn_if_shrunk(&engine->finder->detector, page, error);
}

void ocrprep_search_free(ocrprep_search *search)
{
    if (!search)
        return;
    search_free(&search->own);
    peer_search_free(&search->peer);
    free(search);
}

ocrprep_status ocrprep_detection_prehandle(const ocrprep_engine *engine, const ocrprep_look *look,
                                           ocrprep_input **input, ocrprep_error *error)
{
    return detector_prehandle(&engine->finder->detector, look, engine->pool, input, error);
}

ocrprep_status ocrprep_run_detector(const ocrprep_engine *engine, const ocrprep_input *input, ocrprep_maps **maps,
                                    ocrprep_error *error)
{
    return detector_run(&engine->finder->detector, input, engine->finder->options.level, engine->pool, maps, error);
}

ocrprep_status ocrprep_find_contours(const ocrprep_engine *engine, const ocrprep_maps *maps,
                                     ocrprep_polygons **polygons, ocrprep_error *error)
{
    return find_contours(&engine->finder->options.contours, &maps->text, polygons, error);
}

ocrprep_status ocrprep_dilate_polygons(const ocrprep_engine *engine, const ocrprep_maps *maps,
                                       ocrprep_polygons *polygons, ocrprep_error *error)
{
    return uses_peer_chain(engine) ? dilate_like_peer(&engine->settings->shape, &maps->text, polygons, error)
                                   : dilate_to_boxes(&engine->finder->options, maps, polygons, error);
}

ocrprep_status ocrprep_resize_and_clip(const ocrprep_engine *engine, const ocrprep_maps *maps,
                                       ocrprep_polygons *polygons, ocrprep_error *error)
{
    (void)error;
    if (uses_peer_chain(engine))
        clip_like_peer(&engine->settings->shape, maps, polygons);
    else
        clip_to_page(maps, polygons);
    return OCRPREP_OK;
}

ocrprep_status ocrprep_turn_upright(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                    ocrprep_error *error)
{
    TRY(view_check(image, error));
    return turn_upright(engine->finder, image, page, error);
}

ocrprep_status ocrprep_order_regions(const ocrprep_engine *engine, ocrprep_page *page, ocrprep_error *error)
{
    TRY(order_regions(engine->finder->options.order, page, error));
    return order_if_like_peer(engine, engine->finder, page, error);
}
