/* The types of the detector's options that the settings hold as they are. Those include nothing else of detect/. */
#ifndef DETECT_CHOICES_H
#define DETECT_CHOICES_H

#include <stdbool.h>

typedef enum text_level { LEVEL_LINE, LEVEL_WORD } text_level;
typedef enum region_order { ORDER_COLUMNS, ORDER_ROWS, ORDER_PADDLEOCR, ORDER_RAPIDOCR, ORDER_NONE } region_order;
typedef enum mask_change { MASK_AS_IS, MASK_DILATE, MASK_OPEN } mask_change;
typedef enum text_direction { DIRECTION_AUTO, DIRECTION_LTR, DIRECTION_RTL } text_direction;

typedef struct contour_options {
    double threshold; /* the probability above which a pixel counts as text */
    mask_change morphology;
    bool holes;
    int max_candidates; /* 0 for no limit */
} contour_options;

#endif
