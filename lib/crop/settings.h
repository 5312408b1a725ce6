/* How a region is cut from its page. */
#ifndef CROP_SETTINGS_H
#define CROP_SETTINGS_H

#include <stdbool.h>

typedef enum cut_rule { CUT_EXACT, CUT_PADDLEOCR } cut_rule;
typedef enum crop_turn { TURN_NONE, TURN_VERTICAL, TURN_TALL } crop_turn;
typedef enum curve_rule { CURVES_STRAIGHTEN, CURVES_BOX } curve_rule;

typedef struct crop_settings {
    cut_rule cut;
    crop_turn turn;
    curve_rule curves;
    bool mask;
    int height; /* 0 for the text's own */
    bool grey;
} crop_settings;

#endif
