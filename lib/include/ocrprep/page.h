/* The record of one page: its text regions, found or labelled. */
#ifndef OCRPREP_PAGE_H
#define OCRPREP_PAGE_H

#include "image.h"

typedef struct ocrprep_page ocrprep_page;
/* Belongs to its page, and is valid until the page changes. */
typedef struct ocrprep_region ocrprep_region;

/* An empty record. `source` names the file, and may be NULL; `number` counts from 1. */
OCRPREP_API ocrprep_status ocrprep_page_new(const char *source, int number, ocrprep_page **page, ocrprep_error *error);
OCRPREP_API void ocrprep_page_free(ocrprep_page *page);

OCRPREP_API const char *ocrprep_page_source(const ocrprep_page *page);
OCRPREP_API int ocrprep_page_number(const ocrprep_page *page);
/* In pixels, as displayed; 0 if unknown. */
OCRPREP_API int ocrprep_page_width(const ocrprep_page *page);
OCRPREP_API int ocrprep_page_height(const ocrprep_page *page);
/* Why the page failed, or NULL. */
OCRPREP_API const char *ocrprep_page_error(const ocrprep_page *page);
/* These two count from 0, and return NULL past the last. */
OCRPREP_API const char *ocrprep_page_warning(const ocrprep_page *page, size_t index);
OCRPREP_API const ocrprep_region *ocrprep_page_region(const ocrprep_page *page, size_t index);
OCRPREP_API size_t ocrprep_page_region_count(const ocrprep_page *page);

/* Adds a region with these corners, in the order and frame of ocrprep_region_points(). */
OCRPREP_API ocrprep_status ocrprep_page_add(ocrprep_page *page, const ocrprep_point corners[4], ocrprep_error *error);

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
/* The pixels that ocrprep_crop() cut, which belong to the page; NULL if it has not. */
OCRPREP_API const ocrprep_image *ocrprep_region_image(const ocrprep_region *region);

#endif
