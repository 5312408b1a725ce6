/* Where and how closely the detector looks, and what it reports. */
#ifndef SETTINGS_SEARCH_H
#define SETTINGS_SEARCH_H

#include "settings/table.h"

typedef enum text_level { LEVEL_LINE, LEVEL_WORD } text_level;
typedef enum region_order { ORDER_COLUMNS, ORDER_ROWS, ORDER_PADDLEOCR, ORDER_RAPIDOCR, ORDER_NONE } region_order;

typedef struct search_settings {
    text_level level;
    region_order order;
    bool upright;
    int size;
    double scale; /* 0 to suit the text */
    bool ink, verify;
    bool keep_rejected;
    const char *pipeline, *weights, *score_map;
} search_settings;

extern const setting_group search_group;

#endif
