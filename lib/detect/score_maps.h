/* What a detector returns. */
#ifndef DETECT_SCORE_MAPS_H
#define DETECT_SCORE_MAPS_H

#include "geometry/spans.h"
#include "ocrprep/stages.h"

#define LOGIT_STEPS 16     /* of a stored logit, in one unit */
#define DIRECTION_STEPS 64 /* likewise */
#define DIRECTION_SHRINK 4 /* map pixels to the side of one direction sample */

/* Exactly one of the two pointers is set. Rows have no padding. */
typedef struct score_plane {
    int width, height;
    float *probabilities;
    int8_t *logits; /* the built-in detector's, at a quarter of the memory */
} score_plane;

/* From a map's coordinates to the page's: x * x_scale + x_offset. */
typedef struct page_mapping {
    double x_scale, y_scale, x_offset, y_offset;
    int page_width, page_height;
} page_mapping;

struct ocrprep_maps {
    score_plane text;  /* at the level that was asked for */
    score_plane other; /* the built-in detector's other level; else all zero */
    int8_t *direction; /* (x, y) along the text, for each square of DIRECTION_SHRINK; or NULL */
    int direction_width;
    bool direction_doubled; /* (x, y) is of twice the angle */
    page_mapping to_page;
};

/* The same planes, borrowed, with the two levels changing places. */
static inline ocrprep_maps maps_swapped(const ocrprep_maps *maps)
{
    ocrprep_maps swapped = *maps;
    swapped.text = maps->other;
    swapped.other = maps->text;
    return swapped;
}

/* A row as 0 or 1: whether each probability is above `threshold`. */
void score_plane_mask_row(const score_plane *plane, int y, double threshold, uint8_t *mask);
/* Adds those pixels, of every row, to an empty list. */
ocrprep_status score_plane_spans(const score_plane *plane, double threshold, span_list *mask, ocrprep_error *error);
/* The probabilities of `count` pixels from (x, y) on, which must lie in the plane. */
void score_plane_read(const score_plane *plane, int x, int y, int count, float *probabilities);
/* The mean probability of these pixels, which must lie in the plane; 0 if there are none. */
double score_plane_mean(const score_plane *plane, const span_list *pixels);
/* float32 [height, width]: the part of `maps->text` that lies on the page, without any frame or padding. */
ocrprep_status maps_page_scores(const ocrprep_maps *maps, ocrprep_tensor **scores, ocrprep_error *error);

#endif
