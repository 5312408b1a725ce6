/* From a labelled shape of any number of points, in any order, to four corners that can be cut. */
#ifndef LABELS_SHAPES_SHAPE_H
#define LABELS_SHAPES_SHAPE_H

#include "core/page.h"

typedef enum top_left_rule {
    TOP_LEFT_FIRST,    /* the first point */
    TOP_LEFT_SIDEWAYS, /* the first point, unless the text would then run along a short side */
    TOP_LEFT_HINTED,   /* as the region's baseline or angle says, or else upright */
    TOP_LEFT_UPRIGHT,  /* whatever leaves the text most nearly upright */
} top_left_rule;

/* Sets the region's `points` from its `outline`, which is emptied if it is just those corners, and else made clockwise.
 * *fault is NULL, or why the shape cannot be cut; the corners are then only good for showing where it is. */
ocrprep_status shape_find_corners(ocrprep_region *region, top_left_rule rule, const char **fault, ocrprep_error *error);
/* The same for a region that has its `points`, which change only if they must. */
ocrprep_status shape_check_corners(ocrprep_region *region, top_left_rule rule, const char **fault,
                                   ocrprep_error *error);
/* Puts the corners of the region's words in the order of its own. */
void shape_align_words(ocrprep_region *region);

#endif
