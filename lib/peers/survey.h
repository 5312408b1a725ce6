/* A peer's detector gives only a map of where text is: it does not know what scale would have suited the text, nor
 * which way the text runs. Unless a pipeline settles those, the built-in detector surveys the page first. It takes a
 * small part of such a model's time. The boxes remain the model's own. */
#ifndef PEERS_SURVEY_H
#define PEERS_SURVEY_H

#include "core/page.h"

#define MOST_SCALES 2

/* `survey` has the built-in detector's regions. Gives the scales at which the model is to see the page, rising from
 * `least`. */
ocrprep_status survey_scales(const ocrprep_page *survey, double least, double scales[MOST_SCALES], size_t *count,
                             ocrprep_error *error);

/* The page's first `coarse_count` regions were found at the first scale, and the rest at the second, `fine`. Keeps the
 * former for text that was too large at that, and the latter for all other text. */
void merge_scales(ocrprep_page *page, size_t coarse_count, double fine);

/* Starts each region's corners along its text, which may still be upside down, or flags it as vertical. */
void survey_set_axes(const ocrprep_page *survey, ocrprep_page *page);

#endif
