/* The peers' way from a page to regions: each shape becomes a region as it is. The detector runs once, or with a
 * survey at up to two scales. */
#ifndef PEERS_CHAIN_H
#define PEERS_CHAIN_H

#include "detect/finder.h"
#include "detect/polygons.h"
#include "peers/prepared_page.h"
#include "peers/survey.h"

typedef struct peer_profile {
    const shape_settings *shape;
    const ocrprep_pipeline *steps; /* that may prepare the page; or NULL */
    const text_finder *surveyor;   /* see survey.h; or NULL */
} peer_profile;

ocrprep_status detect_like_peer(const text_finder *finder, peer_profile peer, ocrprep_view image, ocrprep_page *page,
                                ocrprep_error *error);

/* The parts of that, for the public stages. They match those of detect/scales/search.h. */
typedef struct peer_search {
    peer_profile peer;
    ocrprep_page *page;
    prepared_page prepared;
    ocrprep_look look;
    ocrprep_page *survey;
    double scales[MOST_SCALES];
    size_t scale_count, taken; /* looks that are planned, and that were handed out */
    size_t coarse_count;       /* regions from the look before the latest */
} peer_search;

/* The search needs peer_search_free() even if this fails. */
ocrprep_status peer_search_start(peer_search *search, const text_finder *finder, peer_profile peer, ocrprep_view image,
                                 ocrprep_page *page, ocrprep_error *error);
const ocrprep_look *peer_search_next(peer_search *search);
ocrprep_status peer_search_add(peer_search *search, const ocrprep_polygons *polygons, ocrprep_error *error);
void peer_search_finish(peer_search *search);
void peer_search_free(peer_search *search);

#endif
