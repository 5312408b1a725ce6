/* The record of one page: its text regions, found or labelled. */
#ifndef OCRPREP_PAGE_H
#define OCRPREP_PAGE_H

#include "image.h"

typedef struct ocrprep_page ocrprep_page;
/* Belongs to its page, and is valid until the page changes. */
typedef struct ocrprep_region ocrprep_region;

/* A region's flags. */
enum {
    OCRPREP_REGION_CURVED = 1,       /* its outline is a band: n points along the top, then n back along the bottom */
    OCRPREP_REGION_VERTICAL = 2,     /* upright characters, from top to bottom */
    OCRPREP_REGION_UNDECIDED = 4,    /* which way is up is a guess */
    OCRPREP_REGION_TURNED = 8,       /* the crop was turned after it was cut from the corners */
    OCRPREP_REGION_UPSIDE_DOWN = 16, /* likewise by half a turn, in a peer's profile, which leaves the corners alone */
    /* A PDF sets part of its text above or below the baseline, which the plain text does not show. */
    OCRPREP_REGION_RAISED_OR_LOWERED = 32
};

/* An empty record. `source` names the file, and may be NULL; `number` counts from 1. */
OCRPREP_API ocrprep_status ocrprep_page_new(const char *source, int number, ocrprep_page **page, ocrprep_error *error);
OCRPREP_API void ocrprep_page_free(ocrprep_page *page);

OCRPREP_API const char *ocrprep_page_source(const ocrprep_page *page);
OCRPREP_API int ocrprep_page_number(const ocrprep_page *page);
/* In pixels, as displayed; 0 if unknown. */
OCRPREP_API int ocrprep_page_width(const ocrprep_page *page);
OCRPREP_API int ocrprep_page_height(const ocrprep_page *page);
/* The largest scale at which the detector saw the whole page; NaN if unknown. */
OCRPREP_API float ocrprep_page_scale(const ocrprep_page *page);
OCRPREP_API bool ocrprep_page_is_right_to_left(const ocrprep_page *page);
/* How many boxes were left out for a low score. With the setting "keep-rejected" they are regions instead. */
OCRPREP_API int ocrprep_page_low_scores(const ocrprep_page *page);
/* The file that the source is a page image of, and the part of a data set that the page is in. Each may be NULL. */
OCRPREP_API const char *ocrprep_page_document(const ocrprep_page *page);
OCRPREP_API const char *ocrprep_page_split(const ocrprep_page *page);
/* Why the page failed, or NULL. */
OCRPREP_API const char *ocrprep_page_error(const ocrprep_page *page);
/* These two count from 0, and return NULL past the last. */
OCRPREP_API const char *ocrprep_page_warning(const ocrprep_page *page, size_t index);
OCRPREP_API const ocrprep_region *ocrprep_page_region(const ocrprep_page *page, size_t index);
OCRPREP_API size_t ocrprep_page_region_count(const ocrprep_page *page);

/* All regions at once, as the getters below give them one by one. Each array may be NULL, or has room for an entry for
 * each region: four in `corners`. `kept` is false for a skipped region. Returns the number of regions. */
OCRPREP_API size_t ocrprep_page_boxes(const ocrprep_page *page, ocrprep_point *corners, float *scores, float *angles,
                                      unsigned *flags, bool *kept);

/* Adds a region with these corners, in the order and frame of ocrprep_region_points(). */
OCRPREP_API ocrprep_status ocrprep_page_add(ocrprep_page *page, const ocrprep_point corners[4], ocrprep_error *error);

/* For corners from elsewhere, which could give a mirrored or twisted crop. If they do not run clockwise round a convex
 * shape, puts them in that order, starting at the top left. */
OCRPREP_API void ocrprep_order_corners(ocrprep_point corners[4]);

/* Four corners, clockwise from the text's own top left; (0, 0) is the displayed page's outer corner. */
OCRPREP_API const ocrprep_point *ocrprep_region_points(const ocrprep_region *region);
/* The record's `polygon`, such as the band around curved text; or else the four corners. */
OCRPREP_API const ocrprep_point *ocrprep_region_outline(const ocrprep_region *region, size_t *count);
/* 0 to 1, or NaN if unknown. */
OCRPREP_API float ocrprep_region_score(const ocrprep_region *region);
/* The text, the crop's name, and why the region was left out. Each is NULL where there is none. */
OCRPREP_API const char *ocrprep_region_text(const ocrprep_region *region);
OCRPREP_API const char *ocrprep_region_crop(const ocrprep_region *region);
OCRPREP_API const char *ocrprep_region_skipped(const ocrprep_region *region);
/* The region's paragraph, column or table, and its row there. Both count from 1 in reading order; 0 if unknown. */
OCRPREP_API int ocrprep_region_block(const ocrprep_region *region);
OCRPREP_API int ocrprep_region_row(const ocrprep_region *region);
/* The words of a line that was read, from index 0 until it returns NULL. `corners` and `score` may be NULL. */
OCRPREP_API const char *ocrprep_region_word(const ocrprep_region *region, size_t index, ocrprep_point corners[4],
                                            float *score);
/* The pass that rejected a skipped region; see the setting "keep-rejected". NULL for any other. */
OCRPREP_API const char *ocrprep_region_dropped_by(const ocrprep_region *region);
/* In degrees, clockwise; NaN if unknown. */
OCRPREP_API float ocrprep_region_angle(const ocrprep_region *region);
/* A sum of OCRPREP_REGION_ flags. */
OCRPREP_API unsigned ocrprep_region_flags(const ocrprep_region *region);
/* A recogniser's confidence from 0 to 1, or NaN; and the number of its language, or -1. */
OCRPREP_API float ocrprep_region_text_score(const ocrprep_region *region);
OCRPREP_API int ocrprep_region_language(const ocrprep_region *region);
/* Where the text came from, why the region was given none, and a label's class. Each is NULL where there is none. */
OCRPREP_API const char *ocrprep_region_text_origin(const ocrprep_region *region);
OCRPREP_API const char *ocrprep_region_doubt(const ocrprep_region *region);
OCRPREP_API const char *ocrprep_region_type(const ocrprep_region *region);
/* Whether labels mark it as text that is neither to be learnt nor scored. */
OCRPREP_API bool ocrprep_region_is_ignored(const ocrprep_region *region);
/* The line on which its letters stand, and the outline that the setting "mask" keeps. NULL and 0 where it has none. */
OCRPREP_API const ocrprep_point *ocrprep_region_baseline(const ocrprep_region *region, size_t *count);
OCRPREP_API const ocrprep_point *ocrprep_region_mask(const ocrprep_region *region, size_t *count);
/* The four corners of a jittered copy, or NULL past the last. *crop, unless `crop` is NULL, gets its crop's name. */
OCRPREP_API const ocrprep_point *ocrprep_region_copy(const ocrprep_region *region, size_t index, const char **crop);
/* The pixels that ocrprep_crop() cut, which belong to the page; NULL if it has not. */
OCRPREP_API const ocrprep_image *ocrprep_region_image(const ocrprep_region *region);

#endif
