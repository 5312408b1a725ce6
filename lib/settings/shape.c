#include "settings/shape.h"

#include "core/memory.h"

#include <limits.h>

#define AT(field) .offset = offsetof(shape_settings, field)

static const char *const mask_changes[] = {"none", "dilate", "open", NULL};
static const char *const fits[] = {"kernel", "contour", "min-area", "polygon", "doctr", "doctr-rotated", NULL};
static const char *const score_modes[] = {"fast", "slow", NULL};
static const char *const clip_rules[] = {"keep", "edge", "clamp", "paddleocr", "paddlex", "rapidocr", NULL};

static const setting rows[] = {
    {{"threshold", "P", "0.45", "the probability above which a pixel counts as text"},
     SETTING_REAL,
     AT(contours.threshold),
     0,
     1},
    {{"morphology", "KIND", "none", "dilate the text pixels by 2 x 2, or open them by 3 x 3", mask_changes},
     SETTING_CHOICE,
     AT(contours.morphology)},
    {{"holes", NULL, NULL, "also take the borders of holes, and what lies in them, as contours"},
     SETTING_SWITCH,
     AT(contours.holes)},
    {{"max-candidates", "N", "0", "keep only the N lowest contours of a page, with a warning; 0 keeps all"},
     SETTING_INTEGER,
     AT(contours.max_candidates),
     0,
     INT_MAX},
    {{"fit", "SHAPE", "kernel", "what a contour becomes: a box along its text, or a peer's shape", fits},
     SETTING_CHOICE,
     AT(fit)},
    {{"min-score", "P", "0.75", "the least score of a box"}, SETTING_REAL, AT(min_score), 0, 1},
    {{"score-mode", "MODE", "fast", "with --fit min-area, score the rectangle (fast) or the contour (slow)",
      score_modes},
     SETTING_CHOICE,
     AT(score_mode)},
    {{"min-thickness", "PIXELS", "3", "with a peer's --fit, the least thickness of a contour in the score map"},
     SETTING_INTEGER,
     AT(min_thickness),
     0,
     INT_MAX},
    {{"min-area", "PIXELS", "0", "with a peer's --fit, the least area of a contour in the score map"},
     SETTING_INTEGER,
     AT(min_area),
     0,
     INT_MAX},
    {{"expand", "RATIO", "1.5", "grow each shape by its area x RATIO / its perimeter"},
     SETTING_REAL,
     AT(expand),
     0,
     100},
    {{"margin", "SHARE", "0.1",
      "with --fit kernel, room added around the text, as a share of its height; it stops short of other lines"},
     SETTING_REAL,
     AT(margin),
     0,
     10},
    {{"clip", "RULE", "keep", "at the page's edge, keep a turned box's shape, or move its corners in as a peer does",
      clip_rules},
     SETTING_CHOICE,
     AT(clip)},
};

const setting_group shape_group = {"shape", "detect", rows, COUNT_OF(rows)};
