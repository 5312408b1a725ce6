/* How a score map becomes boxes. */
#ifndef SETTINGS_SHAPE_H
#define SETTINGS_SHAPE_H

#include "detect/choices.h"
#include "settings/table.h"

typedef enum shape_fit { FIT_KERNEL, FIT_CONTOUR, FIT_MIN_AREA, FIT_POLYGON, FIT_DOCTR, FIT_DOCTR_ROTATED } shape_fit;
typedef enum score_mode { SCORE_FAST, SCORE_SLOW } score_mode;
typedef enum clip_rule { CLIP_KEEP, CLIP_EDGE, CLIP_CLAMP, CLIP_PADDLEOCR, CLIP_PADDLEX, CLIP_RAPIDOCR } clip_rule;

typedef struct shape_settings {
    contour_options contours;
    shape_fit fit;
    double min_score;
    score_mode score_mode;
    int min_thickness, min_area;
    double expand;
    double margin;
    clip_rule clip;
} shape_settings;

/* Whether the fit gives outlines of any number of points, rather than four corners. */
static inline bool fit_gives_outlines(shape_fit fit)
{
    return fit == FIT_CONTOUR || fit == FIT_POLYGON;
}

extern const setting_group shape_group;

#endif
